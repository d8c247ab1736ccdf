"""The ids of the Markdown notes that have no id comment: from `flashgen.ids`, or from an import."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from flashgen.core.diagnostic import Diagnostic
from flashgen.core.strings import format_count
from flashgen.model.signature import Signature, make_excerpt
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.id_index import (
    INDEX_NAME,
    IndexRecord,
    is_opaque_id,
    make_comment_id,
    make_index_record,
    parse_index,
    read_index_bytes,
)
from flashgen.workspace.ledger import LEDGER_NAME, ImportRecord, match_records, read_ledger
from flashgen.workspace.lock import LockRecord, read_lock
from flashgen.workspace.note_matching import match_similar_records

# Returns the files of the collection at a root, whose ids are not yet resolved.
CollectionLoader = Callable[[Path], list[CheckedFile]]


class _Note(Struct, frozen=True):
    file: CheckedFile
    entry_index: int
    signature: Signature

    @property
    def entry(self) -> NoteResult:
        return self.file.entries[self.entry_index]

    @property
    def record(self) -> IndexRecord:
        return make_index_record("", self.file.name, self.signature)


def resolve_external_ids(
    files: Sequence[CheckedFile],
    named_paths: Sequence[Path],
    load_collection: CollectionLoader,
    buffers: Mapping[Path, bytes],
) -> None:
    """Give each note of `files` its former id, and drop one of each note and its imported copy."""
    roots = {file.root for file in files if file.entries and file.entries[0].signature}
    get_collection = cache(load_collection)
    for root in sorted(roots):
        import_roots = _find_import_roots(root, [*named_paths, *sorted({it.root for it in files})])
        own_files = [file for file in files if file.root == root]
        for file in own_files:
            file.import_roots = import_roots
        index_data = buffers.get(root / INDEX_NAME) or read_index_bytes(root)
        if index_data or import_roots:
            _IdResolver(root, own_files, get_collection).resolve_ids(index_data, import_roots)
        for import_root in import_roots:
            _drop_imported_copies(own_files, files, import_root)


def drop_sibling_copies(files: Sequence[CheckedFile], siblings: Sequence[CheckedFile]) -> None:
    """Drop from `siblings` the imported copies of notes in `files`, which are no duplicates."""
    for root in {file.root for file in files if file.root in file.import_roots}:
        live_ids = {entry.id for file in files for entry in file.entries if entry.signature}
        ids = live_ids.intersection(record.id for record in read_ledger(root))
        for file in siblings:
            file.entries = [it for it in file.entries if it.signature or it.id not in ids]


def read_inherited_records(
    files: Sequence[CheckedFile], own_records: Mapping[Path, Mapping[str, LockRecord]]
) -> dict[Path, dict[str, LockRecord]]:
    """Return, by root and id, the lock records that notes take over from their imported copies."""

    @cache
    def read_imported_records(root: Path) -> dict[str, LockRecord]:
        records = read_lock(root)
        return {it.id: records[it.id] for it in read_ledger(root) if it.id in records}

    inherited: dict[Path, dict[str, LockRecord]] = {root: {} for root in own_records}
    for file in (file for file in files if file.import_roots):
        for entry in file.entries:
            has_known_id = entry.signature and (entry.has_id or entry.has_former_id)
            if has_known_id and entry.id not in own_records[file.root]:
                found = (read_imported_records(root).get(entry.id) for root in file.import_roots)
                # An adopted note's Anki data stays in the collection that imported it.
                if record := next((it for it in found if it and not it.anki_note_id), None):
                    inherited[file.root][entry.id] = replace(record, file=file.name)
    return inherited


def _find_import_roots(root: Path, other_roots: Sequence[Path]) -> tuple[Path, ...]:
    """Return the collections that may hold an import of the notes at `root`, nearest first."""
    nearby = (it for base in (root, Path.cwd()) for it in sorted(base.glob(f"*/{LEDGER_NAME}")))
    candidates = [root, *other_roots, *(it.parent for it in nearby), root.parent / "cards"]
    return tuple(dict.fromkeys(it.resolve() for it in candidates if _has_ledger(it)))


def _has_ledger(root: Path) -> bool:
    try:
        return (root / LEDGER_NAME).is_file()
    except OSError:
        return False


class _IdResolver:
    def __init__(self, root: Path, files: list[CheckedFile], get_collection: CollectionLoader):
        self._root, self._files, self._get_collection = root, files, get_collection
        self._used_ids: set[str] = set()
        self._pending: list[_Note] = []
        self._renames: dict[CheckedFile, dict[str, str]] = {}
        self._read_lock = cache(read_lock)

    def resolve_ids(self, index_data: bytes, import_roots: Sequence[Path]) -> None:
        index = parse_index(self._root, index_data)
        self._add_files(self._files, index)
        if self._pending:
            # A record is free only if no note in the whole collection matches it better.
            siblings = set(self._get_collection(self._root)).difference(self._files)
            self._add_files(sorted(siblings, key=lambda file: file.name), index)
            self._pending.sort(key=lambda note: note.file.name)
            self._match_index(index)
        for import_root in import_roots if self._pending else ():
            self._match_import(import_root)
        for file, ids in self._renames.items():
            file.findings = [it._replace(card=ids.get(it.card, it.card)) for it in file.findings]

    def _add_files(self, files: Sequence[CheckedFile], index: list[IndexRecord]) -> None:
        """Assign the ids of the unchanged notes of `files`, and make the others pending."""
        ids_by_version = {record._replace(id=""): record.id for record in index}
        notes = [
            _Note(file, entry_index, entry.signature)
            for file in files
            for entry_index, entry in enumerate(file.entries)
            if entry.signature
        ]
        ids_by_comment = {make_comment_id(record.id): record.id for record in index}
        for note in (it for it in notes if it.signature.has_id_comment):
            self._assign_id(note, ids_by_comment.get(note.entry.id, note.entry.id), is_stored=True)
        for note in (it for it in notes if not it.signature.has_id_comment):
            note_id = ids_by_version.get(note.record)
            if note_id and note_id not in self._used_ids:
                self._assign_id(note, note_id, is_stored=True)
            elif note.entry.has_id and note.entry.id in self._read_lock(self._root):
                self._used_ids.add(note.entry.id)  # a plugin's id, which has history already
            else:
                self._pending.append(note)

    def _match_index(self, index: list[IndexRecord]) -> None:
        def convert_record(it: IndexRecord) -> ImportRecord:
            return ImportRecord(it.id, it.origin_hash, f"{it.file}\t{it.question}", it.content_hash)

        new = [convert_record(note.record) for note in self._pending]
        old = [convert_record(it) for it in index if it.id not in self._used_ids]
        self._assign_matches(match_records(new, old))
        self._match_similar(index)

    def _match_import(self, import_root: Path) -> None:
        ledger = read_ledger(import_root)
        signatures = (note.signature for note in self._pending)
        new = [ImportRecord("", s.origin_hash, s.question_hash, s.content_hash) for s in signatures]
        old = [record for record in ledger if record.id not in self._used_ids]
        self._assign_matches(match_records(new, old))
        free_ids = {record.id for record in old} - self._used_ids
        if not (self._pending and free_ids):
            return
        # The ledger has only hashes. The copy has the text, to recognize a corrected question.
        names = {_simplify_stem(note.file): note.file.name for note in self._pending}
        records = []
        for file in self._get_collection(import_root):
            name = names.get(_simplify_stem(file), "")
            if name or not self._used_ids.isdisjoint(entry.id for entry in file.entries):
                for index, entry in enumerate(file.entries):
                    if entry.id in free_ids and not entry.signature:
                        texts = (make_excerpt(it.text.value) for it in file.parse_note(index).shown)
                        records.append(IndexRecord(entry.id, "", "", name, *[*texts][:2]))
        self._match_similar(records)

    def _match_similar(self, records: list[IndexRecord]) -> None:
        free_records = [record for record in records if record.id not in self._used_ids]
        new = [note.record for note in self._pending]
        self._assign_matches(match_similar_records(new, free_records))

    def _assign_matches(self, matches: Mapping[int, IndexRecord | ImportRecord]) -> None:
        pending, self._pending = self._pending, []
        for index, note in enumerate(pending):
            if index in matches and matches[index].id not in self._used_ids:
                self._assign_id(note, matches[index].id, is_stored=False)
            else:
                self._pending.append(note)

    def _assign_id(self, note: _Note, note_id: str, *, is_stored: bool) -> None:
        entry = note.entry
        self._used_ids.add(note_id)
        self._renames.setdefault(note.file, {})[entry.id] = note_id
        key = note_id if is_opaque_id(note_id) else entry.new_key
        note.file.entries[note.entry_index] = replace(
            entry, id=note_id, has_id=is_stored, has_former_id=not is_stored, new_key=key
        )


def _simplify_stem(file: CheckedFile) -> str:
    return re.sub(r"[\W_]", "", file.absolute.stem.lower())


def _drop_imported_copies(
    live_files: Sequence[CheckedFile], files: Sequence[CheckedFile], import_root: Path
) -> None:
    """The copy may have corrections, so it is used until the note has been given its id."""
    import_files = (file for file in files if file.root == import_root)
    copies = {it.id: file for file in import_files for it in file.entries if not it.signature}
    ledger = [it for it in read_ledger(import_root) if it.id in copies] if copies else []
    # A note that had its id before the import differs from its copy in the id.
    copy_ids = {key: record.id for record in ledger for key in (record.content, record.id)}
    for file in live_files if ledger else ():
        pairs: dict[CheckedFile, list[tuple[NoteResult, str]]] = defaultdict(list)
        for entry in file.entries:
            content_hash = entry.signature.content_hash if entry.signature and entry.has_id else ""
            if entry.signature and (copy_id := copy_ids.get(entry.id, copy_ids.get(content_hash))):
                pairs[copies[copy_id]].append((entry, copy_id))
        for copy_file, shared in pairs.items():
            remedy = f"To switch, run `flashgen check --fix` on {file.path} alone"
            message = f"imported into {copy_file.path}, and that copy is used. {remedy}"
            _drop_entries(file, {entry.id for entry, _ in shared if not entry.has_id}, message)
            message = f"imported from {file.path}, which is used instead. Delete this copy"
            _drop_entries(copy_file, {it for entry, it in shared if entry.has_id}, message)


def _drop_entries(file: CheckedFile, ids: set[str], reason: str) -> None:
    if dropped := [entry for entry in file.entries if entry.id in ids]:
        file.entries = [entry for entry in file.entries if entry.id not in ids]
        file.findings = [finding for finding in file.findings if finding.card not in ids]
        verb = "was" if len(dropped) == 1 else "were"
        message = f"{format_count(len(dropped), 'card')} of this file {verb} {reason}"
        file.findings.append(Diagnostic("imported-copy", message, dropped[0].line, 1))
