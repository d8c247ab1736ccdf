"""Formulas and fields as plain text."""

import pytest

from flashgen.analysis.plain_text import flatten_field, flatten_tex
from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\bar x=\frac{a+b}{c}", "x\u0304 = (a + b)/c"),
        (r"\mathbf w=\left(1,-2\right)", "w = (1, -2)"),
        (r"10^{-3}+x^23", "10^(-3) + x^23"),
        (r"2\operatorname{Var}X\le\ln2", "2 Var X ≤ ln 2"),
        (r"\tfrac12x", "(1/2)x"),
        (r"0{,}5+18\,000", "0,5 + 18000"),
        (r"\begin{pmatrix}1&3\\2&4\end{pmatrix}", "(1, 3; 2, 4)"),
        (r"\binom52\sqrt{n-1}", "C(5, 2)√(n - 1)"),
        (r"\frac{1", "1"),
        (r"\ddot{y}", "y\u0308"),
    ],
)
def test_a_formula_is_flattened(tex, expected):
    assert flatten_tex(tex) == expected


def test_offsets_lead_back_to_the_field():
    source = r"At $v=12\,\text{km}$, stop."
    text, offsets = flatten_field(parse_field(SourceText(source, 1, 1), {}, []), is_spaced=False)
    assert text == "At v=12 km, stop."
    assert [source[offsets[text.index(it)]] for it in "A2ks"] == [*"A2ks"]
