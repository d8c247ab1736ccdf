"""Whether a series or an improper integral converges, from the growth of its far terms."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, TypeAlias

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar, is_exact, is_infinite
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.errors import BudgetExceededError, DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.checker.toolkit.calculus.graph import Graph, evaluate_float
from flashgen.checker.toolkit.calculus.question import Function

Behavior: TypeAlias = Literal["absolute", "conditional", "divergent"]
_Terms: TypeAlias = Callable[[int], Scalar]

_DIGIT_COUNT = 400
_OFFSETS = (0, 1, 2, 3, 38, 101)
# Each verdict needs both sets of indexes. A factorial can be computed at the near ones only.
_FAR_INDEXES = ((10**20, 10**40, 10**80), (10**16, 10**32, 10**64))
_NEAR_INDEXES = ((800, 1600, 3200), (600, 1200, 2400))
_UNDECIDED = "no convergence test applies"


def _fit_growth(
    sizes: Sequence[Scalar], indexes: Sequence[int], basis: Callable[[int], float]
) -> tuple[float, float]:
    """Return `power` and `weight` in `log(size) = power log(n) + weight basis(n) + constant`."""
    logarithms = [float(it.context.log(it)) for it in sizes]
    (a, b), (u, v), (p, q) = (
        [later - earlier for earlier, later in pairwise(values)]
        for values in ([*map(math.log, indexes)], [*map(basis, indexes)], logarithms)
    )
    determinant = a * v - b * u
    return (p * v - q * u) / determinant, (a * q - b * p) / determinant


def _classify_at(get_term: _Terms, indexes: Sequence[int], *, is_discrete: bool) -> Behavior:
    blocks = [[get_term(index + offset) for offset in _OFFSETS] for index in indexes]
    if any(term.imag for block in blocks for term in block):
        raise EvaluationError(_UNDECIDED)
    sizes = [max(map(abs, block[:4])) for block in blocks]
    if not any(sizes):
        return "absolute"
    if not all(sizes):
        raise EvaluationError(_UNDECIDED)
    weight, margin = 0.0, 0.1
    if indexes[0] < 10**6:
        power, rate = _fit_growth(sizes, indexes, float)
        if abs(rate) > 1e-3:
            return "absolute" if rate < 0 else "divergent"
        if abs(rate) > 1e-5:
            raise EvaluationError(_UNDECIDED)
        power = round(2 * power) / 2 if abs(2 * power - round(2 * power)) < 0.02 else power
    else:
        change = sizes[2].context.log(sizes[2] / sizes[1])
        if abs(change) > 1e5:
            return "absolute" if change < 0 else "divergent"
        power, weight = _fit_growth(sizes, indexes, lambda n: math.log(math.log(n)))
        is_exact_fit = abs(6 * weight - round(6 * weight)) < 1e-6
        power, weight, margin = (
            (round(power, 7), round(weight, 5), 0) if is_exact_fit else (power, math.nan, margin)
        )
    if power < -1 - margin or (power == -1 and weight < -1):
        return "absolute"
    if not (power > -1 + margin or (power == -1 and weight >= -1)):
        raise EvaluationError(_UNDECIDED)
    signs = {term > 0 for block in blocks for term in block if term}
    if len(signs) == 1 or (is_discrete and (power > margin or (power == 0 and weight >= 0))):
        return "divergent"
    is_alternating = all(
        a * b < 0 and abs(b) < abs(a) for it in blocks for a, b in pairwise(it[:4])
    )
    if is_discrete and is_alternating and (power < -margin or (power == 0 and weight < 0)):
        return "conditional"
    raise EvaluationError(_UNDECIDED)


def _classify_terms(
    get_term: _Terms, index_sets: Sequence[Sequence[int]], *, is_discrete: bool
) -> Behavior:
    first, second = (_classify_at(get_term, it, is_discrete=is_discrete) for it in index_sets)
    if first != second:
        raise EvaluationError(_UNDECIDED)
    return first


def _make_sampler(
    node: nodes.Binder, evaluator: Evaluator, digit_count: int
) -> Callable[[Scalar], Scalar]:
    """Every number is inexact, so that a power of it has no exact value too long to compute."""
    backend = get_precise_backend(digit_count)
    bindings = {name: backend.convert(it) for name, it in evaluator.bindings.items()}
    evaluator = replace(evaluator, backend=backend, bindings=bindings, is_real=False)

    def evaluate_term(x: Scalar) -> Scalar:
        evaluator.budget.spend(100)
        return backend.convert(
            evaluator.bind({node.variable: backend.convert(x)}).evaluate_scalar(node.body)
        )

    return evaluate_term


def classify_convergence(node: nodes.Binder, evaluator: Evaluator) -> Behavior:
    """`node` is an infinite series or a definite integral. Raise EvaluationError."""
    sample = _make_sampler(node, evaluator, _DIGIT_COUNT)
    if isinstance(node, nodes.Series):
        functions = nodes.collect_callees(node)
        if functions.isdisjoint(("factorial", "binomial", "gammafunction")):
            try:
                return _classify_terms(sample, _FAR_INDEXES, is_discrete=True)
            except (BudgetExceededError, DomainError):
                evaluator.budget.spend(1)
        return _classify_terms(_make_sampler(node, evaluator, 30), _NEAR_INDEXES, is_discrete=True)
    low, high = node.bounds
    if evaluate_float(low, evaluator) >= evaluate_float(high, evaluator):
        raise EvaluationError("the bounds are not in ascending order")
    graph = Graph(
        Function(node.body, node.variable), evaluator, nodes.Interval(low, high, True, True)
    )
    convert = get_precise_backend(_DIGIT_COUNT).convert

    def get_term(point: Scalar, sign: int, n: int) -> Scalar:
        """The substitution `x = point ± 1/n` moves a finite point to infinity."""
        if is_infinite(point):
            return sample(-sign * n)
        return sample(convert(point) + sign / convert(n)) / n**2

    tails: list[_Terms] = []
    for point in (graph.low, graph.high, *graph.singular_points):
        signs = [sign for sign, end in ((1, graph.high), (-1, graph.low)) if point != end]
        if is_infinite(point) or is_exact(point):
            tails += [partial(get_term, point, sign) for sign in signs]
        elif graph.evaluate(point) is None:
            raise EvaluationError(_UNDECIDED)
    behaviors = {_classify_terms(it, _FAR_INDEXES, is_discrete=False) for it in tails}
    return "divergent" if "divergent" in behaviors else "absolute"
