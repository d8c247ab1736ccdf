"""The sympy backend. Expressions are built from our tree, so no text reaches sympy's parsers."""

import math
import sys
import traceback
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

from flashgen.algebra.backends.base import Backend, Scalar, is_exact, normalize_exact
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import (
    BudgetExceededError,
    ConvergenceError,
    DomainError,
    EvaluationError,
    ShapeError,
)

Result = TypeVar("Result")

# sympy's work is counted in Python function calls, which is repeatable, unlike a timeout.
_MAX_CALL_COUNT = 1_500_000
_CALLS_PER_STEP = 10
_GCD_BITS_PER_CALL = 500
_MAX_POWER_BIT_COUNT = 200_000
_DIGIT_COUNT = 40
_MAX_NUMBER_EXPONENT = 20_000
_MAX_DEGREE = 1_000
_GENERATOR_FLAG = 0x20  # inspect.CO_GENERATOR


class _CallLimitError(BaseException):
    """Not an Exception, which sympy would catch."""


class _PowerLimitError(BaseException):
    """Unlike the call limit, it leaves the budget to another method."""


@cache
def load_sympy() -> Any:
    """Import sympy, which takes half a second, when a claim first needs it."""
    import sympy

    return sympy


def _propagates_exceptions(frame: Any) -> bool:
    """Return False where Python may discard an exception, which also ends the tracing.

    That is so in a finalizer, a weak reference's callback and a generator that is being closed.
    """
    code = frame.f_code
    is_finalizer = code.co_name == "__del__" or "weakref" in code.co_filename
    return not (is_finalizer or code.co_flags & _GENERATOR_FLAG)


def _estimate_power_bits(arguments: dict[str, Any]) -> int:
    """Return the size of a power of two rationals, or 0 for any other arguments."""
    sympy = load_sympy()
    base, exponent = arguments.get("self"), arguments.get("expt")
    if not (isinstance(base, sympy.Rational) and isinstance(exponent, sympy.Rational)):
        return 0
    return int((max(abs(base.p), base.q).bit_length() - 1) * (abs(exponent.p) // exponent.q))


def run_sympy(work: Callable[[], Result], budget: Budget) -> Result:
    """Return `work()`, charged to `budget`. Raise EvaluationError if sympy fails or takes long."""
    max_call_count = min(_MAX_CALL_COUNT, budget.remaining_steps * _CALLS_PER_STEP)
    call_count = import_depth = 0

    def count_call(frame: Any, event: str, _argument: Any) -> Any:
        nonlocal call_count, import_depth
        if frame.f_code.co_name == "_find_and_load":
            import_depth += (event == "call") - (event == "return")
            return count_call
        if not import_depth:
            call_count += 1
            if frame.f_code.co_name == "igcd":  # its time is quadratic in the size of a fraction
                sizes = (it.bit_length() for it in frame.f_locals["args"] if type(it) is int)
                call_count += (min(sizes, default=0) // _GCD_BITS_PER_CALL) ** 2
            is_power = frame.f_code.co_name == "_eval_power"  # one call, however large the result
            if is_power and _estimate_power_bits(frame.f_locals) > _MAX_POWER_BIT_COUNT:
                raise _PowerLimitError
            if call_count > max_call_count and _propagates_exceptions(frame):
                raise _CallLimitError
        return None

    # The count must not depend on earlier cards, through sympy's cache or its lazy imports.
    load_sympy().core.cache.clear_cache()
    outer_trace = sys.gettrace()
    sys.settrace(count_call)
    try:
        return work()
    except _CallLimitError:
        raise BudgetExceededError("it takes too long to compute") from None
    except _PowerLimitError:
        raise ConvergenceError("it has a power that is too large to compute exactly") from None
    except EvaluationError:
        raise
    except Exception as error:  # sympy reports an unsupported input with any exception type
        *_, (frame, _line_number) = traceback.walk_tb(error.__traceback__)
        is_own_code = frame.f_globals.get("__name__", "").startswith("flashgen.")
        if is_own_code and not isinstance(error, RecursionError):
            raise
        raise EvaluationError("sympy can't compute it") from error
    finally:
        sys.settrace(outer_trace)
        budget.remaining_steps -= call_count // _CALLS_PER_STEP


class SymbolicBackend(Backend):
    epsilon = 0
    is_symbolic = True

    def convert(self, value: Scalar) -> Scalar:
        sympy = load_sympy()
        if isinstance(value, sympy.Expr):
            return value
        if isinstance(value, sympy.Basic):
            raise ShapeError("it needs a number, not a condition")
        if is_exact(value):
            return sympy.Rational(value.numerator, value.denominator)
        if value.imag:
            return self.convert(value.real) + sympy.I * self.convert(value.imag)
        # A sample point is a short decimal, on which sympy does better than on a float.
        backend = get_precise_backend(_DIGIT_COUNT - 15)
        thousandths = backend.find_integer(backend.convert(value) * 1000)
        if thousandths is not None:
            return sympy.Rational(thousandths, 1000)
        return sympy.Float(value, _DIGIT_COUNT)

    def get_constant(self, name: str) -> Scalar:
        sympy = load_sympy()
        return {"π": sympy.pi, "e": sympy.E, "i": sympy.I}[name]

    def call(self, function: str, argument: Scalar) -> Scalar:
        self.check_magnitude(argument)
        return self.normalize(getattr(load_sympy(), function)(self.convert(argument)))

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        """sympy expands a power in one call, which `run_sympy` can't interrupt."""
        max_exponent = _MAX_NUMBER_EXPONENT if self.is_number(base) else _MAX_DEGREE
        is_large = self.is_number(exponent) and max_exponent < abs(exponent) < math.inf
        if is_large and base not in (-1, 0, 1):
            raise BudgetExceededError
        return super().power(base, exponent)

    def is_number(self, value: Scalar) -> bool:
        return not getattr(value, "free_symbols", None)

    def is_real(self, value: Scalar) -> bool:
        return not self.is_number(value) or self.convert(value).is_extended_real is not False

    def normalize(self, value: Scalar) -> Scalar:
        """Return a rational as an int or a Fraction, and refuse an undefined value."""
        sympy = load_sympy()
        value = self.convert(value)
        if value.is_Rational:
            return normalize_exact(Fraction(int(value.p), int(value.q)))
        if value is sympy.nan or value is sympy.zoo:
            raise DomainError("it divides by zero, or leaves a function's domain")
        return value

    def add(self, left: Scalar, right: Scalar) -> Scalar:
        return self.normalize(self.convert(left) + self.convert(right))


SYMBOLIC_BACKEND = SymbolicBackend()


def convert_to_numeric(value: Scalar, backend: Backend, budget: Budget) -> Scalar:
    """Return the sympy number `value` as an exact value, or else a number of `backend`."""
    value = SYMBOLIC_BACKEND.normalize(value)
    if is_exact(value):
        return value
    digit_count = getattr(backend, "digit_count", 15) + 5
    parts = run_sympy(lambda: value.evalf(digit_count, chop=False).as_real_imag(), budget)
    if not all(part.is_Number and part == part for part in parts):
        raise EvaluationError("sympy finds no numeric value")
    context = get_precise_backend(digit_count).context
    real, imaginary = (context.convert(part._to_mpmath(context.prec)) for part in parts)
    return backend.normalize(backend.convert(context.mpc(real, imaginary)))
