import re
from html import unescape

import pytest

from tests.anki.user import make_basic_card, make_deck, make_png


@pytest.fixture
def preview_articles(project):
    def preview_articles(text=None, exit_code=0):
        if text is not None:
            project.write(text)
        result = project.run("preview")
        assert result.exit_code == exit_code, result.output
        page = (project.directory / "preview.html").read_text("utf-8")
        return re.findall(r"(?s)<article [^>]*>(.*?)</article>", page)

    return preview_articles


def extract_text(html):
    return unescape(re.sub("<[^>]*>", "", html))


def test_it_writes_only_the_page_it_is_asked_for(project):
    path = project.write("- {question: Why?, answer: Because.}", "elsewhere.yaml")
    before = path.read_bytes()
    result = project.run("preview", path, "-o", "site/index.html")
    assert result.exit_code == 0
    assert "Because." in (project.directory / "site/index.html").read_text("utf-8")
    assert sorted(file.name for file in project.directory.iterdir()) == ["elsewhere.yaml", "site"]
    assert path.read_bytes() == before


def test_it_never_writes_over_a_card_file(project):
    path = project.write(make_deck(make_basic_card("a")))
    result = project.run("preview", "-o", path)
    assert result.exit_code == 2
    assert "must end in .html" in result.output
    assert path.read_bytes() == make_deck(make_basic_card("a"))


def test_no_cards_is_an_error_and_leaves_no_page(project):
    (project.directory / "cards").mkdir()
    result = project.run("preview")
    assert (result.exit_code, "found no cards" in result.output) == (1, True)
    assert not (project.directory / "preview.html").exists()


def test_each_mistake_is_shown_on_its_own_card(preview_articles):
    malformed, valid, first, truncated, second = preview_articles(
        """
        - {id: sound, question: A, answer: B}
        - {id: twice, question: C, anser: D}
        - no card at all
        - id: cut
          question: E
          answer: "$\\frac{1}{2}$"
          answer: F
        - {id: twice, question: G, answer: H}
        """,
        exit_code=1,
    )
    assert "line 3, bad-value" in malformed
    assert "<footer>" not in valid
    assert "unknown-key" in first
    assert "duplicate-id" not in first
    assert "repeated-key" in truncated
    assert "duplicate-id" in second


def test_a_file_that_is_no_yaml_does_not_hide_the_others(project, preview_articles):
    project.write("cards: [", "cards/broken.yaml")
    broken, sound = preview_articles(make_deck(make_basic_card("a")), exit_code=1)
    assert "bad-yaml" in broken
    assert "Tell a" in sound


def test_each_card_of_a_note_is_shown_front_and_back(preview_articles):
    cloze = {"cloze": r"{{c1::A::hint}} $x^{{c2::2}} \text{ {{c2::b}}}$", "extra": "More"}
    both_ways, clozes = preview_articles(make_deck(make_basic_card("a", reverse=True), cloze))
    sides = r'<div class="side(?: extra)?">(.*?)</div>'
    assert re.findall(sides, both_ways) == ["Ask a", "Tell a", "Tell a", "Ask a"]
    assert ["".join(extract_text(side).split()) for side in re.findall(sides, clozes)] == [
        "[hint]x2b", "Ax2b", "More", "Ax[…][...]", "Ax2b", "More",
    ]  # fmt: skip


def test_a_note_with_many_clozes_is_truncated_with_a_notice(preview_articles):
    (article,) = preview_articles(
        make_deck({"cloze": " ".join(f"{{{{c{n}::w}}}}" for n in range(1, 31))})
    )
    assert article.count('class="sides"') == 20
    assert "And 10 more clozes." in article


def test_a_changed_picture_is_not_served_from_the_cache(project, preview_articles):
    project.write(make_png(1), "cards/dot.png")
    first = preview_articles(make_deck(make_basic_card("a", answer="![dot](dot.png)")))
    assert 'src="data:image/png;base64,' in first[0]
    assert preview_articles() == first
    project.write(make_png(2), "cards/dot.png")
    assert preview_articles() != first


def test_a_varied_card_shows_the_variant_that_is_wrong(preview_articles):
    card = {"vary": {"a": "1 to 9"}, "question": "Q", "answer": r"$\val{a} < 9$"}
    (article,) = preview_articles(make_deck(card), exit_code=1)
    assert extract_text(re.search("<math>.*?</math>", article)[0]) == "9<9"
    assert '<mrow class="claim wrong"><mn>9</mn></mrow>' in article


def test_a_varied_card_that_cannot_be_drawn_is_shown_as_typed(preview_articles):
    card = {"vary": {"a": "nonsense to"}, "question": "Q", "answer": r"$\val{a}$"}
    (article,) = preview_articles(make_deck(card), exit_code=1)
    assert r"\val{a}" in article
    assert "bad-vary" in article


def test_each_claim_is_listed_with_its_verdict_and_reason(project, preview_articles):
    answer = r"$1+1=2$, $2 \cdot 3 = 7$, 48/2 = 24 and $\oint_C f = 3 + 1$"
    (article,) = preview_articles(
        make_deck(make_basic_card("a", answer=answer, verify=["2^3 = 8"])), exit_code=1
    )
    claims = project.check()["claims"]
    assert {claim["verdict"] for claim in claims} == {"holds", "wrong", "unchecked"}
    listed = re.findall(r'<p class="verdict (\w+)">.*?"reason">(.*?)</span>', article)
    assert sorted((verdict, extract_text(reason)) for verdict, reason in listed) == sorted(
        (claim["verdict"], claim["reason"].replace("`", "")) for claim in claims
    )


def test_an_answer_that_was_not_compared_is_marked_and_explained(project):
    project.write("- {question: How many are $2+3$ pairs?, answer: Quite a few}")
    project.run("preview", "-o", "page.html")
    html = (project.directory / "page.html").read_text()
    assert '<span class="claim unchecked">Quite a few</span>' in html
    assert "not compared with the question. A <code>verify</code>" in html
    assert r"\text{the answer}" not in html
