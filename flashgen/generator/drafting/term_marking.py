"""Decides which words of a sentence may be terms, from emphasis, typography and wording."""

import re
from collections.abc import Iterator
from itertools import islice

from flashgen.generator.drafting.grammar import ARTICLE, PREPOSITION, WORD, is_adjective, list_stems
from flashgen.generator.drafting.wording import CONDITION, RESULT_NOUN, is_term
from flashgen.generator.reading.masked_text import DISPLAY, INLINE, MATH, remove_emphasis

ADVERBS = (
    r"(?:(?:also|often|usually|sometimes|then|commonly|typically|simply|therefore|now|formally"
    r"|generally|thus|first) )*"
)
NAMING = (
    r"(?:called|said to be|termed|named|known as|referred to as|designated|defined as(?= the «))"
)
WE = rf"(?:[Ww]e|[Oo]ne) (?:will |shall |can |may )?{ADVERBS}"
WE_SAY = rf"(?:{WE}says?|Say) (?:that )?"
DEFINED_BY = rf"(?:is|are|can be) {ADVERBS}(?:defined|given|formali[sz]ed)(?: (?:as|by|to be))?\b"
# The words between a term and the verb, as in `of f at x`.
COMPLEMENT = rf"(?P<complement>(?:(?!{DISPLAY}| (?:is|are|that|which|if|we)\b)[^,;:«»]){{0,90}}?)"
NOTATION = (
    rf"(?:, (?:{ADVERBS}(?:denoted|written|called|known|or|(?:if|when) it"
    r"|(?:which|and) we (?:denote|write))"
    rf" [^,]{{1,50}}|{INLINE}(?: or {INLINE})?),| \((?:denoted|written) [^()]*\))?"
)

