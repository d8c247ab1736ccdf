"""Applications of the integral: areas, solids of revolution, arc lengths and averages."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.roots import convert_to_float
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_number, find_mentioned
from flashgen.checker.toolkit.calculus.graph import Graph, evaluate_float
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task, get_value
from flashgen.checker.toolkit.differentiation import differentiate

_GOALS = {
    "surface area": r"surface area|area of the surface|mantelfläche",
    "volume": r"volume|volumen|体积",
    "arc length": r"(?:arc ?)?length|bogenlänge|longueur|longitud|弧长",
    "root mean square": r"rms|root[- ]mean[- ]square",
    "average value": r"(?:average|avg|mean) value|mittelwert|valeur moyenne|valor (?:medio"
    r"|promedio)"
    r"|平均值",
    "area": r"area|fläche\w*|aire|área|面积",
}
_AXIS = (
    r"(?:the |die |der |l'axe des |(?:d?el )?eje )?(?:{axis}|(?P<letter>[xy]))"
    r"(?:[- ]?(?:axis|achse|轴)|(?<=eje .)|(?<=des .))"
)
# The area of a cross-section whose side or diameter is f - g.
_SECTIONS = {
    r"semicirc\w+": r"\pi\cdot(f-g)^2/8",
    r"equilateral": r"\sqrt{3}(f-g)^2/4",
    r"squares?": "(f-g)^2",
}
_ROTATION = r"(?:about|around|um|autour de|alrededor|绕) ?"


class _Region(Struct, frozen=True):
    """The region between two graphs. `edges` are the values of the variable that bound it."""

    first: Function
    second: Expression
    edges: Sequence[Expression]
    interval: nodes.Interval | None
    is_positive: bool

    def list_partitions(self, evaluator: Evaluator) -> list[list[Expression]]:
        """Return each possible range of the variable, split where the graphs cross."""
        interval = self.interval
        gap = self.first.replace_body(nodes.make_difference(self.first.body, self.second))
        if not interval and len(self.edges) == 2:
            low, high = sorted(self.edges, key=lambda it: evaluate_float(it, evaluator))
            interval = nodes.Interval(low, high, True, True)
        graph = Graph(gap, evaluator, interval).require_complete()
        zeros: dict[float, Expression] = {
            convert_to_float(x): nodes.Constant(x)
            for x in graph.zeros
            if x >= 0 or not self.is_positive
        }
        if interval:
            low_end, high_end = map(convert_to_float, (graph.low, graph.high))
            return [
                [
                    interval.low,
                    *(it for x, it in zeros.items() if low_end < x < high_end),
                    interval.high,
                ]
            ]
        if not self.edges:
            partitions = [[*zeros.values()]] if len(zeros) > 1 else []
            return partitions + [[nodes.ZERO, *zeros.values()]] * (self.is_positive and bool(zeros))
        edge = evaluate_float(self.edges[0], evaluator)
        below, above = (
            [it for x, it in zeros.items() if sign * (x - edge) > 1e-9] for sign in (-1, 1)
        )
        sides = [
            [*below[-1:], self.edges[0]],
            [self.edges[0], *above[:1]],
            [*below, self.edges[0], *above],
        ]
        return [it for it in sides if len(it) > 1]

    def integrate_pieces(
        self, template: str, partition: list[Expression], axis: Expression = nodes.ZERO
    ) -> Expression:
        """Add the magnitudes of the integrals of `template` over the pieces of `partition`."""
        body = fill_template(
            template, f=self.first.body, g=self.second, x=self.first.symbol, k=axis
        )
        pieces = (nodes.Integral(body, self.first.variable, it) for it in pairwise(partition))
        return nodes.Sum(tuple(nodes.Call("abs", (it,)) for it in pieces))


def _take_axis(question: Question, prefix: str = "") -> str:
    """Read "the x-axis" after `prefix`, and return its letter."""
    match = question.take_match(prefix + _AXIS)
    symbol = match and match.get("axis")
    return symbol.text.strip()[0] if symbol else match.get_words("letter") if match else ""


def _take_rotation(question: Question) -> tuple[str, Expression] | None:
    """Return the coordinate that is constant on the axis of rotation, and its value."""
    if letter := _take_axis(question, _ROTATION):
        return "y" if letter == "x" else "x", nodes.ZERO
    match = question.take_match(_ROTATION + r"(?:the (?:\w+ )?line )?{line}")
    head = match["line"].operands[0] if match and match["line"].operators == ("=",) else None
    return (
        (head.name, get_value(match["line"])) if match and isinstance(head, nodes.Symbol) else None
    )


def _take_region(
    question: Question, functions: list[Function], rotation_axis: str
) -> _Region | None:
    variable = functions[0].variable
    other = "x" if variable == "y" else "y"
    interval = question.take_interval(variable)
    edges, curves = (
        question.take_values(variable),
        [it.body for it in functions] + question.take_values(other),
    )
    letters = [_take_axis(question, r"(?<!about )(?<!around )(?<!the )") for _ in range(2)]
    is_cornered = bool(question.take_match("(?:coordinate )?axes|first quadrant"))
    edges += [nodes.ZERO] * (other in letters)
    if variable in letters and nodes.ZERO not in curves:
        curves.append(nodes.ZERO)
    is_open = (
        len(curves) == 1
        and rotation_axis == variable
        and not question.mentions("under|below|beneath")
    )
    if (
        is_open
        or len(curves) > 2
        or len(edges) > 2
        or (interval and edges)
        or any(it.variable != variable for it in functions)
    ):
        return None
    return _Region(functions[0], [*curves, nodes.ZERO][1], edges, interval, is_cornered)


def _compute_volumes(
    region: _Region, rotation: tuple[str, Expression], evaluator: Evaluator
) -> Iterator[Expression]:
    """Use shells or washers. A region on both sides of the axis is not supported."""
    name, axis = rotation
    is_shell = name == region.first.variable
    for partition in region.list_partitions(evaluator):
        low, high = (evaluate_float(partition[i], evaluator) for i in (0, -1))
        points = [low + (min(high, low + 100) - low) * (k + 0.5) / 8 for k in range(8)]
        radii = [region.first.symbol] if is_shell else [region.first.body, region.second]
        offsets = [
            [
                evaluate_float(
                    nodes.make_difference(it, axis), evaluator.bind({region.first.variable: x})
                )
                for it in radii
            ]
            for x in points
        ]
        is_crossing = (
            offsets[0][0] * offsets[-1][0] < 0 if is_shell else any(a * b < 0 for a, b in offsets)
        )
        if not is_crossing:
            template = r"2\pi\cdot(x-k)(f-g)" if is_shell else r"\pi\cdot((f-k)^2-(g-k)^2)"
            yield region.integrate_pieces(template, partition, axis)


def _make_speed(functions: Sequence[Function], evaluator: Evaluator) -> Function:
    """Return the length of the velocity of a graph, a polar curve or a parametric curve."""
    first = functions[0]
    parts = [differentiate(Graph(it, evaluator).body, it.variable) for it in functions]
    parts += [first.body if _is_polar(first) else nodes.ONE] * (len(parts) == 1)
    squares = tuple(nodes.Power(it, nodes.make_integer(2)) for it in parts)
    return first.replace_body(nodes.Call("sqrt", (nodes.Sum(squares),)))


def _is_polar(function: Function) -> bool:
    return function.name in ("r", "ρ") and function.variable in "θφϕt"


def _find_turn(function: Function, evaluator: Evaluator) -> nodes.Interval:
    """Return the angles over which a closed polar curve is traced once."""
    graph, pi = Graph(function, evaluator), evaluator.backend.get_constant("π")
    if not graph.has_period(2 * pi):
        raise EvaluationError("the curve is not closed")
    near, opposite = (
        evaluate_float(function.body, evaluator.bind({function.variable: x}))
        for x in (0.3, 0.3 + math.pi)
    )
    return nodes.Interval(
        nodes.ZERO, nodes.Constant(pi if abs(near + opposite) < 1e-9 else 2 * pi), True, True
    )


def _compute_on_curve(
    goal: str,
    functions: list[Function],
    interval: nodes.Interval | None,
    radius: Expression | None,
    is_petal: bool,
    evaluator: Evaluator,
) -> list[Expression]:
    first = functions[0]
    if is_petal:
        zeros = Graph(
            first, evaluator, nodes.Interval(nodes.ZERO, nodes.Number("7"), True, True)
        ).zeros
        if not isinstance(first.body, nodes.Call | nodes.Product) or len(zeros) < 2:
            return []
        interval = nodes.Interval(nodes.Constant(zeros[0]), nodes.Constant(zeros[1]), True, True)
    elif not interval and _is_polar(first):
        interval = _find_turn(first, evaluator)
        if goal == "area" and interval.high != nodes.Constant(evaluator.backend.get_constant("π")):
            signs = {Graph(first, evaluator).find_sign(k / 7) for k in range(44)}
            if {-1, 1} <= signs and not Graph(first, evaluator).has_period(
                evaluator.backend.get_constant("π")
            ):
                return []  # the curve has an inner loop
    elif not interval and goal in ("root mean square", "average value"):
        interval = nodes.Interval(
            nodes.ZERO, nodes.Constant(Graph(first, evaluator).find_period()), True, True
        )
    if not interval:
        return []
    width = nodes.make_difference(interval.high, interval.low)
    if goal == "average value":
        return [nodes.Quotient(first.integrate(interval), width)]
    square = first.replace_body(fill_template("f^2", f=first.body)).integrate(interval)
    if goal in ("root mean square", "area"):
        return [fill_template("s/2" if goal == "area" else r"\sqrt{s/w}", s=square, w=width)]
    speed = _make_speed(functions, evaluator)
    if radius:
        speed = speed.replace_body(fill_template(r"2\pi\cdot|r|v", r=radius, v=speed.body))
    return [speed.integrate(interval)]


def generate_claims(question: Question) -> Iterator[Claim]:
    goals = find_mentioned(question, _GOALS)
    if (
        not goals
        or (len(goals) > 1 and goals != ["surface area", "area"])
        or question.mentions("theorem")
    ):
        return
    goal, rotation = goals[0], _take_rotation(question)
    functions = question.take_functions()
    section = next((it for words, it in _SECTIONS.items() if question.mentions(words)), "")
    if (
        section
        and not rotation
        and question.take_match(rf"cross[- ]sections?(?: \w+){{0,2}} perpendicular to {_AXIS}")
    ):
        is_over_x = (
            functions
            and functions[0].variable == "x"
            and not re.search(r"y\W*-axis", question.passage.text)
        )
        if is_over_x and (base := _take_region(question, functions, "")):
            yield from claim_number(
                question,
                "the volume",
                lambda it: [base.integrate_pieces(section, x) for x in base.list_partitions(it)],
            )
        return
    if not functions or bool(rotation) != (goal in ("volume", "surface area")):
        return
    first, name = functions[0], f"the {goal}"
    if goal in ("volume", "area") and not _is_polar(first):
        is_cartesian = first.variable in "xy" and all(
            it.name != it.variable and it.name not in ("z", "A", "V", "S") for it in functions
        )
        if not (
            is_cartesian
            and (region := _take_region(question, functions, rotation[0] if rotation else ""))
        ):
            return

        def compute_expected(evaluator: Evaluator) -> list[Expression]:
            if rotation:
                return [*_compute_volumes(region, rotation, evaluator)]
            partitions = region.list_partitions(evaluator)
            signed = [
                first.integrate(nodes.Interval(it[0], it[-1], True, True))
                for it in partitions
                if question.mentions("under|below|signed|net")
            ]
            return [region.integrate_pieces("f-g", it) for it in partitions] + signed

        yield from claim_number(question, name, compute_expected, _GOALS[goal])
        return
    is_parametric = [it.name for it in functions] in (["x", "y"], ["x", "y", "z"])
    if not (len(functions) == 1 or (is_parametric and goal in ("arc length", "surface area"))):
        return
    interval = question.take_interval(first.variable)
    if (
        question.take_match(r"(?:over|in) (?:one|a) (?:full |complete )?(?:period|cycle)")
        and not interval
    ):
        question.context = question.context.define(
            dict.fromkeys(collect_names(first.body) & {"ω"}, nodes.ONE)
        )
    elif not (interval or _is_polar(first)):
        return
    coordinates = {
        first.variable: first.symbol,
        "x" if first.variable == "y" else "y": first.body,
    } | {it.name: it.body for it in functions}
    if rotation and (_is_polar(first) or rotation[0] not in coordinates):
        return
    is_petal = not interval and bool(
        question.take_match(r"(?:one|a single|each|a) (?:petal|leaf|loop)")
    )
    radius = nodes.make_difference(coordinates[rotation[0]], rotation[1]) if rotation else None
    yield from claim_number(
        question,
        name,
        lambda it: _compute_on_curve(goal, functions, interval, radius, is_petal, it),
        _GOALS[goal],
    )


TASK = define_task(
    "area-and-volume",
    "The area between curves, a volume or surface of revolution, an arc length, or an"
    " average value.",
    {
        "en": r"area|volume|(?:arc ?)?length|(?:average|avg|mean) value|rms|root[- ]mean[- ]square",
        "de": r"fläche\w*|mantelfläche|volumen|bogenlänge|mittelwert",
        "fr": r"aire|longueur|valeur moyenne",
        "es": r"área|longitud|valor (?:medio|promedio)",
        "zh": r"面积|体积|弧长|平均值",
    },
    generate_claims,
    [
        Example("Find the area between $y=x$ and $y=x^3$.", ["$1/2$"], ["0", "$1/4$"]),
        Example("Area of the region bounded by $y=4-x^2$ and the $x$-axis", ["$32/3$"], ["$16/3$"]),
        Example(r"Area under $y=\sin x$ from $0$ to $\pi$", ["2"], ["1"]),
        Example(
            "The region bounded by $y=x^2$, $y=0$ and $x=2$ is rotated about the"
            " $y$-axis. Find the volume.",
            [r"$8\pi$"],
            [r"$32\pi/5$"],
        ),
        Example(
            "Volume when the region between $y=x$ and $y=x^2$ is revolved about $y=2$",
            [r"$8\pi/15$"],
            [r"$2\pi/15$"],
        ),
        Example(r"Arc length of $y=\frac23x^{3/2}$ on $[0,3]$", ["$14/3$"], ["$16/3$"]),
        Example(r"Length of the curve $x=\cos 2t$, $y=\sin 2t$, $0\le t\le1$", ["2"], ["1"]),
        Example(
            r"Surface area of $y=x$, $0\le x\le1$, rotated about the $x$-axis",
            [r"$\sqrt2\pi$"],
            [r"$\pi$"],
        ),
        Example(r"Area of one petal of $r=\sin3\theta$", [r"$\pi/12$"], [r"$\pi/4$"]),
        Example("Average value of $x^2$ on $[0,3]$", ["3"], ["9"]),
        Example(r"Area inside the polar curve $r=2\sin\theta$", [r"$\pi$"], [r"$2\pi$"]),
    ],
    known_words=r"region|bounded|enclosed|between|under|below|beneath|above|curves|graphs|lines?"
    r"|parabolas?|total|finite"
    r"|solid|revolution|rotat\w+|revolv\w+|obtained|generated|formed|resulting|surface"
    r"|set ?up|use|double integral|integral|rose|base|squares?|semicirc\w+|equilateral|triangles"
    r"|inside|polar"
    r"|cardioid|arc"
    r"|dis[ck]s?|washers?|shells?|cylindrical|parametric|zwischen|unter|eingeschlossen\w*"
    r"|rotationskörpers?|rotiert"
    r"|entre|sous|courbes|intérieure|cardioïde|bajo|curvas|región|limitada|encerrada|sólido|girar",
)
