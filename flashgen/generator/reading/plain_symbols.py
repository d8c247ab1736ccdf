"""Rewrites the ASCII spellings of mathematical symbols as single characters."""

import re

from flashgen.tex.commands import SYMBOLS, SymbolClass

_SPELLINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<![\w|)])\|=(?!=)", "⊨"),
        (r"(?<![\w|)])\|-(?= )", "⊢"),
        (r"(?<=\S )/\\(?= \S)", "∧"),
        (r"(?<=\S )\\/(?= \S)", "∨"),
        (r"(?<=\S )(?:=/=|/=(?= 0))(?= \S)", "≠"),
        # A conjugate, since a factor of one letter needs no brackets.
        (r"(?<=\b[a-zA-Zψφ])\*(?=[(\[]-?[^\W\d][)\]])", "^∗"),
        # A closure or a positive part, where no second operand follows.
        (r"(?<=(?<![\w+])[A-Z])\+(?=$|[,.;)]| (?:[=⊂⊆∈]|[a-z]{2,}\b(?![(\[])))(?! tree)", "⁺"),
    )
)
_COMMAND = re.compile(r"(?<![\\\w:])\\([a-zA-Z]{2,20})(?![a-zA-Z{\\/.])")


def normalize_symbols(text: str) -> str:
    r"""A command outside a formula, such as `\in`, is a spelling too."""
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return _COMMAND.sub(_replace_command, text)


def _replace_command(command: re.Match[str]) -> str:
    symbol = SYMBOLS.get(command[1])
    is_character = symbol and symbol.symbol_class is not SymbolClass.FUNCTION
    return symbol.text if symbol and is_character else command[0]
