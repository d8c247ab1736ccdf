"""The inverse of a function, its value at a point, and its derivative there."""

import math
import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.printing import format_value
from flashgen.algebra.roots import convert_to_float
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import (
    Result,
    list_results,
)
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    claim_number,
    get_tolerance,
    make_claim,
)
from flashgen.checker.toolkit.calculus.graph import Graph, choose_between
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
)
from flashgen.checker.toolkit.wording import format_head, is_bare_request

_INVERSE = r"([a-z])\^-1"
_SAMPLE_POSITIONS = (0.23, 0.41, 0.77)


def _read_request(statement: Statement) -> tuple[bool, Expression | None] | None:
    """Read `f^{-1}(a)` or `(f^{-1})'(a)` as whether it is a derivative, and any fixed `a`."""
    node = nodes.get_default_parse(statement.operands[0])
    match = re.match(rf"\(?{_INVERSE}(?:\)('))?", format_head(statement))
    if not match or not is_bare_request(statement):
        return None
    argument = node.operands[-1] if isinstance(node, nodes.Call | nodes.Product) else None
    is_call = isinstance(node, nodes.Call) or (match[2] and len(nodes.get_children(node)) == 2)
    if argument and not (
        is_call and (isinstance(argument, nodes.Symbol) or not collect_names(argument))
    ):
        return None
    return (
        (bool(match[2]), None if not argument or collect_names(argument) else argument)
        if not isinstance(node, nodes.Sum | nodes.Quotient)
        else None
    )


def _check_inverse(
    function: Function, interval: nodes.Interval | None, result: Result, evaluator: Evaluator
) -> Decision:
    graph = Graph(function, evaluator, interval)
    names = collect_names(result.expression)
    if len(names) != 1:
        raise EvaluationError("the answer is not a function of one variable")
    inverses = [
        Graph(Function(nodes.choose_sign(result.expression, sign), min(names)), evaluator)
        for sign in (1, -1)
    ]
    failures, count = [], 0
    for piece in graph.split_at(graph.singular_points):
        low, high = map(convert_to_float, piece)
        middle = choose_between(low, high)
        low, high = (
            end if math.isfinite(end) else middle + offset for end, offset in ((low, -2), (high, 2))
        )
        for x in (low + (high - low) * it for it in _SAMPLE_POSITIONS):
            if (y := graph.evaluate(evaluator.backend.convert(x))) is None:
                continue
            count += 1
            images = [
                graph.evaluate(it)
                for inverse in inverses
                if (it := inverse.evaluate(y)) is not None
                and (not interval or graph.contains_point(it))
            ]
            tolerance = 1e-8 + 10 * get_tolerance(result.expression) * (
                get_tolerance(result.expression) < 0.05
            )
            if not any(
                it is not None
                and math.isclose(convert_to_float(it), convert_to_float(y), rel_tol=tolerance)
                for it in images
            ):
                failures.append(f"it should map {format_value(y)} to {format_value(x)}")
    if not count or 0 < len(failures) < count:
        raise EvaluationError("it inverts the function on a part of its domain only")
    return (
        Refuted(counterexample=failures[0])
        if failures
        else Verified("composing it with the function gives the identity")
    )


def generate_claims(question: Question) -> Iterator[Claim]:
    requests = question.take_all(_read_request)
    if (
        len(requests) > 1
        or not (requests or question.mentions(_WORDS))
        or not (function := question.take_function())
    ):
        return
    if function.variable in "spz" and not requests and not question.mentions("function"):
        return  # it is the inverse of a transform
    interval = question.take_interval(function.variable)
    question.take_all(lambda it: it.operators == ("≠",) or None)
    is_derivative, point = requests[0] if requests else (False, None)
    if point:

        def compute_expected(evaluator: Evaluator) -> list[Expression]:
            gap = function.replace_body(nodes.make_difference(function.body, point))
            zeros = map(nodes.Constant, Graph(gap, evaluator, interval).zeros)
            slope = function.differentiate()
            return [
                nodes.Quotient(nodes.ONE, slope.substitute_point(x)) if is_derivative else x
                for x in zeros
            ]

        yield from claim_number(question, "the value", compute_expected)
        return
    results = [
        it
        for it in list_results(question.model)
        if collect_names(it.expression)
        and not isinstance(it.expression, nodes.Symbol | nodes.Unparsed)
        if not it.statement.operators
        or isinstance(it.head, nodes.Symbol)
        or re.match(_INVERSE + r"|[gh]\(", format_head(it.statement))
    ]
    named = [
        it
        for it in results
        if re.match(_INVERSE, format_head(it.statement)) and it.statement.operators
    ]
    if not is_derivative and (
        named
        or (results and results[-1].statement is question.model.answer.statements[-1])
        or len(results) == 1
    ):
        result = (named or results)[-1]
        claim = make_claim(
            question,
            partial(_check_inverse, function, interval, result),
            "the inverse",
            [result.statement],
            result.location,
        )
        is_denied = question.model.answer.search(r"\b(?:not?|isn't|doesn't)\b") and not named
        is_reciprocal = not function.name and not question.mentions("function|fn")
        yield replace(
            claim,
            ambiguity=claim.ambiguity
            or "the answer may not be an inverse function"
            * bool(
                is_denied
                or (
                    is_reciprocal
                    and isinstance(result.expression, nodes.Quotient | nodes.Power)
                    and isinstance(function.body, nodes.Power | nodes.Quotient | nodes.Product)
                )
            ),
        )


_WORDS = "inverse|invert|umkehrfunktion|réciproque|inversa|反函数"

TASK = define_task(
    "inverse-function",
    "The inverse of a function, or the value or derivative of the inverse at a point.",
    {
        "en": r"inverse|invert|[fgh] ?(?:\^\{? ?[-−] ?1|⁻¹)",
        "de": "umkehrfunktion",
        "fr": "réciproque",
        "es": "inversa",
        "zh": "反函数",
    },
    generate_claims,
    [
        Example(
            "Find the inverse of $f(x)=3x-6$.",
            [r"$f^{-1}(x)=\frac x3+2$", "$y=(x+6)/3$"],
            [r"$f^{-1}(x)=\frac x3+6$"],
        ),
        Example(
            r"$f(x)=x^2+1$ for $x\le0$. Find $f^{-1}(x)$.", [r"$-\sqrt{x-1}$"], [r"$\sqrt{x-1}$"]
        ),
        Example("Additive inverse of $3x$", not_refuted=["$-3x$"]),
        Example("If $f(x)=x^3+x$, what is $f^{-1}(10)$?", ["2"], ["1010"]),
        Example("If $f(x)=x^3+x$, find $(f^{-1})'(2)$.", ["$1/4$"], ["$1/13$"]),
    ],
)
