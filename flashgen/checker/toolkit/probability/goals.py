"""Numeric goals, and the claims that an answer's results are their values."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import partial
from statistics import StatisticsError
from typing import TypeAlias

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra import precision
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import DomainError, EvaluationError, Reason, ShapeError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.joint_distributions import Estimate
from flashgen.algebra.printing import format_value
from flashgen.analysis.classification import find_local_ambiguity
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import Result, find_outcome, find_result, list_results
from flashgen.checker.claim import Claim, Location
from flashgen.checker.toolkit.probability.text import flatten_source

Real: TypeAlias = Fraction | float

TABLE_TOLERANCE = 0.005
_FLOAT_ERROR = 1e-8
_MAX_ROUNDING_SHARE = 0.2  # so that 1 is not accepted as a rounding of 2/3
_MAX_RESULT_COUNT = 30
_MIN_LIST_LENGTH = 3
_BOUND = r"(?:between (?:\S+ and )?|(?:less|more|greater|smaller) than |below |under |[<>] ?)\$?\Z"
_SCALES = r"(?:thousand|million|billion|cents?|k)\b"


class Goal(Struct, frozen=True):
    """A quantity. `compute` returns its value under each accepted convention, the usual first.

    In the answer, the pattern `label` introduces it in words, and `symbol` matches the head of its
    chain. `tolerance` is the relative error that tables and rounded intermediate results cause.
    A goal that is not `is_asked` is checked only where the answer labels it. An answer that is
    one of the alternatives, which the question may be asking for instead, is left unchecked.
    """

    name: str
    compute: Callable[[Budget], Iterable[Scalar]]
    label: str = ""
    symbol: str = ""
    tolerance: float = 0.0
    is_asked: bool = True
    list_alternatives: Callable[[], Iterable[Scalar]] = tuple

    def get_values(self, budget: Budget) -> list[Real]:
        try:
            return list(map(_convert_to_real, self.compute(budget)))
        except (ArithmeticError, StatisticsError) as error:
            raise DomainError(f"the {self.name} is not defined for these values") from error


class Agreement(IntEnum):
    DIFFERENT = 0
    CLOSE = 1
    EQUAL = 2


def _convert_to_real(value: Scalar) -> Real:
    """An integer or a fraction stays exact."""
    if value.imag or 1e300 < abs(value) < math.inf:
        raise ShapeError("it needs a real number")
    if isinstance(value, float):
        return value
    return Fraction(value) if isinstance(value, int | Fraction) else float(value.real)


def evaluate_real(node: Expression, evaluator: Evaluator) -> float:
    return float(_convert_to_real(evaluator.evaluate_scalar(node)))


def compute_square_root(value: Real) -> float:
    """Raise DomainError if `value` is negative, as the variance of inconsistent data is."""
    if value < 0:
        raise DomainError("a variance or a sum of squares is negative")
    return math.sqrt(value)


def measure_agreement(
    expected: Sequence[Scalar], node: Expression, evaluator: Evaluator, tolerance: float = 0.0
) -> Agreement:
    """Return how well the printed `node` agrees with the nearest of the `expected` values."""
    node = nodes.strip_all_units(node)
    if isinstance(node, nodes.Ambiguous):
        return max(measure_agreement(expected, it, evaluator, tolerance) for it in node.operands)
    printed: Scalar = _convert_to_real(evaluator.evaluate_scalar(node))
    incremented = precision.increment_last_place(node, "units")
    unit: Scalar = abs(evaluator.evaluate_scalar(incremented) - printed) if incremented else 0
    numbers = precision.collect_numbers(node)
    has_decimals = any("." in it.digits for it in numbers)
    is_long = any(precision.count_significant_digits(it) > 2 for it in numbers)
    best = Agreement.DIFFERENT
    for value in expected:
        gap = abs(value - printed)
        if not isinstance(gap, Fraction) or _may_be_converted_float(value):
            gap -= _FLOAT_ERROR * (abs(value) + 1e-4)
        is_small_integer = unit == 1 and not has_decimals and abs(value) < 100
        is_truncated = gap < unit * 0.999 and abs(printed) < abs(value) and not is_small_integer
        if value == printed or gap <= 0:
            return Agreement.EQUAL
        if (2 * gap < unit * 0.98 if is_small_integer else 2 * gap <= unit) or is_truncated:
            is_coarse = is_small_integer and gap > _MAX_ROUNDING_SHARE * abs(value)
            agreement = Agreement.CLOSE if is_small_integer else Agreement.EQUAL
            best = best if is_coarse else max(best, agreement)
        elif tolerance and gap <= tolerance * abs(value) + unit * (
            0.4 if is_small_integer else 0.5
        ):
            best = Agreement.EQUAL
        elif has_decimals and is_long and gap <= max(unit, TABLE_TOLERANCE * abs(value)):
            best = max(best, Agreement.CLOSE)
    return best


def _may_be_converted_float(value: Scalar) -> bool:
    """A linear system is solved in fractions, whatever its data were."""
    return isinstance(value, Fraction) and value.denominator > 10**6


def make_decision(agreement: Agreement, expected: str) -> Decision:
    if agreement is Agreement.CLOSE:
        return Unknown(Reason.AMBIGUOUS, f"it is {expected}, so it holds only if rounded")
    return Verified("recomputed from the question") if agreement else Refuted(expected)


def format_head(statement: Statement) -> str:
    """Return the first operand in lowercase plain text, without spaces and `_`."""
    text = flatten_source(statement, statement.get_text(statement.operands[0]))
    return re.sub(r"[ _]", "", text).lower()


def find_labeled(model: NoteModel, label: str, symbol: str) -> Result | None:
    """Return the last result that `symbol` heads, or that `label` precedes or directly follows."""
    labeled = find_result(model, label, needs_label=True) if label else None
    for result in reversed(list_results(model)[-_MAX_RESULT_COUNT:]):
        statement = result.statement
        if labeled and labeled.statement is statement:
            break
        if symbol and statement.operators and re.fullmatch(symbol, format_head(statement)):
            return result
    if labeled or not label:
        return labeled
    for result in list_results(model)[-_MAX_RESULT_COUNT:]:
        following = model.answer.split_at(result.statement)[1]
        if re.match(rf" ?(?:{label})(?![a-z]| ?(?:[=:\ue000-\uf8ff]|is|of))", following):
            return result
    return None


class _Matcher:
    """Assigns the results of an answer to goals, and decides them."""

    def __init__(self, model: NoteModel, goals: Sequence[Goal]) -> None:
        self.model = model
        self.asked = [goal for goal in goals if goal.is_asked]
        self.labeled = {goal.name: find_labeled(model, goal.label, goal.symbol) for goal in goals}
        self.stated = [
            Result(it, it.operands[-1]) for it in model.answer.statements[-_MAX_RESULT_COUNT:]
        ]

    def select_result(self, goal: Goal) -> tuple[Result | None, bool]:
        """Return the result for `goal`, and whether the answer clearly gives it for that goal."""
        if (labeled := self.labeled[goal.name]) or not goal.is_asked:
            return labeled, True
        if len(self.asked) == len(self.stated) > 1:
            result = self.stated[self.asked.index(goal)]
            return result, not self._is_labeled(result)
        found = find_result(self.model)
        if not found:
            return next(reversed(self.stated), None), False
        result = found
        # A number that is repeated from the question is a remark, as in "at the 5% level".
        is_alone = len(self.stated) == 1
        is_repeated = not (result.is_certain or result.statement.operators or is_alone) and any(
            nodes.strip_all_units(it.operands[-1]) == nodes.strip_all_units(result.expression)
            for it in self.model.question.statements
        )
        return result, len(self.asked) == 1 and not is_repeated

    def _is_labeled(self, result: Result) -> bool:
        return any(it and it.statement is result.statement for it in self.labeled.values())

    def compare_result(
        self, goal: Goal, values: list[Real], result: Result, budget: Budget
    ) -> Agreement:
        statement, node = result.statement, result.expression
        if isinstance(node, nodes.Quantity) and re.match(_SCALES, node.unit):
            raise EvaluationError("its unit may have to be converted")
        is_estimate = any(isinstance(it, Estimate) for it in values)
        tolerance = max(goal.tolerance, Estimate.RELATIVE_ERROR * is_estimate)
        following = self.model.answer.split_at(statement)[1]
        if re.match(r" ?(?:%|percent)", following) or _asks_for_percentage(self.model):
            values = [*values, *(100 * it for it in values)]
        evaluator = Evaluator(self.model.get_context(statement).definitions, budget=budget)
        agreement = measure_agreement(values, node, evaluator, tolerance)
        exact = _evaluate_exact_chain(statement, evaluator) if agreement else None
        if exact is None or (exact % 1 and agreement is Agreement.CLOSE):
            return agreement
        is_far = all(abs(it - exact) > abs(it) / 10 for it in map(float, values))
        return Agreement.DIFFERENT if is_far or agreement is Agreement.CLOSE else agreement

    def find_match(
        self, goal: Goal, candidates: Sequence[Result], budget: Budget
    ) -> tuple[Agreement, str]:
        values, best = goal.get_values(budget), (Agreement.DIFFERENT, "")
        for result in candidates:
            try:
                best = max(
                    best, (self.compare_result(goal, values, result, budget), result.location.text)
                )
            except EvaluationError:
                continue
        return best

    def decide_goal(
        self, goal: Goal, result: Result, is_assigned: bool, budget: Budget
    ) -> Decision:
        values = goal.get_values(budget)
        first = float(values[0])
        is_percent = isinstance(nodes.strip_all_units(result.expression), nodes.Percent)
        expected = format_value(first * 100, 2) + "%" if is_percent else format_value(first)
        failure = None
        try:
            if agreement := self.compare_result(goal, values, result, budget):
                return make_decision(agreement, expected)
        except EvaluationError as error:
            failure = Unknown.from_error(error)
        is_labeled = self.labeled[goal.name] is not None
        others = [it for it in self.stated if not (is_labeled and self._is_labeled(it))]
        if len(self.asked) < _MIN_LIST_LENGTH:  # a list repeats the data, and is no result
            lists = [it.get_all() for it in self.model.answer.find_all("{items*}")]
            listed = {
                x for it in lists if len(it) > _MIN_LIST_LENGTH for x in it if not x.operators
            }
            others = [it for it in others if it.statement not in listed]
        agreement, text = self.find_match(
            goal, [] if result.is_certain and not is_labeled else others, budget
        )
        if agreement is Agreement.EQUAL:
            return Verified(f"recomputed as `{text}`, which the answer states")
        if failure or agreement or not is_assigned:
            return failure or Unknown(Reason.AMBIGUOUS, f"the {goal.name} was not found")
        alternatives = list(map(_convert_to_real, goal.list_alternatives()))
        if alternatives and self.compare_result(goal, alternatives, result, budget):
            return Unknown(Reason.AMBIGUOUS, "it answers another interpretation of the question")
        return Refuted(expected)


def _evaluate_exact_chain(statement: Statement, evaluator: Evaluator) -> Real | None:
    """Return the value of a chain such as `6/3 = 2`, whose last step rounds nothing."""
    if statement.operators[-1:] != ("=",) or collect_names(*statement.operands[-2:]):
        return None
    try:
        previous, last = (
            evaluator.evaluate(nodes.strip_all_units(it)) for it in statement.operands[-2:]
        )
    except EvaluationError:
        return None
    return Fraction(last) if isinstance(last, int | Fraction) and previous == last else None


def _asks_for_percentage(model: NoteModel) -> bool:
    return bool(re.search(r"percent|(?<![\d ])\s?%|what %", model.note.question.text.value))


def make_goal_claims(
    model: NoteModel, goals: Sequence[Goal], ambiguity: str = ""
) -> Iterator[Claim]:
    """Claim that the answer states the value of each of `goals`."""
    matcher = _Matcher(model, goals)
    for goal in goals:
        result, is_assigned = matcher.select_result(goal)
        if result:
            yield make_result_claim(
                partial(matcher.decide_goal, goal, result, is_assigned), goal, result, ambiguity
            )


def make_result_claim(
    proposition: Callable[[Budget], Decision], goal: Goal, result: Result, ambiguity: str
) -> Claim:
    statement = result.statement
    has_start = statement.is_start_complete or statement.get_words_before(1) == "~"
    if not (statement.is_end_complete and (has_start or statement.operators)):
        ambiguity = ambiguity or "it seems to continue outside the formula"
    if re.search(_BOUND, statement.get_words_before(40).lower()):
        ambiguity = ambiguity or "it is stated as a bound"
    return Claim(
        proposition,
        result.location,
        rf"\text{{the {goal.name}}}" if goal.name[:3].islower() else goal.name,
        result.operator,
        ambiguity or find_local_ambiguity(statement),
        is_optional=not goal.is_asked,
        answers_question=goal.is_asked,
        covers=(statement,),
    )


def list_bounds(node: Expression) -> tuple[Expression, ...]:
    """Return the two ends of an interval, of a range `a < μ < b` or of `a ± b`; otherwise ()."""
    match node := nodes.get_default_parse(nodes.strip_all_units(node)):
        case nodes.Tuple(operands=(low, high)) | nodes.Interval(low=low, high=high):
            return low, high
        case nodes.Relation(operands=(low, _, high), operators=("<" | "≤", "<" | "≤")):
            return low, high
    if isinstance(node, nodes.Sum) and nodes.contains_node(node, nodes.PlusMinus):
        return nodes.choose_sign(node, -1), nodes.choose_sign(node, 1)
    return ()


def make_interval_claims(model: NoteModel, goal: Goal, ambiguity: str) -> Iterator[Claim]:
    """`goal` computes the lower and upper end under each convention, in one flat sequence."""
    found = [
        (Result(it, it.operands[-1]), bounds)
        for it in model.answer.statements
        if (bounds := list_bounds(it.clause.expression) or list_bounds(it.operands[-1]))
    ]
    pair = (
        r"{low}(?: [a-z]+)? ?(?:and|to|und|bis|et|à|y|a|和|到) ?{high}"
        r"|{lower}[^.\ue000-\uf8ff]{1,24}upper[a-z =:]*{upper}"
    )
    for match in list(model.answer.find_all(pair))[-1:]:
        low, high = match.get_all()
        found.append((Result(high, high.operands[-1]), (low.operands[-1], high.operands[-1])))
    for result, bounds in sorted(found, key=lambda it: it[0].statement.start)[-1:]:
        yield make_result_claim(
            partial(_decide_interval, model, goal, result, bounds), goal, result, ambiguity
        )


def _decide_interval(
    model: NoteModel, goal: Goal, result: Result, bounds: Sequence[Expression], budget: Budget
) -> Decision:
    values = list(map(float, goal.get_values(budget)))
    evaluator = Evaluator(model.get_context(result.statement).definitions, budget=budget)
    printed = sorted(
        (evaluate_real(nodes.strip_all_units(it), evaluator), n) for n, it in enumerate(bounds)
    )
    # The margin of `a ± b` is rounded, though its ends are not literals.
    margins = [it.operand for it in nodes.walk(result.expression) if type(it) is nodes.PlusMinus]
    rounding_tolerance = sum(
        abs(evaluate_real(nodes.strip_all_units(nodes.make_difference(incremented, it)), evaluator))
        for it in margins
        if (incremented := precision.increment_last_place(it, "units"))
    )
    best = Agreement.DIFFERENT
    for ends in zip(values[::2], values[1::2], strict=True):
        error = goal.tolerance * (ends[1] - ends[0]) + rounding_tolerance
        agreements = [
            measure_agreement([end], bounds[index], evaluator, error / (abs(end) or 1))
            for end, (_, index) in zip(ends, printed, strict=True)
        ]
        best = max(best, min(agreements))
    return make_decision(best, f"({format_value(values[0], 3)}, {format_value(values[1], 3)})")


def make_verdict_claim(
    location: Location,
    is_stated_true: bool,
    compute: Callable[[Budget], tuple[bool, str]],
    ambiguity: str = "",
) -> Claim:
    """Claim a conclusion in words. `compute` returns whether it is true, and the evidence."""

    def decide_verdict(budget: Budget) -> Decision:
        try:
            is_true, evidence = compute(budget)
        except (ArithmeticError, StatisticsError) as error:
            raise DomainError("the conclusion is not defined for these values") from error
        return Verified(evidence) if is_true == is_stated_true else Refuted("", evidence)

    return Claim(
        decide_verdict, location, "", "", ambiguity, answers_question=True, rule="wrong-value",
        message="the conclusion does not follow",
    )  # fmt: skip


def find_verdict(model: NoteModel, true: str, false: str) -> tuple[bool, Location] | None:
    """Return whether the answer concludes the pattern `true` or the pattern `false`."""
    found = find_outcome(model, {True: true, False: false})
    return found and (found[0] == found[1], found[2])
