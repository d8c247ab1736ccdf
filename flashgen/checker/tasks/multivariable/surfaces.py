"""Spheres, quadrics, level sets and the domain of a function of two variables."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, product

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.identities import (
    compute_rank,
    compute_real,
    decide_proportionality,
)
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome
from flashgen.checker.toolkit.multivariable.problem import Problem, read_problem
from flashgen.checker.toolkit.multivariable.regions import split_conditions
from flashgen.checker.toolkit.trees import XYZ

_SHAPES = {
    "a hyperboloid of one sheet": r"(?:one|1|single)[- ]sheet(?:ed)?(?: hyperboloid)?",
    "a hyperboloid of two sheets": r"(?:two|2)[- ]sheet(?:s|ed)?(?: hyperboloid)?",
    "a hyperbolic paraboloid": r"hyperbolic paraboloid|saddle",
    "an elliptic paraboloid": r"(?:elliptic\w*|circular) paraboloid",
    "a paraboloid": r"(?<!hyperbolic )paraboloid",
    "a cone": "cone", "a sphere": "sphere", "an ellipsoid": "ellipsoid", "a cylinder": "cylinder",
    "a plane": r"\A(?:an? )?(?:half-)?plane",
    "circles": "circles?", "ellipses": "ellipses?", "hyperbolas": "hyperbola[se]?",
    "parabolas": "parabolas?", "lines": r"\A(?:parallel |straight )*lines",
}  # fmt: skip
_GRID = (*range(-5, 6), Fraction(1, 2), Fraction(-1, 2))


def _compute_inertia(
    residual: Expression, names: Sequence[str], budget: Budget
) -> tuple[int, int, int]:
    """Return the larger and the smaller count of eigenvalues of one sign, and the bordered rank."""
    matrix = _make_bordered_matrix(residual, names)
    # Descartes' rule of signs is exact for the characteristic polynomial of a symmetric matrix.
    coefficients = [1.0]
    for size in range(1, len(names) + 1):
        subsets = combinations(range(len(names)), size)
        minors = (
            trees.make_determinant([[matrix[i][j] for j in it] for i in it]) for it in subsets
        )
        coefficients.append(compute_real(trees.make_sum(*minors), budget))
    variants = ([it * sign**k for k, it in enumerate(coefficients) if it] for sign in (1, -1))
    counts = sorted(sum(a * b < 0 for a, b in pairwise(it)) for it in variants)
    return counts[1], counts[0], compute_rank(matrix, budget)


def _make_bordered_matrix(residual: Expression, names: Sequence[str]) -> list[list[Expression]]:
    """Return twice the symmetric matrix of a quadratic polynomial in homogeneous coordinates."""

    def evaluate_at(*steps: tuple[str, int]) -> Expression:
        point = {x: nodes.make_integer(sum(k for name, k in steps if name == x)) for x in names}
        return substitute(residual, point)

    constant = evaluate_at()
    slopes = [
        fill_template("(a - b)/2", a=evaluate_at((x, 1)), b=evaluate_at((x, -1))) for x in names
    ]
    rows = [
        [
            fill_template(
                "a - b - c + d",
                a=evaluate_at((x, 1), (y, 1)),
                b=evaluate_at((x, 1)),
                c=evaluate_at((y, 1)),
                d=constant,
            )
            for y in names
        ]
        for x in names
    ]
    border = [*slopes, trees.make_sum(constant, constant)]
    return [*([*row, it] for row, it in zip(rows, slopes, strict=True)), border]


def _is_round(residual: Expression, names: Sequence[str], budget: Budget) -> bool:
    matrix = [
        [compute_real(it, budget) for it in row] for row in _make_bordered_matrix(residual, names)
    ]
    return all(
        matrix[i][j] == matrix[0][0] * (i == j) for i, j in product(range(len(names)), repeat=2)
    )


def _classify_quadric(residual: Expression, budget: Budget) -> Sequence[str]:
    match _compute_inertia(residual, XYZ, budget):
        case 3, 0, 4:
            return ["a sphere", "an ellipsoid"][not _is_round(residual, XYZ, budget) :]
        case 2, 1, 4:
            determinant = trees.make_determinant(_make_bordered_matrix(residual, XYZ))
            return [[*_SHAPES][compute_real(determinant, budget) < 0]]
        case 2, 1, 3:
            return ["a cone"]
        case 2, 0, 4:
            return ["an elliptic paraboloid", "a paraboloid"]
        case 1, 1, 4:
            return ["a hyperbolic paraboloid"]
        case _, _, 3:
            return ["a cylinder"]
    return []


def _classify_level_curves(body: Expression, budget: Budget) -> Sequence[str]:
    match _compute_inertia(body, "xy", budget):
        case 2, 0, _:
            return ["circles", "ellipses"][not _is_round(body, "xy", budget) :]
        case 1, 1, _:
            return ["hyperbolas"]
        case 1, 0, 3:
            return ["parabolas"]
    return ["lines"]


def _claim_equation(model: NoteModel, residual: Expression, ambiguity: str) -> Iterator[Claim]:
    """The answer's last equation must be a multiple of `residual = 0`, if its degree is equal."""
    names = collect_names(residual)
    equations = [it for it in read_formulas(model.answer) if it.is_equation and it.is_parsed]
    for formula in [it for it in equations if collect_names(it.residual) == names][-1:]:
        if (
            trees.compute_degree(formula.residual, names)
            == trees.compute_degree(residual, names)
            < math.inf
        ):
            proposition = partial(decide_proportionality, residual, formula.residual, sorted(names))
            yield make_claim(
                proposition, formula, r"\text{the equation}", ambiguity, "this is another set"
            )


