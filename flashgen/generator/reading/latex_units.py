r"""Converts the arguments of siunitx's commands, such as `\SI{3}{\kg}`, to a formula."""

import re
from collections.abc import Sequence

UNIT_COMMAND = re.compile(r"si|unit|ang|(?:SI|qty|num)(?:range|list|product)?")
_PREFIXES = {"giga": "G", "mega": "M", "kilo": "k", "centi": "c", "milli": "m", "nano": "n"}
_UNITS = {
    "metre": "m", "meter": "m", "gram": "g", "kilogram": "kg", "second": "s", "ampere": "A",
    "kelvin": "K", "mole": "mol", "hertz": "Hz", "newton": "N", "pascal": "Pa", "joule": "J",
    "watt": "W", "coulomb": "C", "volt": "V", "farad": "F", "tesla": "T", "litre": "L",
    "liter": "L", "hour": "h", "minute": "min", "electronvolt": "eV", "radian": "rad",
}  # fmt: skip
_SYMBOLS = {**{it: it for it in (*_UNITS.values(), "km", "cm", "mm", "nm", "ms")}, **_UNITS}
_POWERS = {"squared": 2, "cubed": 3}
_FACTOR = re.compile(
    rf"(?P<per>\\per)?(?:\\(?P<prefix>{'|'.join(_PREFIXES)}))?\\(?P<unit>[a-zA-Z]+)"
    rf"(?:\\(?P<power>{'|'.join(_POWERS)}))?"
)
_LITERAL_UNIT = re.compile(r"(?:[a-zA-Z/.~]|\^\d|\^\{-?\d\})+")
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)(?:[eE]\+?(-?\d+))?")


def format_quantity(name: str, arguments: Sequence[str]) -> str | None:
    """Return the TeX of command `name`, or None if any part of it has no known translation."""
    if name in ("SI", "qty") and len(arguments) == 2:
        number, unit = _format_number(arguments[0]), _format_unit(arguments[1])
        return rf"{number}\,{unit}" if number and unit else None
    if name in ("si", "unit") and len(arguments) == 1:
        return _format_unit(arguments[0])
    return _format_number(arguments[0]) if name == "num" and len(arguments) == 1 else None


def _format_number(text: str) -> str | None:
    if not (match := _NUMBER.fullmatch(text.strip())):
        return None
    return rf"{match[1]} \times 10^{{{match[2]}}}" if match[2] else match[1]


def _format_unit(text: str) -> str | None:
    if _LITERAL_UNIT.fullmatch(text):
        return r"\mathrm{" + re.sub(r"[.~]", r"\\,", text) + "}"
    text = "".join(text.split())
    factors = list(_FACTOR.finditer(text))
    if not factors or _FACTOR.sub("", text) or any(it["unit"] not in _SYMBOLS for it in factors):
        return None
    return r"\mathrm{" + r"\,".join(map(_format_factor, factors)) + "}"


def _format_factor(factor: re.Match[str]) -> str:
    symbol = _PREFIXES.get(factor["prefix"], "") + _SYMBOLS[factor["unit"]]
    exponent = _POWERS.get(factor["power"], 1) * (-1 if factor["per"] else 1)
    return symbol if exponent == 1 else f"{symbol}^{{{exponent}}}"
