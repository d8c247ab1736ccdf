"""The first phase of a sync: adding, updating and moving notes."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from flashgen.anki.build import WrittenFile, apply_build
from flashgen.anki.changes import ChangeKind
from flashgen.anki.notes import AnkiCard
from flashgen.study.log import get_card_key
from flashgen.sync import transfer
from flashgen.sync.card_merge import match_answers
from flashgen.sync.context import SyncContext
from flashgen.sync.note_merge import NoteMerge, list_managed_fields, merge_note
from flashgen.sync.note_writes import write_notes
from flashgen.sync.state import EMPTY_NOTE_STATE, NoteState
from flashgen.sync.summary import SkippedNote
from flashgen.sync.targets import (
    Match,
    Matches,
    Target,
    get_identity,
    list_targets,
    match_targets,
)

_MAX_WRITE_ROUNDS = 2  # the second moves the cards that the first created
_UNIDENTIFIED_REASON = (
    "Anki has no note with its id, and its export can't be read to find its GUID. "
    "Update this note with `flashgen build`"
)


def sync_notes(context: SyncContext, on_write: Callable[[WrittenFile], None]) -> list[Match]:
    """Return the targets that Anki has afterwards."""
    targets = list_targets(context.plan, context.locks)
    built_hashes = {
        record.key: record.content_hash
        for records in context.locks.stored_records.values()
        for record in records.values()
    }
    matches, merges = _merge_notes(context, targets, built_hashes)
    if matches.absent:
        context.state.reject_missing_locks(context.locks)
    context.summary.overwritten_fields = [it for merge in merges for it in merge.overwritten_fields]
    context.summary.plugin_notes = matches.plugin_notes
    notes = [*matches.absent, *(merge.note for merge in merges)]
    media = transfer.find_missing_media(context.client, notes)
    context.summary.media_count = len(media)
    _list_note_changes(context, matches, merges)
    if context.dry_run:
        return matches.found
    _save_note_states(context, matches, merges)  # before the lock loses its `built_hash`
    apply_build(context.plan, on_write)
    context.state.add_locks(context.locks)
    transfer.store_media(context.client, media)
    for _ in range(_MAX_WRITE_ROUNDS):
        if not matches.absent and not any(merge.has_writes for merge in merges):
            return matches.found
        transfer.add_notes(context.client, matches.absent, context.plan.descriptions)
        write_notes(context.client, merges)
        # The original add-on loses an update to a note that is open, so all are read back.
        matches, merges = _merge_notes(context, targets, built_hashes)
        _save_note_states(context, matches, merges)
    reason = "Anki did not keep the change. Close Anki's browser and editors, and sync again"
    unwritten_notes = [*matches.absent, *(it.note for it in merges if it.has_writes)]
    context.summary.skipped_notes += (SkippedNote(note, reason) for note in unwritten_notes)
    return matches.found


def _merge_notes(
    context: SyncContext, targets: Sequence[Target], built_hashes: Mapping[str, str]
) -> tuple[Matches, list[NoteMerge]]:
    states = context.profile_state.notes
    matches = match_targets(context.client, context.remote, targets, states)
    merges = []
    skipped_notes = [SkippedNote(note, _UNIDENTIFIED_REASON) for note in matches.unidentified]
    for match in matches.found:
        if not (note := match.target.note):
            continue
        if names := list_managed_fields(note).keys() - match.note.fields.keys():
            reason = f"its note type in Anki has no field `{min(names)}`. Restore that field"
            skipped_notes.append(SkippedNote(note, reason))
            continue
        state = states.get(match.target.identity, EMPTY_NOTE_STATE)
        built_hash = built_hashes.get(note.record.key, "")
        merges.append(
            merge_note(match, note, state, built_hash, overwrite=context.options.overwrite)
        )
    context.summary.skipped_notes = skipped_notes
    context.summary.conflicts = [conflict for merge in merges for conflict in merge.conflicts]
    return matches, merges


def _list_note_changes(context: SyncContext, matches: Matches, merges: Sequence[NoteMerge]) -> None:
    added_cards = [card for note in matches.absent for card in note.cards]
    changed_cards: list[AnkiCard] = []
    for merge in (merge for merge in merges if merge.changes_content):
        for card in merge.note.cards:
            (changed_cards if card.ordinal in merge.match.cards else added_cards).append(card)
    context.summary.add_changes(ChangeKind.ADDED, added_cards)
    context.summary.add_changes(ChangeKind.CHANGED, changed_cards)
    context.summary.add_changes(
        ChangeKind.MOVED, (card for it in merges for card in it.moved_cards)
    )
    for card in added_cards if context.dry_run else ():
        events = context.history.get_events(get_card_key(card.record.key, card.name))
        context.summary.sent_review_count += len(match_answers(events, [])[1])


def _save_note_states(context: SyncContext, matches: Matches, merges: Sequence[NoteMerge]) -> None:
    states = context.profile_state.notes
    for note in matches.absent:
        states[get_identity(note.record, note.cards[0].name)] = NoteState(is_added=True)
    for target, remote_note, _ in matches.found:
        if not target.note:
            state = states.get(target.identity, EMPTY_NOTE_STATE)
            states[target.identity] = replace(state, id=remote_note.id)
    states.update((merge.match.target.identity, merge.pending_state) for merge in merges)
    context.state.write_file()
