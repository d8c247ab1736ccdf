"""Converts the TeX tree to a layout tree: groups, scripts, brackets, text and tables.

`commands.py` converts the commands that take arguments.
"""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from flashgen.render.terminal import fonts, symbols
from flashgen.render.terminal.layout_tree import (
    HIGHLIGHT_END,
    HIGHLIGHT_START,
    Atom,
    Binomial,
    Fenced,
    Fraction,
    Grid,
    Kind,
    Node,
    Row,
    Scripts,
    get_text,
    is_atom,
)
from flashgen.tex.commands import Font
from flashgen.tex.cursor import Cursor, TexReader, UnsupportedTexError
from flashgen.tex.environments import ROW_SEPARATORS, TableLayout, get_table_layout
from flashgen.tex.syntax import Characters, Command, Environment, Group, TexNode, get_token
from flashgen.tex.text_mode import EmbeddedMath, split_embedded_math

_NUMBER = re.compile(
    # A bare comma separates thousands unless it could separate list items, as in (1,100).
    r"(?:(?<![,(\[{])\d{1,3}(?:,\d{3})++(?!,?\d)|\d+(?:(?:\{,\}|,\\!)\d+|,0\d\d(?!\d))*)(?:\.\d+)?"
)
_SIMPLE_INDEX = re.compile(r"\s*(?:\w|\{-?(?:\d+|\w)\})")
_LETTERS = re.compile("[a-zA-Z]+")
_ROW_TERMINATORS = {"", "}", "&", "$", r"\)", r"\end", r"\right", *ROW_SEPARATORS}
_INFIXES: dict[str, Callable[[Row, Row], Node]] = {r"\over": Fraction, r"\choose": Binomial}
_BARS = (Atom("|"), Atom("‖"))
_EXPECTS_OPERAND = (Kind.BINARY, Kind.RELATION, Kind.OPEN, Kind.PUNCTUATION)

CommandReader = Callable[["Reader", Command], Row]


