"""Converts the schedules of obsidian-spaced-repetition to history events."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from flashgen.study.log import MAX_INTERVAL_DAYS, Event, EventKind
from flashgen.study.scheduler import estimate_difficulty

_DUE = re.compile(r"(?:fsrs,)?(\d{4}-\d\d-\d\d)[^,]*,(\d{1,5})(?:,(\d{3,4})$)?")
_DEFAULT_EASE = 250  # in percent
_NEW_CARD_DATE = "2000-01-01"


def parse_schedule(schedule: str) -> Iterator[tuple[int, Event]]:
    """The plugin keeps no log: only each sibling's due date, interval and ease."""
    for number, sibling in enumerate(schedule.strip("!").split("!"), 1):
        match = _DUE.match(sibling)
        if not match or match[1] == _NEW_CARD_DATE:
            continue
        try:
            due = date.fromisoformat(match[1])
            last_review = due - timedelta(int(match[2]))
            time_ms = int(datetime.combine(last_review, time(12)).timestamp() * 1000)
        except (ValueError, OverflowError, OSError):
            continue
        if 0 < time_ms < 2**46:
            day = last_review.toordinal()
            stability = min(max(int(match[2]), 1), MAX_INTERVAL_DAYS)
            difficulty = estimate_difficulty(stability, int(match[3] or _DEFAULT_EASE) / 100)
            memory = Event("", time_ms, EventKind.MEMORY, day)
            yield number, memory._replace(stability=stability, difficulty=round(difficulty, 4))
            yield number, Event("", time_ms, EventKind.DUE, day, due=due.toordinal())
