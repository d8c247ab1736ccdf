"""A statement: one clause of a formula or of plain-text math, with its location and its words."""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct

from flashgen.algebra.expression import Expression, Expressions
from flashgen.algebra.parser.formula import Clause
from flashgen.model.parts import Field, Math

FieldName: TypeAlias = Literal["given", "question", "answer", "extra", "verify"]

_SENTENCE_END = re.compile(
    r"[.!?\n。？！](?:(?<=[.!?])(?:\s|\$+|\\[\])]|\s*\\end\{\w+\*?\})"
    r"|(?<=\n)(?:\s*\n|\s*(?:[-*•]|\d+\.)\s)|(?<=[。？！]))"
)
_MAX_SENTENCE_LENGTH = 500


@lru_cache(maxsize=256)
def find_sentence_start(text: str, offset: int, max_length: int = _MAX_SENTENCE_LENGTH) -> int:
    start = max(offset - max_length, 0)
    for match in _SENTENCE_END.finditer(text, start, offset):
        start = match.end()
    return start


def find_sentence_end(text: str, offset: int) -> int:
    match = _SENTENCE_END.search(text, offset, offset + _MAX_SENTENCE_LENGTH)
    return match.end() if match else offset + _MAX_SENTENCE_LENGTH


class Statement(Struct, frozen=True, eq=False):
    """`start` and `end` are offsets in the field; the spans of operands are in `source.tex`.

    An end is incomplete if the expression may continue in the text outside the formula.
    """

    clause: Clause
    field_name: FieldName
    field: Field
    source: Math
    start: int
    end: int
    is_plain: bool = False
    is_start_complete: bool = True
    is_end_complete: bool = True

    @property
    def operands(self) -> Expressions:
        return self.clause.operands

    @property
    def operators(self) -> tuple[str, ...]:
        return self.clause.operators

    @property
    def is_hidden(self) -> bool:
        return self.field_name in ("given", "verify")

    @property
    def text(self) -> str:
        return self.get_text(self.operands[0], self.operands[-1])

    def get_text(self, first: Expression, last: Expression | None = None) -> str:
        """Return the source from operand `first` to operand `last`, with balanced groups."""
        text = self.source.tex[first.span.start : (last or first).span.end]
        open_count = text.count("{") - text.count("\\{") - text.count("}") + text.count("\\}")
        return text if self.is_plain else "{" * -open_count + text + "}" * open_count

    def get_field_span(self, operand: Expression) -> tuple[int, int]:
        return self.source.get_source_span(operand.span.start, operand.span.end)

    def get_words_before(self, max_length: int = _MAX_SENTENCE_LENGTH) -> str:
        """Return its sentence up to it."""
        text = self.field.text.value
        return text[find_sentence_start(text, self.start, max_length) : self.start]

    def get_words_after(self, sentence_count: int = 1) -> str:
        text, end = self.field.text.value, self.end
        for _ in range(sentence_count):
            end = find_sentence_end(text, end)
        return text[self.end : end]
