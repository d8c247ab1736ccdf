"""The statistics that follow from given probabilities, or from given means and covariances.

Both are linear systems: in the probabilities of the atoms, or in the means and covariances.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from typing import TypeAlias

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar, is_exact
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Statistic
from flashgen.algebra.finite_space import (
    StatisticProvider,
    convert_to_logic,
    get_event,
    is_event_true,
)
from flashgen.algebra.linear import Value

# The coefficient of each unknown. The key `()` holds the constant term.
Form: TypeAlias = Mapping[Hashable, Fraction]
_ONE: Form = {(): Fraction(1)}
_MAX_NAME_COUNT = 5


class UndeterminedError(EvaluationError):
    def __init__(self) -> None:
        super().__init__("the question's values do not determine it")


def _add_multiple(form: Form, factor: Fraction, other: Form) -> Form:
    sums = ((key, form.get(key, 0) + factor * other.get(key, 0)) for key in {**form, **other})
    return {key: value for key, value in sums if value}


def _make_exact(value: Scalar) -> Fraction:
    if not is_exact(value) and (value.imag or not abs(value) < 1e300):
        raise DomainError("it needs a finite real number")
    return Fraction(value if is_exact(value) else float(value.real))


class LinearSystem:
    """Exact linear equations, in row echelon form. It need not determine every unknown."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._rows: list[tuple[Hashable, Form]] = []

    def _reduce(self, form: Form) -> Form:
        for pivot, row in self._rows:
            self._budget.spend(len(row))
            form = _add_multiple(form, -form.get(pivot, 0) / row[pivot], row)
        return {key: value for key, value in form.items() if value}

    def require_zero(self, form: Form) -> None:
        row = self._reduce(form)
        if pivots := [key for key in row if key != ()]:
            self._rows.append((pivots[0], row))
        elif row:
            raise DomainError("the question's values contradict each other")

    def solve(self, numerator: Form, denominator: Form = _ONE) -> Fraction:
        numerator, denominator = self._reduce(numerator), self._reduce(denominator)
        if not denominator:
            raise DomainError("it divides by zero")
        key = next(iter(denominator))
        ratio = numerator.get(key, 0) / denominator[key]
        if _add_multiple(numerator, -ratio, denominator):
            raise UndeterminedError
        return ratio


class _LinearModel(LinearSystem, StatisticProvider):
    """A statistic is a ratio of two linear forms, once enough other values are known."""

    def __init__(self, names: Sequence[str], evaluator: Evaluator) -> None:
        if len(names) > _MAX_NAME_COUNT:
            raise EvaluationError(f"more than {_MAX_NAME_COUNT} variables are not supported")
        super().__init__(evaluator.budget)
        self.names, self.evaluator = names, evaluator

    def apply_constraints(self, constraints: Sequence[Callable[[], None]]) -> None:
        """Apply each one as soon as the others have made it linear."""
        pending = list(constraints)
        for _ in constraints:
            for constraint in list(pending):
                try:
                    constraint()
                except UndeterminedError:
                    continue
                pending.remove(constraint)


class EventModel(_LinearModel):
    def __init__(
        self,
        names: Sequence[str],
        givens: Sequence[tuple[Statistic, Scalar]],
        evaluator: Evaluator,
        *,
        are_independent: bool = False,
        are_disjoint: bool = False,
    ) -> None:
        super().__init__(names, evaluator)
        atoms = product((True, False), repeat=len(names))
        self._atoms = [atom for atom in atoms if not are_disjoint or sum(atom) < 2]
        self.require_zero({**dict.fromkeys(self._atoms, Fraction(1)), (): Fraction(-1)})
        for node, value in givens:
            numerator, denominator = self._get_ratio(node)
            self.require_zero(_add_multiple(numerator, -_make_exact(value), denominator))
        sizes = range(2, len(names) + 1) if are_independent else ()
        subsets = [it for size in sizes for it in combinations(map(nodes.Symbol, names), size)]
        self.apply_constraints([partial(self._factorize, it) for it in subsets])

    def _measure(self, *events: Expression) -> Form:
        evaluators = {
            atom: self.evaluator.bind(dict(zip(self.names, atom, strict=True)))
            for atom in self._atoms
        }
        return {
            atom: Fraction(all(is_event_true(it, evaluator) for it in events))
            for atom, evaluator in evaluators.items()
        }

    def _get_ratio(self, node: Statistic) -> tuple[Form, Form]:
        if node.operator != "P":
            raise UndeterminedError
        conditions = [convert_to_logic(node.condition)] if node.condition else []
        return self._measure(get_event(node), *conditions), self._measure(*conditions)

    def _factorize(self, events: Sequence[Expression]) -> None:
        for event in events:
            try:
                probability = self.solve(self._measure(event))
            except UndeterminedError:
                continue
            others = self._measure(*(it for it in events if it != event))
            return self.require_zero(_add_multiple(self._measure(*events), -probability, others))
        raise UndeterminedError

    def evaluate_statistic(self, node: Statistic, evaluator: Evaluator) -> Value:
        return self.solve(*self._get_ratio(node))


