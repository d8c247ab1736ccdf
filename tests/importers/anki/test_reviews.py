"""An imported card has the memory state that Anki computes for it."""

import random
from datetime import datetime, time, timedelta
from pathlib import Path

import pytest

from flashgen.study import days
from flashgen.study.log import GOOD
from flashgen.study.scheduler import compute_memory_state, preview_answers
from flashgen.study.settings import Settings
from flashgen.study.store import History
from flashgen.workspace.lock import read_lock
from tests.importers.anki.packages import add_note, answer_card, export_package
from tests.importers.imported import ImportRun

LEARN, REVIEW, RELEARN, FILTERED, MANUAL, RESCHEDULED = range(6)


def add_review_card(collection, name, log=(), interval=200, factor=2500, data=""):
    """Add a card that is due today. A `log` row is (days ago, type, grade, interval, factor)."""
    (card,) = add_note(collection, "Basic", name, "back").cards()
    collection.db.execute(
        "update cards set type = 2, queue = 2, due = ?, reps = 9, ivl = ?, factor = ?, data = ? "
        "where id = ?",
        *(collection.sched.today, interval, factor, data, card.id),
    )
    noon = datetime.combine(
        datetime.fromordinal(days.get_study_day(days.get_current_time_ms())), time(12)
    )
    for days_ago, kind, grade, row_interval, row_factor in log:
        time_ms = int((noon - timedelta(days_ago)).timestamp() * 1000)
        time_ms += collection.db.scalar("select count() from revlog")  # the time is a unique key
        row = time_ms, card.id, grade, row_interval, row_factor, kind
        collection.db.execute("insert into revlog values (?, ?, -1, ?, ?, 0, ?, 900, ?)", *row)
    return card


def import_events(project, collection, name="deck.apkg"):
    """Return the events of each imported card, in order, and the command's output."""
    result = ImportRun(project, export_package(collection, name))
    lock, history = read_lock(Path("cards")), History()
    return [history.get_events(f"{lock[note.id].key}/b1") for note in result.notes], result.output


def assert_same_memory_state(events, expected):
    actual = compute_memory_state(events)
    assert actual.stability == pytest.approx(expected.stability, rel=1e-3)
    assert actual.difficulty == pytest.approx(expected.difficulty, rel=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"interval": 10, "factor": 1300},
        {"data": '{"s": 50, "d": 3}'},
        {"log": [(200, REVIEW, 3, 200, 2500)]},
        {"log": [(200, REVIEW, 3, 150, 600)]},
        {"log": [(30, REVIEW, 1, -600, 2300)]},
        {"log": [(30, MANUAL, 0, 200, 2500)]},
        {"log": [(90, LEARN, 3, 3, 2500), (60, MANUAL, 0, 0, 0), (30, MANUAL, 0, 200, 2500)]},
        {
            "log": [
                (400, LEARN, 3, 1, 2500),
                *((days_ago, REVIEW, 3, 50, 2500) for days_ago in (390, 350, 200)),
                (5, LEARN, 3, -600, 0),
                (5, LEARN, 3, 5, 2500),
            ],
            "interval": 5,
        },
    ],
)
def test_the_next_answer_has_the_same_result_as_in_anki(project, collection, options):
    card = add_review_card(collection, "front", **options)
    (events,), _ = import_events(project, collection)
    answer = preview_answers("card", events, days.get_current_time_ms(), Settings())[GOOD]
    collection.set_config("fsrs", True)
    answer_card(collection, card, GOOD)
    assert_same_memory_state([*events, answer], card.memory_state)
    # Anki's fuzz is random, so the intervals are compared before it: at a retention of 0.9, the
    # interval is the stability. Ours deviates by 5% or one day, plus rounding.
    expected = card.memory_state.stability
    assert answer.due - answer.day == pytest.approx(expected, abs=max(0.05 * expected, 1) + 1.1)


def test_random_logs_give_the_memory_state_that_anki_computes(project, collection):
    generator = random.Random(3)
    cards = []
    for index in range(150):
        log = []
        for days_ago in sorted(generator.choices(range(1, 300), k=generator.randint(1, 7)))[::-1]:
            kind = generator.choice([LEARN, REVIEW, REVIEW, RELEARN, FILTERED, MANUAL, RESCHEDULED])
            grade = 0 if kind in (MANUAL, RESCHEDULED) else generator.randint(1, 4)
            interval, factor = generator.choice([-600, 3, 80]), generator.choice([0, 700, 2100])
            log.append((days_ago, kind, grade, interval, factor))
        log.append((1, REVIEW, 3, 20, 2500))
        cards.append(add_review_card(collection, f"front {index}", log))
    imported, _ = import_events(project, collection)
    for card, events in zip(cards, imported, strict=True):
        assert_same_memory_state(events, collection.compute_memory_state(card.id))


@pytest.mark.parametrize("name", ["all.colpkg", "deck.apkg"])
def test_days_start_at_the_hour_of_the_collection_or_of_the_setting(project, collection, name):
    collection.set_config("rollover", 0)
    one_am = 9 + 11 / 24
    log = [(10, LEARN, 3, 1, 2500), (one_am, REVIEW, 3, 5, 2500)]
    card = add_review_card(collection, "front", log)
    if is_assumed := name.endswith(".apkg"):
        project.run("quiz", "--day-starts", "0", "--save")
    (events,), output = import_events(project, collection, name)
    assert_same_memory_state(events, collection.compute_memory_state(card.id))
    assert compute_memory_state(events).stability == pytest.approx(7.3, abs=0.05)
    assert ("0:00 was assumed" in output) == is_assumed


@pytest.mark.parametrize(("rollover", "expected"), [(0, 1), (4, 4), (8, 7)])
def test_the_rollover_hour_is_inferred_from_due_dates(project, collection, rollover, expected):
    for index, hour in enumerate([1, 6, 15] * 3):
        days_ago = 10 + index - (hour - 12) / 24
        card = add_review_card(collection, f"q{index}", [(days_ago, REVIEW, 3, 200, 2500)])
        due = collection.sched.today - 10 - index - (hour < rollover) + 200
        collection.db.execute("update cards set due = ? where id = ?", due, card.id)
    assert f" {expected}:00 was assumed" in import_events(project, collection)[1]


def test_a_review_whose_id_was_shifted_is_not_counted_again(project, collection):
    log = [(9, LEARN, 3, 1, 2500), (8, REVIEW, 3, 5, 2500), (3, LEARN, 3, 200, 2500)]
    add_review_card(collection, "front", log)
    (events,), _ = import_events(project, collection)
    collection.db.execute("update revlog set id = id + 7")
    assert import_events(project, collection)[0] == [events]


def test_an_unchanged_schedule_does_not_override_later_quiz_answers(project, collection):
    add_review_card(collection, "front")
    collection.db.execute("update cards set mod = mod - 600")
    import_events(project, collection)
    project.run("quiz", input=" 3")
    states = History().states
    collection.db.execute("update cards set flags = 1, mod = mod + 1200")
    import_events(project, collection)
    assert History().states == states
    assert [state.review_count for state in states.values()] == [1]
