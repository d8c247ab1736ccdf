import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flashgen.cli.common import (
    format_id_message,
    format_new_lock_message,
    open_workspace,
    output_format_option,
    paths_argument,
    print_lines,
    tracked_option,
)
from flashgen.cli.progress import show_progress
from flashgen.core.strings import format_count

if TYPE_CHECKING:
    from flashgen.anki.build import WrittenFile
    from flashgen.anki.plan import BuildPlan


@click.command("build")
@paths_argument
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    default="decks",
    show_default=True,
    type=click.Path(path_type=Path),
    help="A directory, for one package per top-level deck; or an .apkg file, for all in one.",
)
@click.option(
    "--dry-run",
    is_flag=True,
    help="List the cards that would be added, changed, moved and removed. Write nothing.",
)
@click.option("--locked", is_flag=True, help="For CI: fail where ids or the lock would be written.")
@click.option(
    "--restamp",
    is_flag=True,
    help="Make every note update on import, replacing the edits and tags made in Anki.",
)
@click.option(
    "--all-removed", is_flag=True, help="Also name the cards that earlier builds removed."
)
@tracked_option
@output_format_option
def command(
    paths: tuple[Path, ...],
    output: Path,
    dry_run: bool,
    locked: bool,
    restamp: bool,
    all_removed: bool,
    tracked: bool,
    output_format: str,
) -> None:
    """Check the cards, then write packages for Anki.

    PATH is any number of card files or directories, by default `cards`.
    """
    from flashgen.anki.changes import ChangeKind, format_dry_run, format_manual_steps
    from flashgen.cli.report import print_report, print_stale_findings

    if locked and restamp:
        raise click.UsageError("--restamp writes the lock, so it can't be used with --locked")
    with open_workspace(paths, tracked_only=tracked) as workspace:
        plan = workspace.plan_build(output, locked=locked, restamp=restamp)
    is_json = output_format == "json"  # then standard output has only the report
    plan.report.findings += plan.stale_findings if is_json else ()
    print_report(plan.report, output_format)
    print_stale_findings(plan.stale_findings, output_format)
    if not plan.locks:
        raise SystemExit(1)

    changes = plan.changes
    if all_removed:
        changes = [
            *plan.all_removals,
            *(change for change in changes if change.kind is not ChangeKind.REMOVED),
        ]
    if dry_run:
        print_lines([*format_dry_run(changes)], to_stderr=is_json)
        return
    print_lines([*format_manual_steps(changes)], to_stderr=is_json)
    written_files: list[WrittenFile] = []
    try:
        with show_progress("Writing"):
            workspace.apply_build(plan, written_files.append)
    finally:
        for file in written_files:
            print_lines([_describe_write(file)], to_stderr=is_json or file.kind == "ids")
    _warn_of_future_times(plan)
    if plan.untracked_paths:
        remedy = "is not in git, so a clone can't build. Run `git add` on it, and commit again"
        print_lines([f"Error: {path} {remedy}" for path in plan.untracked_paths], to_stderr=True)
        raise SystemExit(1)


def _describe_write(file: "WrittenFile") -> str:
    if file.kind == "ids":
        return format_id_message(file.path, file.note_count)
    if file.kind == "new lock":
        return format_new_lock_message(file.path)
    counts = f"{format_count(file.note_count, 'note')}, {format_count(file.card_count, 'card')}"
    return f"{'Wrote' if file.kind == 'package' else 'Up to date:'} {file.path} ({counts})"


def _warn_of_future_times(plan: "BuildPlan") -> None:
    if notes := plan.future_notes:
        date = time.strftime("%Y-%m-%d", time.gmtime(max(note.modified_time for note in notes)))
        message = (
            f"Warning: flashgen.lock dates {format_count(len(notes), 'note')} in the future, as "
            f"late as {date}. Check this computer's clock. If it is right, run `flashgen build "
            "--restamp`; users who imported those notes then import once with "
            "`Update notes: Always`"
        )
        print_lines([message], to_stderr=True)
