"""Adds an assumption such as `From now on, all rings are finite` to the results that follow it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_symbols import list_text_symbols
from flashgen.generator.drafting.wording import count_words, has_reference
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.lecture import Lecture
from flashgen.generator.reading.masked_text import FormulaTable, remove_emphasis

_STANDING_ASSUMPTION = re.compile(
    r"(?:From now on|Henceforth|In what follows|(?:Throughout|(?:In|For) the re\w+ of|In(?= this))"
    r"(?: (?:this|these|the) (?P<scope>section|chapter|lecture|notes|course))?),? "
    r"(?:(?:we (?:will |shall )?)?(?:assume|suppose)(?: that)? |(?=(?:all|every) ))(?P<claim>.+)"
)
_MAX_WORD_COUNT = 25
_MAX_ASSUMPTION_COUNT = 2


class _Assumption(NamedTuple):
    line: int
    section_line: int | None  # None if it lasts to the end of the notes
    text: str


def add_standing_assumptions(drafts: Sequence[Draft], lecture: Lecture) -> Iterator[Draft]:
    assumptions = [it for block in lecture.blocks for it in _find_assumptions(block)]
    for draft in drafts:
        end = bisect_left(assumptions, draft.line, key=lambda it: it.line)
        earlier = assumptions[max(end - _MAX_ASSUMPTION_COUNT, 0) : end]
        text = " ".join(it.text for it in earlier if _applies_to(it, draft, lecture.formulas))
        if not text:
            yield draft
        elif draft.answer:  # a named result has its hypotheses in the answer
            yield draft._replace(answer=f"{text} {draft.answer}")
        else:
            yield draft._replace(question=f"{text} {draft.question}")


def _applies_to(assumption: _Assumption, draft: Draft, formulas: FormulaTable) -> bool:
    """An assumption about symbols applies only to the results that use one of them."""
    symbols = list_text_symbols(assumption.text, formulas)
    is_relevant = not symbols or symbols & list_text_symbols(
        draft.question + draft.answer, formulas
    )
    is_in_scope = assumption.section_line in (None, draft.block.section_line)
    return draft.kind in ("theorem", "assertion") and is_in_scope and bool(is_relevant)


def _find_assumptions(block: Block) -> Iterator[_Assumption]:
    for sentence in block.sentences if block.kind == "prose" else ():
        match = _STANDING_ASSUMPTION.fullmatch(remove_emphasis(sentence.text))
        if match and count_words(match["claim"]) <= _MAX_WORD_COUNT and not has_reference(match[0]):
            section_line = block.section_line if match["scope"] == "section" else None
            yield _Assumption(
                sentence.line, section_line, f"Assume that {match['claim'].rstrip('.')}."
            )
