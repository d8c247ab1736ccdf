"""Each note's permanent identity, which its collection's lock stores."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from flashgen.core.errors import FlashgenError
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.cloze_slots import assign_slots
from flashgen.workspace.duplicates import report_duplicate_ids
from flashgen.workspace.external_ids import read_inherited_records
from flashgen.workspace.load import DEFAULT_OPTIONS, LoadOptions, load_sibling_files
from flashgen.workspace.lock import (
    LOCK_NAME,
    LockRecord,
    get_cloze_column,
    parse_lock,
    read_lock_bytes,
    set_basic_fingerprint,
    write_lock,
)


class Locks:
    """The locks of the collections of `files`. Changes stay in memory until `save`."""

    def __init__(self, files: Sequence[CheckedFile], options: LoadOptions = DEFAULT_OPTIONS):
        self.files, self.options = files, options
        self._read_data = {root: read_lock_bytes(root) for root in {file.root for file in files}}
        self.stored_records = {
            root: parse_lock(root, data) for root, data in sorted(self._read_data.items())
        }
        self.inherited_records = read_inherited_records(files, self.stored_records)
        self.records = {
            root: self.inherited_records[root] | records
            for root, records in self.stored_records.items()
        }

    @cached_property
    def sibling_files(self) -> list[CheckedFile]:
        return load_sibling_files(self.files, self.options)

    def report_ids_in_sibling_files(self) -> None:
        """A note that is new to its file could be a copy of one in a file that was not named."""
        if any(map(self._has_new_note, self.files)) and self.sibling_files:
            report_duplicate_ids([*self.sibling_files, *self.files])

    def identify_note(
        self, file: CheckedFile, entry: NoteResult
    ) -> tuple[LockRecord, tuple[str, ...]]:
        """Return the note's record, and its cards' names: `b1`, `b2`, or `c` and a slot."""
        records = self.records[file.root]
        record = records.get(entry.id)
        if record is None:
            moved = self._pop_moved_record(file.root, entry.id) if len(self.records) > 1 else None
            record = records[entry.id] = moved or LockRecord(entry.id, entry.new_key)
        if not entry.is_cloze:
            return record, ("b1", "b2")[: len(entry.cards)]
        slots, clozes = assign_slots(
            get_cloze_column(record),
            entry.cards,
            lambda: file.parse_note(file.indexes[entry.id]).question.parts,
        )
        record = records[entry.id] = replace(record, clozes=clozes)
        return record, tuple(f"c{slots[number]}" for number, _ in entry.cards)

    def get_changed_roots(self) -> list[Path]:
        return [root for root in self.records if self.records[root] != self.stored_records[root]]

    def reject_concurrent_change(self) -> None:
        for root, data in self._read_data.items():
            if read_lock_bytes(root) != data:
                raise FlashgenError(f"{root / LOCK_NAME} changed after it was read. Run this again")

    def save(self) -> list[Path]:
        """Write the changed locks. Return the roots that had no lock before."""
        roots = self.get_changed_roots()
        new_roots = [root for root in roots if not (root / LOCK_NAME).exists()]
        for root in roots:
            write_lock(root, self._add_fingerprints(root))
            self.stored_records[root] = dict(self.records[root])
            self._read_data[root] = read_lock_bytes(root)
        return new_roots

    def _add_fingerprints(self, root: Path) -> dict[str, LockRecord]:
        """A basic note's fingerprint never makes a lock stale: it is saved with other changes."""
        records = dict(self.records[root])
        for entry in (entry for file in self.files if file.root == root for entry in file.entries):
            if entry.is_valid and not entry.is_cloze and entry.id in records:
                records[entry.id] = set_basic_fingerprint(records[entry.id], entry.cards[0][1])
        return records

    def _has_new_note(self, file: CheckedFile) -> bool:
        records = map(self.stored_records[file.root].get, (entry.id for entry in file.entries))
        return any(not record or not record.cards or record.file != file.name for record in records)

    def _pop_moved_record(self, root: Path, note_id: str) -> LockRecord | None:
        """A subdirectory that was built first has its own lock, which the note may have left."""
        for other in self._nested_roots[root]:
            if note_id in self.records[other] and (other, note_id) not in self._present_ids:
                return self.records[other].pop(note_id)
        return None

    @cached_property
    def _nested_roots(self) -> dict[Path, list[Path]]:
        roots = self.records
        return {a: [b for b in roots if a in b.parents or b in a.parents] for a in roots}

    @cached_property
    def _present_ids(self) -> set[tuple[Path, str]]:
        files = (*self.files, *self.sibling_files)
        return {(file.root, entry.id) for file in files for entry in file.entries}
