"""Patterns of whole words. Only the alternatives whose literal text occurs are compiled."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache
from itertools import compress
from typing import Generic, TypeVar

from flashgen.analysis.literals import split_alternatives

Key = TypeVar("Key", bound=Hashable)

_PREFIX_LENGTH = 3
# Chinese is written without spaces, so only a Latin letter next to a match prevents it.
_WORD_CHARACTER = r"[a-zß-ÿ\d\\]"
_REQUIRED_LETTER = re.compile(r"[a-z](?![?*+{])")


class Phrase:
    """Alternative whole words, as a lowercase pattern that matches any case."""

    def __init__(self, words: str, *, suffix: str = "") -> None:
        self.words = words
        self._suffix = suffix

    def is_in(self, text: str) -> bool:
        text = text.lower()
        literals, sources = self._alternatives
        for source in compress(sources, map(text.__contains__, literals)):
            if _compile_words(source, self._suffix).search(text):
                return True
        return False

    @property
    def pattern(self) -> re.Pattern[str]:
        return _compile_words(self.words, self._suffix)

    @cached_property
    def _alternatives(self) -> tuple[tuple[str, ...], ...]:
        return tuple(zip(*_pair_literals(self.words), strict=True))


class PhraseIndex(Generic[Key]):
    """Finds which of many phrases a text has, in a time that does not depend on their number."""

    def __init__(self, phrases: Iterable[tuple[Key, str]]) -> None:
        """`phrases` holds a key and the words of a `Phrase`."""
        self._sources: dict[tuple[str, ...], dict[str, set[str]]] = defaultdict(dict)
        self._keys: dict[str, set[Key]] = defaultdict(set)
        for key, words in phrases:
            for literal, source in _pair_literals(words):
                prefix = literal[: _PREFIX_LENGTH if len(literal) >= _PREFIX_LENGTH else 1]
                self._sources[tuple(prefix)].setdefault(literal, set()).add(source)
                self._keys[source].add(key)

    def find_keys(self, text: str) -> set[Key]:
        text = text.lower()
        candidates: set[str] = set()
        for prefix in _collect_prefixes(text) & self._sources.keys():
            for literal, sources in self._sources[prefix].items():
                if literal in text:
                    candidates |= sources
        keys: set[Key] = set()
        for source in sorted(candidates, key=len):
            if not self._keys[source] <= keys and _compile_words(source, "").search(text):
                keys |= self._keys[source]
        return keys


@lru_cache(maxsize=8)
def _collect_prefixes(text: str) -> set[tuple[str, ...]]:
    return {(), *zip(text), *zip(*(text[i:] for i in range(_PREFIX_LENGTH)), strict=False)}


def _pair_literals(words: str) -> list[tuple[str, str]]:
    """Return each required literal, with the alternatives of `words` that it is required by."""
    sources = defaultdict(list)
    for source, literals in split_alternatives(words):
        for literal in [""] if "" in literals else dict.fromkeys(literals):
            sources[literal].append(source)
    return [(literal, "|".join(it)) for literal, it in sources.items()]


@lru_cache(maxsize=16_384)
def _compile_words(words: str, suffix: str) -> re.Pattern[str]:
    start = f"(?<!{_WORD_CHARACTER})"
    if _REQUIRED_LETTER.match(words) and len(split_alternatives(words)) == 1:
        # `re` skips to the first letter in C, which a leading lookbehind would prevent.
        start, words = f"{words[0]}(?<!{_WORD_CHARACTER}.)", words[1:]
    elif "\\\\" in words:
        start = rf"(?:{start}|(?=\\))"
    return re.compile(rf"{start}(?:{words})(?![a-zß-ÿ]){suffix}")
