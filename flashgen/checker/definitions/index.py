"""A directory of TOML tables, indexed by their names. A table is parsed when it is first used."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from importlib.resources.abc import Traversable
from typing import Generic, TypeVar

from msgspec import convert

from flashgen.analysis.literals import split_alternatives
from flashgen.analysis.phrase import PhraseIndex
from flashgen.checker.definitions.keywords import find_keywords, list_prefixes

Record = TypeVar("Record")

_VERBATIM_NAMES = re.compile(r"""names = (?:'([^'\n]+)'|"([^"\\\n]+)")\n""")
_HEADER = r"\n\[([\w-]+)\]\n"


def parse_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@cache
def compile_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-zß-ÿ])(?:{pattern})(?![a-zß-ÿ])")


@cache
def _pair_literals(pattern: str) -> list[tuple[str, str]]:
    return [(it, source) for source, literals in split_alternatives(pattern) for it in literals]


def _list_alternatives(pattern: str, text: str) -> list[str]:
    """Return the alternatives of `pattern` whose literals are in `text`. Compiling is costly."""
    return list(dict.fromkeys([source for it, source in _pair_literals(pattern) if it in text]))


def iterate_matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """Yield the whole words that each alternative of `pattern` matches. They may overlap."""
    for source in _list_alternatives(pattern, text):
        yield from compile_words(source).finditer(text)


def find_match(pattern: str, text: str) -> re.Match[str] | None:
    """Return the first match, and of those the longest."""
    return min(iterate_matches(pattern, text), key=lambda it: (it.start(), -it.end()), default=None)


def _parse_names(source: str) -> str:
    """Parse the first line of a table. A string without escapes needs no TOML parser."""
    if match := _VERBATIM_NAMES.match(source):
        return match[1] or match[2]
    return str(tomllib.loads(source.partition("\n")[0])["names"])


class TableIndex(Mapping[str, Record], Generic[Record]):
    """The first line of each table must assign `names`, a lowercase pattern."""

    def __init__(self, directory: Traversable, record_type: type[Record]) -> None:
        self._directory, self._record_type = directory, record_type
        self._records: dict[str, Record] = {}
        self._keys_by_text: dict[str, list[str]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)

    def __getitem__(self, key: str) -> Record:
        if key not in self._records:
            table = tomllib.loads(f"[{key}]\n{self._sources[key]}")[key]
            self._records[key] = convert(table, self._record_type)
        return self._records[key]

    def find_names(self, text: str) -> list[tuple[str, re.Match[str]]]:
        """Return the key and the first match of each table that `text` names."""
        keys = sorted(self._index.find_keys(text))
        matches = ((key, find_match(self._names[key], text)) for key in keys)
        return [(key, match) for key, match in matches if match]

    def find_names_by_keywords(self, text: str, words: Sequence[str]) -> list[str]:
        """Return the keys that `text` names in any word order, and whose tables have `words`."""
        keys: set[str] | None = None
        for prefixes in list_prefixes(words, text):
            matching = {key for it in prefixes for key in self._list_keys_containing(it)}
            if not (keys := matching if keys is None else keys & matching):
                break
        return [it for it in sorted(keys or ()) if find_keywords(self._names[it], text)]

    def _list_keys_containing(self, text: str) -> list[str]:
        if text not in self._keys_by_text:
            self._keys_by_text[text] = [key for key, it in self._sources.items() if text in it]
        return self._keys_by_text[text]

    @cached_property
    def _sources(self) -> dict[str, str]:
        sources: dict[str, str] = {}
        for path in sorted(self._directory.iterdir(), key=lambda path: path.name):
            _, *pieces = re.split(_HEADER, "\n" + path.read_text(encoding="utf-8"))
            for key, source in zip(pieces[::2], pieces[1::2], strict=True):
                if key in sources:
                    raise ValueError(f"{path.name} repeats the key `{key}`")
                sources[key] = source
        return sources

    @cached_property
    def _names(self) -> dict[str, str]:
        return {key: _parse_names(source) for key, source in self._sources.items()}

    @cached_property
    def _index(self) -> PhraseIndex[str]:
        return PhraseIndex(self._names.items())
