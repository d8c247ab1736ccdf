"""The review history on disk: append-only files of events, specified in docs/quiz.md.

An event stores its study day and its scheduling result, so a later change of time zone, clock or
settings does not change its meaning. Files are unordered. An event is identified by its card, time
and kind, and duplicates count once.
"""

import json
import os
import re
import time
from collections.abc import Iterable
from datetime import date
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from flashgen.core.directories import get_data_directory
from flashgen.core.errors import FlashgenError
from flashgen.core.files import decode_utf8, write_atomic
from flashgen.core.hashing import compute_digest
from flashgen.study.days import format_day

SUFFIX = ".jsonl"
AGAIN, HARD, GOOD, EASY = GRADES = 1, 2, 3, 4
NO_STEP = -1
MAX_INTERVAL_DAYS = 36_500

_VERSION_KEY, _VERSION = "flashgen-history", 1
_HEADER = json.dumps({_VERSION_KEY: _VERSION}).encode() + b"\n"
_INTERRUPTED_WRITE = re.compile(r"\{[^}\0]*")
_MAX_YEAR = 8999  # leaves room to add intervals to a date
_MAX_INTEGER = 2**48


class EventKind(IntEnum):
    """A card's events with the same time are applied in this order."""

    RESET = 0  # makes the card new
    ANSWER = 1
    MEMORY = 2  # sets the memory state of a card whose earlier answers are unknown
    DUE = 3  # sets the due date and keeps the memory state
    SUSPEND = 4
    RESUME = 5
    UNDO = 6


class Event(NamedTuple):
    card: str  # from `get_card_key`
    time: int  # Unix time in milliseconds; orders the card's events
    kind: EventKind
    day: int  # the study day of `time` in the time zone where the event happened
    grade: int = 0  # ANSWER: AGAIN to EASY
    duration_ms: int = 0  # ANSWER
    due: int = 0  # ANSWER, DUE: a study day; 0 means the day after `day`
    step: int = NO_STEP  # ANSWER, DUE: the index of the learning or relearning step
    step_end_ms: int = 0  # with `step`: Unix time
    undone_time: int = 0  # UNDO: the `time` of the card's event that is cancelled
    stability: float = 0  # MEMORY: in days
    difficulty: float = 0  # MEMORY: 1 to 10


_JSON_KEYS = {name: name for name in Event._fields} | {
    "duration_ms": "took",
    "step_end_ms": "at",
    "undone_time": "undoes",
}
_KINDS_BY_NAME = {kind.name.lower(): kind for kind in EventKind}


def get_card_key(key: str, card: str) -> str:
    """Join a note's lock `key` and one of its `card` names, such as `b1` or `c2`."""
    return f"{key}/{card}"


def get_history_directory() -> Path:
    return get_data_directory() / "history"


def write_events(events: Iterable[Event], label: str = "import") -> Path:
    """Write `events` to one file, named by `label` and a hash of its content."""
    data = _HEADER + b"".join(map(_encode_event, sorted(events)))
    path = get_history_directory() / f"{label}-{compute_digest(data)[:16]}{SUFFIX}"
    write_atomic(path, data)
    return path


class SessionLog:
    """The file of one study session. It is created by the first event and has one writer."""

    def __init__(self) -> None:
        start_time = time.strftime("%Y-%m-%d-%H%M%S", time.gmtime())
        self.path = get_history_directory() / f"{start_time}-{os.urandom(6).hex()}{SUFFIX}"

    def append_event(self, event: Event) -> None:
        """Write `event` and sync it to the disk."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write((b"" if file.tell() else _HEADER) + _encode_event(event))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise FlashgenError(
                f"the last answer could not be saved in {self.path.parent}: {error.strerror}. "
                "All earlier answers are saved. Fix that, or set FLASHGEN_HOME to another directory"
            ) from error


def read_events(data: bytes, path: Path) -> tuple[list[Event], list[int]]:
    """Return the events in `data`, the content of `path`, and the numbers of its damaged lines.

    A truncated last record is not damage: its write was interrupted, so it was never confirmed.
    """
    events, damaged_lines = [], []
    lines = decode_utf8(data, path).split("\n")
    if _INTERRUPTED_WRITE.fullmatch(lines[-1]):
        lines.pop()
    for line_number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
            if _VERSION_KEY not in record:
                events.append(_decode_event(record))
            elif record[_VERSION_KEY] != _VERSION:
                raise FlashgenError(f"{path} was written by a newer flashgen. Upgrade flashgen")
        except (ValueError, KeyError, TypeError, RecursionError):
            if line.strip():
                damaged_lines.append(line_number)
    return events, damaged_lines


def _encode_event(event: Event) -> bytes:
    record = {
        _JSON_KEYS[name]: value
        for name, value in event._asdict().items()
        if value != Event._field_defaults.get(name)
    }
    record |= {key: format_day(record[key]) for key in ("day", "due") if key in record}
    record["kind"] = event.kind.name.lower()
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def _parse_day(text: str) -> int:
    day = date.fromisoformat(text)
    if day.year > _MAX_YEAR:
        raise ValueError(f"the year of {text} exceeds {_MAX_YEAR}")
    return day.toordinal()


def _decode_event(record: dict[str, Any]) -> Event:
    fields = {name: record[key] for name, key in _JSON_KEYS.items() if key in record}
    fields |= {name: _parse_day(fields[name]) for name in ("day", "due") if name in fields}
    fields["kind"] = _KINDS_BY_NAME[fields["kind"]]
    event = Event(**fields)
    integers = (
        event.time, event.grade, event.duration_ms, event.step, event.step_end_ms, event.undone_time
    )  # fmt: skip
    has_memory_state = 0 < event.stability <= MAX_INTERVAL_DAYS and 1 <= event.difficulty <= 10
    if (
        not isinstance(event.card, str)
        or not all(type(value) is int and NO_STEP <= value < _MAX_INTEGER for value in integers)
        or (event.kind is EventKind.ANSWER and event.grade not in GRADES)
        or (event.kind is EventKind.MEMORY and not has_memory_state)
    ):
        raise ValueError("a field of the event is out of range")
    return event
