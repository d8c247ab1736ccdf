"""A plot for a terminal, in Braille dots drawn by plotille."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import cycle, pairwise
from string import ascii_uppercase

from plotille import Canvas

from flashgen.plots.model import Plot, Point
from flashgen.render.cells import measure_cells
from flashgen.render.plot.scene import (
    Caption,
    Scene,
    build_scene,
    compute_ticks,
    find_label_anchor,
    format_label,
    normalize_point,
)
from flashgen.render.terminal.runs import (
    BOLD,
    DIM,
    NO_PENALTY,
    Run,
    format_line,
    wrap_runs,
)

_BLUE, _YELLOW, _GREEN, _MAGENTA = _COLORS = ("34", "33", "32", "35")
_MARKERS, _ASCII_MARKERS = "●×▲■◆▼", "ox^#@v"
_HEADS, _ASCII_HEADS = "→↗↑↖←↙↓↘", ">>^<<<v>"
_BLANK = 0x2800  # Braille without dots. Each dot is one bit above it.
_UPPER_DOTS, _LOWER_DOTS = 0x1B, 0xE4
_ASCII = str.maketrans("│┤─┬└┼┊┈−₀₁₂₃₄₅₆₇₈₉", "|+-+++|--0123456789")
_MAX_COLUMN_COUNT = 64


@lru_cache(maxsize=8)
def render_plot_lines(
    plot: Plot, width: int, height: int, *, color: bool, unicode: bool
) -> list[str]:
    """Return at most `height` plot rows, plus axes and legend, each within `width` cells."""
    scene = build_scene(plot)
    margin = max(len(text) for count in range(3, 8) for _, text in compute_ticks(scene.y, count))
    title = format_label(plot.titles[0])
    # A longer title gets a line of its own.
    title_width = measure_cells(title) if measure_cells(title) <= 4 else 0
    column_count, row_count = min(width - margin - 2 - title_width, _MAX_COLUMN_COUNT), height
    if column_count < 8:
        return ["[plot]"[:width]]
    if plot.is_equal_scale:  # a cell is about twice as high as it is wide
        aspect_ratio = (scene.x[1] - scene.x[0]) / (scene.y[1] - scene.y[0]) * 2
        row_count = max(min(row_count, int(column_count / aspect_ratio)), 2)
        column_count = min(max(round(row_count * aspect_ratio), 4), column_count)
    grid = _CellGrid(scene, column_count, row_count, unicode=unicode)
    legend = _draw_plot(grid, plot, has_letters=not color and len(scene.lines) > 1)
    lines = [
        [],
        *wrap_runs([Run(" " * margin + " "), Run(format_label(plot.titles[1]))], width),
        *_add_frame(grid, margin, title, width),
        *(wrap_runs(legend, width) if legend else ()),
    ]
    formatted = (format_line(line, color=color).rstrip() for line in lines)
    return [line if unicode else line.translate(_ASCII) for line in formatted]


class _CellGrid:
    """Cells, top row first."""

    def __init__(self, scene: Scene, column_count: int, row_count: int, *, unicode: bool) -> None:
        self.scene, self.unicode = scene, unicode
        self.column_count, self.row_count = column_count, row_count
        self.cells = [[Run(" ")] * column_count for _ in range(row_count)]
        self._dots: dict[tuple[int, int], int] = {}

    def locate_dot(self, point: Point) -> Point:
        dx, dy = normalize_point(point, self.scene)
        return dx * (2 * self.column_count - 1), dy * (4 * self.row_count - 1)

    def locate_cell(self, point: Point) -> tuple[int, int]:
        dx, dy = self.locate_dot(point)
        return self.row_count - 1 - round(dy) // 4, round(dx) // 2

    def draw_polylines(self, polylines: Iterable[Iterable[Point]], style: str) -> None:
        """Draw polylines whose coordinates are in dots."""
        canvas = Canvas(
            self.column_count, self.row_count, 0, 0, 2 * self.column_count, 4 * self.row_count
        )
        for polyline in polylines:
            for start, end in pairwise(polyline):
                canvas.line(*start, *end)
        for row, line in enumerate(canvas.plot(linesep="\n").split("\n")):
            for column, glyph in enumerate(line):
                if ord(glyph) > _BLANK:
                    dots = self._dots.get((row, column), 0) | (ord(glyph) - _BLANK)
                    self._dots[row, column] = dots
                    self.cells[row][column] = Run(self._get_glyph(dots), style)

    def _get_glyph(self, dots: int) -> str:
        if self.unicode:
            return chr(_BLANK + dots)
        return "." if not dots & _UPPER_DOTS else "*" if dots & _LOWER_DOTS else "'"

    def write_text(self, text: str, row: int, column: int, style: str) -> None:
        """Write `text`, shifted or truncated to fit the grid."""
        while measure_cells(text) > self.column_count:
            text = text[:-1]
        line, size = self.cells[min(max(row, 0), self.row_count - 1)], measure_cells(text)
        column = min(max(column, 0), self.column_count - size)
        # A string is stored in its first cell, so an overlapped one is erased entirely.
        start, end = column, column + size
        while start and not line[start].text:
            start -= 1
        while end < self.column_count and not line[end].text:
            end += 1
        line[start:end] = [Run(" ")] * (end - start)
        line[column : column + size] = [Run(text, style), *[Run("")] * (size - 1)][:size]


def _draw_plot(grid: _CellGrid, plot: Plot, *, has_letters: bool) -> list[Run]:
    """Draw on `grid` and return the legend. With `has_letters`, a letter marks each curve."""
    scene, legend = grid.scene, []
    _draw_zero_lines(grid)
    colors: Sequence[str] = ("", _MAGENTA, _GREEN) if plot.series[1:] else _COLORS
    for line, style, letter in zip(scene.lines, cycle(colors), ascii_uppercase):
        grid.draw_polylines((map(grid.locate_dot, it) for it in line.polylines), style)
        legend.append((letter if has_letters else "──", style, line.name))
    _draw_arrows(grid, plot)
    for line, letter in zip(scene.lines, ascii_uppercase, strict=False):
        if has_letters and line.polylines:
            scene.captions.append(Caption(letter, find_label_anchor(line.polylines, scene), (0, 0)))
    for text, position, (dx, dy) in scene.captions:
        row, column = grid.locate_cell(position)
        shift = (-(measure_cells(text) // 2), 1, -measure_cells(text))[dx]
        grid.write_text(text, row - dy, column + shift, BOLD)
    colors = _COLORS if plot.series[1:] or not plot.curves else (_YELLOW,)
    markers = _MARKERS if grid.unicode else _ASCII_MARKERS
    for points, style, marker in zip(plot.series, cycle(colors), markers):
        for position in points.positions:
            grid.write_text(marker, *grid.locate_cell(position), f"{BOLD};{style}")
        legend.append((marker, style, format_label(points.label)))
    return [
        run
        for glyph, style, name in legend
        if name
        for run in (Run(glyph, style, NO_PENALTY), Run(f" {name}   "))
    ]


def _draw_zero_lines(grid: _CellGrid) -> None:
    x, y = grid.scene.x, grid.scene.y
    zero_row, zero_column = grid.locate_cell((0, 0))
    for row, line in enumerate(grid.cells):
        for column in range(grid.column_count):
            on_x, on_y = row == zero_row and y[0] < 0, column == zero_column and x[0] < 0
            if on_x or on_y:
                line[column] = Run("┼" if on_x and on_y else "┈" if on_x else "┊", DIM)


def _draw_arrows(grid: _CellGrid, plot: Plot) -> None:
    heads = _HEADS if grid.unicode else _ASCII_HEADS
    for arrow in plot.arrows:
        tail, tip = grid.locate_dot(arrow.tail), grid.locate_dot(arrow.tip)
        if tail != tip:
            grid.draw_polylines([(tail, tip)], _GREEN)
            octant = round(math.atan2(tip[1] - tail[1], tip[0] - tail[0]) * 4 / math.pi)
            grid.write_text(heads[octant], *grid.locate_cell(arrow.tip), f"{BOLD};{_GREEN}")


def _add_frame(grid: _CellGrid, margin: int, title: str, width: int) -> list[list[Run]]:
    x, y = grid.scene.x, grid.scene.y
    y_ticks = compute_ticks(y, min(max(grid.row_count // 2, 3), 7))
    row_labels = {grid.locate_cell((x[0], value))[0]: text for value, text in y_ticks}
    lines = []
    for row, cells in enumerate(grid.cells):
        label = f"{row_labels[row]}┤" if row in row_labels else "│"
        lines.append([Run(label.rjust(margin + 1), DIM), *cells])
    axis_line, numbers = ["─"] * grid.column_count, ""
    for value, text in compute_ticks(x, max(grid.column_count // 6, 4)):
        column = grid.locate_cell((value, y[0]))[1]
        start = margin + 1 + column - len(text) // 2
        if len(numbers) < start <= width - len(text):
            axis_line[column], numbers = "┬", numbers.ljust(start) + text
    base = [Run(" " * margin + "└" + "".join(axis_line), DIM)]
    if margin + grid.column_count + 2 + measure_cells(title) <= width:
        return [*lines, [*base, Run(f" {title}")], [Run(numbers, DIM)]]
    indent = " " * max(width - measure_cells(title), 0)
    return [*lines, base, [Run(numbers, DIM)], *wrap_runs([Run(indent + title)], width)]
