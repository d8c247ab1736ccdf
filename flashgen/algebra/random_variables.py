"""Statistics of independent random variables with known distributions."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise, product

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.distributions import Distribution, bisect_boundary, find_quantile
from flashgen.algebra.errors import BudgetExceededError, DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Statistic
from flashgen.algebra.finite_space import (
    FiniteSpace,
    Outcome,
    StatisticProvider,
    collect_symbols,
    walk_statistics,
)
from flashgen.algebra.given_statistics import MomentModel
from flashgen.algebra.joint_distributions import Axis, Estimate, integrate_plane, list_boundaries
from flashgen.algebra.linear import Value

_MAX_OUTCOME_COUNT = 5_000
_NEGLIGIBLE_MASS = 1e-18
_GRID_POINT_COUNT = 48
_STEP_SIZES = (1 / 8, 1 / 12)
_QUADRATURE_TOLERANCE = 1e-8


def _iterate_quadrature(low: float, high: float, step: float) -> Iterator[tuple[float, float]]:
    """Yield the points and weights of the tanh-sinh rule. At most one end may be infinite."""
    step /= 3 if math.isinf(high - low) else 1
    count = round(3.4 / step)
    for t in (index * step for index in range(-count, count + 1)):
        odds = math.exp(math.pi * math.sinh(t))
        slope = step * math.pi * math.cosh(t) * odds
        if math.isinf(low) or math.isinf(high):
            yield (low + odds if math.isinf(high) else high - odds), slope
        elif low < (x := low + (high - low) * odds / (1 + odds)) < high:
            yield x, slope * (high - low) / (1 + odds) ** 2


class RandomVariable:
    """A variable with the `values` if it is discrete, and otherwise with a density.

    `breakpoints` holds the ends of the support and the points where the density is not smooth.
    """

    def __init__(
        self,
        density: Callable[[float], float],
        breakpoints: Sequence[float],
        values: Callable[[], Iterator[Value]] | None = None,
        distribution: Distribution | None = None,
        cdf: Callable[[float], float] | None = None,
    ) -> None:
        self.density, self.values, self.distribution = cache(density), values, distribution
        self.breakpoints = sorted({*breakpoints})
        self.cdf = cdf

    @classmethod
    def from_distribution(cls, distribution: Distribution) -> "RandomVariable":
        density = distribution.compute_density

        low, high = distribution.support
        if distribution.family.is_discrete:
            values = range(int(low), int(min(high, low + _MAX_OUTCOME_COUNT)) + 1)
            return cls(density, (low, high), lambda: iter(values), distribution)
        points = [low, high, 0 if low < 0 < high else low]
        if distribution.name not in ("t", "F"):
            mean, variance = (
                float(distribution.evaluate_formula(it)) for it in ("mean", "variance")
            )
            points += [mean + count * math.sqrt(variance) for count in (-8, -2, 0, 2, 8, 30)]
        return cls(density, [x for x in points if low <= x <= high], None, distribution)

    @cached_property
    def masses(self) -> list[tuple[Value, float]]:
        """The values with their probabilities, without the negligible tail."""
        masses, total = [], 0.0
        for value in self.values() if self.values else ():
            masses.append((value, mass := self.density(value)))
            total += mass
            if math.isinf(self.breakpoints[-1]) and mass < _NEGLIGIBLE_MASS * total:
                return masses
        if len(masses) > _MAX_OUTCOME_COUNT:
            raise BudgetExceededError
        return masses

    def discretize(self, cuts: Sequence[float], step: float) -> list[tuple[Value, float]]:
        """Return weighted points that integrate any function that is smooth between `cuts`."""
        if self.values:
            return self.masses
        return [
            (x, weight * self.density(x))
            for low, high in pairwise(sorted({*self.breakpoints, *cuts}))
            for x, weight in _iterate_quadrature(low, high, step)
        ]

    def compute_cdf(self, x: float) -> float:
        if self.distribution and not self.values:
            return self.distribution.compute_cdf(x)
        if self.cdf:
            return self.cdf(min(max(x, self.breakpoints[0]), self.breakpoints[-1]))
        cuts = [x] * (self.breakpoints[0] < x < self.breakpoints[-1])
        return math.fsum(mass for at, mass in self.discretize(cuts, _STEP_SIZES[0]) if at <= x)

    def list_quantiles(self, probability: float) -> list[float]:
        if self.values:  # every value between two adjacent ones may be a quantile
            low, high = (
                next(x for x, _ in self.masses if self.compute_cdf(x) >= probability + shift)
                for shift in (-1e-9, 1e-9)
            )
            return [low, high, (low + high) / 2]
        support = self.breakpoints[0], self.breakpoints[-1]
        return [find_quantile(self.compute_cdf, support, probability)]

    def list_modes(self) -> list[float]:
        if self.values:
            highest = max(mass for _, mass in self.masses)
            return [x for x, mass in self.masses if math.isclose(mass, highest)]
        points = sorted(x for x, _ in self.discretize((), _STEP_SIZES[0]))
        index = max(range(len(points)), key=lambda it: self.density(points[it]))
        low, high = points[max(index - 1, 0)], points[min(index + 1, len(points) - 1)]
        step = (high - low) * 1e-5
        if len(set(map(self.density, points))) < len(points) / 4:
            raise EvaluationError("the density has no single highest point")
        mode = bisect_boundary(lambda x: self.density(x - step) < self.density(x), low + step, high)
        return [Estimate(round(mode, 8))]

    def compute_total_mass(self) -> float:
        totals = [math.fsum(mass for _, mass in self.discretize((), it)) for it in _STEP_SIZES]
        return _require_agreement(*totals)


def _require_agreement(coarse: float, fine: float) -> float:
    if not math.isclose(coarse, fine, rel_tol=_QUADRATURE_TOLERANCE, abs_tol=1e-10):
        raise EvaluationError("two quadrature rules disagree on its value")
    return fine if abs(fine) > 1e-13 else 0


class DistributionModel(StatisticProvider):
    """`variables` must be independent wherever one statistic has several of them."""

    def __init__(self, variables: Mapping[str, RandomVariable]) -> None:
        self.variables = variables

    def evaluate_statistic(self, node: Statistic, evaluator: Evaluator) -> Value:
        evaluator = replace(evaluator, provider=None)
        symbols = _collect_dependencies(node, evaluator)
        names = sorted(symbols & self.variables.keys())
        if not names:
            raise EvaluationError(f"the question does not define `{node.name}`")
        if node.operator != "P" and all(self.variables[name].distribution for name in names):
            try:
                return self._make_moment_model(names, evaluator).evaluate_statistic(node, evaluator)
            except EvaluationError:
                evaluator.budget.spend(1)
        if all(self.variables[name].values for name in names):
            return evaluate_on_outcomes(self._list_joint_outcomes(names), node, evaluator)
        if len(names) == 2 and all(self._has_lower_end(name) for name in names):
            return self._evaluate_pair(names, node, evaluator)
        if len(names) > 1:
            return self._evaluate_normal_comparison(names, node, evaluator)
        return _evaluate_continuous(names[0], self.variables[names[0]], node, evaluator)

    def _has_lower_end(self, name: str) -> bool:
        variable = self.variables[name]
        return not variable.values and math.isfinite(variable.breakpoints[0])

    def _evaluate_pair(self, names: Sequence[str], node: Statistic, evaluator: Evaluator) -> float:
        evaluator = replace(evaluator, backend=FLOAT_BACKEND)
        supports = {name: self.variables[name].breakpoints for name in names}
        return integrate_plane(
            {name: Axis(it[0], it[-1], it[1] - it[0]) for name, it in supports.items()},
            lambda point: math.prod(self.variables[it].density(point[it]) for it in names),
            list_boundaries(node, *(it.body for it in evaluator.definitions.values())),
            lambda outcomes: evaluate_on_outcomes(outcomes, node, evaluator),
            evaluator,
        )

    def _make_moment_model(self, names: Sequence[str], evaluator: Evaluator) -> MomentModel:
        givens = [
            (Statistic("", operator, (nodes.Symbol(name),)), distribution.evaluate_formula(key))
            for name in names
            if (distribution := self.variables[name].distribution)
            for operator, key in (("E", "mean"), ("Var", "variance"))
        ]
        return MomentModel(names, givens, evaluator, are_independent=True)

    def _list_joint_outcomes(self, names: Sequence[str]) -> list[Outcome]:
        marginals = [self.variables[name].masses for name in names]
        if math.prod(map(len, marginals)) > _MAX_OUTCOME_COUNT:
            raise BudgetExceededError
        return [
            (math.prod(it[1] for it in row), {n: it[0] for n, it in zip(names, row, strict=True)})
            for row in product(*marginals)
        ]

    def _evaluate_normal_comparison(
        self, names: Sequence[str], node: Statistic, evaluator: Evaluator
    ) -> float:
        """A linear combination of independent normal variables is normal."""
        distributions = [self.variables[name].distribution for name in names]
        match node:
            case Statistic(
                operator="P",
                condition=None,
                operands=(nodes.Relation(operators=("<" | "≤" | ">" | "≥" as sign,)) as relation,),
            ) if all(it and it.name == "normal" for it in distributions):
                model = self._make_moment_model(names, evaluator)
                difference = (nodes.make_difference(*relation.operands),)
                mean, deviation = (
                    model.evaluate_statistic(Statistic("", it, difference), evaluator)
                    for it in ("E", "SD")
                )
                below = Distribution("normal", (mean, deviation), evaluator.budget).compute_cdf(0)
                return below if sign in "<≤" else 1 - below
        raise EvaluationError("this function of several continuous variables is not supported")


def _collect_dependencies(node: Expression, evaluator: Evaluator) -> set[str]:
    names = collect_symbols(node)
    for _ in evaluator.definitions:
        names |= collect_symbols(*(v.body for k, v in evaluator.definitions.items() if k in names))
    return names


def evaluate_on_outcomes(
    outcomes: Sequence[Outcome], node: Statistic, evaluator: Evaluator
) -> float:
    evaluator = replace(evaluator, backend=FLOAT_BACKEND, provider=FiniteSpace(outcomes))
    value = evaluator.evaluate_scalar(node)
    if value.imag:
        raise DomainError("it is not real")
    return float(value)


def _evaluate_continuous(
    name: str, variable: RandomVariable, node: Statistic, evaluator: Evaluator
) -> float:
    cuts = _find_cuts(name, variable, node, replace(evaluator, backend=FLOAT_BACKEND))
    if node.operator == "P" and variable.distribution:
        ends = [variable.breakpoints[0], *cuts, variable.breakpoints[-1]]
        outcomes: list[Outcome] = [
            (variable.compute_cdf(high) - variable.compute_cdf(low), {name: _pick_point(low, high)})
            for low, high in pairwise(ends)
        ]
        return evaluate_on_outcomes(outcomes, node, evaluator)
    rules = (variable.discretize(cuts, step) for step in _STEP_SIZES)
    values = (
        evaluate_on_outcomes([(w, {name: x}) for x, w in it], node, evaluator) for it in rules
    )
    return _require_agreement(*values)


def _pick_point(low: float, high: float) -> float:
    """Return a point inside the interval that no card is likely to name."""
    if math.isinf(low):
        return (0 if math.isinf(high) else high) - math.pi
    return low + (math.pi if math.isinf(high) else (high - low) / math.pi)


def _find_cuts(
    name: str, variable: RandomVariable, node: Statistic, evaluator: Evaluator
) -> list[float]:
    """Return the points of the support at which a comparison in `node` changes its truth value."""
    comparisons = [
        nodes.make_difference(*pair)
        for part in walk_statistics(node)
        if isinstance(part, nodes.Relation)
        for pair in pairwise(part.operands)
    ]
    ends = [x for x in variable.breakpoints if not math.isinf(x)]
    scale = (ends[-1] - ends[0]) or 1
    ends = [ends[0] - scale * 8**n for n in range(5, -1, -1)] + ends
    ends += [ends[-1] + scale * 8**n for n in range(6)]
    low, high = variable.breakpoints[0], variable.breakpoints[-1]
    grid = [
        start + (end - start) * (index + 1e-9) / _GRID_POINT_COUNT * (1 - 2e-9 / _GRID_POINT_COUNT)
        for start, end in pairwise(x for x in ends if low <= x <= high)
        for index in range(_GRID_POINT_COUNT + 1)
    ]
    cuts = []
    for difference in comparisons:

        def is_positive(x: float, difference: Expression = difference) -> bool:
            return evaluator.compare(evaluator.bind({name: x}).evaluate(difference), ">", 0) is True

        for (start, first), (end, second) in pairwise((x, is_positive(x)) for x in grid):
            if first != second:
                inside, outside = (start, end) if first else (end, start)
                cuts.append(bisect_boundary(is_positive, inside, outside))
    return sorted(cuts)
