"""Inserting an id into each valid note that lacks one."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from msgspec import Struct

from flashgen.core.errors import FlashgenError
from flashgen.core.files import read_file, write_atomic
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.id_index import (
    INDEX_NAME,
    IndexRecord,
    make_comment_id,
    make_index_record,
    read_index_bytes,
    update_index,
)
from flashgen.workspace.lock import enable_union_merge


class IdEdit(Struct, frozen=True):
    file: CheckedFile
    new_data: bytes | None  # None if the format can't insert the ids safely
    id_count: int

    def get_new_data(self) -> bytes:
        if self.new_data is None:
            raise FlashgenError(
                f"{self.file.path} was left unchanged: {self.file.source_format.id_refusal}"
            )
        return self.new_data


def find_notes_without_id(file: CheckedFile) -> list[int]:
    """Return the indexes of the valid notes that have no id."""
    return [index for index, it in enumerate(file.entries) if it.is_valid and not it.has_id]


def plan_id_edits(
    files: Sequence[CheckedFile],
    sibling_files: Sequence[CheckedFile],
    restored_ids: Mapping[tuple[CheckedFile, int], str],
) -> list[IdEdit]:
    """Return the edits to `files`, and to their collections' id indexes.

    `restored_ids` has the former ids, by file and entry index.
    """
    edits = []
    index_records: dict[Path, list[IndexRecord]] = defaultdict(list)
    for file, entries in _allocate_ids(files, sibling_files, restored_ids).items():
        writable_entries = {}
        # Replacing a hard-linked file would leave its other names with the old content.
        is_replaceable = os.access(file.absolute, os.W_OK) and file.absolute.stat().st_nlink == 1
        for note_id, entry in entries.items():
            if not (signature := entry.signature):
                writable_entries[note_id] = entry
                continue
            if signature.accepts_id and is_replaceable:
                writable_entries[make_comment_id(note_id)] = entry
            if note_id not in writable_entries:
                index_records[file.root].append(make_index_record(note_id, file.name, signature))
        if writable_entries:
            raw_notes = file.source_format.parse(file.data, file.absolute, file.root).raw_notes
            notes = {name: raw_notes[it.source_index] for name, it in writable_entries.items()}
            edits.append(IdEdit(file, file.source_format.insert_ids(file.data, notes), len(notes)))
    for root, records in index_records.items():
        absolute, data = root / INDEX_NAME, read_index_bytes(root)
        index_file = CheckedFile(Path(os.path.relpath(absolute)), absolute, root, data)
        # First, since a comment may refer to a record.
        edits.insert(0, IdEdit(index_file, update_index(root, data, records), len(records)))
    return edits


def _allocate_ids(
    files: Sequence[CheckedFile],
    sibling_files: Sequence[CheckedFile],
    restored_ids: Mapping[tuple[CheckedFile, int], str],
) -> dict[CheckedFile, dict[str, NoteResult]]:
    """Return the entries that have no id, by file and by their new id."""
    all_entries = [it for file in (*files, *sibling_files) for it in (*file.entries, *file.drafts)]
    used_ids = {entry.id for entry in all_entries if entry.has_id or entry.has_former_id}
    used_ids.update(restored_ids.values())
    suffixes = count(2)
    allocated: dict[CheckedFile, dict[str, NoteResult]] = defaultdict(dict)
    for file in files:
        for index in find_notes_without_id(file):
            entry = file.entries[index]
            if not (
                note_id := entry.id if entry.has_former_id else restored_ids.get((file, index))
            ):
                note_id = base_id = entry.new_key if entry.signature else entry.id
                # An imported note has its key under the id that is derived from its question.
                is_used = entry.id in used_ids
                while is_used or note_id in used_ids:
                    note_id, is_used = f"{base_id}-{next(suffixes)}", False
                    note_id = make_comment_id(note_id) if entry.signature else note_id
                used_ids.add(note_id)
            allocated[file][note_id] = entry
    return allocated


def apply_id_edit(edit: IdEdit) -> None:
    file = edit.file
    is_index = file.absolute == file.root / INDEX_NAME
    data = read_index_bytes(file.root) if is_index else read_file(file.absolute)
    if data not in (file.data, edit.new_data):
        raise FlashgenError(f"{file.path} changed after it was read. Run this again")
    try:
        write_atomic(file.absolute if is_index else file.absolute.resolve(), edit.get_new_data())
    except OSError as error:
        error.filename = str(file.path)
        raise
    if is_index and not data:
        enable_union_merge(file.root, INDEX_NAME)
