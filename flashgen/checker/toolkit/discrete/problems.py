"""Word problems about integers, matched against a table by their cues and their values."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, cast

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import decide_text, find_head_noun, find_result, make_value_claim
from flashgen.checker.claim import Claim, Location
from flashgen.checker.toolkit.discrete.wording import Wording, normalize_passage
from flashgen.checker.toolkit.numerals import NUMBER_WORD, find_number_word
from flashgen.checker.toolkit.verdicts import make_verdict_claims

_INTEGER_LIST = r"(?:they are )?\{? ?\d{1,9}(?:(?:, and|,| and) ?\d{1,9})+ ?\}?\.?"


class Problem(NamedTuple):
    """Each of `cues`, which ` & ` separates, is in the question, where a value reads `#`.

    A cue that starts with `?` is optional, and one that starts with `!` must be absent.

    `formula` is in the values a, b, c and d: in order, or as a cue captures them with `<a>`. x is
    the largest value, y the smallest, s their sum,
    and f is n in `n!`. ` | ` separates the formulas of different
    conventions. A function takes the values as integers. With a `predicate`, which is the pattern
    of a property, the answer is yes or no. A `value_count` of None allows three or more.
    The answer to a problem that `is_list` has the integers that its function returns.
    """

    cues: str
    value_count: int | None
    formula: str | Callable[..., int | list[int]]
    predicate: str = ""
    is_list: bool = False


def generate_problem_claims(problems: Sequence[Problem], model: NoteModel) -> Iterator[Claim]:
    """Check the answer against the first of `problems` that accounts for the whole question."""
    question = model.note.question.text.value
    wording = Wording(model.question)
    if not wording.words:
        return iter(())
    values = wording.values
    is_yes_or_no = bool(compile_pattern(lexicon.YES_OR_NO).search(question))
    for problem in problems:
        is_variadic = problem.value_count is None and len(values) > 2
        if (is_variadic or problem.value_count == len(values)) and is_yes_or_no == bool(
            problem.predicate
        ):
            names = _bind_values(problem, Wording(model.question))
            if names is not None:
                return _check_problem(problem, names, values, model)
    return iter(())


def _bind_values(problem: Problem, wording: Wording) -> dict[str, str] | None:
    names = dict(zip("abcd", wording.values, strict=False))
    captures: dict[str, str] = {}
    for cue in filter(None, (*problem.cues.split(" & "), problem.predicate)):
        match = wording.match_cue(cue.lstrip("?!"))
        if cue[0] != "?" and bool(match) == (cue[0] == "!"):
            return None
        groups = match.groupdict().items() if match else ()
        captures |= {name[0]: it for name, it in groups if it}
    if len(set(captures.values())) < len(captures) or wording.has_unmatched_condition():
        return None
    return names | {name: wording.list_values(it)[0] for name, it in captures.items()}


def _check_problem(
    problem: Problem, names: dict[str, str], values: list[str], model: NoteModel
) -> Iterator[Claim]:
    formula, is_numeric = problem.formula, all(map(str.isdecimal, values))
    if isinstance(formula, str):
        if factorial := next((it for it in values if it.endswith("!")), ""):
            names["f"] = factorial[:-1]
        if values and is_numeric:
            names |= {"x": max(values, key=int), "y": min(values, key=int), "s": "+".join(values)}
        forms = tuple(map(parse_expression, formula.split(" | ")))
        if not collect_names(*forms) <= names.keys():
            return
        template = nodes.Ambiguous(forms, "convention") if forms[1:] else forms[0]
        goal = substitute(template, {k: parse_expression(v) for k, v in names.items()})
    elif not is_numeric:
        return

    def compute_goal(budget: Budget) -> Expression:
        if isinstance(formula, str):
            return goal
        integers = [int(it) for it in (names.values() if problem.value_count else values)]
        budget.spend(max(integers, default=0) ** 2)
        return nodes.Constant(formula(*integers))

    if problem.is_list:
        yield from _check_list(model, compute_goal)
    elif problem.predicate:
        yield from make_verdict_claims(
            model,
            lambda budget: bool(Evaluator(budget=budget).evaluate(compute_goal(budget))),
            problem.predicate,
        )
    else:
        symbols = collect_names(goal) if isinstance(formula, str) else set()
        yield from make_count_claims(model, compute_goal, symbols)


def _check_list(model: NoteModel, compute_goal: Callable[[Budget], Expression]) -> Iterator[Claim]:
    """The order and repeats do not matter. Conventions differ on whether 0 is listed."""
    text = normalize_passage(model.answer)

    def find_expected(budget: Budget) -> str:
        expected = cast(list[int], cast(nodes.Constant, compute_goal(budget)).value)
        stated = [*map(int, re.findall(r"\d+", text))]
        is_correct = {*stated} - {0} == {*expected}
        is_factorization = math.prod(stated) in expected[-1:]
        is_proper = expected[:1] == [1] and {*expected} ^ {*stated} <= {1, expected[-1]}
        if not is_correct and (is_factorization or is_proper):
            raise EvaluationError("it may be a factorization, or only the proper divisors")
        return "" if is_correct else ", ".join(map(str, expected)) or "none"

    if re.fullmatch(_INTEGER_LIST, text):
        yield make_text_claim(model, find_expected)


def make_count_claims(
    model: NoteModel, compute_goal: Callable[[Budget], Expression], symbols: set[str] | None = None
) -> Iterator[Claim]:
    """Claim the answer's result if it is in `symbols`, or else its only number word."""
    if model.answer.search(r"\A\W*{_}(?:, ?{_}){2,}(?:,? (?:and|or) {_})?\W*\Z"):
        return  # it lists the things, and does not count them
    if result := find_result(model):
        if collect_names(result.expression) == (symbols or set()):
            yield make_value_claim(
                model,
                compute_goal,
                r"\text{the answer}",
                result,
                replace(model.conventions, moduli=()),
                is_exact=not model.answer.search("mod"),
            )
        return
    words = re.findall(rf"\b(?:one|{NUMBER_WORD})\b", model.answer.words)

    def find_expected(budget: Budget) -> str:
        goal = compute_goal(budget)
        forms = goal.operands if isinstance(goal, nodes.Ambiguous) else [goal]
        counts = [Evaluator(budget=budget).evaluate_scalar(it) for it in forms]
        return "" if find_number_word(words[0]) in counts else str(counts[0])

    is_simple = not model.answer.search(r"hundred|thousand|ty\b|ty-|factorial|choose|than|power")
    if len(words) == 1 and is_simple and not symbols:
        yield make_text_claim(model, find_expected)


def make_text_claim(model: NoteModel, find_expected: Callable[[Budget], str]) -> Claim:
    """Claim the whole answer. `find_expected` returns the correct answer if it differs, or ""."""
    field = model.note.answer
    text = field.text.value
    is_quoted = lexicon.ERROR_SEARCH.is_in(model.note.question.text.value)
    return Claim(
        partial(decide_text, find_expected),
        Location("answer", field, 0, len(text), text.strip("$` .")),
        r"\text{the answer}",
        ambiguity="the card asks whether it is true" * is_quoted
        or find_head_noun(model.question.words),
        answers_question=True,
        covers=model.answer.statements[-1:],
    )
