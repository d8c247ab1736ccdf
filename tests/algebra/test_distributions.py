"""The table of distributions, against scipy."""

import math
from fractions import Fraction

import pytest
from scipy import stats

from flashgen.algebra.budget import Budget
from flashgen.algebra.distributions import FAMILIES, Distribution
from flashgen.algebra.errors import DomainError

P = Fraction(3, 10)
REFERENCES = {
    "bernoulli": ([P], stats.bernoulli(0.3)),
    "binomial": ([9, P], stats.binom(9, 0.3)),
    "poisson": ([2.5], stats.poisson(2.5)),
    "geometric": ([P], stats.geom(0.3)),
    "geometric failures": ([P], stats.geom(0.3, loc=-1)),
    "negative binomial": ([3, P], stats.nbinom(3, 0.3, loc=3)),
    "negative binomial failures": ([3, P], stats.nbinom(3, 0.3)),
    "hypergeometric": ([20, 14, 9], stats.hypergeom(20, 14, 9)),
    "discrete uniform": ([2, 8], stats.randint(2, 9)),
    "uniform": ([2, 7], stats.uniform(2, 5)),
    "exponential": ([4], stats.expon(scale=0.25)),
    "normal": ([1, 3], stats.norm(1, 3)),
    "lognormal": ([1, 0.5], stats.lognorm(0.5, scale=math.e)),
    "gamma": ([3, 4], stats.gamma(3, scale=0.25)),
    "beta": ([2, 5], stats.beta(2, 5)),
    "chi-squared": ([5], stats.chi2(5)),
    "t": ([7], stats.t(7)),
    "F": ([4, 9], stats.f(4, 9)),
}


@pytest.mark.parametrize(
    ("name", "key"), [(name, key) for name, it in FAMILIES.items() for key in it.formulas]
)
def test_a_formula_agrees_with_scipy(name, key):
    arguments, reference = REFERENCES[name]
    distribution = Distribution(name, arguments, Budget())
    is_discrete = distribution.family.is_discrete
    point = int(reference.ppf(0.8)) if is_discrete else float(reference.ppf(0.8))
    if key == "mode":
        mode = float(distribution.evaluate_formula(key))
        assert reference.pdf(mode) > max(reference.pdf([mode - 1e-3, mode + 1e-3]))
        return
    upper = reference.ppf(1 - 1e-15)
    compute_expected = {
        "density": lambda: reference.pmf(point) if is_discrete else reference.pdf(point),
        "cdf": lambda: reference.cdf(point),
        "mean": reference.mean,
        "variance": reference.var,
        "median": reference.median,
        "mgf": lambda: reference.expect(lambda x: math.e ** (0.1 * x), ub=upper),
        "pgf": lambda: reference.expect(lambda x: 0.1**x, ub=upper),
    }[key]
    value = distribution.evaluate_formula(key, 0.1 if key in ("mgf", "pgf") else point)
    assert float(value) == pytest.approx(compute_expected(), rel=1e-6)


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("probability", [0.025, 0.6, 0.995])
def test_the_support_the_cdf_and_the_quantiles_agree_with_scipy(name, probability):
    arguments, reference = REFERENCES[name]
    distribution = Distribution(name, arguments, Budget())
    point = float(reference.ppf(probability))
    assert distribution.support == reference.support()
    assert distribution.compute_cdf(point) == pytest.approx(reference.cdf(point))
    if not distribution.family.is_discrete:
        assert distribution.compute_quantile(probability) == pytest.approx(point)


def test_parameters_outside_the_domain_are_refused():
    with pytest.raises(DomainError):
        Distribution("binomial", [P, 9], Budget())
