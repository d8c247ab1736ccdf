"""The notes that a build plan owns, and finding them in Anki."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flashgen.anki.changes import get_guid
from flashgen.anki.notes import AnkiCard, AnkiNote
from flashgen.anki.plan import BuildPlan
from flashgen.sync.client import AnkiClient, make_action, split_batches
from flashgen.sync.remote import RemoteCard, RemoteCollection, RemoteNote
from flashgen.sync.state import NoteState
from flashgen.sync.transfer import read_note_ids_by_guid
from flashgen.workspace.identity import Locks
from flashgen.workspace.lock import LockRecord

KEY_FIELD = "Key"
_MAX_KEYS_PER_SEARCH = 1000


class Target(NamedTuple):
    """A note that is in the card files, or was removed from them."""

    identity: str  # see `get_identity`
    note: AnkiNote | None  # None if all its cards were removed
    removed_cards: Sequence[AnkiCard]
    plugin_note_id: int  # of the note that an Obsidian plugin made from the same text, or 0

    @property
    def cards(self) -> list[AnkiCard]:
        return [*(self.note.cards if self.note else ()), *self.removed_cards]

    @property
    def exported_id(self) -> int:
        """The id of an adopted note in the collection that it came from; 0 for our own."""
        card = self.note.cards[0] if self.note else self.removed_cards[0]
        return card.record.anki_note_id if card.record.is_adopted(card.name) else 0


class Match(NamedTuple):
    """A target that Anki has."""

    target: Target
    note: RemoteNote
    cards: Mapping[int, RemoteCard]  # by ordinal


class Matches(NamedTuple):
    found: list[Match]
    absent: list[AnkiNote]
    unidentified: list[AnkiNote]  # adopted notes that Anki may have under another id
    plugin_notes: list[AnkiNote]  # Anki has a plugin's note in their place


def get_identity(record: LockRecord, card: str) -> str:
    """Return the GUID of a note of our types, or the exported id of an adopted note."""
    return str(record.anki_note_id) if record.is_adopted(card) else get_guid(record, card)


def list_identities(locks: Locks) -> set[str]:
    """Return every note that `locks` know, in any file."""
    return {
        get_identity(record, card)
        for records in locks.records.values()
        for record in records.values()
        for card in record.cards + record.removed_cards
    }


def list_targets(plan: BuildPlan, locks: Locks) -> list[Target]:
    plugin_ids = {
        locks.records[file.root][entry.id].key: entry.signature.anki_note_id
        for file in locks.files
        for entry in file.entries
        if entry.signature
    }
    notes = {get_identity(note.record, note.cards[0].name): note for note in plan.notes}
    removed_cards = defaultdict[str, list[AnkiCard]](list)
    for _, record, names in plan.all_removals:
        for card in (AnkiCard(record, name) for name in names):
            identity = get_identity(record, card.name)
            # A note that moved to another collection is removed from its first lock.
            if identity not in notes or all(
                it.ordinal != card.ordinal for it in notes[identity].cards
            ):
                removed_cards[identity].append(card)
    targets = [
        Target(identity, note, removed_cards.pop(identity, ()), plugin_ids.get(note.record.key, 0))
        for identity, note in notes.items()
    ]
    return targets + [Target(identity, None, cards, 0) for identity, cards in removed_cards.items()]


def match_targets(
    client: AnkiClient,
    remote: RemoteCollection,
    targets: Sequence[Target],
    states: Mapping[str, NoteState],
) -> Matches:
    """Find each target by the id that it last had, or else by its Key or its GUID."""
    note_ids = {it.identity: states[it.identity].id for it in targets if it.identity in states}
    notes_by_id = remote.read_notes(filter(None, note_ids.values()))
    notes = {
        target.identity: note
        for target in targets
        if (note := notes_by_id.get(note_ids.get(target.identity, 0)))
        if target.exported_id or note.fields.get(KEY_FIELD) in (target.identity, "", None)
    }
    missing = [target for target in targets if target.identity not in notes]
    # After a removed note is deleted, a search would find only the user's copies of it.
    missing = [target for target in missing if target.note or not note_ids.get(target.identity)]
    notes |= _find_own_notes(client, remote, [it for it in missing if not it.exported_id])
    notes |= _find_by_exported_id(client, remote, [it for it in missing if it.exported_id])
    adopted = [it for it in missing if it.exported_id and it.note and it.identity not in notes]
    notes_by_guid = _find_by_guid(client, remote, adopted, {note.id for note in notes.values()})
    notes |= notes_by_guid or {}
    cards = remote.read_cards(card_id for note in notes.values() for card_id in note.card_ids)
    plugin_notes = remote.read_notes(
        it.plugin_note_id for it in missing if it.plugin_note_id and it.identity not in notes
    )
    matches = Matches([], [], [], [])
    for target in targets:
        if note := notes.get(target.identity):
            note_cards = {
                cards[id_].row.ordinal: cards[id_] for id_ in note.card_ids if id_ in cards
            }
            matches.found.append(Match(target, note, note_cards))
        elif target.note and target.plugin_note_id in plugin_notes:
            matches.plugin_notes.append(target.note)
        elif target.note:
            is_unidentified = target.exported_id and notes_by_guid is None
            (matches.unidentified if is_unidentified else matches.absent).append(target.note)
    return matches


def _find_own_notes(
    client: AnkiClient, remote: RemoteCollection, targets: Sequence[Target]
) -> dict[str, RemoteNote]:
    """A copy made in Anki has the same Key. It is the user's note, and has a later id."""
    guids = [target.identity for target in targets]
    queries = [
        f'"{KEY_FIELD}:re:^({"|".join(batch)})$"'
        for batch in split_batches(guids, _MAX_KEYS_PER_SEARCH)
    ]
    notes = remote.read_notes(sorted(_search_notes(client, queries), reverse=True))
    return {note.fields.get(KEY_FIELD, ""): note for note in notes.values()}


def _find_by_exported_id(
    client: AnkiClient, remote: RemoteCollection, targets: Sequence[Target]
) -> dict[str, RemoteNote]:
    ids_by_type = defaultdict[str, list[str]](list)
    for target in targets:
        type_filter = f"mid:{target.note.note_type.id}" if target.note else ""
        ids_by_type[type_filter].append(target.identity)
    queries = [f"nid:{','.join(ids)} {type_filter}" for type_filter, ids in ids_by_type.items()]
    return {
        str(id_): note for id_, note in remote.read_notes(_search_notes(client, queries)).items()
    }


def _find_by_guid(
    client: AnkiClient, remote: RemoteCollection, targets: Sequence[Target], found_ids: set[int]
) -> dict[str, RemoteNote] | None:
    """Only an export reveals GUIDs. Return None if one is needed and can't be read."""
    notes = {target.identity: target.note for target in targets if target.note}
    queries = sorted({f"mid:{note.note_type.id}" for note in notes.values()})
    if not (candidate_ids := _search_notes(client, queries) - found_ids):
        return {}
    if (ids_by_guid := read_note_ids_by_guid(client, candidate_ids)) is None:
        return None
    note_ids = {key: ids_by_guid[it.guid] for key, it in notes.items() if it.guid in ids_by_guid}
    notes_by_id = remote.read_notes(note_ids.values())
    return {key: notes_by_id[id_] for key, id_ in note_ids.items() if id_ in notes_by_id}


def _search_notes(client: AnkiClient, queries: Sequence[str]) -> set[int]:
    searches = [make_action("findNotes", query=query) for query in queries]
    return set[int]().union(*client.read_all(searches, list[int]))
