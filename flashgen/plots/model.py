"""The immutable description of a plot, which is independent of its source position."""

from typing import Literal, NamedTuple

from flashgen.algebra.environment import Definition
from flashgen.algebra.expression import Expression

Side = Literal["question", "answer"]
Point = tuple[float, float]
Range = tuple[float, float]
Label = tuple[str, ...]  # text at even indexes, and TeX at odd ones


class Curve(NamedTuple):
    """The level sets of `formula`, or its graph if `levels` is empty."""

    label: Label
    formula: Expression
    levels: tuple[float, ...] = ()


class PointSeries(NamedTuple):
    label: Label
    positions: tuple[Point, ...]


class Arrow(NamedTuple):
    label: Label
    tail: Point
    tip: Point


class Axes(NamedTuple):
    """The variables of the two axes, and the definitions that the curves use."""

    x_name: str
    y_name: str
    definitions: tuple[tuple[str, Definition], ...]


class Plot(NamedTuple):
    side: Side
    axes: Axes
    titles: tuple[Label, Label]  # of the axes
    x: Range
    y: Range | None  # None to fit the graphs
    is_equal_scale: bool  # a unit has the same length on both axes
    curves: tuple[Curve, ...]
    series: tuple[PointSeries, ...]
    arrows: tuple[Arrow, ...]
    labels: tuple[tuple[Label, Point], ...]
    digest: str = ""