_PHRASE = rf"(?P<term>{WORD}(?: {WORD}){{0,3}})"
_NAME = rf"(?P<term>{WORD}(?: {WORD}){{0,3}}(?: of {WORD}(?: {WORD})?(?=\.))?)"
_VERB_PHRASE = rf"[a-z]+s(?: (?:in )?{WORD}){{0,2}}"
_START = r"(?:^|, |[Tt]hen )"
_NOT_IN_TERM = r"(?:refers?|means|measures|describes|represents|denotes|quantifies)\b"
_CATEGORY = r"(?:method|technique|process|procedure|measure|family|study|quantity|ratio|rate)"
# Any text may give a formula for one of these, and defines nothing by it.
_COMMON_SUBJECT = re.compile(
    r"(?:\w+ )?(?:entries|coefficients|values?|solutions?|results?|answer|outputs?|formula|terms?"
    r"|components|elements|expression|update|equations?)"
)
_MEASURE = (
    r"(?:number|set|length|sum|ratio|product|smallest|largest|least|greatest|minimum|maximum|size"
    r"|collection|difference|fraction|proportion|amount|rate|average|total|probability|span)"
)
# The wording that marks a term in a sentence without emphasis.
_UNMARKED_TERMS = (
    rf"\b(?<![a-z] it )(?:is|are) {ADVERBS}{NAMING} (?!either)(?:(?:{ARTICLE}|its|their) )?"
    rf"(?:\(\w+\) )?{_NAME}",
    rf"{WE}call (?:{ARTICLE} [\w -]{{1,30}})?(?:{MATH}|this|these|it|them)"
    rf" (?:{ARTICLE} )?{_PHRASE}",
    rf"{WE_SAY}.{{1,80}}? (?:is|are) (?:{ARTICLE} )?{_PHRASE}.{{0,60}}? {CONDITION}",
    rf"{WE_SAY}(?:{ARTICLE} {WORD}(?: {WORD}(?<!s))?|[^,]{{0,40}}?{INLINE}) (?:has (?:an? )?)?"
    rf"(?P<term>{_VERB_PHRASE}|{WORD}(?: {WORD})?).{{0,60}}? {CONDITION}",
    rf"(?:In this case|^If .*),? (?:then )?{WE_SAY}{MATH} is (?:{ARTICLE} )?{_PHRASE}",
    rf"(?:{WE}d|\bD)efine {ARTICLE} {_PHRASE}",
    rf"{_START}(?i:{ARTICLE}|its) {_PHRASE}{COMPLEMENT}{NOTATION} {DEFINED_BY}",
    rf"^{_PHRASE} (?:(?:is|are) defined (?:as|to be)|refers to|is the (?:study|process) of)",
    rf"^(?:An?|Two|(?:(?:Two )?\w+s {INLINE}, )?{INLINE}) (?:[^,]{{1,60}}?,? )?"
    rf"(?:is|are) (?:an? )?{_PHRASE}(?: \w+ {INLINE})?"
    r"(?: \([^()]*\))?,? if\b(?! and only)",
    rf"^Two {WORD} (?:{INLINE} and {INLINE} )?are {_PHRASE}(?: \([^()]*\))? (?:when|{CONDITION})",
    # The definition repeats the term's noun, as in `Kinetic energy is the energy of motion`.
    rf"^(?P<term>(?:{WORD} ){{1,3}}(?P<noun>{WORD})) (?:is|are) (?:{ARTICLE} )?(?P=noun) "
    rf"(?:that|which|whose|where|in which|{PREPOSITION}) ",
    rf"^This is the (?P<term>(?:{WORD} ){{1,3}}{RESULT_NOUN})\.$",
    rf"^An? (?:\(\w+\) )?{_PHRASE}(?: \([^()]*\))?(?: {INLINE})?(?: (?:of|on|for"
    rf"|in) [^,]{{1,30}}?)?"
    rf" (?:is (?:an?|any|one) (?:[\w-]+ ){{0,3}}.{{0,30}}\b(?:that|which|whose|where|with|of"
    r"|from)\b"
    r"|is an? (?:\S+ ){5}|occurs (?:when|if)|consists of|is (?:composed|made up) of)",
    rf"^The {_PHRASE}(?: {INLINE})? {PREPOSITION} (?:(?:an?|two) [^,]{{1,40}}?|{INLINE}"
    rf"(?: and {INLINE})?(?=, {INLINE},)){NOTATION}"
    rf" is the {_MEASURE} ",
    rf"^(?:The )?{_PHRASE}(?: \([^()]*\))? (?:is|are) (?:an?|the) (?:{WORD} )?{_CATEGORY}"
    r" (?:of|that|which|where|in which|for|by which|used to) ",
    rf"{_START}[Tt]he {_PHRASE}(?= {INLINE}| (?:of|about|at|on) ){COMPLEMENT}{NOTATION}"
    r" is the (?:set|collection) of all ",
    rf"(?:^|, )(?:For|Given) [^.]*?,? the (?P<term>{WORD}(?: {WORD}){{1,2}}) is:? {DISPLAY}",
    rf"^The {_PHRASE}(?: \(\w+\))? of an? [^,.]{{3,60}} (?:is|will be)[,:]? {DISPLAY}",
    rf"^The {_PHRASE}{COMPLEMENT}, denoted (?:by )?{INLINE}, (?:is|has) ",
    rf"^Otherwise,? (?:it|they|{INLINE}) (?:is|are) {_PHRASE}\.?$",
    rf"{INLINE} is the {_PHRASE}, defined ",
    rf"{DISPLAY} (?:is|denotes) the {_PHRASE}(?: of [^,.]{{1,30}})?\.$",
    rf"\bBy {ARTICLE} {_PHRASE}[^,.]{{0,30}},? {WE}mean ",
    r"^The (?P<term>[A-Z]{2,}|(?:[A-Z][\w-]+ ){1,3}[Pp]roblem) (?:is to|asks) ",
    rf"\b{ARTICLE} {_PHRASE}(?= \((?:aka|a\.k\.a\.) )",
)
# In a block that is labelled as a definition, weaker wording is enough.
_LABELLED_TERMS = (
    rf"\b(?:is|are) in (?:the )?(?P<term>\d[A-Z]+|{WORD}(?: {WORD}){{0,3}}),? {CONDITION}",
    rf"^(?i:{ARTICLE}) {_PHRASE} is denoted (?:by )?\S+$",
    rf"^The [^.]{{10,}} is the {_PHRASE}(?: of {INLINE})?\.$",
    rf"^(?:(?! iff? ).)*?\b(?:is|are) (?!said )(?:{ARTICLE} )?{_PHRASE}[^,]{{0,50}}?"
    rf"{NOTATION},? {CONDITION}",
    rf"(?:^|(?<!Otherwise), |Then )(?i:{ARTICLE}) (?:\(\w+\) )?(?!first|second|last|other)"
    rf"{_PHRASE}{COMPLEMENT}{NOTATION}"
    r" (?:is|are|consists)\b",
    rf"^{_PHRASE} (?:is|are|means) ",
    rf"^(?:[^,]{{3,40}}? )?{INLINE} (?P<term>[a-z]+[^\Wsui]s) (?:{PREPOSITION} )?{INLINE}"
    rf"[^,]{{0,30}} {CONDITION}",
    rf"^An? .* (?:in which|that|whose|with|where) .* is {_PHRASE}\.$",
    rf"\bhas an? {_PHRASE}[^,]{{0,30}}? {CONDITION}",
    rf"(?:^|, )(?i:its|their) {_PHRASE}(?: {INLINE})? (?:is|are) ",
)
# A card shows the formula directly before the sentence, so `this` replaces `the above`.
_FORMULA_NOUN = r"(equation|formula|property|condition|expression|quantity|inequality)"
_FORMULA_ABOVE = re.compile(rf"\b([Tt]h)e (?:above {_FORMULA_NOUN}|{_FORMULA_NOUN} above)\b")
# In `A state is «recurrent» if … and transient if …`, only the first term may have emphasis.
_PARALLEL_TERM = re.compile(rf"(» iff? [^«»]{{1,100}}?(?: and|;) )({WORD})(?= iff? )")
_SHARED_NOUN = re.compile(rf"«(\w+)» or («?{WORD}»?(?: {WORD}){{1,2}}»?)(?= (?:between|of|is) )")
# Plain text emphasizes with quotation marks or capitals.
_TYPOGRAPHIC_TERM = re.compile(
    r"[“\"]([^\W\d_][\w '-]{2,40})[”\"]"
    r"|(?:(?<=\b[Aa] )|(?<=\b[Aa]n )|(?<=[Tt]he )(?![A-Z]{2,5} [a-z])|(?<=called )|(?<= is )"
    r"|(?<= are ))"
    r"([A-Z]{4,}(?:[ -][A-Z]{2,})*|[A-Z]{2,}(?: [A-Z]{3,})+)\b"
)


