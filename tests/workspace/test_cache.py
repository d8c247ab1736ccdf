"""The cache never gives a stale verdict, and its loss costs only time."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import flashgen
from flashgen.checker import engine
from tests.anki.user import make_png

CARD = "- id: a\n  question: '![a](a.png)'\n  answer: $1+1=2$\n"


@pytest.fixture
def deck(project):
    project.write(make_png(0), "cards/a.png")
    return project.write(CARD)


def spy_on_checks(monkeypatch):
    checked_ids, check_note = [], engine.check_note

    def record_check(note, diagnostics):
        checked_ids.append(note.id)
        return check_note(note, diagnostics)

    monkeypatch.setattr(engine, "check_note", record_check)
    return checked_ids


def test_an_unchanged_file_is_not_checked_again(project, deck, monkeypatch):
    first = project.check()
    checked_ids = spy_on_checks(monkeypatch)
    assert (project.check(), checked_ids) == (first, [])


def test_an_edit_invalidates_the_cache_despite_equal_size_and_mtime(project, deck):
    assert project.check()["summary"]["holds"] == 1
    status = deck.stat()
    project.write(CARD.replace("=2", "=3"))
    os.utime(deck, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert project.check()["summary"]["wrong"] == 1


def test_a_changed_deleted_or_restored_image_invalidates_the_cache(project, deck):
    project.run("build")
    picture = project.write(make_png(1), "cards/a.png")
    assert "Wrote" in project.run("build").stdout
    picture.unlink()
    assert project.run("build").exit_code == 1
    project.write(make_png(1), "cards/a.png")
    assert "Up to date" in project.run("build").stdout


def test_another_version_of_the_program_checks_again(project, deck, tmp_path_factory):
    installation = tmp_path_factory.mktemp("installation")
    shutil.copytree(Path(flashgen.__file__).parent, installation / "flashgen")
    command = [sys.executable, "-m", "flashgen", "check"]
    environment = os.environ | {"PYTHONPATH": str(installation)}
    assert subprocess.run(command, env=environment, capture_output=True).returncode == 0
    with (installation / "flashgen/checker/engine.py").open("a") as module:
        module.write("def check_note(*_): raise SystemExit(9)\n")
    assert subprocess.run(command, env=environment, capture_output=True).returncode == 9


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"holds", b"wrong"),
    ],
)
def test_a_corrupt_cache_is_harmless(project, deck, home, damage):
    first = project.check()
    (path,) = home.glob("cache/*")
    path.write_bytes(damage(path.read_bytes()))
    assert [project.check(), project.check()] == [first, first]


def test_a_cache_that_cannot_be_written_is_harmless(project, deck, home):
    first = project.check()
    shutil.rmtree(home / "cache")
    (home / "cache").write_text("in the way")
    assert project.check() == first


def make_sum_cards(*results):
    return "".join(f"  - id: s{n}\n    question: Q{n}\n    answer: $x_0={n}+1={result}$\n"
                   for n, result in enumerate(results))  # fmt: skip


def test_only_the_edited_card_is_checked_again(project, monkeypatch):
    project.check("cards:\n" + make_sum_cards(1, 2, 3))
    checked_ids = spy_on_checks(monkeypatch)
    report = project.check("cards:\n" + make_sum_cards(1, 7, 3))
    assert checked_ids == ["s1"]
    assert [claim["verdict"] for claim in report["claims"]] == ["holds", "wrong", "holds"]


HEADERS = ("", "deck: B\n", "given: y = 2\n", "given: y = 3\n", "macros: {v: '1'}\n", "tgas: a\n")
CARDS = (
    "  - {id: a, question: Q, answer: $y+1=3$}\n",
    "  - {id: b, question: Q, answer: '$\\v+1=3$'}\n",
    "  - id: c\n    question: Q\n    answer: one\n",
    "  - id: c\n    question: Q\n    answer: one #two\n",
    "  - {id: d, question: '![a](a.png)', answer: A}\n",
    "  - just words\n",
    "\n",
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(HEADERS), st.lists(st.sampled_from(CARDS), max_size=5))
def test_no_run_of_edits_gives_another_report_than_an_empty_cache(
    project, monkeypatch, header, cards
):
    report = project.check(f"{header}cards:\n{''.join(cards)}")
    with monkeypatch.context() as patch, TemporaryDirectory() as empty:
        patch.setenv("FLASHGEN_HOME", empty)
        assert project.check() == report


@pytest.mark.parametrize("header", ["", "given: y = (\n", "given:\n- y = 2\n- \\nope = 1\n"])
def test_inserting_lines_checks_nothing_again_and_moves_the_positions(project, monkeypatch, header):
    text = f"{header}cards:\n{make_sum_cards(1, 7)}"
    text += "  - id: long\n    question: >\n      a\n      $1=2$\n"
    before = project.check(text)
    checked_ids = spy_on_checks(monkeypatch)
    after = project.check(f"# a\n# b\n{text}")
    assert (checked_ids, len(after["findings"]) >= 2) == ([], True)
    for kind in ("findings", "claims"):
        assert [item["line"] - 2 for item in after[kind]] == [item["line"] for item in before[kind]]


def test_a_finding_in_the_header_is_reported_there_once(project):
    (finding,) = project.check("deck: D\ngiven: y = \\norm\ncards:\n" + make_sum_cards(1, 2))[
        "findings"
    ]
    assert (finding["rule"], finding["line"], finding["column"]) == ("bad-macro", 2, 12)


@pytest.mark.parametrize("command", ["build", "preview"])
def test_rendering_reuses_the_verdicts_of_check(project, deck, monkeypatch, command):
    project.check()
    checked_ids = spy_on_checks(monkeypatch)
    assert (project.run(command).exit_code, checked_ids) == (0, [])


def test_a_symlinked_cache_file_leaves_its_target_unchanged(project, deck, home, tmp_path):
    project.check()
    private = tmp_path / "private"
    private.write_text("mine")
    (path,) = home.glob("cache/*")
    path.unlink()
    path.symlink_to(private)
    project.check()
    assert private.read_text() == "mine"


def test_a_yaml_error_invalidates_only_its_own_copy_of_a_card(project):
    project.write("".join(f"- question: q\n  answer: {text}\n" for text in ("a", "a #1", "a")))
    (file,) = flashgen.Workspace().load_files()
    assert [entry.is_valid for entry in file.entries] == [True, False, True]
