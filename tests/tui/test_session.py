"""The quiz through a pipe: what it asks, and when."""

import errno
import os
import re
from pathlib import Path

import pytest

from tests.tui.decks import make_deck

SIBLINGS = """
    cards:
      - id: both
        question: Question front?
        answer: Question back?
        reverse: true
      - id: gaps
        cloze: "{{c1::Paris}} is in {{c2::France}}."
        extra: On the Seine.
"""


@pytest.mark.parametrize(
    "keys", ["\n4\n\n4\n", " \r\n4\r\n \r\n4", " 4 4q", "\n42\nsure\n4\n 4\nq"]
)
def test_piped_keys(project, learner, keys):
    project.write(make_deck(3))
    result = learner.run_quiz(keys)
    assert result.exit_code == 0
    assert "2 answers on 2 cards" in result.stdout
    assert "\x1b" not in result.stdout
    assert learner.get_counts() == (1, 0, 2)


def test_a_grade_before_the_reveal_is_ignored(project, learner):
    project.write(make_deck(1))
    assert "`3` does nothing here" in learner.run_quiz("3\n").stderr
    assert learner.get_counts() == (1, 0, 0)


def test_learning_steps_repeat_within_the_session(project, learner):
    project.write(make_deck(2))
    assert learner.get_questions(" 1 3 3 3 3") == ["c1", "c2", "c1", "c2", "c1"]
    assert re.search(r"Nothing is due.\nNext: 1 card due tomorrow", learner.run_quiz().stdout)


def test_an_elapsed_step_comes_first_and_a_long_one_is_deferred(project, learner):
    project.write(make_deck(2))
    learner.run_quiz(" 1", "--learning-steps", "1h")
    assert "next card is due in 60 minutes" in learner.run_quiz("", "--card", "c1").stdout
    assert learner.get_questions() == ["c2"]
    learner.advance_clock(hours=1)
    assert learner.get_questions() == ["c1"]


def test_a_card_is_due_after_the_interval_on_its_key(project, learner):
    project.write(make_deck(1))
    days = int(re.search(r"4 Easy (\d+)d", learner.run_quiz(" 4").stdout)[1])
    assert f"1 card due in {days} days" in learner.run_quiz().stdout
    learner.advance_clock(days=days, hours=-8, minutes=-1)
    assert learner.get_questions() == []
    learner.advance_clock(minutes=1)
    assert learner.get_questions() == ["c1"]


def test_the_limit_of_new_cards_is_for_the_day_and_the_collection(project, learner):
    project.write(make_deck(3), "cards/a.yaml")
    project.write(make_deck(3, prefix="d"), "cards/b.yaml")
    assert learner.run_quiz("", "--new", "2", "--save").exit_code == 0
    assert learner.get_questions(" 4" * 5) == ["c1", "c2"]
    assert "the limit is 2 a day" in learner.run_quiz("", "cards/b.yaml").stdout
    assert learner.get_questions(" 4" * 5, "--new", "3") == ["c3"]
    learner.advance_clock(days=1)
    assert learner.get_questions(" 4" * 5) == ["d1", "d2"]


def test_siblings_come_on_different_days(project, learner):
    project.write(SIBLINGS)
    first = learner.run_quiz(" 4" * 4).stdout
    assert re.search(r"\] is in France.*Paris] is in France.*On the Seine", first, re.DOTALL)
    assert "2 new cards to come later: siblings" in first
    learner.advance_clock(days=1)
    assert learner.get_questions(" 4" * 4) == ["back", "front"]
    learner.advance_clock(days=30)
    assert learner.get_counts() == (0, 2, 4)
    learner.run_quiz(" 4" * 4)
    learner.advance_clock(days=1)
    assert learner.get_counts() == (0, 2, 6)


def test_undo_goes_back_as_far_as_the_session(project, learner):
    project.write(make_deck(3))
    result = learner.run_quiz(" 4\ns\nuuu")
    assert re.findall(r"Question (\w+)", result.stdout) == ["c1", "c2", "c3", "c2", "c1", "c1"]
    assert "Nothing to undo" in result.stdout
    assert learner.get_counts() == (3, 0, 0)


def test_suspend_and_resume(project, learner):
    project.write(make_deck(2))
    learner.run_quiz("s\ns\n")
    assert "2 cards suspended" in learner.run_quiz().stdout
    assert [card["card"] for card in learner.get_stats()["suspended_cards"]] == ["c1", "c2"]
    assert learner.get_questions("", "--resume", "--card", "c2") == ["c2"]
    assert learner.get_stats()["suspended"] == 1


