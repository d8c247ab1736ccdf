"""hashcards: `Q:` and `A:`, or `C:` with `[deletions]`. One dialect adds `P:` and `S:`."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from flashgen.core.strings import splice, substitute
from flashgen.formats.markdown.document import Document, Segment
from flashgen.formats.markdown.fields import format_cloze, has_cloze
from flashgen.formats.markdown.masking import replace_unmasked
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    ImportItem,
    format_excerpt,
    make_syntax_error,
)

_MARKER = re.compile(r"([QACPS])[:：](?!:)[ \t]*")
_PAIR = re.compile(r"(?m)^(?:Q[:：](?=(?:.*\n){1,40}?A[:：])|P:(?=(?:.*\n){1,40}?S:)|C:(?!\\))")
_CLOZE_START = re.compile(r"(?:.|\n(?!\n))*?(?:\[|\{\{c\d+:)")
_ANSWER_MARKERS = {"Q": "A", "P": "S"}
_DELETION = re.compile(r"(?<!!)\[((?:[^\[\]]|!\[[^\[\]]*\])+)\](?!\(https?:)")
_ESCAPED = {"\\[": "\x04", "\\]": "\x05"}


class _Field(NamedTuple):
    marker: str  # empty for text outside any card
    start: int
    text_start: int
    end: int


def read_notes(document: Document) -> Iterator[ImportItem]:
    if not (document.is_format_forced or _matches_document(document)):
        return
    pending: _Field | None = None
    pending_line, question = 0, ""
    for field in [*_split_fields(document), _Field("", 0, 0, 0)]:
        text = document.text[field.text_start : field.end].strip()
        line = document.consume_range(field.start, field.end)
        if pending and field.marker == _ANSWER_MARKERS[pending.marker]:
            tags = document.get_section_tags(pending.start)
            yield ImportedNote(pending_line, question, text, tags=tags)
            pending = None
            continue
        if pending:
            message = f"this `{pending.marker}:` has no `{_ANSWER_MARKERS[pending.marker]}:`"
            yield make_syntax_error(pending_line, message)
        pending = field if field.marker in _ANSWER_MARKERS else None
        pending_line, question = line, text
        if field.marker == "C":
            tags = document.get_section_tags(field.start)
            yield ImportedNote(line, _convert_deletions(text), is_cloze=True, tags=tags)
        elif field.marker in ("A", "S"):
            yield make_syntax_error(line, f"this `{field.marker}:` follows no question")
        elif text and not pending:
            document.discarded_texts.append(text)
            yield ImportDiagnostic(line, f"{format_excerpt(text)} is outside any card")


def _matches_document(document: Document) -> bool:
    return any(
        match[0] != "C:" or _CLOZE_START.match(document.text, match.end(), match.end() + 1000)
        for match in _PAIR.finditer(document.masked)
    )


def _split_fields(document: Document) -> Iterator[_Field]:
    """A field ends at the next marker, `---` or section heading."""
    lines = document.nonblank_lines
    section_levels = _find_section_levels(document, lines)
    field: _Field | None = None
    opener = ""
    for line in lines:
        marker = _MARKER.match(line.masked)
        # `P:` and `S:` are not markers in hashcards itself, and `A:` may be one of several options.
        if marker and marker[1] == "S" and opener != "P":
            marker = None
        if marker and marker[1] == "P" and not _PAIR.match(document.masked, line.start):
            marker = None
        heading = document.headings.get(line.start)
        ends = line.masked.strip() == "---" or (heading and heading.level in section_levels)
        if field and (marker or ends):
            yield field
            field = None
        if marker:
            opener = marker[1]
            field = _Field(opener, line.start, line.start + marker.end(), line.end)
        elif field:
            field = _Field(field.marker, field.start, field.text_start, line.end)
        elif not ends and not heading:
            field = _Field("", line.start, line.start, line.end)
    if field:
        yield field


def _find_section_levels(document: Document, lines: list[Segment]) -> set[int]:
    """Return the levels of the headings before the first card, or directly before any card."""
    levels: set[int] = set()
    pending: set[int] = set()
    before_cards = True
    for line in lines:
        if heading := document.headings.get(line.start):
            pending.add(heading.level)
        elif line.masked.startswith(("Q:", "C:", "P:")):
            levels |= pending
            before_cards = False
        elif not before_cards and line.masked.strip() != "---":
            pending.clear()
    return levels


def _convert_deletions(text: str) -> str:
    """Brackets in a formula are math, unless the card has no others."""
    if has_cloze(text):
        return text
    for escaped, placeholder in _ESCAPED.items():
        text = substitute(re.escape(escaped), placeholder, text)
    numbers = count(1)
    marked = replace_unmasked(
        _DELETION, text, lambda _, hidden: _format_deletion(next(numbers), hidden)
    )
    if marked == text:
        ranges = (match.span() for match in _DELETION.finditer(text))
        marked = splice(
            text, ((i, j, format_cloze(next(numbers), text[i + 1 : j - 1])) for i, j in ranges)
        )
    for escaped, placeholder in _ESCAPED.items():
        marked = substitute(placeholder, escaped[1], marked)
    return marked


def _format_deletion(number: int, hidden: str) -> str:
    return format_cloze(number, replace_unmasked(re.compile("::"), hidden, lambda _: ":\\:"))
