"""Typed answers whose grade depends on what the card's notation means, and not on a value."""

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide
from flashgen.algebra.decisions import Refuted
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Expression
from flashgen.analysis.conventions import CardText
from flashgen.analysis.phrase import Phrase
from flashgen.checker.typed_answers import Answer

_COORDINATES = Phrase(r"points?(?! of)|\w*vectors?|coordinates?|gradient|vertex|cent(?:er|re)")
_NONCOMMUTATIVE = Phrase(
    r"(?:sub)?groups?|rings?|permutations?|quaternions?|operators?|composition|cross product"
    r"|vectors?"
)


def depends_on_notation(typed: Answer, boxed: Answer, card: CardText, *, is_equal: bool) -> bool:
    """`is_equal` is the result of comparing them with the usual meaning of the notation."""
    if _is_acronym_formula(boxed):
        return not is_equal or typed.labels != boxed.labels
    if not is_equal or len(typed.items) > 1:
        return False
    pair = nodes.get_default_parse(typed.items[0]), nodes.get_default_parse(boxed.items[0])
    return (
        (_may_be_different_intervals(*pair) and not card.mentions(_COORDINATES))
        or (card.mentions(_NONCOMMUTATIVE) and _has_reordered_factors(*pair))
        or _assumes_square_matrix(*pair)
    )


def _is_acronym_formula(answer: Answer) -> bool:
    """The left of `PV = nRT` is a product, but that of `PV = C/r` is one name."""
    label = answer.labels[0]
    is_acronym = len(label) == 2 and label.isalpha() and label.isupper()
    return is_acronym and bool(collect_names(*answer.items))


def _may_be_different_intervals(typed: Expression, expected: Expression) -> bool:
    """`(0, 1)` and `[0, 1]` are equal as vectors."""
    if not (isinstance(typed, nodes.Tuple) and isinstance(expected, nodes.Tuple)):
        return False
    if len(expected.operands) != 2 or typed.bracket == expected.bracket:
        return False
    is_ascending = nodes.make_relation(expected.operands[0], "<", expected.operands[1])
    return not isinstance(decide(is_ascending, Context(), Budget()), Refuted)


def _has_reordered_factors(typed: Expression, expected: Expression) -> bool:
    def list_factor_names(root: Expression) -> set[tuple[str, ...]]:
        products = (it for it in nodes.walk(root) if isinstance(it, nodes.Product))
        return {
            tuple(min(names) for factor in it.operands if (names := collect_names(factor)))
            for it in products
        }

    typed_orders, orders = list_factor_names(typed), list_factor_names(expected)
    return any(sorted(a) == sorted(b) for a in typed_orders - orders for b in orders)


def _assumes_square_matrix(typed: Expression, expected: Expression) -> bool:
    """Matrices are sampled square, for which `(XᵀX)⁻¹Xᵀ` is `X⁻¹`."""

    def list_inverted_names(root: Expression) -> set[str]:
        powers = (it for it in nodes.walk(root) if isinstance(it, nodes.Power))
        bases = (it.base for it in powers if isinstance(it.exponent, nodes.Negation))
        return {it.name for it in bases if isinstance(it, nodes.Symbol)}

    has_new_inverse = list_inverted_names(typed) - list_inverted_names(expected)
    return bool(has_new_inverse) and nodes.contains_node(expected, nodes.Transpose)
