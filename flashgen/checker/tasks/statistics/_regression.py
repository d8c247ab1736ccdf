"""The goals of simple linear regression, from the sums of squares of paired values."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from flashgen.algebra import precision
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import Result, list_results
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.probability.goals import (
    TABLE_TOLERANCE,
    Agreement,
    Goal,
    compute_square_root,
    evaluate_real,
    format_head,
    make_decision,
    make_goal_claims,
    make_result_claim,
)
from flashgen.checker.toolkit.probability.text import QuestionText
from flashgen.checker.toolkit.probability.vocabulary import CORRELATION

DETERMINATION = r"r\^2|r.squared|coefficient of determination|bestimmtheitsmaß|决定系数"
SLOPE = r"slope|gradient|steigung|pente|pendiente|斜率"


class PairedSummary(NamedTuple):
    """An undetermined value is NaN. `divisors` convert `sxy` to a covariance."""

    mean_x: Scalar
    mean_y: Scalar
    sxx: Scalar
    sxy: Scalar
    syy: Scalar
    divisors: Sequence[int] = ()

    @property
    def slope(self) -> Scalar:
        return self.sxy / self.sxx

    @property
    def intercept(self) -> Scalar:
        return self.mean_y - self.slope * self.mean_x

    @property
    def correlation(self) -> float:
        return float(self.sxy / compute_square_root(self.sxx * self.syy))


_QUANTITIES: Sequence[tuple[str, str, str, Callable[[PairedSummary], Sequence[Scalar]]]] = (
    ("slope", SLOPE, "b1|β̂?1|m", lambda it: [it.slope]),
    ("intercept", "intercept|截距", "b0|β̂?0", lambda it: [it.intercept]),
    ("R^2", DETERMINATION, r"r\^2", lambda it: [it.correlation**2]),
    ("correlation", rf"{CORRELATION}|pearson|pmcc", "r|ρ", lambda it: [it.correlation]),
    ("covariance", "covariance|协方差", "sxy", lambda it: [it.sxy / n for n in it.divisors]),
)


def make_regression_claims(
    model: NoteModel, question: QuestionText, summarize: Callable[[], PairedSummary]
) -> Iterator[Claim]:
    def compute(select: Callable[[PairedSummary], Sequence[Scalar]], _: Budget) -> Sequence[Scalar]:
        values = select(summarize())
        if not values or any(map(math.isnan, values)):
            raise EvaluationError("the question's values do not determine it")
        return values

    if question.has(r"x on y|error|test|interval|predict"):
        return
    ambiguity = question.find_ambiguity()
    goals = [
        Goal(name, partial(compute, select), phrase, symbol, TABLE_TOLERANCE)
        for name, phrase, symbol, select in _QUANTITIES
        if question.find(phrase)
    ]
    lines = [
        it
        for it in list_results(model)
        if collect_names(it.expression) == {"x"} and re.match("[yŷ]", format_head(it.statement))
    ]
    if lines:
        line = Goal("regression line", partial(compute, lambda it: [it.intercept, it.slope]))
        yield make_result_claim(partial(_decide_line, line, lines[-1]), line, lines[-1], ambiguity)
    else:
        yield from make_goal_claims(model, goals, ambiguity)


def _decide_line(goal: Goal, result: Result, budget: Budget) -> Decision:
    intercept, slope = map(float, goal.get_values(budget))
    at_zero, at_one = (
        evaluate_real(result.expression, Evaluator(budget=budget, bindings={"x": x}))
        for x in (0, 1)
    )
    numbers = precision.collect_numbers(result.expression)
    place_counts = [count for it in numbers if (count := precision.count_decimal_places(it))]
    unit = 10.0 ** -max(place_counts, default=9)
    # An intercept that is computed from the rounded slope is less precise.
    is_slope_exact = math.isclose(at_one - at_zero, slope)
    slope_error = abs(at_one - at_zero - slope)
    allowance = unit + (0 if is_slope_exact else 100 * slope_error + 0.02 * abs(intercept))
    is_equal = slope_error <= unit + 0.01 * abs(slope) and (
        abs(at_zero - intercept) <= allowance + 0.03 * abs(intercept)
    )
    expected = f"{format_value(intercept, 3)} + {format_value(slope, 3)}x".replace("+ -", "- ")
    return make_decision(Agreement.EQUAL if is_equal else Agreement.DIFFERENT, expected)
