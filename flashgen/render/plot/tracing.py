"""Tracing curves as polylines, which break at poles, jumps and undefined parts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise

from flashgen.plots.model import Point, Range
from flashgen.plots.sampling import (
    GRAPH_STEPS,
    GRID_STEPS,
    CurveSampler,
    find_crossing,
    get_grid_point,
    interpolate_range,
)

Polyline = list[Point]
_BREAK = (math.nan, math.nan)
_BISECTION_COUNT = 30


def compute_value_range(sampler: CurveSampler, x: Range) -> list[float]:
    """Return the lowest and highest values to show, excluding those near a pole."""
    step = (x[1] - x[0]) / GRAPH_STEPS
    # The offset avoids round numbers, where a pole would give one huge finite value.
    positions = [x[0] + step * (index + 0.382) for index in range(GRAPH_STEPS)]
    samples = sorted(
        (value, x_value) for x_value in positions if not math.isnan(value := sampler(x_value))
    )
    if not samples:
        return []
    (low, low_x), (high, high_x) = samples[0], samples[-1]
    low_quantile, high_quantile = (
        samples[len(samples) // 12][0],
        samples[-1 - len(samples) // 12][0],
    )
    span, margin = high - low, (high_quantile - low_quantile) / 2
    bottom, top = (
        -_find_extremum(sampler, low_x, step, x, -1),
        _find_extremum(sampler, high_x, step, x, 1),
    )
    return [
        max(low, low_quantile - margin) if bottom < low - span else bottom,
        min(high, high_quantile + margin) if top > high + span else top,
    ]


def _find_extremum(
    sampler: CurveSampler, x_value: float, step: float, x: Range, sign: int
) -> float:
    best = sign * sampler(x_value)
    for _ in range(_BISECTION_COUNT):
        for position in (max(x_value - step, x[0]), min(x_value + step, x[1])):
            if (value := sign * sampler(position)) > best:
                best, x_value = value, position
        step /= 2
    return best


def trace_graph(sampler: CurveSampler, x: Range, y: Range) -> list[Polyline]:
    positions = (interpolate_range(x, index / GRAPH_STEPS) for index in range(GRAPH_STEPS + 1))
    samples = [(x_value, sampler(x_value)) for x_value in positions]
    points = samples[:1]
    for left, right in pairwise(samples):
        points += [*_refine_segment(sampler, left, right, y), right]
    return _split_polylines(_clip_points(points, y))


def _refine_segment(sampler: CurveSampler, left: Point, right: Point, y: Range) -> Polyline:
    """Bisect a steep segment. If its rise never shrinks, it has a jump or a pole."""

    def measure_rise(a: Point, b: Point) -> float:
        if math.isnan(a[1]) or math.isnan(b[1]):
            return 0.0 if math.isnan(a[1]) and math.isnan(b[1]) else math.inf
        return abs(_clamp_value(a[1], y) - _clamp_value(b[1], y))

    before: Polyline = []
    after: Polyline = []
    for _ in range(_BISECTION_COUNT):
        if measure_rise(left, right) < (y[1] - y[0]) / 50:
            return before + after[::-1]
        x_value = (left[0] + right[0]) / 2
        middle = (x_value, sampler(x_value))
        if measure_rise(left, middle) >= measure_rise(middle, right):
            after.append(right := middle)
        else:
            before.append(left := middle)
    return [*before, _BREAK, *after[::-1]]


def _clamp_value(value: float, extent: Range) -> float:
    return min(max(value, extent[0]), extent[1])


def _clip_points(points: Sequence[Point], y: Range) -> Iterator[Point]:
    for a, b in pairwise(points):
        if math.isnan(a[1] + b[1]) or max(a[1], b[1]) < y[0] or min(a[1], b[1]) > y[1]:
            yield _BREAK
            continue
        for end in (a, b):
            height = _clamp_value(end[1], y)
            ratio = (height - a[1]) / (b[1] - a[1]) if height != end[1] else None
            yield end if ratio is None else (interpolate_range((a[0], b[0]), ratio), height)


def trace_contours(
    sampler: CurveSampler, levels: Sequence[float], x: Range, y: Range
) -> list[list[Polyline]]:
    """Return the polylines of each level."""
    import numpy as np
    from contourpy import contour_generator

    get_location = partial(get_grid_point, x, y)

    def snap_to_curve(node: Point, level: float) -> Point:
        """Move a linearly interpolated vertex along its grid edge onto the curve."""
        column, row = (round(index, 9) for index in node)
        ends = [
            (int(round_index(column)), int(round_index(row)))
            for round_index in (math.floor, math.ceil)
        ]
        first, last = (grid[j][i] - level for i, j in ends)
        if ends[0] == ends[1] or not first * last < 0:
            point = get_location((column, row))
            return point if abs(sampler(*point) - level) < 1e-6 else _BREAK
        return (
            find_crossing(sampler, level, get_location(ends[0]), get_location(ends[1]), first, last)
            or _BREAK
        )

    nodes = range(GRID_STEPS + 1)
    grid = [[sampler(*get_location((column, row))) for column in nodes] for row in nodes]
    tracer = contour_generator(
        z=np.ma.masked_invalid(grid), line_type="Separate", corner_mask=False
    )
    return [
        [
            [
                (_clamp_value(a, x), _clamp_value(b, y))
                for a, b in _subdivide_polyline(polyline, sampler, level)
            ]
            for line in tracer.lines(level)
            for polyline in _split_polylines(
                snap_to_curve(node, level) for node in np.asarray(line).tolist()
            )
        ]
        for level in levels
    ]


def _subdivide_polyline(polyline: Polyline, sampler: CurveSampler, level: float) -> Polyline:
    """Insert a point of the curve near the middle of each segment."""
    points = polyline[:1]
    for start, end in pairwise(polyline):
        x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        dx, dy = (end[1] - start[1]) / 4, (start[0] - end[0]) / 4
        a, b = (x + dx, y + dy), (x - dx, y - dy)
        a_residual, b_residual = sampler(*a) - level, sampler(*b) - level
        middle = (
            find_crossing(sampler, level, a, b, a_residual, b_residual)
            if a_residual * b_residual < 0
            else None
        )
        points += [middle, end] if middle else [end]
    return points


def _split_polylines(points: Iterable[Point]) -> list[Polyline]:
    runs = groupby(points, lambda point: math.isnan(point[1]))
    polylines = ([point for point, _ in groupby(run)] for is_break, run in runs if not is_break)
    return [polyline for polyline in polylines if polyline[1:]]
