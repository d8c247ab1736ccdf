import click

from flashgen.cli.progress import show_progress
from flashgen.cli.study import report_damaged_history
from flashgen.core.strings import format_count


@click.command("optimize")
@click.option("--dry-run", is_flag=True, help="Report the result, and save nothing.")
def command(dry_run: bool) -> None:
    """Fit the scheduler to your review history.

    The new parameters are saved only if they predict your latest reviews better.
    """
    from flashgen.api.optimize import optimize_parameters
    from flashgen.study.optimizer import MIN_REVIEW_COUNT
    from flashgen.study.scheduler import format_parameters
    from flashgen.study.settings import get_settings_path
    from flashgen.study.store import History

    history = History()
    with show_progress("Fitting"):
        result = optimize_parameters(history, dry_run=dry_run)
    if fit := result.fit:
        change = fit.fitted_log_loss / fit.current_log_loss - 1
        comparison = f"{abs(change):.1%} {'better' if result.is_improvement else 'worse'}"
        click.echo(
            f"Fitted to {result.review_count - fit.held_out_count:,} reviews, and tested on the "
            f"{fit.held_out_count:,} held-out reviews after them.\n"
            f"Log loss: {fit.current_log_loss:.4f} now, {fit.fitted_log_loss:.4f} fitted "
            f"({comparison if change else 'no change'})."
        )
    else:
        click.echo(
            f"Too few reviews: the history has {format_count(result.review_count, 'review')} on a "
            f"later day than the card's previous answer, and a fit needs {MIN_REVIEW_COUNT}."
        )
    if fit and result.is_improvement:
        action = "Would save" if dry_run else "Saved"
        click.echo(f"{action} in {get_settings_path()}: {format_parameters(fit.parameters)}")
    else:
        click.echo("The parameters are unchanged.")
    report_damaged_history(history.get_damaged_lines())
