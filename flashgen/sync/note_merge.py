"""Merging one note's fields, tags and decks. This module makes no requests."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from flashgen.anki.checksums import (
    Checksums,
    compute_field_checksum,
    compute_tag_checksum,
    format_checksums,
    parse_checksums,
)
from flashgen.anki.fields import make_content
from flashgen.anki.notes import AnkiCard, AnkiNote
from flashgen.sync.state import NoteState
from flashgen.sync.targets import Match
from flashgen.workspace.lock import get_deck_key

CHECKSUM_FIELD = "Spare3"
_UNKNOWN_CHECKSUM = "ffffffff"


class Conflict(NamedTuple):
    """A field that was edited in Anki."""

    note: AnkiNote
    anki_note_id: int
    field: str
    blocks_update: bool  # the card file's value has not been in Anki, as far as is known


class NoteMerge(NamedTuple):
    match: Match
    note: AnkiNote
    fields: dict[str, str]  # to write
    added_tags: list[str]
    removed_tags: list[str]
    moved_cards: list[AnkiCard]
    conflicts: list[Conflict]
    overwritten_fields: list[Conflict]
    # Saved before the writes. It accepts both the old and the new values as ours.
    pending_state: NoteState

    @property
    def changes_content(self) -> bool:
        return bool(self.fields.keys() - {CHECKSUM_FIELD} or self.added_tags or self.removed_tags)

    @property
    def has_writes(self) -> bool:
        return bool(self.fields or self.added_tags or self.removed_tags or self.moved_cards)


class _Base(NamedTuple):
    """The checksums of what flashgen, and not the user, may have written."""

    fields: Mapping[str, Collection[str]]
    tags: set[str]


def list_managed_fields(note: AnkiNote) -> dict[str, str]:
    """Return the fields that come from the card files. An adopted note may have others."""
    if not note.original:
        return note.fields
    texts = (text for entry in note.original.entries.values() for text in entry.texts)
    names = {span.name for text in texts for span in text.spans}.union(note.changed_fields)
    return {name: html for name, html in note.fields.items() if name in names}


def merge_note(
    match: Match, note: AnkiNote, state: NoteState, built_hash: str, *, overwrite: bool
) -> NoteMerge:
    """`built_hash` is the content hash that the lock had for `note` before this sync."""
    base = _find_base(match, note, state, built_hash)
    fields, conflicts, overwritten_fields, known_checksums = {}, [], [], {}
    for name, html in list_managed_fields(note).items():
        checksum, remote_html = compute_field_checksum(html), match.note.fields[name]
        remote_checksum = checksum if html == remote_html else compute_field_checksum(remote_html)
        base_checksums = base.fields.get(name, ())
        if remote_checksum == checksum:
            known_checksums[name] = [checksum]
            continue
        conflict = Conflict(note, match.note.id, name, checksum not in base_checksums)
        if remote_checksum not in base_checksums:
            # An adopted field that its card file has not changed is never rewritten.
            if not overwrite or (note.original and not conflict.blocks_update):
                conflicts.append(conflict)
                known_checksums[name] = [*base_checksums]
                continue
            overwritten_fields.append(conflict)
        fields[name], known_checksums[name] = html, [checksum, remote_checksum]
    tags = {compute_tag_checksum(tag): tag for tag in note.tags}
    remote_tags = {compute_tag_checksum(tag): tag for tag in match.note.tags}
    removed_tags = {key: tag for key, tag in remote_tags.items() if key in base.tags - tags.keys()}
    # The tags that an adopted note came with are the user's, who may have removed them since.
    user_tags = base.tags.intersection(map(compute_tag_checksum, _get_original_tags(note)))
    added_tags = [tag for key, tag in tags.items() if key not in {*remote_tags, *user_tags}]
    if not note.original:
        stored_text = match.note.fields.get(CHECKSUM_FIELD)
        field_checksums = [(it or [_UNKNOWN_CHECKSUM])[0] for it in known_checksums.values()]
        text = format_checksums(Checksums(field_checksums, [*tags]))
        # A note of version 0.1.0 gets its checksums with its first change.
        is_first_change = stored_text == "" and (fields or added_tags or removed_tags)
        if is_first_change or (stored_text != text and parse_checksums(stored_text or "")):
            fields[CHECKSUM_FIELD] = text
    moved_cards = [card for card in note.cards if _should_move(match, note, card, state)]
    decks = {card.ordinal: card.record.deck for card in note.cards if card.ordinal in match.cards}
    decks |= {card.ordinal: "" for card in moved_cards}
    pending_state = NoteState(
        match.note.id, decks, known_checksums, [*tags, *removed_tags], state.is_added
    )
    return NoteMerge(
        match, note, fields, added_tags, [*removed_tags.values()], moved_cards, conflicts,
        overwritten_fields, pending_state,
    )  # fmt: skip


def _find_base(match: Match, note: AnkiNote, state: NoteState, built_hash: str) -> _Base:
    names, remote = [*note.fields], match.note
    if not note.original and (stored := parse_checksums(remote.fields.get(CHECKSUM_FIELD, ""))):
        stored_fields = {name: [it] for name, it in zip(names, stored.fields, strict=False)}
        return _Base(stored_fields, {*stored.tags, *state.tag_checksums})
    fields = {name: [*state.field_checksums.get(name, ())] for name in names}
    tags = {*state.tag_checksums}
    if not state.id:
        tags.update(map(compute_tag_checksum, _get_original_tags(note)))
    known_field_sets = [note.original_fields]
    remote_fields = "\x1f".join(remote.fields.get(name, "") for name in names)
    for built_tags in (note.tags, sorted(remote.tags)):
        if make_content(remote_fields, " ".join(built_tags), ()).hash == built_hash:
            known_field_sets.append(remote.fields)  # Anki has the last build, unedited
            tags.update(map(compute_tag_checksum, built_tags))
    for name, checksums in fields.items():
        values = {compute_field_checksum(it[name]) for it in known_field_sets if name in it}
        checksums += sorted(values.difference(checksums))
    return _Base(fields, tags)


def _get_original_tags(note: AnkiNote) -> tuple[str, ...]:
    return note.original.tags if note.original else ()


def _should_move(match: Match, note: AnkiNote, card: AnkiCard, state: NoteState) -> bool:
    """A card that the user moved in Anki stays there until its deck changes in the card file."""
    remote, deck_key = match.cards.get(card.ordinal), get_deck_key(card.record.deck)
    base_deck = state.decks.get(card.ordinal, note.original.deck if note.original else None)
    if not remote or deck_key == get_deck_key(remote.deck):
        return False
    return not remote.is_filtered if base_deck is None else deck_key != get_deck_key(base_deck)
