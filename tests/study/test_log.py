import random
import shutil
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.core.errors import FlashgenError
from flashgen.study import store
from flashgen.study.card_state import compute_card_state, merge_events
from flashgen.study.log import (
    GOOD,
    Event,
    EventKind,
    SessionLog,
    get_history_directory,
    read_events,
    write_events,
)
from flashgen.study.store import History

DAY = date(2026, 3, 1).toordinal()


def make_answer(card="k/b1", time=1000, day=DAY, due=DAY + 3):
    return Event(card, time, EventKind.ANSWER, day, GOOD, 1500, due)


def write_session(*events):
    file = SessionLog()
    for event in events:
        file.append_event(event)
    return file.path


def get_review_counts():
    """Load the history as a new process does, and save its cache."""
    history = History()
    history.save_cache()
    return {card: state.review_count for card, state in history.states.items()}


events = st.builds(
    Event,
    card=st.just("k/b1"),
    time=st.integers(1, 12),
    kind=st.sampled_from(EventKind),
    day=st.integers(DAY, DAY + 5),
    grade=st.integers(1, 4),
    due=st.integers(DAY, DAY + 50),
    step=st.integers(-1, 2),
    duration_ms=st.integers(0, 9999),
    step_end_ms=st.integers(0, 2**42),
    undone_time=st.integers(0, 12),
    stability=st.floats(0.1, 999),
    difficulty=st.floats(1, 10),
)


def test_the_format_is_as_documented():
    assert write_session(make_answer()).read_text().splitlines() == [
        '{"flashgen-history": 1}',
        '{"card":"k/b1","time":1000,"kind":"answer","day":"2026-03-01","grade":3,"took":1500,'
        '"due":"2026-03-04"}',
    ]


@given(st.lists(events, max_size=5))
def test_events_are_read_as_written(written):
    path = write_events(written)
    assert read_events(path.read_bytes(), path) == (sorted(written), [])


@given(st.lists(events, max_size=12), st.integers(0, 99))
def test_neither_order_nor_repeats_change_the_schedule(written, seed):
    mixed = written + written[::2]
    random.Random(seed).shuffle(mixed)
    assert compute_card_state(merge_events(mixed)) == compute_card_state(merge_events(written))


def test_a_file_truncated_at_any_byte_keeps_its_complete_lines():
    path = write_session(make_answer(time=1), make_answer(time=2))
    data = path.read_bytes()
    for length in range(len(data) + 1):
        actual, damaged = read_events(data[:length], path)
        assert (len(actual), damaged) == (max(data[:length].count(b"}") - 1, 0), [])


@pytest.mark.parametrize(
    "line",
    [
        b"\0\0\0",
        b'{"card":"k/b1","time":5,"kind":"memory","day":"2026-03-01"}',
        b'{"card":"k/b1","time":5,"kind":"memory","day":"2026-03-01","stability":"9"}',
        b"[1]",
        b"7",
        b'{"card":"k/b1"}',
        b'{"card":[],"time":5,"kind":"reset","day":"2026-03-01"}',
        b'{"card":"k/b1","time":"5","kind":"reset","day":"2026-03-01"}',
        b'{"card":"k/b1","time":5,"kind":"answer","day":"2026-03-01","grade":9}',
        b'{"card":"k/b1","time":5,"kind":"answer","day":"9999-12-31","grade":3}',
    ],
    ids=repr,
)
def test_only_a_damaged_line_is_skipped(line):
    path = write_session(make_answer(time=1), make_answer(time=2))
    header, first, second, _ = path.read_bytes().split(b"\n")
    path.write_bytes(b"\n".join([header, first, line, second, b""]))
    assert get_review_counts() == {"k/b1": 2}
    assert History().get_damaged_lines() == [f"{path}:3"]


def test_a_bom_and_crlf_change_nothing():
    path = write_session(make_answer(time=1), make_answer(time=2))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert (get_review_counts(), History().get_damaged_lines()) == ({"k/b1": 2}, [])


