"""Whether a function is continuous or differentiable at a point, and how and where it is not."""

import math
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.roots import convert_to_float
from flashgen.checker.answers import find_outcome
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_value, format_subject, make_claim
from flashgen.checker.toolkit.calculus.graph import Graph, are_close
from flashgen.checker.toolkit.calculus.points import (
    Point,
    compare_points,
    list_statements,
    read_points,
)
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task, take_pieces
from flashgen.checker.toolkit.calculus.segments import remove_reasons
from flashgen.checker.toolkit.verdicts import find_verdict

_KINDS = {"removable": r"(?<!non-)removable|hole", "a jump": "jump", "infinite": r"infinite|pole"}
_DISCONTINUOUS = r"discontinuous|discontinuit(?:y|ies)|not continuous|fails? to be continuous"


def _classify_point(graph: Graph, x: Scalar) -> str:
    """Return "continuous", or a key of `_KINDS`."""
    if None in (graph.find_sign(x, -1), graph.find_sign(x, 1)):
        raise EvaluationError("the function is defined on one side only")
    left, right, value = graph.find_limit(x, "-"), graph.find_limit(x, "+"), graph.evaluate(x)
    if math.isinf(left) or math.isinf(right):
        return "infinite"
    if not are_close(left, right):
        return "a jump"
    return (
        "continuous"
        if value is not None and are_close(left, convert_to_float(value))
        else "removable"
    )


def _is_differentiable(graph: Graph, x: Scalar) -> bool:
    if _classify_point(graph, x) != "continuous":
        return False
    left, right = (graph.derivative.find_limit(x, side) for side in ("-", "+"))
    return math.isfinite(left) and are_close(left, right)


def _claim_at_point(question: Question, function: Function, point: Expression) -> Iterator[Claim]:
    model = question.model
    is_differentiable = question.mentions("differentiable")
    if question.mentions(r"type|kind|classify|removable"):
        outcome = find_outcome(model, _KINDS) if not model.answer.search("not|non|than") else None
        verdict = outcome and outcome[1:]
    else:
        outcome, verdict = (
            None,
            find_verdict(model, "differentiable" if is_differentiable else "continuous"),
        )
    if not verdict or (is_differentiable and question.mentions("continuous")):
        return
    if not outcome and question.mentions(f"{_DISCONTINUOUS}|or|can|made|extend\\w*"):
        return

    def decide_answer(evaluator: Evaluator) -> Decision:
        graph, x = Graph(function, evaluator), evaluator.evaluate_scalar(point)
        if is_differentiable:
            actual = "not " * (not _is_differentiable(graph, x)) + "differentiable"
        else:
            actual = _classify_point(graph, x)
        expected = [outcome[0]] if outcome else ["continuous", "differentiable"]
        is_correct = (actual in expected) == verdict[0]
        return (
            Verified(f"it is {actual}") if is_correct else Refuted(counterexample=f"it is {actual}")
        )

    yield make_claim(question, decide_answer, "the conclusion", location=verdict[1])


def generate_claims(question: Question) -> Iterator[Claim]:
    match = question.take_match(r"(?:value of|define) {value}")
    call = match and match["value"].operands[0]
    if (
        not (function := take_pieces(question) or question.take_function())
        or len(collect_names(function.body)) > 1
    ):
        return
    point = question.take_point(function.variable)
    if isinstance(call, nodes.Call):
        limit = nodes.Limit(function.body, function.variable, call.operands)
        question.take_assumptions()
        yield from claim_value(question, limit, format_subject("the limit"))
    elif point:
        yield from _claim_at_point(question, function, point)
    elif question.mentions(_DISCONTINUOUS):
        words = remove_reasons(question.model.answer)
        points = [it for it in read_points(question, words, function, "x") if it.x and not it.y]

        def decide_points(evaluator: Evaluator) -> Decision:
            graph = Graph(function, evaluator)
            if not graph.is_complete:
                raise EvaluationError("the function is periodic")
            gaps = [
                it for it in graph.singular_points if _classify_point(graph, it) != "continuous"
            ]
            is_whole = len(list_statements(points)) == len(question.model.answer.statements)
            expected = [Point(convert_to_float(it), 0, is_whole) for it in gaps]
            return compare_points(points, expected, evaluator, has_values=False)

        if points:
            yield make_claim(question, decide_points, "the discontinuity", list_statements(points))


TASK = define_task(
    "discontinuity",
    "Continuity or differentiability at a point, a discontinuity's type, or where there is one.",
    {"en": r"continuous|differentiable|discontinuous|discontinuit(?:y|ies)"},
    generate_claims,
    [
        Example("Is $f(x)=|x-1|$ differentiable at $x=1$?", ["No"], ["Yes"]),
        Example("Is $f(x)=x|x|$ differentiable at 0?", ["Yes"], ["No"]),
        Example("Type of discontinuity of $|x|/x$ at $x=0$", ["A jump"], ["Removable"]),
        Example(r"Where is $\frac{x}{x^2-1}$ discontinuous?", [r"$x=\pm1$"], ["$x=1$"]),
        Example(r"What value of $f(2)$ makes $f(x)=\frac{x^2-4}{x-2}$ continuous?", ["4"], ["0"]),
    ],
    known_words=rf"{_DISCONTINUOUS}|type|kind|classify|removable|jump|infinite|or|makes?|points"
    rf"|should",
)
