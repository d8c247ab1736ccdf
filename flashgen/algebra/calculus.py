"""Derivatives, integrals, infinite series and limits, each by at least two independent methods.

`METHODS` lists them in order of preference. A refutation is recomputed without the method that
found it. A method raises ConvergenceError if it does not apply, and DomainError if it shows that
the value does not exist.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from operator import mul
from typing import Any, TypeAlias

from msgspec import Struct

from flashgen.algebra import linear
from flashgen.algebra.backends.base import Backend, Scalar, is_exact, is_infinite
from flashgen.algebra.backends.numeric import FLOAT_BACKEND, get_precise_backend
from flashgen.algebra.backends.symbolic import (
    SYMBOLIC_BACKEND,
    convert_to_numeric,
    load_sympy,
    run_sympy,
)
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import BudgetExceededError, ConvergenceError, DomainError
from flashgen.algebra.linear import Value

_DIGIT_COUNT = 30
_MAX_DIGIT_COUNT = 2_000
_QUADRATURE_ERROR = 1e-9
_MAX_TERM_COUNT = 1_500
_MAX_FLOAT_TERM_COUNT = 250
_NEGLIGIBLE_RUN_LENGTH = 8
_LEVIN_ORDER = 16
_MAX_BISECTION_COUNT = 45
_MAX_HALVING_COUNT = 7
_MAX_TAIL_BITS = 10_000

Body: TypeAlias = Callable[[Scalar, Backend], Value]


class Problem(Struct, frozen=True):
    """`function` evaluates the operator's body at a point, with the given backend.

    `terms` evaluate the parts of an integrand that may have a peak of their own. A limit that
    `is_sequence` is taken over the integers.
    """

    function: Body
    bounds: tuple[Scalar, ...]
    backend: Backend
    budget: Budget
    operator: str = ""  # "∑" or "∏" for a series, and the side for a limit
    terms: Sequence[Body] = ()
    is_sequence: bool = False


# The value, and its relative error if that is larger than the backend's round-off.
Solution: TypeAlias = tuple[Value, float]
Method: TypeAlias = Callable[[Problem], Solution]


@cache
def _get_step_constants(backend: Backend, digit_count: int) -> tuple[Scalar, ...]:
    """Return the step, its reciprocal, and the least slope difference and slope above round-off."""
    step = backend.convert(Fraction(1, 10**digit_count))
    return step, 1 / step, step * 10**6, step**2 * 10**3


def _differentiate_numerically(problem: Problem) -> Solution:
    """A central difference, with enough extra digits to be as accurate as the backend."""
    digit_count = getattr(problem.backend, "digit_count", 12)
    step_digits = digit_count // 2 + 4
    if digit_count > _MAX_DIGIT_COUNT:
        raise BudgetExceededError
    problem.budget.spend(digit_count // 20)
    backend = get_precise_backend(digit_count + step_digits)
    step, scale, min_difference, min_slope = _get_step_constants(backend, step_digits)
    point = backend.convert(problem.bounds[0])
    below, middle, above = (
        problem.function(x, backend) for x in (point - step, +point, point + step)
    )
    deltas = [linear.combine(backend.subtract, *it) for it in ((above, middle), (middle, below))]

    def compute_slope(right_delta: Scalar, left_delta: Scalar) -> Scalar:
        right, left = backend.convert(right_delta) * scale, backend.convert(left_delta) * scale
        if right == left == 0:
            return problem.backend.convert(0)
        gap = abs(right - left)
        if gap > min_difference and gap > (abs(right) + abs(left)) / 1000 + min_difference:
            raise DomainError("the function is not differentiable there")
        slope = backend.add(right, left) / 2
        return problem.backend.convert(0 if abs(slope) < min_slope else slope)

    return linear.combine(compute_slope, *deltas), 0.0


def _extrapolate_slope(
    problem: Problem, backend: Backend, step: Fraction, min_error: float
) -> Solution:
    """Richardson's method on the central differences at `step` and at twice `step`."""
    point, distance = backend.convert(problem.bounds[0]), backend.convert(step)

    def compute_slope(step: Scalar) -> Scalar:
        try:
            values = [problem.function(point + sign * step, backend) for sign in (1, -1)]
        except DomainError as error:
            raise ConvergenceError(str(error)) from error
        above, below = (backend.convert(linear.require_scalar(value)) for value in values)
        if not abs(above - below) > 1e7 * backend.epsilon * abs(above):
            raise ConvergenceError("the derivative can't be found numerically")
        return (above - below) / (2 * step)

    near, far = compute_slope(distance), compute_slope(2 * distance)
    if not abs(near - far) < 1e-4 * abs(near):
        raise ConvergenceError("the derivative can't be found numerically")
    truncation_error = float(abs((near - far) / near)) ** 2
    return problem.backend.convert((4 * near - far) / 3), max(truncation_error, min_error)


