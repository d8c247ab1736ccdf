"""Drafts a card for each term that a sentence defines. Its answer is the whole statement."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from flashgen.generator.drafting.antecedents import find_antecedents, get_open_lead
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_symbols import list_text_symbols
from flashgen.generator.drafting.generality import is_deduction, starts_example
from flashgen.generator.drafting.grammar import (
    ARTICLE,
    list_stems,
)
from flashgen.generator.drafting.passages import Passage
from flashgen.generator.drafting.result_names import format_request, is_result_name
from flashgen.generator.drafting.terms import Term, parse_terms
from flashgen.generator.drafting.wording import (
    CONDITION,
    count_words,
    format_statement,
    is_assumption,
    is_narrative,
    is_remark,
    is_topic,
)
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    has_math,
    remove_emphasis,
)
from flashgen.generator.reading.sentences import Sentence, join_sentences

_CLEAR_CUE = re.compile(r"[Ww]e (?:say|call)|called|known as|said to|, denoted |^(?:The |An? )?«")
# Here emphasis stresses a hypothesis.
_STRESSED_HYPOTHESIS = re.compile(r"\b[Ii]f [^,«]*«[^«»]+»[^,«]*,? then [^«]*$")
_PARALLEL_START = re.compile(rf"(?:[,;] (?:and )?| and )(?=(?:{ARTICLE} )?«[^«»]+» {CONDITION})")
_DEFINITION_LABEL = re.compile(r"«?\w+ [Dd]efinition(?::»|»?:) ")
_MAX_LINE_COUNT = 30
_MAX_DEFINITION_WORD_COUNT = 35  # after which a further sentence is taken for a comment


def has_clear_cue(text: str) -> bool:
    """Return True if emphasis in `text` marks a term even inside another statement."""
    return bool(_CLEAR_CUE.search(text))


def find_terms(passage: Passage) -> list[Term]:
    """Return the terms that the passage's sentence defines."""
    block, sentence = passage.block, passage.sentence
    text, is_labelled = sentence.text, block.kind == "definition"
    if label := _DEFINITION_LABEL.match(text):
        text, is_labelled = text[label.end() :], True
    if (lead := get_open_lead(passage)) and re.match(rf"(?:{ARTICLE} )?«", text):
        text = f"{remove_emphasis(lead.text).rstrip(':')} {text}"
    elif passage.parent and not passage.before and re.match(r"(?:is|are|has|have) ", text):
        subject = re.sub(" above$", "", remove_emphasis(passage.parent.sentence.text).rstrip(":"))
        text = f"{subject} {text}"
    is_example = any(starts_example(it.text) for it in [*passage.before[-3:], sentence])
    is_setting = is_assumption(sentence) and not re.search(r"«|, (?:we )?define", text)
    is_stressed = _STRESSED_HYPOTHESIS.search(text) and not re.search(" (?:call|say|defin)", text)
    if is_setting or is_stressed or text.startswith("Equivalently"):
        return []
    is_derived = is_deduction(text) and not (is_labelled or re.search("«|defin", text))
    if (is_example or is_derived or block.kind in ("theorem", "example")) and not has_clear_cue(
        text
    ):
        return []
    # A title names the term of the opening sentences, or of one with a condition or a formula.
    is_opening = all(map(is_assumption, passage.before)) and (block.is_first or block.title)
    is_formal = is_opening or re.search(rf"{DISPLAY}| (?:iff?|defined) ", text)
    title = block.title or block.section
    has_marked_term = is_labelled and any("«" in it.text for it in block.lines[:_MAX_LINE_COUNT])
    is_main = all(map(is_assumption, passage.before)) or not block.title
    is_unmarked = is_labelled and is_main and not has_marked_term
    terms = parse_terms(text, title * bool(is_formal and is_topic(title)), is_labelled=is_unmarked)
    return terms or (parse_terms(text, "", is_labelled=True) if is_labelled and "«" in text else [])


def draft_terms(passage: Passage) -> Iterator[Draft]:
    for term in find_terms(passage):
        yield from draft_term(passage, term)


