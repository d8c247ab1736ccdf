"""Integrals over regions, the quantities that they define, and other forms of an iterated one."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ONE, Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.precision import collect_numbers
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.multivariable._integrals import (
    claim_estimate,
    estimate_iterated,
    estimate_over,
    read_integrand,
)
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.calculus.answers import get_tolerance
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.multivariable.regions import BALL, Region, read_region
from flashgen.checker.toolkit.wording import format_passage, read_text

_REWRITING = (
    r"(?:revers|swap|switch|chang|interchang)\w* (?:the )?order|reihenfolge|交换"
    r"|polar|cylindrical|spherical"
)
_OTHER_GOALS = r"limits|bounds|jacobian|estimate|riemann|m[ai][xn]\w*|largest|smallest|perimeter"
_CENTROID = r"centroid|cent(?:er|re) of (?:mass|gravity)|schwerpunkt"
_SURFACE = r"surface area|area of the (?:part|portion|surface)"
_SAMPLE_FUNCTION = "2 + x + 3y + 6x y^2"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem, integrand = read_problem(model), read_integrand(model)
    if iterated := _read_iterated(model):
        yield from _claim_iterated(model, iterated)
    elif integrand.field or problem.mentions(r"wire|rod|flux|work|line integral"):
        return
    elif integrand.body and (integrand.is_double or integrand.sign in ("∭", "∫∫∫")):
        body = substitute(integrand.body, dict.fromkeys(("dA", "dV", "dx", "dy", "dz"), ONE))
        # Quadrature would miss a peak that is far from the origin.
        is_central = all(float(it.digits) < 10 for it in collect_numbers(body))
        if is_central and not integrand.others and "∬_ℝ^2" in format_passage(model.question):
            yield from claim_estimate(model, estimate_iterated(_cover_plane(body)), _OTHER_GOALS)
        elif region := read_region(model, integrand.others, 2 if integrand.is_double else 3):
            other_goals = f"{_OTHER_GOALS}|average|mean|{_CENTROID}"
            if "dS" not in collect_names(body):
                yield from claim_estimate(model, estimate_over(region, [body]), other_goals)
    elif not integrand.body and problem.mentions(_SURFACE):
        yield from _claim_graph_area(model, integrand.others)
    elif not integrand.body:
        yield from _claim_quantity(model, integrand.others)


def _cover_plane(body: Expression) -> Expression:
    """Return the integral over ℝ² in polar coordinates, with the radius `tan u`."""
    point = {"x": fill_template("tan(u) cos(v)"), "y": fill_template("tan(u) sin(v)")}
    template = r"\int_0^{2\pi} \int_0^{\pi/2} f \frac{\sin(u)}{\cos^3(u)} du dv"
    outer = nodes.get_default_parse(fill_template(template))
    return nodes.transform(
        outer, lambda it: substitute(body, point) if it == nodes.Symbol("f") else it
    )


def _read_iterated(model: NoteModel) -> Expression | None:
    """Return the question's only formula, if it is an iterated integral."""
    formulas = read_formulas(model.question)
    outer = nodes.get_default_parse(formulas[0].value) if len(formulas) == 1 else None
    is_iterated = isinstance(outer, nodes.Integral) and isinstance(outer.body, nodes.Integral)
    return outer if is_iterated and not formulas[0].operators else None


def _claim_iterated(model: NoteModel, integral: Expression) -> Iterator[Claim]:
    """An unspecified integrand `f` is replaced by a sample function."""
    if not read_problem(model).mentions(_REWRITING):
        ambiguity = find_ambiguity(
            model, f"{_OTHER_GOALS}|set up|average|inner|outer|region|convert|(?:re)?write"
        )
        if not collect_names(integral):
            yield from claim_goals(model, [Goal(r"\text{the integral}", [[integral]])], ambiguity)
        return
    results = list_answer_results(model)
    stated_integrals = [it for it in results if nodes.contains_node(it.value, nodes.Integral)]
    values = [it for it in results if it.operators or (it is results[0] and not it.before)]
    for formula in stated_integrals * (len(stated_integrals) == 1) + [
        it for it in values[-1:] if it not in stated_integrals and not it.has_head("[a-zθφϕρ]")
    ]:
        given, stated = (nodes.transform(it, _insert_sample) for it in (integral, formula.value))
        is_integral = isinstance(nodes.get_default_parse(stated), nodes.Integral)
        if not collect_names(given) and collect_names(stated) <= set("xy" * is_integral):
            proposition = partial(_decide_same_value, given, stated)
            ambiguity = find_ambiguity(model, "jacobian|inner|outer|area")
            yield make_claim(
                proposition, formula, r"\text{the integral}", ambiguity, "this is another integral"
            )


