"""Deciding the stated solutions of an equation or an inequality in one unknown."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots, sets
from flashgen.algebra.backends.base import Scalar, is_exact
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide, decide_equality
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_all_names, collect_names, substitute
from flashgen.algebra.errors import DomainError, EvaluationError, Reason
from flashgen.algebra.evaluator import ANGLE_CHOICE, Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.polynomials import NotRationalError, expand_rational, find_polynomial_roots
from flashgen.algebra.precision import collect_numbers, count_decimal_places, has_decimals
from flashgen.algebra.printing import format_value
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim, Location, Proposition
from flashgen.checker.report import format_quote
from flashgen.checker.toolkit.equations.problem import MAGNITUDE, SELECTION, Problem
from flashgen.checker.toolkit.equations.solution_lists import (
    REJECTION,
    SolutionList,
    find_set_in_words,
    list_solution_lists,
)
from flashgen.checker.toolkit.wording import format_passage

RULE = "wrong-solution"
_COMPLEX = Phrase(r"complex\w*|komplex\w*|complej\w+|复数|ℂ")
_REAL = Phrase(r"reals?|reelle\w*|réel\w*|reales|实\w+|ℝ")
# Words of an answer that give no reason to reject a solution.
_PROCEDURE = r"only|solution|root|divid\w+|cancel\w*|both sides|through|gives|leaves"
_MIN_DEGREE_ANGLE = 15
_INTEGER_NAMES = frozenset("nmkN")


def is_rounding(value: Expression, exact: Scalar, context: Context, budget: Budget) -> bool:
    """Return whether `value` equals `exact` to the precision that it states."""
    if not has_decimals(value) and context.integer_precision == "exact":
        evaluator = replace(sets.make_set_evaluator(context, budget), is_real=False)
        return evaluator.backend.are_equal(evaluator.evaluate_scalar(value), exact)
    if exact.imag:
        evaluator = Evaluator(context.definitions, budget=budget)
        stated = evaluator.evaluate_scalar(value)
        place_count = max(map(count_decimal_places, collect_numbers(value)), default=0)
        return bool(abs(evaluator.backend.subtract(stated, exact)) < 1.5 * 10.0**-place_count)
    return isinstance(decide_equality(nodes.Constant(exact), value, context, budget), Verified)


def decide_under_conventions(
    model: NoteModel, problem: Problem, decide_problem: Callable[[Problem], Decision]
) -> Decision:
    """Choose the unit of angles, and refute only if that fails for each base of `log`."""
    trees = [it for statement in model.statements for it in statement.operands]
    parts = nodes.walk(*trees)
    is_in_degrees = "π" not in collect_all_names(*trees) and (
        any(isinstance(it, nodes.Degrees) for it in parts)
        or model.mentions(lexicon.DEGREES)
        or any(float(it.digits[:20]) >= _MIN_DEGREE_ANGLE for it in _list_bare_numbers(model))
    )
    choices = {ANGLE_CHOICE: int(is_in_degrees), **problem.context.choices}
    has_log = any(isinstance(it, nodes.Call) and it.function == "log" for it in parts)
    decisions = []
    alternatives = [{"log": base, **choices} for base in ((1, 0, 2) if has_log else (1,))]
    has_unit = is_in_degrees or problem.restrictions or "π" in collect_all_names(*trees)
    if not has_unit and any(roots.is_periodic(it, problem.unknowns[0]) for it in trees):
        alternatives.append({ANGLE_CHOICE: 1, **problem.context.choices})
    for alternative in alternatives:
        context = replace(problem.context, choices=alternative)
        decisions.append(decide_problem(replace(problem, context=context)))
        if isinstance(decisions[-1], Verified):
            return decisions[-1]
    return next((it for it in decisions if isinstance(it, Unknown)), decisions[0])


def _list_bare_numbers(model: NoteModel) -> Iterator[nodes.Number]:
    """Yield the numbers that are values or bounds of a variable."""
    for statement in model.statements:
        if not any(isinstance(it, nodes.Call) for it in nodes.walk(*statement.operands)):
            for operand in statement.operands:
                is_set = sets.is_set_or_pair(operand)
                items = nodes.get_children(operand) if is_set else [nodes.strip_negation(operand)]
                yield from (it for it in items if isinstance(it, nodes.Number))


class Solver:
    """The solutions of `problem`, which has one unknown and no parameters."""

    def __init__(self, model: NoteModel, problem: Problem, budget: Budget) -> None:
        self.model, self.problem, self.budget = model, problem, budget
        self.variable = problem.unknowns[0]
        self.context = problem.context
        if self.variable != "j" and "j" not in self.context.definitions:
            self.context = self.context.define({"j": nodes.Symbol("i")})
        self.evaluator = replace(sets.make_set_evaluator(self.context, budget), is_real=False)
        self.relations = [
            roots.inline_definitions(it.relation, self.context.definitions, self.variable)
            for it in problem.conditions
        ]
        self.condition = nodes.Logic((*self.relations, *problem.restrictions), "∧")
        self.is_periodic = roots.is_periodic(self.condition, self.variable)
        self._hints: list[Scalar] = []

    def _is_solution(self, point: Scalar) -> bool:
        if point.imag and any(
            isinstance(it, nodes.Relation) and it.operators != ("∈",)
            for it in self.problem.restrictions
        ):
            return False
        return roots.is_satisfied(self.condition, self.variable, point, self.evaluator)

    @cached_property
    def _real_roots(self) -> list[Scalar]:
        bounds = (it for it in self.problem.restrictions if collect_all_names(it).isdisjoint("ℤℕ"))
        condition = nodes.Logic((*self.relations, *bounds), "∧")
        points = roots.find_boundary_points(condition, self.variable, self.evaluator, self._hints)
        # A point between them is a solution where the equation holds on a whole interval.
        known = nodes.FiniteSet(tuple(map(nodes.Constant, points)))
        return list(filter(self._is_solution, sets.list_test_points([known], self.evaluator)))

    @cached_property
    def _complex_roots(self) -> list[Scalar]:
        difference = nodes.make_difference(*nodes.get_children(self.relations[0]))
        evaluator = Evaluator(self.context.definitions, budget=self.budget)
        try:
            numerator, _ = expand_rational(difference, self.variable, evaluator)
        except NotRationalError:
            return []
        found = find_polynomial_roots(numerator, self.budget)
        return [it for it in found if it.imag and self._is_solution(it)]

    def list_roots(self) -> list[Scalar]:
        """Return the real roots or, if there is none, the complex ones."""
        return self._real_roots or self._complex_roots

    def _list_required_roots(self, values: Sequence[Expression]) -> list[Scalar]:
        words = format_passage(self.model.question)
        is_complex = _COMPLEX.is_in(words) or (
            not _REAL.is_in(words) and not collect_all_names(*values).isdisjoint("ij")
        )
        if "i" in collect_all_names(self.condition) and not is_complex:
            return []
        return self._real_roots + (self._complex_roots if is_complex else [])

    def _get_counter(self, value: Expression) -> str:
        """Return the integer parameter of a general solution, or "" for a single value."""
        names = collect_names(value) - self.context.definitions.keys()
        if names and not (len(names) == 1 and names <= set("kmn")):
            raise EvaluationError(f"the question does not define `{min(names)}`")
        return min(names, default="")

    def _list_instances(self, value: Expression) -> list[Expression]:
        counter = self._get_counter(value)
        indexes = map(nodes.make_integer, (0, 1, 2, 3))
        return [substitute(value, {counter: it}) for it in indexes] if counter else [value]

    def _is_valid(self, value: Expression) -> bool:
        if counter := self._get_counter(value):
            if has_decimals(value):
                return self._is_valid(substitute(value, {counter: nodes.ZERO}))
            points = map(self.evaluator.evaluate_scalar, self._list_instances(value))
            equation = self.relations[0]
            return all(
                roots.is_satisfied(equation, self.variable, it, self.evaluator) for it in points
            )
        point = self.evaluator.evaluate_scalar(value)
        if self._is_solution(point):
            return True
        if not has_decimals(value) and self.context.integer_precision == "exact":
            return False
        candidates = self._complex_roots if point.imag else self._real_roots
        return any(is_rounding(value, it, self.context, self.budget) for it in candidates)

    def _is_stated(self, root: Scalar, value: Expression) -> bool:
        try:
            if not (counter := self._get_counter(value)):
                return is_rounding(value, root, self.context, self.budget)
            points = (
                self.evaluator.bind({counter: it}).evaluate_scalar(value) for it in range(-40, 41)
            )
            tolerance = 0.06 if has_decimals(value) else 1e-9
            return any(abs(self.evaluator.backend.subtract(it, root)) < tolerance for it in points)
        except EvaluationError:
            self.budget.spend(1)
            return False

    def _list_missing_roots(self, values: Sequence[Expression]) -> list[Scalar]:
        """Return the solutions that `values` lacks, unless the question evidently excludes them."""
        is_general = bool(collect_names(*values) & set("kmn"))
        is_unbounded = self.is_periodic and not self.problem.restrictions and not is_general
        words = self.model.question.words
        is_complete = self.problem.is_understood and self.problem.asks_for_all
        if (is_unbounded and values) or (SELECTION.is_in(words) and not is_complete):
            return []
        required = sorted(self._list_required_roots(values), key=lambda it: abs(complex(it)))
        if MAGNITUDE.is_in(words):
            required = [it for it in required if not it.imag and it > 0]
        return [x for x in required if not any(self._is_stated(x, it) for it in values)]

    def _requires_root(self, root: Scalar) -> bool:
        """Without "solve" or "all", a complex root is optional, and so is a negative length."""
        if not self.problem.is_understood or self.problem.asks_for_all:
            return self.problem.is_understood
        has_measurements = "π" in collect_all_names(self.condition) or any(
            has_decimals(it) or (isinstance(it, nodes.Power) and not collect_names(it))
            for it in nodes.walk(self.condition)
        )
        is_abstract = self.variable in "xyz" and not has_measurements
        return not root.imag and (is_abstract or (root > 0 and self.variable in "abcxyz"))

    def decide_values(self, final: SolutionList | None, lists: Sequence[SolutionList]) -> Decision:
        """`final` is the last list, or None for "no solution"; `lists` are all of the answer."""
        values = final.values if final else []
        stated = [value for it in lists for value in it.values] if final else []
        closed = [it for it in values if not self._get_counter(it)]
        self._hints = list(map(self.evaluator.evaluate_scalar, closed))
        invalid = [value for value in values if not self._is_valid(value)]
        if invalid and final:
            if self._is_rejected(invalid[0], final, lists):
                return Unknown(Reason.AMBIGUOUS, "the answer may reject this value")
            point = self.evaluator.evaluate_scalar(self._list_instances(invalid[0])[0])
            suffix = " with its multiples" * bool(self._get_counter(invalid[0]))
            return self._refute_point(point, f"{suffix} does not satisfy it")
        if missing := self._list_missing_roots(stated):
            if final and REJECTION.is_in(self.model.answer.words) and not self._has_only(values):
                return Unknown(Reason.AMBIGUOUS, "the answer may reject a solution")
            if required := list(filter(self._requires_root, missing)):
                return self._refute_point(required[0], " also" * bool(values) + " satisfies it")
            root = f"{self.variable} = {format_value(missing[0])}"
            return Unknown(Reason.AMBIGUOUS, f"{root} satisfies it too, but may not be asked for")
        if not values and not self.problem.is_understood:
            return Unknown(Reason.AMBIGUOUS, "the question may restrict the solutions")
        return Verified("the solutions were substituted, and no other was found")

    def _is_rejected(
        self, value: Expression, final: SolutionList, lists: Sequence[SolutionList]
    ) -> bool:
        """Return whether words of rejection near `final` may refer to its `value`."""
        later = [it for x in lists if len(x.after) < len(final.after) for it in x.values]
        is_about_others = later and value not in later
        clause = re.split(r"[.;]|\b(?:only|so|leaves)\b", final.before)[-1]
        return REJECTION.is_in(clause) or (REJECTION.is_in(final.after) and not is_about_others)

    def _has_only(self, values: Sequence[Expression]) -> bool:
        """Return whether the answer claims that `values` are all, without giving a reason."""
        words = re.sub(_PROCEDURE, "", self.model.answer.words)
        return bool(values) and not re.search(r"[a-z]{4}", words)

    def _refute_point(self, point: Scalar, predicate: str) -> Refuted:
        return Refuted(counterexample=f"{self.variable} = {format_value(point)}{predicate}")

    def decide_set(self, interpretations: Sequence[Expression]) -> Decision:
        expected = nodes.SetBuilder(self.condition, self.variable)
        evaluator = replace(self.evaluator, is_real=True)
        boundary = sets.list_boundary_points([expected], evaluator)

        def restore_precision(node: Expression) -> Expression:
            if isinstance(nodes.strip_negation(node), nodes.Number) and has_decimals(node):
                exact = (x for x in boundary if is_rounding(node, x, self.context, self.budget))
                return next(map(nodes.Constant, exact), node)
            return nodes.replace_children(
                node, tuple(map(restore_precision, nodes.get_children(node)))
            )

        refutations = []
        for stated in map(restore_precision, interpretations):
            known = nodes.FiniteSet(tuple(map(nodes.Constant, boundary)))
            points = sets.list_test_points([known, stated], evaluator)
            if self.variable in _INTEGER_NAMES and not all(map(is_exact, boundary)):
                points = [math.floor(it) + offset for it in points for offset in (0, 1)]
            differences = (
                x for x in points if self._is_solution(x) != evaluator.is_member(x, stated)
            )
            if (point := next(differences, None)) is None:
                return Verified("the sets agree at their boundary points and between them")
            predicate = " also satisfies it" if self._is_solution(point) else " does not satisfy it"
            refutations.append(self._refute_point(point, predicate))
        if self.is_periodic and not self.problem.restrictions:
            return Unknown(Reason.AMBIGUOUS, "the answer may be meant for one period")
        return refutations[0]


def decide_formula(problem: Problem, values: Sequence[Expression], budget: Budget) -> Decision:
    """Substitute solutions that are in terms of the equation's other symbols, or are arrays."""
    decision: Decision = Unknown(Reason.UNSUPPORTED, "the answer states no solution")
    for value in values:
        extra = collect_names(value) - problem.parameters - problem.context.definitions.keys()
        if extra and problem.parameters:
            raise DomainError(f"the question does not define `{min(extra)}`")
        context = problem.context.define({problem.unknowns[0]: value})
        decision = decide(problem.conditions[0].relation, context, budget)
        if isinstance(decision, Refuted) and has_decimals(value):
            return Unknown(Reason.AMBIGUOUS, "its coefficients may be rounded")
        if not isinstance(decision, Verified):
            break
    if isinstance(decision, Refuted) and decision.expected:
        return Refuted(counterexample=f"the left side is then {decision.expected}")
    return decision


