import math
import random
import re
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashgen.algebra.backends.numeric import FloatBackend
from flashgen.plots.reading import check_plots, read_plots
from flashgen.render.plot.scene import build_scene
from flashgen.render.plot.svg import render_svg
from flashgen.render.plot.text import render_plot_lines
from flashgen.render.terminal.runs import measure_cells
from flashgen.templates.variants import build_exported_variants
from tests.plots.reading import COURSE_PATH, build_plot, make_deck, read_notes


def trace_polylines(plot):
    return build_scene(build_plot(plot)).lines[0].polylines


@pytest.mark.parametrize(
    ("formula", "function", "pieces"),
    [
        (r"\tan x", math.tan, 5),
        ("1/x", lambda x: 1 / x, 2),
        ("1/(x - 0.3)^2", lambda x: (x - 0.3) ** -2, 2),
        (r"\ln x", math.log, 1),
        (r"\sqrt{x^2 - 4}", lambda x: math.sqrt(x * x - 4), 2),
        ("x/|x|", lambda x: x / abs(x), 2),
        (r"\tanh(500x)", lambda x: math.tanh(500 * x), 1),
    ],
)
def test_a_graph_breaks_only_where_its_function_does(formula, function, pieces):
    scene = build_scene(build_plot(formula))
    actual = scene.lines[0].polylines
    assert len(actual) == pieces
    assert scene.y[1] - scene.y[0] < 30
    for x, y in (point for polyline in actual for point in polyline[1:-1]):
        assert y == pytest.approx(function(x))


def test_a_narrow_peak_is_not_cut_off_as_a_pole_is():
    assert build_scene(build_plot("e^{-200x^2}")).y[1] > 1


def test_a_half_circle_reaches_its_endpoints():
    (arc,) = trace_polylines(r"\sqrt{4 - x^2}")
    assert [*arc[0], *arc[-1]] == pytest.approx([-2, 0, 2, 0], abs=0.01)


def test_isocontours_are_round_closed_and_numbered():
    scene = build_scene(build_plot("x^2 + y^2 = 1, 9"))
    for circle, radius in zip(scene.lines[0].polylines, (1, 3), strict=True):
        assert circle[0] == circle[-1]
        assert np.hypot(*np.transpose(circle)) == pytest.approx(radius, abs=0.002)
    assert [caption.text for caption in scene.captions] == ["1", "9"]


def test_a_pole_is_no_part_of_an_equations_curve():
    actual = trace_polylines("1/(x - 0.1) - y = 0")
    assert len(actual) == 2
    assert all(abs((x - 0.1) * y - 1) < 0.02 for polyline in actual for x, y in polyline)


@pytest.mark.parametrize("ranges", ["", "x: -9 to 9\ny: -1 to 3", "x: -2 to 2\ny: -30 to 30"])
def test_a_normal_vector_is_drawn_perpendicular(ranges):
    svg = ElementTree.fromstring(
        render_svg(build_plot(f"curves: x + 2y = 0\narrows: (1, 2)\n{ranges}"))
    )

    def compute_direction(color):
        group = next(g for g in svg if color in g.get("style") and "fill:none" in g.get("style"))
        points = np.array(re.findall(r"-?[\d.]+", group[0].get("d")), float).reshape(-1, 2)
        return (points[-1] - points[0]) / np.linalg.norm(points[-1] - points[0])

    assert abs(compute_direction("--accent") @ compute_direction("--string")) < 0.03


def test_two_classes_differ_by_marker():
    plot = build_plot("points:\n  a: (0, 0), (1, 1)\n  b: (0, 1)")
    assert len(set(re.findall(r'<path transform="[^"]*" d="([^"]*)"', render_svg(plot)))) == 2
    text = "".join(render_plot_lines(plot, 40, 10, color=False, unicode=True))
    assert (text.count("●"), text.count("×")) == (3, 2)  # with the legend's


def test_a_simplified_curve_stays_on_its_function():
    svg = ElementTree.fromstring(render_svg(build_plot("functions: x^2\nx: 0 to 1\ny: 0 to 1")))
    frame, curve = (
        np.array(re.findall(r"-?[\d.]+", group[0].get("d")), float).reshape(-1, 2)
        for color in ("--line", "--accent")
        for group in [next(g for g in svg if color in g.get("style"))]
    )
    x, y = ((curve[1:] + curve[:-1]) / 2 / frame.max(axis=0)).T  # the midpoints of its segments
    assert len(x) < 50 and 1 - y == pytest.approx(x**2, abs=0.002)


