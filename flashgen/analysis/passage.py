"""A question or an answer as words, in which each statement is one placeholder character."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from flashgen.algebra.expression import Quantity
from flashgen.analysis.statement import Statement
from flashgen.model.parts import Field

_FIRST_PLACEHOLDER = 0xE000
_MAX_STATEMENT_COUNT = 6_400  # the size of the private use area
PLACEHOLDER = "[\ue000-\uf8ff]"
_LIST_SEPARATOR = r"(?:[ ,;]|\b(?:and|or|und|oder|et|ou|y|e|o)\b|[和与或、])+"
# Delimiters, layout and emphasis that lie between statements.
_MARKUP = re.compile(
    rf"\\(?:begin|end)\{{\w+\*?\}}|\\[a-z]+"
    rf"|\\[\\()\[\],;! ]|\\\$|[$*{{}}&~`]|{PLACEHOLDER}"
)
_PUNCTUATION = str.maketrans("？，。：；（）’", "?,.:;()'")
_ARROW = re.compile(r"\\(?:(?:long)?(?:left)?rightarrow|implies|iff|therefore)(?![a-z])")


class Match:
    """A match of a pattern, whose groups hold words or statements."""

    def __init__(self, passage: "Passage", match: re.Match[str]) -> None:
        self._passage = passage
        self.start, self.end = match.span()
        self._match = match

    def get_words(self, group: str | int = 0) -> str:
        return self._match[group] or ""

    def get_all(self, group: str | int = 0) -> list[Statement]:
        return self._passage.decode(self.get_words(group))

    def get(self, group: str) -> Statement | None:
        return next(iter(self.get_all(group)), None)

    def __getitem__(self, group: str) -> Statement:
        return self.get_all(group)[0]


class Passage:
    """`words` is lowercase, with single spaces. A unit typed as plain text stays in it."""

    def __init__(self, field: Field, statements: Sequence[Statement]) -> None:
        self.field = field
        self.text = field.text.value
        self.statements = statements[:_MAX_STATEMENT_COUNT]
        pieces: list[str] = []
        offset = 0
        for index, statement in enumerate(self.statements):
            pieces += _clean(self.text[offset : statement.start]), chr(_FIRST_PLACEHOLDER + index)
            last = statement.operands[-1]
            has_unit = statement.is_plain and isinstance(last, Quantity)
            unit_length = len(last.unit) if isinstance(last, Quantity) and has_unit else 0
            pieces.append(" " * has_unit)
            offset = max(offset, statement.end - unit_length)
        pieces.append(_clean(self.text[offset:]))
        self.words = " ".join("".join(pieces).split())

    def decode(self, words: str) -> list[Statement]:
        """Return the statements whose placeholders are in `words`."""
        found = re.findall(PLACEHOLDER, words)
        return [self.statements[ord(character) - _FIRST_PLACEHOLDER] for character in found]

    def split_at(self, statement: Statement) -> tuple[str, str]:
        """Return the words before and after `statement`."""
        placeholder = chr(_FIRST_PLACEHOLDER + self.statements.index(statement))
        before, _, after = self.words.partition(placeholder)
        return before, after

    def search(self, pattern: str) -> Match | None:
        """In `pattern`, `{name}` or `{_}` matches one statement, and `{name*}` a list."""
        return next(self.find_all(pattern), None)

    def find_all(self, pattern: str) -> Iterator[Match]:
        return (Match(self, match) for match in _compile(pattern).finditer(self.words))


def _clean(text: str) -> str:
    text = _ARROW.sub("⇒", text.lower().translate(_PUNCTUATION))
    text = text.replace("⊥ to", "perpendicular to")
    return _MARKUP.sub(lambda match: "" if match[0] in ("$", "*", "\\$") else " ", text)


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    items = rf"{PLACEHOLDER}(?:{_LIST_SEPARATOR}{PLACEHOLDER})*"
    pattern = re.sub(r"\{([a-z]\w*)\*\}", lambda match: f"(?P<{match[1]}>{items})", pattern)
    pattern = re.sub(r"\{([a-z]\w*)\}", rf"(?P<\1>{PLACEHOLDER})", pattern)
    return re.compile(pattern.replace("{_}", PLACEHOLDER))
