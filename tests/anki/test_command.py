"""`flashgen build`: its options, its files, and building part of a collection."""

import json
import unicodedata
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.anki.layout import get_deck_key, make_package_name
from tests.anki.user import extract_searches, extract_side, make_basic_card, make_deck


def read_all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_one_package_for_each_top_level_deck(project, run_build):
    for number, name in enumerate(["A::x", "a::y", "C++", "C#", "I/O", "I:O", "..", "nul"]):
        project.write(make_deck(make_basic_card(f"n{number}"), name=name), f"cards/{number}.yaml")
    assert "A.apkg (2 notes, 2 cards)" in run_build()
    names = {path.name.partition("~")[0] for path in Path("decks").iterdir()}
    assert names == {"A.apkg", "C++.apkg", "C#.apkg", "I_O", "_", "_nul"}
    assert len(list(Path("decks").iterdir())) == 7


_NAMES = st.text('aA/\\:*?"<>|. _~é\u0301线', min_size=1) | st.text(min_size=1, max_size=200)


@given(_NAMES, _NAMES)
def test_file_names_are_safe_and_distinct(first, second):
    name = make_package_name(first)
    assert PureWindowsPath(name).name == name
    assert not set(name) & set('/\\:*?"<>|\0') and name[0] not in ".- "
    assert len(name.encode()) < 240
    if get_deck_key(first) != get_deck_key(second):
        folded = {
            unicodedata.normalize("NFD", make_package_name(n)).casefold() for n in (first, second)
        }
        assert len(folded) == 2


def test_all_in_one_package_in_the_order_of_numbered_files(project, run_build, anki_user):
    for import_week in (10, 2, 1):
        cards = make_basic_card(f"{import_week}z"), make_basic_card(f"{import_week}a")
        project.write(
            make_deck(*cards, name="Default" if import_week < 10 else "B"),
            f"cards/week-{import_week}.yaml",
        )
    run_build(None, "-o", "out/All.APKG")
    anki_user.import_packages(Path("out/All.APKG"))
    questions = [extract_side(card.question()).split()[1] for card in anki_user.find_cards()]
    assert questions == ["1z", "1a", "2z", "2a", "10z", "10a"]
    assert len(anki_user.find_cards("deck:Default")) == 4


def test_decks_have_descriptions(project, build_and_import, anki_user):
    project.write("deck: Course\ndescription: All **of** it <script>", "cards/about.yaml")
    output = build_and_import(
        make_deck(make_basic_card("a"), name="Course::One", description=r"On $\alpha$")
    ).output
    assert "warning" not in output
    descriptions = [anki_user.col.decks.by_name(name)["desc"] for name in ("Course", "Course::One")]
    assert descriptions == ["All <strong>of</strong> it &lt;script&gt;", "On α"]


def test_errors_change_nothing(project, run_build):
    run_build(make_deck(make_basic_card("a"), make_basic_card("b")))
    project.write(make_deck({"question": "New", "answer": "No id"}, {"question": "No answer"}))
    before = read_all_files()
    assert project.run("build").exit_code == 1
    assert read_all_files() == before


def test_an_interrupted_build_leaves_the_old_package(project, run_build, anki_user, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    run_build(make_deck(make_basic_card("a")))
    anki_user.import_packages(Path("decks/Course.apkg"))
    old = Path("decks/Course.apkg").read_bytes()
    project.write(make_deck(make_basic_card("a", answer="Fixed")))
    with monkeypatch.context() as patch:
        patch.setattr("flashgen.anki.package.build_database", interrupt)
        assert project.run("build").exit_code
    assert [path.read_bytes() for path in Path("decks").iterdir()] == [old]
    run_build()
    assert anki_user.import_packages(Path("decks/Course.apkg")) == (0, 1)


def test_a_package_is_written_only_if_it_would_differ(run_build):
    run_build(make_deck(make_basic_card("a")))
    package = Path("decks/Course.apkg")
    complete_package = package.read_bytes()
    assert "Up to date" in run_build()
    package.write_bytes(complete_package[:-1])
    assert "Wrote" in run_build()
    assert package.read_bytes() == complete_package
    assert "Wrote" in run_build(make_deck(make_basic_card("a"), description="New"))


def test_an_output_that_cannot_be_written(project):
    project.write(make_deck(make_basic_card("a")))
    project.write("a file", "decks")
    result = project.run("build")
    assert (result.exit_code, "decks" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        (
            [make_basic_card("a"), make_basic_card("b"), {"question": "q", "answer": "a"}],
            "has no id",
        ),
        ([make_basic_card("a"), make_basic_card("b", answer="New")], "out of date for `b`"),
        ([make_basic_card("a")], "out of date for `b`"),
    ],
)
def test_locked_fails_and_writes_nothing(project, run_build, cards, reason):
    run_build(make_deck(make_basic_card("a"), make_basic_card("b")))
    project.write(make_deck(*cards))
    before = read_all_files()
    result = project.run("build", "--locked")
    assert (result.exit_code, reason in result.stderr) == (1, True)
    assert read_all_files() == before


