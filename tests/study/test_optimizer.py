import random
import re
import sys

import pytest

from flashgen.api.optimize import optimize_parameters
from flashgen.study.log import AGAIN, GOOD, Event, EventKind, write_events
from flashgen.study.scheduler import preview_answers
from flashgen.study.settings import Settings, get_settings_path, load_settings

FIRST_DAY = 739_000


def make_answer(card_index, day, grade):
    time_ms = day * 1000 + card_index
    return Event(f"k{card_index}/b1", time_ms, EventKind.ANSWER, FIRST_DAY + day, grade)


def write_history(get_recall_probability, card_count=150):
    """Each card is learnt on day 0 and reviewed on five later days."""
    generator = random.Random(1)
    write_events(
        make_answer(index, day, GOOD if not day or generator.random() < probability else AGAIN)
        for index in range(card_count)
        for day in (0, 2, 6, 14, 26, 40)
        for probability in [get_recall_probability(day)]
    )


def get_good_interval():
    events = [make_answer(0, 0, GOOD), make_answer(0, 2, GOOD)]
    answer = preview_answers("k0/b1", events, 0, load_settings({}))[GOOD]
    return answer.due - answer.day


def test_a_better_fit_is_saved_and_changes_the_intervals(project):
    write_history(lambda _day: 0.5)
    get_settings_path().write_text("new = 5 # comment\n")
    default_interval = get_good_interval()
    assert "Would save" in project.run("optimize", "--dry-run").stdout
    assert load_settings({}) == Settings(new=5)
    output = project.run("optimize").stdout
    assert "600 reviews, and tested on the 150 held-out" in output
    current_loss, fitted_loss, percent = re.search(r"(\S+) now, (\S+) .*\((.*)% b", output).groups()
    assert float(percent) == pytest.approx(
        100 * (1 - float(fitted_loss) / float(current_loss)), abs=0.1
    )
    assert get_good_interval() < default_interval
    assert get_settings_path().read_text().startswith("new = 5 # comment\n")
    assert "(no change).\nThe parameters are unchanged" in project.run("optimize").stdout


def test_a_fit_that_predicts_held_out_reviews_worse_is_discarded(project):
    write_history(lambda day: 1 if day == 40 else 0.6)
    assert "worse).\nThe parameters are unchanged" in project.run("optimize").stdout
    assert not get_settings_path().exists()


@pytest.mark.parametrize("card_count", [0, 39])
def test_too_few_reviews_change_nothing(project, card_count):
    write_history(lambda _day: 0.5, card_count)
    result = project.run("optimize")
    assert (result.exit_code, f"has {5 * card_count} reviews" in result.stdout) == (0, True)
    assert not get_settings_path().exists()


def test_only_complete_sequences_of_effective_answers_count():
    def make_event(card_index, day, kind, **fields):
        return make_answer(card_index, day, 0)._replace(kind=kind, **fields)

    events = [make_answer(index, day, GOOD) for index in range(4) for day in (0, 2, 6)]
    events += [
        make_event(1, 1, EventKind.RESET),
        make_event(2, 0, EventKind.MEMORY, stability=9, difficulty=5),
        make_event(3, 7, EventKind.UNDO, undone_time=make_answer(3, 6, GOOD).time),
    ]
    write_events(events)
    assert optimize_parameters().review_count == 2 + 1 + 0 + 1


@pytest.mark.parametrize("grade", [AGAIN, GOOD])
def test_a_history_with_one_grade_gives_valid_parameters(grade):
    write_events(make_answer(0, day, grade) for day in range(300))
    assert optimize_parameters().fit.held_out_count == 51
    assert get_good_interval() >= 1


def test_a_missing_extra_is_named(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "fsrs_rs_python", None)
    result = project.run("optimize")
    assert (result.exit_code, ".[optimize]" in result.stderr) == (2, True)
