"""Values as plain text for messages, and as TeX for corrections."""

import math
from fractions import Fraction

from flashgen.algebra.backends.base import Scalar, is_exact, is_infinite
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.linear import Array, Value

_MAX_DENOMINATOR = 1000


def find_fraction(value: Scalar, max_denominator: int = 10**6) -> Fraction | None:
    """Return the simple fraction that the real `value` equals apart from round-off, or None."""
    if is_exact(value):
        return Fraction(value)
    if not abs(value) < 1e15:
        return None
    guess = Fraction(float(value)).limit_denominator(max_denominator)
    return guess if math.isclose(guess, value, rel_tol=1e-14) else None


def format_decimal(value: Scalar, place_count: int) -> str:
    """Round half away from zero, as at school, and never print `-0.0`."""
    exact = find_fraction(value) or Fraction(float(value))
    half_count = 2 * abs(exact.numerator) * 10**place_count // exact.denominator
    digits = str((half_count + 1) // 2).zfill(place_count + 1)
    sign = "-" if exact < 0 and digits.strip("0") else ""
    return sign + (f"{digits[:-place_count]}.{digits[-place_count:]}" if place_count else digits)


def format_terminating(value: Fraction, max_place_count: int = 6) -> str | None:
    """Return the decimal if it is exact within `max_place_count` places, or else None."""
    counts = range(max_place_count + 1)
    return next((format_decimal(value, n) for n in counts if 10**n % value.denominator == 0), None)


def format_value(value: Value, place_count: int | None = None, is_tex: bool = False) -> str:
    """Return `value` to `place_count` places, or exactly where that is short."""
    if type(value) is bool:
        return str(value).lower()
    if type(value) is Array:
        rows = [value.entries] if value.is_vector else value.rows
        cells = [[format_value(entry, place_count, is_tex) for entry in row] for row in rows]
        if is_tex and len(cells) > 1:
            return r"\begin{pmatrix}" + r"\\".join(map("&".join, cells)) + r"\end{pmatrix}"
        return f"({'; '.join(map(', '.join, cells))})"
    if value.imag:
        parts = value.real, abs(value.imag)
        real, imaginary = (format_value(part, place_count, is_tex) for part in parts)
        return f"{real} {'-' if value.imag < 0 else '+'} {imaginary}i"
    value = value.real
    if type(value) is int and abs(value) < 10**40:
        return str(value)
    if is_infinite(value):
        return "-" * bool(value < 0) + (r"\infty" if is_tex else "∞")
    if value and not 1e-5 < abs(value) < 1e15:
        backend = get_precise_backend(15)
        # Unary plus rounds to the precision. An integer is converted with all its digits.
        return _format_exponent(backend.context.nstr(+backend.convert(value), 6), is_tex)
    exact = find_fraction(value, 10**4)
    if exact is not None and (short := format_terminating(exact)) and len(short) <= 8:
        return short
    if place_count:
        return format_decimal(value, min(max(place_count, -math.floor(math.log10(abs(value)))), 15))
    if exact is not None and exact.denominator < _MAX_DENOMINATOR:
        if is_tex and exact.denominator > 1:
            return "-" * (exact < 0) + rf"\frac{{{abs(exact.numerator)}}}{{{exact.denominator}}}"
        return f"{exact} ≈ {float(value):.4g}" if exact.denominator > 1 else str(exact)
    return _format_exponent(f"{float(value):.6g}", is_tex)


def _format_exponent(number: str, is_tex: bool) -> str:
    mantissa, _, exponent = number.partition("e")
    return rf"{mantissa}\times10^{{{int(exponent)}}}" if is_tex and exponent else number
