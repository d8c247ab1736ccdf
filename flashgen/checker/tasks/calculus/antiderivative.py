"""An integral asked for in words: indefinite, with an initial value, or between bounds."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Expression
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_number, claim_value, format_subject
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task, get_value

_ACCUMULATION = (
    r"work(?! out)|mass(?= of (?:a|the) (?:thin )?(?:rod|wire|bar))|how much"
    r"|total (?:amount|change|number|volume)|net change"
)
_INTEGRAL = (
    r"anti-?derivatives?|integr\w+|intégr\w+|primitiv\w+|stammfunktion\w*|antiderivada"
    r"|原函数|不定积分"
)


def _read_initial_value(statement: Statement) -> tuple[Expression, Expression] | None:
    head = statement.operands[0]
    if (
        statement.operators != ("=",)
        or not isinstance(head, nodes.Call)
        or collect_names(*head.operands)
    ):
        return None
    return None if head.derivative_order else (head.operands[0], get_value(statement))


def _has_differential(function: Function) -> bool:
    return "d" in collect_names(function.body) or nodes.contains_node(function.body, nodes.Binder)


def generate_claims(question: Question) -> Iterator[Claim]:
    initial = question.take_first(_read_initial_value)
    function = question.take_function(question.take_variable())
    if (
        not function
        or _has_differential(function)
        or question.mentions("circle|dis[ck]|sphere|ball|square|against")
    ):
        return
    subject = format_subject("the integral", function.text)
    question.take_assumptions() if question.mentions("antiderivatives?|indefinite") else None
    interval = question.take_interval(function.variable)
    if not question.mentions(_INTEGRAL):  # an accumulated quantity, whose rate is given
        is_density = (question.mentions("work") and function.name == "F") or (
            question.mentions("mass")
            and question.mentions("rod|wire|bar")
            and question.mentions("density")
        )
        is_rate = (
            re.search(r"\brate\b|/(?:s|min|h|day)\b|\bper\b", question.passage.words)
            and function.variable == "t"
        )
        if (
            not interval
            or not (is_density or is_rate)
            or question.mentions("contains|initially|starts?|fast")
        ):
            return
        total = function.integrate(interval)
        yield from claim_number(question, "the total", lambda _: [total])
        return
    goal: Expression = nodes.Integral(function.body, function.variable)
    if initial:
        start, value = initial
        goal = nodes.Sum((value, replace(goal, bounds=(start, function.symbol))))
    elif interval and not question.mentions(r"antiderivatives?|primitiv\w+|stammfunktion\w*"):
        goal = function.integrate(interval)
        if not question.mentions("from|between|over|on|von|entre|de|sur|从"):
            return
    question.take_assumptions()
    yield from claim_value(question, goal, subject)


TASK = define_task(
    "antiderivative",
    "The antiderivative of a function, or its integral between two bounds.",
    {
        "en": rf"anti-?derivatives?|integrate|integral of|primitive|{_ACCUMULATION}",
        "de": r"stammfunktion(?:en)?|integrieren?|integral von",
        "fr": r"primitives|intégrale de|intégre[rz]",
        "es": r"primitiva|antiderivada|integrar?|integral de",
        "zh": r"原函数|不定积分",
    },
    generate_claims,
    [
        Example(r"Integrate $\sin 3x$.", [r"$-\frac13\cos 3x+C$"], [r"$\frac13\cos 3x+C$"]),
        Example("Integral of $x^2$ from 0 to 3", ["9"], ["27"]),
        Example("Work done by the force $F(x)=4x$ from $x=1$ to $x=3$", ["16"], ["24"]),
        Example("Find the antiderivative $F$ of $2x$ with $F(1)=4$.", ["$x^2+3$"], ["$x^2+4$"]),
    ],
    known_words="(?:in)?definite|general|most|one|satisf(?:ies|ying)|done|rod|wire|bar|thin"
    "|linear|density|force|variable|moving"
    "|moves|object"
    r"|particle|along|newtons|water|oil|flows?|leaks?|enters?|tank|into|out|rate|per|min\w*"
    r"|lit(?:er|re)s|hours?|during",
)
