"""Regions of integration, read from a question as inequalities and bounding surfaces."""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import ONE, ZERO, Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import Formula, parse_operand, read_formulas
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.trees import Vector
from flashgen.checker.toolkit.wording import read_text

ROUND = r"dis[ck]|circle|circular|kreis\w*|disque|cercle|disco|círculo|圆\w?"
BALL = r"ball|(?:hemi)?sphere|kugel\w*|sphère|boule|esfera|bola|球\w?"
_RADIUS = r"(?:radi(?:us|i)|rayon|radio|半径)(?: \S and)?"
_AXIS_SUFFIX = r"[- ]?(?:axis|plane)"
# Phrases, and the residuals that they make non-positive. `h` is the last coordinate.
_HALF_SPACES = {
    r"(?:the )?(?:quarter(?=.*first quadrant)|first (?:quadrant|octant)"
    r"|positive octant)": "-x,-y,-h",
    r"(?:upper|top) (?:half|hemi(?=sphere)|semi-?(?=circ|dis))(?:[- ]plane)?": "-h",
    r"(?:lower|bottom) (?:half|hemi(?=sphere)|semi-?(?=circ|dis))": "h",
    r"above(?= the (?:double )?cone)": "-h",
    r"right (?:half|semi-?(?=circ|dis))": "-x",
    r"left (?:half|semi-?(?=circ|dis))": "x",
    r"unit (?:square|cube)": "-x,-y,-h,x-1,y-1,h-1",
}
# Words that restrict a region in a way that is not read.
_RESTRICTIONS = (
    r"half|semi-?\w+|hemi\w+|quarter|sector|octant|upper|lower|except|cap|wedge|removed|quadrant"
    r"|cent(?:er|r)ed at (?!the origin)\S+|positive|non-?negative|top|bottom|arc|side|open|without"
    r"|\w*halb\w*|hälfte|demi|moitié|mitad|cuadrante|quadranten|signed|rotat\w+|revol\w+|lattice"
    r"|integers?"
)


class Region(Struct, frozen=True):
    """A bounded cell between `surfaces`, in which each of `inequalities` is at most 0."""

    names: str
    inequalities: Sequence[Expression]
    surfaces: Sequence[Expression]


def read_interval(model: NoteModel, names: str) -> tuple[Expression, Expression] | None:
    """Read `a ≤ t ≤ b`, `t ∈ [a, b]`, "on [a, b]" or "from t = a to t = b"."""
    formulas = read_formulas(model.question)
    symbols = trees.make_symbols(names)
    for formula in formulas:
        operands, is_pair = formula.operands, len(formula.components) == 2
        if len(operands) == 3 and operands[1] in symbols and set(formula.operators) <= set("<≤"):
            return operands[0], operands[2]
        is_interval = (
            formula.follows_words("on|over|for|interval|auf|sur") and not formula.operators
        )
        if (is_interval or (formula.operators == ("∈",) and operands[0] in symbols)) and is_pair:
            return formula.components[0], formula.components[1]
        if is_interval and isinstance(formula.value, nodes.Interval):
            return formula.value.low, formula.value.high
    ends = [
        it for it in formulas if it.follows_words("from|to|between|and") and len(it.components) == 1
    ]
    if len(ends) == 2 and all(it.operands[0] in symbols or not it.operators for it in ends):
        return ends[0].value, ends[1].value
    return None


def split_conditions(formula: Formula) -> list[Expression]:
    """Return the conditions of `D = {(x, y) : …}`, or the formula without the region's name."""
    tokens = list(formula.tokens[-1])
    separator = next((i for i, it in enumerate(tokens) if it in (":", "∣", "|")), 0)
    if tokens[0] == "\\{" and separator:
        value = parse_operand(["(", *tokens[separator + 1 : -1], ")"])
        return list(value.operands) if isinstance(value, nodes.Tuple) else [value]
    is_incomplete = len(formula.operands) <= len(formula.operators)  # it has a blank operand
    if not formula.operators or is_incomplete or formula.has_head("[A-ZΩ]"):
        return [formula.value]
    return [nodes.Relation(tuple(formula.operands), tuple(formula.operators))]


def read_radii(
    model: NoteModel, formulas: Sequence[Formula], shape: str
) -> dict[Formula | None, Expression]:
    """Read "radius 2", `r = 2` or "unit" with the words of `shape`."""
    if read_problem(model).mentions(rf"(?:unit |einheits|单位)(?:{shape})\w*|(?:{shape}) unit?\w+"):
        return {None: ONE}
    is_named = read_problem(model).mentions(f"{shape}|circles|spheres")
    return {
        it: it.value
        for it in formulas
        if (is_named and it.follows_words(_RADIUS))
        or (
            it.has_head("[rρ]")
            and collect_names(it.value) <= set("aR")
            and not it.follows_words("density")
        )
    }


