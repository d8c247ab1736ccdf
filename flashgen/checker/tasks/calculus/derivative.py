"""A derivative asked for in words, or that of an implicit or a parametric curve."""

from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.roots import convert_to_float
from flashgen.algebra.sets import make_set_evaluator
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    claim_value,
    find_notation_ambiguity,
    format_subject,
    make_claim,
)
from flashgen.checker.toolkit.calculus.curves import Curve, iterate_branches, take_curve
from flashgen.checker.toolkit.calculus.graph import Graph, are_close, evaluate_float
from flashgen.checker.toolkit.calculus.points import (
    Point,
    compare_points,
    list_statements,
    read_points,
)
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    get_value,
    match_statements,
    take_order,
)
from flashgen.checker.toolkit.calculus.segments import remove_reasons
from flashgen.checker.toolkit.calculus.vocabulary import SLOPE
from flashgen.checker.toolkit.wording import is_bare_request

_SAMPLE_ORDER = 3  # at which a formula for the nth derivative is tested
_MAX_NESTED_ORDER = 4
_HIGH_ORDER_RULES = {
    "sin": r"k^n \sin(u + n\pi/2)",
    "cos": r"k^n \cos(u + n\pi/2)",
    "exp": "k^n e^u",
}


def _read_notation(statement: Statement) -> tuple[str, int, str, Expression | None] | None:
    """Read `y''`, `dy/dx` or `f'(2)` as the name, the order, the variable and the point."""
    node = nodes.get_default_parse(statement.operands[0])
    order, variable, point = 0, "", None
    if not is_bare_request(statement):
        return None
    if isinstance(node, nodes.Substitution) and len(node.bounds) == 1:
        point = node.bounds[0]
        node = node.body
    if isinstance(node, nodes.Call) and node.derivative_order:
        is_general = isinstance(node.operands[0], nodes.Symbol) and collect_names(*node.operands)
        return node.function, node.derivative_order, "", None if is_general else node.operands[0]
    while isinstance(node, nodes.Prime | nodes.Derivative):
        if variable and variable != getattr(node, "variable", ""):
            return None
        variable = getattr(node, "variable", "")
        node, order = nodes.get_children(node)[0], order + 1
    return (node.name, order, variable, point) if order and isinstance(node, nodes.Symbol) else None


def _claim_on_curve(question: Question, curve: Curve, order: int) -> Iterator[Claim]:
    """A formula for an implicit curve need only hold on the curve, and on one branch of it."""
    if not (result := find_result(question.model, SLOPE)):
        return
    claim = make_value_claim(
        question.model, lambda _: curve.apply_point(curve.differentiate(order)),
        format_subject("the derivative"), result, question.context,
    )  # fmt: skip

    def is_derivative(evaluator: Evaluator) -> bool:
        try:
            return are_close(
                *(
                    evaluate_float(it, evaluator)
                    for it in (curve.differentiate(order), result.expression)
                )
            )
        except DomainError:
            return False

    def decide_on_curve(budget: Budget) -> Decision:
        decision = claim.proposition(budget)
        if not (isinstance(decision, Refuted) and curve.residual) or curve.point:
            return decision
        evaluator = make_set_evaluator(question.context, budget)
        agreements = [
            any(map(is_derivative, it)) for it in iterate_branches(curve.residual, evaluator)
        ]
        if len(agreements) < 2 or len(set(agreements)) > 1:
            raise EvaluationError("too few points of the curve were found")
        return Verified("the sides agree at points of the curve") if agreements[0] else decision

    yield replace(
        claim,
        proposition=decide_on_curve,
        ambiguity=claim.ambiguity or find_notation_ambiguity(result),
    )


def _claim_on_domain(question: Question) -> Iterator[Claim]:
    """Read a derivative in symbols, followed by a condition such as `x > 0`."""
    question.take_assumptions()
    function = question.take_function() if question.context.assumptions else None
    if (
        function
        and not function.name
        and isinstance(nodes.get_default_parse(function.body), nodes.Derivative)
    ):
        yield from claim_value(question, function.body, function.text)


def _claim_points_with_slope(
    question: Question, function: Function, slope: Expression
) -> Iterator[Claim]:
    stated = read_points(question, remove_reasons(question.model.answer), function, "x")

    def decide_answer(evaluator: Evaluator) -> Decision:
        graph = Graph(function, evaluator)
        gap = Graph(
            function.replace_body(nodes.make_difference(graph.derivative.body, slope)), evaluator
        )
        values = ((x, graph.evaluate(x)) for x in gap.zeros if graph.is_complete)
        points = [
            Point(convert_to_float(x), convert_to_float(y), False)
            for x, y in values
            if y is not None
        ]
        if not points:
            raise EvaluationError("no such point was found")
        return compare_points(stated, points, evaluator)

    if stated and question.mentions("where|which|point"):
        yield make_claim(question, decide_answer, "the point", list_statements(stated))


def _claim_high_order(question: Question, order: int) -> Iterator[Claim]:
    """Only the sine, cosine or exponential of a linear function has a closed form here."""
    function = question.take_function()
    body = nodes.get_default_parse(function.body) if function else nodes.ZERO
    if isinstance(body, nodes.Power) and body.base == nodes.Symbol("e"):
        body = nodes.Call("exp", (body.exponent,))
    if function and isinstance(body, nodes.Call) and body.function in _HIGH_ORDER_RULES:
        inner = function.replace_body(body.operands[0])
        if nodes.get_degree(inner.body) == 1 and not nodes.contains_node(
            inner.body, nodes.Quotient
        ):
            slope = nodes.make_difference(
                inner.substitute_point(nodes.ONE), inner.substitute_point(nodes.ZERO)
            )
            goal = fill_template(
                _HIGH_ORDER_RULES[body.function], u=inner.body, k=slope, n=nodes.make_integer(order)
            )
            yield from claim_value(question, goal, format_subject("the derivative", function.text))


