"""The note types of a collection, in the JSON form of its old schema (11), which we also write."""

import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple

from flashgen.core.hashing import compute_digest
from flashgen.importers.anki.protobuf import get_flag, get_integer, get_optional_id, get_string
from flashgen.workspace.originals import NoteType

Definition = dict[str, Any]
# Each JSON key, with its reader and its field number in the current schema's `config` column.
_Layout = dict[str, tuple[Callable[[bytes, int], object], int]]

_TYPE_LAYOUT: _Layout = {
    "type": (get_integer, 1), "sortf": (get_integer, 2), "css": (get_string, 3),
    "latexPre": (get_string, 5), "latexPost": (get_string, 6), "latexsvg": (get_flag, 7),
    "originalStockKind": (get_integer, 9),
}  # fmt: skip
_FIELD_LAYOUT: _Layout = {
    "sticky": (get_flag, 1), "rtl": (get_flag, 2), "font": (get_string, 3),
    "size": (get_integer, 4), "description": (get_string, 5), "plainText": (get_flag, 6),
    "collapsed": (get_flag, 7), "excludeFromSearch": (get_flag, 8), "id": (get_optional_id, 9),
}  # fmt: skip
_TEMPLATE_LAYOUT: _Layout = {
    "qfmt": (get_string, 1), "afmt": (get_string, 2), "bqfmt": (get_string, 3),
    "bafmt": (get_string, 4), "id": (get_optional_id, 8),
}  # fmt: skip


class Template(NamedTuple):
    front: str
    back: str


def read_definitions(database: sqlite3.Connection) -> dict[int, Definition]:
    """Return the note types of a collection in the current schema (18), by id."""
    definitions: dict[int, Definition] = {
        type_id: {"name": name, "flds": [], "tmpls": [], **_decode_config(config, _TYPE_LAYOUT)}
        for type_id, name, config in database.execute("select id, name, config from notetypes")
    }
    # An export keeps the fields and templates of stock types that it has otherwise removed.
    clauses = "where ntid in (select id from notetypes) order by ntid, ord"
    tables = ("fields", "flds", _FIELD_LAYOUT), ("templates", "tmpls", _TEMPLATE_LAYOUT)
    for table, key, layout in tables:
        rows = database.execute(f"select ntid, ord, name, config from {table} {clauses}")
        for type_id, ordinal, name, config in rows:
            definitions[type_id][key].append(
                {"name": name, "ord": ordinal, **_decode_config(config, layout)}
            )
    return definitions


def make_note_type(type_id: int, definition: Definition) -> NoteType:
    field_names = tuple(field["name"] for field in definition["flds"])
    template_names = (template["name"] for template in definition["tmpls"])
    key = compute_digest(str(type_id), *field_names, "", *template_names)[:16]
    is_cloze = definition.get("type") == 1
    return NoteType(type_id, str(definition["name"]), is_cloze, field_names, key, definition)


def get_templates(note_type: NoteType) -> list[Template]:
    return [Template(it["qfmt"], it["afmt"]) for it in note_type.definition["tmpls"]]


def _decode_config(config: bytes, layout: _Layout) -> Definition:
    return {key: read(config, field_number) for key, (read, field_number) in layout.items()}
