"""Finding the former id of a note whose `id:` line was deleted, by its content in the lock."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.anki.fields import render_note
from flashgen.core.errors import FlashgenError
from flashgen.templates.variants import VaryError
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.identity import Locks
from flashgen.workspace.lock import NONE, LockRecord, get_fingerprints
from flashgen.workspace.missing_ids import find_notes_without_id

_NoteIndex = tuple[CheckedFile, int]


class _Sides(NamedTuple):
    """Hashes of what a note shows and of what it hides. Both are None if the lock has neither."""

    shown: str | None
    hidden: frozenset[str] | None


def find_restored_ids(files: Sequence[CheckedFile], locks: Locks) -> dict[_NoteIndex, str]:
    """Return the former ids, by file and entry index. Raise if a former id is ambiguous."""
    restored_ids: dict[_NoteIndex, str] = {}
    for root in locks.stored_records:
        notes = [(it, n) for it in files if it.root == root for n in find_notes_without_id(it)]
        if orphans := notes and _find_orphaned_records(locks, root):
            restored_ids |= _IdMatcher(notes, orphans).find_ids()
    return restored_ids


def _find_orphaned_records(locks: Locks, root: Path) -> dict[str, LockRecord]:
    """Return the records of one lock whose id no note has."""
    files = [file for file in (*locks.files, *locks.sibling_files) if file.root == root]
    used_ids = {it.id for file in files for it in (*file.entries, *file.drafts) if it.has_id}
    return {k: record for k, record in locks.stored_records[root].items() if k not in used_ids}


class _IdMatcher:
    """Pairs notes without an id with orphaned records, by the strongest evidence first."""

    def __init__(self, notes: Sequence[_NoteIndex], orphans: dict[str, LockRecord]) -> None:
        self._entries = {(file, index): file.entries[index] for file, index in notes}
        self._orphans = orphans
        self._sides = {k: _get_sides(get_fingerprints(it.clozes)) for k, it in orphans.items()}
        self._ids: dict[_NoteIndex, str] = {}

    def find_ids(self) -> dict[_NoteIndex, str]:
        self._match_unchanged(lambda it: it.content_hash, self._compute_content_hash)
        self._match_unchanged(
            lambda record: self._sides[record.id],
            lambda note: _get_entry_sides(self._entries[note]),
        )
        for note, entry in list(self._entries.items()):
            if entry.id in self._orphans:  # the id was derived from the same question
                self._assign_id(note, entry.id)
        self._match_questions()
        self._reject_ambiguous_notes()
        return self._ids

    def _assign_id(self, note: _NoteIndex, note_id: str) -> None:
        self._ids[note] = note_id
        del self._entries[note], self._orphans[note_id]

    def _group_orphans(
        self, get_key: Callable[[LockRecord], Hashable]
    ) -> dict[Hashable, list[LockRecord]]:
        groups = defaultdict(list)
        for record in self._orphans.values():
            groups[get_key(record)].append(record)
        return groups

    def _match_unchanged(
        self,
        get_record_key: Callable[[LockRecord], Hashable],
        get_note_key: Callable[[_NoteIndex], Hashable],
    ) -> None:
        groups = self._group_orphans(get_record_key)
        for note, entry in list(self._entries.items()):
            if records := [it for it in groups[get_note_key(note)] if it.id in self._orphans]:
                ranks = [
                    (not it.cards, it.file != note[0].name, it.id != entry.id) for it in records
                ]
                self._assign_id(note, records[ranks.index(min(ranks))].id)

    def _compute_content_hash(self, note_index: _NoteIndex) -> str | None:
        file, index = note_index
        note = file.parse_note(index)
        if not note.vary:
            return render_note(note).hash
        # The id seeds the variants, so the content must be rendered for each candidate.
        for record in self._orphans.values():
            if record.cards and record.clozes == NONE:
                with suppress(VaryError):
                    if render_note(replace(note, id=record.id)).hash == record.content_hash:
                        return record.content_hash
        return None

    def _match_questions(self) -> None:
        """Pair a note and a record if they alone share a question, so only the answer changed."""
        groups = self._group_orphans(lambda record: self._sides[record.id].shown)
        notes_by_question = defaultdict(list)
        for note, entry in self._entries.items():
            notes_by_question[_get_entry_sides(entry).shown].append(note)
        for question, (note, *others) in notes_by_question.items():
            records = [it for it in groups[question] if it.cards] or groups[question]
            if len(records) == 1 and not others:
                old, new = self._sides[records[0].id], _get_entry_sides(self._entries[note])
                # With several clozes and all of them changed, the text may be a mere pattern.
                if old.hidden and new.hidden and (len(old.hidden) == 1 or old.hidden & new.hidden):
                    self._assign_id(note, records[0].id)

    def _reject_ambiguous_notes(self) -> None:
        """Raise if a note may be an edit of a record that this build would count as removed."""
        by_question = self._group_orphans(lambda it: it.cards and self._sides[it.id].shown)
        by_answer = self._group_orphans(
            lambda it: it.cards and (it.file, self._sides[it.id].hidden)
        )
        for (file, _), entry in self._entries.items():
            shown, hidden = _get_entry_sides(entry)
            records = by_question[shown] + by_answer[file.name, hidden]
            records += () if entry.is_cloze else by_answer[file.name, None]  # of an older lock
            if records:
                ids = " or ".join(dict.fromkeys(f"`id: {it.id}`" for it in records[:5]))
                raise FlashgenError(
                    f"{file.path}:{entry.line}: this card has no id, and may be an edit of a card "
                    f"that is gone. To keep that card's history, write {ids} into it. "
                    f"If it is a new card, write a new id, such as `id: {entry.id}`"
                )


def _get_entry_sides(entry: NoteResult) -> _Sides:
    return _get_sides(fingerprint for _, fingerprint in entry.cards)


def _get_sides(fingerprints: Iterable[str]) -> _Sides:
    parts = [fingerprint.split(".") for fingerprint in fingerprints]
    return _Sides(parts[0][-1], frozenset(it[0] for it in parts)) if parts else _Sides(None, None)