def test_a_newer_format_is_refused():
    write_session(make_answer()).write_text('{"flashgen-history": 2}\n')
    with pytest.raises(FlashgenError, match="Upgrade"):
        History()


def test_a_copied_file_and_a_second_import_count_once():
    path = write_session(make_answer(time=1))
    shutil.copy(path, path.with_name("conflicted copy.jsonl"))
    write_events(
        [make_answer(time=1, day=DAY + 1), make_answer(time=2)]
    )  # as dated in another time zone
    assert get_review_counts() == {"k/b1": 2}


def test_two_histories_agree_once_their_directories_are_merged(tmp_path, monkeypatch):
    for laptop, times in (("a", (1, 4)), ("b", (2, 3))):
        monkeypatch.setenv("FLASHGEN_HOME", str(tmp_path / laptop))
        write_session(*(make_answer(time=time, due=DAY + time) for time in times))
        assert get_review_counts() == {"k/b1": 2}
    shutil.copytree(tmp_path / "a/history", tmp_path / "b/history/from a")
    shutil.copytree(tmp_path / "b/history", tmp_path / "a/history", dirs_exist_ok=True)
    for laptop in "ab":
        monkeypatch.setenv("FLASHGEN_HOME", str(tmp_path / laptop))
        state = History().get_state("k/b1")
        assert (state.review_count, state.due) == (4, DAY + 4)


def test_the_cache_detects_appended_rewritten_and_deleted_files():
    file = SessionLog()
    file.append_event(make_answer(time=1))
    other = write_session(make_answer("j/b1"))
    assert get_review_counts() == {"k/b1": 1, "j/b1": 1}
    file.append_event(make_answer(time=2))
    assert get_review_counts() == {"k/b1": 2, "j/b1": 1}
    other.write_bytes(other.read_bytes().replace(b"j/b1", b"other/b1"))
    assert get_review_counts() == {"k/b1": 2, "other/b1": 1}
    shutil.rmtree(get_history_directory())
    assert get_review_counts() == {}


def test_only_new_files_are_read(monkeypatch):
    write_session(make_answer(time=1))
    get_review_counts()
    new, read = write_session(make_answer(time=2)), []
    monkeypatch.setattr(
        store, "read_events", lambda data, path: read.append(path) or read_events(data, path)
    )
    assert (get_review_counts(), read) == ({"k/b1": 2}, [new])


def test_an_import_can_reset_a_card_and_set_its_due_date():
    write_events([make_answer(time=1), Event("k/b1", 2, EventKind.RESET, DAY)])
    assert not History().get_state("k/b1").due
    write_events([make_answer(time=3), Event("k/b1", 3, EventKind.DUE, DAY, due=DAY + 40)])
    state = History().get_state("k/b1")
    assert (state.due, state.review_count) == (DAY + 40, 2)


@pytest.mark.parametrize("kept_lines", [0, 1, 2])
@pytest.mark.parametrize("extra_bytes", [0, 9])
def test_a_file_that_ends_in_nul_bytes_is_named(kept_lines, extra_bytes):
    path = write_session(make_answer(time=1), make_answer(time=2))
    data = path.read_bytes()
    length = sum(map(len, data.splitlines(keepends=True)[:kept_lines])) + extra_bytes
    path.write_bytes(data[:length].ljust(len(data), b"\0"))
    assert History().get_damaged_lines() == [f"{path}:{kept_lines + 1}"]


def test_an_invalid_byte_is_an_error_and_the_file_is_unchanged():
    path = write_session(make_answer(time=1), make_answer("j/b1"))
    path.write_bytes(data := path.read_bytes().replace(b"j/b1", b"\xe9/b1"))
    with pytest.raises(FlashgenError, match=f"{path.name}:3: the byte 0xe9 is not valid UTF-8"):
        History()
    assert path.read_bytes() == data
