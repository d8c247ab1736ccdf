"""The composition of functions, and the difference quotient."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Expression
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import (
    make_missing_claim,
    make_value_claim,
    match_results,
)
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_value, format_subject
from flashgen.checker.toolkit.calculus.curves import X
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    take_pieces,
)
from flashgen.checker.toolkit.wording import format_head, is_bare_request

_COMPOSITION = r"\(?([a-z])∘([a-z])\)?"


def _read_composition(question: Question, statement: Statement) -> Expression | None:
    node, definitions = statement.operands[0], question.context.definitions
    if match := re.fullmatch(_COMPOSITION, format_head(statement)):
        node = nodes.Call(match[1], (nodes.Call(match[2], (X,)),))
    elif not is_bare_request(statement):
        return None
    calls = [node, *nodes.get_children(node)[:1]]
    is_defined = all(isinstance(it, nodes.Call) and it.function in definitions for it in calls)
    return node if len(calls) == 2 and is_defined else None


def _claim_piecewise_value(question: Question, function: Function) -> Iterator[Claim]:
    """Claim an expression such as `f(3) + f(0)`, for an `f` whose pieces are given in words."""
    heads = {it.operands[0] for it in question.passage.statements if it.operators == ("=",)}
    requests = question.take_all(lambda it: it if is_bare_request(it) else None)
    if len(heads) != 1 or len(requests) != 1 or not isinstance(head := heads.pop(), nodes.Call):
        return

    def replace_call(node: Expression) -> Expression:
        match node:
            case nodes.Call(head.function, (argument,), 0):
                return function.substitute_point(argument)
        return node

    goal = nodes.transform(requests[0].operands[0], replace_call)
    if goal != requests[0].operands[0] and not collect_names(goal):
        yield from claim_value(question, goal, requests[0].text)


def generate_claims(question: Question) -> Iterator[Claim]:
    if pieces := take_pieces(question):
        yield from _claim_piecewise_value(question, pieces)
        return
    goals = question.take_all(
        lambda it: (goal, it.text) if (goal := _read_composition(question, it)) else None
    )
    functions = question.take_functions()
    if question.mentions("difference quotient") and len(functions) == 1 and not goals:
        (function,) = functions
        step = nodes.Symbol("h")
        point = question.take_point(function.variable) or function.symbol
        rise = nodes.Substitution(
            function.body, function.variable, (point, nodes.Sum((point, step)))
        )
        is_written = not function.name and "h" in collect_names(function.body)
        goal = function.body if is_written else nodes.Quotient(rise, step)
        yield from claim_value(question, goal, format_subject("the difference quotient"))
    results = match_results(question.model, [("", [goal]) for goal, _ in goals])
    for (goal, text), result in zip(goals, results, strict=True):
        yield (
            make_value_claim(question.model, goal, text, result, question.context)
            if result
            else make_missing_claim(question.model, format_subject("the composition"))
        )


TASK = define_task(
    "composition",
    "The composition of two functions, a difference quotient, or a value of a piecewise function.",
    {
        "en": r"difference quotient|[fgh] ?(?:\\circ|∘) ?[fgh]|[fgh]\([fgh]"
        r"|[fgh](?=\(x\) ?=.* (?:for|if|when) .*[<>])",
        "de": "verkettung",
        "fr": "composée",
        "es": "composición",
        "zh": "复合",
    },
    generate_claims,
    [
        Example(r"$f(x)=x^2$, $g(x)=x+3$. Find $g\circ f$.", ["$x^2+3$"], ["$(x+3)^2$"]),
        Example(
            "For $f(x)=2x$ and $g(x)=x-1$, find $f(g(x))$ and $g(f(x))$.",
            ["$2x-2$ and $2x-1$"],
            ["$2x-1$ and $2x-2$"],
        ),
        Example(
            r"Find the difference quotient $\frac{g(x+h)-g(x)}{h}$ of $g(x)=5x$.", ["5"], ["$5h$"]
        ),
        Example("Simplify the difference quotient of $f(x)=x^2$.", ["$2x+h$"], ["$2x+h^2$"]),
    ],
    known_words="composit(?:e|ion)",
)
