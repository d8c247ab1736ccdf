"""Scalar arithmetic that is exact on integers and fractions, and uses a library otherwise."""

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any, TypeAlias

from flashgen.algebra.errors import BudgetExceededError, DomainError, EvaluationError, ShapeError

# An int or a Fraction, or a number of the backend's library. mpmath and sympy are untyped.
Scalar: TypeAlias = Any

EXACT_TYPES = frozenset((int, Fraction, bool))
MAX_INTEGER_BITS = 300_000
MAX_FRACTION_BITS = 20_000
MAX_EXPONENT = 10**100
_MAX_EXACT_ROOT_DEGREE = 12


def is_exact(value: Scalar) -> bool:
    return type(value) in EXACT_TYPES


def has_mantissa(value: Scalar) -> bool:
    """Return True for a finite, nonzero mpmath real, without mpmath's slow comparisons."""
    return bool(getattr(value, "man", 0))


def is_infinite(value: Scalar) -> bool:
    if type(value) in EXACT_TYPES or has_mantissa(value):
        return False
    return value in (math.inf, -math.inf)


def normalize_exact(value: int | Fraction) -> int | Fraction:
    """Return a whole fraction as an int, and refuse a value that is too large to compute with."""
    numerator, denominator = value.as_integer_ratio()
    if denominator == 1:
        if numerator.bit_length() > MAX_INTEGER_BITS:
            raise BudgetExceededError
        return numerator
    if numerator.bit_length() > MAX_FRACTION_BITS or denominator.bit_length() > MAX_FRACTION_BITS:
        raise BudgetExceededError
    return value


