"""The search for one small change that makes a false equation an identity.

Finding one is evidence that the equation was meant as an identity, and is not one to be solved.
"""

import math
from collections.abc import Callable, Iterator
from enum import Enum, auto
from fractions import Fraction

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.base import Backend
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.comparison import Comparison
from flashgen.algebra.decide import EquivalenceTester
from flashgen.algebra.environment import collect_names, get_defined_name
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.expression import Expression
from flashgen.algebra.sampling import Point

_FACTOR = nodes.Symbol("□")
_MAX_NODE_COUNT = 150
_FLOAT_TOLERANCE = Fraction(1, 10**9)
_Mutator = Callable[[Expression], Iterator[Expression]]


class MutationKind(Enum):
    SIGN = auto()
    ORDER = auto()  # of a matrix product
    OPERATION = auto()  # a sum for a product
    COEFFICIENT = auto()


def find_mutation(
    tester: EquivalenceTester, kinds: frozenset[MutationKind], *, is_in_chain: bool = False
) -> MutationKind | None:
    """Return the first of `kinds` that repairs the relation, after `tester.verify()` failed."""
    failure = tester.first_failure
    left, right = map(nodes.get_default_parse, tester.relation.operands)
    if not failure or len(nodes.walk(left, right)) > _MAX_NODE_COUNT:
        return None
    definition = tester.context.definitions.get(get_defined_name(left))
    written = definition.body if definition else left
    if _get_tree_shape(written) == _get_tree_shape(right):
        # A change to `2x + 3 = 2x - 3` would only make it trivial.
        if _list_leaves(written, is_in_chain) == _list_leaves(right, is_in_chain):
            return None
        kinds = frozenset((MutationKind.SIGN,))
    failure = _convert_failure(tester, failure)

    def iterate_mutants(mutator: _Mutator) -> Iterator[EquivalenceTester]:
        pairs = [(left, it) for it in mutator(right)] + [(it, right) for it in mutator(left)]
        for new_left, new_right in pairs:
            if mutator is not _exchange_each_operation or (
                _get_tree_shape(new_left) != _get_tree_shape(new_right)
            ):
                yield tester.with_relation(nodes.make_relation(new_left, "=", new_right))

    scaled = list(iterate_mutants(_scale_each_term))
    if any(_is_verified(mutant, failure, -1) for mutant in scaled):
        return MutationKind.SIGN
    has_functions = not tester.types.node_types.isdisjoint((nodes.Call, nodes.Power))
    for kind, mutator, is_applicable in (
        (MutationKind.ORDER, _reverse_each_product, tester.types.has_matrices),
        (MutationKind.OPERATION, _exchange_each_operation, has_functions),
    ):
        if (
            kind in kinds
            and is_applicable
            and any(_is_verified(m, failure, 1) for m in iterate_mutants(mutator))
        ):
            return kind
    attempts = ((m, factor) for m in scaled for factor in _guess_factors(m, failure))
    if MutationKind.COEFFICIENT in kinds and any(_is_verified(m, failure, f) for m, f in attempts):
        return MutationKind.COEFFICIENT
    return None


def _resample_failure(
    mutant: EquivalenceTester,
    failure: Comparison,
    factor: Fraction | int,
    backend: Backend | None = None,
) -> Comparison:
    point = failure.evaluator.provider
    assert isinstance(point, Point)
    backend = backend or failure.evaluator.backend
    return mutant.sample(point.index, failure.interpretation, {_FACTOR.name: factor}, backend)


def _convert_failure(tester: EquivalenceTester, failure: Comparison) -> Comparison:
    """Return `failure` recomputed in floats if they resolve its gap, or else `failure` itself."""
    try:
        rough = _resample_failure(tester, failure, 1, FLOAT_BACKEND)
        sides = (replace(rough, right=failure.left), replace(rough, left=failure.right))
        is_accurate = all(it.are_equal for it in sides)
        return rough if is_accurate and not rough.is_within(Fraction(1, 1000)) else failure
    except (EvaluationError, OverflowError):
        return failure


