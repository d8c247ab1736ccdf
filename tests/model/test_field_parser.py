"""A field's text as prose, math, code and clozes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.anki.markup import render_field_html
from flashgen.core.source_text import SourceText
from flashgen.model.cards import build_card
from flashgen.model.field_parser import parse_field
from flashgen.model.parts import Math, Prose, flatten_clozes
from flashgen.render.html import render_html
from flashgen.tex.macros import BUILT_IN_MACROS
from tests.formats.reading import make_block_file, read_source


def parse_parts(text, findings=None, *, clozes=False):
    actual = [] if findings is None else findings
    return parse_field(SourceText(text, 1, 1), BUILT_IN_MACROS, actual, clozes=clozes).parts


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$5 and $10", []),
        ("from $5-$10, or US$ 3 and CA$ 4", []),
        (r"\$x\$", []),
        ("`$x$` and ``a ` $y$``", []),
        ("```sh\necho $a$b\n```", []),
        ("`a\n\n$x$ `", ["x"]),
        ("It costs $5, so $x=5$", ["x=5"]),
        (r"$a$ $$b$$ \(c\) \[d\]", ["a", "b", "c", "d"]),
        ("$\\text{``a''}$ and `$b$` $c$", ["\\text{``a''}", "c"]),
        ("é `$a$` ü $b$", ["b"]),
        ("a ` b\n```\n`$x$\n```\n$y$", ["y"]),
        ("> ```\n> $x$\n\n$y$", ["y"]),
        ("a\n\n    `$x$` $y$", ["y"]),
        ("{{c1::```sh\necho $a$b\n```}} $y$", ["y"]),
        (r"$\ce{$n$ H2O}$", [r"\ce{$n$ H2O}"]),
        (r"$\text{if $x$}$", [r"\text{if $x$}"]),
        (r"\begin{align}a&=b\end{align}", [r"\begin{align}a&=b\end{align}"]),
    ],
)
def test_money_and_code_are_not_math(text, formulas):
    findings = []
    assert [part.tex for part in parse_parts(text, findings) if isinstance(part, Math)] == formulas
    assert findings == []


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("$a*b*c_1_2$", r"\(a*b*c_1_2\)"),
        ("a<b, Vec<T>, <script>", "a&lt;b, Vec&lt;T&gt;, &lt;script&gt;"),
        ("H<sub>2</sub>O<br>x", "H<sub>2</sub>O<br>x"),
        ("~~~x", "~~~x"),
        ("```x", "```x"),
        (r"$\text{5\% of $a\_b$} \%$", r"\(\text{5$\%$ of $a\_b$} \%\)"),
    ],
)
def test_what_is_typed_is_shown(text, html):
    assert render_html(parse_parts(text), {}) == html


@pytest.mark.parametrize(
    ("line", "lost"),
    [("py", None), ("c++ ", None), ('js title="a b" {1,3}', None), ("{r, echo=FALSE}", None),
     ("py x = 1", "x"), ("{{c1::x}}", "{")],
)  # fmt: skip
def test_text_after_a_fences_language_is_reported(line, lost):
    findings, text = [], f"~~~{line}\ncode\n~~~"
    parse_parts(text, findings)
    assert [text[finding.column - 1] for finding in findings] == ([lost] if lost else [])


@pytest.mark.parametrize(
    ("cloze", "front"),
    [
        ("$x={{c1::2}}$", r"x={[\ldots]}"),
        ("$x={{c1::2::n+1}}$", "x={[n+1]}"),
        (r"$x={{c1::2::\alpha}}$", r"x={[\alpha]}"),
        ("$x={{c1::2::a number}}$", r"x={[\text{a number}]}"),
        (r"$\text{a {{c1::b::a word}} {{c1::c}}}$", r"\text{a {[a word]} {[...]}}"),
        (r"$\norm{{c1::x}}$", r"\left\lVert {[\ldots]}\right\rVert "),
    ],
)
def test_a_cloze_in_a_formula(cloze, front):
    (note,), findings = read_source(make_block_file(cloze, "cloze"))
    assert (build_card(note, 1).front[0].tex, findings) == (front, [])


@pytest.mark.parametrize("around", ["x={}", "x^1^2={}", "{{{{c1::a {}}}}}"])
def test_a_refused_command_in_a_hint_cannot_be_ignored(project, around):
    cloze = around.format(r"{{c1::2::\href{javascript:x}{a}}}")
    report = project.check(f"- cloze: '${cloze}$'\n  ignore: broken-math, on purpose\n")
    assert "refused-command" in [finding["rule"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> $$\n> a=b\n> $$", [["a=b"]]),
        ("> So\r\n>\\[\r\n>a\r\n>\\]", [["a"]]),
        ("> > $$\n> > a\n> > > b\n> > $$", [["a", ">", "b"]]),
        ("- item\n  > $$a\n  >\n  > b$$", [["a", "b"]]),
        ("> $a +\n> b$", [["a", "+", "b"]]),
        (
            "> \\begin{align}\n> \\R\n> \\end{align}",
            [[r"\begin{align}", r"\mathbb{R}", r"\end{align}"]],
        ),
        ("$$a\n> b$$\nand $$c\n> d$$", [["a", ">", "b"], ["c", ">", "d"]]),
        ("> quote\n$$a\n> b$$", [["a", ">", "b"]]),
        ("> $$\na\n> b\n$$", [["a", ">", "b"]]),
    ],
)
def test_quote_markers_are_not_part_of_a_formula(text, expected):
    assert [part.tex.split() for part in parse_parts(text) if isinstance(part, Math)] == expected


def test_a_quoted_formula_is_checked_and_rendered_in_its_quote(project):
    text = "> $$\n> 2\\cdot3=7\n> $$"
    (finding,) = project.check(make_block_file(text))["findings"]
    assert (finding["rule"], finding["line"]) == ("wrong-value", 4)
    expected = "<blockquote>\n<p>\\[\n2\\cdot3=7\n\\]</p>\n</blockquote>"
    assert render_html(parse_parts(text), {}) == expected


@pytest.mark.parametrize(
    ("cloze", "rule"),
    [
        ("{{c1:x}}", "bad-cloze"),
        ("$y={{C1:x}}$", "bad-cloze"),
        ("{{c1::a}} {{c2:b}}", "stray-markup"),
        ("${{c1::a}} + {{c2:b}}$", "stray-markup"),
    ],
)
def test_a_cloze_with_one_colon_is_reported(project, cloze, rule):
    (finding,) = project.check(make_block_file(cloze, "cloze"))["findings"]
    assert finding["rule"] == rule
    assert "lacks a colon" in finding["message"]


@pytest.mark.parametrize(
    ("text", "is_bidirectional"),
    [
        ("שלום", True),
        ("`x` عدد", True),
        ("{{c1::x::רמז}}", True),
        ("é 漢字", False),
        (r"$\aleph$", False),
    ],
)
def test_only_right_to_left_text_gets_a_direction(text, is_bidirectional):
    html = render_field_html(parse_parts(text, clozes=True), {}, is_cloze_note=True)
    assert ('dir="auto"' in html) == is_bidirectional


def test_a_cloze_in_text_mode_does_not_extend_a_command():
    parts = parse_parts("$$% \\text{\n\\sty{{c1::le}}{a}{b} % }\n$$", clozes=True)
    assert r"\sty{\class" in render_field_html(parts, {}, is_cloze_note=True)


PIECES = ["$", "$$", "`", "```", "\n", " ", "a", "5", r"\(", r"\)", "{{c1::", "::", "}}", "{", "!["]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.booleans())
def test_each_part_has_its_source_offset(text, clozes):
    for part in flatten_clozes(parse_parts(text, clozes=clozes), hints=True):
        if isinstance(part, Prose) or not part.origin:
            assert text.startswith(part.text if isinstance(part, Prose) else part.tex, part.start)
