from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flashgen.cli.common import print_lines
from flashgen.cli.progress import show_progress
from flashgen.core.errors import FlashgenError
from flashgen.core.strings import format_count

if TYPE_CHECKING:
    from flashgen.api.generation import GenerationResult


@click.command("generate")
@click.argument(
    "sources", nargs=-1, required=True, metavar="SOURCE...", type=click.Path(path_type=Path)
)
@click.option(
    "-o",
    "--output",
    "output_directory",
    metavar="DIR",
    default="cards",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The directory for the card files.",
)
@click.option("--accept", is_flag=True, help="Accept the drafts without a review.")
@click.option("--deck", metavar="NAME", help="Put all the cards in this deck.")
@click.option("--encoding", metavar="NAME", help="The encoding of notes that are not UTF-8.")
@click.option(
    "--model",
    metavar="NAME",
    help="Send the notes to this language model, for why-questions and better wording. "
    "OPENAI_BASE_URL names its server, and OPENAI_API_KEY holds the key.",
)
@click.option(
    "--timeout",
    "timeout_seconds",
    metavar="SECONDS",
    default=120.0,
    show_default=True,
    type=click.FloatRange(0, 86_400, min_open=True),
    help="How long to wait for each reply of the model.",
)
def command(
    sources: tuple[Path, ...],
    output_directory: Path,
    accept: bool,
    deck: str | None,
    encoding: str | None,
    model: str | None,
    timeout_seconds: float,
) -> None:
    """Draft checked cards from lecture notes.

    SOURCE is a file or a directory of Markdown, LaTeX or plain text. A mistake in the notes is
    reported at its line, and gives no card. Running again adds only what is new.
    """
    from flashgen.api.generation import generate_drafts

    with show_progress("Drafting") as progress:
        result = generate_drafts(
            sources, output_directory, model=model, timeout_seconds=timeout_seconds,
            accept=accept, deck=deck, encoding=encoding, progress=progress,
        )  # fmt: skip
    print_lines(list(_format_result(result, output_directory, is_accepted=accept)))
    print_lines([f"Error: {failure}" for failure in result.failures], to_stderr=True)
    if result.failures or result.mistakes:
        raise SystemExit(2 if result.failures else 1)
    if not (result.written or result.existing_count or result.rejected_count):
        if result.messages:
            raise FlashgenError("every statement that was found was skipped")
        raise FlashgenError("found no definition, theorem, named formula or worked example")


def _format_result(
    result: "GenerationResult", output_directory: Path, *, is_accepted: bool
) -> Iterator[str]:
    from flashgen.importers.notes import format_location

    noun = "card" if is_accepted else "draft"
    for it in result.messages:
        yield f"{format_location(it.path, it.line)}: {it.label}: {it.message}"
    for path, count in result.written.items():
        yield f"Wrote {path} ({format_count(count, noun)})"
    totals = {
        f"{result.existing_count:,} already there": result.existing_count,
        f"{result.rejected_count:,} rejected earlier": result.rejected_count,
        f"{result.accepted_count:,} accepted": result.accepted_count,
        f"{format_count(len(result.mistakes), 'mistake')} in the notes": result.mistakes,
    }
    new = format_count(sum(result.written.values()), f"new {noun}")
    yield "; ".join([new, *(text for text, value in totals.items() if value)])
    if result.written and not is_accepted:
        argument = f" {output_directory}" * (output_directory != Path("cards"))
        yield f"Next: flashgen review{argument}"