def mark_terms(text: str, title: str, *, is_labelled: bool) -> Iterator[str]:
    """Yield `text` with each choice of terms emphasized, the likeliest first."""
    text = re.sub(
        rf"«({INLINE}(?: is| are|(?= [a-z]+s ))) ([a-z -]+?) ({INLINE}[^«»]*)»", r"\1 «\2» \3", text
    )
    text = re.sub(rf"«(?i:({ARTICLE})) ", r"\1 «", text)
    text = re.sub(r"^The (?:term|word) (?=«)|(?<=[^,] )so-called (?=«)", "", text)
    text = re.sub(r"\b(an?) «(\w+ly)» (\w+)", r"\1 «\2 \3»", text)
    text = _PARALLEL_TERM.sub(r"\1«\2»", text)
    text = _SHARED_NOUN.sub(_join_alternatives, text)
    text = re.sub(r"«([^«»]*?)([,.]?)»", _keep_emphasis_on_term, text)
    text = _FORMULA_ABOVE.sub(r"\1is \2\3", text)
    plain = remove_emphasis(text)
    if "«" in text:
        yield text
    for match in islice(_TYPOGRAPHIC_TERM.finditer(plain), 2):
        if is_term(term := match[1] or match[2]):
            yield f"{plain[: match.start()]}«{term}»{plain[match.end() :]}"
    is_named = is_labelled or re.search(rf"{NAMING}|{WE}(?:say|call)", plain)
    patterns = [*_UNMARKED_TERMS, *_LABELLED_TERMS * is_labelled]
    cues = (cue.span("term") for it in patterns if (cue := re.search(it, plain)))
    cues = (it for it in cues if is_named or not _COMMON_SUBJECT.fullmatch(plain, *it))
    spans = [*_find_title_words(plain, title), *cues]
    for start, end in spans:
        if is_term(plain[start:end]):
            yield f"{plain[:start]}«{plain[start:end]}»{plain[end:]}"


def _find_title_words(text: str, title: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each phrase that repeats `title`, or the name that it starts with."""
    if not (stems := list_stems(title)):
        return
    name = list_stems(re.split(rf" {PREPOSITION} | \(", title)[0])
    if whole := re.search(rf"(?i)(?<![\w-]){re.escape(title)}(?![\w-])(?! {WORD})", text):
        yield whole.span()
    for match in re.finditer(rf"(?<![\w-]){WORD}(?: (?!{_NOT_IN_TERM}){WORD}){{0,3}}", text):
        found = list_stems(match[0])
        is_property = list_stems(title.split()[0]) <= found and re.search(CONDITION, text)
        if found and found <= stems and (found == name or is_property):
            yield match.span()


def _join_alternatives(match: re.Match[str]) -> str:
    """In `a «finite» or Galois field`, the first term ends with the noun of the second."""
    return f"«{match[1]} or {remove_emphasis(match[2])}»" if is_adjective(match[1]) else match[0]


def _keep_emphasis_on_term(match: re.Match[str]) -> str:
    return (f"«{match[1]}»" if is_term(match[1]) else match[1]) + match[2]