def _claim_sphere(model: NoteModel, problem: Problem, ambiguity: str) -> Iterator[Claim]:
    if len(problem.equations) == 1 and not problem.points:
        residual = problem.equations[0].residual
        if collect_names(residual) != set(XYZ) or trees.compute_degree(residual, set(XYZ)) != 2:
            return
        *rows, border = _make_bordered_matrix(residual, XYZ)
        center = [fill_template("-b/a", a=rows[i][i], b=border[i]) for i in range(3)]
        level = substitute(residual, dict(zip(XYZ, center, strict=True)))
        radius = fill_template(r"\sqrt{-2c/a}", a=rows[0][0], c=level)
        goals = [
            Goal("C", [center], "[CM]", "cent(?:er|re)"),
            Goal("r", [[radius]], "[rR]", "radius"),
        ]
        yield from claim_goals(model, [it for it in goals if problem.mentions(it.label)], ambiguity)
    elif (
        not problem.equations
        and problem.points
        and problem.points[0][0].follows_words(r"cent(?:er|r)\w*(?: at)?")
    ):
        center, *others = ([*it] for _, it in problem.points)
        radii = [
            it.value for it in read_formulas(model.question) if it.follows_words("radius(?: of)?")
        ]
        radii += [
            trees.make_norm(trees.subtract_vectors(it, center))
            for it in others
            if len(it) == len(center)
        ]
        if len(radii) == 1 and len(center) == 3:
            a, b, c = center
            sphere = fill_template(
                "(x - a)^2 + (y - b)^2 + (z - c)^2 - r^2", a=a, b=b, c=c, r=radii[0]
            )
            yield from _claim_equation(model, sphere, ambiguity)


