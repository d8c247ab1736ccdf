"""The rows of an Anki collection, the same for its old schema (11) and its current one (18)."""

import json
import sqlite3
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from flashgen.importers.anki import protobuf
from flashgen.importers.anki.note_types import get_templates, make_note_type, read_definitions
from flashgen.workspace.lock import MAX_MODIFIED_TIME

TYPE_NEW, TYPE_LEARNING, TYPE_REVIEW = 0, 1, 2
QUEUE_SUSPENDED, QUEUE_REVIEW, QUEUE_DAY_LEARNING = -1, 2, 3
MIN_TIMESTAMP_DUE = 10**9  # a smaller `due` is a day number


class Deck(NamedTuple):
    name: str
    description: str


class NoteRow(NamedTuple):
    id: int
    guid: str
    note_type: int
    modified_seconds: int
    tags: str
    fields: str | None  # joined by U+001F; None if they are not valid UTF-8


class CardRow(NamedTuple):
    id: int
    ordinal: int
    deck: int
    modified_seconds: int
    type: int  # 0 new, 1 learning, 2 review, 3 relearning
    queue: int  # -1 if suspended
    due: int  # a position if new; otherwise a time in seconds, or days since the collection's first
    remaining_steps: int  # in the last three digits
    interval_days: int
    factor: int  # the SM-2 ease, times 1000
    data: str  # JSON; `s` and `d` are the FSRS stability and difficulty


class ReviewRow(NamedTuple):
    time_ms: int
    grade: int  # 0 for a manual change of the schedule
    interval: int  # in days; if negative, in seconds
    factor: int  # 1000 times the SM-2 ease, or 100 to 1100 for an FSRS difficulty of 1 to 10
    duration_ms: int
    type: int  # 0 learning, 1 review, 2 relearning, 3 filtered, 4 manual, 5 rescheduled


class Collection:
    def __init__(self, database: sqlite3.Connection) -> None:
        execute = database.execute
        row = execute("select crt, ver, conf, models, decks from col").fetchone()
        created_seconds, version, *json_columns = row
        if version > 11:
            definitions, self.decks = read_definitions(database), _read_decks(database)
            keys = "'creationOffset', 'schedVer', 'rollover'"
            query = f"select key, val from config where key in ({keys})"
            config = {key: json.loads(value) for key, value in execute(query)}
        else:
            config, definitions, decks = map(json.loads, json_columns)
            self.decks = {
                int(key): Deck(deck["name"], deck.get("desc") or "") for key, deck in decks.items()
            }
        types = (make_note_type(int(key), definition) for key, definition in definitions.items())
        self.note_types = {note_type.id: note_type for note_type in types}
        self.templates = {key: get_templates(it) for key, it in self.note_types.items()}
        self.creation_day = _get_creation_day(created_seconds, config.get("creationOffset"))
        # Anki exports this preference in a .colpkg, but not in an .apkg.
        self.rollover_hour = int(config["rollover"]) % 24 if "rollover" in config else None
        # The v1 scheduler has no Hard in learning steps: its 2 is Good and its 3 is Easy.
        self.is_v1_scheduler = config.get("schedVer", 1) == 1
        query = "select id, guid, mid, mod, tags, cast(flds as blob) from notes order by id"
        self.notes = [
            NoteRow(
                int(id_), str(guid), type_id, _clamp_time(time), str(tags), _decode_fields(data)
            )
            for id_, guid, type_id, time, tags, data in execute(query)
        ]
        self.cards: dict[int, list[CardRow]] = defaultdict(list)  # by note
        # A card in a filtered deck has its original deck and due date in `odid` and `odue`.
        for note_id, *card, data in execute(
            "select nid, id, ord, case when odid then odid else did end, mod, type, queue, "
            "case when odid and odue then odue else due end, left, ivl, factor, data "
            "from cards order by ord"
        ):
            self.cards[note_id].append(CardRow._make([*map(_convert_to_integer, card), str(data)]))
        self.reviews: dict[int, list[ReviewRow]] = defaultdict(list)  # by card
        for card_id, *review in execute(
            "select cid, id, ease, ivl, factor, time, type from revlog order by id"
        ):
            self.reviews[card_id].append(ReviewRow._make(map(_convert_to_integer, review)))


def _decode_fields(data: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        return data.decode()
    return None


def _clamp_time(seconds: object) -> int:
    return min(max(_convert_to_integer(seconds), 0), MAX_MODIFIED_TIME)


def _convert_to_integer(value: object) -> int:
    return int(value) if isinstance(value, int | float) else 0


def _get_creation_day(created_seconds: int, minutes_west: int | None) -> int:
    if minutes_west is None:
        return datetime.fromtimestamp(created_seconds).toordinal()
    created = datetime.fromtimestamp(created_seconds, UTC)
    return (created - timedelta(minutes=minutes_west)).toordinal()


def _read_decks(database: sqlite3.Connection) -> dict[int, Deck]:
    return {
        key: Deck(name.replace("\x1f", "::"), protobuf.get_string(kind, 1, 4))
        for key, name, kind in database.execute("select id, name, kind from decks")
    }
