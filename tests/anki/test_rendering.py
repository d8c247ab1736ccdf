"""What Anki shows of a card."""

import html
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.anki.markup import render_field_html
from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field
from flashgen.tex.macros import BUILT_IN_MACROS
from tests.anki.user import WAV, extract_side, make_basic_card, make_deck, make_png

QUESTIONS = {
    "underscores in math": ("${a}_{1}+{b}_{2}$", r"\({a}_{1}+{b}_{2}\)"),
    "backslashes in math": (r"$\{1,2\}$, $5\%$", r"\(\{1,2\}\), \(5\%\)"),
    "angle brackets in math": ("$0<p$ and $q>1$", r"\(0&lt;p\) and \(q&gt;1\)"),
    "ampersand in math": (
        r"$$\begin{matrix}a&times\end{matrix}$$",
        r"\[\begin{matrix}a&amp;times\end{matrix}\]",
    ),
    "literal dollars": (r"Win \$3 or lose \$2", "Win $3 or lose $2"),
    "dollars in code": ("`df$x + df$y`", "<code>df$x + df$y</code>"),
    "dollar math": ("$x^2$", r"\(x^2\)"),
    "own macro": (r"$\vw^d$", r"\(\mathbf{w}^d\)"),
    "common macro": (r"$\R^d$", r"\(\mathbb{R}^d\)"),
    "tags as text": ("Vec<T> <script>x</script>", "Vec&lt;T&gt; &lt;script&gt;x&lt;/script&gt;"),
    "plain tags": ("H<sub>2</sub>O<br>ice", "H<sub>2</sub>O<br>ice"),
    "tag with attribute": ("<b onclick=x>a", "&lt;b onclick=x&gt;a"),
    "web link": ("[a](https://example.com/?a&b)", '<a href="https://example.com/?a&amp;b">a</a>'),
    "script link": ("[a](javascript:x)", "[a](javascript:x)"),
    "remote image": ("![a](https://example.com/a)", '<a href="https://example.com/a">a</a>'),
    "list under text": (
        "Two:\n- $a$\n- b",
        "<p>Two:</p>\n<ul>\n<li>\\(a\\)</li>\n<li>b</li>\n</ul>",
    ),
    "display under text": ("So\n$$\na\n- b\n$$", "So\n\\[\na\n- b\n\\]"),
    "indented math": ("So\n\n    $a$", "<p>So</p>\n\\(a\\)"),
    "CJK": ("什么是**向量**$v$？", r"什么是<strong>向量</strong>\(v\)？"),
    "field names": ("{{Back}}", "{{Back}}"),
}


def test_text_is_shown_as_typed(build_and_import, anki_user):
    cards = [make_basic_card(name, question=typed) for name, (typed, _) in QUESTIONS.items()]
    build_and_import(make_deck(*cards, macros={r"\vw": r"\mathbf{w}"}))
    shown = dict(
        zip(
            QUESTIONS,
            (extract_side(card.question()) for card in anki_user.find_cards()),
            strict=True,
        )
    )
    assert shown == {name: expected for name, (_, expected) in QUESTIONS.items()}


# The text, the front of its first card, and the back.
CLOZES = [
    ("{{c1::$e^{x^{2}}$}}", "[...]", r"\(e^{x^{2} }\)"),
    ("$E={{c1::mc^2}}$", r"\(E={\class{gap1}{ [...] } }\)", r"\(E={\class{gap1}{ mc^2 } }\)"),
    (
        r"$\sqrt{{c1::x^{2}::power}}$",
        r"\(\sqrt{\class{gap1}{ [\text{power} ] } }\)",
        r"\(\sqrt{\class{gap1}{ x^{2} } }\)",
    ),
    (r"$\text{a {{c1::b}} c}$", r"\(\text{a [...] c}\)", r"\(\text{a b c}\)"),
    ("{{c1::$a::b$}}", "[...]", r"\(a::b\)"),
    ("{{c1::`std::map`::a type}}", "[a type]", "<code>std::map</code>"),
    ("{{c1::the set {a, {b}}}}.", "[...].", "the set {a, {b}}."),
    ("{{{c1::a}}}", "{[...]}", "{a}"),
    ("{{c2::a {{c1::b}} c}}", "a [...] c", "a b c"),
    ("{{c1::$x$ {{c2::$y^{z}$}}::$h$}}", r"[\(h\)]", r"\(x\) \(y^{z}\)"),
    (r"{{c1::a}} {\{c2::b}}", "[...] {{c2::b}}", "a {{c2::b}}"),
    ("**{{c1::a}}**", "<strong>[...]</strong>", "<strong>a</strong>"),
    ("{{c1::a::sound:b}}", "[sound:b]", "a"),
]


def test_clozes_hide_exactly_their_text(build_and_import, anki_user):
    build_and_import(
        make_deck(*({"id": f"n{n}", "cloze": case[0]} for n, case in enumerate(CLOZES)))
    )
    first_fields = anki_user.find_cards("card:1")
    shown = [
        [html.unescape(extract_side(s)) for s in (c.question(), c.answer())] for c in first_fields
    ]
    assert shown == [list(case[1:]) for case in CLOZES]
    assert len(anki_user.find_cards()) == len(CLOZES) + 2
    assert not anki_user.col.get_empty_cards().notes
    assert anki_user.col.fix_integrity()[1]
    assert len(anki_user.find_cards()) == len(CLOZES) + 2


def test_a_cloze_in_highlighted_code(build_and_import, anki_user):
    build_and_import(make_deck({"id": "a", "cloze": "```python\nif x < {{c1::3}}: pass\n```"}))
    assert '<span class="keyword">if</span> x &lt; {{c1::3}}:' in anki_user.find_note()["Text"]


