"""The definitions of the units of measurement. The tests compare each with pint's."""

import math
from typing import NamedTuple


class UnitDefinition(NamedTuple):
    """`symbols` and `names` are separated by spaces, and a name may have a plural `s`.

    The unit is `factors[0]` times `reference`, which is a product of other units or a base
    dimension in brackets. Any other factors are other conventions, such as the imperial gallon.
    """

    symbols: str
    names: str
    reference: str
    factors: tuple[str | float, ...] = ("1",)
    offset: str = "0"


# fmt: off
PREFIX_EXPONENTS = {
    ("T", "tera"): 12, ("G", "giga"): 9, ("M", "mega"): 6, ("k", "kilo"): 3, ("h", "hecto"): 2,
    ("d", "deci"): -1, ("c", "centi"): -2, ("m", "milli"): -3, ("μ", "micro"): -6,
    ("n", "nano"): -9, ("p", "pico"): -12, ("f", "femto"): -15,
}
DATA_PREFIXES = (("k K", "kilo"), ("M", "mega"), ("G", "giga"), ("T", "tera"), ("P", "peta"))
# These take the prefixes of `PREFIX_EXPONENTS`.
METRIC_UNITS = tuple(UnitDefinition(*it) for it in (
    ("m", "meter metre", "[length]"), ("g", "gram gramme", "[mass]", ("1/1000",)),
    ("s", "second", "[time]"), ("A", "ampere amp", "[current]"), ("K", "kelvin", "[temperature]"),
    ("mol", "mole", "[substance]"), ("rad", "radian", ""),
    ("Hz", "hertz", "/s", ("1", 2 * math.pi)), ("Bq", "becquerel", "/s"),
    ("N", "newton", "kg m/s^2"), ("Pa", "pascal", "N/m^2"), ("bar", "bar", "Pa", ("1e5",)),
    ("J", "joule", "N m"), ("W", "watt", "J/s"), ("Wh", "", "W h"),
    ("eV", "electronvolt", "J", ("1.602176634e-19",)),
    ("C", "coulomb", "A s"), ("Ah", "", "A h"), ("V", "volt", "J/C"), ("F", "farad", "C/V"),
    ("Ω", "ohm", "V/A"), ("Wb", "weber", "V s"), ("T", "tesla", "Wb/m^2"), ("H", "henry", "Wb/A"),
    ("L l", "liter litre", "m^3", ("1/1000",)), ("Gy", "", "J/kg"), ("Sv", "", "J/kg"),
    ("", "tonne", "kg", ("1000",)), ("", "siemens", "A/V"),
    ("cal", "calorie", "J", ("4.184", "4.1868")),
))
# These take `DATA_PREFIXES`, as powers of 1000 or of 1024.
DATA_UNITS = tuple(UnitDefinition(*it) for it in (
    ("B", "byte", "", ("8",)), ("bit", "bit", ""), ("bps", "", "/s"),
))
OTHER_UNITS = tuple(UnitDefinition(*it) for it in (
    ("sec secs", "", "s"), ("min mins", "minute", "s", ("60",)),
    ("h hr hrs", "hour", "min", ("60",)), ("d", "day", "h", ("24",)), ("", "week", "day", ("7",)),
    ("", "fortnight", "day", ("14",)), ("", "month", "day", ("30.4375",)),
    ("yr yrs", "year", "day", ("365.25", "365", "366")), ("", "decade", "year", ("10",)),
    ("", "century", "year", ("100",)),
    ("in", "inch inches", "cm", ("2.54",)), ("ft", "foot feet", "inch", ("12",)),
    ("yd", "yard", "ft", ("3",)), ("mi", "mile", "m", ("1609.344", "1852")),
    ("", "furlong", "yd", ("220",)), ("", "fathom", "ft", ("6",)), ("", "micron", "μm"),
    ("Å", "angstrom", "m", ("1e-10",)), ("AU", "", "m", ("149597870700",)),
    ("ly", "", "m", ("9460730472580800",)), ("", "parsec", "AU", (648_000 / math.pi,)),
    ("ha", "hectare", "m^2", ("1e4",)), ("", "acre", "yd^2", ("4840",)),
    ("cc", "", "cm^3"), ("gal", "gallon", "L", ("3.785411784", "4.54609")),
    ("qt", "quart", "gal", ("1/4",)), ("pt", "pint", "gal", ("1/8",)),
    ("", "cup", "gal", ("1/16",)), ("tbsp", "tablespoon", "mL", ("14.78676478125", "15")),
    ("tsp", "teaspoon", "tbsp", ("1/3",)),
    ("", "barrel", "L", ("119.240471196", "158.987294928", "163.65924")),
    ("", "kilo", "kg"), ("t", "", "tonne"), ("lb lbs", "pound", "kg", ("0.45359237",)),
    ("oz", "ounce", "g", ("28.349523125", "31.1034768")), ("", "stone", "lb", ("14",)),
    ("", "ton", "kg", ("907.18474", "1000", "1016.0469088")),
    ("u amu", "", "kg", ("1.66053906892e-27",)),
    ("mph", "", "m/h", ("1609.344",)), ("kph", "", "km/h"), ("", "knot", "m/h", ("1852",)),
    ("rpm", "", "/min", (2 * math.pi, "1")), ("° deg", "degree", "", (math.pi / 180,)),
    ("sr", "", ""), ("lbf", "", "N", ("4.4482216152605",)), ("", "dyne", "N", ("1e-5",)),
    ("atm", "atmosphere", "Pa", ("101325",)), ("psi", "", "lbf/inch^2"),
    ("mmHg", "", "Pa", ("133.322387415",)), ("Torr", "torr", "atm", ("1/760",)),
    ("", "erg", "J", ("1e-7",)), ("BTU Btu", "", "J", ("1055.056",)),
    ("hp", "horsepower", "W", ("745.69987158227", "735.49875", "746")),
    ("S", "", "siemens"), ("", "gauss", "T", ("1e-4",)), ("cd", "candela", "[luminosity]"),
    ("", "lumen", "cd"), ("", "lux", "cd/m^2"),
    ("°C degC", "celsius", "K", ("1",), "273.15"),
    ("°F degF", "fahrenheit", "K", ("5/9",), "45967/180"),
))
# fmt: on
