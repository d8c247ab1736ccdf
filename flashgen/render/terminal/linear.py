"""Renders a formula on one line, adding brackets where flattening would change its meaning."""

from typing import NamedTuple

from flashgen.render.terminal.brackets import (
    is_atomic,
    is_compound,
    is_divisor,
    is_product,
    is_radicand,
    is_root_ambiguous,
    is_slash_unambiguous,
)
from flashgen.render.terminal.layout_tree import (
    HIGHLIGHT_END,
    HIGHLIGHT_START,
    Accented,
    Atom,
    Binomial,
    Boxed,
    Fenced,
    Fraction,
    Grid,
    Kind,
    Node,
    Root,
    Row,
    Scripts,
    get_last_node,
    get_single_node,
    get_text,
    get_visible_nodes,
)
from flashgen.render.terminal.scripts import convert_to_subscript, convert_to_superscript
from flashgen.render.terminal.spacing import (
    AT_COMMA,
    AT_FACTOR,
    AT_RELATION,
    Item,
    compute_spacing,
    get_kind,
)
from flashgen.render.terminal.symbols import ACCENTS, QUAD

# Markers for line breaks, by increasing penalty: four kinds of break at three bracket depths.
BREAK_MARKERS = "".join(map(chr, range(0x0E, 0x1A)))
STRIP_MARKERS = dict.fromkeys(map(ord, BREAK_MARKERS + HIGHLIGHT_START + HIGHLIGHT_END))

_RADICALS = {"": "√", "3": "∛", "4": "∜"}


class Style(NamedTuple):
    depth: int = 0  # of brackets
    is_script: bool = False  # in a script
    breaks: bool = True

    def enter_brackets(self) -> "Style":
        return self._replace(depth=self.depth + 1)

    def get_break_marker(self, penalty: int | None) -> str:
        if penalty is None or not self.breaks:
            return ""
        return BREAK_MARKERS[min(self.depth, 2) * 4 + penalty]


_OUTERMOST, _SCRIPT = Style(), Style(is_script=True, breaks=False)


def render_linear(row: Row, style: Style = _OUTERMOST, *, continues: bool = False) -> str:
    """Return the text of `row`, including its line break and highlight markers."""
    items = compute_spacing(row, is_script=style.is_script, continues=continues)
    pieces: list[str] = []
    trailing = ""
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        node, gap = item.node, item.gap
        if not gap and before and _extends_script(trailing, before, item):
            gap = " "
        trailing = ""
        if isinstance(node, Fraction):
            text = _render_fraction_item(node, before, item, after, style)
        elif isinstance(node, Scripts):
            text, trailing = _render_scripts(node, style)
        else:
            text = _render_node(node, style)
            if isinstance(node, Root) and is_root_ambiguous(node, before, item, after):
                text = f"({text})"
        text = add_highlight(text) if item.is_highlighted else text
        pieces += gap, style.get_break_marker(item.penalty), text
    return "".join(pieces)


def add_highlight(text: str) -> str:
    return HIGHLIGHT_START + text + HIGHLIGHT_END


def render_script(row: Row) -> str:
    return render_linear(row, _SCRIPT)


def _extends_script(trailing: str, before: Item, item: Item) -> bool:
    """Return True if `item` would look like part of the unbracketed script before it."""
    if isinstance(item.node, Scripts) and not item.node.base:
        return isinstance(before.node, Scripts)
    if not trailing or item.kind in (Kind.RELATION, Kind.PUNCTUATION, Kind.CLOSE, Kind.BINARY):
        return False
    return trailing == "^" or item.kind is not Kind.FENCED


def _render_node(node: Node, style: Style) -> str:
    match node:
        case Atom():
            return node.text
        case Fenced(left, body, right):
            grid = get_single_node(body)
            if not isinstance(grid, Grid):
                return left + render_linear(body, style.enter_brackets()) + right
            text = _render_grid(grid, style.enter_brackets(), listed=left + right in ("{", "}"))
            text = add_highlight(text) if compute_spacing(body)[0].is_highlighted else text
            return (
                (left or {"}": "{"}.get(right, "[")) + text + (right or {"{": "}"}.get(left, "]"))
            )
        case Grid(form="aligned"):
            return _render_grid(node, style)
        case Grid():
            return f"[{_render_grid(node, style.enter_brackets())}]"
        case Binomial(top, bottom):
            inner = style.enter_brackets()
            return f"C({render_linear(top, inner)}, {render_linear(bottom, inner)})"
        case Root():
            return _render_root(node, style)
        case Boxed(body):
            return f"⟦{render_linear(body, style.enter_brackets())}⟧"
        case Accented(body, accent):
            text = render_linear(body, style.enter_brackets())
            name = "" if accent.endswith("brace") else accent
            return apply_combining_accent(node, text) or f"{name}({text})"
    return render_linear((node,), style)


def apply_combining_accent(node: Accented, text: str) -> str | None:
    """Return `text` with the accent as a combining character, or None if it is too wide."""
    symbol = ACCENTS[node.accent].combining
    body = get_single_node(node.body)
    while isinstance(body, Accented) and ACCENTS[body.accent].combining:
        body = get_single_node(body.body)
    if node.accent in ("bar", "underline") and get_text(get_single_node(node.body)).isdigit():
        line = "\u0305" if node.accent == "bar" else symbol
        return "".join(digit + line * digit.isdigit() for digit in text)
    if symbol and len(get_text(body)) == 1:
        letter = text.rstrip(HIGHLIGHT_END)
        return letter + symbol + text[len(letter) :]
    return None


