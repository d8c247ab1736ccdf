"""Critical points, maxima, minima and points of inflection."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.backends.base import Scalar, is_infinite
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.roots import convert_to_float
from flashgen.checker.answers import get_answer_location, make_missing_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import find_mentioned, format_subject, make_claim
from flashgen.checker.toolkit.calculus.graph import Graph, are_close, evaluate_float
from flashgen.checker.toolkit.calculus.points import (
    Point,
    StatedPoint,
    compare_points,
    list_statements,
    read_points,
)
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task
from flashgen.checker.toolkit.calculus.segments import remove_reasons, split_at_labels
from flashgen.checker.toolkit.verdicts import find_verdict

_LABELS = {
    "maximum": r"max(?:im(?:um|a|al|i[sz]e[sdr]?))?|(?:largest|greatest) value|hochpunkte?|máximos?"
    r"|[极最]大值?",
    "minimum": r"min(?:im(?:um|a|al|i[sz]e[sdr]?))?|(?:smallest|least) value|tiefpunkte?|mínimos?"
    r"|[极最]小值?",
    "inflection": r"infle(?:ct|x)ions?|wende(?:punkt|stelle)\w*|inflexión|拐点",
    "critical": r"critical|stationary|turning|extrem\w+|extrémums?"
    r"|horizontal tangents?|tangent(?=.* horizontal)|critiques?|críticos?|kritischen?|驻点|极值",
}
_LOCAL = r"local\w*|relative|lokal\w*|locaux|relativos?|hochpunkte?|tiefpunkte?|极[大小]值?"
_GLOBAL = r"absolu\w+|global\w*|最[大小]值?"


def _list_local_points(graph: Graph, key: str) -> list[Point]:
    """A point without a horizontal tangent, or without a turn, is not always called critical."""
    slope = graph.derivative
    tested = slope.derivative if key == "inflection" else slope
    ends = [x for x in (graph.low, graph.high) if not is_infinite(x)]
    points = []
    for x in roots.sort_points([*graph.singular_points, *tested.sign_boundaries, *ends]):
        if (y := graph.evaluate(x)) is None:
            continue
        is_interior = graph.is_defined_around(x) and x not in ends
        left, right = (tested.find_sign(x, side) for side in (-1, 1))
        is_turn = {left, right} == {-1, 1}
        is_kind = {"maximum": left == 1, "minimum": left == -1}.get(key, True) and is_turn
        if is_kind or key == "critical" or not (is_interior or key == "inflection"):
            is_required = (
                is_interior and graph.is_complete and (slope.evaluate(x) == 0 or key != "critical")
            )
            points.append(Point(convert_to_float(x), convert_to_float(y), is_required))
    return points


def _list_global_points(graph: Graph, key: str) -> list[Point]:
    ends = [end for piece in graph.list_image_ends() for end in piece]
    best = (max if key == "maximum" else min)((y for y, _ in ends), default=0)
    arguments: list[Scalar] = [x for y, x in ends if x is not None and are_close(y, best)]
    return [Point(convert_to_float(x), best, False) for x in roots.sort_points(arguments)]


def _make_points_claim(
    question: Question, function: Function, interval: nodes.Interval | None, key: str,
    stated: list[StatedPoint], is_global: bool, is_exhaustive: bool,
) -> Claim:  # fmt: skip
    def decide_answer(evaluator: Evaluator) -> Decision:
        graph = Graph(function, evaluator, interval)
        points = _list_global_points(graph, key) if is_global else []
        if not points:
            points = _list_local_points(graph, key)
            turns = [
                it.x for kind in ("maximum", "minimum") for it in _list_local_points(graph, kind)
            ]
            lists_all = key != "critical" or question.mentions("critical|stationary|horizontal")
            points = [
                replace(
                    it,
                    is_required=it.is_required
                    and is_exhaustive
                    and not is_global
                    and (lists_all or it.x in turns),
                )
                for it in points
            ]
        decision = compare_points(stated, points, evaluator)
        values = [StatedPoint(it.statement, None, it.x) for it in stated if it.is_either]
        is_verified = is_global and isinstance(decision, Verified)
        if is_verified and not all(
            any(x.matches_point(it, evaluator) for it in points) for x in values
        ):
            raise EvaluationError(f"it is the argument of the {key}, and not its value")
        arguments = [evaluate_float(it.x, evaluator) for it in stated if it.x and not it.is_either]
        is_scanned = graph.is_complete or all(0 <= x <= 6 and not is_global for x in arguments)
        if isinstance(decision, Refuted) and not is_scanned:
            raise EvaluationError("the function is periodic, and no interval is given")
        return decision

    name = f"the {key}" if key.endswith("imum") else f"the {key} point"
    return make_claim(question, decide_answer, name, list_statements(stated))


def _claim_existence(question: Question, key: str) -> Iterator[Claim]:
    """Check whether the function has a point of the kind `key` at the question's point."""
    function, verdict = question.take_function(), find_verdict(question.model)
    if not (function and verdict and (point := question.take_point(function.variable))):
        return

    def decide_answer(evaluator: Evaluator) -> Decision:
        x, graph = evaluate_float(point, evaluator), Graph(function, evaluator)
        if not graph.is_complete and not 0 <= x <= 6:
            raise EvaluationError("the function is periodic, and no interval is given")
        exists = any(are_close(it.x, x) for it in _list_local_points(graph, key))
        return (
            Verified("recomputed")
            if exists == verdict[0]
            else Refuted(counterexample=f"it has {'one' if exists else 'none'} there")
        )

    yield make_claim(question, decide_answer, "the conclusion", location=verdict[1])


