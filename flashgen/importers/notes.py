"""The options of an import, and the result of parsing one source."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from flashgen.model.imported_note import ImportItem
from flashgen.workspace.originals import NoteType, OriginalNote

# Maps the target of an image or a sound to its bytes, or to an error message.
FetchMedia = Callable[[str], bytes | str]
# Maps the path and the text of lecture notes to their drafts. The generator is a higher layer.
ReadLecture = Callable[[Path, str], list[ImportItem]]


class FieldText(NamedTuple):
    """An Anki field as Markdown."""

    name: str
    text: str
    label: str = ""  # precedes it in `extra`


class ExportedEntry(NamedTuple):
    """The Anki note that an `ImportedNote` was converted from."""

    note: OriginalNote  # without `entries`
    note_type: NoteType
    ordinals: tuple[int, ...]  # see `LockRecord.anki_ordinals`
    field_texts: Sequence[Sequence[FieldText]]  # of the question, the answer and the extra


class ParsedSource(NamedTuple):
    """The notes and diagnostics of one source file."""

    path: Path
    formats: tuple[str, ...]
    items: list[ImportItem]
    fetch_media: FetchMedia
    macros: Mapping[str, str] = MappingProxyType({})
    descriptions: Mapping[str, str] = MappingProxyType({})  # by deck
    title: str = ""
    exports: Mapping[str, ExportedEntry] = MappingProxyType({})  # by `ImportedNote.origin`
    searches: Mapping[str, str] = MappingProxyType({})  # likewise: finds the note in Anki


class ImportOptions(NamedTuple):
    """The command's options. A value of None is detected from the content."""

    format: str | None = None
    deck: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    html: bool | None = None
    read_lecture: ReadLecture = lambda _path, _text: []


def format_location(path: Path, line: int) -> str:
    return f"{path}:{line}" if line else str(path)
