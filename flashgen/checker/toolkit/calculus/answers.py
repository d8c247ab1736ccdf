"""Claims about the values and conclusions that an answer states."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import precision
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context, Mismatch, Relaxation
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_free_names, collect_names
from flashgen.algebra.errors import EvaluationError, Reason
from flashgen.algebra.evaluator import Evaluator, Trace
from flashgen.algebra.expression import Expression
from flashgen.algebra.interpretations import Interpretation, iterate_interpretations
from flashgen.algebra.printing import format_value
from flashgen.algebra.sets import make_set_evaluator
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import (
    Result,
    find_result,
    find_result_ambiguity,
    list_results,
    make_missing_claim,
    make_value_claim,
    match_results,
)
from flashgen.checker.claim import Claim, Location, get_location
from flashgen.checker.toolkit.calculus.graph import are_close, evaluate_float
from flashgen.checker.toolkit.calculus.question import Question

Key = TypeVar("Key")
Goal: TypeAlias = Expression | Callable[[Budget], Expression]
# Returns every value that is correct under some convention, the usual one first.
Computation: TypeAlias = Callable[[Evaluator], Sequence[Expression | float]]

_DEGREE_UNIT = r"(?:°|deg|grad\b|grados|度)"
_ROUNDED_WORKING = Relaxation(
    "it is slightly off, as it may be if an intermediate result was rounded",
    lambda it: abs(it.left - it.right) < min(3 * it.unit, abs(it.left) / 200),
)
_UNIT_RATIOS = (*(10.0**power for power in range(1, 10)), 3.6, 12, 60, 144, 3600)
_OTHER_UNIT = Relaxation(
    "it may be given in another unit",
    lambda it: any(
        math.isclose(a, b * ratio, rel_tol=0.01)
        for a, b in ((it.left, it.right), (it.right, it.left))
        for ratio in _UNIT_RATIOS
    ),
)


class Quantity(Struct, frozen=True):
    """A number that a question may ask for. `label` and `heads` identify it in the answer."""

    name: str
    label: str
    compute: Computation
    heads: Collection[str | Expression] = ()


def format_subject(words: str, tex: str = "") -> str:
    return rf"\text{{{words} of }}{tex}" if tex else rf"\text{{{words}}}"


def iterate_evaluators(context: Context, budget: Budget) -> Iterator[Evaluator]:
    """Yield an evaluator for each meaning of the ambiguities that the earlier ones have met."""
    trace = Trace()
    for it in iterate_interpretations([Interpretation()], trace.ambiguities, context.choices):
        yield replace(make_set_evaluator(context, budget), choices=it.choices, trace=trace)


def get_tolerance(node: Expression) -> float:
    """Return one unit in the last place of the decimals in `node`, or 0 if it has none."""
    counts = [
        count
        for it in precision.collect_numbers(node)
        if (count := precision.count_decimal_places(it))
    ]
    return 10.0 ** -max(counts) if counts else 0.0


def is_stated_as(value: float, node: Expression, evaluator: Evaluator) -> bool:
    """Return whether `node` is `value`, exactly or rounded."""
    stated = evaluate_float(node, evaluator)
    return are_close(value, stated) or abs(value - stated) < get_tolerance(node) * (1 - 1e-9)


def make_claim(
    question: Question,
    check: Callable[[Evaluator], Decision],
    subject: str,
    statements: Sequence[Statement] = (),
    location: Location | None = None,
) -> Claim:
    """Claim that `check` passes under some interpretation. `subject` is plain text."""

    def decide_claim(budget: Budget) -> Decision:
        refutations = []
        for evaluator in iterate_evaluators(question.context, budget):
            if not isinstance(decision := check(evaluator), Refuted):
                return decision
            refutations.append(decision)
        return refutations[0]

    ambiguity = find_result_ambiguity(question.model, statements)
    return Claim(
        decide_claim, location or get_location(statements[0]), format_subject(f"{subject}:"), "",
        ambiguity, answers_question=True, covers=statements, rule="wrong-value",
        message=f"{subject} is wrong",
    )  # fmt: skip


def find_notation_ambiguity(result: Result) -> str:
    """With a derivative left in it, `result` is an equation or a case of the chain rule."""
    is_equation = isinstance(result.head, nodes.Sum | nodes.Product) and result.statement.operators
    checked = [result.expression, *[result.head] * bool(is_equation)]
    has_derivative = any(
        isinstance(it, nodes.Prime | nodes.Derivative) for it in nodes.walk(*checked)
    )
    return "the answer may differentiate by another variable" * has_derivative


def claim_value(
    question: Question,
    goal: Goal,
    subject: str,
    label: str = "",
    heads: Collection[str | Expression] = (),
) -> Iterator[Claim]:
    """Claim that the answer's one result is `goal`."""
    if result := find_result(question.model, label, heads):
        is_general = isinstance(goal, nodes.Substitution) and goal.variable in collect_names(
            result.expression
        )
        ambiguity = (
            "the result is not the value at the point" * is_general
            or find_notation_ambiguity(result)
        )
        yield make_value_claim(
            question.model, goal, subject, result, question.context, ambiguity=ambiguity
        )


