"""The approximations of a distribution that an answer may use."""

import math
from collections.abc import Iterator, Mapping

from flashgen.algebra.budget import Budget
from flashgen.algebra.distributions import Distribution
from flashgen.algebra.random_variables import RandomVariable
from flashgen.checker.toolkit.probability.goals import compute_square_root
from flashgen.checker.toolkit.probability.text import QuestionText

APPROXIMATION = r"approximat\w+|continuity|clt|central limit"
# The tail probability at each whole z-score, by the 68–95–99.7 rule.
_EMPIRICAL_TAILS = {1.0: 0.16, 2.0: 0.025, 3.0: 0.0015}


class _TabulatedNormal(RandomVariable):
    """Its cdf is read from `tails`, or from a four-digit table at a z-score with two decimals."""

    def __init__(self, normal: Distribution, tails: Mapping[float, float]) -> None:
        exact = RandomVariable.from_distribution(normal)
        super().__init__(exact.density, exact.breakpoints, None, normal)
        self._normal, self._tails = normal, tails

    def compute_cdf(self, x: float) -> float:
        mean, deviation = map(float, self._normal.arguments)
        z = round(abs(x - mean) / deviation, 2)
        tail = self._tails.get(z, round(self._normal.compute_cdf(mean - z * deviation), 4))
        return 1 - tail if x > mean else tail


def iterate_approximations(
    question: QuestionText, distribution: Distribution, budget: Budget
) -> Iterator[RandomVariable]:
    if distribution.name == "normal":
        yield from (_TabulatedNormal(distribution, tails) for tails in ({}, _EMPIRICAL_TAILS))
    if not (distribution.family.is_discrete and question.has(APPROXIMATION)):
        return
    mean, variance = (float(distribution.evaluate_formula(it)) for it in ("mean", "variance"))
    if question.has("poisson") and distribution.name != "poisson":
        yield RandomVariable.from_distribution(Distribution("poisson", (mean,), budget))
        return
    normal = Distribution("normal", (mean, compute_square_root(variance)), budget)
    is_uncorrected = question.has("without|no continuity")
    if not is_uncorrected:
        reach = 7 * compute_square_root(variance)
        integers = range(math.floor(mean - reach), math.ceil(mean + reach))
        yield RandomVariable(
            lambda x: normal.compute_cdf(x + 0.5) - normal.compute_cdf(x - 0.5),
            (integers[0], integers[-1]),
            lambda: iter(integers),
        )
    if is_uncorrected or not question.has("continuity"):
        yield RandomVariable.from_distribution(normal)
        yield _TabulatedNormal(normal, {})
