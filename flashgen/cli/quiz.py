from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from flashgen.cli.common import create_display, paths_argument, should_use_color
from flashgen.cli.study import (
    filter_options,
    load_study,
    print_card_errors,
    print_exclusions,
    print_warning,
    report_damaged_history,
)
from flashgen.core.strings import format_count

if TYPE_CHECKING:
    from flashgen.study.card_selection import CardSelection, StudyCard
    from flashgen.study.queue import ReviewQueue, ScheduledQueue


@click.command("quiz")
@paths_argument
@filter_options
@click.option("--cram", is_flag=True, help="Ask every card, and leave the schedule alone.")
@click.option("--resume", is_flag=True, help="Resume the suspended cards first.")
@click.option("--new", metavar="N", help="New cards a day.  [default: 20]")
@click.option("--retention", metavar="SHARE", help="Share of reviews to get right.  [default: 0.9]")
@click.option("--learning-steps", metavar="TIMES", help="For new cards.  [default: 1m 10m]")
@click.option("--relearning-steps", metavar="TIMES", help="For forgotten ones.  [default: 10m]")
@click.option("--day-starts", metavar="HOUR", help="When a study day starts.  [default: 4]")
@click.option("--typing/--no-typing", default=None, help="Ask to type what is \\boxed, or never.")
@click.option("--save", is_flag=True, help="Save the given settings and exit.")
def command(
    paths: tuple[Path, ...],
    decks: tuple[str, ...],
    tags: tuple[str, ...],
    ids: tuple[str, ...],
    cram: bool,
    resume: bool,
    save: bool,
    **options: str | bool | None,
) -> None:
    """Ask the cards that are due.

    Space reveals, 1 to 4 grade, u undoes, s suspends, e edits and q quits.

    PATH is any number of card files or directories, by default `cards`.
    """
    from flashgen.study.card_selection import CardFilter
    from flashgen.study.settings import get_settings_path, load_settings

    overrides = {name: str(value) for name, value in options.items() if value is not None}
    if save:
        from flashgen.study.settings_writer import save_settings

        if not overrides:
            raise click.UsageError("--save needs a setting, as in `--new 10 --save`")
        save_settings(overrides)
        click.echo(f"Saved in {get_settings_path()}")
        return
    load = partial(load_study, paths, CardFilter(decks, tags, ids), load_settings(overrides))
    study = load()
    print_exclusions(study.selection)
    scheduled_queue = study.create_queue()
    _resume_or_warn(scheduled_queue, resume=resume)
    queue = study.create_cram_queue() if cram else scheduled_queue
    errors = _run_session(queue, study.selection.errors, lambda: load().selection)
    study.history.save_cache()
    report_damaged_history(study.history.get_damaged_lines())
    if errors:
        raise SystemExit(1)


def _resume_or_warn(queue: "ScheduledQueue[StudyCard]", *, resume: bool) -> None:
    from flashgen.study.days import format_day

    if resume:
        print_warning(f"Resumed {format_count(queue.resume_cards(), 'card')}.")
    elif day := queue.find_future_answer_day():
        print_warning(
            f"Some answers are dated as late as {format_day(day)}. Check this computer's clock. "
            "If it is correct, `--resume` makes those cards due today."
        )


def _run_session(
    queue: "ReviewQueue[StudyCard]",
    errors: list[str],
    load_selection: "Callable[[], CardSelection]",
) -> list[str]:
    """Run the session and print its summary. Return the card errors at its end."""
    from flashgen.tui.messages import describe_schedule
    from flashgen.tui.pages import format_summary
    from flashgen.tui.session import StudySession
    from flashgen.tui.terminal import detect_capabilities

    session = StudySession(queue, errors, create_display(), load_selection)
    session.run()
    reported_errors = set(errors)
    print_card_errors([error for error in session.errors if error not in reported_errors])
    terminal = detect_capabilities(color=should_use_color())
    lines = format_summary(queue.actions, terminal)
    lines += [line for text in describe_schedule(queue) for line in terminal.wrap_text(text)]
    click.echo("\n".join(lines))
    return session.errors
