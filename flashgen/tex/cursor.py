"""Sequential access to math-mode siblings, for the renderers."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from flashgen.core import limits
from flashgen.tex.commands import Font
from flashgen.tex.environments import HORIZONTAL_RULES, ROW_SEPARATORS
from flashgen.tex.syntax import BLANK_TYPES, Characters, Command, TexNode, get_token

Cell = TypeVar("Cell")


class UnsupportedTexError(Exception):
    """The formula is malformed, too deep, or has a construct that the renderer lacks."""


class Cursor:
    """Yields nodes as TeX reads them: without spaces or comments, and one character at a time."""

    def __init__(self, nodes: Iterable[TexNode]) -> None:
        self._stack: list[TexNode] = []
        for node in nodes:
            if type(node) is Characters and len(node.text) > 1:
                for offset, character in enumerate(node.text, node.start):
                    self._stack.append(Characters(offset, offset + 1, character))
            elif type(node) not in BLANK_TYPES:
                self._stack.append(node)
        self.end = self._stack[-1].end if self._stack else 0
        self._stack.reverse()

    def peek(self) -> str:
        """Return the token of the next node, or the empty string at the end."""
        return get_token(self._stack[-1]) if self._stack else ""

    def take(self) -> TexNode:
        return self._stack.pop()

    def skip_to(self, offset: int) -> None:
        while self._stack and self._stack[-1].start < offset:
            self._stack.pop()


class TexReader:
    """The state and the syntax that the readers of the terminal and of MathML share."""

    def __init__(self, tex: str) -> None:
        self.tex = tex
        self.font = Font.DEFAULT
        self.cursor = Cursor(())
        self.depth = 0

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > limits.MAX_FORMULA_DEPTH:
            raise UnsupportedTexError

    def take_right_delimiter(self) -> str:
        if self.cursor.peek() != r"\right":
            raise UnsupportedTexError
        return get_delimiter_token(self.cursor.take())

    def _read_cells(self, read_cell: Callable[[int], Cell]) -> tuple[list[list[Cell]], set[int]]:
        """Return a table's rows, and the indexes of those with a rule above them.

        `read_cell` takes the column index. A final row separator starts no row.
        """
        rows: list[list[Cell]] = [[]]
        rule_indexes = set()
        while True:
            while not rows[-1] and self.cursor.peek() in HORIZONTAL_RULES:
                self.cursor.take()
                rule_indexes.add(len(rows) - 1)
            if not self.cursor.peek() and rows[1:] and not rows[-1]:
                return rows[:-1], rule_indexes
            rows[-1].append(read_cell(len(rows[-1])))
            if self.cursor.peek() in ROW_SEPARATORS:
                rows.append([])
            elif self.cursor.peek() != "&":
                return rows, rule_indexes
            self.cursor.take()


def get_delimiter_token(command: TexNode) -> str:
    r"""Return the argument of a command such as `\left` or `\big`."""
    if not isinstance(command, Command) or not command.arguments:
        raise UnsupportedTexError
    return "".join(map(get_token, command.arguments[0].children))
