"""`flashgen.ids`: the ids of the Markdown cards that can't hold one, with the text of each.

A line outlives its card, so that a card that is restored finds its history.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from flashgen.core.hashing import compute_digest
from flashgen.model.signature import Signature
from flashgen.workspace.record_files import format_records, parse_records

INDEX_NAME = "flashgen.ids"
_HEADER = "# flashgen.ids 1. Written by flashgen; keep it in git."
_LINE_PATTERN = r"([^\t]+)\t(-|[0-9a-f]{16})\t([0-9a-f]{16})\t([^\t]+)\t([^\t]*)\t?([^\t]*)"


class IndexRecord(NamedTuple):
    id: str
    origin_hash: str
    content_hash: str
    file: str  # as in the lock
    question: str
    answer: str


def is_opaque_id(note_id: str) -> bool:
    """Return True for an id that has no words, which a search and replace in a note could change.

    Such an id is also its note's key in the lock.
    """
    return bool(re.fullmatch("[0-9a-f]{16}", note_id))


def make_comment_id(note_id: str) -> str:
    """Return the id to write into a note. If it is not `note_id`, the index must have that."""
    return note_id if is_opaque_id(note_id) else compute_digest(note_id)[:16]


def make_index_record(note_id: str, file_name: str, signature: Signature) -> IndexRecord:
    hashes = signature.origin_hash, signature.content_hash
    return IndexRecord(note_id, *hashes, file_name, signature.question, signature.answer)


def read_index_bytes(root: Path) -> bytes:
    with suppress(FileNotFoundError):
        return (root / INDEX_NAME).read_bytes()
    return b""


def parse_index(root: Path, data: bytes) -> list[IndexRecord]:
    """After a git merge, an id may have several records."""
    rows = parse_records(root / INDEX_NAME, data, _HEADER, _LINE_PATTERN)
    return [IndexRecord(*row) for row in rows]


def update_index(root: Path, data: bytes, new_records: Iterable[IndexRecord]) -> bytes:
    """Return `data` with `new_records` in place of the records that have their ids."""
    by_id = {record.id: record for record in new_records}
    kept = (record for record in parse_index(root, data) if record.id not in by_id)
    return format_records(_HEADER, {"\t".join(it).rstrip() for it in (*kept, *by_id.values())})
