"""A package's zip file. Entry names are never used as paths, and decompression is limited."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from unicodedata import normalize
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

import zstandard
from google.protobuf.message import DecodeError

from flashgen.core import limits
from flashgen.core.errors import FlashgenError
from flashgen.importers.anki import protobuf

# Newest first: beside a newer one, `collection.anki2` is a placeholder.
_DATABASE_NAMES = ("collection.anki21b", "collection.anki21", "collection.anki2")
_MAX_PACKAGE_VERSION = 3
_CHUNK_BYTES = 2**20
# The exceptions that reading a corrupt package can raise.
CORRUPTION_ERRORS = (
    BadZipFile, zlib.error, zstandard.ZstdError, sqlite3.Error, EOFError, RuntimeError,
    LookupError, ValueError, TypeError, AttributeError, OverflowError, DecodeError,
)  # fmt: skip


class Archive:
    def __init__(self, path: Path, zip_file: ZipFile) -> None:
        self._zip = zip_file
        names = set(zip_file.namelist())
        self._remaining_bytes = (
            limits.MAX_PACKAGE_BYTES + limits.MAX_PACKAGE_EXPANSION_RATIO * path.stat().st_size
        )
        self._database_name = next((name for name in _DATABASE_NAMES if name in names), "")
        if not self._database_name:
            raise FlashgenError("this zip is not an Anki package. Extract it and import its files")
        self._is_modern = self._database_name == _DATABASE_NAMES[0]
        meta = self._read_chunks("meta", _CHUNK_BYTES, is_zstd=False) if "meta" in names else ()
        if protobuf.get_integer(b"".join(meta), 1) > _MAX_PACKAGE_VERSION:
            raise FlashgenError(
                "this package is in a newer format than flashgen reads. "
                "Export it again with “Support older Anki versions” ticked"
            )

    @contextmanager
    def open_database(self) -> Iterator[sqlite3.Connection]:
        with TemporaryDirectory() as directory:
            path = Path(directory, "collection")
            with path.open("wb") as file:
                name, max_bytes = self._database_name, self._remaining_bytes
                file.writelines(self._read_chunks(name, max_bytes, self._is_modern))
            with closing(sqlite3.connect(path)) as connection:
                connection.create_collation("unicase", _compare_casefolded)
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.MAX_FILE_BYTES)
                connection.set_authorizer(_authorize_table_reads)
                yield connection

    def fetch_media(self, target: str) -> bytes | str:
        try:
            names = (normalize("NFC", name) for name in (target, unquote(target)))
            entry = next(filter(None, map(self._media_entries.get, names)), None)
            if entry is None:
                return "the package does not hold it. Export again with “Include media” ticked"
            return b"".join(self._read_chunks(entry, limits.MAX_MEDIA_BYTES, self._is_modern))
        except FlashgenError as error:
            return str(error)
        except CORRUPTION_ERRORS:
            return "the package's copy is damaged"

    @cached_property
    def _media_entries(self) -> dict[str, str]:
        """Map each media file name to its zip entry name."""
        if "media" not in self._zip.namelist():
            return {}
        data = b"".join(self._read_chunks("media", limits.MAX_FILE_BYTES, self._is_modern))
        if self._is_modern:
            names = (protobuf.get_string(entry, 1) for entry in protobuf.get_values(data, 1))
            return {normalize("NFC", name): str(index) for index, name in enumerate(names)}
        return {normalize("NFC", name): entry for entry, name in json.loads(data).items()}

    def _read_chunks(self, name: str, max_bytes: int, is_zstd: bool) -> Iterator[bytes]:
        max_bytes, byte_count = min(max_bytes, max(self._remaining_bytes, 0)), 0
        with self._zip.open(name) as entry:
            stream: IO[bytes] = entry
            if is_zstd:
                stream = zstandard.ZstdDecompressor().stream_reader(entry)
            while chunk := stream.read(_CHUNK_BYTES):
                byte_count += len(chunk)
                self._remaining_bytes -= len(chunk)
                if byte_count > max_bytes:
                    raise FlashgenError(
                        f"the package expands past the limit of {max_bytes >> 20} MB"
                    )
                yield chunk


def _compare_casefolded(first: str, second: str) -> int:
    first, second = first.casefold(), second.casefold()
    return (first > second) - (first < second)


def _authorize_table_reads(action: int, *details: str | None) -> int:
    """Deny views, because a view can generate an unlimited number of rows."""
    is_table_read = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ) and details[3] is None
    return sqlite3.SQLITE_OK if is_table_read else sqlite3.SQLITE_DENY
