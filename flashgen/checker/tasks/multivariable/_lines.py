"""The parametrized line that an answer states."""

from collections.abc import Iterator
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import ZERO
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.identities import decide_identity
from flashgen.checker.toolkit.multivariable.goals import make_claim
from flashgen.checker.toolkit.trees import XYZ, Vector


def claim_line(
    model: NoteModel, point: Vector, direction: Vector, ambiguity: str
) -> Iterator[Claim]:
    """Claim that it passes through `point` in `direction`."""
    results = [it for it in read_formulas(model.answer) if it.is_equality]
    coordinates = {it.heads[0]: it for it in results if it.has_head("[xyz]")}
    lines = [(it, it.components) for it in results if len(it.components) == 3]
    if coordinates.keys() == set(XYZ):
        lines.append((coordinates["z"], [coordinates[name].value for name in XYZ]))
    for formula in (
        it for it in results if len(it.operands) == 3 and it.is_parsed
    ):  # symmetric form
        sides = list(zip(formula.operands, XYZ, strict=True))
        if all(collect_names(it) == {x} and trees.compute_degree(it, {x}) == 1 for it, x in sides):
            t = nodes.Symbol("t")
            lines.append(
                (formula, [trees.solve_affine(trees.subtract_trees(it, t), x) for it, x in sides])
            )
    lines = [it for it in lines if len(collect_names(*it[1]) - set(XYZ)) == 1]
    for formula, line in lines[-1:]:
        offset = trees.make_cross_product(trees.subtract_vectors(line, point), direction)
        proposition = partial(
            decide_identity, nodes.Tuple(tuple(offset)), nodes.Tuple((ZERO,) * 3),
            wording="(r - P) × d is {}, not {}",
        )  # fmt: skip
        yield make_claim(
            proposition, formula, r"\text{the line}", ambiguity, "this is another line"
        )