def _render_operand(row: Row, style: Style, *, omit_brackets: bool) -> str:
    text = render_linear(row, style.enter_brackets())
    return text if omit_brackets else f"({text})"


def _render_fraction_item(
    node: Fraction, before: Item | None, item: Item, after: Item | None, style: Style
) -> str:
    top, bottom = get_text(get_single_node(node.top)), get_text(get_single_node(node.bottom))
    whole = get_text(before.node) if before and not item.starts_phrase else ""
    if all(part.isdigit() and part.isascii() for part in (whole, top, bottom)):
        # A mixed number, which `2(1/2)` would make a product.
        gap = "" if item.gap else " "
        denominator = convert_to_subscript(render_script(node.bottom))
        return f"{gap}{convert_to_superscript(render_script(node.top))}⁄{denominator}"
    after_operator = bool(before and before.kind in (Kind.BINARY, Kind.UNARY))
    text = _render_operand(
        node.top, style, omit_brackets=is_product(node.top, signed=not after_operator)
    )
    text += style.enter_brackets().get_break_marker(AT_RELATION) + "/"
    text += _render_operand(node.bottom, style, omit_brackets=is_divisor(node.bottom, node.top))
    return text if is_slash_unambiguous(before, item, after) else f"({text})"


def _render_root(node: Root, style: Style) -> str:
    radicand = _render_operand(node.body, style, omit_brackets=is_radicand(node.body))
    degree = render_script(node.degree)
    if degree in _RADICALS:
        return _RADICALS[degree] + radicand
    converted = convert_to_superscript(degree)
    return f"{converted}√{radicand}" if converted else f"{radicand}^(1/({degree}))"


def _render_scripts(node: Scripts, style: Style) -> tuple[str, str]:
    """Return the text, and `^` or `_` if it ends in that script without brackets."""
    last = get_last_node(node.base)
    is_braced = isinstance(last, Accented) and last.accent.endswith("brace")
    is_note = is_braced or (
        node.stacked and get_kind(node) not in (Kind.LARGE_OPERATOR, Kind.RELATION)
    )
    grouped = is_compound(last) or (is_note and not is_atomic(get_single_node(node.base)))
    if isinstance(last, Scripts) and not last.stacked and not last.above and not node.below:
        grouped = False  # {x_1}^2
    text = _render_operand(node.base, style, omit_brackets=not grouped)
    trailing = ""
    for symbol, row, convert in (
        ("_", node.below, convert_to_subscript),
        ("^", node.above, convert_to_superscript),
    ):
        if not get_visible_nodes(row):
            continue
        if is_note:
            note = render_linear(row, style.enter_brackets())
            label = "under" if symbol == "_" else "over"
            text += f"{style.get_break_marker(AT_FACTOR)}[{label}: {note}]"
            continue
        script = render_script(row)
        if converted := convert(script):
            text, trailing = text + converted, ""
        elif _is_single_token(row, words=symbol == "_"):
            text, trailing = text + symbol + script, symbol
        else:
            text, trailing = f"{text}{symbol}({script})", ""
    return text, trailing


def _is_single_token(row: Row, *, words: bool) -> bool:
    node = get_single_node(row)
    text = get_text(node)
    return len(text) == 1 or (words and text.isalnum())


def join_cells(cells: tuple[Row, ...], alignments: str) -> Row:
    """Concatenate the cells of one row of an aligned environment."""
    nodes: list[Node] = []
    for column, cell in enumerate(cells):
        nodes += (QUAD, *cell) if column and column % len(alignments) == 0 else cell
    return tuple(nodes)


def _render_grid(grid: Grid, style: Style, *, listed: bool = False) -> str:
    """Separate cells with commas, and rows with semicolons."""
    text = ""
    for index, cells in enumerate(grid.rows):
        if grid.form == "aligned":
            row = join_cells(cells, grid.alignments)
            lead = get_kind(get_visible_nodes(row)[0]) if get_visible_nodes(row) else None
            follows_row = index > 0 and "r" in grid.alignments and not listed
            is_indented_term = lead is Kind.BINARY and not get_visible_nodes(cells[0])
            is_continuation = follows_row and (lead is Kind.RELATION or is_indented_term)
            line = render_linear(row, style, continues=is_continuation)
        else:
            is_continuation, line = False, _render_cells(grid, cells, style.enter_brackets())
        if index:
            text = text if is_continuation else text.removesuffix(",") + ";"
            text += " " + style.get_break_marker(AT_RELATION)
        text += line
    return text


def _render_cells(grid: Grid, cells: tuple[Row, ...], style: Style) -> str:
    pieces: list[str] = []
    for column, cell in enumerate(cells):
        text = render_linear(cell, style)
        if grid.form != "cases" and Kind.PUNCTUATION in map(get_kind, get_visible_nodes(cell)[:-1]):
            text = f"({text})"
        if column:
            pieces[-1] = pieces[-1].removesuffix(",")
            pieces.append(
                (" | " if column in grid.bars else ", ") + style.get_break_marker(AT_COMMA)
            )
        pieces.append(text)
    return "".join(pieces)
