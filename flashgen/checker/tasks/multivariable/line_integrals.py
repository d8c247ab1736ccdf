"""Integrals along curves and over surfaces, directly or by Green's and Gauss's theorems."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.expression import ONE, ZERO, Expression
from flashgen.algebra.parser.formula import fill_template, parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.multivariable._integrals import (
    Estimate,
    Estimator,
    Integrand,
    claim_estimate,
    estimate_iterated,
    estimate_over,
    is_regular,
    read_integrand,
)
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import Formula, read_point
from flashgen.checker.toolkit.identities import is_identity
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.multivariable.regions import (
    BALL,
    ROUND,
    read_interval,
    read_radii,
    read_region,
)
from flashgen.checker.toolkit.trees import Vector
from flashgen.checker.toolkit.wording import read_text

_FLUX = r"flux|fluss|flujo|通量"
_WORK = (
    r"work|circulation|(?:stokes|green).* around|line integral|arbeit|kurvenintegral|travail"
    r"|trabajo|曲线积分"
)
_OTHER_GOALS = r"limits|bounds|centroid|cent\w+ of|moment|estimate|average|mean|against"
_CLOSED = r"closed|boundary|divergence theorem|cube|box|solid|enclos\w+"
_CLOCKWISE = r"(?<!counter.)(?<!anti.)clockwise|negatively"
_STRAIGHT = r"segment|straight|line from|strecke|线段"
# The angles of the arcs of a circle, counterclockwise.
_ARCS = {
    r"(?:left|right) to|twice|times|from": "",
    r"first quadrant": "(0, pi/2)",
    r"(?:upper|top) (?:half|semicircle)": "(0, pi)",
    r"right (?:half|semicircle)": "(-pi/2, pi/2)",
    r"half|semi\w+|quarter|arc|quadrant": "",
    r"\w+": "(0, 2pi)",
}
Path: TypeAlias = tuple[Vector, Expression, Expression]


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem, integrand = read_problem(model), read_integrand(model)
    estimator = None
    if integrand.field and (problem.mentions(_FLUX) or integrand.is_double):
        estimator = _read_flux(model, integrand)
    elif integrand.is_double:
        estimator = _read_surface_integral(model, integrand)
    elif integrand.sign in ("∫", "∮") or (integrand.field and problem.mentions(_WORK)):
        estimator = _read_line_integral(model, integrand)
    elif problem.mentions("mass") and problem.mentions("wire"):
        densities = [
            it
            for it in integrand.others
            if it.follows_words("density") or it.has_head(r"[ρδ](?:\(.*\))?")
        ]
        if len(densities) == 1 and not problem.mentions("cent(?:er|re)"):
            body = trees.make_product(densities[0].value, nodes.Symbol("ds"))
            others = [it for it in integrand.others if it not in densities]
            estimator = _read_line_integral(model, Integrand("∫", body, (), others))
    if estimator:
        yield from claim_estimate(model, estimator, _OTHER_GOALS)


def _split_graph(formulas: Sequence[Formula]) -> tuple[Expression | None, list[Formula]]:
    """Return the height of the only surface `z = …`, and the other formulas."""
    graphs = [it for it in formulas if it.heads == ["z"] and it.is_equation]
    return (
        (graphs[0].value, [it for it in formulas if it not in graphs])
        if len(graphs) == 1
        else (None, [*formulas])
    )


def _read_flux(model: NoteModel, integrand: Integrand) -> Estimator | None:
    """The surface is closed, or is a graph with a stated orientation."""
    problem, field = read_problem(model), integrand.field
    if not is_regular(field) or problem.mentions(r"faces?|top|side|lateral|curved|open"):
        return None
    if re.search("curl|∇ ?×", read_text(model.question)):
        field = trees.make_curl(field)
    if problem.mentions(r"upwards?|downwards?"):
        height, others = _split_graph(integrand.others)
        if not height or len(field) != 3 or not (region := read_region(model, others, 2)):
            return None
        normal = trees.make_gradient(trees.subtract_trees(nodes.Symbol("z"), height), "xyz")
        body = nodes.Substitution(trees.make_dot_product(field, normal), "z", (height,))
        return estimate_over(region, [body], signs=(-1 if problem.mentions("downwards?") else 1,))
    is_open = problem.mentions(
        r"cylinder|hemisphere|half|cone|paraboloid|planes?|part|portion|octant|stokes"
    )
    is_whole = len(field) == 2 or (
        problem.mentions("out of|sphere|ball") and not problem.inequalities
    )
    is_closed = problem.mentions(_CLOSED) or (is_whole and not is_open)
    if not is_closed or not (region := read_region(model, integrand.others, len(field))):
        return None
    sign = -1 if problem.mentions(r"inwards?|into") else 1
    return estimate_over(region, [trees.make_divergence(field, "xyz")], signs=(sign,))


def _read_radius(
    model: NoteModel, formulas: Sequence[Formula], shape: str, names: str
) -> Expression | None:
    """Return the radius of a circle or a sphere about the origin that is all of `formulas`."""
    radii = read_radii(model, formulas, shape)
    squares = parse_expression("+".join(f"{it}^2" for it in names))
    radii |= {
        it: trees.make_call("sqrt", it.value)
        for it in formulas
        if it.is_equation and it.operands[0] == squares
    }
    is_centered = not read_problem(model).mentions(r"cent(?:er|r)ed at (?!the origin)\S+")
    return (
        next(iter(radii.values()))
        if len(radii) == 1 and set(formulas) <= radii.keys() and is_centered
        else None
    )


def _read_surface_integral(model: NoteModel, integrand: Integrand) -> Estimator | None:
    """Read the integral of a function over a sphere, a hemisphere or a graph."""
    problem = read_problem(model)
    if not integrand.body or "dS" not in collect_names(integrand.body):
        return None
    height, others = _split_graph(integrand.others)
    if height and (region := read_region(model, others, 2)):
        element = trees.make_norm([ONE, *trees.make_gradient(height, "xy")])
        return estimate_over(region, [substitute(integrand.body, {"z": height, "dS": element})])
    radius = _read_radius(model, integrand.others, BALL, "xyz")
    is_upper = problem.mentions(r"upper (?:unit )?(?:half|hemisphere)")
    if not radius or (
        not is_upper and problem.mentions(r"half|hemisphere|octant|part|portion|cap")
    ):
        return None
    sources = {"x": "r sin(u) cos(v)", "y": "r sin(u) sin(v)", "z": "r cos(u)", "dS": "r^2 sin(u)"}
    body = substitute(integrand.body, {k: fill_template(it, r=radius) for k, it in sources.items()})
    inner = nodes.Integral(body, "u", (ZERO, parse_expression("pi/2" if is_upper else "pi")))
    return estimate_iterated(nodes.Integral(inner, "v", (ZERO, parse_expression("2pi"))))


def _read_field(model: NoteModel, integrand: Integrand) -> tuple[Vector, Sequence[Formula]]:
    """Return the field of `P dx + Q dy` or of `∇f · dr`, and the formulas that remain."""
    body, others = integrand.body or ZERO, integrand.others
    names = collect_names(body)
    if not integrand.field and names & {"dx", "dy", "dz"}:
        zero = dict.fromkeys(("dx", "dy", "dz"), ZERO)
        return [substitute(body, {**zero, it: ONE}) for it in zero][: 2 + ("dz" in names)], others
    potentials = [it for it in others if it.has_head(r"f(?:\(.*\))?")]
    if not integrand.field and potentials and "∇" in read_text(model.question):
        return trees.make_gradient(potentials[0].value, "xyz"), [
            it for it in others if it not in potentials
        ]
    return integrand.field, others


def _read_line_integral(model: NoteModel, integrand: Integrand) -> Estimator | None:
    problem, (field, others) = read_problem(model), _read_field(model, integrand)
    if bool(field) == ("ds" in collect_names(integrand.body or ZERO)):
        return None
    is_clockwise = problem.mentions(_CLOCKWISE)
    path = _read_circle(model, others) or (None if is_clockwise else _read_path(model, others))
    if not path:
        return _read_circulation(model, field, others) if len(field) == 2 else None
    curve, low, high = path
    velocity = trees.pad_vector([trees.make_derivative(it, "t") for it in curve])
    if field:
        body = trees.make_dot_product(trees.pad_vector(field), velocity)
    else:
        body = substitute(integrand.body or ONE, {"ds": trees.make_norm(velocity)})
    for name, coordinate in zip("xyz", trees.pad_vector(curve), strict=True):
        body = nodes.Substitution(body, name, (coordinate,))
    is_reversed = (
        is_clockwise if field else len(problem.points) == 2 and curve[0] == nodes.Symbol("t")
    )
    value: Expression = nodes.Integral(body, "t", (low, high))
    if is_reversed:
        value = (
            nodes.Negation(value)
            if field
            else fill_template("v |h - l|/(h - l)", v=value, h=high, l=low)
        )
    estimator = estimate_iterated(value)
    if not problem.points or problem.mentions(_STRAIGHT) or len(others) > 2:
        return estimator

    def estimate_if_conservative(
        parameters: Mapping[str, float], budget: Budget
    ) -> Sequence[Sequence[Estimate]]:
        curl = nodes.Tuple(tuple(trees.make_curl(field)))
        if not (is_regular(field) and is_identity(curl, nodes.Tuple((ZERO,) * 3), budget)):
            raise EvaluationError("the integral depends on the path")
        return estimator(parameters, budget)

    return estimate_if_conservative if field else None


def _read_circulation(
    model: NoteModel, field: Vector, formulas: Sequence[Formula]
) -> Estimator | None:
    """Apply Green's theorem. A polygon that lists its vertices may have either orientation."""
    problem, curl = read_problem(model), trees.make_curl(field)[2]
    if problem.mentions(r"from|arc|segment|twice|times|half|semi\w+") or not is_regular(field):
        return None
    signs: Sequence[int] = (-1,) if problem.mentions(_CLOCKWISE) else (1,)
    if problem.points and not problem.mentions(r"\S*clockwise|positive\w*|negatively"):
        signs = (1, -1)
    areas = [it.value for it in formulas if it.follows_words("area(?: of| is)?")]
    if len(areas) == len(formulas) == 1 and all(
        trees.compute_degree(it, {"x", "y"}) < 2 for it in field
    ):
        constant = trees.bind_point(curl, {"x": ZERO, "y": ZERO})
        return estimate_iterated(
            trees.make_product(trees.make_constant(signs[0]), constant, *areas)
        )
    region = read_region(model, formulas, 2)
    return estimate_over(region, [curl], signs=signs) if region else None


