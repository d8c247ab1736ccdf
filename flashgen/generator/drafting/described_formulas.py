"""Drafts for a formula or a term that is named at a distance, as terse plain-text notes do."""

import re
from collections.abc import Iterator, Sequence

from flashgen.formats.markdown.fields import format_cloze
from flashgen.generator.drafting.conclusions import hide_formula
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.passages import Passage
from flashgen.generator.drafting.wording import format_statement, is_term
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    INLINE,
    capitalize_text,
    has_math,
    remove_emphasis,
)
from flashgen.generator.reading.sentences import join_sentences

_DESCRIPTION = re.compile(
    rf"(?:(?:Use [\w ]+ to|To) (?:compute|calculate|find) [^.]{{3,60}}[:,]"
    r"|The [^.;:\d]{10,90} is defined (?:as|by)[:,]?"
    r"|(?:The|An?|Another) (?:\w+ ){0,3}(?:formula|expression) for [^.;:\d]{3,60} is[:,]?)"
    rf" {DISPLAY}\.?"
)
_TERM_FORMULA = re.compile(
    rf"(?:formula for|to (?:get|obtain)|gives(?: us)?|yields) the «(?P<term>[^«»]+)»"
    rf"(?P<operands> (?:of|between) [^,.:;]{{3,40}}?)?(?: is as follows)?"
    rf"(?:, (?P<legend>where [^.:]+))?[:,]? (?P<formula>{DISPLAY})"
)
_USE = re.compile(rf"We use the (?P<name>[\w -]{{3,40}}):? {DISPLAY}")
_METHOD = re.compile(r"\bthe ((?:[\w-]+ )(?:method|algorithm|classifier|estimator))\b")
_SET_OF_TERM = re.compile(rf"\b[Tt]he ([\w -]{{3,40}}) is ({INLINE})\.?$")
_ANNOUNCEMENT = re.compile(r"(?:We d|D)efine (?:the |an? )«([^«»]+)»[.:]?")
_SYNONYMS = re.compile(r"(?:We d|D)efine (?:the |an? )?«([^«»]+)» \(aka ([^()]+)\)[.:]?")
# `… is called a contour of f for the level 2` also defines `level`.
_PARAMETER = re.compile(
    rf"\bcalled (?:an?|the) [^,;]{{0,50}}? (?:for|with) the ([a-z]{{4,}}) (?:{INLINE}|\d+)\.?$"
)
_MAX_DISTANCE = 16  # in lines


def draft_described_formulas(passage: Passage, neighbors: Sequence[Block]) -> Iterator[Draft]:
    """`neighbors` are the blocks before and after the passage's own."""
    block, sentence = passage.block, passage.sentence
    text, line = remove_emphasis(sentence.text), sentence.line
    earlier = [it for it in neighbors if 0 < line - it.line <= _MAX_DISTANCE]
    later = [it for it in neighbors if 0 < it.line - line <= _MAX_DISTANCE]
    if _DESCRIPTION.fullmatch(text) and (cloze := hide_formula(text, passage.formulas)):
        extra = format_statement(passage.take_statement()[1:])
        yield Draft("formula", block, line, cloze, extra=extra, source_text=text)
    elif (match := _TERM_FORMULA.search(sentence.text)) and is_term(match["term"]):
        question = f"Give the formula for the «{match['term']}»{match['operands'] or ''}."
        answer = f"{match['formula']} {match['legend'] or ''}".strip()
        yield Draft("formula", block, line, question, answer, term=match["term"], source_text=text)
    elif (match := _USE.match(text)) and (method := _find_method(later)):
        setting = [it for it in [*passage.previous, *passage.before][-1:] if has_math(it.text)]
        question = f"What is the {match['name']} of the «{method}»?"
        yield Draft("formula", block, line, question, format_statement([*setting, sentence]))
    elif match := _SET_OF_TERM.search(text):
        is_entry = any(it.sentences[0].text.startswith(f"{match[1]}:") for it in earlier)
        if is_entry and passage.formulas.get_tex(match[2]).startswith(r"\{"):
            yield Draft("formula", block, line, f"Give the formula for the «{match[1]}».", match[2])
    elif match := _SYNONYMS.fullmatch(sentence.text):
        question = f"What else is the «{match[1]}» called?"
        yield Draft("definition", block, line, question, capitalize_text(match[2]))
    elif match := _ANNOUNCEMENT.fullmatch(sentence.text):
        yield from _draft_announced_term(match[1], later)
    if (match := _PARAMETER.search(text)) and is_term(match[1]) and text.count(match[1]) == 1:
        cloze = text[: match.start(1)] + format_cloze(1, match[1]) + text[match.end(1) :]
        yield Draft("definition", block, line, cloze, term=match[1])


def _find_method(blocks: Sequence[Block]) -> str:
    """Return the name of the method that `blocks` discuss, or ""."""
    names = (match[1] for it in blocks for match in _METHOD.finditer(join_sentences(it.sentences)))
    return next(filter(is_term, names), "")


def _draft_announced_term(term: str, blocks: Sequence[Block]) -> Iterator[Draft]:
    """Draft `Define the «term»`, whose formula is missing, from the paragraph that describes it."""
    description = re.compile(rf"(?i)\bthe {re.escape(term)} is ")
    for block in blocks:
        sentences = [it for it in block.sentences if description.search(it.text)]
        if sentences and block.kind == "prose":
            question, answer = f"How does the «{term}» behave?", format_statement(sentences)
            yield Draft("definition", block, sentences[0].line, question, answer, term=term)
            return
