"""Drafts for the statement under a title or a heading that names it."""

import re
from collections.abc import Iterator, Sequence

from flashgen.generator.drafting.conclusions import hide_conclusion
from flashgen.generator.drafting.context import is_dependent
from flashgen.generator.drafting.definitions import find_terms, take_definition
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_clozes import split_formula
from flashgen.generator.drafting.generality import is_value_judgement
from flashgen.generator.drafting.grammar import (
    NOUN_PHRASE,
    PREPOSITION,
    has_subject,
    is_technical_term,
    list_stems,
    measure_technical_ratio,
)
from flashgen.generator.drafting.passages import Passage
from flashgen.generator.drafting.result_names import format_request, is_result_name
from flashgen.generator.drafting.term_marking import DEFINED_BY
from flashgen.generator.drafting.wording import (
    RESULT_NOUN,
    count_words,
    format_statement,
    is_assumption,
    is_narrative,
    is_remark,
    is_term,
    is_topic,
    list_marked_terms,
    take_until_remark,
)
from flashgen.generator.reading.masked_text import DISPLAY, INLINE, MATH, has_math

_STATEMENT = re.compile(
    r"(?i)(?:if|let|suppose|for|given|every|any|each|assume|when(?:ever)?|in (?:any|every|an?)"
    rf"|there (?:is|are|exists?)|(?:it|th(?:e|is) {RESULT_NOUN}) (?:states|says|asserts))\b"
    rf"|.*{DISPLAY}|{INLINE}"
)
_FORMULA = re.compile(
    rf"(?:(?:For|If|Given|When) [^.]{{1,80}}?[,:]? (?:then |we have:? )?)?({MATH})"
)
_FORMAL_DEFINITION = re.compile(
    rf"(?:^|, )(?P<subject>[^,]{{2,80}}?) (?:{DEFINED_BY}[^.]{{0,30}}|is:?"
    rf"|(?:is|can be) (?:calculated|computed|found|written|expressed) [^.]{{1,40}}) {DISPLAY}"
)
_INTRODUCED_FORMULA = re.compile(
    rf"(?P<premise>(?:For|If|Given) [^.]{{1,80}}?, )?[Ww]e [\w ]{{3,50}}:? (?P<formula>{DISPLAY}.*)"
)
_NOT_A_CONCEPT = re.compile(
    r"(?i)\w+ing (?:an?|the|\w+s)\b|(?:establish|prov|show|find|solv|check|us)ing "
    r"|.*(?:[:,&]|\b(?:and|vs|versus)\b)"
)
_METHOD = re.compile(r"(?i) (?:method|algorithm)$")
_MAX_STEPS_WORD_COUNT = 70
_MIN_TECHNICAL_RATIO = 0.5  # of technical words in a title


def draft_section(passages: Sequence[Passage], title: str) -> Iterator[Draft]:
    """Draft the opening of the prose under `title`, if it states what `title` names."""
    is_result = is_result_name(title) or bool(re.search(r"(?<!of) (?:Test|Property)$", title))
    if not (is_result or is_concept(title)):
        return
    if _METHOD.search(title) and (steps := _draft_steps(passages[0], title)):
        yield steps
        return
    if is_result:
        statements = [it for it in passages[:4] if _is_statement(it)]
        passages = statements or list(_remove_narrative(passages[:3])) or passages[:1]
    elif formal := [it for it in passages[:6] if _is_formal_definition(it.sentence.text, title)]:
        passages = formal[:1]
    opening = next((it for it in passages[:3] if not is_assumption(it.sentence)), passages[0])
    statement = passages[0].take_statement()
    text = re.sub(rf"^(?:It|This {RESULT_NOUN}) (?=states|says)", "", opening.sentence.text)
    if (
        not statement
        or is_value_judgement(text)
        or is_dependent(text)
        or is_narrative(text)
        or is_remark(opening.sentence)
    ):
        return
    formula = _FORMULA.match(text)
    is_formula = formula and re.fullmatch(
        rf"(?:\W|{MATH}|and)*(?:where .*|for .*)?", text[formula.end() :]
    )
    answer = format_statement(statement)
    has_other_term = any(not list_stems(it.name) & list_stems(title) for it in find_terms(opening))
    is_setup = all(is_assumption(it) or is_narrative(it.text) for it in statement)
    if is_result and (is_setup or has_other_term or " is defined " in text):
        return  # the section starts with a definition that the result needs
    if is_result and (_is_statement(opening) or has_math(answer) or count_words(answer) > 7):
        question = format_request(title)
    elif formula and is_formula and split_formula(opening.formulas.get_tex(formula[1])):
        question = f"Give the formula for «{title}»."
    elif _is_description(text) or _is_formal_definition(text, title):
        question = f"Define «{title}»."
    else:
        return
    draft = Draft("definition", opening.block, opening.sentence.line, question, answer, term=title)
    yield draft._replace(kind="theorem") if is_result else draft


