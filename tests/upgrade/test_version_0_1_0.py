"""A collection that flashgen 0.1.0 imported, built twice and studied. Never regenerate it."""

import json
import shutil
from pathlib import Path

import pytest

from tests.anki.user import AnkiUser

FIXTURE_DIRECTORY = Path(__file__).with_name("version_0_1_0")


@pytest.fixture(autouse=True)
def old_collection(project, home):
    shutil.copytree(FIXTURE_DIRECTORY, Path(), dirs_exist_ok=True)
    shutil.copytree(FIXTURE_DIRECTORY / "home", home, dirs_exist_ok=True)


def read_tree(directory):
    paths = filter(Path.is_file, directory.rglob("*"))
    return {path.relative_to(directory): path.read_bytes() for path in paths}


def test_the_cards_pass(project):
    report = project.check()
    assert (report["findings"], report["summary"]["cards"]) == ([], 12)
    assert report["summary"]["holds"] >= 6


def test_the_first_build_changes_neither_the_cards_nor_the_lock(project):
    result = project.run("build")
    assert (result.exit_code, "Removed" in result.output) == (0, False)
    assert read_tree(Path("cards")) == read_tree(FIXTURE_DIRECTORY / "cards")


def test_the_first_build_updates_no_note_in_anki(project, tmp_path_factory):
    anki_user = AnkiUser(tmp_path_factory.mktemp("anki"))
    assert anki_user.import_packages(*Path("decks").iterdir()) == (12, 0)
    anki_user.review()
    history = anki_user.get_history()
    assert project.run("build").exit_code == 0
    assert anki_user.import_packages(*Path("decks").iterdir()) == (0, 0)
    assert (anki_user.get_history(), len(anki_user.find_cards())) == (history, 15)
    anki_user.col.close()


def test_an_earlier_removal_is_still_known(project):
    assert "c5b7637445b804acb" in project.run("build", "--all-removed").stdout


def test_the_history_belongs_to_the_same_cards(project):
    result = project.run("stats", "--output-format", "json")
    statistics = json.loads(result.stdout)
    assert result.stderr == ""
    assert [statistics[key] for key in ("cards", "new", "reviews")] == [15, 10, 4]
    assert [card["card"] for card in statistics["suspended_cards"]] == ["half-drill"]


def test_the_settings_survive_a_save(project, home):
    assert project.run("quiz", "--day-starts", "5", "--save").exit_code == 0
    lines = (home / "settings.toml").read_text().splitlines()
    assert {"new = 15", "retention = 0.85", "typing = false"} < set(lines)


def test_importing_the_source_again_adds_nothing(project):
    result = project.run("import", "facts.csv", "--deck", "Upgrade::Facts")
    assert "Imported 0 new cards; 2 already there" in result.output
    assert read_tree(Path("cards")) == read_tree(FIXTURE_DIRECTORY / "cards")
