"""`flashgen.lock`: each note's permanent identity, and its state at the last build.

One sorted line per note, so that git merges it. A line outlives its note, so that a card that
comes back finds its history.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from flashgen.core.errors import FlashgenError
from flashgen.core.files import write_atomic
from flashgen.core.hashing import compute_digest
from flashgen.core.patterns import compile_lazily
from flashgen.core.strings import sanitize_text

LOCK_NAME = "flashgen.lock"
_HEADER = "# flashgen.lock 1. Written by flashgen; keep it in git."
_VERSION = re.compile(r"# flashgen\.lock (\d+)")
_CLOZE = "[0-9]{1,4}:[0-9]{1,9}:[0-9a-f]{8}[.][0-9]{1,9}[.](?:[0-9a-f]{2})*[.][0-9a-f]{8}"
_CARD = "-?[bc][0-9]{1,4}"  # with a minus once it is removed
_LINE = compile_lazily(
    rf"([^\t]+)\t([0-9a-f]{{16}})\t(-|{_CLOZE}(?:,{_CLOZE})*)"
    rf"\t([0-9]{{1,12}})\t(-|[0-9a-f]{{16}})\t(-|{_CARD}(?:,{_CARD})*)\t([^\t]+)\t([^\t]+)"
    r"(?:\t(-?[1-9][0-9]{0,18}(?::[0-9]{1,4}){0,2}))?"
)
NONE = "-"
_BASIC_SLOT = 0  # no cloze has it. It recognizes a basic note whose id was deleted
MAX_MODIFIED_TIME = 10**11  # in seconds; well within the 12 digits of its column


class LockRecord(Struct, frozen=True, gc=False):
    id: str
    key: str  # made once; names the note in Anki and in the review history
    clozes: str = NONE  # see `cloze_slots`
    # The state at the last build, or at the import of an adopted note.
    modified_time: int = 0  # the note's modification time in Anki, in seconds
    content_hash: str = NONE  # a hash of its fields and tags, as 16 hex digits
    cards: tuple[str, ...] = ()  # such as `b1`, `b2` (basic, reverse) or `c1`, `c3` (cloze slots)
    removed_cards: tuple[str, ...] = ()  # cards that were built once, and removed since
    deck: str = NONE
    file: str = NONE  # relative to the lock, with `/`
    # Set if the note was adopted from Anki: see `originals`.
    anki_note_id: int = 0
    anki_ordinals: tuple[int, ...] = ()  # the templates of `b1` and `b2`; empty for a cloze

    def is_adopted(self, card: str) -> bool:
        """Return True if `card` belongs to the adopted note, and not to a note of our types."""
        return bool(self.anki_note_id) and (card[0] == "b") == bool(self.anki_ordinals)

    def get_ordinal(self, card: str) -> int:
        """Return the ordinal of `card` in Anki: its template or its cloze number, from 0."""
        index = int(card[1:]) - 1
        return self.anki_ordinals[index] if card[0] == "b" and self.anki_ordinals[index:] else index


@cache
def get_deck_key(deck: str) -> str:
    """Return a key that is equal for all names that Anki treats as one deck."""
    return normalize("NFC", deck).casefold()


def make_note_key(deck: str, note_id: str) -> str:
    return compute_digest(get_deck_key(deck).partition("::")[0], note_id)[:16]


@cache
def format_file_name(path: Path, root: Path) -> str:
    """Return the name in the lock of the card file at the absolute `path`."""
    return re.sub("[\t\n]", " ", sanitize_text(path.relative_to(root).as_posix()))


def get_lock_display_path(root: Path) -> Path:
    """Return the lock's path for messages: relative to the working directory, if below it."""
    path = root / LOCK_NAME
    return path.relative_to(Path.cwd()) if Path.cwd() in path.parents else path


def read_lock(root: Path) -> dict[str, LockRecord]:
    """Return the records by id, or none if there is no lock yet."""
    return parse_lock(root, read_lock_bytes(root))


def read_lock_bytes(root: Path) -> bytes | None:
    try:
        return (root / LOCK_NAME).read_bytes()
    except FileNotFoundError:
        return None


def parse_lock(root: Path, data: bytes | None) -> dict[str, LockRecord]:
    if data is None:
        return {}
    path = root / LOCK_NAME
    try:
        text = data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise _make_damage_error(path, data.count(b"\n", 0, error.start) + 1, "") from error
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    version = _VERSION.match(lines[0])
    if version and version[1] != "1":
        raise FlashgenError(f"{path} was written by a newer flashgen. Upgrade flashgen")
    if not version:
        raise _make_damage_error(path, 1, lines[0])
    records: dict[str, LockRecord] = {}
    for line_number, line in enumerate(lines, 1):
        if match := _LINE.fullmatch(line):
            note_id, key, clozes, time, content_hash, cards, deck, file, origin = match.groups()
            built = int(time), content_hash, *_parse_cards(cards), deck, file
            record = LockRecord(note_id, key, clozes, *built, *_parse_origin(origin))
            if note_id in records:
                record = _merge_records(records[note_id], record, f"{path}:{line_number}")
            records[note_id] = record
        elif line.strip() and line != _HEADER:
            raise _make_damage_error(path, line_number, line)
    return records


