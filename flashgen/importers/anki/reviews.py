"""Conversion of an Anki card's review log and current schedule to history events."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from flashgen.importers.anki.collection import (
    MIN_TIMESTAMP_DUE,
    QUEUE_SUSPENDED,
    TYPE_LEARNING,
    TYPE_NEW,
    TYPE_REVIEW,
    CardRow,
    ReviewRow,
)
from flashgen.study.days import DAY_MS, HOUR_MS, get_study_day
from flashgen.study.log import EASY, GRADES, MAX_INTERVAL_DAYS, Event, EventKind
from flashgen.study.scheduler import estimate_difficulty
from flashgen.study.settings import Settings

_LOG_LEARNING, _LOG_RELEARNING, _LOG_FILTERED, _LOG_MANUAL = 0, 2, 3, 4
VALID_TIMES_MS = range(10**11, 10**13)
_MAX_DURATION_MS = HOUR_MS
_DEFAULT_FACTOR, _MAX_FSRS_FACTOR = 2500, 1100


class ReviewSource(Protocol):
    """What the conversion reads of a collection, whether from a package or from a running Anki."""

    @property
    def reviews(self) -> Mapping[int, Sequence[ReviewRow]]: ...  # by card id
    @property
    def is_v1_scheduler(self) -> bool: ...
    @property
    def creation_day(self) -> int: ...


def convert_history(card: CardRow, collection: ReviewSource, settings: Settings) -> list[Event]:
    """Return the events of `card`, with an empty card key. Days start at `settings.day_starts`."""
    rows = [row for row in collection.reviews.get(card.id, ()) if row.time_ms in VALID_TIMES_MS]
    modified_ms = card.modified_seconds * 1000
    modified_ms = modified_ms if modified_ms in VALID_TIMES_MS else VALID_TIMES_MS[0]
    # The last logged time dates the schedule, so that answers given in the quiz since are later.
    schedule_ms = rows[-1].time_ms if rows else modified_ms
    # Anki ignores answers in a filtered deck that does not reschedule. They have no factor.
    rows = [row for row in rows if row.type != _LOG_FILTERED or row.factor]
    events = list(_convert_log(rows, collection, settings))
    if card.type != TYPE_NEW:
        events += _derive_memory_state(card, rows, schedule_ms, settings)
        events.append(_convert_schedule(card, schedule_ms, collection, settings))
    elif events and events[-1].kind != EventKind.RESET:
        events.append(_make_event(schedule_ms + 1, EventKind.RESET, settings))
    # Anki does not log suspensions, so the card's modification time is used.
    kind = EventKind.SUSPEND if card.queue == QUEUE_SUSPENDED else EventKind.RESUME
    return [*events, _make_event(modified_ms, kind, settings)]


def _make_event(time_ms: int, kind: EventKind, settings: Settings) -> Event:
    return Event("", time_ms, kind, get_study_day(time_ms, settings.day_starts))


def _is_reset(row: ReviewRow) -> bool:
    return row.type == _LOG_MANUAL and not row.factor


def _is_learning_answer(row: ReviewRow) -> bool:
    return row.type == _LOG_LEARNING and row.grade in GRADES


def _convert_log(
    rows: Sequence[ReviewRow], collection: ReviewSource, settings: Settings
) -> Iterator[Event]:
    has_answers = was_learning = False
    for row in rows:
        # Older Anki versions do not log a reset. It shows as a new run of learning answers.
        if _is_reset(row) or (_is_learning_answer(row) and has_answers and not was_learning):
            yield _make_event(row.time_ms, EventKind.RESET, settings)
            has_answers = False
        if row.grade in GRADES and not _is_reset(row):
            yield _convert_answer(row, collection, settings)
            has_answers = True
        was_learning = _is_learning_answer(row)


def _convert_answer(row: ReviewRow, collection: ReviewSource, settings: Settings) -> Event:
    has_no_hard = collection.is_v1_scheduler and row.type in (_LOG_LEARNING, _LOG_RELEARNING)
    answer = _make_event(row.time_ms, EventKind.ANSWER, settings)._replace(
        grade=min(row.grade + (has_no_hard and row.grade > 1), EASY),
        duration_ms=min(max(row.duration_ms, 0), _MAX_DURATION_MS),
    )
    if row.interval > 0:
        return answer._replace(due=answer.day + min(row.interval, MAX_INTERVAL_DAYS))
    step_ms = min(-row.interval * 1000, MAX_INTERVAL_DAYS * DAY_MS)
    return answer._replace(due=answer.day, step=0, step_end_ms=row.time_ms + step_ms)


def _derive_memory_state(
    card: CardRow, rows: Sequence[ReviewRow], schedule_ms: int, settings: Settings
) -> list[Event]:
    """Return a MEMORY event if `rows` has no learning answer after the card's last reset.

    As in Anki, the state comes from the first answer with an interval of a day or more. If there
    is none, it comes from `card`: its FSRS state, or else its interval and ease.
    """
    start_index = max((index + 1 for index, row in enumerate(rows) if _is_reset(row)), default=0)
    answers = [row for row in rows[start_index:] if row.grade in GRADES]
    if any(map(_is_learning_answer, answers)):
        return []
    if row := next((row for row in answers if not -DAY_MS < row.interval * 1000 <= 0), None):
        time_ms, state = row.time_ms, _estimate_memory_state(row.interval, row.factor)
    elif stored_state := _read_memory_state(card):
        time_ms, state = schedule_ms, stored_state
    elif card.interval_days > 0:
        time_ms, state = schedule_ms, _estimate_memory_state(card.interval_days, card.factor)
    else:
        return []
    event = _make_event(time_ms, EventKind.MEMORY, settings)
    return [event._replace(stability=state[0], difficulty=round(state[1], 4))]


def _estimate_memory_state(interval_days: int, factor: int) -> tuple[float, float]:
    """Return the stability and the difficulty."""
    stability = min(max(interval_days, 1), MAX_INTERVAL_DAYS)
    if 0 < factor <= _MAX_FSRS_FACTOR:
        return stability, max(1 + 9 * (factor - 100) / 1000, 1)
    return stability, estimate_difficulty(stability, (factor or _DEFAULT_FACTOR) / 1000)


def _read_memory_state(card: CardRow) -> tuple[float, float] | None:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        data = json.loads(card.data)
        if data["s"] > 0 and 1 <= data["d"] <= 10:
            return min(data["s"], MAX_INTERVAL_DAYS), data["d"]
    return None


def _convert_schedule(
    card: CardRow, time_ms: int, collection: ReviewSource, settings: Settings
) -> Event:
    if card.due * 1000 in VALID_TIMES_MS and card.due > MIN_TIMESTAMP_DUE:
        step_end_ms = card.due * 1000
        due = get_study_day(step_end_ms, settings.day_starts)
    else:
        step_end_ms = 0
        day_offset = min(max(card.due, -MAX_INTERVAL_DAYS), 2 * MAX_INTERVAL_DAYS)
        due = collection.creation_day + day_offset
    event = _make_event(time_ms, EventKind.DUE, settings)._replace(due=due)
    if card.type == TYPE_REVIEW:
        return event
    steps = settings.learning_steps if card.type == TYPE_LEARNING else settings.relearning_steps
    step = max(len(steps) - max(card.remaining_steps % 1000, 1), 0)
    return event._replace(step=step, step_end_ms=step_end_ms)