def _differentiate_by_extrapolation(problem: Problem) -> Solution:
    """The step is large enough for a function that quadrature computes."""
    return _extrapolate_slope(problem, get_precise_backend(_DIGIT_COUNT), Fraction(1, 20_000), 1e-8)


def _differentiate_in_floats(problem: Problem) -> Solution:
    return _extrapolate_slope(problem, FLOAT_BACKEND, Fraction(1, 2048), 1e-11)


def _solve_symbolically(
    problem: Problem, operation: Callable[..., Any], **assumptions: bool
) -> Solution:
    """Apply `operation(body, variable, *bounds)` to each entry of the body."""
    sympy, backend = load_sympy(), SYMBOLIC_BACKEND
    variable = sympy.Dummy("x", **assumptions)
    bounds = [backend.convert(bound) for bound in problem.bounds]

    def solve(body: Scalar) -> Scalar:
        result = run_sympy(
            lambda: operation(backend.convert(body), variable, *bounds), problem.budget
        )
        if result.has(sympy.AccumBounds, sympy.nan, sympy.zoo):
            raise DomainError("it does not converge")
        if result.has(sympy.Integral, sympy.Sum, sympy.Product, sympy.Limit, sympy.Derivative):
            raise ConvergenceError("neither numerical methods nor sympy found its value")
        if problem.backend.is_symbolic:
            return backend.normalize(result)
        return convert_to_numeric(result, problem.backend, problem.budget)

    try:
        body = problem.function(variable, backend)
    except DomainError as error:
        raise ConvergenceError(str(error)) from error
    inputs = [*bounds, *map(backend.convert, linear.get_entries(body))]
    has_floats = any(value.has(sympy.Float) for value in inputs)
    return linear.apply_elementwise(solve, body), 1e-12 if has_floats else 0.0


def _differentiate_symbolically(problem: Problem) -> Solution:
    return _solve_symbolically(problem, lambda f, x, at: f.diff(x).subs(x, at), real=True)


def _integrate_symbolically(problem: Problem) -> Solution:
    def integrate(body: Any, variable: Any, low: Any, high: Any) -> Any:
        value = body.integrate((variable, low, high))
        if value == 0 and low.is_infinite and high.is_infinite:  # it may be a principal value
            half = body.integrate((variable, 0, high))
            return value if half.is_finite and half.is_number else load_sympy().nan
        return value

    return _solve_symbolically(problem, integrate, real=True)


def _sum_symbolically(problem: Problem) -> Solution:
    sympy = load_sympy()
    operation = sympy.summation if problem.operator == "∑" else sympy.product
    return _solve_symbolically(problem, lambda f, *limits: operation(f, limits), integer=True)


