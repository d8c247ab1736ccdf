"""Gives a cloze on a predicate one answer. Many predicates are true of `Every tree is …`."""

import re

from flashgen.formats.markdown.fields import format_cloze
from flashgen.generator.drafting.deletions import DELETION
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.grammar import ARTICLE, PREPOSITION, WORD, list_stems
from flashgen.generator.drafting.lexicon import is_generic_noun, is_technical_word
from flashgen.generator.reading.masked_text import INLINE

# A condition or a definite description has one answer already.
_DETERMINING_END = re.compile(
    r"\b(?:iff?|when(?:ever)?|such that|equals?(?: to)?|given by|[Tt]here (?:is|are)),? $"
)
_HYPOTHESIS = re.compile(r"\b(?:[Ii]f|When(?:ever)?) ")
_VALUE = re.compile(rf"(?:{WORD} |{ARTICLE} |no ){{1,4}}(?:of(?= \d)|than) ({INLINE}|\d+)")
_HEAD = re.compile(rf"([^:]*?\w)(?:,| (?:{PREPOSITION}|that|which|whose)) ")
_ANTONYMS = (
    "closed or open", "decreasing or increasing", "maximum or minimum", "negative or positive",
    "concave or convex", "converges or diverges", "convergent or divergent", "even or odd",
    "finite or infinite", "stable or unstable", "recurrent or transient", "false or true",
    "dependent or independent", "injective or surjective", "countable or uncountable",
    "above or below",
)  # fmt: skip
_CHOICE_BY_WORD = {word: choice for choice in _ANTONYMS for word in choice.split(" or ")}
_MAX_HINTED_WORD_COUNT = 4


def add_cloze_hint(draft: Draft) -> Draft:
    """Narrow the deletion to its value or its head, or else show the initials of its words."""
    deletions = list(DELETION.finditer(draft.question))
    if draft.term or len(deletions) != 1:
        return draft
    [deletion] = deletions
    before, hidden = draft.question[: deletion.start()], deletion[1]
    if not hidden.strip() or hidden.startswith("the ") or _DETERMINING_END.search(before):
        return draft
    start, end = _find_key_part(hidden)
    key = hidden[start:end]
    has_cue = list_stems(hidden[end:]) or _HYPOTHESIS.search(before)
    is_shown = list_stems(key) & list_stems(before)  # then any hint would reveal it
    hint = "" if is_shown else _format_choice(key) or ("" if has_cue else _format_initials(key))
    cloze = hidden[:start] + format_cloze(1, key, hint) + hidden[end:]
    return draft._replace(question=before + cloze + draft.question[deletion.end() :])


def _format_choice(key: str) -> str:
    """Initials would tell `open` from `closed`, which is what the card tests."""
    words = key.split()
    is_single_word = all(it in ("a", "an") for it in words[:-1])
    return _CHOICE_BY_WORD.get(words[-1], "") if is_single_word else ""


def _format_initials(key: str) -> str:
    is_short = len(key.split()) <= _MAX_HINTED_WORD_COUNT
    has_antonym = any(word in _CHOICE_BY_WORD for word in key.split())
    is_negated = re.search(r"(?i)\b(?:not|no|but)\b", key)  # which initials would reveal
    if not is_short or has_antonym or is_negated or not re.fullmatch(r"[a-zA-Z -]+", key):
        return ""
    initials = re.sub(rf"\b{WORD}", lambda word: f"{word[0][0]}…", key)
    return "" if initials == key else initials


def _find_key_part(hidden: str) -> tuple[int, int]:
    """Return the span of `3` in `a kurtosis of 3`, and of `independent` in `independent of …`."""
    if value := _VALUE.fullmatch(hidden):
        return value.span(1)
    head = _HEAD.match(hidden)
    words = re.findall(rf"\b{WORD}", head[1]) if head else []
    is_specific = any(is_technical_word(it) and not is_generic_noun(it) for it in words)
    is_repeated = head and list_stems(head[1]) & list_stems(hidden[head.end() :])
    is_key = is_specific and not is_repeated and len(words) < _MAX_HINTED_WORD_COUNT
    return head.span(1) if head and is_key else (0, len(hidden))