def test_the_svg_is_small_and_the_same_each_time():
    plot = build_plot(r"\sigma(x)")
    svg = render_svg(plot)
    assert svg == render_svg.__wrapped__(plot)
    assert len(svg) < 3_000


@pytest.mark.parametrize(
    "spec",
    [
        r"\|\mathbf{x} - (1, 0)\| = \|\mathbf{x} - (0, 1)\|",
        r"\|\mathbf{x}\| = 2.5, 3.125",
        r"\sigma(x + y) = 0.5",
        "functions: \\sin x\npoints: (\\sqrt{2}, \\ln 3)",
    ],
)
def test_svg_is_independent_of_last_bits(spec, monkeypatch):
    expected = render_svg.__wrapped__(build_plot(spec))
    normalize, generator = FloatBackend.normalize, random.Random(0)

    def perturb_value(backend, value):
        value = normalize(backend, value)
        direction = generator.choice((-math.inf, math.inf))
        return math.nextafter(value, direction) if type(value) is float and value else value

    monkeypatch.setattr(FloatBackend, "normalize", perturb_value)
    assert render_svg.__wrapped__(build_plot(spec)) == expected


def test_a_label_stays_text():
    label = "_<script>&amp; {{c2::x}} 你好 5$"
    svg = render_svg(build_plot(f"points:\n  '{label}': (1, 2)"))
    assert label in [text.text for text in ElementTree.fromstring(svg).iter("text")]
    assert "{{" not in svg


def test_the_text_plot_puts_a_point_at_its_ticks():
    plot = build_plot("x: 0 to 4\ny: 0 to 4\npoints: (3, 1)")
    lines = render_plot_lines(plot, 80, 12, color=False, unicode=True)
    (row,) = [line for line in lines if "●" in line]
    assert (row.split("┤")[0].strip(), lines[-1][row.index("●")]) == ("1", "3")


SIZES = st.sampled_from(["0", "1", "-2.5", "10^{-9}", "10^{12}", "-10^{99}"])
PIECES = st.one_of(
    st.builds("functions: {}x + {}".format, SIZES, SIZES),
    st.builds("curves: x^2 + {}y = {}".format, SIZES, SIZES),
    st.builds("points: {{'你好 and a long name': '({}, {})'}}".format, SIZES, SIZES),
    st.builds("arrows: {{'你好 w': '({}, {})'}}".format, SIZES, SIZES),
    st.builds("{}: {} to {}".format, st.sampled_from("xy"), SIZES, SIZES),
)


@settings(max_examples=60)
@given(st.lists(PIECES, min_size=1, max_size=3, unique_by=lambda s: s[0]), st.integers(10, 100))
def test_every_valid_plot_can_be_drawn(pieces, width):
    note = read_notes(make_deck("\n".join(pieces)))["p"]
    if not check_plots(note):
        (plot,) = read_plots(note, "answer")
        assert ElementTree.fromstring(render_svg(plot)).tag == "svg"
        assert (
            max(map(measure_cells, render_plot_lines(plot, width, 10, color=False, unicode=True)))
            <= width
        )


def test_a_terminal_without_unicode_gets_ascii():
    plot = build_plot("curves: x_1 + x_2 = -1\narrows: (1, 1)\npoints: {a: [1, 2], b: [2, 1]}")
    text = "".join(render_plot_lines(plot, 40, 10, color=False, unicode=False))
    assert text.isascii() and "*" in text


def test_the_courses_drill_agrees_with_numpy():
    drills = build_exported_variants(
        read_notes(COURSE_PATH.read_text(encoding="utf-8"))["picture-side-drill"]
    )
    assert len(drills) == 20
    for drill in drills:
        w1, w2, alpha, a, b = map(int, re.findall(r"= (-?\d+)", drill.drawn.replace("−", "-")))
        w = np.array([w1, w2])
        score, answer = w @ (a, b) + alpha, drill.answer.text.value
        assert rf"\boxed{{{score}}}" in answer
        assert ("positive" in answer) == (score > 0)
        (plot,) = read_plots(drill, "answer")
        ((_, tail, tip),), (line,) = plot.arrows, build_scene(plot).lines[0].polylines
        assert np.array([tail, *line]) @ w == pytest.approx(-alpha)
        assert np.subtract(tip, tail) == pytest.approx(w)
        assert plot.series[0].positions == ((a, b),)
        assert sum(math.dist(*ends) for ends in pairwise(line)) > 5
