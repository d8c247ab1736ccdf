"""Finds the earlier sentences without which a definition says nothing."""

import re
from collections.abc import Sequence
from itertools import takewhile

from flashgen.generator.drafting.context import is_dependent, take_last_sentences
from flashgen.generator.drafting.formula_symbols import list_text_symbols, parse_symbols
from flashgen.generator.drafting.grammar import ARTICLE, WORD
from flashgen.generator.drafting.passages import Passage, is_list_announced
from flashgen.generator.drafting.terms import Term
from flashgen.generator.drafting.wording import CONDITION, is_assumption, is_narrative
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    INLINE,
    MATH,
    FormulaTable,
    has_math,
    normalize_text,
)
from flashgen.generator.reading.sentences import Sentence, join_sentences

# A subject such as `the vertex u` says nothing without the sentence that introduced it.
_BARE_SUBJECT = re.compile(
    rf"(?:(?i:{ARTICLE}) (?:{WORD} ){{1,2}})?{INLINE}(?:(?:,| and|, and) {INLINE})*|[Tt]he {WORD}"
    r"|(?i:it|this|these|they|them)"
)
_OPEN_LEAD = re.compile(rf"\b(?:is|are|called|be|that|{ARTICLE}|say|define):?$")


def get_open_lead(passage: Passage) -> Sentence | None:
    """Return the start of the sentence that a list item completes, such as `A tree is:`."""
    lead = passage.parent.sentence if passage.parent and not passage.before else None
    return lead if lead and _OPEN_LEAD.search(lead.text) else None


def find_referenced_sentences(passage: Passage, text: str) -> list[Sentence] | None:
    """Return the sentences before `passage` that `text` refers to, or None if they are missing."""
    if not is_dependent(text):
        return []
    return take_last_sentences(passage.before or passage.previous, is_labelled=False)


def find_antecedents(
    passage: Passage, term: Term, *, is_first_in_definition: bool
) -> list[Sentence] | None:
    """Return the earlier sentences that the definition depends on, or None if they are missing."""
    is_labelled = passage.block.kind == "definition"
    preceding = _list_preceding(passage)
    if term.text.startswith("In this case") and passage.before:
        return take_last_sentences(preceding, is_labelled=is_labelled)
    if is_first_in_definition:
        lead = passage.parent.sentence._replace(items=()) if passage.parent else None
        if lead and has_math(lead.text) and is_list_announced(lead) and not is_assumption(lead):
            lead = lead._replace(text=f"{lead.text.rstrip(':,')}:")
            return [] if get_open_lead(passage) else [lead, *passage.before]
        if not all(map(is_assumption, passage.before)):
            return _remove_comments(passage.before)
    is_continuation = _names_earlier_symbol(passage, term) or term.text.startswith("If no such")
    if is_labelled and is_continuation:
        earlier = _remove_comments(passage.before)
        if re.search(r"\balso\b", term.text):  # it adds to the case before it
            return earlier[-1:]
        return [it for it in earlier if not it.text.startswith("If ")] or earlier
    if term.text.startswith("Otherwise"):
        ends = [n for n, it in enumerate(preceding) if re.search(rf"(?i)\b{CONDITION}", it.text)]
        preceding = preceding[: max(ends, default=len(preceding)) + 1]
    if re.search(DISPLAY, term.subject):
        return []
    follows_formula = re.search(DISPLAY, join_sentences(preceding[-1:]))
    if follows_formula and re.match(rf"Here,? {INLINE} ", passage.sentence.text):
        return take_last_sentences(preceding, is_labelled=True)
    if re.fullmatch(rf"{WORD} {WORD}", term.subject):  # too short to define anything
        return take_last_sentences(passage.before, is_labelled=is_labelled) or []
    if is_dependent(term.text):
        return take_last_sentences(preceding, is_labelled=is_labelled)
    if not _BARE_SUBJECT.fullmatch(term.subject) or re.match(r"If|When", term.text):
        return []
    if introduction := _find_introduction(term.subject, preceding[-3:], passage.formulas):
        return introduction
    symbols = list_text_symbols(term.subject, passage.formulas)
    texts = map(passage.formulas.get_tex, re.findall(INLINE, term.subject))
    if any(it.relation or not it.head for it in map(parse_symbols, texts)):
        return []
    has_long_predicate = len(term.text.partition("»")[2].split()) > 6
    has_own_content = len(symbols) > 1 and has_long_predicate
    for end in range(len(preceding), max(len(preceding) - 3, 0), -1):
        text = join_sentences(preceding[end - 1 : end])
        if symbols and symbols <= list_text_symbols(text, passage.formulas) and not has_own_content:
            is_setting = is_assumption(preceding[end - 1]) or len(re.findall(DISPLAY, text)) > 1
            return [] if is_setting else take_last_sentences(preceding[:end], is_labelled=True)
    if not symbols:
        return take_last_sentences(preceding, is_labelled=is_labelled)
    is_described = len(symbols) > 1 or has_long_predicate
    return [] if is_described or is_labelled else None


def _list_preceding(passage: Passage) -> list[Sentence]:
    """The first item of a list follows the sentence that introduces the list."""
    parent = passage.parent
    if parent and not passage.previous:
        lead = [parent.sentence._replace(items=())] if parent.sentence.text else []
        return [*[*_list_preceding(parent), *lead][-2:], *passage.before]
    return [*passage.previous[-2:], *passage.before]


def _remove_comments(preceding: Sequence[Sentence]) -> list[Sentence]:
    """Return the end of `preceding`, after the last comment or statement with its own list."""
    earlier = takewhile(lambda it: not (is_narrative(it.text) or it.items), reversed(preceding))
    return list(earlier)[::-1]


def _find_introduction(
    subject: str, preceding: Sequence[Sentence], formulas: FormulaTable
) -> list[Sentence]:
    """Return `preceding` from the `Let` or the equation that says what the formula `subject` is."""
    if not re.fullmatch(INLINE, subject):
        return []
    equation = f"{normalize_text(formulas.get_tex(subject))}="
    for index, sentence in enumerate(preceding):
        texts = (normalize_text(formulas.get_tex(it)) for it in re.findall(MATH, sentence.text))
        is_defined = any(it.startswith(equation) for it in texts)
        if is_defined or sentence.text.startswith(f"Let {subject} be the "):
            return list(preceding[index:])
    return []


def _names_earlier_symbol(passage: Passage, term: Term) -> bool:
    """Return True if the term's subject has a symbol that an earlier definition introduced."""
    subject, assumed, earlier = (
        list_text_symbols(text, passage.formulas)
        for text in (
            term.subject,
            *map(join_sentences, (passage.list_assumptions(), passage.before)),
        )
    )
    return not re.match(r"An? ", term.subject) and bool((subject - assumed) & earlier)
