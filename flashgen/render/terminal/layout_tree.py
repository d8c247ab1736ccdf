"""The layout tree: the visual structure of a formula, without its semantics."""

from enum import Enum, auto

from msgspec import Struct

# Markers around the active cloze. Control characters in a card are replaced before this stage.
HIGHLIGHT_START, HIGHLIGHT_END = "\x01", "\x02"


class Kind(Enum):
    """The class of an atom, which determines the spacing around it."""

    ORDINARY = auto()
    WORD = auto()
    FUNCTION = auto()
    LARGE_OPERATOR = auto()  # a sum, an integral or a limit
    BINARY = auto()
    UNARY = auto()  # a binary operator that lacks an operand
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    FENCED = auto()
    PUNCTUATION = auto()
    SPACE = auto()
    MARKER = auto()  # HIGHLIGHT_START or HIGHLIGHT_END


class Atom(Struct, frozen=True):
    text: str
    kind: Kind = Kind.ORDINARY


class Scripts(Struct, frozen=True):
    base: "Row"
    below: "Row"
    above: "Row"
    stacked: bool = False  # centred below and above the base


class Fraction(Struct, frozen=True):
    top: "Row"
    bottom: "Row"


class Binomial(Struct, frozen=True):
    top: "Row"
    bottom: "Row"


class Root(Struct, frozen=True):
    body: "Row"
    degree: "Row" = ()


class Fenced(Struct, frozen=True):
    left: str
    body: "Row"
    right: str


class Accented(Struct, frozen=True):
    body: "Row"
    accent: str  # a key of `symbols.ACCENTS`


class Boxed(Struct, frozen=True):
    body: "Row"


class Grid(Struct, frozen=True):
    form: str  # matrix, cases or aligned
    rows: "tuple[tuple[Row, ...], ...]"
    alignments: str  # l, c or r for each column, repeated as needed
    bars: frozenset[int] = frozenset()  # the columns with a line to their left
    rules: frozenset[int] = frozenset()  # the rows with a line above them


Node = Atom | Scripts | Fraction | Binomial | Root | Fenced | Accented | Boxed | Grid
Row = tuple[Node, ...]


def get_visible_nodes(row: Row) -> list[Node]:
    return [node for node in row if not is_atom(node, Kind.SPACE, Kind.MARKER)]


def get_single_node(row: Row) -> Node | None:
    """Return the visible node of `row` if there is exactly one."""
    nodes = get_visible_nodes(row)
    return nodes[0] if len(nodes) == 1 else None


def get_last_node(row: Row) -> Node | None:
    nodes = get_visible_nodes(row)
    return nodes[-1] if nodes else None


def is_atom(node: Node | None, *kinds: Kind) -> bool:
    return isinstance(node, Atom) and node.kind in kinds


def get_text(node: Node | None) -> str:
    return node.text if isinstance(node, Atom) else ""
