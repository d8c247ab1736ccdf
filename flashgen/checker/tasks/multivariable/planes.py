"""Planes and lines in space, and the tangent planes and Taylor polynomials of surfaces."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ZERO, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.multivariable._lines import claim_line
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.identities import (
    decide_proportionality,
)
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    make_claim,
    suppress_rounding_mismatch,
)
from flashgen.checker.toolkit.multivariable.problem import Problem, infer_variables, read_problem
from flashgen.checker.toolkit.trees import XYZ, Vector

_TANGENT = r"tangent plane|plane tangent|tangentialebene|plan tangent|plano tangente|切平面"
_LINEARIZATION = r"lineari[sz]\w+|linear approx\w+|linéaris\w+|linealiza\w+|线性化"
_TAYLOR = r"taylor\w*|maclaurin|quadratic approx\w+|泰勒"
_ORDERS = {1: "first|1st|linear|一", 2: "second|2nd|quadratic|zweite\\w+|二", 3: "third|3rd|三"}
_PLANE = r"planes?|ebenen?|plans?|planos?|平面"
_NORMAL = r"normal\w*|perpendicular|orthogonal|senkrecht|法向量"
_DISTANCE = r"distance|how far|abstand|distancia|距离"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    if problem.mentions(r"estimate|approximate") and problem.mentions(
        f"{_LINEARIZATION}|differentials?"
    ):
        yield from _claim_estimate(model, problem)
        return
    if problem.mentions(f"{_TANGENT}|{_LINEARIZATION}|{_TAYLOR}"):
        yield from _claim_approximation(model, problem)
        return
    if problem.mentions(
        r"normal (?:vector|line)|(?:unit|upward|vector) normal|normalenvektor|法向量"
    ):
        yield from _claim_normal(model, problem)
    planes = [it for it in _list_surfaces(problem) if trees.compute_degree(it, set(XYZ)) == 1]
    vectors = [vector for _, vector in problem.points]
    vectors += [[ZERO] * 3] * problem.mentions("origin")
    other_count = len(problem.functions) + len(problem.equations) - len(planes)
    if other_count or problem.values or any(len(it) != 3 for it in vectors):
        return
    ambiguity = find_ambiguity(
        model, r"closest|nearest|project\w*|reflect\w*|axis|bisect\w*", problem.others
    )
    origin = dict.fromkeys(XYZ, ZERO)
    normals = [[trees.bind_point(it, origin) for it in trees.make_gradient(p, XYZ)] for p in planes]
    position = trees.make_symbols(XYZ)
    counts = len(planes), len(vectors)
    if problem.mentions(_DISTANCE):
        if counts == (1, 1) and not problem.mentions("line|signed"):
            offset = substitute(planes[0], dict(zip(XYZ, vectors[0], strict=True)))
            distance = nodes.Quotient(trees.make_call("abs", offset), trees.make_norm(normals[0]))
            yield from claim_goals(model, [Goal("d", [[distance]], "[dD]", _DISTANCE)], ambiguity)
    elif problem.mentions(r"angle|winkel|ángulo|夹角"):
        if counts == (2, 0) and not problem.mentions("cos|cosine"):
            cosine = trees.make_dot_product(*map(trees.normalize_vector, normals))
            angles = [[trees.make_call("arccos", it)] for it in (cosine, nodes.Negation(cosine))]
            results = [it for it in read_formulas(model.answer) if not it.has_head(r".*cos.*")]
            yield from claim_goals(model, [Goal(r"\theta", angles, "[θαφ]")], ambiguity, results)
    elif not problem.mentions(r"line|segment|gerade|droite|recta|直线"):
        normal: Vector = ()
        if counts == (0, 3) and not problem.mentions(rf"{_NORMAL}|parall\w+|vect\w+|span\w*"):
            normal = trees.make_cross_product(
                *(trees.subtract_vectors(it, vectors[0]) for it in vectors[1:])
            )
        elif counts == (1, 1) and problem.mentions(r"parall?[eè]l\w*|平行"):
            normal = normals[0]
        elif counts == (0, 2):
            normal = next((it for formula, it in problem.points if _is_normal(formula)), ())
        if normal and (point := next((it for it in vectors if it is not normal), None)):
            plane = trees.make_dot_product(normal, trees.subtract_vectors(position, point))
            yield from _claim_plane(model, plane, ambiguity)
    elif counts in ((0, 2), (1, 1)):
        yield from _claim_line(model, problem, vectors, normals, ambiguity)


def _claim_normal(model: NoteModel, problem: Problem) -> Iterator[Claim]:
    """A normal may have either orientation."""
    surfaces = _list_surfaces(problem)
    if problem.mentions("level (?:curve|surface)") and not surfaces:
        surfaces = [it.body for it in problem.functions]
    is_curve = (
        len(problem.points) == 1 and len(problem.points[0][1]) == 2 and problem.mentions("curve")
    )
    if (
        len(surfaces) != 1
        or problem.points[1:]
        or collect_names(surfaces[0]) != set(XYZ[: 3 - is_curve])
    ):
        return
    point = problem.find_point(XYZ, problem.points[0][1] if problem.points else ())
    gradient = [trees.bind_point(it, point) for it in trees.make_gradient(surfaces[0], XYZ)]
    if trees.compute_degree(surfaces[0], set(XYZ)) == 1:
        gradient = [trees.bind_point(it, dict.fromkeys(XYZ, ZERO)) for it in gradient]
    normal = trees.normalize_vector(gradient[: 3 - is_curve])
    if problem.mentions("normal line") and point.keys() == set(XYZ):
        start = [point[it] for it in XYZ]
        yield from claim_line(model, start, gradient, find_ambiguity(model, unused=problem.others))
    elif not collect_names(*normal):
        is_unit = problem.mentions("unit")
        goal = Goal("n", [normal, [nodes.Negation(it) for it in normal]], is_direction=not is_unit)
        yield from claim_goals(
            model, [goal], find_ambiguity(model, "perpendicular|angle", problem.others)
        )


def _is_normal(formula: Formula) -> bool:
    return formula.has_head("n\u20d7?") or formula.follows_words(rf"(?:{_NORMAL})(?: \w+){{0,3}}")


def _list_surfaces(problem: Problem) -> list[Expression]:
    """Return `F` for each surface `F = 0`."""
    graphs = [it for it in problem.functions if set(it.names) & set(XYZ)]
    heights = [nodes.Symbol(min(set(it.names) & set(XYZ))) for it in graphs]
    explicit = [trees.subtract_trees(z, it.body) for z, it in zip(heights, graphs, strict=True)]
    return [*(it.residual for it in problem.equations), *explicit]


def _claim_plane(model: NoteModel, plane: Expression, ambiguity: str) -> Iterator[Claim]:
    """Every equation of the answer that is linear in two or three coordinates is the plane."""
    candidates = [
        it
        for it in read_formulas(model.answer)
        if it.is_equation and it.is_parsed and len(trees.get_components(it.residual)) == 1
        if trees.compute_degree(it.residual, set(XYZ)) == 1
        if len(it.operands) == 2 or it.heads[0] == "z"  # not the symmetric form of a line
        if collect_names(it.residual) <= collect_names(plane).union(XYZ)
    ]
    planes = [it for it in candidates if len(collect_names(it.residual)) > 1] or candidates[-1:]
    for formula in planes[-3:]:
        proposition = partial(_decide_plane, plane, formula.residual)
        message = "this is not the equation of the plane"
        yield make_claim(proposition, formula, r"\text{the plane}", ambiguity, message)


def _decide_plane(expected: Expression, actual: Expression, budget: Budget) -> Decision:
    return suppress_rounding_mismatch(decide_proportionality(expected, actual, XYZ, budget), actual)


def _claim_line(
    model: NoteModel,
    problem: Problem,
    vectors: Sequence[Vector],
    normals: Sequence[Vector],
    ambiguity: str,
) -> Iterator[Claim]:
    point = vectors[0]
    if normals and problem.mentions(_NORMAL):
        direction = normals[0]
    elif normals or problem.mentions(rf"{_NORMAL}|{_PLANE}"):
        return
    elif problem.mentions(r"parall?[eè]l\w*|direct\w+|richtung\w*|方向|平行"):
        words = r"(?:parall?[eè]l|direct|richtung)\w*(?: \w+){0,3}"
        point, direction = vectors[::-1] if problem.points[0][0].follows_words(words) else vectors
    else:
        direction = trees.subtract_vectors(vectors[1], point)
    yield from claim_line(model, point, direction, ambiguity)


def _claim_approximation(model: NoteModel, problem: Problem) -> Iterator[Claim]:
    functions, equations = problem.functions, problem.equations
    if len(functions) + len(equations) != 1:
        return
    vector = problem.points[0][1] if problem.points else ()
    variables = infer_variables(functions[0], 2 * bool(vector)) if functions else XYZ
    point = problem.find_point(variables, vector or [ZERO] * 3 * problem.mentions("maclaurin"))
    if len(variables) < 2 or not point.keys() >= set(variables):
        return
    unused = [it for it in problem.others if not it.statement.text[:1].isdecimal()]
    unused += [formula for formula, _ in problem.points[1:]]
    ambiguity = find_ambiguity(
        model, r"parallel|horizontal|intersect\w*|error|remainder|term", unused
    )
    is_surface = functions and "y" not in functions[0].names and variables == ["x", "y"]
    body = functions[0].body if functions else equations[0].residual
    order = _read_order(problem, model.question.text) if problem.mentions(_TAYLOR) else 1
    if (
        not order
        or len(trees.get_components(body)) > 1
        or {"x", "y"} & {it.name for it in functions}
    ):
        return
    polynomial = _make_taylor_polynomial(body, variables, point, order)
    if problem.mentions(_TANGENT) and is_surface:
        claims = list(
            _claim_plane(model, trees.subtract_trees(nodes.Symbol("z"), polynomial), ambiguity)
        )
    elif problem.mentions(_TANGENT):
        level = trees.subtract_trees(polynomial, trees.bind_point(body, point))
        yield from _claim_plane(model, level, ambiguity) if tuple(variables) == XYZ else ()
        return
    else:
        claims = []
    results = [
        it
        for it in read_formulas(model.answer)
        if it.is_equality and set(variables) & collect_names(it.value)
        if not it.has_head(r".*[_'∂∇][xyz].*|.*[∂∇].*|.*[xyz].*[-+].*")
    ]
    goal = Goal(r"\text{the polynomial}", [[polynomial]], r"[LTPQp](?:_\d)?(?:\(.*\))?")
    yield from claims or claim_goals(model, [goal] * bool(functions), ambiguity, results)


def _claim_estimate(model: NoteModel, problem: Problem) -> Iterator[Claim]:
    """Estimate `f(1.1, 1.9)`, or the change for given `dx` and `dy`, from the only point."""
    functions = [it for it in problem.functions if it.names] or problem.functions
    points = problem.points
    is_target = len(points) == 2 and points[1][0].follows_words("(?:estimate|approximate).* at")
    if len(functions) != 1 or len(points) != 1 + is_target or len(center := points[0][1]) < 2:
        return
    body, variables = functions[0].body, infer_variables(functions[0], len(center))
    calls = [it.value for it in read_formulas(model.question) if isinstance(it.value, nodes.Call)]
    targets = [it for _, it in points[1:]] + [
        it.operands
        for it in calls
        if it.function == functions[0].name and not collect_names(*it.operands)
    ]
    steps = [
        it.value
        for x in variables
        for it in read_formulas(model.question)
        if it.has_head(f"[dΔ]{x}")
    ]
    if len(variables) != len(center) or len(targets[0] if targets else steps) != len(center):
        return
    point = dict(zip(variables, center, strict=True))
    gradient = [trees.bind_point(it, point) for it in trees.make_gradient(body, variables)]
    change = trees.make_dot_product(
        gradient, trees.subtract_vectors(targets[0], center) if targets else steps
    )
    value = trees.make_sum(substitute(body, point), change)
    goal = Goal(r"\text{the estimate}", [[value]] if targets else [[change], [value]])
    results = [it for it in list_results(model) if not collect_names(it.expression)][-1:]
    formulas = [
        it for it in read_formulas(model.answer) if results and it.statement is results[0].statement
    ]
    ambiguity = find_ambiguity(model, r"error|exact|actual|compare|relative|percent\w*")
    yield from claim_goals(model, [goal], ambiguity, formulas)


def _read_order(problem: Problem, text: str) -> int:
    for order, words in _ORDERS.items():
        if problem.mentions(words):
            return order
    words = r"order|degree|ordnung|grad\w?|ordre|degré|orden"
    pattern = rf"(?:{words})\W*([1-3])\b|\b([1-3])\W*(?:ord|grad|阶)"
    match = re.search(pattern, text.lower())
    return int(match[1] or match[2]) if match else 0


def _make_taylor_polynomial(
    body: Expression, variables: Sequence[str], point: dict[str, Expression], order: int
) -> Expression:
    terms = []
    for powers in product(range(order + 1), repeat=len(variables)):
        if sum(powers) <= order:
            names = [name for name, n in zip(variables, powers, strict=True) for _ in range(n)]
            offsets = [trees.subtract_trees(nodes.Symbol(name), point[name]) for name in names]
            coefficient = trees.bind_point(trees.make_derivative(body, *names), point)
            divisor = trees.make_constant(math.prod(map(math.factorial, powers)))
            terms.append(nodes.Quotient(trees.make_product(coefficient, *offsets), divisor))
    return trees.make_sum(*terms)


TASK = Task(
    "plane",
    "A plane or a line in space, a distance or an angle to a plane, a tangent plane, or the Taylor "
    "polynomial of a function of several variables.",
    {
        "en": r"normal|planes?|line|segment"
        r"|differentials?|lineari[sz]\w+|(?:linear|quadratic) approximation|taylor|maclaurin",
        "de": r"\w*ebenen?|gerade|taylor\w+",
        "fr": r"plans?|droite|linéaris\w+",
        "es": r"planos?|recta|linealiza\w+",
        "zh": r"平面|直线|线性化|泰勒",
    },
    generate_claims,
    [
        Example(
            "Tangent plane to $z=xy^2$ at $(2,1,2)$",
            ["$z=x+4y-4$", "$f_x=y^2$, so $(x-2)+4(y-1)-(z-2)=0$"],
            ["$z=x+4y+2$"],
        ),
        Example(
            "Find the tangent plane to $x^2+y^2+z^2=14$ at $(1,2,3)$.",
            ["$x+2y+3z=14$"],
            ["$2x+4y+6z=14$"],
        ),
        Example(
            r"Linearization of $f(x,y)=\sqrt{x^2+y^2}$ at $(3,4)$",
            [r"$L(x,y)=5+\frac35(x-3)+\frac45(y-4)$"],
            [r"$L(x,y)=5+\frac45(x-3)+\frac35(y-4)$"],
        ),
        Example(
            r"Taylor polynomial of degree 2 of $e^{x+2y}$ at the origin",
            [r"$1+x+2y+\frac{x^2}{2}+2xy+2y^2$"],
            ["$1+x+2y+x^2+4xy+4y^2$"],
        ),
        Example(
            "Use the linearization of $f(x,y)=xy$ at $(2,3)$ to estimate $f(2.1,2.8)$.",
            ["5.9"],
            ["6.7"],
        ),
        Example("Plane through $(1,0,0)$, $(0,2,0)$, $(0,0,3)$", ["$6x+3y+2z=6$"], ["$x+2y+3z=1$"]),
        Example("Plane through $(1,2,0)$ with normal $(3,1,-1)$", ["$3x+y-z=5$"], ["$3x+y-z=0$"]),
        Example("A normal vector to $x^2+y+z^2=3$ at $(1,1,1)$", ["$(-2,-1,-2)$"], ["$(2,2,2)$"]),
        Example("Distance from $(1,1,1)$ to the plane $x+2y+2z=11$", ["2"], ["6"]),
        Example("Angle between the planes $x+y=1$ and $y+z=2$", ["60°", r"$\pi/3$"], ["45°"]),
        Example(
            "Line through $(1,0,2)$ and $(3,1,1)$",
            ["$x=3-2t$, $y=1-t$, $z=1+t$", r"$\vec r=(1,0,2)+t(2,1,-1)$"],
            [r"$\vec r=(1,0,2)+t(3,1,1)$"],
        ),
    ],
)
