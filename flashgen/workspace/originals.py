"""`flashgen.originals`: each adopted note and its note type, as Anki exported them.

An *adopted* note was imported from Anki, and keeps its GUID and note type there. The file has one
line of JSON per note type and per note, sorted, so that git merges it.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from flashgen.core.errors import FlashgenError
from flashgen.core.files import decode_utf8, write_atomic
from flashgen.core.hashing import compute_digest
from flashgen.core.media import MediaFile, MediaKind
from flashgen.workspace.lock import enable_union_merge

ORIGINALS_NAME = "flashgen.originals"
SYSTEM_TAGS = ("leech", "marked")  # Anki's own state of a note, which stays out of card files
_HEADER = "# flashgen.originals 1. Written by `flashgen import`; keep it in git."


class NoteType(Struct, frozen=True, tag="note type"):
    id: int
    name: str
    is_cloze: bool
    field_names: tuple[str, ...]
    key: str = ""  # of an imported type: a hash of its id and of its fields' and templates' names
    definition: dict[str, Any] = {}  # of an imported type: its JSON in a package


class FieldSpan(NamedTuple):
    """`text[start:end]` of a `MappedText` is the Anki field `name`, as Markdown."""

    name: str
    start: int
    end: int


class MappedText(Struct, frozen=True, array_like=True):
    """A question, an answer or an extra as it was imported."""

    text: str
    spans: tuple[FieldSpan, ...]


MappedTexts = tuple[MappedText, MappedText, MappedText]


class OriginalMedia(NamedTuple):
    target: str  # in the imported Markdown
    anki_name: str  # in the note's fields; empty if the data is inline there
    hashed_name: str  # its `MediaFile.name`
    kind: MediaKind

    def to_media_file(self) -> MediaFile:
        """Return a value that renders as the file did at the import. It has no data."""
        return MediaFile(Path(), self.anki_name or self.hashed_name, self.kind)


class OriginalEntry(Struct, frozen=True, omit_defaults=True):
    """One entry of a card file, as it was imported."""

    texts: MappedTexts
    tags: tuple[str, ...] = ()
    media: tuple[OriginalMedia, ...] = ()


class OriginalNote(Struct, frozen=True, tag="note"):
    id: int  # in the collection that it was exported from
    guid: str
    type_key: str
    modified_time: int
    deck: str
    fields: tuple[str, ...]  # HTML
    tags: tuple[str, ...]
    # By lock key. Templates that ask different things give one note several entries.
    entries: dict[str, OriginalEntry]


class Originals(NamedTuple):
    types: dict[str, NoteType]  # by key
    notes: dict[str, OriginalNote]  # by GUID


def read_originals(roots: Iterable[Path]) -> Originals:
    originals = Originals({}, {})
    decoder = msgspec.json.Decoder(NoteType | OriginalNote)
    for path in filter(Path.exists, (root / ORIGINALS_NAME for root in roots)):
        lines = decode_utf8(path.read_bytes(), path, "Restore the file from git").split("\n")
        for line_number, line in enumerate(map(str.strip, lines), 1):
            try:
                if line and line != _HEADER:
                    _add_item(originals, decoder.decode(line))
            except msgspec.DecodeError as error:
                raise FlashgenError(
                    f"{path}:{line_number}: this line is damaged. Restore the file from git; or, "
                    "after a merge, delete the marker lines and keep the lines of both sides"
                ) from error
    for note in originals.notes.values():
        note_type = originals.types.get(note.type_key)
        if not note_type or len(note_type.field_names) != len(note.fields):
            raise FlashgenError(
                f"{ORIGINALS_NAME} lacks the note type of the note nid:{note.id}. "
                "Restore the file from git"
            )
    return originals


def write_originals(root: Path, originals: Originals) -> None:
    used_keys = sorted({note.type_key for note in originals.notes.values()})
    notes = sorted(originals.notes.values(), key=lambda note: (note.id, note.guid))
    lines = map(msgspec.json.encode, [*(originals.types[key] for key in used_keys), *notes])
    write_atomic(root / ORIGINALS_NAME, b"\n".join([_HEADER.encode(), *lines, b""]))
    enable_union_merge(root, ORIGINALS_NAME)


def compute_content_hash(fields: str, tags: str) -> str:
    """Return the lock's hash of `fields`, joined by U+001F, and `tags`, joined by spaces."""
    return compute_digest(fields, tags)[:16]


def _add_item(originals: Originals, item: NoteType | OriginalNote) -> None:
    """After a git merge a note may have two lines. The later export has priority."""
    if isinstance(item, NoteType):
        originals.types[item.key] = item
    elif item.modified_time >= originals.notes.get(item.guid, item).modified_time:
        originals.notes[item.guid] = item
