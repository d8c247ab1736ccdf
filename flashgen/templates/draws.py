"""`vary` and `where`: seeded rejection sampling of a note's variables."""

import math
import random
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import Definition, Definitions, collect_all_names
from flashgen.algebra.errors import BudgetExceededError, DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Matrix, get_children
from flashgen.algebra.names import VECTOR_MARK
from flashgen.algebra.printing import format_value
from flashgen.core import limits
from flashgen.core.source_text import SourceText
from flashgen.model.note import Note
from flashgen.templates.cost import SAMPLE_COST, charge_cost
from flashgen.templates.errors import VaryError
from flashgen.templates.parser import TemplateParser
from flashgen.templates.ranges import Domain, Variable, parse_variable
from flashgen.templates.values import ConditionEvaluator, fold_constant, make_array

_MAX_SEQUENCE_COST = 400_000
_MAX_BOUNDARY_COST = 100_000
_EVALUATION_STEPS_PER_COST = 5
_ATTEMPTS_PER_BOUNDARY = 20
_MAX_CORNER_VARIABLE_COUNT = 3

IndexSelector = Callable[[Domain], int]
_ENDPOINTS: tuple[IndexSelector, ...] = (lambda _: 0, lambda domain: domain.size - 1)
_BOUNDARIES: tuple[IndexSelector, ...] = (*_ENDPOINTS, attrgetter("zero_index"))


class Draw(NamedTuple):
    values: Definitions
    key: tuple[Expression, ...]  # the values of the sampled variables, which identify the draw


class _IndexSampler:
    """Seeded random indexes. `coverage` is the probability of the combinations seen so far."""

    def __init__(self, seed: str, max_cost: int) -> None:
        # Python keeps `random()` the same from version to version, but not `randrange()`.
        self._random = random.Random(seed).random
        self.cost_budget = Budget(max_cost)
        self.evaluation_budget = Budget(max_cost * _EVALUATION_STEPS_PER_COST)
        self.coverage = Fraction(0)
        self._indexes: list[int] = []
        self._combination_count = 1
        self._seen: set[tuple[int, ...]] = set()

    @property
    def has_budget(self) -> bool:
        return min(self.cost_budget.remaining_steps, self.evaluation_budget.remaining_steps) > 0

    def sample_index(self, size: int) -> int:
        self.cost_budget.remaining_steps -= SAMPLE_COST
        self._combination_count *= size
        self._indexes.append(int(self._random() * 2**53) * size >> 53)
        return self._indexes[-1]

    def end_draw(self) -> None:
        if tuple(self._indexes) not in self._seen:
            self._seen.add(tuple(self._indexes))
            self.coverage += Fraction(1, self._combination_count)
        self._indexes, self._combination_count = [], 1


