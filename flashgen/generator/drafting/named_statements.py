"""Drafts for a statement whose name is in its text, its label or the title above it."""

import re
from collections.abc import Sequence

from flashgen.generator.drafting.antecedents import find_referenced_sentences
from flashgen.generator.drafting.context import is_dependent, take_last_sentences
from flashgen.generator.drafting.coverage import Vocabulary
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_clozes import split_formula
from flashgen.generator.drafting.formula_symbols import parse_symbols
from flashgen.generator.drafting.generality import is_factual, is_in_example
from flashgen.generator.drafting.grammar import (
    IMPERATIVE,
    VERB,
    WORD,
    has_subject,
    is_technical_term,
)
from flashgen.generator.drafting.passages import Passage
from flashgen.generator.drafting.result_names import format_request, is_result_name
from flashgen.generator.drafting.titles import is_concept
from flashgen.generator.drafting.wording import (
    RESULT_NOUN,
    count_words,
    format_statement,
    is_assumption,
    is_narrative,
    is_remark,
    is_term,
)
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    INLINE,
    MATH,
    has_math,
    remove_emphasis,
)
from flashgen.generator.reading.sentences import join_sentences

_INTRODUCED_RESULT = re.compile(
    rf"«(?P<name>[^«»]+ (?:{RESULT_NOUN}|[Aa]lgorithm|[Rr]elation)(?: of [^«»]+)?"
    r"|(?i:law) of [^«»]+)»(?P<scope> for [\w -]{3,40})?(?:, which (?:is|says))?"
    rf"(?:: | (?={DISPLAY}))(?P<statement>.+)"
)
_IDENTIFIED_RESULT = re.compile(
    r"This (?:\w+ )?is (?:(?:\w+ )?(?:known as|called) )?(?:the )?(?P<name>[^:,]{5,50}?)"
    rf"(?:[:,]? (?P<formula>{DISPLAY}.*)|\.)"
)
_INTRODUCED_FORMULA = re.compile(
    rf"\b(?i:an?|the|its) «(?P<name>[^«»]+)»(?: {INLINE})?(?: [^«».;,]{{0,40}}?)?:? "
    rf"(?P<formula>{DISPLAY})"
)
_RECALLED_FORMULA = re.compile(
    rf"(?:Recall|Remember)\w* (?:\w+ )?that the (?P<name>{WORD}(?: {WORD}){{0,3}})"
    rf"(?: is(?: defined as| given by)?)? (?P<formula>{MATH})"
)
_MARKED_SUBJECT = re.compile(
    rf"^(?:The |An? )?«(?P<name>[^«»]+)»(?: {INLINE})? "
    r"(?!is|was|has|provides|uses|reveals|plays|comes)[a-z]+s (?!of )(?:\S+ ){2}"
)
_MARKED_PREDICATE = re.compile(
    r"(?:^If .{10,}, it is |^This is the (?:concept|notion) of |\bcall these \w+ )"
    r"(?P<article>an? |the )?«(?P<name>[^«»]+)»(?:[.,]| and |$)"
)
# After one of these, the formula is a consequence of what the name stands for.
_APPLICATION = re.compile(r"(?i)\b(?:(?<!comes )from|by|using|use|appl\w+|due to|into)(?: the)? $")
_LABEL = re.compile(
    rf"«?(?P<name>[^\W\d_][^«»:.,(]{{2,40}}?)»?(?: {INLINE}| ?\([^()]{{1,30}}\))?"
    r"(?::»?| [-–—]) (?P<body>.+)"
)
_NOT_A_NAME = re.compile(rf"\b{VERB}\b|^(?i:{IMPERATIVE}|the|no) |^(?i:cost|time|size)$")
_MAX_NAME_WORD_COUNT = 4
_MAX_WORD_COUNT = 60


def draft_named_statement(passage: Passage, vocabulary: Vocabulary) -> Draft | None:
    rules = (
        _draft_introduced_result,
        _draft_identified_result,
        _draft_introduced_formula,
        _draft_recalled_formula,
        _draft_marked_subject,
        _draft_marked_predicate,
        _draft_label,
        _draft_title,
    )
    drafts = filter(None, (rule(passage) for rule in rules))
    return next((it for it in drafts if not vocabulary.has_draft(it.term)), None)


def draft_section_formula(passages: Sequence[Passage]) -> Draft | None:
    """Draft the only displayed formula of a section that has no other draft."""
    title, formulas = passages[0].block.section, passages[0].formulas
    displayed = [it for it in passages if re.search(DISPLAY, it.sentence.text)]
    # Among several formulas, the first may be only a step toward the one that the heading names.
    if len(displayed) != 1 or not (is_concept(title) or is_result_name(title)):
        return None
    passage, sentence = displayed[0], displayed[0].sentence
    formula = re.findall(DISPLAY, sentence.text)[0]
    is_general = is_factual(formula, formulas) and not is_in_example(passage)
    if not (is_general and passage in passages[:3] and split_formula(formulas.get_tex(formula))):
        return None
    if is_narrative(sentence.text) or is_dependent(sentence.text) or is_remark(sentence):
        passage = passage.replace_text(sentence.text[sentence.text.index(formula) :])
    request = format_request(title) if is_result_name(title) else f"Give the formula for «{title}»."
    return _make_draft(passage, title, request)


