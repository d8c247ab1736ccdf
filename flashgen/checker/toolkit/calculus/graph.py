"""The graph of a function: its values, limits, and the points where its behaviour changes."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.backends.base import Scalar, is_exact, is_infinite
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.errors import DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator, Trace
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.operators import Side
from flashgen.algebra.roots import convert_to_float
from flashgen.checker.toolkit.calculus.question import REAL_LINE, Function
from flashgen.checker.toolkit.differentiation import differentiate

_STEP = Fraction(1, 10**7)
_PROBE_DIGIT_COUNT = 80


def evaluate_float(node: Expression, evaluator: Evaluator) -> float:
    """The error of a numerical method is not carried over to later evaluations."""
    trace = Trace(evaluator.trace.ambiguities)
    return convert_to_float(replace(evaluator, trace=trace).evaluate_scalar(node))


def are_close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-8, abs_tol=1e-12)


def choose_between(low: float, high: float) -> float:
    """Return a point of the interval, whose ends may be infinite."""
    if math.isinf(low) or math.isinf(high):
        return high - 1 if math.isfinite(high) else low + 1 if math.isfinite(low) else 0.5
    return (low + high) / 2


class Graph:
    """`function` on `interval`. Its methods raise EvaluationError."""

    def __init__(
        self, function: Function, evaluator: Evaluator, interval: nodes.Interval | None = None
    ) -> None:
        self.variable, self.evaluator = function.variable, evaluator
        self.body = roots.inline_definitions(function.body, evaluator.definitions, self.variable)
        self.interval = interval or REAL_LINE
        self.low, self.high = map(evaluator.evaluate_scalar, nodes.get_children(self.interval))

    @property
    def is_complete(self) -> bool:
        """Return False if the function is periodic, so that only some of its points are found."""
        width = convert_to_float(self.high) - convert_to_float(self.low)
        return width < 30 or not roots.is_periodic(self.body, self.variable)

    def require_complete(self) -> "Graph":
        if not self.is_complete:
            raise EvaluationError("the function is periodic, and no interval is given")
        return self

    @cached_property
    def derivative(self) -> "Graph":
        slope = Function(differentiate(self.body, self.variable), self.variable)
        return Graph(slope, self.evaluator, self.interval)

    def contains_point(self, x: Scalar) -> bool:
        return self.evaluator.is_member(x, self.interval)

    def evaluate(self, x: Scalar, digit_count: int = roots.DIGIT_COUNT) -> Scalar | None:
        """Return None outside the natural domain."""
        evaluator = replace(self.evaluator, backend=get_precise_backend(digit_count))
        try:
            return evaluator.bind({self.variable: x}).evaluate_scalar(self.body)
        except DomainError:
            return None

    def find_sign(self, x: Scalar, direction: int = 0) -> int | None:
        """Return the sign at `x`, or just beside it in `direction`."""
        backend = get_precise_backend(_PROBE_DIGIT_COUNT)
        value = self.evaluate(backend.add(x, direction * _STEP), _PROBE_DIGIT_COUNT)
        return None if value is None else backend.compare(value, 0)

    def is_defined_around(self, x: Scalar) -> bool:
        return None not in (self.evaluate(x), self.find_sign(x, -1), self.find_sign(x, 1))

    def find_limit(self, x: Scalar, side: Side) -> float:
        """An inexact `x` is too coarse for a limit, so two nearby values are compared there."""
        if is_exact(x) or is_infinite(x):
            limit = nodes.Limit(self.body, self.variable, (nodes.Constant(x),), side)
            return evaluate_float(limit, self.evaluator)
        backend = get_precise_backend(_PROBE_DIGIT_COUNT)
        points = (backend.add(x, Fraction(int(f"{side}1"), 10**power)) for power in (18, 22))
        far, near = (self.evaluate(it, _PROBE_DIGIT_COUNT) for it in points)
        if far is None or near is None:
            raise DomainError("the function is not defined there")
        far, near = convert_to_float(far), convert_to_float(near)
        if abs(near) > 1.1 * abs(far) > 1:
            return math.copysign(math.inf, near)
        if abs(near - far) > 1e-6 * max(abs(near), 1):
            raise EvaluationError("the limit can't be found numerically")
        return 0.0 if abs(near) < abs(far) / 2 else near

    def _find_points(self, node: Expression) -> list[Scalar]:
        ends = [it for it in (self.low, self.high) if not is_infinite(it)]
        points = roots.find_boundary_points(node, self.variable, self.evaluator, ends)
        closure = replace(self.interval, includes_low=True, includes_high=True)
        return [it for it in points if self.evaluator.is_member(it, closure)]

    @cached_property
    def singular_points(self) -> list[Scalar]:
        """The poles, kinks and ends of the natural domain."""
        return self._find_points(self.body)

    @cached_property
    def sign_boundaries(self) -> list[Scalar]:
        """The zeros and the singular points."""
        return self._find_points(nodes.make_relation(self.body, "=", nodes.ZERO))

    @cached_property
    def zeros(self) -> list[Scalar]:
        return [x for x in self.sign_boundaries if self.contains_point(x) and self.evaluate(x) == 0]

    def split_at(self, points: Sequence[Scalar]) -> list[tuple[Scalar, Scalar]]:
        """Return the pieces of the interval between `points` on which the function is defined."""
        inner = [x for x in roots.sort_points(points) if self._is_interior(x)]
        pieces = pairwise([self.low, *inner, self.high])
        return [
            it
            for it in pieces
            if self.evaluate(choose_between(*map(convert_to_float, it))) is not None
        ]

    def _is_interior(self, x: Scalar) -> bool:
        interior = replace(self.interval, includes_low=False, includes_high=False)
        return self.evaluator.is_member(x, interior)

    def list_image_ends(self) -> list[list[tuple[float, Scalar | None]]]:
        """For each monotonic piece, return the value at each end, and its argument if attained."""
        if not self.is_complete:
            return self._restrict_to_period().list_image_ends()

        def describe_end(x: Scalar, side: Side) -> tuple[float, Scalar | None]:
            value = None if is_infinite(x) else self.evaluate(x)
            if value is None:
                return self.find_limit(x, side), None
            if nodes.contains_node(self.body, nodes.Piecewise) and not are_close(
                limit := self.find_limit(x, side), convert_to_float(value)
            ):
                raise EvaluationError(f"the function jumps to {limit:g}")
            return convert_to_float(value), x if self.contains_point(x) else None

        pieces = self.split_at([*self.singular_points, *self.derivative.sign_boundaries])
        return [[describe_end(low, "+"), describe_end(high, "-")] for low, high in pieces]

    def has_period(self, period: Scalar) -> bool:
        backend = self.evaluator.backend
        points = [backend.convert(x) for x in (0.3137, 1.1729, -2.2913, 4.0571, 7.7193, -0.8311)]
        pairs = [(self.evaluate(x), self.evaluate(backend.add(x, period))) for x in points]
        return any(a is not None for a, _ in pairs) and all(
            a is b
            if a is None or b is None
            else are_close(convert_to_float(a), convert_to_float(b))
            for a, b in pairs
        )

    def find_period(self) -> Scalar:
        """Return the least period, among the multiples of that of one trigonometric factor."""
        backend = self.evaluator.backend
        calls = (
            it for it in reversed(nodes.walk(self.body)) if roots.is_periodic(it, self.variable)
        )
        if not isinstance(call := next(calls, None), nodes.Call):
            raise EvaluationError("the function has no trigonometric factor")
        rate = Graph(Function(call.operands[0], self.variable), self.evaluator).derivative.evaluate(
            1
        )
        base = backend.divide(backend.get_constant("π"), 2 * abs(rate or 1))
        multiples = (backend.multiply(base, count) for count in range(1, 145))
        period = next((it for it in multiples if self.has_period(it)), None)
        fractions = (backend.divide(period, n) for n in range(12, 0, -1)) if period else ()
        if not (period := next((it for it in fractions if self.has_period(it)), None)):
            raise EvaluationError("no period was found")
        return period

    def _restrict_to_period(self) -> "Graph":
        period = self.find_period()
        if not (is_infinite(self.low) or is_infinite(self.high)) or period >= 30:
            raise EvaluationError("the interval is too long to scan")
        interval = nodes.Interval(nodes.ZERO, nodes.Constant(period), True, True)
        return Graph(Function(self.body, self.variable), self.evaluator, interval)
