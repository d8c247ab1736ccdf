"""The offsets of code and block quotes in Markdown, according to the CommonMark parser."""

import re
from bisect import bisect_left, bisect_right
from typing import Any, NamedTuple

import pyromark

from flashgen.model.formula import CLOZE_OPENER

_QUOTE_MARKER = re.compile(r"^[ \t\d.)*+-]*>", re.MULTILINE)
# The content of a cloze is a Markdown document of its own, so a fence can touch its delimiters.
_CLOZE_FENCE_EDGE = re.compile(rf"{CLOZE_OPENER}(?=```|~~~)|(?:(?<=```)|(?<=~~~))\}}\}}")
# Cards have no raw HTML, and the renderer decides what is a link.
_IGNORED_SYNTAX = str.maketrans("<[\0", "???")


def has_structure_marker(text: str, start: int, end: int) -> bool:
    """Return False if `text[start:end]` can't open code or a quote, so the parser need not run."""
    piece = text[start:end]
    if "`" in piece or "~~~" in piece:
        return True
    return ">" in piece and bool(_QUOTE_MARKER.search(text, start, end))


class Code(NamedTuple):
    """A code span or fenced block. Its content is `text[inner_start:inner_end]`."""

    end: int
    inner_start: int
    inner_end: int


class MarkdownStructure:
    def __init__(self, text: str) -> None:
        self.code: dict[int, Code] = {}  # by start offset
        self._quote_starts: list[int] = []
        self._quote_ends: list[int] = []
        if has_structure_marker(text, 0, len(text)):
            # The parser reports byte offsets, so each character must be one byte.
            text = text.encode("ascii", "replace").decode().translate(_IGNORED_SYNTAX)
            self._parse_text(_CLOZE_FENCE_EDGE.sub(lambda edge: "\n" * len(edge[0]), text), 0)

    def get_quote_depth(self, offset: int) -> int:
        return bisect_right(self._quote_starts, offset) - bisect_left(self._quote_ends, offset + 1)

    def _parse_text(self, text: str, offset: int) -> None:
        events: Any = pyromark.events_with_range(text)
        for event, extent in events:
            start, end = extent["start"], extent["end"]
            match event:
                case {"Code": _}:
                    width = _count_delimiters(text[start:end])
                    self._add_code(offset, start, end, start + width, end - width)
                case {"Start": {"CodeBlock": {"Fenced": _}}}:
                    self._add_fence(text[start:end], offset + start)
                case {"Start": {"CodeBlock": "Indented"}}:
                    # Cards use indentation for working, which can hold formulas and code spans.
                    # One line that starts with a plain character is parsed as a paragraph.
                    self._parse_text("?" + text[start:end].replace("\n", " "), offset + start - 1)
                case {"Start": {"BlockQuote": _}}:
                    self._quote_starts.append(offset + start)
                case {"End": {"BlockQuote": _}}:
                    self._quote_ends.append(offset + end)

    def _add_code(self, offset: int, start: int, *offsets: int) -> None:
        self.code[offset + start] = Code(*(offset + value for value in offsets))

    def _add_fence(self, block: str, offset: int) -> None:
        first_break, last_break = block.find("\n"), block.rfind("\n")
        if first_break > 0:  # otherwise it is the last line, and the renderer shows it as text
            fence = block[: _count_delimiters(block)]
            is_closed = block[last_break:].lstrip("\n \t>").startswith(fence)
            self._add_code(
                offset, 0, len(block), first_break, last_break if is_closed else len(block)
            )


def _count_delimiters(code: str) -> int:
    return len(code) - len(code.lstrip(code[0]))
