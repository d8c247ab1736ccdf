"""The lock under real git, and when it is damaged."""

import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.model.parts import Cloze, Prose
from flashgen.workspace.cloze_slots import assign_slots, compute_cloze_fingerprints
from flashgen.workspace.lock import NONE, read_lock
from tests.anki.user import make_basic_card, make_deck

LOCK = Path("cards/flashgen.lock")


def run_git(*arguments):
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], check=True, env=inherited | settings)


@pytest.fixture
def merge_branches(project, build_and_import, clock):
    """Build, import and commit `base`, then each branch's files, and merge the branches."""

    def commit_files(files):
        clock.now += 60
        for name, cards in files.items():
            project.write(cards, f"cards/{name}.yaml")
        build_and_import()
        run_git("add", "cards")
        run_git("commit", "-m", "Edit")

    def merge_branches(base, ours, theirs):
        run_git("init", "-b", "main")
        commit_files(base)
        run_git("switch", "-c", "side")
        commit_files(theirs)
        run_git("switch", "main")
        commit_files(ours)
        run_git("merge", "side", "-m", "Merge")

    return merge_branches


def test_two_branches_that_add_cards_merge(merge_branches, build_and_import, anki_user):
    merge_branches(
        {"a": make_deck(make_basic_card("a"))},
        {"b": make_deck(make_basic_card("b"))},
        {"c": make_deck(make_basic_card("c"))},
    )
    assert build_and_import(None, "--locked").counts == (0, 0)
    assert (list(read_lock(Path("cards"))), len(anki_user.find_notes())) == (["a", "b", "c"], 3)


def test_edits_to_neighbouring_lines_merge_and_update_nothing_again(
    merge_branches, build_and_import, anki_user
):
    merge_branches(
        {"a": make_deck(make_basic_card("a")), "b": make_deck(make_basic_card("b"))},
        {"a": make_deck(make_basic_card("a", answer="Ours"))},
        {"b": make_deck(make_basic_card("b", answer="Theirs"))},
    )
    assert len(LOCK.read_text().splitlines()) == 5
    assert build_and_import(None, "--locked").counts == (0, 0)
    assert [note["Back"] for note in anki_user.find_notes()] == ["Ours", "Theirs"]


def test_two_edits_to_one_card_are_built_together(merge_branches, build_and_import, anki_user):
    def format_card(question="Ask", answer="Tell"):
        return {"a": make_deck({"question": question, "id": "a", "extra": "x", "answer": answer})}

    merge_branches(format_card(), format_card(question="Ours"), format_card(answer="Theirs"))
    assert build_and_import().counts == (0, 1)
    assert anki_user.find_note().fields[:2] == ["Ours", "Theirs"]
    assert len(LOCK.read_text().splitlines()) == 2


def test_one_id_for_two_cards_on_two_branches_is_refused(project, merge_branches):
    merge_branches(
        {"a": make_deck(make_basic_card("a"))},
        {"b": make_deck(make_basic_card("x"))},
        {"c": make_deck(make_basic_card("x"), name="Other")},
    )
    result = project.run("build")
    assert (result.exit_code, "two different cards got the id `x`" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text + "<<<<<<< HEAD\n", ":3: the lock has a merge conflict"),
        (lambda text: text[:-30], ":2: the lock is damaged"),
        (lambda text: text.replace("\t", " "), ":2: the lock is damaged"),
        (lambda text: "", ":1: the lock is damaged"),
        (lambda text: text.replace("lock 1", "lock 2"), "newer flashgen"),
    ],
)
def test_a_corrupt_lock_is_never_regenerated(project, run_build, damage, message):
    run_build(make_deck(make_basic_card("a")))
    damaged = damage(LOCK.read_text())
    LOCK.write_text(damaged)
    cards = project.write(make_deck({"question": "q", "answer": "a"})).read_text()
    result = project.run("build")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert (LOCK.read_text(), Path("cards/deck.yaml").read_text()) == (damaged, cards)


def test_a_lock_checked_out_on_windows_is_current(run_build):
    run_build(make_deck(make_basic_card("a")))
    LOCK.write_bytes(b"\xef\xbb\xbf" + LOCK.read_bytes().replace(b"\n", b"\r\n"))
    assert "Up to date" in run_build(None, "--locked")


_WORDS = ["red", "green", "blue", "pink", "grey"]


@given(st.lists(st.lists(st.sampled_from(_WORDS), min_size=1, unique=True), max_size=6))
def test_a_word_keeps_its_slot_when_clozes_are_added_and_removed(versions):
    locked, slots_by_word = NONE, {}
    for find_hidden_text in versions:
        parts = tuple(
            Cloze(find_hidden_text.index(word) + 1, (Prose(word, 0),))
            if word in find_hidden_text
            else Prose(word, 0)
            for word in _WORDS
        )
        slots, locked = assign_slots(
            locked, compute_cloze_fingerprints(parts), lambda parts=parts: parts
        )
        for number, word in enumerate(find_hidden_text, 1):
            assert slots_by_word.setdefault(word, slots[number]) == slots[number]
    assert len(set(slots_by_word.values())) == len(slots_by_word)
