"""A stand-in for the AnkiConnect add-on, over a real collection of the `anki` package.

`OriginalAddon` behaves as the add-on did until October 2026, and `RewrittenAddon` as it has since.
Each has only the actions that flashgen uses. Method names are the actions' names.
"""

import json
import threading
from base64 import b64decode
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from anki.collection import (
    DeckIdLimit,
    ExportAnkiPackageOptions,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)
from anki.errors import NotFoundError

REVIEW_COLUMNS = ("id", "usn", "ease", "ivl", "lastIvl", "factor", "time", "type")


class DisconnectError(BaseException):
    """Ends a request without a reply, as when either process is killed."""


class OriginalAddon:
    def __init__(self, collection):
        self.collection = collection
        self.profile, self.key = "User 1", None
        self.open_note_ids = set()  # in Anki's editor
        self.is_sandboxed = False  # can read and write only its media directory
        self.before_action = lambda name, parameters: None
        self.action_names = []

    @property
    def col(self):
        if self.collection is None:
            raise RuntimeError("collection is not available")
        return self.collection

    def handle_request(self, path, headers, request):
        return self.dispatch(request)

    def dispatch(self, request):
        try:
            if request.get("key") != self.key:
                raise RuntimeError("valid api key must be provided")
            name, parameters = request["action"], request.get("params", {})
            if not hasattr(self, name):
                raise RuntimeError("unsupported action")
            self.before_action(name, parameters)
            self.action_names.append(name)
            result = getattr(self, name)(**parameters)
        except Exception as error:
            return {"result": None, "error": str(error)}
        return {"result": result, "error": None} if request.get("version", 4) > 4 else result

    def check_access(self, path):
        if self.is_sandboxed and not Path(path).is_relative_to(self.col.media.dir()):
            raise FileNotFoundError(path)
        return path

    def describe_each(self, ids, get, describe_record):
        results = []
        for id_ in ids:
            try:
                results.append(describe_record(get(id_)))
            except NotFoundError:
                results.append({})
        return results

    def multi(self, actions):
        return [*map(self.dispatch, actions)]

    def getActiveProfile(self):
        return self.profile

    def findNotes(self, query):
        return [*self.col.find_notes(query)]

    def findCards(self, query):
        return [*self.col.find_cards(query)]

    def notesModTime(self, notes):
        return self.describe_each(
            notes, self.col.get_note, lambda it: {"noteId": it.id, "mod": it.mod}
        )

    def cardsModTime(self, cards):
        return self.describe_each(
            cards, self.col.get_card, lambda it: {"cardId": it.id, "mod": it.mod}
        )

    def notesInfo(self, notes):
        def describe_record(note):
            fields = {k: {"value": v, "order": i} for i, (k, v) in enumerate(note.items())}
            return {
                "noteId": note.id, "profile": self.profile, "tags": note.tags, "fields": fields,
                "modelName": note.note_type()["name"], "mod": note.mod, "cards": [*note.card_ids()],
            }  # fmt: skip

        return self.describe_each(notes, self.col.get_note, describe_record)

    def cardsInfo(self, cards):
        def describe_record(card):
            names = (
                "ord",
                "factor",
                "type",
                "queue",
                "due",
                "reps",
                "lapses",
                "left",
                "mod",
                "flags",
            )
            return {name: getattr(card, name) for name in names} | {
                "cardId": card.id, "note": card.nid, "interval": card.ivl,
                "deckName": self.col.decks.name(card.did),
            }  # fmt: skip

        return self.describe_each(cards, self.col.get_card, describe_record)

    def getReviewsOfCards(self, cards):
        query = f"select {', '.join(REVIEW_COLUMNS)} from revlog where cid = ?"
        return {
            card: [
                dict(zip(REVIEW_COLUMNS, row, strict=True)) for row in self.col.db.all(query, card)
            ]
            for card in cards
        }

    def deckNamesAndIds(self):
        return {deck.name: deck.id for deck in self.col.decks.all_names_and_ids()}

    def getDecks(self, cards):
        decks = {}
        for card in cards:
            decks.setdefault(self.col.decks.name(self.col.get_card(card).did), []).append(card)
        return decks

    def getDeckConfig(self, deck):
        deck_id = self.deckNamesAndIds().get(deck)
        return self.col.decks.config_dict_for_deck_id(deck_id) if deck_id else False

    def changeDeck(self, cards, deck):
        deck_id = self.col.decks.id(deck)
        self.col.sched.remFromDyn(cards)
        statement = "update cards set usn = -1, mod = unixepoch(), did = ? where id = ?"
        self.col.db.executemany(statement, [(deck_id, card) for card in cards])

    def updateNoteFields(self, note):
        stored_note = self.col.get_note(note["id"])
        for name in note["fields"].keys() & stored_note.keys():
            stored_note[name] = note["fields"][name]
        if stored_note.id not in self.open_note_ids:  # the editor would save its own copy
            self.col.update_note(stored_note)

    def addTags(self, notes, tags):
        self.col.tags.bulk_add(notes, tags)

    def removeTags(self, notes, tags):
        self.col.tags.bulk_remove(notes, tags)

    def updateNoteTags(self, note, tags):
        stored_note = self.col.get_note(note)
        stored_note.tags = tags
        self.col.update_note(stored_note)

    def deleteNotes(self, notes):
        self.col.remove_notes(notes)

    def suspend(self, cards):
        self.col.sched.suspend_cards(cards)
        return True

    def unsuspend(self, cards):
        self.col.sched.unsuspend_cards(cards)

    def setDueDate(self, cards, days):
        self.col.sched.set_due_date(cards, days, config_key=None)
        return True

    def forgetCards(self, cards):
        self.col.sched.schedule_cards_as_new(cards, restore_position=True)

    def setSpecificValueOfCard(self, card, keys, newValues, warning_check=False):
        if not warning_check and {"ivl", "reps", "lapses"}.intersection(keys):
            return False
        stored_card = self.col.get_card(card)
        for key, value in zip(keys, newValues, strict=True):
            setattr(stored_card, key, value)
        self.col.update_card(stored_card)
        return [True]

    def insertReviews(self, reviews):
        if reviews:
            values = ",".join(f"({','.join(map(str, row))})" for row in reviews)
            self.col.db.execute(f"insert into revlog values {values}")

    def importPackage(self, path):
        options = ImportAnkiPackageOptions(
            merge_notetypes=True, with_scheduling=True, with_deck_configs=True
        )
        request = ImportAnkiPackageRequest(package_path=self.check_access(path), options=options)
        self.col.import_anki_package(request)
        return True

    def exportPackage(self, deck, path, includeSched=False):
        self.col.export_anki_package(
            out_path=self.check_access(path),
            options=ExportAnkiPackageOptions(
                with_scheduling=includeSched, with_media=True, legacy=True
            ),
            limit=DeckIdLimit(self.col.decks.id_for_name(deck)),
        )
        return True

    def getMediaDirPath(self):
        return self.col.media.dir()

    def getMediaFilesNames(self, pattern):
        return [path.name for path in Path(self.col.media.dir()).glob(pattern)]

    def storeMediaFile(self, filename, data=None, path=None):
        content = b64decode(data) if data else Path(self.check_access(path)).read_bytes()
        self.deleteMediaFile(filename)
        return self.col.media.write_data(filename, content)

    def deleteMediaFile(self, filename):
        self.col.media.trash_files([filename])


