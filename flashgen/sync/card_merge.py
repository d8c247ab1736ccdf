"""Merging one card's answers, due date and suspension. This module makes no requests."""

from collections.abc import Sequence
from typing import NamedTuple

from flashgen.importers.anki.collection import (
    MIN_TIMESTAMP_DUE,
    QUEUE_SUSPENDED,
    TYPE_NEW,
    ReviewRow,
)
from flashgen.importers.anki.reviews import convert_history
from flashgen.study.answer_matching import LoggedAnswer, find_unmatched_answers
from flashgen.study.card_state import (
    CardState,
    compute_card_state,
    get_effective_events,
    merge_events,
)
from flashgen.study.days import get_study_day
from flashgen.study.log import GRADES, Event, EventKind
from flashgen.study.settings import Settings
from flashgen.sync.preferences import Calendar
from flashgen.sync.remote import RemoteCard
from flashgen.sync.state import CardStatus

# A DUE event from Anki is dated at the card's last log row, plus 1 ms for each earlier such event.
_DUE_TIME_TOLERANCE_MS = 100


class LocalCard(NamedTuple):
    key: str  # in the history
    events: list[Event]
    is_removed: bool
    is_exported: bool  # its history began with an export of this very card


class CardMerge(NamedTuple):
    card: RemoteCard
    events: list[Event]  # the card's whole history after the merge
    received_events: list[Event]
    unsent_answers: list[Event]
    schedule: CardState | None  # the quiz's schedule, if it replaces Anki's
    needs_due_date: bool  # `schedule` has another due date than Anki
    suspension: bool | None  # the suspension to set in Anki after the due date
    status: CardStatus  # after the sync

    @property
    def has_writes(self) -> bool:
        return bool(self.unsent_answers) or self.needs_due_date or self.suspension is not None


class _ReviewSource(NamedTuple):
    reviews: dict[int, list[ReviewRow]]
    creation_day: int
    is_v1_scheduler: bool = False


def merge_card(
    local: LocalCard,
    card: RemoteCard,
    base: CardStatus | None,
    calendar: Calendar,
    settings: Settings,
) -> CardMerge:
    """`base` is the status at the last sync. The side that changed last sets the due date."""
    source = _ReviewSource({card.id: card.reviews}, calendar.creation_day or calendar.today)
    remote_events = convert_history(card.row, source, settings)
    new_times, unsent_answers = match_answers(local.events, card.reviews)
    received = [
        event._replace(card=local.key)
        for event in _select_new_events(remote_events, local.events, card.reviews, new_times)
    ]
    events = merge_events([*local.events, *received]) if received else local.events
    state = compute_card_state(events)
    remote_due = _get_due_event(card, remote_events, calendar)
    is_due_equal = _is_due_equal(state, card, remote_due, calendar.today)
    is_local_newer = _is_local_schedule_newer(local.events, unsent_answers, card, remote_events)

    def receive_event(event: Event) -> None:
        """Date `event` after the card's history, and before any answer that it does not know."""
        times = [event.time + 1 for event in events[-1:]] + [it.time_ms for it in card.reviews[-1:]]
        time_ms = max(times, default=card.modified_seconds * 1000)
        day = get_study_day(time_ms, settings.day_starts)
        received.append(event._replace(card=local.key, time=time_ms, day=day))

    if not is_local_newer:
        if card.row.type == TYPE_NEW and state.due:
            receive_event(Event("", 0, EventKind.RESET, 0))
        elif remote_due and (
            not is_due_equal or (new_times and _has_other_schedule(state, remote_due))
        ):
            receive_event(remote_due)
    needs_due_date = is_local_newer and not is_due_equal

    is_suspended_in_anki = card.row.queue == QUEUE_SUSPENDED
    is_suspended = state.is_suspended
    if _has_anki_changed_suspension(local, card, base):
        is_suspended = is_suspended_in_anki
    if is_suspended != state.is_suspended:
        receive_event(Event("", 0, EventKind.SUSPEND if is_suspended else EventKind.RESUME, 0))
    status = CardStatus.SUSPENDED if is_suspended else CardStatus.ACTIVE
    if local.is_removed:
        # A removed card is suspended once, so a user who resumes it in Anki keeps it.
        is_suspended, status = (
            is_suspended_in_anki or base != CardStatus.REMOVED,
            CardStatus.REMOVED,
        )
    # Setting a due date resumes a card.
    is_suspension_equal = is_suspended == (is_suspended_in_anki and not needs_due_date)
    return CardMerge(
        card, events, received, unsent_answers, state if is_local_newer else None, needs_due_date,
        None if is_suspension_equal else is_suspended, status,
    )  # fmt: skip


