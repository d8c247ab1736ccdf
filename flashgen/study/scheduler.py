"""FSRS: a card's memory state, and the interval that each grade gives."""

import math
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import fsrs
from fsrs.scheduler import DEFAULT_PARAMETERS, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from flashgen.study.card_state import CardState, compute_card_state, get_effective_events
from flashgen.study.days import get_study_day
from flashgen.study.log import GRADES, MAX_INTERVAL_DAYS, NO_STEP, Event, EventKind
from flashgen.study.settings import Settings

_FUZZ_RATIO = 0.05  # spreads the due dates of cards that were learnt together
_MIN_FUZZED_DAYS = 3
_SM2_RETENTION = 0.9  # Anki's default historical retention; at 0.9, stability equals the interval


def normalize_parameters(values: Sequence[float]) -> tuple[float, ...]:
    """Return `values`, or the defaults if it is empty, rounded and within the bounds of FSRS-6."""
    bounds = zip(LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS, strict=True)
    pairs = zip(values or DEFAULT_PARAMETERS, bounds, strict=True)
    return tuple(min(max(round(value, 4), lower), upper) for value, (lower, upper) in pairs)


def format_parameters(parameters: Sequence[float]) -> str:
    """Return `parameters` as Anki's deck options show them."""
    return ", ".join(map(str, parameters))


def estimate_difficulty(interval_days: float, ease: float) -> float:
    """Return the FSRS difficulty at which Good multiplies `interval_days` by the SM-2 `ease`."""
    scale, stability_decay, retrievability_gain = DEFAULT_PARAMETERS[8:11]
    growth = math.exp(scale) * math.pow(interval_days, -stability_decay)
    growth *= math.expm1((1 - _SM2_RETENTION) * retrievability_gain)
    return min(max(11 - (ease - 1) / growth, 1), 10)


def compute_memory_state(events: Sequence[Event], parameters: Sequence[float] = ()) -> fsrs.Card:
    """Replay the days, grades and memory states of `events` with the FSRS `parameters`."""
    scheduler = fsrs.Scheduler(normalize_parameters(parameters), enable_fuzzing=False)
    memory = fsrs.Card(card_id=0)
    for event in get_effective_events(events):
        if event.kind == EventKind.RESET:
            memory = fsrs.Card(card_id=0, last_review=memory.last_review)
        elif event.kind == EventKind.MEMORY:
            memory.stability, memory.difficulty = float(event.stability), float(event.difficulty)
        elif event.kind == EventKind.ANSWER:
            memory = _review_card(scheduler, memory, event.grade, event.day)
    return memory


def preview_answers(
    card_key: str, events: Sequence[Event], now_ms: int, settings: Settings
) -> dict[int, Event]:
    """Return, for each grade, the event that an answer at `now_ms` would record."""
    state = compute_card_state(events)
    # A time zone change or a clock set back must not move a card to an earlier day.
    day = max(get_study_day(now_ms, settings.day_starts), state.last_answer_day)
    scheduler = fsrs.Scheduler(
        normalize_parameters(settings.parameters),
        desired_retention=settings.retention,
        learning_steps=[timedelta(seconds=step) for step in settings.learning_steps],
        relearning_steps=[timedelta(seconds=step) for step in settings.relearning_steps],
        enable_fuzzing=False,
    )
    memory = compute_memory_state(events, settings.parameters)
    _restore_step(memory, state)
    fuzz = zlib.crc32(f"{card_key} {state.review_count}".encode()) / 2**31 - 1
    answers = {}
    interval_days = 0
    for grade in GRADES:
        result = _review_card(scheduler, memory, grade, day)
        interval = result.due - _convert_to_datetime(day)
        answer = Event(card_key, now_ms, EventKind.ANSWER, day, grade)
        if result.step is None:
            # As in Anki, a better grade always gives a longer interval.
            interval_days = max(_apply_fuzz(interval.days, fuzz), interval_days + 1)
            answers[grade] = answer._replace(due=day + min(interval_days, MAX_INTERVAL_DAYS))
        else:
            step_end_ms = now_ms + interval // timedelta(milliseconds=1)
            due = max(get_study_day(step_end_ms, settings.day_starts), day)
            answers[grade] = answer._replace(due=due, step=result.step, step_end_ms=step_end_ms)
    return answers


def _review_card(scheduler: fsrs.Scheduler, memory: fsrs.Card, grade: int, day: int) -> fsrs.Card:
    review_time = _convert_to_datetime(day)
    # As in Anki, the elapsed time is 0 if the card has a memory state but no logged answer.
    memory.last_review = memory.last_review or review_time
    return scheduler.review_card(memory, fsrs.Rating(grade), review_time)[0]


def _convert_to_datetime(day: int) -> datetime:
    """`fsrs` counts whole periods of 24 hours, so it is given one time for each study day."""
    return datetime.fromordinal(day).replace(tzinfo=UTC)


def _restore_step(memory: fsrs.Card, state: CardState) -> None:
    """Use the recorded step, because the replay does not know the step settings of the past."""
    if memory.stability is None:
        return
    if state.step == NO_STEP:
        memory.state, memory.step = fsrs.State.Review, None
    else:
        memory.state = fsrs.State.Relearning if state.is_graduated else fsrs.State.Learning
        memory.step = state.step


def _apply_fuzz(days: int, fuzz: float) -> int:
    """Move the interval `days` by `fuzz`, from -1 to 1, times the maximum deviation."""
    return days if days < _MIN_FUZZED_DAYS else round(days + fuzz * max(1, days * _FUZZ_RATIO))
