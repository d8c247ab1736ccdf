"""A card's scheduling state, derived from its events without a clock, settings or a scheduler."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from flashgen.study.log import NO_STEP, Event, EventKind


class CardState(Struct, frozen=True, array_like=True, gc=False):
    due: int = 0  # a study day; 0 for a new card
    step: int = NO_STEP
    step_end_ms: int = 0
    first_answer_day: int = 0
    last_answer_day: int = 0
    review_count: int = 0
    is_graduated: bool = False  # if true, any further steps are relearning steps
    is_suspended: bool = False


NEW_CARD_STATE = CardState()


def merge_events(events: Iterable[Event]) -> list[Event]:
    """Sort one card's `events` and remove duplicates."""
    return list({(event.time, event.kind): event for event in sorted(events)}.values())


def get_effective_events(events: Sequence[Event]) -> list[Event]:
    """Return `events` without the UNDO events and the events that those cancel."""
    undone = {event.undone_time for event in events if event.kind == EventKind.UNDO}
    return [event for event in events if event.kind != EventKind.UNDO and event.time not in undone]


def compute_card_state(events: Sequence[Event], initial: CardState = NEW_CARD_STATE) -> CardState:
    due, step, step_end_ms, first_day, last_day, count, is_graduated, is_suspended = astuple(
        initial
    )
    for event in get_effective_events(events):
        if event.kind == EventKind.RESET:
            due, step, step_end_ms, first_day, last_day, _, is_graduated, _ = astuple(
                NEW_CARD_STATE
            )
        elif event.kind in (EventKind.SUSPEND, EventKind.RESUME):
            is_suspended = event.kind == EventKind.SUSPEND
        elif event.kind == EventKind.MEMORY:
            is_graduated = True
        else:
            due, step, step_end_ms = event.due or event.day + 1, event.step, event.step_end_ms
            is_graduated = is_graduated or step == NO_STEP
            if event.kind == EventKind.ANSWER:
                first_day, last_day, count = first_day or event.day, event.day, count + 1
            else:
                last_day = min(last_day, event.day)  # corrects an answer dated in the future
    return CardState(due, step, step_end_ms, first_day, last_day, count, is_graduated, is_suspended)
