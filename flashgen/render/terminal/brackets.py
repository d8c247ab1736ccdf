"""Predicates that decide where the linear form of a formula needs extra brackets."""

from flashgen.render.terminal.layout_tree import (
    Atom,
    Fenced,
    Fraction,
    Grid,
    Kind,
    Node,
    Root,
    Row,
    Scripts,
    get_single_node,
    get_text,
    get_visible_nodes,
)
from flashgen.render.terminal.spacing import Item, compute_spacing, get_kind

_LOW_PRECEDENCE_OPERATORS = set("+−±∓×·*")
_FUNCTION_LETTERS = set("fghpPFΓσζ")


def is_atomic(node: Node | None) -> bool:
    """Return True if an adjacent operator unambiguously applies to all of `node`."""
    if isinstance(node, Atom):
        return node.kind in (Kind.ORDINARY, Kind.WORD) and not any(map(node.text.count, "/-+"))
    if isinstance(node, Fenced):
        return bool(node.left and node.right)
    if isinstance(node, Scripts):
        return not node.stacked and (
            is_atomic(get_single_node(node.base)) or is_compound(get_single_node(node.base))
        )
    if isinstance(node, Grid):
        return node.form != "aligned"
    return node is not None and not isinstance(node, Fraction)


def is_compound(node: Node | None) -> bool:
    return isinstance(node, Fraction | Root | Scripts | Grid)


def is_product(row: Row, *, signed: bool = False) -> bool:
    """Return True if `row` has only factors, after a sign if `signed` allows one."""
    items = compute_spacing(row)
    return bool(items) and all(
        not item.gap
        and (
            is_atomic(item.node)
            or item.kind is Kind.FUNCTION
            or (signed and (item.kind, index) == (Kind.UNARY, 0))
        )
        for index, item in enumerate(items)
    )


def is_divisor(row: Row, top: Row) -> bool:
    """Return True if `row` needs no brackets after a slash: `x`, `n!`, `P(B)` or `dx`."""
    nodes = get_visible_nodes(row)
    if len(nodes) != 2:
        return is_atomic(get_single_node(row))
    first, second = nodes
    if isinstance(second, Fenced) and second.left + second.right in ("()", "[]"):
        if get_kind(first) is Kind.FUNCTION or (get_kind(first) is Kind.WORD and is_product(row)):
            return True
        has_sum = any(get_kind(node) is Kind.BINARY for node in second.body)
        return get_text(first) in _FUNCTION_LETTERS and not has_sum
    if get_text(first) in ("d", "∂") and (upper := get_visible_nodes(top)):
        lead = get_single_node(upper[0].base) if isinstance(upper[0], Scripts) else upper[0]
        return lead == first and is_atomic(second)
    return is_atomic(first) and get_text(second) == "!"


def is_radicand(row: Row) -> bool:
    """Return True if `row` needs no brackets after a radical. `√x²` would be ambiguous."""
    return is_atomic(get_single_node(row)) and not is_compound(get_single_node(row))


def is_slash_unambiguous(before: Item | None, item: Item, after: Item | None) -> bool:
    """Return True if a fraction written `a/b` binds neither of its neighbors."""
    free_left = (
        not before
        or item.starts_phrase
        or _has_lower_precedence(before, Kind.OPEN, Kind.LARGE_OPERATOR)
    )
    return free_left and (
        not after or after.starts_phrase or _has_lower_precedence(after, Kind.CLOSE)
    )


def _has_lower_precedence(neighbor: Item, *kinds: Kind) -> bool:
    if neighbor.kind in (Kind.BINARY, Kind.UNARY):
        return get_text(neighbor.node) in _LOW_PRECEDENCE_OPERATORS
    return neighbor.kind in (Kind.RELATION, Kind.PUNCTUATION, *kinds)


def is_root_ambiguous(node: Root, before: Item | None, item: Item, after: Item | None) -> bool:
    """Return True if the degree looks like an exponent, or the next factor like a radicand."""
    if (
        before
        and not item.gap
        and node.degree
        and get_text(get_single_node(node.degree)) not in ("3", "4")
    ):
        return True
    if not after or after.gap or isinstance(after.node, Root):
        return False
    ends_open = is_radicand(node.body) and not isinstance(get_single_node(node.body), Fenced)
    return ends_open and after.kind in (Kind.ORDINARY, Kind.WORD, Kind.FENCED)
