import os
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect

import flashgen
from flashgen.core.files import write_atomic
from tests.anki.user import make_png

DECK = "".join(f"- question: Question {number}\n  answer: Answer\n" for number in range(200))
expect.set_options(timeout=15_000)


@pytest.fixture
def port(project):
    """Runs `preview --watch`, and expects Ctrl-C to end it quietly."""
    project.write(DECK)
    with subprocess.Popen(
        [sys.executable, "-m", "flashgen", "preview", "--watch"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"PYTHONPATH": str(Path(flashgen.__file__).parents[1])},
    ) as process:
        try:
            matches = (re.search(r"http://127\.0\.0\.1:(\d+)/", line) for line in process.stdout)
            yield int(next(filter(None, matches))[1])
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=10)[0]
            assert process.returncode == 0
        finally:
            process.kill()


@pytest.fixture
def page(new_page, port):
    page = new_page()
    page.context.set_offline(False)
    page.goto(f"http://127.0.0.1:{port}/")
    return page


def save_deck(project, text):
    write_atomic(project.directory / "cards/deck.yaml", text.encode())


def test_the_view_survives_edits_and_syntax_errors(project, page):
    page.click("#night")
    page.fill("#search", "question")
    card = page.locator('article[data-text*="Question 120 "]')
    while not card.is_visible():
        page.mouse.wheel(0, 20_000)
    card.evaluate("card => card.scrollIntoView()")
    top = card.bounding_box()["y"]
    for text, summary in [
        ("- {question: First question, answer: A}\n" + DECK, "201 cards"),
        ("cards: [", "0 cards"),
        (DECK, "200 cards"),
    ]:
        save_deck(project, text)
        expect(page.locator("#top p")).to_have_text(re.compile(f"^{summary}"))
        page.wait_for_load_state()
        expect(page.locator("#search")).to_have_value("question")
        expect(page.locator("#night")).to_have_attribute("aria-pressed", "true")
        if summary != "0 cards":
            assert card.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_it_follows_new_files_media_and_a_replaced_directory(project, page):
    project.write("- {question: 'See ![](a.png)', answer: $1+1=3$, draft: true}", "cards/a/b.yaml")
    expect(page.locator("article.shown", has_text="there is no file")).to_contain_text("draft")
    project.write(make_png(1), "cards/a/a.png")
    expect(page.locator("article img")).to_have_count(1)
    source = page.locator("article img").get_attribute("src")
    project.write(make_png(200), "cards/a/a.png")
    expect(page.locator("article img")).not_to_have_attribute("src", source)
    (project.directory / "cards").rename("old")
    page.wait_for_timeout(500)
    project.write("- {question: Replaced, answer: B}")
    expect(page.locator("#top p")).to_have_text(re.compile("^1 card,"))
    assert "Replaced" in (project.directory / "preview.html").read_text("utf-8")


def test_it_serves_only_the_page_and_only_under_a_loopback_name(project, port):
    def get_status(path, host):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", path, headers={"Host": host})
        with connection.getresponse() as response:
            assert (b"Question 1" in response.read()) == (response.status == 200)
            return response.status

    assert get_status("/", f"localhost:{port}") == 200
    for host in ("", f"example.test:{port}", "localhost.example.test"):
        assert get_status("/", host) == 403
    for path in ("/cards/deck.yaml", "/../cards/deck.yaml", "/preview.html"):
        assert get_status(path, "127.0.0.1") == 404
    result = project.run("preview", "--watch", "--port", port)
    assert (result.exit_code, "Choose another with --port" in result.output) == (2, True)
