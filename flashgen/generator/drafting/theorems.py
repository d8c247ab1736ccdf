"""Drafts for theorems: `State …` for a named one, and else a card for each conclusion."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from flashgen.generator.drafting.conclusions import (
    hide_conclusion,
    hide_formula,
)
from flashgen.generator.drafting.deletions import get_hidden_text, get_visible_text
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.generality import is_denied, is_factual, is_in_example
from flashgen.generator.drafting.grammar import (
    find_clause_start,
    list_stems,
)
from flashgen.generator.drafting.passages import Passage, is_list_announced
from flashgen.generator.drafting.result_names import (
    find_title,
    format_request,
    is_identifying,
    is_name,
)
from flashgen.generator.drafting.selection import is_self_contained
from flashgen.generator.drafting.theorem_parts import draft_parts
from flashgen.generator.drafting.wording import (
    count_words,
    format_statement,
    has_reference,
    is_assumption,
    is_narrative,
    is_remark,
    take_until_remark,
)
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.masked_text import (
    INLINE,
    MATH,
    FormulaTable,
    capitalize_text,
    remove_emphasis,
)
from flashgen.generator.reading.sentences import Sentence

_GENERAL_STATEMENT = re.compile(
    rf"(?:An?|Two|The|Every|{INLINE}) [^.;:]{{8,120}} (?:if and only if|iff) ."
    rf"|If [^.;:]*{MATH}[^.;:]* then |Then "
)
_FINAL_CLOZE = re.compile(r"\{\{c1::[^{}]*\}\}\.?$")
_SETTING_AND_RESULT = re.compile(
    rf"Let {INLINE}(?:(?:,| and) {INLINE})* be [^.;:]{{5,150}}[,;] then "
)
_COLLECTION = re.compile(r"(?i)\b(?:properties|laws|rules|identities|inequalities|formulas)\b")
_EARLIER_SETTING = re.compile(
    r"^(?:Under|With|In|Using) the (?:same |above |previous )?"
    r"(?:(?P<notation>notations?)|hypothes[ei]s|assumptions?|conditions|situation|setting)"
    r"(?: above| (?:of|as|in) [^,]{1,40})?,"
)
_BACKWARD_REFERENCE = re.compile(
    r" (?:as )?(?:defined|constructed|introduced) (?:above|earlier)\b(?! by)"
)
_NAMING = re.compile(r"\b(?:denote[sd]?|call(?:ed)?|defined?|say|said)\b")
_FINAL_WHERE = re.compile(r"(?:^W|,? w)here:?$")
_MAX_NAMED_WORD_COUNT = 110
_MAX_NAMED_PART_COUNT = 4


def draft_theorems(block: Block, formulas: FormulaTable) -> list[Draft]:
    sentences = [_remove_references(_remove_emphasis(it)) for it in _inline_hypotheses(block)]
    sentences = take_until_remark(sentences)
    title, statement = find_title(block), format_statement(sentences)
    drafts = _merge_parts(draft_parts(block, sentences, [], formulas))
    has_many_parts = len(drafts) > (1 if _COLLECTION.search(title) else _MAX_NAMED_PART_COUNT)
    is_long = has_many_parts or count_words(statement) > _MAX_NAMED_WORD_COUNT
    if not is_name(title):
        return drafts
    if (is_long or not is_identifying(title)) and any(map(is_self_contained, drafts)):
        return [_prepend_title(title, it, formulas) for it in drafts]
    question = format_request(title, block.label)
    return [Draft("theorem", block, block.line, question, statement, term=title)]


def draft_unlabelled_theorems(passage: Passage) -> Iterator[Draft]:
    """Draft an equivalence or an implication in prose, and a formula in a list of properties."""
    block, sentence = passage.block, _remove_emphasis(passage.sentence)
    assumptions, text = passage.list_assumptions(), capitalize_text(sentence.text)
    sentence = sentence if is_list_announced(sentence) else sentence._replace(items=())
    if sentence.items or is_remark(sentence) or is_narrative(text) or is_in_example(passage):
        return
    if is_denied(passage):
        return
    lead = passage.parent.sentence.text if passage.parent else ""
    heading = passage.get_property_heading()
    is_standalone = all(map(is_assumption, passage.before)) and not lead.endswith(":")
    cloze = None
    if heading and not passage.before:
        cloze = hide_formula(text, passage.formulas, find_clause_start(text))
        if heading.casefold() != "properties":
            assumptions = [Sentence(0, f"{heading}:"), *assumptions]
    elif is_standalone and _GENERAL_STATEMENT.match(text) and not _NAMING.search(text):
        has_hypotheses = assumptions or not text.startswith("Then")
        cloze = hide_conclusion(text, passage.formulas) if has_hypotheses else None
        cloze = None if re.search(r"::(?:easy|hard|useful|denoted|called)", cloze or "") else cloze
    elif _SETTING_AND_RESULT.match(text) and is_factual(text, passage.formulas):
        cloze = hide_formula(text, passage.formulas, find_clause_start(text))
    if cloze:
        question = format_statement([*assumptions, Sentence(0, cloze)])
        yield Draft("theorem", block, sentence.line, question, source_text=sentence.text)


def _merge_parts(drafts: Iterable[Draft]) -> list[Draft]:
    """Join the parts that differ only in their deletion, as `R is […]` has several answers."""
    parts: dict[str, Draft] = {}
    for draft in drafts:
        match = _FINAL_CLOZE.search(draft.question)
        front = draft.question[: match.start()] if match else draft.question
        if match and (first := parts.get(front)):
            question = f"{first.question.removesuffix('.')} and {match[0]}"
            draft = first._replace(question=question, extra=f"{first.extra} {draft.extra}".strip())
        parts[front] = draft
    return list(parts.values())


def _prepend_title(title: str, draft: Draft, formulas: FormulaTable) -> Draft:
    """Start the question with `title`, unless that has a word that only the answer has."""
    question = formulas.restore_text(draft.question)
    hidden_stems = list_stems(get_hidden_text(question))
    visible_stems = list_stems(get_visible_text(question))
    if list_stems(title) & hidden_stems - visible_stems:
        return draft
    return draft._replace(question=f"{capitalize_text(title)}: {draft.question}")


def _inline_hypotheses(block: Block) -> list[Sentence]:
    """Return the block's sentences. A leading list that starts with hypotheses has no parts."""
    *earlier, last = block.sentences
    if last.items and (where := _FINAL_WHERE.search(last.text)):  # its list has hypotheses too
        claim = last._replace(text=f"{last.text[: where.start()]}.", items=())
        return [last._replace(text="Assume:"), *earlier, *[claim] * bool(where.start())]
    first, *others = block.sentences
    is_hypotheses = not first.text and first.items[1:] and all(map(is_assumption, first.items[0]))
    return [*chain(*first.items), *others] if is_hypotheses else block.sentences


def _remove_emphasis(sentence: Sentence) -> Sentence:
    items = tuple(tuple(map(_remove_emphasis, item)) for item in sentence.items)
    return sentence._replace(text=remove_emphasis(sentence.text), items=items)


def _remove_references(sentence: Sentence) -> Sentence:
    """Remove the references that a card can do without. It still says that hypotheses exist."""
    text = _EARLIER_SETTING.sub(
        lambda it: "" if it["notation"] else "Under suitable hypotheses,", sentence.text
    )
    text = _BACKWARD_REFERENCE.sub("", text).lstrip()
    return sentence._replace(text=text) if has_reference(sentence.text) else sentence