class MomentModel(_LinearModel):
    """The unknowns are `(i,)` for a mean and `(i, j)` for a covariance, by index in `names`."""

    def __init__(
        self,
        names: Sequence[str],
        givens: Sequence[tuple[Statistic, Scalar]],
        evaluator: Evaluator,
        *,
        are_independent: bool = False,
    ) -> None:
        super().__init__(names, evaluator)
        for pair in combinations(range(len(names)), 2) if are_independent else ():
            self.require_zero({pair: Fraction(1)})
        self.apply_constraints([partial(self._constrain, *given) for given in givens])

    def _constrain(self, node: Statistic, value: Scalar) -> None:
        value = _make_exact(value)
        if node.operator == "Corr":
            value *= self._multiply_deviations(node)
        target = value**2 if node.operator == "SD" else value
        self.require_zero(_add_multiple(self._get_form(node), -target, _ONE))

    def _expand(self, operand: Expression) -> dict[tuple[int, ...], Fraction]:
        """Return the coefficients of `operand`, which must be a polynomial of degree at most 2."""

        def evaluate_at(point: Sequence[int]) -> Fraction:
            evaluator = self.evaluator.bind(dict(zip(self.names, point, strict=True)))
            return _make_exact(evaluator.evaluate_scalar(operand))

        def step(*indexes: int) -> Fraction:
            return evaluate_at([indexes.count(n) for n in range(len(self.names))])

        indexes = range(len(self.names))
        terms: dict[tuple[int, ...], Fraction] = {(): step()}
        for i, j in combinations_with_replacement(indexes, 2):
            terms[i, j] = (step(i, j) - step(i) - step(j) + terms[()]) / (1 + (i == j))
        terms |= {(i,): step(i) - terms[()] - terms[i, i] for i in indexes}
        for point in ((-97, 13, 5, -31, 8), (1009, -7, -53, 11, 3)):
            values = (value * math.prod(point[i] for i in key) for key, value in terms.items())
            if sum(values) != evaluate_at(point[: len(self.names)]):
                raise UndeterminedError
        return {key: value for key, value in terms.items() if value}

    def _get_form(self, node: Statistic) -> Form:
        """Return the mean for `E`, and otherwise the covariance of the operands."""
        if node.condition or node.operator not in ("E", "Var", "SD", "Cov", "Corr"):
            raise UndeterminedError
        polynomials = list(map(self._expand, node.operands))
        form: Form = {}
        if node.operator == "E":
            for key, value in polynomials[0].items():
                term: dict[Hashable, Fraction] = {key: Fraction(1)}
                if len(key) == 2:
                    first_mean, second_mean = (self.solve({(i,): Fraction(1)}) for i in key)
                    term[()] = first_mean * second_mean
                form = _add_multiple(form, value, term)
            return form
        for (first, a), (second, b) in product(polynomials[0].items(), polynomials[-1].items()):
            if len(first) > 1 or len(second) > 1:
                raise UndeterminedError
            if first and second:
                form = _add_multiple(form, a * b, {tuple(sorted(first + second)): Fraction(1)})
        return form

    def _compute_root(self, value: Fraction) -> Fraction:
        return _make_exact(self.evaluator.backend.power(value, Fraction(1, 2)))

    def _multiply_deviations(self, node: Statistic) -> Fraction:
        forms = (self._get_form(Statistic("", "Var", (it,))) for it in node.operands)
        return self._compute_root(Fraction(math.prod(map(self.solve, forms))))

    def evaluate_statistic(self, node: Statistic, evaluator: Evaluator) -> Value:
        value = self.solve(self._get_form(node))
        if node.operator == "Corr":
            return value / self._multiply_deviations(node)
        return self._compute_root(value) if node.operator == "SD" else value
