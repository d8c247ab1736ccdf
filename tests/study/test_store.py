"""The cached index of the history agrees with the files."""

import random
import shutil

import pytest

from flashgen.study.card_state import compute_card_state, merge_events
from flashgen.study.log import Event, EventKind, write_events
from flashgen.study.store import History

CARD_KEYS = ("a/b1", "b/b1", "c/b1")
DAY = 740_000
KINDS = [EventKind.ANSWER] * 8 + [it for it in EventKind if it != EventKind.MEMORY]


def generate_event(generator, time, earlier_events):
    kind, day = generator.choice(KINDS), DAY + time // 10
    if kind == EventKind.UNDO and earlier_events:
        undone = generator.choice(earlier_events)
        return Event(undone.card, time, kind, day, undone_time=undone.time)
    grade = generator.randint(1, 4) * (kind == EventKind.ANSWER)
    return Event(generator.choice(CARD_KEYS), time, kind, day, grade, due=day + grade)


@pytest.mark.parametrize("seed", range(8))
def test_files_that_arrive_in_any_order_give_the_states_of_all_events(home, seed):
    generator, events = random.Random(seed), []
    for index in range(1, 16):
        start = index * 100 - generator.choice([0, 0, 0, 50 + 100 * generator.randrange(index)])
        times = sorted(set(range(start, start + 4)) - {it.time for it in events})
        new_events = [generate_event(generator, time, events) for time in times]
        write_events(new_events)
        events += new_events
        expected = {key: merge_events(it for it in events if it.card == key) for key in CARD_KEYS}
        history = History()
        for key in CARD_KEYS:
            assert history.get_state(key) == compute_card_state(expected[key])
        if generator.random() < 0.2:
            shutil.rmtree(home / "cache")
        elif generator.random() < 0.2:
            History().save_cache()
        if generator.random() < 0.5:
            assert {key: history.get_events(key) for key in CARD_KEYS} == expected
        if generator.random() < 0.8:
            history.save_cache()
