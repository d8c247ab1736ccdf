"""What is filled in reads as if a person wrote it, and means what the template did."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashgen.algebra.environment import Definition
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.parser.formula import parse_expression
from flashgen.model.parts import Math
from flashgen.templates.variants import build_variant
from tests.templates.notes import make_note, read_notes, render_answer, render_formula


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("0.1 + 0.2", "0.3"),
        ("6/4", r"\frac{3}{2}"),
        ("-6/4", r"-\frac{3}{2}"),
        ("1.0/3", r"\frac{1}{3}"),
        ("2^{-20}", r"\frac{1}{1048576}"),
        ("0.001^3", "0.000000001"),
        ("2^{70}", "1180591620717411303424"),
        (r"\sqrt{8}", r"2\sqrt{2}"),
        (r"1/\sqrt{2}", r"\frac{\sqrt{2}}{2}"),
        (r"\sqrt{2}^2", "2"),
        (r"1 + \sqrt{2}", r"1 + \sqrt{2}"),
        (r"\arccos(1/2)", r"\frac{\pi}{3}"),
        (r"\sin(\pi)", "0"),
        ("(1 + 2i)^2", "-3+4i"),
        ("(1 - i)^2 / 2", "-i"),
        (r"\sigma(2)", "0.8808"),
        ("e^{10}", "22026.5"),
        ("e^{-40}", r"4.248\times10^{-18}"),
        ("(0.1, 0.2) + (0.2, -0.2)", "(0.3, 0)"),
        (r"(0.7, -0.9, -0.4) \cdot (3, 1, 3)", "0"),
        ("(3, 4)/5", r"\left(\frac{3}{5}, \frac{4}{5}\right)"),
    ],
)
def test_a_value_is_exact_where_it_can_be(expression, printed):
    assert render_formula(rf"\val{{{expression}}}") == printed


def test_an_irrational_value_is_never_printed_as_exact():
    for power in range(1, 200):
        assert re.fullmatch(r"\d+\.\d+", render_formula(rf"\val{{e^{{{power}/10}}}}"))


@pytest.mark.parametrize(
    ("template", "printed"),
    [
        (r"\val[3]{1/2}", "0.500"),
        (r"\val[1]{-0.04}", "0.0"),
        (r"\val[2]{0.125}", "0.13"),
        (r"\val[2]{-1.005}", "-1.01"),
        (r"\val[0]{2.5}", "3"),
        (r"\val[1]{(1, 2)/3}", "(0.3, 0.7)"),
    ],
)
def test_decimal_places_round_half_away_from_zero(template, printed):
    assert render_formula(template) == printed


def test_a_value_computed_from_decimals_is_a_decimal():
    assert render_formula(r"\val{w_1}, \val{2 w_2}", w="(0.3, 0.25)") == "0.3, 0.5"
    assert render_formula(r"\val{z/4}", z="2.0 to 2.0") == "0.5"
    assert render_formula(r"\val{z}", z="1/4 to 1/4 step 1/4") == r"\frac{1}{4}"
    assert render_formula(r"\val{u_2}", w="(0.3, 0.25)", u="2w") == "0.5"


def test_entries_of_a_derived_array():
    assert render_formula(r"\val{u_2}", x="(1, 1)", u=r"x / \norm{x}") == r"\frac{\sqrt{2}}{2}"
    assert render_formula(r"\val{B_{12}}, \val{B_{2,1}}", A=[[[1, 2], [3, 4]]], B="A^2") == "10, 15"


@pytest.mark.parametrize(
    ("template", "a", "printed"),
    [
        ("x + #", -2, "x - 2"),
        ("x - #", -2, "x + 2"),
        ("5 - #", -2, "5 - (-2)"),
        ("-#", -2, "-(-2)"),
        ("-#", 0, "0"),
        ("#^2", -2, "(-2)^2"),
        ("#^2", "1/2", r"\left(\frac{1}{2}\right)^2"),
        ("(#)^2", -2, "(-2)^2"),
        (r"#^\circ", -2, r"-2^\circ"),
        ("e^#", -2, "e^{-2}"),
        ("x^#", 12, "x^{12}"),
        ("3x^{#}", 1, "3x"),
        ("3x^{#} + 1", 0, "3 + 1"),
        ("y - x^{#}", 0, "y - 1"),
        ("1 + e^{#}", 0, "1 + e^{0}"),
        ("#^2", "1 - i", "(1-i)^2"),
        (r"\int_a^{#} x", 1, r"\int_a^{1} x"),
        ("#x", 1, "x"),
        ("#x", -1, "-x"),
        ("y - #x", -1, "y + x"),
        ("-#x", -3, "3x"),
        (r"#\,\mathrm{m}", 1, r"1\,\mathrm{m}"),
        ("#(#)", 1, "1(1)"),
        ("#(x + 2)", 1, "(x + 2)"),
        ("x - #y = 3", 0, "x = 3"),
        ("x + #y^{#} + 1", 0, "x + 1"),
        (r"x + #\sin(y) + 1", 0, "x + 1"),
        ("#x + 3", 0, "3"),
        ("-#x - 3", 0, "- 3"),
        ("#x - #y = 3", 0, "0 = 3"),
        ("2x + # = 3", 0, "2x = 3"),
        ("2 + # = 2", 0, "2 + 0 = 2"),
        (r"\int x + #y\,dx", 0, r"\int x\,dx"),
        (r"3\cdot#", -2, r"3\cdot(-2)"),
        ("3#", 2, "3(2)"),
        ("x#", 2, r"x\cdot 2"),
        (r"#\frac{1}{2}", 2, r"(2)\frac{1}{2}"),
        ("1/#", "2/3", r"1/\left(\frac{2}{3}\right)"),
        ("|#|", -2, "|-2|"),
        ("|x|#", -2, "|x|(-2)"),
        (r"\sin#x", 1, r"\sin x"),
        (r"\sin#x", -2, r"\sin(-2x)"),
        ("#x", r"\pi", r"\pi x"),
        (r"#\cdot2", r"1 + \sqrt{2}", r"(1 + \sqrt{2})\cdot2"),
        ("3 + #", r"1 + \sqrt{2}", r"3 + 1 + \sqrt{2}"),
        ("#,#", 2, "2, 2"),
        (r"\text{# eggs}", 1, r"\text{1 eggs}"),
        (r"\text{# eggs}", "1/2", r"\text{}{\frac{1}{2}}\text{ eggs}"),
        (r"a \\ &- #x + 1", -2, r"a \\ &+ 2x + 1"),
        (r"a \\ &+ #x + 1", 0, r"a \\ & + 1"),
    ],
)
def test_a_value_is_simplified_for_its_context(template, a, printed):
    assert render_formula(template.replace("#", r"\val{a}"), a=str(a)) == printed


@pytest.mark.parametrize(
    ("template", "tex"),
    [("x+#", "x+{(-2)}"), ("#^2", "{(-2)}^2"), ("x=#", "x={-2}")],
)
def test_a_value_is_simplified_across_a_cloze_boundary(template, tex):
    text = template.replace("#", r"{{c1::\val{-2}}}")
    (note,) = read_notes(f"- cloze: ${text}$")
    assert build_variant(note, 0).question.parts[0].tex == tex


def test_in_prose_only_a_plain_number_is_prose():
    assert render_answer(r"\val{a} and \val{-a}, `\val{a}`", a="2") == r"2 and \(-2\), `\val{a}`"


@pytest.mark.parametrize("text", [r"$\val{2} xy$", r"$ \val{2} $.", r"$\when{1 > 2}{x}{}$ and $y$"])
def test_a_formula_keeps_valid_delimiters(text):
    part = build_variant(make_note(answer=text), 0).answer.parts[0]
    assert isinstance(part, Math) and not part.display


@pytest.mark.parametrize(("s", "words"), [(2, "up by 2"), (0, "level"), (-3, "down by 3")])
def test_conditional_text_depends_on_the_values(s, words):
    text = r"\when{s > 0}{up by \val{s}}{\when{s = 0}{level}{down by \val{-s}}}"
    assert render_answer(text, s=str(s)) == words


def test_a_branch_that_is_not_taken_needs_no_value():
    assert render_answer(r"\when{a \ne 0}{\val{1/a}}{none}", a="0") == "none"


def test_a_branch_does_not_extend_a_command_name():
    assert render_formula(r"2\cdot\when{1 > 0}{x}{y}") == r"2\cdot x"


TERMS = [
    "#", "#x", "#y^2", "#xy", "#^2", "x^{#}", "#x^{#}", "#(x-#)", "(x+#)^2", r"#\cdot#",
    r"\frac{#}{7}", r"\frac{#x+#}{7}", r"#\sin(x)", "e^{-#x}", "2#", "x#", "|#x-#|", "#/7",
    r"#\sqrt{y}", r"#\frac{x}{3}", r"\cos#x", "#(#)", r"y\cdot#x", "#x^{#}y^{#}",
]  # fmt: skip
VALUES = ["0", "1", "-1", "2", "-3", "0.5", "-0.25", "2/3", "-1/2"]
VALUES += [r"\sqrt{2}", r"-\pi", r"\sqrt{2}-3"]


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.sampled_from("+-"), st.sampled_from(TERMS)), min_size=1, max_size=4),
    st.sampled_from(["", " "]),
    st.data(),
)
def test_fitting_keeps_the_value_and_removes_redundant_signs_and_factors(terms, space, data):
    pieces = space.join(piece for term in terms for piece in term).lstrip("+ ").split("#")
    values = [data.draw(st.sampled_from(VALUES)) for _ in pieces[1:]]

    def fill_template(form):
        return pieces[0] + "".join(form % v + p for v, p in zip(values, pieces[1:], strict=True))

    printed = render_formula(fill_template(r"\val{%s}"))
    intended = re.sub(r"\\cos(\{\(.*?\)\}x)", r"\\cos(\1)", fill_template("{(%s)}"))
    intended = re.sub(r"(?<=[\dx}])\{\(", r"\\cdot{(", intended)
    intended = intended.replace("^{{(", r"^{1\cdot{(")  # `x^{(2)}` is a name
    definitions = {
        "x": Definition(parse_expression("1.3")),
        "y": Definition(parse_expression("0.7")),
    }
    actual, expected = (
        Evaluator(definitions).evaluate(parse_expression(tex)) for tex in (printed, intended)
    )
    assert float(actual) == pytest.approx(float(expected), abs=1e-9), printed
    assert not re.search(r"[-+]\s*[-+]|(?<![\d.])[01][xy]|^-\s*0(?![.^\\/(])|\d{8}", printed)
