"""Polynomials in one variable, as lists of coefficients with the constant term first."""

import math
from contextlib import suppress
from functools import partial, reduce
from itertools import zip_longest
from typing import TypeAlias

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Backend, Scalar, is_exact
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_all_names
from flashgen.algebra.errors import BudgetExceededError, DomainError, EvaluationError, ShapeError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression

# The last coefficient is not zero, so the zero polynomial is the empty list.
Polynomial: TypeAlias = list[Scalar]
RationalFunction: TypeAlias = tuple[Polynomial, Polynomial]

_DIGIT_COUNT = 60
_MAX_DEGREE = 200
_MAX_ESTIMATE_STEP_COUNT = 100


class NotRationalError(ShapeError):
    """The expression is not a ratio of polynomials."""


def _trim_zeros(polynomial: Polynomial) -> Polynomial:
    while polynomial and polynomial[-1] == 0:
        polynomial.pop()
    return polynomial


def _add_polynomials(left: Polynomial, right: Polynomial, backend: Backend) -> Polynomial:
    return _trim_zeros([backend.add(*pair) for pair in zip_longest(left, right, fillvalue=0)])


def _multiply_polynomials(left: Polynomial, right: Polynomial, backend: Backend) -> Polynomial:
    if len(left) + len(right) > _MAX_DEGREE:
        raise BudgetExceededError
    rows = ([0] * degree + [backend.multiply(a, b) for b in right] for degree, a in enumerate(left))
    return reduce(partial(_add_polynomials, backend=backend), rows, [])


def _differentiate_polynomial(polynomial: Polynomial) -> Polynomial:
    return [degree * it for degree, it in enumerate(polynomial)][1:]


def divide_polynomials(
    dividend: Polynomial, divisor: Polynomial, backend: Backend
) -> RationalFunction:
    """Return the quotient and the remainder."""
    if not divisor:
        raise DomainError("it divides by zero")
    quotient: Polynomial = []
    while len(dividend) >= len(divisor):
        factor = backend.divide(dividend[-1], divisor[-1])
        shift = [0] * (len(dividend) - len(divisor))
        quotient = _add_polynomials(quotient, [*shift, factor], backend)
        product = _multiply_polynomials([-factor], [*shift, *divisor[:-1]], backend)
        dividend = _add_polynomials(dividend[:-1], product, backend)
    return quotient, dividend


def expand_rational(node: Expression, variable: str, evaluator: Evaluator) -> RationalFunction:
    """Return the numerator and the denominator, not reduced. Definitions must be inlined."""
    if variable not in collect_all_names(node):
        return _trim_zeros([evaluator.evaluate_scalar(node)]), [1]

    def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
        evaluator.budget.spend(len(left) * len(right))
        return _multiply_polynomials(left, right, evaluator.backend)

    def expand(child: Expression) -> RationalFunction:
        return expand_rational(child, variable, evaluator)

    factors: list[RationalFunction]
    match node:
        case nodes.Symbol():
            return [0, 1], [1]
        case nodes.Ambiguous():
            return expand(node.operands[evaluator.choose(node.key, len(node.operands))])
        case nodes.Sum():
            (numerator, denominator), *terms = map(expand, node.operands)
            for top, bottom in terms:
                numerator = _add_polynomials(
                    multiply(numerator, bottom), multiply(top, denominator), evaluator.backend
                )
                denominator = multiply(denominator, bottom)
            return numerator, denominator
        case nodes.Negation():
            factors = [([-1], [1]), expand(node.operand)]
        case nodes.Product():
            factors = list(map(expand, node.operands))
        case nodes.Quotient():
            factors = [expand(node.numerator), expand(node.denominator)[::-1]]
        case nodes.Derivative() if node.variable == variable:
            top, bottom = expand(node.body)
            subtrahend = [-it for it in multiply(top, _differentiate_polynomial(bottom))]
            minuend = multiply(_differentiate_polynomial(top), bottom)
            return _add_polynomials(minuend, subtrahend, evaluator.backend), multiply(
                bottom, bottom
            )
        case nodes.Power() if variable not in collect_all_names(node.exponent) and (
            type(exponent := evaluator.evaluate_scalar(node.exponent)) is int
            and abs(exponent) < _MAX_DEGREE
        ):
            base = expand(node.base)
            factors = [base[::-1] if exponent < 0 else base] * abs(exponent)
        case _:
            raise NotRationalError(f"it is not a polynomial in `{variable}`")
    return reduce(lambda a, b: (multiply(a[0], b[0]), multiply(a[1], b[1])), factors, ([1], [1]))


