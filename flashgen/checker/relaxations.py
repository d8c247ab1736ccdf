"""The looser comparisons that a card's words allow. They are chosen before evaluation."""

import math
import re
from collections.abc import Iterator, Sequence

from flashgen.algebra import expression as nodes
from flashgen.algebra.context import Mismatch, Relaxation
from flashgen.algebra.environment import collect_all_names
from flashgen.algebra.expression import Relation
from flashgen.algebra.interpretations import make_prefix_relaxation
from flashgen.algebra.precision import is_literal
from flashgen.analysis import lexicon
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement

_PREFIXED_UNIT = re.compile(r"\W{0,3} ?(?:[kKMGTmµcn](?:bps|bits?|\w{0,2})|\w+illion)\b")
_ROUNDED_PI = re.compile(r"3\.14(?!\d{3})|22/7|\{22\}\{7\}")


def list_relaxations(
    relation: Relation, statement: Statement, model: NoteModel
) -> list[Relaxation]:
    """`statement` holds the right side of `relation`."""
    if statement.is_hidden or relation.modulus:
        return []
    return [
        *_list_tolerances(relation, model),
        *_list_shorthands(relation, statement, model),
        *_list_congruences(relation, model),
    ]


def _make_tolerance(reason: str, tolerance: float) -> Relaxation:
    return Relaxation(reason, lambda it: math.isclose(it.left, it.right, rel_tol=tolerance))


def _list_tolerances(relation: Relation, model: NoteModel) -> Iterator[Relaxation]:
    left, right = relation.operands
    if relation.operators == ("≈",) and model.mentions(lexicon.ESTIMATE):
        yield _make_tolerance("it may be a method's estimate, and not the rounded value", 0.25)
    if isinstance(left, nodes.Sum) and isinstance(right, nodes.Number) and len(right.digits) > 16:
        yield _make_tolerance("it is what floating-point arithmetic gives", 1e-14)
    if model.mentions(lexicon.FINITE_PRECISION):
        reason = "the card is about arithmetic in finite precision"
        yield _make_tolerance(reason, 2 if right in nodes.get_children(left) else 0.01)
        yield Relaxation(reason, lambda mismatch: mismatch.right == 0)
    uses_pi = not isinstance(left, nodes.Symbol) and "π" in collect_all_names(left)
    if uses_pi and _ROUNDED_PI.search(model.text):
        yield _make_tolerance("the card rounds π", 0.002)
    if model.mentions(lexicon.ROUNDING_UP):
        yield Relaxation("it may be rounded up on purpose", lambda m: 0 < m.right - m.left < m.unit)


def _list_shorthands(
    relation: Relation, statement: Statement, model: NoteModel
) -> Iterator[Relaxation]:
    left, right = relation.operands
    # As in `$2^{20} × 4 = 4$ MB`, and in `3 × 75 = $2.25` for three at 75 cents.
    following = statement.field.text.value[statement.end : statement.end + 20]
    if _PREFIXED_UNIT.match(following) or model.mentions(lexicon.CENTS):
        yield make_prefix_relaxation("a unit in the words may account for the difference", right)
    if isinstance(right, nodes.Degrees):
        reason = "the angles differ by half turns"
        yield Relaxation(reason, lambda m: abs(math.sin(m.left - m.right)) < 1e-9)
    # As in `2/7 = 48 L`, of a tank.
    is_fraction = isinstance(left, nodes.Quotient) and all(
        map(is_literal, nodes.get_children(left))
    )
    is_amount = isinstance(right, nodes.Quantity) or re.search(r"= ?\\?[$£€]", statement.text)
    if is_fraction and is_amount and is_literal(right) and "." not in statement.text:
        reason = "the fraction may stand for that share of a whole"
        yield Relaxation(reason, lambda m: abs(m.left) < 1 < abs(m.right))


def _list_congruences(relation: Relation, model: NoteModel) -> Iterator[Relaxation]:
    moduli: Sequence[int] = model.conventions.moduli

    def are_congruent(mismatch: Mismatch) -> bool:
        return any((mismatch.left - mismatch.right) % modulus == 0 for modulus in moduli)

    def may_be_reduced(mismatch: Mismatch) -> bool:
        has_grown = mismatch.left.is_integer() and 0 <= mismatch.left < mismatch.right
        return mismatch.right.is_integer() and not has_grown

    if moduli and not isinstance(relation.operands[1], nodes.Number):
        yield Relaxation("the sides are congruent, and the card has that modulus", are_congruent)
    elif not moduli and model.mentions(lexicon.MODULAR):
        yield Relaxation("it may be modular arithmetic, with an unstated modulus", may_be_reduced)
