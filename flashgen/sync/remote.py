"""Anki's notes and cards. They are cached, and read again only if their modification time changes.

`cardsInfo` renders each card, which would occupy Anki for many seconds at every sync.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct, field

from flashgen.core import cache
from flashgen.importers.anki.collection import CardRow, ReviewRow
from flashgen.sync.client import AnkiClient, make_action, split_batches

_MAX_IDS_PER_READ = 30_000  # SQLite allows 32,766 variables


class _Record(Struct, frozen=True, array_like=True):
    id: int
    modified_seconds: int
    # Times have a resolution of a second, so a change in the second of the read can't be detected.
    is_cacheable: bool


class RemoteNote(_Record, frozen=True):
    fields: dict[str, str]
    tags: list[str]
    card_ids: list[int]


class RemoteCard(_Record, frozen=True):
    row: CardRow
    reviews: list[ReviewRow]
    deck: str
    is_filtered: bool  # then `deck` and `row.due` are those of the filtered deck
    answer_count: int
    lapse_count: int


class _Timestamp(Struct):
    mod: int | None = None  # None if the note or card does not exist


class _Field(Struct):
    value: str


class _NoteInfo(Struct):
    id: int = field(name="noteId", default=0)
    mod: int = 0
    fields: dict[str, _Field] = {}
    tags: list[str] = []
    cards: list[int] = []


class _CardInfo(Struct, rename={"id": "cardId", "deck": "deckName"}):
    id: int = 0
    deck: str = ""
    ord: int = 0
    mod: int = 0
    type: int = 0
    queue: int = 0
    due: int = 0
    left: int = 0
    interval: int = 0
    factor: int = 0
    reps: int = 0
    lapses: int = 0


class _Review(Struct):
    id: int
    ease: int
    ivl: int
    factor: int
    time: int
    type: int


Record = TypeVar("Record", bound=_Record)


class _Records(NamedTuple):
    notes: dict[int, RemoteNote]
    cards: dict[int, RemoteCard]


class RemoteCollection:
    def __init__(self, client: AnkiClient, profile: str) -> None:
        self._client, self._cache_name = client, f"anki {client.address} {profile}"
        records = cache.read_entry(self._cache_name, "", _Records) or _Records({}, {})
        self._notes, self._cards = records
        self._is_cache_current = True

    def read_notes(self, note_ids: Iterable[int]) -> dict[int, RemoteNote]:
        """Return the notes that exist, by id."""
        previous = {id_: self._notes.get(id_) for id_ in note_ids}
        notes = self._refresh_records("notes", [*previous], self._notes, self._fetch_notes)
        # A deleted note that is added again gets cards with the same ids and times.
        deleted_notes = (note for id_, note in previous.items() if note and id_ not in notes)
        self.invalidate_cards(card_id for note in deleted_notes for card_id in note.card_ids)
        return notes

    def read_cards(self, card_ids: Iterable[int]) -> dict[int, RemoteCard]:
        return self._refresh_records("cards", [*card_ids], self._cards, self._fetch_cards)

    def read_reviews(self, card_ids: Sequence[int]) -> dict[int, list[ReviewRow]]:
        """Return the review logs, bypassing the cache: a new row need not modify its card."""
        return {
            card_id: sorted(
                ReviewRow(it.id, it.ease, it.ivl, it.factor, it.time, it.type) for it in reviews
            )
            for batch in split_batches(card_ids, _MAX_IDS_PER_READ)
            for card_id, reviews in self._client.read_result(
                make_action("getReviewsOfCards", cards=batch), dict[int, list[_Review]]
            ).items()
        }

    def invalidate_cards(self, card_ids: Iterable[int]) -> None:
        for card_id in card_ids:
            self._cards.pop(card_id, None)
            self._is_cache_current = False

    def save_cache(self) -> None:
        if not self._is_cache_current:
            cache.write_entry(self._cache_name, "", (self._notes, self._cards))
            self._is_cache_current = True

    def _refresh_records(
        self,
        kind: str,
        ids: list[int],
        records: dict[int, Record],
        fetch: Callable[[list[int], int], Iterable[Record]],
    ) -> dict[int, Record]:
        cached_ids = [id_ for id_ in ids if id_ in records and records[id_].is_cacheable]
        timestamps = self._read_by_id(f"{kind}ModTime", kind, cached_ids, _Timestamp)
        current_ids = {
            id_
            for id_, timestamp in zip(cached_ids, timestamps, strict=True)
            if records[id_].modified_seconds == timestamp.mod
        }
        if stale_ids := [id_ for id_ in ids if id_ not in current_ids]:
            for id_ in stale_ids:
                records.pop(id_, None)
            records.update((record.id, record) for record in fetch(stale_ids, int(time.time())))
            self._is_cache_current = False
        return {id_: records[id_] for id_ in ids if id_ in records}

    def _fetch_notes(self, note_ids: list[int], now_seconds: int) -> Iterable[RemoteNote]:
        for note in self._read_by_id("notesInfo", "notes", note_ids, _NoteInfo):
            if note.id:
                fields = {name: entry.value for name, entry in note.fields.items()}
                is_cacheable = note.mod < now_seconds
                yield RemoteNote(note.id, note.mod, is_cacheable, fields, note.tags, note.cards)

    def _fetch_cards(self, card_ids: list[int], now_seconds: int) -> Iterable[RemoteCard]:
        cards = [it for it in self._read_by_id("cardsInfo", "cards", card_ids, _CardInfo) if it.id]
        reviews = self.read_reviews([card.id for card in cards])
        search = make_action("findCards", query="deck:filtered")
        filtered_ids = self._client.read_result(search, set[int])
        for card in cards:
            row = CardRow(
                card.id, card.ord, 0, card.mod, card.type, card.queue, card.due, card.left,
                card.interval, card.factor, "",
            )  # fmt: skip
            yield RemoteCard(
                card.id, card.mod, card.mod < now_seconds, row, reviews.get(card.id, []),
                card.deck, card.id in filtered_ids, card.reps, card.lapses,
            )  # fmt: skip

    def _read_by_id(self, action: str, kind: str, ids: list[int], item_type: Any) -> list[Any]:
        return [
            item
            for batch in split_batches(ids, _MAX_IDS_PER_READ)
            for item in self._client.read_result(
                make_action(action, **{kind: batch}), list[item_type]
            )
        ]
