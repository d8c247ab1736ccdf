"""Plane curves given explicitly, implicitly or by a parameter, and lines in an answer."""

import math
import re
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.printing import format_value
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.calculus.answers import get_tolerance, make_claim
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import Function, Question, get_pair, get_value
from flashgen.checker.toolkit.differentiation import differentiate

X, Y = nodes.Symbol("x"), nodes.Symbol("y")


class Line(Struct, frozen=True):
    """The line through (`x`, `y`) in the direction (`run`, `rise`)."""

    x: float
    y: float
    run: float
    rise: float

    def make_perpendicular(self) -> "Line":
        return Line(self.x, self.y, -self.rise, self.run)


class Curve(Struct, frozen=True):
    """The points (`x`, `y`) as `variable` varies, or those at which `residual` is 0.

    `point` gives the values of the variables at the point that the question names, if any.
    """

    x: Expression
    y: Expression
    variable: str
    point: dict[str, Expression]
    residual: Expression | None = None

    def differentiate(self, order: int = 1) -> Expression:
        """Return a derivative of y by x. Raise EvaluationError."""
        result = self.y
        for _ in range(order):
            if self.residual:
                p, q, u, v = (
                    differentiate(it, name) for it in (self.residual, result) for name in "xy"
                )
                result = fill_template(r"u-\frac{vp}{q}", p=p, q=q, u=u, v=v)
            else:
                result = nodes.Quotient(
                    *(nodes.Derivative(it, self.variable) for it in (result, self.x))
                )
        return result

    def apply_point(self, node: Expression) -> Expression:
        for name, value in self.point.items():
            node = nodes.Substitution(node, name, (value,))
        return node


def read_residual(statement: Statement) -> Expression | None:
    """Return `left - right` of an equation in `x` and `y`."""
    is_equation = statement.operators == ("=",) and {"x", "y"} <= collect_names(*statement.operands)
    residual = nodes.make_difference(statement.operands[0], get_value(statement))
    return (
        residual
        if is_equation
        and not nodes.contains_node(residual, (nodes.Unparsed, nodes.Derivative, nodes.Prime))
        else None
    )


def take_curve(question: Question) -> Curve | None:
    """Read an implicit, a polar or a parametric curve, and the point on it."""

    def read_implicit(statement: Statement) -> Expression | None:
        head = statement.operands[0]
        is_function = isinstance(head, nodes.Call) and head.function in question.context.definitions
        is_explicit = (
            isinstance(head, nodes.Symbol)
            and head != X
            and "y" not in collect_names(get_value(statement))
        )
        is_surface = isinstance(head, nodes.Symbol) and head not in (X, Y)
        return None if is_function or is_explicit or is_surface else read_residual(statement)

    if residual := question.take_first(read_implicit):
        question.context = question.context.undefine("x", "y")
        pair = question.take_first(lambda it: get_pair(it.operands[-1]))
        values = pair or [*question.take_values("x"), *question.take_values("y")]
        if len(values) not in (0, 2):
            return None
        return Curve(X, Y, "x", dict(zip("xy", values, strict=False)), residual)
    heads = [
        it.operands[0] for it in question.unread if it.operators and collect_names(get_value(it))
    ]
    polar = [
        it
        for it in question.unread
        if it.operands[0] == nodes.Symbol("r") and it.operators == ("=",)
    ]
    if (
        polar
        and collect_names(get_value(polar[0])) == {"θ"}
        and re.search("slope|tangent|dy", question.passage.text.lower())
    ):
        question.mark_read(polar[0])
        x, y = (fill_template(f"r {it}(θ)", r=get_value(polar[0])) for it in ("cos", "sin"))
        question.context = question.context.undefine("θ")
        return Curve(x, y, "θ", dict(zip("θ", question.take_values("θ"), strict=False)))
    if not {"x", "y"} <= {
        it.function if isinstance(it, nodes.Call) else getattr(it, "name", "") for it in heads
    }:
        return None
    functions = {it.name: it for it in question.take_functions()}
    if functions.keys() != {"x", "y"} or functions["x"].variable != functions["y"].variable:
        return None
    variable = functions["x"].variable
    point = dict(zip([variable], question.take_values(variable), strict=False))
    return Curve(functions["x"].body, functions["y"].body, variable, point)


