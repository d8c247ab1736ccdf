import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.browser.reviewer import Reviewer

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


def skip_or_fail(reason):
    if os.environ.get("FLASHGEN_REQUIRE_BROWSER") == "1":
        pytest.fail(f"{reason}, and FLASHGEN_REQUIRE_BROWSER=1 requires the browser tests")
    pytest.skip(f"{reason}, so the browser tests were not run")


@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        skip_or_fail("there is no `chromium` on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def anki_web():
    """The directory of the reviewer's scripts. Importing `aqt` itself would need Qt."""
    spec = find_spec("_aqt")
    if spec is None:
        skip_or_fail("Anki's scripts are not installed (`pip install --no-deps aqt`)")
    return Path(spec.submodule_search_locations[0], "data", "web")


@pytest.fixture
def new_page(browser):
    """Makes offline pages, and fails the test if a script on one of them does."""
    contexts, errors = [], []

    def new_page(**options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def reviewer(new_page, anki_web, anki_user):
    return Reviewer(new_page(), anki_web, anki_user.col)


@pytest.fixture
def build_and_import(project, anki_user):
    """Build the project, after writing `text` as its deck. Return the cards that Anki imports."""

    def build_and_import(text=None):
        if text is not None:
            project.write(text)
        result = project.run("build")
        assert result.exit_code == 0, result.output
        anki_user.import_packages(*sorted(project.directory.glob("decks/*.apkg")))
        return anki_user.find_cards()

    return build_and_import
