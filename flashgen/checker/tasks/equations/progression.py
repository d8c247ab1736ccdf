"""Terms and sums of arithmetic and geometric sequences."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import Match
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.goals import (
    Goal,
    find_wording_ambiguity,
    generate_goal_claims,
)
from flashgen.checker.toolkit.formulas import parse_operand
from flashgen.checker.toolkit.numerals import ORDINALS, find_number_word, get_number_pattern
from flashgen.checker.toolkit.wording import format_token_texts

_CARDINALS = "|".join(map(get_number_pattern, range(1, 11))).split("|")
_TERM = (
    rf"(?:(?P<word>{'|'.join(ORDINALS)}|n-?th|general)|{{index}}(?: ?-?(?:st|nd|rd|th))?) term\b"
)
_IS = r"(?: is| of| equal to| equals|:)? ?"
_STEP = r"(?:common )?(?:difference|ratio)|differenz|raison|razón|diferencia|公[差比]"
_FIRST_TERMS = rf"first (?:(?P<word>{'|'.join(_CARDINALS)})|{{index}}) terms"
_TERM_COUNT = r"how many terms|number of terms|which term"
_INFINITE = r"infinit\w+|unendlich\w*|infini\w*"
_SUM = r"sum|add up|total|summe|somme|suma"
_WORDS = (
    rf"{_TERM_COUNT}|{_STEP}|{_INFINITE}"
    rf"|{_SUM}|{'|'.join((*ORDINALS, *_CARDINALS))}|arithm\w+|aritm\w+|g[eé]om\w+"
    r"|sequence|series|progression|ap|gp|terms?|n-?th|st|nd|rd|th|has|goes|starts|begins|whose"
    r"|there|equals|next"
    r"|explicit|[lc]?dots|folge|reihe|suite|série|serie|sucesión|progresión|einer?|une?|una"
)
_TEMPLATES = {
    "term": ("a+(n-1)*d", "a*d^(n-1)"),
    "sum": ("n*(2a+(n-1)*d)/2", "a*(1-d^n)/(1-d)"),
    "step": ("d", "d"),
    "count": ("(n-a)/d+1", "ln(|n/a|)/ln(|d|)+1"),  # n is the last term
    "limit": ("a/0", "a/(1-d)"),
}


class _Progression:
    """What the question gives: `terms` by their index from 1, and the difference or ratio."""

    def __init__(self, model: NoteModel) -> None:
        self.question = question = model.question
        self.terms: dict[int, Expression] = {}
        self.step: Expression | None = None
        self.unread = set(question.statements)
        self.asked: list[tuple[str, Expression, list[str | Expression]]] = []
        self.kinds = [
            index
            for index, words in enumerate(
                (r"arit|\bap\b|difference|等差", r"g[eé]om|\bgp\b|ratio\b|等比")
            )
            if re.search(words, question.words)
        ] or [0, 1]
        self._read_words()
        for statement in question.statements:
            if statement in self.unread and self._read_formula(statement):
                self.unread.remove(statement)
        listed = [it for it in question.statements if it in self.unread and not it.operators]
        if not self.terms and (match := question.search(r"{_}(?:, ?{_}){2,}")):
            first = list(takewhile(listed.__contains__, match.get_all()))
            self.terms = dict(enumerate((it.operands[0] for it in first), 1))
            self.unread -= set(first)
        last = [it for it in listed if it in self.unread]
        if len(last) == 1 and question.search(_TERM_COUNT):
            self.asked.append(("count", last[0].operands[0], ["n"]))
            self.unread -= set(last)

    def _read_index(self, match: Match) -> Expression:
        if statement := match.get("index"):
            self.unread.discard(statement)
            node = statement.operands[0]
            is_suffixed = isinstance(node, nodes.Quantity) or statement.text.endswith("}")
            return (nodes.get_children(node) or [node])[0] if is_suffixed else node
        word = match.get_words("word")
        index = ORDINALS.index(word) + 1 if word in ORDINALS else find_number_word(word)
        return nodes.make_integer(index) if index else nodes.Symbol("n")

    def _take_value(self, match: Match) -> Expression | None:
        statement = match.get("value")
        is_listed = re.match(r", ?[^\w ]|\+", self.question.words[match.end :])
        if (
            not statement
            or is_listed
            or nodes.contains_node(
                statement.operands[-1], (nodes.Series, nodes.Unparsed, nodes.Sum)
            )
        ):
            return None
        self.unread.discard(statement)
        return statement.operands[-1 if statement.operators == ("=",) else 0]  # as in "ratio r ≠ 1"

    def _read_words(self) -> None:
        question = self.question
        for match in question.find_all(rf"{_TERM}(?:{_IS}{{value}})?"):
            index = self._read_index(match)
            if (
                isinstance(index, nodes.Number)
                and index.digits.isdigit()
                and (value := self._take_value(match))
            ):
                self.terms[int(index.digits)] = value
            else:
                self.asked.append(("term", index, []))
        for match in question.find_all(rf"(?:{_STEP})(?:{_IS}{{value}})?"):
            self.step = self._take_value(match)
            self.asked += [] if self.step else [("step", nodes.ONE, ["d", "r", "q"])]
        if question.search("next (?:term|number)") and not self.asked:
            self.asked.append(("next", nodes.ONE, []))
        elif question.search(_SUM) and (first_terms := question.search(_FIRST_TERMS)):
            self.asked.append(("sum", self._read_index(first_terms), []))
        elif question.search(_INFINITE):
            self.asked.append(("limit", nodes.ONE, []))

    def _read_formula(self, statement: Statement) -> bool:
        head, last = statement.operands[0], statement.operands[-1]
        tokens = statement.clause.tokens[-1]
        if format_token_texts(tokens).rstrip(".").endswith("…"):
            prefix = parse_operand(tokens[: max(tokens.index("…") - 1, 0)] or ["0"])
            if isinstance(prefix, nodes.Sum):
                self.terms |= dict(enumerate(prefix.operands, 1))
            return not isinstance(prefix, nodes.Unparsed)
        if not isinstance(head, nodes.Symbol):
            return False
        is_given = statement.operators == ("=",) and not isinstance(last, nodes.Unparsed)
        index = head.index or nodes.ONE
        if not is_given and (head.index or head.name == "S_∞"):
            kind = "limit" if "∞" in head.name else "sum" if head.name[0] in "Ss" else "term"
            self.asked.append((kind, index if head.index else nodes.ONE, [head]))
        elif is_given and head.name in ("d", "r", "q"):
            self.step = last
            self.kinds = self.kinds if len(self.kinds) == 1 else [int(head.name != "d")]
        elif is_given and head.name[0] in "autb" and isinstance(index, nodes.Number):
            self.terms[int(float(index.digits[:6]))] = last
        else:
            return False
        return True

    def compute_quantity(self, quantity: str, index: Expression, budget: Budget) -> Expression:
        """Fit each possible kind of progression to the first terms, and test it on all of them."""
        evaluator = Evaluator(budget=budget)
        (start, first), *rest = sorted(self.terms.items())
        if quantity == "next":
            quantity, index = "term", nodes.make_integer(max(self.terms) + 1)
        for kind in self.kinds:
            step = self.step
            if step is None:
                gap = rest[0][0] - start
                if kind and gap % 2 == 0 and "positive" not in self.question.words:
                    raise EvaluationError("the sign of the ratio is not determined")
                template = ("(b-a)/k", "(b/a)^(1/k)")[kind]
                step = fill_template(template, a=first, b=rest[0][1], k=nodes.make_integer(gap))
            term = partial(fill_template, _TEMPLATES["term"][kind], d=step)
            initial = term(a=first, n=nodes.make_integer(2 - start))
            checks = (
                nodes.make_relation(term(a=initial, n=nodes.make_integer(n)), "=", value)
                for n, value in rest
            )
            if all(evaluator.evaluate(it) for it in checks):
                if quantity == "limit" and abs(evaluator.evaluate_scalar(step)) >= 1:
                    raise EvaluationError("the series diverges")
                return fill_template(_TEMPLATES[quantity][kind], a=initial, d=step, n=index)
        raise EvaluationError("the terms are not in arithmetic or geometric progression")


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    progression = _Progression(model)
    terms, step = progression.terms, progression.step
    is_determined = len(terms) + bool(step) >= len(progression.kinds) + 1 and terms
    if (
        progression.unread
        or not is_determined
        or (len(terms) > 1 and collect_names(*terms.values()))
    ):
        return
    labels = {
        "term": "term",
        "next": "term",
        "sum": "sum",
        "limit": "sum",
        "step": _STEP,
        "count": "number of terms",
    }
    goals = []
    for quantity, index, heads in progression.asked:
        compute: Callable[[Budget], Expression] = partial(
            progression.compute_quantity, quantity, index
        )
        suffix = "∞" if quantity == "limit" else getattr(index, "digits", "n")
        letters = {"term": "autT", "sum": "Ss", "limit": "Ss"}.get(quantity, "")
        names = [*heads, *(f"{letter}_{suffix}" for letter in letters)]
        name = "difference or ratio" if quantity == "step" else labels[quantity]
        goals.append(Goal(name, labels[quantity], compute, names))
    ambiguity = find_wording_ambiguity(model, _WORDS)
    if "general" in model.question.words and not model.question.search("first term"):
        ambiguity = "its index may start at 0"
    if 0 in terms and any(
        it[0] != "step" and (it[0] != "term" or not it[2]) for it in progression.asked
    ):
        ambiguity = "the terms may be counted from index 0 or 1"
    has_same_labels = len({it.label for it in goals}) < len(goals)
    if not has_same_labels and (len(goals) > 1 or not _has_unread_sum(model, goals)):
        yield from generate_goal_claims(model, goals, ambiguity)


def _has_unread_sum(model: NoteModel, goals: list[Goal]) -> bool:
    return bool(model.question.search(_SUM)) and all(it.label != "sum" for it in goals)


TASK = Task(
    "progression",
    "A term, a sum, or the common difference or ratio of an arithmetic or geometric sequence.",
    {
        "en": r"arithmetic|geometric|sequence|progression|terms?|to infinity|common ratio|[ag]p",
        "de": r"arithmetische\w*|geometrische\w*",
        "fr": r"arithmétique|géométrique",
        "es": r"aritmética|geométrica",
        "zh": r"等[差比]",
    },
    generate_claims,
    [
        Example("Find the 12th term of 5, 8, 11, …", ["38"], ["41"]),
        Example(
            r"Find the $n$th term of $3, 6, 12, \ldots$", [r"$3\cdot2^{n-1}$"], [r"$3\cdot2^n$"]
        ),
        Example("Geometric sequence with $a_1=2$ and $r=3$. Find $S_5$.", ["242"], ["162"]),
        Example(r"Sum of the first ten terms of $1+4+7+\dots$", ["145"], ["160"]),
        Example(r"How many terms are in $4, 7, 10, \dots, 40$?", ["13"], ["12"]),
        Example(
            "Find the 5th term of 1, 4, 7, …",
            ["13"],
            ["16"],
            ["It is $1+12=13$; the next term is 16."],
        ),
        Example(r"Sum to infinity of $8-4+2-\cdots$", ["$16/3$"], ["16"]),
        Example(
            "An arithmetic sequence has third term 10 and seventh term 22. Find the common "
            "difference and the first term.",
            ["$d=3$, $a_1=4$"],
            ["$d=3$, $a_1=1$"],
        ),
    ],
)
