"""Sets of real numbers in an answer, compared with a condition at test points."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots, sets
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.printing import format_value
from flashgen.algebra.roots import convert_to_float
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import get_answer_location
from flashgen.checker.claim import Location, get_location
from flashgen.checker.toolkit.calculus.answers import get_tolerance
from flashgen.checker.toolkit.calculus.graph import are_close
from flashgen.checker.toolkit.calculus.question import Question, get_value
from flashgen.checker.toolkit.calculus.segments import find_final_run

_EXCEPTION = (
    r"\b(?:except|excluding|other than|but(?: not)?|außer|ohne|sauf|privé de|excepto|salvo)\b"
)
_ALL_REALS = (
    r"\b(?:(?:all|every|any) (?:the )?real|everywhere|(?:whole|entire) real|alle reellen"
    r"|tous les réels"
    r"|todos los (?:números )?reales)|全体实数"
)
_CONCLUSION = r"\b(?:so|hence|thus|therefore)\b|⇒"
_QUALIFIER = (
    r"positive|negative|non-?zero|greater|less|between|above|below|at least|at most|integer"
    r"|multiple"
)


class StatedSet(Struct, frozen=True):
    """`interpretations` are the sets that `statements` may mean."""

    interpretations: Sequence[Expression]
    statements: Sequence[Statement]
    location: Location

    def list_boundary_points(self, evaluator: Evaluator) -> list[Scalar]:
        return sets.list_boundary_points(self.interpretations[:1], evaluator)


def read_set(
    question: Question, words: str, variable: str, aliases: Sequence[Expression] = ()
) -> StatedSet | None:
    """Read the last set in `words`. `aliases`, such as `f(x)` for a range, stand for `variable`."""
    answer, symbol = question.model.answer, nodes.Symbol(variable)
    exception = re.search(_EXCEPTION, words)
    excluded = answer.decode(words[exception.end() :]) if exception else []

    def read_part(statement: Statement) -> Expression | None:
        value = get_value(statement)
        if statement in excluded and set(statement.operators) <= {"="}:
            return None if collect_names(value) else nodes.make_relation(symbol, "≠", value)
        if set(statement.operators) <= {"=", ":="}:
            return value if sets.is_set_or_pair(value) else None
        relation = nodes.transform(
            statement.clause.expression, lambda it: symbol if it in aliases else it
        )
        is_solved = any(
            it == symbol
            or (
                isinstance(it, nodes.Call)
                and it.function == "abs"
                and variable in collect_names(it)
            )
            for it in nodes.get_children(relation)
        )
        return relation if is_solved and set(statement.operators) <= set("<>≤≥≠∈∉") else None

    def is_listed(statement: Statement) -> bool:
        """A bare number continues a list, as in `x ≠ 1, 2`."""
        index = answer.statements.index(statement)
        previous = answer.statements[index - 1]
        return (
            bool(index)
            and not statement.operators
            and (previous.operators == ("≠",) or previous in excluded)
            and bool(re.search(rf"{PLACEHOLDER}(?:[ ,]|and|or)*\Z", answer.split_at(statement)[0]))
        )

    for statement in answer.decode(words):
        excluded += [statement] * (
            is_listed(statement) and not sets.is_set_or_pair(get_value(statement))
        )
    if re.search(_QUALIFIER, re.split(_CONCLUSION, words)[-1]):
        return None
    run = find_final_run(answer, words, read_part)
    if not run:
        has_conditions = any(
            it.operators or not isinstance(get_value(it), nodes.Symbol)
            for it in answer.decode(words)
        )
        is_everything = not exception and (
            re.search(_ALL_REALS, words) or re.search(rf"(?:all|every) {PLACEHOLDER}", words)
        )
        location = get_answer_location(question.model)
        return (
            StatedSet([nodes.REAL_NUMBERS], answer.decode(words), location)
            if is_everything and not has_conditions
            else None
        )
    if exception and not excluded:
        return None
    parts = [part for it in run if (part := read_part(it))]
    interpretations = sets.list_set_interpretations(parts, "∧" * (len(parts) - 1), variable)
    # A set that opens the answer may be the result, and the last one a remark.
    opening = re.match(rf"\W*?{PLACEHOLDER}(?= ?[;.(])(?!.*(?:{_CONCLUSION}))", words)
    for statement in answer.decode(opening[0]) if opening else ():
        if statement not in run and (part := read_part(statement)):
            interpretations += sets.list_set_interpretations([part], "", variable)
    return StatedSet(interpretations, run, get_location(run[0]))


def compare_set(
    stated: StatedSet,
    contains: Callable[[Scalar], bool | None],
    boundary: Sequence[Scalar],
    evaluator: Evaluator,
    *,
    tests_boundary: bool = True,
) -> Decision:
    """`contains` changes only at `boundary`, and returns None where either answer is correct."""
    backend = evaluator.backend
    tolerance = get_tolerance(stated.interpretations[0])
    ends = stated.list_boundary_points(evaluator)
    floats = list(map(convert_to_float, ends))
    ends += [x for x in boundary if not any(are_close(convert_to_float(x), it) for it in floats)]
    ends = roots.sort_points(ends) or [0]
    inexact = set()  # a rounded end, and the exact one next to it
    points = [backend.subtract(ends[0], 1), backend.add(ends[-1], 1)]
    for low, high in pairwise(ends):
        a, b = convert_to_float(low), convert_to_float(high)
        if are_close(a, b) or b - a < tolerance * (1 - 1e-9):
            inexact |= {low, high}
        else:
            points.append(backend.divide(backend.add(low, high), 2))
    points += [x for x in ends if tests_boundary and x not in inexact]
    return compare_at_points(stated, contains, points, evaluator)


def compare_at_points(
    stated: StatedSet,
    contains: Callable[[Scalar], bool | None],
    points: Sequence[Scalar],
    evaluator: Evaluator,
) -> Decision:
    memberships = [(x, is_member) for x in points if (is_member := contains(x)) is not None]
    errors = [
        [(x, is_member) for x, is_member in memberships if evaluator.is_member(x, it) != is_member]
        for it in stated.interpretations
    ]
    if not all(errors):
        return Verified("the set was tested at its boundary points and between them")
    x, is_member = errors[0][0]
    return Refuted(
        counterexample=f"it should {'include' if is_member else 'exclude'} {format_value(x)}"
    )
