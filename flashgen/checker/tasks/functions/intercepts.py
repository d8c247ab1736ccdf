"""The points at which a graph meets the axes."""

from collections.abc import Iterator
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.roots import convert_to_float
from flashgen.analysis.passage import Passage
from flashgen.checker.answers import make_missing_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import find_mentioned, format_subject, make_claim
from flashgen.checker.toolkit.calculus.curves import Y, read_residual
from flashgen.checker.toolkit.calculus.graph import Graph
from flashgen.checker.toolkit.calculus.points import (
    Point,
    StatedPoint,
    compare_points,
    list_statements,
    read_points,
)
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    match_statements,
)
from flashgen.checker.toolkit.calculus.segments import split_at_labels

_INTERCEPT = r"(?:intercepts?|int\b|achsenabschnitt)"


def _make_label(passage: Passage, axis: str) -> str:
    """Return a pattern for the label of `axis`, whose letter may be a formula."""
    letter = match_statements(passage, lambda it: it.text == axis)
    return rf"(?:{axis}|{letter})[- ]?{_INTERCEPT}"


def _read_labels(passage: Passage) -> dict[str, str]:
    return {axis: _make_label(passage, axis) for axis in "xy"}


def generate_claims(question: Question) -> Iterator[Claim]:
    asked = find_mentioned(question, _read_labels(question.passage)) or ["x", "y"]
    asked = (
        ["x", "y"]
        if question.passage.search(r"(?:x|{_})-? and ") and question.mentions("intercepts")
        else asked
    )
    residual = question.take_first(read_residual)
    if not residual and (function := question.take_function()) and function.variable == "x":
        residual = nodes.make_difference(Y, function.body)
    if not residual:
        return
    question.context = question.context.undefine("x", "y")
    answer = question.model.answer

    def decide_answer(axis: str, stated: list[StatedPoint], evaluator: Evaluator) -> Decision:
        other = "y" if axis == "x" else "x"
        graph = Graph(
            Function(substitute(residual, {other: nodes.ZERO}), axis), evaluator
        ).require_complete()
        values = map(convert_to_float, graph.zeros)
        return compare_points(
            stated, [Point(it, 0) if axis == "x" else Point(0, it) for it in values], evaluator
        )

    segments = split_at_labels(answer, _read_labels(answer), asked)
    for axis in asked:
        words = " and ".join(it.words for it in segments if it.key == axis)
        stated = read_points(question, words, Function(residual, "x", "f"), axis)
        yield (
            make_claim(
                question,
                partial(decide_answer, axis, stated),
                f"the {axis}-intercept",
                list_statements(stated),
            )
            if stated
            else make_missing_claim(question.model, format_subject(f"the {axis}-intercept"))
        )


TASK = define_task(
    "intercepts",
    "The points at which a graph meets the axes.",
    {
        "en": r"(?<!slope-)intercepts?",
        "de": "achsenabschnitt",
        "fr": "ordonnée à l'origine",
        "es": "interceptos?",
        "zh": "截距",
    },
    generate_claims,
    [
        Example(
            "Find the $x$-intercepts of $y=x^2-x-6$.",
            ["$(3,0)$ and $(-2,0)$", "$x=-2, 3$"],
            ["$(-3,0)$ and $(2,0)$"],
        ),
        Example(
            "Intercepts of $2x+3y=12$",
            ["x-intercept 6, y-intercept 4"],
            ["x-intercept 4, y-intercept 6"],
        ),
        Example("y-intercept of $f(x)=2^x+3$", ["4", "$(0,4)$"], ["3"]),
    ],
    known_words="line|parabola",
)