def test_stdout_has_only_the_json(project):
    project.write(make_deck({"question": "q", "answer": "a"}))
    result = project.run("build", "--output-format", "json")
    assert json.loads(result.stdout)["summary"]["cards"] == 1
    assert "Course.apkg" in result.stderr


@pytest.fixture
def two_files(project, run_build):
    project.write(make_deck(make_basic_card("c")), "cards/more/other.yaml")
    run_build(make_deck(make_basic_card("a"), make_basic_card("b")))


@pytest.mark.usefixtures("two_files")
class TestBuildingPart:
    def test_other_files_cards_are_not_reported(self, project, run_build):
        assert not extract_searches(run_build(None, "cards/deck.yaml", "--locked"))
        Path("cards/more/other.yaml").unlink()
        output = run_build(make_deck(make_basic_card("a")), "cards/deck.yaml")
        assert "Removed 1 card:\n  - b\n" in output
        assert "Removed 1 card:\n  - c\n" in run_build()

    def test_a_card_moved_to_an_unnamed_file_is_not_removed(self, project, run_build):
        project.write(
            make_deck(make_basic_card("c"), make_basic_card("b")), "cards/more/other.yaml"
        )
        assert not extract_searches(run_build(make_deck(make_basic_card("a")), "cards/deck.yaml"))
        project.write(make_deck(make_basic_card("c")), "cards/more/other.yaml")
        assert "  - b\n" in run_build(None, "cards/more")

    def test_a_card_that_could_be_in_an_unreadable_file_is_not_removed(self, project, run_build):
        project.write(
            b"\xff" + make_deck(make_basic_card("c"), make_basic_card("b")), "cards/more/other.yaml"
        )
        assert not extract_searches(run_build(make_deck(make_basic_card("a")), "cards/deck.yaml"))

    def test_an_id_that_an_unnamed_file_has_is_an_error(self, project):
        project.write(
            make_deck(
                make_basic_card("a"), make_basic_card("b"), make_basic_card("c", question="Copy")
            )
        )
        before = read_all_files()
        result = project.run("build", "cards/deck.yaml")
        assert (result.exit_code, "duplicate-id" in result.output) == (1, True)
        assert read_all_files() == before


def test_two_collections_whose_keys_collide_are_refused(project):
    for directory in ("one", "two"):
        project.write(make_deck(make_basic_card("q1")), f"{directory}/cards/deck.yaml")
    result = project.run("build", "one", "two")
    assert (result.exit_code, "same key" in result.stderr) == (2, True)


def test_part_of_a_deck_does_not_replace_its_package(project, run_build):
    for name in "ab":
        project.write(
            make_deck(make_basic_card(name), deck=f"Course::{name}"), f"cards/{name}.yaml"
        )
    run_build()
    complete_package = project.directory / "decks/Course.apkg"
    before = complete_package.read_bytes()
    assert "Course~part.apkg (1 note" in run_build(None, "cards/a.yaml")
    assert complete_package.read_bytes() == before
    assert "Course.apkg (1 note" in run_build(None, "cards/a.yaml", "-o", "elsewhere")


def test_a_value_is_filled_in_without_vary(build_and_import, anki_user):
    build_and_import(make_deck(make_basic_card("a", answer=r"$\val{1+1}$")))
    assert (anki_user.find_note()["Back"], anki_user.find_note()["Variants"]) == (r"\(2\)", "")
