"""Sets of real numbers: built from conditions, and compared at and between boundary points."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import Definitions
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Relation
from flashgen.algebra.printing import format_value

EMPTY_SET = nodes.FiniteSet(())
_SET_TYPES = (nodes.Interval, nodes.FiniteSet, nodes.SetOperation, nodes.SetBuilder)
_MAX_AMBIGUOUS_CONNECTIVE_COUNT = 5


def is_set(node: Expression, definitions: Definitions) -> bool:
    if isinstance(node, nodes.Symbol) and node.name in definitions:
        node = definitions[node.name].body
    return isinstance(node, _SET_TYPES) or node == nodes.REAL_NUMBERS


def is_set_or_pair(node: Expression) -> bool:
    """Return whether `node` can denote a set. A pair in brackets is then an interval."""
    is_pair = isinstance(node, nodes.Tuple) and len(node.operands) == 2
    return is_pair or is_set(node, {})


def make_set(node: Expression, variable: str) -> Expression:
    """Return the set that `node` denotes, or the solution set of the condition `node`."""
    if not isinstance(node, Relation | nodes.Logic):
        return node if is_set_or_pair(node) else nodes.FiniteSet((node,))
    if isinstance(node, Relation) and node.operands[0] == nodes.Symbol(variable):
        if node.operators == ("∈",):
            return node.operands[1]
        if node.operators == ("≠",):
            excluded = nodes.FiniteSet(node.operands[1:])
            return nodes.SetOperation((nodes.REAL_NUMBERS, excluded), "∖")
        if node.operators == ("=",):
            return nodes.FiniteSet(node.operands[1:])
    return nodes.SetBuilder(node, variable)


def list_set_interpretations(
    parts: Sequence[Expression], connectives: Sequence[str], variable: str
) -> list[Expression]:
    """Return the sets that a list of conditions, sets and values may mean, the likeliest first.

    Each connective is "∨", or "∧" for "and" and a comma, which also list the parts of a union.
    """
    sets, exclusions, options = [], [], []
    for part, connective in zip(parts, ("∧", *connectives), strict=True):
        if isinstance(part, Relation) and part.operators == ("≠",):
            exclusions.append(make_set(part, variable))
        else:
            sets.append(make_set(part, variable))
            is_union = connective == "∨" or not isinstance(sets[-1], nodes.SetBuilder)
            options.append("∪" if is_union else "∩∪")
    if sum(len(it) > 1 for it in options) > _MAX_AMBIGUOUS_CONNECTIVE_COUNT:
        options = ["∪"] * len(options)
    if sets[1:] and sets[0] == nodes.REAL_NUMBERS:  # as in `x ∈ ℝ, x > 0`
        del sets[0], options[0]
    interpretations: list[Expression] = []
    for operators in product(*options[1:]):
        groups = [[sets[0] if sets else nodes.REAL_NUMBERS]]
        for operator, operand in zip(operators, sets[1:], strict=True):
            groups += [[]] * (operator == "∪")
            groups[-1].append(operand)
        union = nodes.SetOperation(tuple(nodes.SetOperation(tuple(it), "∩") for it in groups), "∪")
        interpretations.append(nodes.SetOperation((union, *exclusions), "∩"))
    return interpretations


def make_set_evaluator(context: Context, budget: Budget) -> Evaluator:
    """Return an evaluator whose `is_member` is exact at the computed boundary points."""
    backend = get_precise_backend(roots.DIGIT_COUNT)
    return Evaluator(context.definitions, backend, budget, context.choices, is_real=True)


def decide_set_equality(relation: Relation, context: Context, budget: Budget) -> Decision:
    """Decide `=` between two sets. A pair in brackets is an interval."""
    if relation.operators != ("=",):
        raise EvaluationError(f"`{relation.operators[0]}` between sets is not supported")
    evaluator = make_set_evaluator(context, budget)
    for point in list_test_points(relation.operands, evaluator):
        in_left, in_right = (evaluator.is_member(point, side) for side in relation.operands)
        if in_left != in_right:
            sides = ("left", "right") if in_left else ("right", "left")
            text = "{} is in the {} set, but not in the {}".format(format_value(point), *sides)
            return Refuted(counterexample=text)
    return Verified("the sets agree at their boundary points and between them")


def list_test_points(sets: Sequence[Expression], evaluator: Evaluator) -> list[Scalar]:
    """Return one point of each interval that the boundary points delimit, and then those."""
    backend = evaluator.backend
    boundary = list_boundary_points(sets, evaluator)
    ends = [backend.subtract(boundary[0], 1), backend.add(boundary[-1], 1)] if boundary else [0]
    return [
        *(backend.divide(backend.add(*pair), 2) for pair in pairwise(boundary)),
        *ends,
        *boundary,
    ]


def list_boundary_points(sets: Sequence[Expression], evaluator: Evaluator) -> list[Scalar]:
    """Return the points at which membership in one of `sets` may change, in ascending order."""
    parts = [part for node in sets for part in _iterate_parts(node, evaluator)]
    literals = (it for it in parts if not isinstance(it, nodes.SetBuilder))
    points = [evaluator.evaluate_scalar(x) for it in literals for x in roots.list_endpoints(it)]
    for part in parts:
        if isinstance(part, nodes.SetBuilder):
            points += roots.find_boundary_points(part.body, part.variable, evaluator, points)
    return roots.sort_points(points)


def _iterate_parts(node: Expression, evaluator: Evaluator) -> Iterator[Expression]:
    evaluator.budget.spend(1)
    if isinstance(node, nodes.SetOperation):
        for operand in node.operands:
            yield from _iterate_parts(operand, evaluator)
    elif isinstance(node, nodes.Symbol) and node.name in evaluator.definitions:
        evaluator.budget.spend(2_000)  # bounds the depth of a recursive definition
        yield from _iterate_parts(evaluator.definitions[node.name].body, evaluator)
    else:
        yield node
