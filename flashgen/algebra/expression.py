"""The typed expression tree. Nodes are immutable, and compare and hash without their spans."""

from collections.abc import Callable
from fractions import Fraction
from itertools import repeat
from operator import attrgetter
from typing import Any, Literal, TypeAlias, get_args

from msgspec import Struct
from msgspec.structs import replace


class Span(Struct, frozen=True, eq=False):
    """Offsets in the source text. All spans are equal, so that trees compare by structure."""

    start: int
    end: int

    def __eq__(self, other: object) -> bool:
        return True

    def __hash__(self) -> int:
        return 0


class Node(Struct, frozen=True, kw_only=True):
    span: Span = Span(0, 0)


class Number(Node, frozen=True):
    """A numeral as printed, without separators: its trailing zeros state a precision."""

    digits: str


class Constant(Node, frozen=True):
    """A computed value, which states no precision."""

    value: object


class Symbol(Node, frozen=True):
    """A name such as `x`, `w_1` or `π`. `index` is its parsed subscript."""

    name: str
    index: "Expression | None" = None


class Unparsed(Node, frozen=True):
    """An operand that is not in the grammar. `is_blank` marks the gap in `x = ?`."""

    message: str
    is_blank: bool = False


class Unary(Node, frozen=True):
    operand: "Expression"


class Negation(Unary, frozen=True):
    pass


class PlusMinus(Unary, frozen=True):
    """`±x`, or `∓x` if `sign` is -1."""

    sign: int = 1


class Percent(Unary, frozen=True):
    pass


class Degrees(Unary, frozen=True):
    pass


class Quantity(Unary, frozen=True):
    """An amount followed by a unit or any other words."""

    unit: str


class Transpose(Unary, frozen=True):
    pass


class Differential(Unary, frozen=True):
    pass


class Prime(Unary, frozen=True):
    """A derivative by an unstated variable, as in `(fg)'` and `y'`."""


class Sum(Node, frozen=True):
    operands: "Expressions"


class Product(Node, frozen=True):
    """`operator` is empty for juxtaposition."""

    operands: "Expressions"
    operator: str = ""


class Quotient(Node, frozen=True):
    numerator: "Expression"
    denominator: "Expression"


class Power(Node, frozen=True):
    base: "Expression"
    exponent: "Expression"


class Call(Node, frozen=True):
    """A built-in function, one that the card defines, or an unspecified one."""

    function: str
    operands: "Expressions"
    derivative_order: int = 0


class Statistic(Node, frozen=True):
    """`P(A | B)`, `E[X]` or `Var(X)`. A card can assign a value to its normalized `name`."""

    name: str
    operator: str
    operands: "Expressions"
    condition: "Expression | None" = None


class Tuple(Node, frozen=True):
    """A vector or a point; with two operands, possibly an interval."""

    operands: "Expressions"
    bracket: str = "("


class Matrix(Node, frozen=True):
    """`operands` holds one `Tuple` per row."""

    operands: "Expressions"


class Interval(Node, frozen=True):
    low: "Expression"
    high: "Expression"
    includes_low: bool
    includes_high: bool


class FiniteSet(Node, frozen=True):
    operands: "Expressions"


class SetOperation(Node, frozen=True):
    operands: "Expressions"
    operator: Literal["∪", "∩", "∖"]


class Relation(Node, frozen=True):
    """A chain such as `0 < x ≤ 1`, with one operator between each two operands."""

    operands: "Expressions"
    operators: tuple[str, ...]
    modulus: "Expression | None" = None


class Logic(Node, frozen=True):
    operands: "Expressions"
    operator: Literal["¬", "∧", "∨", "⊕", "⇒", "⇔"]


class Piecewise(Node, frozen=True):
    """`operands` alternates between a value and its condition."""

    operands: "Expressions"


class Ambiguous(Node, frozen=True):
    """Notation with several parses, the most likely first. `key` identifies the choice."""

    operands: "Expressions"
    key: str


class Binder(Node, frozen=True):
    """An operator that binds `variable` in `body`. `bounds` are outside its scope."""

    body: "Expression"
    variable: str
    bounds: "Expressions" = ()


class Derivative(Binder, frozen=True):
    pass


class VectorDerivative(Binder, frozen=True):
    """With an empty `variable`, the coordinates are the free symbols of `body`."""

    operator: Literal["gradient", "divergence", "curl", "laplacian"] = "gradient"


class Integral(Binder, frozen=True):
    """Indefinite if it has no bounds."""


class Series(Binder, frozen=True):
    operator: Literal["∑", "∏"] = "∑"


class Limit(Binder, frozen=True):
    side: Literal["", "+", "-"] = ""


class Substitution(Binder, frozen=True):
    """An evaluation bar: the value at one bound, or the difference between two."""


class SetBuilder(Binder, frozen=True):
    """The real values of `variable` for which the condition `body` is true."""


