"""The second phase of a sync: answers, due dates and suspensions."""

from collections.abc import Sequence

from flashgen.anki.changes import ChangeKind
from flashgen.anki.notes import AnkiCard
from flashgen.study import days
from flashgen.study.log import EventKind, get_card_key, write_events
from flashgen.study.settings import Settings, load_settings
from flashgen.study.settings_writer import save_settings
from flashgen.sync import card_writes
from flashgen.sync.card_merge import CardMerge, LocalCard, merge_card
from flashgen.sync.context import SyncContext
from flashgen.sync.memory_states import refresh_memory_states
from flashgen.sync.preferences import Calendar, read_calendar, read_parameters
from flashgen.sync.state import EMPTY_NOTE_STATE, CardStatus
from flashgen.sync.targets import (
    Match,
)


def sync_cards(context: SyncContext, matches: Sequence[Match], deleted_note_ids: set[int]) -> None:
    calendar, settings = _import_preferences(context, matches)
    statuses = context.profile_state.cards
    merges, restored_cards = [], []
    removed_cards: list[AnkiCard] = []
    for target, note, remote_cards in matches:
        state = context.profile_state.notes.get(target.identity, EMPTY_NOTE_STATE)
        is_exported = bool(target.exported_id) and not state.is_added
        for card in target.cards:
            if not (remote_card := remote_cards.get(card.ordinal)):
                continue
            key, base = get_card_key(card.record.key, card.name), statuses.get(remote_card.id)
            is_removed = card in target.removed_cards
            local = LocalCard(key, context.history.get_events(key), is_removed, is_exported)
            merges.append(merge := merge_card(local, remote_card, base, calendar, settings))
            if is_removed and merge.suspension:
                removed_cards += [] if note.id in deleted_note_ids else [card]
            elif base == CardStatus.REMOVED and merge.suspension is False:
                restored_cards.append(card)
            else:
                _count_schedule_changes(context, merge)
            context.summary.sent_review_count += len(merge.unsent_answers)
    context.summary.add_changes(ChangeKind.REMOVED, removed_cards)
    context.summary.add_changes(ChangeKind.ADDED, restored_cards)
    events = [event for merge in merges for event in merge.received_events]
    context.summary.received_review_count = sum(it.kind == EventKind.ANSWER for it in events)
    if context.dry_run:
        return
    if events:
        write_events(events, "anki")
    _write_cards(context, merges, calendar.today)


def _write_cards(context: SyncContext, merges: Sequence[CardMerge], today: int) -> None:
    stale_decks = context.profile_state.stale_memory_decks
    if writes := [merge for merge in merges if merge.has_writes]:
        for card in (merge.card for merge in writes if merge.unsent_answers):
            if card.answer_count:  # otherwise Anki has no FSRS state for it
                stale_decks.setdefault(card.id, card.deck)
        _save_card_statuses(context, merges, is_pending=True)
        context.remote.invalidate_cards(merge.card.id for merge in writes)
        context.remote.save_cache()
        card_writes.write_cards(context.client, context.remote, writes, today)
    card_ids = [merge.card.id for merge in merges if merge.card.id in stale_decks]
    refresh_memory_states(context.client, {id_: stale_decks.pop(id_) for id_ in card_ids})
    _save_card_statuses(context, merges, is_pending=False)


def _count_schedule_changes(context: SyncContext, merge: CardMerge) -> None:
    kinds = {event.kind for event in merge.received_events}
    context.summary.sent_schedule_count += merge.has_writes and not merge.unsent_answers
    context.summary.received_schedule_count += bool(kinds) and EventKind.ANSWER not in kinds


def _save_card_statuses(
    context: SyncContext, merges: Sequence[CardMerge], *, is_pending: bool
) -> None:
    for merge in merges:
        is_changing = is_pending and merge.suspension is not None
        context.profile_state.cards[merge.card.id] = (
            CardStatus.PENDING if is_changing else merge.status
        )
    context.state.write_file()


def _import_preferences(
    context: SyncContext, matches: Sequence[Match]
) -> tuple[Calendar, Settings]:
    cards = [card for match in matches for card in match.cards.values()]
    hour, options = load_settings({}).day_starts, context.summary.settings
    calendar = read_calendar(context.client, cards, hour, days.get_current_time_ms())
    if calendar.rollover_hour != hour:
        options["day_starts"] = str(calendar.rollover_hour)
    parameters = read_parameters(context.client, cards)
    if parameters and parameters not in context.profile_state.imported_parameters:
        options["parameters"] = parameters
        context.profile_state.imported_parameters.append(parameters)
    if options and not context.dry_run:
        save_settings(options)
    return calendar, load_settings(options)
