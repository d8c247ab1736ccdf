"""Building after a mistake or a failure: nothing is lost, and the user is told."""

import re
import time
from pathlib import Path

import pytest
from anki.collection import ImportAnkiPackageOptions, ImportAnkiPackageRequest
from anki.import_export_pb2 import IMPORT_ANKI_PACKAGE_UPDATE_CONDITION_ALWAYS

from flashgen.core.files import open_atomic
from flashgen.workspace.lock import read_lock
from tests.anki.user import extract_searches, make_basic_card, make_deck

LOCK = Path("cards/flashgen.lock")
PACKAGE = Path("decks/Course.apkg")
CARDS = {
    "basic": {"question": "Q", "answer": "A", "tags": ["t"]},
    "reverse": {"question": "Q", "answer": "A", "reverse": True},
    "cloze": {"cloze": "{{c1::a}} and {{c2::b}}"},
    "vary": {"question": r"$\val{n}$?", "answer": "A", "vary": {"n": "1 to 99"}},
    "varied cloze": {"cloze": r"{{c1::$\val{n}$}}", "vary": {"n": "1 to 99"}},
    "plot": {"question": "Q", "answer": "A", "plot": "x^2"},
}


@pytest.mark.parametrize("command", ["build", "check --fix", "quiz"])
@pytest.mark.parametrize("kind", CARDS)
def test_a_deleted_id_is_restored(project, run_build, kind, command):
    run_build(
        make_deck(
            {"id": "it's: #1", **CARDS[kind]}, make_basic_card("other"), make_basic_card("removed")
        )
    )
    run_build(make_deck({"id": "it's: #1", **CARDS[kind]}, make_basic_card("other")))
    before = LOCK.read_bytes(), PACKAGE.read_bytes()
    project.write(make_deck(CARDS[kind], make_basic_card("other")))
    assert "wrote 1 id" in project.run(*command.split(), input="q\n").stderr
    assert not extract_searches(run_build(None, "--locked"))
    assert (LOCK.read_bytes(), PACKAGE.read_bytes()) == before


def test_a_deleted_id_is_restored_after_renumbering_and_moving(project, run_build):
    run_build(make_deck({"id": "mine", "cloze": "{{c1::a}} {{c2::b}}"}))
    run_build(make_deck({"id": "mine", "cloze": "{{c2::a}} {{c1::b}}"}))
    path = project.write(make_deck({"cloze": "{{c2::a}} {{c1::b}}"}), "cards/moved.yaml")
    assert not extract_searches(run_build(make_deck(make_basic_card("new"))))
    assert "id: mine" in path.read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CARDS["basic"], {"question": "Q", "answer": "Corrected"}),
        (CARDS["basic"], {"question": "Q", "answer": "A", "extra": "More", "reverse": True}),
        (CARDS["vary"], CARDS["vary"] | {"answer": "B"}),
        (CARDS["cloze"], {"cloze": "{{c1::a}} and {{c2::corrected}}"}),
    ],
)
def test_a_deleted_id_is_restored_after_an_edit_of_the_answer(run_build, old, new):
    run_build(make_deck({"id": "mine", **old}))
    assert not extract_searches(run_build(make_deck({"question": "new", "answer": "A"}, new)))
    assert read_lock(Path("cards"))["mine"].cards


def test_a_deleted_id_is_restored_if_only_the_quiz_has_used_it(project):
    project.write(make_deck({"id": "mine", **CARDS["basic"]}))
    project.run("quiz", input=" 3q\n")
    path = project.write(make_deck({"question": "Q", "answer": "Corrected"}))
    project.run("check", "--fix")
    assert "id: mine" in path.read_text()


@pytest.mark.parametrize("command", ["build", "check --fix"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CARDS["basic"], [{"question": "Reworded", "answer": "A"}]),
        (CARDS["basic"], [{"question": "Q", "answer": "B"}, {"question": "Q", "answer": "C"}]),
        (CARDS["cloze"], [{"cloze": "{{c1::a}} or {{c2::b}}"}]),
        (CARDS["cloze"], [{"cloze": "{{c1::x}} and {{c2::y}}"}]),
    ],
)
def test_an_ambiguous_former_id_stops_the_command(project, run_build, command, old, new):
    run_build(make_deck({"id": "mine", **old}))
    path = project.write(make_deck(*new))
    result = project.run(*command.split())
    assert (result.exit_code, "write `id: mine`" in result.stderr) == (2, True)
    assert path.read_bytes() == make_deck(*new)


