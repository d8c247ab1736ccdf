"""Reading and atomically writing packages. The same notes give the same bytes on any machine."""

import json
import sqlite3
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from flashgen.anki.database import build_database
from flashgen.anki.note_types import remove_trailing_fields
from flashgen.anki.notes import AnkiNote
from flashgen.core import cache
from flashgen.core.errors import FlashgenError
from flashgen.core.files import open_atomic
from flashgen.core.hashing import compute_digest
from flashgen.workspace.lock import get_deck_key

_ZIP_COMMENT = b"flashgen"
_DATABASE_NAME = "collection.anki2"


class Package(NamedTuple):
    path: Path
    notes: Sequence[AnkiNote]
    descriptions: Mapping[str, str]  # in Markdown, by `get_deck_key`


def reject_foreign_package(path: Path) -> None:
    """A package that Anki exported may be its user's only copy. Ours have a zip comment."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if not archive.comment:
            raise FlashgenError(
                f"{path} was not written by flashgen, so it is left unchanged. "
                "Move it away, or name another directory with -o"
            )


def read_own_notes(path: Path) -> list[tuple[str, str]]:
    """Return each note's key and `NoteContent.fields`, if `path` is a package of ours."""
    with (
        suppress(OSError, KeyError, zipfile.BadZipFile, sqlite3.Error),
        closing(sqlite3.connect(":memory:")) as database,
    ):
        if path.is_file():
            with zipfile.ZipFile(path) as archive:
                member = archive.getinfo(_DATABASE_NAME)
                if archive.comment == _ZIP_COMMENT and member.compress_type == zipfile.ZIP_STORED:
                    database.deserialize(archive.read(member))
                    return [
                        (guid[:-1], remove_trailing_fields(fields))
                        for guid, fields in database.execute("SELECT guid, flds FROM notes")
                    ]
    return []


def write_package(package: Package) -> bool:
    """Return False if the file was already up to date."""
    path, notes, descriptions = package
    decks = {name: descriptions.get(get_deck_key(name), "") for name in _list_deck_names(notes)}
    lines = [
        f"{it.guid} {it.modified_time} {it.content.hash} {it.deck} {it.position}" for it in notes
    ]
    # These are not in the content hash of an adopted note.
    types = {note.note_type.key: note.note_type.definition for note in notes if note.original}
    lines += (repr((note.cards, note.content.media)) for note in notes if note.original)
    name = f"package {path.resolve()}"
    key = compute_digest("\n".join(lines), repr(decks), repr(types))
    with suppress(FileNotFoundError):
        if _get_file_signature(path) == cache.read_entry(name, key, str):
            return False
    media = {file.name: file.path for note in notes for file in note.content.media}
    # Compression would take longer than the rest of the build, and its bytes depend on zlib.
    with open_atomic(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.comment = _ZIP_COMMENT
        with archive.open(_make_member(_DATABASE_NAME), "w") as collection:
            collection.writelines(build_database(notes, decks))
        archive.writestr(_make_member("media"), json.dumps(dict(enumerate(media))))
        for index, source in enumerate(media.values()):
            archive.writestr(_make_member(str(index)), source.read_bytes())
    cache.write_entry(name, key, _get_file_signature(path))
    return True


def _list_deck_names(notes: Sequence[AnkiNote]) -> list[str]:
    """Return the decks of `notes` and their ancestors, each in its first spelling."""
    names: dict[str, str] = {}
    for deck in dict.fromkeys(card.record.deck for note in notes for card in note.cards):
        for name in accumulate(deck.split("::"), "{}::{}".format):
            names.setdefault(get_deck_key(name), name)
    return list(names.values())


def _get_file_signature(path: Path) -> str:
    stat = path.stat()
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def _make_member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)  # dated 1980
    member.create_system = 3  # Unix, also on Windows
    return member
