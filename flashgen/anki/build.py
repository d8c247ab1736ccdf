"""Applying a build plan, in an order that is safe to interrupt at any point."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from flashgen.anki.last_build import save_lock_copies
from flashgen.anki.package import write_package
from flashgen.anki.plan import BuildPlan
from flashgen.core.errors import FlashgenError
from flashgen.core.files import delete_temporary_files
from flashgen.workspace.identity import Locks
from flashgen.workspace.lock import LockRecord, get_lock_display_path
from flashgen.workspace.missing_ids import apply_id_edit


class WrittenFile(NamedTuple):
    kind: Literal["ids", "new lock", "package", "unchanged package"]
    path: Path
    note_count: int = 0
    card_count: int = 0


def apply_build(plan: BuildPlan, on_write: Callable[[WrittenFile], None]) -> None:
    if not (locks := plan.locks):
        raise FlashgenError("the plan has errors in `report` or `stale_findings`, so it is empty")
    locks.reject_concurrent_change()
    directories = {*locks.records, *(file.absolute.parent for file in locks.files)}
    for directory in directories.union(package.path.parent for package in plan.packages):
        delete_temporary_files(directory)
    for edit in plan.id_edits:
        apply_id_edit(edit)
        on_write(WrittenFile("ids", edit.file.path, edit.id_count))
    # No package may have a modification time that the lock lacks, so the lock is saved first.
    # Removals and moves are saved last, so that the build after a failed one reports them again.
    final_records = locks.records
    locks.records = {root: _defer_changes(plan, locks, root) for root in final_records}
    try:
        for root in locks.save():
            on_write(WrittenFile("new lock", get_lock_display_path(root)))
    finally:
        locks.records = final_records
    if not plan.is_locked:
        save_lock_copies(locks)
    for package in plan.packages:
        counts = len(package.notes), sum(len(note.cards) for note in package.notes)
        is_written = write_package(package)
        on_write(
            WrittenFile("package" if is_written else "unchanged package", package.path, *counts)
        )
    if any(change.needs_manual_step for change in plan.changes):
        locks.save()
        save_lock_copies(locks)


def _defer_changes(plan: BuildPlan, locks: Locks, root: Path) -> dict[str, LockRecord]:
    """Return the records of `root`, with the plan's removed and moved cards as they were."""
    records = dict(locks.records[root])
    for new in (change.record for change in plan.changes if change.needs_manual_step):
        if records.get(new.id) == new and (old := locks.stored_records[root].get(new.id)):
            cards = tuple(dict.fromkeys(old.cards + new.cards))
            removed_cards = tuple(card for card in new.removed_cards if card not in cards)
            records[new.id] = replace(new, cards=cards, removed_cards=removed_cards, deck=old.deck)
    return records
