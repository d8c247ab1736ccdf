"""A plot's defaults: the variables and the ranges of its axes."""

from collections.abc import Sequence

from flashgen.algebra.environment import Definitions, collect_dependencies
from flashgen.algebra.expression import (
    CONSTANT_NAMES,
    Expression,
    Integral,
    Limit,
    Series,
    Symbol,
    walk,
)
from flashgen.plots.model import Point, Range
from flashgen.plots.sampling import POSITION_VECTOR

_DEFAULT_RANGE = (-5.0, 5.0)
DEFAULT_CORNERS = ((-4.0, -4.0), (4.0, 4.0))  # with their margin, about the default range
_MAX_ASPECT_RATIO = 4


def collect_variables(trees: Sequence[Expression], definitions: Definitions) -> set[str]:
    """Include those used through definitions such as `s = 2x + y`, and exclude bound ones."""
    used, _ = collect_dependencies(trees, definitions)
    parts = walk(*trees, *(it.body for it in used.values() if not it.parameters))
    bound = {it.variable for it in parts if isinstance(it, Series | Integral | Limit) and it.bounds}
    return {part.name for part in parts if isinstance(part, Symbol)} - bound - CONSTANT_NAMES


def infer_axis_names(
    equations: Sequence[Sequence[Expression]], definitions: Definitions
) -> tuple[str, str]:
    """`equations` holds the one or two sides of each curve."""
    names = collect_variables([side for sides in equations for side in sides], definitions)
    free = names.difference(definitions)
    if names & {"x_1", "x_2", POSITION_VECTOR} and not free & {"x", "y"}:
        return "x_1", "x_2"
    heads = [head.name for head, *rest in equations if rest and isinstance(head, Symbol)]
    y_name = "y" if "y" in free else next((head for head in heads if head in free - {"x"}), "y")
    others = sorted(free - {y_name})
    if "x" in free or not others:
        return "x", y_name
    return others[0], others[1] if others[1:] and y_name not in names else y_name


def fit_range(values: Sequence[float]) -> Range:
    """Return a range around `values` with a margin, extended to 0 if that is near."""
    low, high = min(values), max(values)
    span = high - low or max(abs(high), 1.0)
    low, high = (0.0 if 0 < low <= span else low), (0.0 if 0 < -high <= span else high)
    margin = 0.18 * (high - low or span)
    return low - margin, high + margin


def compute_graph_window(x: Range | None, positions: Sequence[Point]) -> Range:
    x_values = [position[0] for position in positions]
    if x or all(_DEFAULT_RANGE[0] < value < _DEFAULT_RANGE[1] for value in x_values):
        return x or _DEFAULT_RANGE
    return fit_range([*x_values, *_DEFAULT_RANGE])


def compute_geometry_window(
    x: Range | None, y: Range | None, positions: Sequence[Point], *, has_arrows: bool
) -> tuple[Range, Range, bool]:
    """Return the ranges, and whether their scales are equal, as they always are with arrows."""
    if positions:
        x_range, y_range = (
            x or fit_range([p[0] for p in positions]),
            y or fit_range([p[1] for p in positions]),
        )
    else:
        x_range, y_range = x or y or _DEFAULT_RANGE, y or x or _DEFAULT_RANGE
    width, height = x_range[1] - x_range[0], y_range[1] - y_range[0]
    if not has_arrows and not 1 / _MAX_ASPECT_RATIO <= width / height <= _MAX_ASPECT_RATIO:
        return x_range, y_range, False
    return (
        _widen_range(x_range, height / _MAX_ASPECT_RATIO if x else height),
        _widen_range(y_range, width / _MAX_ASPECT_RATIO if y else width * 0.6),
        True,
    )


def _widen_range(extent: Range, length: float) -> Range:
    extra = max(length - (extent[1] - extent[0]), 0) / 2
    return extent[0] - extra, extent[1] + extra
