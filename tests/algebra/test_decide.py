"""The shortcuts of the decision procedure: floats, deferred confirmation and early failure."""

import subprocess
import sys

import pytest

from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide
from flashgen.algebra.decisions import Refuted, Unknown, Verified
from flashgen.algebra.errors import Reason
from flashgen.algebra.parser.formula import parse_expression
from tests.checker.checking import list_card_verdicts


def decide_text(text, budget=None):
    return decide(parse_expression(text), Context(), budget or Budget())


@pytest.mark.parametrize(
    "identity",
    [
        r"\cosh^2(3x)-\sinh^2(3x)=1",
        r"e^{5x}+x-e^{5x}=x",
        r"\frac{e^{-1000x}}{e^{-1001x}}=e^x",
        r"\frac{d}{dx}\sin(1000x)=1000\cos(1000x)",
        r"\frac{d}{dx}(10^{6}+x^2)=2x",
        r"\frac{d^4}{dx^4}\sin x=\sin x",
    ],
)
def test_an_identity_that_fails_in_floats_is_verified(identity):
    assert isinstance(decide_text(identity), Verified)


@pytest.mark.parametrize(
    "equation",
    [
        r"\sin x+10^{-20}=\sin x",
        r"\frac{d}{dx}(\sin x+10^{-9}x)=\cos x",
        r"\sqrt{x^2}=x",
        r"e^{-400x^2}=e^{-400x|x|}",
        r"\int_0^\infty \frac{\sin(ax)}{x}dx=\frac{\pi}{2}",
    ],
)
def test_a_false_identity_that_floats_would_pass_is_not_verified(equation):
    assert not isinstance(decide_text(equation), Verified)


@pytest.mark.parametrize(
    "identity",
    [
        r"\int_1^b x^{-2}\,dx=1-\frac{1}{b}",
        r"\int_0^\infty e^{-st}\cos(at)\,dt=\frac{s}{s^2+a^2}",
        r"\sum_{n=0}^\infty \frac{(-1)^nx^{2n+1}}{2n+1}=\arctan x",
    ],
)
def test_a_point_where_an_operator_diverges_is_skipped(identity):
    assert isinstance(decide_text(identity), Verified)


def test_a_square_root_at_each_bound_needs_few_steps():
    disc_area = r"\int_{-1}^1\int_{-\sqrt{1-x^2}}^{\sqrt{1-x^2}}dy\,dx=\pi"
    assert isinstance(decide_text(disc_area, Budget(30_000)), Verified)


def test_a_sum_fails_only_if_it_would_exceed_the_budget():
    equation = r"\sum_{k=1}^{1000}(2k-1)=10^6"
    assert isinstance(decide_text(equation, Budget(6_500)), Verified)
    assert decide_text(equation, Budget(2_000)).reason is Reason.BUDGET_EXCEEDED


# The samples of this limit all lie below 10^80, where it seems to diverge.
LATE_LIMIT = r"\lim_{x\to\infty}\frac{x}{x+10^{80}}=1"


def test_a_budget_records_that_confirmation_was_skipped():
    budget = Budget(confirms_refutations=False)
    assert isinstance(decide_text(LATE_LIMIT, budget), Refuted)
    assert budget.has_unconfirmed_refutation
    assert isinstance(decide_text(LATE_LIMIT), Unknown)


def test_the_checker_reports_no_unconfirmed_refutation():
    assert list_card_verdicts(f"${LATE_LIMIT}$") == ["unchecked"]


def test_right_calculus_does_not_import_sympy():
    script = r"""
import sys
from tests.algebra.test_decide import decide_text
for text in (
    r"\int_1^b x^{-2}dx=1-1/b",
    r"\int_0^1 (1-x^2)^{-1/2}dx=\pi/2",
    r"\sum_{n=1}^\infty (-1)^{n+1}x^n/n=\ln(1+x)",
    r"\int_a^b f'(x)dx=f(b)-f(a)",
):
    print(type(decide_text(text)).__name__)
print("sympy" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == [*["Verified"] * 4, "False"]


@pytest.mark.parametrize(
    ("identity", "point_count"),
    [(r"\sin 2x=2\sin x\cos x", 4), (r"\sqrt{x^2y^2}=|xy|", 16), (r"(n+1)^2=n^2+2n+1", 8)],
)
def test_only_a_formula_without_branches_or_integers_takes_fewer_points(identity, point_count):
    assert decide_text(identity).method == f"the sides agree, at {point_count} seeded points"


def test_a_float_overflow_in_a_proposition_is_unchecked(monkeypatch):
    monkeypatch.setattr("flashgen.checker.links.claims.decide_link", lambda *_: float(10**400))
    assert set(list_card_verdicts("$1+1=2$")) == {"unchecked"}
