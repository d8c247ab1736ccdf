"""The decision procedure: one loop over interpretations and, for formulas, over sample points.

A relation is verified if it holds under some interpretation. It is refuted only if it fails under
all of them, and a recomputation with more digits and other methods confirms the failure.
"""

import copy
import math
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear, precision
from flashgen.algebra.backends.base import Backend, is_exact, is_infinite
from flashgen.algebra.backends.numeric import FLOAT_BACKEND, get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.calculus import NON_NUMERICAL_METHODS
from flashgen.algebra.comparison import (
    EQUALITIES,
    Comparison,
    compare_sides,
    find_agreement,
    format_expected_value,
    get_mismatch,
)
from flashgen.algebra.confirmation import is_confirmed
from flashgen.algebra.context import Context, Mismatch, Relaxation
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_all_names, collect_dependencies
from flashgen.algebra.errors import (
    BudgetExceededError,
    ConvergenceError,
    DomainError,
    EvaluationError,
    Reason,
    ShapeError,
    UnboundSymbolError,
)
from flashgen.algebra.evaluator import ANGLE_CHOICE, Evaluator, Trace
from flashgen.algebra.expression import Expression, Relation
from flashgen.algebra.functions import FUNCTIONS
from flashgen.algebra.interpretations import (
    Interpretation,
    find_dimension_mismatch,
    iterate_interpretations,
    list_base_interpretations,
    list_unit_relaxations,
)
from flashgen.algebra.linear import Array, Value
from flashgen.algebra.printing import format_value
from flashgen.algebra.sampling import (
    EDGE_POINT_START,
    NEAR_POINT_COUNT,
    POSITIVE_POINT_COUNT,
    Point,
    infer_types,
)
from flashgen.algebra.sets import decide_set_equality, is_set

_MAX_FLOAT_SIDE = 1e4  # in a larger side, a term of ordinary size may be lost in the tolerance
_SAMPLING_DIGIT_COUNT = 30
_CANCELLATION_DIGIT_COUNT = 500
_POINT_COUNT = 8
_REDUCED_POINT_COUNT = POSITIVE_POINT_COUNT + 1
_MIN_POINT_COUNT = 3
# A ratio of polynomials that agrees at a few random points agrees everywhere.
_RATIONAL_TYPES = {
    nodes.Symbol, nodes.Number, nodes.Sum, nodes.Negation, nodes.Product, nodes.Quotient,
}  # fmt: skip
_ANALYTIC_TYPES = _RATIONAL_TYPES | {
    nodes.Ambiguous, nodes.Statistic, nodes.Tuple, nodes.Matrix, nodes.Transpose, nodes.Derivative,
    nodes.Prime, nodes.Differential,
}  # fmt: skip
_MEROMORPHIC_FUNCTIONS = frozenset(
    ("exp", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "det", "tr")
)
_EXPENSIVE_TYPES = {nodes.Integral, nodes.Series, nodes.Limit, nodes.VectorDerivative}
_DISAGREEMENT = Unknown(Reason.UNCONFIRMED, "two methods disagree on its value")


def decide(
    relation: Relation, context: Context, budget: Budget, *, is_universal: bool = False
) -> Decision:
    """Decide a relation between two operands. Free symbols range over their whole domain.

    A formula that holds on part of its domain is unknown, unless `is_universal` is set.
    """
    try:
        if any(is_set(side, context.definitions) for side in relation.operands):
            return decide_set_equality(relation, context, budget)
        try:
            return decide_values(relation, context, budget)
        except UnboundSymbolError:
            tester = EquivalenceTester(relation, context, budget)
            return tester.verify() or tester.refute(is_universal=is_universal)
    except EvaluationError as error:
        return Unknown.from_error(error)


def decide_equality(
    left: Expression, right: Expression, context: Context, budget: Budget
) -> Decision:
    return decide(nodes.make_relation(left, "=", right), context, budget)


