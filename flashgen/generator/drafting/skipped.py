"""Finds the text that looks like a definition or a theorem, and that no draft covers."""

import re
from collections.abc import Iterator, Sequence

from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.grammar import list_stems
from flashgen.generator.drafting.result_names import is_result_name
from flashgen.generator.drafting.selection import normalize_term
from flashgen.generator.drafting.wording import is_narrative, is_term
from flashgen.generator.reading.blocks import EXAMPLE_SECTION, Block
from flashgen.generator.reading.lecture import Lecture
from flashgen.generator.reading.masked_text import MATH, remove_emphasis
from flashgen.generator.reading.sentences import flatten_sentences

_CUE = re.compile(
    r"\b(?:(?:is|are) (?:\w+ )?(?:called|said to|known as|defined|referred to as)|[Ww]e (?:\w+ )?"
    rf"(?:say|call|define)|if and only if|iff|states that)\b|^If .*{MATH}.* then "
)
_EMPHASIZED_NOUN = re.compile(r"(?:^|\b(?i:an?|the|is|are) )«([^«»]+)»")
_KEY_LENGTH = 25


def find_skipped_statements(lecture: Lecture, drafts: Sequence[Draft]) -> list[tuple[int, str]]:
    """Return the line of each such statement, and a noun for it, such as `theorem`."""
    texts: dict[int, str] = {}
    for draft in drafts:
        text = remove_emphasis(f"{draft.question} {draft.answer} {draft.extra}")
        texts[draft.block.section_line] = f"{texts.get(draft.block.section_line, '')} {text}"
    lines = {it.line for it in drafts}
    drafted = {
        id(it.block) for it in drafts if it.kind != "definition" or it.block.kind != "theorem"
    }
    terms = {normalize_term(it.term) for it in drafts}
    skipped: dict[int, str] = {}
    for block in lecture.blocks:
        text, title = (
            texts.get(block.section_line, ""),
            block.title or block.section * block.is_first,
        )
        if block.kind in ("definition", "theorem") and id(block) not in drafted:
            skipped[block.line] = block.kind
        elif (
            block.kind == "prose"
            and is_result_name(title)
            and not list_stems(title) & list_stems(text)
        ):
            skipped[block.line] = "result"
        elif block.kind in ("prose", "definition") and block.section != EXAMPLE_SECTION:
            cues = _find_cues(block, text, terms)
            skipped |= {line: "statement" for line in cues if line not in lines}
    return sorted(skipped.items())


def _find_cues(block: Block, drafted_text: str, terms: set[str]) -> Iterator[int]:
    """Yield the line of each sentence with a cue or a new term, unless `drafted_text` quotes it."""
    for sentence in flatten_sentences(block.sentences):
        text = sentence.text
        nouns = [it for it in _EMPHASIZED_NOUN.findall(text) if is_term(it)]
        has_term = any(normalize_term(it) not in terms for it in nouns)
        has_cue = _CUE.search(text) and not (nouns or is_narrative(text))
        if (has_term or has_cue) and remove_emphasis(text)[-_KEY_LENGTH:] not in drafted_text:
            yield sentence.line
