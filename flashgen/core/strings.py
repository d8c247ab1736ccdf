"""Small helpers for text that people read."""

import re
from collections.abc import Iterable

from flashgen.core.tracked_text import TrackedText, align_ends, concatenate

# Control characters, and those that reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def replace_placeholders(text: str, mark: str, items: list[str]) -> str:
    """Return `text` with each `mark` replaced by the next of `items`."""
    pieces = [""] * (2 * len(items) + 1)
    pieces[::2], pieces[1::2] = text.split(mark), items
    return "".join(pieces)


def sanitize_text(text: str) -> str:
    """Replace the characters that a terminal would interpret instead of displaying."""
    return _UNPRINTABLE.sub("\ufffd", text)


def splice(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Replace each `text[start:end]`. The `edits` are in order and do not overlap.

    In a `TrackedText`, a replacement starts and ends at the offsets of the text that it replaces.
    """
    pieces, position = [], 0
    for start, end, replacement in edits:
        if start == end and not replacement:
            continue
        if isinstance(text, TrackedText) and replacement.strip() and start < end:
            replacement = align_ends(text[start:end], replacement)
        pieces += [text[position:start], replacement]
        position = end
    return concatenate([*pieces, text[position:]]) if pieces else text


def substitute(pattern: str | re.Pattern[str], replacement: str, text: str) -> str:
    """Replace each match of `pattern` in `text` with the literal `replacement`."""
    matches = re.finditer(pattern, text)
    return splice(text, ((*match.span(), replacement) for match in matches))