def match_answers(
    events: Sequence[Event], reviews: Sequence[ReviewRow]
) -> tuple[set[int], list[Event]]:
    """Return the times of the `reviews` that `events` lack, and the answers that `reviews` lack."""
    rows = (
        LoggedAnswer(it.time_ms, it.grade, it.duration_ms) for it in reviews if it.grade in GRADES
    )
    new_times, answers = find_unmatched_answers(events, rows)
    effective_events = set(get_effective_events(events) if answers else ())
    return new_times, [answer for answer in answers if answer in effective_events]


def _select_new_events(
    remote_events: Sequence[Event],
    local_events: Sequence[Event],
    reviews: Sequence[ReviewRow],
    new_times: set[int],
) -> list[Event]:
    """Return the answers, resets and initial memory state that `local_events` lack."""
    known_times = {event.time for event in local_events if event.kind == EventKind.RESET}
    # Learning answers that the quiz sent look like an unlogged reset, so those rows are excluded.
    reset_times = new_times.union(row.time_ms for row in reviews if not row.grade) - known_times
    has_memory = any(event.kind in (EventKind.ANSWER, EventKind.MEMORY) for event in local_events)
    return [
        event
        for event in remote_events
        if (event.kind == EventKind.ANSWER and event.time in new_times)
        or (event.kind == EventKind.RESET and event.time in reset_times)
        or (event.kind == EventKind.MEMORY and not has_memory)
    ]


def _get_due_event(
    card: RemoteCard, remote_events: Sequence[Event], calendar: Calendar
) -> Event | None:
    """Return None if `card` is new, or if AnkiConnect does not reveal its due date."""
    if card.is_filtered or (calendar.creation_day is None and card.row.due < MIN_TIMESTAMP_DUE):
        return None
    return next((event for event in remote_events if event.kind == EventKind.DUE), None)


def _is_due_equal(state: CardState, card: RemoteCard, remote_due: Event | None, today: int) -> bool:
    """Anki can't set a date in the past, so all dates up to `today` are equal."""
    if card.row.type == TYPE_NEW or not state.due:
        return card.row.type == TYPE_NEW and not state.due
    return remote_due is not None and max(state.due, today) == max(remote_due.due, today)


def _has_other_schedule(state: CardState, due_event: Event) -> bool:
    schedule = state.due, state.step, state.step_end_ms
    return schedule != (due_event.due, due_event.step, due_event.step_end_ms)


def _is_local_schedule_newer(
    events: Sequence[Event],
    unsent_answers: Sequence[Event],
    card: RemoteCard,
    remote_events: Sequence[Event],
) -> bool:
    if card.row.type == TYPE_NEW:
        # A note that was deleted and added again has new cards. A real reset is in the log.
        return any(event.kind in (EventKind.ANSWER, EventKind.DUE) for event in events)
    # A row of Set Due Date may be from an earlier sync, so an unsent answer outranks it.
    kinds = EventKind.ANSWER, EventKind.RESET
    last_answer_ms = max((event.time for event in remote_events if event.kind in kinds), default=0)
    if unsent_answers and unsent_answers[-1].time > last_answer_ms:
        return True
    answer_times = {event.time for event in events if event.kind == EventKind.ANSWER}
    change_times = (
        event.time
        for event in events
        if event.kind in (EventKind.DUE, EventKind.RESET) or event.undone_time in answer_times
    )
    remote_ms = card.reviews[-1].time_ms if card.reviews else card.modified_seconds * 1000
    return max(change_times, default=0) > remote_ms + _DUE_TIME_TOLERANCE_MS


def _has_anki_changed_suspension(
    local: LocalCard, card: RemoteCard, base: CardStatus | None
) -> bool:
    if base in (CardStatus.PENDING, CardStatus.REMOVED) or (base is None and local.is_removed):
        return False
    if base is None and local.is_exported:
        kinds = EventKind.SUSPEND, EventKind.RESUME
        last_ms = max((event.time for event in local.events if event.kind in kinds), default=0)
        return card.modified_seconds * 1000 > last_ms
    return (card.row.queue == QUEUE_SUSPENDED) != (base == CardStatus.SUSPENDED)
