import subprocess
import sys

import pytest

from flashgen.plots.reading import read_plots
from flashgen.render.plot.scene import build_scene, format_label
from tests.plots.reading import COURSE_PATH, build_plot, make_deck, read_notes


@pytest.mark.parametrize(
    "points",
    [
        "(1, 2), (-3, 0.5)",
        "(1,2) (-3,0.5)",
        "(1,2); (-3,1/2)",
        "[(1,2), (-3,0.5)]",
        "[[1, 2], [-3, 0.5]]",
        "['(1, 2)', '$(-3, 0.5)$']",
        "\n- (1, 2)\n- [-3, 0.5]",
        "|\n  (1, 2)\n  (-3, 0.5)",
        r"\begin{pmatrix} 1 & 2 \\ -3 & 0.5 \end{pmatrix}",
        "\n  C: [(1,2), (-3,0.5)]",
        "\n- C: (1,2), (-3,0.5)",
    ],
)
def test_point_formats(points):
    assert [c.positions for c in build_plot(f"points: {points}").series] == [((1, 2), (-3, 0.5))]


@pytest.mark.parametrize(
    "extent", ["-1 to 2", "[-1, 2]", "(-1, 2)", "-1..2", "-1,2", "$-1$ to 4/2"]
)
def test_range_formats(extent):
    assert build_plot(f"functions: x\nx: {extent}").x == (-1, 2)


@pytest.mark.parametrize(
    ("typed", "tail"),
    [
        ("(1, 2)", (0, 0)),
        ("[1, 2]", (0, 0)),
        ("(3, 1) to (1, 2)", (3, 1)),
        ("[(3,1) -> (1,2)]", (3, 1)),
        (r"(3,1) \to (1,2)", (3, 1)),
    ],
)
def test_arrows(typed, tail):
    assert build_plot(f"arrows: {typed}").arrows == (((), tail, (1, 2)),)


@pytest.mark.parametrize(
    ("formula", "axes", "is_graph"),
    [
        ("x^2", ("x", "y"), True),
        (r"\sigma(z)", ("z", "y"), True),
        (r"p = \sigma(z)", ("z", "p"), True),
        ("[max(0, -t)]", ("t", "y"), True),
        ("f(x) = x^2", ("x", "y"), True),
        (r"\sum_{k=1}^{3} x^k", ("x", "y"), True),
        (r"\begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases}", ("x", "y"), True),
        ("x_2 = 2x_1", ("x_1", "x_2"), True),
        ("x = y^2", ("x", "y"), False),
        ("u^2 + v^2 = 4", ("u", "v"), False),
        ("x_1 + x_2 = 1", ("x_1", "x_2"), False),
        (r"\|\mathbf{x}\| = 2", ("x_1", "x_2"), False),
    ],
)
def test_the_axes_are_named_after_the_formula(formula, axes, is_graph):
    plot = build_plot(formula)
    assert (plot.axes[:2], not plot.curves[0].levels) == (axes, is_graph)
    assert plot.is_equal_scale != is_graph


def test_digest_equals_the_published_one():
    (plot,) = read_plots(read_notes(COURSE_PATH.read_text("utf-8"))["picture-separable"], "answer")
    assert plot.digest == "fccde1b98bf2163d"


def test_the_window_holds_the_points_and_widens_for_a_curve_that_misses_them():
    near, far = (build_plot(f"points: (1, 1), (2, 2)\ncurves: x + y = {n}") for n in (3, -3))
    assert -1 < near.x[0] < 1 and 2 < near.x[1] < 3
    assert far.x[0] < -3


def test_a_plot_follows_vary_and_a_derived_name_stays_a_number():
    plot = "axes: z\nfunctions: y = p\npoints:\n  at $\\val{z}$: (z, p)"
    seen = set()
    for index in range(6):
        drawn = build_plot(plot, "vary: {z: 1 to 4, p: z^2}", index)
        ((label, ((z, p),)),) = drawn.series
        assert (format_label(label), p) == (f"at {z:g}", z * z)
        assert {y for _, y in build_scene(drawn).lines[0].polylines[0]} == {p}
        seen.add(z)
    assert len(seen) > 1


@pytest.mark.parametrize(
    ("plot", "line", "expected_message"),
    [
        ("functions: x\ncurvs: x = y", 7, "Did you mean"),
        ("functions: x\nside: left", 7, "`question` or `answer`"),
        ("functions: x\nx: 3 to 1", 7, "low to clearly higher"),
        ("functions: x\nx: 3", 7, "`-3 to 3`"),
        ("x: 0 to 1", 6, "nothing to draw"),
        ("a x + 1", 6, "`a` has no value"),
        ("x^2 + y^2", 6, "needs `=`"),
        ("y > x", 6, "one equation"),
        ("x +", 6, "can't be read"),
        ("(x, 1)", 6, "needs a number"),
        ("1/x = 0", 6, "is not found"),
        ("1/(x - 0.3) = 0", 6, "is not found"),
        ("1/(x^2 + y^2 - 2) = 0", 6, "is not found"),
        ("x^2 + y^2 = -1", 6, "is not found"),
        ("x^2 + y^2 = 1, 400", 6, "the level 400"),
        (r"\sqrt{-1 - x^2}", 6, "no real value"),
        ("functions: x^2 + 5\ny: 0 to 1", 6, "no real value"),
        (r"\sum_{k=1}^{3000} \sin(kx) = y^2", 6, "can't be plotted"),
        ("points: (1, 2, 3)", 6, "is no point"),
        ("points: (1, 10^{200})", 6, "finite real"),
        ("x: 0 to 1\npoints: (2, 2)", 7, "Widen `x`"),
        ("{points: (1, 2)}", 6, "Put it in quotes"),
        ("labels: (1, 2)", 6, "a label and its position"),
        ("points:\n  $\\val{q}$: (1, 2)", 7, "`q` has no value"),
        ("points: " + "(1, 2), " * 501, 6, "Keep to 500"),
        ("x, " * 13, 6, "Keep to 12"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_error_has_line_and_remedy(project, plot, line, expected_message):
    (finding,) = project.check(make_deck(plot))["findings"]
    assert (finding["rule"], finding["line"]) == ("bad-plot", line)
    assert expected_message in finding["message"]


def test_check_names_the_values_for_which_a_plot_fails(project):
    (finding,) = project.check(make_deck("x^2 + y^2 = r", "vary: {r: 0 to 9}"))["findings"]
    assert finding["message"].endswith("(for r = 0)")


def test_a_function_of_a_drawn_name_is_not_silently_constant(project):
    (finding,) = project.check(make_deck(r"\sigma(z)", "vary: {z: 1 to 2}"))["findings"]
    assert "`axes: z`" in finding["message"]


@pytest.mark.parametrize(
    ("command", "loaded"), [("check", []), ("quiz", ["plotille"]), ("build", [])]
)
def test_a_graph_loads_only_the_library_that_draws_it(project, command, loaded):
    project.write(make_deck("x^2"))
    script = (
        f"import sys; from flashgen.cli import main; main([{command!r}], standalone_mode=False);"
        "print([name for name in ('contourpy', 'plotille') if name in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", script], input=b" 3q\n", capture_output=True)
    assert run.stdout.splitlines()[-1].decode() == str(loaded), run.stderr
