"""Comparing notes with the lock: each note's modification time, and the changed cards."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from msgspec.structs import replace

from flashgen.anki.adopted_notes import AdoptedEntry, build_adopted_content
from flashgen.anki.changes import Change, ChangeKind, get_guid
from flashgen.anki.fields import ANKI_RENDERER, renumber_clozes
from flashgen.anki.note_types import NOTE_TYPES
from flashgen.anki.notes import AnkiCard, AnkiNote
from flashgen.core.errors import FlashgenError
from flashgen.model.data_values import normalize_deck_name
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.identity import Locks
from flashgen.workspace.lock import LOCK_NAME, LockRecord, get_deck_key
from flashgen.workspace.originals import ORIGINALS_NAME, NoteType, OriginalNote, read_originals

MAX_CLOCK_SKEW_SECONDS = 2 * 24 * 3600
_UNREADABLE_FILE_RULES = ("bad-yaml", "too-large")


class LockDiff:
    """Updates `locks` in memory to match its files, which are valid and have all their ids."""

    def __init__(self, locks: Locks, paths: Sequence[Path], now: int, *, restamp: bool) -> None:
        self._locks, self._now, self._restamp = locks, now, restamp
        self._named_paths = {path.resolve() for path in paths} | {f.absolute for f in locks.files}
        self._is_named = cache(self._is_under_named_path)
        self.changes: list[Change] = []
        self._adopted_entries: dict[str, list[tuple[AdoptedEntry, tuple[str, ...], int]]]
        self._adopted_entries = defaultdict(list)  # by GUID, each with its cards and position
        entries = ((file, entry) for file in locks.files for entry in file.entries)
        planned = (self._plan_note(*it, position) for position, it in enumerate(entries, 1))
        self.notes = list(filter(None, planned))
        if self._adopted_entries:
            self.notes += filter(None, map(self._plan_adopted_note, self._adopted_entries))
            self.notes.sort(key=lambda note: note.position)
        guids = {get_guid(note.record, note.cards[0].name) for note in self.notes}
        if len(guids) < len(self.notes):
            raise _make_shared_key_error(self.notes)
        for root in locks.records:
            self._remove_absent_notes(root, guids)

    def find_partial_decks(self) -> set[str]:
        """Return the decks of the built notes that are in files outside this build."""
        built_files = {(file.root, file.name) for file in self._locks.files}
        return {
            deck
            for root, records in self._locks.records.items()
            for deck, name in {(it.deck, it.file) for it in records.values() if it.cards}
            if (root, name) not in built_files
        }

    def find_all_removals(self) -> Iterator[Change]:
        for root, records in self._locks.records.items():
            for record in records.values():
                if record.removed_cards and self._is_named(root, record.file):
                    yield Change(ChangeKind.REMOVED, record, record.removed_cards)

    def _identify_note(
        self, file: CheckedFile, entry: NoteResult
    ) -> tuple[LockRecord, tuple[str, ...], dict[int, int]]:
        """Return the record, the cards in order, and each cloze's slot if not its number."""
        record, cards = self._locks.identify_note(file, entry)
        if not entry.is_cloze:
            return record, cards, {}
        slots = {
            number: int(card[1:]) for (number, _), card in zip(entry.cards, cards, strict=True)
        }
        cards = tuple(f"c{slot}" for slot in sorted(slots.values()))
        return record, cards, {number: slot for number, slot in slots.items() if number != slot}

    def _plan_note(self, file: CheckedFile, entry: NoteResult, position: int) -> AnkiNote | None:
        """Return None for an entry of an adopted note, which is planned with its other entries."""
        content = file.get_rendering(entry, ANKI_RENDERER)
        old, cards, slots = self._identify_note(file, entry)
        if old.is_adopted(cards[0]):
            adopted = AdoptedEntry(file, entry, old, slots, content.source_hash)
            if old.key not in self._originals:
                raise _make_missing_original_error(adopted)
            guid = self._originals[old.key][0].guid
            self._adopted_entries[guid].append((adopted, cards, position))
            return None
        content = renumber_clozes(content, slots) if slots else content
        time = self._choose_time(old, content.hash, self._restamp)
        record = self._update_record(file, entry, old, time, content.hash, cards)
        guid, note_type = get_guid(record, cards[0]), NOTE_TYPES[cards[0][0]]
        anki_cards = tuple([AnkiCard(record, card) for card in cards])
        return AnkiNote(guid, note_type, time, content, anki_cards, position, file.path, entry.line)

    def _plan_adopted_note(self, guid: str) -> AnkiNote | None:
        members = self._adopted_entries[guid]
        first, _, position = members[0]
        original, note_type = self._originals[first.record.key]
        entries = {entry.record.key: entry for entry, _, _ in members}
        if len(entries) < len(original.entries):  # or a partial build would undo the others' edits
            siblings = self._sibling_entries
            entries = {key: siblings[key] for key in original.entries if key in siblings} | entries
        ordered = [entries[key] for key in original.entries if key in entries]
        content = build_adopted_content(original, note_type, ordered)
        if content is None:
            return None
        latest = max((entry.record for entry in ordered), key=lambda it: it.modified_time)
        is_restamped = self._restamp and latest.modified_time != original.modified_time
        time = self._choose_time(latest, content.hash, is_restamped)
        anki_cards = []
        for entry, cards, _ in members:
            if cards[1:] and len(entry.record.anki_ordinals) == 1:
                entry.report_unmapped_edit("`reverse` is ignored, since Anki has no such card")
                cards = cards[:1]
            record = self._update_record(
                entry.file, entry.result, entry.record, time, content.hash, cards
            )
            anki_cards += [AnkiCard(record, card) for card in cards]
        location = position, first.file.path, first.result.line
        return AnkiNote(guid, note_type, time, content, tuple(anki_cards), *location, original)

    @cached_property
    def _originals(self) -> dict[str, tuple[OriginalNote, NoteType]]:
        """The adopted notes, by the key of each of their entries."""
        types, notes = read_originals(self._locks.records)
        return {key: (it, types[it.type_key]) for it in notes.values() for key in it.entries}

    @cached_property
    def _sibling_entries(self) -> dict[str, AdoptedEntry]:
        """The valid entries of adopted notes in the files outside this build, by key."""
        return {
            record.key: AdoptedEntry(file, entry, record, {}, "")
            for file in self._locks.sibling_files
            for entry in file.entries
            if entry.is_valid and not (entry.is_cloze or entry.is_draft)
            if (record := self._locks.records[file.root].get(entry.id)) and record.anki_ordinals
        }

    def _choose_time(self, old: LockRecord, content_hash: str, is_restamped: bool) -> int:
        if is_restamped and old.modified_time > self._now + MAX_CLOCK_SKEW_SECONDS:
            return self._now
        if is_restamped or content_hash != old.content_hash:
            return max(self._now, old.modified_time + 1)  # Anki applies only a later time
        return old.modified_time

    def _update_record(
        self,
        file: CheckedFile,
        entry: NoteResult,
        old: LockRecord,
        time: int,
        content_hash: str,
        cards: tuple[str, ...],
    ) -> LockRecord:
        # An older lock may have a name that Anki normalized on import, such as `Ratio:`.
        old_deck = old.deck if old.deck == entry.deck else normalize_deck_name(old.deck)
        old_state = old.modified_time, old.cards, old_deck, old.file
        if (time, cards, entry.deck, file.name) == old_state:
            return old if old.deck == entry.deck else replace(old, deck=entry.deck)
        known_cards = old.cards + old.removed_cards
        new = self._locks.records[file.root][entry.id] = replace(
            old,
            modified_time=time,
            content_hash=content_hash,
            cards=cards,
            removed_cards=tuple(sorted(set(known_cards).difference(cards))),
            deck=entry.deck,
            file=file.name,
        )
        is_changed = time != old.modified_time
        is_moved = get_deck_key(old_deck) != get_deck_key(new.deck)
        changed_cards = {
            ChangeKind.ADDED: [card for card in cards if card not in old.cards],
            ChangeKind.CHANGED: [card for card in cards if is_changed and card in old.cards],
            ChangeKind.MOVED: [card for card in cards if is_moved and card in known_cards],
            ChangeKind.REMOVED: [card for card in old.cards if card not in cards],
        }
        self.changes += (Change(kind, new, it) for kind, it in changed_cards.items() if it)
        return new

    def _remove_absent_notes(self, root: Path, guids: set[str]) -> None:
        records = self._locks.records[root]
        files = [file for file in self._locks.files if file.root == root]
        present_ids = {entry.id for file in files for entry in (*file.entries, *file.drafts)}
        absent_records = [
            record
            for record in records.values()
            if record.id not in present_ids and record.cards and self._is_named(root, record.file)
        ]
        if not absent_records:
            return
        siblings = [file for file in self._locks.sibling_files if file.root == root]
        sibling_names = {
            it.id: file.name for file in siblings for it in (*file.entries, *file.drafts)
        }
        has_unreadable_file = any(
            finding.rule in _UNREADABLE_FILE_RULES for file in siblings for finding in file.findings
        )
        skipped_files = [
            file
            for file in (*files, *siblings)
            if any(finding.rule == "skipped-file" for finding in file.findings)
        ]
        for old in absent_records:
            if old.id in sibling_names:
                records[old.id] = replace(old, file=sibling_names[old.id])
            elif not has_unreadable_file:
                _reject_note_in_skipped_file(old, skipped_files)
                removed_cards = tuple(sorted(old.cards + old.removed_cards))
                records[old.id] = replace(old, cards=(), removed_cards=removed_cards)
                if get_guid(old, old.cards[0]) not in guids:  # else it is in another collection
                    self.changes.append(Change(ChangeKind.REMOVED, records[old.id], old.cards))

    def _is_under_named_path(self, root: Path, name: str) -> bool:
        """Return True if the user named the lock's file `name`, or a directory above it."""
        path = root / name
        return not self._named_paths.isdisjoint([path, *path.parents])


