"""The SVG elements of a plot. Coordinates are in typographic points, with y pointing down."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flashgen.plots.model import Point
from flashgen.render.cells import measure_cells

FONT_SIZE = 12
_CELL_WIDTH_EMS = 0.6  # an estimate, since the reader's font draws the text
_HALO = "paint-order:stroke;stroke:var(--paper,none);stroke-width:4"  # clears lines behind text
_SIMPLIFICATION_TOLERANCE = 0.1


class Shape(NamedTuple):
    style: str
    markup: str
    extent: Sequence[Point] = ()  # points that the view box must contain


def format_number(value: float) -> str:
    return f"{round(value, 1) + 0:g}"


def measure_text(text: str, size: float = FONT_SIZE) -> float:
    return measure_cells(text) * size * _CELL_WIDTH_EMS


def make_line(points: Sequence[Point], color: str, width: float, dashes: str = "") -> Shape:
    style = f"fill:none;stroke:{color};stroke-width:{width}"
    style += dashes and f";stroke-dasharray:{dashes}"
    return Shape(style, f'<path d="{_format_path(_simplify_polyline(points))}"/>')


def make_polygon(points: Sequence[Point], color: str) -> Shape:
    return Shape(f"fill:{color}", f'<path d="{_format_path(points)}z"/>', points)


def make_marker(center: Point, outline: str, color: str) -> Shape:
    markup = f'<path transform="translate({_format_point(center)})" d="{outline}"/>'
    return Shape(f"fill:{color}", markup, [center])


def make_text(
    text: str,
    position: Point,
    direction: tuple[int, int],
    color: str = "currentColor",
    size: float = FONT_SIZE,
    *,
    is_vertical: bool = False,
) -> Shape:
    """`direction` has the signs of the vector from `position` to the center of the text."""
    (x, y), (dx, dy) = position, direction
    half_width, half_height = (measure_text(text, size) / 2, size / 2)[:: -1 if is_vertical else 1]
    center_x, center_y = x + dx * half_width, y + dy * half_height
    baseline_offset = 0.35 * size
    if is_vertical:
        origin = _format_point((center_x + baseline_offset, center_y))
        attributes, anchor = f'transform="translate({origin}) rotate(-90)"', "middle"
    else:
        attributes = f'x="{format_number(x)}" y="{format_number(center_y + baseline_offset)}"'
        anchor = ("middle", "start", "end")[dx]
    return Shape(
        f"font-size:{size}px;text-anchor:{anchor};fill:{color};{_HALO}",
        f"<text {attributes}>{_escape_text(text)}</text>",
        [(center_x + sign * half_width, center_y + sign * half_height) for sign in (-1, 1)],
    )


def serialize_shapes(shapes: Iterable[Shape]) -> str:
    """Group by style, with the text on top and the lines of one style in one path."""
    groups: dict[str, list[str]] = {}
    for shape in sorted(shapes, key=lambda shape: shape.markup.startswith("<text")):
        groups.setdefault(shape.style, []).append(shape.markup)
    html = ""
    for style, members in groups.items():
        markup = "".join(members)
        markup = markup.replace('"/><path d="', "") if "fill:none" in style else markup
        html += f'<g style="{style}">{markup}</g>'
    return html


def _format_point(point: Point) -> str:
    return " ".join(map(format_number, point))


def _format_path(points: Sequence[Point]) -> str:
    return "M" + "L".join(map(_format_point, points))


def _simplify_polyline(points: Sequence[Point]) -> list[Point]:
    """The Ramer-Douglas-Peucker algorithm."""
    kept, pending = [0], [len(points) - 1]
    while pending:
        first, last = kept[-1], pending[-1]
        distances = (
            (round(_measure_distance(points[index], points[first], points[last]), 6), index)
            for index in range(first + 1, last)
        )
        distance, index = max(distances, default=(0, 0))
        if distance > _SIMPLIFICATION_TOLERANCE:
            pending.append(index)
        else:
            kept.append(pending.pop())
    return [points[index] for index in kept]


def _measure_distance(point: Point, start: Point, end: Point) -> float:
    """Return the distance from `point` to the segment from `start` to `end`."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    ratio = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
    ratio = min(max(ratio, 0), 1)
    return math.dist(point, (start[0] + ratio * dx, start[1] + ratio * dy))


def _escape_text(text: str) -> str:
    # MathJax reads the page's text, entities and all, so a word joiner follows each backslash.
    text = text.replace("\\", "\\\u2060")
    return re.sub(r"[&<>\[\]{}:$]", lambda match: f"&#{ord(match[0])};", text)