def generate_claims(question: Question) -> Iterator[Claim]:
    notations = question.take_all(_read_notation)
    letter = match_statements(question.passage, lambda it: it.text == "n")
    is_general = question.take_match(rf"(?:n|{letter})-?th\b")
    order, variable = take_order(question) or 1, question.take_variable()
    name, point = "", None
    if len(notations) > 1 or question.mentions("average|secant"):
        return
    if notations:
        name, order, variable, point = notations[0]
    elif not question.mentions(f"{SLOPE}|{_WORDS}"):
        yield from _claim_on_domain(question)
        return
    if order > _MAX_NESTED_ORDER:
        yield from _claim_high_order(question, order)
        return
    if curve := take_curve(question):
        question.take_assumptions()
        if (
            name in ("", "y")
            and variable in ("", "x")
            and not point
            and (curve.point or not question.mentions("gradient"))
        ):
            yield from _claim_on_curve(question, curve, order)
        return
    function = question.take_function(variable)
    if not function or nodes.contains_node(function.body, (nodes.Derivative, nodes.Prime)):
        return
    if marginal := question.passage.search(r"marginal (?P<kind>\w)"):
        if function.name.lower() != marginal.get_words("kind") or function.name == "p":
            return
    elif slope := question.take_match(rf"(?:{SLOPE})(?: is| of| equal to)? {{value}}\W*\Z"):
        if not collect_names(value := get_value(slope["value"])):
            yield from _claim_points_with_slope(question, function, value)
        return
    if name not in ("", function.name) or (
        (question.mentions("gradient") and len(collect_names(function.body)) > 1)
        or (question.mentions(f"{SLOPE}|direction") and {"x", "y"} <= collect_names(function.body))
    ):
        return
    if is_general:
        order = _SAMPLE_ORDER
        question.context = question.context.define({"n": nodes.make_integer(order)})
        if "n" in collect_names(function.body):
            return
    derivative = function.differentiate(order)
    point = point or question.take_point(function.variable)
    question.take_assumptions()
    goal = derivative.substitute_point(point) if point else derivative.body
    if point or not question.mentions("tangent|" + SLOPE) or not question.mentions("line"):
        yield from claim_value(
            question, goal, format_subject("the derivative", function.text), SLOPE * bool(point)
        )


_WORDS = (
    r"derivatives?|differentiate|rate of change|marginal|ableitung|leite|dérivée|dérive[rz]"
    r"|derivada|derivar?"
    r"|导数|求导"
)

TASK = define_task(
    "derivative",
    "The derivative of a function or of an implicit or parametric curve, or its slope at a point.",
    {
        "en": r"derivatives?|differentiate|marginal(?= cost| revenue| profit)|slope|gradient"
        r"|(?:instantaneous )?rate of change"
        r"|[fghy]'+|d\}?(?:\^2|²)? ?[a-z]",
        "de": r"ableitung|leite|steigung",
        "fr": r"dérivée|dérive[rz]|pente",
        "es": r"derivada|derivar?|pendiente",
        "zh": r"导数|求导|斜率",
    },
    generate_claims,
    [
        Example(r"Differentiate $y=x\sin x$.", [r"$y'=\sin x+x\cos x$"], [r"$y'=\cos x$"]),
        Example(
            "The nth derivative of $1/x$",
            [r"$\frac{(-1)^nn!}{x^{n+1}}$"],
            [r"$\frac{n!}{x^{n+1}}$"],
        ),
        Example("Which function has derivative $4x$?", not_refuted=["$2x^2$"]),
        Example(r"The 43rd derivative of $\sin x$", [r"$-\cos x$"], [r"$\cos x$"]),
        Example("second derivative of x^4", ["12x^2"], ["4x^3"]),
        Example("What is the slope of $y=x^3$ at $x=2$?", ["12"], ["8"]),
        Example("Derivative of $x^2t^3$ with respect to $t$", ["$3x^2t^2$"], ["$2xt^3$"]),
        Example(r"Find $\frac{dy}{dx}$ if $xy=4$.", ["$-y/x$", "$-4/x^2$"], ["$y/x$"]),
        Example("$x^2+y^2=4$. Find $y''$.", ["$-4/y^3$"], ["$-1/y$"]),
        Example("Slope of $x^2+4y^2=8$ at $(2,1)$", ["$-1/2$"], ["$-2$"]),
        Example(r"$x=\cos t$, $y=\sin t$. Find $d^2y/dx^2$.", [r"$-\csc^3t$"], [r"$\csc^2t$"]),
        Example(r"Slope of $r=\theta$ at $\theta=\pi$", [r"$\pi$"], ["1"]),
        Example("Where does $y=x^3$ have slope 12?", [r"$x=\pm2$"], ["$x=4$"]),
        Example("$C(q)=50+q^2$. Marginal cost at $q=4$?", ["8"], ["66"]),
        Example("Which rule gives the derivative of $xe^x$?", not_refuted=["It has 2 terms."]),
    ],
    known_words=r"tangent\w*|line|order(?! of)|ab|implicit\w*|parametric\w*|passes through|circle"
    r"|ellipse|polar|cardioid|cycloid|cost|revenue|profit|items|producing|production|level",
)