def _claim_domain(model: NoteModel, body: Expression, ambiguity: str) -> Iterator[Claim]:
    """Compare the stated conditions with the function at grid points, which include boundaries."""
    formulas = read_formulas(model.answer)
    conditions = [
        part for it in formulas for part in split_conditions(it) if isinstance(part, nodes.Relation)
    ]
    is_read = all(set(it.operators) <= nodes.INEQUALITY_OPERATORS for it in conditions)
    if (
        not conditions
        or not is_read
        or model.answer.search(
            r"\b(?:except|not|or|exclud\w+|without|minus|together|union|quadrants|fails|remov\w+)\b"
        )
    ):
        return

    def decide_domain(budget: Budget) -> Decision:
        for x, y in product(_GRID, repeat=2):
            evaluator = Evaluator(budget=budget, bindings={"x": x, "y": y}, is_real=True)
            is_defined, is_stated = (
                evaluator.is_member(x, nodes.SetBuilder(it, "x"))
                for it in (
                    nodes.make_relation(body, "=", body),
                    nodes.Logic(tuple(conditions), "∧"),
                )
            )
            if is_defined != is_stated:
                return Refuted(
                    counterexample=f"it should {'in' if is_defined else 'ex'}clude ({x}, {y})"
                )
        return Verified("tested on a grid of points")

    yield make_claim(
        decide_domain, formulas[-1], r"\text{the domain}", ambiguity, "this is not the domain"
    )


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    ambiguity = find_ambiguity(
        model, r"traces?|intersect\w*|tangent|range|cross[- ]sections?|circle"
    )
    functions = [
        it
        for it in problem.functions
        if collect_names(it.body) == {"x", "y"} and not it.components[1:]
    ]
    function = functions[0].body if len(functions) == len(problem.functions) == 1 else None
    residuals = [it.residual for it in problem.equations]
    if problem.mentions(r"level (?:curves?|sets?)|contours?") and function and not residuals:
        if len(problem.points) == 1 and len(point := problem.points[0][1]) == 2:
            level = substitute(function, dict(zip("xy", point, strict=True)))
            if not problem.mentions("normal|perpendicular|slope|tangent"):
                yield from _claim_equation(model, trees.subtract_trees(function, level), ambiguity)
        elif trees.compute_degree(function, {"x", "y"}) <= 2 and not (
            problem.values or problem.others
        ):
            yield from claim_outcome(
                model, _SHAPES, partial(_classify_level_curves, function), "the curve", ambiguity
            )
    elif problem.mentions("domain") and function and not (residuals or problem.inequalities):
        yield from _claim_domain(model, function, ambiguity)
    elif problem.mentions(r"cent(?:er|r)\w*|radius") and not problem.functions:
        yield from _claim_sphere(model, problem, ambiguity)
    elif problem.mentions(r"quadric|surface") and not (
        problem.points or problem.inequalities or problem.values
    ):
        residuals += [it.formula.residual for it in problem.functions if it.name in XYZ]
        if (
            len(residuals) == 1
            and collect_names(*residuals) <= set(XYZ)
            and trees.compute_degree(residuals[0], set(XYZ)) == 2
        ):
            solids = dict(list(_SHAPES.items())[:10])
            if not problem.mentions(r"normal|area|point|level|volume"):
                yield from claim_outcome(
                    model,
                    solids,
                    partial(_classify_quadric, residuals[0]),
                    "the surface",
                    ambiguity,
                )


TASK = Task(
    "surface",
    "A sphere's equation, center or radius, a quadric's type, a level curve or a planar domain.",
    {"en": r"sphere|cent(?:er|re) and radius|quadric|surface|level|contours?|domain"},
    generate_claims,
    [
        Example(
            "Center and radius of $x^2+y^2+z^2+2y=8$",
            ["Center $(0,-1,0)$, radius 3"],
            ["Center $(0,1,0)$, radius 3", "Center $(0,-1,0)$, radius 9"],
        ),
        Example(
            "Sphere with center $(1,0,0)$ and radius 2",
            ["$(x-1)^2+y^2+z^2=4$"],
            ["$(x+1)^2+y^2+z^2=4$"],
        ),
        Example("Which quadric is $z^2-x^2-y^2=4$?", ["A hyperboloid of two sheets"], ["A cone"]),
        Example("What are the level curves of $f=xy$?", ["Hyperbolas"], ["Circles"]),
        Example(r"Domain of $f(x,y)=\sqrt{4-x^2-y^2}$", [r"$x^2+y^2\le4$"], ["$x^2+y^2<4$"]),
    ],
)
