"""Integrals, series and limits: their values, and the ones that have none."""

import random

import pytest

from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide_equality
from flashgen.algebra.decisions import Refuted, Verified
from flashgen.algebra.parser.formula import parse_expression

REAL_LINE = r"\int_{-\infty}^{\infty}"


def decide_texts(left, right, budget=None):
    sides = map(parse_expression, (left, right))
    return decide_equality(*sides, Context(), budget or Budget())


def assert_value(expression, correct, incorrect):
    assert isinstance(decide_texts(expression, correct), Verified)
    assert isinstance(decide_texts(expression, incorrect), Refuted)


@pytest.mark.parametrize(
    ("expression", "correct", "incorrect"),
    [
        (REAL_LINE + "e^{-x^2}dx", r"\sqrt{\pi}", r"\sqrt{2\pi}"),
        (REAL_LINE + r"e^{-(x-100)^2}\,dx", r"\sqrt{\pi}", "0"),
        (REAL_LINE + r"\frac{1}{\sqrt{2\pi}}e^{-(x-1000)^2/2}\,dx", "1", "2"),
        (REAL_LINE + r"xe^{-x^2}\,dx", "0", "1"),
        (REAL_LINE + r"\frac{dx}{1+x^2}", r"\pi", r"\pi/2"),
        (r"\int_1^\infty x^{-3/2}\,dx", "2", "3"),
        (r"\int_0^\infty \frac{x^3}{e^x-1}\,dx", r"\pi^4/15", r"\pi^4/90"),
        (r"\int_0^\infty \frac{\sin x}{x}\,dx", r"\pi/2", r"\pi"),
        (r"\int_1^\infty \frac{dx}{x}", r"\infty", "1"),
        (r"\frac{d}{dx}\int_0^{x^2}\sin(t^2)\,dt", r"2x\sin(x^4)", r"\sin(x^4)"),
        (r"3-1+\frac13-\cdots", "9/4", "9/2"),
        (r"\lim_{x\to1^-}\begin{cases}2x&x<1\\7&x\ge1\end{cases}", "2", "7"),
        (r"\sum_{n=2}^\infty\frac{1}{n^3-n}", "1/4", "1/2"),
        ("d^2/dx^2 (x^3)", "6x", "3x^2"),
        (r"\int_0^1 \ln x\,dx", "-1", "1"),
        (r"\sum_{n=0}^\infty\binom{n}{10}2^{-n}", "2", "0"),
        (r"\sum_{n=0}^\infty r^n", r"\frac{1}{1-r}", r"\frac{1}{1+r}"),
        (r"\sum_{n=1}^\infty \frac{1}{n^{1.1}}", "10.5844", "11.5844"),
        (r"\sum_{n=1}^\infty \frac{1}{n^2}", r"\pi^2/6", r"\pi^2/8"),
        (r"\sum_{n=1}^\infty \frac{(-1)^{n+1}}{n}", r"\ln 2", r"-\ln 2"),
        (r"\sum_{n=1}^\infty \frac{(-1)^{n+1}x^n}{n}", r"\ln(1+x)", r"\ln(1-x)"),
        (r"\sum_{n=0}^\infty 2^n", r"\infty", "-1"),
        (r"\sum_{n=0}^\infty \frac{100^n}{n!}", "e^{100}", r"\infty"),
        (r"\lim_{x\to\infty}\frac{\log(x^2)}{\ln(2x)}", "2", "1"),
        (r"\lim_{x\to0}\frac{\sin x-x+x^3/6}{x^5}", "1/120", "0"),
        (r"\lim_{x\to0}x\sin(1/x)", "0", "1"),
        (r"\lim_{x\to0^+}\ln x", r"-\infty", "0"),
        (r"\lim_{x\to\infty}\frac{1}{\ln x}", "0", "1"),
    ],
)
def test_the_value_is_verified_and_another_is_refuted(expression, correct, incorrect):
    assert_value(expression, correct, incorrect)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (r"\lim_{x\to\infty}\sin(\pi x)", "0"),
        (r"\lim_{x\to0}\sin(\pi/x)", "0"),
        (r"\lim_{x\to0}\frac{|x|}{x}", "1"),
        (REAL_LINE + r"x\,dx", "0"),
        (REAL_LINE + r"\frac{x}{1+x^2}\,dx", "0"),
        (REAL_LINE + r"\sin x\,dx", "0"),
        (r"\int_{-1}^1 \frac{dx}{x}", "0"),
        (r"\int_0^2 \frac{dx}{x-1}", "0"),
        (REAL_LINE + r"f(x)\,dx", "1"),
        (r"\sum_{n=0}^\infty (-1)^n", "1/2"),
        (r"\sum_{n=0}^\infty (-2)^n", "1/3"),
    ],
)
def test_a_divergent_expression_is_not_verified(expression, value):
    assert not isinstance(decide_texts(expression, value), Verified)


def test_divergent_sample_points_of_a_power_series_are_cheap():
    series = r"\sum_{n=1}^\infty \frac{(-1)^{n+1}x^n}{n}"
    assert isinstance(decide_texts(series, r"\ln(1+x)", Budget(100_000)), Verified)


@pytest.mark.parametrize("seed", range(6))
def test_a_negative_binomial_series_has_its_closed_form(seed):
    generator = random.Random(seed)
    order, base = generator.randint(0, 12), generator.choice([-4, -3, -2, 2, 3, 4])
    value = rf"\frac{{{base}}}{{({base - 1})^{{{order + 1}}}}}"
    assert_value(
        rf"\sum_{{n=0}}^\infty\binom{{n}}{{{order}}}({base})^{{-n}}", value, "2" + r"\cdot" + value
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_telescoping_series_has_its_closed_form(seed):
    shift = random.Random(seed).randint(1, 9)
    series = rf"\sum_{{n=1}}^\infty\frac{{1}}{{(n+{shift})(n+{shift + 1})}}"
    assert_value(series, f"1/{shift + 1}", f"1/{shift}")


@pytest.mark.parametrize("seed", range(4))
def test_a_gamma_integral_has_its_closed_form(seed):
    generator = random.Random(seed)
    power, rate = generator.randint(1, 8), generator.randint(2, 9)
    integral = rf"\int_0^\infty x^{power}e^{{-{rate}x}}\,dx"
    assert_value(integral, *(rf"\frac{{{power}!}}{{{rate}^{power + k}}}" for k in (1, 0)))


@pytest.mark.parametrize("seed", range(4))
def test_a_gaussian_integral_does_not_depend_on_its_center(seed):
    generator = random.Random(seed)
    center, width = generator.randint(-5000, 5000), generator.randint(1, 30)
    integral = REAL_LINE + rf"e^{{-(x{center:+})^2/{width}}}\,dx"
    assert_value(integral, rf"\sqrt{{{width}\pi}}", "0")