def _reject_note_in_skipped_file(record: LockRecord, skipped_files: list[CheckedFile]) -> None:
    for file in skipped_files:
        if record.id.encode() in file.data.replace(b"\0", b""):  # as UTF-8, or ASCII in UTF-16
            raise FlashgenError(
                f"{file.path} was skipped because of its extension, so its card `{record.id}` "
                "would count as removed. Restore its extension; or, to remove its cards, "
                "start its name with a dot"
            )


def _make_missing_original_error(entry: AdoptedEntry) -> FlashgenError:
    return FlashgenError(
        f"{entry.file.path}:{entry.result.line}: this card was imported from Anki, but "
        f"{entry.file.root / ORIGINALS_NAME} lacks its note, so a build would duplicate it. "
        "Restore that file from git, or import the Anki package again"
    )


def _make_shared_key_error(notes: Sequence[AnkiNote]) -> FlashgenError:
    first_locations: dict[str, str] = {}
    for note in notes:
        location = f"{note.path}:{note.line}"
        if note.guid in first_locations:
            break
        first_locations[note.guid] = location
    return FlashgenError(
        f"the cards at {first_locations[note.guid]} and {location} have the same key in "
        f"{LOCK_NAME}, so Anki would treat them as one. Give the newer one an unused id"
    )
