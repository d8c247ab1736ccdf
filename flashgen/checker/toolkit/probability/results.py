"""Claims that an answer states a derived number, list or shape."""

from collections.abc import Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Expressions
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import Result
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.probability.goals import (
    Agreement,
    Goal,
    make_decision,
    make_result_claim,
    measure_agreement,
)

_TRANSCENDENTAL_TOLERANCE = 0.01


def has_numeric_result(model: NoteModel) -> bool:
    """Return whether a statement of the answer ends with a value that has no symbols."""
    return any(not collect_names(it.operands[-1]) for it in model.answer.statements)


def make_goal(name: str, label: str, values: Sequence[Expression]) -> Goal:
    """The goal computes the entries of each of `values`, in one flat sequence."""

    def compute_values(budget: Budget) -> list[float]:
        evaluator = Evaluator(budget=budget, is_real=True)
        return [x for it in values for x in linear.get_entries(evaluator.evaluate(it))]

    functions = nodes.collect_callees(values[0])
    is_inexact = not functions.isdisjoint(["exp", "ln", "logbase", "sigmoid", "tanh", "Φ"])
    return Goal(name, compute_values, label, label, _TRANSCENDENTAL_TOLERANCE * is_inexact)


def _list_entries(node: Expression, *, is_shape: bool) -> Expressions:
    node = nodes.get_default_parse(nodes.strip_all_units(node))
    if isinstance(node, nodes.Transpose):
        node = node.operand
    if isinstance(node, nodes.Matrix):
        return tuple(x for row in node.operands for x in nodes.get_children(row))
    if is_shape and isinstance(node, nodes.Product):
        return tuple(x for it in node.operands for x in _list_entries(it, is_shape=True) or [it])
    return node.operands if isinstance(node, nodes.Tuple) else ()


def list_stated_lists(model: NoteModel, *, is_shape: bool) -> list[tuple[Result, Expressions]]:
    """Return the vectors of the answer, or else its enumerations of numbers."""
    vectors = [
        (Result(it, it.operands[-1]), entries)
        for it in model.answer.statements
        if (entries := _list_entries(it.operands[-1], is_shape=is_shape))
        if not collect_names(*entries)
    ]
    if vectors or is_shape:
        return vectors
    enumerations = (it.get_all() for it in model.answer.find_all("{items*}"))
    return [
        (Result(items[-1], items[-1].operands[-1]), tuple(it.operands[-1] for it in items))
        for items in enumerations
        if items[1:]
    ]


def make_list_claims(
    model: NoteModel, goal: Goal, value_count: int, ambiguity: str, *, is_shape: bool = False
) -> Iterator[Claim]:
    """`goal` computes `value_count` lists. A shape is a square's side, and possibly a depth."""
    stated = list_stated_lists(model, is_shape=is_shape)
    if stated:
        decide = partial(_decide_list, goal, value_count, [it for _, it in stated], is_shape)
        yield make_result_claim(decide, goal, stated[-1][0], ambiguity)


def _decide_list(
    goal: Goal, value_count: int, stated: Sequence[Expressions], is_shape: bool, budget: Budget
) -> Decision:
    values = goal.get_values(budget)
    length = len(values) // value_count
    expected = [values[i : i + length] for i in range(0, len(values), length)]
    if is_shape:  # the depth may come first or last, or be left out
        expected = [
            shape
            for side, *depth in expected
            for shape in ([side, side, *depth], [*depth, side, side], [side, side])
        ]
    if is_shape and length == 1:
        stated = [it[i : i + 2] for it in stated for i in range(len(it) - 1)]
    evaluator = Evaluator(budget=budget)
    agreements = [
        min(
            measure_agreement([value], entry, evaluator, goal.tolerance)
            for value, entry in zip(row, entries, strict=True)
        )
        for row in expected
        for entries in stated
        if len(row) == len(entries)
    ]
    text = f"({', '.join(format_value(float(it), 3) for it in expected[0])})"
    return make_decision(max(agreements, default=Agreement.CLOSE), text)