def decide_values(relation: Relation, context: Context, budget: Budget) -> Decision:
    """Decide a relation that has no free symbols. Raise EvaluationError, as for a free symbol."""
    bases = list_base_interpretations(relation, context)
    if _is_in_radians(relation):
        if ANGLE_CHOICE not in context.choices and _has_bare_angle(relation):
            bases += [replace(it, rewrites=(*it.rewrites, _add_degree_sign)) for it in bases]
        context = replace(context, choices={ANGLE_CHOICE: 0, **context.choices})
    trace = Trace()
    evaluator = Evaluator(budget=budget, trace=trace)
    has_plus_minus = _has_plus_minus(relation, context)
    if mismatch := find_dimension_mismatch(relation, context):
        return Refuted(counterexample=mismatch)
    failures: list[Comparison] = []
    errors: list[EvaluationError] = []
    for interpretation in iterate_interpretations(bases, trace.ambiguities, context.choices):
        try:
            comparison = compare_sides(relation, context, interpretation, evaluator)
            has_cancelled = comparison.left == 0 and not is_exact(comparison.left)
            if (has_cancelled or trace.has_jump) and not trace.methods:
                # Round-off may have hidden a small term.
                precise = replace(evaluator, backend=get_precise_backend(_CANCELLATION_DIGIT_COUNT))
                comparison = compare_sides(relation, context, interpretation, precise)
            method = find_agreement(comparison, has_plus_minus=has_plus_minus)
        except (DomainError, ShapeError) as error:
            errors.append(error)
            continue
        if method:
            if interpretation.caveat:
                return Unknown(Reason.AMBIGUOUS, interpretation.caveat)
            return Verified(method, _format_verified_value(comparison))
        failures.append(comparison)
    if not failures:
        raise errors[0]
    relaxations = [*_list_relaxations(relation), *context.relaxations]
    for comparison in failures:
        if reason := _find_relaxation(comparison, relaxations):
            return Unknown(Reason.AMBIGUOUS, reason)
    likely = [
        it for it in failures if not it.interpretation.caveat and _is_default_interpretation(it)
    ] or failures
    closest = min(likely, key=_measure_relative_gap) if likely[1:] else likely[0]
    if not is_confirmed(closest, has_plus_minus):
        return _DISAGREEMENT
    return Refuted(format_expected_value(closest), "", format_expected_value(closest, is_tex=True))


def _format_verified_value(comparison: Comparison) -> str:
    """A value that can't be formatted must not change the verdict."""
    try:
        return format_expected_value(comparison)
    except (EvaluationError, ArithmeticError, ValueError):
        return ""


def _is_in_radians(relation: Relation) -> bool:
    """An angle that is written with π is not in degrees."""
    angles: list[Expression] = []
    for part in nodes.walk(relation.operands[0]):
        function = FUNCTIONS.get(part.function) if isinstance(part, nodes.Call) else None
        if function and function.angle:
            angles += (
                nodes.get_children(part) if function.angle == "argument" else relation.operands[1:]
            )
    return "π" in collect_all_names(*angles) and not nodes.contains_node(relation, nodes.Degrees)


def _is_bare_angle_call(node: Expression) -> bool:
    """Return True for `sin 30`, whose angle has neither π nor a variable."""
    if not isinstance(node, nodes.Call) or node.function not in FUNCTIONS:
        return False
    return FUNCTIONS[node.function].angle == "argument" and not collect_all_names(*node.operands)


def _has_bare_angle(relation: Relation) -> bool:
    return any(map(_is_bare_angle_call, nodes.walk(relation)))


def _add_degree_sign(node: Expression) -> Expression:
    if not _is_bare_angle_call(node):
        return node
    return nodes.replace_children(node, tuple(map(nodes.Degrees, nodes.get_children(node))))


def _has_plus_minus(relation: Relation, context: Context) -> bool:
    used = collect_dependencies([relation], context.definitions)[0] if context.definitions else {}
    trees = (relation, *(definition.body for definition in used.values()))
    return any(nodes.contains_node(tree, nodes.PlusMinus) for tree in trees)


def _is_default_interpretation(comparison: Comparison) -> bool:
    """Return whether a message may quote this interpretation: only the log base may vary."""
    is_angle = isinstance(comparison.relation.operands[1], nodes.Degrees)
    choices = comparison.interpretation.choices.keys() - comparison.context.choices.keys()
    return all(key == "log" or (is_angle and "degrees" in key) for key in choices)


def _measure_relative_gap(comparison: Comparison) -> float:
    mismatch = get_mismatch(comparison)
    if mismatch is None:
        return math.inf
    return abs(mismatch.left - mismatch.right) / (abs(mismatch.left) + abs(mismatch.right) or 1)


