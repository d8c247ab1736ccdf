"""Drafts a cloze on a term that a sentence introduces in wording that no other rule knows."""

import re

from flashgen.formats.markdown.fields import format_cloze
from flashgen.generator.drafting.antecedents import find_referenced_sentences
from flashgen.generator.drafting.clauses import remove_lead_in, split_tail
from flashgen.generator.drafting.coverage import Vocabulary
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.generality import is_factual
from flashgen.generator.drafting.grammar import (
    ARTICLE,
    list_stems,
)
from flashgen.generator.drafting.passages import Passage
from flashgen.generator.drafting.term_marking import NAMING
from flashgen.generator.drafting.wording import count_words, format_statement
from flashgen.generator.reading.masked_text import remove_emphasis
from flashgen.generator.reading.sentences import join_sentences

_TERM = r"[«“\"](?P<term>[^«»“”\"]{3,40})[»”\"]"
_INTRODUCED_TERMS = (
    re.compile(rf"(?:[,:] (?:or )?(?:{ARTICLE}|its|their) |, or ){_TERM}(?=[.,]| \(|$)"),
    re.compile(rf"\b(?:is|are|get|obtain|{NAMING}) (?:{ARTICLE} )?{_TERM}(?=\.?$|[,:] which|: )"),
    re.compile(rf"{NAMING} (?:{ARTICLE} )?(?P<term>[\w -]{{4,40}})(?=[.,]|$)"),
)
_MIN_WORD_COUNT, _MAX_WORD_COUNT = 6, 60
_MIN_TECHNICAL_RATIO = 0.35  # of technical words


def draft_term_cloze(passage: Passage, vocabulary: Vocabulary) -> Draft | None:
    sentence = passage.sentence._replace(items=())
    text = remove_lead_in(sentence.text)
    matches = (it for pattern in _INTRODUCED_TERMS for it in pattern.finditer(text))
    match = next((it for it in matches if vocabulary.is_new_term(it["term"])), None)
    if not match or re.search(r"\bif (?!.*,)", text[: match.start()]):
        return None
    term, head = match["term"], split_tail(text)[0]
    if len(head) > match.end() and not re.match(r",? (?:which|that) |[:,] ", text[match.end() :]):
        text = head
    antecedents = find_referenced_sentences(passage, text)
    if antecedents is None:
        return None
    cloze = text[: match.start("term")] + format_cloze(1, term) + text[match.end("term") :]
    statement = [*(antecedents or passage.list_assumptions()), sentence._replace(text=cloze)]
    visible = remove_emphasis(join_sentences(statement).replace(format_cloze(1, term), ""))
    is_answerable = (
        _MIN_WORD_COUNT <= count_words(visible) <= _MAX_WORD_COUNT
        and not list_stems(term) <= list_stems(visible)
        and vocabulary.measure_technical_ratio(visible) >= _MIN_TECHNICAL_RATIO
    )
    if not (is_answerable and is_factual(visible, passage.formulas)):
        return None
    question = remove_emphasis(format_statement(statement))
    return Draft("definition", passage.block, sentence.line, question, term=term)
