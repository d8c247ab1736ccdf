"""Matching a pattern by its keywords, in any order and inflection: "cone: volumes"."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from flashgen.analysis.literals import split_alternatives

Span: TypeAlias = tuple[int, int]

_MAX_PHRASE_COUNT = 48
_PREFIX_LENGTH = 4
_WILDCARD = "*"
_PREPOSITIONS = frozenset(["of", "for", "in", "on", "at", "with", "by"])
_STOP_WORDS = _PREPOSITIONS - {"on", "by"} | {"a", "an", "the", "is", "are", "its"}
# With one of these, the order of the other words is significant.
_ORDERED_WORDS = frozenset(["to", "into", "onto", "from", "given", "than", "if", "then", "not"])
_SYNONYMS = {
    "det": "determinant", "velocity": "speed", "buoyancy": "buoyant",
    "matrices": "matrix", "vertices": "vertex", "maximum": "max", "minimum": "min",
    "centre": "center", "std": "standard", "progression": "sequence",
    "params": "parameter", "convergent": "converge", "convergence": "converge",
    "invertibility": "invertible",
    "definiteness": "definite", "projecting": "projection", "independence": "independent",
}  # fmt: skip
_DEFINED_NOUNS = "function matrix relation estimator"
# Idioms and abbreviations, and the keywords that they stand for.
_IDIOMS = {
    r"to be|call(?:ed)?|when (?:is|are)|what makes": f"define when {_DEFINED_NOUNS}",
    r"how (?:can|do) (?:you|we|i) (?:tell|know|check|test|decide)|test for|necessary and sufficient"
    r"|exists? (?:iff?|when)": "when",
    r"meaning|meant by|what is an?|definition": "define",
    r"values (?:can|does|do)(?! [xtz] )(?=.* take\W*\Z)": "range",
    r"possible (?:values(?!.*input)|outputs)": "range",
    r"how (?:fast|quickly)": "speed complexity",
    r"how (?:long(?! does)|efficient|expensive)|runtime|cost": "complexity",
    r"how long does (?:one|an?) (?:\w+ )?(?:oscillation|swing|orbit|cycle|revolution)": "period",
    r"add(?:ing|s)? up": "sum",
    r"characteri[sz]e": "when",
    r"how far": "distance",
    r"how many|count": "number",
    r"best possible|highest|greatest|largest": "maximum",
    r"lowest|smallest": "minimum",
    r"expected value|expectation|average": "mean",
    r"ap": "arithmetic sequence",
    r"gp": "geometric sequence",
    r"sem": "standard error mean",
    r"se": "standard error",
    r"sd|stdev": "standard deviation",
    r"ode|de": "differential equation",
    r"dv": "volume element",
    r"da": "area element",
    r"ke": "kinetic energy",
    r"pe": "potential energy",
    r"b field|\Ab": "magnetic field",
    r"e field|\Ae": "electric field",
    r"moi": "moment inertia",
}
_CHOICE = re.compile(r"\(\?:([^()]*)\)(\??)|\[([a-z -]+)\](\??)|([a-z' ])(\?)")
_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:ation|ing|(?<!squar)(?<!cub)ed|ly|e)?(?:(?<!s)s)?\Z")


class _Phrase(NamedTuple):
    """`head` is the noun that the other keywords describe, as "volume" in "volume of a cone"."""

    keywords: tuple[str, ...]
    head: str


@cache
def _stem_word(word: str) -> str:
    word = re.sub(r"(?<=[a-z]{3}i)s(?=e|ing|ation)", "z", _SYNONYMS.get(word, word))
    return _SUFFIX.sub("", re.sub(r"ies\Z", "y", word), 1)


def _expand_choices(pattern: str) -> Iterator[str]:
    """Yield `pattern` with each choice of its groups, character classes and optional parts."""
    if not (match := _CHOICE.search(pattern)):
        yield pattern
        return
    group, _, characters, _, character, _ = match.groups()
    options = list(characters or character) if group is None else group.split("|")
    for option in [""] * match[0].endswith("?") + options:
        yield from _expand_choices(pattern[: match.start()] + option + pattern[match.end() :])


@cache
def _list_phrases(pattern: str) -> list[_Phrase]:
    """Return the phrases that `pattern` matches, except those with formulas or assertions."""
    phrases = []
    for source, _ in split_alternatives(pattern):
        for text in islice(
            _expand_choices(re.sub(r"\\w[+*]", _WILDCARD, source)), _MAX_PHRASE_COUNT
        ):
            words = re.sub(r"'s?|(?<=[a-z])-(?=[a-z])", " ", text).split()
            keywords = [_stem_word(it) for it in words if it not in _STOP_WORDS]
            is_plain = all(re.fullmatch(r"[a-z]+|[a-z]{3,}\*", it) for it in words)
            if keywords and is_plain and _ORDERED_WORDS.isdisjoint(words):
                end = next((i for i, it in enumerate(words) if i and it in _PREPOSITIONS), 0)
                phrases.append(_Phrase(tuple(keywords), _stem_word(words[end - 1])))
    return list(dict.fromkeys(phrases))


@lru_cache(maxsize=8)
def _index_stems(text: str) -> dict[str, list[Span]]:
    spans: dict[str, list[Span]] = {}
    for match in re.finditer(r"(?<![\w'’])([a-z]+)(?:['’]s|(?<=s)['’])?(?![\w(^='’])", text):
        is_counted = text.endswith("two ", 0, match.start())  # "two cones" is not "a cone"
        spans.setdefault(match[1] if is_counted else _stem_word(match[1]), []).append(match.span())
    for match, keywords in _find_idioms(text):
        for keyword in keywords:
            spans.setdefault(_stem_word(keyword), []).append(match.span())
    return spans


def _find_idioms(text: str) -> list[tuple[re.Match[str], list[str]]]:
    keywords = list(_IDIOMS.values())
    return [
        (it, keywords[(it.lastindex or 1) - 1].split()) for it in _compile_idioms().finditer(text)
    ]


@cache
def _compile_idioms() -> re.Pattern[str]:
    groups = "|".join(rf"((?:{it})\b)" for it in _IDIOMS)
    return re.compile(rf"\b(?:{groups})")


def list_prefixes(words: Sequence[str], text: str) -> list[tuple[str, ...]]:
    """Return, for each of `words`, prefixes of which a pattern that matches it must contain one."""
    idioms = _find_idioms(text)
    choices = [
        [
            word,
            _SYNONYMS.get(word, word),
            *(x for it, found in idioms if word in it[0] for x in found),
        ]
        for word in words
    ]
    return [tuple({it[:_PREFIX_LENGTH] for it in x}) for x in choices or [it for _, it in idioms]]


def _find_spans(keyword: str, text: str) -> list[Span]:
    stems = _index_stems(text)
    if not keyword.endswith(_WILDCARD):
        return stems.get(keyword, [])
    prefix = _stem_word(keyword[:-1])
    return [x for stem, spans in stems.items() if stem.startswith(prefix) for x in spans]


def _has_other_meaning(phrase: _Phrase, spans: Sequence[Span], text: str) -> bool:
    """Return True for "mean of the variance" and "absolute mean error", which swap modifiers."""
    (start, _), (_, end) = min(spans), max(spans)
    head_start = min(_find_spans(phrase.head, text) or spans)[0]
    is_compound = len(spans) > 2 and text[start:end].split() == [
        word for low, high in sorted(set(spans)) for word in text[low:high].split()
    ]
    modifiers = [it for it in spans if it[0] != head_start]
    return " of " in text[start:head_start] or (
        is_compound and phrase.head == phrase.keywords[-1] and modifiers != sorted(modifiers)
    )


def find_keywords(pattern: str, text: str) -> list[Span]:
    """Return the spans of the keywords of each phrase of `pattern` that `text` has completely."""
    found: list[Span] = []
    for phrase in _list_phrases(pattern):
        if all(_find_spans(it, text) for it in phrase.keywords):
            spans = [span for it in phrase.keywords for span in _find_spans(it, text)]
            found += [] if _has_other_meaning(phrase, spans, text) else spans
    return found
