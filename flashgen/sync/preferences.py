"""Anki's day numbering, day boundary and FSRS parameters."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct, field

from flashgen.importers.anki.collection import QUEUE_DAY_LEARNING, QUEUE_REVIEW, TYPE_REVIEW
from flashgen.study.days import DAY_MS, get_study_day
from flashgen.study.log import GRADES
from flashgen.study.scheduler import format_parameters, normalize_parameters
from flashgen.sync.client import AnkiClient, make_action
from flashgen.sync.remote import RemoteCard

_SEARCH_RADIX, _SEARCH_ROUNDS = 45, 3  # covers 45,562 days before and after today
_MAX_SAMPLE_AGE_MS = 14 * DAY_MS  # an older review may be from another time zone
_FSRS_5_PADDING = (0.0, 0.5)  # the two parameters that make FSRS-6 equal to FSRS-5


class Calendar(NamedTuple):
    rollover_hour: int
    today: int  # a study day
    creation_day: int | None  # the study day that Anki numbers 0; None if no card reveals it


class _Preset(Struct):
    fsrs_6: list[float] = field(name="fsrsParams6", default_factory=list)
    fsrs_5: list[float] = field(name="fsrsParams5", default_factory=list)


def read_calendar(
    client: AnkiClient, cards: Collection[RemoteCard], current_hour: int, now_ms: int
) -> Calendar:
    """`current_hour` is the quiz's rollover hour, which stays if Anki's can't be determined."""
    day_number = _find_day_number(client, cards)
    hour = _read_rollover_hour(client)
    if hour is None and day_number is not None:
        hour = _infer_rollover_hour(cards, current_hour, now_ms, day_number)
    hour = current_hour if hour is None else hour
    today = get_study_day(now_ms, hour)
    return Calendar(hour, today, None if day_number is None else today - day_number)


def read_parameters(client: AnkiClient, cards: Collection[RemoteCard]) -> str | None:
    """Return the fitted parameters of the deck that has the most `cards`, if it has any."""
    deck_sizes = Counter(card.deck for card in cards if not card.is_filtered)
    if not deck_sizes:
        return None
    action = make_action("getDeckConfig", deck=deck_sizes.most_common(1)[0][0])
    if not (preset := client.read_result(action, _Preset | bool)):
        return None
    try:
        values = preset.fsrs_6 or [*preset.fsrs_5, *_FSRS_5_PADDING]
        return format_parameters(normalize_parameters(values))
    except ValueError:  # none are fitted, or they are of another version of FSRS
        return None


def _find_day_number(client: AnkiClient, cards: Collection[RemoteCard]) -> int | None:
    """No action returns Anki's number of today, but `prop:due` compares `due` minus that number."""
    queues = QUEUE_REVIEW, QUEUE_DAY_LEARNING
    rows = (card.row for card in cards if card.row.queue in queues and not card.is_filtered)
    if not (row := max(rows, key=lambda row: row.due, default=None)):
        return None
    days_until_due = -(_SEARCH_RADIX**_SEARCH_ROUNDS // 2)
    for exponent in reversed(range(_SEARCH_ROUNDS)):
        step = _SEARCH_RADIX**exponent
        searches = [
            make_action(
                "findCards", query=f"cid:{row.id} prop:due>={days_until_due + digit * step}"
            )
            for digit in range(_SEARCH_RADIX)
        ]
        if not (match_count := sum(map(len, client.read_all(searches, list[int])))):
            return None
        days_until_due += (match_count - 1) * step
    return row.due - int(days_until_due)


def _read_rollover_hour(client: AnkiClient) -> int | None:
    try:
        next_day = client.call_rpc_method("statistics.getToday")["nextDayAt"]
        return datetime.fromisoformat(next_day).astimezone().hour
    except (TypeError, LookupError, ValueError):
        return None


def _infer_rollover_hour(
    cards: Collection[RemoteCard], current_hour: int, now_ms: int, day_number: int
) -> int | None:
    """Return the hour nearest to `current_hour` that gives recent answers Anki's day numbers."""
    samples = [
        (review.time_ms, card.row.due - review.interval)
        for card in cards
        if card.reviews and card.row.type == TYPE_REVIEW and not card.is_filtered
        if (review := card.reviews[-1]).grade in GRADES and review.interval > 0
        if review.time_ms > now_ms - _MAX_SAMPLE_AGE_MS
    ]
    for offset in sorted(range(-12, 12), key=abs):
        hour = (current_hour + offset) % 24
        creation_day = get_study_day(now_ms, hour) - day_number
        if all(get_study_day(time, hour) - number == creation_day for time, number in samples):
            return hour
    return None
