from xml.etree.ElementTree import fromstring

import pytest

from flashgen.checker.results import ClaimResult
from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field
from flashgen.preview.marks import render_side
from flashgen.tex.macros import BUILT_IN_MACROS


def find_marked_texts(typed, verdict="wrong"):
    """The marked texts, and all the text, when a claim lies between « and »."""
    start, end = typed.index("«"), typed.index("»") - 1
    text = SourceText(typed.replace("«", "").replace("»", ""), 1, 1)
    parts = parse_field(text, BUILT_IN_MACROS, [], clozes=True).parts
    claim = ClaimResult(verdict, "", "", 1, 1, "answer", start, end)
    marked, plain = (fromstring(f"<p>{render_side(parts, {}, it)}</p>") for it in ([claim], []))
    assert "".join(marked.itertext()) == "".join(plain.itertext())
    return ["".join(mark.itertext()) for mark in marked.iterfind(f".//*[@class='claim {verdict}']")]


@pytest.mark.parametrize(
    ("typed", "marked"),
    [
        ("$1+1=«3» = x$", ["3"]),
        (r"$\R \ni \abs{x} = «\frac{1}{2}»$", ["12"]),
        (r"$p \approx \boxed{«0.98»}$", ["0.98"]),
        (r"$$\begin{aligned} a &= «b+1» \\ &= c \end{aligned}$$", ["b+1"]),
        ("$x = {{c1::«2»}}$ and $y$", ["2"]),
        ("So **48/2 = «25»** here", ["25"]),
        ("{{c1::2 + 2 = «5»}}", ["5"]),
        (r"$\ce{A} = «1»$", ["1"]),
        (r"$\sideset{}{}A = «1»$", [r"\sideset{}{}A = 1"]),
    ],
)
def test_a_claim_is_marked_at_its_span(typed, marked):
    assert find_marked_texts(typed) == marked
    assert find_marked_texts(typed, "holds") == marked


@pytest.mark.parametrize(
    ("typed", "marked"),
    [
        (r"$$\begin{aligned} a &= «b \\ &+ c» \end{aligned}$$", ["a=b+c"]),
        (r"$\frac{«1}{2»}$", ["12"]),
        (r"$\text{1 + 1 = «3»}$", ["1\xa0+\xa01\xa0=\xa03"]),
        ("**1 + 1 = «3** apples»", []),
    ],
)
def test_a_mark_never_changes_what_the_card_shows(typed, marked):
    assert find_marked_texts(typed) == marked
