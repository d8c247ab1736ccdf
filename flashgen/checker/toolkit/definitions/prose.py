"""Whether the prose of an answer alters a formula that the question names unambiguously.

Descriptive prose has an open vocabulary, so the words next to a formula are tested only against a
deny-list. A near miss may have `_MAX_UNKNOWN_COUNT` further unknown words, except in the positions
that select a variant: a condition, and a modifier of a word of the question.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from flashgen.algebra.environment import collect_names
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.analysis.statement import Statement
from flashgen.checker.definitions.index import find_match, iterate_matches, parse_words
from flashgen.checker.toolkit.definitions.wording import (
    DERIVATION,
    SETTING,
    find_unknown_word,
    format_reason,
    iterate_unknown_words,
    mask_phrases,
    replace_hyphens,
)

_DENIED = (
    # Negation and contrast.
    r"not|no|\w+n't|never|cannot|without|unless|except|but|although|however|unlike|rather|instead"
    r"|whereas|differs?|otherwise|wrong\w*|incorrect\w*|false|mistake\w*|tempting|naive\w*|fails?"
    # Another convention or a variant.
    r"|convention\w*|version|variant|alternative\w*|also|another|sometimes|authors?|books?"
    r"|textbooks?|course|notes|lectures?|our|my|here|modified|adjusted|generali[sz]ed|special|case"
    r"|approximat\w+|roughly|absorb\w*|drop\w*|omit\w*|ignor\w+|neglect\w*|up to(?! \w+ \W)"
    r"|opposite(?= sign| dir)|clockwise|backwards?|negat\w+|ascent|maximi[sz]\w+|magnitude|signs?"
    r"|flip\w*|revers\w+|swap\w*|other|skip\w*|merely|only|just|vanish\w*|los(?:es?|ing)|falls?"
    # Another unit, index origin or meaning of a symbol.
    r"|units|degrees|percent\w*|index\w*|numbering|(?:from|at) zero|diameter|perimeter|exterior"
    r"|monthly|quarterly|daily"
    # A function of the quantity, or a special value.
    r"|half|halve|twice|doubled?|quarter|per(?! year)|(?:divided|multiplied) by|plus|minus"
    r"|reciprocal|identical|equal(?= [a-z]{4,}s\b)|both equal|rms|peak|squared|square root"
    r"|differentiat\w+|inverse|would|reduces to(?= \W)"
)
# Another quantity, reference or object than the entry's, or several objects.
_OTHER_SUBJECT = (
    r"latitude|elevation|measured from the (?:surface|interface|equator)|as (?:the )?columns"
    r"|conductance|reward|utility|(?:log|maximum) likelihood|heat pump|refrigerator|discounting"
    r"|as an? (?:distance|loss|penalty|rate|proportion)|one sided|digraph|directed graph"
    r"|quartile deviation|(?:a?round a|circular) table|side by side|in (?:series|parallel)"
    r"|a pair of"
)
# Hypotheses that the usual statement of a formula makes.
_HYPOTHESES = (SETTING | DERIVATION) - {"positive"} | parse_words("""
    continuous differentiable smooth regular finite nonzero distinct invertible square closed
    bounded connected oriented convex circular small every each interior space region interval
    assuming provided under inside
""")
_WORD = r"[^\W\d_]+"
_CONDITION = (
    r"(?:\A|(?<=[.;:,] ))(?:for|in|on|at|under|with|inside) (?!any|all|every)[^,.;:]*"
    r"|\b(?:if|when|assuming|provided) [^,.;:]*"
    rf"|(?<={PLACEHOLDER}) \(?(?:for|in|on|at|under) [^,.;:]*"
)
# A word before a word of the question, as in "the lateral area".
_MODIFIER = rf"(?:\A|\b(?:an?|the|its) )({_WORD})(?= ([a-z]{{4,}}))"
# The description of a symbol, or the verb before a formula.
_ADJACENT_WORD = rf"\b{_WORD} (?={PLACEHOLDER})|(?<={PLACEHOLDER})(?: is)?(?: the)? {_WORD}"
_ADJACENT_WORDS = rf"\b(?:{_WORD} ){{2}}(?={PLACEHOLDER})|{_ADJACENT_WORD}"
# Words that say which quantity an expression without a left side is.
_SUBJECT = rf"\b(?:the|its|their) (?:{_WORD} )+?(?:is|are|equals)\b"
_MAX_UNKNOWN_COUNT = 2


def _is_general(statement: Statement) -> bool:
    """Return whether `statement` is a relation whose last operand has a symbol."""
    return bool(statement.operators and collect_names(statement.operands[-1]))


def has_new_digit(formula: str, forms: Iterable[str]) -> bool:
    """Return whether `formula` has a digit, outside subscripts, more often than each of `forms`.

    A special case, such as a hemisphere, usually adds a number. A mistake usually does not.
    """
    return all(_count_digits(formula) - _count_digits(it) for it in forms)


def _count_digits(formula: str) -> Counter[str]:
    return Counter(re.findall(r"\d", normalize("NFKC", re.sub(r"_\{?\d+|[₀-₉]", "", formula))))


def find_other_subject(model: NoteModel, patterns: Sequence[str]) -> str:
    """Return an ambiguity for a subject of the answer that the question and `patterns` lack."""
    known = " ".join([replace_hyphens(model.question.words), *patterns])
    matches = iterate_matches(_OTHER_SUBJECT, replace_hyphens(model.answer.words))
    return next((format_reason(it[0]) for it in matches if it[0] not in known), "")


def find_prose_ambiguity(model: NoteModel, patterns: Sequence[str], *, is_near_miss: bool) -> str:
    """Return an ambiguity for a word of the answer that may alter the formula of `patterns`."""
    words = replace_hyphens(model.answer.words)
    vocabulary = frozenset(re.findall(_WORD, model.question.words))
    masked = mask_phrases(words, patterns)
    remainder = re.sub(_WORD, lambda it: "" if it[0] in vocabulary else it[0], masked)
    if denied := find_match(_DENIED, remainder):
        return format_reason(denied[0])
    # A sentence after the last equation is a remark on it.
    if last := next((it for it in reversed(model.answer.statements) if _is_general(it)), None):
        remark = model.answer.split_at(last)[1].partition(". ")[2]
        words = words.removesuffix(remark)
        masked = masked[: len(words)]
    adjacent = compile_pattern(_ADJACENT_WORDS if is_near_miss else _ADJACENT_WORD)
    described = adjacent.sub(lambda it: " " * len(it[0]), masked)
    selectors = [described[slice(*it.span())] for it in compile_pattern(_CONDITION).finditer(words)]
    selectors += (
        masked[slice(*it.span(1))]
        for it in compile_pattern(_MODIFIER).finditer(words)
        if it[2] in vocabulary
    )
    subjects = [] if is_near_miss else compile_pattern(_SUBJECT).findall(masked)
    if ambiguity := find_unknown_word(" ".join(subjects), (), vocabulary):
        return ambiguity
    vocabulary |= _HYPOTHESES
    unknown = [it[0] for it in iterate_unknown_words(described, vocabulary)]
    if len(unknown) > (_MAX_UNKNOWN_COUNT if is_near_miss else 0):
        return format_reason(unknown[0])
    return find_unknown_word(" ".join(selectors), (), vocabulary)
