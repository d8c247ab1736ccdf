"""A plot's layout, shared by the SVG and text renderers: window, ticks, polylines and captions."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from flashgen.core.strings import sanitize_text
from flashgen.plots.model import Label, Plot, Point, Range
from flashgen.plots.sampling import CurveSampler, interpolate_points
from flashgen.render.plot.tracing import Polyline, compute_value_range, trace_contours, trace_graph
from flashgen.render.terminal import render_inline_math

Direction = tuple[int, int]
_DIRECTIONS = ((1, 1), (1, 0), (0, 1), (-1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1))
# A letter's approximate size, as a fraction of the window.
_LETTER_WIDTH, _LETTER_HEIGHT = 0.028, 0.06


class Line(NamedTuple):
    name: str
    polylines: list[Polyline]


class Caption(NamedTuple):
    text: str
    position: Point
    direction: Direction  # from the position to the text


class Scene(NamedTuple):
    x: Range
    y: Range
    lines: list[Line]
    captions: list[Caption]


def build_scene(plot: Plot) -> Scene:
    samplers = [CurveSampler(curve, plot.axes) for curve in plot.curves]
    x, y = plot.x, plot.y or _fit_y_range(plot, samplers)
    scene = Scene(x, y, [], [])
    labels = [(format_label(label), position) for label, position in plot.labels]
    labels += [(format_label(arrow.label), arrow.tip) for arrow in plot.arrows]
    for curve, sampler in zip(plot.curves, samplers, strict=True):
        if curve.levels:
            levels = trace_contours(sampler, curve.levels, x, y)
        else:
            levels = [trace_graph(sampler, x, y)]
        scene.lines.append(Line(format_label(curve.label), list(chain.from_iterable(levels))))
        if curve.levels[1:]:
            for level, polylines in zip(curve.levels, levels, strict=True):
                if polylines:
                    position = find_label_anchor(polylines, scene)
                    scene.captions.append(Caption(_format_number(level, "g"), position, (0, 0)))
    obstacles = [normalize_point(point, scene) for point in _iterate_obstacles(plot, scene.lines)]
    for text, position in labels:
        if text:
            scene.captions.append(_position_caption(text, position, scene, obstacles))
    return scene


def format_label(label: Label) -> str:
    pieces = (
        render_inline_math(piece) if index % 2 else piece for index, piece in enumerate(label)
    )
    return sanitize_text(" ".join("".join(pieces).split()))


def compute_ticks(extent: Range, max_step_count: int) -> list[tuple[float, str]]:
    """Return round numbers in `extent`, at most `max_step_count` steps from first to last."""
    min_step = (extent[1] - extent[0]) / max_step_count
    power = math.floor(math.log10(min_step))
    step = next(
        size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= min_step * 0.999
    )
    first, last = math.ceil(extent[0] / step - 1e-9), math.floor(extent[1] / step + 1e-9)
    return [(index * step, _format_number(index * step, ".8g")) for index in range(first, last + 1)]


def normalize_point(point: Point, scene: Scene) -> Point:
    """Map the window to the unit square, with (0, 0) at its lower left corner."""
    (left, right), (bottom, top) = scene.x, scene.y
    return (point[0] - left) / (right - left), (point[1] - bottom) / (top - bottom)


def find_label_anchor(polylines: Sequence[Polyline], scene: Scene) -> Point:
    """Return a point of the curve toward the upper right, away from the frame and captions."""
    occupied = [normalize_point(caption.position, scene) for caption in scene.captions]

    def compute_score(point: Point) -> float:
        unit_x, unit_y = unit = normalize_point(point, scene)
        near_frame = max(abs(unit_x - 0.5) - 0.42, abs(unit_y - 0.5) - 0.42, 0)
        overlap_penalty = max([0, *(0.17 - math.dist(unit, other) for other in occupied)])
        return unit_x + unit_y / 2 - 9 * (near_frame + overlap_penalty)

    return max((point for polyline in polylines for point in polyline), key=compute_score)


def _format_number(value: float, format_spec: str) -> str:
    return format(value, format_spec).replace("-", "−")


def _fit_y_range(plot: Plot, samplers: Sequence[CurveSampler]) -> Range:
    values = [position[1] for points in plot.series for position in points.positions]
    values += [position[1] for _, position in plot.labels]
    for curve, sampler in zip(plot.curves, samplers, strict=True):
        values += [] if curve.levels else compute_value_range(sampler, plot.x)
    low, high = min(values, default=0.0), max(values, default=0.0)
    size = max(abs(low), abs(high))
    margin = (high - low) * 0.08 if high - low > max(size * 1e-6, 1e-14) else max(size / 2, 1.0)
    return low - margin, high + margin


def _iterate_obstacles(plot: Plot, lines: Sequence[Line]) -> Iterator[Point]:
    for polyline in (polyline for line in lines for polyline in line.polylines):
        yield from polyline[:: 1 + len(polyline) // 150]
    for points in plot.series:
        yield from points.positions
    for _, tail, tip in plot.arrows:
        yield from (interpolate_points(tail, tip, step / 20) for step in range(21))


def _position_caption(text: str, position: Point, scene: Scene, obstacles: list[Point]) -> Caption:
    """Put `text` on the emptiest side of `position`, and add it to `obstacles`."""
    unit_x, unit_y = normalize_point(position, scene)
    half_width, half_height = len(text) * _LETTER_WIDTH / 2, _LETTER_HEIGHT / 2

    def compute_center(direction: Direction) -> Point:
        dx, dy = direction
        return unit_x + dx * (half_width + 0.02), unit_y + dy * (half_height + 0.02)

    def measure_clearance(direction: Direction) -> float:
        x, y = compute_center(direction)
        to_frame = min(0.5 - abs(x - 0.5) - half_width, 0.5 - abs(y - 0.5) - half_height)
        gaps = (max(abs(x - a) - half_width, abs(y - b) - half_height) for a, b in obstacles)
        return round(min(min(gaps, default=1.0), to_frame * 3, 0.02), 4)

    direction = max(_DIRECTIONS, key=measure_clearance)
    x, y = compute_center(direction)
    obstacles += [(x + half_width * i, y + half_height * j) for i, j in _DIRECTIONS]
    return Caption(text, position, direction)
