from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flashgen.cli.common import (
    format_id_message,
    format_new_lock_message,
    open_workspace,
    paths_argument,
    print_lines,
)
from flashgen.cli.progress import show_progress
from flashgen.cli.study import report_damaged_history
from flashgen.core.strings import format_count

if TYPE_CHECKING:
    from flashgen.anki.build import WrittenFile
    from flashgen.sync.summary import SyncSummary


@click.command("sync")
@paths_argument
@click.option("--url", metavar="URL", help="Of AnkiConnect.  [default: http://127.0.0.1:8765]")
@click.option("--dry-run", is_flag=True, help="List the changes, and make none.")
@click.option("--delete", is_flag=True, help="Delete removed notes instead of suspending them.")
@click.option("--overwrite", is_flag=True, help="Replace the fields that were edited in Anki.")
@click.option("--profile", metavar="NAME", help="Sync with this Anki profile, which must be open.")
def command(
    paths: tuple[Path, ...],
    url: str | None,
    dry_run: bool,
    delete: bool,
    overwrite: bool,
    profile: str | None,
) -> None:
    """Check the cards, then sync notes and reviews with a running Anki.

    Anki needs the add-on AnkiConnect. If that has an API key, set FLASHGEN_ANKI_KEY to it.

    PATH is any number of card files or directories, by default `cards`.
    """
    from flashgen.api.sync import DEFAULT_OPTIONS, apply_sync, plan_sync
    from flashgen.cli.report import print_report
    from flashgen.sync.summary import SyncOptions

    options = SyncOptions(DEFAULT_OPTIONS.url if url is None else url, profile, delete, overwrite)
    with open_workspace(paths) as workspace:
        plan = plan_sync(workspace, options)
    print_report(plan.report, "full")
    if plan.report.has_errors:
        raise SystemExit(1)
    written_files: list[WrittenFile] = []
    try:
        with show_progress("Syncing"):
            summary = apply_sync(plan, written_files.append, dry_run=dry_run)
    finally:
        for kind, path, id_count, _ in written_files:
            is_id_edit = kind == "ids"
            line = (
                format_id_message(path, id_count) if is_id_edit else format_new_lock_message(path)
            )
            print_lines([line], to_stderr=is_id_edit)
    print_lines(
        [*_format_summary(summary, dry_run=dry_run), *_format_problems(summary, dry_run=dry_run)]
    )
    report_damaged_history(summary.damaged_history_lines)
    if not summary.is_complete:
        raise SystemExit(1)


def _format_summary(summary: "SyncSummary", *, dry_run: bool) -> Iterator[str]:
    from flashgen.anki.changes import format_dry_run

    card_counts = Counter[str]()
    if dry_run:
        if summary.changes or not summary.deleted_notes:
            yield from format_dry_run(summary.changes)
        if summary.deleted_notes:
            yield f"Would delete {format_count(len(summary.deleted_notes), 'removed note')}:"
            yield from (f"  - {record.id}" for record in summary.deleted_notes)
    else:
        for change in summary.changes:
            card_counts[change.kind] += len(change.cards)
    actions = [
        ("add", "Added", card_counts["add"], "card", ""),
        ("change", "Changed", card_counts["change"], "card", ""),
        ("move", "Moved", card_counts["move"], "card", ""),
        ("suspend", "Suspended", card_counts["remove"], "removed card", ""),
        ("delete", "Deleted", 0 if dry_run else len(summary.deleted_notes), "removed note", ""),
        ("send", "Sent", summary.media_count, "media file", " to Anki"),
        ("send", "Sent", summary.sent_review_count, "review", " to Anki"),
        ("receive", "Received", summary.received_review_count, "review", " from Anki"),
        ("send", "Sent", summary.sent_schedule_count, "schedule change", " to Anki"),
        ("receive", "Received", summary.received_schedule_count, "schedule change", " from Anki"),
    ]
    lines = [
        f"{f'Would {verb}' if dry_run else past_tense} {format_count(count, noun)}{suffix}"
        for verb, past_tense, count, noun, suffix in actions
        if count
    ]
    for name, value in summary.settings.items():
        setting = f"day boundary, {value}:00" if name == "day_starts" else "FSRS parameters"
        lines.append(f"{'Would take' if dry_run else 'Took'} Anki's {setting}")
    yield from lines
    if not dry_run and summary.is_complete:
        yield f"{'Synced' if lines else 'Up to date'} with the Anki profile `{summary.profile}`"


def _format_problems(summary: "SyncSummary", *, dry_run: bool) -> Iterator[str]:
    for note, note_id, field, _ in summary.overwritten_fields:
        action = "would overwrite" if dry_run else "overwrote"
        yield f"{note.path}:{note.line}: {action} {field} of `{note.record.id}` (nid:{note_id})"
    for record in summary.resumed_notes:
        yield f"Kept the removed note `{record.id}`: it is resumed in Anki. Suspend it first"
    if summary.plugin_notes:
        notes = format_count(len(summary.plugin_notes), "note")
        yield f"Left out {notes} that an Obsidian plugin already keeps in Anki"
    for note, reason in summary.skipped_notes:
        yield f"{note.path}:{note.line}: skipped `{note.record.id}`: {reason}"
    for note, note_id, field, blocks_update in summary.conflicts:
        consequence = ", so the card file's version was not sent" if blocks_update else ""
        problem = f"the field {field} of `{note.record.id}` was edited in Anki (nid:{note_id})"
        yield f"{note.path}:{note.line}: conflict: {problem}{consequence}"
    if summary.conflicts:
        yield (
            "Anki keeps those fields. Search for the nid in Anki's browser and copy what you want "
            "into the card file. `flashgen sync --overwrite PATH` then sends the file's versions"
        )
