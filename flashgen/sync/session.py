"""One sync: notes first, then reviews, then deletions.

Each step compares both sides anew and saves its intent before it writes to Anki, so a sync that is
interrupted at any point is completed by the next one.
"""

from collections.abc import Callable, Sequence

from flashgen.anki.build import WrittenFile
from flashgen.anki.plan import BuildPlan
from flashgen.core.errors import FlashgenError
from flashgen.importers.anki.collection import QUEUE_SUSPENDED
from flashgen.study.settings import load_settings
from flashgen.study.store import History
from flashgen.sync.card_sync import sync_cards
from flashgen.sync.client import AnkiClient, make_batched_actions
from flashgen.sync.context import SyncContext
from flashgen.sync.note_sync import sync_notes
from flashgen.sync.remote import RemoteCollection
from flashgen.sync.state import CardStatus, load_state
from flashgen.sync.summary import SyncOptions, SyncSummary
from flashgen.sync.targets import (
    Match,
    list_identities,
)


def run_sync(
    client: AnkiClient,
    plan: BuildPlan,
    options: SyncOptions,
    on_write: Callable[[WrittenFile], None],
    *,
    dry_run: bool,
) -> SyncSummary:
    context = _create_context(client, plan, options, dry_run=dry_run)
    matches = sync_notes(context, on_write)
    deleted_ids = _select_deletions(context, matches) if options.delete else []
    sync_cards(context, matches, set(deleted_ids))
    if not dry_run:
        client.write_all(make_batched_actions("deleteNotes", "notes", deleted_ids))
    context.remote.save_cache()
    context.history.save_cache()
    context.summary.damaged_history_lines = context.history.get_damaged_lines()
    return context.summary


def _create_context(
    client: AnkiClient, plan: BuildPlan, options: SyncOptions, *, dry_run: bool
) -> SyncContext:
    if not plan.locks:
        raise FlashgenError("the cards have errors, which are in the plan's `report`")
    load_settings({})  # an invalid file stops the sync before any write
    history, state, profile = History(), load_state(), client.read_profile()
    if options.profile not in (None, profile):
        raise FlashgenError(
            f"Anki has the profile `{profile}` open, not `{options.profile}`. "
            "Use File > Switch Profile"
        )
    profile_state = state.select_profile(
        profile, list_identities(plan.locks), is_confirmed=bool(options.profile)
    )
    return SyncContext(
        plan, plan.locks, options, dry_run, client, RemoteCollection(client, profile), history,
        state, profile_state, SyncSummary(profile),
    )  # fmt: skip


def _select_deletions(context: SyncContext, matches: Sequence[Match]) -> list[int]:
    """Return the ids of the removed notes, except those that the user has resumed in Anki."""
    note_ids, statuses = [], context.profile_state.cards
    for match in filter(_has_only_removed_cards, matches):
        record = match.target.cards[0].record
        if any(
            statuses.get(card.id) == CardStatus.REMOVED and card.row.queue != QUEUE_SUSPENDED
            for card in match.cards.values()
        ):
            context.summary.resumed_notes.append(record)
        else:
            context.summary.deleted_notes.append(record)
            note_ids.append(match.note.id)
    return note_ids


def _has_only_removed_cards(match: Match) -> bool:
    """An adopted note may have cards that were never imported, or are in other files."""
    removed_ordinals = {card.ordinal for card in match.target.removed_cards}
    return not match.target.note and removed_ordinals.issuperset(match.cards)
