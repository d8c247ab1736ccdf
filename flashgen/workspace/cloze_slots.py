"""Permanent numbers for clozes.

Anki and the quiz tie history to a cloze's number, but authors renumber. So each cloze has a
slot, which follows what it hides and is never given to another. The lock keeps them as
`slot:number:fingerprint`, with the number 0 once a cloze is removed.

A fingerprint is `hash.count.prefix.context`: a hash of the hidden text, how often its prefix
occurs in the note, the prefix in hex, and a hash of the text around the clozes. The last three
distinguish a corrected cloze from one that moved to other words.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count

from flashgen.core.hashing import compute_digest
from flashgen.model.parts import Parts
from flashgen.workspace.lock import NONE, format_slots, parse_slots

_PREFIX_LENGTH = 12
_HASH, _CONTEXT = slice(8), slice(-8, None)


def compute_cloze_fingerprints(parts: Parts) -> tuple[tuple[int, str], ...]:
    """Return each cloze's number and fingerprint, in order."""
    full_text, deletions, context = _extract_texts(parts)
    fingerprints, context_hash = [], compute_digest(context)[_HASH]
    for number, text in sorted(deletions.items()):
        prefix = text.partition("\0")[0][:_PREFIX_LENGTH]
        text_hash = compute_digest(text)[_HASH]
        fingerprint = (
            f"{text_hash}.{full_text.count(prefix)}.{prefix.encode().hex()}.{context_hash}"
        )
        fingerprints.append((number, fingerprint))
    return tuple(fingerprints)


def assign_slots(
    lock_column: str, clozes: Sequence[tuple[int, str]], read_parts: Callable[[], Parts]
) -> tuple[dict[int, int], str]:
    """Return the slot of each cloze number, and the new value of the lock column."""
    slots = {number: number for number, _ in clozes}
    as_numbered = format_slots({cloze[0]: cloze for cloze in clozes})
    if lock_column in (NONE, as_numbered):
        return slots, as_numbered
    known_slots = parse_slots(lock_column)
    slots = _match_corrected_clozes(known_slots, clozes) or _match_clozes(
        known_slots, clozes, read_parts
    )
    known_slots = {slot: (0, fingerprint) for slot, (_, fingerprint) in known_slots.items()}
    unused = (slot for slot in count(1) if slot not in known_slots)
    for number, fingerprint in clozes:
        if number not in slots:
            slots[number] = next(unused) if number in known_slots else number
        known_slots[slots[number]] = (number, fingerprint)
    return slots, format_slots(known_slots)


def _match_corrected_clozes(
    known_slots: dict[int, tuple[int, str]], clozes: Sequence[tuple[int, str]]
) -> dict[int, int]:
    """Each number's old slot, if only what is hidden has changed, and by more than its order."""
    last = [(number, fingerprint) for number, fingerprint in known_slots.values() if number]
    contexts = [
        {(number, fingerprint[_CONTEXT]) for number, fingerprint in side} for side in (last, clozes)
    ]
    hashes = [sorted(fingerprint[_HASH] for _, fingerprint in side) for side in (last, clozes)]
    if contexts[0] != contexts[1] or hashes[0] == hashes[1]:
        return {}
    return {number: slot for slot, (number, _) in known_slots.items() if number}


def _match_clozes(
    known_slots: dict[int, tuple[int, str]],
    clozes: Sequence[tuple[int, str]],
    read_parts: Callable[[], Parts],
) -> dict[int, int]:
    """The known slots that the clozes keep: unchanged, renumbered or restored, or reworded."""
    texts = cache(lambda: _extract_texts(read_parts())[:2])
    slots: dict[int, int] = {}
    free_slots = dict(known_slots)
    for same_number, same_text in ((True, True), (False, True), (True, False)):
        slots_by_match: dict[tuple[int, str], list[int]] = defaultdict(list)
        # A current cloze has priority over a removed one.
        for slot, (number, fingerprint) in sorted(
            free_slots.items(), key=lambda item: not item[1][0]
        ):
            slots_by_match[number * same_number, fingerprint[_HASH] * same_text].append(slot)
        for number, fingerprint in clozes:
            candidates = slots_by_match[number * same_number, fingerprint[_HASH] * same_text]
            if number in slots or not candidates:
                continue
            if same_text or not _is_uncovered(free_slots[candidates[0]][1], number, *texts()):
                slots[number] = candidates.pop(0)
                del free_slots[slots[number]]
    return slots


def _is_uncovered(fingerprint: str, number: int, full_text: str, deletions: dict[int, str]) -> bool:
    """Return True if the text of `fingerprint` is still in the note, but not in this cloze."""
    _, old_count, hex_prefix, _ = fingerprint.split(".")
    prefix = bytes.fromhex(hex_prefix).decode(errors="backslashreplace")
    overlaps = prefix in deletions[number] or deletions[number] in prefix
    return full_text.count(prefix) >= int(old_count) and not overlaps


def _extract_texts(parts: Parts) -> tuple[str, dict[int, str], str]:
    # This loads the TeX parser, which a cached build does not need.
    from flashgen.model.cards import format_cloze_context, get_deletions, get_plain_text

    return get_plain_text(parts), get_deletions(parts), format_cloze_context(parts)
