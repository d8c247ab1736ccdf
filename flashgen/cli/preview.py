from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flashgen.cli.common import open_workspace, paths_argument, print_lines
from flashgen.cli.progress import show_progress
from flashgen.core.errors import FlashgenError

if TYPE_CHECKING:
    from flashgen.workspace.report import Report


@click.command("preview")
@paths_argument
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    default="preview.html",
    show_default=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The page to write. Its name ends in .html.",
)
@click.option(
    "--watch", is_flag=True, help="Keep the page current, and serve it to this computer only."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="NUMBER",
    help="The port for --watch, by default any free one.",
)
def command(paths: tuple[Path, ...], output: Path, watch: bool, port: int | None) -> None:
    """Write one HTML page of the cards, each claim marked with its verdict.

    PATH is any number of card files or directories, by default `cards`. Cards with mistakes are
    shown too, with the mistakes beside them, and the exit code is then 1.
    """
    from flashgen.api.preview import is_page_path

    if not is_page_path(output):
        raise click.BadParameter("the page's name must end in .html", param_hint="-o")
    if watch:
        with suppress(KeyboardInterrupt):
            _watch_cards(paths, output, port or 0)
    elif port is not None:
        raise click.UsageError("--port needs --watch")
    elif _update_page(paths, output).has_errors:
        raise SystemExit(1)


def _update_page(paths: tuple[Path, ...], output: Path) -> "Report":
    from flashgen.api.preview import apply_preview, plan_preview
    from flashgen.cli.report import print_report

    with open_workspace(paths) as workspace:
        plan = plan_preview(workspace, output)
    with show_progress("Writing"):
        is_written = apply_preview(plan)
    print_report(plan.report, "concise")
    if is_written:
        print_lines([f"Wrote {output}"])
    return plan.report


def _watch_cards(paths: tuple[Path, ...], output: Path, port: int) -> None:
    from flashgen.preview.http_server import open_page_server
    from flashgen.preview.watching import ChangeDetector

    with open_page_server(port) as server:
        detector = ChangeDetector(paths)
        report = _update_page(paths, output)
        server.set_report(report)
        files = report.files
        while True:
            print_lines([f"Watching. Open {server.url} (Ctrl-C stops)"])
            detector.wait_for_change(files)
            detector = ChangeDetector(paths)
            try:
                report = _update_page(paths, output)
                server.set_report(report)
                files = report.files
            except (FlashgenError, OSError) as error:
                print_lines([f"The page was not updated: {error}"], to_stderr=True)
                files = []
