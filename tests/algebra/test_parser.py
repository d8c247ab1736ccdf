"""Text in, tree out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.algebra import expression as nodes
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import (
    Ambiguous,
    Call,
    Derivative,
    FiniteSet,
    Integral,
    Interval,
    Limit,
    Logic,
    Matrix,
    Negation,
    Number,
    Percent,
    Power,
    Product,
    Quantity,
    Quotient,
    Relation,
    Series,
    SetBuilder,
    SetOperation,
    Statistic,
    Sum,
    Symbol,
    Transpose,
    Tuple,
    Unparsed,
)
from flashgen.algebra.parser.formula import parse_expression, parse_formula

a, b, n, p, q, x, y = map(Symbol, "abnpqxy")
ZERO, ONE, TWO = map(Number, "012")


def parse(tex):
    (clause,) = parse_formula(tex)
    return clause.expression


@pytest.mark.parametrize(
    ("tex", "tree"),
    [
        ("a+bx^2", Sum((a, Product((b, Power(x, TWO)))))),
        ("-x^2", Negation(Power(x, TWO))),
        (r"\frac12", Quotient(ONE, TWO)),
        (r"{a\over b}", Quotient(a, b)),
        (r"a\cdot b", Product((a, b), "·")),
        (r"1{,}000{,}000", Number("1000000")),
        (r"0{,}50", Number("0.50")),
        (r"0.\overline3", Quotient(Number("3"), Number("9"))),
        ("0.16\u0304", Quotient(Number("15"), Number("90"))),
        (r"0.000\,472", Number("0.000472")),
        ("(101)_2", Call("radix", (Number("101"), TWO))),
        ("x^2_n", Power(Symbol("x_n", n), TWO)),
        (r"15\%", Percent(Number("15"))),
        (r"2\,\mathrm{m/s^2}", Quantity(TWO, "m/s^2")),
        (r"\sin 2x\cos x", Product((Call("sin", (Product((TWO, x)),)), Call("cos", (x,))))),
        (r"\sin^{-1}x", Call("arcsin", (x,))),
        ("f''(x)", Call("f", (x,), 2)),
        (r"\mathbf{w}^\top", Transpose(Symbol("w\u20d7"))),
        ("x_{1}", Symbol("x_1", ONE)),
        ("x^{(n)}", Symbol("x^(n)")),
        ("x²", Power(x, TWO)),
        ("(1,2)", Tuple((ONE, TWO))),
        ("(0,1]", Interval(ZERO, ONE, False, True)),
        (r"\left]0;1\right[", Tuple((ZERO, ONE))),
        (r"\{1\}\cup\emptyset", SetOperation((FiniteSet((ONE,)), FiniteSet(())), "∪")),
        (r"\{x\mid x>0\}", SetBuilder(Logic((Relation((x, ZERO), (">",)),), "∧"), "x")),
        (r"0<x\leqq1", Relation((ZERO, x, ONE), ("<", "≤"))),
        (r"a\coloneqq2", Relation((a, TWO), (":=",))),
        (r"a\equiv b\pmod n", Relation((a, b), ("≡",), n)),
        (r"\neg p\lor q", Logic((Logic((p,), "¬"), q), "∨")),
        (r"P(a\mid b)", Statistic("P(a|b)", "P", (a,), b)),
        (r"\begin{pmatrix}a&b\end{pmatrix}", Matrix((Tuple((a, b)),))),
        (r"\frac{dy}{dx}", Derivative(y, "x")),
        (r"\int_0^1 x\,\mathrm{d}x", Integral(x, "x", (ZERO, ONE))),
        (r"\sum_{n=1}^2 n", Series(n, "n", (ONE, TWO))),
        (r"\lim_{x\to0^+}x", Limit(x, "x", (ZERO,), "+")),
    ],
)
def test_notation_parses_to_its_tree(tex, tree):
    assert parse(tex) == tree


def test_ambiguous_notation_has_each_parse_with_the_likely_one_first():
    tree = parse("1/2x")
    assert isinstance(tree, Ambiguous)
    assert tree.operands == (Quotient(ONE, Product((TWO, x))), Product((Quotient(ONE, TWO), x)))


@pytest.mark.parametrize(
    ("tex", "texts"),
    [
        ("x=1,2,3", ["x=1", "2", "3"]),
        (r"a=1\quad\text{and}\quad b=2", ["a=1", "b=2"]),
        (r"\begin{cases}a=1\\b=2\end{cases}", ["a=1", "b=2"]),
        (r"\begin{aligned}a&=1\\\\&=b\end{aligned}", [r"a&=1\\\\&=b"]),
        (r"y=x \ (x>0)", ["y=x", "x>0"]),
    ],
)
def test_a_formula_splits_into_clauses(tex, texts):
    spans = [clause.expression.span for clause in parse_formula(tex)]
    assert [tex[span.start : span.end] for span in spans] == texts


def test_every_node_has_its_span():
    tex = r"2x + \sqrt{y}"
    texts = [tex[node.span.start : node.span.end] for node in nodes.walk(parse(tex))]
    assert texts == [tex, "2x", r"\sqrt{y}", "2", "x", "y"]


def test_an_operand_that_does_not_parse_leaves_the_others():
    left, right = parse(r"\oint x=1").operands
    assert (type(left), right) == (Unparsed, ONE)


@pytest.mark.parametrize("tex", [r"x=\begin", r"x=\begin{", r"x=\begin)", "x=4\u0304"])
def test_unfinished_notation_is_unparsed(tex):
    assert isinstance(parse(tex).operands[-1], Unparsed)


@pytest.mark.parametrize(
    ("tex", "is_evident"),
    [
        (r"1+3+\dots+(2n-1)", True),
        (r"1+3+\dots+3^n", False),
        (r"1+\frac12+\dots+\frac16", True),
        (r"1+\frac12+\dots+\frac18", False),
        (r"x-\frac{x^2}2+\frac{x^3}3-\cdots", True),
        (r"1+x+x^2+\cdots", True),
        (r"a+ar+\dots+ar^{n-1}", True),
        (r"1+x+\dots+x^n", True),
        (r"1+x+\dots+x^{2^n}", False),
        (r"x+\frac{x^2}2+\dots+\frac{x^n}{n!}", False),
        (r"1+x^2+x^3+\cdots", False),
    ],
)
def test_dots_continue_only_an_evident_pattern(tex, is_evident):
    assert nodes.contains_node(parse(tex), Series) == is_evident


def test_plain_text_needs_no_backslash_or_brace():
    assert parse_expression("sqrt(pi)*2^10") == parse(r"\sqrt{\pi}*2^{10}")
    with pytest.raises(ParseError, match="not complete"):
        parse_expression("1+")


PIECES = st.sampled_from(
    [*"12x(){}[]^_|,.=+-/&'!% ", r"\frac", r"\sin", r"\int", "dx", r"\left", r"\right", "\\\\",
     r"\text{a}", r"\begin{cases}", r"\end{cases}", r"\over", r"\bar", r"\pmod", r"\{", "²"]
)  # fmt: skip


@given(st.lists(st.lists(PIECES, max_size=12).map("".join), min_size=10, max_size=10))
def test_any_text_gives_clauses_whose_spans_lie_within_it(texts):
    for text in texts:
        for clause in parse_formula(text):
            assert all(0 <= it.span.start <= it.span.end <= len(text) for it in clause.operands)
