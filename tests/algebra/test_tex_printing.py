import math

import pytest

from flashgen.algebra.errors import ParseError
from flashgen.algebra.parser.formula import parse_expression
from flashgen.algebra.printing import format_value
from flashgen.algebra.tex_printing import format_tex


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(x_1^2 + x_2^2)", r"\sqrt{x_1^2 + x_2^2}"),
        ("(a + b)/(2 c)", r"\frac{a + b}{2c}"),
        ("a - (b - c)", "a - (b - c)"),
        ("(-2)^n", "(-2)^n"),
        ("(a/b)^2", r"\left(\frac{a}{b}\right)^2"),
        ("e^(-x^2)", "e^{-x^2}"),
        ("alpha <= pi r^2", r"\alpha \le \pi r^2"),
        ("(n - 1)!", "(n - 1)!"),
        ("ln(1 + |x|)", r"\ln(1 + |x|)"),
        ("P(A|B)", r"P(A \mid B)"),
    ],
)
def test_tex_has_the_same_tree_as_the_text(text, expected):
    assert format_tex(parse_expression(text)) == expected
    assert parse_expression(expected) == parse_expression(text)


def test_ambiguous_text_is_not_printed():
    with pytest.raises(ParseError):
        format_tex(parse_expression("1/2 m v"))


def test_integer_with_thousands_of_digits_is_rounded():
    assert format_value(math.factorial(5000)) == "4.22858e+16325"
