"""Reduces a sentence of prose to its main statement, without its lead-in and its comments."""

import re

from flashgen.generator.drafting.grammar import (
    find_clause_start,
    find_main_verb,
    mask_parentheses,
)
from flashgen.generator.drafting.wording import count_words, remove_connectives
from flashgen.generator.reading.masked_text import DISPLAY, MATH, capitalize_text, has_math

_QUOTATION = re.compile(r'^["“]([^"“”]+)["”]$')
_LEAD_IN = re.compile(
    r"^(?:[^,:]{0,50}\b(?i:propert(?:y|ies)|fact|result|observation|consequence|thing|remember"
    r"|in words)\b[^,:]{0,50}(?:is that(?! it| they)|[,:])"
    r"|It (?:is|can be) (?:\w+ ){1,3}that|It follows that|[A-Z]\w+ (?:also )?(?:prove|show)\w* that"
    r"|(?:We|One) (?:can |also |then |\w+ly )*(?:shows?|sees?|prove|check|verify|finds?|ha(?:s|ve)"
    rf"|know|note|observe) that|We note(?= the )"
    rf"|One has|We have(?= {MATH})|[A-Z]\w+ly(?: speaking)?,"
    r"|(?:Using|By|From) (?:the )?[^,]{5,70},(?= the (?:[\w-]+ ){2,4}. is)"
    r"|(?:In|By|At|On|As) (?:fact|convention|contrast|default|the other \w+|a result),"
    r"|\(\d[\d.]*\)) "
)
# What follows is a reason, a comment or a further statement.
_TAIL = re.compile(
    r",? (?:since|because) |; |,? (?:and|but not) (?:vice.versa|conversely)"
    r"|, (?:but|while|whereas|although|making|allowing|giving|ensuring|as (?:we|in|shown)) "
    rf"|,? (?:and|so) (?=we )| [—–] |(?P<clause>, and |: (?!{DISPLAY}))"
    r"|(?P<relative>, which )"
)
_REASON = re.compile(r" \((?:since|because|as|why|assumed) [^()]*(?:\([^()]*\)[^()]*)*\)")
_OPEN_END = re.compile(r"\b(?:is|are|that|iff?|then|by|as|have|has)$|\bfollow|\bthat is\b")


def remove_lead_in(text: str) -> str:
    """Remove a start such as `Moreover, one can show that`."""
    text = remove_connectives(_QUOTATION.sub(r"\1", text))
    return capitalize_text(remove_connectives(_LEAD_IN.sub("", text)))


def split_tail(text: str) -> tuple[str, str]:
    """Return the first complete clause of `text`, and the rest if a card can show it."""
    text = _REASON.sub("", text)
    verb = find_main_verb(text, find_clause_start(text))
    start = verb.end() if verb else len(text)
    for match in _TAIL.finditer(mask_parentheses(text), start):
        head, tail = text[: match.start()], text[match.start() :].lstrip(",;:—– ")
        is_condition = re.search(r" (?:iff?|such that|when(?:ever)?) ", head[start:])
        has_clause = find_main_verb(tail) and count_words(tail) > 4
        if match["clause"] and (is_condition or not has_clause or _OPEN_END.search(head)):
            continue
        if match["relative"] and has_math(tail) and not has_math(head):
            continue
        return f"{head}.", tail if re.match("since|because|but|while|whereas", tail) else ""
    return text, ""
