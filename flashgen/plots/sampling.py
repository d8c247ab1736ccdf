"""Sampling a curve. The visibility checks use the grid that rendering uses, and stop early."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import product

from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.calculus import METHODS, SYMBOLIC_METHODS
from flashgen.algebra.environment import collect_all_names
from flashgen.algebra.errors import BudgetExceededError, DomainError, EvaluationError, ShapeError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.linear import Array, Value
from flashgen.algebra.names import VECTOR_MARK
from flashgen.core import limits
from flashgen.plots.model import Axes, Curve, Point, Range

POSITION_VECTOR = "x" + VECTOR_MARK
GRAPH_STEPS = 256
GRID_STEPS = 32
MAX_MAGNITUDE = 1e100
# The limits count an integer as no step and a built-in call as one; the evaluator charges more.
_STEP_FACTOR = 3
# sympy is too slow to run once per sample. Without it, a fallback method for limits would give an
# oscillation such as sin(nx) the limit 0.
_EXCLUDED_METHODS = frozenset(product(METHODS, (*SYMBOLIC_METHODS, *METHODS["limit"][1:])))


class CurveSampler:
    def __init__(self, curve: Curve, axes: Axes) -> None:
        self._formula, self._axes, self._is_graph = curve.formula, axes, not curve.levels
        self._step_count = _STEP_FACTOR * (
            limits.MAX_GRAPH_POINT_STEPS if self._is_graph else limits.MAX_CURVE_POINT_STEPS
        )
        definitions = dict(axes.definitions)
        names = collect_all_names(curve.formula, *(it.body for it in definitions.values()))
        self._uses_vector = POSITION_VECTOR in names and axes.x_name == "x_1"
        # With a drawn z and p = σ(z), p stays constant along an axis named z.
        evaluator = Evaluator(definitions, FLOAT_BACKEND)
        self._bindings: dict[str, Value] = {}
        for name, definition in axes.definitions:
            with suppress(EvaluationError):
                if not definition.parameters:
                    self._bindings[name] = evaluator.evaluate(definition.body)
        self._evaluator = Evaluator(
            definitions, FLOAT_BACKEND, bindings=self._bindings, excluded_methods=_EXCLUDED_METHODS
        )

    def evaluate_at(self, x: float, y: float = 0.0) -> float:
        """Return NaN where there is no real value. Raise EvaluationError for an invalid formula."""
        self._bindings[self._axes.x_name] = x
        if not self._is_graph:
            self._bindings[self._axes.y_name] = y
            if self._uses_vector:
                self._bindings[POSITION_VECTOR] = Array(((x,), (y,)))
        budget = self._evaluator.budget
        budget.remaining_steps = self._step_count
        # The error of an earlier sample's limit would make a small difference count as 0.
        self._evaluator.trace.relative_error = 0.0
        try:
            value = self._evaluator.evaluate(self._formula)
        except (DomainError, BudgetExceededError):
            if budget.remaining_steps < 0:
                raise
            return math.nan
        if type(value) is Array:
            raise ShapeError("it is a vector or a matrix, and a curve needs a number")
        # The last bits depend on the machine's math library, and would decide ties in tracing.
        return float(f"{convert_to_float(value):.12g}")

    def __call__(self, x: float, y: float = 0.0) -> float:
        try:
            return self.evaluate_at(x, y)
        except EvaluationError:
            return math.nan


def convert_to_float(value: Value) -> float:
    """Return NaN unless `value` is real and finite."""
    if not abs(value) < MAX_MAGNITUDE:
        return math.nan
    number = complex(value)
    return number.real if abs(number.imag) <= 1e-12 * abs(number.real) else math.nan


def interpolate_range(extent: Range, ratio: float) -> float:
    return extent[0] + (extent[1] - extent[0]) * ratio


def get_grid_point(x: Range, y: Range, node: tuple[float, ...]) -> Point:
    """Return the point of the window that has the grid column and row `node`."""
    return interpolate_range(x, node[0] / GRID_STEPS), interpolate_range(y, node[1] / GRID_STEPS)


def interpolate_points(a: Point, b: Point, ratio: float) -> Point:
    return interpolate_range((a[0], b[0]), ratio), interpolate_range((a[1], b[1]), ratio)


def is_graph_visible(sampler: CurveSampler, x: Range, y: Range | None) -> bool:
    low, high = y or (-MAX_MAGNITUDE, MAX_MAGNITUDE)
    lowest, highest = math.inf, -math.inf
    for (index,), _ in _iterate_grid(GRAPH_STEPS, 1):
        if not math.isnan(value := sampler.evaluate_at(interpolate_range(x, index / GRAPH_STEPS))):
            lowest, highest = min(lowest, value), max(highest, value)
            if lowest <= high and highest >= low:
                return True
    return False


def find_missing_level(
    sampler: CurveSampler, levels: tuple[float, ...], x: Range, y: Range
) -> float | None:
    """Return a level that the formula does not cross in the window. A pole is not a crossing."""

    get_location = partial(get_grid_point, x, y)
    sample = cache(lambda node: sampler.evaluate_at(*get_location(node)))

    def has_root(start: tuple[int, ...], end: tuple[int, ...], level: float) -> bool:
        """Bisect a grid line down to the edge of one cell."""
        first, last = sample(start) - level, sample(end) - level
        if not first * last < 0:
            return first == 0 or last == 0
        middle = tuple((a + b) // 2 for a, b in zip(start, end, strict=True))
        if middle != start:
            return has_root(start, middle, level) or has_root(middle, end, level)
        return (
            find_crossing(sampler, level, get_location(start), get_location(end), first, last)
            is not None
        )

    def is_crossed(level: float) -> bool:
        is_below = is_above = is_reached = False
        for (i, j), stride in _iterate_grid(GRID_STEPS, 2):
            is_below |= sample((i, j)) < level
            is_above |= sample((i, j)) > level
            neighbors = ((i - stride, j), (i + stride, j), (i, j - stride), (i, j + stride))
            is_reached = is_reached or any(
                has_root(min(node, (i, j)), max(node, (i, j)), level)
                for node in neighbors
                if min(node) >= 0 and max(node) <= GRID_STEPS
            )
            if is_below and is_above and is_reached:
                return True
        return False

    return next((level for level in levels if not is_crossed(level)), None)


def find_crossing(
    sampler: CurveSampler, level: float, a: Point, b: Point, a_residual: float, b_residual: float
) -> Point | None:
    """Return where the formula equals `level` between `a` and `b`, or None at a pole or a jump."""
    gap, tolerance = abs(a_residual - b_residual), min(abs(a_residual), abs(b_residual)) / 100
    for iteration in range(12):
        ratio = 0.5 if iteration % 2 else a_residual / (a_residual - b_residual)
        middle = interpolate_points(a, b, ratio)
        residual = sampler(*middle) - level
        if math.isnan(residual):
            return None
        if abs(residual) <= tolerance:
            return middle
        if (residual < 0) == (a_residual < 0):
            a, a_residual = middle, residual
        else:
            b, b_residual = middle, residual
    return middle if abs(a_residual - b_residual) < gap / 2 else None


def _iterate_grid(step_count: int, dimension: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield each node once, coarse to fine, with its stride. `step_count` is a power of two."""
    stride = step_count
    while stride:
        for node in product(range(0, step_count + 1, stride), repeat=dimension):
            if stride == step_count or any(index % (2 * stride) for index in node):
                yield node, stride
        stride //= 2
