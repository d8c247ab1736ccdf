"""The value of a parameter that a condition on an integral, a limit or a function determines."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.printing import format_value
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_result
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import get_tolerance, make_claim
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import Question, define_task, get_value

# The order of the derivative that is zero at each kind of point.
_ORDERS = {
    r"root|zero": 0,
    r"m(?:ax|in)imum|extremum|(?:critical|stationary|turning) point|horizontal tangent": 1,
    r"inflection point|point of inflection": 2,
}


def _read_equation(statement: Statement) -> Expression | None:
    head = statement.operands[0]
    is_equation = statement.operators == ("=",) and isinstance(head, nodes.Binder) and head.bounds
    return nodes.make_difference(*statement.operands) if is_equation else None


def _take_residual(question: Question) -> Expression | None:
    """Return an expression that the condition makes zero."""
    for kind, order in _ORDERS.items():
        match = question.take_match(
            rf"(?:ha(?:s|ve) an? (?:local |relative )?(?:{kind}) at {{point}}"
            rf"|{{root}} (?:is )?an? (?:{kind}) of)"
        )
        if match and (function := question.take_function("x")):
            (point,) = match.get_all()
            is_abscissa = not point.operators or point.operands[0] == function.symbol
            is_smooth = not nodes.contains_node(function.body, (nodes.Call, nodes.Piecewise))
            value = function.differentiate(order).substitute_point(get_value(point))
            return value if is_abscissa and is_smooth else None
    return question.take_first(_read_equation)


def generate_claims(question: Question) -> Iterator[Claim]:
    residual = _take_residual(question)
    if not residual or len(names := collect_names(residual)) != 1:
        return
    (name,) = names
    question.take_assumptions()
    result = find_result(question.model, heads=[name], needs_label=True)
    if not result or collect_names(result.expression):
        return

    def decide_answer(evaluator: Evaluator) -> Decision:
        """A rounded value has a root within one unit in its last place."""
        for sign in (1, -1):
            value = nodes.choose_sign(result.expression, sign)
            margin = get_tolerance(value) or int(result.operator == "≈")
            points = (nodes.Sum((value, nodes.Constant(it))) for it in (-margin, margin))
            low, high = (
                evaluate_float(nodes.Substitution(residual, name, (it,)), evaluator)
                for it in points
            )
            if low * high > 1e-14:
                return Refuted(counterexample=f"the condition fails by {format_value(high)}")
        return Verified("the value was substituted")

    yield make_claim(question, decide_answer, "the parameter", [result.statement], result.location)


TASK = define_task(
    "parameter",
    "The parameter for which an integral or a limit has a value, or a function a root or extremum.",
    {"en": r"(?:such|so) that|for (?:what|which)|solve(?=.* for )"},
    generate_claims,
    [
        Example(r"Find $b>0$ such that $\int_0^b 2x\,dx=9$.", ["$b=3$"], ["$b=4.5$"]),
        Example(
            r"Solve $\int_1^a\frac1x\,dx=2$ for $a$.", ["$a=e^2$", r"$a\approx7.39$"], ["$a=2e$"]
        ),
        Example(r"For what $a$ is $\lim_{x\to0}\frac{\sin ax}{x}=3$?", ["$a=3$"], ["$a=1/3$"]),
        Example("Find $a$ so that $f(x)=x^2+ax$ has a minimum at $x=3$.", ["$a=-6$"], ["$a=6$"]),
        Example("For which $k$ is $x=2$ a root of $x^3-kx+2$?", ["$k=5$"], ["$k=3$"]),
    ],
    known_words="parameter",
)