@pytest.mark.parametrize("fence", ["", "no-such-language", '{"><b>}', 'none title="a b"'])
def test_code_in_no_known_language_is_plain(build_and_import, anki_user, fence):
    build_and_import(make_deck(make_basic_card("a", question=f"```{fence}\nif a < b\n```")))
    assert anki_user.find_note()["Front"] == "<pre><code>if a &lt; b\n</code></pre>"


def test_a_table_keeps_the_bars_of_its_math(build_and_import, anki_user):
    build_and_import(
        make_deck(make_basic_card("a", question="Norms:\n| a | b |\n|---|---|\n| $|x|$ | 2 |"))
    )
    assert r"<td>\(|x|\)</td><td>2</td>" in anki_user.find_note()["Front"]


def test_ankis_own_markup_stays_text(build_and_import, anki_user):
    typed = "[anki:tts lang=en]a[/anki:tts] [latex]b[/latex] [$]c[/$] [[type:Back]] [sound:d.mp3]"
    build_and_import(make_deck(make_basic_card("a", question=f"`{typed}`")))
    card = anki_user.find_card()
    assert html.unescape(extract_side(card.question())) == f"<code>{typed}</code>"
    assert not card.question_av_tags()
    assert "[[type:" not in card.question()


def test_prose_never_opens_a_formula(build_and_import, anki_user):
    build_and_import(make_deck(make_basic_card("a", question=r"Type \\(x\\) or `\[y\]`")))
    assert not re.search(r"\\[(\[]", anki_user.find_note()["Front"])
    assert extract_side(anki_user.find_card().question()) == r"Type \(x\) or <code>\[y\]</code>"


def test_a_control_character_is_never_built(project):
    project.write('- {id: a, question: "a\\x1fb\\x01", answer: b}')
    assert project.run("build").exit_code == 1
    assert not Path("decks").exists()


def test_reverse_and_extra(build_and_import, anki_user):
    build_and_import(make_deck(make_basic_card("a", reverse=True, extra="More")))
    assert [extract_side(card.question()) for card in anki_user.find_cards()] == [
        "Ask a",
        "Tell a",
    ]
    assert [extract_side(card.answer()).split() for card in anki_user.find_cards()] == [
        ["Ask", "a", "Tell", "a", "More"],
        ["Tell", "a", "Ask", "a", "More"],
    ]


def test_tags_with_spaces_and_in_chinese(build_and_import, anki_user):
    build_and_import(
        make_deck(
            make_basic_card("a", tags=["linear algebra", "#线性代数", "ml笔记", "a\u3000b"]),
            tags=["x::y"],
        )
    )
    assert set(anki_user.find_note().tags) == {
        "linear-algebra",
        "线性代数",
        "ml笔记",
        "a-b",
        "x::y",
    }


def test_images_with_one_name_get_distinct_content_based_names(
    project, build_and_import, anki_user
):
    def list_images():
        names = [re.search('src="(.*?)"', note["Front"])[1] for note in anki_user.find_notes()]
        return [Path(anki_user.col.media.dir(), name).read_bytes() for name in names]

    project.write(make_png(1), "cards/w1/plot.png")
    project.write(make_png(2), "cards/w2/plot.png")
    build_and_import(
        make_deck(
            *(make_basic_card(w, question=f'![a "plot"]({w}/plot.png)') for w in ("w1", "w2"))
        )
    )
    assert list_images() == [make_png(1), make_png(2)]
    project.write(make_png(3), "cards/w2/plot.png")
    assert build_and_import().counts == (0, 1)
    assert list_images() == [make_png(1), make_png(3)]


def test_a_sound_plays_on_its_own_side_only(project, build_and_import, anki_user):
    project.write(WAV, "cards/a b.wav")
    build_and_import(make_deck(make_basic_card("a", question="Hear [sound:a b.wav]")))
    (sound,) = anki_user.find_card().question_av_tags()
    assert Path(anki_user.col.media.dir(), sound.filename).read_bytes() == WAV
    assert not anki_user.find_card().answer_av_tags()


@pytest.mark.parametrize("target", ["missing.png", "notes.png"])
def test_only_real_media_is_packed(project, target):
    project.write("private", "cards/notes.png")
    project.write(make_deck(make_basic_card("a", question=f"![]({target})")))
    result = project.run("build")
    assert (result.exit_code, "bad-media" in result.output) == (1, True)
    assert not Path("decks").exists()


_PIECES = [
    *"<>&\"'[](){}*_`$\\:!|#- \n", "\n\n", "    ", "```", "python\n", "a", "<b>", "</b>", "<br>",
    "<img src=x>", "<script>", "](https://example.com", "](javascript:x)", "![", "{{c1::", "}}",
    "::", "$x$", "sound:", "&#91;", "&lbrack;", "\ue0000\ue001", ' "t")',
]  # fmt: skip
_OUR_TAG = re.compile(
    r"</?(?:p|b|br|em|strong|ul|li|h\d|pre|code|a|blockquote|div|span|table|thead|tbody|tr|th|td)"
    r'(?: class="[a-z]+"| style="text-align: \w+"| href="https://[^"<>]*")?>|<[bh]r />'
)


@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join), st.booleans())
def test_no_text_becomes_live_markup(text, is_cloze):
    parts = parse_field(SourceText(text, 1, 1), BUILT_IN_MACROS, [], clozes=is_cloze).parts
    field = render_field_html(parts, {}, is_cloze_note=is_cloze)
    assert "<" not in _OUR_TAG.sub("", field)
    assert "[sound:" not in field
    if is_cloze:
        assert field.count("{{c1::") == field.count("}}")
