"""Where one collection ends and the next begins, and what a build may touch."""

import os
import zipfile
from pathlib import Path

import pytest

from flashgen.workspace.lock import read_lock
from tests.anki.user import WAV, make_basic_card, make_deck

needs_links = pytest.mark.skipif(os.name == "nt", reason="links need a privilege")


def format_cards(*ids, question="Ask"):
    return "".join(f"- {{id: {name}, question: {question}, answer: Tell}}\n" for name in ids)


def test_a_card_keeps_its_key_when_it_leaves_a_subdirectory_that_was_built_first(
    project, run_build
):
    project.write(format_cards("a", "b"), "notes/w1/x.yaml")
    run_build(None, "notes/w1")
    key = read_lock(Path("notes/w1"))["a"].key
    project.write(format_cards("b"), "notes/w1/x.yaml")
    project.write(format_cards("a"), "notes/w2/x.yaml")
    assert "Removed" not in run_build(None, "notes")
    assert read_lock(Path("notes"))["a"].key == key


def test_a_card_that_moves_between_collections_is_not_called_removed(project, run_build):
    project.write(make_deck(make_basic_card("c")), "extra/x.yaml")
    run_build(make_deck(make_basic_card("a"), make_basic_card("b")), "cards", "extra")
    project.write(make_deck(make_basic_card("a"), make_basic_card("c")), "extra/x.yaml")
    assert "Removed" not in run_build(make_deck(make_basic_card("b")), "cards", "extra")


def test_two_authors_with_one_file_name_and_id_get_distinct_keys(project, run_build):
    run_build(None, project.write(format_cards("stray"), "stray.yaml"))
    for author in ("first", "second"):
        project.write(format_cards("q1", question=author), f"{author}/cards/week-01.yaml")
        run_build(None, f"{author}/cards")
    first, second = (read_lock(Path(author, "cards"))["q1"] for author in ("first", "second"))
    assert first.key != second.key


def test_files_that_move_into_a_cards_directory_keep_their_lock(project, run_build):
    run_build(None, project.write(make_deck(make_basic_card("a")), "x.yaml"))
    Path("cards").mkdir()
    Path("x.yaml").rename("cards/x.yaml")
    run_build()
    assert read_lock(Path())["a"].file == "cards/x.yaml"


def test_a_partial_deck_gets_its_own_package_even_after_a_rename(project, run_build):
    other = project.write(make_deck(make_basic_card("b")), "cards/b.yaml")
    run_build(make_deck(make_basic_card("a")))
    other.rename("cards/c.yaml")
    assert "Course~part.apkg" in run_build(None, "cards/deck.yaml")


def test_a_foreign_package_is_replaced_only_if_named(project, run_build):
    project.write(make_deck(make_basic_card("a")))
    package = project.write(b"", "decks/Course.apkg")
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("collection.anki2", "the only copy")
    before = package.read_bytes()
    result = project.run("build")
    assert (result.exit_code, package.read_bytes()) == (2, before)
    assert "not written by flashgen" in result.stderr
    assert "Wrote" in run_build(None, "-o", package)


@needs_links
@pytest.mark.parametrize("name", ["decks/Course.apkg", "preview.html", "cards/.gitattributes"])
def test_nothing_is_written_or_copied_through_a_link(project, run_build, tmp_path_factory, name):
    private = tmp_path_factory.mktemp("elsewhere") / "private"
    private.write_text("private words")
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).symlink_to(private)
    run_build(make_deck(make_basic_card("a")))
    assert project.run("preview").exit_code == 0
    assert private.read_text() == "private words"
    assert b"private words" not in Path(name).read_bytes()


@needs_links
def test_a_symlinked_directory_is_never_skipped_silently(project, run_build):
    project.write(make_deck(make_basic_card("b")), "more/b.yaml")
    project.write(make_deck(make_basic_card("a")))
    Path("cards/more").symlink_to("../more")
    result = project.run("check")
    assert (result.exit_code, "Name it as another PATH" in result.stderr) == (2, True)
    assert "2 notes" in run_build(None, "cards", "more")


def test_a_description_is_checked(project):
    project.write(make_deck(make_basic_card("a"), description="Where $2+2=5$."))
    assert [finding["rule"] for finding in project.check()["findings"]] == ["wrong-value"]


def test_variants_with_different_sounds_are_refused(project):
    project.write(WAV, "cards/a.wav")
    project.write(WAV + b"\0\0", "cards/b.wav")
    question = r"\when{n = 1}{[sound:a.wav]}{[sound:b.wav]}"
    project.write(make_deck(make_basic_card("a", question=question, vary={"n": "1 to 2"})))
    assert [finding["rule"] for finding in project.check()["findings"]] == ["bad-vary"]


def test_a_picture_checked_out_on_windows_is_current(project, run_build):
    project.write(b"<svg>\n</svg>", "cards/a.svg")
    run_build(make_deck(make_basic_card("a", question="![a](a.svg)")))
    project.write(b"<svg>\r\n</svg>", "cards/a.svg")
    assert "Up to date" in run_build(None, "--locked")


def test_a_deck_name_is_no_command_in_a_ci_log(run_build):
    run_build(make_deck(make_basic_card("a")))
    output = run_build(
        make_deck(make_basic_card("a"), name="##[error]x"), "--output-format", "github"
    )
    assert ("error]x" in output, "##[" in output) == (True, False)


def test_corrected_clozes_keep_their_cards(build_and_import, anki_user):
    def get_sides(first, second):
        text = f"A triangle has {{{{c1::{first}}}}} sides, and a square {{{{c2::{second}}}}}."
        return make_deck({"id": "sides", "cloze": text})

    build_and_import(get_sides(2, 3))
    assert "Removed" not in build_and_import(get_sides(3, 4)).output
    assert (
        anki_user.find_note()["Text"] == "A triangle has {{c1::3}} sides, and a square {{c2::4}}."
    )
