"""Attributing an edit of a question, an answer or an extra to the Anki fields that it came from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from flashgen.core.diff import find_hunks
from flashgen.core.strings import splice
from flashgen.workspace.originals import FieldSpan, MappedText

_WORD = re.compile(r"\s+|\w+|.")


def split_edit(imported: MappedText, edited: str) -> list[tuple[str, str, str]] | None:
    """Return the name, the old text and the new text of each field that `edited` changes.

    Return None if it changes text that is in no field, such as a template's own words.
    """
    text, spans = imported.text, imported.spans
    edits: dict[FieldSpan, list[tuple[int, int, str]]] = defaultdict(list)
    for start, end, inserted in _find_edits(text, edited):
        if not (parts := _split_hunk(imported, start, end, inserted)):
            return None
        for span, part_start, part_end, part in parts:
            edits[span].append((part_start - span.start, part_end - span.start, part))
    old_texts = {span: text[span.start : span.end] for span in spans if span in edits}
    return [(span.name, old, splice(old, edits[span]).strip()) for span, old in old_texts.items()]


def _find_edits(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    offsets = [0, *accumulate(map(len, old_words))]
    for start, end, new_start, new_end in find_hunks(old_words, new_words):
        yield offsets[start], offsets[end], "".join(new_words[new_start:new_end])


def _split_hunk(
    imported: MappedText, start: int, end: int, inserted: str
) -> list[tuple[FieldSpan, int, int, str]]:
    """Return the part of a replacement of `imported.text[start:end]` that falls into each field."""
    text, spans = imported.text, imported.spans
    for span in spans:
        if span.start <= start and end <= span.end:
            return [(span, start, end, inserted)]
    if start == end:  # a new paragraph between two fields continues the first
        previous = (it for it in spans if it.end < start and text[it.end : start].isspace())
        return [(it, it.end, it.end, text[it.end : start] + inserted) for it in previous][-1:]
    parts = [(it, max(start, it.start), min(end, it.end)) for it in spans]
    parts = [(span, left, right) for span, left, right in parts if left < right]
    # Besides fields, an edit may cover the space between them, and the label of a deleted one.
    position = start
    for span, left, right in parts:
        allowed = ["", f"{span.name}:" * ((left, right) == span[1:])]
        if text[position:left].strip() not in allowed:
            return []
        position = right
    if text[position:end].strip():
        return []
    return [(*part, "" if index else inserted) for index, part in enumerate(parts)]
