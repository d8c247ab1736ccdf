"""The page that shows a draft beside the lines of the notes that it came from."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, zip_longest

from flashgen.core.errors import FlashgenError
from flashgen.core.strings import format_count, sanitize_text
from flashgen.generator.review_queue import PendingDraft
from flashgen.generator.sources import SOURCE_SUFFIXES, read_source
from flashgen.model.cards import build_card, get_card_numbers
from flashgen.render.terminal.runs import BOLD, DIM, Run, measure_cells
from flashgen.templates.variants import build_variant
from flashgen.tui.pages import Notice, Page, build_message_page
from flashgen.tui.terminal import GREEN, RED, YELLOW, TerminalCapabilities

_MIN_TWO_COLUMN_WIDTH = 80
_LINES_BEFORE, _LINES_AFTER = 2, 9
_MAX_SOURCE_ROW_COUNT = 18
_DRAWN_LINE = re.compile(r"^ {8}|\S {3,}\S|---")  # wrapping would break its alignment
_STYLE = re.compile("\x1b\\[[0-9;]*m")


def build_review_page(
    draft: PendingDraft,
    title: str,
    notice: Notice,
    hints: Mapping[str, str],
    terminal: TerminalCapabilities,
) -> Page:
    if terminal.width < _MIN_TWO_COLUMN_WIDTH:
        body = [*_format_card(draft, terminal), "", *_format_source(draft, terminal)]
    else:
        column = terminal._replace(width=(terminal.width - 3) // 2)
        rows = zip_longest(_format_card(draft, column), _format_source(draft, column), fillvalue="")
        separator = terminal.format_line(Run(" │" if terminal.unicode else " |", DIM)) + " "
        body = [
            left + " " * (column.width - measure_cells(_STYLE.sub("", left))) + separator + right
            for left, right in rows
        ]
    location = f"{title}  {draft.file.path}:{draft.entry.line}"
    messages = build_message_page([*_describe_verdict(draft), notice], hints, terminal)
    return Page(terminal.wrap_text(location, BOLD), body, messages.body + messages.footer)


def _describe_verdict(draft: PendingDraft) -> list[Notice]:
    if findings := draft.findings:
        return [
            Notice(f"{it.rule}: {it.message}", RED if it.severity == "error" else YELLOW)
            for it in findings[:3]
        ]
    counts = Counter(draft.entry.verdicts)
    if not counts:
        return [Notice("Unchecked: it has no claim to recompute", YELLOW)]
    text = f"{format_count(counts.total(), 'claim')}: {counts['holds']} verified"
    if counts["unchecked"]:
        return [Notice(f"{text}, {counts['unchecked']} unchecked", YELLOW)]
    return [Notice(text, GREEN)]


def _format_card(draft: PendingDraft, terminal: TerminalCapabilities) -> list[str]:
    note, lines = draft.note, []
    if note.vary and not draft.has_errors:
        note = build_variant(note, 0)
        lines = terminal.wrap_text("A drill, with new numbers at every review", DIM)
    card = build_card(note, next(iter(get_card_numbers(note)), 1))
    lines += [
        *terminal.render_parts(card.front),
        terminal.format_line(Run("─" * terminal.width, DIM)),
    ]
    lines += terminal.render_parts(card.back)
    return lines + (["", *terminal.render_parts(note.extra.parts)] if note.extra.parts else [])


def _format_source(draft: PendingDraft, terminal: TerminalCapabilities) -> list[str]:
    source = draft.note.source
    heading = terminal.wrap_text(source or "It names no source", BOLD)
    match = re.fullmatch(r"(.+):(\d{1,9})", source)
    if not match:
        return heading
    path, number = draft.file.root / match[1], int(match[2])
    with suppress(OSError, ValueError, FlashgenError):
        if path.resolve().suffix.lower() in SOURCE_SUFFIXES and path.is_file():
            rows = _format_lines(read_source(path).split("\n"), number, terminal)
            return [*heading, *islice(rows, _MAX_SOURCE_ROW_COUNT)]
    return heading + terminal.wrap_text("This file can't be read", YELLOW)


def _format_lines(lines: list[str], number: int, terminal: TerminalCapabilities) -> Iterator[str]:
    """Yield the rows of the lines around line `number`. Each earlier line gets only one row."""
    first = max(number - _LINES_BEFORE, 1)
    indented = terminal._replace(width=terminal.width - 6)
    for n, line in enumerate(lines[first - 1 : number + _LINES_AFTER], first):
        rows = indented.wrap_text(line[:2000], DIM * (n < number)) or [""]
        if _DRAWN_LINE.search(line):
            text = sanitize_text(line.expandtabs(4))[: indented.width]
            rows = [terminal.format_line(Run(text, DIM * (n < number)))]
        for index, row in enumerate(rows[:1] if n < number else rows):
            label = Run(f"{n:>5}", BOLD if n == number else DIM)
            yield f"{' ' * 5 if index else terminal.format_line(label)} {row}"
