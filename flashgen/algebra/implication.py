"""Whether an equation or an inequality follows from others."""

import math
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots, sets
from flashgen.algebra.backends.base import Scalar, is_infinite
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import DomainError, EvaluationError, UnboundSymbolError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Relation
from flashgen.algebra.polynomials import NotRationalError, expand_rational, find_polynomial_roots

_MAX_ITERATION_COUNT = 30
_START_COUNT = 4
_DIFFERENCE_STEP = 1e-6


class Inclusion(Enum):
    """How the solutions of a conclusion relate to those of its premise."""

    EQUAL = auto()
    SUPERSET = auto()
    SUBSET = auto()
    OVERLAPPING = auto()
    DISJOINT = auto()


class SolutionComparison(Struct, frozen=True):
    """`witness` satisfies the premise and not the conclusion, if `is_lost`, or else the reverse.

    It `is_like_for_like` if both are rational equations with equally many roots.
    """

    inclusion: Inclusion
    witness: Mapping[str, Scalar] = {}
    is_lost: bool = True
    is_like_for_like: bool = False


def draw_point(names: Sequence[str], seed: int) -> dict[str, Scalar]:
    return {name: _draw_value(f"{name}{seed}") for name in names}


@lru_cache(maxsize=1024)
def _draw_value(seed: str) -> Fraction:
    return Fraction(Random(seed).randrange(11, 60), 10)


def _get_residual(equation: Relation) -> Expression:
    return nodes.make_difference(equation.operands[0], equation.operands[-1])


def is_identity(equation: Relation, evaluator: Evaluator) -> bool:
    """Return whether `equation` holds at two positive sample points."""
    names = sorted(collect_names(equation))
    try:
        return all(evaluator.bind(draw_point(names, it)).evaluate(equation) for it in range(2))
    except (DomainError, UnboundSymbolError):
        return False


def are_proportional(first: Relation, second: Relation, evaluator: Evaluator) -> bool:
    """Return whether two equations differ by moved terms and a constant factor only."""
    names, backend = sorted(collect_names(first, second)), evaluator.backend
    ratios = []
    for seed in range(3):
        bound = evaluator.bind(draw_point(names, seed))
        try:
            ratios.append(
                backend.divide(
                    *(bound.evaluate_scalar(_get_residual(it)) for it in (first, second))
                )
            )
        except DomainError:
            return False
    return all(it != 0 and backend.are_equal(it, ratios[0]) for it in ratios)


class RootFinder(Struct, frozen=True):
    """Finds roots in one symbol, with sample values for the others, and caches them.

    Without `allows_scan`, an equation that is not rational raises NotRationalError.
    """

    allows_scan: bool = True
    cache: dict[tuple[Relation, str], tuple[list[Scalar], bool]] = {}

    def find_roots(
        self, equation: Relation, variable: str, evaluator: Evaluator
    ) -> tuple[list[Scalar], bool]:
        """Also return whether it is rational. Then the roots are complex, and may be poles."""
        if (key := (equation, variable)) not in self.cache:
            residual = _get_residual(equation)
            evaluator = evaluator.bind(draw_point(sorted(collect_names(equation) - {variable}), 0))
            try:
                numerator, _ = expand_rational(residual, variable, evaluator)
                self.cache[key] = find_polynomial_roots(numerator, evaluator.budget), True
            except NotRationalError:
                if not self.allows_scan:
                    raise
                self.cache[key] = roots.find_zeros(residual, variable, evaluator), False
        return self.cache[key]


def _classify_inclusion(has_lost: bool, has_gained: bool, has_common: bool) -> Inclusion:
    if has_lost and has_gained:
        return Inclusion.OVERLAPPING if has_common else Inclusion.DISJOINT
    return Inclusion.SUBSET if has_lost else Inclusion.SUPERSET if has_gained else Inclusion.EQUAL


def compare_equations(
    premise: Relation,
    conclusion: Relation,
    evaluator: Evaluator,
    tolerance: float,
    finder: RootFinder | None = None,
) -> SolutionComparison:
    """Compare the roots in one symbol, with sample values for the others.

    Definitions must be inlined. `tolerance` is relative. Raise EvaluationError if one has no root.
    """
    if are_proportional(premise, conclusion, evaluator):
        return SolutionComparison(Inclusion.EQUAL)
    names = sorted(collect_names(premise, conclusion))
    calls = [it for it in nodes.walk(premise, conclusion) if isinstance(it, nodes.Call)]
    variable = min(collect_names(premise) & collect_names(conclusion), default=names[0],
                   key=lambda name: (name in collect_names(*calls), name))  # fmt: skip
    point, finder = draw_point([it for it in names if it != variable], 0), finder or RootFinder()
    (before, was_rational), (after, is_rational) = (
        finder.find_roots(it, variable, evaluator) for it in (premise, conclusion)
    )
    if not (before and after) or not all(abs(it) < 1e100 for it in (*before, *after)):
        raise EvaluationError("no root was found")

    def subtract_roots(left: list[Scalar], right: list[Scalar]) -> list[Scalar]:
        others = list(map(complex, right))
        return [x for x in left if all(abs(complex(x) - y) > tolerance * abs(y) for y in others)]

    def measure_distance(root: Scalar) -> float:
        return abs(complex(root) - complex(after[0]))

    lost, gained = subtract_roots(before, after), subtract_roots(after, before)
    return SolutionComparison(
        _classify_inclusion(bool(lost), bool(gained), len(lost) < len(before)),
        {**point, variable: min(lost or gained or before, key=measure_distance)},
        bool(lost),
        was_rational and is_rational and len(before) == len(after),
    )