class RewrittenAddon(OriginalAddon):
    def handle_request(self, path, headers, request):
        if path != "/api/v1":
            return self.dispatch(request)
        assert request["method"] == "statistics.getToday"
        assert self.key is None or headers["Authorization"] == f"Bearer {self.key}"
        next_day = datetime.fromtimestamp(self.col.sched.day_cutoff, UTC)
        timestamp = next_day.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return {"jsonrpc": "2.0", "id": request["id"], "result": {"nextDayAt": timestamp}}

    def multi(self, actions):
        if len(actions) > 100:
            raise RuntimeError("multi action limit exceeded")
        return super().multi(actions)

    def getReviewsOfCards(self, cards):
        for card in cards:
            self.col.get_card(card)
        return super().getReviewsOfCards(cards)

    def changeDeck(self, cards, deck):
        self.col.set_deck(cards, self.col.decks.id(deck))

    def updateNoteFields(self, note):
        if note["id"] in self.open_note_ids:
            raise RuntimeError("The note is open in an editor.")
        super().updateNoteFields(note)

    def removeTags(self, notes, tags):
        for note in map(self.col.get_note, notes):
            for tag in tags.split():
                note.remove_tag(tag)
            self.col.update_note(note)

    def setSpecificValueOfCard(self, card, keys, newValues, warning_check=False):
        if not {"factor", "ivl", "reps", "lapses", "custom_data"}.issuperset(keys):
            raise RuntimeError("The scheduler's state is protected.")
        return super().setSpecificValueOfCard(card, keys, newValues, warning_check)

    def insertReviews(self, reviews):
        assert all(len(row) == 9 and all(type(it) is int for it in row) for row in reviews)
        if any(self.col.db.scalar("select 1 from revlog where id = ?", row[0]) for row in reviews):
            raise RuntimeError("Review ID already exists.")
        super().insertReviews(reviews)


class Server:
    """A loopback server. Its handler maps (path, headers, body) to (status, headers, body)."""

    def __init__(self, respond_to_request):
        self.bodies = bodies = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
                try:
                    status, headers, body = respond_to_request(self.path, self.headers, bodies[-1])
                except DisconnectError:
                    return
                self.send_response(status)
                for item in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(*item)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_arguments):
                pass

        self.http_server = HTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.http_server.server_port}"
        threading.Thread(target=self.http_server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.http_server.shutdown()
        self.http_server.server_close()


def make_responder(addon):
    def respond_to_request(path, headers, body):
        return 200, {}, json.dumps(addon.handle_request(path, headers, json.loads(body))).encode()

    return respond_to_request
