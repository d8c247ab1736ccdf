"""The properties of a relation, and of a permutation in cycle notation."""

import math
import re
from collections.abc import Callable, Iterator
from itertools import product

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_outcome
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.discrete.problems import make_count_claims, make_text_claim
from flashgen.checker.toolkit.discrete.wording import COMMON_WORDS
from flashgen.checker.toolkit.verdicts import make_verdict_claims
from flashgen.checker.toolkit.wording import read_text

_Pairs = set[tuple[str, str]]
_PAIR = r"\((\w{1,2}), ?(\w{1,2})\)"
_VOCABULARY = (
    r"relation|set|reflexive|(?:anti)?symmetric|anti|transitive|equivalence|partial|order|\w"
)
_NAMED_RELATIONS = {
    "≤": "a ≤ b", "<": "a < b", "≥": "a ≥ b", ">": "a > b", "≠": "a ≠ b",
    "divides|divisibility": "gcd(a, b) = abs(a)",
}  # fmt: skip
_CYCLE = r"\((\d\d?(?:[ ,]+\d\d?)+|\d{2,9})\)"
_CYCLE_WORDS = (
    r"permutation|order|sign|parity|even|odd|or|cycles?|disjoint|product|ordnung|sigma|[a-zσπ]"
)


def _is_reflexive(pairs: _Pairs, elements: set[str]) -> bool:
    return all((it, it) in pairs for it in elements)


def _is_symmetric(pairs: _Pairs, _elements: set[str]) -> bool:
    return all((b, a) in pairs for a, b in pairs)


def _is_antisymmetric(pairs: _Pairs, _elements: set[str]) -> bool:
    return all(a == b or (b, a) not in pairs for a, b in pairs)


def _is_transitive(pairs: _Pairs, _elements: set[str]) -> bool:
    return all((a, d) in pairs for a, b in pairs for c, d in pairs if b == c)


_PROPERTIES: dict[str, list[Callable[[_Pairs, set[str]], bool]]] = {
    "reflexive": [_is_reflexive],
    "symmetric": [_is_symmetric],
    "anti-?symmetric": [_is_antisymmetric],
    "transitive": [_is_transitive],
    "equivalence relation": [_is_reflexive, _is_symmetric, _is_transitive],
    "partial order": [_is_reflexive, _is_antisymmetric, _is_transitive],
}


def _read_rule(model: NoteModel, text: str) -> tuple[Expression, str] | None:
    """Return the condition on `a` and `b` that defines a relation, and the other words."""
    for words, condition in _NAMED_RELATIONS.items():
        if match := re.search(rf"(?<![^ ])[\"“]?(?:{words})[\"”]?(?= (?:on|an?|\w{{8,}})\b)", text):
            return parse_expression(condition), text.replace(match[0], " ")
    conditions = [it for it in model.question.statements if it.operators]
    names = sorted(collect_names(*conditions[0].operands)) if len(conditions) == 1 else []
    if names not in (["a", "b"], ["x", "y"]) or conditions[0].operators[0] not in "<>≤≥=≠≡":
        return None
    renaming = dict(zip(names, map(nodes.Symbol, "ab"), strict=True))
    return substitute(conditions[0].clause.expression, renaming), model.question.words


def _check_rule(model: NoteModel, text: str) -> Iterator[Claim]:
    """A relation on the integers is tested on a few of them."""
    domain = re.search(r"on (?:the )?(?:set of )?(positive )?(?:integers|z\b|ℤ)", text)
    requested = re.findall("|".join(_PROPERTIES), text)
    if not domain or len(requested) != 1 or not (rule := _read_rule(model, text)):
        return
    name = next(it for it in _PROPERTIES if re.fullmatch(it, requested[0]))
    elements = range(1, 13) if domain[1] else range(-6, 7)
    numbers = (it for it in nodes.walk(rule[0]) if isinstance(it, nodes.Number))

    def has_property(budget: Budget) -> bool:
        pairs = {
            (str(a), str(b))
            for a, b in product(elements, repeat=2)
            if Evaluator(budget=budget, bindings={"a": a, "b": b}).evaluate(rule[0]) is True
        }
        return all(it(pairs, set(map(str, elements))) for it in _PROPERTIES[name])

    is_small = all(it.digits in tuple("012345") for it in numbers)
    if is_small and not COMMON_WORDS.list_unknown_words(
        rule[1], f"{_VOCABULARY}|positive|integers|defined|iff"
    ):
        yield from make_verdict_claims(model, has_property, name)


