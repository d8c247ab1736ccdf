"""Converting a variant's `plot` to `Plot` values, and checking that each element is visible."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flashgen.algebra.environment import collect_dependencies
from flashgen.algebra.errors import EvaluationError, UnboundSymbolError
from flashgen.algebra.expression import Call, Symbol, make_difference
from flashgen.algebra.functions import FUNCTIONS
from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.source_text import SourceText
from flashgen.model.data_nodes import DataNode
from flashgen.model.note import Note
from flashgen.plots.data_forms import (
    PlotError,
    collect_texts,
    iterate_labelled,
    iterate_plot_specs,
    join_texts,
    require_at_most,
)
from flashgen.plots.digest import compute_plot_digest
from flashgen.plots.model import Arrow, Axes, Curve, Label, Plot, Point, PointSeries, Side
from flashgen.plots.parser import Equation, PlotParser
from flashgen.plots.sampling import (
    POSITION_VECTOR,
    CurveSampler,
    find_missing_level,
    is_graph_visible,
)
from flashgen.plots.window import (
    DEFAULT_CORNERS,
    collect_variables,
    compute_geometry_window,
    compute_graph_window,
    infer_axis_names,
)
from flashgen.templates.errors import VaryError

_SIDES: dict[str, Side] = {
    "question": "question",
    "front": "question",
    "answer": "answer",
    "back": "answer",
}


def check_plots(note: Note) -> list[Diagnostic]:
    try:
        list(_iterate_plots(note, None))
    except (PlotError, VaryError) as error:
        return [error.diagnostic._replace(rule="bad-plot")]
    return []


def read_plots(note: Note, side: Side) -> list[Plot]:
    """Return [] if a plot has an error, which `check_plots` reports."""
    try:
        return list(_iterate_plots(note, side))
    except (PlotError, VaryError):
        return []


def _iterate_plots(note: Note, side: Side | None) -> Iterator[Plot]:
    """Validate every plot, and yield those of `side`."""
    if note.plot is not None:
        parser = PlotParser(note)
        for spec in iterate_plot_specs(note.plot):
            plot = _PlotBuilder(parser, *spec).build_plot()
            if plot.side == side:
                yield plot._replace(digest=compute_plot_digest(plot, parser.definitions))


class _PlotBuilder:
    def __init__(self, parser: PlotParser, node: DataNode, values: dict[str, DataNode]) -> None:
        self.parser, self.node, self.values = parser, node, values
        self.positions: list[tuple[Point, SourceText]] = []  # all must be inside the window

    def build_plot(self) -> Plot:
        parser, values = self.parser, self.values
        equations = list(self._read_equations())
        series, arrows = tuple(self._read_series()), tuple(self._read_arrows())
        labels = self._read_labels()
        if not (equations or self.positions):
            message = "there is nothing to draw. Add `functions`, `curves`, `points` or `arrows`"
            raise PlotError(message, self.node)
        require_at_most(limits.MAX_PLOT_CLASSES, "classes", len(series), self.node)
        require_at_most(
            limits.MAX_PLOT_LABELS, "arrows and labels", len(arrows) + len(labels), self.node
        )
        axes, titles = self._read_axes([equation for _, equation in equations])
        if equations[1:]:  # the legend tells several curves apart
            equations = [(label or ("", it.tex), it) for label, it in equations]
        curves = tuple(self._build_curve(label, it, axes) for label, it in equations)
        used, _ = collect_dependencies([curve.formula for curve in curves], parser.definitions)
        axes = axes._replace(definitions=tuple(sorted(used.items())))

        x, y = (
            parser.parse_range(join_texts(values[key])) if key in values else None for key in "xy"
        )
        implicit = collect_variables([curve.formula for curve in curves if curve.levels], used)
        uses_y = not implicit.isdisjoint((axes.y_name, POSITION_VECTOR))
        is_geometry = uses_y or all(curve.levels for curve in curves)

        def fit_window(positions: list[Point]) -> Plot:
            window = (
                compute_geometry_window(x, y, positions, has_arrows=bool(arrows))
                if arrows or is_geometry or series[1:]
                else (compute_graph_window(x, positions), y, False)
            )
            plot = Plot(self._read_side(), axes, titles, *window, curves, series, arrows, labels)
            self._require_positions_inside(plot)
            for curve, (_, equation) in zip(curves, equations, strict=True):
                _require_visible(curve, plot, equation.text)
            return plot

        positions = [position for position, _ in self.positions]
        if positions and curves:
            with suppress(PlotError):
                return fit_window(positions)
            positions += DEFAULT_CORNERS  # a curve may pass further from the points
        return fit_window(positions)

    def _read_side(self) -> Side:
        if "side" not in self.values:
            return "answer"
        text = join_texts(self.values["side"])
        if text.value.lower() not in _SIDES:
            raise PlotError("`side` is `question` or `answer`", text)
        return _SIDES[text.value.lower()]

    def _read_equations(self) -> Iterator[tuple[Label, Equation]]:
        count = 0
        for key in ("functions", "curves"):
            for label, node in iterate_labelled(self.values.get(key)):
                for text in collect_texts(node):
                    for equation in self.parser.parse_equations(text):
                        count += 1 + len(equation.extra_levels)
                        require_at_most(limits.MAX_PLOT_CURVES, "curves", count, text)
                        yield self.parser.parse_label(label), equation

    def _read_series(self) -> Iterator[PointSeries]:
        for label, node in iterate_labelled(self.values.get("points")):
            if positions := self._read_points(node):
                yield PointSeries(self.parser.parse_label(label), positions)

    def _read_labels(self) -> tuple[tuple[Label, Point], ...]:
        labels: list[tuple[Label, Point]] = []
        for label, node in iterate_labelled(self.values.get("labels")):
            if label is None:
                raise PlotError("write a label and its position, as in `centre: (1, 2)`", node)
            labels += [
                (self.parser.parse_label(label), position) for position in self._read_points(node)
            ]
        return tuple(labels)

    def _read_points(self, node: DataNode) -> tuple[Point, ...]:
        first = len(self.positions)
        for text in _collect_point_texts(node):
            self.positions += [(position, text) for position in self.parser.parse_points(text)]
            require_at_most(limits.MAX_PLOT_POINTS, "points", len(self.positions), text)
        return tuple(position for position, _ in self.positions[first:])

    def _read_arrows(self) -> Iterator[Arrow]:
        for label, node in iterate_labelled(self.values.get("arrows")):
            for text in _collect_point_texts(node):
                for tail, tip in self.parser.parse_arrows(text):
                    self.positions += (tail, text), (tip, text)
                    yield Arrow(self.parser.parse_label(label), tail, tip)

    def _read_axes(self, equations: Sequence[Equation]) -> tuple[Axes, tuple[Label, Label]]:
        names = list(infer_axis_names([each.sides for each in equations], self.parser.definitions))
        titles: list[Label] = [("", name) for name in names]
        if "axes" in self.values:
            for index, axis in enumerate(self.parser.parse_axes(join_texts(self.values["axes"]))):
                names[index], titles[index] = axis[0] or names[index], axis[1]
            if names[0] == names[1]:
                raise PlotError("give the axes two different names", self.values["axes"])
        return Axes(names[0], names[1], ()), (titles[0], titles[1])

    def _build_curve(self, label: Label, equation: Equation, axes: Axes) -> Curve:
        text, definitions = equation.text, self.parser.definitions
        *head, body = equation.sides
        names = collect_variables([body], definitions)
        is_constant = names.isdisjoint((axes.x_name, axes.y_name, POSITION_VECTOR))
        if not head and names & {axes.y_name, POSITION_VECTOR}.difference(definitions):
            raise PlotError(f"a curve in two variables needs `=`, as in `{equation.tex} = 1`", text)
        if not head and names and is_constant and names.issubset(definitions):
            message = (
                f"this does not depend on `{axes.x_name}`. Name its variable, as in `axes: z`, "
                f"or write `{axes.y_name} = …` for a level line"
            )
            raise PlotError(message, text)
        if not head:
            return Curve(label, body)
        (left,) = head
        is_y_variable = isinstance(left, Symbol) and left.name == axes.y_name
        is_new_function = isinstance(left, Call) and left.function not in {*definitions, *FUNCTIONS}
        is_definition = is_new_function and not is_constant
        is_solved = names.isdisjoint((axes.y_name, POSITION_VECTOR)) and not equation.extra_levels
        if is_solved and (is_y_variable or is_definition):
            return Curve(label, body)
        if is_constant or equation.extra_levels:
            levels = (
                self.parser.evaluate_number(node, text) for node in (body, *equation.extra_levels)
            )
            return Curve(label, left, tuple(levels))
        return Curve(label, make_difference(left, body), (0.0,))

    def _require_positions_inside(self, plot: Plot) -> None:
        for position, text in self.positions:
            for key, value, extent in zip("xy", position, (plot.x, plot.y), strict=True):
                if extent and not extent[0] <= value <= extent[1]:
                    coordinates = f"({position[0]:g}, {position[1]:g})"
                    message = (
                        f"{coordinates} is outside the plot. Widen `{key}`, or leave `{key}` out"
                    )
                    raise PlotError(message, text)


def _collect_point_texts(node: DataNode) -> list[SourceText]:
    """Like `collect_texts`, except that YAML's `[1, 2]` is one point."""
    texts = collect_texts(node)
    if len(texts) == 2 and all(t.value.lstrip("+-").replace(".", "").isdecimal() for t in texts):
        return [SourceText(f"({join_texts(node).value})", node.line, node.column)]
    return texts


def _require_visible(curve: Curve, plot: Plot, text: SourceText) -> None:
    sampler = CurveSampler(curve, plot.axes)
    window = " and ".join(
        f"{name} from {extent[0]:.3g} to {extent[1]:.3g}"
        for name, extent in ((plot.axes.x_name, plot.x), (plot.axes.y_name, plot.y))
        if extent
    )
    try:
        if curve.levels:
            missing = find_missing_level(sampler, curve.levels, plot.x, plot.y or plot.x)
            if missing is not None:
                subject = f"the level {missing:g}" if curve.levels[1:] else "this curve"
                message = (
                    f"{subject} is not found for {window}: one side never crosses the other there. "
                    "Set `x` and `y` closely around it"
                )
                raise PlotError(message, text)
        elif not is_graph_visible(sampler, plot.x, plot.y):
            raise PlotError(f"this has no real value to show for {window}. Set `x` and `y`", text)
    except UnboundSymbolError as error:
        axes = f"`{plot.axes.x_name}` and `{plot.axes.y_name}`"
        message = f"{error}, and the axes are {axes}. Put it in `given`, `vary` or `axes`"
        raise PlotError(message, text) from error
    except EvaluationError as error:
        raise PlotError(f"this can't be plotted: {error}", text) from error
