"""The word lists in `words/`: technical nouns and adjectives, and the verbs of a statement."""

import re
from importlib.resources import files


def _load_sections(name: str) -> list[frozenset[str]]:
    """Return the words of each section. A section starts with a comment line."""
    text = files(__package__).joinpath("words", f"{name}.txt").read_text(encoding="utf-8")
    return [frozenset(it.split()) for it in re.split(r"(?m)^#.*", text)[1:]]


_GENERIC_NOUNS, *_SUBJECT_NOUNS = _load_sections("nouns")
_NOUNS = _GENERIC_NOUNS.union(*_SUBJECT_NOUNS)
_ADJECTIVES = frozenset[str]().union(*_load_sections("adjectives"))
_VERBS, _AMBIGUOUS_VERBS = _load_sections("verbs")
_PREFIX = re.compile(r"^(?:.*[-–−]|non|anti|semi|sub|super|quasi|pseudo|hyper|multi)")


def is_technical_noun(word: str) -> bool:
    word = word.casefold()
    return not _NOUNS.isdisjoint(_list_singulars(word) | _list_singulars(_PREFIX.sub("", word)))


def is_generic_noun(word: str) -> bool:
    """Return True for a noun such as `solution`, which every subject uses."""
    return not _GENERIC_NOUNS.isdisjoint(_list_singulars(word.casefold()))


def is_specific_noun(word: str) -> bool:
    return is_technical_noun(word) and not is_generic_noun(word)


def is_technical_adjective(word: str) -> bool:
    word = word.casefold()
    return word in _ADJECTIVES or _PREFIX.sub("", word) in _ADJECTIVES


def is_technical_word(word: str) -> bool:
    """A participle such as `scaled` is technical if its noun is."""
    stem = re.sub(r"(?<=\w{4})(?:ing|ed)$", "", word)
    nouns = (word,) if stem == word else (word, stem, f"{stem}e")
    return any(map(is_technical_noun, nouns)) or is_technical_adjective(word)


def is_verb(word: str, *, may_be_noun: bool = False) -> bool:
    """Return True for a base form or a form in -s. `may_be_noun` admits `maps` and `measure`."""
    forms = _list_singulars(word.casefold())
    return bool(forms & _VERBS or (may_be_noun and forms & _AMBIGUOUS_VERBS))


def _list_singulars(word: str) -> set[str]:
    """Return `word`, and each word that the suffix -s would turn into it."""
    stem = re.sub(r"(?<=[sxzho])es$", "", word)
    return {word, stem, word.removesuffix("s"), re.sub(r"ies$", "y", word)}
