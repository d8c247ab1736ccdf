"""Fitting the scheduler to the learner's history."""

from flashgen.study.optimizer import OptimizationResult, fit_parameters
from flashgen.study.scheduler import format_parameters
from flashgen.study.settings import load_settings
from flashgen.study.settings_writer import save_settings
from flashgen.study.store import History


def optimize_parameters(
    history: History | None = None, *, dry_run: bool = False
) -> OptimizationResult:
    """Fit FSRS to `history`. Unless `dry_run`, save parameters that are an improvement."""
    history = history or History()
    result = fit_parameters(map(history.get_events, history.states), load_settings({}))
    history.save_cache()
    if result.fit and result.is_improvement and not dry_run:
        save_settings({"parameters": format_parameters(result.fit.parameters)})
    return result
