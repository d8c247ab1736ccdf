"""The position-independent encoding of a note, which is also its cache key."""

from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from flashgen.core import cache
from flashgen.core.media import MediaLookups
from flashgen.formats.protocol import Document, SourceFormat
from flashgen.model.data_nodes import MappingNode, shift_lines
from flashgen.model.note import Note
from flashgen.model.note_builder import read_note
from flashgen.model.raw_note import Header, RawNote


def encode_header(header: Header, new_first_line: int) -> tuple[bytes, int]:
    """Encode `header` with its `given` moved to `new_first_line`. Also return its old line."""
    first_line = min((text.line for text in header.given), default=1)
    given = tuple(text.shift_lines(new_first_line - first_line) for text in header.given)
    return msgpack.encode(replace(header, description=None, given=given)), first_line


def encode_sources(document: Document) -> list[bytes]:
    nodes = (raw_note.node for raw_note in document.raw_notes)
    return [msgpack.encode(shift_lines(node, 1 - node.line)) for node in nodes]


def save_sources(sources: list[bytes], path: Path, fingerprint: str) -> None:
    cache.write_entry(f"sources {path}", fingerprint, sources)


def load_sources(
    source_format: SourceFormat, data: bytes, path: Path, root: Path, fingerprint: str
) -> list[bytes]:
    """Return the encoded notes of `data`. It is parsed only if the cache lacks them."""
    if not (sources := cache.read_entry(f"sources {path}", fingerprint, list[bytes])):
        sources = encode_sources(source_format.parse(data, path, root))
        save_sources(sources, path, fingerprint)
    return sources


def decode_raw_note(header: bytes, source: bytes) -> RawNote:
    return RawNote(msgpack.decode(header, type=Header), msgpack.decode(source, type=MappingNode))


def decode_note(header: bytes, source: bytes, media: MediaLookups) -> Note:
    return attach_media(read_note(decode_raw_note(header, source), []), media)


def attach_media(note: Note, media: MediaLookups) -> Note:
    files = {target: file for target, file in media if not isinstance(file, str)}
    return replace(note, media=files) if files else note
