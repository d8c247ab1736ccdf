import random
import re

import pytest
from rich.cells import cell_len

from flashgen.model.cards import build_card
from flashgen.model.note import Note
from flashgen.model.parts import Field
from flashgen.render.terminal.document import render_terminal_text
from tests.render.terminal.cards import STYLE, parse_parts, render_text


@pytest.mark.parametrize(
    ("text", "width", "expected"),
    [
        ("", 20, ""),
        ("one two\nthree four five", 14, "one two three\nfour five"),
        ("# Head\ntext\n\n---", 6, "Head\n\ntext\n\n──────"),
        ("- one two three\n  - four\n- five", 10, "• one two\n  three\n  • four\n• five"),
        ("9. a\n\n10. b", 20, "9. a\n\n10. b"),
        ("> one two\n>\n> three", 8, "│ one\n│ two\n│\n│ three"),
        ("```\nif a:\n\n\tb = c + d\n```", 12, "  if a:\n\n      b = c\n  ↪ + d"),
        ("~~no~~ `x`", 20, "~~no~~ `x`"),
        ("[site](https://example.org)", 40, "site (https://example.org)"),
        ("![A cat](cat.png) [sound:a.mp3]", 60, "[image: A cat] (cat.png) [sound] (a.mp3)"),
        ("H<sub>2</sub>O<br>x<sup>q</sup>", 20, "H₂O\nx^(q)"),
        ("a|bb\n-|-:\nccc|1", 20, "a    bb\n───  ──\nccc   1"),
        ("a|b\n-|-\none two three|four five six", 16, "a: one two three\nb: four five six"),
        ("今天天气很好，我们走。", 12, "今天天气很\n好，我们走。"),
        ("see some/long/path/to/it", 12, "see some/\nlong/path/\nto/it"),
        ("so\n$$\\frac12$$\nthen", 20, "so\n\n  1\n  ─\n  2\n\nthen"),
    ],
)
def test_plain_text(text, width, expected):
    assert render_text(text, width) == expected


def test_styles():
    expected = "\x1b[1ma \x1b[0m\x1b[1;3mb\x1b[0m \x1b[35mc\x1b[0m \x1b[9md\x1b[0m"
    assert render_text("**a *b*** `c` ~~d~~", color=True) == expected


def render_sides(text, **options):
    """The front and the back of the first card of a cloze note."""
    field = Field(None, parse_parts(text))
    fields = dict.fromkeys(Note.__struct_fields__) | {
        "is_cloze": True,
        "question": field,
        "answer": field,
    }
    card = build_card(Note(**fields), 1)
    return [render_terminal_text(side, 40, **options) for side in (card.front, card.back)]


@pytest.mark.parametrize(
    ("text", "front", "back"),
    [
        ("{{c1::Paris}} and {{c2::Rome}}", "[…] and Rome", "[Paris] and Rome"),
        ("{{c1::$x^2$::a *power*}}", "[a power]", "[x²]"),
        ("`f({{c1::*a*}})`", "`f([…])`", "`f([*a*])`"),
        ("A: {{c1::one\n\ntwo}}.", "A: […].", "A: [one\n\ntwo]."),
        (r"$1+{{c1::x^2}}={{c2::y}}$", "1 + […] = y", "1 + [x²] = y"),
        (r"$\odd {{c1::x}}$", r"$\odd {[\ldots]}$", r"$\odd {[x]}$"),
    ],
)
def test_clozes_without_color(text, front, back):
    assert render_sides(text, color=False) == [front, back]


@pytest.mark.parametrize(
    ("text", "plain", "highlighted"),
    [
        ("a {{c1::b}} {{c2::c}}", "a b c", "b"),
        (r"$\frac{1}{ {{c1::a+b}} }$", "1/(a + b)", "a+b"),
        (r"$\frac{{c1::a}}{b}$", "a/b", "a"),
        (r"${{c1::\frac12}}x$", "(1/2)x", "(1/2)"),
        (r"$x^{{c1::2}}+1$", "x² + 1", "²"),
        (r"${{c1::x}}^2$", "x²", "x"),
        (r"$a{{c1::\le}}b$", "a ≤ b", "≤"),
        (r"$\text{a {{c1::b}}}$", "a b", "b"),
        (r"$$y={{c1::\frac12}}$$", "      1\n  y = ─\n      2", "1─2"),
        (r"$\odd {{c1::x}}$", r"$\odd {x}$", "{x}"),
    ],
)
def test_only_the_active_cloze_is_highlighted(text, plain, highlighted):
    front, back = render_sides(text, color=True)
    assert STYLE.sub("", back) == plain
    assert "".join(re.findall("36m(.*?)\x1b", back)).replace(" ", "") == highlighted
    assert "36m" in front or "odd" in text


def test_without_unicode_only_ascii_is_added():
    text = "- {{c1::a}} $\\alpha^2$ x<sup>2</sup>\n\n> q\n\n---\n\na|b\n-|-\n1|2\n\n$$\\frac12$$"
    front, back = render_sides(text, color=False, unicode=False)
    assert front.isascii() and back.isascii()
    assert front.startswith("- [...] $\\alpha^2$ x^(2)") and back.endswith("$\\frac12$")


@pytest.mark.parametrize("form", ["#", "`#`", "```\n#\n```", "$#$", "$$\\odd#$$", "![#](#.png)"])
def test_control_characters_are_replaced(form):
    text = render_text(form.replace("#", "a\x1b[2J\x07\x9b\u202e\x01b"), color=True)
    assert STYLE.sub("", text).isprintable()
    assert text.count("\ufffd") >= 5


PIECES = [
    *"*_`|<>\n\n\n    ",
    *["7", "7 ", "漢", "- ", "> ", "1. ", "# ", "```\n", "\n-|-\n", "{{c1::", "}}", "<br>", "**"],
    *["<sup>", "</sup>", " $7+x$ ", "$$\\frac7x$$", "![7](a.png)", "[7](https://a.example)"],
]


def test_any_text_fits_the_width_and_loses_nothing():
    rng = random.Random(5)
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 25))).replace("```\n", "\n```\n")
        width = rng.choice([8, 20, 40])
        page = STYLE.sub("", render_text(text, width, color=rng.random() < 0.5))
        assert all(cell_len(line) <= width for line in page.split("\n")), text
        assert page.count("7") + page.count("⁷") >= text.count("7"), text
        assert "\ue000" not in page, text


@pytest.mark.parametrize("opener", ["> ", "- ", "*a ", "<b>", "["])
def test_deep_markdown_stays_within_the_width(opener):
    page = render_text(opener * 5000 + "end", 40)
    assert "end" in page.replace("\n", "")
    assert max(map(cell_len, page.split("\n"))) <= 40
