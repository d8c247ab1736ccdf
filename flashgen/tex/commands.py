"""The table of TeX commands and environments, loaded from `commands.txt`.

Command names have no backslash. The data file explains the letters of a signature.
"""

import re
import unicodedata
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple


class SymbolClass(StrEnum):
    """TeX's atom class, which determines the spacing around a symbol."""

    ORDINARY = "ordinary"
    BINARY = "binary"
    RELATION = "relation"
    LARGE_OPERATOR = "large operator"
    OPEN = "open"
    CLOSE = "close"
    PUNCTUATION = "punctuation"
    FUNCTION = "function"


class Font(StrEnum):
    DEFAULT = "default"
    UPRIGHT = "upright"
    BOLD = "bold"
    BOLD_ITALIC = "bold-italic"
    ITALIC = "italic"
    DOUBLE_STRUCK = "double-struck"
    SCRIPT = "script"
    FRAKTUR = "fraktur"
    SANS_SERIF = "sans-serif"
    MONOSPACE = "monospace"


class Symbol(NamedTuple):
    text: str
    symbol_class: SymbolClass


def _load_sections() -> dict[str, list[str]]:
    text = Path(__file__).with_suffix(".txt").read_text("utf-8")
    pieces = re.split(r"\n\[([a-z ]+)\]\n", text)
    return dict(zip(pieces[1::2], map(str.split, pieces[2::2]), strict=True))


_SECTIONS = _load_sections()


def _load_signatures(kind: str) -> dict[str, str]:
    return {
        name: heading.removeprefix(kind).strip()
        for heading, names in _SECTIONS.items()
        if heading.startswith(kind)
        for name in names
    }


def _load_values(heading: str) -> dict[str, str]:
    entries = (entry.partition(":") for entry in _SECTIONS.get(heading, ()))
    return {name: value for names, _, value in entries for name in names.split(",")}


# The data file omits whitespace, and the keywords that end an argument of `\root` and `\toggle`.
_UNLISTED_COMMANDS = (*" \t\n\xa0", "of", "endtoggle")
MATHJAX_SIGNATURES = _load_signatures("command") | dict.fromkeys(_UNLISTED_COMMANDS, "")
SIGNATURES = MATHJAX_SIGNATURES | _load_signatures("nonstandard")
ENVIRONMENT_SIGNATURES = _load_signatures("environment")
DELIMITERS = frozenset(_SECTIONS["delimiter"])  # source text: `(` and `\langle`
NEEDS_BRACES_AS_SCRIPT = frozenset(_SECTIONS["needs braces as a script"])
PACKAGES = frozenset(_SECTIONS["package"])

SYMBOLS = {
    name: Symbol(text, symbol_class)
    for symbol_class in SymbolClass
    for name, text in _load_values(f"symbol {symbol_class}").items()
} | {name: Symbol(name, SymbolClass.FUNCTION) for name in _SECTIONS["function"]}
GREEK_LETTERS = {
    name: text
    for name, (text, _) in SYMBOLS.items()
    if "Α" <= text <= "ϵ" and not name.endswith("ohm")  # the unit has the character of `\Omega`
}
FONTS = {name: Font(value) for name, value in _load_values("font").items()}
# Commands such as `\bf`, which apply to the rest of their group.
FONT_SWITCHES = {name: Font(value) for name, value in _load_values("font switch").items()}
ACCENTS = _load_values("accent")  # from a command to its canonical accent: `widehat` to `hat`
EXTENSIBLE_ARROWS = _load_values("extensible arrow")

# Commands whose only argument is text that they display unchanged, apart from its font.
TEXT_COMMANDS = frozenset(
    {"text", "textrm", "textbf", "textit", "textsf", "texttt", "textup", "textnormal"}
    | {"fbox", "hbox", "mbox"}
)
CHEMISTRY_COMMANDS = frozenset({"ce", "pu"})  # their argument has the syntax of mhchem
SPACING_COMMANDS = frozenset({"hspace", "mspace", "hskip", "mskip", "kern", "mkern"})
# Commands that change only the spacing or position of their argument.
TRANSPARENT_COMMANDS = frozenset(
    {"mathopen", "mathclose", "mathpunct", "mathinner", "smash", "vcenter", "cramped"}
    | {"mathclap", "mathllap", "mathrlap", "llap", "rlap", "mathmbox", "mathmakebox"}
)
# Commands that put their argument between two delimiters.
BRACKET_COMMANDS = {name: tuple(pair) for name, pair in _load_values("brackets").items()}
LENGTH_PATTERN = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)\s*(?:pt|em|ex|mu|px|mm|cm|in|pc)"


def get_symbol(name: str) -> str | None:
    r"""Return the text that `\name` displays: `α` for `alpha`, `≤` for `leq`, `sin` for `sin`."""
    symbol = SYMBOLS.get(name)
    return symbol.text if symbol else None


def get_signature(name: str) -> str:
    """Return the parameter letters of a command. An unknown command has none."""
    return SIGNATURES.get(name, "")


@lru_cache(maxsize=4096)
def apply_font(character: str, font: Font) -> str:
    """Return `character` in a Unicode mathematical alphabet, or unchanged if `font` lacks it."""
    style = font.upper().replace("BOLD-", "BOLD ")
    words = unicodedata.name(character, "").split()
    letter = " ".join(word for word in words if word not in ("GREEK", "LATIN", "LETTER", "LUNATE"))
    # Letters such as ℝ and ℭ predate the mathematical alphabets, and have shorter names.
    for family in (f"MATHEMATICAL {style}", style.replace("FRAKTUR", "BLACK-LETTER")):
        with suppress(KeyError):
            return unicodedata.lookup(f"{family} {letter}")
    return character
