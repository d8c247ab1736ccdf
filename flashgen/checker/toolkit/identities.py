"""Identities between trees, in which every free symbol is a real number."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide_values
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import DomainError, EvaluationError, Reason
from flashgen.algebra.evaluator import ANGLE_CHOICE, Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Value
from flashgen.algebra.printing import format_value
from flashgen.checker.toolkit.trees import Vector, bind_point, make_constant, make_product

_CONTEXT = Context(choices={ANGLE_CHOICE: 0})
# Sample ranges in hundredths. The negative one is used only to avoid a refutation.
_RANGES = ((11, 49), (51, 99), (105, 195), (-95, -15))
_DIGIT_COUNT = 40
_NEGLIGIBLE = 1e-20


def sample_symbols(trees: Iterable[Expression], index: int) -> dict[str, Fraction]:
    """Return seeded values, distinct where possible, for the free symbols of `trees`."""
    parts = nodes.walk(*trees)
    functions = {part.function for part in parts if isinstance(part, nodes.Call)}
    low, high = _RANGES[index]
    point: dict[str, Fraction] = {}
    for name in sorted(collect_names(*trees) - functions):
        value = Fraction(low + zlib.crc32(f"{name} {index}".encode()) % (high - low), 100)
        point[name] = value + Fraction(len(point), 1000) * (value in point.values())
    return point


def compute_value(node: Expression, budget: Budget, point: Mapping[str, Scalar] = {}) -> Value:
    backend = get_precise_backend(_DIGIT_COUNT)
    return Evaluator(backend=backend, budget=budget, bindings=point).evaluate(node)


def compute_real(node: Expression, budget: Budget, point: Mapping[str, Scalar] = {}) -> float:
    """Return the value of `node` as a float, which is 0 for round-off."""
    value = linear.require_scalar(compute_value(node, budget, point))
    if value.imag or not abs(value) < 1e300:
        raise DomainError("it is not a finite real number")
    return float(value.real) if abs(value) > _NEGLIGIBLE else 0.0


def compute_rank(rows: Sequence[Vector], budget: Budget, point: Mapping[str, Scalar] = {}) -> int:
    backend = get_precise_backend(_DIGIT_COUNT // 2)
    matrix = linear.make_matrix([[compute_value(it, budget, point) for it in row] for row in rows])
    rounded = matrix.map(lambda it: backend.convert(it if abs(it) > _NEGLIGIBLE else 0))
    return linear.compute_rank(backend, rounded)


def decide_identity(
    left: Expression, right: Expression, budget: Budget, *, wording: str = "it is {}, not {}"
) -> Decision:
    """Refute only if the sides differ at every point. `wording` formats their two values."""
    # A factor keeps a literal on the right from being taken for a rounded value.
    relation = nodes.make_relation(left, "=", nodes.Product((make_constant(1), right)))
    failures: list[dict[str, Fraction]] = []
    verified_count = 0
    for index in range(len(_RANGES)):
        point = sample_symbols([relation], index)
        context = _CONTEXT.define({name: make_constant(it) for name, it in point.items()})
        try:
            decision = decide_values(relation, context, budget)
        except DomainError:
            continue
        if isinstance(decision, Unknown):
            return decision
        if isinstance(decision, Refuted):
            failures.append(point)
        else:
            verified_count += 1
        if failures and verified_count:
            return Unknown(Reason.AMBIGUOUS, "it holds for some values only")
        if verified_count == 2 or (verified_count and not point):
            return Verified("recomputed at seeded points" if point else "recomputed")
        if not point:
            break
    if not failures:
        return Unknown(Reason.UNDEFINED, "there are too few points where it is defined")
    point = failures[0]
    values = [format_value(compute_value(side, budget, point), 4) for side in (left, right)]
    location = ", ".join(f"{name} = {format_value(value)}" for name, value in point.items())
    return Refuted(counterexample=f"at {location} " * bool(point) + wording.format(*values))


def is_identity(left: Expression, right: Expression, budget: Budget) -> bool:
    """Raise EvaluationError if the identity is neither verified nor refuted."""
    decision = decide_identity(left, right, budget)
    if isinstance(decision, Unknown):
        raise EvaluationError(decision.detail)
    return isinstance(decision, Verified)


def decide_proportionality(
    expected: Expression, actual: Expression, names: Sequence[str], budget: Budget
) -> Decision:
    """Decide whether `actual` is `expected` times a nonzero factor that is free of `names`."""
    reference = {name: make_constant(Fraction(83 + 17 * i, 131)) for i, name in enumerate(names)}
    expected_scale, actual_scale = (bind_point(it, reference) for it in (expected, actual))
    scaled = make_product(expected, nodes.Quotient(actual_scale, expected_scale))
    if not compute_value(actual_scale, budget, sample_symbols([actual_scale], 0)):
        return Unknown(Reason.AMBIGUOUS, "the equation is an identity")
    return decide_identity(scaled, actual, budget, wording="it would be {}, not {}")


def combine_decisions(decisions: Iterable[Decision]) -> Decision:
    """Return the first refutation, or else an unknown decision, or else the last verification."""
    combined: Decision | None = None
    for decision in decisions:
        if isinstance(decision, Refuted):
            return decision
        combined = combined if isinstance(combined, Unknown) else decision
    return combined or Unknown(Reason.UNSUPPORTED, "there is nothing to check")


def decide_any(decisions: Iterable[Decision]) -> Decision:
    """Return the first verification, or else an unknown decision, or else the first refutation."""
    failures = []
    for decision in decisions:
        if isinstance(decision, Verified):
            return decision
        failures.append(decision)
    unknown = [it for it in failures if isinstance(it, Unknown)]
    return (unknown or failures or [Unknown(Reason.UNDEFINED, "no such value was found")])[0]
