"""Units of measurement: finding them in text, and their factors and dimensions."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import TypeAlias

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.expression import Expression
from flashgen.algebra.unit_table import (
    DATA_PREFIXES,
    DATA_UNITS,
    METRIC_UNITS,
    OTHER_UNITS,
    PREFIX_EXPONENTS,
    UnitDefinition,
)

# Sorted pairs of a base dimension and its exponent.
Dimension: TypeAlias = tuple[tuple[str, Fraction], ...]
# A definition, and the sizes of its prefix under each convention.
_Entry: TypeAlias = tuple[UnitDefinition, tuple[Fraction | int, ...]]

VARIANT_COUNT = 3
_MULTIPLIERS = {
    "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12,
}  # fmt: skip
_TOKEN = r"([a-zA-ZμΩÅ°]+)\.?(?:\^[({]?(-?\d)[)}]?)?|[/()]|\S"
_SUPERSCRIPTS = str.maketrans("¹²³⁴⁻−µ\u2126", "1234--μΩ")
_CONNECTING_WORDS = ("per", "square", "cubic")
# Symbols that are more often a word or a variable, so that they never start a unit in prose.
_AMBIGUOUS_SYMBOLS = ("in", "B", "d", "t", "u", "S", "°")
# The only symbols with the prefixes hecto, deci and femto.
_RARELY_PREFIXED = ("hPa", "dm", "dL", "dl", "fm")
_EXPONENT = r"(?:\^(?:[-−]?\d|[({][-−]?\d[)}])|⁻?[¹²³⁴])"
_FACTOR = rf"(°? ?[^\W\d¹²³⁴_]+)(?![^\W\d¹²³⁴]|['’_]){_EXPONENT}?"
_JOINER = r" ?[·⋅*/] ?|-| per (?:square |cubic )?| "


class Unit(Struct, frozen=True):
    """An amount `x` of this unit is `x * factor + offset` in SI base units."""

    factor: Fraction
    dimension: Dimension
    offset: Fraction = Fraction(0)


def get_multiplier(unit: str) -> int:
    """Return the value of a word such as "million" at the start of `unit`, or else 1."""
    return _MULTIPLIERS.get(unit.partition(" ")[0].lower(), 1)


@cache
def _index_definitions() -> tuple[dict[str, _Entry], dict[str, _Entry]]:
    """Return the entries by symbol and by lowercase name, with all prefixes."""
    symbols: dict[str, _Entry] = {}
    names: dict[str, _Entry] = {}

    def add_units(
        definitions: Sequence[UnitDefinition], symbol: str, name: str, *scales: Fraction | int
    ) -> None:
        for it in definitions:
            for text in (symbol + base for base in it.symbols.split()):
                if symbol not in ("h", "d", "f") or text in _RARELY_PREFIXED:
                    symbols[text] = it, scales
            for text in (name + base for base in it.names.split()):
                names[text] = names[f"{text}s"] = it, scales

    for (symbol, name), exponent in PREFIX_EXPONENTS.items():
        add_units(METRIC_UNITS, symbol, name, Fraction(10) ** exponent)
    for power, (letters, name) in enumerate(DATA_PREFIXES, 1):
        for letter in letters.split():
            add_units(DATA_UNITS, letter, name, 1000**power, 1024**power)
            add_units(DATA_UNITS, f"{letter}i", f"{name[:2]}bi", 1024**power)
    add_units((*METRIC_UNITS, *DATA_UNITS, *OTHER_UNITS), "", "", 1)
    # The calorie of nutrition is a kilocalorie.
    calorie = symbols["cal"][0], (1, 1, 1000)
    symbols["cal"] = names["calorie"] = names["calories"] = calorie
    return symbols, names


def _find_entry(word: str) -> _Entry | None:
    symbols, names = _index_definitions()
    word = word.translate(_SUPERSCRIPTS).replace(" ", "")
    return symbols.get(word) or names.get(word.lower())


def _match_factor(text: str, start: int) -> int:
    """Return the offset after the one unit and its exponent at `start`, or 0."""
    match = re.compile(_FACTOR).match(text, start)
    is_unit_word = match and match[1][0] != " " and match[1] not in _AMBIGUOUS_SYMBOLS
    return match.end() if match and is_unit_word and _find_entry(match[1]) else 0


def _match_group(text: str, start: int) -> int:
    """Return the offset after a product in parentheses at `start`, as in `J/(kg K)`, or 0."""
    match = re.compile(r"\(([^()]{3,40})\)").match(text, start)
    factors = re.split("[ ·⋅*]+", match[1]) if match else []
    is_product = factors[1:] and all(it and _match_factor(it, 0) == len(it) for it in factors)
    return match.end() if match and is_product else 0


def match_unit(text: str, start: int = 0) -> int:
    """Return the offset after the longest unit at `start`, or 0 if there is none."""
    has_power_word = text.startswith(("square ", "cubic "), start)
    end = _match_factor(text, text.index(" ", start) + 1 if has_power_word else start)
    while end and (joiner := re.compile(_JOINER).match(text, end)):
        following = _match_factor(text, joiner.end()) or _match_group(text, joiner.end())
        # After a space, a name or the left side of an equation starts the next phrase.
        symbol = re.compile(r"([^\W\d¹²³⁴]++)(?! ?[=≈])").match(text, joiner.end())
        is_symbol = symbol and symbol[1].translate(_SUPERSCRIPTS) in _index_definitions()[0]
        if not following or (joiner[0] == " " and not is_symbol):
            break
        end = following
    return end


def is_unit(text: str) -> bool:
    """Return whether every word of `text` names a unit."""
    words = re.findall(r"°?[^\W\d¹²³⁴]+", text)
    return all(_find_entry(word) or word in _CONNECTING_WORDS for word in words)


def _find_simple_unit(word: str, variant: int) -> Unit | None:
    if not (entry := _find_entry(word)):
        return None
    definition, scales = entry
    if definition.reference.startswith("["):
        reference = Unit(Fraction(1), ((definition.reference, Fraction(1)),))
    else:
        reference = find_unit(definition.reference, variant) or Unit(Fraction(1), ())
    factor, scale = (it[min(variant, len(it) - 1)] for it in (definition.factors, scales))
    size = Fraction(str(factor)) * Fraction(scale) * reference.factor
    return Unit(size, reference.dimension, Fraction(definition.offset))


@lru_cache(maxsize=1024)
def find_unit(text: str, variant: int = 0) -> Unit | None:
    """Return the unit, or None. `variant` selects among the conventions for a unit's size."""
    text = re.sub(r"\bsquare (\w+)", r"\1^2", re.sub(r"\bcubic (\w+)", r"\1^3", text))
    text = re.sub(r"⁻?[¹²³⁴]", r"^\g<0>", text).translate(_SUPERSCRIPTS)
    text = re.sub(r"(?:\bdegrees? |° )([CF])\w*", r"°\1", text)
    factors: list[tuple[Unit, int]] = []
    sign = 1
    for match in re.finditer(_TOKEN, text.replace("∘", "°").replace("^°", "°")):
        if match[0] in ("/", "per"):
            sign = -1
        elif match[0] not in "()·⋅*-":
            if not match[1] or not (unit := _find_simple_unit(match[1], variant)):
                return None
            factors.append((unit, sign * int(match[2] or 1)))
    if len(factors) == 1 and factors[0][1] == 1:
        return factors[0][0]
    factor = math.prod((unit.factor**power for unit, power in factors), start=Fraction(1))
    dimension = _combine_dimensions([(unit.dimension, power) for unit, power in factors])
    return Unit(factor, dimension) if factors else None


