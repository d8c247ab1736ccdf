"""Riemann sums, the trapezoidal rule and Simpson's rule."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_estimate, find_mentioned
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    get_value,
    take_count,
)

_RULES = {
    "left": r"left(?:[- ](?:hand|endpoints?))?",
    "right": r"right(?:[- ](?:hand|endpoints?))?",
    "midpoint": r"mid-?points?|mid-ordinate|mittelpunkt\w*|point milieu|punto medio",
    "trapezoid": r"trap[eé]z\w+|trapèzes?|trapecios?|梯形",
    "simpson": r"simpson\w*(?:'s)?|辛普森",
}
_PIECES = (
    r"(?:equal )?(?:sub-?)?(?:intervals?|strips?|rectangles?|trapezoids?|panels?|segments?"
    r"|subdivisions?|teilintervallen?)"
)
_MAX_PIECE_COUNT = 200


def _list_weights(rule: str, count: int) -> Sequence[tuple[Fraction, Fraction]]:
    """Return the position of each node, in steps from the start, and its weight."""
    if rule in ("trapezoid", "simpson"):
        inner = [
            1 if rule == "trapezoid" else Fraction(2 + 2 * (k % 2), 3) for k in range(1, count)
        ]
        end = Fraction(1, 2 if rule == "trapezoid" else 3)
        return [(Fraction(k), Fraction(it)) for k, it in enumerate((end, *inner, end))]
    offset = Fraction({"left": 0, "midpoint": 1, "right": 2}[rule], 2)
    return [(k + offset, Fraction(1)) for k in range(count)]


def _make_sum(rule: str, count: int, function: Function, interval: nodes.Interval) -> Expression:
    step = fill_template(r"\frac{b-a}{n}", a=interval.low, b=interval.high, n=nodes.Constant(count))
    terms = (
        nodes.Product(
            (
                nodes.Constant(weight),
                function.substitute_point(
                    fill_template("a+kh", a=interval.low, k=nodes.Constant(position), h=step)
                ),
            )
        )
        for position, weight in _list_weights(rule, count)
    )
    return nodes.Product((step, nodes.Sum(tuple(terms))))


def _read_integral(statement: Statement) -> tuple[Function, nodes.Interval] | None:
    node = nodes.get_default_parse(get_value(statement))
    if not (isinstance(node, nodes.Integral) and node.bounds):
        return None
    return Function(node.body, node.variable), nodes.Interval(
        node.bounds[0], node.bounds[1], True, True
    )


def generate_claims(question: Question) -> Iterator[Claim]:
    rules = find_mentioned(question, _RULES)
    count = take_count(question, _PIECES, "n") or take_count(question, "ordinates") - 1
    steps = [*question.take_values("h"), *question.take_values("Δx")]
    is_single = count < 0 and not steps and not question.mentions("composite|riemann")
    if not (found := question.take_first(_read_integral)):
        function = question.take_function()
        interval = question.take_interval(function.variable) if function else None
        found = (function, interval) if function and interval else None
    if len(rules) != 1 or not found or question.mentions("error"):
        return
    (rule,), (function, interval) = rules, found
    width = nodes.make_difference(interval.high, interval.low)

    def compute_expected(evaluator: Evaluator) -> list[Expression]:
        total = (
            round(evaluate_float(nodes.Quotient(width, steps[0]), evaluator))
            if steps
            else 1
            if is_single
            else count
        )
        # Some books count the parabolas of Simpson's rule, and not the subintervals.
        counts = (
            [total] * (total % 2 == 0) + [2 * total] * (not steps) if rule == "simpson" else [total]
        )
        return [
            _make_sum(rule, it, function, interval) for it in counts if 0 < it <= _MAX_PIECE_COUNT
        ]

    yield from claim_estimate(question, "the approximation", compute_expected)


TASK = define_task(
    "quadrature",
    "A Riemann sum, or the midpoint, trapezoidal or Simpson approximation of an integral.",
    {
        "en": r"riemann|mid-?point|mid-ordinate|trapez\w+|simpson(?:'s)?|(?:left"
        r"|right)[- ](?:hand|endpoints?|sum)",
        "de": r"simpsonregel|mittelpunktsregel",
        "fr": r"trapèzes",
        "es": r"trapecios?|punto medio",
        "zh": r"梯形公式|辛普森",
    },
    generate_claims,
    [
        Example("Left Riemann sum of $f(x)=x^2$ on $[0,4]$ with 4 subintervals", ["14"], ["30"]),
        Example(
            r"Use the trapezoidal rule with $n=4$ to approximate $\int_0^2x^2\,dx$.",
            ["2.75"],
            ["2.67"],
        ),
        Example(r"Simpson's rule with $h=1$ for $\int_0^2x^4\,dx$", ["$20/3$"], ["$32/5$"]),
    ],
    known_words="|".join(
        [
            *_RULES.values(),
            r"rule|sum|approximat\w+|estimate|us(?:e|ing)|area|under|composite|integral"
            r"|step|size|width",
        ]
    ),
)
