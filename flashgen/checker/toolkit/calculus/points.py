"""Lists of points in an answer, compared with the points that a function has."""

import re
from collections.abc import Sequence

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.printing import format_value
from flashgen.analysis.statement import Statement
from flashgen.checker.toolkit.calculus.answers import is_stated_as
from flashgen.checker.toolkit.calculus.question import Function, Question, get_pair, get_value
from flashgen.checker.toolkit.calculus.segments import find_final_run


class Point(Struct, frozen=True):
    """A point that is not `is_required` belongs to the list under some conventions only."""

    x: float
    y: float
    is_required: bool = True


class StatedPoint(Struct, frozen=True):
    """With `is_either`, the one number `x` may be either coordinate."""

    statement: Statement
    x: Expression | None = None
    y: Expression | None = None
    is_either: bool = False

    def matches_point(self, point: Point, evaluator: Evaluator) -> bool:
        if self.is_either and self.x and is_stated_as(point.y, self.x, evaluator):
            return True
        pairs = ((point.x, self.x), (point.y, self.y))
        return all(is_stated_as(value, node, evaluator) for value, node in pairs if node)


def _read_point(statement: Statement, function: Function) -> StatedPoint | None:
    head, value = statement.operands[0], get_value(statement)
    if not set(statement.operators) <= {"=", "≈"} or nodes.contains_node(value, nodes.Unparsed):
        return None
    if isinstance(value, nodes.Call) and len(value.operands) == 2 and value.function.isupper():
        value = nodes.Tuple(value.operands)  # a named point, as in P(1, 2)
    if collect_names(value) - {"k", "n"}:
        return None
    if pair := get_pair(value):
        return StatedPoint(statement, *pair)
    if not statement.operators or not collect_names(head):
        return StatedPoint(statement, value, is_either=True)
    if isinstance(head, nodes.Call) and head.function in (function.name, "f", "y"):
        is_value = not head.derivative_order and not collect_names(*head.operands)
        return StatedPoint(statement, head.operands[0], value) if is_value else None
    stem = head.name.partition("_")[0] if isinstance(head, nodes.Symbol) else None
    if stem in (function.variable, "c"):
        return StatedPoint(statement, value)
    return StatedPoint(statement, None, value) if stem in (function.name, "y") else None


def read_points(
    question: Question, words: str, function: Function, bare_coordinate: str = ""
) -> list[StatedPoint]:
    """`bare_coordinate` is "x" or "y" if a number without a name can only be that coordinate."""
    answer = question.model.answer
    points: list[StatedPoint] = []
    for statement in find_final_run(answer, words, lambda it: _read_point(it, function)):
        point = _read_point(statement, function)
        assert point
        if point.is_either:
            before = answer.split_at(statement)[0]
            is_listed = (
                points
                and not points[-1].y
                and not points[-1].is_either
                and re.search(r"(?:,|and|or) ?\Z", before)
            )
            if is_listed or bare_coordinate == "x" or re.search(r"\bat \Z", before):
                point = StatedPoint(statement, point.x)
            elif bare_coordinate == "y":
                point = StatedPoint(statement, None, point.x)
        for sign in (1, -1):
            x, y = (it and nodes.choose_sign(it, sign) for it in (point.x, point.y))
            points.append(StatedPoint(statement, x, y, point.is_either))
    return list(dict.fromkeys(points))


def compare_points(
    stated: Sequence[StatedPoint],
    points: Sequence[Point],
    evaluator: Evaluator,
    *,
    has_values: bool = True,
) -> Decision:
    """Each stated point must be one of `points`, and each required one must be stated."""

    def format_point(point: Point) -> str:
        x, y = format_value(point.x), format_value(point.y)
        return f"({x}, {y})" if has_values else x

    for item in stated:
        if not any(item.matches_point(point, evaluator) for point in points):
            found = ", ".join(map(format_point, points[:6])) or "none"
            return Refuted(counterexample=f"expected {found}")
    for point in points:
        if point.is_required and not any(item.matches_point(point, evaluator) for item in stated):
            return Refuted(counterexample=f"{format_point(point)} is missing")
    return Verified("the points were recomputed")


def list_statements(stated: Sequence[StatedPoint]) -> list[Statement]:
    return list(dict.fromkeys(it.statement for it in stated))