def make_solution_claim(
    model: NoteModel, problem: Problem, location: Location, proposition: Proposition, ambiguity: str
) -> Claim:
    is_inequality = problem.conditions[0].relation.operators != ("=",)
    if is_inequality and SELECTION.is_in(model.question.words):
        ambiguity = ambiguity or "the question selects among the solutions"
    message = f"{format_quote(location.text)} is not the solution of {format_quote(problem.text)}"
    return Claim(
        proposition, location, "", "", ambiguity, answers_question=True,
        covers=model.question.statements, rule=RULE, message=message,
    )  # fmt: skip


def _select_final_list(problem: Problem, lists: list[SolutionList]) -> SolutionList | None:
    """Prefer the last list that is presented as a result, and that names the unknown."""
    if problem.is_inequality:
        lists = [it for it in lists if not it.is_finite or not it.values] or lists
    else:
        lists = [it for it in lists if it.values or it.is_finite] or lists
    offered = [it for it in lists if it.is_offered and not it.is_rejected_afterwards]
    candidates = [
        it for it in offered if it.is_labeled or not it.is_finite or not it.after.strip(".")
    ]
    return next(reversed(candidates or offered or lists), None)


def generate_set_claims(
    model: NoteModel, problem: Problem, validate: Callable[[Budget], None] = lambda _: None
) -> Iterator[Claim]:
    """Claim that the answer states the solution set. `validate` may raise EvaluationError."""
    variable = problem.unknowns[0]
    lists = list_solution_lists(model, variable)
    in_words = find_set_in_words(model)
    final = None if in_words else _select_final_list(problem, lists)
    if not (in_words or final):
        return
    if final and final.values and not problem.is_inequality:
        final = final.drop_exclusions()
    stated = final.list_sets(variable) if final else [in_words[0]] if in_words else []
    is_finite = final.is_finite if final else stated == [sets.EMPTY_SET]
    cases = [
        it for it in lists if final and len(it.before) < len(final.before) and not it.is_finite
    ]
    if cases:
        earlier = cases[-1].list_sets(variable)[0]  # another case, or the domain
        stated += [nodes.SetOperation((earlier, stated[0]), it) for it in ("∪", "∩")]
    if final and any(
        it.operator == "≈" and it.statement in final.statements for it in list_results(model)
    ):
        problem = replace(problem, context=replace(problem.context, integer_precision="units"))

    def decide_claim(budget: Budget) -> Decision:
        def decide_problem(variant: Problem) -> Decision:
            solver = Solver(model, variant, budget)
            if problem.is_inequality or not is_finite:
                return solver.decide_set(stated)
            decision = solver.decide_values(final, lists)
            if isinstance(decision, Refuted) and final and (split := final.split_at_commas()):
                other = Solver(model, variant, budget).decide_values(split, [*lists, split])
                return decision if isinstance(other, Refuted) else other
            return decision

        validate(budget)
        return decide_under_conventions(model, problem, decide_problem)

    ambiguity = ""
    if final and not (final.is_offered or (final.is_closing and len(lists) == 1)):
        ambiguity = "it may not be offered as the solution"
    elif not problem.is_understood and not (final and final.is_labeled and is_finite):
        ambiguity = "the question may ask for something else"
    elif final and is_finite == problem.is_inequality and model.answer.statements[1:]:
        ambiguity = "it may be a step, and not the solution"
    location = final.location if final else in_words[1] if in_words else None
    assert location
    yield make_solution_claim(model, problem, location, decide_claim, ambiguity)