def read_number(
    question: Question, statement: Statement, node: Expression | None = None
) -> Expression:
    """Return the last operand without its unit, except that degrees are converted."""
    node = node or statement.operands[-1]
    passage = question.passage if statement.field_name == "question" else question.model.answer
    unit = node.unit if isinstance(node, nodes.Quantity) else passage.split_at(statement)[1]
    number = nodes.strip_all_units(node)
    is_in_degrees = re.match(rf"\W?{_DEGREE_UNIT}", unit) and not nodes.contains_node(
        number, nodes.Degrees
    )
    return nodes.Degrees(number) if is_in_degrees else number


def make_number_claim(question: Question, quantity: Quantity, result: Result) -> Claim:
    """Claim that `result` is the value of `quantity` that is closest to it."""
    result = replace(result, expression=read_number(question, result.statement, result.expression))
    has_unit = nodes.contains_node(result.statement.operands[-1], nodes.Quantity) or bool(
        re.match(" ?[a-zμ]", question.model.answer.split_at(result.statement)[1])
    )
    has_working = len(question.model.answer.statements) > 1 and get_tolerance(result.expression) > 0
    context = replace(
        question.context,
        choices=question.model.context.choices,
        relaxations=[_ROUNDED_WORKING] * has_working + [_OTHER_UNIT] * has_unit,
    )

    def compute_goal(budget: Budget) -> Expression:
        candidates: list[tuple[float, Expression]] = []
        for evaluator in iterate_evaluators(question.context, budget):
            goals = [
                it if isinstance(it, nodes.Node) else nodes.Constant(evaluator.backend.convert(it))
                for it in quantity.compute(evaluator)
            ]
            if goals and collect_free_names([*goals, result.expression], context.definitions):
                is_open = collect_free_names(goals, context.definitions)
                return goals[0] if is_open else nodes.Unparsed("the result is not a number")
            stated = evaluate_float(result.expression, evaluator)
            for goal in goals:
                if are_close(value := evaluate_float(goal, evaluator), stated):
                    return result.expression
                is_near = math.isclose(
                    value, stated, rel_tol=0.05, abs_tol=get_tolerance(result.expression)
                )
                candidates.append((abs(value - stated) if is_near else math.inf, goal))
        undefined = nodes.Unparsed(f"{quantity.name} can't be determined")
        return min(candidates, key=lambda it: it[0])[1] if candidates else undefined

    return make_value_claim(
        question.model, compute_goal, format_subject(quantity.name), result, context
    )


def make_estimate_claim(
    question: Question, name: str, compute: Computation, result: Result
) -> Claim:
    """Claim that `result` is the output of a method, without the tolerance of an estimate."""
    others = [] if result.is_certain else list_results(question.model)
    stated = [nodes.strip_unit(it.expression) for it in (result, *others)]

    def decide_answer(evaluator: Evaluator) -> Decision:
        values = [
            evaluate_float(it, evaluator) if isinstance(it, nodes.Node) else it
            for it in compute(evaluator)
        ]
        if not values:
            raise EvaluationError(f"{name} can't be determined")
        closed = [stated[0], *filter(precision.is_literal, stated[1:])]
        if any(is_stated_as(value, it, evaluator) for value in values for it in closed):
            return Verified("the method was applied")
        mismatch = Mismatch(
            values[0], evaluate_float(stated[0], evaluator), get_tolerance(stated[0])
        )
        if _ROUNDED_WORKING.accepts(mismatch):
            return Unknown(Reason.AMBIGUOUS, _ROUNDED_WORKING.reason)
        return Refuted(counterexample=f"the method gives {format_value(values[0])}")

    return make_claim(question, decide_answer, name, [result.statement], result.location)


def claim_estimate(question: Question, name: str, compute: Computation) -> Iterator[Claim]:
    if result := find_result(question.model):
        yield make_estimate_claim(question, name, compute, result)


def select_asked(question: Question, quantities: Sequence[Quantity]) -> list[Quantity]:
    """Return the quantities whose labels the question mentions, in its order."""
    starts = {
        index: match.start
        for index, it in enumerate(quantities)
        if (match := question.take_match(rf"(?:{it.label})(?![a-zß-ÿ])"))
    }
    return [quantities[index] for index in sorted(starts, key=starts.__getitem__)]


def claim_quantities(question: Question, asked: Sequence[Quantity]) -> Iterator[Claim]:
    """Match the results to `asked` by their labels, or else by their order."""
    model = question.model
    results = match_results(model, [(it.label, it.heads) for it in asked])
    if len(asked) == 1 and r"\boxed" in model.answer.text:
        results = [find_result(model)]
    for quantity, result in zip(asked, results, strict=True):
        if result:
            yield make_number_claim(question, quantity, result)
        elif model.answer.statements:
            yield make_missing_claim(question.model, format_subject(quantity.name))


def claim_number(
    question: Question,
    name: str,
    compute: Computation,
    label: str = "",
    heads: Collection[str] = (),
) -> Iterator[Claim]:
    return claim_quantities(question, [Quantity(name, label, compute, heads)])


def find_mentioned(question: Question, patterns: Mapping[Key, str]) -> list[Key]:
    return [key for key, pattern in patterns.items() if question.mentions(pattern)]
