"""The distance, the intersection and the relative position of points, lines and planes."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ONE, ZERO, Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.identities import compute_real
from flashgen.checker.toolkit.multivariable.goals import (
    Alternatives,
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.trees import XYZ, Vector
from flashgen.checker.toolkit.verdicts import make_verdict_claims

_ORIGIN = dict.fromkeys(XYZ, ZERO)
_PARAMETERS = {"s", "t", "λ", "μ"}


class _Flat(Struct, frozen=True):
    """A Point, a Line with a `direction`, or a plane (Hyperplane) with the normal `direction`."""

    kind: str
    point: Expression
    direction: Expression = ZERO


# For the kinds of two flats: their points are p and q, and their directions u and v.
_DISTANCES = {
    "HH": "abs((p - q)·u)/norm(u)",
    "LP": "norm((q - p)×u)/norm(u)",
    "LL": "abs((q - p)·(u×v))/norm(u×v)",
    "HL": "abs((p - q)·u)/norm(u)",
}
_CLOSEST_POINTS = {"HP": r"q + \frac{(p - q)·u}{u·u} u", "LP": r"p + \frac{(q - p)·u}{u·u} u"}
_INTERSECTIONS = {"HL": r"q + \frac{(p - q)·u}{v·u} v"}
_ANGLES = {"LL": r"\arccos(c)", "HL": r"\arcsin(c)"}


def _make_tuple(components: Vector) -> Expression:
    return nodes.Tuple(tuple(trees.pad_vector(components)))


def _make_line(curve: Vector) -> _Flat | None:
    names = collect_names(*curve)
    if (
        len(names) != 1
        or not names <= _PARAMETERS
        or max(trees.compute_degree(it, names) for it in curve) != 1
    ):
        return None
    start, end = (substitute(_make_tuple(curve), dict.fromkeys(names, it)) for it in (ZERO, ONE))
    return _Flat("L", start, trees.subtract_trees(end, start))


def _make_plane(residual: Expression) -> _Flat | None:
    if not collect_names(residual) <= set(XYZ) or trees.compute_degree(residual, set(XYZ)) != 1:
        return None
    offset = substitute(residual, _ORIGIN)
    normal = _make_tuple(
        [trees.subtract_trees(substitute(residual, {**_ORIGIN, it: ONE}), offset) for it in XYZ]
    )
    return _Flat("H", fill_template(r"-\frac{d}{n·n} n", d=offset, n=normal), normal)


def _read_flats(model: NoteModel) -> list[_Flat]:
    """Return the flats in the order of their kinds, or none if a formula is not part of one."""
    problem = read_problem(model)
    moving = [it for it in problem.functions if collect_names(it.body) & _PARAMETERS]
    is_split = [it.name for it in moving] == [*XYZ]
    curves = [[it.body for it in moving]] if is_split else [it.components for it in moving]
    graphs = [it.formula for it in problem.functions if it not in moving]
    found = [
        *map(_make_line, curves),
        *(_make_plane(it.residual) for it in (*problem.equations, *graphs)),
    ]
    points = [(it, _make_tuple(vector)) for it, vector in problem.points]
    through = [
        point
        for it, point in points
        if it.follows_words(rf"through(?: the points?)?(?: {PLACEHOLDER} and)?")
    ]
    through += [_make_tuple([ZERO])] * problem.mentions("through the origin")
    along = [
        point for it, point in points if it.follows_words(r"direction(?: vector| of)?|parallel to")
    ]
    if (
        problem.mentions("line (?:that passes |passing )?through")
        and len(through + along) == 2
        and through
    ):
        found.append(_Flat("L", through[0], along[0] if along else trees.subtract_trees(*through)))
        points = [it for it in points if it[1] not in through + along]
    found += [_Flat("P", point) for _, point in points]
    found += [_Flat("P", _make_tuple([ZERO]))] * problem.mentions("(?<!through )the origin")
    flats = sorted(filter(None, found), key=lambda it: it.kind)
    return flats if len(flats) == len(found) == 2 and not problem.values else []


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    if not (flats := _read_flats(model)):
        return
    first, second = flats
    kinds = first.kind + second.kind
    fill = partial(
        fill_template, p=first.point, u=first.direction, q=second.point, v=second.direction
    )
    ambiguity = find_ambiguity(
        model, r"reflect\w*|axis|bisect\w*|signed|sum|squared?|equation", problem.others
    )

    def is_zero(template: str, budget: Budget) -> bool:
        return not compute_real(fill(template), budget)

    def compute_distance(budget: Budget) -> Alternatives:
        is_parallel = (
            is_zero("u·v" if kinds == "HL" else "norm(u×v)", budget) if "P" not in kinds else True
        )
        if kinds[0] == "H" and not is_parallel:
            return [[ZERO]]
        return [[fill(_DISTANCES["LP" if kinds == "LL" and is_parallel else kinds])]]

    def build_point(template: str) -> Vector:
        return [fill(f"({template})·{it}") for it in ("(1, 0, 0)", "(0, 1, 0)", "(0, 0, 1)")]

    goal = None
    if problem.mentions(r"distance|how far|abstand|distancia|距离"):
        goal = Goal("d", compute_distance, "[dD]", "distance") if kinds in _DISTANCES else None
    elif problem.mentions(r"closest|nearest|foot of") and kinds in _CLOSEST_POINTS:
        goal = Goal(r"\text{the point}", [build_point(_CLOSEST_POINTS[kinds])])
    elif problem.mentions(r"direction") and problem.mentions(r"intersect\w*") and kinds == "HH":
        directions = [build_point(f"{sign}(u×v)/norm(u×v)") for sign in ("", "-")]
        goal = Goal(r"\text{the direction}", directions, is_direction=True)
    elif problem.mentions(r"intersect\w*|meets?|cross|hit|pierce") and kinds in _INTERSECTIONS:
        goal = Goal(r"\text{the point}", [build_point(_INTERSECTIONS[kinds])])
    elif problem.mentions("angle") and kinds in _ANGLES and not problem.mentions("cos|cosine"):
        cosines = (fill(f"{sign}(u·v)/(norm(u) norm(v))") for sign in "+-")
        goal = Goal(r"\theta", [[fill_template(_ANGLES[kinds], c=it)] for it in cosines], "[θαφ]")
    elif "P" not in kinds and problem.mentions(r"\A(?:is|are)") and not problem.mentions("or"):
        words = [it for it in ("parallel", "perpendicular|orthogonal") if problem.mentions(it)]
        template = "u·v" if (words == ["parallel"]) == (kinds == "HL") else "norm(u×v)"
        if len(words) == 1:
            yield from make_verdict_claims(
                model, partial(is_zero, template), words[0], ambiguity=ambiguity
            )
    results = [it for it in list_answer_results(model) if not it.has_head(".*(?:cos|sin).*")]
    yield from claim_goals(model, [goal] if goal else [], ambiguity, results)


TASK = Task(
    "lines-and-planes",
    "The distance, intersection, angle or relative position of points, lines and planes in space.",
    {"en": r"planes?|lines?"},
    generate_claims,
    [
        Example("Distance between the planes $2x+y+2z=1$ and $4x+2y+4z=14$", ["2"], ["13/3"]),
        Example("Where does $r=(t,1+t,2t)$ meet the plane $x+y+z=9$?", ["(2,3,4)"], ["(1,2,2)"]),
        Example("Point of the plane $x+2y+2z=9$ nearest to the origin", ["(1,2,2)"], ["(3,3,0)"]),
        Example("Are the planes $x+y+z=1$ and $2x+2y+2z=5$ parallel?", ["Yes"], ["No"]),
        Example(
            "Distance from $(0,3,4)$ to the line through $(0,0,0)$ and $(2,0,0)$", ["5"], ["10"]
        ),
    ],
)
