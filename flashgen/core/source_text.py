"""Source text: decoding, the position of each character, and edits that preserve it."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

Anchor = tuple[int, int, int]  # an offset in the text, and its line and column

_UTF_16_BY_BOM = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class SourceText(Struct, frozen=True, array_like=True, tag=0):
    """Text with its position in the source. Lines and columns count from 1."""

    value: str
    line: int
    column: int
    # Empty when each line of the value starts at `column`, on consecutive lines.
    anchors: tuple[Anchor, ...] = ()

    def get_position(self, offset: int) -> tuple[int, int]:
        if self.anchors:
            index = max(bisect_right(self.anchors, (offset + 1,)) - 1, 0)
            start, line, column = self.anchors[index]
            return line, column + offset - start
        line_start = self.value.rfind("\n", 0, offset) + 1
        return self.line + self.value.count("\n", 0, line_start), self.column + offset - line_start

    def shift_lines(self, count: int) -> "SourceText":
        anchors = self.anchors and tuple((i, line + count, col) for i, line, col in self.anchors)
        return SourceText(self.value, self.line + count, self.column, anchors)

    def with_anchors(self) -> "SourceText":
        """Return the same text with anchors, so that `get_position` takes logarithmic time."""
        if self.anchors:
            return self
        starts = [0, *(match.end() for match in re.finditer("\n", self.value))]
        anchors = tuple((start, self.line + row, self.column) for row, start in enumerate(starts))
        return replace(self, anchors=anchors)

    def with_edits(self, edits: "Iterable[Edit]") -> "SourceText":
        """Return the text after `edits`. A replacement has the position of the text it replaces."""
        value, origin = apply_edits(self.value, range(len(self.value)), edits)
        old = self.with_anchors()
        anchors = tuple(
            (offset, *old.get_position(source))
            for offset, source in enumerate(origin)
            if offset == 0 or source != origin[offset - 1] + 1 or value[offset - 1].isspace()
        )
        return SourceText(value, self.line, self.column, anchors)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply_edits(text: str, origin: Sequence[int], edits: Iterable[Edit]) -> tuple[str, list[int]]:
    """Apply the sorted `edits` to `text` and to `origin`, each character's source offset."""
    pieces: list[str] = []
    sources: list[int] = []
    end_index = 0
    for start, end, replacement in edits:
        pieces += text[end_index:start], replacement
        sources += origin[end_index:start]
        if replacement:
            sources += [origin[start]] * (len(replacement) - 1)
            sources.append(origin[end - 1] if len(replacement) > 1 else origin[start])
        end_index = end
    return "".join(pieces) + text[end_index:], [*sources, *origin[end_index:]]


def get_encoding(data: bytes) -> str:
    """Follow YAML's rule. The codec keeps the BOM, so encoding again gives the same bytes."""
    return _UTF_16_BY_BOM.get(data[:2], "utf-8")


def decode_source(data: bytes, errors: str = "strict") -> str:
    """Return the text without its BOM, with line breaks only where an editor shows them."""
    text = data.decode(get_encoding(data), errors).removeprefix("\ufeff")
    for character in "\x85\u2028\u2029":  # these occur in pasted text, and libyaml breaks at them
        text = text.replace(character, " ")
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