def test_filters(project, learner):
    project.write(make_deck(1, "ML::Week 1", "a") + "tags: [Maths::Algebra]", "cards/a.yaml")
    project.write(make_deck(1, "ML::Week 10", "b"), "cards/b.yaml")
    for options, expected in {
        ("--deck", "ml"): ["a1", "b1"],
        ("--deck", "week 1"): ["a1"],
        ("--deck", "ML::Week 10", "--deck", "Week 1"): ["a1", "b1"],
        ("--deck", "ML", "--tag", "maths"): ["a1"],
    }.items():
        assert sorted(learner.get_questions(" 3 3", "--cram", *options)) == expected
    typo = learner.run_quiz("", "--tag", "Algebar")
    assert (typo.exit_code, "Did you mean `Algebra`?" in typo.stderr) == (2, True)
    assert learner.run_quiz("", "--card", "b1", "--tag", "maths").exit_code == 2


def test_cram_repeats_failed_cards_and_records_nothing(project, learner):
    project.write(make_deck(3))
    learner.run_quiz(" 4")
    before = learner.get_stats()
    asked = learner.get_questions(" 1 3 3 3", "--cram")
    assert sorted(asked[:3]) == ["c1", "c2", "c3"]
    assert asked[3:] == asked[:1]
    assert learner.get_stats() == before


def test_a_broken_file_or_card_does_not_stop_the_others(project, learner):
    project.write("cards:\n  - question: [", "cards/a.yaml")
    project.write(make_deck(2).replace("answer: Answer c1", "anser: Answer c1"), "cards/b.yaml")
    result = learner.run_quiz(" 4")
    assert re.findall(r"Question (\w+)", result.stdout) == ["c2"]
    assert re.search(r"a\.yaml:\d.*b\.yaml:\d.*anser", result.stderr, re.DOTALL)
    assert result.exit_code == 1


def test_no_cards_is_an_error(project, learner):
    Path("cards").mkdir()
    result = learner.run_quiz()
    assert (result.exit_code, "found no cards" in result.stderr) == (1, True)


def test_ids_are_written_before_they_are_used(project, learner):
    path = project.write("cards:\n  - question: Question one?\n    answer: Yes\n")
    assert "wrote 1 id" in learner.run_quiz(" 4").stderr
    path.write_text(path.read_text().replace("one?", "two?"))
    assert learner.get_counts() == (0, 0, 1)


def test_a_read_only_collection_can_be_studied(project, learner, monkeypatch):
    project.write("cards:\n  - question: Question one?\n    answer: Yes\n")
    replace = Path.replace

    def fail_replace(source, target):  # since modes don't stop root, nor Windows
        if "cards" in target.parts:
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", fail_replace)
        result = learner.run_quiz(" 4")
    assert (result.exit_code, "Your answers are kept" in result.stderr) == (0, True)
    assert learner.get_questions() == []  # with the id and the lock now written


def test_control_characters_in_names_are_sanitized(project, learner):
    project.write(make_deck(1), "cards/a\x7f.yaml")
    project.write("cards: [", "cards/b\x7f.yaml")
    output = learner.run_quiz("\x1b[2J\ns\n").output + project.run("stats").output
    assert "a\ufffd.yaml" in output
    assert not re.search("[\x1b\x7f]", output)


def test_an_image_path_is_relative_to_the_working_directory(project, learner):
    project.write("<svg />", "cards/week/curve.svg")
    project.write(
        "cards:\n  - {id: a, front: '![A curve](curve.svg)', back: S}", "cards/week/a.yaml"
    )
    assert f"A curve] ({Path('cards/week/curve.svg')})" in learner.run_quiz().stdout


def test_the_edit_key_opens_a_markdown_note_at_the_card(project, learner, monkeypatch):
    project.write("#flashcards\n\nOne?::1\n\nProse\n\nTwo?\n?\n2\n", "cards/notes.md")
    editor = project.write('#!/bin/sh\necho "$@" >> arguments\n', "vi").absolute()
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", str(editor))
    learner.run_quiz(" 4\ne\n")
    assert editor.with_name("arguments").read_text() == f"+7 {editor.parent}/cards/notes.md\n"
