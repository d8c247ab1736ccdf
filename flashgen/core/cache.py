"""The cache: one SQLite table of typed msgpack values, each under a name and a validity key.

Every key also covers the version of this program and its libraries. An entry that is missing,
corrupt, locked or unwritable is a cache miss.
"""

import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec import msgpack

from flashgen.core.directories import get_cache_directory
from flashgen.core.hashing import compute_digest

Value = TypeVar("Value")

_MAX_AGE_SECONDS = 60 * 24 * 3600
# SQLite does not detect corruption inside a value, so `checksum` covers the value too.
_SETUP_SQL = """
    PRAGMA synchronous = OFF;
    PRAGMA page_size = 32768;
    PRAGMA cache_size = 8;
    CREATE TABLE IF NOT EXISTS entries (name TEXT PRIMARY KEY, written_time, checksum, value);
"""


def read_entry(name: str, key: str, value_type: type[Value]) -> Value | None:
    """Return the value that was written under `name` and `key`, or None."""
    return read_entries([name], key, value_type).get(name)


def read_entries(names: Iterable[str], key: str, value_type: type[Value]) -> dict[str, Value]:
    """Return the values by name, for those of `names` that were written under `key`."""
    values: dict[str, Value] = {}
    decoder = msgpack.Decoder(value_type, dec_hook=_decode_path)

    def read_rows(database: sqlite3.Connection) -> None:
        database.execute("BEGIN")
        query = "SELECT rowid, checksum FROM entries WHERE name = ?"
        for name in names:
            for row_id, checksum in database.execute(query, [compute_digest(name)]):
                # Selecting the value would copy it twice.
                with database.blobopen("entries", "value", row_id, readonly=True) as blob:
                    data = blob.read()
                if checksum == _compute_checksum(key, data):
                    values[name] = decoder.decode(data)

    _run_with_database(read_rows)
    return values


def write_entry(name: str, key: str, value: object) -> None:
    write_entries({name: value}, key)


def write_entries(values: Mapping[str, object], key: str) -> None:
    """Write `values`, which are by name, in one transaction."""

    def write_rows(database: sqlite3.Connection) -> None:
        database.execute("BEGIN")
        for name, value in values.items():
            data = msgpack.encode(value, enc_hook=os.fsencode)
            row = (compute_digest(name), time.time(), _compute_checksum(key, data), data)
            database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?)", row)
        database.execute("COMMIT")

    _run_with_database(write_rows)


def delete_expired_entries() -> None:
    statement = "DELETE FROM entries WHERE written_time < ?"
    parameters = [time.time() - _MAX_AGE_SECONDS]
    _run_with_database(lambda database: database.execute(statement, parameters))


def _run_with_database(action: Callable[[sqlite3.Connection], object]) -> None:
    """Call `action`, ignoring errors. A corrupt database is deleted, so the next call works."""
    path = get_cache_directory() / "cache.sqlite3"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as database:
                database.executescript(_SETUP_SQL)
                action(database)
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                path.unlink()


def _decode_path(_type: type, data: bytes) -> Path:
    return Path(os.fsdecode(data))


def _compute_checksum(key: str, data: bytes) -> str:
    return compute_digest(_compute_program_version(), key, f"{len(data)} {zlib.crc32(data)}")


@cache
def _compute_program_version() -> str:
    # Installing or upgrading any library changes the modification time of its parent directory.
    paths = [path for path in sys.path if path.endswith("-packages") and Path(path).is_dir()]
    stats = [*map(os.stat, paths), *_stat_source_files(str(Path(__file__).parents[1]))]
    versions = sorted([(stat.st_mtime_ns, stat.st_size) for stat in stats])
    return compute_digest(sys.version, msgpack.encode(versions))


def _stat_source_files(directory: str) -> Iterator[os.stat_result]:
    for entry in os.scandir(directory):
        if not entry.is_dir():
            yield entry.stat()
        elif entry.name != "__pycache__":
            yield from _stat_source_files(entry.path)
