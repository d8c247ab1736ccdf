"""Motion on a line, from a formula for the position, the velocity or the acceleration."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.roots import convert_to_float
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    Quantity,
    claim_number,
    claim_quantities,
    make_claim,
)
from flashgen.checker.toolkit.calculus.graph import Graph
from flashgen.checker.toolkit.calculus.points import (
    Point,
    compare_points,
    list_statements,
    read_points,
)
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task
from flashgen.checker.toolkit.calculus.segments import remove_reasons

_LABELS = {
    "velocity": r"velocity|geschwindigkeit|vitesse|velocidad|(?<!加)速度",
    "acceleration": r"acceleration|beschleunigung|accélération|aceleración|加速度",
    "speed": r"speed",
    "distance": r"distance",
    "displacement": r"displacement",
}
_ORDERS = {"s": 0, "x": 0, "v": 1, "a": 2}
_REST = r"at rest|stops?|stationary|velocity (?:is )?zero|changes? direction"


def _measure_distance(
    velocity: Function, interval: nodes.Interval, evaluator: Evaluator
) -> Expression:
    turns = map(nodes.Constant, Graph(velocity, evaluator, interval).zeros)
    ends = pairwise([interval.low, *turns, interval.high])
    return nodes.Sum(
        tuple(nodes.Call("abs", (nodes.Integral(velocity.body, "t", it),)) for it in ends)
    )


def _read_request(statement: Statement) -> tuple[int, Expression] | None:
    """Read `v(2)` or `s(t)` as the order of the derivative and the time."""
    head = statement.operands[0]
    is_known = (
        isinstance(head, nodes.Call) and head.function in _ORDERS and not head.derivative_order
    )
    return (
        (_ORDERS[head.function], head.operands[0])
        if isinstance(head, nodes.Call) and is_known and not statement.operators
        else None
    )


def _read_initial_value(statement: Statement) -> tuple[int, Expression] | None:
    match statement.clause.expression:
        case nodes.Relation((nodes.Call(name, (nodes.ZERO,), 0), value), ("=",)) if name in _ORDERS:
            return _ORDERS[name], nodes.strip_unit(value)
    return None


def _claim_integral(
    question: Question,
    function: Function,
    initial: Mapping[int, Expression],
    requests: Sequence[tuple[int, Expression]],
) -> Iterator[Claim]:
    """Integrate an acceleration or a velocity from its `initial` values, by Cauchy's formula."""
    given, named = (
        _ORDERS.get(function.name, 0),
        question.passage.search(r"(?:find|what is) (?:the|its) (?P<name>velocity|position)"),
    )
    if named and not requests:
        requests = [
            (
                int(named.get_words("name") == "velocity"),
                question.take_point("t") or function.symbol,
            )
        ]
    if (
        len(requests) != 1
        or function.variable != "t"
        or not initial.keys() >= set(range(requests[0][0], given))
    ):
        return
    ((order, time),) = requests
    if order < given:
        is_twice = given - order == 2
        body = substitute(function.body, {"t": nodes.Symbol("τ")})
        kernel = fill_template("(T - τ) f" if is_twice else "f", T=time, f=body)
        start = (
            fill_template("s + v T", s=initial[0], v=initial[1], T=time)
            if is_twice
            else initial[order]
        )
        goal = nodes.Sum((start, nodes.Integral(kernel, "τ", (nodes.ZERO, time))))
        yield from claim_number(question, "the result", lambda _: [goal])


def generate_claims(question: Question) -> Iterator[Claim]:
    initial = dict(question.take_all(_read_initial_value))
    requests = question.take_all(_read_request) if initial else []
    function = question.take_function()
    if function and initial:
        yield from _claim_integral(question, function, initial, requests)
    elif function:
        yield from _claim_derived(question, function)


def _claim_derived(question: Question, function: Function) -> Iterator[Claim]:
    if function.variable != "t" or function.name not in (*"sxyhv",) or question.mentions("average"):
        return
    is_velocity = function.name == "v"
    interval = question.take_interval("t")
    time = nodes.ZERO if question.take_match("initial") else question.take_point("t")
    if not time and (match := question.take_match(r"after {time}")):
        time = nodes.strip_unit(match["time"].operands[-1])

    def get_velocity(evaluator: Evaluator) -> Function:
        graph = Graph(function, evaluator)
        return function.replace_body((graph if is_velocity else graph.derivative).body)

    def check_rest(evaluator: Evaluator) -> Decision:
        graph = Graph(get_velocity(evaluator), evaluator, interval)
        points = [
            Point(
                convert_to_float(t),
                0,
                t > 0 and graph.is_complete and not question.mentions("first|direction"),
            )
            for t in graph.zeros
        ]
        return compare_points(stated, points, evaluator, has_values=False)

    if question.mentions(_REST):
        stated = read_points(question, remove_reasons(question.model.answer), function, "x")
        if (
            stated
            and question.mentions("when|times?")
            and not question.mentions(_LABELS["acceleration"])
        ):
            yield make_claim(question, check_rest, "the time", list_statements(stated))
        return

    def make_quantity(name: str) -> Quantity:
        def compute_expected(evaluator: Evaluator) -> list[Expression]:
            velocity = get_velocity(evaluator)
            if name in ("distance", "displacement"):
                if not interval or time or interval.high == nodes.INFINITY:
                    return []
                return [
                    _measure_distance(velocity, interval, evaluator)
                    if name == "distance"
                    else velocity.integrate(interval)
                ]
            rate = velocity.differentiate(int(name == "acceleration"))
            value = rate.substitute_point(time) if time else rate.body
            return [nodes.Call("abs", (value,)) if name == "speed" else value]

        return Quantity(
            f"the {name}", _LABELS[name], compute_expected, [name[0]] if name[0] in "va" else []
        )

    given = "velocity" if is_velocity else "displacement"
    asked = [name for name, it in _LABELS.items() if name != given and question.mentions(it)]
    if not question.passage.search(r"\bwhen (?:is|does|it|the|its)|what time|how (?:long|high)"):
        yield from claim_quantities(question, list(map(make_quantity, asked)))


TASK = define_task(
    "motion",
    "The velocity, acceleration, distance or times of rest of a motion given by a formula.",
    {
        "en": r"velocity|acceleration|speed|displacement|distance|at rest|[av]\(t\)",
        "de": r"geschwindigkeit|beschleunigung",
        "fr": r"vitesse|accélération",
        "es": r"velocidad|aceleración",
        "zh": r"速度",
    },
    generate_claims,
    [
        Example(
            "A particle has position $s(t)=t^3-6t$. Find its velocity and acceleration at $t=2$.",
            ["$v=6$, $a=12$"],
            ["$v=6$, $a=6$"],
        ),
        Example(
            "$s(t)=t^3-6t^2+9t$. When is the particle at rest?", ["$t=1$ and $t=3$"], ["$t=2$"]
        ),
        Example("$a(t)=2t$, $v(0)=1$, $s(0)=4$. Find $s(3)$.", ["16"], ["13"]),
        Example("The velocity is $v(t)=2t-2$. Find the total distance on $[0,3]$.", ["5"], ["3"]),
    ],
    known_words=rf"{_REST}|position|particle|object|body|ball|height|moves?|moving|along|line"
    r"|straight"
    r"|times?|seconds?|met(?:er|re)s|feet|total|travell?ed|instantaneous",
)
