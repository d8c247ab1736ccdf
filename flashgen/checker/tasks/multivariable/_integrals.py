"""The integrand that a question gives, and the comparison of an answer with numerical integrals."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from types import ModuleType
from typing import TypeAlias

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import ONE, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.calculus.answers import get_tolerance
from flashgen.checker.toolkit.formulas import (
    MARKS,
    NAME,
    Formula,
    parse_operand,
    read_formulas,
    split_prefix,
)
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
)
from flashgen.checker.toolkit.multivariable.regions import Region
from flashgen.checker.toolkit.trees import Vector, make_gradient
from flashgen.checker.toolkit.wording import format_token_texts

_SIGN = r"(∬|∭|∫∫∫?|∮|∯|∫)(?:_(?:∂?[A-ZΩγΓ]|ℝ\^2))?"
_PARAMETER_NAMES = frozenset("abchRHk")
# Sampling a region is accurate to about 0.2% of the integral of the absolute value.
_VERIFIED_ERROR, _REFUTED_ERROR = 0.005, 0.025
# A value, and the magnitude to which its error is proportional.
Estimate: TypeAlias = tuple[float, float]
# Returns the components of each value that may be meant, for values of the parameters.
Estimator: TypeAlias = Callable[[Mapping[str, float], Budget], Sequence[Sequence[Estimate]]]


class Integrand(Struct, frozen=True):
    """`sign` is "" if the question has no integral sign. `others` are its remaining formulas."""

    sign: str
    body: Expression | None
    field: Vector
    others: Sequence[Formula]

    @property
    def is_double(self) -> bool:
        return self.sign in ("∬", "∫∫", "∯")


@lru_cache(maxsize=1)
def read_integrand(model: NoteModel) -> Integrand:
    formulas = [
        it
        for it in read_formulas(model.question)
        if it.operators
        or it.follows_words("radi(?:us|i)|integrate|density")
        or not re.fullmatch(rf"{NAME}|[xy][yz]", format_token_texts(it.tokens[0]))
        or (
            it.follows_words("of")
            and not it.after.startswith("-")
            and it.statement.text[0] in "xyz"
        )
    ]
    sign, body = "", None
    for formula in formulas:
        split = split_prefix(formula.tokens[-1], _SIGN)
        if split and split[1] and not {"^", "_", "∫"} & set(split[1][:1]):
            sign, body = split[0][1], parse_operand(split[1])
            formulas = [it for it in formulas if it is not formula]
            break
    for formula in formulas:
        gradient = formula.value
        if isinstance(gradient, nodes.VectorDerivative) and gradient.operator == "gradient":
            names = collect_names(gradient.body)
            if names and names <= set("xyz"):
                others = [it for it in formulas if it is not formula]
                field = make_gradient(gradient.body, "xyz"[: 2 + ("z" in names)])
                return Integrand(sign, body, field, others)
    fields = [
        it
        for it in formulas
        if len(it.components) in (2, 3) and it.is_equality
        if collect_names(it.value) & set("xyz")
        or it.has_head(f"F{MARKS}")
        or it.follows_words("force")
    ][:1]
    others = [it for it in formulas if it not in fields]
    return Integrand(sign, body, fields[0].components if fields else (), others)


def is_regular(field: Vector) -> bool:
    """A field with a singularity does not meet the conditions of Green's and Gauss's theorems."""
    divisors = [it.denominator for it in nodes.walk(*field) if isinstance(it, nodes.Quotient)]
    exponents = [
        it.exponent
        for it in nodes.walk(*field)
        if isinstance(it, nodes.Power) and it.base != nodes.Symbol("e")
    ]
    return not collect_names(*divisors) and all(isinstance(it, nodes.Number) for it in exponents)


def _load_quadrature() -> ModuleType:
    from flashgen.checker.tasks.multivariable import _quadrature  # imports NumPy

    return _quadrature


def estimate_iterated(integral: Expression) -> Estimator:
    def compute_estimates(parameters: Mapping[str, float], budget: Budget) -> list[list[Estimate]]:
        value = _load_quadrature().integrate_iterated(integral, parameters, budget)
        return [[(value, abs(value) * _load_quadrature().QUADRATURE_ERROR_RATIO)]]

    return compute_estimates


def estimate_over(
    region: Region,
    integrands: Vector,
    weight: Expression | None = None,
    signs: Sequence[int] = (1,),
) -> Estimator:
    """With a `weight`, each integral is divided by that of the weight."""

    def compute_estimates(parameters: Mapping[str, float], budget: Budget) -> list[list[Estimate]]:
        cells = _load_quadrature().integrate_over(
            region, [*integrands, weight or ONE], parameters, budget
        )
        divisors = [total if weight and total else 1 for *_, (total, _) in cells]
        return [
            [(sign * value / divisor, scale / abs(divisor)) for value, scale in cell[:-1]]
            for cell, divisor in zip(cells, divisors, strict=True)
            for sign in signs
        ]

    return compute_estimates


def _decide_estimate(
    estimator: Estimator, names: Sequence[str], result: Vector, budget: Budget
) -> Decision:
    """The result may be an iterated integral."""
    parameters = {name: 1.25 + index / 4 for index, name in enumerate(names)}
    stated = [estimate_iterated(it)(parameters, budget)[0][0][0] for it in result]
    unit = get_tolerance(nodes.Tuple(tuple(result)))
    candidates = estimator(parameters, budget)
    error = min(
        max(
            (abs(value - it) - unit * (0.99 if abs(it) < abs(value) else 0.6) - 1e-7)
            / (scale + 1e-9)
            for (value, scale), it in zip(cell, stated, strict=True)
        )
        for cell in candidates
    )
    if error < _VERIFIED_ERROR:
        return Verified("recomputed numerically")
    ratios = (abs(it[0][0] / stated[0]) for it in candidates if it[0][0] and stated[0])
    if any(
        abs(math.log10(it)) > 2 and abs(math.log10(it) - round(math.log10(it))) < 0.01
        for it in ratios
    ):
        return Unknown(Reason.AMBIGUOUS, "it may be given in another unit")
    may_be_rounded = isinstance(nodes.strip_negation(result[0]), nodes.Number) and any(
        not unit
        and math.isclose(it[0][0], stated[0], rel_tol=_REFUTED_ERROR)
        and 1e-6 < it[0][0] % 1 < 1 - 1e-6
        for it in candidates
    )
    if error < _REFUTED_ERROR or may_be_rounded:
        return Unknown(Reason.UNCONFIRMED, "it is too close to the numerical value to refute")
    values = ", ".join(
        f"{value * (abs(value) > _VERIFIED_ERROR * scale) + 0:.3g}"
        for value, scale in candidates[0]
    )
    point = "".join(f"at {name} = {value}, " for name, value in parameters.items())
    return Refuted(counterexample=f"{point}it is about {values}")


def claim_estimate(
    model: NoteModel, estimator: Estimator, other_goals: str, size: int = 1
) -> Iterator[Claim]:
    """Claim that the answer's result, with `size` components, is a value of `estimator`."""
    given = (
        it.value
        for it in read_formulas(model.question)
        if it.follows_words("radius") or it.has_head("[rρ]") or it.tokens[-1][1:]
    )
    names = sorted(collect_names(*given) & _PARAMETER_NAMES)
    decide = partial(_decide_estimate, estimator, names)
    goal = Goal(r"\text{the integral}", [], "[VWIAΦmM]", names=names, size=size, decide=decide)
    results = [
        it for it in list_answer_results(model) if not it.has_head(r"[rtxyzθφϕρ]|div.*|curl.*|∇.*")
    ]
    if size == 1 or all(len(it.components) in (1, size) for it in results):
        yield from claim_goals(model, [goal], find_ambiguity(model, other_goals), results)
