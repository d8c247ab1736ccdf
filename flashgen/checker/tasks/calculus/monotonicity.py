"""The intervals on which a function is increasing, decreasing, convex or concave."""

from collections.abc import Iterator, Sequence

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.roots import convert_to_float
from flashgen.checker.answers import find_outcome, make_missing_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import find_mentioned, format_subject, make_claim
from flashgen.checker.toolkit.calculus.graph import Graph, choose_between, evaluate_float
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task
from flashgen.checker.toolkit.calculus.segments import split_at_labels
from flashgen.checker.toolkit.calculus.sets import StatedSet, compare_set, read_set
from flashgen.checker.toolkit.verdicts import find_verdict

# "Cóncava" and "凹" are left out: textbooks disagree on their direction.
_LABELS = {
    "increasing": r"increas(?:ing|es?)|steigend|wachsend|croissante|creciente|递增|增区间",
    "decreasing": r"decreas(?:ing|es?)|fallend|décroissante|decreciente|递减|减区间",
    "convex": r"(?:concave )?up(?:wards?)?|convexe?|konvex|linksgekrümmt",
    "concave": r"(?:concave )?down(?:wards?)?|concave|konkav|rechtsgekrümmt",
}
# The order of the derivative, and its sign.
_CONDITIONS = {"increasing": (1, 1), "decreasing": (1, -1), "convex": (2, 1), "concave": (2, -1)}


def _make_set_claim(
    question: Question,
    function: Function,
    interval: nodes.Interval | None,
    key: str,
    stated: StatedSet,
) -> Claim:
    order, sign = _CONDITIONS[key]

    def decide_answer(evaluator: Evaluator) -> Decision:
        graph = Graph(function, evaluator, interval).require_complete()
        tested = graph.derivative.derivative if order == 2 else graph.derivative

        def contains_value(x: Scalar) -> bool | None:
            is_defined = graph.contains_point(x) and graph.evaluate(x) is not None
            return found == sign if is_defined and (found := tested.find_sign(x)) else None

        boundary = [*graph.singular_points, *tested.sign_boundaries, graph.low, graph.high]
        return compare_set(stated, contains_value, boundary, evaluator, tests_boundary=False)

    return make_claim(
        question, decide_answer, f"the set where it is {key}", stated.statements, stated.location
    )


def _claim_everywhere(
    question: Question, function: Function, interval: nodes.Interval | None, asked: Sequence[str]
) -> Iterator[Claim]:
    """Check a yes or no, or the choice between two properties, at a point or on the interval."""
    point = question.take_point(function.variable)
    choice = find_outcome(question.model, {it: _LABELS[it] for it in asked}) if asked[1:] else None
    verdict = choice[1:] if choice else None if asked[1:] else find_verdict(question.model)
    is_restricted = question.model.answer.search(r"\b(?:for|on|when|neither|both|and|but)\b")
    if not asked or not verdict or (choice and is_restricted):
        return
    key = choice[0] if choice else asked[0]
    order, sign = _CONDITIONS[key]

    def decide_answer(evaluator: Evaluator) -> Decision:
        graph = Graph(function, evaluator, interval)
        tested = graph.derivative.derivative if order == 2 else graph.derivative
        if not point and (not graph.is_complete or len(graph.split_at(graph.singular_points)) > 1):
            raise EvaluationError("the function is periodic, or its domain is not an interval")
        pieces = [] if point else graph.split_at(tested.sign_boundaries)
        samples = [choose_between(*map(convert_to_float, it)) for it in pieces]
        signs = set(
            map(tested.find_sign, samples or [evaluate_float(point or nodes.ZERO, evaluator)])
        )
        if signs & {0, None}:
            raise EvaluationError("the derivative is zero or undefined there")
        if (signs == {sign}) == verdict[0]:
            return Verified("the sign of the derivative was recomputed")
        return Refuted(counterexample=f"it is {'not ' * verdict[0]}{key}")

    yield make_claim(question, decide_answer, "the conclusion", location=verdict[1])


def generate_claims(question: Question) -> Iterator[Claim]:
    asked = find_mentioned(question, {**_LABELS, "concave": r"down\w*|concave(?! up)|konkav"})
    is_yes_or_no = question.passage.search(r"\A(?:is|show|prove|why)\b|\. is\b")
    if not (function := question.take_function_or_derivative()) or function.is_discrete:
        return
    interval = question.take_interval(function.variable)
    if is_yes_or_no:
        yield from _claim_everywhere(question, function, interval, asked)
        return
    segments = split_at_labels(question.model.answer, _LABELS, asked)
    found = set()
    for key in _LABELS:
        words = " and ".join(it.words for it in segments if it.key == key)
        if stated := read_set(question, words, function.variable):
            found.add(key)
            yield _make_set_claim(question, function, interval, key, stated)
    yield from (
        make_missing_claim(question.model, format_subject(f"where it is {it}"))
        for it in asked
        if found and it not in found
    )


TASK = define_task(
    "monotonicity",
    "The intervals on which a function is increasing, decreasing, concave up or concave down.",
    {
        "en": r"(?:in|de)creas(?:ing|es?)|concav(?:e|ity)|convex|monoton\w+",
        "de": r"steigend|wachsend|fallend|konvex|konkav|\w+gekrümmt",
        "fr": r"(?:dé)?croissante|convexe|variations",
        "es": r"(?:de)?creci(?:ente|miento)",
        "zh": r"单调|递[增减]",
    },
    generate_claims,
    [
        Example(
            "Where is $f(x)=x^3-3x$ increasing?",
            [
                r"$(-\infty,-1)\cup(1,\infty)$",
                "$x<-1$ or $x>1$",
                r"On $(-\infty,-1]$ and $[1,\infty)$",
            ],
            ["$(-1,1)$", "$x>1$"],
        ),
        Example("Is $x^3-x$ increasing on $[0,2]$?", ["No"], ["Yes"]),
        Example(r"Is $\ln x$ concave up or concave down?", ["Concave down"], ["Concave up"]),
        Example(
            "Find the intervals of concavity of $y=x^3-6x^2$.",
            ["Concave up for $x>2$, concave down for $x<2$."],
            ["Concave up for $x<2$, concave down for $x>2$."],
        ),
        Example(
            r"On which interval is $x\ln x$ decreasing?", ["$(0,1/e)$", "$0<x<0.368$"], ["$(0,1)$"]
        ),
    ],
    known_words=r"up(?:wards?)?|down(?:wards?)?|intervals|strictly|open|or|wo|où|dónde|intervalos"
    r"|streng|largest|range of values",
)
