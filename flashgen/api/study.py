"""Selecting cards to study, and statistics."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from flashgen.api.workspace import Workspace
from flashgen.core.errors import FlashgenError
from flashgen.core.strings import format_count
from flashgen.study.card_keys import load_card_keys
from flashgen.study.card_selection import CardFilter, CardSelection, StudyCard, select_cards
from flashgen.study.queue import CramQueue, ReviewQueue, ScheduledQueue
from flashgen.study.settings import Settings, load_settings
from flashgen.study.statistics import Statistics, compute_statistics
from flashgen.study.store import History
from flashgen.workspace.checked_file import CheckedFile
from flashgen.workspace.identity import Locks
from flashgen.workspace.lock import LOCK_NAME
from flashgen.workspace.missing_ids import IdEdit

MessageHandler = Callable[[str], None]
ALL_CARDS = CardFilter()


class Study(NamedTuple):
    """The selected cards of a workspace, with the learner's history and settings."""

    selection: CardSelection
    history: History
    settings: Settings

    def create_queue(self) -> ScheduledQueue[StudyCard]:
        return ScheduledQueue(
            self.selection.cards, self.selection.keys, self.history, self.settings
        )

    def create_cram_queue(self) -> ReviewQueue[StudyCard]:
        return CramQueue(self.selection.cards, self.selection.keys, self.history, self.settings)

    def compute_statistics(self) -> Statistics[StudyCard]:
        statistics = compute_statistics(
            self.create_queue(), self.selection.invalid_cards, lambda card: card.entry.deck
        )
        self.history.save_cache()
        return statistics


def open_study(
    workspace: Workspace,
    card_filter: CardFilter = ALL_CARDS,
    *,
    settings: Settings | None = None,
    read_only: bool = False,
    on_message: MessageHandler = lambda _: None,
) -> Study:
    """Select the cards of `workspace` that match `card_filter`.

    Unless `read_only`, missing ids and the lock are written, so that history follows the cards.
    `on_message` is told of each file that is written, skipped, unreadable or unwritable.
    """
    settings = settings or load_settings({})

    def report_unreadable_file(error: OSError) -> None:
        on_message(f"{error.filename} is left out: {error.strerror}.")

    files = workspace.load_files(on_error=report_unreadable_file, include_reports=False)
    for file in files:
        for finding in file.findings:
            if finding.rule == "skipped-file":
                on_message(f"{file.path}: {finding.message}.")
    if not read_only and _write_missing_ids(workspace, files, on_message):
        files = workspace.load_files(on_error=lambda _: None, include_reports=False)
    save_locks = None if read_only else partial(_save_locks, workspace, on_message)
    card_keys = load_card_keys(files, save_locks)
    return Study(select_cards(files, card_keys, card_filter), History(), settings)


def _write_missing_ids(
    workspace: Workspace, files: Sequence[CheckedFile], on_message: MessageHandler
) -> bool:
    """Return True if any of `files` may have changed."""

    def report_edit(edit: IdEdit) -> None:
        on_message(f"{edit.file.path}: wrote {format_count(edit.id_count, 'id')}")

    try:
        return workspace.write_missing_ids(files, report_edit)
    except OSError as error:
        consequence = "a card without an id loses its history if its question changes"
        on_message(_describe_write_error(error, consequence))
    except FlashgenError as error:
        on_message(f"{error}.")
    return True


def _save_locks(workspace: Workspace, on_message: MessageHandler, locks: Locks) -> None:
    """Raise, as a build does, if a lock was lost: answers would be saved under the wrong keys."""
    if roots := locks.get_changed_roots():
        from flashgen.anki.plan import reject_incomplete_locks

        reject_incomplete_locks(locks)
        if any(not locks.stored_records[it] and (it.parent / "decks").exists() for it in roots):
            with suppress(OSError):
                workspace.plan_build(None)  # also recognizes notes whose deck was renamed
    try:
        for root in locks.save():
            on_message(f"Started {root / LOCK_NAME}. Keep it in git with the cards")
    except OSError as error:
        consequence = "a card that it lacks loses its history if its deck is renamed"
        on_message(_describe_write_error(error, consequence))


def _describe_write_error(error: OSError, consequence: str) -> str:
    problem = f"{error.filename} can't be written: {error.strerror}"
    return f"{problem}. Your answers are kept, but {consequence}."