def _find_limit_symbolically(problem: Problem) -> Solution:
    def find_limit(body: Any, variable: Any, point: Any) -> Any:
        if body.has(load_sympy().Piecewise):
            raise ConvergenceError("sympy's limits of piecewise functions are unreliable")
        sides = problem.operator or ("+" if point.is_infinite else "+-")
        limits = {load_sympy().limit(body, variable, point, side) for side in sides}
        if len(limits) > 1:
            raise DomainError("the limits from the left and from the right differ")
        return limits.pop()

    domain = "integer" if problem.is_sequence else "real"
    return _solve_symbolically(problem, find_limit, **{domain: True})


def _find_limit_numerically(problem: Problem, constant: str = "e", step: int = 5) -> Solution:
    """Evaluate at 8 distances, `step` digits apart. The factor `constant` avoids aliasing."""
    backend = get_precise_backend(250)
    point = backend.convert(problem.bounds[0])
    is_at_infinity = is_infinite(point)
    signs = [1] if is_at_infinity else {"+": [1], "-": [-1], "": [1, -1]}[problem.operator]
    scales = [backend.get_constant(constant) * 10 ** (step * k) for k in range(1, 9)]
    if problem.is_sequence:  # integers with different residues, so that an oscillation shows
        scales = [backend.convert(int(it) // 12 * 12 + k) for k, it in enumerate(scales)]
    estimates = []
    for sign in signs:
        inputs = [(s if point > 0 else -s) if is_at_infinity else point + sign / s for s in scales]
        try:
            values = [linear.require_scalar(problem.function(x, backend)) for x in inputs]
        except DomainError:
            continue
        estimates.append(_extrapolate_sequence(scales, list(map(backend.convert, values))))
    if not estimates:
        raise ConvergenceError("the limit can't be found numerically")
    first, last = estimates[0], estimates[-1]
    if first != last and not abs(first - last) < 1e-7 * min(abs(first), abs(last)):
        raise DomainError("the limits from the left and from the right differ")
    return problem.backend.convert(first), _QUADRATURE_ERROR


def _find_limit_at_smaller_distances(problem: Problem) -> Solution:
    return _find_limit_numerically(problem, "π", 8)


def _extrapolate_sequence(scales: list[Scalar], values: list[Scalar]) -> Scalar:
    """Return the limit of `values` as `scales` grows: constant, zero, infinite or logarithmic."""
    if not any(values):
        raise ConvergenceError("every sample of the limit is 0, which cancellation can cause")
    last = values[-1]
    steps = [later - earlier for earlier, later in pairwise(values)]
    if abs(steps[-1]) <= 1e-10 * abs(last) and all(abs(x) <= 1e-3 * abs(last) for x in steps[1:]):
        return last
    if all(abs(later) <= abs(earlier) / 10 for earlier, later in pairwise(values)):
        return 0
    is_real = not any(value.imag for value in values)
    if is_real and all(a and (b / a).real > 1 - 1e-4 for a, b in pairwise(steps)):
        return math.inf if steps[-1].real > 0 else -math.inf
    # Neville's algorithm, for a polynomial in 1 / log(scale) at 0.
    logarithms = [scale.context.log(scale) for scale in scales]
    table = values
    for distance in range(1, len(values)):
        previous, pairs = table[-1], zip(logarithms, logarithms[distance:], strict=False)
        table = [
            (far * b - near * a) / (far - near)
            for (near, far), (a, b) in zip(pairs, pairwise(table), strict=True)
        ]
    if not abs(table[0] - previous) < 1e-8 * abs(last):
        raise ConvergenceError("the limit can't be found numerically")
    return 0 if abs(table[0]) < 1e-7 * abs(last) else table[0]


# A rule integrates a function from a start to an end, and returns the value and its error.
_Rule: TypeAlias = Callable[[Callable[[float], Scalar], float, float], tuple[Scalar, float]]


def _apply_tanh_sinh(function: Callable[[float], Scalar], *ends: float) -> tuple[Scalar, float]:
    context = get_precise_backend(7).context
    value, error = context.quad(lambda x: function(float(x)), ends, error=True, maxdegree=6)
    # mpmath caps its error estimate at 1, which a divergent integral would make look small.
    return FLOAT_BACKEND.convert(value), float(error) if error < 1 else math.inf


@cache
def _get_gauss_legendre_nodes(count: int) -> list[tuple[float, float]]:
    """Return the zeros of a Legendre polynomial, by Newton's method, each with its weight."""
    nodes = []
    for index in range(count):
        x = math.cos(math.pi * (index + 0.75) / (count + 0.5))
        for _ in range(6):
            previous, value = 1.0, x
            for degree in range(2, count + 1):
                following = ((2 * degree - 1) * x * value - (degree - 1) * previous) / degree
                previous, value = value, following
            slope = count * (x * value - previous) / (x * x - 1)
            x -= value / slope
        nodes.append((x, 2 / ((1 - x * x) * slope**2)))
    return nodes


def _apply_gauss_legendre(
    function: Callable[[float], Scalar],
    start: float,
    end: float,
    counts: Sequence[int] = (6, 12, 24),
) -> tuple[Scalar, float]:
    middle, radius = (start + end) / 2, (end - start) / 2
    function(middle)  # raises at a pole there, which the symmetric nodes would cancel
    previous = error = math.inf
    for count in counts:
        nodes = _get_gauss_legendre_nodes(count)
        value = radius * sum(weight * function(middle + radius * x) for x, weight in nodes)
        previous, error = value, abs(value - previous)
        if error < 1e-12 * max(abs(value), 1e-3):
            break
    return previous, error


def _apply_cosine_substitution(
    function: Callable[[float], Scalar], start: float, end: float
) -> tuple[Scalar, float]:
    """Gauss-Legendre in an angle, in which a square root at either end is smooth."""
    middle, radius = (start + end) / 2, (end - start) / 2

    def evaluate_at_angle(angle: float) -> Scalar:
        return function(middle - radius * math.cos(angle)) * radius * math.sin(angle)

    function(middle)
    return _apply_gauss_legendre(evaluate_at_angle, 0, math.pi, (16, 24, 40))


def _integrate_numerically(problem: Problem, *rules: _Rule) -> Solution:
    """Adaptive quadrature in floats, split at the integrand's peak so that it is not missed.

    Each piece is tried with all `rules`, and its halves with the first.
    """
    low, high = (FLOAT_BACKEND.convert(linear.require_scalar(bound)) for bound in problem.bounds)
    if type(low) is complex or type(high) is complex:
        raise ConvergenceError("a contour integral is not supported")
    magnitude = 0.0

    def evaluate_integrand(x: float) -> Scalar:
        nonlocal magnitude
        try:
            value = FLOAT_BACKEND.convert(linear.require_scalar(problem.function(x, FLOAT_BACKEND)))
        except (DomainError, BudgetExceededError) as error:
            # Floats overflow far out, and round a node near an end onto the end itself.
            is_near_end = min(abs(x - low), abs(x - high)) < 1e-12 * max(abs(x), 1)
            if problem.budget.remaining_steps >= 0 and (is_near_end or abs(x) > 300):
                return 0.0
            raise ConvergenceError("the integrand is not defined everywhere") from error
        magnitude = max(magnitude, min(abs(value), 1.0))
        return value

    def apply_rule(rule: _Rule, start: float, end: float) -> tuple[Scalar, float]:
        """An infinite range is mapped to (0, 1], with its infinite end at 0."""
        if not (is_infinite(start) or is_infinite(end)):
            return rule(evaluate_integrand, start, end)
        origin, sign = (start, 1) if is_infinite(end) else (end, -1)
        scale = abs(origin) + 1
        return rule(
            lambda u: evaluate_integrand(origin + sign * scale * (1 / u - 1)) * scale / u**2, 0, 1
        )

    def integrate_piece(start: float, end: float, depth: int) -> Scalar:
        for rule in rules if depth == _MAX_HALVING_COUNT else rules[:1]:
            value, error = apply_rule(rule, start, end)
            if error <= _QUADRATURE_ERROR / 10 * max(abs(value), magnitude * 1e-2) < math.inf:
                return value
        if depth == 0:
            raise ConvergenceError("the integral does not converge numerically")
        if is_infinite(start) or is_infinite(end):
            middle = start + 4 * (abs(start) + 1) if is_infinite(end) else end - 4 * (abs(end) + 1)
        else:
            middle = (start + end) / 2
        return integrate_piece(start, middle, depth - 1) + integrate_piece(middle, end, depth - 1)

    points = sorted({low, high, *_find_split_points(problem, min(low, high), max(low, high))})
    # The pieces next to a peak come first, so that `magnitude` is known for the others.
    pieces = sorted(pairwise(points), key=lambda piece: piece[1] - piece[0])
    total = sum(integrate_piece(start, end, _MAX_HALVING_COUNT) for start, end in pieces)
    total = 0.0 if abs(total) < _QUADRATURE_ERROR * 1e-2 * magnitude else total
    backend = problem.backend
    total = backend.convert(total if low <= high else -total)
    # Adding what the bounds lost as floats makes the result differentiable by them.
    for sign, bound, rounded in zip((-1, 1), problem.bounds, (low, high), strict=True):
        if total and not is_exact(bound) and not is_infinite(bound):
            total += sign * (backend.convert(bound) - rounded) * evaluate_integrand(rounded)
    return total, _QUADRATURE_ERROR


def _integrate_with_window(problem: Problem) -> Solution:
    """For a decaying oscillation: apply a smooth window, at two distances."""
    low, high = (FLOAT_BACKEND.convert(bound) for bound in problem.bounds)

    def integrate_within(radius: float) -> Scalar:
        def evaluate_windowed(x: Scalar, backend: Backend) -> Scalar:
            value = linear.require_scalar(problem.function(x, backend))
            return backend.multiply(value, math.exp(-((float(x) / radius) ** 4)))

        bounds = (max(low, -2.5 * radius), min(high, 2.5 * radius))
        windowed = Problem(evaluate_windowed, bounds, FLOAT_BACKEND, problem.budget)
        return _integrate_numerically(windowed, _apply_gauss_legendre)[0]

    ends = [math.copysign(1e6, end) for end in (low, high) if is_infinite(end)]
    tails = (linear.require_scalar(problem.function(end, FLOAT_BACKEND)) for end in ends)
    near, far = integrate_within(40), integrate_within(60)
    if low > high or any(abs(tail) > 1e-2 for tail in tails) or abs(near - far) >= 1e-6 * abs(far):
        raise ConvergenceError("the integral does not converge numerically")
    return problem.backend.convert(far), 1e-6


def _find_split_points(problem: Problem, low: float, high: float) -> list[float]:
    """Return 0 and points around each peak that the nodes of a quadrature rule could miss."""
    is_wide = high - low > 20
    if is_wide:
        offsets = [sign * 2.0**exponent for sign in (1, -1) for exponent in range(-2, 30, 2)]
        origins = [end for end in (low, high, 0.0) if not is_infinite(end)]
        grid = sorted({x for origin in origins for d in offsets if low < (x := origin + d) < high})
    else:
        grid = [low + (high - low) * (index + 0.5) / 16 for index in range(16)]
    points = [0.0]
    for function in problem.terms or [problem.function] * is_wide:
        probes = (_measure_body(problem, function, x, FLOAT_BACKEND) for x in grid[1::13])
        if is_wide or any(probe < 1e-100 for probe in probes):
            points += _surround_peak(problem, function, grid, low, high)
    return [x for x in points if low < x < high]


def _measure_body(problem: Problem, function: Body, x: float, backend: Backend) -> Scalar:
    try:
        return abs(backend.convert(linear.require_scalar(function(x, backend))))
    except (DomainError, BudgetExceededError, OverflowError):
        problem.budget.spend(1)
        return 0


def _surround_peak(
    problem: Problem, function: Body, grid: list[float], low: float, high: float
) -> list[float]:
    """Find the maximum in a precision that does not underflow. Return it, and points around it."""
    backend = get_precise_backend(_DIGIT_COUNT)

    @cache
    def measure(x: float) -> Scalar:
        size = _measure_body(problem, function, x, FLOAT_BACKEND)
        return size if 1e-200 < size < 1e200 else _measure_body(problem, function, x, backend)

    index = max(range(len(grid)), key=lambda i: measure(grid[i]))
    if (index == 0 and is_infinite(low)) or (index == len(grid) - 1 and is_infinite(high)):
        return []  # it grows towards infinity
    start, peak, end = [low, *grid, high][index : index + 3]
    is_interior = 0 < index < len(grid) - 1
    for _ in range(_MAX_BISECTION_COUNT):
        step = (end - start) / 4
        quartiles = [start + k * step for k in (1, 2, 3)]
        heights = list(map(measure, quartiles))
        is_steep = 0 < min(heights) * 1000 < max(heights)
        if not (is_steep or (is_interior and step > 0.02)):
            break
        peak = max(quartiles, key=measure)
        start, end = peak - step, peak + step
    is_narrow = end - start < 0.02
    first = 2 * (end - start) if is_narrow and end > start else 0.5
    distances = [d for exponent in range(24) if (d := first * 8**exponent) < abs(peak) + 5]
    return [peak, *(peak + sign * d for d in distances for sign in (1, -1))]


def _make_term_function(problem: Problem, digit_count: int) -> Callable[[int], Scalar]:
    """Return the term at an offset from the first index. For a product, its logarithm."""
    if problem.bounds[1] != math.inf:
        raise ConvergenceError("it can't be summed term by term")
    backend = get_precise_backend(digit_count)
    start = backend.require_integer(problem.bounds[0])

    @cache
    def get_term(offset: int) -> Scalar:
        term = backend.convert(linear.require_scalar(problem.function(start + offset, backend)))
        if problem.operator == "∏" and term == 0:
            raise ConvergenceError("a factor is zero")
        return backend.context.log(term) if problem.operator == "∏" else term

    return get_term


def _convert_total(problem: Problem, total: Scalar, scale: Scalar, error: float) -> Solution:
    """`total` is 0 if it is within `error` of `scale`. For a product, it is the logarithm."""
    backend = get_precise_backend(_DIGIT_COUNT)
    total = backend.convert(0 if abs(total) < abs(scale) * error else total)
    value = backend.call("exp", total) if problem.operator == "∏" else total
    return problem.backend.convert(value), max(error, 1e-15)


def _measure_terms(get_term: Callable[[int], Scalar], offset: int) -> Scalar:
    return max(abs(get_term(offset + distance)) for distance in range(4))


def _has_exponential_growth(get_term: Callable[[int], Scalar]) -> bool:
    """The growth rate must be steady: that of `1000^n / n!` is positive at first, but falls."""
    sizes = [_measure_terms(get_term, offset) for offset in (100, 200, 400)]
    if not all(sizes):
        return False
    near, middle, far = (size.context.log(size) for size in sizes)
    early_rate, late_rate = (middle - near) / 100, (far - middle) / 200
    final_rate = 2 * late_rate - early_rate
    return bool(late_rate > max(early_rate - 0.1, 1e-3) and final_rate > -5e-4)


def _sum_in_floats(problem: Problem) -> Solution:
    """Add the terms of a sum that converges quickly, and without much cancellation."""
    if problem.operator != "∑" or problem.bounds[1] != math.inf:
        raise ConvergenceError("it can't be summed term by term")
    start = FLOAT_BACKEND.require_integer(problem.bounds[0])
    terms: list[Scalar] = []
    largest = run_length = 0
    for count in range(_MAX_FLOAT_TERM_COUNT):
        try:
            value = problem.function(start + count, FLOAT_BACKEND)
            terms.append(term := FLOAT_BACKEND.convert(linear.require_scalar(value)))
        except (DomainError, OverflowError):
            break
        largest = max(largest, abs(term))
        run_length = run_length + 1 if abs(term) < largest * 1e-14 else 0
        if run_length == _NEGLIGIBLE_RUN_LENGTH and abs(total := sum(terms)) > largest * 1e-3:
            return total, 1e-11
        if count == 20 and max(map(abs, terms[-4:])) > largest / 30:
            break
    raise ConvergenceError("the series converges too slowly to be summed in floats")


def _sum_directly(problem: Problem) -> Solution:
    """Add terms until they stay negligible, also at multiples of the index reached."""
    get_term = _make_term_function(problem, _DIGIT_COUNT)
    total = largest = peak_count = run_length = 0
    initial_steps = problem.budget.remaining_steps
    for count in range(_MAX_TERM_COUNT):
        term = get_term(count)
        if count == 0:
            problem.budget.check_projected_cost(initial_steps, _NEGLIGIBLE_RUN_LENGTH)
        total += term
        if abs(term) > largest:
            largest, peak_count = abs(term), count
        run_length = run_length + 1 if abs(term) < largest * 1e-22 else 0
        if run_length >= _NEGLIGIBLE_RUN_LENGTH:
            probes = (get_term(count * factor + 1) for factor in (2, 3, 5))
            if all(abs(probe) < largest * 1e-22 for probe in probes):
                return _convert_total(problem, total, largest, 1e-18)
        if (
            count in (20, 99)
            and _measure_terms(get_term, count) > largest
            and _has_exponential_growth(get_term)
        ):
            signs = {term / abs(term) for term in map(get_term, range(400, 404)) if term}
            if signs not in ({1}, {-1}) or problem.operator == "∏":
                raise DomainError("it does not converge")
            return problem.backend.convert(signs.pop() * math.inf), 0.0
        distance = count - peak_count if peak_count < 400 else 100
        if distance in (100, 400) and abs(term) > largest * 10.0 ** (-distance / 70):
            break
    raise ConvergenceError("the series converges too slowly to be summed term by term")


def _sum_by_extrapolation(problem: Problem, term_count: int = 80) -> Solution:
    """Levin's u-transform. It also gives a value to a divergent series, so the terms must decay."""
    get_term = _make_term_function(problem, 70)
    is_alternating = (get_term(500) * get_term(501)).real < 0
    max_ratio = 0.9 if is_alternating else 0.24
    if _measure_terms(get_term, 2000) >= _measure_terms(get_term, 500) * max_ratio:
        raise ConvergenceError("the series can't be summed numerically")
    terms = [term for term in map(get_term, range(term_count)) if term]
    partial_sums = list(accumulate(terms))

    def extrapolate(start: int) -> Scalar:
        weights = [
            (-1) ** k * math.comb(_LEVIN_ORDER, k) * (start + k + 1) ** (_LEVIN_ORDER - 2) / term
            for k, term in enumerate(terms[start : start + _LEVIN_ORDER + 1])
        ]
        return sum(map(mul, weights, partial_sums[start:])) / sum(weights)

    # Terms that still grow, as those of `500^n / n!` do, say nothing about the total.
    if len(terms) > 2 * _LEVIN_ORDER and abs(terms[-1]) < max(map(abs, terms)):
        last_start = len(terms) - _LEVIN_ORDER - 1
        near, far = extrapolate(last_start // 2), extrapolate(last_start)
        if abs(near - far) < 1e-12 * (scale := max(map(abs, terms))):
            return _convert_total(problem, far, scale, 1e-11)
    raise ConvergenceError("the series can't be summed numerically")


def _sum_by_later_extrapolation(problem: Problem) -> Solution:
    return _sum_by_extrapolation(problem, 250)


def _sum_with_window(problem: Problem) -> Solution:
    """For a decaying oscillation, such as a Fourier series: apply a smooth window."""
    get_precise_term = _make_term_function(problem, _DIGIT_COUNT)
    start = problem.backend.require_integer(problem.bounds[0])

    @cache
    def get_term(offset: int) -> Scalar:
        with suppress(BudgetExceededError, DomainError, OverflowError):
            value = linear.require_scalar(problem.function(start + offset, FLOAT_BACKEND))
            if problem.operator == "∑" and abs(term := FLOAT_BACKEND.convert(value)) < math.inf:
                return term
        return get_precise_term(offset)

    scale = _measure_terms(get_term, 0) + _measure_terms(get_term, 10)
    if _measure_terms(get_term, 1000) < scale / 20:
        near, far = (
            sum(get_term(n) * math.erfc(10 * n / count - 5) / 2 for n in range(count))
            for count in (600, 800)
        )
        if abs(near - far) < 1e-8 * scale:
            return _convert_total(problem, far, scale, 1e-7)
    raise ConvergenceError("the series can't be summed numerically")


def _integrate_divergent_tails(problem: Problem) -> Solution:
    """The integral is infinite if `x f(x)` keeps its sign and does not decay at an infinite end."""
    backend = get_precise_backend(100)
    signs = set()
    for orientation, bound in zip((-1, 1), problem.bounds, strict=True):
        if not is_infinite(bound):
            continue
        direction = 1 if bound > 0 else -1
        values: list[Scalar] = []
        for power in range(8, 32, 2):
            x = direction * backend.get_constant("e") * 10**power
            try:
                value = abs(x) * backend.convert(
                    linear.require_scalar(problem.function(x, backend))
                )
            except DomainError as error:
                raise ConvergenceError(str(error)) from error
            values.append(value)
            if value.imag or not value * values[0] > 0.999 * values[0] ** 2:
                if backend.context.mag(value) > _MAX_TAIL_BITS:  # it oscillates as it grows
                    raise DomainError("it does not converge")
                break
        else:
            signs.add(orientation * direction * (1 if values[0] > 0 else -1))
    if len(signs) > 1:
        raise DomainError("it does not converge")
    if not signs:
        raise ConvergenceError("the integrand decays")
    return problem.backend.convert(signs.pop() * math.inf), 0.0


def _integrate_by_tanh_sinh(problem: Problem) -> Solution:
    return _integrate_numerically(problem, _apply_tanh_sinh)


def _integrate_by_gauss_legendre(problem: Problem) -> Solution:
    return _integrate_numerically(problem, _apply_gauss_legendre, _apply_cosine_substitution)


METHODS: dict[str, tuple[Method, ...]] = {
    "derivative": (
        _differentiate_numerically,
        _differentiate_by_extrapolation,
        _differentiate_symbolically,
    ),
    "integral": (_integrate_by_gauss_legendre, _integrate_by_tanh_sinh, _integrate_symbolically),
    "improper integral": (
        _integrate_divergent_tails,
        _integrate_by_gauss_legendre,
        _integrate_symbolically,
        _integrate_by_tanh_sinh,
        _integrate_with_window,
    ),
    "series": (
        _sum_directly,
        _sum_by_extrapolation,
        _sum_by_later_extrapolation,
        _sum_with_window,
        _sum_symbolically,
    ),
    "limit": (_find_limit_numerically, _find_limit_symbolically, _find_limit_at_smaller_distances),
}
# Tried first on a problem in floats.
FLOAT_METHODS: dict[str, tuple[Method, ...]] = {
    "derivative": (_differentiate_in_floats,),
    "series": (_sum_in_floats,),
}
SYMBOLIC_METHODS = frozenset(
    (
        _differentiate_symbolically,
        _integrate_symbolically,
        _sum_symbolically,
        _find_limit_symbolically,
    )
)
# As `excluded_methods`, these leave only the numerical methods.
NON_NUMERICAL_METHODS = frozenset(
    (operation, method)
    for operation, methods in METHODS.items()
    for method in SYMBOLIC_METHODS.intersection(methods)
)
