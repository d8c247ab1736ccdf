"""A plot as a small inline SVG, which takes its colors and font from the card.

It has no ids, since many share a page, and nothing in it that Anki or MathJax would act on.
"""

import cmath
from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle

from flashgen.model.note import Note
from flashgen.plots.model import Plot, Point, Side
from flashgen.plots.reading import read_plots
from flashgen.render.plot.scene import build_scene, compute_ticks, format_label, normalize_point
from flashgen.render.plot.shapes import (
    FONT_SIZE,
    Shape,
    format_number,
    make_line,
    make_marker,
    make_polygon,
    make_text,
    measure_text,
    serialize_shapes,
)

_FOREGROUND, _MUTED, _GRID = "currentColor", "var(--faint,gray)", "var(--line,#8884)"
_COLORS = _BLUE, _ORANGE, _GREEN, _PURPLE = (
    "var(--accent,#37c)",
    "var(--number,#c62)",
    "var(--string,#395)",
    "var(--keyword,#95c)",
)
_MARKERS = (
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",  # circle
    "M-2.5 5L0 2.5L2.5 5L5 2.5L2.5 0L5-2.5L2.5-5L0-2.5L-2.5-5L-5-2.5L-2.5 0L-5 2.5z",  # cross
    "M0-5L5 5H-5z",  # triangle
    "M-4-4H4V4H-4z",  # square
    "M0-5.7L5.7 0L0 5.7L-5.7 0z",  # diamond
    "M0 5L5-5H-5z",  # inverted triangle
)
_DASHES = ("", "7.4,3.2", "12.8,3.2,2,3.2", "2,3.3", "16,4")
_TEXT_EMS = 0.85  # a label's size relative to the card's text
# Lengths in typographic points.
_WIDTH, _HEIGHT, _MAX_HEIGHT = 302, 187, 245
_TICK_FONT_SIZE, _TICK_SPACING = 10, 30
_GAP, _PADDING, _CURVE_WIDTH = 7, 6, 2
_ARROWHEAD_LENGTH = 9
_LEGEND_KEY_WIDTH, _LEGEND_ROW_HEIGHT = 24, 18


def render_plots_html(note: Note, side: Side) -> str:
    return "".join(map(render_svg, read_plots(note, side)))


@lru_cache(maxsize=64)
def render_svg(plot: Plot) -> str:
    """`data-plot` identifies the plot independently of how it is drawn."""
    shapes = list(_Figure(plot).draw_shapes())
    xs, ys = zip(*(point for shape in shapes for point in shape.extent), strict=True)
    width, height = (max(it) - min(it) + 2 * _PADDING for it in (xs, ys))
    box = " ".join(map(format_number, (min(xs) - _PADDING, min(ys) - _PADDING, width, height)))
    return (
        f'<svg data-plot="{plot.digest}" viewBox="{box}" role="img" aria-label="A plot" '
        f'style="display:block;width:{width / FONT_SIZE * _TEXT_EMS:.1f}em;max-width:100%;'
        'margin:.6em auto;direction:ltr;overflow:visible;stroke-linejoin:round">'
        f"{serialize_shapes(shapes)}</svg>"
    )