def generate_claims(question: Question) -> Iterator[Claim]:
    asked = find_mentioned(question, _LABELS)
    if (
        question.passage.search(r"\Adoes {_} have an? (?:local )?(?:inflection|max|min)")
        and len(asked) == 1
    ):
        yield from _claim_existence(question, asked[0])
        return
    if not (function := question.take_function_or_derivative()) or function.is_discrete:
        return
    interval = question.take_interval(function.variable)
    point = (
        question.take_point(function.variable) if question.mentions("classify|nature|or") else None
    )
    answer = question.model.answer
    is_local = question.mentions(f"{_LOCAL}|classify|nature|critical|stationary|turning")
    is_global = question.mentions(_GLOBAL) or not (
        is_local or ("critical" in asked and not interval)
    )
    bare = (
        "x"
        if question.mentions(r"\Awhere|where (?:is|does|are)|critical numbers?")
        else "y"
        if question.mentions("values?")
        and is_global
        and not question.passage.search(r"values? of {_}(?: \w+){2}|(?:what|which) values?")
        else ""
    )
    groups: dict[tuple[str, bool], list[StatedPoint]] = {}
    segments = split_at_labels(answer, _LABELS)
    for segment in (it for it in segments if not it.is_negated):
        is_extremum = segment.key.endswith("imum")
        key = (
            segment.key,
            is_extremum
            and not re.search(_LOCAL, segment.label)
            and (is_global or bool(re.search(_GLOBAL, segment.label))),
        )
        groups.setdefault(key, []).extend(read_points(question, segment.words, function, bare))
    if (
        point
        and len(affirmed := {it.key for it in segments if not it.is_negated} - {"critical"}) == 1
    ):
        stated = [StatedPoint(question.passage.statements[0], point)]
        claim = _make_points_claim(
            question, function, interval, min(affirmed), stated, False, False
        )
        yield replace(claim, location=get_answer_location(question.model), covers=())
    if point:
        return
    if len(asked) == 1 and not any(groups.values()) and not any(it.is_negated for it in segments):
        key = asked[0], asked[0].endswith("imum") and is_global
        groups = {key: read_points(question, remove_reasons(answer), function, bare)}
    for (name, is_absolute), stated in groups.items():
        if function.is_relative and (is_absolute or any(it.y for it in stated)):
            return
        if stated:
            # A point may be listed under another label, as a critical point is under "maximum".
            is_exhaustive = (
                [it[0] for it in groups].count(name) == 1
                and (name in asked or "critical" in asked)
                and not (name == "inflection" and name not in asked)
                and not (name == "critical" and len(groups) > 1)
            )
            yield _make_points_claim(
                question, function, interval, name, stated, is_absolute, is_exhaustive
            )
    found = {name for (name, _), stated in groups.items() if stated}
    for name in asked if found else ():
        if name not in found and name != "critical":
            yield make_missing_claim(question.model, format_subject(f"the {name}"))


TASK = define_task(
    "extrema",
    "The critical points, maxima, minima or points of inflection of a function.",
    {
        "en": r"max(?:im(?:um|a|i[sz]e[sd]?))?|min(?:im(?:um|a|i[sz]e[sd]?))?|extrem\w+"
        r"|(?:largest|greatest|smallest|least) value|critical|stationary|turning|infle(?:ct|x)ions?"
        r"|horizontal tangents?|tangent(?=.* horizontal)",
        "de": r"(?:hoch|tief|wende)punkte?|wendestellen?|kritischen?",
        "fr": r"extrémums?|critiques?",
        "es": r"máximos?|mínimos?|críticos?|inflexión",
        "zh": r"[极最][大小]?值|拐点|驻点",
    },
    generate_claims,
    [
        Example(
            "Find and classify the critical points of $f(x)=x^3-12x$.",
            [
                "Local max at $x=-2$, local min at $x=2$.",
                "$(-2,16)$ is a maximum and $(2,-16)$ is a minimum.",
            ],
            ["Local min at $x=-2$, local max at $x=2$.", "Max $(-2,16)$; min $(2,-8)$"],
        ),
        Example(
            "Classify the critical point $x=0$ of $y=x^4$.",
            ["A local minimum"],
            ["A point of inflection"],
        ),
        Example("Critical numbers of $x^4-2x^2$", [r"$x=0,\pm1$"], [r"$x=\pm1$", "$x=0, 1, 2$"]),
        Example(
            "Absolute maximum and minimum of $f(x)=x^2-2x$ on $[0,3]$",
            ["Maximum 3 at $x=3$; minimum $-1$ at $x=1$"],
            ["Maximum 0 at $x=0$; minimum $-1$ at $x=1$"],
        ),
        Example(
            "What is the maximum value of $xe^{-x}$?", ["$1/e$", r"$\approx0.368$"], ["$e$", "1"]
        ),
        Example("max of −x²+4x+1", ["5", "5 at x = 2"], ["3"], not_refuted=["2"]),
        Example(r"Maximum value of $3\sin x+4\cos x$", ["5"], ["7"]),
        Example(
            "Point of inflection of $y=x^3-3x^2$",
            ["$(1,-2)$", "$y''=6x-6=0$, so $x=1$."],
            ["$(1,2)$"],
        ),
        Example("$f'(x)=x^2-4$. Where does $f$ have a local minimum?", ["$x=2$"], ["$x=-2$"]),
        Example("Does $x^6$ have an inflection point at 0?", ["No"], ["Yes"]),
        Example("Minimum of $x^2$ over the odd integers?", not_refuted=["1"]),
    ],
    known_words=rf"{_LOCAL}|{_GLOBAL}|or|classify|nature|points?|pts?|coordinates|locate|parabola"
    r"|their"
    r"|them"
    r"|occurs?|attain\w*|(?:second|first)[ -]derivative|closed|quadratic|parabel|parabole"
    r"|parábola|type|horizontal|line",
)