class Backend(ABC):
    """`epsilon` is the relative size below which a difference is taken for round-off."""

    epsilon: Scalar
    is_symbolic = False

    @abstractmethod
    def convert(self, value: Scalar) -> Scalar:
        """Return `value` as a number of this backend's library."""

    @abstractmethod
    def get_constant(self, name: str) -> Scalar:
        """Return `π`, `e` or `i`."""

    @abstractmethod
    def call(self, function: str, argument: Scalar) -> Scalar:
        """Apply an elementary function, named as in the `math` module."""

    def is_number(self, value: Scalar) -> bool:
        """Return False if `value` depends on a symbolic variable."""
        return True

    def normalize(self, value: Scalar) -> Scalar:
        """Drop the round-off in either part of a complex `value`."""
        if not hasattr(value, "imag") or not value.imag:
            return value.real
        threshold = self.epsilon * abs(value)
        if abs(value.imag) < threshold:
            return value.real
        return value - value.real if abs(value.real) < threshold else value

    def is_real(self, value: Scalar) -> bool:
        return not value.imag

    def add(self, left: Scalar, right: Scalar) -> Scalar:
        """Return the sum, which is exactly 0 where the terms cancel to round-off."""
        if type(left) in EXACT_TYPES and type(right) in EXACT_TYPES:
            return normalize_exact(left + right)
        right = self.convert(right)
        total = self.convert(left) + right
        if not has_mantissa(total) and total != total:
            raise DomainError("∞ - ∞ is not defined")
        return self.convert(0) if self._is_round_off(total, right) else total

    def _is_round_off(self, value: Scalar, scale: Scalar) -> bool:
        return bool(abs(value) < self.epsilon * abs(scale))

    def subtract(self, left: Scalar, right: Scalar) -> Scalar:
        return self.add(left, -right)

    def multiply(self, left: Scalar, right: Scalar) -> Scalar:
        if type(left) in EXACT_TYPES and type(right) in EXACT_TYPES:
            return normalize_exact(left * right)
        return self.convert(left) * self.convert(right)

    def divide(self, numerator: Scalar, denominator: Scalar) -> Scalar:
        if not has_mantissa(denominator) and denominator == 0:
            raise DomainError("it divides by zero")
        if type(numerator) in EXACT_TYPES and type(denominator) in EXACT_TYPES:
            return normalize_exact(Fraction(numerator, denominator))
        return self.convert(numerator) / self.convert(denominator)

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        """An odd root of a negative number is real, as in `(-8)^{1/3} = -2`."""
        if type(exponent) is int and 0 <= exponent < 100 and type(base) not in EXACT_TYPES:
            return self.normalize(self.convert(base) ** exponent)
        self.check_magnitude(exponent)
        if base == 0 and self.is_number(exponent) and self.compare(exponent, 0) < 0:
            raise DomainError("it divides by zero")
        if is_exact(base) and is_exact(exponent):
            exact = _compute_exact_power(base, exponent)
            if exact is not None:
                return exact
        if type(exponent) is int:
            return self.normalize(self.convert(base) ** exponent)
        is_odd_root = type(exponent) is Fraction and exponent.denominator % 2 == 1
        if is_odd_root and self.is_number(base) and self.is_real(base) and base < 0:
            magnitude = self.power(-base, exponent)
            return -magnitude if exponent.numerator % 2 else magnitude
        return self.normalize(self.convert(base) ** self.convert(exponent))

    def check_magnitude(self, argument: Scalar) -> None:
        """Refuse an exponent or an angle whose reduction would take unbounded time."""
        if self.is_number(argument) and MAX_EXPONENT < abs(argument) < math.inf:
            raise BudgetExceededError

    def are_equal(self, left: Scalar, right: Scalar) -> bool:
        if (is_exact(left) and is_exact(right)) or is_infinite(left) or is_infinite(right):
            return bool(left == right)
        return bool(self.normalize(self.subtract(left, right)) == 0)

    def compare(self, left: Scalar, right: Scalar) -> int:
        """Return -1, 0 or 1."""
        if not (self.is_number(left) and self.is_number(right)):
            raise EvaluationError("symbolic values can't be ordered")
        if self.are_equal(left, right):
            return 0
        left, right = self.normalize(left), self.normalize(right)
        if not (self.is_real(left) and self.is_real(right)):
            raise ShapeError("only real numbers have an order")
        if not (is_exact(left) and is_exact(right)):
            left, right = self.convert(left), self.convert(right)
        return -1 if left < right else 1

    def find_integer(self, value: Scalar) -> int | None:
        """Return the integer that `value` equals, apart from round-off, or None."""
        if is_exact(value):
            return int(value) if value.denominator == 1 else None
        if not self.is_number(value) or not self.is_real(value) or is_infinite(value):
            return None
        if value != value:
            raise DomainError("it is an indeterminate form")
        self.check_magnitude(value)
        nearest = int(value + 0.5 if value > 0 else value - 0.5)
        return nearest if self.are_equal(value, nearest) else None

    def require_integer(self, value: Scalar) -> int:
        integer = self.find_integer(value)
        if integer is None:
            raise DomainError("it needs a whole number")
        return integer


def _compute_exact_power(base: int | Fraction, exponent: int | Fraction) -> int | Fraction | None:
    """Return None if the result is irrational, or too long to be worth keeping exact."""
    bit_count = max(abs(base.numerator), base.denominator).bit_length() - 1
    max_bit_count = MAX_INTEGER_BITS if base.denominator == 1 else MAX_FRACTION_BITS // 4
    if bit_count * abs(exponent.numerator) > max_bit_count * exponent.denominator:
        if base.denominator == 1 and exponent > 0:
            raise BudgetExceededError
        return None
    if exponent.denominator == 1:
        if exponent < 0 and bit_count * -exponent > MAX_FRACTION_BITS // 4:
            return None
        return normalize_exact((base if exponent > 0 else Fraction(base)) ** exponent.numerator)
    degree = exponent.denominator
    if base < 0 or degree > _MAX_EXACT_ROOT_DEGREE or bit_count > 1000:
        return None
    roots = [
        math.isqrt(n) if degree == 2 else round(n ** (1 / degree)) for n in base.as_integer_ratio()
    ]
    root = Fraction(*roots)
    return _compute_exact_power(root, exponent.numerator) if root**degree == base else None
