"""The spacing and line break penalties within a row, shared by both layouts."""

from typing import NamedTuple

from flashgen.render.terminal.layout_tree import (
    HIGHLIGHT_START,
    Atom,
    Fenced,
    Kind,
    Node,
    Row,
    Scripts,
    get_single_node,
    get_text,
)
from flashgen.render.terminal.symbols import FUNCTIONS_WITH_LIMITS, QUAD, TEXT_SPACE

# Line break penalties: a line breaks before a relation in preference to after a comma.
AT_RELATION, AT_COMMA, AT_OPERATOR, AT_FACTOR = range(4)

OPERANDS = (Kind.ORDINARY, Kind.WORD, Kind.FENCED, Kind.CLOSE)
_INHERITED_KINDS = (Kind.FUNCTION, Kind.LARGE_OPERATOR, Kind.RELATION, Kind.BINARY, Kind.WORD)


class Item(NamedTuple):
    node: Node
    kind: Kind
    gap: str  # before it
    penalty: int | None  # None if a line should not break before it
    is_highlighted: bool
    starts_phrase: bool  # True for the first item, and after a wide or text-mode space


def get_kind(node: Node) -> Kind:
    if isinstance(node, Atom):
        return node.kind
    if isinstance(node, Fenced):
        return Kind.FENCED
    if isinstance(node, Scripts) and (base := get_single_node(node.base)):
        if (
            isinstance(base, Atom)
            and base.text in FUNCTIONS_WITH_LIMITS
            and base.kind is Kind.FUNCTION
        ):
            return Kind.LARGE_OPERATOR
        kind = get_kind(base)
        if node.stacked and kind in (Kind.FUNCTION, Kind.WORD):
            return Kind.LARGE_OPERATOR
        if kind in (*_INHERITED_KINDS, Kind.FENCED):
            return kind
    return Kind.ORDINARY


def compute_spacing(row: Row, *, is_script: bool = False, continues: bool = False) -> list[Item]:
    """Return the visible items. `continues` means that an operand precedes `row`."""
    items: list[Item] = []
    typed_gap, starts_phrase = "", False
    highlight_depth = 0
    for node in row:
        kind = get_kind(node)
        if isinstance(node, Atom) and kind is Kind.SPACE:
            typed_gap = max(typed_gap, " " * len(node.text))
            starts_phrase = starts_phrase or node in (QUAD, TEXT_SPACE)
        elif isinstance(node, Atom) and kind is Kind.MARKER:
            highlight_depth += 1 if node.text == HIGHLIGHT_START else -1
        elif not items:
            kind = Kind.UNARY if kind is Kind.BINARY and not continues else kind
            items.append(Item(node, kind, "", None, highlight_depth > 0, starts_phrase=True))
            typed_gap, starts_phrase = "", False
        else:
            before = items[-1]
            if kind is Kind.BINARY and _is_unary(node, before.kind, starts_phrase=starts_phrase):
                kind = Kind.UNARY
            gap = typed_gap or " " * _needs_space(before, node, kind, is_script=is_script)
            penalty = (
                AT_RELATION
                if typed_gap == QUAD.text
                else _get_break_penalty(before.kind, kind, gap)
            )
            items.append(Item(node, kind, gap, penalty, highlight_depth > 0, starts_phrase))
            typed_gap, starts_phrase = "", False
    return items


def _is_unary(operator: Node, left: Kind, *, starts_phrase: bool) -> bool:
    if get_text(operator) in ("−", "±"):
        return starts_phrase or left not in OPERANDS
    return left not in (*OPERANDS, Kind.FUNCTION)


def _needs_space(before: Item, node: Node, kind: Kind, *, is_script: bool) -> bool:
    left = before.kind
    if kind in (Kind.PUNCTUATION, Kind.CLOSE) or left is Kind.OPEN:
        return False
    for operator, operator_kind in ((before.node, left), (node, kind)):
        if isinstance(operator, Atom) and operator_kind in (Kind.BINARY, Kind.UNARY):
            if operator.text.isalpha():
                return True
            if operator.text == "/":
                return False
    if Kind.RELATION in (left, kind):
        return not is_script and left is not kind
    if Kind.BINARY in (left, kind) or left is Kind.PUNCTUATION:
        return not is_script
    if left is Kind.FUNCTION:
        return kind not in (Kind.FENCED, Kind.OPEN)
    return left is Kind.LARGE_OPERATOR or (
        kind in (Kind.FUNCTION, Kind.LARGE_OPERATOR) and left in OPERANDS
    )


def _get_break_penalty(left: Kind, kind: Kind, gap: str) -> int | None:
    if kind in (Kind.PUNCTUATION, Kind.CLOSE) or left in (Kind.UNARY, Kind.OPEN, Kind.RELATION):
        return None
    if kind is Kind.RELATION:
        return AT_RELATION
    if left is Kind.PUNCTUATION or (gap and left is Kind.WORD and kind is not Kind.BINARY):
        return AT_COMMA
    if kind is Kind.BINARY:
        return AT_OPERATOR
    return AT_FACTOR if left is Kind.FENCED or (gap and left is not Kind.BINARY) else None