def expand_polynomial(node: Expression, variable: str, evaluator: Evaluator) -> Polynomial:
    numerator, denominator = expand_rational(node, variable, evaluator)
    if len(denominator) != 1:
        raise NotRationalError(f"it is not a polynomial in `{variable}`")
    return divide_polynomials(numerator, denominator, evaluator.backend)[0]


def build_polynomial(polynomial: Polynomial, variable: str) -> Expression:
    symbol = nodes.Symbol(variable)
    terms = (
        nodes.Product((nodes.Constant(it), nodes.Power(symbol, nodes.make_integer(degree))))
        for degree, it in enumerate(polynomial[1:], 1)
    )
    return nodes.Sum((nodes.Constant(polynomial[0] if polynomial else 0), *terms))


def find_polynomial_roots(polynomial: Polynomial, budget: Budget) -> list[Scalar]:
    """Return the complex roots. With exact coefficients, a repeated root is listed once."""
    backend = get_precise_backend(_DIGIT_COUNT)
    budget.spend(len(polynomial) ** 3 * 20)
    if len(polynomial) > 2 and all(map(is_exact, polynomial)):
        divisor, remainder = polynomial, _differentiate_polynomial(polynomial)
        while remainder:
            divisor, remainder = remainder, divide_polynomials(divisor, remainder, backend)[1]
        polynomial = divide_polynomials(polynomial, divisor, backend)[0]
    if len(polynomial) < 3:
        return [backend.divide(-polynomial[0], polynomial[1])] if polynomial[1:] else []
    coefficients = list(map(backend.convert, reversed(polynomial)))
    if len(coefficients) == 3:
        return _solve_quadratic(*coefficients)
    context = backend.context
    try:
        guesses = _estimate_roots(coefficients)
        roots = context.polyroots(coefficients, maxsteps=300, extraprec=300, roots_init=guesses)
    except context.NoConvergence:
        raise EvaluationError("the roots of the polynomial were not found") from None
    return list(map(backend.normalize, roots))


def _solve_quadratic(a: Scalar, b: Scalar, c: Scalar) -> list[Scalar]:
    """Return the roots in the order of `polyroots`. The formula has no cancellation."""
    backend = get_precise_backend(_DIGIT_COUNT)
    root = backend.context.sqrt(backend.subtract(b * b, 4 * a * c))
    half_sum = max(-b + root, -b - root, key=abs) / 2
    roots = map(backend.normalize, (half_sum / a, c / half_sum if half_sum else half_sum))
    return sorted(roots, key=lambda it: (abs(it.imag), it.real))


def _estimate_roots(coefficients: Polynomial) -> list[complex] | None:
    """Return starting values for `polyroots`, by its own method in floats, or None if it fails."""
    monic = [complex(it / coefficients[0]) for it in coefficients]
    roots = [(0.4 + 0.9j) ** power for power in range(len(monic) - 1)]
    with suppress(ArithmeticError):
        for _ in range(_MAX_ESTIMATE_STEP_COUNT):
            is_stable = True
            for index, root in enumerate(roots):
                value = sum(it * root**power for power, it in enumerate(reversed(monic)))
                step = value / math.prod(root - it for it in roots[:index] + roots[index + 1 :])
                roots[index] -= step
                is_stable &= abs(step) <= 1e-10 * abs(root) + 1e-30
            if is_stable:
                return roots
    return None
