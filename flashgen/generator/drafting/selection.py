"""Chooses among the drafts of a lecture, so that each question has one answer."""

import re
from collections import defaultdict
from collections.abc import Sequence

from flashgen.generator.drafting.context import is_dependent
from flashgen.generator.drafting.deletions import get_visible_text, has_stray_delimiter
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.grammar import get_stem, list_stems
from flashgen.generator.drafting.wording import CONDITION, count_words, has_reference
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    MATH,
    remove_emphasis,
)

# Source syntax that no reader has converted.
_MARKUP = re.compile(r"#\||\{[#%]|:::|\[!\w|\\[a-zA-Z]{2}|</[a-z]+>|https?:|\]\([\w./]+\.\w+\)")
_DEFINING_STEMS = list_stems("define defined say said known call term terms referred similarly")
_REQUEST = re.compile(r"\b(?:[Dd]efine|Explain|State|[Ww]hat|mean that|[Gg]ive the formula)\b")
# It gives a second name, and does not say what either one means.
_ALIAS_ONLY = re.compile(
    r"\W*(?:In [\w ]+ )?(?i:an?|the|this) [\w-]+(?: [\w-]+)? is (?:also|often|sometimes) "
    rf"(?:called|known as|referred to as) (?:(?!{MATH}|:| if | when).)*"
)
_NEIGHBOR_COUNT = 8
_MAX_WORD_COUNT = 200


def select_drafts(drafts: Sequence[Draft]) -> list[Draft]:
    """Return the drafts that make sense without the page and repeat no other, in source order."""
    drafts = sorted(filter(is_self_contained, drafts), key=lambda it: it.line)
    drafts = [it for n, it in enumerate(drafts) if not _is_quoted(n, drafts)]
    kept: dict[str, list[Draft]] = defaultdict(list)
    for draft in sorted(drafts, key=_rank_draft):
        rivals = kept[normalize_term(draft.term) or draft.question]
        if not any(_is_repetition(draft, it) for it in rivals):
            rivals.append(draft)
    kept_ids = {id(it) for group in kept.values() for it in group}
    return [it for it in drafts if id(it) in kept_ids]


def normalize_term(term: str) -> str:
    """Return a key that `converges weakly` shares with `weak convergence`."""
    words = re.sub(r"^the |\(.*\)", "", term.casefold()).replace("-", " ").split()
    return " ".join(sorted(map(get_stem, words))) if words[1:] else "".join(words).removesuffix("s")


def list_question_stems(draft: Draft) -> set[str]:
    return list_stems(_REQUEST.sub("", get_visible_text(draft.question)))


def is_self_contained(draft: Draft) -> bool:
    text = re.sub(r"\{\{c\d+::", "", f"{draft.question} {draft.answer}")
    # A term's statement was chosen with its antecedents.
    is_dangling = not draft.term and is_dependent(text)
    is_unusable = is_dangling or has_reference(text) or _MARKUP.search(text) or _is_circular(draft)
    is_ambiguous = not draft.answer and has_stray_delimiter(draft.question)
    return not (is_unusable or is_ambiguous) and count_words(text) <= _MAX_WORD_COUNT


def _is_circular(draft: Draft) -> bool:
    """Return True if the answer has no word and no formula that the question lacks."""
    words = list_stems(draft.answer) - list_stems(draft.question) - _DEFINING_STEMS
    formulas = set(re.findall(MATH, draft.answer)) - set(draft.question)
    has_content = words or formulas or re.search(rf"\d|\b{CONDITION}", draft.answer)
    is_alias = _ALIAS_ONLY.fullmatch(remove_emphasis(draft.answer))
    return bool(draft.answer) and bool(is_alias or (draft.kind == "definition" and not has_content))


def _is_quoted(index: int, drafts: Sequence[Draft]) -> bool:
    """Return True if `drafts[index]` is a weak rule's, and a nearby answer has its sentence."""
    text = remove_emphasis(drafts[index].source_text)[1:]
    nearby = drafts[max(index - _NEIGHBOR_COUNT, 0) : index + _NEIGHBOR_COUNT]
    answers = (it.answer for it in nearby if not it.source_text)
    return bool(text) and any(text in remove_emphasis(it) for it in answers)


def _rank_draft(draft: Draft) -> tuple[bool, ...]:
    """A labelled statement precedes one under its own heading, and a formal one an overview."""
    is_formal = re.search(rf"{DISPLAY}|\b(?:iff?|defined?|tuple)\b", draft.answer)
    is_in_section = list_stems(draft.term) <= list_stems(draft.block.title or draft.block.section)
    return draft.block.kind == "prose", not is_formal, not is_in_section


def _is_repetition(draft: Draft, preferred: Draft) -> bool:
    """Two drafts of one term differ if both are labelled, or if they qualify it differently."""
    if draft.block.kind != "prose" and draft.block is not preferred.block and draft.term:
        return draft.answer == preferred.answer
    stems, other_stems = list_question_stems(draft), list_question_stems(preferred)
    return stems <= other_stems or other_stems <= stems