def test_an_unrelated_card_replaces_a_removed_one_unless_the_lock_cannot_tell(project, run_build):
    run_build(make_deck(make_basic_card("a")))
    lock = LOCK.read_text()
    LOCK.write_text(re.sub(r"\t0:0:[^\t]+", "\t-", lock))  # as version 0.1.0 wrote it
    run_build(None, "--locked")
    project.write(make_deck(CARDS["basic"]))
    assert "write `id: a`" in project.run("build").stderr
    LOCK.write_text(lock)
    assert "Removed 1 card" in run_build()


def test_a_reverted_edit_reaches_anki(project, build_and_import, anki_user):
    build_and_import(make_deck(make_basic_card("a"), make_basic_card("b")))
    commit = {path: path.read_bytes() for path in (LOCK, PACKAGE, Path("cards/deck.yaml"))}
    build_and_import(make_deck(make_basic_card("a", answer="Mistake"), make_basic_card("b")))
    for path, data in commit.items():
        path.write_bytes(data)
    assert build_and_import(None, "--locked").counts == (0, 0)
    assert build_and_import().counts == (0, 1)
    assert anki_user.find_note("Ask a Front:*a")["Back"] == "Tell a"


def test_a_lost_lock_is_an_annotation_and_a_json_finding(project, run_build):
    run_build(make_deck(make_basic_card("a")))
    LOCK.unlink()
    for name, text in ("github", "::error file=cards/flashgen.lock"), ("json", '"stale-lock"'):
        output = project.run("build", "--locked", "--output-format", name).stdout
        assert text in output and "git restore" in output


def test_a_card_with_an_opaque_id_is_listed_with_its_file(project):
    project.write("#flashcards\n\nq?::a\n", "cards/notes.md")
    assert re.search(r"- \w+ in notes.md", project.run("build", "--dry-run").output)


def test_a_copy_does_not_take_the_id_of_its_original(project, run_build):
    run_build(make_deck({"id": "mine", **CARDS["basic"]}))
    path = project.write(make_deck(CARDS["basic"]), "cards/copy.yaml")
    run_build(None, path)
    assert len(read_lock(Path("cards"))) == 2


@pytest.mark.parametrize("kept_line_count", [0, 1, 2])
@pytest.mark.parametrize("new_name", ["Course", "Renamed"])
@pytest.mark.parametrize("options", [(), ("-o", "elsewhere")])
def test_a_deleted_or_truncated_lock_stops_the_build(
    project, run_build, kept_line_count, new_name, options
):
    run_build(make_deck(make_basic_card("a"), make_basic_card("b")))
    remainder = "".join(LOCK.read_text().splitlines(keepends=True)[:kept_line_count])
    LOCK.write_text(remainder) if remainder else LOCK.unlink()
    project.write(make_deck(make_basic_card("a"), make_basic_card("b"), name=new_name))
    result = project.run("build", *options)
    assert (result.exit_code, "git restore flashgen.lock" in result.stderr) == (2, True)
    assert (LOCK.read_text() if LOCK.exists() else "") == remainder
    PACKAGE.unlink()
    assert "Wrote" in run_build(None, *options)


def test_the_quiz_does_not_replace_a_lost_lock(project, run_build):
    run_build(make_deck(make_basic_card("a")))
    LOCK.unlink()
    assert project.run("quiz", input="q\n").exit_code == 2
    assert (LOCK.exists(), project.run("build").exit_code) == (False, 2)


@pytest.mark.parametrize("command", ["build", "quiz", "stats"])
def test_an_invalid_byte_in_the_lock_is_an_error(project, run_build, command):
    run_build(make_deck(make_basic_card("a"), make_basic_card("b")))
    damaged = LOCK.read_bytes().replace(b"\nb\t", b"\nb\xe9\t")
    LOCK.write_bytes(damaged)
    result = project.run(command)
    assert (result.exit_code, ":3: the lock is damaged" in result.stderr) == (2, True)
    assert LOCK.read_bytes() == damaged


@pytest.mark.parametrize("name", ["week-3.yam", "week-3.yaml.txt", "week-3", "other.ymal"])
def test_a_misnamed_file_is_named_and_its_cards_are_not_removed(project, run_build, name):
    path = project.write(make_deck(make_basic_card("b")), "cards/week-3.yaml")
    run_build(make_deck(make_basic_card("a")))
    path = path.rename(path.with_name(name))
    (finding,) = project.check()["findings"]
    assert (finding["rule"], finding["path"]) == ("skipped-file", str(path))
    assert name in project.run("stats").stderr
    result = project.run("build")
    assert (result.exit_code, name in result.stderr) == (2, True)
    path.rename(path.with_name(f".{name}"))
    assert "Removed 1 card" in run_build()


