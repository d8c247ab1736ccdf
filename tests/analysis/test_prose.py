"""Finding math in plain text."""

import subprocess
import sys

import pytest

from flashgen.analysis.prose import find_runs
from tests.checker.checking import list_card_verdicts


def list_run_texts(text):
    return [text[run.tokens[0].start : run.tokens[-1].end] for run in find_runs(text)]


@pytest.mark.parametrize(
    "formula",
    [
        "∫ tan x dx",
        "−ln|cos x| + C",
        "sin²x = (1 − cos 2x)/2",
        "σ'(x) = σ(x)(1 − σ(x))",
        "y'' + 4y = 0",
        "[[1,2],[3,4]]",
        "TP / (TP + FN)",
        "{1, 2} ∪ {3}",
        "x̄ = 50",
        "X ~ N(0, 1)",
        "n → ∞",
        "6.674e-11 N m^2/kg^2",
        "25 °C",
        "13 983 816",
        "d/dx arctan(2x)",
        "lim x→∞ 1/x",
        "¬(p ∧ q)",
        "Var(X − Y)",
        "P(A | B) = 0.2",
        "Q1 = 20",
        "p = ρgh = 147 kPa",
        "½CV² = 0.05 J",
        "(−y, x, z)",
        "2x eʸ",
        "y″ + 3y′ = 0",
        "t e^(2t)",
        "x sin x + cos x",
        "∂/∂x of sin(xy)",
        "d/dx (x eˣ)",
        "lim x→0 (1 − cos x)/x²",
        "∫₀¹∫₀² xy dy dx",
        "2x (x² + 1)",
        "‖(3, 4)‖",
        "∛8 + 1",
        "∑ 1/2ⁿ from n = 0 to ∞",
        "∫ x dx from 0 to π/2",
        "aₖ₊₁ = 1/kᵖ",
    ],
)
def test_a_formula_is_one_run(formula):
    assert list_run_texts(f"We have {formula} and stop.") == [formula]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the line through (2, 1) perpendicular to it", ["(2, 1)"]),
        ("draw 3 without replacement", ["3"]),
        ("with 9 d.f. in all", ["9"]),
        ("Is [[2,4],[1,2]] invertible?", ["[[2,4],[1,2]]"]),
        ("x > 0    x = 0\t(1 + 2) = 3", ["x > 0", "x = 0", "(1 + 2) = 3"]),
        ("3 + 4    = 7", ["3 + 4    = 7"]),
        ("5-fold validation", ["5"]),
        ("a ratio of 2 : 5", ["2", "5"]),
        (" N/m, after a formula", []),
    ],
)
def test_words_end_a_run(text, expected):
    assert list_run_texts(text) == expected


@pytest.mark.parametrize(
    "answer",
    [
        "1 yr = 8760 h",
        "1 pt = 568 mL",
        "1 kcal = 4.187 kJ",
        "1 barrel = 159 L",
        "1 hp = 735.5 W",
        "1 Hz = 6.283 rad/s",
        "44 lb ÷ 2.2 = 20 kg",
        "2 1/2 / 5 = 1/2",
    ],
)
def test_another_convention_is_not_wrong(answer):
    assert "wrong" not in list_card_verdicts(answer)


def test_a_percent_factor_is_not_a_label():
    assert "wrong" in list_card_verdicts("15% * 80 = 1200")


def test_ordinary_words_do_not_load_pint():
    program = (
        "import sys; from tests.checker.checking import list_card_verdicts;"
        "assert 'holds' in list_card_verdicts('3 hours * 4 pages = 12 pages');"
        "assert 'pint' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
