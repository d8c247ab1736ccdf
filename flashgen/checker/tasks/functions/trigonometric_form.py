"""A trigonometric or hyperbolic expression in terms of other functions."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_value
from flashgen.checker.toolkit.calculus.question import Question, define_task
from flashgen.checker.toolkit.wording import is_bare_request

_FUNCTION = r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?"


def _read_expression(statement: Statement) -> Statement | None:
    is_alone = is_bare_request(statement)
    calls = (it for it in nodes.walk(statement.operands[0]) if isinstance(it, nodes.Call))
    return (
        statement
        if is_alone and any(re.fullmatch(_FUNCTION, it.function) for it in calls)
        else None
    )


def generate_claims(question: Question) -> Iterator[Claim]:
    question.take_match(r"(?:in terms of|en fonction de|en función de|using)(?: only)? {terms*}")
    statements = question.take_all(_read_expression)
    if len(statements) != 1 or not collect_names(goal := statements[0].operands[0]):
        return
    question.take_assumptions()
    question.context = replace(question.context, choices=question.model.context.choices)
    yield from claim_value(question, goal, statements[0].get_text(goal), heads=[goal])


TASK = define_task(
    "trigonometric-form",
    "A trigonometric or hyperbolic expression, rewritten in terms of other functions.",
    {
        "en": r"in terms of|without trig\w*|(?:log\w*|exponential|algebraic) (?:form|expression)"
        r"|as a logarithm|(?:as|into|to) a (?:sum|product)",
        "de": "als summe|als produkt",
        "fr": "en fonction de|linéarise[rz]",
        "es": "en función de",
        "zh": "和差化积|积化和差",
    },
    generate_claims,
    [
        Example(r"$\cos4x$ in terms of $\cos2x$", [r"$2\cos^2 2x-1$"], [r"$1-2\cos^2 2x$"]),
        Example(
            r"Write $\sec(\arctan x)$ as an algebraic expression.",
            [r"$\sqrt{1+x^2}$"],
            [r"$\sqrt{1-x^2}$"],
        ),
        Example(r"Express $2\sin3x\cos x$ as a sum.", [r"$\sin4x+\sin2x$"], [r"$\sin4x-\sin2x$"]),
    ],
    known_words=r"turn|convert|rewrite|functions|only|sines?|cosines?|exponentials",
)
