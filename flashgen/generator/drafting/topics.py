"""Starts a question with the headings above it, where it would be ambiguous without them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from flashgen.generator.drafting.deletions import get_hidden_text
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.grammar import (
    list_stems,
    measure_technical_ratio,
)
from flashgen.generator.drafting.lexicon import is_specific_noun
from flashgen.generator.drafting.result_names import is_result_name
from flashgen.generator.drafting.selection import list_question_stems
from flashgen.generator.drafting.wording import is_topic
from flashgen.generator.reading.masked_text import MATH, FormulaTable, normalize_text

_NUMBERED_TITLE = re.compile(r"(?i)^(?:lecture|week|chapter|unit|part|topic) [\dIVX]+\W+")
_MIN_TECHNICAL_RATIO = 0.3  # of technical words in a title
_MAX_AMBIGUOUS_WORD_LENGTH = 7


def add_topics(drafts: Sequence[Draft], formulas: FormulaTable) -> list[Draft]:
    """Start an ambiguous question with its topic, and drop it if it still has several answers."""

    def get_front(draft: Draft) -> str:
        front = formulas.restore_text(draft.question).partition("{{c1::")[0]
        return re.sub(r"[()]", "", normalize_text(front))

    counts = Counter(map(get_front, drafts))
    groups: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        is_ambiguous = _needs_topic(draft) or counts[get_front(draft)] > 1
        prefix = f"{topic}: " if is_ambiguous and (topic := _find_topic(draft)) else ""
        prefixed = draft._replace(question=prefix + draft.question)
        groups[get_front(prefixed)].append(prefixed)
    return [
        first
        for first, *others in groups.values()
        if first.answer or first.block.kind != "prose" or not others
    ]


def _needs_topic(draft: Draft) -> bool:
    heading, term = draft.block.title or draft.block.section, draft.term
    if draft.kind == "assertion":  # its heading may hold a hypothesis
        return not list_stems(heading) <= list_stems(draft.question)
    if draft.kind == "example" or (term and draft.kind == "theorem"):
        return bool(re.fullmatch(r"(?i)(?:\w+ )?properties", term))
    # A sentence says what it is about, and the answer to a glossary entry or a formula may not.
    if term and draft.block.kind == "prose" and not list_stems(term) <= list_stems(draft.answer):
        return not _is_specific(term)
    return len(list_question_stems(draft)) < 2 and not _is_specific(term)


def _is_specific(term: str) -> bool:
    """Return True for a term such as `eigenvector`, which has one meaning in every subject."""
    return len(term) > _MAX_AMBIGUOUS_WORD_LENGTH and " " not in term and is_specific_noun(term)


def _find_topic(draft: Draft) -> str:
    """Return the innermost titles that add to the question, and do not reveal the answer."""
    block, topics = draft.block, list[str]()
    hidden = list_stems(get_hidden_text(draft.question))
    shown = list_question_stems(draft)
    for heading in (block.title, block.section, block.outer_section):
        title = _NUMBERED_TITLE.sub("", heading)
        stems = list_stems(title)
        is_technical = measure_technical_ratio(title) >= _MIN_TECHNICAL_RATIO
        is_hypothesis = draft.kind == "assertion" and heading in (block.title, block.section)
        is_plain = not (re.search(rf"[:,]|{MATH}", title) or is_result_name(title))
        is_new = stems - shown and not stems & hidden
        if is_topic(title) and is_plain and is_new and (is_technical or is_hypothesis):
            topics.insert(0, title)
            shown |= stems
        if topics[1:] or (topics and _names_subject(topics[0])):
            break
    return ", ".join(topics)


def _names_subject(title: str) -> bool:
    """Return False for a title such as `Discrete case`, which needs the title above it."""
    return any(map(is_specific_noun, title.split()))
