import json

import pytest

from flashgen.sync.state import lock_state
from tests.anki.user import make_basic_card
from tests.sync.server import OriginalAddon

KEY = "correct-horse"
CARDS = [make_basic_card(name) for name in "abc"]


@pytest.fixture(autouse=True)
def cards(project):
    project.write("cards:\n  - {id: a, question: Ask a, answer: Tell a}")


def test_a_wrong_card_stops_the_sync_before_any_request(user):
    user.write_cards(make_basic_card("a", answer="$1+1=3$"))
    assert "wrong-value" in user.run_sync(exit_code=1)
    assert user.server.bodies == []


def test_a_closed_anki_changes_nothing(user):
    before = user.take_snapshot()
    user.server.close()
    output = user.run_sync(exit_code=2)
    assert "Start Anki" in output
    assert "install the add-on AnkiConnect" in output
    assert user.take_snapshot() == before


def test_a_closed_profile_is_reported(user):
    user.addon.collection = None
    assert "Check that your profile is open" in user.run_sync(exit_code=2)


def test_the_key_comes_from_the_environment_and_is_never_printed(user, monkeypatch, home):
    def echo_key(name, _parameters):
        if name == "findNotes":
            raise RuntimeError(f"bad request {KEY}")

    monkeypatch.setenv("FLASHGEN_ANKI_KEY", KEY)
    output = user.run_sync(exit_code=2)
    assert "rejected the key" in output
    user.addon.key = KEY
    with monkeypatch.context() as patch:
        patch.setattr(user.addon, "before_action", echo_key)
        output += user.run_sync(exit_code=2)
    output += user.run_sync()
    assert KEY not in output
    assert not any(KEY.encode() in it.read_bytes() for it in home.rglob("*") if it.is_file())
    monkeypatch.delenv("FLASHGEN_ANKI_KEY")
    assert "requires a key. Set FLASHGEN_ANKI_KEY" in user.run_sync(exit_code=2)


def test_no_request_goes_to_a_proxy_or_follows_a_redirect(user, start_server, monkeypatch):
    other = start_server(lambda *_: (200, {}, b"{}"))
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "")
    user.run_sync()
    user.server = start_server(lambda *_: (307, {"Location": other.url}, b""))
    assert "a redirect, which is not followed" in user.run_sync(exit_code=2)
    assert other.bodies == []


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (404, "", "HTTP 404"),
        (200, "<html>", "not in AnkiConnect's format"),
        (200, '{"result": 7, "error": null}', "not in AnkiConnect's format"),
        (200, '{"result": null, "error": null}', "no profile open"),
        (200, '{"result": null, "error": "unsupported action"}', "Update it"),
        (200, json.dumps({"result": None, "error": "\x1b[2J"}), "Anki refused"),
    ],
)
def test_an_unexpected_reply_is_reported(project, start_server, status, body, message):
    server = start_server(lambda *_: (status, {}, body.encode()))
    result = project.run("sync", "--url", server.url)
    assert (result.exit_code, message in result.stderr, "\x1b" in result.stderr) == (2, True, False)


@pytest.mark.parametrize("url", ["", "anki", "file:///anki", "http://"])
def test_an_invalid_url_is_refused(project, url):
    assert "--url must have the form" in project.run("sync", "--url", url).stderr


def test_another_profile_must_be_named(user):
    user.run_sync()
    user.addon.profile = "Guest"
    user.write_cards(*CARDS)
    assert "these cards sync with `User 1`" in user.run_sync(exit_code=2)
    assert "open, not `Gest`" in user.run_sync("--profile", "Gest", exit_code=2)
    assert len(user.anki.find_notes()) == 1
    user.run_sync("--profile", "Guest")
    user.assert_agreement()


def test_a_profile_switch_stops_the_sync(user):
    def switch_profile(name, _parameters):
        if name == "findNotes":
            user.addon.profile = "Guest"

    user.addon.before_action = switch_profile
    assert "switched to the profile `Guest`" in user.run_sync(exit_code=2)
    assert not user.anki.find_notes()


def test_a_note_that_is_open_in_anki_is_updated_by_the_next_sync(user):
    user.write_cards(*CARDS)
    user.run_sync()
    user.addon.open_note_ids = {user.anki.find_note("Ask*b").id}
    user.write_cards(*(card | {"answer": "Fixed"} for card in CARDS))
    output = user.run_sync(exit_code=1 if type(user.addon) is OriginalAddon else 2)
    assert "lose Anki's" in output
    assert len(user.anki.find_notes("Back:Fixed")) == 2
    user.addon.open_note_ids = set()
    user.run_sync()
    assert len(user.anki.find_notes("Back:Fixed")) == 3


def test_a_second_sync_at_the_same_time_is_refused(user):
    with lock_state():
        assert "Wait until the other sync ends" in user.run_sync(exit_code=2)


def test_a_lost_state_file_duplicates_nothing(user, home):
    user.answer_in_quiz("a")
    user.run_sync()
    (home / "sync.json").write_bytes(bytes(9))
    assert "sync.json is damaged" in user.run_sync(exit_code=2)
    (home / "sync.json").unlink()
    user.assert_agreement()


def test_a_lost_lock_duplicates_nothing(user):
    user.write_cards(*CARDS)
    user.run_sync()
    user.write_cards(*CARDS, name="Renamed")
    (user.project.directory / "cards/flashgen.lock").unlink()
    assert "has been lost since the last sync" in user.run_sync(exit_code=2)
    assert len(user.anki.find_notes()) == 3
