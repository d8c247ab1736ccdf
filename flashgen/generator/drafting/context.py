"""Finds the earlier sentences that a statement refers to with words such as `this` or `above`."""

import re
from collections.abc import Sequence

from flashgen.generator.drafting.grammar import PREPOSITION, WORD, list_stems, mask_parentheses
from flashgen.generator.drafting.wording import (
    count_words,
    has_anaphoric_start,
    has_reference,
    is_complete,
    is_narrative,
    remove_connectives,
)
from flashgen.generator.reading.masked_text import (
    AXIOM_LABEL,
    DISPLAY,
    MATH,
    has_math,
    remove_emphasis,
)
from flashgen.generator.reading.sentences import Sentence, join_sentences

_DEMONSTRATIVE = re.compile(
    rf"(?:\b(?:[Tt]h(?:is|ese|ose)|[Ss]uch(?: an?)?|aforementioned|the above)"
    rf"|\b(?:{PREPOSITION}|when|if|given) that)"
    r" (?!(?:means?|way|case|sense|order|course|lecture|class|section|chapter|module|time"
    r"|implies|gives)\b)"
    rf"(?P<noun>{WORD}(?: {WORD})?)"
    rf"|\bthe (?P<formula>(?:in)?equality|equation|identity|formula|condition|limit|integral)"
    rf"(?=[,.]| (?:above|holds|is (?:strict|an equality|satisfied)|becomes|fails)\b)"
    r"|^The (?P<value>limit|sum|integral|quantity|expression|constant)(?= is (?:called|denoted))"
    rf"|\b(?:the )?(?P<list>conditions|properties|axioms) (?:above|\(?[1ai]\))"
    rf"|\bsatisf\w+ \(?(?P<label>{AXIOM_LABEL})"
)
# These nouns can stand for a formula.
_FORMULA_NOUN = re.compile(
    r"(?:\w+ )?(?:equ|inequ|identit|formula|condition|propert|limit|integral|sum|set|quantit|value"
    r"|number|map|function|operator|expression|ratio|series|product|matri|vector|constant|form)"
)
_MAX_ANTECEDENT_COUNT = 2


def is_dependent(text: str) -> bool:
    """Return True if `text` has an anaphor whose antecedent is not in `text`."""
    if has_anaphoric_start(remove_connectives(remove_emphasis(text))):
        return True
    if re.search(
        r"\bdefined (?:similarly|analogously|likewise|in the same way)|\bany other value\."
        r"|^If no such",
        text,
    ):
        return True
    for match in _DEMONSTRATIVE.finditer(mask_parentheses(text)):
        noun, preceding = "".join(match.groups("")), text[: match.start()]
        has_formula = re.search(rf"{DISPLAY}|{MATH}.*{MATH}|\n", preceding) or (
            has_math(preceding) and not (match["formula"] or re.match("propert|condition", noun))
        )
        is_named = list_stems(noun) & list_stems(preceding) or noun in preceding
        is_announcement = re.match(rf": {DISPLAY}", text[match.end() :])
        if not (is_named or is_announcement or (has_formula and _FORMULA_NOUN.match(noun))):
            return True
    return False


def take_last_sentences(
    preceding: Sequence[Sentence], *, is_labelled: bool
) -> list[Sentence] | None:
    """Return the shortest end of `preceding` that stands alone, or None if it is too long."""
    for count in range(1, min(len(preceding), _MAX_ANTECEDENT_COUNT) + 1):
        sentence = preceding[-count]
        text = join_sentences([sentence])
        is_comment = not is_labelled and is_narrative(text) and not re.search(DISPLAY, text)
        if is_comment or has_reference(text) or not is_complete(sentence):
            return None
        if not is_dependent(text) and (count_words(text) > 4 or re.search(DISPLAY, text)):
            return list(preceding[-count:])
    return None
