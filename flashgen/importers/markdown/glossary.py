"""A card on each line: `term - definition`, or a question with its answer after it."""

import re
from collections.abc import Iterator

from flashgen.formats.markdown.document import LIST_MARKER, Document, Segment, is_blank
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    ImportItem,
    format_excerpt,
)

_TERM = rf"\s*+(?:{LIST_MARKER})?+(\S.{{0,200}}?)"
# The first separator that a line has counts, so that a definition may hold the others.
_ENTRY = re.compile(
    rf"{_TERM}"
    r"(?:[ \t]{1,20}(?:--?|[–—]|->|=>|→)[ \t]|—|(?<=[?？]) (?:[-–—] )?)\s*+(\S(?s:.*))"
)
_FORCED_ENTRY = re.compile(rf"{_TERM}(?::| =) \s*+(\S(?s:.*))")
_BOLD = re.compile(r"\A\*\*([^*]+)\*\*\Z")
_MAX_TERM_WORD_COUNT = 6


def matches_document(document: Document) -> bool:
    lines = _find_entry_lines(document)
    terms = [match[1] for line in lines if (match := _ENTRY.fullmatch(line.masked))]
    entry_count = sum(
        term[-1] in "?？" or len(term.split()) <= _MAX_TERM_WORD_COUNT for term in terms
    )
    return entry_count > 1 and 3 * entry_count >= 2 * len(lines)


def read_notes(document: Document) -> Iterator[ImportItem]:
    for segment in _find_entry_lines(document):
        line = document.consume_range(segment.start, segment.end)
        arguments = document.masked, segment.start, segment.end
        entry = _ENTRY.fullmatch(*arguments) or (
            document.is_format_forced and _FORCED_ENTRY.fullmatch(*arguments)
        )
        if entry:
            _, term, definition = document.get_groups(entry)
            tags = document.get_section_tags(segment.start)
            yield ImportedNote(line, _BOLD.sub(r"\1", term.strip()), definition, tags=tags)
        else:
            yield ImportDiagnostic(
                line, f"{format_excerpt(document.get_text(segment))} is not a `term - definition`"
            )


def _find_entry_lines(document: Document) -> list[Segment]:
    """Return the candidate lines, each with its indented continuation lines."""
    lines: list[Segment] = []
    for line in document.iter_lines():
        if is_blank(line) or line.start in document.headings or document.is_rule(line):
            continue
        if lines and line.masked[0].isspace() and not _ENTRY.fullmatch(line.masked):
            lines[-1] = document.get_segment(lines[-1].start, line.end)
        else:
            lines.append(line)
    return lines