def _make_draft(passage: Passage, name: str, question: str) -> Draft | None:
    if not (statement := passage.take_statement()):
        return None
    answer = format_statement([*passage.list_assumptions(), *statement])
    return Draft("formula", passage.block, passage.sentence.line, question, answer, term=name)


def _search_name(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    match = pattern.search(text)
    is_applied = match and _APPLICATION.search(text, 0, match.start())
    return match if match and is_term(match["name"]) and not is_applied else None


def _draft_introduced_result(passage: Passage) -> Draft | None:
    """Draft `Recall the «division algorithm»: …`."""
    if not (match := _search_name(_INTRODUCED_RESULT, passage.sentence.text)):
        return None
    name = match["name"]
    article = "" if re.search("['’]", name) else "the "
    question = f"State {article}«{name}»{match['scope'] or ''}."
    return _make_draft(passage.replace_text(match["statement"]), name, question)


def _draft_identified_result(passage: Passage) -> Draft | None:
    """Draft `This is Bayes' rule`, which precedes or follows the formula."""
    match = _IDENTIFIED_RESULT.fullmatch(remove_emphasis(passage.sentence.text))
    if not (match and is_result_name(match["name"])):
        return None
    earlier = take_last_sentences([*passage.previous, *passage.before], is_labelled=False) or []
    answer = match["formula"] or format_statement(earlier)
    if not has_math(answer):
        return None
    name, line = match["name"], passage.sentence.line
    return Draft("theorem", passage.block, line, format_request(name), answer, term=name)


def _draft_introduced_formula(passage: Passage) -> Draft | None:
    """Draft `One must act on it with a «force»: F = …`."""
    match = _search_name(_INTRODUCED_FORMULA, passage.sentence.text)
    if not (match and split_formula(passage.formulas.get_tex(match["formula"]))):
        return None
    return _make_draft(passage, match["name"], f"Give the formula for the «{match['name']}».")


def _draft_recalled_formula(passage: Passage) -> Draft | None:
    """Draft `Recalling that the free energy is F = U - TS, we get …`."""
    sentence, formulas = passage.sentence, passage.formulas
    match = _search_name(_RECALLED_FORMULA, remove_emphasis(sentence.text))
    if not (match and is_factual(match[0], formulas)):
        return None
    name, symbols = match["name"], parse_symbols(formulas.get_tex(match["formula"]))
    if symbols.relation != "=" or len(symbols.head) != 1 or len(symbols.all) < 3:
        return None
    question = f"Give the formula for the «{name}»."
    return Draft("formula", passage.block, sentence.line, question, match["formula"], term=name)


def _draft_marked_subject(passage: Passage) -> Draft | None:
    """Draft `The «transition matrix» stores all the probabilities`."""
    match = _search_name(_MARKED_SUBJECT, passage.sentence.text)
    return match and _draft_explanation(passage, match["name"])


def _draft_marked_predicate(passage: Passage) -> Draft | None:
    """Draft `If it is also complete, it is a «Banach space»`, with the sentences before it."""
    sentence = passage.sentence
    if not (match := _search_name(_MARKED_PREDICATE, sentence.text)):
        return None
    antecedents = find_referenced_sentences(passage, sentence.text)
    if antecedents is None or not is_factual(join_sentences(antecedents), passage.formulas):
        return None
    answer, name = format_statement([*antecedents, sentence]), match["name"]
    question = f"Define {match['article'] or ''}«{name}»."
    return Draft("definition", passage.block, sentence.line, question, answer, term=name)


def _draft_label(passage: Passage) -> Draft | None:
    """Draft `Birthday paradox - …`, where the text describes the label and does not define it."""
    match = None if passage.before else _LABEL.fullmatch(passage.sentence.text)
    if not match or len(match["name"].split()) > _MAX_NAME_WORD_COUNT:
        return None
    is_specific = " " in match["name"] or has_math(match["body"])
    body = passage.replace_text(match["body"])
    return _draft_explanation(body, match["name"]) if is_specific else None


def _draft_title(passage: Passage) -> Draft | None:
    """Draft a titled block with a formula, or a phrase without a subject below a heading."""
    block, sentence = passage.block, passage.sentence
    is_setting = is_assumption(sentence) or re.match(
        r"(?:Call|We|One|It|This|There) ", sentence.text
    )
    if passage.before or passage.parent or is_setting:
        return None
    is_titled_formula = block.title and has_math(join_sentences([sentence]))
    title = block.title or block.section * block.is_first
    is_phrase = re.match(r"(?:An?|The) ", sentence.text) or re.search(
        r"(?i)method|algorithm", title
    )
    is_condition = re.fullmatch(r"(?:If|When) (?!.* then )[^,]+", sentence.text)
    is_described = (
        is_titled_formula or is_condition or (is_phrase and not has_subject(sentence.text))
    )
    return _draft_explanation(passage, title) if is_described else None


def _draft_explanation(passage: Passage, name: str) -> Draft | None:
    if not (is_concept(name) and is_technical_term(name)) or _NOT_A_NAME.search(name):
        return None
    sentence = passage.sentence
    answer = format_statement([sentence] if sentence.items else passage.take_statement())
    is_whole = 3 < count_words(answer) <= _MAX_WORD_COUNT and not answer.endswith(":")
    if not is_whole or is_dependent(answer) or not is_factual(answer, passage.formulas):
        return None
    question = f"Explain «{name}»."
    return Draft("definition", passage.block, sentence.line, question, answer, term=name)
