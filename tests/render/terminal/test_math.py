import textwrap

import pytest

from flashgen.render.terminal import render_inline_math
from tests.render.terminal.cards import render_display, render_text

INLINE = {
    r"\mathbf{w}^\top\mathbf{x}\ge 0": "𝐰ᵀ𝐱 ≥ 0",
    r"\frac{1}{1+e^{-z}}": "1/(1 + e⁻ᶻ)",
    r"e^{-\mathbf{w}^\top\mathbf{x}}": "e^(−𝐰ᵀ𝐱)",
    r"e^{2.1}/(1+e^{2.1})": "e^(2.1)/(1 + e^(2.1))",
    r"\ln\frac{p}{1-p}": "ln (p/(1 − p))",
    r"\frac12x+\frac1{2x}": "(1/2)x + 1/(2x)",
    r"2\frac12": "2 ¹⁄₂",
    r"a-\frac{-b}{c}=\frac{-b}{c}": "a − (−b)/c = −b/c",
    r"\frac1n\,\mathrm{Var}(X)": "(1/n) Var(X)",
    r"\frac12\text{ of it}": "1/2 of it",
    r"\frac{P(A\mid B)}{P(B)}": "P(A | B)/P(B)",
    r"\frac{1}{p(1-p)}": "1/(p(1 − p))",
    r"\frac{\sin x}{x}": "(sin x)/x",
    r"\frac{d^2y}{dx^2}": "d²y/dx²",
    r"\frac{a}{dx}": "a/(dx)",
    r"\sqrt{2}\pi+\sqrt{2\pi}": "(√2)π + √(2π)",
    r"2\sqrt[5]{x}+\sqrt[3]{8}": "2(⁵√x) + ∛8",
    r"\sqrt[q]{x+1}": "(x + 1)^(1/(q))",
    r"\sin^2+\cos^2": "sin² + cos²",
    r"x^23": "x²3",
    r"x_i^N+x_by": "xᵢᴺ + x_b y",
    r"{}^{14}C": "¹⁴C",
    r"f''(x)=90^\circ": "f′′(x) = 90°",
    r"\sum_{i=1}^n x_i": "∑ᵢ₌₁ⁿ xᵢ",
    r"\operatorname*{arg\,max}_\theta L": "arg max_θ L",
    r"\binom{5}{2}={5\choose 3}": "C(5, 2) = C(5, 3)",
    r"\overline{AB}\ne\bar A\bar B": "bar(AB) ≠ A\u0304B\u0304",
    r"0.\overline{36}": "0.3\u03056\u0305",
    r"\overbrace{a+b}^{n}": "(a + b)[over: n]",
    r"\|x\|\le|-y|": "‖x‖ ≤ |−y|",
    r"x\not\in\mathbb{R}^n,\mathcal{L},\mathfrak{C}": "x ∉ ℝⁿ, ℒ, ℭ",
    r"\boldsymbol{\lambda}\mathbf{x_1}": "𝛌𝐱₁",
    r"1{,}000+12,345+(1,100)": "1,000 + 12,345 + (1, 100)",
    r"a\equiv b\pmod n": "a ≡ b (mod n)",
    r"\text{if $x>0$, 5\%}": "if x > 0, 5%",
    "50% + 1": "50% + 1",
    "a % a comment\n+b": "a + b",
    r"\begin{bmatrix}1&2\\3&4\end{bmatrix}": "[1, 2; 3, 4]",
    r"\begin{cases}x,&x>0\\0&\text{else}\end{cases}": "{x, x > 0; 0, else}",
    r"\begin{aligned}a&=b\\&=c\\d&=e\end{aligned}": "a = b = c; d = e",
    r"\color{red}\boxed{a+b}": "⟦a + b⟧",
}


@pytest.mark.parametrize(("tex", "expected"), INLINE.items())
def test_inline(tex, expected):
    assert render_inline_math(tex) == expected


@pytest.mark.parametrize("tex", [r"\mystery{x}+1", r"\frac{1}", "{x", "x^2^3", r"\left(x"])
def test_what_has_no_layout_shows_its_source(tex):
    assert render_inline_math(tex) == render_display(tex) == f"${tex}$"


