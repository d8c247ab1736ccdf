"""A subscriber's real Anki collection, and helpers for writing cards."""

import re
import struct
import zlib

import yaml
from anki.collection import Collection, ImportAnkiPackageRequest
from anki.scheduler.v3 import CardAnswer


class AnkiUser:
    def __init__(self, directory):
        directory.mkdir(exist_ok=True)
        self.col = Collection(str(directory / "collection.anki2"))

    def import_packages(self, *packages):
        """Import under Anki's default options. Return how many notes were new, and updated."""
        new = updated = 0
        for package in packages:
            options = self.col._backend.get_import_anki_package_presets()
            request = ImportAnkiPackageRequest(package_path=str(package.resolve()), options=options)
            log = self.col.import_anki_package(request).log
            assert not log.conflicting
            new, updated = new + len(log.new), updated + len(log.updated)
        return new, updated

    def find_cards(self, search=""):
        ids = self.col.find_cards(search, order="c.due, c.ord")
        return [self.col.get_card(card_id) for card_id in ids]

    def find_card(self, search=""):
        (card,) = self.find_cards(search)
        return card

    def find_notes(self, search=""):
        return [self.col.get_note(note_id) for note_id in sorted(self.col.find_notes(search))]

    def find_note(self, search=""):
        (note,) = self.find_notes(search)
        return note

    def review(self, search=""):
        for card in self.find_cards(search):
            card.start_timer()
            states = self.col._backend.get_scheduling_states(card.id)
            answer = self.col.sched.build_answer(card=card, states=states, rating=CardAnswer.EASY)
            self.col.sched.answer_card(answer)

    def get_history(self):
        """The schedule and the number of reviews of each card that has any, by its id."""
        rows = self.col.db.all(
            "select c.id, c.nid, c.ord, c.due, c.ivl, count() "
            "from cards c join revlog r on r.cid = c.id group by c.id"
        )
        return {row[0]: row[1:] for row in rows}


def extract_side(html):
    """A rendered side without the note type's styles, scripts and wrapping."""
    html = re.sub(r"(?s)<(style|script)>.*?</\1>", "", html)
    return re.sub(r'</?div[^>]*>|</?span[^>]*>|<hr id="answer">', "", html).strip()


def extract_searches(output):
    return [line.strip() for line in output.splitlines() if re.search(r"Key:re:|\(nid:", line)]


def make_deck(*cards, name="Course", **header):
    return yaml.safe_dump(
        {"deck": name, **header, "cards": list(cards)}, allow_unicode=True, sort_keys=False
    ).encode()


def make_basic_card(card_id, **keys):
    return {"id": card_id, "question": f"Ask {card_id}", "answer": f"Tell {card_id}", **keys}


def make_png(grey):
    def make_chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    header = make_chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    pixels = make_chunk(b"IDAT", zlib.compress(bytes([0, grey])))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + make_chunk(b"IEND", b"")


WAV = b"RIFF$\0\0\0WAVEfmt " + struct.pack("<IHHIIHH", 16, 1, 1, 8000, 8000, 1, 8) + b"data\0\0\0\0"