@pytest.mark.parametrize("name", ["deck.yaml~", "deck.yaml.orig", "deck.bak"])
def test_a_backup_is_not_misnamed(project, name):
    project.write(make_deck(make_basic_card("a")), f"cards/{name}")
    assert project.check(make_deck(make_basic_card("a")))["findings"] == []


def test_a_readme_with_an_example_deck_is_not_misnamed(project):
    deck = make_deck(make_basic_card("a"))
    project.write(f"# Cards\n\nWrite them like this:\n\n```yaml\n{deck}```\n", "cards/README.md")
    assert project.check(deck)["findings"] == []


@pytest.mark.parametrize(
    "edited",
    [
        make_deck(make_basic_card("a", reverse=True)),
        make_deck(make_basic_card("a"), make_basic_card("b")),
        make_deck(make_basic_card("a", reverse=True), make_basic_card("b"), name="Course::Moved"),
    ],
)
def test_a_notice_is_repeated_until_the_package_is_written(project, run_build, edited):
    run_build(make_deck(make_basic_card("a", reverse=True), make_basic_card("b")))
    PACKAGE.unlink()
    PACKAGE.mkdir()
    project.write(edited)
    failed = project.run("build")
    PACKAGE.rmdir()
    assert failed.exit_code == 2
    assert extract_searches(run_build()) == extract_searches(failed.output) != []
    assert not extract_searches(run_build(None, "--locked"))


def test_a_build_deletes_abandoned_temporary_files_only(project, run_build):
    abandoned_names = ["cards/sub/.a.yaml.0123abcd.tmp", "cards/.flashgen.lock.0123abcd.tmp"]
    for name in [*abandoned_names, "decks/.Old.apkg.0123abcd.tmp", "cards/.mine.tmp"]:
        project.write("x", name)
    project.write(make_deck(make_basic_card("a")), "cards/sub/a.yaml")
    with open_atomic(Path("decks/in-progress")) as file:
        run_build()
        file.write(b"complete")
    assert list(Path().rglob("*.tmp")) == [Path("cards/.mine.tmp")]
    assert Path("decks/in-progress").read_bytes() == b"complete"


def test_a_future_time_is_reported_and_can_be_reset(run_build, build_and_import, anki_user, clock):
    clock.now += 10 * 365 * 86_400
    build_and_import(make_deck(make_basic_card("a")))
    clock.now = time.time()
    assert re.search("in the future.*--restamp", run_build())
    assert "future" not in run_build(make_deck(make_basic_card("a", answer="Fixed")), "--restamp")
    assert read_lock(Path("cards"))["a"].modified_time == int(clock.now)
    options = ImportAnkiPackageOptions(update_notes=IMPORT_ANKI_PACKAGE_UPDATE_CONDITION_ALWAYS)
    request = ImportAnkiPackageRequest(package_path=str(PACKAGE.resolve()), options=options)
    anki_user.col.import_anki_package(request)
    assert anki_user.find_note()["Back"] == "Fixed"
    assert build_and_import(make_deck(make_basic_card("a", answer="Fixed again"))).counts == (0, 1)


@pytest.mark.parametrize("name", ["Ratio:", ":Ratio", "A:::B", "A: :: :B: ::C", "A:B"])
def test_a_deck_has_the_name_that_anki_gives_it(build_and_import, anki_user, name):
    build_and_import(make_deck(make_basic_card("a"), name=name))
    expected = anki_user.col.decks.name(anki_user.col.decks.id(name))
    assert read_lock(Path("cards"))["a"].deck == expected
    assert anki_user.col.decks.name(anki_user.find_card().did) == expected


def test_a_lock_with_an_unnormalized_deck_is_current(run_build):
    run_build(make_deck(make_basic_card("a"), name="Ratio:"))
    LOCK.write_text(LOCK.read_text().replace("\tRatio\t", "\tRatio:\t"))
    assert not extract_searches(run_build(None, "--locked"))


@pytest.mark.parametrize(
    "tag", ["leech", "LEECH", "Marked", "a::", "::a", "a::::b", "a:", "a:::b", "leech::x"]
)
def test_a_tag_is_reported_exactly_if_anki_changes_it(build_and_import, anki_user, tag):
    output = build_and_import(make_deck(make_basic_card("a", tags=[tag]))).output
    assert ("altered-tag" in output) == (anki_user.find_note().tags != [tag])
