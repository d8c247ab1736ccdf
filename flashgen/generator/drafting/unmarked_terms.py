"""Drafts for a technical term that has no emphasis, but stands where a definition has its term."""

import re
from collections.abc import Iterator

from flashgen.generator.drafting.clauses import remove_lead_in, split_tail
from flashgen.generator.drafting.coverage import Vocabulary
from flashgen.generator.drafting.definitions import draft_term, draft_terms
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.entries import draft_entries
from flashgen.generator.drafting.formula_symbols import parse_symbols
from flashgen.generator.drafting.generality import is_deduction, is_factual
from flashgen.generator.drafting.grammar import (
    ARTICLE,
    PREPOSITION,
    WORD,
    find_clause_start,
    find_main_verb,
    is_adjective,
    measure_technical_ratio,
)
from flashgen.generator.drafting.lexicon import is_generic_noun
from flashgen.generator.drafting.passages import Passage
from flashgen.generator.drafting.terms import make_noun_term
from flashgen.generator.drafting.wording import CONDITION, count_words
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    INLINE,
    MATH,
    FormulaTable,
    has_math,
    remove_emphasis,
)

_TERM = rf"(?P<term>{WORD}(?: {WORD}){{0,3}})"
_LABEL = rf"(?P<term>{WORD}(?: (?:of )?{WORD}){{0,4}}?)(?: \([^()]*\))?"
_ALIAS = rf"(?: \([^()]*\))?(?: {INLINE})?"
_SUBJECT = re.compile(
    rf"(?P<article>(?i:{ARTICLE}) )?(?:term (?=\w+ refers))?{_TERM}{_ALIAS}"
    rf"(?P<complement> (?:{PREPOSITION}|defined) [^,:;]*?)?(?:, [^,]{{1,50}},)? (?:\w+ly )?$"
)
_DEFINING_PREDICATE = re.compile(
    r"(?:is|are) (?:simply |just )?(?:(?:defined|given|described|calculated|computed) (?:as|by)"
    rf"|(?:when|where|what(?! we)|how) |{INLINE} .*where "
    rf"|(?:{ARTICLE}|any|one|those) (?!to one)(?:\S+ ){{3}}"
    r"|\w+s (?:that|which|whose|of|with|through) |(?:\w+ ){1,2}(?:times|per|divided by|minus) )"
    r"|(?:measures?|describes?|represents?|quantif\w+|summari[sz]es?|consists? of|refers? to"
    r"|defines?|counts?|tells us|(?:happens|occurs|arises) (?:when|if)) (?:\S+ ){3}"
)
_GENERIC_PRONOUN = re.compile(r"\b(?:our|your?) |what you")  # a definition may have one
_FORMULA_PREDICATE = re.compile(rf"(?:is|are|equals):? (?P<formula>{MATH})\W*(?:$|where )")
# The term is the predicate, and a condition or a description defines it.
_PREDICATE_TERMS = (
    re.compile(
        rf"(?!The |If |It |This ).{{1,80}}?\b(?:is|are|forms?|has|have) (?:in )?(?:an? )?"
        rf"{_TERM}{_ALIAS}(?: {PREPOSITION} [^,]{{1,30}}?)?,? (?:if|when(?:ever)?)\b(?! and only)"
    ),
    re.compile(rf"We call {ARTICLE} {WORD} (?P<term>{WORD}) {CONDITION}"),
    re.compile(
        rf"(?:We d|D|For .{{1,40}}, (?:we )?d)efine (?:{ARTICLE} )?{_TERM} (?:to be |as |{DISPLAY})"
    ),
    re.compile(rf".* an? {WORD}(?: {WORD})?,? (?:called|known as) {ARTICLE} {_TERM}"),
    re.compile(rf"In {_TERM}(?<=ing), (?:we|each|every|all) "),
    re.compile(rf"We (?:can )?think of {ARTICLE} {_TERM} as "),
    re.compile(rf"By {ARTICLE} {_TERM},? we mean "),
)
# The line of a glossary that has no colon.
_ENTRIES = (
    re.compile(rf"{_LABEL}:? (?P<body>{CONDITION}.*)"),
    re.compile(rf"{_LABEL} (?P<body>{MATH})(?:\W*$|(?<={DISPLAY}) )"),
    re.compile(rf"{_LABEL} (?:-+>|[-–—=/→]|means(?: that)?) (?P<body>.+)"),
    re.compile(rf"{_LABEL} (?:of|for) [^:(]{{3,30}}: (?P<body>.+)"),
    re.compile(rf"(?P<body>\w+ [^=]{{15,}}) = {_LABEL}$"),
)


