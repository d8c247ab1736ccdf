"""The vertical, horizontal and oblique asymptotes of a graph."""

import math
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.operators import Side
from flashgen.algebra.roots import convert_to_float
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import make_missing_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    find_mentioned,
    format_subject,
    is_stated_as,
    make_claim,
)
from flashgen.checker.toolkit.calculus.graph import Graph, are_close
from flashgen.checker.toolkit.calculus.points import (
    Point,
    compare_points,
    list_statements,
    read_points,
)
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task, get_value
from flashgen.checker.toolkit.calculus.segments import split_at_labels

_LABELS = {
    "vertical": r"verti[ck]al\w*|va|senkrechte\w*|垂直|铅直",
    "horizontal": r"horizontal\w*|ha|waage?rechte\w*|水平|slant|obli[qc]u\w+|schiefe\w*|schräge\w*"
    r"|斜",
    "hole": r"holes?|removable",
}
_SIDES: dict[Side, int] = {"-": -1, "+": 1}


def _list_poles(graph: Graph) -> list[Point]:
    if not graph.is_complete:
        raise EvaluationError("the function is periodic, and no interval is given")
    return [
        Point(convert_to_float(x), math.inf)
        for x in graph.singular_points
        if any(
            graph.find_sign(x, sign) is not None and math.isinf(graph.find_limit(x, side))
            for side, sign in _SIDES.items()
        )
    ]


def _list_holes(graph: Graph) -> list[Point]:
    gaps = (x for x in graph.singular_points if graph.evaluate(x) is None)
    limits = ((x, graph.find_limit(x, "-"), graph.find_limit(x, "+")) for x in gaps)
    return [
        Point(convert_to_float(x), a, graph.is_complete)
        for x, a, b in limits
        if math.isfinite(a) and are_close(a, b)
    ]


def _make_line_claim(question: Question, function: Function, statement: Statement) -> Claim:
    def is_asymptote(line: Expression, evaluator: Evaluator) -> bool:
        is_constant = not collect_names(line)
        gap = (
            function
            if is_constant
            else function.replace_body(nodes.make_difference(function.body, line))
        )
        graph = Graph(gap, evaluator)
        ends = [sign * math.inf for sign in (1, -1) if graph.evaluate(sign * 1000.5) is not None]
        target = line if is_constant else nodes.ZERO
        return any(is_stated_as(graph.find_limit(end, ""), target, evaluator) for end in ends)

    def decide_answer(evaluator: Evaluator) -> Decision:
        lines = {nodes.choose_sign(get_value(statement), sign) for sign in (1, -1)}
        if all(is_asymptote(line, evaluator) for line in lines):
            return Verified("the graph approaches the line")
        return Refuted(counterexample="the graph does not approach it at either end")

    return make_claim(question, decide_answer, "the asymptote", [statement])


def generate_claims(question: Question) -> Iterator[Claim]:
    if not (function := question.take_function()):
        return
    interval = question.take_interval(function.variable)
    answer = question.model.answer
    asked = find_mentioned(question, _LABELS)
    segments = split_at_labels(answer, _LABELS, ["vertical"])
    words = " and ".join(it.words for it in segments if it.key == "vertical")
    poles = [it for it in read_points(question, words, function) if it.x and not it.y]
    poles = [it for it in poles if asked == ["vertical"] or not it.is_either]

    def check_poles(evaluator: Evaluator) -> Decision:
        points = _list_poles(Graph(function, evaluator, interval))
        return compare_points(poles, points, evaluator, has_values=False)

    if poles and asked != ["hole"]:
        yield make_claim(question, check_poles, "the vertical asymptote", list_statements(poles))
    holes = answer.decode("".join(it.words for it in segments if it.key == "hole"))
    if "hole" in asked and (
        gaps := read_points(
            question,
            "".join(it.words for it in segments if it.key == "hole")
            or answer.words * (asked == ["hole"]),
            function,
            "x",
        )
    ):

        def check_holes(evaluator: Evaluator) -> Decision:
            return compare_points(
                gaps, _list_holes(Graph(function, evaluator, interval)), evaluator
            )

        yield make_claim(question, check_holes, "the hole", list_statements(gaps))
    if asked == ["hole"]:
        return
    lines = [
        it
        for it in answer.statements
        if it.operands[0] == nodes.Symbol("y") and set(it.operators) == {"="} and it not in holes
    ]
    if (
        not (lines or poles)
        and asked == ["horizontal"]
        and len(answer.statements) == 1
        and not any(it.is_negated for it in segments)
    ):
        lines = [it for it in answer.statements if not it.operators]
    yield from (_make_line_claim(question, function, it) for it in lines)
    for key, found in (("vertical", poles), ("horizontal", lines)):
        if key in asked and not found and (poles or lines):
            yield make_missing_claim(question.model, format_subject(f"the {key} asymptote"))


TASK = define_task(
    "asymptotes",
    "The vertical, horizontal and oblique asymptotes of a function's graph, and its holes.",
    {
        "en": "asymptotes?|holes?|removable",
        "de": "asymptoten",
        "fr": "asymptote",
        "es": "asíntotas?",
        "zh": "渐近线",
    },
    generate_claims,
    [
        Example(
            r"Asymptotes of $y=\frac{2x^2}{x^2-9}$",
            [r"Vertical: $x=\pm3$. Horizontal: $y=2$.", "$x=3$, $x=-3$ and $y=2$"],
            ["Vertical: $x=3$. Horizontal: $y=2$.", r"$x=\pm3$, $y=0$"],
        ),
        Example(r"Asymptote of $\frac{3x}{x+1}$", not_refuted=["$y=3$ (not $y=0$)"]),
        Example(
            r"Find the hole in the graph of $\frac{x^2-9}{x-3}$.",
            ["$(3,6)$", "At $x=3$"],
            ["$(3,0)$"],
        ),
        Example(r"Slant asymptote of $\frac{x^2+1}{x-2}$", ["$y=x+2$"], ["$y=x-2$"]),
        Example(
            r"Vertical asymptotes of $f(x)=\frac{x-1}{x^2-1}$",
            ["$x=-1$; there is a hole at $x=1$."],
            [r"$x=\pm1$"],
        ),
    ],
    known_words="|".join([*_LABELS.values(), "or|rational|discontinuit(?:y|ies)"]),
)