def _read_circle(model: NoteModel, formulas: Sequence[Formula]) -> Path | None:
    """Read a horizontal circle about the z-axis, or an arc of it."""
    height, others = _split_graph(formulas)
    radius, problem = _read_radius(model, others, ROUND, "xy"), read_problem(model)
    angles = next((it for words, it in _ARCS.items() if problem.mentions(words)), "")
    if (
        not (radius and angles)
        or problem.mentions(r"below|disk|disc|boundary of|[xy]z")
        or re.search("[xy]z\\W*plane", model.question.text)
    ):
        return None
    x, y = (fill_template(it, r=radius) for it in ("r cos(t)", "r sin(t)"))
    low, high = nodes.get_children(parse_expression(angles))
    return [x, y, substitute(height or ZERO, {"x": x, "y": y})], low, high


def _read_path(model: NoteModel, formulas: Sequence[Formula]) -> Path | None:
    """Read a parametrization in `t`, a graph between two points, or else their segment."""
    problem, t = read_problem(model), nodes.Symbol("t")
    moving = [it for it in formulas if it.is_equality and "t" in collect_names(it.value)]
    if moving and (interval := read_interval(model, "t")):
        is_split = [it.heads for it in moving] == [[name] for name in "xyz"[: len(moving)]]
        curve = [it.value for it in moving] if is_split else moving[0].components
        return (curve, *interval) if len(curve) in (2, 3) and (is_split or not moving[1:]) else None
    ends = [point for it in formulas if (point := read_point(it))]
    others = [it for it in formulas if not read_point(it)]
    if (
        len(ends) != 2
        or len(ends[0]) != len(ends[1])
        or problem.mentions("then|back|closed|followed")
    ):
        return None
    if len(others) == 1 and others[0].heads == ["y"] and len(ends[0]) == 2:
        return [t, substitute(others[0].value, {"x": t})], ends[0][0], ends[1][0]
    if others:
        return None
    steps = trees.subtract_vectors(ends[1], ends[0])
    return (
        [trees.make_sum(a, trees.make_product(t, b)) for a, b in zip(ends[0], steps, strict=True)],
        ZERO,
        ONE,
    )


