"""The cards that a note gives the learner, each with its two sides."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from flashgen.model.note import Note
from flashgen.model.parts import (
    BLANK_TEX,
    Blank,
    Cloze,
    Math,
    Media,
    Part,
    Parts,
    Prose,
    flatten_clozes,
)
from flashgen.tex.text_mode import find_text_mode_offsets

FORWARD, REVERSE = 1, 2


class Card(Struct, frozen=True):
    """On a cloze card the front has a `Blank` where the back has a `Cloze` or a `MathCloze`."""

    note: Note
    number: int  # FORWARD, REVERSE, or the number of a cloze
    front: Parts
    back: Parts


def get_card_numbers(note: Note) -> list[int]:
    if note.is_cloze:
        return sorted(get_deletions(note.question.parts))
    return [FORWARD, REVERSE] if note.reverse else [FORWARD]


def build_card(note: Note, number: int) -> Card:
    question, answer = note.question.parts, note.answer.parts
    if note.is_cloze:
        front, back = (tuple(_build_side(question, number, hide=hide)) for hide in (True, False))
        return Card(note, number, front, back)
    return Card(note, number, *((answer, question) if number == REVERSE else (question, answer)))


def get_deletions(parts: Parts) -> dict[int, str]:
    """Return the text that each cloze number hides."""
    hidden: dict[int, list[str]] = {}
    for number, text in _iterate_deletions(parts):
        hidden.setdefault(number, []).append(text)
    return {number: "\0".join(texts) for number, texts in hidden.items()}


def _iterate_deletions(parts: Parts) -> Iterator[tuple[int, str]]:
    for part in parts:
        if isinstance(part, Cloze):
            yield part.number, get_plain_text(part.parts)
            yield from _iterate_deletions(part.parts)
        elif isinstance(part, Math):
            yield from (
                (cloze.number, part.tex[cloze.start + 1 : cloze.end - 1]) for cloze in part.clozes
            )


def format_cloze_context(parts: Parts) -> str:
    """Return the text of `parts`, with each cloze replaced by its number."""
    pieces = []
    for part in parts:
        if isinstance(part, Math) and part.clozes:
            gaps = tuple(cloze._replace(hint=str(cloze.number)) for cloze in part.clozes)
            pieces.append(_insert_blanks(replace(part, clozes=gaps)).tex)
        else:
            pieces.append(
                f"[{part.number}]" if isinstance(part, Cloze) else get_plain_text((part,))
            )
    return "".join(pieces)


def get_plain_text(parts: Parts) -> str:
    return "".join(map(_get_part_text, flatten_clozes(parts)))


def _get_part_text(part: Prose | Math | Media) -> str:
    if isinstance(part, Media):
        return part.target
    return part.tex if isinstance(part, Math) else part.text


def _build_side(parts: Parts, number: int, *, hide: bool) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Cloze) and part.number != number:
            yield from _build_side(part.parts, number, hide=hide)
        elif isinstance(part, Cloze):
            yield (
                Blank(part.hint)
                if hide
                else Cloze(number, tuple(_build_side(part.parts, 0, hide=hide)))
            )
        elif isinstance(part, Math) and part.clozes:
            yield hide_clozes(part, number) if hide else _select_clozes(part, number)
        else:
            yield part


def hide_clozes(math: Math, number: int) -> Math:
    """Return the formula as the front of card `number` shows it."""
    return _insert_blanks(_select_clozes(math, number))


def _select_clozes(math: Math, number: int) -> Math:
    return replace(math, clozes=tuple(cloze for cloze in math.clozes if cloze.number == number))


def _insert_blanks(math: Math) -> Math:
    pieces, position = [], 0
    text_offsets = find_text_mode_offsets(math.tex)
    for cloze in math.clozes:
        if cloze.start >= position:
            hint = cloze.hint or "..." * (cloze.start in text_offsets)
            pieces += [math.tex[position : cloze.start], f"{{[{hint}]}}" if hint else BLANK_TEX]
            position = cloze.end
    return Math("".join(pieces) + math.tex[position:], math.start, math.display)
