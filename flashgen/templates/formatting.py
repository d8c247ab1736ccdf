r"""The TeX that `\val` prints: the exact value where that is short, and else a rounded one."""

import math
from fractions import Fraction

from flashgen.algebra.backends.base import Scalar, is_exact
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.backends.symbolic import SYMBOLIC_BACKEND, load_sympy, run_sympy
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import Definitions
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Call, Expression, Symbol
from flashgen.algebra.linear import Array
from flashgen.algebra.printing import format_decimal, format_terminating
from flashgen.algebra.tex_printing import add_parentheses
from flashgen.templates import values
from flashgen.templates.values import EPSILON, convert_to_fraction, walk_dependencies

_SIGNIFICANT_DIGIT_COUNT = 4
_MAX_EXACT_PLACE_COUNT = 12
_MAX_RADICAND = 10**8
_ALGEBRAIC_FUNCTIONS = {"sqrt", "root", "norm", "abs"}


def format_tex(node: Expression, definitions: Definitions, place_count: int | None) -> str:
    """Raise EvaluationError. A value that is computed from decimals is printed as a decimal."""
    value = values.evaluate_printed_value(node, Evaluator(definitions, FLOAT_BACKEND))
    if place_count is None and type(value) is int and abs(value) < values.MAX_FLOAT_INTEGER:
        return str(value)
    is_decimal = place_count is None and values.has_decimals(node, definitions)

    def format_scalar(scalar: Scalar) -> str:
        scalar = _require_printable(scalar)
        if place_count is not None:
            return _format_fixed(scalar, place_count)
        return _format_exact(scalar, is_decimal) or _format_rounded(scalar)

    if type(value) is Array:
        if value.is_vector:
            return add_parentheses(", ".join(map(format_scalar, value.entries)))
        body = r" \\ ".join(" & ".join(map(format_scalar, row)) for row in value.rows)
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
    # Without an `i`, a complex value is a mistake, such as the root of a negative draw.
    is_complex = abs(value.imag) > EPSILON and "i" not in definitions
    if is_complex and Symbol("i") in walk_dependencies(node, definitions):
        return _format_complex(format_scalar(value.real), format_scalar(value.imag))
    value = _require_printable(value)
    if place_count is None and type(value) is float:
        if 0 < abs(value) < EPSILON:
            return _format_rounded(value)
        if not is_decimal and not _format_exact(value, is_decimal):
            return _format_algebraic(node, definitions) or _format_rounded(value)
    return format_scalar(value)


def _require_printable(value: Scalar) -> Scalar:
    if abs(value.imag) > EPSILON:
        raise EvaluationError("it is not a real number")
    if not abs(value) < values.MAX_MAGNITUDE:
        raise EvaluationError("it is too large to print")
    return value.real


def _format_complex(real: str, imaginary: str) -> str:
    magnitude = imaginary.removeprefix("-")
    term = "i" if magnitude == "1" else magnitude + (" i" if magnitude[-1].isalpha() else "i")
    if imaginary != magnitude:
        return f"-{term}" if real == "0" else f"{real}-{term}"
    return term if real == "0" else f"{real}+{term}"


def _format_fixed(value: Scalar, place_count: int) -> str:
    return format_decimal(convert_to_fraction(value) or Fraction(value), place_count)


def _format_rounded(value: Scalar) -> str:
    """At least one decimal place is kept, so that the result never looks exact."""
    mantissa, _, exponent = f"{float(value):.{_SIGNIFICANT_DIGIT_COUNT - 1}e}".partition("e")
    if not -6 <= int(exponent) < 12:
        return rf"{mantissa}\times10^{{{int(exponent)}}}"
    return _format_fixed(value, max(_SIGNIFICANT_DIGIT_COUNT - 1 - int(exponent), 1))


def _format_exact(value: Scalar, is_decimal: bool) -> str | None:
    exact = convert_to_fraction(value)
    if exact is None:
        return None if is_decimal else _format_surd(value)
    if is_decimal and (digits := format_terminating(exact, _MAX_EXACT_PLACE_COUNT)):
        return digits
    max_denominator = 10**9 if is_exact(value) else 10**5
    return _format_multiple(exact, "") if exact.denominator <= max_denominator else None


def _format_surd(value: float) -> str | None:
    r"""Format a rational multiple of π or of a square root, such as `\frac{3\sqrt{2}}{2}`."""
    ratio = convert_to_fraction(value / math.pi)
    if ratio and ratio.denominator <= 360 and abs(ratio.numerator) < 10**8:
        return _format_multiple(ratio, r"\pi")
    square = convert_to_fraction(value * value)
    if not square or (radicand := square.numerator * square.denominator) > _MAX_RADICAND:
        return None
    factor = max(n for n in range(1, math.isqrt(radicand) + 1) if radicand % (n * n) == 0)
    if factor**2 == radicand:
        return None  # only the square was within tolerance of a fraction
    ratio = Fraction(factor if value > 0 else -factor, square.denominator)
    return _format_multiple(ratio, rf"\sqrt{{{radicand // factor**2}}}")


def _format_multiple(ratio: Fraction, symbol: str) -> str:
    coefficient = abs(ratio.numerator)
    numerator = f"{'' if coefficient == 1 and symbol else coefficient}{symbol}"
    body = numerator if ratio.denominator == 1 else rf"\frac{{{numerator}}}{{{ratio.denominator}}}"
    return f"-{body}" if ratio < 0 else body


def _format_algebraic(node: Expression, definitions: Definitions) -> str | None:
    r"""Format a sum with roots, such as `1 + \sqrt{2}`. Other expressions don't load sympy."""
    parts = walk_dependencies(node, definitions)
    functions = {part.function for part in parts if type(part) is Call} - definitions.keys()
    has_arrays = any(isinstance(part, values.ARRAY_TYPES) for part in parts)
    if has_arrays or not functions or not functions <= _ALGEBRAIC_FUNCTIONS:
        return None
    sympy = load_sympy()

    def simplify_value() -> str | None:
        value = SYMBOLIC_BACKEND.convert(Evaluator(definitions, SYMBOLIC_BACKEND).evaluate(node))
        if not value.is_algebraic or value.atoms(sympy.Float, sympy.Function):
            return None
        return str(sympy.latex(sympy.together(sympy.radsimp(value))))

    try:
        return run_sympy(simplify_value, Budget())
    except EvaluationError:
        return None