def draft_unmarked_terms(passage: Passage, vocabulary: Vocabulary) -> Iterator[Draft]:
    """Yield the candidates for a term that has no draft yet."""
    text = remove_emphasis(passage.sentence.text)
    head = split_tail(remove_lead_in(text))[0]
    if is_factual(_GENERIC_PRONOUN.sub("", head), passage.formulas) and not is_deduction(head):
        yield from _draft_subject(passage, head, vocabulary)
        for match in filter(None, (it.match(head) for it in _PREDICATE_TERMS)):
            if vocabulary.is_new_term(match["term"]):
                marked = passage.replace_text(_emphasize_term(match, head))
                yield from list(draft_terms(marked)) or _draft_noun(marked)
    for match in filter(None, (it.match(text) for it in _ENTRIES * (not passage.before))):
        # Without a colon or a formula, only a label in technical words alone is likely a term.
        is_likely = has_math(match["body"]) or measure_technical_ratio(match["term"]) == 1
        is_new = vocabulary.is_new_term(match["term"]) and not re.search("['’]s ", match["term"])
        if is_likely and is_new and _is_body(match["body"], passage.formulas):
            yield from draft_entries(passage.replace_text(f"«{match['term']}»: {match['body']}"))


def _draft_subject(passage: Passage, text: str, vocabulary: Vocabulary) -> Iterator[Draft]:
    """Draft `The median is the middle value` and `The sample mean is …`."""
    start = find_clause_start(text)
    verb = find_main_verb(text, start)
    subject = verb and _SUBJECT.match(text, start, verb.start())
    if not (verb and subject and vocabulary.is_new_term(subject["term"])):
        return
    is_conditional = re.search(r"^If|^When|(?<!that) if\b", text)
    if is_conditional or is_adjective(subject["term"]) or re.search(DISPLAY, subject[0]):
        return
    formula = _FORMULA_PREDICATE.match(text, verb.start())
    is_formula = formula and _is_body(formula["formula"], passage.formulas)
    if not (is_formula or _DEFINING_PREDICATE.match(text, verb.start())):
        return
    # `The solution is the point x` is about the example at hand.
    is_general = re.match(r" \w+ (?:an?|two) ", subject["complement"] or "") and verb[0] == "is"
    if (
        is_generic_noun(subject["term"])
        and subject["article"]
        and has_math(text)
        and not is_general
    ):
        return
    if is_generic_noun(subject["term"]) and re.match(" (?:with|for) ", subject["complement"] or ""):
        return
    yield from _draft_noun(passage.replace_text(_emphasize_term(subject, text)))


def _draft_noun(passage: Passage) -> Iterator[Draft]:
    """Ask what the emphasized term is, which suits a definition and a result alike."""
    if term := make_noun_term(passage.sentence.text):
        verb = "are" if re.search(r"[^suic]s$", term.name) else "is"
        question = re.sub(r"^Define (.*)\.$", rf"What {verb} \1?", term.question)
        yield from draft_term(passage, term._replace(question=question))


def _emphasize_term(match: re.Match[str], text: str) -> str:
    return f"{text[: match.start('term')]}«{match['term']}»{text[match.end('term') :]}"


def _is_body(text: str, formulas: FormulaTable) -> bool:
    """A lone formula must be more than a symbol or a value."""
    if not re.fullmatch(MATH, text):
        return count_words(text) > 1
    symbols = parse_symbols(formulas.get_tex(text))
    return len(symbols.all) > (1 if symbols.relation == "=" and len(symbols.head) == 1 else 2)
