"""What the commands that use the history share: the filters, and reports of problems."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from flashgen.cli.common import open_workspace
from flashgen.core.strings import format_count, sanitize_text

if TYPE_CHECKING:
    from flashgen.api.study import Study
    from flashgen.study.card_selection import CardFilter, CardSelection
    from flashgen.study.settings import Settings

_MAX_LISTED_PROBLEMS = 10


def filter_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for flag, name, metavar, text in (
        ("--card", "ids", "ID", "Only the card with this id."),
        ("--tag", "tags", "TAG", "Only cards with this tag."),
        ("--deck", "decks", "NAME", "Only this deck and those under it."),
    ):
        option = click.option(
            flag, name, metavar=metavar, multiple=True, help=f"{text} Repeatable."
        )
        command = option(command)
    return command


def print_warning(text: str) -> None:
    text = sanitize_text(" ".join(text.split()))
    if sys.stderr.isatty():
        import shutil
        import textwrap

        width = shutil.get_terminal_size().columns
        text = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    click.echo(text, err=True)


def print_problems(heading: str, problems: Sequence[str]) -> None:
    if problems:
        print_warning(heading)
        for problem in problems[:_MAX_LISTED_PROBLEMS]:
            print_warning(problem)
        if len(problems) > _MAX_LISTED_PROBLEMS:
            print_warning(f"...and {len(problems) - _MAX_LISTED_PROBLEMS:,} more.")


def print_card_errors(errors: Sequence[str]) -> None:
    print_problems(
        "Cards are left out for these mistakes, which `flashgen check` shows in full:", errors
    )


def print_exclusions(selection: "CardSelection") -> None:
    print_card_errors(selection.errors)
    if selection.draft_count:
        drafts = format_count(selection.draft_count, "draft")
        print_warning(f"{drafts} left out, until accepted with `flashgen review`.")


def report_damaged_history(locations: Sequence[str]) -> None:
    """List the damaged lines at `locations` and exit with 2, if there are any."""
    if locations:
        print_problems("Error: these damaged lines of the history were skipped:", locations)
        print_warning(
            "All other answers count. Restore each file from a backup or another computer; or, to "
            "accept the loss, delete those lines. `flashgen sync` recovers answers that Anki has."
        )
        raise SystemExit(2)


def load_study(
    paths: Sequence[Path],
    card_filter: "CardFilter",
    settings: "Settings | None" = None,
    *,
    read_only: bool = False,
) -> "Study":
    """Call `open_study` and print its messages. Exit with 1 if there are no cards."""
    from flashgen.api.study import open_study
    from flashgen.workspace.report import get_no_cards_message

    messages: list[str] = []
    try:
        with open_workspace(paths) as workspace:
            study = open_study(
                workspace, card_filter, settings=settings, read_only=read_only,
                on_message=messages.append,
            )  # fmt: skip
    finally:
        for message in messages:
            print_warning(message)
    if not any(file.entries or file.findings for file in study.selection.files):
        print_warning(f"error[no-cards]: {get_no_cards_message(study.selection.files)}")
        raise SystemExit(1)
    return study