TASK = Task(
    "line-integral",
    "A line integral, work or circulation; a flux, or the integral of a function over a surface.",
    {
        "en": r"(?:\\displaystyle)?\\(?:iint|oint|oiint)[a-z]*"
        r"|(?:\\displaystyle)?\\int_\{?\\?(?:[cl][a-z]*|gamma)|[∬∮∯]\w*|∫_?c\w*"
        r"|flux|work|circulation"
        r"|line integral|wire|stokes|green",
        "de": r"fluss|arbeit|kurvenintegral",
        "fr": r"travail",
        "es": r"flujo|trabajo",
        "zh": r"通量|曲线积分",
    },
    generate_claims,
    [
        Example(r"Flux of $F=(x^3,y^3,z^3)$ out of the unit sphere", [r"$12\pi/5$"], [r"$4\pi$"]),
        Example(r"$\oint_C -y\,dx+x\,dy$ around $x^2+y^2=9$", [r"$18\pi$"], [r"$9\pi$"]),
        Example(
            r"Work of $F=(y,x^2)$ along the segment from $(0,0)$ to $(1,2)$", ["$5/3$"], ["$4/3$"]
        ),
        Example(r"$\int_C x\,ds$ for $r(t)=(3t,4t)$, $0\le t\le1$", ["7.5"], ["1.5"]),
        Example(r"$\int_C x^2\,ds$ around the unit circle", [r"$\pi$"], [r"$2\pi$"]),
        Example(
            r"Mass of the wire $r(t)=(3t,4t)$, $0\le t\le1$, with density $x$", ["7.5"], ["1.5"]
        ),
        Example("Work of $F=(y,x)$ from $(0,0)$ to $(2,3)$", ["6"], ["12"]),
        Example(
            "Work of $F=(y,0)$ from $(0,0)$ to $(2,3)$", not_refuted=["It is 2 on a parabola."]
        ),
        Example(r"$\iint_S x^2\,dS$ over the unit sphere", [r"$4\pi/3$"], [r"$4\pi$"]),
    ],
)
