r"""Locating `\val{x}` and `\when{x > 0}{then}{otherwise}` in a text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from flashgen.algebra.expression import Expression
from flashgen.core.source_text import SourceText
from flashgen.model.note import Note
from flashgen.model.spans import Span, find_spans
from flashgen.templates.errors import VaryError
from flashgen.templates.parser import Condition, TemplateParser
from flashgen.tex.offsets import find_argument, find_commands
from flashgen.tex.syntax import Command

_PLACE_COUNT = re.compile(r"\s*\[\s*(\d|1[0-2])\s*\]")
_USAGES = {
    "val": r"`\val{x}`, or `\val[3]{x}` for 0 to 12 places",
    "when": r"`\when{x > 0}{then}{otherwise}`",
}
Offsets = tuple[int, int]


class Placeholder(NamedTuple):
    r"""A `\val`, and the formula that contains it, if any."""

    start: int
    end: int
    expression: Expression
    place_count: int | None
    formula: Span | None


class Conditional(NamedTuple):
    r"""A `\when`."""

    start: int
    end: int
    condition: Condition
    then: Offsets
    otherwise: Offsets


def find_conditionals(
    text: SourceText, note: Note, parser: TemplateParser
) -> Iterator[Conditional]:
    r"""Yield the outermost calls of `\when`."""
    end = 0
    for command, _ in _find_calls("when", text, note, is_math=False):
        if command.start >= end:
            test, then, otherwise = _read_arguments(text, command, command.end, 3)
            condition = parser.parse_condition(text, *test)
            end = otherwise[1] + 1
            yield Conditional(command.start, end, condition, then, otherwise)


def find_placeholders(
    text: SourceText, note: Note, parser: TemplateParser, *, is_math: bool
) -> Iterator[Placeholder]:
    end = 0
    for command, formula in _find_calls("val", text, note, is_math=is_math):
        if command.start < end:
            raise _make_error("`\\val` can't stand inside `\\val`", text, command)
        place_count = _PLACE_COUNT.match(text.value, command.end)
        (argument,) = _read_arguments(
            text, command, place_count.end() if place_count else command.end, 1
        )
        end = argument[1] + 1
        if formula and end > formula.inner_end:
            raise _make_error("this `\\val` lacks its closing `}`", text, command)
        tex = parser.expand_macros(text, *argument)
        expression = parser.parse_expression(tex, text, command.start, end)
        yield Placeholder(
            command.start, end, expression, int(place_count[1]) if place_count else None, formula
        )


def _find_calls(
    name: str, text: SourceText, note: Note, *, is_math: bool
) -> Iterator[tuple[Command, Span | None]]:
    """Yield each call of `name` outside code, with the formula that contains it, if any."""
    commands = [command for command in find_commands(text.value) if command.name == name]
    if not commands or name in note.macros:
        return
    whole = Span("display", 0, len(text.value), 0, len(text.value))
    spans = [span for span in find_spans(text.value) if span.kind != "unclosed"]
    spans = [whole] if is_math and not (spans and spans[0].start == 0) else spans
    starts = [span.start for span in spans]
    for command in commands:
        index = bisect_right(starts, command.start) - 1
        span = spans[index] if index >= 0 and command.start < spans[index].end else None
        if span is None or span.kind != "code":
            yield command, span


def _read_arguments(text: SourceText, command: Command, start: int, count: int) -> list[Offsets]:
    """Return the offsets inside the braces of `count` arguments, from `start` on."""
    offsets = []
    for _ in range(count):
        argument = find_argument(text.value, start)
        if argument is None or argument.end == argument.inner_end:
            raise _make_error(f"write this as {_USAGES[command.name]}", text, command)
        start = argument.end
        offsets.append((argument.inner_start, argument.inner_end))
    return offsets


def _make_error(message: str, text: SourceText, command: Command) -> VaryError:
    return VaryError(message, text, command.start, command.name_end)
