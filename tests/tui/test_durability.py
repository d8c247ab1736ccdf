import random
import shutil
import subprocess
import sys
import time

import pytest

from flashgen.study.store import History
from tests.tui.decks import make_deck

QUIZ = [sys.executable, "-m", "flashgen", "quiz", "--new", "9999"]


def test_a_kill_at_any_moment_keeps_every_answer_given(project, learner):
    project.write(make_deck(400))
    generator = random.Random(1)
    for _ in range(4):
        before = learner.get_stats()["reviews"]
        with subprocess.Popen(QUIZ, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as quiz:
            quiz.stdin.write(b" 4" * 60 + b"\n")
            quiz.stdin.flush()
            questions = (line for line in quiz.stdout if line.startswith(b"Question"))
            read = len([next(questions) for _ in range(generator.randint(2, 20))])
            time.sleep(generator.random() / 200)
            quiz.kill()
            shown = read + len(list(questions))
        # A question is shown only once the answer before it is safe.
        assert learner.get_stats()["reviews"] - before in (shown - 1, shown)
        assert History().get_damaged_lines() == []


def test_a_full_disk_stops_the_quiz_and_keeps_the_earlier_answers(project, learner):
    resource = pytest.importorskip("resource")
    project.write(make_deck(20))
    learner.run_quiz()
    result = subprocess.run(
        QUIZ,
        input=" 4" * 20,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
    )
    assert result.returncode == 2
    assert "the last answer could not be saved" in result.stderr
    kept = result.stdout.count("Question") - 1
    assert learner.get_stats()["reviews"] == kept > 0
    assert learner.get_questions(" 4")[0] == f"c{kept + 1}"
    assert learner.get_stats()["reviews"] == kept + 1


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone can't be changed")
def test_another_time_zone_or_other_settings_replay_to_the_same_schedule(
    project, learner, home, monkeypatch
):
    project.write(make_deck(5))
    for _ in range(4):
        learner.run_quiz(" 3 1 4 2 3 3")
        learner.advance_clock(days=2, hours=7)
    before = History().states
    learner.run_quiz(
        "", "--retention", "0.7", "--day-starts", "11", "--learning-steps", "", "--save"
    )
    try:
        with monkeypatch.context() as patch:
            for zone in ("EAST-14", "WEST+12"):
                patch.setenv("TZ", zone)
                time.tzset()
                shutil.rmtree(home / "cache", ignore_errors=True)
                assert History().states == before
    finally:
        time.tzset()


def test_an_answer_after_the_clock_went_back_still_comes_last(project, learner):
    project.write(make_deck(1))
    learner.run_quiz(" 1")
    learner.advance_clock(minutes=-5)
    learner.run_quiz(" 4")
    learner.advance_clock(hours=1)
    assert learner.get_counts() == (0, 0, 2)


def test_resume_reschedules_cards_answered_in_the_future(project, learner):
    project.write(make_deck(1))
    learner.advance_clock(days=5000)
    learner.run_quiz(" 4")
    learner.advance_clock(days=-5000)
    assert "Check this computer's clock" in learner.run_quiz().stderr
    assert learner.get_questions(" 4", "--resume") == ["c1"]
    assert learner.run_quiz().stderr == ""
    learner.advance_clock(days=60)
    assert learner.get_counts() == (0, 1, 2)


def test_a_card_that_is_removed_and_restored_elsewhere_has_its_history(project, learner):
    project.write(make_deck(2))
    learner.run_quiz(" 4 4")
    project.write(make_deck(1))
    learner.run_quiz()
    assert learner.get_counts() == (0, 0, 1)
    project.write("deck: Other\ncards:\n  - {id: c2, front: Reworded, back: Yes}", "cards/x/y.yaml")
    assert learner.get_counts() == (0, 0, 2)
    assert learner.get_counts("cards/x") == (0, 0, 1)


def test_a_renumbered_cloze_has_its_history(project, learner):
    project.write('cards:\n  - {id: a, cloze: "{{c1::Paris}} is in {{c2::France}}."}')
    learner.run_quiz(" 4")
    project.write('cards:\n  - {id: a, cloze: "{{c2::Paris}} is in {{c1::France}}."}')
    learner.advance_clock(days=1)
    assert "Paris is in [" in learner.run_quiz().stdout


def test_a_damaged_history_file_fails_each_command_but_allows_study(project, learner, home):
    project.write(make_deck(2))
    learner.run_quiz(" 4")
    (path,) = (home / "history").iterdir()
    path.write_bytes(bytes(path.stat().st_size))
    for result in (learner.run_quiz(" 4"), project.run("stats"), project.run("optimize")):
        assert (result.exit_code, f"{path}:1" in result.stderr) == (2, True)
    assert learner.get_counts() == (1, 0, 1)
    path.unlink()
    assert project.run("stats").exit_code == 0


@pytest.mark.parametrize("deck", ["Course", "Renamed"])
def test_the_quiz_does_not_replace_a_lock_that_packages_need(project, learner, deck):
    project.write(make_deck(2, "Course"))
    project.run("build")
    (lock_path := project.directory / "cards/flashgen.lock").unlink()
    project.write(make_deck(2, deck))
    result = learner.run_quiz(" 4")
    assert (result.exit_code, "Restore the lock" in result.stderr) == (2, True)
    assert (lock_path.exists(), History().states) == (False, {})
