"""Renders a formula in two dimensions."""

from collections.abc import Iterable, Iterator, Sequence

from flashgen.render.terminal.boxes import (
    Box,
    add_frame,
    center_baseline,
    join_horizontally,
    join_vertically,
    make_box,
    make_bracket,
    pad_box,
)
from flashgen.render.terminal.layout_tree import (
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
from flashgen.render.terminal.linear import (
    Style,
    add_highlight,
    apply_combining_accent,
    render_linear,
    render_script,
)
from flashgen.render.terminal.scripts import convert_to_subscript, convert_to_superscript
from flashgen.render.terminal.spacing import OPERANDS, Item, compute_spacing, get_kind
from flashgen.render.terminal.symbols import ACCENTS, INTEGRALS

_UNBROKEN = Style(breaks=False)
_FACTORS = (Kind.ORDINARY, Kind.WORD, Kind.FENCED)


class TooWideError(Exception):
    """Raised as soon as the width is exceeded, which bounds the cost of a large formula."""


class Layout:
    def __init__(self, width: int) -> None:
        self.width = width

    def render_items(self, row: Row, *, continues: bool = False) -> Iterator[tuple[Item, Box]]:
        """Yield each item of `row` with its box, for the caller to join or wrap."""
        items = compute_spacing(row, continues=continues)
        for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
            followed = bool(after and not after.gap and after.kind in _FACTORS)
            part = self._require_fit(self._render_node(item.node, followed=followed))
            if item.is_highlighted:
                part = part._replace(lines=list(map(add_highlight, part.lines)))
            if before and not item.gap and _needs_spacing(before, item):
                item = item._replace(gap=" ")
            yield item, part

    def render_row(self, row: Row, *, continues: bool = False) -> Box:
        return self.join_items(self.render_items(row, continues=continues))

    def join_items(self, drawn: Iterable[tuple[Item, Box]]) -> Box:
        parts: list[Box] = []
        used_width = 0
        for item, part in drawn:
            added = [make_box(item.gap), part] if parts and item.gap else [part]
            used_width += sum(piece.width for piece in added)
            if used_width > self.width:
                raise TooWideError
            parts += added
        return join_horizontally(parts)

    def _require_fit(self, part: Box) -> Box:
        if part.width > self.width:
            raise TooWideError
        return part

    def _render_node(self, node: Node, *, followed: bool) -> Box:
        match node:
            case Atom():
                return make_box(node.text)
            case Fraction():
                return self._render_fraction(node)
            case Binomial(top, bottom):
                rows = [self.render_row(top), make_box(""), self.render_row(bottom)]
                return _add_delimiters("(", join_vertically(rows, 1), ")")
            case Root():
                return self._render_root(node, followed=followed)
            case Fenced():
                return self._render_fenced(node)
            case Scripts():
                return self._render_scripts(node)
            case Accented():
                return self._render_accented(node)
            case Boxed(body):
                return add_frame(self.render_row(body))
            case Grid():
                return self._render_grid(node)

    def _render_fraction(self, node: Fraction) -> Box:
        top, bottom = self.render_row(node.top), self.render_row(node.bottom)
        # The main bar is the longest, or (a/b)/c would look like a/(b/c).
        overhang = 2 * (top.height + bottom.height > 2)
        return join_vertically(
            [top, make_box("─" * (max(top.width, bottom.width, 1) + overhang)), bottom], 1
        )

    def _render_root(self, node: Root, *, followed: bool) -> Box:
        degree = render_script(node.degree)
        converted = convert_to_superscript(degree)
        is_single_atom = isinstance(get_single_node(node.body), Atom)
        if is_single_atom and not followed and degree in ("", "3", "4"):
            return make_box(render_linear((node,), _UNBROKEN))
        body = self.render_row(node.body)
        if body.height == 1 and converted is not None:
            return join_horizontally(
                [make_box(converted + "√"), join_vertically([make_box("_" * body.width), body], 1)]
            )
        symbol = Box([" ┌", *[" │"] * (body.height - 1), "╲│"], 2, body.baseline + 1)
        if degree:
            raise_by = symbol.baseline - symbol.height + 2
            symbol = join_horizontally(
                [make_box(converted or degree)._replace(baseline=raise_by), symbol]
            )
        return join_horizontally([symbol, join_vertically([make_box("─" * body.width), body], 1)])

    def _render_fenced(self, node: Fenced) -> Box:
        grid = get_single_node(node.body)
        try:
            return self._require_fit(self._add_brackets(node, self.render_row(node.body)))
        except TooWideError:
            if not isinstance(grid, Grid) or grid.form != "cases" or len(node.body) > 1:
                raise
        return self._add_brackets(node, self._render_narrow_cases(grid))

    def _add_brackets(self, node: Fenced, body: Box) -> Box:
        if isinstance(get_single_node(node.body), Grid) and node.left + node.right in ("{", "}"):
            body = pad_box(body, body.width + 1, "r" if node.left else "l")
        elif not any(isinstance(inner, Grid) for inner in node.body) and body.height < 3:
            return join_horizontally([make_box(node.left), body, make_box(node.right)])
        return _add_delimiters(node.left, body, node.right)

    def _render_narrow_cases(self, grid: Grid) -> Box:
        """Render cases with each condition below its value."""
        lines = [
            join_horizontally(
                [make_box("    " * bool(column)), make_box(render_linear(cell, _UNBROKEN))]
            )
            for cells in grid.rows
            for column, cell in enumerate(cells)
            if get_visible_nodes(cell)
        ]
        return center_baseline(
            join_vertically([*map(self._require_fit, lines)] or [make_box("")], 0, "l")
        )

    def _render_scripts(self, node: Scripts) -> Box:
        base = self.render_row(node.base)
        last = get_last_node(node.base)
        below, above = render_script(node.below), render_script(node.above)
        low, high = (self._require_fit(make_box(text)) if text else None for text in (below, above))
        is_braced = isinstance(last, Accented) and last.accent.endswith("brace")
        if get_text(last) and get_text(last) in INTEGRALS:
            symbol = make_bracket("∫", 3, 1) if base.lines == ["∫"] else base
            return join_horizontally([symbol, join_vertically([high, make_box(""), low], 1, "l")])
        if node.stacked or is_braced or get_kind(node) is Kind.LARGE_OPERATOR:
            return join_vertically([high, base, low], 1)
        if isinstance(last, Fraction | Root) or (isinstance(last, Scripts) and last.above):
            base = _add_delimiters("(", base, ")")
        subscript, superscript = convert_to_subscript(below), convert_to_superscript(above)
        if base.height == 1 or isinstance(last, Scripts):
            if subscript is not None:
                base, low = join_horizontally([base, make_box(subscript)]), None
            if superscript is not None:
                base, high = join_horizontally([base, make_box(superscript)]), None
            scripts = join_vertically([high, make_box(""), low], 1, "l")
        else:
            high = make_box(superscript) if superscript else high
            between = Box([""] * (base.height - 2), 0)
            scripts = join_vertically([high or make_box(""), between, low or make_box("")], 0, "l")
            if base.height == 2 and not superscript and high and base.baseline == 0:
                scripts = join_vertically(
                    [high, make_box(""), low], 1, "l"
                )  # or it would seem a factor
            else:
                scripts = scripts._replace(baseline=base.baseline)
        return join_horizontally([base, scripts])

    def _render_accented(self, node: Accented) -> Box:
        accent, body = ACCENTS[node.accent], self.render_row(node.body)
        if body.height == 1 and (text := apply_combining_accent(node, body.lines[0])):
            return make_box(text)
        if not accent.drawn:
            return join_horizontally([make_box(node.accent), _add_delimiters("(", body, ")")])
        left, fill, middle, right = tuple(accent.drawn)
        padding = max(body.width - 3, 0)
        drawn = left + fill * (padding // 2) + middle + fill * (padding - padding // 2) + right
        mark = make_box(left + right if body.width < 3 and middle in (left, "─") else drawn)
        return (
            join_vertically([body, mark], 0) if accent.below else join_vertically([mark, body], 1)
        )

    def _render_grid(self, grid: Grid) -> Box:
        count = max(map(len, grid.rows))
        if count > self.width:
            raise TooWideError
        rows = [
            [self._render_cell(grid, cells, column) for column in range(count)]
            for cells in grid.rows
        ]
        widths = [max(cell.width for cell in column) for column in zip(*rows, strict=True)]
        gaps = [_get_column_separator(grid, column, widths) for column in range(count + 1)]
        if sum(widths) + sum(map(len, gaps)) > self.width:
            raise TooWideError
        lines = [_render_grid_row(grid, cells, widths, gaps) for cells in rows]
        rule = "".join(
            gap.replace(" ", "─").replace("│", "┼") + "─" * width
            for gap, width in zip(gaps, [*widths, 0], strict=True)
        )
        blank = _render_grid_row(grid, [make_box("")] * count, widths, gaps)
        parts = []
        for index, line in enumerate(lines):
            if index in grid.rules:
                parts.append(make_box(rule))
            elif index and line.height + lines[index - 1].height > 2:
                parts.append(blank)
            parts.append(line)
        if len(lines) in grid.rules:
            parts.append(make_box(rule))
        if grid.form == "cases" and len(parts) == 2:
            parts.insert(1, blank)  # so that the brace has a middle
        return center_baseline(join_vertically(parts, 0)) if len(parts) > 1 else parts[0]

    def _render_cell(self, grid: Grid, cells: Sequence[Row], column: int) -> Box:
        if column >= len(cells):
            return make_box("")
        continues = False
        if grid.form == "aligned" and column % len(grid.alignments):
            before = get_visible_nodes(cells[column - 1])
            continues = get_kind(before[-1]) in OPERANDS if before else cells is not grid.rows[0]
        return self.render_row(cells[column], continues=continues)


def _needs_spacing(before: Item, item: Item) -> bool:
    """Return True if a fraction bar would touch the adjacent operator or bar."""
    if item.kind in (Kind.PUNCTUATION, Kind.CLOSE) or before.kind is Kind.OPEN:
        return False
    return isinstance(before.node, Fraction) or isinstance(item.node, Fraction)


def _add_delimiters(left: str, body: Box, right: str) -> Box:
    sides = [make_bracket(symbol, body.height, body.baseline) for symbol in (left, right)]
    return join_horizontally([sides[0], body, sides[1]])


def _get_column_separator(grid: Grid, column: int, widths: Sequence[int]) -> str:
    """Return the separator on the left of `column`, which can be one past the last."""
    outer = column in (0, len(widths))
    if column in grid.bars:
        return " " * (column > 0) + "│" + " " * (column < len(widths))
    if outer or grid.form != "aligned":
        return "" if outer else "  "
    if not widths[column] or not any(widths[:column]):
        return ""
    return " " if column % len(grid.alignments) else "   "


def _render_grid_row(
    grid: Grid, cells: Sequence[Box], widths: Sequence[int], gaps: Sequence[str]
) -> Box:
    above = max(cell.baseline for cell in cells)
    height = above + max(cell.height - cell.baseline for cell in cells)
    parts = [Box([gaps[0]] * height, len(gaps[0]), above)]
    for column, (cell, width, gap) in enumerate(zip(cells, widths, gaps[1:], strict=True)):
        align = grid.alignments[column % len(grid.alignments)]
        parts += pad_box(cell, width, align), Box([gap] * height, len(gap), above)
    return join_horizontally(parts)
