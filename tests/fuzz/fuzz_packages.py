"""An Anki package whose templates, fields and schedule are the input, through the importer."""

import json
import sqlite3
import struct
from contextlib import ExitStack, suppress
from pathlib import Path
from zipfile import ZipFile

import genanki
from harness import instrument_packages, run_fuzzer

instrument_packages("importers")

from flashgen.core.errors import FlashgenError  # noqa: E402
from flashgen.formats.yaml.card_file import read_raw_notes  # noqa: E402
from flashgen.importers.anki.read import read_package  # noqa: E402
from flashgen.importers.validation import validate_notes  # noqa: E402
from flashgen.importers.writer import format_card_file  # noqa: E402
from flashgen.model.imported_note import ImportDiagnostic  # noqa: E402

NUMBERS = struct.Struct("<?bbbqqbqb")
SCHEDULE = NUMBERS.pack(False, 0, 2, 2, 30, 1_700_000_000_000, 3, 4, 1)
SEEDS = [
    SCHEDULE + rb"{{Front}}@{{FrontSide}}<hr id=answer>{{Back}}@<b>a</b> \(x\)@b<br>c@t u@A::B",
    SCHEDULE + b"{{#Back}}{{type:Back}}{{/Back}}{{text:Front}}@{{Back}}@[sound:a]@<img src=a>@@D",
    b"\1" + SCHEDULE[1:] + b"{{cloze:Front}}@{{Back}}@{{c1::<i>a</i>::h}} [$]x[/$]@<li>b</li>@@D",
]
TOKENS = r"""@ {{ }} {{# {{/ {{^ Front Back FrontSide cloze: hint: {{c1:: :: <div> </div> <br> <pre>
    <table> <td> <script> <img src= &# \( \) \[ \] [latex] [/latex] $""".split()  # noqa: SIM905


def write_package(data):
    is_cloze, *numbers = NUMBERS.unpack_from(data.ljust(NUMBERS.size))
    texts = data[NUMBERS.size :].decode(errors="ignore").split("@") + [""] * 5
    front, back, first, second, tags, name = texts[:6]
    deck = genanki.Deck(2, "D")
    deck.add_note(genanki.Note(genanki.BASIC_MODEL, ["a", "b"]))
    database = sqlite3.connect(":memory:")
    genanki.Package(deck).write_to_db(database.cursor(), 0, iter(range(1, 9)))
    model = {
        "name": "M",
        "type": int(is_cloze),
        "flds": [{"name": "Front"}, {"name": "Back"}],
        "tmpls": [{"qfmt": front, "afmt": back}],
    }
    tables = map(json.dumps, ({3: model}, {2: {"name": name, "desc": second}}))
    database.execute("update col set models = ?, decks = ?", list(tables))
    database.execute("update notes set mid = 3, flds = ?, tags = ?", (f"{first}\x1f{second}", tags))
    database.execute("update cards set id = 4, ord = ?, type = ?, queue = ?, due = ?", numbers[:4])
    database.execute("insert into revlog values (?, 4, 0, ?, ?, 0, 1, 1, ?)", numbers[4:])
    database.commit()
    with ZipFile("deck.apkg", "w") as package:
        package.writestr("collection.anki2", database.serialize())


def run_target(data):
    """The input is the card's numbers, and then texts with @ between them."""
    write_package(data)
    with suppress(FlashgenError), ExitStack() as files:
        parsed_source = read_package(Path("deck.apkg"), files, lambda fraction: None)
        if notes := [
            note
            for note in validate_notes(parsed_source, "Deck", None)
            if not isinstance(note, ImportDiagnostic)
        ]:
            written, findings = format_card_file(notes, parsed_source.macros, "").encode(), []
            read_raw_notes(written, Path("deck.yaml").resolve(), Path.cwd(), findings)
            assert not findings, findings


run_fuzzer(run_target, SEEDS, TOKENS)