def _check_closure(model: NoteModel, pairs: _Pairs) -> Iterator[Claim]:
    answer = read_text(model.answer).lower()
    stated = set(re.findall(_PAIR, answer))

    def find_expected(_budget: Budget) -> str:
        closure = set(pairs)
        for middle in {it for pair in pairs for it in pair}:  # Warshall's algorithm
            closure |= {(a, d) for a, b in closure for c, d in closure if b == c == middle}
        listed = ", ".join(f"({a},{b})" for a, b in sorted(closure))
        return "" if stated == closure else f"{{{listed}}}"

    if re.fullmatch(rf"(?:\S+ ?= ?)?\{{(?:{_PAIR},? ?)+\}}\.?", answer):
        yield make_text_claim(model, find_expected)


def _check_relation(model: NoteModel, text: str) -> Iterator[Claim]:
    pairs, rest = set(re.findall(_PAIR, text)), re.sub(_PAIR, "", text)
    elements = {it for pair in pairs for it in pair}
    if not pairs:
        yield from _check_rule(model, text)
    elif "transitive closure" in rest and not COMMON_WORDS.list_unknown_words(
        rest, r"transitive|closure|relation|\w"
    ):
        yield from _check_closure(model, pairs)
    if listed := re.search(r"\{(\w\w?(?:, ?\w\w?)+) ?\}", rest):
        elements |= set(re.findall(r"\w+", listed[1]))
    requested = [it for it in _PROPERTIES if re.search(rf"(?<![\w-]){it}(?: on .*|\W*)\Z", rest)]
    if (
        len(requested) == 1
        and len(pairs) > 1
        and not COMMON_WORDS.list_unknown_words(rest, _VOCABULARY)
    ):
        is_single = len(re.findall("|".join(_PROPERTIES), rest)) == 1 and not re.search(
            r"\.\.\.|…", rest
        )
        tests = _PROPERTIES[requested[0]]
        if is_single:
            yield from make_verdict_claims(
                model, lambda _: all(it(pairs, elements) for it in tests), requested[0]
            )


def _check_permutation(model: NoteModel, text: str) -> Iterator[Claim]:
    """The order needs disjoint cycles, as books compose them in either direction."""
    cycles = [
        it.replace(",", " ").split() if re.search("[ ,]", it) else [*it]
        for it in re.findall(_CYCLE, text)
    ]
    rest = re.sub(_CYCLE, "", text)
    if (
        not cycles
        or COMMON_WORDS.list_unknown_words(rest, _CYCLE_WORDS)
        or re.search(r"[\^²³]", rest)
    ):
        return
    points = [it for cycle in cycles for it in cycle]
    is_one_line = len(cycles) == 1 and sorted(points) == sorted(map(str, range(1, len(points) + 1)))
    if is_one_line and "cycle" not in rest and points != sorted(points):
        return
    transposition_count = len(points) - len(cycles)
    if re.search(r"\bord", rest) and len(set(points)) == len(points):
        yield from make_count_claims(model, lambda _: nodes.Constant(math.lcm(*map(len, cycles))))
    elif re.search("parity|even or odd|odd or even", rest) and "ord" not in rest:
        outcome = find_outcome(
            model, {"even": r"\A\W*even|even(?=\W*\Z)", "odd": r"\A\W*odd|odd(?=\W*\Z)"}
        )
        actual = ("even", "odd")[transposition_count % 2]
        if (
            outcome
            and outcome[1]
            and not model.answer.search(r"\A\W*(?:even|odd)\b.*(?:even|odd)\W*\Z")
        ):
            yield make_text_claim(model, lambda _: "" if outcome[0] == actual else actual)
    elif "sign" in rest and "ord" not in rest:
        yield from make_count_claims(model, lambda _: nodes.Constant((-1) ** transposition_count))


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    text = read_text(model.question).lower()
    is_permutation = re.search(r"permutation|cycle|s_\d", text)
    return _check_permutation(model, text) if is_permutation else _check_relation(model, text)


TASK = Task(
    "relation",
    "A property of a relation, its transitive closure, or the order or sign of a permutation.",
    {"en": r"reflexive|\w*symmetric|transitive|equivalence relation|order|permutation"},
    generate_claims,
    [
        Example("Is {(1,2), (2,1), (1,1)} transitive?", ["No."], ["Yes."]),
        Example("Is {(a,a), (a,b), (b,b)} a partial order on {a, b}?", ["Yes."], ["No."]),
        Example("Is the relation $xy>0$ on the integers reflexive?", ["No."], ["Yes."]),
        Example(
            "Transitive closure of {(1,2), (2,1)}",
            ["{(1,1), (1,2), (2,1), (2,2)}"],
            ["{(1,2), (2,1)}"],
        ),
        Example("Order of the permutation (1 2)(3 4 5 6)", ["4"], ["8"]),
        Example("Is the permutation (1 2 3)(4 5) even or odd?", ["Odd."], ["It is even."]),
    ],
)
