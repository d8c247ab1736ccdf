import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from flashgen.cli.common import paths_argument, should_use_color
from flashgen.cli.study import (
    filter_options,
    load_study,
    print_exclusions,
    report_damaged_history,
)

if TYPE_CHECKING:
    from flashgen.study.card_selection import StudyCard
    from flashgen.study.statistics import Statistics


@click.command("stats")
@paths_argument
@filter_options
@click.option(
    "--output-format",
    type=click.Choice(["full", "json"], case_sensitive=False),
    default="full",
    show_default=True,
    help="Charts, or JSON for a script.",
)
def command(
    paths: tuple[Path, ...],
    decks: tuple[str, ...],
    tags: tuple[str, ...],
    ids: tuple[str, ...],
    output_format: str,
) -> None:
    """Show progress: days studied, what is due, and the hardest cards.

    PATH is any number of card files or directories, by default `cards`.
    """
    import json

    from flashgen.study.card_selection import CardFilter

    study = load_study(paths, CardFilter(decks, tags, ids), read_only=True)
    print_exclusions(study.selection)
    statistics = study.compute_statistics()
    if output_format == "json":
        drafts = {"drafts": study.selection.draft_count}
        click.echo(json.dumps(_convert_to_json(statistics) | drafts))
    else:
        from flashgen.tui.charts import render_statistics
        from flashgen.tui.terminal import detect_capabilities, get_terminal_size

        terminal = detect_capabilities(color=should_use_color())
        height = get_terminal_size().lines if sys.stdout.isatty() else None
        click.echo(render_statistics(statistics, terminal, height))
    report_damaged_history(study.history.get_damaged_lines())


def _convert_to_json(statistics: "Statistics[StudyCard]") -> dict[str, Any]:
    from flashgen.study.days import format_day

    def get_location(item: "StudyCard") -> dict[str, Any]:
        path, line = str(item.file.path), item.entry.line
        return {"card": item.entry.id, "number": item.number, "path": path, "line": line}

    def format_days(counts: Counter[int]) -> dict[str, int]:
        return {format_day(day): counts[day] for day in sorted(counts)}

    return statistics.total._asdict() | {
        "today": format_day(statistics.today),
        "new_today": statistics.new_today,
        "streak": statistics.streak,
        "decks": [{"deck": deck} | counts._asdict() for deck, counts in statistics.decks.items()],
        "studied": format_days(statistics.answers_by_day),
        "forecast": format_days(statistics.forecast),
        "hardest": [
            get_location(item) | {"lapses": lapses, "reviews": reviews}
            for item, lapses, reviews in statistics.hardest
        ],
        "suspended_cards": [get_location(item) for item in statistics.suspended],
    }
