"""A field or a formula as one line of plain text, for tasks that read a question as words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from flashgen.model.parts import Field, Math, Prose, flatten_clozes
from flashgen.tex import commands
from flashgen.tex.commands import SYMBOLS, SymbolClass
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import (
    Characters,
    Command,
    Environment,
    Group,
    Space,
    TexNode,
    skip_spaces,
    take_argument,
)

# Text, and the offset in the formula of its first character.
_Piece: TypeAlias = tuple[str, int]

_COMBINING_MARKS = {
    "hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308",
}  # fmt: skip
_SPACES = frozenset([",", ";", ":", " ", "\n", "quad", "qquad", "enspace", "thinspace"])
_SIZES = "left|right|middle|[bB]igg?[lrm]?"
_INVISIBLE = rf"{_SIZES}|\w+style|(?:no)?limits|!|hline|[hv]?phantom"
_BRACKETS = {"pmatrix": "()", "bmatrix": "[]", "vmatrix": "||", "cases": "{"}
_ATOM = re.compile(r"[\d.]+|[∂d√]?[^\W\d][\u0300-\u036f]*(?:[_^]\w+|!|')*|\w*\([^()]*\)(?:\^\w+)?")
_OPERAND_END = re.compile(r"[\w)\]}|‖!'%°∞\u0300-\u036f]")
_BINARY_SIGNS, _RELATION_SIGNS = (
    frozenset([*signs, *(it.text for it in SYMBOLS.values() if it.symbol_class is symbol_class)])
    for signs, symbol_class in (("+-", SymbolClass.BINARY), ("=<>", SymbolClass.RELATION))
)


class PlainText(NamedTuple):
    """`offsets` holds the field offset of each character of `text`, and of its end."""

    text: str
    offsets: list[int]


def flatten_field(field: Field, *, is_spaced: bool = True) -> PlainText:
    """Return the prose and the formulas of `field`, without the delimiters of the formulas."""
    pieces: list[str] = []
    offsets: list[int] = []
    for part in flatten_clozes(field.parts):
        if isinstance(part, Prose):
            pieces.append(part.text)
            offsets += range(part.start, part.start + len(part.text))
        elif isinstance(part, Math):
            for text, start in _Flattener(is_spaced).flatten_nodes(parse_tex(part.tex)):
                pieces.append(text)
                offsets += [part.get_source_span(start, start)[0]] * len(text)
    return PlainText("".join(pieces), [*offsets, len(field.text.value)])


@lru_cache(maxsize=256)
def flatten_tex(tex: str) -> str:
    r"""Return `\bar x=\frac{a+b}{c}` as `x̄ = (a + b)/c`."""
    return _join_pieces(_Flattener(is_spaced=True).flatten_nodes(parse_tex(tex)))


def _join_pieces(pieces: Sequence[_Piece]) -> str:
    return "".join([text for text, _ in pieces])


class _Flattener(NamedTuple):
    """With `is_spaced`, operators and commas determine the spaces. Otherwise the source does."""

    is_spaced: bool

    def flatten_nodes(self, children: Sequence[TexNode]) -> list[_Piece]:
        pieces: list[_Piece] = []
        nodes, index = list(children), 0
        while index < len(nodes):
            node = nodes[index]
            index += 1
            is_script = type(node) is Characters and node.text in "^_"
            if is_script and (taken := take_argument(nodes, index)):
                argument, remainder, index = taken
                nodes[index:index] = filter(None, [remainder])
                pieces += self._flatten_script(node.text, argument)  # type: ignore[union-attr]
            else:
                previous = pieces[-1][0] if pieces else ""
                following = nodes[min(skip_spaces(nodes, index), len(nodes) - 1)]
                pieces += [it for it in self._flatten_node(node, previous, following) if it[0]]
                if isinstance(node, Command) and node.name in SYMBOLS:
                    index = skip_spaces(nodes, index)
        return pieces

    def _flatten_node(self, node: TexNode, previous: str, following: TexNode) -> Iterator[_Piece]:
        if isinstance(node, Characters):
            if node.text.isalnum():
                yield " " * (self.is_spaced and _is_function_name(previous)), node.start
                yield from zip(node.text, range(node.start, node.end), strict=False)
            else:
                text = {"~": " ", "&": ""}.get(node.text, node.text)
                yield self._pad_symbol(text, previous), node.start
        elif isinstance(node, Group):
            is_decimal_comma = node.children == (Characters(node.start + 1, node.end - 1, ","),)
            flattener = _Flattener(is_spaced=False) if is_decimal_comma else self
            yield from flattener.flatten_nodes(node.children)
        elif isinstance(node, Command):
            yield from self._flatten_command(node, previous, following)
        elif isinstance(node, Environment):
            yield self._format_environment(node), node.start
        elif isinstance(node, Space) and not self.is_spaced:
            yield " ", node.start

    def _pad_symbol(self, text: str, previous: str) -> str:
        if not self.is_spaced:
            return text
        is_binary = text in _BINARY_SIGNS and _OPERAND_END.match(previous[-1:])
        if is_binary or (text in _RELATION_SIGNS and text != ":"):
            return f" {text} "
        return f"{text} " if text in (",", ";", ":") else text

    def _flatten_script(self, sign: str, argument: Group) -> list[_Piece]:
        text = self._format_group(argument)
        text = text if "," in text else text.replace(" ", "")
        if sign == "^" and text in ("∘", "′"):
            return [("°" if text == "∘" else "'", argument.start - 1)]
        is_simple = len(text) == 1 or text.isdigit() or (sign == "_" and text.isalpha())
        is_simple |= not self.is_spaced and text.lstrip("+-−").isdigit()
        return [(sign + (text if is_simple else f"({text})"), argument.start - 1)]

    def _flatten_command(
        self, node: Command, previous: str, following: TexNode
    ) -> Iterator[_Piece]:
        name, arguments = node.name, node.arguments
        next_text = following.text if isinstance(following, Characters) else ""
        if name in SYMBOLS or (name == "operatorname" and arguments):
            text = commands.get_symbol(name) or self._format_group(arguments[0])
            is_word = text.isalpha() and (len(text) > 1 or _is_function_name(previous))
            yield " " * (self.is_spaced and is_word and previous[-1:].isalnum()), node.start
            yield self._pad_symbol(text, previous), node.start
        elif name in _SPACES or name == "\\":
            is_in_number = name == "," and previous.isdigit() and re.fullmatch(r"\d{3}", next_text)
            yield "" if is_in_number else " ", node.start
        elif name in commands.TEXT_COMMANDS and arguments:
            yield from _Flattener(is_spaced=False).flatten_nodes(arguments[0].children)
        elif name.endswith("frac") and len(arguments) == 2:
            text = "/".join(map(self._format_operand, arguments))
            is_factor = self.is_spaced and (next_text.isalnum() or next_text == "(")
            yield f"({text})" if is_factor else " " * previous.isdigit() + text, node.start
        elif name.endswith("binom") and len(arguments) == 2:
            yield f"C({', '.join(map(self._format_group, arguments))})", node.start
        elif name == "sqrt" and arguments:
            degree = f"^{self._format_group(node.option)}" if node.option else ""
            yield f"{degree}√{self._format_operand(arguments[0])}", node.start
        elif (accent := commands.ACCENTS.get(name)) and arguments:
            text, accent = self._format_group(arguments[0]), accent.replace("overline", "bar")
            mark = _COMBINING_MARKS.get(accent, "")
            is_letter = len(text) == 1 or text[1:2] == "_"
            yield text[0] + mark + text[1:] if is_letter else f"{accent}({text})", node.start
        elif name in commands.BRACKET_COMMANDS and arguments:
            brackets = commands.BRACKET_COMMANDS[name]
            yield self._format_group(arguments[-1]).join(brackets), node.start
        elif re.fullmatch(_SIZES, name) and arguments:
            yield self._format_group(arguments[0]).strip("."), node.start
        elif not re.fullmatch(_INVISIBLE, name) and name not in commands.SPACING_COMMANDS:
            if arguments:
                yield " mod " * name.endswith("mod"), node.start
                yield from self.flatten_nodes(arguments[-1].children)
            elif name not in commands.FONT_SWITCHES:
                yield f"\\{name}" if name.isalpha() else name, node.start

    def _format_group(self, group: Group) -> str:
        return _join_pieces(self.flatten_nodes(group.children)).strip()

    def _format_operand(self, group: Group) -> str:
        text = self._format_group(group)
        return text if _ATOM.fullmatch(text) else f"({text})"

    def _format_environment(self, node: Environment) -> str:
        rows: list[list[list[TexNode]]] = [[[]]]
        for child in node.children:
            if isinstance(child, Command) and child.name == "\\":
                rows.append([[]])
            elif isinstance(child, Characters) and child.text == "&":
                rows[-1].append([])
            else:
                rows[-1][-1].append(child)
        is_table = node.name.endswith(("matrix", "array", "cases"))
        cells = [[_join_pieces(self.flatten_nodes(it)).strip() for it in row] for row in rows]
        lines = [(", " if is_table else " ").join(row) for row in cells if any(row)]
        brackets = _BRACKETS.get(node.name, "")
        return brackets[:1] + ("; " if is_table else " ").join(lines) + brackets[1:]


def _is_function_name(piece: str) -> bool:
    return piece == "∑" or (len(piece) > 1 and piece.isascii() and piece.isalpha())
