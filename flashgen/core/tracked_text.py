"""A string that records the source offset of each character through slicing and editing.

Code that uses only the methods of `TrackedText`, and `concatenate`, `splice` or `substitute`, works
on a plain `str` too. Any other operation, such as an f-string, returns a plain `str`, whose
characters have no offset.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter
from typing import SupportsIndex

# The index at which a run of consecutive source characters starts, and its source offset.
# The offset is None for characters that are not from the source.
Run = tuple[int, int | None]

_SOURCE_RUNS = ((0, 0),)
_get_index = itemgetter(0)


class TrackedText(str):
    runs: Sequence[Run]  # in order; the first starts at index 0

    def __new__(cls, value: str, runs: Sequence[Run] = _SOURCE_RUNS) -> "TrackedText":
        """By default, `value` is the source itself."""
        text = str.__new__(cls, value)
        text.runs = runs
        return text

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        value = str.__getitem__(self, key)
        if not (isinstance(key, slice) and value):
            return value
        if len(value) == len(self):
            return self
        start, end, _ = key.indices(len(self))
        return TrackedText(value, _slice_runs(self.runs, start, end, 0))

    def __add__(self, other: str) -> str:
        return concatenate([self, other])

    def __radd__(self, other: str) -> str:
        return concatenate([other, self])

    def lstrip(self, characters: str | None = None, /) -> str:
        return self[len(self) - len(super().lstrip(characters)) :]

    def rstrip(self, characters: str | None = None, /) -> str:
        return self[: len(super().rstrip(characters))]

    def strip(self, characters: str | None = None, /) -> str:
        suffix = super().lstrip(characters)
        start = len(self) - len(suffix)
        return self[start : start + len(suffix.rstrip(characters))]

    def removeprefix(self, prefix: str, /) -> str:
        return self[len(prefix) :] if self.startswith(prefix) else self

    def partition(self, separator: str, /) -> tuple[str, str, str]:
        head, found, _ = super().partition(separator)
        return self[: len(head)], found, self[len(head) + len(found) :]


def get_runs(text: str) -> Sequence[Run]:
    return text.runs if isinstance(text, TrackedText) else [(0, None)]


def get_offset(text: str, index: int) -> int | None:
    """Return the source offset of `text[index]`, or None if it is not from the source."""
    runs = get_runs(text)
    start, offset = runs[bisect_right(runs, index, key=_get_index) - 1]
    return None if offset is None else offset + index - start


def get_first_offset(text: str, default: int) -> int:
    for _, offset in get_runs(text):
        if offset is not None:
            return offset
    return default


def concatenate(pieces: Sequence[str]) -> str:
    value = "".join(pieces)
    if not value or TrackedText not in map(type, pieces):
        return value
    runs: list[Run] = []
    length = 0
    for piece in filter(None, pieces):
        runs += [(length + index, offset) for index, offset in get_runs(piece)]
        length += len(piece)
    return TrackedText(value, runs)


def align_ends(source: str, text: str) -> str:
    """Return `text` with the offsets of the ends of `source`. A tracked start is kept."""
    start = get_offset(text, 0)
    first = TrackedText(text[0], [(0, get_offset(source, 0) if start is None else start)])
    last = TrackedText(text[-1], [(0, get_offset(source, len(source) - 1))])
    return concatenate([first, text[1:-1], last]) if len(text) > 1 else last


def compose_offsets(source: str, text: str) -> str:
    """Return `text`, whose offsets are indexes into `source`, with the offsets of `source`."""
    if not (isinstance(source, TrackedText) and text):
        return str(text)
    inner_runs = get_runs(text)
    if inner_runs == _SOURCE_RUNS and text == source:
        return source
    runs: list[Run] = []
    for (index, start), (end, _) in pairwise([*inner_runs, (len(text), None)]):
        if start is None:
            runs.append((index, None))
        else:
            runs += _slice_runs(source.runs, start, start + end - index, index)
    return TrackedText(text, runs)


def copy_offsets(source: str, text: str) -> str:
    """Return `text`, which is derived from `source`, with each word at its next offset there."""
    pieces, position = [], 0
    for word in re.findall(r"\w+|\W", text):
        if word == "$" or (index := source.find(word, position)) < 0:
            pieces.append(word)
        else:
            position = index + len(word)
            pieces.append(source[index:position])
    return concatenate(pieces)


def _slice_runs(runs: Sequence[Run], start: int, end: int, new_start: int) -> list[Run]:
    first = bisect_right(runs, start, key=_get_index)
    index, offset = runs[first - 1]
    sliced = [(new_start, None if offset is None else offset + start - index)]
    for index, offset in runs[first : bisect_left(runs, end, first, key=_get_index)]:
        sliced.append((index - start + new_start, offset))
    return sliced
