"""The parts of a parsed field, shared by the checker and the renderers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from flashgen.core.source_text import SourceText

BLANK_TEX = r"{[\ldots]}"  # replaces a hidden cloze in a formula that has no hint


class Prose(Struct, frozen=True):
    """Markdown as typed. A code span or block, with its backticks, is marked as `code`."""

    text: str
    start: int
    code: bool = False


class MathCloze(NamedTuple):
    """A cloze inside a formula: `tex[start:end]`, which is a brace group."""

    number: int
    start: int
    end: int
    hint: str = ""  # TeX that is valid at the cloze's position


class Math(Struct, frozen=True):
    """A formula without its delimiters, with macros expanded and clozes filled in."""

    tex: str
    start: int
    display: bool = False
    clozes: tuple[MathCloze, ...] = ()
    # Empty when `tex` is as typed; otherwise the offset in the field of each character.
    origin: Sequence[int] = ()

    def get_source_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the offsets in the field of `tex[start:end]`."""
        if not self.origin:
            return self.start + start, self.start + end
        last = len(self.origin) - 1
        return self.origin[min(start, last)], self.origin[min(max(start, end - 1), last)] + 1


class Media(Struct, frozen=True):
    """`![description](target)` or `[sound:target]`, for a file beside the cards."""

    target: str
    description: str
    start: int
    end: int


class Cloze(Struct, frozen=True):
    number: int
    parts: "Parts"
    hint: "Parts" = ()


class Blank(Struct, frozen=True):
    """The placeholder for a hidden cloze on the front of a card."""

    hint: "Parts" = ()


Part = Prose | Math | Media | Cloze | Blank
Parts = tuple[Part, ...]


class Field(Struct, frozen=True):
    text: SourceText
    parts: Parts
    commands: Sequence[str] = ()  # the name after each backslash in the text


EMPTY_FIELD = Field(SourceText("", 1, 1), ())


def flatten_clozes(parts: Parts, *, hints: bool = False) -> Iterator[Prose | Math | Media]:
    """Yield the parts in reading order, with every cloze filled in."""
    for part in parts:
        if isinstance(part, Cloze):
            yield from flatten_clozes(part.parts + part.hint if hints else part.parts, hints=hints)
        elif not isinstance(part, Blank):
            yield part