class _Figure:
    """The frame's upper left corner is the origin."""

    def __init__(self, plot: Plot) -> None:
        self.plot, self.scene = plot, build_scene(plot)
        self.width, self.height = float(_WIDTH), float(_HEIGHT)
        if plot.is_equal_scale:
            width, height = (high - low for low, high in (self.scene.x, self.scene.y))
            unit = min(_WIDTH / width, _MAX_HEIGHT / height)
            self.width, self.height = width * unit, height * unit
        # Beside two classes, a boundary in the color of one would seem to belong to it.
        colors: tuple[str, ...] = (_FOREGROUND, _PURPLE, _GREEN) if plot.series[1:] else _COLORS
        self.curves = list(zip(self.scene.lines, cycle(colors), cycle(_DASHES)))
        colors = _COLORS if plot.series[1:] or not plot.curves else (_ORANGE,)
        self.series = list(zip(plot.series, cycle(colors), _MARKERS))

    def draw_shapes(self) -> Iterator[Shape]:
        yield from self._draw_frame()
        for line, color, dashes in self.curves:
            for polyline in line.polylines:
                yield make_line([*map(self._project_point, polyline)], color, _CURVE_WIDTH, dashes)
        for _, tail, tip in self.plot.arrows:
            yield from _draw_arrow(self._project_point(tail), self._project_point(tip))
        for series, color, outline in self.series:
            yield from (
                make_marker(self._project_point(it), outline, color) for it in series.positions
            )
        for text, position, (dx, dy) in self.scene.captions:
            (x, y), distance = self._project_point(position), 4 if dx and dy else _GAP
            yield make_text(text, (x + dx * distance, y - dy * distance), (dx, -dy))
        yield from self._draw_legend()

    def _project_point(self, point: Point) -> Point:
        x, y = normalize_point(point, self.scene)
        return x * self.width, (1 - y) * self.height

    def _draw_frame(self) -> Iterator[Shape]:
        width, height, scene = self.width, self.height, self.scene
        corners: list[Point] = [(0, 0), (width, 0), (width, height), (0, height), (0, 0)]
        yield make_line(corners, _GRID, 0.8)._replace(extent=corners)
        x_ticks = compute_ticks(scene.x, max(round(width / _TICK_SPACING), 3))
        if any(len(text) > 4 for _, text in x_ticks):
            x_ticks = compute_ticks(scene.x, 4)
        y_ticks = compute_ticks(scene.y, max(round(height / _TICK_SPACING), 3))
        for value, text in x_ticks:
            x, _ = self._project_point((value, scene.y[0]))
            yield _make_grid_line([(x, 0), (x, height)], is_axis=value == 0)
            yield make_text(text, (x, height + _GAP), (0, 1), _MUTED, _TICK_FONT_SIZE)
        for value, text in y_ticks:
            _, y = self._project_point((scene.x[0], value))
            yield _make_grid_line([(0, y), (width, y)], is_axis=value == 0)
            yield make_text(text, (-_GAP, y), (-1, 0), _MUTED, _TICK_FONT_SIZE)
        x_title, y_title = map(format_label, self.plot.titles)
        yield make_text(x_title, (width / 2, height + _GAP + _TICK_FONT_SIZE + 4), (0, 1))
        margin = max((measure_text(text, _TICK_FONT_SIZE) for _, text in y_ticks), default=0)
        position = -_GAP - margin - 4, height / 2
        yield make_text(y_title, position, (-1, 0), is_vertical=len(y_title) > 4)

    def _draw_legend(self) -> Iterator[Shape]:
        """Draw a grid of the named curves and series, centered above the frame."""
        entries = [(line.name, color, dashes, "") for line, color, dashes in self.curves]
        entries += [(format_label(it.label), color, "", mark) for it, color, mark in self.series]
        entries = [entry for entry in entries if entry[0]]
        widths = [_LEGEND_KEY_WIDTH + measure_text(name) + 3 * _GAP for name, *_ in entries]
        max_width = _WIDTH + 2 * _LEGEND_KEY_WIDTH
        column_count = len(entries) if sum(widths) <= max_width else int(max_width / max(widths))
        column_count = max(column_count, 1)
        columns = [max(widths[index::column_count], default=0) for index in range(column_count)]
        last_row = (len(entries) - 1) // column_count
        for index, (name, color, dashes, outline) in enumerate(entries):
            row, column = divmod(index, column_count)
            x = (self.width - sum(columns)) / 2 + sum(columns[:column]) + _GAP
            y = (row - last_row) * _LEGEND_ROW_HEIGHT - FONT_SIZE
            key = [(x, y), (x + _LEGEND_KEY_WIDTH, y)]
            if outline:
                yield make_marker((x + _LEGEND_KEY_WIDTH - _GAP, y), outline, color)
            else:
                yield make_line(key, color, _CURVE_WIDTH, dashes)._replace(extent=key)
            yield make_text(name, (x + _LEGEND_KEY_WIDTH + 5, y), (1, 0))


def _make_grid_line(ends: list[Point], *, is_axis: bool) -> Shape:
    return make_line(ends, _MUTED, 0.8) if is_axis else make_line(ends, _GRID, 0.6)


def _draw_arrow(tail: Point, tip: Point) -> Iterator[Shape]:
    length, angle = cmath.polar(complex(*tip) - complex(*tail))
    if length:
        head = cmath.rect(min(length / 2, _ARROWHEAD_LENGTH), angle)
        base, left, right = (complex(*tip) - head * it for it in (0.9, 1 + 0.5j, 1 - 0.5j))
        yield make_line([tail, (base.real, base.imag)], _GREEN, _CURVE_WIDTH)
        yield make_polygon([tip, (left.real, left.imag), (right.real, right.imag)], _GREEN)
