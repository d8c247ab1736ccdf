"""Cards as Anki's reviewer draws them."""

import shutil
from pathlib import Path

import pytest

from tests.anki.user import make_basic_card, make_deck, make_png

SHIPPED = Path(__file__).parents[2] / "cards"
VARIED = {
    "id": "sum",
    "vary": {"a": "100 to 999"},
    "question": r"What is $\val{a} + 1$?",
    "answer": r"$\val{a + 1}$",
}


def test_every_shipped_card_is_free_of_raw_and_red_math(project, build_and_import, reviewer):
    shutil.copytree(SHIPPED, project.directory / "cards")
    cards = build_and_import()
    assert len(cards) >= 30
    drawn = 0
    for card in cards:
        for side in (reviewer.show_front(card), reviewer.show_back(card)):
            assert side.errors == [], side.text
            assert side.text or side.formulas
            drawn += len(side.formulas)
    assert drawn > len(cards)


@pytest.mark.parametrize(
    "html", [r"\(\zzz\)", r"\(x^\)", r"\({x\)", r"$\alpha$", "{{c1::x}}", '<img src="no.png">']
)
def test_the_reviewer_detects_rendering_errors(reviewer, html):
    assert reviewer.show_html(html).errors


# A cloze, and for each of its cards the front's text and formulas, and then the back's.
CLOZES = {
    r"So {{c1::$e^{x^{2}}$}}.": [("So [...].", [], "So .", ["ex2"])],
    r"{{c1::$\frac{a}{b}$::a ratio}}": [("[a ratio]", [], "", ["ab"])],
    r"{{c1::$a::b$}} and {{c1::`std::vec`}}": [("[...] and [...]", [], "and std::vec", ["a::b"])],
    r"$\sqrt{{c1::2n}} = \alpha{{c2::\frac{a}{b^{2}}}}$": [
        ("", ["[...]=αab2"], "", ["2n=αab2"]),
        ("", ["2n=α[...]"], "", ["2n=αab2"]),
    ],
    r"$x^{{c1::2::n}}$": [("", ["x[n]"], "", ["x2"])],
    r"$x={{c1::2::a number}}$": [("", ["x=[a number]"], "", ["x=2"])],
    r"$\text{5\% of {{c1::a\_\_b::R\&D}}}$": [("", ["5% of [R&D]"], "", ["5% of a__b"])],
    r"$\text{{c1::big::a size}}$": [("", ["[a size]"], "", ["big"])],
    r"~~~{{c1::x}}": [("~~~[...]", [], "~~~x", [])],
    r"$\text{a {{c1::big}} one}$": [("", ["a [...] one"], "", ["a big one"])],
    r"$$\begin{cases} a & {{c1::b<c}} \\ {{c1::d}} & e \end{cases}$$": [
        ("", ["{a[...][...]e"], "", ["{ab<cde"])
    ],
    r"{{c1::A {{c2::$x_{i_{j}}$}} B}}": [
        ("[...]", [], "A B", ["xij"]),
        ("A [...] B", [], "A B", ["xij"]),
    ],
    r"{{c1::$a<b$ & <i::$c>d$ or <b}}": [("[ or <b]", ["c>d"], "& <i", ["a<b"])],
}


def test_cloze_edge_cases(build_and_import, reviewer):
    cards = iter(
        build_and_import(
            make_deck(*({"id": f"n{n}", "cloze": text} for n, text in enumerate(CLOZES)))
        )
    )
    for text, expected in CLOZES.items():
        for sides, card in zip(expected, cards, strict=False):
            front, back = reviewer.show_front(card), reviewer.show_back(card)
            assert front.errors + back.errors == [], text
            assert (*front[:2], *back[:2]) == sides, text
    assert next(cards, None) is None


@pytest.mark.parametrize(
    ("cloze", "filled"),
    [
        ("H{{c1::2}}O", "H2O"),
        ("{{c1::H2O}} + CO2", "H2O + CO2"),
        ("2H2 + O2 -> {{c1::2H2O::a liquid}}", "2H2 + O2 -> 2H2O"),
        ("SO4^{{c1::2-}}", "SO4^{2-}"),
        ("Ca({{c1::OH}}){{c1::2}}", "Ca(OH)2"),
    ],
)
def test_a_cloze_does_not_change_how_mhchem_typesets_a_formula(
    build_and_import, reviewer, cloze, filled
):
    (card,) = build_and_import(make_deck({"id": "a", "cloze": rf"$\ce{{{cloze}}}$"}))
    get_mathml = "document.querySelector('mjx-assistive-mml').innerHTML"
    front = reviewer.show_front(card)
    assert (front.errors, "[" in front.formulas[0]) == ([], True)
    reviewer.show_back(card)
    actual = reviewer.page.evaluate(get_mathml)
    reviewer.show_html(rf"\(\ce{{{filled}}}\)")
    assert actual == reviewer.page.evaluate(get_mathml)
    assert "<msub" in actual


