"""Finds two symbols whose descriptions the notes exchange within a few lines."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from flashgen.generator.drafting.grammar import WORD, list_stems
from flashgen.generator.reading.lecture import Lecture
from flashgen.generator.reading.masked_text import INLINE
from flashgen.generator.reading.sentences import flatten_sentences

_DESCRIPTION = re.compile(
    rf"(?:^|Here,? |where |and )({INLINE}) (?:is|denotes) (?:the |our )?({WORD}(?: {WORD}){{0,3}})"
    r"(?=[.,;]| and |$)"
)
# Such a sentence may redefine its symbols.
_REDEFINITION = re.compile(
    r"(?i)\b(?:if|when|let|suppose|assume|now|instead|conversely|otherwise|case|then|example)\b"
)
_MAX_DISTANCE = 15  # in lines


class _Description(NamedTuple):
    line: int
    section_line: int
    symbol: str  # a placeholder
    noun: str


def find_swapped_symbols(lecture: Lecture) -> Iterator[tuple[int, str]]:
    """Yield the line of the first pair of descriptions, and a message that cites the second."""
    descriptions = sorted(
        (
            _Description(sentence.line, block.section_line, *match.groups())
            for block in lecture.blocks
            if block.kind in ("prose", "aside")
            for sentence in flatten_sentences(block.sentences)
            if not _REDEFINITION.search(sentence.text)
            for match in _DESCRIPTION.finditer(sentence.text)
        ),
        key=lambda it: it.line,
    )
    pairs = list(pairwise(descriptions))
    for (first, second), later in zip(pairs, pairs[2:], strict=False):
        third, fourth = later if later[0].symbol == second.symbol else later[::-1]
        is_near = later[1].line - first.line <= _MAX_DISTANCE
        is_same_pair = (first.symbol, second.symbol) == (fourth.symbol, third.symbol)
        if not (is_near and is_same_pair and first.section_line == later[1].section_line):
            continue
        is_crossed = _is_similar(first, third) and _is_similar(second, fourth)
        if is_crossed and not (_is_similar(first, fourth) or _is_similar(second, third)):
            message = (
                f"{first.symbol} is “{first.noun}” and {second.symbol} is “{second.noun}” here,"
                f" but line {third.line} swaps them"
            )
            yield first.line, lecture.formulas.restore_text(message).replace("$", "")


def _is_similar(first: _Description, second: _Description) -> bool:
    """Return True if the nouns share a word, other than an owner such as `the model's`."""
    stems = [list_stems(re.sub(r"\w+['’]s ", "", it.noun)) for it in (first, second)]
    return bool(stems[0] & stems[1])
