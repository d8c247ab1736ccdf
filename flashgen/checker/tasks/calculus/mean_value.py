"""The average rate of change, and the points that the mean value theorem provides."""

from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.roots import convert_to_float
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_value, format_subject, make_claim
from flashgen.checker.toolkit.calculus.graph import Graph
from flashgen.checker.toolkit.calculus.points import (
    Point,
    compare_points,
    list_statements,
    read_points,
)
from flashgen.checker.toolkit.calculus.question import Question, define_task, read_inequality
from flashgen.checker.toolkit.calculus.segments import remove_reasons

_RATE = (
    r"average (?:rate|velocity)|secant|mittlere änderungsrate|taux de variation"
    r"|tasa de variación|平均变化率"
)


def generate_claims(question: Question) -> Iterator[Claim]:
    function = question.take_function()
    if not function or not (interval := question.take_interval(function.variable)):
        return
    width = nodes.make_difference(interval.high, interval.low)
    rise = nodes.Substitution(function.body, function.variable, (interval.low, interval.high))
    if question.mentions(_RATE):
        if function.name not in ("v", "a") and not question.mentions("equation"):
            yield from claim_value(
                question,
                nodes.Quotient(rise, width),
                format_subject("the average rate of change"),
                _RATE,
            )
        return
    question.take_all(lambda it: read_inequality(it, [nodes.Symbol("c")]))
    points = read_points(question, remove_reasons(question.model.answer), function, "x")
    stated = [it for it in points if it.x and not it.y]
    is_integral = bool(question.take_match("for integrals"))

    def decide_answer(evaluator: Evaluator) -> Decision:
        graph = Graph(function, evaluator)
        total = function.integrate(interval) if is_integral else rise
        body = graph.body if is_integral else graph.derivative.body
        gap = fill_template(
            "f-m", f=body, m=nodes.Constant(evaluator.evaluate(nodes.Quotient(total, width)))
        )
        inside = Graph(
            function.replace_body(gap),
            evaluator,
            replace(interval, includes_low=False, includes_high=False),
        )
        # The answer may list the solutions outside the interval before it rejects them.
        zeros = Graph(function.replace_body(gap), evaluator).zeros if len(stated) > 1 else []
        points = [Point(convert_to_float(x), 0, False) for x in (*inside.zeros, *zeros)]
        return compare_points(stated, points, evaluator, has_values=False)

    if stated:
        yield make_claim(question, decide_answer, "the point", list_statements(stated))


TASK = define_task(
    "mean-value",
    "The average rate of change on an interval, or the point that the mean value theorem provides.",
    {
        "en": r"mean[- ]value theorem|mvt|rolle(?:'s)?|average (?:rate|velocity)|secant",
        "de": r"mittelwertsatz\w*|mittlere änderungsrate",
        "fr": r"accroissements finis|taux de variation",
        "es": r"teorema del valor medio|tasa de variación",
        "zh": r"中值定理|平均变化率",
    },
    generate_claims,
    [
        Example("Average rate of change of $f(x)=x^2$ on $[1,4]$", ["5"], ["15"]),
        Example(
            r"Find $c$ in the mean value theorem for $f(x)=\sqrt x$ on $[0,4]$.",
            ["$c=1$"],
            ["$c=2$"],
        ),
    ],
    known_words=r"change|slope|line|theorem|guaranteed|satisf\w+|conclusion|promised|position"
    r"|particle"
    r"|object",
)
