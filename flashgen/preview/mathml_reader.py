"""Converts the TeX tree to MathML: rows, scripts, text and tables.

`mathml_commands.py` converts the commands that take arguments.
"""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from flashgen.preview import mathml_tokens as tokens
from flashgen.preview.mathml_tokens import make_element, make_leaf, make_row
from flashgen.tex.commands import Font
from flashgen.tex.cursor import Cursor, TexReader, UnsupportedTexError
from flashgen.tex.environments import ROW_SEPARATORS, TableLayout, get_table_layout
from flashgen.tex.syntax import Characters, Command, Environment, Group, TexNode
from flashgen.tex.text_mode import EmbeddedMath, split_embedded_math

_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_ROW_TERMINATORS = {"", "&", r"\right", r"\of", *ROW_SEPARATORS}
_INFIX_DELIMITERS = {r"\choose": "()", r"\brace": "{}", r"\brack": "[]", r"\atop": "", r"\over": ""}
_SCRIPT_TAGS = {"_": "msub", "^": "msup", "_^": "msubsup"}
_LIMIT_TAGS = {"_": "munder", "^": "mover", "_^": "munderover"}

CommandReader = Callable[["Reader", Command], list[Element]]


def add_delimiters(left: str, content: list[Element], right: str) -> Element:
    opening = [make_leaf("mo", left, stretchy="true", form="prefix")] if left else []
    closing = [make_leaf("mo", right, stretchy="true", form="postfix")] if right else []
    return make_element("mrow", [*opening, *content, *closing])


