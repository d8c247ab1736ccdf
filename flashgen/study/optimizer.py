"""Fitting the FSRS parameters to the review history, with the optimizer that Anki uses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from flashgen.core.errors import FlashgenError
from flashgen.study.card_state import get_effective_events
from flashgen.study.log import Event, EventKind
from flashgen.study.scheduler import normalize_parameters
from flashgen.study.settings import Settings

MIN_REVIEW_COUNT = 200
_TRAINING_FRACTION = 0.8
_MAX_SEQUENCE_LENGTH = 256  # the optimizer ignores longer sequences


class Fit(NamedTuple):
    parameters: tuple[float, ...]
    held_out_count: int
    current_log_loss: float  # of the settings' parameters, on the held-out reviews
    fitted_log_loss: float


class OptimizationResult(NamedTuple):
    review_count: int  # the answers that FSRS predicts: a card's first on each day but its first
    fit: Fit | None = None  # None if `review_count` is below MIN_REVIEW_COUNT

    @property
    def is_improvement(self) -> bool:
        return self.fit is not None and self.fit.fitted_log_loss < self.fit.current_log_loss


class _Sample(NamedTuple):
    """The answer `answers[length - 1]`, which is predicted from those before it."""

    time_ms: int
    length: int
    answers: list[tuple[int, int]]  # each grade, and the days since the previous answer


def fit_parameters(histories: Iterable[Sequence[Event]], settings: Settings) -> OptimizationResult:
    """Fit to the earlier reviews of `histories`, one per card, and evaluate on the later ones."""
    try:
        from fsrs_rs_python import FSRS, FSRSItem, FSRSReview
    except ImportError as error:
        remedy = "Run `pip install '.[optimize]'` in your clone of flashgen"
        raise FlashgenError(f"the package fsrs-rs-python is not installed. {remedy}") from error

    samples = sorted(sample for events in histories for sample in _generate_samples(events))
    if len(samples) < MIN_REVIEW_COUNT:
        return OptimizationResult(len(samples))
    items = [
        FSRSItem([FSRSReview(*answer) for answer in answers[:length]])
        for _, length, answers in samples
    ]
    training_count = int(len(items) * _TRAINING_FRACTION)
    training_items, held_out_items = items[:training_count], items[training_count:]
    parameters = normalize_parameters(
        FSRS(normalize_parameters(())).compute_parameters(
            training_items, num_relearning_steps=len(settings.relearning_steps)
        )
    )
    current_loss, fitted_loss = (
        FSRS(values).evaluate(held_out_items).log_loss
        for values in (normalize_parameters(settings.parameters), parameters)
    )
    fit = Fit(parameters, len(held_out_items), current_loss, fitted_loss)
    return OptimizationResult(len(items), fit)


def _generate_samples(events: Sequence[Event]) -> Iterator[_Sample]:
    """A MEMORY event means that the first answers are unknown, so samples resume at a RESET."""
    answers: list[tuple[int, int]] | None = []
    previous_day = 0
    for event in get_effective_events(events):
        if event.kind == EventKind.RESET:
            answers = []
        elif event.kind == EventKind.MEMORY:
            answers = None
        elif event.kind == EventKind.ANSWER and answers is not None:
            elapsed_days = max(event.day - previous_day, 0) if answers else 0
            answers.append((event.grade, elapsed_days))
            previous_day = event.day
            if elapsed_days and len(answers) <= _MAX_SEQUENCE_LENGTH:
                yield _Sample(event.time, len(answers), answers)
