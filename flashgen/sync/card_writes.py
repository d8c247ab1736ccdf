"""Writing merged cards to Anki.

Answers are inserted last. Until then they are unsent, so an interrupted sync repeats every step.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flashgen.study.card_state import NEW_CARD_STATE, compute_card_state, get_effective_events
from flashgen.study.log import AGAIN, NO_STEP, EventKind
from flashgen.sync.card_merge import CardMerge, match_answers
from flashgen.sync.client import (
    Action,
    AnkiClient,
    make_action,
    make_batched_actions,
)
from flashgen.sync.remote import RemoteCollection

_LOG_LEARNING, _LOG_REVIEW, _LOG_RELEARNING = 0, 1, 2
_DEFAULT_FACTOR = 2500
_UNSYNCED_USN = -1  # marks a row that AnkiWeb does not have yet
_ID_OFFSETS_MS = (1, 2, 3, 10, 100, 1000, 10_000)  # all below MAX_ID_OFFSET_MS
_DUPLICATE_ID_ERROR = re.compile("UNIQUE constraint|already exists")


class _LogRow(NamedTuple):
    """The argument of `insertReviews`."""

    id: int
    card_id: int
    usn: int
    grade: int
    interval: int  # in days; if negative, in seconds
    previous_interval: int
    factor: int
    duration_ms: int
    type: int


def write_cards(
    client: AnkiClient, remote: RemoteCollection, merges: Sequence[CardMerge], today: int
) -> None:
    client.write_all([*_generate_due_date_actions(merges, today)])
    for name, suspension in (("suspend", True), ("unsuspend", False)):
        card_ids = (merge.card.id for merge in merges if merge.suspension is suspension)
        client.write_all(make_batched_actions(name, "cards", card_ids))
    rescheduled = [merge for merge in merges if merge.unsent_answers or merge.needs_due_date]
    client.write_all([*map(_make_counter_action, rescheduled)])
    _insert_answers(client, remote, [merge for merge in merges if merge.unsent_answers])


def _generate_due_date_actions(merges: Sequence[CardMerge], today: int) -> Iterator[Action]:
    ids_by_days = defaultdict[int | None, list[int]](list)
    for merge in merges:
        if merge.schedule and merge.needs_due_date:
            days = max(merge.schedule.due - today, 0) if merge.schedule.due else None
            ids_by_days[days].append(merge.card.id)
    yield from make_batched_actions("forgetCards", "cards", ids_by_days.pop(None, ()))
    for days, card_ids in ids_by_days.items():
        yield from make_batched_actions("setDueDate", "cards", card_ids, days=str(days))


def _make_counter_action(merge: CardMerge) -> Action:
    """Neither `setDueDate` nor `insertReviews` updates the counters or the interval of SM-2."""
    rows = [*_generate_log_rows(merge)]
    lapse_count = sum(row.type == _LOG_REVIEW and row.grade == AGAIN for row in rows)
    values = {
        "reps": max(merge.card.answer_count, len(rows)),
        "lapses": max(merge.card.lapse_count, lapse_count),
    }
    if (schedule := merge.schedule) and schedule.due:
        # A schedule from an import may have a DUE event and no answer.
        due_days = (event.day for event in reversed(merge.events) if event.kind == EventKind.DUE)
        start_day = schedule.last_answer_day or next(due_days)
        values["ivl"] = max(schedule.due - start_day, 1)
    return make_action(
        "setSpecificValueOfCard", card=merge.card.id, keys=[*values], newValues=[*values.values()],
        warning_check=True,
    )  # fmt: skip


def _generate_log_rows(merge: CardMerge) -> Iterator[_LogRow]:
    """Yield a row for every answer in the history of the card."""
    state, previous_interval = NEW_CARD_STATE, 0
    factor = merge.card.row.factor or _DEFAULT_FACTOR
    for event in get_effective_events(merge.events):
        previous_state, state = state, compute_card_state([event], state)
        if event.kind != EventKind.ANSWER:
            continue
        if not previous_state.is_graduated:
            row_type = _LOG_LEARNING
        else:
            row_type = _LOG_REVIEW if previous_state.step == NO_STEP else _LOG_RELEARNING
        if event.step_end_ms:
            interval = min((event.time - event.step_end_ms) // 1000, 0)
        else:
            interval = max(state.due - event.day, 1)
        yield _LogRow(
            event.time, merge.card.id, _UNSYNCED_USN, event.grade, interval, previous_interval,
            factor, event.duration_ms, row_type,
        )  # fmt: skip
        previous_interval = interval


def _insert_answers(
    client: AnkiClient, remote: RemoteCollection, merges: Sequence[CardMerge]
) -> None:
    """A row's id is unique in the collection, and a deleted card's rows keep theirs."""
    used_ids = set[int]()
    for offset_ms in (0, *_ID_OFFSETS_MS):
        reviews = remote.read_reviews([merge.card.id for merge in merges])
        actions = []
        for merge in merges:
            _, answers = match_answers(merge.events, reviews.get(merge.card.id, []))
            times, rows = {answer.time for answer in answers}, []
            for row in _generate_log_rows(merge):
                if row.id in times:
                    row_id = row.id + offset_ms
                    while row_id in used_ids:
                        row_id += 1
                    used_ids.add(row_id)
                    rows.append(row._replace(id=row_id))
            actions.append(make_action("insertReviews", reviews=rows))
        errors = client.attempt_writes(actions)
        for error in filter(None, errors):
            if offset_ms == _ID_OFFSETS_MS[-1] or not _DUPLICATE_ID_ERROR.search(error.reason):
                raise error
        if not (merges := [merge for merge, error in zip(merges, errors, strict=True) if error]):
            return