class Reader(TexReader):
    """Each `read_` method raises `UnsupportedTexError` on malformed or unsupported input."""

    def __init__(self, tex: str, highlighted: Collection[int], read_command: CommandReader) -> None:
        super().__init__(tex)
        self.highlighted = highlighted  # the start offsets of the groups to highlight
        self.read_command = read_command

    def read_nodes(self, nodes: Sequence[TexNode], layout: TableLayout | None = None) -> Row:
        """Read all of `nodes`, as a table if `layout` is given and otherwise as one row."""
        outer_cursor, self.cursor = self.cursor, Cursor(nodes)
        row = self._read_table(layout) if layout else self.read_row()
        if self.cursor.peek():
            raise UnsupportedTexError
        self.cursor = outer_cursor
        return row

    def read_row(self) -> Row:
        r"""Read from the cursor to the end of the cell, or to `\right`."""
        depth, font, cursor = self.depth, self.font, self.cursor
        self._descend()
        nodes: list[Node] = []
        open_indexes: list[int] = []  # in `nodes`, of the brackets that are still open
        while (token := cursor.peek()) not in _ROW_TERMINATORS:
            if token in _INFIXES:
                cursor.take()
                nodes = [_INFIXES[token](tuple(nodes), self.read_row())]
                break
            base = () if token in "^_" else self._read_base(cursor.take())
            if len(base) == 1 and token != "{" and isinstance(base[0], Atom):
                base = self._match_bracket(base[0], nodes, open_indexes)
            nodes += self._attach_scripts(base)
        self.depth, self.font = depth, font
        return tuple(nodes)

    def _match_bracket(self, atom: Atom, nodes: list[Node], open_indexes: list[int]) -> Row:
        """Return `atom`, or if it closes a bracket, the pair with its content from `nodes`."""
        is_closing = atom.kind is Kind.CLOSE and atom.text != "."
        if atom in _BARS:
            follows_operand = bool(open_indexes) and not is_atom(nodes[-1], *_EXPECTS_OPERAND)
            is_closing = (
                follows_operand
                and nodes[open_indexes[-1]] == atom
                and open_indexes[-1] < len(nodes) - 1
            )
        while (
            is_closing and atom not in _BARS and open_indexes and nodes[open_indexes[-1]] in _BARS
        ):
            open_indexes.pop()  # as in P(A|B)
            self.depth -= 1
        if is_closing and open_indexes:
            start = open_indexes.pop()
            self.depth -= 1
            left, *body = nodes[start:]
            del nodes[start:]
            return (Fenced(get_text(left), tuple(body), atom.text),)
        if (atom.kind is Kind.OPEN or atom in _BARS) and self.cursor.peek() not in ("^", "_", "'"):
            open_indexes.append(len(nodes))
            self._descend()
        return (atom,)

    def _attach_scripts(self, base: Row) -> Row:
        scripts: dict[str, Row] = {}
        primes: Row = ()
        while (token := self.cursor.peek()) in ("^", "_", "'", r"\limits", r"\nolimits"):
            mark = self.cursor.take()
            if token in scripts:
                raise UnsupportedTexError
            if token == "'":
                primes += (Atom("′"),)
            elif token in "^_":
                # The bold of `\mathbf{x_1}` is meant for the x.
                is_index = self.font == Font.BOLD and _SIMPLE_INDEX.match(self.tex, mark.end)
                scripts[token] = self.read_next_argument(Font.DEFAULT if is_index else None)
        below, above = scripts.get("_", ()), primes + scripts.get("^", ())
        if not below and not above:
            return base
        # As in print, `{a+b}^2` shows the exponent on the b.
        start = 0 if not base or is_atom(base[-1], Kind.MARKER) else len(base) - 1
        return (*base[:start], Scripts(base[start:], below, above))

    def read_next_argument(self, font: Font | None = None) -> Row:
        """Read the next node at the cursor as an argument."""
        if self.cursor.peek() in _ROW_TERMINATORS or self.cursor.peek() in "^_":
            raise UnsupportedTexError
        return self.read_argument(self.cursor.take(), font)

    def read_argument(self, node: TexNode | None, font: Font | None = None) -> Row:
        """An absent optional argument, None, is an empty row."""
        if isinstance(node, Group) and not node.is_delimited:
            node = node.children[0]
        outer_font, self.font = self.font, font or self.font
        if isinstance(node, Group):
            row = self._highlight_group(self._read_content(node), node)
        else:
            self._descend()
            row = self._read_token(node) if node else ()
            self.depth -= 1
        self.font = outer_font
        return row

    def _read_content(self, node: Group | Environment, layout: TableLayout | None = None) -> Row:
        if not node.is_closed:
            raise UnsupportedTexError
        return self.read_nodes(node.children, layout)

    def _read_base(self, node: TexNode) -> Row:
        """Read `node`, and the rest of the number or upright word that it starts."""
        if isinstance(node, Group):
            row = self._read_content(node)
            if len(row) == 1 and is_atom(row[0], Kind.PUNCTUATION):
                row = (Atom(get_text(row[0])),)  # as in 3{,}5
            return self._highlight_group(row, node)
        if isinstance(node, Characters):
            pattern = _LETTERS if self.font == Font.UPRIGHT and node.text.isalpha() else _NUMBER
            if run := pattern.match(self.tex, node.start, self.cursor.end):
                self.cursor.skip_to(run.end())
                text = run[0].replace("{,}", ",").replace("\\!", "")
                if pattern is _LETTERS and len(text) > 1:
                    return (Atom(text, Kind.WORD),)
                return (Atom(fonts.convert_to_font(text, self.font)),)
        return self._read_token(node)

    def _read_token(self, node: TexNode) -> Row:
        if isinstance(node, Environment):
            return self._read_environment(node)
        if not isinstance(node, Command):
            text = get_token(node)
            return (symbols.CHARACTERS.get(text) or Atom(fonts.convert_to_font(text, self.font)),)
        atom = symbols.COMMANDS.get(node.name)
        if atom is None:
            return () if node.name in symbols.IGNORED else self.read_command(self, node)
        if atom.kind is Kind.ORDINARY:
            atom = Atom(fonts.convert_to_font(atom.text, self.font))
        return (atom, *(self.read_argument(node.arguments[0]) if node.arguments else ()))

    def _highlight_group(self, row: Row, group: Group) -> Row:
        if group.start not in self.highlighted:
            return row
        return (Atom(HIGHLIGHT_START, Kind.MARKER), *row, Atom(HIGHLIGHT_END, Kind.MARKER))

    def read_text(self, group: Group) -> Row:
        """Read a text-mode argument, in which spaces count and dollar signs delimit math."""
        if not group.is_delimited:
            return self.read_argument(group, Font.UPRIGHT)
        if not group.is_closed:
            raise UnsupportedTexError
        self._descend()
        nodes: list[Node] = []
        for kind, items in groupby(split_embedded_math(group.children), _classify_text_item):
            if kind == "word":
                word = "".join(item.text for item in items if isinstance(item, Characters))
                nodes.append(Atom(word, Kind.WORD))
            elif kind == "space":
                nodes.append(symbols.TEXT_SPACE)
            else:
                nodes += (node for item in items for node in self._read_text_item(item))
        self.depth -= 1
        return self._highlight_group(tuple(nodes), group)

    def _read_text_item(self, item: TexNode | EmbeddedMath) -> Row:
        if not isinstance(item, EmbeddedMath):
            return self.read_text(item) if isinstance(item, Group) else self._read_token(item)
        if item.closer is None:
            raise UnsupportedTexError
        return self.read_nodes(item.nodes)

    def _read_environment(self, environment: Environment) -> Row:
        layout = get_table_layout(environment)
        if layout is None:
            raise UnsupportedTexError
        if (layout.kind, layout.alignments) == ("aligned", "c"):
            layout = layout._replace(alignments="l")  # the terminal centres no equations
        row = self._read_content(environment, layout)
        return (Fenced(layout.left, row, layout.right),) if layout.left or layout.right else row

    def _read_table(self, layout: TableLayout) -> Row:
        rows, rules = self._read_cells(lambda _: self.read_row())
        if len(rows) > 1 and rows[-1] == [()]:
            rows.pop()
        alignments = layout.alignments
        if layout.kind == "aligned" and all(len(cells) == 1 for cells in rows):
            if len(rows) == 1:
                return rows[0][0]
            alignments = "c" if alignments == "c" else "l"
        cells = tuple(map(tuple, rows))
        return (Grid(layout.kind, cells, alignments, layout.vertical_rules, frozenset(rules)),)


def _classify_text_item(item: TexNode | EmbeddedMath) -> str:
    token = "$" if isinstance(item, EmbeddedMath) else get_token(item)
    return "space" if token in " ~" else "word" if isinstance(item, Characters) else "other"
