"""Numerals: other bases, e-notation, repeating decimals, mixed numbers, and units after them."""

from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import (
    Call,
    Degrees,
    Expression,
    Negation,
    Number,
    Power,
    Product,
    Quantity,
    Quotient,
    Sum,
)
from flashgen.algebra.parser.cursor import Cursor
from flashgen.algebra.parser.tokens import REPETEND_MARK, STATISTICS, TEXT_PREFIX, format_tokens

_RADIX_PREFIXES = {"x": 16, "b": 2}


def parse_number(cursor: Cursor) -> Expression:
    digits = cursor.take()
    if "," in digits:
        is_grouped = cursor.prefers("1,500 has a thousands separator")
        digits = digits.replace(",", "" if is_grouped else ".")
    if REPETEND_MARK in digits:
        return _make_repeating_decimal(*digits.split(REPETEND_MARK))
    following = cursor.peek()
    if digits == "0" and following in _RADIX_PREFIXES and (value := _parse_prefixed(cursor)):
        return value
    if following == "…" and "." in digits:
        cursor.take()
    elif following == "_" and digits.isdecimal():
        cursor.take()
        return Call("radix", (Number(digits), cursor.parse_argument()))
    elif following in ("e", "E") and (exponent := _parse_exponent(cursor)):
        return Product((Number(digits), Power(Number("10"), exponent)), "×")
    elif digits.isdecimal() and (fraction := _parse_mixed_fraction(cursor)):
        return Sum((Number(digits), fraction))
    return Number(digits)


def _make_repeating_decimal(fixed: str, repetend: str) -> Expression:
    if len(fixed + repetend) > 1000:
        raise ParseError("the number has more than 1000 digits")
    whole, _, decimals = fixed.partition(".")
    numerator = int(whole + decimals + repetend) - int(whole + decimals)
    return Quotient(Number(str(numerator)), Number("9" * len(repetend) + "0" * len(decimals)))


def _parse_prefixed(cursor: Cursor) -> Expression | None:
    """Parse the rest of `0x2F` or `0b101`."""
    end_index = cursor.index + 1
    while cursor.texts[end_index].isalnum():
        end_index += 1
    digits, radix = (
        "".join(cursor.texts[cursor.index + 1 : end_index]),
        _RADIX_PREFIXES[cursor.peek()],
    )
    if not 0 < len(digits) < 200 or digits.upper().strip("0123456789ABCDEF"[:radix]):
        return None
    cursor.index = end_index
    return Sum((Number(str(int(digits, radix))),))


def _parse_exponent(cursor: Cursor) -> Expression | None:
    sign = cursor.peek(1) if cursor.peek(1) in ("+", "-") else ""
    digits = cursor.peek(2 if sign else 1)
    if not digits.isdecimal() or (sign and not cursor.prefers("2e-3 is a power of ten")):
        return None
    cursor.index += 3 if sign else 2
    return Negation(Number(digits)) if sign == "-" else Number(digits)


def _parse_mixed_fraction(cursor: Cursor) -> Expression | None:
    texts = cursor.texts[cursor.index : cursor.index + 7]
    if texts[0] == r"\frac" and texts[1::3] == ["{", "{"] and texts[3::3] == ["}", "}"]:
        numerator, denominator, length = texts[2], texts[5], 7
    elif cursor.is_plain and texts[1] == "/":
        numerator, denominator, length = texts[0], texts[2], 3
    else:
        return None
    if not (numerator + denominator).isdecimal():
        return None
    if not (cursor.is_plain or cursor.prefers("mixed number")):
        return None
    cursor.index += length
    return Quotient(Number(numerator), Number(denominator))


def is_unit_at(cursor: Cursor, offset: int, term_ends: frozenset[str]) -> bool:
    """Return whether words that apply to nothing come next. `min` and `sec` are functions too."""
    text, following = cursor.peek(offset), cursor.peek(offset + 1)
    if text == "μ":
        return following[0] == TEXT_PREFIX or following == "Ω"
    if text == "Ω":
        previous = cursor.peek(offset - 1)[0]
        return following in term_ends and (previous.isdigit() or previous in (TEXT_PREFIX, "μ"))
    if text in (r"\min", r"\sec"):
        return following in term_ends
    is_statistic = len(text) > 2 and text[1:] in STATISTICS and following.isupper()
    return text[0] == TEXT_PREFIX and following != "(" and not is_statistic


def parse_unit(cursor: Cursor, amount: Expression, term_ends: frozenset[str]) -> Expression:
    r"""Parse the words after `amount`, as in `3\text{ m}/\text{s}^2`."""
    unit = ""
    while True:
        if cursor.accept("^"):
            unit += f"^{format_tokens(cursor.take_argument())}"
        elif cursor.peek() in ("/", "·") and is_unit_at(cursor, 1, term_ends):
            unit += cursor.take()
        elif is_unit_at(cursor, 0, term_ends):
            is_attached = cursor.peek() == "Ω" or unit[-1:] in ("", "/", "·", "μ")
            unit += " " * (not is_attached) + cursor.take().lstrip(TEXT_PREFIX + "\\")
        elif isinstance(amount, Degrees) and unit in ("C", "F"):
            return Quantity(amount.operand, f"°{unit}")
        else:
            return Quantity(amount, unit)
