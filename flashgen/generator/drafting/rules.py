"""Runs the rules over a lecture, and keeps the drafts that make sense without it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, takewhile

from flashgen.generator.drafting.assertions import draft_assertion
from flashgen.generator.drafting.cloze_hints import add_cloze_hint
from flashgen.generator.drafting.coverage import Coverage, Vocabulary
from flashgen.generator.drafting.definitions import draft_terms, has_clear_cue
from flashgen.generator.drafting.described_formulas import draft_described_formulas
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.entries import draft_entries, draft_stated_results
from flashgen.generator.drafting.examples import draft_examples, draft_inline_examples
from flashgen.generator.drafting.generality import is_denied, is_disputed, may_be_in_example
from flashgen.generator.drafting.grammar import list_stems
from flashgen.generator.drafting.named_statements import (
    draft_named_statement,
    draft_section_formula,
)
from flashgen.generator.drafting.notation import draft_notation
from flashgen.generator.drafting.passages import Passage, flatten_passages, is_list_announced
from flashgen.generator.drafting.quantities import add_quantity_names
from flashgen.generator.drafting.selection import is_self_contained, select_drafts
from flashgen.generator.drafting.standing_assumptions import add_standing_assumptions
from flashgen.generator.drafting.symbols import SymbolDeclarations
from flashgen.generator.drafting.term_clozes import draft_term_cloze
from flashgen.generator.drafting.theorems import draft_theorems, draft_unlabelled_theorems
from flashgen.generator.drafting.titles import draft_section, draft_titled_definition
from flashgen.generator.drafting.topics import add_topics
from flashgen.generator.drafting.unmarked_terms import draft_unmarked_terms
from flashgen.generator.drafting.wording import is_assumption
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.lecture import Lecture
from flashgen.generator.reading.masked_text import remove_emphasis
from flashgen.generator.reading.sentences import Sentence

_GENERAL_KINDS = ("prose", "definition", "theorem")
_NEIGHBOR_COUNT = 12


def draft_lecture(lecture: Lecture) -> list[Draft]:
    formulas = lecture.formulas
    drafts = [it for index in range(len(lecture.blocks)) for it in _draft_block(lecture, index)]
    drafts = select_drafts(drafts)
    drafts = [*drafts, *_draft_remaining_text(lecture, drafts)]
    drafts = select_drafts([*drafts, *_draft_remaining_sections(lecture, drafts)])
    declarations = SymbolDeclarations(lecture.blocks, formulas)
    drafts = [
        _remove_stress(it if it.kind == "example" else declarations.add_declarations(it))
        for it in drafts
    ]
    drafts = list(add_standing_assumptions(drafts, lecture))
    drafts = list(map(add_cloze_hint, add_topics(drafts, formulas)))
    return list(add_quantity_names(drafts, formulas))


def _draft_remaining_text(lecture: Lecture, drafts: Sequence[Draft]) -> Iterator[Draft]:
    """Apply the rules that need no cue to each sentence that none of `drafts` quotes."""
    coverage, vocabulary = Coverage(drafts, lecture.formulas), Vocabulary(lecture.blocks, drafts)
    for index, block in enumerate(lecture.blocks):
        if block.kind not in _GENERAL_KINDS or is_disputed(block):
            continue
        passages = _list_passages(lecture, index)
        # The list of a theorem has its hypotheses or its parts, and no statement of its own.
        for passage in passages if block.kind == "theorem" else flatten_passages(passages):
            if (
                coverage.is_quoted(passage.sentence)
                or may_be_in_example(passage)
                or is_denied(passage)
            ):
                continue
            candidates = _draft_without_cue(passage, vocabulary)
            if draft := next(filter(is_self_contained, candidates), None):
                coverage.add_draft(draft)
                vocabulary.add_term(draft.term)
                yield draft


def _draft_without_cue(passage: Passage, vocabulary: Vocabulary) -> Iterator[Draft]:
    """Yield the candidates, the likeliest first."""
    yield from draft_unmarked_terms(passage, vocabulary)
    yield from filter(None, [draft_named_statement(passage, vocabulary)])
    yield from filter(None, [draft_term_cloze(passage, vocabulary)])
    yield from filter(None, [draft_assertion(passage, vocabulary)])


def _draft_remaining_sections(lecture: Lecture, drafts: Sequence[Draft]) -> Iterator[Draft]:
    drafted_lines = {it.block.section_line for it in drafts}
    for line, group in groupby(enumerate(lecture.blocks), lambda it: it[1].section_line):
        if line not in drafted_lines:
            lists = (_list_passages(lecture, n) for n, it in group if it.kind == "prose")
            if passages := list(flatten_passages(chain.from_iterable(lists))):
                yield from filter(None, [draft_section_formula(passages)])


def _draft_block(lecture: Lecture, index: int) -> list[Draft]:
    block, formulas = lecture.blocks[index], lecture.formulas
    if is_disputed(block):
        return []
    later = lecture.blocks[index + 1 : index + _NEIGHBOR_COUNT]
    neighbors = [*lecture.blocks[max(index - _NEIGHBOR_COUNT, 0) : index], *later]
    passages = _list_passages(lecture, index)
    if block.kind == "definition":
        return draft_titled_definition(passages, list(_draft_passages(passages, neighbors)))
    if block.kind == "theorem":
        terms = (draft for it in passages for draft in draft_terms(it))
        return [*draft_theorems(block, formulas), *terms]
    if block.kind == "example":
        terms = (draft for it in passages for draft in draft_terms(it))
        return list(draft_examples(block, later, formulas)) or list(terms)
    if block.kind != "prose":
        return []
    drafts = list(_draft_passages(passages, neighbors))
    for draft in _draft_heading(lecture, index):
        drafts = _merge_section_draft(draft, drafts)
    return [*drafts, *draft_inline_examples(block, formulas)]


def _draft_heading(lecture: Lecture, index: int) -> Iterator[Draft]:
    """Draft the title above the block. A labelled theorem in its section takes precedence."""
    block, *later = lecture.blocks[index : index + _NEIGHBOR_COUNT]
    if not (title := block.title or block.section * block.is_first):
        return
    count = 1 + len(list(takewhile(lambda it: _is_same_text(it, block), later[:2])))
    passages = [it for offset in range(count) for it in _list_passages(lecture, index + offset)]
    has_theorem = any(
        it.is_main_statement and not it.title and _is_same_section(it, block) for it in later
    )
    drafts = draft_section(_skip_bare_list(passages), title)
    yield from (it for it in drafts if not (has_theorem and it.kind == "theorem"))


def _list_passages(lecture: Lecture, index: int) -> list[Passage]:
    block = lecture.blocks[index]

    def get_sentences(other_index: int) -> list[Sentence]:
        others = lecture.blocks[max(other_index, 0) : other_index + 1]
        is_general = others and others[0].kind in _GENERAL_KINDS
        return others[0].sentences if is_general and _is_same_section(others[0], block) else []

    is_continued = any(_is_same_text(it, block) for it in lecture.blocks[index + 1 : index + 2])
    following = get_sentences(index + 1) if is_continued and block.kind == "prose" else []
    first = Passage(block, lecture.formulas, block.sentences[0])
    first = first._replace(previous=get_sentences(index - 1), following=following)
    return list(first.list_siblings(block.sentences))


def _is_same_section(block: Block, other: Block) -> bool:
    return block.section_line == other.section_line


def _is_same_text(block: Block, earlier: Block) -> bool:
    """Return True if `block` is a further paragraph under the title of `earlier`."""
    return (
        block.kind == "prose"
        and not (block.title or block.label)
        and _is_same_section(block, earlier)
    )


def _skip_bare_list(passages: list[Passage]) -> list[Passage]:
    """Under a heading, notes in outline form start with a list instead of a paragraph."""
    if passages[0].sentence.text or passages[0].sentence.is_ordered:
        return passages
    sentences = [it for item in passages[0].sentence.items[:5] for it in item]
    return list(passages[0].list_siblings(sentences)) or passages


def _merge_section_draft(section: Draft, drafts: list[Draft]) -> list[Draft]:
    """A statement gets one card. The heading names it, unless it defines a term of its own."""
    stems = list_stems(section.term)
    is_drafted = any(
        it.term
        and not it.source_text
        and (stems <= list_stems(it.question) or it.line == section.line)
        for it in drafts
    )
    if is_drafted and section.kind == "theorem":
        return [section, *(it for it in drafts if it.line != section.line)]
    return drafts if is_drafted else [section, *drafts]


def _draft_passages(
    passages: Iterable[Passage], neighbors: Sequence[Block], *, is_part: bool = False
) -> Iterator[Draft]:
    """`is_part` says that the passages are the conditions of a statement that has a draft."""
    for passage in passages:
        is_prose = passage.block.kind == "prose" and not is_part
        if is_part:
            text = passage.sentence.text
            drafts = list(draft_terms(passage)) if "«" in text and has_clear_cue(text) else []
        else:
            drafts = (
                list(draft_stated_results(passage))
                or list(draft_entries(passage))
                or list(draft_terms(passage))
                or list(draft_notation(passage))
                or list(draft_unlabelled_theorems(passage) if is_prose else ())
            )
        if is_prose:
            drafts += draft_described_formulas(passage, neighbors)
        yield from drafts
        is_definition = passage.block.kind == "definition" and not is_assumption(passage.sentence)
        is_statement = passage.sentence.text and (drafts or is_definition)
        has_conditions = is_part or bool(is_statement and is_list_announced(passage.sentence))
        yield from _draft_passages(passage.list_children(), neighbors, is_part=has_conditions)


def _remove_stress(draft: Draft) -> Draft:
    """Keep emphasis in the answer only on the term, its synonyms and the labels of list items."""

    def filter_emphasis(match: re.Match[str]) -> str:
        is_label = re.search(r"(?:\n *\S+|\bor|[Aa]ka) $", match.string[: match.start()])
        is_term = match[1].casefold() == draft.term.casefold()
        return match[0] if is_label or is_term or not draft.term else remove_emphasis(match[0])

    return draft._replace(answer=re.sub(r"«([^«»]*)»", filter_emphasis, draft.answer))
