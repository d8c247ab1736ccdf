"""The drafts under some paths, and the decisions on them. Each decision is written at once."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from flashgen.core.diagnostic import Diagnostic, has_error
from flashgen.core.errors import FlashgenError
from flashgen.core.files import read_file, write_atomic
from flashgen.generator.draft_edits import accept_drafts, delete_draft, update_source_lines
from flashgen.model.note import Note
from flashgen.workspace.checked_file import CheckedFile, NoteResult


class PendingDraft(NamedTuple):
    file: CheckedFile
    index: int  # type: ignore[assignment]  # in `file.entries`

    @property
    def entry(self) -> NoteResult:
        return self.file.entries[self.index]

    @property
    def note(self) -> Note:
        return self.file.parse_note(self.index)

    @property
    def findings(self) -> list[Diagnostic]:
        return [finding for finding in self.file.findings if finding.card == self.entry.id]

    @property
    def has_errors(self) -> bool:
        return not self.entry.is_valid or has_error(self.findings)


class _Change(NamedTuple):
    path: Path
    old_data: bytes
    new_data: bytes | None  # None if the file was deleted


class ReviewQueue:
    def __init__(self, load_files: Callable[[], list[CheckedFile]]) -> None:
        """`load_files` must include the drafts."""
        self.files: list[CheckedFile] = []
        self.drafts: list[PendingDraft] = []
        self._load_files = load_files
        self._changes: list[_Change] = []
        self.reload_files()

    def reload_files(self) -> None:
        self.files = self._load_files()
        self.drafts = [
            PendingDraft(file, index)
            for file in self.files
            for index, entry in enumerate(file.entries)
            if entry.is_draft
        ]

    def accept_drafts(self, drafts: Iterable[PendingDraft]) -> int:
        """Accept those of `drafts` that have no error, and return their count."""
        indexes: dict[CheckedFile, list[int]] = {}
        for draft in drafts:
            if not draft.has_errors:
                indexes.setdefault(draft.file, []).append(draft.entry.source_index)
        for file, source_indexes in indexes.items():
            self._write_file(file, accept_drafts(file, source_indexes))
        self.reload_files()
        return sum(map(len, indexes.values()))

    def update_sources(self, sources: Mapping[str, str]) -> None:
        """Record the lines that the drafts' text has moved to. `sources` are by id."""
        for file in self.files:
            drafts = (entry for entry in file.drafts if entry.id in sources)
            by_index = {entry.source_index: sources[entry.id] for entry in drafts}
            if by_index and (data := update_source_lines(file, by_index)) != file.data:
                self._write_file(file, data)
        self.reload_files()

    def reject_draft(self, draft: PendingDraft) -> None:
        """Delete `draft`, and its file if nothing else is in it."""
        self._write_file(draft.file, delete_draft(draft.file, draft.entry.source_index))
        self.reload_files()

    def undo_decision(self) -> None:
        """Revert the last change to a file."""
        if not self._changes:
            raise FlashgenError("there is nothing to undo")
        path, old_data, new_data = self._changes[-1]
        _replace_content(path, new_data, old_data)
        self._changes.pop()
        self.reload_files()

    def _write_file(self, file: CheckedFile, data: bytes | None) -> None:
        if data is None and file.absolute.is_symlink():
            data = b"cards: []\n"  # deleting the link would leave the draft in its target
        _replace_content(file.absolute, file.data, data)
        self._changes.append(_Change(file.absolute, file.data, data))


def _replace_content(path: Path, expected: bytes | None, data: bytes | None) -> None:
    if (read_file(path) if path.exists() else None) != expected:
        raise FlashgenError(f"{path.name} has changed since it was read, so it was left as it is")
    if data is None:
        path.unlink()
    else:
        write_atomic(path.resolve(), data)
