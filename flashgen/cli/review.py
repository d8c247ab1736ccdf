from pathlib import Path

import click

from flashgen.cli.common import create_display, paths_argument, print_lines
from flashgen.core.strings import format_count


@click.command("review")
@paths_argument
@click.option("--accept", is_flag=True, help="Accept every draft that has no error.")
def command(paths: tuple[Path, ...], accept: bool) -> None:
    """Accept, edit or reject drafts.

    Each is shown beside its source, with its verdict. The keys are a to accept, e to edit, r to
    reject, s to skip, u to undo and q to quit.
    """
    from flashgen.api.generation import open_review
    from flashgen.generator.review_session import Decision, ReviewSession

    queue = open_review(*paths)
    if accept:
        summary = f"Accepted {format_count(queue.accept_drafts(queue.drafts), 'draft')}"
    elif queue.drafts:
        counts = ReviewSession(queue, create_display()).run()
        accepted = format_count(counts[Decision.ACCEPT], "draft")
        summary = f"Accepted {accepted} and rejected {counts[Decision.REJECT]:,}"
    else:
        summary = "There are no drafts"
    # An error may also be a syntax error that hides the drafts of its file.
    errors = [
        f"{file.path}:{it.line}:{it.column}: error[{it.rule}]: {it.message}"
        for file in queue.files
        for it in file.findings
        if it.severity == "error" and (it.is_in_draft or not it.card)
    ]
    print_lines([*errors, summary + f"; {len(queue.drafts):,} left" * bool(queue.drafts)])
    if errors:
        raise SystemExit(1)
