"""Which notes a collection already has, and the id and key of each that it lacks."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from difflib import get_close_matches
from enum import Enum, auto
from itertools import count, islice
from pathlib import Path

from flashgen.importers.adoption import Adoptions
from flashgen.model.imported_note import ImportedNote
from flashgen.model.note_builder import derive_id
from flashgen.workspace.checked_file import CheckedFile
from flashgen.workspace.ledger import (
    ImportRecord,
    make_record,
    match_records,
    read_ledger,
    write_ledger,
)
from flashgen.workspace.lock import LockRecord, make_note_key, read_lock, write_lock

_MIN_SIMILARITY = 0.8  # of a question and its rewording
_MAX_REWORDING_CANDIDATES = 20  # with one answer, so that the search is not quadratic


class ImportStatus(Enum):
    NEW = auto()
    KEPT = auto()
    DUPLICATE = auto()  # the same as a card that came from elsewhere
    CHANGED = auto()  # kept, though the source has changed since
    DELETED = auto()


class NoteRegistry:
    """Changes stay in memory until `save_records`."""

    def __init__(self, root: Path, files: Sequence[CheckedFile], *, restore: bool) -> None:
        self._root = root
        self._restore = restore
        self._ledger = read_ledger(root)
        self._stored_records = read_lock(root)
        self._records = dict(self._stored_records)
        self.adoptions = Adoptions(root, self._records)
        self._import_records: list[ImportRecord] = []
        self._existing_notes = {
            it.id: (file, n) for file in files for n, it in enumerate(file.entries)
        }
        self._by_key = {record.key: record.id for record in self._records.values()}
        # The id of a deleted card is never given to another, which would inherit its history.
        self._used_ids = {*self._existing_notes, *self._records, *(it.id for it in self._ledger)}
        self._suffixes: dict[str, Iterator[int]] = defaultdict(lambda: count(2))

    def classify_notes(
        self, notes: Sequence[tuple[ImportedNote, Path]]
    ) -> Iterator[tuple[ImportStatus, str]]:
        """Yield the import status and the card id of each of `notes`."""
        statuses_by_key: dict[Hashable, tuple[ImportStatus, str]] = {}
        # Two files may hold one note, as two exports of a deck do.
        keys = [note.identity_key for note, _ in notes]
        distinct = dict(zip(reversed(keys), reversed(notes), strict=True))
        statuses = self._classify_distinct_notes([distinct[key] for key in dict.fromkeys(keys)])
        for key in keys:
            if key in statuses_by_key:
                status, card_id = statuses_by_key[key]
                yield status if status is ImportStatus.DELETED else ImportStatus.DUPLICATE, card_id
            else:
                yield statuses_by_key.setdefault(key, next(statuses))

    def _classify_distinct_notes(
        self, notes: Sequence[tuple[ImportedNote, Path]]
    ) -> Iterator[tuple[ImportStatus, str]]:
        import_records = [make_record(*note) for note in notes]
        matches = match_records(import_records, self._ledger)
        matches |= self._match_alternative_origins(notes, matches)
        matches |= self._match_reworded_notes(notes, matches)
        matched_ids = {import_record.id for import_record in matches.values()}
        for index, ((note, _), import_record) in enumerate(zip(notes, import_records, strict=True)):
            old = matches.get(index)
            known_id = old.id if old else self._find_existing_id(note, matched_ids)
            card_id = known_id or self._allocate_id(note)
            matched_ids.add(card_id)
            if card_id in self._existing_notes:
                status = (
                    ImportStatus.CHANGED
                    if old
                    and old.content != import_record.content
                    and not self._has_texts(card_id, note)
                    else ImportStatus.KEPT
                )
            else:
                status = (
                    ImportStatus.DELETED if known_id and not self._restore else ImportStatus.NEW
                )
            # A source may give its note an id only later, as Obsidian_to_Anki does.
            if (
                not old
                or status is ImportStatus.NEW
                or (note.origin and old[1:] != import_record[1:] and status is ImportStatus.KEPT)
            ):
                self._import_records.append(import_record._replace(id=card_id))
            is_from_other_source = not old or old.question != import_record.question
            yield (
                ImportStatus.DUPLICATE
                if status is ImportStatus.KEPT and is_from_other_source
                else status,
                card_id,
            )

    def _match_alternative_origins(
        self, notes: Sequence[tuple[ImportedNote, Path]], matches: dict[int, ImportRecord]
    ) -> dict[int, ImportRecord]:
        """Pair a new draft with the record of another kind of draft from the same statement."""
        candidates = [
            (index, note, path)
            for index, (note, path) in enumerate(notes)
            if note.alternative_origins and index not in matches
        ]
        if not candidates:
            return {}
        matched = set(matches.values())
        records = {it.origin: it for it in self._ledger if it not in matched}
        found = {}
        for index, note, path in candidates:
            for origin in note.alternative_origins:
                origin_hash = make_record(note._replace(origin=origin), path).origin
                if record := records.pop(origin_hash, None):
                    found[index] = record
                    break
        return found

    def _match_reworded_notes(
        self, notes: Sequence[tuple[ImportedNote, Path]], matches: dict[int, ImportRecord]
    ) -> dict[int, ImportRecord]:
        """Pair a new note with one that has left the same source, if only its wording differs."""
        new_notes: dict[str, dict[Path, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
        for index, (note, path) in enumerate(notes):  # by answer, source and question
            if index not in matches and note.answer and not note.origin:
                new_notes[note.answer][path][note.question] = index
        matched, reworded = set(matches.values()), {}
        for record in self._ledger if new_notes else ():
            if record not in matched and (card := self.get_card(record.id)):
                question, answer, _ = (it.text.value for it in card[0].parse_note(card[1]).shown)
                for path, indexes in new_notes[answer].items():
                    if make_record(ImportedNote(0, question), path).question == record.question:
                        candidates = list(islice(indexes, _MAX_REWORDING_CANDIDATES))
                        for it in get_close_matches(question, candidates, 1, _MIN_SIMILARITY):
                            reworded[indexes.pop(it)] = record
        return reworded

    def get_card(self, card_id: str) -> tuple[CheckedFile, int] | None:
        """Return the file and the entry index of a card that the collection had before."""
        return self._existing_notes.get(card_id)

    def save_records(self) -> None:
        self.adoptions.save_originals()
        # The lock also marks the root, so that each file finds it however it is named.
        if self._import_records or self._records != self._stored_records:
            write_lock(self._root, self._records)
        if self._import_records:
            write_ledger(self._root, [*self._ledger, *self._import_records])

    def _find_existing_id(self, note: ImportedNote, matched_ids: set[str]) -> str | None:
        """The id of a card that is this note, though the ledger does not know it."""
        card_id = self._by_key.get(note.key)
        if not card_id and self._existing_notes:
            card_id = note.id or derive_id(note.question)
            if not self._has_texts(card_id, note):
                return None
        return None if card_id in matched_ids else card_id

    def _has_texts(self, card_id: str, note: ImportedNote) -> bool:
        """Return True if the card exists and has the texts of `note`."""
        card = self.get_card(card_id)
        shown = card[0].parse_note(card[1]).shown if card else ()
        return note.texts == tuple(field.text.value for field in shown)

    def _allocate_id(self, note: ImportedNote) -> str:
        card_id = base_id = note.id or derive_id(note.question)
        while card_id in self._used_ids:
            card_id = f"{base_id}-{next(self._suffixes[base_id])}"
        is_free = note.key and not note.is_variant and note.key not in self._by_key
        key = note.key if is_free else make_note_key(note.deck, card_id)
        self._used_ids.add(card_id)
        self._records[card_id], self._by_key[key] = LockRecord(card_id, key), card_id
        return card_id