Expression: TypeAlias = (
    Number | Constant | Symbol | Unparsed | Negation | PlusMinus | Percent | Degrees | Quantity
    | Transpose | Differential | Prime | Sum | Product | Quotient | Power | Call | Statistic
    | Tuple | Matrix | Interval | FiniteSet | SetOperation | Relation | Logic | Piecewise
    | Ambiguous | Derivative | VectorDerivative | Integral | Series | Limit | Substitution
    | SetBuilder
)  # fmt: skip
Expressions: TypeAlias = tuple[Expression, ...]
Rewrite: TypeAlias = Callable[[Expression], Expression]

ZERO, ONE = Number("0"), Number("1")
INFINITY = Symbol("∞")
TRUE = Constant(True)
REAL_NUMBERS = Symbol("ℝ")
CONSTANT_NAMES = frozenset("πei∞ℝℤℕℚℂ")
ORDER_OPERATORS = frozenset("<>≤≥")
INEQUALITY_OPERATORS = ORDER_OPERATORS | {"≠"}
_LEAF_TYPES = frozenset((Number, Symbol, Constant, Unparsed, Statistic))


def _make_child_getter(node_type: type) -> Callable[[Any], Expressions]:
    if node_type in _LEAF_TYPES:
        return lambda _: ()
    if issubclass(node_type, Unary):
        return lambda node: (node.operand,)
    if issubclass(node_type, Binder):
        return lambda node: (node.body, *node.bounds)
    pairs: dict[type, Callable[[Any], Expressions]] = {
        Quotient: attrgetter("numerator", "denominator"),
        Power: attrgetter("base", "exponent"),
        Interval: attrgetter("low", "high"),
    }
    return pairs.get(node_type) or attrgetter("operands")


_CHILD_GETTERS = {node_type: _make_child_getter(node_type) for node_type in get_args(Expression)}


def get_children(node: Expression) -> Expressions:
    """Return the direct subexpressions. A symbol's index and a statistic's operands are opaque."""
    return _CHILD_GETTERS[type(node)](node)


def replace_children(node: Expression, children: Expressions) -> Expression:
    """Return `node` with `children`, which are in the order of `get_children`."""
    match node:
        case Unary():
            return replace(node, operand=children[0])
        case Quotient():
            return replace(node, numerator=children[0], denominator=children[1])
        case Power():
            return replace(node, base=children[0], exponent=children[1])
        case Binder():
            return replace(node, body=children[0], bounds=children[1:])
        case Interval():
            return replace(node, low=children[0], high=children[1])
    return replace(node, operands=children) if children else node


def walk(*roots: Expression) -> list[Expression]:
    """Return the roots and all their descendants, breadth first."""
    nodes = list(roots)
    for node in nodes:
        if type(node) not in _LEAF_TYPES:
            nodes += _CHILD_GETTERS[type(node)](node)
    return nodes


def contains_node(root: Expression, node_type: type[Node] | tuple[type[Node], ...]) -> bool:
    return any(map(isinstance, walk(root), repeat(node_type)))


def collect_callees(root: Expression) -> set[str]:
    """Return the names of the functions that `root` calls."""
    return {it.function for it in walk(root) if isinstance(it, Call)}


def transform(node: Expression, rewrite: Rewrite) -> Expression:
    """Apply `rewrite` to every node, children first."""
    if children := get_children(node):
        node = replace_children(node, tuple([transform(child, rewrite) for child in children]))
    return rewrite(node)


def get_default_parse(node: Expression) -> Expression:
    return node.operands[0] if isinstance(node, Ambiguous) else node


def strip_negation(node: Expression) -> Expression:
    return node.operand if isinstance(node, Negation) else node


def strip_unit(node: Expression) -> Expression:
    return node.operand if isinstance(node, Quantity) else node


def strip_all_units(root: Expression) -> Expression:
    return transform(root, strip_unit)


def make_integer(value: int) -> Expression:
    return Negation(Number(str(-value))) if value < 0 else Number(str(value))


def make_fraction(value: Fraction) -> Expression:
    numerator = make_integer(value.numerator)
    return Quotient(numerator, Number(str(value.denominator))) if value % 1 else numerator


def make_relation(left: Expression, operator: str, right: Expression) -> Relation:
    return Relation((left, right), (operator,))


def make_difference(left: Expression, right: Expression) -> Sum:
    return Sum((left, Negation(right)))


def choose_sign(root: Expression, sign: int) -> Expression:
    """Replace each `±` by the upper sign if `sign` is 1, and by the lower one if it is -1."""

    def resolve(node: Expression) -> Expression:
        if not isinstance(node, PlusMinus):
            return node
        return node.operand if node.sign == sign else Negation(node.operand)

    return transform(root, resolve)


def get_degree(node: Expression) -> int:
    """Return the degree of a polynomial. Any other function of a symbol counts as 2 or more."""
    if isinstance(node, Symbol | Statistic):
        return 1
    degrees = list(map(get_degree, get_children(node))) or [0]
    if isinstance(node, Product):
        return sum(degrees)
    is_linear = isinstance(node, Sum | Negation | Quotient | Ambiguous)
    return max(degrees) * (1 if is_linear else 2)
