from pathlib import Path

import click

from flashgen.cli.common import (
    open_workspace,
    output_format_option,
    paths_argument,
    print_lines,
    tracked_option,
    write_missing_ids,
)


@click.command("check")
@paths_argument
@output_format_option
@click.option("--fix", is_flag=True, help="Write an id into each valid card that has none.")
@click.option("--prose", is_flag=True, help="Also check the math outside cards in Markdown files.")
@click.option("-v", "--verbose", is_flag=True, help="List each claim, its verdict and the reason.")
@click.option(
    "--show-unchecked", is_flag=True, help="List each card's unchecked claims, with the reason."
)
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 100),
    default=0,
    metavar="PERCENT",
    help="Exit with 1 if a smaller share of the cards with claims is verified.",
)
@tracked_option
def command(
    paths: tuple[Path, ...],
    output_format: str,
    fix: bool,
    prose: bool,
    verbose: bool,
    show_unchecked: bool,
    fail_under: float,
    tracked: bool,
) -> None:
    """Recompute the cards' math and report mistakes.

    PATH is any number of card files, Markdown notes, directories or Anki packages,
    by default `cards`.
    """
    from flashgen.cli.report import print_report

    with open_workspace(paths, tracked_only=tracked) as workspace:
        report = workspace.check(prose=prose)
    if fix and write_missing_ids(report.files):
        report = workspace.check(prose=prose)
    print_report(report, output_format, verbose=verbose, show_unchecked=show_unchecked)
    summary = report.summary
    if is_below_minimum := not summary.verified_percent >= fail_under:
        message = (
            f"Error: {summary.verified_cards:,} of {summary.cards_with_claims:,} cards with claims "
            f"are verified, which is less than {fail_under:g}%. `--show-unchecked` lists the others"
        )
        print_lines([message], to_stderr=True)
    if report.has_errors or is_below_minimum:
        raise SystemExit(1)