def _insert_sample(node: Expression) -> Expression:
    match node:
        case nodes.Call("f" | "g", (x, y)):
            return fill_template(_SAMPLE_FUNCTION, x=x, y=y)
        case nodes.Symbol("f"):
            return fill_template(_SAMPLE_FUNCTION)
    return node


def _decide_same_value(given: Expression, stated: Expression, budget: Budget) -> Decision:
    if collect_names(stated):
        return Refuted(counterexample="a limit depends on a variable that is not bound there")
    expected, actual = (estimate_iterated(it)({}, budget)[0][0][0] for it in (given, stated))
    if abs(expected - actual) < 1e-3 * abs(expected) + get_tolerance(stated) + 1e-7:
        return Verified("both have the same numerical value")
    return Refuted(counterexample=f"a sample integral is {actual:.4g}, not {expected:.4g}")


def _claim_graph_area(model: NoteModel, formulas: Sequence[Formula]) -> Iterator[Claim]:
    """The graph `z = …` lies over a region of the plane, or is cut off by a plane `z = c`."""
    graphs = [it for it in formulas if it.has_head(r"z|f\(x,y\)") and collect_names(it.value)]
    if len(graphs) != 1 or collect_names(height := graphs[0].value) - set("xy"):
        return
    region = read_region(model, [it for it in formulas if it not in graphs], 2)
    if region:
        surfaces, inequalities = (
            [substitute(it, {"z": height}) for it in x]
            for x in (region.surfaces, region.inequalities)
        )
        element = trees.make_norm([ONE, *trees.make_gradient(height, "xy")])
        estimator = estimate_over(Region("xy", inequalities, surfaces), [element])
        yield from claim_estimate(model, estimator, f"{_OTHER_GOALS}|total")


def _claim_quantity(model: NoteModel, formulas: Sequence[Formula]) -> Iterator[Claim]:
    """Claim a volume, an area, a mass, an average, a centroid or a polar moment of inertia."""
    problem = read_problem(model)
    functions = [
        it
        for it in formulas
        if it.follows_words(
            r"density(?: function)?(?: is)?|integrate|(?:integral|average|value) of"
        )
        or it.has_head(r"[ρσδμfT](?:\(.*\))?")
    ]
    is_height = problem.mentions(r"volume\w*|体积") and functions
    others = [it for it in formulas if it not in functions]
    names = collect_names(*(operand for it in formulas for operand in it.operands))
    is_solid = "z" in names or problem.mentions(rf"volume\w*|体积|solid|cube|{BALL}")
    region = read_region(model, others, 3 if is_solid and not is_height else 2)
    body = functions[0].value if functions else ONE
    if not region or functions[1:] or len(trees.get_components(body)) > 1:
        return
    is_hollow = problem.mentions(r"(?:semi)?circle|(?:hemi)?sphere|shell|surface|arc|curve")
    if is_hollow and not problem.mentions(
        r"volume\w*|inside|within|bounded|enclosed|region|solid|lamina|plate"
    ):
        return
    coordinates, size = trees.make_symbols(region.names), 1
    graphs = [it for it in region.surfaces if region.names[-1] in collect_names(it)]
    has_floor = any(region.names[-1] in collect_names(it) for it in region.inequalities)
    if problem.mentions("under|below") and len(graphs) == 1 and not has_floor:
        region = replace(region, surfaces=[*region.surfaces, coordinates[-1]])
    axis = re.search(r"inertia.* about the ([xy])\W+axis", read_text(model.question))
    if problem.mentions(_CENTROID):
        moments, size = [trees.make_product(it, body) for it in coordinates], len(coordinates)
        estimator = estimate_over(region, moments, body)
    elif problem.mentions(r"polar moment|moment of inertia(?=.*about the origin)") and functions:
        estimator = estimate_over(region, [fill_template("(x^2 + y^2) f", f=body)])
    elif axis and functions and len(coordinates) == 2:
        estimator = estimate_over(
            region, [fill_template(f"{'y' if axis[1] == 'x' else 'x'}^2 f", f=body)]
        )
    elif problem.mentions("moments?|area and|and (?:the |its )?(?:area|volume)"):
        return
    elif functions and problem.mentions(r"average|mean"):
        estimator = estimate_over(region, [body], ONE)
    elif functions and (is_height or problem.mentions(r"mass|integrate|integral|total charge")):
        estimator = estimate_over(region, [body])
    elif (
        not functions
        and ("z" in names or problem.mentions("set up"))
        and problem.mentions(r"volume\w*|体积")
    ) or (not functions and not is_solid and problem.mentions("area of the ellipse")):
        estimator = estimate_over(region, [ONE])
    else:
        return
    if (
        len(names & set("xyz")) > 1
        or not problem.mentions("average|mean")
        or problem.mentions("unit")
    ):
        yield from claim_estimate(model, estimator, f"{_OTHER_GOALS}|surface area|ratio|rate", size)


