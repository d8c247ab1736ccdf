"""The rules that compare the notes of a collection with one another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from flashgen.core.diagnostic import Diagnostic
from flashgen.core.errors import FlashgenError
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.lock import LockRecord, read_lock

_Use = tuple[CheckedFile, int, NoteResult]  # an entry, with its file and its index there


def report_duplicate_ids(files: Sequence[CheckedFile]) -> None:
    """Of the notes of a collection that have one id, invalidate all but the original."""
    ids = [entry.has_id and entry.id for file in files for entry in file.entries]
    read_records = cache(_read_valid_lock)
    for root, note_id, uses in _find_repeated_keys(files, ids):
        uses.sort(key=partial(_rank_use, read_records(root).get(note_id)))
        (original_file, _, original), *copies = uses
        for file, index, entry in copies:
            remedy = "Delete the id from the copy" if entry.signature else "Change the newer one's"
            message = (
                f"the card at {original_file.path}:{original.line} has the id `{note_id}` too. "
                f"{remedy}, since history is stored by id"
            )
            file.add_finding(entry, Diagnostic("duplicate-id", message, entry.line, entry.column))
            file.entries[index] = replace(entry, is_valid=False)


def _read_valid_lock(root: Path) -> dict[str, LockRecord]:
    """`check` needs no lock. The commands that do will report a damaged one."""
    with suppress(FlashgenError, OSError):
        return read_lock(root)
    return {}


def _rank_use(record: LockRecord | None, use: _Use) -> tuple[bool, bool, bool]:
    """The original, which has the content or else the file of `record`, sorts first."""
    file, _, entry = use
    has_content = record and all(fingerprint in record.clozes for _, fingerprint in entry.cards)
    return entry.is_draft, not has_content, not (record and record.file == file.name)


def report_conflicting_answers(files: Sequence[CheckedFile]) -> None:
    """Warn at each note that answers an earlier question of its collection differently."""
    all_keys = [entry.conflict_keys for file in files for entry in file.entries]
    for _, _, uses in _find_repeated_keys(files, [keys and keys[0] for keys in all_keys]):
        (first_file, _, first), *others = uses
        message = (
            f"the card at {first_file.path}:{first.line} asks the same question and "
            "has another answer. Correct one of them, or make the questions differ"
        )
        for file, _, entry in others:
            if entry.conflict_keys != first.conflict_keys:
                diagnostic = Diagnostic("conflicting-answers", message, entry.line, entry.column)
                file.add_finding(entry, diagnostic)


def _find_repeated_keys(
    files: Sequence[CheckedFile], keys: Sequence[object]
) -> Iterator[tuple[Path, str, list[_Use]]]:
    """Yield each root and key that several entries share. `keys` is false for an exempt entry.

    Drafts come last in a group, so that a draft never invalidates an accepted note.
    """
    used_keys = list(filter(None, keys))
    if len(set(used_keys)) == len(used_keys):
        return
    repeated_keys = {key for key, count in Counter(used_keys).items() if count > 1}
    groups: dict[tuple[Path, str], list[_Use]] = defaultdict(list)
    remaining_keys = iter(keys)
    for file in files:
        for index, key in enumerate(islice(remaining_keys, len(file.entries))):
            if key in repeated_keys:
                groups[file.root, str(key)].append((file, index, file.entries[index]))
    for (root, key), uses in groups.items():
        if len(uses) > 1:
            yield root, key, sorted(uses, key=lambda use: use[2].is_draft)
