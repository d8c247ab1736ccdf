"""Recognizing the answers that the history and Anki's review log have in common."""

from collections.abc import Iterable
from typing import NamedTuple

from flashgen.study.days import MINUTE_MS
from flashgen.study.log import Event, EventKind

# A review's id in Anki is its time. `sync` increases it by up to this much if that id is in use.
MAX_ID_OFFSET_MS = MINUTE_MS


class LoggedAnswer(NamedTuple):
    time_ms: int
    grade: int
    duration_ms: int


def find_unmatched_answers(
    events: Iterable[Event], logged_answers: Iterable[LoggedAnswer]
) -> tuple[set[int], list[Event]]:
    """Return the times of one card's `logged_answers` that `events` lack, and the reverse."""
    answers = {event.time: event for event in events if event.kind == EventKind.ANSWER}
    unmatched = []
    for logged in logged_answers:
        if (answer := answers.get(logged.time_ms)) and _is_same_answer(answer, logged):
            del answers[logged.time_ms]
        else:
            unmatched.append(logged)
    new_times = set()
    for logged in unmatched:
        times = (time for time, answer in answers.items() if _is_same_answer(answer, logged))
        if not answers.pop(next(times, -1), None):
            new_times.add(logged.time_ms)
    # An import limits durations, and Anki regrades the rows of its first scheduler.
    new_times = {time for time in new_times if not answers.pop(time, None)}
    return new_times, [*answers.values()]


def _is_same_answer(answer: Event, logged: LoggedAnswer) -> bool:
    is_equal = (answer.grade, answer.duration_ms) == (logged.grade, logged.duration_ms)
    return is_equal and 0 <= logged.time_ms - answer.time <= MAX_ID_OFFSET_MS