TASK = Task(
    "multiple-integral",
    "An integral over a region or in other coordinates; a volume, mass, centroid or graph's area.",
    {
        "en": r"(?:\\displaystyle)?\\(?:iiint|iint)|[∬∭]\w*|mass|average|volume|centroid"
        r"|integrate|(?:double|triple) integral"
        r"|moment"
        r"|surface area|area of the (?:part|portion|surface|ellipse)"
        r"|(?:\\displaystyle)?\\int(?=[^$]{1,40}\\int)",
        "de": r"volumen|schwerpunkt|\w*reihenfolge",
        "zh": r"体积|交换",
    },
    generate_claims,
    [
        Example(r"$\iint_R xy\,dA$ over $R=[0,2]\times[1,3]$", ["8"], ["16"]),
        Example(
            r"Compute $\int_0^2\int_0^y x\,dx\,dy$.",
            [r"$\int_0^2\frac{y^2}{2}\,dy=\frac43$"],
            [r"$\int_0^2y^2\,dy=\frac83$"],
        ),
        Example(r"Mass of the unit square with density $\rho=xy$", ["$1/4$"], ["$1/2$"]),
        Example(r"Average value of $f=xy$ on $[0,2]\times[0,4]$", ["2"], ["16"]),
        Example(r"$\int_0^1\int_0^1\int_0^2 xyz\,dz\,dy\,dx$", ["$1/2$"], ["2"]),
        Example(r"Calcula $\iint_D y^2\,dA$ en el disco unidad.", [r"$\pi/4$"], [r"$\pi/3$"]),
        Example(r"$\iint_D x^2\,dA$ over the unit disk", [r"$\pi/4$"], [r"$\pi/3$"]),
        Example(
            r"$\iint_T y\,dA$, where $T$ has the vertices $(0,0)$, $(2,0)$, $(0,3)$", ["3"], ["9"]
        ),
        Example(r"$\iint_D x\,dA$, $D$ bounded by $y=x$ and $y=x^2$", ["$1/12$"], ["$1/6$"]),
        Example(r"$\iiint_B (x^2+y^2+z^2)\,dV$ over the unit ball", [r"$4\pi/5$"], [r"$4\pi/3$"]),
        Example("Volume under $x+2y+z=2$ in the first octant", ["$2/3$"], ["2"]),
        Example(
            "Centroid of the right half of the unit disk", [r"$(\frac4{3\pi},0)$"], ["$(0.5,0)$"]
        ),
        Example(r"Area of the part of $z=x^2+y^2$ below $z=2$", [r"$13\pi/3$"], [r"$2\pi$"]),
        Example(
            r"Write $\int_0^2\int_0^{\sqrt{4-x^2}}x\,dy\,dx$ in polar coordinates.",
            [r"$\int_0^{\pi/2}\int_0^2r^2\cos\theta\,dr\,d\theta$"],
            [r"$\int_0^{\pi/2}\int_0^2r\cos\theta\,dr\,d\theta$"],
        ),
        Example(r"Volume between $z=x^2+y^2$ and $z=4$", [r"$8\pi$"], [r"$16\pi$"]),
        Example(
            r"Reverse the order of $\int_0^1\int_x^1 f(x,y)\,dy\,dx$.",
            [r"$\int_0^1\int_0^y f(x,y)\,dx\,dy$"],
            [r"$\int_0^1\int_y^1 f(x,y)\,dx\,dy$"],
        ),
    ],
)
