"""The rate of one variable from the rate of another, which an equation relates to it."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task

_REQUEST = r"(?:find|what is|compute|calculate|determine) {goal}(?: when| at| if| given|[.?]|\Z)"


def _get_rate_name(node: Expression) -> str:
    """Return `x` for `dx/dt`, or else ""."""
    match node:
        case nodes.Derivative(nodes.Symbol(name), "t"):
            return name
    return ""


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    request = model.question.search(_REQUEST)
    if not request or not (goal_name := _get_rate_name(request["goal"].operands[0])):
        return
    rates: dict[str, Expression] = {}
    values: dict[str, Expression] = {}
    residuals: list[Expression] = []
    for statement in (it for it in model.question.statements if it is not request["goal"]):
        if statement.operators != ("=",):
            return
        head, value = statement.operands
        if collect_names(value) or not (_get_rate_name(head) or isinstance(head, nodes.Symbol)):
            residuals.append(nodes.make_difference(head, value))
        elif isinstance(head, nodes.Symbol):
            values[head.name] = value
        else:
            rates[_get_rate_name(head)] = value
    if len(residuals) != 1 or collect_names(*residuals) != {goal_name, *rates} or not rates:
        return

    match residuals[0]:  # no slope of `V - f(r)` depends on `V`
        case nodes.Sum((nodes.Symbol(name), other)) if name not in collect_names(other):
            values.setdefault(name, nodes.ZERO)

    def make_slope(name: str) -> Expression:
        slope: Expression = nodes.Derivative(residuals[0], name)
        for variable, value in values.items():
            slope = nodes.Substitution(slope, variable, (value,))
        return slope

    terms = tuple(nodes.Product((make_slope(name), rate), "·") for name, rate in rates.items())
    goal = nodes.Negation(nodes.Quotient(nodes.Sum(terms), make_slope(goal_name)))
    result = find_result(model, heads=[request["goal"].operands[0]])
    if result and rates.keys() <= values.keys():
        yield make_value_claim(model, goal, request["goal"].text, result, model.conventions)


TASK = Task(
    "linked-rates",
    "The rate `dy/dt` from an equation, a point and the rates of its other variables.",
    {"mul": "dt"},
    generate_claims,
    [
        Example(
            "If $y=x^2$ and $dx/dt=3$, find $dy/dt$ when $x=5$.", [r"$2x\cdot3=30$"], ["$2x=10$"]
        ),
        Example(
            r"$x^2+y^2=25$ and $\frac{dx}{dt}=8$. Find $\frac{dy}{dt}$ when $x=3$ and $y=4$.",
            ["$-6$"],
            ["$6$"],
        ),
    ],
)
