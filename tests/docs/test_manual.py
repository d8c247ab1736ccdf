"""The manual's examples, run."""

import re
from pathlib import Path

import click
import pytest

from flashgen.cli import main
from flashgen.core.diagnostic import RULES, Rule
from tests.checker.checking import list_card_verdicts

ROOT = Path(__file__).parents[2]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}
CHECKING = PAGES[ROOT / "docs" / "checking.md"]
DECKS = [
    pytest.param(block, id=f"{path.stem}-{number}")
    for path, text in sorted(PAGES.items())
    for number, block in enumerate(re.findall(r"(?ms)^```yaml\n(.*?)^```", text))
    if re.search(r"(?m)^cards:", block) and path.name not in ("README.md", "tutorial.md")
]


@pytest.mark.parametrize("deck", DECKS)
def test_a_deck_in_the_manual_passes(project, deck):
    for image in re.findall(r"!\[.*?\]\((.*?\.png)\)", deck):
        project.write(b"\x89PNG\r\n\x1a\n", f"cards/{image}")
    assert project.check(deck)["findings"] == []


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    re.findall(r"\| (?:`([^`]*)` → )?`([^`]*)` \| (holds|wrong|unchecked) \|", CHECKING),
)
def test_a_row_of_the_checking_page_gets_its_verdict(question, answer, verdict):
    actual_verdicts = list_card_verdicts(answer, question or "Recall.")
    assert max(actual_verdicts, key=["holds", "unchecked", "wrong"].index) == verdict


def test_the_readme_shows_what_check_prints(project):
    deck, output = re.search(
        r"(?s)```yaml\n(.*?)```.*?```\n(.*?)```", PAGES[ROOT / "README.md"]
    ).groups()
    project.write(deck, "cards/week-01.yaml")
    assert project.run("check").stdout.replace("\\week", "/week") == output.removeprefix(
        "$ flashgen check\n"
    )


def test_every_rule_is_described_as_it_is():
    described = {
        name: Rule(severity, can_be_ignored == "yes")
        for names, severity, can_be_ignored in re.findall(
            r"\| (`.*`) \| (error|warning) \| (\w+) \|", "".join(PAGES.values())
        )
        for name in re.findall(r"`(.*?)`", names)
    }
    assert described == RULES


@pytest.mark.parametrize("name", main.list_commands(None))
def test_every_option_is_in_the_manual(name):
    manual = "".join(
        text
        for path, text in PAGES.items()
        if f"flashgen {name}" in text and path.stem != "reference"
    )
    parameters = main.get_command(None, name).params
    options = [it.opts for it in parameters if isinstance(it, click.Option) and not it.hidden]
    assert f"flashgen {name}" in manual
    mentioned = {*re.findall(r"(?<![\w-])--?[a-z][\w-]*", manual)}
    mentioned |= {f"--{setting}" for setting in re.findall(r"`([\w-]+)`", manual)}
    assert [spellings for spellings in options if mentioned.isdisjoint(spellings)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_has_a_target(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", PAGES[page])
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = (page.parent / target).resolve() if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", PAGES[path])
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
