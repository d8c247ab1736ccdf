"""Tangent and normal lines, linearizations, and the estimates that they give."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import DomainError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_estimate, claim_value, format_subject
from flashgen.checker.toolkit.calculus.curves import (
    Curve,
    Line,
    X,
    claim_line,
    make_explicit_curve,
    take_curve,
)
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task, get_value
from flashgen.checker.toolkit.calculus.vocabulary import SLOPE

_NORMAL = r"normale?|normalen|法线"


def _read_estimated(statement: Statement) -> Expression | None:
    value = get_value(statement)
    is_operation = isinstance(value, nodes.Call | nodes.Power | nodes.Quotient)
    is_closed = not collect_names(*nodes.get_children(value))
    return (
        value
        if not statement.operators
        and is_operation
        and is_closed
        and any(isinstance(it, nodes.Number) for it in nodes.walk(value))
        else None
    )


def _take_center(question: Question, variable: str) -> Expression | None:
    centers = [*question.take_values("a"), *question.take_values(f"{variable}_0")]
    return centers[0] if centers else question.take_point(variable)


def _make_linearization(function: Function, center: Expression, x: Expression) -> Expression:
    value, slope = (
        function.substitute_point(center),
        function.differentiate().substitute_point(center),
    )
    return fill_template(r"v+m\cdot(x-a)", v=value, m=slope, x=x, a=center)


def _claim_estimate(question: Question, target: Expression) -> Iterator[Claim]:
    """Without a function, it is the outer operation of `target`, and the center is nearby."""
    function = question.take_function()
    children = nodes.get_children(target)
    is_reciprocal = isinstance(target, nodes.Quotient) or children[0] == nodes.Symbol("e")
    index = int(is_reciprocal)
    outer = nodes.replace_children(target, (*children[:index], X, *children[index + 1 :]))
    argument, own = children[index], Function(outer, "x")
    variable = function.variable if function else "x"
    point = _take_center(question, variable)
    if function and (
        point is None
        or (
            collect_names(target) != {function.name}
            and substitute(function.body, {variable: X}) != outer
        )
    ):
        return

    def compute_expected(evaluator: Evaluator) -> list[Expression]:
        if point:
            return [_make_linearization(function or own, point, argument)]
        value = evaluate_float(argument, evaluator)
        if isinstance(target, nodes.Call) and target.function in ("sqrt", "root"):
            degree = evaluate_float(children[1], evaluator) if children[1:] else 2
            if degree < 1:
                return []
            value = round(abs(value) ** (1 / degree)) ** degree
        center = nodes.make_integer(round(value))
        is_simple = evaluate_float(own.substitute_point(center), evaluator) * 1000 % 1 == 0
        return [_make_linearization(own, center, argument)] * (is_simple and abs(value) < 1e6)

    yield from claim_estimate(question, "the linear estimate", compute_expected)


def _compute_tangent(curve: Curve, evaluator: Evaluator) -> Line:
    if curve.residual and abs(evaluate_float(curve.apply_point(curve.residual), evaluator)) > 1e-9:
        raise DomainError("the point is not on the curve")
    x, y, slope = (
        evaluate_float(curve.apply_point(it), evaluator)
        for it in (curve.x, curve.y, curve.differentiate())
    )
    return Line(x, y, 1, slope)


def generate_claims(question: Question) -> Iterator[Claim]:
    if question.take_match(r"(?:estimate|approximate)\b") or question.mentions("approximation"):
        values = (
            it
            for it in question.unread
            if not question.passage.split_at(it)[0].endswith(("at ", "near "))
        )
        if statement := next((it for it in values if _read_estimated(it)), None):
            question.mark_read(statement)
            yield from _claim_estimate(question, get_value(statement))
            return
    if question.mentions("through|from the|parallel|perpendicular"):
        return
    curve = take_curve(question)
    if not curve and (function := question.take_function()):
        point = _take_center(question, function.variable)
        curve = make_explicit_curve(function, point) if point else None
    if not curve or not curve.point:
        return
    is_normal = question.mentions(_NORMAL)
    if is_normal and question.mentions(r"tangent\w*"):
        return
    if question.mentions(SLOPE) and not question.mentions("equation|intercept"):
        if is_normal:
            yield from claim_value(
                question,
                lambda _: fill_template(("-1/m"), m=curve.apply_point(curve.differentiate())),
                format_subject("the slope of the normal"),
                SLOPE,
            )
        return

    def compute_expected(evaluator: Evaluator) -> list[Line]:
        tangent = _compute_tangent(curve, evaluator)
        return [tangent.make_perpendicular() if is_normal else tangent]

    variable = curve.x.name if isinstance(curve.x, nodes.Symbol) else "x"
    yield from claim_line(
        question, compute_expected, f"the {'normal' if is_normal else 'tangent'} line", variable
    )


TASK = define_task(
    "tangent-line",
    "The tangent or normal line of a curve, a linearization, or the estimate that it gives.",
    {
        "en": r"tangent|normal (?:line|to)|lineari[sz]\w+|linear approximation|differentials",
        "de": r"tangente\w*|normalen?",
        "fr": r"approximation affine",
        "es": r"recta normal|aproximación lineal",
        "zh": r"切线|法线",
    },
    generate_claims,
    [
        Example(
            "Tangent line to $y=x^2$ at $x=3$",
            ["$y=6x-9$", "$y-9=6(x-3)$", "$6x-y=9$"],
            ["$y=6x+9$"],
        ),
        Example(
            "Equation of the normal to $y=x^2$ at $(1,1)$", [r"$y=-\frac12x+\frac32$"], ["$y=2x-1$"]
        ),
        Example("Find the tangent to $x^2+y^2=25$ at $(3,4)$.", ["$3x+4y=25$"], ["$4x+3y=24$"]),
        Example("Tangent to $x=t^2$, $y=t^3$ at $t=2$", ["$y=3x-4$"], ["$y=12x-40$"]),
        Example(r"Linearization of $f(x)=\ln x$ at $a=1$", ["$L(x)=x-1$"], ["$L(x)=x$"]),
        Example(
            r"Use a linear approximation to estimate $\sqrt[3]{28}$.",
            [r"$3+\frac1{27}$", r"$\approx3.037$"],
            ["$3.111$"],
        ),
    ],
    known_words=rf"line|normal|{SLOPE}|approximation|use|near|around|circle|ellipse|parabola|recta"
    r"|droite|intercept form|parametric",
)
