"""This machine's copy of each lock as of its last build, which a `git revert` does not undo.

Anki applies a note only if its time is later than the one that Anki has. A reverted lock has the
earlier time, so without this copy the reverted content would never reach Anki.
"""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from flashgen.core.directories import get_data_directory
from flashgen.core.errors import FlashgenError
from flashgen.core.files import open_atomic
from flashgen.core.hashing import compute_digest
from flashgen.workspace.identity import Locks
from flashgen.workspace.lock import parse_lock, read_lock_bytes


def restore_built_times(locks: Locks, max_time: int) -> None:
    """Give each record the time and the hash of its last build, if that is later than its own."""
    for root, records in locks.records.items():
        with suppress(OSError, FlashgenError):  # then there is no usable copy
            data = _get_copy_path(root).read_bytes()
            for built in parse_lock(root, data).values() if data != read_lock_bytes(root) else ():
                record = records.get(built.id)
                is_later = record and 0 < record.modified_time < built.modified_time <= max_time
                if record and is_later and record.key == built.key:
                    records[built.id] = replace(
                        record, modified_time=built.modified_time, content_hash=built.content_hash
                    )


def save_lock_copies(locks: Locks) -> None:
    for root in locks.records:
        with suppress(OSError), open_atomic(_get_copy_path(root), durable=False) as file:
            file.write(read_lock_bytes(root) or b"")


def _get_copy_path(root: Path) -> Path:
    """Each git branch has its own copy, since switching branches reverts nothing."""
    heads = (directory / ".git" / "HEAD" for directory in (root, *root.parents))
    branch = next((path.read_bytes() for path in heads if path.is_file()), b"")
    return get_data_directory() / "builds" / f"{compute_digest(str(root), branch)}.lock"
