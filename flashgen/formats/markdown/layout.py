"""Where the cards of a file are: which one a comment belongs to, and where one can be inserted."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache

from flashgen.core.line_index import LineIndex
from flashgen.core.tracked_text import get_first_offset, get_offset
from flashgen.formats.markdown.comments import Comment
from flashgen.formats.markdown.document import CARD_COMMENT, Document
from flashgen.formats.markdown.masking import CACHED_TEXT_COUNT, COMMENT, mask_field
from flashgen.model.imported_note import ImportedNote

# Text after one of these would be part of a table or a formula, or leave a fence unclosed.
_BLOCK_END = re.compile(r"(?:\$\$|```|~~~|\||--|==|\*\*\*|___|\\|\\end\{\w+\*?\}|^[\s>]*)\Z")
_BLOCK_ID = re.compile(r"\^(?<![^ ]\^)[a-zA-Z0-9-]+\Z")  # Obsidian requires it to end its line
_HEADING = re.compile(r"[ \t>]*#+[ \t]")  # links refer to a heading by its text


class CardLayout:
    """The ranges of `notes`, which are in source order and were consumed from `document`."""

    def __init__(self, notes: Sequence[ImportedNote], document: Document, lines: LineIndex):
        self._notes, self._lines = notes, lines
        self.starts = [
            get_first_offset(note.question, lines.get_line_start(note.line))
            if index and notes[index - 1].line == note.line
            else lines.get_line_start(note.line)
            for index, note in enumerate(notes)
        ]
        remaining = (
            document.text[line.start : line.end]
            for line in document.nonblank_lines
            if (text := line.masked.strip(f" \t>{COMMENT}")) and not CARD_COMMENT.match(text)
        )
        texts = (*remaining, *document.discarded_texts)
        self._prose_starts = sorted(get_first_offset(text.lstrip(), 0) for text in texts)

    def find_note_at(self, offset: int) -> int | None:
        """Return the index of the last note before `offset`, unless prose lies between them."""
        index = bisect_right(self.starts, offset) - 1
        if index < 0:
            return None
        first_offset = get_first_offset(self._notes[index].question, self.starts[index])
        prose_index = bisect_right(self._prose_starts, first_offset)
        return index if bisect_left(self._prose_starts, offset) <= prose_index else None

    def find_comment_owner(self, comment: Comment) -> int | None:
        """A comment that starts a paragraph belongs to the note directly below it, if any."""
        offset = get_first_offset(comment.opener, 0)
        owner = self.find_note_at(offset)
        if comment.is_own_line:
            line = self._lines.get_position(offset)[0]
            above = self._lines.source[self._lines.get_line_start(max(line - 1, 1)) : offset]
            index = bisect_right(self.starts, offset)
            is_above_note = index < len(self._notes) and (
                self._notes[index].line == line + comment.line_count
            )
            if is_above_note and (owner is None or not above.strip()):
                return index
        return owner

    def find_insertion_offset(self, index: int) -> int | None:
        """Return the end of the note's last line of text, where a comment changes no block."""
        note, source = self._notes[index], self._lines.source
        for text in (note.answer, note.question):
            for line in _list_masked_lines(str(text)):
                end = line.end()
                if text.endswith("\\", 0, end) and source[get_offset(text, end - 1) or 0] != "\\":
                    end -= 1  # a hard break that the conversion added
                position = _find_comment_position(line, end, str(text))
                if not position or (offset := get_offset(text, position - 1)) is None:
                    continue
                line_start = self._lines.get_line_start(self._lines.get_position(offset)[0])
                if self.find_note_at(offset) == index and not _HEADING.match(source, line_start):
                    return offset + 1
        return None


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _list_masked_lines(text: str) -> list[re.Match[str]]:
    """Return the lines of `text` that are not empty, from the last to the first."""
    return list(re.finditer(".+", mask_field(text)))[::-1]


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _find_comment_position(line: re.Match[str], end: int, text: str) -> int | None:
    """Return the index at which a comment can go in `line`, whose content ends at `end`."""
    start = line.start()
    if block_id := _BLOCK_ID.search(line[0], 0, end - start):
        end = start + max(block_id.start() - 1, 0)  # before its space
    return end if start < end and not _BLOCK_END.search(text[max(start, end - 40) : end]) else None
