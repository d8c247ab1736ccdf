from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flashgen.cli.common import print_lines
from flashgen.cli.progress import show_progress
from flashgen.core.errors import FlashgenError
from flashgen.core.strings import format_count

if TYPE_CHECKING:
    from flashgen.importers.pipeline import ImportResult

FORMATS = (
    "callouts", "obsidian-to-anki", "spaced-repetition", "hashcards", "labelled", "headings",
    "table", "glossary", "pasted", "lecture", "csv", "yaml", "anki",
)  # fmt: skip


@click.command("import")
@click.argument(
    "sources", nargs=-1, required=True, metavar="SOURCE...", type=click.Path(path_type=Path)
)
@click.option(
    "-o",
    "--output",
    "directory",
    metavar="DIR",
    default="cards",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The directory for the card files.",
)
@click.option(
    "--format",
    "source_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="The source's format, if not the one that is recognised.",
)
@click.option("--deck", metavar="NAME", help="Put all the cards in this deck.")
@click.option(
    "--encoding", metavar="NAME", help="The encoding of text that is not UTF-8, such as cp1252."
)
@click.option("--separator", metavar="SIGN", help="What separates a table's columns, such as tab.")
@click.option("--header/--no-header", default=None, help="Whether a table names its columns.")
@click.option("--html/--no-html", default=None, help="Whether a table's cells are HTML.")
@click.option("--restore", is_flag=True, help="Bring back imported cards that you have deleted.")
def command(
    sources: tuple[Path, ...],
    directory: Path,
    source_format: str | None,
    deck: str | None,
    encoding: str | None,
    separator: str | None,
    header: bool | None,
    html: bool | None,
    restore: bool,
) -> None:
    """Turn other notes into card files, and check them.

    SOURCE is a file or a directory: Markdown cards, pasted text, lecture notes, CSV or TSV, another
    tool's YAML, or an Anki package. It is never changed, and nor is a card file that you have.
    Importing again adds only what is new.
    """
    from flashgen.api.importing import import_notes
    from flashgen.cli.report import print_report
    from flashgen.importers.notes import ImportOptions
    from flashgen.workspace.load import DEFAULT_OPTIONS

    options = ImportOptions(source_format, deck, encoding, separator, header, html)
    with show_progress("Importing") as progress:
        imported = import_notes(
            sources,
            directory,
            options,
            restore=restore,
            worker_count=DEFAULT_OPTIONS.worker_count,
            progress=progress,
        )
    print_lines([line for result in imported.sources for line in _format_result(result)])
    if not any(result.notes for result in imported.sources):
        raise FlashgenError("found no cards. If there are some, name their syntax with --format")
    if imported.scheduled_card_count:
        review_count = imported.review_count
        reviews = f"{format_count(review_count, 'review')} and " if review_count else ""
        cards = format_count(imported.scheduled_card_count, "card")
        print_lines([f"Added {reviews}the schedule of {cards} to your history"])
    print_lines([*_format_totals(imported.sources)])
    if imported.report:
        print_report(imported.report, "full")
    if imported.has_failures:
        raise SystemExit(2)
    labels = {it.label for result in imported.sources for it in result.diagnostics}
    if "mistake" in labels or (imported.report and imported.report.has_errors):
        raise SystemExit(1)


def _format_result(result: "ImportResult") -> Iterator[str]:
    from flashgen.importers.notes import format_location

    path, formats = result.source[:2]
    if result.notes:
        yield f"{path}: found {format_count(len(result.notes), 'card')} ({', '.join(formats)})"
    elif not result.diagnostics:
        yield f"{path}: found no cards"
    for line, message, label, *_ in sorted(result.diagnostics, key=lambda it: it.line):
        yield f"{format_location(path, line)}: {label}: {' '.join(message.split())}"
    for file, count in result.written.items():
        yield f"  wrote {file} ({format_count(count, 'card')})"
    if result.written and any(diagnostic.is_guess for diagnostic in result.diagnostics):
        files = "this file" if len(result.written) == 1 else "these files"
        yield f"  If it was misread, delete {files}, then import with the option and --restore"


def _format_totals(results: "Sequence[ImportResult]") -> Iterator[str]:
    from flashgen.formats.markdown.media import MISSING_TAG

    labels = [diagnostic.label for result in results for diagnostic in result.diagnostics]
    if "missing" in labels:
        yield f"Cards that lack an image or a sound name it, and have the tag `{MISSING_TAG}`"
    if any("lecture" in result.source.formats and result.new for result in results):
        yield "Cards from lecture notes are drafts. Accept them with `flashgen review`"
    if separate := sum(result.separate_count for result in results):
        yield (
            f"{format_count(separate, 'card')} came from another source or from flashgen 0.1, so a "
            "build adds notes beside Anki's. To correct Anki's notes, import into a new collection"
        )
    if any(result.source.exports and result.new for result in results):
        yield "After a correction, run `flashgen build`: its package updates the note in Anki"
        yield "flashgen.originals keeps every field of these notes, even if you delete their cards"
    if deleted := sum(result.deleted_count for result in results):
        count = format_count(deleted, "card")
        yield f"Left out {count} that you deleted since. To undo that: --restore"
    line = f"Imported {format_count(sum(len(result.new) for result in results), 'new card')}"
    if media := sum(result.media_count for result in results):
        line += f" with {format_count(media, 'media file')}"
    if kept := sum(len(result.kept) for result in results):
        line += f"; {kept:,} already there"
    yield line + f"; {labels.count('skipped'):,} skipped" * ("skipped" in labels)
