"""Merging the history of imported notes into the review history."""

from collections.abc import Iterable, Iterator, Sequence

from flashgen.model.imported_note import ImportedNote
from flashgen.study.answer_matching import LoggedAnswer, find_unmatched_answers
from flashgen.study.card_state import get_effective_events
from flashgen.study.log import (
    SUFFIX,
    Event,
    EventKind,
    get_card_key,
    get_history_directory,
    read_events,
    write_events,
)
from flashgen.study.store import History
from flashgen.workspace.checked_file import CheckedFile
from flashgen.workspace.identity import Locks

_SUSPENSION_KINDS = (EventKind.SUSPEND, EventKind.RESUME)
_ANSWER_KINDS = (EventKind.ANSWER, EventKind.RESET, EventKind.MEMORY)
_SNAPSHOT_KINDS = (EventKind.MEMORY, EventKind.DUE)
# Imported suspensions have separate files, so a later import can tell them from the quiz's.
_SUSPENSIONS_LABEL = "import-suspensions"


def add_history(notes: Iterable[ImportedNote], files: Sequence[CheckedFile]) -> list[Event]:
    """Write and return the events of `notes` that the history lacks. `files` have their cards."""
    last_imported = _read_imported_suspensions()
    events_by_id: dict[str, list[tuple[int, Event]]] = {}
    for note in notes:
        if any(last_imported or event.kind != EventKind.RESUME for _, event in note.history):
            events_by_id.setdefault(note.id, []).extend(note.history)
    if not events_by_id:
        return []
    history = History()
    events: list[Event] = []
    suspensions: list[Event] = []
    for card_key, imported in _group_by_card(events_by_id, files):
        existing = history.get_events(card_key)
        events += _find_new_events(imported, existing)
        latest = max((event for event in imported if event.kind in _SUSPENSION_KINDS), default=None)
        if latest and _should_apply_suspension(latest, last_imported.get(card_key), existing):
            suspensions.append(latest)
    if events:
        write_events(events)
    if suspensions:
        write_events(suspensions, _SUSPENSIONS_LABEL)
    return events + suspensions


def _group_by_card(
    events_by_id: dict[str, list[tuple[int, Event]]], files: Sequence[CheckedFile]
) -> Iterator[tuple[str, list[Event]]]:
    locks = Locks(files)
    for file in files:
        for entry in file.entries:
            if note_events := dict.fromkeys(events_by_id.pop(entry.id, ())):
                record, cards = locks.identify_note(file, entry)
                for (card_number, _), card in zip(entry.cards, cards, strict=True):
                    card_key = get_card_key(record.key, card)
                    events = (event for number, event in note_events if number == card_number)
                    yield card_key, [event._replace(card=card_key) for event in events]
    locks.save()


def _find_new_events(imported: list[Event], existing: list[Event]) -> list[Event]:
    """Return the events of `imported` that `existing` lacks, except suspensions."""
    identities = {(event.time, event.kind) for event in existing}
    # A reset or a memory state at the time of a known answer is only inferred from that answer.
    for time in _find_known_answer_times(imported, existing):
        identities.update((time, kind) for kind in _ANSWER_KINDS)
    events = [
        event
        for event in imported
        if (event.time, event.kind) not in identities and event.kind not in _SUSPENSION_KINDS
    ]
    if any(event.kind not in _SNAPSHOT_KINDS for event in events):
        return events
    # An unchanged schedule with a later time must not override answers given in the quiz since.
    latest = {event.kind: event._replace(time=0, day=0) for event in existing}
    return [event for event in events if event._replace(time=0, day=0) != latest.get(event.kind)]


def _find_known_answer_times(imported: list[Event], existing: list[Event]) -> set[int]:
    """Return the times of the answers in `imported` that `existing` has, possibly earlier."""
    answers = [
        LoggedAnswer(event.time, event.grade, event.duration_ms)
        for event in imported
        if event.kind == EventKind.ANSWER
    ]
    new_times, _ = find_unmatched_answers(existing, answers)
    return {answer.time_ms for answer in answers} - new_times


def _read_imported_suspensions() -> dict[str, Event]:
    """Return each card's latest imported SUSPEND or RESUME event."""
    paths = get_history_directory().glob(f"{_SUSPENSIONS_LABEL}-*{SUFFIX}")
    events = (event for path in paths for event in read_events(path.read_bytes(), path)[0])
    return {event.card: event for event in sorted(events)}


def _should_apply_suspension(event: Event, previous: Event | None, existing: list[Event]) -> bool:
    """Return True if `event` reverses the `previous` import and lifts no suspension of the quiz."""
    if previous is None:
        return event.kind == EventKind.SUSPEND
    if event.kind == previous.kind or event < previous:
        return False
    effective = get_effective_events(existing)
    latest = max(
        (other for other in effective if other.kind in _SUSPENSION_KINDS), default=previous
    )
    return (
        event.kind == EventKind.SUSPEND
        or latest.kind == EventKind.RESUME
        or latest.time == previous.time
    )