def _list_relaxations(relation: Relation) -> list[Relaxation]:
    """Return the loose ways in which the notation alone may be meant."""
    (left, right), (operator,) = relation.operands, relation.operators
    if relation.modulus:
        return []
    if operator not in EQUALITIES:
        has_decimals = isinstance(right, nodes.Number) and "." in right.digits
        return [Relaxation("the sides are equal once rounded", _is_rounded_bound)] * has_decimals
    relaxations = list_unit_relaxations(relation)
    if not precision.is_literal(right):
        reason = "it is a rough approximation, with no digits to state its precision"
        return relaxations + [Relaxation(reason, _is_same_magnitude)] * (operator == "≈")
    if not precision.has_decimals(right):
        reason = "it holds only once rounded; `\\approx` would say so"
        relaxations.append(Relaxation(reason, _is_rounded_integer))
    inputs = filter(precision.is_round_decimal, precision.collect_numbers(left))
    if any(precision.count_significant_digits(number) > 2 for number in inputs):
        reason = "it is one off in the last digit, as it may be if an input was rounded"
        relaxations.append(Relaxation(reason, lambda m: abs(m.left - m.right) <= 1.5 * m.unit))
    return relaxations


def _is_rounded_bound(mismatch: Mismatch) -> bool:
    return 0 < abs(mismatch.left - mismatch.right) < mismatch.unit * (1 - 1e-9)


def _is_rounded_integer(mismatch: Mismatch) -> bool:
    gap = abs(mismatch.left - mismatch.right)
    return 0 < gap < mismatch.unit * (1 - 1e-9) and mismatch.unit < abs(mismatch.right)


def _is_same_magnitude(mismatch: Mismatch) -> bool:
    left, right = mismatch.left, mismatch.right
    return not (left and right) or 0.1 <= left / right <= 10


def _find_relaxation(comparison: Comparison, relaxations: list[Relaxation]) -> str:
    is_inexact = not (is_exact(comparison.left) and is_exact(comparison.right))
    if comparison.operator in "<>≠" and is_inexact and comparison.are_equal:
        return "the sides are too close to tell apart"
    mismatch = get_mismatch(comparison) if relaxations else None
    return next((it.reason for it in relaxations if mismatch and it.accepts(mismatch)), "")


def _has_sequence_term(binder: nodes.Binder) -> bool:
    """Return whether the bound variable selects a symbol, as `k` does in `a_k` and `P(X = k)`."""
    parts = nodes.walk(binder.body)
    indexes = [it.index for it in parts if isinstance(it, nodes.Symbol) and it.index]
    events = [x for it in parts if isinstance(it, nodes.Statistic) for x in it.operands]
    return binder.variable in collect_all_names(*indexes, *events)


def _may_have_tiny_term(relation: Relation) -> bool:
    """Return True if `relation` has a long numeral, or a constant power such as `10^{-12}`."""
    return any(
        len(it.digits) > 5
        if isinstance(it, nodes.Number)
        else isinstance(it, nodes.Power) and not collect_all_names(it)
        for it in nodes.walk(relation)
    )


def _is_meromorphic(node: Expression) -> bool:
    """Return whether the operation of `node` has no branches, unlike a root or a logarithm."""
    if isinstance(node, nodes.Power):
        exponent = nodes.strip_negation(node.exponent)
        is_integer = isinstance(exponent, nodes.Number) and exponent.digits.isdecimal()
        return is_integer or node.base == nodes.Symbol("e")
    if isinstance(node, nodes.Call):
        return node.function in _MEROMORPHIC_FUNCTIONS or node.function not in FUNCTIONS
    return type(node) in _ANALYTIC_TYPES or (type(node) is nodes.Integral and not node.bounds)