def read_region(model: NoteModel, formulas: Sequence[Formula], dimension: int) -> Region | None:
    """Return the region that all of `formulas` and the question's words describe."""
    problem, names = read_problem(model), "xyz"[:dimension]
    radii = read_radii(model, formulas, BALL if names[2:] else "(?!)")
    squares = "+".join(f"{it}^2" for it in (names if radii else "xy"))
    radii = radii or read_radii(model, formulas, ROUND)
    surfaces = [fill_template(f"{squares}-r^2", r=it) for it in radii.values()]
    inequalities: list[Expression] = []
    parts = [part for it in formulas if it not in radii for part in split_conditions(it)]
    parts += _list_implied_bounds(model)
    vertices = [point for it in parts if len(point := trees.get_components(it)) == dimension]
    is_simplex = len(vertices) == len(parts) == dimension + 1
    surfaces += _list_faces(vertices, names) if is_simplex else []
    for part in () if is_simplex else parts:
        if not isinstance(part, nodes.Relation):
            if not (box := _read_box(part, names)):
                return None
            inequalities += box
            continue
        for (left, right), operator in zip(pairwise(part.operands), part.operators, strict=True):
            if operator not in "=<≤>≥":
                return None
            residual = trees.subtract_trees(*((right, left) if operator in ">≥" else (left, right)))
            (surfaces if operator == "=" else inequalities).append(residual)
    words = (
        re.sub(r"half-? ?(?=dis|ball)", "", problem.words) if inequalities[1:] else problem.words
    )
    for pattern, residuals in _HALF_SPACES.items():
        words, count = re.subn(pattern, " ", words)
        if count and not (parts and "unit" in pattern and len(inequalities) >= 4):
            is_flat = names[2:] and "square" in problem.words and "unit" in pattern
            height = nodes.Symbol("y" if is_flat or "quadrant" in problem.words else names[-1])
            inequalities += [fill_template(it, h=height) for it in residuals.split(",")]
    surfaces += trees.make_symbols(_list_coordinate_planes(model, names))
    if replace(problem, words=words).mentions(_RESTRICTIONS) or len(surfaces) > 8:
        return None
    return (
        Region(names, inequalities, list(dict.fromkeys(surfaces)))
        if inequalities or surfaces
        else None
    )


def _list_implied_bounds(model: NoteModel) -> list[Expression]:
    """Return `x ≥ 0` and `y ≥ 0` for `x, y, z ≥ 0`."""
    matches = re.finditer(r"\b((?:[xyz], ?)+)[xyz] ?[≥>] ?0(?![.,]?\d)", read_text(model.question))
    names = (it for match in matches for it in re.findall("[xyz]", match[1]))
    return [nodes.make_relation(nodes.Symbol(it), "≥", ZERO) for it in names]


def _list_coordinate_planes(model: NoteModel, names: str) -> list[str]:
    """Return the coordinate that is 0 on each axis or coordinate plane that bounds the region."""
    if read_problem(model).mentions(r"coordinate planes|axes"):
        return [*names]
    matches = model.question.find_all(
        rf"(?<!about the )(?:{{name}}|\b(?P<letters>[xyz]+)){_AXIS_SUFFIX}"
    )
    letters = (
        "".join(x.text for x in it.get_all("name")) or it.get_words("letters") for it in matches
    )
    others = (set(names) - set(it) for it in letters)
    return [min(it) for it in others if len(it) == 1]


def _read_box(box: Expression, names: str) -> list[Expression]:
    sides: list[Expression] = [box]
    while isinstance(sides[0], nodes.Product):
        sides[:1] = sides[0].operands
    if isinstance(box, nodes.Power) and box.exponent in (nodes.Number("2"), nodes.Number("3")):
        sides = [box.base] * (2 if box.exponent == nodes.Number("2") else 3)
    ends = [it.operands for it in sides if isinstance(it, nodes.Tuple) and len(it.operands) == 2]
    if not 1 < len(ends) == len(sides) <= len(names):
        return []
    triples = zip(trees.make_symbols(names), ends, strict=False)
    return [trees.subtract_trees(*it) for x, (low, high) in triples for it in ((low, x), (x, high))]


def _list_faces(vertices: Sequence[Vector], names: str) -> list[Expression]:
    """Return the lines or the planes that bound a triangle or a tetrahedron."""
    faces = []
    for first, *others in combinations(vertices, len(names)):
        edges = [trees.subtract_vectors(it, first) for it in others] + [[ZERO, ZERO, ONE]]
        offset = trees.pad_vector(trees.subtract_vectors(trees.make_symbols(names), first))
        faces.append(trees.make_dot_product(trees.make_cross_product(*edges[:2]), offset))
    return faces
