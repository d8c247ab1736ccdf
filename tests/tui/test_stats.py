from pathlib import Path

import pytest

from tests.tui.decks import make_deck


@pytest.fixture
def learner_with_history(project, learner):
    """Two cards are learnt on day 0. The first is graded Again on days 40 and 41."""
    project.write(make_deck(3, "Course::A deck with a long name"))
    project.write(make_deck(1, "Other", "d"), "cards/other.yaml")
    learner.run_quiz(" 4 4")
    learner.advance_clock(days=40)
    learner.run_quiz(" 1", "--card", "c1")
    learner.run_quiz(" 3", "--card", "c2")
    learner.advance_clock(days=1)
    learner.run_quiz(" 1 3", "--card", "c1")
    return learner


def test_json_statistics(learner_with_history):
    stats = learner_with_history.get_stats()
    assert [stats[name] for name in ("cards", "new", "due", "reviews", "streak")] == [4, 2, 0, 6, 2]
    assert stats["studied"] == {"2026-03-02": 2, "2026-04-11": 2, "2026-04-12": 2}
    assert sum(stats["forecast"].values()) == 2
    assert [deck["retention"] for deck in stats["decks"]] == [0.3333, None]
    path = str(Path("cards/deck.yaml"))
    assert stats["hardest"] == [
        {"card": "c1", "number": 1, "path": path, "line": 3, "lapses": 2, "reviews": 4}
    ]


def test_old_answers_leave_the_recent_retention(learner_with_history):
    learner_with_history.advance_clock(days=29)
    stats = learner_with_history.get_stats()
    assert (stats["retention"], stats["recent_retention"], stats["streak"]) == (0.3333, 0, 0)


@pytest.mark.parametrize("columns", [40, 80])
def test_the_charts_fit(project, learner_with_history, terminal, columns):
    stats = terminal(command="stats", size=(60, columns))
    assert stats.wait_for_exit() == 0
    assert "deck.yaml:3  c1" in stats.text
    assert "33%" in stats.text
    # A slow start shows a progress bar, which ends by showing the cursor and erasing its line.
    charts = stats.output.rpartition(b"\x1b[1A\x1b[2K")[2]
    assert charts.count(b"\n") == stats.screen.cursor.y  # so no line was too long


def test_stats_writes_nothing_into_the_collection(project, learner):
    path = project.write("cards:\n  - {question: One, answer: Two, reverse: true}\n")
    before = path.read_bytes()
    assert learner.get_counts() == (2, 0, 0)
    assert "2 cards   2 new" in project.run("stats").stdout
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_an_invalid_card_keeps_its_reviews(project, learner):
    project.write(make_deck(2))
    learner.run_quiz(" 4")
    project.write(make_deck(2).replace("Answer c1.", "See ![](missing.png)"))
    stats = learner.get_stats()
    assert [stats[name] for name in ("cards", "new", "left_out", "reviews")] == [2, 1, 1, 1]


@pytest.mark.parametrize("rows", [10, 26, 60])
def test_the_totals_stay_visible(learner_with_history, terminal, rows):
    stats = terminal(command="stats", size=(rows, 80))
    assert stats.wait_for_exit() == 0
    assert "4 cards   2 new" in stats.text
    assert stats.text.startswith("4 cards") == (rows == 60)


def test_drafts_are_left_out_and_counted(project, learner):
    project.write("cards:\n  - {question: Draft, answer: A, draft: true}\n", "cards/d.yaml")
    assert "no cards but 1 draft" in learner.run_quiz().stderr
    project.write(make_deck(1))
    assert [learner.get_stats()[name] for name in ("cards", "drafts")] == [1, 1]
    assert learner.get_questions(" 4 4") == ["c1"]
    assert "1 draft left out" in learner.run_quiz().stderr