def _is_verified(mutant: EquivalenceTester, failure: Comparison, factor: Fraction | int) -> bool:
    try:
        comparison = _resample_failure(mutant, failure, factor)
        if not (mutant.is_satisfied(comparison) or comparison.is_within(_FLOAT_TOLERANCE)):
            return False
        samples = mutant.iterate_samples(failure.interpretation, {_FACTOR.name: factor})
        agreements = [mutant.is_satisfied(comparison) for _, comparison in samples]
    except (EvaluationError, OverflowError):
        mutant.budget.spend(1)
        return False
    return sum(agreements) > max(2, len(agreements) // 4)


def _guess_factors(mutant: EquivalenceTester, failure: Comparison) -> list[Fraction]:
    """Return the factor that closes the gap if the term enters linearly, or else 2 and 1/2."""
    backend = failure.evaluator.backend
    try:
        gap, doubled_gap = (
            backend.subtract(*linear.pair_entries(comparison.left, comparison.right)[0])
            for comparison in (failure, _resample_failure(mutant, failure, 2))
        )
        root = backend.subtract(1, backend.divide(gap, backend.subtract(doubled_gap, gap)))
        factor = Fraction(float(root.real)).limit_denominator(100)
        if factor and math.isclose(factor, root.real, rel_tol=_FLOAT_TOLERANCE):
            return [factor]
    except (EvaluationError, OverflowError, ValueError):  # `root` may be infinite or NaN
        pass
    return [Fraction(2), Fraction(1, 2)]


def _mutate_children(node: Expression, mutator: _Mutator) -> Iterator[Expression]:
    children = nodes.get_children(node)
    for index, child in enumerate(children):
        for mutant in mutator(child):
            yield nodes.replace_children(node, (*children[:index], mutant, *children[index + 1 :]))


def _scale_each_term(node: Expression, *, is_term: bool = True) -> Iterator[Expression]:
    if is_term:
        yield nodes.Product((_FACTOR, node))
    has_terms = not isinstance(node, nodes.Product | nodes.Negation | nodes.Quotient | nodes.Matrix)
    yield from _mutate_children(node, lambda child: _scale_each_term(child, is_term=has_terms))


def _reverse_each_product(node: Expression) -> Iterator[Expression]:
    if isinstance(node, nodes.Product):
        yield nodes.replace_children(node, node.operands[::-1])
    yield from _mutate_children(node, _reverse_each_product)


def _exchange_each_operation(node: Expression) -> Iterator[Expression]:
    is_binary = isinstance(node, nodes.Sum | nodes.Product) and len(node.operands) == 2
    if is_binary and all(map(collect_names, operands := nodes.get_children(node))):
        yield nodes.Product(operands) if isinstance(node, nodes.Sum) else nodes.Sum(operands)
    yield from _mutate_children(node, _exchange_each_operation)


def _list_leaves(node: Expression, is_ordered: bool) -> list[str]:
    """Return the numerals and names of `node`, sorted unless `is_ordered`."""
    leaves = [
        it.digits if isinstance(it, nodes.Number) else it.name
        for it in sorted(nodes.walk(node), key=lambda it: it.span.start)
        if isinstance(it, nodes.Number | nodes.Symbol | nodes.Statistic)
    ]
    return leaves if is_ordered else sorted(leaves)


def _get_tree_shape(node: Expression) -> str:
    """Return the form of `node`, without its signs, its coefficients and the order of operands."""
    if isinstance(node, nodes.Symbol | nodes.Statistic):
        return node.name
    children = nodes.get_children(node)
    parts = list(map(_get_tree_shape, children))
    if isinstance(node, nodes.Product | nodes.Negation) or (
        isinstance(node, nodes.Quotient) and not parts[1]
    ):
        is_expanded = parts.count("") < 2 and not any(isinstance(c, nodes.Sum) for c in children)
        return " ".join(sorted(filter(None, parts))) + ("" if is_expanded else "*")
    if isinstance(node, nodes.Power) and isinstance(node.base, nodes.Symbol) and not parts[1]:
        return parts[0]
    if isinstance(node, nodes.Sum):
        return f"({'+'.join(sorted(parts))})"
    label = node.function if isinstance(node, nodes.Call) else type(node).__name__
    return f"{label}({','.join(parts)})" if any(parts) else ""
