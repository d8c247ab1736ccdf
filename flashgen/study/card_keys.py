"""Each card's name in the history. Cached, since a large lock takes long to read."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from flashgen.core import cache
from flashgen.core.hashing import compute_digest
from flashgen.study.log import get_card_key
from flashgen.workspace.checked_file import CheckedFile
from flashgen.workspace.identity import Locks
from flashgen.workspace.lock import read_lock_bytes

CardKeyRow = tuple[str, str, int, int]  # the first fields of a `StudyCard`


class CardKeys(NamedTuple):
    rows: list[list[CardKeyRow]]  # by file
    keys: set[str]  # of every note in the files' collections, also in other files


def load_card_keys(
    files: Sequence[CheckedFile], save: Callable[[Locks], None] | None = None
) -> CardKeys:
    """`save` is given the locks, unless they are known to lack nothing."""
    cache_name = " ".join(["card_keys", *(str(file.absolute) for file in files)])
    if card_keys := cache.read_entry(cache_name, _compute_cache_key(files), CardKeys):
        return card_keys
    locks = Locks(files)
    locks.report_ids_in_sibling_files()
    valid_rows = [_build_rows(file, locks, is_valid=True) for file in files]
    if save:
        save(locks)
    are_locks_saved = not locks.get_changed_roots()
    # Only now, since a card with a mistake may have no permanent id, and must not enter the lock.
    rows = [
        old + _build_rows(file, locks, is_valid=False)
        for file, old in zip(files, valid_rows, strict=True)
    ]
    keys = {record.key for records in locks.records.values() for record in records.values()}
    card_keys = CardKeys(rows, keys)
    if are_locks_saved:
        cache.write_entry(cache_name, _compute_cache_key(files), card_keys)
    return card_keys


def _build_rows(file: CheckedFile, locks: Locks, *, is_valid: bool) -> list[CardKeyRow]:
    rows = []
    for index, entry in enumerate(file.entries):
        if entry.is_valid == is_valid:
            record, cards = locks.identify_note(file, entry)
            for card, (number, _) in zip(cards, entry.cards, strict=True):
                rows.append((get_card_key(record.key, card), record.key, index, number))
    return rows


def _compute_cache_key(files: Sequence[CheckedFile]) -> str:
    roots = sorted({file.root for file in files})
    # Findings count, as a card's validity also depends on its media and on other files.
    contents = (f"{file.root} {file.fingerprint} {file.findings}" for file in files)
    return compute_digest(*contents, *(read_lock_bytes(root) or b"no lock" for root in roots))
