"""Tracks which sentences and terms of a lecture have a draft."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from itertools import accumulate

from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.grammar import (
    find_main_verb,
    is_technical_term,
    list_stems,
    measure_technical_ratio,
)
from flashgen.generator.drafting.lexicon import is_verb
from flashgen.generator.drafting.wording import is_term, remove_connectives
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.masked_text import MATH, FormulaTable, remove_emphasis
from flashgen.generator.reading.sentences import Sentence, flatten_sentences

_OMITTED_START = re.compile(r"^(?:[^:]{1,40}?(?::| [-–—=])|The (?:term|word)) (?=.)")
_EMPHASIZED_NOUN = re.compile(r"\b(?i:an?|the) «([^«»]+)»")
_MAX_DISTANCE = 60  # in lines
_WINDOW_LENGTH = 10_000  # which bounds a search if one line has very many sentences
_RECENT_DRAFT_COUNT = 8
_KEY_LENGTH = 40


class Coverage:
    """The text of the drafts. Both they and the sentences to look up come in source order."""

    def __init__(self, drafts: Sequence[Draft], formulas: FormulaTable) -> None:
        self._formulas = formulas
        texts = list(map(self._normalize_draft, drafts))
        self._text = "".join(texts)
        self._lines = [it.line for it in drafts]
        self._offsets = [0, *accumulate(map(len, texts))]
        self._marked_terms = {(it.line, f"«{it.term}»") for it in drafts}
        self._last_offset = 0
        self._recent_texts: deque[str] = deque(maxlen=_RECENT_DRAFT_COUNT)

    def add_draft(self, draft: Draft) -> None:
        self._recent_texts.append(self._normalize_draft(draft))

    def is_quoted(self, sentence: Sentence) -> bool:
        """A draft may omit the label or the connective at the start of `sentence`."""
        terms = re.findall("«[^«»]+»", sentence.text)
        if terms[1:] and all((sentence.line, it) in self._marked_terms for it in terms):
            return True  # each of its drafts quotes one clause
        text = remove_connectives(remove_emphasis(sentence.text))
        key = self._normalize_text(_OMITTED_START.sub("", text))[-_KEY_LENGTH:]
        start, end = (
            self._offsets[bisect_left(self._lines, sentence.line + it)]
            for it in (-_MAX_DISTANCE, _MAX_DISTANCE)
        )
        start = max(start, self._last_offset - _WINDOW_LENGTH)
        offset = self._text.find(key, start, min(end, start + 2 * _WINDOW_LENGTH))
        self._last_offset = max(self._last_offset, offset)
        return offset >= 0 or any(key in it for it in self._recent_texts)

    def _normalize_draft(self, draft: Draft) -> str:
        return self._normalize_text(f"{draft.question} {draft.answer} {draft.extra}")

    def _normalize_text(self, text: str) -> str:
        return re.sub(r"c1::|also |[\W_]", "", self._formulas.restore_text(text)).casefold()


class Vocabulary:
    """The terms that have a draft or emphasis, whose words are technical as the lexicon's are."""

    def __init__(self, blocks: Sequence[Block], drafts: Sequence[Draft]) -> None:
        self._drafted = {frozenset(list_stems(it.term)) for it in drafts}
        texts = (it.text for block in blocks for it in flatten_sentences(block.sentences))
        nouns = {it for text in texts for it in _EMPHASIZED_NOUN.findall(text) if is_term(it)}
        self._stems = set[str]().union(*self._drafted, *map(list_stems, nouns))

    def add_term(self, term: str) -> None:
        self._drafted.add(frozenset(list_stems(term)))

    def has_draft(self, term: str) -> bool:
        return frozenset(list_stems(term)) in self._drafted

    def is_new_term(self, term: str) -> bool:
        """Return True for a technical noun phrase or adjective that has no draft."""
        is_phrase = not (
            find_main_verb(term) or is_verb(term.partition(" ")[0]) or term[1:2] == " "
        )
        return is_phrase and is_term(term) and is_technical_term(term) and not self.has_draft(term)

    def has_technical_word(self, text: str) -> bool:
        return self.measure_technical_ratio(re.sub(MATH, "", text)) > 0

    def measure_technical_ratio(self, text: str) -> float:
        return measure_technical_ratio(text, self._stems)
