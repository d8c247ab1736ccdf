"""A package's SQLite database: genanki's schema, decks and note types, and our rows."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import count
from typing import Any

from msgspec import Struct

from flashgen.anki.adopted_notes import protect_system_tags
from flashgen.anki.note_types import MODIFIED, build_note_types, format_trailing_fields
from flashgen.anki.notes import AnkiNote
from flashgen.core import cache
from flashgen.workspace.lock import get_deck_key

_DEFAULT_DECK_ID = 1
# Anki computes the sort field and its checksum on import.
_INSERT_NOTE = "INSERT INTO notes VALUES (?, ?, ?, ?, -1, ?, ?, '', 0, 0, '')"
_INSERT_CARD = "INSERT INTO cards VALUES (?, ?, ?, ?, ?, -1, 0, 0, ?, 0, 0, 0, 0, 0, 0, 0, 0, '')"
# With the time 0, an imported note type never replaces the templates and the styling in Anki.
_IMPORTED_TYPE_STATE = {"mod": 0, "usn": 0, "did": None}
_HOUR_MS = 3_600_000
_SQLITE_VERSION = slice(96, 100)  # in the file's header, for information only


class _Template(Struct, frozen=True):
    """What genanki provides. It is cached, since genanki takes 65 ms to import."""

    statements: list[str]  # SQL for an empty collection
    deck: dict[str, Any]
    note_types: dict[int, Any]


def build_database(notes: Sequence[AnkiNote], decks: Mapping[str, str]) -> list[bytes | memoryview]:
    """Return the file in chunks, to avoid a copy. `decks` has each description, in Markdown."""
    # Anki matches decks by name, whatever their ids.
    deck_ids = {get_deck_key(name): id_ for id_, name in enumerate(decks, _DEFAULT_DECK_ID + 1)}
    first_id, template = _compute_first_id(notes), _load_template()
    note_ids, (type_ids, note_types) = (
        _assign_note_ids(notes, first_id),
        _list_types(notes, template),
    )
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA secure_delete = ON")  # or the bytes depend on SQLite's build
        database.execute("PRAGMA journal_mode = OFF")
        database.executescript("".join(template.statements))
        default_decks = json.loads(database.execute("SELECT decks FROM col").fetchone()[0])
        all_decks = {} if "default" in deck_ids else default_decks
        for name, description in decks.items():
            deck_id, html = deck_ids[get_deck_key(name)], _render_description(description)
            all_decks[deck_id] = template.deck | {"id": deck_id, "name": name, "desc": html}
        columns = json.dumps(all_decks), json.dumps(note_types)
        database.execute("UPDATE col SET decks = ?, models = ?", columns)
        database.executemany(_INSERT_NOTE, _generate_note_rows(notes, note_ids, type_ids))
        card_rows = _generate_card_rows(notes, note_ids, first_id, deck_ids)
        database.executemany(_INSERT_CARD, card_rows)
        database.commit()
        data = memoryview(database.serialize())
    return [data[: _SQLITE_VERSION.start], (3_040_000).to_bytes(4), data[_SQLITE_VERSION.stop :]]


def _load_template() -> _Template:
    if template := cache.read_entry("anki template", "", _Template):
        return template
    import genanki

    with closing(sqlite3.connect(":memory:")) as database:
        genanki.Package([]).write_to_db(database.cursor(), MODIFIED, None)
        statements = [it for it in database.iterdump() if not it.startswith("CREATE INDEX")]
    note_types = {model.model_id: model.to_json(MODIFIED, None) for model in build_note_types()}
    template = _Template(statements, genanki.Deck().to_json(), note_types)
    cache.write_entry("anki template", "", template)
    return template


def _compute_first_id(notes: Sequence[AnkiNote]) -> int:
    """Ids are times in ms, which Anki shows as the day a card was added.

    Anki keeps a deleted card's reviews, and a new card with its id would inherit them. So the
    ids advance with each new modification time, and differ between the packages of one build.
    """
    offset_ms = int(notes[0].record.key[:8], 16) % _HOUR_MS
    return abs(max(note.modified_time for note in notes) * 1000 - offset_ms)


def _assign_note_ids(notes: Sequence[AnkiNote], first_id: int) -> list[int]:
    """An adopted note keeps its id, so that `nid:` also finds it in a collection that lacked it."""
    owners = {note.original.id: note for note in notes if note.original}
    unused_ids = (id_ for id_ in count(first_id) if id_ not in owners)
    return [
        note.original.id if note.original and owners[note.original.id] is note else next(unused_ids)
        for note in notes
    ]


def _list_types(
    notes: Sequence[AnkiNote], template: _Template
) -> tuple[dict[str, int], dict[int, Any]]:
    """Return the id of each imported note type by its key, and the JSON of all types by id."""
    own_ids = {note.note_type.id for note in notes if not note.original}
    definitions = {id_: it for id_, it in template.note_types.items() if id_ in own_ids}
    # If a type's fields changed between two exports, only the later one can match the type in Anki.
    exports = [(it.original.modified_time, it.note_type) for it in notes if it.original]
    type_ids: dict[str, int] = {}
    for _, note_type in sorted(exports, key=lambda export: -export[0]):
        if note_type.key not in type_ids:
            type_id = next(id_ for id_ in count(note_type.id) if id_ not in definitions)
            definitions[type_id] = note_type.definition | _IMPORTED_TYPE_STATE | {"id": type_id}
            type_ids[note_type.key] = type_id
    return type_ids, definitions


def _render_description(markdown: str) -> str:
    if not markdown:
        return ""
    from flashgen.anki.description import render_description_html  # imports the renderers

    return render_description_html(markdown)


def _generate_note_rows(
    notes: Sequence[AnkiNote], note_ids: Sequence[int], type_ids: Mapping[str, int]
) -> Iterator[tuple[object, ...]]:
    for note_id, note in zip(note_ids, notes, strict=True):
        fields, tags, type_id = note.content.fields, note.content.tags, note.note_type.id
        if note.original:
            tags, type_id = protect_system_tags(tags), type_ids[note.note_type.key]
        else:
            fields += format_trailing_fields(note.guid, note.content.checksums)
        yield note_id, note.guid, type_id, note.modified_time, f" {tags} ", fields


def _generate_card_rows(
    notes: Sequence[AnkiNote], note_ids: Sequence[int], first_id: int, deck_ids: Mapping[str, int]
) -> Iterator[tuple[int, ...]]:
    card_id = first_id
    for note_id, note in zip(note_ids, notes, strict=True):
        for card in note.cards:
            deck_id = deck_ids[get_deck_key(card.record.deck)]
            yield card_id, note_id, deck_id, card.ordinal, note.modified_time, note.position
            card_id += 1
