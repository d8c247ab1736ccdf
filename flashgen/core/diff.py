"""The differences between two sequences of tokens."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_MAX_EXACT_TOKENS = 1_000  # above this, a diff ignores frequent tokens, or it would be quadratic


class Hunk(NamedTuple):
    """`old[start:end]` becomes `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def find_hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """Return the differences in order."""
    start, end, _, new_end = find_enclosing_hunk(old, new)
    is_long = new_end - start > _MAX_EXACT_TOKENS
    opcodes = SequenceMatcher(None, old[start:end], new[start:new_end], is_long).get_opcodes()
    return [Hunk(*(start + index for index in it[1:])) for it in opcodes if it[0] != "equal"]


def find_enclosing_hunk(old: Sequence[str], new: Sequence[str]) -> Hunk:
    """Return what lies between the common prefix and the common suffix."""
    start = _count_common(old, new)
    suffix_length = _count_common(old[start:][::-1], new[start:][::-1])
    return Hunk(start, len(old) - suffix_length, start, len(new) - suffix_length)


def _count_common(first: Sequence[str], second: Sequence[str]) -> int:
    differences = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