class DrawGenerator:
    def __init__(self, note: Note) -> None:
        self.parser = parser = TemplateParser(note)
        self._seed = note.id
        self._variables = [parse_variable(key, value, parser) for key, value in note.vary]
        self._sampled = [variable for variable in self._variables if not variable.is_derived]
        self._given = parser.resolve_given([variable.name for variable in self._variables])
        self._conditions = [(it.text, parser.parse_condition(it.text)) for it in note.where]
        self._constant_domains: dict[str, Domain] = {}
        self._rejections: list[tuple[int, SourceText, str]] = []  # stage, location and reason

    def iterate_draws(self) -> Iterator[Draw]:
        """Yield distinct draws until a limit is reached. Raise VaryError if there are none."""
        sampler, keys, attempt_count = _IndexSampler(self._seed, _MAX_SEQUENCE_COST), set(), 0
        while attempt_count < limits.MAX_DRAWS and sampler.has_budget and sampler.coverage != 1:
            attempt_count += 1
            draw = self._try_draw(sampler, {})
            sampler.end_draw()
            if draw and draw.key not in keys:
                keys.add(draw.key)
                yield draw
        if not keys:
            _, text, reason = max(self._rejections, key=lambda rejection: rejection[0])
            attempts = "any values" if sampler.coverage == 1 else f"{attempt_count:,} draws"
            raise VaryError(
                reason or f"this is not met by {attempts}. Loosen it, or the ranges", text
            )

    def iterate_boundary_draws(self) -> Iterator[Draw]:
        """Yield draws at the ends of the ranges and nearest to zero, if `where` allows them."""
        sampler = _IndexSampler(f"{self._seed} edges", _MAX_BOUNDARY_COST)
        for selectors in self._iterate_selectors():
            for _ in range(1 if len(selectors) == len(self._sampled) else _ATTEMPTS_PER_BOUNDARY):
                if sampler.has_budget and (draw := self._try_draw(sampler, selectors)):
                    yield draw
                    break

    def format_draw(self, draw: Draw) -> str:
        evaluator, assignments = Evaluator(draw.values, FLOAT_BACKEND), []
        for variable, body in zip(self._sampled, draw.key, strict=True):
            try:
                value = evaluator.evaluate(body)
            except EvaluationError as error:
                raise VaryError(_format_failure(variable, error), variable.text) from error
            assignments.append(f"{variable.source_name} = {format_value(value)}")
        return ", ".join(assignments)

    def _iterate_selectors(self) -> Iterator[dict[str, IndexSelector]]:
        names = [variable.name for variable in self._sampled]
        yield from (dict.fromkeys(names, selector) for selector in _BOUNDARIES)
        if len(names) <= _MAX_CORNER_VARIABLE_COUNT:
            for corner in product(_ENDPOINTS, repeat=len(names)):
                yield dict(zip(names, corner, strict=True))
        yield from ({name: selector} for name in names for selector in _BOUNDARIES)

    def _try_draw(
        self, sampler: _IndexSampler, selectors: Mapping[str, IndexSelector]
    ) -> Draw | None:
        values = dict(self._given)
        evaluator = ConditionEvaluator(values, FLOAT_BACKEND, sampler.evaluation_budget)

        def evaluate_relation(relation: Expression) -> object:
            charge_cost(relation, values, sampler.cost_budget)
            return evaluator.evaluate(relation)

        for stage, variable in enumerate(self._variables):
            try:
                body = self._draw_value(variable, evaluator, sampler, selectors.get(variable.name))
            except EvaluationError as error:
                return self._reject_draw(
                    stage, variable.text, _format_failure(variable, error), error
                )
            values[variable.name] = Definition(body)
            if isinstance(body, Matrix):
                values |= _define_entries(variable.name, body) | values
        for stage, (text, condition) in enumerate(self._conditions, len(self._variables)):
            try:
                if not condition.is_true(evaluate_relation):
                    return self._reject_draw(stage, text)
            except EvaluationError as error:
                return self._reject_draw(stage, text, f"this can't be tested: {error}", error)
        return Draw(values, tuple(values[variable.name].body for variable in self._sampled))

    def _reject_draw(
        self, stage: int, text: SourceText, reason: str = "", error: EvaluationError | None = None
    ) -> Draw | None:
        """Record a rejected draw. Raise VaryError if `error` does not depend on the values."""
        if error and not isinstance(error, DomainError | BudgetExceededError):
            raise VaryError(reason, text) from error
        self._rejections.append((stage, text, reason))
        return None

    def _draw_value(
        self,
        variable: Variable,
        evaluator: Evaluator,
        sampler: _IndexSampler,
        selector: IndexSelector | None,
    ) -> Expression:
        domain = self._constant_domains.get(variable.name)
        if domain is None and (variable.is_range or variable.is_derived):
            for operand in variable.operands:
                charge_cost(operand, evaluator.definitions, sampler.cost_budget)
        if variable.is_derived:
            try:
                return fold_constant(variable.operands[0], evaluator)
            except DomainError:
                return variable.operands[0]  # an error only if an accepted draw uses the name
        if domain is None:
            domain = variable.compute_domain(evaluator)
            if not (variable.is_range and collect_all_names(*variable.operands)):
                self._constant_domains[variable.name] = domain
        entries = [
            domain.get_value(selector(domain) if selector else sampler.sample_index(domain.size))
            for _ in range(math.prod(variable.shape))
        ]
        return make_array(entries, variable.shape) if variable.shape else entries[0]


def _format_failure(variable: Variable, error: EvaluationError) -> str:
    return f"`{variable.source_name}` can't be drawn: {error}"


def _define_entries(name: str, matrix: Matrix) -> dict[str, Definition]:
    """Define `A_{1,2}` for each entry, and `A_{12}` where that is unambiguous."""
    stem = name.removesuffix(VECTOR_MARK)
    return {
        f"{stem}_{i}{comma}{j}": Definition(entry)
        for i, row in enumerate(matrix.operands, 1)
        for j, entry in enumerate(get_children(row), 1)
        for comma in ((",", "") if max(i, j) < 10 else (",",))
    }
