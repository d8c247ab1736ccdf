r"""Translates the common notation of mhchem's `\ce` and `\pu` into plain TeX.

Anki has mhchem itself. The terminal and the preview render this translation.
"""

import re
from collections.abc import Iterator, Sequence

from flashgen.core.source_text import Edit, apply_edits
from flashgen.tex.commands import CHEMISTRY_COMMANDS, GREEK_LETTERS
from flashgen.tex.offsets import find_commands
from flashgen.tex.syntax import Characters, Command, Group, Space, TexNode
from flashgen.tex.text_mode import EmbeddedMath, split_embedded_math

_ARROWS = {
    "->": "rightarrow",
    "<-": "leftarrow",
    "<->": "leftrightarrow",
    **dict.fromkeys(("<=>", "<=>>", "<<=>", "<-->"), "rightleftharpoons"),
}
_SHARED_TOKENS = r"""
    (?P<script>[_^](?:-?\d++(?:[+-](?!\w))?|[+-]|[IVX]+|[a-zA-Z]))
  | (?P<braced_script>[_^](?=[{\\])) | (?P<letters>[a-zA-Z]+)"""
_FORMULA_TOKEN = re.compile(
    rf"""(?P<arrow><=>>|<<=>|<=>|<-->|<->|->|<-)(?P<label>\[)? | (?P<label_end>\]\[?)
  | (?<=\s)(?P<phase_arrow>[v^])(?=\s|\}}) | {_SHARED_TOKENS}
  | (?P<number>\d+) | (?P<charge>[+-])(?=[\s)\]}}]|\([a-z]+\))
  | (?P<bond>[-=\#]) | (?P<dot>[*.])""",
    re.VERBOSE,
)
_QUANTITY_TOKEN = re.compile(
    rf"""(?<=\d)[eE](?P<exponent>[+-]?\d+) | {_SHARED_TOKENS}
  | (?P<power>-?\d+) | (?P<dot>[*.])""",
    re.VERBOSE,
)


def expand_chemistry(tex: str) -> tuple[str, Sequence[int]]:
    """Return `tex` without mhchem's commands, and each character's offset in `tex`."""
    edits: list[Edit] = []
    end = 0
    for command in find_commands(tex):
        if command.name in CHEMISTRY_COMMANDS and command.arguments and command.start >= end:
            argument, end = command.arguments[0], command.end
            edits.append(Edit(command.start, argument.start, ""))
            edits += _Translator(tex, command.name == "pu").translate(argument)
    return apply_edits(tex, range(len(tex)), edits) if edits else (tex, range(len(tex)))


class _Translator:
    def __init__(self, tex: str, is_quantity: bool) -> None:
        self.tex = tex
        self.pattern = _QUANTITY_TOKEN if is_quantity else _FORMULA_TOKEN
        self.position = 0
        self.follows_symbol = False  # after an element or unit, a number is a script
        self.is_in_label = False

    def translate(self, group: Group) -> Iterator[Edit]:
        """Nested groups do not interrupt the notation, since a cloze leaves one."""
        for item in split_embedded_math(group.children):
            if isinstance(item, EmbeddedMath):
                yield Edit(item.opener.start, item.opener.end, "{")
                if item.closer:
                    yield Edit(item.closer.start, item.closer.end, "}")
            elif item.end > self.position:
                yield from self._translate_node(item)

    def _translate_node(self, node: TexNode) -> Iterator[Edit]:
        start = max(node.start, self.position)
        if isinstance(node, Group):
            if self.tex[start - 1] not in "^_":
                yield from self.translate(node)
        elif isinstance(node, Command):
            self.follows_symbol = node.name in GREEK_LETTERS
        elif isinstance(node, Space):
            self.follows_symbol = False
            if self.tex[start - 1].isalnum() and self.tex[node.end : node.end + 1].isalnum():
                yield Edit(start, node.end, "\\ ")
        elif token := self.pattern.match(self.tex, start):
            self.position = token.end()
            yield Edit(start, token.end(), self._translate_token(token))
        elif isinstance(node, Characters):
            self.follows_symbol = node.text == ")"

    def _translate_token(self, token: re.Match[str]) -> str:
        kind, text, followed_symbol = token.lastgroup, token[0], self.follows_symbol
        self.follows_symbol = kind in ("letters", "label_end", "script", "braced_script") or (
            followed_symbol and kind == "number"
        )
        match kind:
            case "letters":
                return "".join(rf"\mathrm{{{letter}}}" for letter in text)
            case "script":
                return rf"{'' if followed_symbol else '{}'}{text[0]}{{\mathrm{{{text[1:]}}}}}"
            case "braced_script":
                return text if followed_symbol else "{}" + text
            case "number" if followed_symbol:
                return f"_{{{text}}}"
            case "charge" | "power" if followed_symbol:
                return f"^{{{text}}}"
            case "bond" if followed_symbol:
                return r"\mathord{\equiv}" if text == "#" else rf"\mathord{{{text}}}"
            case "dot" if followed_symbol or text == "*":
                return r"\cdot "
            case "exponent":
                return rf"\times 10^{{{token[kind]}}}"
            case "phase_arrow":
                return r"\downarrow " if text == "v" else r"\uparrow "
            case "arrow":
                return rf"\{_ARROWS[text]} "
            case "label":
                self.is_in_label = True
                return rf"\x{_ARROWS[token['arrow']]}{{"
            case "label_end" if self.is_in_label:
                self.is_in_label, self.follows_symbol = text == "][", False
                return "," if self.is_in_label else "}"
        return text
