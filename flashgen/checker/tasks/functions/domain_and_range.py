"""The natural domain and the range of a function."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.roots import convert_to_float
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import make_missing_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import find_mentioned, format_subject, make_claim
from flashgen.checker.toolkit.calculus.curves import Y
from flashgen.checker.toolkit.calculus.graph import Graph, are_close, evaluate_float
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
)
from flashgen.checker.toolkit.calculus.segments import Segment, split_at_labels
from flashgen.checker.toolkit.calculus.sets import StatedSet, compare_set, read_set
from flashgen.checker.toolkit.formulas import parse_operand
from flashgen.checker.toolkit.verdicts import find_verdict
from flashgen.checker.toolkit.wording import format_head

_FUNCTION_NAME = r"\W(?:arc)?(?:sin|cos|tan|ln|exp)h?(?:\^-1)?"
_INJECTIVITY = r"\Ais (?:the function )?{_} (?:one-to-one|injective)(?: on {_})?\?"
_LABELS = {
    "domain": r"domain|definitions(?:bereich|menge)|(?:ensemble|domaine) de définition|dominio"
    r"|定义域|(?:for (?:which|what)|where)(?=.* (?<!not )defined\?)",
    "range": r"range|image|werte(?:bereich|menge)|recorrido|rango|值域",
}


def _read_function_name(statement: Statement) -> Function | None:
    r"""Read a function without an argument, such as `\arccos`."""
    if statement.operators or not re.fullmatch(_FUNCTION_NAME, format_head(statement)):
        return None
    return Function(parse_operand([*statement.clause.tokens[0], "(", "x", ")"]), "x")


def _check_domain(function: Function, stated: StatedSet, evaluator: Evaluator) -> Decision:
    graph = Graph(function, evaluator)
    if not graph.is_complete and graph.singular_points:
        raise EvaluationError("the function is periodic")
    for power in (it for it in nodes.walk(graph.body) if isinstance(it, nodes.Power)):
        is_variable = collect_names(power.base) and (
            collect_names(power.exponent) or evaluate_float(power.exponent, evaluator) * 2 % 1
        )
        if is_variable:
            raise EvaluationError("conventions differ on powers of a negative base")
    return compare_set(
        stated, lambda x: graph.evaluate(x) is not None, graph.singular_points, evaluator
    )


def _check_range(
    function: Function, interval: nodes.Interval | None, stated: StatedSet, evaluator: Evaluator
) -> Decision:
    pieces = Graph(function, evaluator, interval).list_image_ends()
    ends = [end for piece in pieces for end in piece]

    def contains_value(value: Scalar) -> bool:
        y = convert_to_float(value)
        return any(x is not None and are_close(y, end) for end, x in ends) or any(
            min(a, b) < y < max(a, b) and not (are_close(y, a) or are_close(y, b))
            for (a, _), (b, _) in pieces
        )

    return compare_set(
        stated, contains_value, [evaluator.backend.convert(y) for y, _ in ends], evaluator
    )


def _claim_injectivity(question: Question, function: Function) -> Iterator[Claim]:
    """A function is one-to-one if the images of its monotonic pieces do not overlap."""
    interval = question.take_interval(function.variable)
    if question.unread or function.variable != "x" or not (verdict := find_verdict(question.model)):
        return

    def decide_answer(evaluator: Evaluator) -> Decision:
        graph = Graph(function, evaluator, interval).require_complete()
        images = sorted(sorted(y for y, _ in piece) for piece in graph.list_image_ends())
        is_injective = all(low < high for low, high in images) and all(
            a[1] < b[0] or are_close(a[1], b[0]) for a, b in pairwise(images)
        )
        if is_injective == verdict[0]:
            return Verified("the images of its monotonic pieces were compared")
        return Refuted(counterexample=f"it is {'not ' * verdict[0]}one-to-one")

    yield make_claim(question, decide_answer, "the conclusion", location=verdict[1])


def generate_claims(question: Question) -> Iterator[Claim]:
    function = question.take_first(_read_function_name) or question.take_function()
    if not function:
        return
    if question.passage.search(_INJECTIVITY):
        yield from _claim_injectivity(question, function)
        return
    asked = find_mentioned(question, _LABELS)
    if interval := question.take_interval(function.variable):
        asked = [it for it in asked if it == "range"]
    name = function.name or "f"
    values: list[Expression] = [
        Y,
        nodes.Call(name, (function.symbol,)),
        nodes.Symbol(name),
        function.body,
    ]
    segments = split_at_labels(question.model.answer, _LABELS, asked)
    answer = question.model.answer
    if (
        not segments
        and question.passage.search("domain and (?:the )?range")
        and (pair := answer.search(r"\A({_})(?:,|;| and) ({_})\W*\Z"))
    ):
        segments = [Segment(key, pair.get_words(index + 1)) for index, key in enumerate(_LABELS)]
    for key in asked:
        words = " and ".join(it.words for it in segments if it.key == key)
        stated = (
            read_set(question, words, function.variable)
            if key == "domain"
            else read_set(question, words, "y", values)
        )
        if not stated:
            yield make_missing_claim(question.model, format_subject(f"the {key}"))
            continue
        check = (
            partial(_check_domain, function, stated)
            if key == "domain"
            else partial(_check_range, function, interval, stated)
        )
        yield make_claim(question, check, f"the {key}", stated.statements, stated.location)


TASK = define_task(
    "domain-and-range",
    "The natural domain of a function, its range, or whether it is one-to-one.",
    {
        "en": r"domain|range|one-to-one|injective|defined(?=\?)",
        "de": r"definitions(?:bereich|menge)|werte(?:bereich|menge)",
        "fr": r"(?:ensemble|domaine) de définition",
        "es": "dominio|recorrido|rango",
        "zh": "定义域|值域",
    },
    generate_claims,
    [
        Example(
            r"Domain of $f(x)=\frac{\sqrt{x-1}}{x-4}$",
            [r"$[1,4)\cup(4,\infty)$", r"$x\ge1$, $x\ne4$"],
            [r"$[1,\infty)$", r"$x>1$, $x\ne4$"],
        ),
        Example(
            r"Domain of $\frac{1}{x^2-4}$",
            [r"All real numbers except $x=\pm2$", r"$x\ne2,-2$"],
            ["All real numbers except 2", "All real numbers"],
        ),
        Example(
            "Find the domain and range of $y=x^2+3$.",
            [r"Domain: all real numbers. Range: $y\ge3$."],
            [r"Domain: $\mathbb R$. Range: $y>3$."],
        ),
        Example(r"Range of $f(x)=\frac{2x+1}{x-1}$", [r"$y\ne2$"], [r"$y\ne1$"]),
        Example(r"Domain of $\sqrt{x-2}$", not_refuted=[r"$[2,\infty)$; undefined for $x<2$"]),
        Example(r"Range of $2\sin x+1$", ["$[-1,3]$"], ["$[-2,2]$"]),
        Example(r"What is the range of $\arctan$?", [r"$(-\pi/2,\pi/2)$"], [r"$[-\pi/2,\pi/2]$"]),
    ],
    known_words=r"natural|largest|maximal\w*|implied|possible|notation|set|principal",
)
