import math

import pytest

from flashgen.plots.reading import check_plots
from flashgen.plots.sampling import CurveSampler
from tests.plots.reading import build_plot, make_deck, read_notes


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        (r"\lim_{h\to0}\frac{(x+h)^2-x^2}{h}", lambda x: 2 * x),
        (r"\lim_{h\to0}\frac{(x+h)^3-x^3}{h}", lambda x: 3 * x**2),
        (r"\lim_{h\to0}\frac{\sin(x+h)-\sin x}{h}", math.cos),
        (r"\lim_{h\to0}\frac{e^{x+h}-e^x}{h}", math.exp),
        (r"\lim_{n\to\infty}(1+x/n)^n", math.exp),
    ],
)
def test_a_limit_is_sampled_accurately(formula, function):
    plot = build_plot(formula)
    sampler = CurveSampler(plot.curves[0], plot.axes)
    for x in (-2.3, 0.0, 0.1, 1.7):
        assert sampler.evaluate_at(x) == pytest.approx(function(x), abs=1e-7)


def test_a_limit_without_a_numerical_value_is_refused():
    (diagnostic,) = check_plots(read_notes(make_deck(r"\lim_{n\to\infty}\sin(nx)"))["p"])
    assert "the limit can't be found numerically" in diagnostic.message
