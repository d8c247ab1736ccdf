import time
from datetime import datetime

import pytest
from fsrs.scheduler import DEFAULT_PARAMETERS

from flashgen.study import days
from flashgen.study.queue import SUSPENDED
from flashgen.study.scheduler import compute_memory_state
from flashgen.study.settings import load_settings
from flashgen.study.settings_writer import save_settings
from flashgen.study.store import History
from tests.anki.user import make_basic_card
from tests.sync.server import RewrittenAddon


@pytest.fixture(autouse=True)
def synced_cards(user):
    user.write_cards(make_basic_card("a"), make_basic_card("b"))
    user.run_sync()


@pytest.mark.parametrize("grade", [1, 3, 4])
def test_reviews_go_both_ways_once(user, grade):
    user.answer_in_quiz("a", grade)
    user.answer_in_anki("Ask*b", grade)
    before = user.take_snapshot()
    assert "Would send 1 review to Anki\nWould receive 1 review" in user.run_sync("--dry-run")
    assert user.take_snapshot() == before
    assert "Sent 1 review to Anki\nReceived 1 review from Anki" in user.run_sync()
    assert [card[1] for card in user.get_anki_cards().values()] == [[grade], [grade]]
    assert len(user.anki.find_cards("is:due")) == (0 if grade == 4 else 2)
    assert user.anki.find_card("Ask*a").reps == 1
    user.assert_agreement()


@pytest.mark.parametrize("is_quiz_last", [False, True])
def test_the_later_answer_sets_the_due_date(user, is_quiz_last):
    answers = [lambda it: user.answer_in_quiz("a", it), lambda it: user.answer_in_anki("Ask*a", it)]
    for answer, grade in zip(answers[:: -1 if is_quiz_last else 1], (4, 1), strict=True):
        answer(grade)
        user.advance_days(1)
    user.run_sync()
    assert user.anki.find_card("is:due").note()["Front"] == "Ask a"
    user.assert_agreement()


def test_anki_continues_from_a_lapse_in_the_quiz(user):
    user.answer_in_anki("Ask*a")
    user.run_sync()
    user.advance_days(9)
    user.answer_in_quiz("a", 1)
    user.answer_in_quiz("a", 3)
    user.run_sync()
    card, history = user.anki.find_card("Ask*a"), History()
    (card_key,) = history.states
    expected = compute_memory_state(history.get_events(card_key)).stability
    assert (card.reps, card.lapses, card.ivl) == (3, 1, round(expected))
    assert user.col.compute_memory_state(card.id).stability == pytest.approx(expected, rel=1e-3)
    assert not card.memory_state or card.memory_state.stability == pytest.approx(expected, rel=1e-3)
    user.assert_agreement()


def test_a_due_date_or_reset_from_anki_reaches_the_quiz(user):
    user.answer_in_quiz("a")
    user.answer_in_quiz("b")
    user.run_sync()
    user.col.sched.set_due_date([user.anki.find_card("Ask*a").id], "400")
    user.col.sched.schedule_cards_as_new([user.anki.find_card("Ask*b").id])
    assert "Received 2 schedule changes" in user.run_sync()
    assert [card[2] for card in user.get_quiz_cards().values()] == [400, None]
    user.assert_agreement()


def test_an_undo_after_a_sync_restores_the_due_date(user):
    queue = user.answer_in_quiz("a")
    user.run_sync()
    time.sleep(0.15)
    queue.undo_action()
    user.run_sync()
    assert len(user.anki.find_cards("is:new")) == 2
    user.run_sync()
    assert [card[2] for card in user.get_quiz_cards().values()] == [None, None]


def test_an_undone_answer_is_not_sent(user):
    user.answer_in_quiz("a").undo_action()
    user.assert_idle()


