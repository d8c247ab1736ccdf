"""The preview page, opened from disk as its reader would open it."""

import pytest

from tests.anki.user import WAV, make_basic_card, make_deck, make_png

VERDICTS = make_deck(
    make_basic_card("right", question="Café sum", answer="$1 + 1 = 2$", tags=["easy"]),
    make_basic_card("sum-wrong", question="Another sum", answer="$2 + 2 = 5$"),
    make_basic_card("typo", answer=r"$\alpah$"),
    make_basic_card("words"),
)


@pytest.fixture
def open_preview(project, new_page):
    def open_preview(text, **options):
        project.write(text)
        project.run("preview")
        page = new_page(**options)
        page.requests = []
        page.on("request", lambda request: page.requests.append(request.url))
        page.goto((project.directory / "preview.html").as_uri())
        return page

    return open_preview


def get_visible_cards(page):
    return page.locator("article:visible > header b").all_text_contents()


def build_large_deck(count, **keys):
    return make_deck(*(make_basic_card(f"n{number}", **keys) for number in range(count)))


def test_the_page_fetches_nothing_and_runs_no_cards_script(project, open_preview):
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><script>top.ran = 1</script></svg>'
    project.write(svg, "cards/script.svg")
    tag = "</noscript></script><script>window.ran=1</script><img src=x onerror=window.ran=1>"
    text = (
        f'"> {tag} ![x](https://example.test/x.png) ![s](script.svg) [a](javascript:window.ran=1) '
        rf'$\text{{{tag}}}$ $\href{{javascript:window.ran=1}}{{x}}$ $\color{{" onclick="a}} x$'
    )
    cards = [
        make_basic_card(f'"{tag}{n}', question=text, tags=[tag], **{tag: "x"}) for n in range(52)
    ]
    page = open_preview(make_deck(*cards, name=f"</title>{tag}"), bypass_csp=True)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("article:visible").count() == 52
    assert tag in page.locator(".side").last.locator("xpath=ancestor::article").text_content()
    assert page.evaluate("window.ran") is None
    assert page.locator("script").count() == 1
    assert page.locator("[onclick], [onerror], [href^=javascript]").count() == 0
    assert [url for url in page.requests if not url.startswith("data:")] == [page.url]


def test_the_filter_matches_text_and_verdict(open_preview):
    page = open_preview(VERDICTS)
    assert get_visible_cards(page) == ["right", "sum-wrong", "typo", "words"]
    for words, expected in [("SUM", ["right", "sum-wrong"]), ("easy cafe", ["right"]), ("zzz", [])]:
        page.fill("#search", words)
        assert get_visible_cards(page) == expected
    assert page.inner_text("#count") == "0 of 4"
    page.fill("#search", "")
    for label, expected in [("Holds", ["right"]), ("Problems", ["typo"]), ("Wrong", ["sum-wrong"])]:
        page.locator("label", has_text=label).click()
        assert get_visible_cards(page) == expected
    page.fill("#search", "café")
    assert get_visible_cards(page) == []


def test_a_wrong_claim_is_marked_inline_with_the_correct_value(open_preview):
    page = open_preview(VERDICTS)
    assert page.locator(".claim.wrong").all_text_contents() == ["5"]
    assert page.locator(".claim.holds").all_text_contents() == ["2"]
    assert "4" in page.inner_text(".verdict.wrong .reason")


def test_a_long_deck_is_unpacked_as_the_reader_scrolls_or_filters(open_preview):
    page = open_preview(build_large_deck(300))
    assert page.locator(".sides").count() < 120
    page.fill("#search", "n299")
    assert get_visible_cards(page) == ["n299"]
    page.fill("#search", "")
    page.wait_for_function(
        "() => (scrollTo(0, 1e9), document.querySelectorAll('article.shown').length === 300)"
    )
    assert page.locator(".sides").count() == 300


def test_without_scripts_every_card_is_there(open_preview):
    page = open_preview(build_large_deck(60), java_script_enabled=False)
    assert page.locator(".back:visible").count() == 60


def test_a_picture_is_stored_once_and_shows_on_every_card(project, open_preview):
    project.write(make_png(9), "cards/dot.png")
    project.write(WAV, "cards/beep.wav")
    plain = [make_basic_card(f"n{number}") for number in range(200)]
    media = "![dot](dot.png) [sound:beep.wav]"
    page = open_preview(
        make_deck(
            *plain, make_basic_card("first", answer=media), make_basic_card("second", answer=media)
        )
    )
    assert (project.directory / "preview.html").read_text("utf-8").count(";base64,") == 2
    page.fill("#search", "second")
    page.wait_for_function("() => document.querySelector('.shown img').naturalWidth === 1")
    assert page.get_attribute(".shown audio", "src").startswith("data:audio/wav;base64,UklGR")


def test_answers_can_be_hidden_and_revealed_one_by_one(open_preview):
    page = open_preview(VERDICTS)
    page.get_by_text("Hide answers").click()
    assert page.locator(".back:visible, footer:visible").count() == 0
    page.get_by_text("Show answer").last.click()
    assert page.locator(".back:visible").all_text_contents() == ["Tell words"]


def test_the_page_uses_the_system_theme_until_overridden(open_preview):
    page = open_preview(VERDICTS, color_scheme="dark")
    red = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(red) < 60
    page.get_by_text("Dark").click()
    assert page.evaluate(red) > 200


def test_nothing_widens_the_page_on_a_phone(open_preview):
    long = "+".join(["x_i"] * 80)
    text = f"${long}$ $${long}$$ {'w' * 200}\n\n```\n{'code ' * 50}\n```"
    card = make_basic_card("i" * 100, answer=text, tags=["t" * 100])
    page = open_preview(make_deck(card, name="D" * 100), viewport={"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_tables_of_math_are_laid_out_as_tex_would(open_preview):
    aligned = r"\begin{aligned} a+b+c &= 1 \\ d &= 2+3+4 \end{aligned}"
    page = open_preview(
        make_deck(make_basic_card("rows", question=f"$${aligned}$$", answer=r"$\boxed{x}$"))
    )
    first, second = (sign.bounding_box() for sign in page.locator(".side mo:text-is('=')").all())
    c, d = (page.locator(f".side mi:text-is('{name}')").bounding_box() for name in "cd")
    assert first["x"] == pytest.approx(second["x"], abs=1)
    assert first["y"] < second["y"]
    assert c["x"] == pytest.approx(d["x"], abs=4)
    border = "box => getComputedStyle(box).borderTopWidth"
    assert page.locator(".side .boxed").evaluate(border) == "1px"