def compare_inequalities(
    premise: Relation, conclusion: Relation, evaluator: Evaluator
) -> list[SolutionComparison]:
    """Compare conditions on one symbol for real values, positive ones, and positive integers."""
    (variable,) = collect_names(premise, conclusion)
    pair = [nodes.SetBuilder(it, variable) for it in (premise, conclusion)]
    reals = sets.list_test_points([*pair, nodes.FiniteSet((nodes.ZERO,))], evaluator)
    integers = [math.floor(it) + offset for it in reals for offset in (0, 1)]
    comparisons = []
    for points in (reals, *([it for it in domain if it > 0] for domain in (reals, integers))):
        groups: dict[tuple[bool, ...], Scalar] = {}
        for point in points:
            groups.setdefault(tuple(evaluator.is_member(point, it) for it in pair), point)
        has_lost, has_gained = (True, False) in groups, (False, True) in groups
        witness = groups.get((has_lost, not has_lost))
        has_common = (True, True) in groups
        inclusion = _classify_inclusion(has_lost, has_gained, has_common)
        if points is not reals and not has_common:
            inclusion = Inclusion.DISJOINT
        comparisons.append(SolutionComparison(inclusion, {variable: witness}, has_lost))
    return comparisons


def find_common_solutions(
    equations: Sequence[Relation], names: Sequence[str], evaluator: Evaluator
) -> list[dict[str, float]]:
    """Return approximate real solutions, by Newton's method from a few starting points."""
    evaluator = replace(evaluator, backend=FLOAT_BACKEND, is_real=True)
    solutions: list[dict[str, float]] = []
    for seed in range(_START_COUNT):
        if seed == _START_COUNT // 2 and not solutions:
            break
        point = {name: float(value) for name, value in draw_point(names, seed).items()}
        try:
            for _ in range(_MAX_ITERATION_COUNT):
                if all(is_nearly_satisfied(it, point, evaluator, 1e-11) for it in equations):
                    solutions.append(point)
                    break
                step = _compute_newton_step(equations, point, evaluator)
                if math.hypot(*step) < 1e-14 * math.hypot(*point.values()):
                    break  # it has converged, but not to a solution of every equation
                point = {name: point[name] - it for name, it in zip(point, step, strict=True)}
        except (DomainError, OverflowError):
            continue
    return solutions


def is_nearly_satisfied(
    equation: Relation, point: Mapping[str, float], evaluator: Evaluator, tolerance: float
) -> bool:
    bound = replace(evaluator, backend=FLOAT_BACKEND).bind(point)
    # Adding 0.0 makes the evaluator convert a side, and refuse one that overflows a float.
    left, right = (
        bound.evaluate_scalar(nodes.Sum((it, nodes.Constant(0.0)))) for it in equation.operands
    )
    return bool(abs(left - right) <= tolerance * (1 + abs(left) + abs(right)))


def _compute_newton_step(
    equations: Sequence[Relation], point: dict[str, float], evaluator: Evaluator
) -> list[float]:
    """Return the step of least norm, by Gram-Schmidt on the rows of the Jacobian."""

    def evaluate_real(node: Expression, name: str = "", offset: float = 0) -> float:
        value = evaluator.bind({**point, name: point.get(name, 0) + offset}).evaluate_scalar(node)
        if value.imag or is_infinite(value):
            raise DomainError("it is not real there")
        return float(value.real)

    basis: list[tuple[list[float], float]] = []
    for residual in map(_get_residual, equations):
        used, value = collect_names(residual), evaluate_real(residual)
        row = [
            (evaluate_real(residual, name, _DIFFERENCE_STEP) - value) / _DIFFERENCE_STEP
            if name in used
            else 0.0
            for name in point
        ]
        initial_norm = math.hypot(*row)
        for unit, target in basis:
            overlap = sum(a * b for a, b in zip(row, unit, strict=True))
            row = [a - overlap * b for a, b in zip(row, unit, strict=True)]
            value -= overlap * target
        if (norm := math.hypot(*row)) > 1e-4 * initial_norm:
            basis.append(([it / norm for it in row], value / norm))
    return [sum(unit[index] * target for unit, target in basis) for index in range(len(point))]
