"""`flashgen.imported`: which source notes have been imported, and as which cards.

It keeps a later import from restoring a card that was edited, moved or deleted.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from flashgen.core.files import write_atomic
from flashgen.model.imported_note import NO_ORIGIN, ImportedNote, compute_ledger_hashes
from flashgen.workspace.record_files import format_records, parse_records

LEDGER_NAME = "flashgen.imported"
_HEADER = "# flashgen.imported 1. Written by `flashgen import`; keep it in git."
_LINE_PATTERN = r"([^\t]+)\t(-|[0-9a-f]{16})\t([0-9a-f]{16})\t([0-9a-f]{16})"


class ImportRecord(NamedTuple):
    """A card's id, and hashes of its note in the source."""

    id: str
    origin: str
    question: str  # with the names of its file and directory, since other files may ask the same
    content: str


def make_record(note: ImportedNote, source: Path) -> ImportRecord:
    return ImportRecord(note.id, *compute_ledger_hashes(note, source))


# Keys that identify a note, most reliable first. A key of None matches nothing.
_MATCH_KEYS: tuple[Callable[[ImportRecord], Hashable], ...] = (
    lambda it: (it.origin, it.question, it.content),
    lambda it: None if it.origin == NO_ORIGIN else it.origin,
    lambda it: it.content,
    lambda it: (it.origin, it.question),
)


def match_records(
    new: Sequence[ImportRecord], old: Sequence[ImportRecord]
) -> dict[int, ImportRecord]:
    """Map each index in `new` to its record in `old`. Each old record matches at most once."""
    matches: dict[int, ImportRecord] = {}
    for get_key in _MATCH_KEYS:
        matched = set(matches.values())
        candidates: dict[object, deque[ImportRecord]] = defaultdict(deque)
        for record in old:
            if record not in matched and (key := get_key(record)):
                candidates[key].append(record)
        for index, record in enumerate(new if candidates else ()):
            if index not in matches and (queue := candidates.get(get_key(record))):
                matches[index] = queue.popleft()
    return matches


def read_ledger(root: Path) -> list[ImportRecord]:
    path = root / LEDGER_NAME
    data = path.read_bytes() if path.exists() else b""
    rows = parse_records(path, data, _HEADER, _LINE_PATTERN)
    return list({row[0]: ImportRecord(*row) for row in rows}.values())


def write_ledger(root: Path, records: Sequence[ImportRecord]) -> None:
    """Of two records for one card, the later is kept."""
    lines = {record.id: "\t".join(record) for record in records}
    write_atomic(root / LEDGER_NAME, format_records(_HEADER, lines.values()))
