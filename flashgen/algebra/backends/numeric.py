"""The numeric backends: machine floats for plots and quadrature, and mpmath for verdicts."""

import cmath
import math
from abc import abstractmethod
from functools import cache, cached_property, lru_cache
from typing import Any

from flashgen.algebra.backends.base import EXACT_TYPES, MAX_EXPONENT, Backend, Scalar, has_mantissa
from flashgen.algebra.errors import DomainError

_PERIODIC_FUNCTIONS = ("sin", "cos")
_REDUCED_FUNCTIONS = frozenset(("exp", "sinh", "cosh", "gamma", *_PERIODIC_FUNCTIONS))
_ENTIRE_FUNCTIONS = {"exp": math.exp, "sin": math.sin, "cos": math.cos}
_FLOAT_OPERANDS = frozenset(((float, float), (float, int), (int, float)))
_GUARD_DIGITS = 8
_MAX_EXPONENT_BITS = MAX_EXPONENT.bit_length() - 1


@cache
def load_mpmath() -> Any:
    import mpmath

    return mpmath


class _NumericBackend(Backend):
    @abstractmethod
    def _apply(self, function: str, argument: Scalar) -> Scalar: ...

    def call(self, function: str, argument: Scalar) -> Scalar:
        argument = self.convert(argument)
        if function == "log":
            if argument == 0:
                raise DomainError("the logarithm of 0 is not defined")
            if self.are_equal(argument, 1):
                return self.convert(0)
        elif function in _REDUCED_FUNCTIONS:
            self.check_magnitude(argument)
        try:
            result = self._apply(function, argument)
        except ValueError as error:  # how math and mpmath report a pole or a domain error
            raise DomainError("it leaves a function's domain") from error
        is_noise = function in _PERIODIC_FUNCTIONS and self._is_round_off(result, argument)
        if is_noise and self.epsilon * abs(argument) < 1e-6:
            return self.convert(0)
        return self.normalize(result)


class FloatBackend(_NumericBackend):
    epsilon = 1e-13

    def convert(self, value: Scalar) -> Scalar:
        if type(value) is float:
            return value
        if type(value) in EXACT_TYPES:
            numerator, denominator = value.as_integer_ratio()
            return numerator / denominator
        return complex(value) if getattr(value, "imag", 0) else float(value.real)

    def normalize(self, value: Scalar) -> Scalar:
        return value if type(value) is float else super().normalize(value)

    def add(self, left: Scalar, right: Scalar) -> Scalar:
        if (type(left), type(right)) in _FLOAT_OPERANDS:
            total = left + right
            if abs(total) > self.epsilon * abs(right):
                return total
        return super().add(left, right)

    def multiply(self, left: Scalar, right: Scalar) -> Scalar:
        if (type(left), type(right)) in _FLOAT_OPERANDS:
            return left * right
        return super().multiply(left, right)

    def divide(self, numerator: Scalar, denominator: Scalar) -> Scalar:
        if (type(numerator), type(denominator)) in _FLOAT_OPERANDS and denominator:
            return numerator / denominator
        return super().divide(numerator, denominator)

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        if type(base) is float and type(exponent) is int and base and abs(exponent) < 100:
            return base**exponent
        if type(base) is float and 0 < base < math.inf and type(exponent) is not complex:
            return base ** self.convert(exponent)
        return super().power(base, exponent)

    def call(self, function: str, argument: Scalar) -> Scalar:
        if type(argument) is float and function in _ENTIRE_FUNCTIONS and abs(argument) < 700:
            result = _ENTIRE_FUNCTIONS[function](argument)
            if abs(result) > 1e-9:
                return result
        return super().call(function, argument)

    def get_constant(self, name: str) -> Scalar:
        return {"π": math.pi, "e": math.e, "i": 1j}[name]

    def _apply(self, function: str, argument: Scalar) -> Scalar:
        if type(argument) is float:
            return getattr(math, function)(argument)
        if not hasattr(cmath, function):
            raise DomainError(f"`{function}` needs a real argument")
        return getattr(cmath, function)(argument)


class PreciseBackend(_NumericBackend):
    """mpmath is imported at the first inexact operation."""

    def __init__(self, digit_count: int) -> None:
        self.digit_count = digit_count
        # The same coefficients and seeded arguments recur within a formula, and from card to card.
        self._convert_ratio = lru_cache(maxsize=4096)(self._divide_integers)
        self._call_cached = lru_cache(maxsize=1024)(super().call)
        self._power_cached = lru_cache(maxsize=1024, typed=True)(super().power)

    @cached_property
    def context(self) -> Any:
        context = load_mpmath().MPContext()
        context.dps = self.digit_count + _GUARD_DIGITS
        return context

    @cached_property
    def epsilon(self) -> Scalar:
        return self.context.mpf(10) ** -self.digit_count

    @cached_property
    def _constants(self) -> dict[str, Scalar]:
        return {"π": +self.context.pi, "e": +self.context.e, "i": +self.context.j}

    def convert(self, value: Scalar) -> Scalar:
        context = self.context
        if type(value) is context.mpf:
            return value
        if type(value) in EXACT_TYPES:
            return self._convert_ratio(*value.as_integer_ratio())
        return context.convert(value)

    def _divide_integers(self, numerator: int, denominator: int) -> Scalar:
        if denominator == 1:
            return self.context.convert(numerator)
        return self.context.mpf(numerator) / denominator

    def _is_round_off(self, value: Scalar, scale: Scalar) -> bool:
        """Binary exponents rule out most values, at a fraction of the cost of arithmetic."""
        mag = self.context.mag
        is_small = not value or mag(value) < mag(scale) - self.digit_count
        return is_small and super()._is_round_off(value, scale)

    def normalize(self, value: Scalar) -> Scalar:
        return value if has_mantissa(value) else super().normalize(value)

    def is_real(self, value: Scalar) -> bool:
        return has_mantissa(value) or not value.imag

    def check_magnitude(self, argument: Scalar) -> None:
        if not has_mantissa(argument) or self.context.mag(argument) > _MAX_EXPONENT_BITS:
            super().check_magnitude(argument)

    def call(self, function: str, argument: Scalar) -> Scalar:
        return self._call_cached(function, self.convert(argument))

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        if type(exponent) is int and exponent < 100:
            return super().power(base, exponent)
        return self._power_cached(base, exponent)

    def get_constant(self, name: str) -> Scalar:
        return self._constants[name]

    def _apply(self, function: str, argument: Scalar) -> Scalar:
        return getattr(self.context, function)(argument)


FLOAT_BACKEND = FloatBackend()


@cache
def get_precise_backend(digit_count: int) -> PreciseBackend:
    return PreciseBackend(digit_count)
