import time
from datetime import datetime
from itertools import count

import pytest

from flashgen import Workspace
from flashgen.api.study import open_study
from flashgen.study.days import DAY_MS, get_current_time_ms, get_study_day
from flashgen.study.log import EventKind, get_history_directory, read_events, write_events
from flashgen.study.settings import load_settings
from flashgen.study.settings_writer import save_settings
from tests.anki.user import make_deck
from tests.sync.server import OriginalAddon, RewrittenAddon, Server, make_responder


class User:
    """Someone with card files, a quiz, and a running Anki."""

    def __init__(self, project, anki_user, addon, server):
        self.project, self.anki, self.addon, self.server = project, anki_user, addon, server
        self.col, self._offsets = anki_user.col, count(60, 60)
        self.col.set_config("fsrs", True)
        self.col.db.execute("update col set crt = crt - 100 * 86400")
        # No test runs near the day boundary.
        self.set_rollover_hour((datetime.now().hour + 12) % 24)
        save_settings({"day_starts": str(self.rollover_hour)})

    def set_rollover_hour(self, hour):
        preferences = self.col.get_preferences()
        self.rollover_hour = preferences.scheduling.rollover = hour
        self.col.set_preferences(preferences)

    def write_cards(self, *cards, **header):
        self.project.write(make_deck(*cards, **header))

    def run_sync(self, *arguments, exit_code=0):
        result = self.project.run("sync", "--url", self.server.url, *arguments)
        assert exit_code in (None, result.exit_code), result.output
        return result.output

    def build_and_import(self):
        assert self.project.run("build").exit_code == 0
        return self.anki.import_packages(*self.project.directory.glob("decks/*.apkg"))

    def answer_in_quiz(self, card_id, grade=4):
        queue = open_study(Workspace()).create_queue()
        queue.apply_grade(next(it for it in queue.cards if it.entry.id == card_id), grade, 1500)
        return queue

    def answer_in_anki(self, card, grade=4):
        card = self.anki.find_card(card) if isinstance(card, str) else card
        card.start_timer()
        self.col.sched.answerCard(card, grade)
        time.sleep(0.002)  # a review's id is its time in ms

    def advance_days(self, day_count):
        """Anki's clock can't be set, so everything that has happened is moved into the past."""
        seconds, execute = day_count * 86_400, self.col.db.execute
        execute("update col set crt = crt - ?", seconds)
        execute("update revlog set id = id - ?", seconds * 1000)
        # Each call has its own offset, or two versions of a card could get the same time.
        execute("update cards set mod = mod - ?", seconds and seconds + next(self._offsets))
        execute("update cards set due = due - ? where due > 1000000000", seconds)
        execute("update cards set data = json_replace(data, '$.lrt', data ->> 'lrt' - ?)", seconds)
        self.set_rollover_hour(self.rollover_hour)  # clears Anki's cached day
        offsets = dict.fromkeys(("time", "step_end_ms", "undone_time"), day_count * DAY_MS)
        offsets |= dict.fromkeys(("day", "due"), day_count)
        events = []
        for path in [*get_history_directory().glob("*.jsonl")]:
            events += read_events(path.read_bytes(), path)[0]
            path.unlink()
        write_events(
            event._replace(
                **{k: getattr(event, k) - v for k, v in offsets.items() if getattr(event, k)}
            )
            for event in events
        )

    def get_quiz_cards(self):
        """By Key and card number: the deck, grades, days until due, and suspension."""
        study, today = (
            open_study(Workspace(), read_only=True),
            self._get_today(load_settings({}).day_starts),
        )
        cards = {}
        for card in study.selection.cards:
            state = study.history.get_state(card.card_key)
            events = study.history.get_events(card.card_key)
            grades = [event.grade for event in events if event.kind == EventKind.ANSWER]
            days = max(state.due - today, 0) if state.due else None
            key = card.card_key.replace("/", "")
            cards[key] = card.entry.deck, grades, days, state.is_suspended
        return cards

    def get_anki_cards(self):
        """The same, for the cards of flashgen's note types."""
        cards = {}
        for card in self.anki.find_cards("Key:_*"):
            query = "select ease from revlog where cid = ? and ease > 0 order by id"
            if card.due > 10**9:
                days = get_study_day(card.due * 1000, self.rollover_hour) - self._get_today(
                    self.rollover_hour
                )
            else:
                days = card.due - self.col.sched.today
            key = f"{card.note()['Key']}{card.ord + 1}"
            assert key not in cards
            cards[key] = (
                self.col.decks.name(card.did), self.col.db.list(query, card.id),
                max(days, 0) if card.type else None, card.queue == -1,
            )  # fmt: skip
        return cards

    def assert_agreement(self):
        assert self.get_anki_cards() == self.get_quiz_cards()
        self.assert_idle()

    def assert_idle(self):
        """Another sync changes nothing on either side."""
        before = self.take_snapshot()
        assert "Up to date" in self.run_sync()
        assert self.take_snapshot() == before

    def take_snapshot(self):
        tables = [self.col.db.all(f"select * from {it}") for it in ("notes", "cards", "revlog")]
        paths = [*get_history_directory().glob("*"), *self.project.directory.glob("cards/*")]
        return tables, {path: path.read_bytes() for path in paths if path.is_file()}

    def _get_today(self, rollover_hour):
        return get_study_day(get_current_time_ms(), rollover_hour)


@pytest.fixture
def start_server():
    servers = []

    def start_server(respond):
        servers.append(Server(respond))
        return servers[-1]

    yield start_server
    for server in servers:
        server.close()


@pytest.fixture(params=[OriginalAddon, RewrittenAddon], ids=["original", "rewritten"])
def user(request, project, anki_user, start_server, monkeypatch):
    monkeypatch.delenv("FLASHGEN_ANKI_KEY", raising=False)
    addon = request.param(anki_user.col)
    return User(project, anki_user, addon, start_server(make_responder(addon)))
