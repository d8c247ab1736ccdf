import re
from html import unescape
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.preview.marks import render_formula
from flashgen.tex.commands import MATHJAX_SIGNATURES
from tests.tex.mathjax.formulas import VALID


def extract_text(html):
    return unescape(re.sub("<[^>]*>", "", html)).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\mathbf{wx1}\mathbf\Sigma\boldsymbol{\theta\epsilon\phi}", "𝐰𝐱𝟏𝚺𝜽𝝐𝝓"),
        (r"\mathbb{RE}\mathcal{LN}\mathfrak{Hg}{\bf v}", "ℝ𝔼ℒ𝒩ℌ𝔤𝐯"),
        (r"\ce{2H2O -> H3O+}", "2H2O→H3O+"),
        (r"{a \choose b} \root 3 \of x \pmod{n}", "(ab)x3(modn)"),
        (r"\unicode{65}\unicode[.8,0]{x42}", "AB"),
        (r"X \sim P \not= \not\le \not\in", "X∼P≠≰∉"),
        (r"\text{if $x_{1}$ is <b>, &#x41; or \$5}", "if x1 is <b>, &#x41; or $5"),
        (r"\operatorname*{arg\,max}_w \arg z", "arg maxwargz"),
        (r"\begin{pmatrix} c & d \\[2pt] a & b \\ \end{pmatrix}", "(cdab)"),
        (r"\begin{align} a &= b \tag{3} \end{align}", "a=b(3)"),
        (r"\begin{array}{r@{}|l} \hline a & b \end{array}", "ab"),
        (r"\bigg\rvert_a a % gone" + "\nb", "|aab"),
    ],
)
def test_a_formula_shows_the_right_characters(tex, expected):
    html = render_formula(tex)
    assert html.startswith("<math>")
    assert extract_text(html) == expected


@pytest.mark.parametrize(
    ("tex", "piece"),
    [
        (r"\binom52", '<mfrac linethickness="0"><mn>5</mn><mn>2</mn></mfrac>'),
        (r"\frac{1}23", "<mfrac><mn>1</mn><mn>2</mn></mfrac><mn>3</mn>"),
        (r"2ex", "<mi>e</mi><mi>x</mi>"),
        (r"\mathrm{d}", '<mi mathvariant="normal">d</mi>'),
        (r"\Gamma", '<mi mathvariant="normal">Γ</mi>'),
        ("x = -1", '<mo form="prefix">−</mo>'),
        (r"a \pm b", "<mo>±</mo>"),
        ("1{,}000", '<mo lspace="0" rspace="0">,</mo>'),
        (r"2\sin x", '<mo lspace="0.17em" rspace="0.17em">sin</mo>'),
        (r"\lim_n", "<munder>"),
        (r"\boxed{x}", '<mrow class="boxed"><mi>x</mi></mrow>'),
        (r"\begin{cases} \color{red} a & b \end{cases}", '</mtd><mtd class="l"><mi>b</mi>'),
    ],
)
def test_elements_and_spacing(tex, piece):
    assert piece in render_formula(tex)


@pytest.mark.parametrize("tex", [r"\frac{<b>", r"\zzz<", r"\sideset{}{}A", "{" * 5000 + "}" * 5000])
def test_what_cannot_be_drawn_is_shown_as_source(tex):
    html = render_formula(tex)
    assert html.startswith('<code class="tex')
    assert extract_text(html) == tex


@pytest.mark.parametrize("tex", VALID)
def test_every_valid_example_is_rendered_as_well_formed_mathml(tex):
    assert fromstring(render_formula(tex, display=True))[0].tag == "math"


@pytest.mark.parametrize(
    "tex", [r"\not" * 2000 + "=", r"\ce{$\kern{xmu}$}"], ids=["deep", "length"]
)
def test_unsupported_input_that_passes_the_lint_is_shown_as_source(tex):
    assert render_formula(tex).startswith('<code class="tex">')


def test_no_command_raises_an_exception():
    arguments = {"m": "{a}", "t": "{a}", "r": "{1}", "g": "{a}", "d": "(", "l": "{1em}", "v": "|a|"}
    for name, signature in MATHJAX_SIGNATURES.items():
        call = f"\\{name}" + "".join(arguments.get(kind, "") for kind in signature)
        for tex in (call, f"{call}^2_i x", f"x^{call}", rf"\ce{{{call}}}", rf"\not{call}"):
            assert fromstring(f"<p>{render_formula(tex)}</p>")[0].tag in ("math", "code")


UNSAFE_FRAGMENTS = [
    '"',
    "<b>",
    "</math>",
    "&#x3c;",
    " onclick=",
    "'",
    ";",
    "url(x)",
    "x",
    "1",
    "\U000f0000",
]
COMMANDS = [
    r"\text{@}", r"\color{@}x", r"\textcolor{@}{x}", r"\operatorname{@}", r"\verb!@!", "{@}",
    r"\href{https://@}{x}", r"\colorbox{@}{@}", r"\rule{@}{@}", r"\unicode{@}", r"\mathbf{@}",
    r"\begin{array}{@}a\end{array}", r"\genfrac{}{}{@}{0}{a}{b}", r"\tag{@}", r"\unicode{x3c}@",
]  # fmt: skip


@given(
    st.sampled_from(COMMANDS), st.lists(st.sampled_from(UNSAFE_FRAGMENTS), max_size=4).map("".join)
)
def test_an_authors_text_never_becomes_markup(command, text):
    for element in fromstring(f"<mrow>{render_formula(command.replace('@', text))}</mrow>").iter():
        assert element.tag.startswith("m") or element.tag == "code"
        for name, value in element.items():
            assert not name.startswith(("on", "href", "style"))
            assert re.fullmatch(r"[\w#.+ -]+", value)
