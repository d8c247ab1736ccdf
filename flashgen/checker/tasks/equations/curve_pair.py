"""Whether two lines are parallel or perpendicular, and the parameter that relates two curves."""

from collections.abc import Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ONE, ZERO, Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.precision import has_decimals
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.assignments import read_assignments
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.identities import decide_identity, is_identity
from flashgen.checker.toolkit.multivariable.goals import make_claim
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome

_RELATIONS = {"parallel": "parallel", "perpendicular": "perpendicular", "neither": "neither"}
_WORDS = (
    r"parallel|perpendicular|neither|tangent|touch(?:es)?|line|curve|parabola|circle|be|constant"
)
_AXES = {"x", "y"}


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    equations = [it for it in read_formulas(model.question) if it.is_equation and it.is_parsed]
    curves = sorted(
        (it.residual for it in equations), key=lambda it: trees.compute_degree(it, _AXES)
    )
    if len(curves) != 2 or trees.compute_degree(curves[0], _AXES) != 1:
        return
    conditions = _list_conditions(*curves)
    parameters = collect_names(*curves) - _AXES
    requested = [key for key in conditions if key in model.question.words]
    ambiguity = find_wording_ambiguity(model, _WORDS)
    if not parameters and "parallel" in conditions and requested:
        classify = partial(_classify_lines, conditions)
        reply = requested[0] * (len(requested) == 1)
        yield from claim_outcome(model, _RELATIONS, classify, "the pair", ambiguity, reply)
    for values, formula in read_assignments(model, parameters) if len(requested) == 1 else ():
        if values.keys() == parameters and not has_decimals(formula.value):
            residual = substitute(conditions[requested[0]], values)
            proposition = partial(
                decide_identity, residual, ZERO, wording="its test gives {}, not {}"
            )
            message = f"they are not {requested[0]}"
            yield make_claim(proposition, formula, r"\text{the value}", ambiguity, message)


def _list_conditions(line: Expression, curve: Expression) -> dict[str, Expression]:
    """Return the expression that is zero for each relation between the two."""

    def read_coefficients(node: Expression) -> list[Expression]:
        offset = substitute(node, {"x": ZERO, "y": ZERO})
        points = ({"x": ONE, "y": ZERO}, {"x": ZERO, "y": ONE})
        return [trees.subtract_trees(substitute(node, it), offset) for it in points]

    degree = trees.compute_degree(curve, _AXES)
    if degree == 1:
        normals = [read_coefficients(line), read_coefficients(curve)]
        return {
            "parallel": trees.make_determinant(normals),
            "perpendicular": trees.make_dot_product(*normals),
        }
    if degree != 2 or "y" not in collect_names(line):
        return {}
    along = substitute(curve, {"y": trees.solve_affine(line, "y")})
    u, c, w = (substitute(along, {"x": nodes.make_integer(it)}) for it in (-1, 0, 1))
    return {"tangent": fill_template("(w-u)^2/4 - 2(w+u-2c)c", u=u, c=c, w=w)}


def _classify_lines(conditions: dict[str, Expression], budget: Budget) -> Sequence[str]:
    return [key for key, it in conditions.items() if is_identity(it, ZERO, budget)] or ["neither"]


TASK = Task(
    "curve-pair",
    "Whether two lines are parallel or perpendicular, or the parameter that makes them so, or "
    "makes a line tangent to a conic.",
    {"en": "parallel|perpendicular|tangent"},
    generate_claims,
    [
        Example(
            "Are $y=3x$ and $x+3y=1$ parallel or perpendicular?", ["Perpendicular"], ["Parallel"]
        ),
        Example("For which $a$ is $ax+2y=1$ parallel to $y=3x$?", ["$a=-6$"], ["$a=6$"]),
        Example("For which $c$ is $y=2x+c$ tangent to $y=x^2$?", ["$c=-1$"], ["$c=1$"]),
    ],
)