def _combine_dimensions(powers: list[tuple[Dimension, int | Fraction]]) -> Dimension:
    total: dict[str, Fraction] = Counter()  # type: ignore[assignment]
    for dimension, power in powers:
        for name, exponent in dimension:
            total[name] += exponent * power
    return tuple(sorted(item for item in total.items() if item[1]))


def collect_units(*roots: Expression) -> set[str]:
    return {node.unit for node in nodes.walk(*roots) if isinstance(node, nodes.Quantity)}


def convert_to_base_units(node: Expression, variant: int = 0) -> Expression:
    """A rewrite that replaces a quantity by its amount in SI base units."""
    if not isinstance(node, nodes.Quantity) or not (unit := find_unit(node.unit, variant)):
        return node
    scaled = nodes.Product((node.operand, nodes.Constant(unit.factor)))
    return nodes.Sum((scaled, nodes.Constant(unit.offset))) if unit.offset else scaled


def convert_as_difference(node: Expression) -> Expression:
    """Like `convert_to_base_units`, but a temperature is a difference and has no offset."""
    converted = convert_to_base_units(node)
    return (
        converted.operands[0]
        if converted is not node and isinstance(converted, nodes.Sum)
        else converted
    )


def compute_dimension(node: Expression, *, has_pure_numbers: bool = False) -> Dimension | None:
    """Return the dimension of `node`, or None if a factor's unit is unknown or may be omitted.

    With `has_pure_numbers`, no unit is omitted after a number.
    """
    compute = partial(compute_dimension, has_pure_numbers=has_pure_numbers)
    match node:
        case nodes.Number() if has_pure_numbers:
            return ()
        case nodes.Quantity():
            unit = find_unit(node.unit)
            return unit.dimension if unit and not collect_units(node.operand) else None
        case nodes.Ambiguous():
            return compute(node.operands[0])
        case nodes.Symbol(name="π") | nodes.Quotient(nodes.Number(), nodes.Number("2" | "3")):
            return ()
        case nodes.Sum() | nodes.Negation():
            dimensions = set(map(compute, nodes.get_children(node)))
            return dimensions.pop() if len(dimensions) == 1 else None
        case nodes.Product(operands=(mantissa, nodes.Quantity(nodes.Power()) as scale)) if (
            not collect_units(mantissa)
        ):
            return compute(scale)
        case nodes.Product():
            terms: list[tuple[Expression, int | Fraction]] = [(it, 1) for it in node.operands]
        case nodes.Quotient():
            terms = [(node.numerator, 1), (node.denominator, -1)]
        case nodes.Power(exponent=nodes.Number(digits)) if len(digits) < 4:
            terms = [(node.base, Fraction(digits))]
        case nodes.Call(function="sqrt"):
            terms = [(node.operands[0], Fraction(1, 2))]
        case _:
            return None
    powers = [(compute(term), power) for term, power in terms]
    known = [(dimension, power) for dimension, power in powers if dimension is not None]
    return _combine_dimensions(known) if len(known) == len(powers) else None


def format_dimension(dimension: Dimension) -> str:
    powers = (name.strip("[]") + (f"^{power}" if power != 1 else "") for name, power in dimension)
    return "·".join(powers) or "1"
