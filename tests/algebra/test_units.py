"""The table of units, against pint, and finding a unit in text."""

import pint
import pytest

from flashgen.algebra import units
from flashgen.algebra.unit_table import DATA_UNITS, METRIC_UNITS, OTHER_UNITS

PINT_SPELLINGS = {
    "secs": "s", "mins": "min", "hrs": "h", "yrs": "year", "lbs": "lb", "°": "degree",
    "gramme": "g", "kilo": "kg", "AU": "au", "Torr": "torr", "decade": "10 year", "gauss": "1e-4 T",
    "acre": "4840 yd^2", "fathom": "6 ft", "furlong": "220 yd",
}  # fmt: skip
WORDS = [
    word
    for it in (*METRIC_UNITS, *DATA_UNITS, *OTHER_UNITS)
    for word in f"{it.symbols} {it.names}".split()
] + ["km", "μF", "kΩ", "hPa", "dL", "fm", "mAh", "MeV", "kcal", "GB", "KiB", "Mbps", "mebibytes"]


@pytest.fixture(scope="module")
def registry():
    return pint.UnitRegistry()


@pytest.mark.parametrize("word", WORDS)
def test_a_unit_agrees_with_pint(word, registry):
    size, _, name = PINT_SPELLINGS.get(word, word).rpartition(" ")
    expected = registry.Quantity(7 * float(size or 1), name).to_base_units()
    unit = units.find_unit(word)
    assert float(7 * unit.factor + unit.offset) == pytest.approx(expected.magnitude, 1e-9, 0)
    assert dict(unit.dimension) == dict(expected.dimensionality)


@pytest.mark.parametrize(
    ("word", "variant", "name"),
    [
        ("gallon", 1, "imperial_gallon"), ("pint", 1, "imperial_pint"), ("ton", 1, "tonne"),
        ("ton", 2, "long_ton"), ("barrel", 1, "oil_barrel"), ("barrel", 2, "imperial_barrel"),
        ("hp", 1, "metric_horsepower"), ("oz", 1, "troy_ounce"), ("mile", 1, "nautical_mile"),
        ("cal", 1, "cal_it"), ("MB", 1, "MiB"), ("year", 1, "common_year"),
    ],
)  # fmt: skip
def test_another_convention_agrees_with_pint(word, variant, name, registry):
    expected = registry.Quantity(1, name).to_base_units().magnitude
    assert float(units.find_unit(word, variant).factor) == pytest.approx(expected, 1e-9)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("m/s² at first", "m/s²"), ("J/(kg K), so", "J/(kg K)"), ("N m", "N m"),
        ("m long", "m"), ("kg m = 3", "kg"), ("square metres each", "square metres"),
        ("miles per hour", "miles per hour"), ("°C.", "°C"), ("in the box", ""), ("ms_1", ""),
        ("kW hours", "kW"), ("apples", ""),
    ],
)  # fmt: skip
def test_the_longest_unit_is_matched(text, expected):
    assert text[: units.match_unit(text)] == expected