@pytest.mark.parametrize("text", ["שלום, world", "$x+1$ هو عدد", "- שלום\n- עולם\n\nEnglish"])
def test_right_to_left_text_starts_at_the_right(build_and_import, reviewer, text):
    (card,) = build_and_import(make_deck(make_basic_card("rtl", question=text)))
    reviewer.show_front(card)
    styles = reviewer.page.evaluate("""[...document.querySelectorAll(".side > *, mjx-container")]
        .map((element) => getComputedStyle(element)).map((s) => [s.direction, s.textAlign])""")
    assert styles[0] == ["rtl", "start"]
    assert {direction for direction, _ in styles[1:]} <= {"ltr"}


def test_only_the_active_cloze_of_a_formula_is_highlighted(build_and_import, reviewer):
    build_and_import(make_deck({"id": "a", "cloze": "${{c1::a}} + {{c2::b}}$"}))
    cards = build_and_import(make_deck({"id": "a", "cloze": "${{c2::a}} + {{c1::b}}$"}))
    is_plain = """() => [...document.querySelectorAll("mjx-mi")].map((letter) =>
        getComputedStyle(letter).color == getComputedStyle(document.body).color)"""
    for card, expected in zip(cards, ([False, True], [True, False]), strict=True):
        reviewer.show_back(card)
        assert reviewer.page.evaluate(is_plain) == expected


def test_a_long_formula_does_not_widen_a_phones_page(build_and_import, reviewer):
    (card,) = build_and_import(
        make_deck(make_basic_card("long", question="$" + "+".join("abcdefghijklmnopqrstu") + "$"))
    )
    reviewer.page.set_viewport_size({"width": 360, "height": 640})
    reviewer.show_front(card)
    assert reviewer.page.evaluate("document.documentElement.scrollWidth") <= 360
    assert reviewer.page.evaluate("document.querySelector('.side').scrollWidth") > 360


def test_html_special_characters_are_displayed(build_and_import, reviewer):
    question = r"If $a<b$ and $c>d$, is Vec<T> &times; <script>x</script>?"
    answer = r"$\begin{matrix} a &times \end{matrix}$, for $5 or $10, and `\(code\)`"
    (card,) = build_and_import(
        make_deck(make_basic_card("signs", question=question, answer=answer))
    )
    back = reviewer.show_back(card)
    assert back.formulas == ["a<b", "c>d", "atimes"]
    assert "is Vec<T>" in back.text
    assert back.text.endswith(r"<script>x</script>? , for $5 or $10, and \(code\)")
    assert back.errors == []


def test_macros_are_expanded_and_a_comment_ends_with_its_line(build_and_import, reviewer):
    question = "$\\vw \\in \\R$, $\\norm{x}$ and $$a % a remark\n+ b$$"
    (card,) = build_and_import(
        make_deck(make_basic_card("macros", question=question), macros={r"\vw": r"\bm{w}"})
    )
    assert reviewer.show_front(card)[1:] == (["w∈R", "‖x‖", "a+b"], [])


def test_text_and_images_are_readable_in_light_and_dark_mode(project, build_and_import, reviewer):
    project.write(make_png(0), "cards/dot.png")
    (card,) = build_and_import(make_deck(make_basic_card("look", question="$x$ ![a dot](dot.png)")))
    lightness = """([selector, property]) => Number(
        getComputedStyle(document.querySelector(selector))[property].match(/\\d+/)[0])"""
    for night in (False, True):
        assert reviewer.show_front(card, night=night).errors == []
        text_color = reviewer.page.evaluate(lightness, ["mjx-container", "color"])
        paper = reviewer.page.evaluate(lightness, ["body", "backgroundColor"])
        assert (text_color - paper if night else paper - text_color) > 150
        assert reviewer.page.evaluate(lightness, ["img", "backgroundColor"]) == 255


def get_question_number(side):
    return int(side.formulas[0].removesuffix("+1"))


@pytest.mark.parametrize("reloads", [False, True])
def test_a_varied_card_keeps_its_variant_for_a_review_and_then_changes(
    build_and_import, reviewer, reloads
):
    (card,) = build_and_import(make_deck(VARIED))
    numbers = []
    for _ in range(4):
        front = reviewer.show_front(card)
        if reloads:  # as AnkiDroid does
            reviewer.page.reload()
        back = reviewer.show_back(card)
        numbers.append(get_question_number(front))
        assert back.formulas == [*front.formulas, str(numbers[-1] + 1)]
        assert front.errors + back.errors == []
    assert len(set(numbers)) > 1


def test_a_varied_cards_sides_agree_without_storage(build_and_import, reviewer):
    (card,) = build_and_import(make_deck(VARIED))
    reviewer.page.evaluate("() => { Storage.prototype.getItem = () => { throw Error(); }; }")
    number = get_question_number(reviewer.show_front(card))
    assert reviewer.show_back(card).formulas == [f"{number}+1", str(number + 1)]


def test_without_scripts_a_varied_card_shows_the_variant_that_was_previewed(
    project, build_and_import, new_page
):
    (card,) = build_and_import(make_deck(VARIED))
    project.run("preview")
    page = new_page(java_script_enabled=False)
    page.goto((project.directory / "preview.html").as_uri())
    number = int(page.locator(".side mn").first.text_content())
    page.set_content(card.answer())
    shown = " ".join(page.inner_text("body").split())
    assert shown == rf"What is \({number} + 1\)? \({number + 1}\)"
