"""What several commands share: the PATH argument, loading cards, and writing ids and locks."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flashgen.cli.escaping import escape_line
from flashgen.cli.progress import show_progress
from flashgen.core.strings import format_count

if TYPE_CHECKING:
    from flashgen.api.workspace import Workspace
    from flashgen.tui.display import Display
    from flashgen.workspace.checked_file import CheckedFile
    from flashgen.workspace.missing_ids import IdEdit

paths_argument = click.argument(
    "paths",
    nargs=-1,
    metavar="[PATH]...",
    type=click.Path(path_type=Path),
    callback=lambda _context, _parameter, paths: paths or (Path("cards"),),
)
output_format_option = click.option(
    "--output-format",
    type=click.Choice(["full", "concise", "json", "github"], case_sensitive=False),
    default="full",
    show_default=True,
    help="How to report mistakes.",
)
tracked_option = click.option(
    "--tracked", is_flag=True, help="For git hooks: ignore the files that git does not track."
)


def should_use_color() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


def create_display() -> "Display":
    """Return the full-screen display if both streams are a terminal, and else the line display."""
    from flashgen.tui.display import LineDisplay
    from flashgen.tui.screen import Screen

    is_terminal = sys.stdin.isatty() and sys.stdout.isatty() and os.getenv("TERM") != "dumb"
    return (Screen if is_terminal else LineDisplay)(color=should_use_color())


@contextmanager
def open_workspace(paths: Sequence[Path], *, tracked_only: bool = False) -> "Iterator[Workspace]":
    """Yield a workspace that uses all cores, and shows its progress within the block."""
    from flashgen.api.workspace import Workspace
    from flashgen.workspace.load import DEFAULT_OPTIONS

    with show_progress("Checking") as progress:
        worker_count = DEFAULT_OPTIONS.worker_count
        yield Workspace(
            *paths, worker_count=worker_count, tracked_only=tracked_only, progress=progress
        )


def write_missing_ids(files: "Sequence[CheckedFile]") -> bool:
    """Write the missing ids, and report it. Return True if the files must be loaded again."""
    from flashgen.api.workspace import Workspace

    def print_edit(edit: "IdEdit") -> None:
        print_lines([format_id_message(edit.file.path, edit.id_count)], to_stderr=True)

    return Workspace().write_missing_ids(files, print_edit)


def format_id_message(path: Path, id_count: int) -> str:
    return f"{path}: wrote {format_count(id_count, 'id')}"


def format_new_lock_message(path: Path) -> str:
    return f"Started {path}. Keep it in git with the cards"


def print_lines(lines: Sequence[str], *, to_stderr: bool = False) -> None:
    """Print `lines`, which may contain users' text, each as exactly one line."""
    if lines:
        click.echo("\n".join(map(escape_line, lines)), err=to_stderr)
