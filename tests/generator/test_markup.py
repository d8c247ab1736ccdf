"""Markup that the readers must convert or remove before the rules see a statement."""

import pytest

from flashgen.generator.reading.masked_text import FormulaTable

BODY = "If $n$ is even, then $n^2$ is even."


def convert_formula(tex):
    formulas = FormulaTable()
    return formulas.get_tex(formulas.add_formula(tex)[0])


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\mA\vx = \vb", r"\mathbf{A}\mathbf{x} = \mathbf{b}"),
        (r"\vb{r} + \vb s", r"\mathbf{r} + \mathbf{s}"),
        (r"\pdv{u}{t}", r"\frac{\partial u}{\partial t}"),
        (r"\dv[2]{y}{x}", r"\frac{d^2 y}{d x^2}"),
        (r"\inner{u}{\floor{v}}", r"\left\langle u, \left\lfloor v\right\rfloor\right\rangle"),
        (r"A\inv + B^\transpose", r"A^{-1} + B^{\top}"),
        (r"\girth(G) < \eps", r"\operatorname{girth}(G) < \varepsilon"),
        (r"\norm*{\vtheta}", r"\norm{\boldsymbol{\theta}}"),
        (r"\sbr[1]{a} + \abs[\big]{b}", r"\left[a\right] + \abs{b}"),
        (r"\mystery{a} + \qux", r"\mystery{a} + \qux"),
        (r"\vee \bf \mp \\vx", r"\vee \bf \mp \\vx"),
    ],
)
def test_conventional_commands_need_no_preamble(tex, expected):
    assert convert_formula(tex) == expected


@pytest.mark.parametrize(
    "tex",
    [
        r"\Huge a = b",
        r"\boxed{a = b}",
        r"\begin{align*} a &= b \\ \end{align*}",
        r"\begin{align}\begin{split} a &= b. \end{split}\end{align}",
    ],
)
def test_layout_commands_are_removed(tex):
    assert convert_formula(tex) == "a = b"


def test_alignment_of_several_rows_is_kept():
    tex = r"\begin{aligned} a &= b \\ &= c \end{aligned}"
    assert convert_formula(tex) == tex


@pytest.mark.parametrize(
    ("template", "name"),
    [
        ("**(Lemma) Parity lemma**: BODY", "a.md"),
        ("**Parity lemma (Theorem).** BODY", "a.md"),
        ("## :pushpin: Parity lemma :pushpin:\nBODY", "a.md"),
        ("**2. Parity lemma**\nBODY", "a.md"),
        ("Theorm (Parity lemma): BODY", "a.md"),
        ("**Lemma (Parity lemma).** BODY\n![plot](a.png)\nFigure 2: Some squares", "a.md"),
        ("```text\nLemma (Parity lemma): BODY\n```", "a.md"),
        ("\\begin{tcblemma}[Parity lemma]BODY\\end{tcblemma}", "a.tex"),
    ],
)
def test_label_variants(draft, template, name):
    assert draft(template.replace("BODY", BODY), name) == [("State the **Parity lemma**.", BODY)]


def test_latex_list_in_markdown_is_a_list(draft):
    text = r"""
        \noindent A \textbf{quiver} is a pair of sets, where \\
        \begin{enumerate}
          \item $V$ holds the
            vertices,
          \item $E$ holds the arrows.
        \end{enumerate}
        """
    items = "1. $V$ holds the vertices,\n2. $E$ holds the arrows."
    assert draft(text) == [
        ("Define a **quiver**.", f"A **quiver** is a pair of sets, where\n{items}")
    ]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("```\nf(-x) = f(x)\n```", "f(-x) = f(x)"),
        ("```latex\nf \\circ s = f\n```", r"f \circ s = f"),
    ],
)
def test_formula_in_code_block_becomes_math(draft, code, expected):
    [(_, answer)] = draft(f"A function is called **even** if:\n{code}\n")
    assert answer == f"A function is called **even** if:\n$${expected}$$"


@pytest.mark.parametrize("code", ["total += 1", "x = load()", "if a > b:\n  a = b", "n = 0;"])
def test_program_in_code_block_gives_no_card(draft, code):
    assert draft(f"A **counter** is defined as:\n```\n{code}\n```\n") == []


def test_image_that_completes_a_sentence_gives_no_card(draft):
    assert draft("The **flux** of a field is defined as\n![formula](a.png)\n") == []


@pytest.mark.parametrize(
    "table",
    [
        "| Sign | Called | Formula |\n|-|-|-|\n| $p$ | Momentum | $mv$ |",
        "Topic | Relation\n--- | ---\nMomentum | $p = mv$",
        "| Relation | Topic |\n|-|-|\n| $p = mv$ | Momentum |",
    ],
)
def test_table_of_named_formulas_gives_entries(draft, table):
    [(question, answer)] = draft(table)
    assert ("**Momentum**" in question, answer) == (True, "$p = mv$")


def test_table_of_data_gives_no_card(draft):
    assert draft("| City | Size |\n|-|-|\n| Oslo | large town |\n| Hell | small town |") == []


def test_display_between_two_sentences_stays_a_display(draft):
    [(_, answer)] = draft("A **loop** is a map:$$c: S^1 \\to X$$That is, its ends meet.")
    assert answer == "A **loop** is a map:\n$$c: S^1 \\to X$$\nThat is, its ends meet."


def test_sentence_after_a_list_is_not_in_its_last_item(draft):
    text = "A **fan** is a set with:\n- a hub\n- a rim.\nA fan is **odd** if its rim is odd."
    assert [answer for _, answer in draft(text)] == [
        "A **fan** is a set with:\n- a hub\n- a rim.",
        "A fan is **odd** if its rim is odd.",
    ]


def test_unindented_bullets_belong_to_the_numbered_item(draft):
    text = "A **fan** is a set with:\n1. a hub\n* of degree $n$\n* in the middle\n2. a rim"
    [(_, answer)] = draft(text)
    assert answer.endswith("1. a hub\n   - of degree $n$\n   - in the middle\n2. a rim")
