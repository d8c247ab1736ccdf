"""Which of several functions grows fastest."""

import math
from collections.abc import Iterator
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import make_claim
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import Question, define_task, get_value

_FAR_POINTS = (10**200, 10**290)


def generate_claims(question: Question) -> Iterator[Claim]:
    question.take_all(
        lambda it: it if it.operators == ("→",) and it.operands[1] == nodes.INFINITY else None
    )
    functions = question.take_all(lambda it: None if it.operators else get_value(it))
    stated = [
        it
        for it in question.model.answer.statements
        if not it.operators and get_value(it) in functions
    ]
    names = collect_names(*functions)
    is_ranking = bool(question.take_match("(?:from )?slowest to fastest"))
    if (
        len(names) != 1
        or len(functions) < 2
        or not stated
        or stated[0] is not question.model.answer.statements[0]
    ):
        return
    if not (
        len(stated) == len(functions)
        if is_ranking
        else question.model.answer.search(r"\A{_}(?:\W*\Z|[.,;:]| grows faster)")
    ):
        return

    def decide_answer(evaluator: Evaluator) -> Decision:
        backend = evaluator.backend
        orders = []
        for point in _FAR_POINTS:
            inner = evaluator.bind({min(names): backend.convert(point)})
            orders.append(sorted(functions, key=partial(_compute_logarithm, evaluator=inner)))
        if orders[0] != orders[1]:
            raise EvaluationError("the order is not settled at the tested points")
        is_correct = (
            list(map(get_value, stated)) == orders[0]
            if is_ranking
            else get_value(stated[0]) == orders[0][-1]
        )
        return (
            Verified("compared at large values")
            if is_correct
            else Refuted(counterexample="the order differs at large values")
        )

    yield make_claim(question, decide_answer, "the order of growth", stated)


def _compute_logarithm(node: Expression, evaluator: Evaluator) -> float:
    """Return ln of `node`, without computing a power or a factorial that would overflow."""
    match node:
        case nodes.Power(base, exponent):
            return evaluate_float(exponent, evaluator) * _compute_logarithm(base, evaluator)
        case nodes.Product(operands):
            return sum(_compute_logarithm(it, evaluator) for it in operands)
        case nodes.Call("factorial", (argument,)):
            return math.lgamma(evaluate_float(argument, evaluator) + 1)
    return evaluate_float(nodes.Call("ln", (node,)), evaluator)


TASK = define_task(
    "growth",
    "Which of several functions grows fastest, or their order from slowest to fastest.",
    {"en": r"grows (?:faster|fastest)|slowest to fastest"},
    generate_claims,
    [
        Example("Which grows faster, $2^n$ or $n^5$?", ["$2^n$"], ["$n^5$"]),
        Example(
            r"Order from slowest to fastest: $n!$, $3^n$, $\ln n$",
            [r"$\ln n$, $3^n$, $n!$"],
            [r"$\ln n$, $n!$, $3^n$"],
        ),
    ],
    known_words="or|order|rank|growth|eventually|large",
)
