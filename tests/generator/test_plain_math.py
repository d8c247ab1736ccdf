"""Plain-text math becomes whole formulas, with the meaning that it was typed with."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.generator.reading.masked_text import FormulaTable, Line
from flashgen.generator.reading.plain_math import PlainMathConverter


def convert_text(text):
    formulas = FormulaTable()
    [line] = PlainMathConverter(formulas).convert_lines([Line(1, text)])
    return formulas.restore_text(line.text)


@pytest.mark.parametrize(
    ("plain", "expected"),
    [
        ("x_{n+1} = x_n - f(x_n)", r"x_{n+1} = x_n - f(x_n)"),
        ("sum_{i=1}^n i = n(n+1)/2", r"\sum_{i=1}^n i = n(n+1)/2"),
        ("lim x->0 sin(x)/x = 1", r"\lim_{x\to 0} \sin(x)/x = 1"),
        ("P(A|B) = P(A and B)/P(B)", r"P(A|B) = P(A \text{ and } B)/P(B)"),
        ("||x|| = sqrt(x^T x)", r"\|x\| = \sqrt{x^T x}"),
        ("a^phi(n) ≡ 1 (mod n)", r"a^{\phi(n)} \equiv 1 \pmod{n}"),
        ("k^Phi(n) = 1 (mod n)", r"k^{\Phi (n)} = 1 \pmod{n}"),
        ("y = x^1/2", r"y = x^{\frac{1}{2}}"),
        ("Xi = 2", "X_i = 2"),
        ("(a + b) + c = a + (b + c)", "(a + b) + c = a + (b + c)"),
        ("ax + by = c", "ax + by = c"),
        ("c = E_key(m)", r"c = E_{\mathrm{key}}(m)"),
        ("c = m.k", r"c = m \cdot k"),
        ("n | (a - b)", r"n \mid (a - b)"),
        ("S = {x in R : x > 0}", r"S = \{x \in R : x > 0\}"),
        ("L = {w | M accepts w}", r"L = \{w \mid M \text{ accepts } w\}"),
        ("g : A x B -> C", r"g : A \times B \to C"),
        ("L = L1 U L2", r"L = L_1 \cup L_2"),
        ("R = (R1)", "R = (R_1)"),
        ("<u,v> = u1v1 + u2v2", r"\langle u,v\rangle = u_1v_1 + u_2v_2"),
    ],
)
def test_formula_is_converted_whole(plain, expected):
    assert convert_text(plain) == f"$${expected}$$"


def test_operator_after_a_product_of_letters_is_kept():
    assert convert_text("so that sa + tb = 1") == "so that $sa + tb = 1$"


def test_abstract_operation_is_no_multiplication():
    text = "a binary operation with (a * b) * c = a * (b * c)"
    assert convert_text(text) == "a binary operation with $(a * b) * c = a * (b * c)$"


def test_list_label_is_not_a_factor():
    assert convert_text("(i) L = ∅") == r"(i) $L = \emptyset$"


@pytest.mark.parametrize(
    "text",
    [
        "See pages 10-12 (and the x-axis), i.e. the I/O part.",
        "input -> output, and/or a student(s) list",
        "| name | a | b |",
        "My ID is R2-D2 and the file is my_notes.txt",
    ],
)
def test_prose_stays_text(text):
    assert convert_text(text) == text


@given(
    st.lists(st.sampled_from([*"xnA1()[]{}⟨⟩|^_=+*,: ", "sqrt", "sum", "->", "in"]), max_size=25)
)
def test_each_formula_has_balanced_groups(tokens):
    for tex in convert_text("".join(tokens)).replace("$$", "$").split("$")[1::2]:
        groups = tex.replace(r"\{", "").replace(r"\}", "")
        assert groups.count("{") == groups.count("}")


def test_operand_of_a_name_is_not_a_side():
    assert convert_text("deviation of v = (v - m)^2") == "deviation of $v$ = $(v - m)^2$"


@pytest.mark.parametrize(
    ("plain", "expected"),
    [
        ("so T |= q holds", r"so $T \models q$ holds"),
        ("so T |- q holds", r"so $T \vdash q$ holds"),
        ("then (p ∧ ¬q) ∨ r holds", r"then $(p \land \neg q) \lor r$ holds"),
        ("with z(t) = w*(t) here", "with $z(t) = w^*(t)$ here"),
        ("the closure R+ of it", "the closure $R^+$ of it"),
        ("the terms u₁ and Mᵀ", "the terms $u_1$ and $M^T$"),
        ("the angle φ2 is small", r"the angle $\varphi_2$ is small"),
        (r"each k \in K has one", r"each $k \in K$ has one"),
        ("we get k = ⌊n/3⌋ parts", r"we get $k = \lfloor \frac{n}{3} \rfloor$ parts"),
        ("Cut - Part of V - W(S) = 2", "Cut - Part of $V$; $W(S) = 2$"),
        ("a u(t) + b v(t) = 0 holds", r"$a \times u(t) + bv(t) = 0$ holds"),
        ("if n > 1, use C++", "if $n > 1$, use C++"),
    ],
)
def test_symbol_spellings_stay_in_one_formula(plain, expected):
    assert convert_text(plain) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("$u$ < $v$ < 3", "$u < v < 3$"),
        ("g($s$ - $s_0$) = 1", "$g(s - s_0) = 1$"),
        ("$u = 1$ -> $v$ = 2", "$u = 1$ -> $v$ = 2"),
        ("$u$ - $v$", "$u$ - $v$"),
        ("`u^2 >= 4 for all u > 2`", r"$u^2 \ge 4$ for all $u > 2$"),
        ("`width = rows.count`", "`width = rows.count`"),
        ("`u == v`", "`u == v`"),
    ],
)
def test_fragments_and_code_spans_become_whole_formulas(draft, source, expected):
    [(_, answer)] = draft(f"A **gap** is a pair with {source}.")
    assert answer == f"A **gap** is a pair with {expected}."


def test_operator_with_a_joined_letter_stays_as_typed():
    assert convert_text("(a +m b) +m c = a +m (b +m c)") == ("(a +m b) +m c = a +m (b +m c)")


def test_pi_after_numbered_terms_is_one_of_them():
    assert "p_i" in convert_text("s = p1 + p2 + ... + pi")
