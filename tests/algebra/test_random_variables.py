"""Statistics of named distributions, and statistics that follow from given ones."""

import math
from fractions import Fraction

import pytest
from scipy import stats

from flashgen.algebra.budget import Budget
from flashgen.algebra.distributions import Distribution
from flashgen.algebra.errors import DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.given_statistics import EventModel, MomentModel, UndeterminedError
from flashgen.algebra.parser.formula import parse_expression
from flashgen.algebra.random_variables import DistributionModel, RandomVariable


def evaluate(source, provider):
    return float(Evaluator(provider=provider).evaluate(parse_expression(source)))


def make_model(**declarations):
    return DistributionModel(
        {
            name: RandomVariable.from_distribution(Distribution(family, arguments, Budget()))
            for name, (family, *arguments) in declarations.items()
        }
    )


def parse_givens(values):
    return [(parse_expression(source), Fraction(value)) for source, value in values.items()]


@pytest.mark.parametrize(
    ("source", "declaration", "expected"),
    [
        ("P(X>2 | X>0)", ("poisson", 3), stats.poisson.sf(2, 3) / stats.poisson.sf(0, 3)),
        ("P(|X-5|<1)", ("normal", 4, 2), stats.norm.cdf(1) - 0.5),
        ("P(X^2>4)", ("normal", 0, 1), 2 * stats.norm.sf(2)),
        ("P(X=1)", ("exponential", 2), 0),
        ("P(X>5000)", ("exponential", Fraction(1, 1000)), math.exp(-5)),
        ("E[X^3]", ("exponential", 2), 6 / 8),
        ("E[X | X>1]", ("uniform", 0, 4), 2.5),
        ("Var(X^2)", ("normal", 0, 1), 2),
        ("SD(3-2X)", ("binomial", 16, Fraction(1, 2)), 4),
    ],
)
def test_a_statistic_of_one_variable(source, declaration, expected):
    assert evaluate(source, make_model(X=declaration)) == pytest.approx(expected, abs=1e-9)


def test_a_sum_of_independent_variables():
    counts = make_model(X=("poisson", 1), Y=("poisson", 2))
    assert evaluate("P(X+Y=2)", counts) == pytest.approx(stats.poisson.pmf(2, 3))
    normals = make_model(X=("normal", 5, 3), Y=("normal", 0, 4))
    assert evaluate("P(X>Y)", normals) == pytest.approx(stats.norm.cdf(1))


def test_a_divergent_mean_has_no_value():
    pareto = RandomVariable(lambda x: x**-2, (1, math.inf))
    with pytest.raises(EvaluationError):
        evaluate("E[X]", DistributionModel({"X": pareto}))


def test_independence_determines_a_missing_probability():
    givens = parse_givens({"P(A)": "0.2", "P(A∪B)": "0.6"})
    assert evaluate("P(B)", EventModel("AB", givens, Evaluator(), are_independent=True)) == 0.5
    with pytest.raises(UndeterminedError):
        evaluate("P(B)", EventModel("AB", givens, Evaluator()))


def test_contradictory_probabilities_are_refused():
    with pytest.raises(DomainError):
        EventModel("A", parse_givens({"P(A)": "0.2", "P(A')": "0.7"}), Evaluator())


def test_moments_determine_only_quadratic_statistics():
    givens = parse_givens({"Corr(X,Y)": "0.5", "E[X^2]": 5, "E[X]": 1, "SD(Y)": 3})
    model = MomentModel("XY", givens, Evaluator())
    assert evaluate("Var(X-Y)", model) == 7
    for source in ("E[XY]", "E[X^3]", "E[|X|]"):
        with pytest.raises(UndeterminedError):
            evaluate(source, model)
