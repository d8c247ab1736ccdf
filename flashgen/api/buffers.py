"""Incremental checking of an editor's buffer. The caller decides where and when each note runs."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.checker.results import ClaimResult
from flashgen.core.line_index import LineIndex
from flashgen.core.source_text import SourceText
from flashgen.model.raw_note import RawNote
from flashgen.workspace.analysis import add_result, parse_file
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.discovery import find_collection_root
from flashgen.workspace.duplicates import report_conflicting_answers, report_duplicate_ids
from flashgen.workspace.note_analysis import NoteTask
from flashgen.workspace.report import Finding, Report

_FRONT_KEYS = frozenset({"question", "front", "cloze"})


class Span(NamedTuple):
    """Offsets into a buffer's text. `end` is exclusive."""

    start: int
    end: int

    def overlaps_span(self, other: "Span") -> bool:
        """Adjacent spans overlap too, so that a cursor at either end is in a span."""
        return self.start <= other.end and other.start <= self.end


class Buffer:
    """One version of the text of `path`, parsed. `tasks` has the notes that `results` lacks."""

    def __init__(self, path: Path, text: str, results: Iterable[NoteResult] = ()) -> None:
        self.path, self.text = path, text
        absolute = path.parent.resolve() / path.name
        data = text.encode("utf-8", "surrogatepass")
        root = find_collection_root(absolute.parent)
        previous = CheckedFile(Path(path.name), absolute, root, data, entries=list(results))
        self.file, self.notes = parse_file(previous, None)
        works = [note.work for note in self.notes]
        self.tasks = {it.content_key: it for it in works if isinstance(it, NoteTask)}
        self.results = {it.content_key: it for it in works if isinstance(it, NoteResult)}

    @cached_property
    def is_card_file(self) -> bool:
        """False for an unrelated file of the same format, such as a CI configuration."""
        source_format = self.file.source_format
        keys = (key for note in self.notes for key in note.raw_note.node.items[::2])
        return (
            not source_format.requires_cards  # such a format reports nothing on other files
            or any(isinstance(key, SourceText) and key.value.lower() in _FRONT_KEYS for key in keys)
            or source_format.is_misnamed_source(self.file.data)
        )

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    def get_line_span(self, offset: int) -> Span:
        line, _ = self.lines.get_position(offset)
        start = self.lines.get_line_start(line)
        return Span(start, start + len(self.lines.get_line(line)))


class BufferReport:
    """The findings and claims of the notes of `buffer` that have a result, old or new."""

    def __init__(self, buffer: Buffer, new_results: Mapping[str, NoteResult]) -> None:
        self.buffer = buffer
        self.results = {**buffer.results, **new_results}
        self.file = replace(buffer.file, entries=[], findings=list(buffer.file.findings))
        self._raw_notes = []
        for note in buffer.notes:
            if result := self.results.get(note.work.content_key):
                add_result(self.file, note, result)
                self._raw_notes.append(note.raw_note)
        report_duplicate_ids([self.file])
        report_conflicting_answers([self.file])
        findings = Report([self.file]).findings if buffer.is_card_file else []
        self.findings = [finding for finding in findings if finding.path]

    def get_span(self, finding: Finding) -> Span:
        start = self.buffer.lines.get_offset(finding.line, finding.column)
        return Span(start, self.buffer.lines.get_offset(finding.end_line, finding.end_column))

    def find_findings(self, span: Span) -> list[Finding]:
        return [finding for finding in self.findings if self.get_span(finding).overlaps_span(span)]

    def find_claims(self, span: Span) -> Iterator[tuple[Span, ClaimResult]]:
        """Yield the claims whose right side overlaps `span`, each with the span of that side."""
        for entry in self.file.entries:
            for claim in entry.decode_report().claims:
                start, end = (
                    self.buffer.lines.get_offset(self.file.get_file_line(entry, line), column)
                    for line, column in ((claim.line, claim.column), claim.end_position)
                )
                if span.overlaps_span(Span(start, end)):
                    yield Span(start, end), claim

    def find_raw_note(self, finding: Finding) -> RawNote | None:
        """Return the note that `finding` is about. Its id need not be unique."""
        pairs = zip(self.file.entries, self._raw_notes, strict=True)
        notes = [raw for it, raw in pairs if it.id == finding.card and it.line <= finding.line]
        return notes[-1] if notes else None