def write_lock(root: Path, records: Mapping[str, LockRecord]) -> None:
    lines = [_format_record(records[name]) for name in sorted(records)]
    is_new = not (root / LOCK_NAME).exists()
    write_atomic(root / LOCK_NAME, "\n".join([_HEADER, *lines, ""]).encode())
    if is_new:
        enable_union_merge(root, LOCK_NAME)


def _format_record(record: LockRecord) -> str:
    line = (
        f"{record.id}\t{record.key}\t{record.clozes}\t{record.modified_time}\t{record.content_hash}"
        f"\t{_format_cards(record.cards, record.removed_cards)}\t{record.deck}\t{record.file}"
    )
    if not record.anki_note_id:
        return line
    return f"{line}\t{':'.join(map(str, (record.anki_note_id, *record.anki_ordinals)))}"


@cache
def _format_cards(cards: tuple[str, ...], removed_cards: tuple[str, ...]) -> str:
    return ",".join([*cards, *(f"-{card}" for card in removed_cards)]) or NONE


@cache
def _parse_cards(card_list: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the current cards and the removed cards."""
    names = [] if card_list == NONE else card_list.split(",")
    removed_cards = tuple(name[1:] for name in names if name[0] == "-")
    return tuple(name for name in names if name[0] != "-"), removed_cards


def _parse_origin(column: str | None) -> tuple[int, tuple[int, ...]]:
    """Return `anki_note_id` and `anki_ordinals`."""
    if not column:
        return 0, ()
    note_id, *ordinals = map(int, column.split(":"))
    return note_id, tuple(ordinals)


def parse_slots(lock_column: str) -> dict[int, tuple[int, str]]:
    """Return each slot's cloze number and fingerprint."""
    items = (item.split(":") for item in lock_column.split(",") if item != NONE)
    return {int(slot): (int(number), fingerprint) for slot, number, fingerprint in items}


def get_fingerprints(lock_column: str) -> list[str]:
    """Return the fingerprints of the current clozes, or else that of a basic note."""
    slots = parse_slots(lock_column)
    current = [fingerprint for number, fingerprint in slots.values() if number]
    return current or [slots[slot][1] for slot in slots.keys() & {_BASIC_SLOT}]


def compute_basic_fingerprint(question: str, answer: str) -> str:
    """Return a fingerprint in a cloze's format, with the answer hidden in the question."""
    return f"{compute_digest(answer, 'answer')[:8]}.0..{compute_digest(question, 'question')[:8]}"


def set_basic_fingerprint(record: LockRecord, fingerprint: str) -> LockRecord:
    """A record that has had clozes keeps their slots instead."""
    column = f"{_BASIC_SLOT}:0:{fingerprint}"
    is_replaceable = record.clozes != column and get_cloze_column(record) == NONE
    return replace(record, clozes=column) if is_replaceable else record


def get_cloze_column(record: LockRecord) -> str:
    """Return `record.clozes` without the fingerprint of a basic note."""
    if not record.clozes.startswith(f"{_BASIC_SLOT}:"):
        return record.clozes
    return record.clozes.partition(",")[2] or NONE


def format_slots(slots: Mapping[int, tuple[int, str]]) -> str:
    return ",".join(":".join(map(str, (slot, *slots[slot]))) for slot in sorted(slots)) or NONE


def enable_union_merge(root: Path, file_name: str) -> None:
    """Have git keep both sides' lines of `file_name`, where two branches added adjacent ones."""
    attributes = root / ".gitattributes"
    is_read_by_git = attributes.is_file() and not attributes.is_symlink()
    old = attributes.read_bytes() if is_read_by_git else b""
    if file_name.encode() not in old:
        separator = b"\n" if old and not old.endswith(b"\n") else b""
        write_atomic(attributes, old + separator + f"{file_name} merge=union\n".encode())


def _merge_records(first: LockRecord, second: LockRecord, location: str) -> LockRecord:
    """Combine two records of one id after a git merge. The later one has priority."""
    if first.key != second.key:
        raise FlashgenError(
            f"{location}: two different cards got the id `{first.id}`, probably on two branches. "
            "Give one of them a new id, both in its card file and on its line here"
        )
    older, newer = sorted(
        (first, second), key=lambda record: (record.modified_time, len(record.removed_cards))
    )
    # With equal times, Anki may have either content, so the next build updates it.
    is_ambiguous = (
        older.modified_time == newer.modified_time and older.content_hash != newer.content_hash
    )
    return replace(
        newer,
        clozes=format_slots(parse_slots(older.clozes) | parse_slots(newer.clozes)),
        content_hash=NONE if is_ambiguous else newer.content_hash,
        removed_cards=tuple(
            sorted(
                {*older.cards, *older.removed_cards, *newer.removed_cards}.difference(newer.cards)
            )
        ),
    )


def _make_damage_error(path: Path, line_number: int, line: str) -> FlashgenError:
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        return FlashgenError(
            f"{path}:{line_number}: the lock has a merge conflict. "
            "Delete the marker lines and keep the lines of both sides"
        )
    return FlashgenError(
        f"{path}:{line_number}: the lock is damaged. "
        f"Restore it, as with `git restore {LOCK_NAME}`: "
        "a new one could duplicate cards in Anki and lose their history"
    )
