"""Statistics of two continuous variables, by quadrature over the plane."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from flashgen.algebra import expression as nodes
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.finite_space import Outcome, collect_symbols, walk_statistics

_SCAN_POINT_COUNT = 8
_BISECTION_STEP_COUNT = 18
_OFFSET = math.sqrt(0.15)
# The Gauss-Legendre rule of degree 5 on [0, 1], as points and weights.
_RULE = ((0.5 - _OFFSET, 5 / 18), (0.5, 4 / 9), (0.5 + _OFFSET, 5 / 18))
_PANEL_COUNTS = (5, 8)


class Estimate(float):
    """A value that may be off by `RELATIVE_ERROR`."""

    RELATIVE_ERROR = 1e-3


class Axis:
    """Maps (0, 1) onto the support of a variable. `scale` is the extent of an unbounded one."""

    def __init__(self, low: float, high: float, scale: float = 1) -> None:
        if math.isinf(low):
            raise EvaluationError("a joint distribution needs supports with a lower end")
        self._low, self._high, self._scale = low, high, scale

    def get_point(self, share: float) -> float:
        if math.isinf(self._high):
            return self._low + self._scale * share / (1 - share)
        return self._low + (self._high - self._low) * share

    def iterate_points(
        self, tests: Sequence[Callable[[float], bool]], panel_count: int
    ) -> Iterator[tuple[float, float]]:
        """Yield points and weights for a function that is smooth while no test changes."""
        cuts = [cut for test in tests for cut in self._find_cuts(test)]
        edges = sorted({*cuts, *(index / panel_count for index in range(panel_count + 1))})
        for start, end in pairwise(edges):
            for offset, weight in _RULE:
                share = start + (end - start) * offset
                is_unbounded = math.isinf(self._high)
                slope = self._scale / (1 - share) ** 2 if is_unbounded else self._high - self._low
                yield self.get_point(share), weight * (end - start) * slope

    def _find_cuts(self, test: Callable[[float], bool]) -> Iterator[float]:
        inner = (index / _SCAN_POINT_COUNT for index in range(1, _SCAN_POINT_COUNT))
        results = [(it, test(self.get_point(it))) for it in (1e-6, *inner, 1 - 1e-6)]
        for (start, first), (end, second) in pairwise(results):
            if first != second:
                for _ in range(_BISECTION_STEP_COUNT):
                    middle = (start + end) / 2
                    is_before = test(self.get_point(middle)) == first
                    start, end = (middle, end) if is_before else (start, middle)
                yield start


def list_boundaries(*roots: Expression) -> list[Expression]:
    """Return expressions that change sign where one of `roots` has a jump or a kink."""
    boundaries: list[Expression] = []
    for part in walk_statistics(*roots):
        is_extreme = isinstance(part, nodes.Call) and part.function in ("min", "max")
        if isinstance(part, nodes.Relation) or is_extreme:
            boundaries += [nodes.make_difference(*it) for it in pairwise(nodes.get_children(part))]
        elif isinstance(part, nodes.Call) and part.function == "abs":
            boundaries += part.operands
    return boundaries


def integrate_plane(
    axes: Mapping[str, Axis],
    compute_density: Callable[[Mapping[str, float]], float],
    boundaries: Sequence[Expression],
    evaluate_outcomes: Callable[[list[Outcome]], float],
    evaluator: Evaluator,
) -> float:
    """Return `evaluate_outcomes` of weighted points, if two rules agree on it."""
    (outer_name, outer), (inner_name, inner) = axes.items()

    def list_tests(name: str, fixed: Mapping[str, float]) -> list[Callable[[float], bool]]:
        def make_test(boundary: Expression) -> Callable[[float], bool]:
            return lambda x: evaluator.bind({**fixed, name: x}).evaluate_scalar(boundary).real > 0

        is_inner = name == inner_name
        return [
            make_test(it) for it in boundaries if (inner_name in collect_symbols(it)) == is_inner
        ]

    def iterate_outcomes(panel_count: int) -> Iterator[Outcome]:
        for x, width in outer.iterate_points(list_tests(outer_name, {}), 2 * panel_count):
            tests = list_tests(inner_name, {outer_name: x})
            for y, height in inner.iterate_points(tests, panel_count):
                point = {outer_name: x, inner_name: y}
                yield width * height * compute_density(point), point

    coarse, fine = (evaluate_outcomes(list(iterate_outcomes(it))) for it in _PANEL_COUNTS)
    if not math.isclose(coarse, fine, rel_tol=Estimate.RELATIVE_ERROR / 2, abs_tol=1e-9):
        raise EvaluationError("two quadrature rules disagree on its value")
    return Estimate(fine) if abs(fine) > 1e-9 else 0
