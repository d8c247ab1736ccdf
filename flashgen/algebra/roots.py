"""The real zeros of an expression, and the points where a condition can change its truth value.

A rational function is solved completely. Any other is scanned, and a periodic one only over a few
periods and between the `hints`. So a zero that is found is a witness, but one may be missed.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar, is_exact, is_infinite, normalize_exact
from flashgen.algebra.backends.numeric import FLOAT_BACKEND, get_precise_backend
from flashgen.algebra.environment import Definitions, collect_all_names, substitute
from flashgen.algebra.errors import BudgetExceededError, DomainError, EvaluationError
from flashgen.algebra.evaluator import ANGLE_CHOICE, Evaluator, Trace
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array
from flashgen.algebra.polynomials import NotRationalError, expand_rational, find_polynomial_roots

# Zeros are accurate to more digits than this, so a backend with these digits evaluates them to 0.
DIGIT_COUNT = 20
_REFINEMENT_DIGIT_COUNT = 110
_DIFFERENCE_STEP = Fraction(1, 10**30)
_GRID_SIZE = 360
_MAX_INLINING_DEPTH = 6
_MAX_INLINED_NODE_COUNT = 2_000
_EULER_NUMBER = nodes.Symbol("e")
_FOLDED_TYPES = (nodes.Sum, nodes.Negation, nodes.Product, nodes.Quotient, nodes.Power, nodes.Call)
_PERIODIC_FUNCTIONS = frozenset(("sin", "cos", "tan", "cot", "sec", "csc"))
_POLE_FUNCTIONS = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin"}
_SMOOTH_FUNCTIONS = frozenset(("exp", "sin", "cos", "arctan", "sinh", "cosh", "tanh", "sigmoid"))
# The arguments at which a function has a pole, a kink or an end of its domain.
_SINGULAR_ARGUMENTS = {
    **dict.fromkeys(("sqrt", "root", "abs", "ln", "log", "lg", "sgn", "relu", "coth"), (0,)),
    **dict.fromkeys(("arcsin", "arccos", "arcsec", "arccsc", "arctanh", "arccosh"), (-1, 1)),
    **dict.fromkeys(("logbase", "logit"), (0, 1)),
}


def inline_definitions(node: Expression, definitions: Definitions, variable: str) -> Expression:
    """Replace each defined name other than `variable`, and each defined function, by its body."""

    def inline(part: Expression) -> Expression:
        if isinstance(part, nodes.Symbol) and part.name != variable and part.name in definitions:
            return definitions[part.name].body
        if isinstance(part, nodes.Call) and not part.derivative_order:
            definition = definitions.get(part.function)
            if definition and len(definition.parameters) == len(part.operands):
                arguments = dict(zip(definition.parameters, part.operands, strict=True))
                return substitute(definition.body, arguments)
        return part

    for _ in range(_MAX_INLINING_DEPTH):
        node, previous = nodes.transform(node, inline), node
        if node == previous:
            return node
        if len(nodes.walk(node)) > _MAX_INLINED_NODE_COUNT:
            break
    raise BudgetExceededError


def is_periodic(node: Expression, variable: str) -> bool:
    """Return whether `variable` is inside a trigonometric function."""
    calls = (it for it in nodes.walk(node) if isinstance(it, nodes.Call))
    return any(
        it.function in _PERIODIC_FUNCTIONS and variable in collect_all_names(it) for it in calls
    )


def find_zeros(
    node: Expression, variable: str, evaluator: Evaluator, hints: Sequence[Scalar] = ()
) -> list[Scalar]:
    """Return the zeros in ascending order, each confirmed by substitution."""
    equation = nodes.make_relation(node, "=", nodes.ZERO)
    points = find_boundary_points(equation, variable, evaluator, hints)
    return [point for point in points if is_satisfied(equation, variable, point, evaluator)]


def is_satisfied(condition: Expression, variable: str, point: Scalar, evaluator: Evaluator) -> bool:
    """Return False also where `condition` is undefined, or for a real `point` not real."""
    evaluator = replace(evaluator, backend=get_precise_backend(DIGIT_COUNT), is_real=not point.imag)
    return evaluator.is_member(point, nodes.SetBuilder(condition, variable))


def find_boundary_points(
    condition: Expression, variable: str, evaluator: Evaluator, hints: Sequence[Scalar] = ()
) -> list[Scalar]:
    """Return the points where a comparison is an equality, the poles and the ends of the domain.

    Of an expression that is no condition, return the poles, kinks and ends of the domain.
    """
    evaluator = replace(evaluator, backend=get_precise_backend(_REFINEMENT_DIGIT_COUNT))
    condition = inline_definitions(condition, evaluator.definitions, variable)
    parts = (it for it in reversed(nodes.walk(condition)) if variable in collect_all_names(it))
    points: list[Scalar] = []
    transcendental = []
    for function in dict.fromkeys(it for part in parts for it in _list_critical_functions(part)):
        try:
            numerator, _ = expand_rational(function, variable, evaluator)
        except NotRationalError:
            transcendental.append(function)
        else:
            points += [x for x in find_polynomial_roots(numerator, evaluator.budget) if not x.imag]
    for function in transcendental:
        points += _scan_for_zeros(function, variable, evaluator, [*points, *hints])
    return sort_points(map(snap_to_fraction, points))


def sort_points(points: Iterable[Scalar]) -> list[Scalar]:
    """Return the finite points in ascending order, without duplicates."""
    backend = get_precise_backend(DIGIT_COUNT)
    ordered = sorted((x for x in points if not is_infinite(x)), key=convert_to_float)
    return ordered[:1] + [b for a, b in pairwise(ordered) if not backend.are_equal(a, b)]


def convert_to_float(value: Scalar) -> float:
    if value.imag or not (abs(value) < 1e300 or is_infinite(value)):
        raise EvaluationError("it needs a real number of ordinary size")
    return float(value.real)


def _list_critical_functions(node: Expression) -> Sequence[Expression]:
    """Return the expressions at whose zeros `node` may change its truth value or be singular."""
    match node:
        case nodes.Relation(operators=("∈",), operands=(_, nodes.SetBuilder() as builder)):
            return [
                it for part in nodes.walk(builder.body) for it in _list_critical_functions(part)
            ]
        case nodes.Relation(operators=("∈" | "∉",), operands=(element, container)):
            return [nodes.make_difference(element, it) for it in list_endpoints(container)]
        case nodes.Relation():
            pairs = pairwise(node.operands)
            return [nodes.make_difference(left, right) for left, right in pairs if left != right]
        case nodes.Quotient():
            return [node.denominator]
        case nodes.Power() if not (
            isinstance(node.exponent, nodes.Number) and node.exponent.digits.isdigit()
        ):
            return [node.base]
        case nodes.Call(function=name) if name in _POLE_FUNCTIONS:
            return [nodes.Call(_POLE_FUNCTIONS[name], node.operands)]
        case nodes.Call(function=name) if name in _SINGULAR_ARGUMENTS:
            values = [nodes.make_integer(it) for it in _SINGULAR_ARGUMENTS[name]]
            return [nodes.make_difference(it, value) for it in node.operands for value in values]
        case nodes.Call(function=name) if name not in _SMOOTH_FUNCTIONS:
            if not node.derivative_order:
                raise EvaluationError(f"an equation with `{name}` is not supported")
    return []


def list_endpoints(container: Expression) -> list[Expression]:
    """Return the ends of the intervals and the elements of the finite sets in `container`."""
    children = nodes.get_children(container)
    if isinstance(container, nodes.Interval | nodes.Tuple | nodes.FiniteSet):
        finite = [it for it in children if "∞" not in collect_all_names(it)]
        return [nodes.choose_sign(it, sign) for it in finite for sign in (1, -1)]
    if isinstance(container, nodes.SetOperation | nodes.Ambiguous):
        return [endpoint for it in children for endpoint in list_endpoints(it)]
    if container not in (nodes.REAL_NUMBERS, nodes.Symbol("ℂ")):
        raise EvaluationError("the set is not supported")
    return []


def snap_to_fraction(point: Scalar) -> Scalar:
    """Return the simple fraction that a computed root equals, or else the root."""
    if is_exact(point) or point.imag or is_infinite(point):
        return point
    fraction = Fraction(convert_to_float(point)).limit_denominator(10**6)
    is_equal = abs(point * fraction.denominator - fraction.numerator) < 1e-26
    return normalize_exact(fraction) if is_equal else point


def _build_grid(
    node: Expression, variable: str, evaluator: Evaluator, hints: Sequence[Scalar]
) -> list[float]:
    centers = [convert_to_float(it) for it in hints if not it.imag and not is_infinite(it)]
    if is_periodic(node, variable):
        turn = 360 if evaluator.choices.get(ANGLE_CHOICE) else math.tau
        centers = [it for it in centers if abs(it) < 6 * turn]
        low, high = min([-turn, *centers]) - turn / 17, max([turn, *centers]) + turn / 19
        grid = []
    else:
        low, high = -12.01, 12.02
        grid = [sign * 1.5**power for power in range(-24, 52) for sign in (1, -1)]
    grid += [low + (high - low) * index / _GRID_SIZE for index in range(_GRID_SIZE + 1)]
    offsets = [sign * 10.0**-power for power in (1, 2, 4, 7) for sign in (1, -1)]
    return sorted({*grid, *(it + offset for it in centers for offset in offsets)})


def _fold_constants(node: Expression, variable: str, evaluator: Evaluator) -> Expression:
    """Replace each operand that does not depend on `variable` by its value, if it is a number."""
    if variable not in collect_all_names(node) and node != _EULER_NUMBER:
        with suppress(EvaluationError):
            return nodes.Constant(evaluator.evaluate_scalar(node))
    if not isinstance(node, _FOLDED_TYPES):
        return node
    operands = (_fold_constants(it, variable, evaluator) for it in nodes.get_children(node))
    return nodes.replace_children(node, tuple(operands))


def _scan_for_zeros(
    node: Expression, variable: str, evaluator: Evaluator, hints: Sequence[Scalar]
) -> list[Scalar]:
    """Refine each change of sign on a grid, and each local minimum of the magnitude."""
    grid = _build_grid(node, variable, evaluator, hints)
    node = _fold_constants(node, variable, replace(evaluator, is_real=True))
    trace = Trace(evaluator.trace.ambiguities)
    bindings = dict(evaluator.bindings)
    coarse = replace(evaluator, backend=FLOAT_BACKEND, bindings=bindings, is_real=True, trace=trace)
    rounded = nodes.transform(node, _round_constant)

    def sample(x: float) -> float:
        bindings[variable] = x
        try:
            value = coarse.evaluate_scalar(rounded)
            return math.nan if value.imag else float(value.real)
        except (DomainError, BudgetExceededError, OverflowError):
            evaluator.budget.spend(1)
            return math.nan

    estimates = _estimate_zeros(sample, grid)
    refined = (_refine_zero(node, variable, evaluator, it) for it in estimates)
    return [it for it in refined if it is not None]


def _round_constant(node: Expression) -> Expression:
    if type(node) is not nodes.Constant or is_exact(node.value) or type(node.value) is Array:
        return node
    return nodes.Constant(FLOAT_BACKEND.convert(node.value))


def _estimate_zeros(sample: Callable[[float], float], grid: Sequence[float]) -> Iterator[float]:
    values = list(map(sample, grid))
    for index in range(1, len(grid) - 1):
        (low, middle, high), (a, b, c) = grid[index - 1 : index + 2], values[index - 1 : index + 2]
        if b == 0 and a != 0 != c:
            yield middle
        elif a * b < 0:
            for _ in range(20):
                x = (low + middle) / 2
                low, middle = (x, middle) if sample(x) * a > 0 else (low, x)
            if abs(sample(low)) <= max(abs(a), abs(b)):  # otherwise it is a pole
                yield low
        elif b * c > 0 and abs(a) > abs(b) <= abs(c) and abs(b) < 0.6 * max(abs(a), abs(c)):
            x, size = _minimize_magnitude(sample, low, middle, high)
            if size < 1e-3 * max(abs(a), abs(c)):
                yield x


def _minimize_magnitude(
    sample: Callable[[float], float], low: float, best: float, high: float
) -> tuple[float, float]:
    """Golden-section search around `best`. Return the point and the magnitude there."""
    size = abs(sample(best))
    for _ in range(22):
        x = best + 0.382 * max(low - best, high - best, key=abs)
        if (candidate := abs(sample(x))) < size:
            x, best, size = best, x, candidate
        low, high = (x, high) if x < best else (low, x)
    return best, size


def _refine_zero(node: Expression, variable: str, evaluator: Evaluator, estimate: float) -> Scalar:
    """Apply Schröder's method, which is quadratic at a multiple zero too. None if it diverges."""
    convert = evaluator.backend.convert
    x, step = convert(estimate), convert(_DIFFERENCE_STEP)
    try:
        for _ in range(10):
            evaluator.budget.spend(200)
            below, value, above = (
                convert(evaluator.bind({variable: it}).evaluate_scalar(node))
                for it in (x - step, x, x + step)
            )
            slope, curvature = (above - below) / (2 * step), (above - 2 * value + below) / step**2
            correction = value and value * slope / (slope**2 - value * curvature)
            x -= correction
            if x.imag or abs(x - estimate) > 1 + abs(estimate):
                break
            if abs(correction) < 1e-28:
                return x
    except (DomainError, ZeroDivisionError):
        pass
    return None
