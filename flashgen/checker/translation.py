"""Word-by-word translation of German, French, Spanish and Chinese prose into English.

Each line of `glossary.txt` has an English term and its forms in `_LANGUAGES`. A `~` marks an
adjective, which follows its noun in French and Spanish.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from flashgen.algebra.functions import ALIASES, FUNCTIONS
from flashgen.analysis.lexicon import compile_pattern

_LANGUAGES = ("de", "fr", "es", "zh")
_NON_ENGLISH_STOP_WORDS = frozenset({
    "der", "das", "und", "ist", "von", "eine", "eines", "einer", "wie", "mit", "berechne",
    "bestimme", "le", "la", "les", "des", "du", "une", "est", "calculer", "de", "el", "los", "del",
    "una", "calcula", "halla", "resuelve", "wird", "sie", "quand", "cuando",
})  # fmt: skip
_ENGLISH_WORDS = frozenset(
    {"the", "of", "for", "is", "and", "what", "find", "to", "with", "state", "theorem"}
)
_FOREIGN_LETTER = "[äöüßéèàáíóúñ¿\u4e00-\u9fff]"
# A single letter next to an operator is a variable, and `sin` before an argument is a function.
_WORD = (
    r"(?<![\w\\])(?:[ldn]'|qu'|(?!sin\b(?! [a-z]{3}))[a-zß-öø-ÿ]{2,}(?![\w(])"
    r"|(?<![-+=*/^] )(?<![^ ])[yaoàzp](?= [^-+=*/^<>]))"
)
_SUFFIXES = ("", "s", "e", "n", "es", "en", "er", "em")
_MAX_PHRASE_LENGTH = 9
_MIN_STEM_LENGTH = 4
_MAX_UNIT_LENGTH = 3
_MAX_UNKNOWN_COUNT = 3
_MAX_TEXT_LENGTH = 400
_PUNCTUATION = str.maketrans(
    {"，": ", ", "、": ", ", "。": ". ", "？": "? ", "：": ": ", "；": "; ", "（": " (", "）": ") "}
    | {"¿": "", "’": "'"}
)
_POSSESSIVE = "的"
_IN_CLAUSE = r"(?:[^,.?:;()]|\.(?=\d)|,(?= ?-?\d)|\([^()]*\))"
_CLAUSE = (
    rf"(?P<verb> *(?:find |state |what is )?)"
    rf"(?P<nouns>{_IN_CLAUSE}*{_POSSESSIVE}(?:(?! is ){_IN_CLAUSE})*)"
)


@cache
def _load_glossary(language: str) -> Mapping[str, str]:
    text = (files(__package__) / "glossary.txt").read_text(encoding="utf-8")
    rows = (line.split("|") for line in text.splitlines())
    column = _LANGUAGES.index(language) + 1
    return {form: row[0] for row in rows for form in row[column].split(",") if form}


class Translation(NamedTuple):
    """`text` is "" for English prose, and for prose with too many `unknown_words`."""

    text: str = ""
    unknown_words: Sequence[str] = ()


def translate_text(text: str) -> Translation:
    words = text[:_MAX_TEXT_LENGTH].lower().removeprefix("de ").split()
    has_stop_word = not _NON_ENGLISH_STOP_WORDS.isdisjoint(words)
    is_foreign = has_stop_word or compile_pattern(_FOREIGN_LETTER).search(text)
    if not is_foreign or not _ENGLISH_WORDS.isdisjoint(words):
        return Translation()
    start = text[:_MAX_TEXT_LENGTH].translate(_PUNCTUATION)
    if is_chinese := compile_pattern("[\u4e00-\u9fff]").search(start):
        english, unknown = _translate_chinese(start)
    else:
        translations = (_translate_words(start, it) for it in _LANGUAGES[:3])
        english, unknown = min(translations, key=lambda it: len(it.unknown_words))
    if unknown and not (has_stop_word or is_chinese):  # as in "Ampère's law"
        return Translation()
    english = re.sub(r" (?=[,.?:;)](?!\d))|(?<=\() ", "", " ".join(english.split()))
    is_readable = len(unknown) <= _MAX_UNKNOWN_COUNT and len(text) <= _MAX_TEXT_LENGTH
    return Translation(english if is_readable else "", unknown)


def _find_term(phrase: str, language: str) -> str | None:
    """Return the English term for `phrase`, whose last word may be inflected."""
    glossary = _load_glossary(language)
    stems = (phrase.removesuffix(it) for it in _SUFFIXES[: None if len(phrase) > 4 else 1])
    return next((glossary[it] for it in stems if it in glossary), None)


def _split_compound(word: str) -> str | None:
    """Return the English terms for a German compound of two words."""
    pairs = (
        (
            word[:it] if word[:it] in FUNCTIONS else _find_term(word[:it], "de"),
            _find_term(word[it:], "de"),
        )
        for it in range(_MIN_STEM_LENGTH, len(word) - _MIN_STEM_LENGTH + 1)
    )
    return next((f"{a} {b}".replace("~", "") for a, b in pairs if a and b), None)


def _translate_words(text: str, language: str) -> Translation:
    words = list(compile_pattern(_WORD).finditer(text))
    pieces: list[str] = []
    unknown: list[str] = []
    offset = 0
    for index, word in enumerate(words):
        if word.start() < offset:
            continue
        gap, term = text[offset : word.start()], None
        for last in reversed(words[index : index + _MAX_PHRASE_LENGTH]):
            phrase, offset = text[word.start() : last.end()], last.end()
            is_acronym = phrase.isupper() and phrase[-1] != "'"
            term = _find_term(phrase if is_acronym else phrase.lower().replace("-", " "), language)
            if term is not None:
                break
        if term is None and language == "de":
            term = _split_compound(word[0].lower())
        if term is None:
            term = word[0]
            is_name = language != "de" and index and term.istitle()
            if (
                term[1:].islower()
                and len(term) > _MAX_UNIT_LENGTH
                and not is_name
                and term.lower() not in {*FUNCTIONS, *ALIASES}
            ):
                unknown.append(term)
        follows_noun = gap == " " and pieces and pieces[-1] not in ("", "is", "are", "and", "or")
        if word[0] == "der" and follows_noun and words[index - 1][0].istitle():
            term = "of the"
        if term[:1] == "~" and language != "de" and follows_noun:
            pieces[-1] = f"{term[1:]} {pieces[-1]}"
        else:
            pieces += gap, term.lstrip("~") + " " * word[0].endswith("'")
    return Translation("".join([*pieces, text[offset:]]), unknown)


def _translate_chinese(text: str) -> Translation:
    english = "".join(_iterate_chinese_terms(text))
    english = re.sub(_CLAUSE, _reverse_possessives, english)
    return Translation(english, re.findall("[\u4e00-\u9fff]", english))


def _reverse_possessives(clause: re.Match[str]) -> str:
    """Rewrite "find A 的 B" as "find B of A", and "A 的 B is 3" as "B of A is 3"."""
    nouns = " of ".join(reversed(clause["nouns"].split(_POSSESSIVE)))
    return f"{clause['verb']} {nouns} "


def _iterate_chinese_terms(text: str) -> Iterator[str]:
    glossary, offset = _load_glossary("zh"), 0
    while offset < len(text):
        phrases = (text[offset : offset + it] for it in range(_MAX_PHRASE_LENGTH, 0, -1))
        phrase = next((it for it in phrases if it in glossary), text[offset])
        yield f" {glossary[phrase].lstrip('~')} " if phrase in glossary else phrase
        offset += len(phrase)