def make_explicit_curve(function: Function, point: Expression) -> Curve:
    return Curve(function.symbol, function.body, function.variable, {function.variable: point})


def iterate_branches(residual: Expression, evaluator: Evaluator) -> Iterator[list[Evaluator]]:
    """For several values of x, yield an evaluator at each point of the implicit curve."""
    for x in (0.375, -0.625, 1.25, 2.125, 3.625, -2.375, 6.5):
        at_x = evaluator.bind({"x": evaluator.backend.convert(x)})
        if zeros := roots.find_zeros(residual, "y", at_x):
            yield [at_x.bind({"y": y}) for y in zeros]


def claim_line(
    question: Question,
    compute: Callable[[Evaluator], Sequence[Line]],
    subject: str,
    variable: str = "x",
) -> Iterator[Claim]:
    """Claim that the answer's last equation of a line describes one of the computed lines."""

    def parse_statement(statement: Statement) -> Expression | None:
        head, value = statement.operands[0], get_value(statement)
        is_named = (
            isinstance(head, nodes.Call)
            and not head.derivative_order
            and head.function not in question.context.definitions
            and head.operands == (nodes.Symbol(variable),)
        )
        if not set(statement.operators) <= {"=", "≈"} or isinstance(value, nodes.Unparsed):
            return None
        if is_named or (not statement.operators and variable in collect_names(value)):
            head = Y
        residual = nodes.make_difference(head, value)
        names = collect_names(residual)
        is_line = (
            bool(names)
            and names <= {variable, "y"}
            and not nodes.contains_node(residual, (nodes.Prime, nodes.Derivative, nodes.Tuple))
        )
        return (
            residual
            if is_line and (statement.operators or not isinstance(value, nodes.Symbol))
            else None
        )

    found = {
        it: residual for it in question.model.answer.statements if (residual := parse_statement(it))
    }
    if not found:
        return
    statement = max(reversed(found), key=lambda it: len(collect_names(found[it])))
    residual = found[statement]

    def decide_answer(evaluator: Evaluator) -> Decision:
        def measure_residual(x: float, y: float) -> float:
            convert = evaluator.backend.convert
            return evaluate_float(residual, evaluator.bind({variable: convert(x), "y": convert(y)}))

        def is_described(line: Line) -> bool:
            length = math.hypot(line.run, line.rise) or 1
            run, rise = line.run / length, line.rise / length
            gaps = [measure_residual(line.x + k * run, line.y + k * rise) for k in (0, 1, -2)]
            scale = abs(measure_residual(line.x - rise, line.y + run) - gaps[0])
            tolerance = (
                1e-8 * scale * (1 + abs(line.x) + abs(line.y))
                + get_tolerance(residual) * (abs(line.x) + 3) * 0.5 * has_rounding
            )
            return scale > 0 and max(map(abs, gaps)) <= tolerance

        lines = compute(evaluator)
        if not lines:
            raise EvaluationError("the line can't be determined")
        line = lines[0]
        slope = line.rise / line.run if line.run else math.inf
        has_rounding = any(
            math.isfinite(it) and abs(it * 100 - round(it * 100)) > 1e-6
            for it in (slope, line.y - slope * line.x)
        )
        if any(map(is_described, lines)):
            return Verified("the line has the recomputed point and slope")
        point = f"({format_value(line.x)}, {format_value(line.y)})"
        return Refuted(
            counterexample=f"it should pass through {point} with slope {format_value(slope)}"
        )

    yield make_claim(question, decide_answer, subject, [statement])