class EquivalenceTester:
    """Tests a relation with free symbols at seeded points. Its methods raise EvaluationError."""

    def __init__(self, relation: Relation, context: Context, budget: Budget) -> None:
        used, self.free_names = collect_dependencies([relation], context.definitions)
        trees = [*relation.operands, *(definition.body for definition in used.values())]
        self.types = infer_types(trees, has_matrices=context.has_matrices)
        parts = nodes.walk(*trees)
        # Such sides can't agree on only a part of the real numbers, so fewer points suffice.
        self._is_meromorphic = all(map(_is_meromorphic, parts)) and self.types.integers.isdisjoint(
            self.free_names
        )
        binders = [it for it in parts if isinstance(it, nodes.Binder) and it.bounds]
        # sympy finds no closed form with sample matrices, functions or sequences.
        self._allows_sympy = not (binders and self.types.has_matrices)
        for binder in binders:
            unspecified = nodes.collect_callees(binder.body) & self.free_names
            if unspecified and "∞" in collect_all_names(*binder.bounds):
                raise UnboundSymbolError(min(unspecified))  # no sample function converges
            self._allows_sympy &= not (unspecified or _has_sequence_term(binder))
        self.relation, self.context, self.budget = relation, context, budget
        self.first_failure: Comparison | None = None
        self._ambiguities: dict[str, int] = {}
        self._is_real = "i" not in collect_all_names(*trees) or "i" in context.definitions

    @property
    def _tested_relation(self) -> Relation:
        """Antiderivatives are equal up to a constant, so their slopes are compared."""
        if not self.types.has_antiderivative:
            return self.relation
        slopes = tuple(nodes.Derivative(it, self.types.variable) for it in self.relation.operands)
        return replace(self.relation, operands=slopes)

    def with_relation(self, relation: Relation) -> "EquivalenceTester":
        """Return a tester for `relation`, whose symbols have the same types."""
        tester = copy.copy(self)
        tester.relation, tester.first_failure, tester._ambiguities = relation, None, {}
        return tester

    def sample(
        self,
        index: int,
        interpretation: Interpretation,
        bindings: Mapping[str, Value] = {},
        backend: Backend | None = None,
        *,
        allows_sympy: bool = True,
    ) -> Comparison:
        """Compare the sides at one point. Raise DomainError outside their domain."""
        evaluator = Evaluator(
            self.context.definitions,
            backend or get_precise_backend(_SAMPLING_DIGIT_COUNT),
            self.budget,
            interpretation.choices,
            Point(index, self.types),
            bindings,
            self._is_real,
            self.types.variable or "x",
            frozenset() if allows_sympy and self._allows_sympy else NON_NUMERICAL_METHODS,
            Trace(self._ambiguities),
        )
        if not all(evaluator.evaluate(it) is True for it in self.context.assumptions):
            raise DomainError("it is outside the stated domain")
        return compare_sides(self._tested_relation, self.context, interpretation, evaluator)

    def _sample_in_floats(
        self, index: int, interpretation: Interpretation, bindings: Mapping[str, Value]
    ) -> Comparison | None:
        """Return None unless floats show the sides to be equal, and neither 0 nor large."""
        try:
            comparison = self.sample(
                index, interpretation, bindings, FLOAT_BACKEND, allows_sympy=False
            )
            size = max(map(abs, linear.get_entries(comparison.left)))
            return comparison if 1e-200 < size < _MAX_FLOAT_SIDE and comparison.are_equal else None
        except (EvaluationError, OverflowError) as error:
            # A negative coordinate commonly leaves the domain of a logarithm or a series.
            is_outside = isinstance(error, DomainError | ConvergenceError) and self._is_real
            if is_outside and index >= POSITIVE_POINT_COUNT:
                raise
            self.budget.spend(1)
            return None

    def is_satisfied(self, comparison: Comparison) -> bool:
        has_plus_minus = nodes.PlusMinus in self.types.node_types
        return bool(find_agreement(comparison, has_plus_minus=has_plus_minus))

    def iterate_samples(
        self,
        interpretation: Interpretation,
        bindings: Mapping[str, Value] = {},
        *,
        allows_floats: bool = True,
    ) -> Iterator[tuple[int, Comparison]]:
        """Yield enough points of the domain for a verdict, each with its index.

        After a point where the sides are equal, the next is tried in floats. So is the first point
        of a derivative, which takes three evaluations with extra digits in high precision.
        Once numerical methods have sufficed at a point, one where they fail is skipped.
        """
        node_types = self.types.node_types
        is_expensive = (
            not node_types.isdisjoint(_EXPENSIVE_TYPES) and not self.types.has_antiderivative
        )
        operator = self.relation.operators[0]
        is_reduced = is_expensive or (self._is_meromorphic and operator == "=")
        count = _REDUCED_POINT_COUNT if is_reduced else _POINT_COUNT
        if node_types <= _RATIONAL_TYPES and operator in EQUALITIES:
            count = _MIN_POINT_COUNT
        ranges = [range(NEAR_POINT_COUNT // 2 if is_expensive else NEAR_POINT_COUNT)]
        if (self.context.assumptions or self.types.is_piecewise) and not is_expensive:
            ranges.append(range(NEAR_POINT_COUNT, 2 * NEAR_POINT_COUNT))
        allows_floats &= operator in EQUALITIES and not (
            self.relation.modulus or nodes.PlusMinus in node_types
        )
        has_slopes = self.types.has_antiderivative or (
            not is_expensive and (self.types.has_primes or nodes.Derivative in node_types)
        )
        tries_floats = allows_floats and has_slopes and not _may_have_tiny_term(self.relation)
        allows_sympy = True
        for indexes in ranges:
            remaining_count = count
            for index in indexes:
                try:
                    comparison = (
                        tries_floats and self._sample_in_floats(index, interpretation, bindings)
                    ) or self.sample(index, interpretation, bindings, allows_sympy=allows_sympy)
                except DomainError:
                    continue
                except (BudgetExceededError, ConvergenceError) as error:
                    is_far_overflow = (
                        type(error) is BudgetExceededError and index >= NEAR_POINT_COUNT
                    )
                    if self.budget.remaining_steps < 0 or (allows_sympy and not is_far_overflow):
                        raise
                    continue
                allows_sympy &= bool(NON_NUMERICAL_METHODS & comparison.evaluator.trace.methods)
                if not any(map(is_infinite, (comparison.left, comparison.right))) or index == 0:
                    yield index, comparison
                    tries_floats = comparison.evaluator.backend is FLOAT_BACKEND or (
                        allows_floats
                        and not allows_sympy
                        and comparison.left != 0
                        and comparison.are_equal
                    )
                    if not (remaining_count := remaining_count - 1):
                        break

    def _iterate_interpretations(self) -> Iterator[Interpretation]:
        return iterate_interpretations([Interpretation()], self._ambiguities, self.context.choices)

    def verify(self) -> Verified | None:
        """Return Verified if the sides agree at every point, under some interpretation."""
        for interpretation in self._iterate_interpretations():
            indexes = []
            for index, comparison in self.iterate_samples(interpretation):
                if not self.is_satisfied(comparison):
                    self.first_failure = self.first_failure or comparison
                    break
                indexes.append(index)
            else:
                point_count = len(indexes)
                if point_count >= _MIN_POINT_COUNT and self._holds_at_edges(interpretation):
                    qualifier = "up to a constant, " * self.types.has_antiderivative
                    return Verified(f"the sides agree, {qualifier}at {point_count} seeded points")
        return None

    def _holds_at_edges(self, interpretation: Interpretation) -> bool:
        """The usual samples have n > m > 0, at which `min(n, m) = m` would hold."""
        for offset in range(len(self.types.edge_integers)):
            try:
                comparison = self.sample(EDGE_POINT_START + offset, interpretation)
            except (DomainError, BudgetExceededError):
                self.budget.spend(1)
                continue
            if not self.is_satisfied(comparison):
                self.first_failure = self.first_failure or comparison
                return False
        return True

    def refute(self, *, is_universal: bool = False) -> Decision:
        """Return a confirmed counterexample, unless the relation holds on part of its domain."""
        failures: list[Comparison] = []
        for interpretation in self._iterate_interpretations():
            comparisons = self.iterate_samples(interpretation, allows_floats=False)
            samples = [(index, it, self.is_satisfied(it)) for index, it in comparisons]
            if len(samples) < _MIN_POINT_COUNT and not failures:
                break
            indexes = [index for index, _, is_satisfied in samples if is_satisfied]
            # Another branch of an inverse function may hold at negative points by a sign error.
            is_default = not any(interpretation.choices.values())
            holds_in_part = (is_default and len(indexes) > 1) or any(
                index < POSITIVE_POINT_COUNT for index in indexes
            )
            if holds_in_part and not is_universal:
                detail = "it holds for some values only. `given` can state which"
                return Unknown(Reason.AMBIGUOUS, detail)
            failures += [it for _, it, is_satisfied in samples if not is_satisfied]
        if not failures and is_universal and self.first_failure:
            failures = [self.first_failure]
        if not failures:
            return Unknown(
                Reason.UNDEFINED, "there are too few points where both sides are defined"
            )
        if self.relation.operators[0] == "≈":
            return Unknown(Reason.AMBIGUOUS, "an approximation may hold near one point only")
        if not is_confirmed(failures[0], nodes.PlusMinus in self.types.node_types):
            return _DISAGREEMENT
        return Refuted(counterexample=self._format_counterexample(failures[0]))

    def _format_counterexample(self, comparison: Comparison) -> str:
        point = comparison.evaluator.provider
        assert isinstance(point, Point)
        numbers = [
            f"{name} = {format_value(value)}"
            for name, value in sorted(point.values.items())
            if type(value) is not Array and name != "C"
        ]
        location = f"at {', '.join(numbers)}" if numbers else ""
        if self.types.has_matrices or point.functions:
            subject = (
                "random vectors and matrices" if self.types.has_matrices else "sample functions"
            )
            location = f"with {subject} {location}".strip()
        left, right = (
            format_value(value, 2 if type(value) is Array else 4)
            for value in (comparison.left, comparison.right)
        )
        if self.types.has_antiderivative:
            return f"{location} the left has the slope {left}, but the right {right}"
        return f"{location} the left is {left}, but the right is {right}".strip()
