"""Hides the end of a labelled theorem whose conclusion has no structure that the rules know."""

import re
from collections.abc import Iterator

from flashgen.generator.drafting.conclusions import hide_range
from flashgen.generator.drafting.formula_clozes import hide_right_sides
from flashgen.generator.drafting.grammar import (
    IMPERATIVE,
    PREPOSITION,
    find_clause_start,
    mask_parentheses,
)
from flashgen.generator.drafting.predicates import (
    find_claim_end,
    find_predicate,
    narrow_predicate,
)
from flashgen.generator.drafting.wording import count_words
from flashgen.generator.reading.masked_text import DISPLAY, MATH, FormulaTable

_CONNECTIVE = re.compile(r" (?:iff|if and only if|such that|[=<>≤≥]) ")
_EXISTENCE = re.compile(r"(?i)\bthere (?:always )?(?:is|are|exists?) ")
_NONEXISTENCE = re.compile(r"(?<=[Tt]here )(?:do(?:es)? not|cannot) exist")
_INSTRUCTION = re.compile(rf"(?i){IMPERATIVE} ")
_LINKING_VERB = re.compile(r"\b(?:is|are|be|has|have) (?:always )?")
_OBJECT = re.compile(rf" (?:{PREPOSITION} |(?=(?:an?|the|every|no) ))")
_MAX_WHOLE_WORD_COUNT = 4


def hide_ending(text: str, formulas: FormulaTable) -> str | None:
    """Return the sentence `text` with a cloze on its last part, or None if it has no parts."""
    if _INSTRUCTION.match(text):
        return None
    start = find_clause_start(text)
    end = find_claim_end(text, start)
    if re.fullmatch(rf"{MATH} or {MATH}", text[start:end]):
        return hide_range(text, start, end)
    last = text[end - 1 : end]
    is_result = re.fullmatch(MATH, last) and not _CONNECTIVE.search(text, start)
    if is_result and (cloze := hide_right_sides(formulas.get_tex(last))):
        formula = formulas.add_formula(cloze, is_display=bool(re.match(DISPLAY, last)))
        return text[: end - 1] + formula + text[end:]
    return next(filter(None, (hide_range(text, *it) for it in _list_spans(text, start, end))), None)


def _list_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the offsets of each ending of the conclusion `text[start:end]`, the best first."""
    masked = mask_parentheses(text)
    if connective := _CONNECTIVE.search(masked, start, end):
        yield connective.end(), end
    if negation := _NONEXISTENCE.search(masked, start, end):
        yield negation.span()
    if existence := _EXISTENCE.search(masked, start, end):
        yield narrow_predicate(text, existence.end())
    yield from filter(None, [find_predicate(text, start)])
    for verb in reversed(list(_LINKING_VERB.finditer(masked, start, end))):
        yield narrow_predicate(text, verb.end())
    if start and count_words(text[start:end]) <= _MAX_WHOLE_WORD_COUNT:
        yield start, end
    for phrase in reversed(list(_OBJECT.finditer(masked, start, end))):
        yield phrase.end(), end
    if start:
        yield start, end