def draft_term(passage: Passage, term: Term) -> Iterator[Draft]:
    """Yield nothing if the statement lacks its end, or an earlier sentence that it depends on."""
    statement = take_definition(passage)
    if not statement:
        return
    is_first_in_definition = passage.block.kind == "definition" and not any(
        map(find_terms, passage.list_siblings(passage.before))
    )
    antecedents = find_antecedents(passage, term, is_first_in_definition=is_first_in_definition)
    if antecedents is None:
        return
    statement += _find_formula(passage, statement, term.name)
    statement[0] = statement[0]._replace(text=_remove_parallel_definitions(term))
    statement = [*antecedents, *statement]
    setting = _select_assumptions(passage, statement)
    question = _format_question(passage, term)
    # The setting is on the front only if the question uses its symbols.
    is_revealing = list_stems(term.name) <= list_stems(join_sentences(setting))
    if has_math(question) and not (is_revealing and setting):
        if term.premise and not (antecedents or term.premise.startswith("If it ")):
            question = f"{term.premise}, {question[0].lower()}{question[1:]}"
        setting = [it._replace(text=remove_emphasis(it.text)) for it in setting]
        question = format_statement([*setting, Sentence(0, question)])
        statement[0] = statement[0]._replace(text=re.sub(r"^Then,? ", "", statement[0].text))
        setting = []
    answer = format_statement([*setting, *statement])
    line = passage.sentence.line
    yield Draft("definition", passage.block, line, question, answer, term=term.name)


def _remove_parallel_definitions(term: Term) -> str:
    """Reduce `A map is «open» if A; «closed» if B` to the clause of `term`, with the subject."""
    parts = _PARALLEL_START.split(term.text)
    subject = parts[0].partition("«")[0]
    name = f"«{term.name}»".casefold()
    index = next((n for n, it in enumerate(parts) if name in it.casefold()), 0)
    has_condition = re.search(rf"» .*{CONDITION}", parts[0])
    if not (parts[1:] and has_condition) or re.search(r"otherwise|\balso\b|addition", parts[index]):
        return term.text
    subject = re.sub(rf"{ARTICLE} $", "", subject)
    return f"{subject * bool(index)}{parts[index].rstrip('.')}."


def take_definition(passage: Passage) -> list[Sentence]:
    """Return the statement up to the next term. In a definition block, only a remark ends it."""
    statement = passage.take_statement()
    if passage.block.kind == "definition" and statement:
        rest = passage.after[len(statement) - 1 :]
        for sentence in takewhile(lambda it: not (is_remark(it) or is_assumption(it)), rest):
            is_long = count_words(join_sentences(statement)) > _MAX_DEFINITION_WORD_COUNT
            if is_narrative(sentence.text) or (is_long and not sentence.items):
                break
            statement.append(sentence)
    stems = {frozenset(list_stems(it.name)) for it in find_terms(passage)}

    def is_same_term(sentence: Sentence) -> bool:
        terms = find_terms(passage._replace(sentence=sentence, before=statement[:1]))
        return all(frozenset(list_stems(it.name)) in stems for it in terms)

    count = 1 if stems else len(list(takewhile(is_assumption, statement))) + 1
    return [*statement[:count], *takewhile(is_same_term, statement[count:])]


def _find_formula(passage: Passage, statement: list[Sentence], term: str) -> list[Sentence]:
    """Return the nearby sentence that gives the formula of a term that is defined in words."""
    if re.search(DISPLAY, join_sentences(statement)):
        return []
    for sentence in [*passage.after, *passage.following][len(statement) - 1 :][:3]:
        subject, verb, _ = remove_emphasis(sentence.text).partition(" is ")
        is_named = verb and list_stems(term) <= list_stems(subject)
        if is_remark(sentence) or is_assumption(sentence) or is_narrative(sentence.text):
            break
        if is_named and re.search(
            rf"(?:defined|given|calculated|computed) .*{DISPLAY}", sentence.text
        ):
            return passage._replace(sentence=sentence, after=(), following=()).take_statement()
    return []


def _format_question(passage: Passage, term: Term) -> str:
    """After `A map is «open» if …`, the question for `It is «closed» if …` is about a map too."""
    if term.subject in ("It", "They") and passage.before:
        earlier = find_terms(passage._replace(sentence=passage.before[-1], before=()))
        if earlier and (start := re.match(r"When .*?(?=(?:\ban? )?«)", earlier[-1].question)):
            return start[0] + term.question.removeprefix("Define ")[:-1] + "?"
    is_equation = re.fullmatch(r"Define the «[^«»]+ [Ee]quations?»\.", term.question)
    is_result = is_equation or (
        is_result_name(term.name) and not re.search(" an? «", term.question)
    )
    return format_request(term.name) if is_result else term.question


def _select_assumptions(passage: Passage, statement: Sequence[Sentence]) -> list[Sentence]:
    """Return the governing assumptions, unless a general statement uses none of their symbols."""
    assumptions = [it for it in passage.list_assumptions() if it not in statement]
    text = join_sentences(statement)
    symbols = list_text_symbols(join_sentences(assumptions), passage.formulas)
    is_general = re.match(r"(?:An?|Two) ", text) or passage.block.kind == "prose"
    is_unused = is_general and not symbols & list_text_symbols(text, passage.formulas)
    return [] if is_unused and not passage.sentence.text.startswith("Then") else assumptions