def test_suspensions_go_both_ways(user):
    user.answer_in_quiz("a")
    user.answer_in_quiz("a", SUSPENDED)
    user.col.sched.suspend_cards([user.anki.find_card("Ask*b").id])
    user.run_sync()
    assert len(user.anki.find_cards("is:suspended")) == 2
    user.assert_agreement()
    user.col.sched.unsuspend_cards([user.anki.find_card("Ask*a").id])
    user.project.run("quiz", "--resume", "--card", "b", input="")
    user.run_sync()
    assert not user.anki.find_cards("is:suspended")
    user.assert_agreement()


@pytest.mark.parametrize("search", ["", "Ask*b"])
def test_a_note_deleted_in_anki_returns_with_its_history(user, search):
    user.answer_in_quiz("a")
    user.answer_in_anki("Ask*b")
    user.run_sync()
    expected = user.get_quiz_cards()
    user.col.remove_notes(user.col.find_notes(search))
    user.run_sync()
    assert user.get_anki_cards() == expected
    user.assert_agreement()


def test_a_filtered_deck_changes_no_due_date(user):
    user.answer_in_quiz("a")
    user.answer_in_quiz("b")
    user.run_sync()
    deck_id = user.col.decks.new_filtered("Cram")
    deck = user.col.decks.get(deck_id)
    deck["terms"] = [["Ask*a", 100, 0]]
    user.col.decks.save(deck)
    user.col.sched.rebuild_filtered_deck(deck_id)
    assert user.anki.find_card("deck:Cram")
    user.assert_idle()


def test_ankis_parameters_are_taken_once(user):
    preset = user.col.decks.get_config(1)
    preset["fsrsParams6"] = [0.5, *DEFAULT_PARAMETERS[1:]]
    user.col.decks.update_config(preset)
    assert "Would take Anki's FSRS parameters" in user.run_sync("--dry-run")
    assert load_settings({}).parameters == ()
    user.run_sync()
    assert load_settings({}).parameters == tuple(preset["fsrsParams6"])
    save_settings({"parameters": " ".join(map(str, DEFAULT_PARAMETERS))})
    user.assert_idle()


def test_ankis_day_boundary_is_taken(user):
    """The original add-on reveals it only through an answer between the two boundaries."""
    user.answer_in_anki("Ask*a")
    hour = datetime.now().hour
    user.set_rollover_hour((hour - 3) % 24)
    user.col.db.execute("update revlog set id = id - 6 * 3600000")
    user.col.db.execute("update cards set due = ? + ivl where type = 2", user.col.sched.today - 1)
    assert "Took Anki's day boundary" in user.run_sync()
    hours = [hour - 3] if isinstance(user.addon, RewrittenAddon) else range(hour - 5, hour + 1)
    assert load_settings({}).day_starts in [it % 24 for it in hours]
    user.assert_agreement()


@pytest.mark.parametrize("duration_ms", [-5, 0, 10**8])
def test_a_review_of_any_duration_is_copied_once(user, duration_ms):
    user.answer_in_anki("Ask*a")
    user.col.db.execute("update revlog set time = ?", duration_ms)
    user.run_sync()
    user.assert_agreement()


def test_answers_in_the_same_millisecond_are_copied_once(user, monkeypatch):
    now_ms = days.get_current_time_ms() - 1000
    monkeypatch.setattr(days, "get_current_time_ms", lambda: now_ms)
    for card_id, grade in zip("ababb", (3, 1, 4, 3, 4), strict=True):
        user.answer_in_quiz(card_id, grade)
    assert "Sent 5 reviews" in user.run_sync()
    user.assert_agreement()


def test_a_card_added_again_with_the_same_id_and_time_is_read_again(user):
    def backdate_cards(*_arguments):
        user.col.db.execute("update cards set mod = 1700000000")

    user.answer_in_anki("Ask*a")
    user.addon.before_action = backdate_cards
    user.run_sync()
    expected = user.get_quiz_cards()
    user.col.remove_notes(user.col.find_notes(""))
    user.run_sync()
    assert user.get_anki_cards() == expected
