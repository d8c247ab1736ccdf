"""Finds the part of a clause that a cloze hides: the core of its predicate."""

import re

from flashgen.generator.drafting.grammar import (
    FUNCTION_WORD,
    VERB,
    find_main_verb,
    is_adjective,
    mask_parentheses,
)
from flashgen.generator.drafting.wording import count_words
from flashgen.generator.reading.masked_text import INLINE, MATH

QUALIFIER = (
    r",? (?:for (?:all|every|any|each|some)|where|when(?:ever)?|if|provided|unless|with equality)\b"
)
# The words after a verb that stay visible, so that the cloze shows what kind of answer it wants.
VERB_TAIL = (
    r"(?: (?:also|then|always|indeed|simply|itself|necessarily|be|to|into|in|(?:only )?on"
    r"|of the form|that"
    r"|(?:given|bounded(?: above| below)?) by|(?:equal|equivalent|isomorphic|proportional) to"
    r"|(?:less|greater|smaller|larger) than(?: or equal to)?(?= the )|the same as"
    r"|(?:closed|invariant) under))* "
)

_UNKNOWN_VERB = re.compile(
    rf"(?:(?<=[a-z]{{4}} )|(?<=[A-Z]{{2}} )|(?<={INLINE} ))(?!{FUNCTION_WORD})"
    rf"[a-z]+[^\W\dsui]s(?= )(?!(?: {MATH})? of )"
)
# Any other verb is part of the conclusion, and is hidden with it unless an object follows.
_VISIBLE_VERB = re.compile(
    r"(?:can be (?:\w+ly )?(?:written|\w+ed)(?: \w+ly)? (?:as|to|into|by)"
    r"|(?:must|will)(?: also)? (?:be|have)"
    r"|is|are|has|have|equals?|contains?|satisf\w+|depends?|consists?|lies?|runs"
    rf"|(?!can|do|exist)\w+(?= (?:an?|the|any|every|into|in|to(?! {MATH}\W*$)) )){VERB_TAIL}"
)
_NON_SUBJECT = re.compile(
    r"(?i)\b(?:there|we|following|if|then|so|since|how)\b|^(?:as|one) |, where [^,]* and "
)
_RELATIVE_CLAUSE = re.compile(r"an? (?:\S+ ){1,5}?(?:such that|that|whose|in which) ")
_SECOND_VERB = re.compile(rf",? and (?={VERB} )")
_ADJUNCT = re.compile(r" (?:in|on|over|under|with|without|w\.r\.t\.|up to|by) |, (?!\S+,| ?and)")
_MAX_SUBJECT_WORD_COUNT = 24
_MAX_HIDDEN_WORD_COUNT = 8


def find_verb_with_subject(text: str, start: int) -> re.Match[str] | None:
    """Return the main verb of the clause `text[start:]`, if it has a subject that can be shown."""
    verb = find_main_verb(text, start) or _UNKNOWN_VERB.search(text, start)
    subject = mask_parentheses(text[start : verb.start()]).strip(" ,") if verb else ""
    is_subject = subject and not (_NON_SUBJECT.search(subject) or _is_modifier(subject))
    return verb if is_subject and count_words(subject) <= _MAX_SUBJECT_WORD_COUNT else None


def _is_modifier(subject: str) -> bool:
    """After a lone adjective, as in `Linear maps of …`, the supposed verb is a noun."""
    return count_words(subject) == 1 and is_adjective(subject)


def find_predicate(text: str, start: int) -> tuple[int, int] | None:
    """Return the offsets of what the clause `text[start:]` says about its subject."""
    verb = find_verb_with_subject(text, start)
    if not verb:
        return None
    visible = _VISIBLE_VERB.match(text, verb.start())
    return narrow_predicate(text, visible.end() if visible else verb.start())


def split_predicates(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Split `text[start:end]`, such as `even and has no gap`, into one span for each verb."""
    masked = mask_parentheses(text)
    conjunction = _SECOND_VERB.search(masked, start, end)
    if not conjunction or re.search(
        r"\b(?:that|which|whose)\b", masked[start : conjunction.start()]
    ):
        return [(start, end)]
    visible = _VISIBLE_VERB.match(text, conjunction.end())
    second_start = visible.end() if visible else conjunction.end()
    return [(start, conjunction.start()), (second_start, end)]


def find_claim_end(text: str, start: int) -> int:
    """Return the offset of the first qualifier after `start`, or else of the final punctuation."""
    qualifier = re.compile(QUALIFIER).search(mask_parentheses(text), start + 1)
    return qualifier.start() if qualifier else len(text.rstrip(".,;: "))


def narrow_predicate(text: str, start: int) -> tuple[int, int]:
    """Return the offsets of `text[start:]` without its qualifier, and if long, its adjuncts."""
    masked, end = mask_parentheses(text), find_claim_end(text, start)
    if count_words(text[start:end]) <= _MAX_HIDDEN_WORD_COUNT:
        return start, end
    if relative := _RELATIVE_CLAUSE.match(masked, start, end):
        return relative.end(), end
    adjuncts = (it.start() for it in _ADJUNCT.finditer(masked, start, end))
    return start, next((it for it in adjuncts if _is_whole_phrase(text[start:it])), end)


def _is_whole_phrase(phrase: str) -> bool:
    is_open = re.search(rf"(?:\b{FUNCTION_WORD}|ed|ing|ly)$|\b(?:either|which|that)\b", phrase)
    return count_words(phrase) > 1 and not is_open