DRAWINGS = [
    (
        r"x=\frac{-b\pm\sqrt{b^2-4ac}}{2a}",
        40,
        """
                   ________
             −b ± √b² − 4ac
        x = ────────────────
                   2a
        """,
    ),
    (
        r"\sum_{k=1}^\infty\frac1{k^2}\ne\int_0^1 x\,dx",
        40,
        """
         ∞   1   ⌠1
         ∑  ── ≠ ⎮  x dx
        k=1 k²   ⌡0
        """,
    ),
    (
        r"\begin{pmatrix}1&-2\\30&4\end{pmatrix}^{-1}",
        40,
        """
        ⎛ 1  −2⎞⁻¹
        ⎝30   4⎠
        """,
    ),
    (
        r"\left[\begin{array}{cc|c}1&0&5\\0&1&7\end{array}\right]",
        40,
        """
        ⎡1  0 │ 5⎤
        ⎣0  1 │ 7⎦
        """,
    ),
    (
        r"|x|=\begin{cases}x&x\ge0\\-x&\text{otherwise}\end{cases}",
        40,
        """
              ⎧ x   x ≥ 0
        |x| = ⎨
              ⎩ −x  otherwise
        """,
    ),
    (
        r"\begin{cases}a+b+c+d&\text{if it rains}\\0&\text{otherwise}\end{cases}",
        24,
        """
        ⎧ a + b + c + d
        ⎨     if it rains
        ⎪ 0
        ⎩     otherwise
        """,
    ),
    (
        r"\begin{aligned}(a+b)^2&=(a+b)(a+b)\\&=a^2+2ab+b^2\end{aligned}",
        40,
        """
        (a + b)² = (a + b)(a + b)
                 = a² + 2ab + b²
        """,
    ),
    (
        r"\begin{aligned}(a+b)^2&=(a+b)(a+b)\\&=a^2+2ab+b^2\end{aligned}",
        20,
        """
        (a + b)²
          = (a + b)(a + b)
          = a² + 2ab + b²
        """,
    ),
    (
        r"\underbrace{1+\dots+1}_{n}=\boxed{n}",
        40,
        """
                    ┌───┐
        1 + … + 1 = │ n │
        ╰───┬───╯   └───┘
            n
        """,
    ),
    (
        r"\lim_{h\to0}e^{h\theta}",
        40,
        """
             hθ
        lim e
        h→0
        """,
    ),
    (
        r"p=\frac{100+200}{400}=\frac{300}{400}=0.75",
        20,
        """
            100 + 200   300
        p = ───────── = ───
               400      400

          = 0.75
        """,
    ),
    (
        r"p=\frac{100+200+300+400+500}{6}",
        20,
        """
        p = (100 + 200 + 300
          + 400 + 500)/6
        """,
    ),
]


@pytest.mark.parametrize(("tex", "width", "picture"), DRAWINGS)
def test_display(tex, width, picture):
    assert textwrap.dedent(render_display(tex, width)) == textwrap.dedent(picture).strip("\n")


def test_with_color_bold_letters_are_the_terminals_own():
    assert render_text(r"$\mathbf{w}^\top x$", color=True) == "\x1b[1mw\x1b[0mᵀx"


def test_bold_prose_does_not_make_a_scalar_look_like_a_vector():
    assert render_text("**a $x$**", color=True) == "\x1b[1ma \x1b[0mx"


def test_a_matrix_with_a_line_to_itself_is_drawn():
    assert render_text(r"$\begin{pmatrix}1\\2\end{pmatrix}$") == "  ⎛1⎞\n  ⎝2⎠"


def test_a_short_formula_is_not_broken_and_a_long_one_breaks_at_a_relation():
    assert render_text("It is known that $a+b=c$.", 22) == "It is known that\na + b = c."
    assert render_text("$aaaa+bbbb=cccc+dddd$", 22) == "aaaa + bbbb\n= cccc + dddd"


MATRIX = r"\begin{pmatrix}2&1\\1&3\end{pmatrix}"


@pytest.mark.parametrize(
    ("text", "width", "expected"),
    [
        (f"Invert $A={MATRIX}$.", 80, ["Invert A = ⎛2  1⎞.", "           ⎝1  3⎠"]),
        (f"Is ${MATRIX}$ or ${MATRIX}$", 12, ["Is ⎛2  1⎞ or", "   ⎝1  3⎠", "", "⎛2  1⎞", "⎝1  3⎠"]),
        (r"Let $v=\begin{pmatrix}1&2\end{pmatrix}$.", 80, ["Let v = (1, 2)."]),
    ],
)
def test_a_matrix_is_drawn_within_its_sentence(text, width, expected):
    assert render_text(text, width).split("\n") == expected


def test_an_inline_matrix_inherits_the_highlight_of_its_cloze():
    lines = render_text(f"So {{{{c1::it is ${MATRIX}$}}}}", color=True).split("\n")
    assert lines[1].endswith("\x1b[36m⎝1  3⎠\x1b[0m")


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\ce{2H2 + O2 -> 2H2O}", "2H₂ + O₂ → 2H₂O"),
        (r"\ce{SO4^2- + Ba^{2+} <=> BaSO4 v}", "SO₄²⁻ + Ba²⁺ ⇌ BaSO₄ ↓"),
        (r"\ce{Na+(aq) + Cl-}", "Na⁺(aq) + Cl⁻"),
        (r"\ce{[Cu(NH3)4]^2+}", "[Cu(NH₃)₄]²⁺"),
        (r"\ce{CuSO4*5H2O}", "CuSO₄ · 5H₂O"),
        (r"\ce{CH3-CH=CH2 + HC#CH}", "CH₃−CH=CH₂ + HC≡CH"),
        (r"\ce{^{14}_{6}C}", "₆¹⁴C"),
        (r"\ce{A ->[\Delta] B}", "A →^Δ B"),
        (r"\pu{1.2e3 kJ mol-1}", "1.2 × 10³ kJ mol⁻¹"),
    ],
)
def test_chemistry(tex, expected):
    assert render_inline_math(tex) == expected
