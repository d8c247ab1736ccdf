"""Conclusions in words, such as "saddle point" or "stable"."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TypeAlias

from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.errors import Reason
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.checker.answers import find_outcome
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.formulas import Formula
from flashgen.checker.toolkit.verdicts import find_verdict

# Returns the outcomes that hold, the most specific first, or none if the test is inconclusive.
Classifier: TypeAlias = Callable[[Budget], Sequence[str]]
_NEGATED = r"(?:n't|不|\b(?:not?|neither|nor|nicht|kein\w*|pas|non))[ -]?(?:\w+ ){0,2}\Z"
_FORWARD = rf"(?: (?!is|are)\w+){{0,2}}? ?(?:at|en|bei|in|:) ?(?={PLACEHOLDER})"
_CONCLUSION = r"(?:\b(?:so|hence|thus|therefore)|⇒|,) (?:(?:it|this)(?: is|'s) )?(?:an? )?\w* ?\Z"
_VALUE_LINK = rf"(?: value)? (?:is|of) {PLACEHOLDER}"
_LIST_LINK = rf"{PLACEHOLDER}(?:,| and| und| et| y|, and) ?"


def decide_outcomes(
    actual: Sequence[str], affirmed: Collection[str], denied: Collection[str] = ()
) -> Decision:
    if not actual:
        return Unknown(Reason.UNSUPPORTED, "the standard test is inconclusive")
    is_correct = not set(actual).isdisjoint(affirmed)
    if is_correct or not (affirmed or set(actual) & set(denied)):
        return Verified(f"it is {actual[0]}")
    return Refuted(counterexample=f"it is {actual[0]}")


def claim_outcome(
    model: NoteModel,
    patterns: Mapping[str, str],
    classify: Classifier,
    subject: str,
    ambiguity: str,
    yes_outcome: str = "",
) -> Iterator[Claim]:
    """Claim that a true outcome is among those stated. "Yes" affirms `yes_outcome`."""
    found = {key: it for key in patterns if (it := find_outcome(model, {key: patterns[key]}))}
    stated = {key: (is_affirmed, location) for key, is_affirmed, location in found.values()}
    if yes_outcome and (verdict := find_verdict(model)):
        stated = {yes_outcome: verdict}
    if not stated:
        return
    affirmed = [key for key in stated if stated[key][0]]
    denied = stated.keys() - affirmed
    yield Claim(
        lambda budget: decide_outcomes(classify(budget), affirmed, denied),
        stated[(affirmed or [*stated])[-1]][1], rf"\text{{{subject}}}", ":", ambiguity,
        answers_question=True, rule="wrong-value", message=f"{subject} is misclassified",
    )  # fmt: skip


def pair_outcomes(
    model: NoteModel, subjects: Sequence[Formula], patterns: Mapping[str, str]
) -> dict[Formula, set[str]]:
    """Return the outcomes of each subject, as in "A is stable" and "a saddle at B"."""
    words = model.answer.words
    by_offset = {len(it.before): it for it in subjects}
    matches = sorted(
        (match.start(), match.end(), key)
        for key, pattern in patterns.items()
        for match in Phrase(pattern).pattern.finditer(words)
        if not re.search(_NEGATED, words[: match.start()][-40:])
    )
    paired: dict[Formula, set[str]] = {}
    if re.search(r"respectively|bzw|respectiv\w+|分别", words):
        return paired
    is_outcome_first = bool(matches) and matches[0][0] < min(by_offset, default=0)
    for start, end, key in matches:
        forward = re.compile(_FORWARD).match(words, end)
        offsets = []
        if forward or is_outcome_first:
            offsets = [min((it for it in by_offset if it >= end), default=-1)]
            while link := re.compile(_LIST_LINK).match(words, max(offsets[-1], 0)):
                if link.end() not in by_offset or re.match(r" ?(?:is|:)", words[link.end() + 1 :]):
                    break
                offsets.append(link.end())
        elif earlier := sorted((it for it in by_offset if it < start), reverse=True):
            offsets = earlier[:1]
            is_plural = re.search(r"\b(?:are|sind|sont|son)\b", words[earlier[0] : start])
            for offset in earlier[1:] if is_plural else ():
                if re.fullmatch(_LIST_LINK, words[offset : offsets[-1]]):
                    offsets.append(offset)
        if not offsets or offsets[0] not in by_offset:
            continue
        between = words[min(end, offsets[0]) : max(start, offsets[0])]
        is_value = offsets[0] < start and re.match(_VALUE_LINK, words[end:])
        is_conclusion = len(subjects) == len(matches) == 1 and re.search(_CONCLUSION, between)
        if is_value or (re.search(r"[.;](?! (?:it|this)\b)", between) and not is_conclusion):
            continue
        for offset in offsets:
            if offset in by_offset:
                paired.setdefault(by_offset[offset], set()).add(key)
    return paired
