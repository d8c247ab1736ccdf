"""Markdown that an import must neither change nor drop without a diagnostic."""

import json

import pytest

from flashgen.model.parts import Math
from tests.importers.imported import PNG

QUOTED_MATH = "> $$\n> 2\\cdot3=6\n> $$\n"


@pytest.mark.parametrize(
    "source",
    [
        f"> [!question] Product?\n{QUOTED_MATH}",
        "- item\n\n    > [!question] Product?\n    > $$\n    > 2\\cdot3=6\n    > $$\n",
        f"Q: Product?\nA: It is\n{QUOTED_MATH}",
        f"#flashcards\nProduct?\n?\n{QUOTED_MATH}",
        f"> [!question] Product?\n{QUOTED_MATH.replace('>', '> >')}",
        f"#flashcards\n\n> Product?::{QUOTED_MATH[2:]}",
    ],
)
def test_quote_markers_are_not_part_of_display_math(import_source, source):
    (note,) = import_source(source).notes
    formulas = [
        it.tex.strip() for field in note.shown for it in field.parts if isinstance(it, Math)
    ]
    assert formulas == ["2\\cdot3=6"]


@pytest.mark.parametrize(
    "card", ["#flashcards\nq\n?\na", "x\n\nq #card\na", "TARGET DECK: A\n\nQ: q\nA: a"]
)
@pytest.mark.parametrize(
    "rest", ["$$\nx=1\n$$", "| b | c |\n|-|-|\n| 1 | 2 |", "- b", "```\nb\n```"]
)
def test_text_after_a_blank_line_is_reported(import_source, card, rest):
    result = import_source(f"{card}\n\n{rest}\n")
    assert result.texts == [("q", "a")]
    assert "notes.md:6: note: the card on line" in result.output


@pytest.mark.parametrize("rest", ["# Next", "---", "b::c", "#flashcards/b", "%% b %%", "b\n?\nc"])
def test_a_complete_card_is_not_reported_as_truncated(import_source, rest):
    assert "blank line" not in import_source(f"#flashcards\nq\n?\na\n\n{rest}\n").output


def test_reverse_tags_and_numbered_clozes(import_source):
    source = (
        "a #card\n1\n\nb #card-reverse\n2\n\nc #card/reverse\n3\n\n{1:x} is {2:y}\n\n{1:z} #card\n"
    )
    result = import_source(source + "\nd #card-spaced\n\ne #card #geo\n5\n\nAn ==f==\n")
    assert result.texts == [
        ("a", "1"),
        ("b", "2"),
        ("c", "3"),
        ("{{c1::x}} is {{c2::y}}",),
        ("{{c1::z}}",),
        ("e", "5"),
    ]
    assert [note.reverse for note in result.notes[:3]] == [False, True, True]
    assert result.tags[-1] == {"geo"}
    assert set(result.skipped) == {14}
    assert "19: note: the card on line 16 ends" in result.output


@pytest.mark.parametrize(
    "image", ["![[a.png#invert]]", "![[a.png#a#b|200]]", "![](a.png?raw=true)"]
)
def test_a_fragment_is_not_part_of_an_image_name(project, import_source, image):
    project.write(PNG, "source/a.png")
    assert import_source(f"Q: q\nA: {image}\n").texts == [("q", "![](media/a.png)")]


@pytest.mark.parametrize(
    "template", ["Q: q\nA: {}\n", "#flashcards\nq::{}\n", "> [!question] q\n> {}\n"]
)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"[$]\frac12[/$] or [$]x[/$]", r"$\frac12$ or $x$"),
        ("[$$]x^2[/$$]", "$$x^2$$"),
        ("[latex]$x$[/latex]", "$x$"),
        ("<anki-mathjax>a &lt; b ::: c</anki-mathjax>", "$a < b ::: c$"),
        ('<anki-mathjax block="true">x<y</anki-mathjax>', "$$x<y$$"),
        ("`[$]` and `[/$]`", "`[$]` and `[/$]`"),
    ],
)
def test_anki_math_delimiters(import_source, template, text, expected):
    assert import_source(template.format(text)).texts == [("q", expected)]


@pytest.mark.parametrize("gap", [" \n", "  \n", "\t\n ", "  "])
@pytest.mark.parametrize(
    ("card", "pattern"),
    [("q::a", ""), ("Q: q\nA: a", ""), ("|q|\n|-|\n|a|", ""), ("q=>a", r"^(\w+)=>(\w+)")],
)
def test_whitespace_before_an_id(project, import_source, card, pattern, gap):
    settings = json.dumps({"settings": {"CUSTOM_REGEXPS": {"Basic": pattern}}})
    project.write(settings, "source/.obsidian/plugins/obsidian-to-anki-plugin/data.json")
    result = import_source(f"{card}{gap}<!--ID: 1700000000000--> \n")
    assert (result.texts, result.skipped) == ([("q", "a")], {})


def test_fences_hide_markers_but_an_unclosed_one_hides_no_card(import_source):
    code = "```py\nx\n\nQ: é\n```"
    result = import_source(
        f"Q: é\nA: {code}\n\nQ: b\nA:\n{code}\n\nQ: c\nA: d\n```\n\nQ: e\nA: f\n"
    )
    assert result.texts == [("é", code), ("b", code), ("c", "d\n```"), ("e", "f")]


@pytest.mark.parametrize(
    "header", ["text\nFront|Back\n-|-", "|Front|Back|\n|-|", "x\n\n\tFront|Back\n-|-"]
)
def test_irregular_table_header(import_source, header):
    assert import_source(f"{header}\nq|a\n").texts == [("q", "a")]
