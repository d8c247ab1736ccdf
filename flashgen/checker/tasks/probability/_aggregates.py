"""The sum, the mean, the minimum or the maximum of independent variables."""

import math
from collections.abc import Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.distributions import Distribution
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.random_variables import RandomVariable
from flashgen.checker.tasks.probability._approximations import APPROXIMATION
from flashgen.checker.tasks.probability._variables import Builder, build_named
from flashgen.checker.toolkit.probability.families import Parameterization
from flashgen.checker.toolkit.probability.goals import compute_square_root
from flashgen.checker.toolkit.probability.text import QuestionText, parse_number
from flashgen.checker.toolkit.probability.vocabulary import (
    DEVIATION,
    INDEPENDENT,
    MEAN,
    SHARE,
    VARIANCE,
)

_KINDS = {
    "sum": "sum", "total": "sum", "mean": "mean", "average": "mean", "sample mean": "mean",
    "minimum": "min", "min": "min", "smallest": "min", "smaller": "min",
    "maximum": "max", "max": "max", "largest": "max", "larger": "max",
}  # fmt: skip
_KIND = "|".join(_KINDS)
_COUNT = rf"#(?= (?:{INDEPENDENT}))"
_MAX_EXTREME_COUNT = 200


def take_aggregate(question: QuestionText) -> tuple[str, int] | None:
    """Read "the sum of 9 independent" or "their minimum". The count is 0 if none is stated."""
    if not question.has(INDEPENDENT) or question.has(r"squar|second|product|given|differ"):
        return None
    match = question.take_match(
        rf"(?:the )?({_KIND}) of (?=(?:# )?(?:{INDEPENDENT}))|their ({_KIND})\b"
    )
    if not match:
        return None
    count = question.take_match(_COUNT)
    size = parse_number(count[1]) if count else 0
    kind = _KINDS[match[1] or match[3]]
    is_valid = (
        size % 1 == 0 and size >= 0 and (kind in ("sum", "mean") or size < _MAX_EXTREME_COUNT)
    )
    return (kind, int(size)) if is_valid else None


def take_unnamed_distribution(question: QuestionText) -> list[Parameterization]:
    """Only the moments of the terms bear on a sum, whose limit is that of normal terms."""
    mean = question.take(rf"(?:{MEAN}|μ)@#")
    deviation = question.take(rf"(?:{DEVIATION}|σ)@#")
    variance = [it**2 for it in deviation] or question.take(rf"(?:{VARIANCE}|σ\^2)@#")
    if not variance or (not mean and question.has(rf"{SHARE}|distribution|expect")):
        return []
    spread = nodes.Call("sqrt", (nodes.Constant(variance[0]),))
    return [Parameterization("normal", (nodes.Constant(mean[0] if mean else 0), spread))]


def list_aggregate_builders(
    question: QuestionText, kind: str, count: int, terms: Sequence[Sequence[Parameterization]]
) -> list[Builder]:
    """`terms` holds the variants of each term, or of the one that is repeated `count` times."""
    if not terms or (count < 2 if len(terms) == 1 else count not in (0, len(terms))):
        return []
    families = {it[0].family for it in terms}
    is_closed = families == {"normal"} or (families == {"poisson"} and kind == "sum")
    is_approximated = question.has(APPROXIMATION) and families <= {"uniform", "exponential"}
    if kind in ("sum", "mean") and question.has(SHARE) and not (is_closed or is_approximated):
        return []
    repeat_count = count if len(terms) == 1 else 1
    rows = [[it[index] for it in terms] for index in (0, -1)]
    build = _build_sum if kind in ("sum", "mean") else _build_extreme
    return [partial(build, kind, row, repeat_count) for row in rows[: 1 + (rows[0] != rows[1])]]


def _build_sum(
    kind: str, terms: Sequence[Parameterization], repeat_count: int, budget: Budget
) -> RandomVariable:
    distributions = [it for term in terms if (it := build_named(term, budget).distribution)]
    mean, variance = (
        repeat_count * math.fsum(it.evaluate_formula(key) for it in distributions)
        for key in ("mean", "variance")
    )
    divisor = repeat_count * len(terms) if kind == "mean" else 1
    if kind == "sum" and all(it.name == "poisson" for it in distributions):
        return RandomVariable.from_distribution(Distribution("poisson", (mean,), budget))
    arguments = mean / divisor, compute_square_root(variance) / divisor
    return RandomVariable.from_distribution(Distribution("normal", arguments, budget))


def _build_extreme(
    kind: str, terms: Sequence[Parameterization], repeat_count: int, budget: Budget
) -> RandomVariable:
    variables = [build_named(it, budget) for it in terms]
    if any(it.values for it in variables):
        raise EvaluationError("the extreme of discrete variables is not supported")

    def compute_density(x: float) -> float:
        shares = [abs(it.compute_cdf(x) - (kind == "min")) for it in variables]
        return math.fsum(
            repeat_count
            * variable.density(x)
            * math.prod(it ** (repeat_count - (n == index)) for n, it in enumerate(shares))
            for index, variable in enumerate(variables)
            if variable.breakpoints[0] <= x <= variable.breakpoints[-1]
        )

    return RandomVariable(compute_density, [x for it in variables for x in it.breakpoints])
