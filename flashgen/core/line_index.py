"""Conversion between offsets in a file's text and positions. Lines and columns count from 1."""

from bisect import bisect_right
from io import StringIO
from itertools import accumulate, pairwise

from flashgen.core.source_text import Anchor, SourceText
from flashgen.core.tracked_text import get_first_offset, get_runs


class LineIndex:
    """The lines of `source`, which is a file's text with its BOM and line breaks unchanged."""

    def __init__(self, source: str) -> None:
        self.source = source
        # With the added character, a final line break is followed by a line too.
        *ends, _ = accumulate(map(len, StringIO(f"{source}.", newline="")))
        self.line_starts = [int(source.startswith("\ufeff")), *ends]

    def get_position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return (line, offset - self.line_starts[line - 1] + 1) if line else (1, 1)

    def get_line_start(self, line: int) -> int:
        return self.line_starts[min(line, len(self.line_starts)) - 1]

    def get_line(self, line: int) -> str:
        """Return the text of `line`, without the BOM or its line break."""
        end = self.line_starts[line] if line < len(self.line_starts) else None
        return self.source[self.get_line_start(line) : end].rstrip("\r\n")

    def get_offset(self, line: int, column: int) -> int:
        """Return the offset of a position, or of the nearest one in the text."""
        line = min(max(line, 1), len(self.line_starts))
        return self.get_line_start(line) + min(column - 1, len(self.get_line(line)))

    def make_source_text(self, text: str, default_offset: int) -> SourceText:
        """Characters that are not from the source have the position of the last one that is."""
        anchors: list[Anchor] = []
        runs = get_runs(text)
        last_offset = get_first_offset(text, default_offset)
        for (start, offset), (end, _) in pairwise([*runs, (len(text), None)]):
            if offset is None:
                position = self.get_position(last_offset)
                anchors += ((index, *position) for index in range(start, end))
                continue
            index, (line, column) = start, self.get_position(offset)
            anchors.append((index, line, column))
            while index := text.find("\n", index, end - 1) + 1:
                anchors.append((index, line := line + 1, 1))
            last_offset = offset + end - start - 1
        line, column = anchors[0][1:] if anchors else self.get_position(default_offset)
        return SourceText(str(text), line, column, tuple(anchors))