def _draft_steps(opening: Passage, title: str) -> Draft | None:
    """Draft a short numbered list that stands directly under the name of a method."""
    sentence = opening.sentence
    answer = format_statement([sentence])
    is_list = sentence.is_ordered and sentence.items[1:] and not sentence.text
    if not is_list or count_words(answer) > _MAX_STEPS_WORD_COUNT:
        return None
    question = f"Give the steps of «{title}»."
    return Draft("definition", opening.block, sentence.line, question, answer, term=title)


def is_concept(title: str) -> bool:
    """Return True if `title` names one thing, unlike `Solving equations` or `Sums and series`."""
    is_name = (
        is_technical_term(title)
        or measure_technical_ratio(title) >= _MIN_TECHNICAL_RATIO
        or len(title.split()) < 3
    )
    return is_topic(title) and is_name and not _NOT_A_CONCEPT.match(title)


def draft_titled_definition(passages: Sequence[Passage], drafts: list[Draft]) -> list[Draft]:
    """Return the drafts of a definition block, given the `drafts` of the terms in its text."""
    block = passages[0].block
    sentences = take_until_remark(block.sentences)
    stems = list_stems(format_statement(sentences))
    is_named = is_topic(block.section) and (block.is_first or list_stems(block.section) <= stems)
    title = re.sub(
        r"(?i)^the | definition$|^.*\d\.\d.*", "", block.title or block.section * is_named
    )
    opening = next((it for it in passages if not is_assumption(it.sentence)), passages[0])
    marked = list_marked_terms(opening.sentence.text)
    has_own_term = not block.title and any(not list_stems(it) & list_stems(title) for it in marked)
    if not title or (has_own_term and not drafts):
        return drafts or list(_draft_untitled_definition(opening))
    is_result = is_result_name(title)
    verb = "Define" if is_term(title) and not re.match(r"\w+ing an? ", title) else "Explain"
    question = format_request(title) if is_result else f"{verb} «{title}»."
    whole = Draft(
        "definition", block, block.line, question, format_statement(sentences), term=title
    )
    if not drafts or (not drafts[1:] and (is_result or _is_less_specific(drafts[0], title))):
        return [whole]
    is_asked = any(list_stems(title) & list_stems(it.question) for it in drafts)
    if is_asked or not block.title or drafts[0].line <= opening.sentence.line:
        return drafts
    answer = format_statement([*opening.list_assumptions(), *take_definition(opening)])
    return [whole._replace(answer=answer), *drafts]


def _draft_untitled_definition(opening: Passage) -> Iterator[Draft]:
    """Draft a block whose wording is not recognized, by its first emphasis or its formula."""
    block = opening.block
    sentences = take_until_remark(block.sentences)
    statement = format_statement(sentences)
    if term := next(iter(list_marked_terms(statement)), ""):
        yield Draft("definition", block, block.line, f"Define «{term}».", statement, term=term)
    elif re.search(rf" iff? |{DISPLAY}", sentences[-1].text) and not sentences[-1].items:
        text = re.sub(r"(?<=[^,]{10}) if (?!and only)", " iff ", sentences[-1].text, count=1)
        if cloze := hide_conclusion(text, opening.formulas):
            cloze = cloze if text == sentences[-1].text else cloze.replace(" iff ", " if ", 1)
            question = format_statement([*sentences[:-1], sentences[-1]._replace(text=cloze)])
            yield Draft("definition", block, block.line, question)


def _is_formal_definition(text: str, title: str) -> bool:
    """Return True if `text` gives a formula for a word of `title`, or for its initials."""
    match = _FORMAL_DEFINITION.search(text)
    initials = "".join(re.findall(r"\b[A-Z]", title))
    subject = match["subject"] if match else ""
    return subject == initials != "" or bool(list_stems(subject) & list_stems(title))


def _is_description(text: str) -> bool:
    """Return True for a noun phrase that says what a thing is, and not what it is for."""
    is_phrase = (
        NOUN_PHRASE.match(text)
        and text.count(",") < 3
        and not has_subject(text)
        and count_words(text) > 5
    )
    head = re.split(rf" {PREPOSITION} | (?:that|which|where) ", text)[0]
    has_defining_head = re.match(
        r"(?:An?|The) |\w+(?:ing|ed) |Measures|Describes", text
    ) or is_technical_term(head)
    return bool(is_phrase and has_defining_head) and not text.startswith(("Same ", "Used "))


def _is_statement(passage: Passage) -> bool:
    text = passage.sentence.text
    return bool(_STATEMENT.match(text)) and not is_narrative(text)


def _remove_narrative(passages: Sequence[Passage]) -> Iterator[Passage]:
    """Reduce `For A, we can now write: formula` to `For A, formula`."""
    for passage in passages:
        if match := _INTRODUCED_FORMULA.fullmatch(passage.sentence.text):
            text = f"{match['premise'] or ''}{match['formula']}"
            yield passage.replace_text(text)


def _is_less_specific(draft: Draft, title: str) -> bool:
    """Return True if the question says less than `Define «title»` would."""
    is_marked = f"«{draft.term}»".casefold() in format_statement(draft.block.sentences).casefold()
    asked = list_stems(draft.question) - list_stems("define what mean")
    if is_marked or not draft.block.title:
        return asked < list_stems(title)
    return not list_stems(title) <= asked
