import random
import time
from datetime import datetime

import pytest
from anki.collection import Collection
from hypothesis import given
from hypothesis import strategies as st

from flashgen.study.card_state import compute_card_state
from flashgen.study.days import get_study_day
from flashgen.study.log import AGAIN, EASY, GOOD, HARD, NO_STEP
from flashgen.study.scheduler import compute_memory_state, preview_answers
from flashgen.study.settings import Settings

MINUTE, HOUR, DAY = 60_000, 3_600_000, 86_400_000


def parse_time_ms(text):
    return int(datetime.fromisoformat(text).timestamp() * 1000)


START = parse_time_ms("2026-03-01 12:00")


def simulate_reviews(grades, settings=Settings()):  # noqa: B008
    """Answer with `grades` at each due time. Return the events and the next due time."""
    events, now = [], START
    for grade in grades:
        events.append(event := preview_answers("k/b1", events, now, settings)[grade])
        now = event.step_end_ms or now + (event.due - event.day) * DAY
    return events, now


def test_the_day_rolls_over_at_four():
    evening = get_study_day(parse_time_ms("2026-03-01 22:00"))
    assert get_study_day(parse_time_ms("2026-03-02 03:59")) == evening
    assert get_study_day(parse_time_ms("2026-03-02 04:00")) == evening + 1


def test_a_new_card_goes_through_its_steps_and_a_forgotten_one_through_its_own():
    events, _ = simulate_reviews([AGAIN, GOOD, GOOD, AGAIN, GOOD])
    intervals = [
        event.step_end_ms and (event.step_end_ms - event.time) // MINUTE for event in events
    ]
    assert intervals == [1, 10, 0, 10, 0]
    assert [event.step for event in events] == [0, 1, NO_STEP, 0, NO_STEP]


def test_a_card_graduates_when_its_step_is_removed():
    events, now = simulate_reviews([GOOD])
    choices = preview_answers("k/b1", events, now, Settings(learning_steps=()))
    assert all(event.due > event.day for event in choices.values())


def test_a_higher_retention_gives_shorter_intervals():
    strict, low_retention = (
        simulate_reviews([EASY], Settings(retention=retention))[0][0] for retention in (0.97, 0.8)
    )
    assert strict.due < low_retention.due


@given(st.lists(st.integers(1, 4), max_size=7))
def test_a_better_grade_gives_a_longer_interval(grades):
    events, now = simulate_reviews(grades)
    choices = preview_answers("k/b1", events, now, Settings())
    intervals = [
        e.step_end_ms - now if e.step_end_ms else (e.due - e.day) * DAY for e in choices.values()
    ]
    assert intervals == sorted(intervals)
    assert choices[HARD] != choices[GOOD] != choices[EASY]
    assert choices == preview_answers("k/b1", events, now, Settings())


def test_anki_finds_the_same_stability_and_difficulty(tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    collection.set_config("fsrs", True)
    generator = random.Random(5)
    today = time.time_ns() // 10**6
    for number in range(40):
        note = collection.new_note(collection.models.by_name("Basic"))
        note.fields[0] = str(number)
        collection.add_note(note, 1)
        (card_id,) = note.card_ids()
        collection.db.execute("update cards set type = 2, queue = 2 where id = ?", card_id)
        events, now = [], today - 500 * DAY + generator.randrange(DAY)
        for _ in range(generator.randint(1, 12)):
            before = compute_card_state(events)
            kind = 0 if not before.is_graduated else 1 if before.step == NO_STEP else 2
            event = preview_answers("k/b1", events, now, Settings())[
                generator.choice([1, 2, 3, 3, 3, 4])
            ]
            events.append(event)
            interval = (
                (now - event.step_end_ms) // 1000 if event.step_end_ms else event.due - event.day
            )
            row = now, card_id, -1, event.grade, interval, 0, 2500, 1000, kind
            collection.db.execute("insert into revlog values (?,?,?,?,?,?,?,?,?)", *row)
            now += generator.randrange(1, generator.choice([HOUR, DAY, 30 * DAY]))
        expected, actual = collection.compute_memory_state(card_id), compute_memory_state(events)
        assert actual.stability == pytest.approx(expected.stability, rel=1e-4)
        assert actual.difficulty == pytest.approx(expected.difficulty, rel=1e-4)
    collection.close()