class Reader(TexReader):
    def __init__(self, tex: str, read_command: CommandReader) -> None:
        super().__init__(tex)
        self.read_command = read_command

    def read_nodes(self, nodes: Sequence[TexNode]) -> list[Element]:
        outer_cursor, self.cursor = self.cursor, Cursor(nodes)
        row = self.read_row()
        while self.cursor.peek() in ROW_SEPARATORS:  # which MathJax ignores outside a table
            self.cursor.take()
            row += self.read_row()
        if self.cursor.peek():
            raise UnsupportedTexError
        self.cursor = outer_cursor
        return row

    def read_argument(self, node: TexNode, font: Font | None = None) -> Element:
        outer_font, self.font = self.font, font or self.font
        row = self.read_nodes(node.children) if isinstance(node, Group) else self._read_node(node)
        self.font = outer_font
        return make_row(row)

    def read_next_argument(self) -> Element:
        if self.cursor.peek() in _ROW_TERMINATORS:
            raise UnsupportedTexError
        self._descend()
        argument = self.read_argument(self.cursor.take())
        self.depth -= 1
        return argument

    def read_row(self, *leading: Element) -> list[Element]:
        r"""Read from the cursor to the end of the cell, or to `\right`."""
        self._descend()
        row, outer_font = list(leading), self.font
        while (token := self.cursor.peek()) not in _ROW_TERMINATORS:
            if token in ("^", "_", "'", "’", r"\limits", r"\nolimits"):
                row.append(self._attach_scripts(row.pop() if row else make_row([])))
                continue
            node = self.cursor.take()
            if token in _INFIX_DELIMITERS:
                tokens.set_operator_spacing(row)
                parts = make_row(row), make_row(self.read_row())
                row = [make_element("mfrac", parts, linethickness="0" * (token != r"\over"))]
                if delimiters := _INFIX_DELIMITERS[token]:
                    row = [add_delimiters(delimiters[0], row, delimiters[1])]
            elif token.isdigit() and (
                number := _NUMBER.match(self.tex, node.start, self.cursor.end)
            ):
                self.cursor.skip_to(number.end())
                row.append(tokens.make_number(number[0], self.font))
            else:
                row += self._read_node(node)
        tokens.set_operator_spacing(row)
        self.depth, self.font = self.depth - 1, outer_font
        return row

    def _read_node(self, node: TexNode) -> list[Element]:
        if type(node) is Characters and node.text != "~":
            return [tokens.make_character(node.text, self.font)]
        if isinstance(node, Command):
            return self.read_command(self, node)
        if isinstance(node, Environment):
            layout = get_table_layout(node)
            if layout is None:
                raise UnsupportedTexError
            is_small = "small" in node.name or "sub" in node.name
            return [self.read_table(node.children, layout, "small" * is_small)]
        if isinstance(node, Group):
            element = self.read_argument(node)
            if element.tag == "mo" and not element.get("function"):
                tokens.remove_spacing(element)  # as in `1{,}000`
            return [element]
        return [make_leaf("mtext", "\xa0")]

    def _attach_scripts(self, base: Element) -> Element:
        scripts: dict[str, Element] = {}
        prime_count = 0
        has_limits = bool(base.get("movablelimits")) or base.get("class") == "brace"
        while (token := self.cursor.peek()) in ("^", "_", "'", "’", r"\limits", r"\nolimits"):
            self.cursor.take()
            if token in "^_":
                scripts[token] = self.read_next_argument()
            elif token in "'’":
                prime_count += 1
            else:
                has_limits = token == r"\limits"
                base.set("movablelimits", "false" * (base.tag == "mo"))
        superscript = scripts.get("^")
        if superscript is not None and superscript.text == "′":
            prime_count += 1
            del scripts["^"]
        if prime_count:  # a font's prime is already small and raised
            primes = make_leaf(
                "mi", tokens.PRIMES[prime_count - 1 : prime_count] or "′" * prime_count
            )
            if "^" not in scripts:
                base = make_element("msub", [base, scripts.pop("_")]) if scripts else base
            base = make_row([base, primes])
        marks = "".join(mark for mark in "_^" if mark in scripts)
        if not marks:
            return base
        tag = (_LIMIT_TAGS if has_limits else _SCRIPT_TAGS)[marks]
        return make_element(tag, [base, *map(scripts.__getitem__, marks)])

    def read_text(self, group: Group, css_class: str = "") -> list[Element]:
        row: list[Element] = []
        items = split_embedded_math(group.children)
        for is_nested, run in groupby(items, lambda item: isinstance(item, Group | EmbeddedMath)):
            text = ""
            for item in run:
                if isinstance(item, EmbeddedMath):
                    row.append(make_row(self.read_nodes(item.nodes)))
                elif isinstance(item, Group):
                    row += self.read_text(item, css_class)
                elif isinstance(item, Characters):
                    text += item.text
                else:
                    text += item.name if isinstance(item, Command) else "\xa0"
            if not is_nested:
                row.append(make_leaf("mtext", text, **{"class": css_class}))
        return row

    def read_table(self, nodes: Sequence[TexNode], layout: TableLayout, css_class: str) -> Element:
        outer_cursor, self.cursor = self.cursor, Cursor(nodes)
        cells, rule_indexes = self._read_cells(lambda column: self._read_cell(layout, column))
        self.cursor = outer_cursor
        rows = []
        for index, row in enumerate(cells):
            rules = "top-rule" * (index in rule_indexes)
            rules += " bottom-rule" * (index + 1 == len(cells) in rule_indexes)
            rows.append(make_element("mtr", row, **{"class": rules.strip()}))
        table = make_element("mtable", rows, **{"class": css_class or layout.kind})
        return add_delimiters(layout.left, [table], layout.right)

    def _read_cell(self, layout: TableLayout, column: int) -> Element:
        # In `a &+ b`, the plus needs an operand on its left to be spaced as a binary operator.
        leading = [make_element("mi")] if column and layout.kind == "aligned" else []
        column_count = len(layout.alignments)
        css_class = layout.alignments[column % column_count]
        css_class += " left-rule" * (column in layout.vertical_rules)
        css_class += " right-rule" * (column + 1 == column_count in layout.vertical_rules)
        return make_element("mtd", self.read_row(*leading), **{"class": css_class})
