"""The precision that printed digits state."""

import re
from fractions import Fraction
from typing import Literal, TypeAlias

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Backend, Scalar, is_infinite
from flashgen.algebra.expression import Expression, Number

# Whether a whole number is exact, rounded to its units, or rounded to its last nonzero digit.
IntegerPrecision: TypeAlias = Literal["exact", "units", "significant"]
_WRAPPERS = (nodes.Negation, nodes.PlusMinus, nodes.Percent, nodes.Degrees, nodes.Quantity)
# Rates and prices such as 1.05, 4.25 and 0.125 are exact, though they are long.
_ROUND_DECIMAL = re.compile(r"\d\d?\.(?:\d?5|[1368][27]5)")


def count_decimal_places(number: Number) -> int:
    return len(number.digits.partition(".")[2])


def count_significant_digits(number: Number) -> int:
    return len(number.digits.replace(".", "").lstrip("0"))


def is_round_decimal(number: Number) -> bool:
    return bool(_ROUND_DECIMAL.fullmatch(number.digits))


def collect_numbers(*roots: Expression) -> list[Number]:
    return [node for node in nodes.walk(*roots) if isinstance(node, Number)]


def has_decimals(*roots: Expression) -> bool:
    return any("." in it.digits for it in collect_numbers(*roots))


def is_scientific(node: Expression) -> bool:
    """Return True for `a × 10^n`, with or without a unit."""
    if not isinstance(node, nodes.Product) or not node.operator:
        return False
    mantissa, power = node.operands[0], node.operands[-1]
    power = nodes.strip_unit(power)
    is_power_of_ten = isinstance(power, nodes.Power) and power.base == Number("10")
    return is_power_of_ten and isinstance(nodes.strip_negation(mantissa), Number)


def is_literal(node: Expression) -> bool:
    """Return True if `node` is a printed result, and holds no arithmetic."""
    return increment_last_place(node, "exact") is not None


def increment_last_place(node: Expression, integers: IntegerPrecision) -> Expression | None:
    """Return the literal `node` with one unit added in its last place, or None for a non-literal.

    The difference between the two values is the precision, in whatever unit `node` has.
    """
    node = nodes.get_default_parse(node)
    if isinstance(node, Number):
        if len(node.digits) > 1000:
            return None
        unit = Fraction(1, 10 ** count_decimal_places(node))
        if unit == 1 and integers != "units":
            zero_count = len(node.digits) - len(node.digits.rstrip("0") or node.digits)
            unit = Fraction(0 if integers == "exact" else 10**zero_count)
        return nodes.Sum((node, nodes.Constant(unit)))
    if isinstance(node, (*_WRAPPERS, nodes.Tuple, nodes.Matrix, nodes.Transpose)):
        children = nodes.get_children(node)
        incremented = [increment_last_place(child, integers) for child in children]
        if not any(incremented):
            return None
        pairs = zip(incremented, children, strict=True)
        return nodes.replace_children(node, tuple(new or old for new, old in pairs))
    if is_scientific(node):
        mantissa, power = nodes.get_children(node)
        incremented_mantissa = increment_last_place(mantissa, integers.replace("exact", "units"))  # type: ignore[arg-type]
        return incremented_mantissa and nodes.replace_children(node, (incremented_mantissa, power))
    return None


def get_relative_precision(node: Expression) -> float:
    """Return the share by which rounding may have moved the literal `node`: 0.5/502 for 5.02."""
    numbers = collect_numbers(node)
    if not (numbers and is_literal(node)):
        return 1e-12
    return 0.5 / max(int(numbers[0].digits.replace(".", "").lstrip("0")[:12] or 0), 25)


def is_rounding_of(
    backend: Backend,
    true: Scalar,
    printed: Scalar,
    unit: Scalar,
    error_bound: Scalar = 0,
    *,
    allows_truncation: bool = True,
) -> bool:
    """Return whether `printed` is `true` rounded or truncated at `unit`, within `error_bound`."""
    if is_infinite(true) or is_infinite(printed):
        return bool(true == printed)
    gap = abs(backend.subtract(true, printed))
    if backend.compare(gap, backend.add(backend.divide(unit, 2), error_bound)) <= 0:
        return True
    is_truncated = backend.compare(abs(printed), abs(true)) < 0 <= backend.compare(abs(true), gap)
    max_gap = backend.add(unit, error_bound)
    return allows_truncation and is_truncated and backend.compare(gap, max_gap) < 0
