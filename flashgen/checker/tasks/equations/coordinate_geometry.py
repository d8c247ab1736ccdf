"""Points, lines and circles in the plane."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, get_parameters, substitute
from flashgen.algebra.errors import EvaluationError, Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Relation
from flashgen.algebra.implication import Inclusion, are_proportional, compare_equations
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.precision import has_decimals
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.goals import (
    Goal,
    find_wording_ambiguity,
    generate_goal_claims,
    read_point,
    select_asked,
)
from flashgen.checker.toolkit.equations.problem import is_algebraic

_SLOPE = r"slope(?!.intercept)(?<!point.slope)|gradient|steigung|pente|pendiente|斜率"
_CENTER = r"cent(?:er|re|ro)|mittelpunkt|圆心"
_MIDPOINT = r"mid-?point|mittelpunkt|milieu|punto medio|中点"
_DISTANCE = r"distance|length|abstand|distancia|距离"
_RADIUS = r"radius|rayon|radio|半径"
_PERPENDICULAR = r"perpendicular|senkrecht|perpendiculaire|垂直"
_CIRCLE = r"circle|kreis(?:es)?|cercle|circunferencia|圆"
_WORDS = (
    rf"{_SLOPE}|{_CENTER}|{_MIDPOINT}|{_DISTANCE}|{_RADIUS}|{_PERPENDICULAR}|{_CIRCLE}|parall\w+"
    r"|(?:slope|y|x)?.?intercept|point.slope|lines?|straight|segment|through|pass\w+|goes|joining"
    r"|between|from|at|points?|has|having|coordinates|standard|bisector|cent[er]+d|origin|gerade\w*"
    r"|durch|zwischen|punkte\w*|droite|par|passant|entre|recta|que|pasa|por|puntos|des|del|直线|过点?|和"
)
# The coefficients of `g(x² + y²) + ax + by + c`, from its values at six points.
_COEFFICIENTS = {"c": "o", "a": "(p-q)/2", "b": "(r-s)/2", "g": "(p+q)/2-o"}
_NODES = {"o": (0, 0), "p": (1, 0), "q": (-1, 0), "r": (0, 1), "s": (0, -1)}
_ORIGIN = nodes.Tuple((nodes.ZERO, nodes.ZERO))


def _read_equation(model: NoteModel, statement: Statement) -> Relation | None:
    """Read an equation in x and y, with `f(x)` for y."""
    left, right = statement.operands[0], statement.operands[-1]
    left = nodes.Symbol("y") if get_parameters(left) == ("x",) else left
    relation = nodes.make_relation(left, "=", right)
    is_planar = set() < collect_names(relation) <= {"x", "y"} and set(statement.operators) == {"="}
    return relation if is_planar and is_algebraic(relation, model.conventions) else None


def _interpolate_coefficients(equation: Relation) -> dict[str, Expression]:
    residual = nodes.make_difference(*equation.operands)
    values = {
        name: substitute(residual, dict(zip("xy", map(nodes.make_integer, point), strict=True)))
        for name, point in _NODES.items()
    }
    return {name: fill_template(template, **values) for name, template in _COEFFICIENTS.items()}


class _Figure:
    """The question's data. In a template, the points are (p, q) and (r, s), the given equation
    has the coefficients of `_COEFFICIENTS`, and m is a given slope or radius."""

    def __init__(self, model: NoteModel) -> None:
        self.points: list[nodes.Tuple] = [_ORIGIN] * ("origin" in model.question.words)
        self.equations: list[Relation] = []
        self.values: dict[str, Expression] = {}
        self.is_circle = bool(model.question.search(f"{_CIRCLE}|{_RADIUS}"))
        self.is_complete = True
        for statement in model.question.statements:
            last, before = statement.operands[-1], model.question.split_at(statement)[0]
            match = model.question.search(rf"(?:{_SLOPE}|{_RADIUS})(?: of| is|:)? ?{{value}}")
            if (point := read_point(last)) and not collect_names(point):
                self.points.append(point)
            elif equation := _read_equation(model, statement):
                self.equations.append(equation)
            elif collect_names(last) or isinstance(last, nodes.Unparsed):
                self.is_complete &= not statement.operators and len(statement.text) < 4
            elif match and match["value"] is statement:
                self.values["m"] = last
            elif before.rstrip().endswith("intercept") and "x-inter" not in model.question.words:
                self.points.append(nodes.Tuple((nodes.ZERO, last)))
            else:
                self.is_complete = False
        coordinates = [it for point in self.points for it in point.operands[:2]]
        self.values |= dict(zip("pqrs", coordinates, strict=False))
        self.values |= _interpolate_coefficients(self.equations[0]) if self.equations else {}
        self.shape = len(self.points), len(self.equations), "m" in self.values

    def build_value(self, template: str, budget: Budget) -> Expression:
        """Raise EvaluationError unless the given equation is that of a line or of a circle."""
        for equation in self.equations:
            general = "g*(x^2+y^2)+" * self.is_circle + "a*x+b*y+c"
            fitted = nodes.make_relation(fill_template(general, **self.values), "=", nodes.ZERO)
            if not are_proportional(equation, fitted, Evaluator(budget=budget)):
                raise EvaluationError("the equation is not that of a line or of a circle")
        return fill_template(template, **self.values)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    figure = _Figure(model)
    if not figure.is_complete or len({len(it.operands) for it in figure.points}) > 1:
        return
    ambiguity = find_wording_ambiguity(model, _WORDS)
    is_planar = all(len(it.operands) == 2 for it in figure.points)
    goals = select_asked(model, _list_goals(model, figure, is_planar=is_planar))
    yield from generate_goal_claims(model, goals, ambiguity, model.conventions)
    templates = _list_equation_templates(model, figure) if is_planar else []
    if not templates or (goals and not (figure.is_circle or model.question.search("equation"))):
        return
    stated = [(it, eq) for it in model.answer.statements if (eq := _read_equation(model, it))]
    stated = [it for it in stated if len(collect_names(it[1])) == 2] or (
        [] if goals else stated[-1:]
    )
    if not stated:
        return

    def decide_last(budget: Budget) -> Decision:
        *earlier, last = (_decide_equation(figure, templates, it, budget) for _, it in stated)
        if isinstance(last, Refuted) and any(isinstance(it, Verified) for it in earlier):
            return Unknown(Reason.AMBIGUOUS, "it may be a remark after the result")
        return last

    statement = stated[-1][0]
    yield Claim(
        decide_last, get_location(statement), "", "", ambiguity, covers=(statement,),
        answers_question=not (goals and figure.is_circle),
        message=f"this is not the {'circle' if figure.is_circle else 'line'} of the question",
    )  # fmt: skip


def _list_goals(model: NoteModel, figure: _Figure, *, is_planar: bool) -> list[Goal]:
    def compute_expected(template: str) -> Callable[[Budget], Expression]:
        return partial(figure.build_value, template)

    def make_slope_goal(rise: str, run: str) -> Goal:
        is_normal = model.question.search(_PERPENDICULAR)
        template = f"-({run})/({rise})" if is_normal else f"({rise})/({run})"
        return Goal("slope", _SLOPE, compute_expected(template), ["m"])

    if figure.is_circle:
        radius = compute_expected("sqrt((a^2+b^2)/(4g^2)-c/g)")
        return [
            Goal("centre", _CENTER, compute_expected("(-a/(2g), -b/(2g))"), is_point=True),
            Goal("radius", _RADIUS, radius, ["r", "R"]),
        ] * (figure.shape == (0, 1, False))
    if figure.shape == (2, 0, False):
        first, second = figure.points
        distance = nodes.Call("norm", (nodes.make_difference(first, second),))
        midpoint = nodes.Quotient(nodes.Sum((first, second)), nodes.make_integer(2))
        return [
            Goal("distance", _DISTANCE, distance, ["d"]),
            Goal("midpoint", _MIDPOINT, midpoint, ["M"], is_point=True),
            *[make_slope_goal("s-q", "r-p")] * is_planar,
        ]
    if figure.shape == (0, 1, False):
        return [
            make_slope_goal("-a", "b"),
            Goal("y-intercept", "y.intercept", compute_expected("-c/b"), ["b", "c"]),
        ]
    distance_goal = Goal(
        "distance", _DISTANCE, compute_expected("|a*p+b*q+c|/sqrt(a^2+b^2)"), ["d"]
    )
    return [distance_goal] * (figure.shape == (1, 1, False) and is_planar)


def _list_equation_templates(model: NoteModel, figure: _Figure) -> list[str]:
    """Return the expression that is zero on the curve, and then those of auxiliary lines."""
    is_normal, chord = model.question.search(_PERPENDICULAR), "(s-q)*(x-p)-(r-p)*(y-q)"
    if figure.is_circle and figure.shape == (0, 1, False):
        return ["g*(x^2+y^2)+a*x+b*y+c"]
    if figure.is_circle:
        is_centered = model.question.search(rf"(?:{_CENTER}|cent[er]+d)\D{{0,12}}?(?:{{_}}|origin)")
        is_first = is_centered and "origin" not in model.question.words[is_centered.end :]
        if not is_first or model.question.search(rf"through.*(?:{_CENTER})"):
            return []
        squares = {(1, 0, True): "m^2", (2, 0, False): "(r-p)^2-(s-q)^2"}
        return [f"(x-p)^2+(y-q)^2-{squares[figure.shape]}"] if figure.shape in squares else []
    if figure.shape == (2, 0, False):
        bisector = "(r-p)*(2x-p-r)+(s-q)*(2y-q-s)"
        return [bisector, chord] if model.question.search("bisector") else [chord] * (not is_normal)
    if figure.shape == (0, 1, False) and model.question.search("(?:intercept|standard) form"):
        return ["a*x+b*y+c"]
    if figure.shape == (1, 1, False) and (is_normal or model.question.search("parall|paralel")):
        return ["b*(x-p)-a*(y-q)" if is_normal else "a*(x-p)+b*(y-q)", "a*x+b*y+c"]
    return ["y-q-m*(x-p)"] * (figure.shape == (1, 0, True) and not is_normal)


def _decide_equation(
    figure: _Figure, templates: Sequence[str], stated: Relation, budget: Budget
) -> Decision:
    evaluator = Evaluator(budget=budget)
    expected, *auxiliary = (
        nodes.make_relation(figure.build_value(it, budget), "=", nodes.ZERO) for it in templates
    )
    if are_proportional(expected, stated, evaluator):
        return Verified("it is a multiple of the recomputed equation")
    if any(are_proportional(it, stated, evaluator) for it in auxiliary):
        return Unknown(Reason.AMBIGUOUS, "it is the given line")
    if len(collect_names(stated)) == 1:
        return Refuted()
    comparison = compare_equations(
        expected, stated, evaluator, 0.02 if has_decimals(stated) else 1e-9
    )
    if comparison.inclusion not in (Inclusion.DISJOINT, Inclusion.OVERLAPPING):
        return Unknown(Reason.AMBIGUOUS, "it may be rounded, or a part of the curve")
    x, y = (comparison.witness[it] for it in "xy")
    point = f"({format_value(x)}, {format_value(y)})"
    return Refuted(counterexample="" if x.imag else f"{point} lies on only one of them")


TASK = Task(
    "coordinate-geometry",
    "The slope or equation of a line, a distance or midpoint, and a circle's centre and radius.",
    {
        "en": r"slope|gradient|line|mid-?point|distance|length|circle|radius|bisector|intercept",
        "de": r"steigung|gerade\w*|mittelpunkt|abstand|kreis\w*",
        "fr": r"pente|droite|milieu|cercle",
        "es": r"pendiente|recta|punto medio|distancia|circunferencia",
        "zh": r"斜率|直线|中点|距离|圆",
    },
    generate_claims,
    [
        Example("Slope of the line through $A(1,2)$ and $B(5,-4)$", ["$-3/2$"], ["$-2/3$"]),
        Example("Slope and y-intercept of $2x+4y=8$", ["$m=-1/2$, $b=2$"], ["$m=-1/2$, $b=8$"]),
        Example("Distance between (1, 1) and (4, 5)", ["5"], ["7"]),
        Example("Midpoint of $(0,3)$ and $(4,-1)$", ["$(2,1)$"], ["$(2,-2)$"]),
        Example("Distance from $(1,1)$ to the line $3x+4y=2$", ["1"], ["1.8"]),
        Example("Line through $(0,1)$ and $(2,7)$", ["$y=3x+1$", "$3x-y+1=0$"], ["$y=3x-1$"]),
        Example("Line with slope 2 through $(3,1)$", ["$y-1=2(x-3)$"], ["$y=2x+1$"]),
        Example("Line through $(1,1)$ perpendicular to $x+2y=5$", ["$y=2x-1$"], ["$y=-2x+3$"]),
        Example("Perpendicular bisector of $(0,0)$ and $(4,0)$", ["$x=2$"], ["$y=2$"]),
        Example(
            "Centre and radius of $x^2+y^2+2x-8y+8=0$",
            ["Centre $(-1,4)$, radius 3"],
            ["Centre $(1,-4)$, radius 3", "Centre $(-1,4)$, radius 9"],
        ),
        Example(
            "Equation of the circle with centre $(2,-1)$ and radius 3",
            ["$(x-2)^2+(y+1)^2=9$"],
            ["$(x+2)^2+(y-1)^2=9$", "$(x-2)^2+(y+1)^2=3$"],
        ),
    ],
)
