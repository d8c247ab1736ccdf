"""The pages of the quiz, as lines of text."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.core.media import MediaFile
from flashgen.core.strings import format_count
from flashgen.model.cards import REVERSE as REVERSED_CARD
from flashgen.model.cards import Card
from flashgen.model.parts import Cloze, Media, Part, Parts
from flashgen.render.cells import measure_cells
from flashgen.render.terminal.runs import BOLD, DIM, REVERSE, Run
from flashgen.study.log import AGAIN, EASY, GOOD, HARD
from flashgen.study.plan import CardT
from flashgen.study.queue import SUSPENDED, RemainingCounts, ReviewAction
from flashgen.tui.messages import format_duration, format_interval, format_suspended_count
from flashgen.tui.terminal import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    TerminalCapabilities,
    get_terminal_size,
    truncate_start,
)

GRADE_NAMES = {AGAIN: "Again", HARD: "Hard", GOOD: "Good", EASY: "Easy"}
_GRADE_COLORS = {AGAIN: RED, HARD: YELLOW, GOOD: GREEN, EASY: BLUE}


class Page(NamedTuple):
    header: list[str]
    body: list[str]  # the only part that scrolls
    footer: list[str]
    repeated_line_count: int = 0  # the leading lines of `body` that the previous page also had


PageBuilder = Callable[[TerminalCapabilities], Page]
KeyHints = Mapping[str, str]  # each key's action


class Notice(NamedTuple):
    text: str = ""
    style: str = YELLOW


class Question(NamedTuple):
    card: Card
    completed_count: int
    remaining: RemainingCounts


def build_front_page(
    question: Question,
    notice: Notice,
    hints: KeyHints,
    is_retry: bool,
    terminal: TerminalCapabilities,
) -> Page:
    card = question.card
    body = _render_text(card.front, card, terminal) + _render_plots(card, terminal)
    footer = [*terminal.wrap_text(*notice), *_format_hints(hints, terminal)]
    return Page(_format_header(question, terminal), body, footer, len(body) if is_retry else 0)


def build_back_page(
    question: Question,
    feedback: Notice,
    intervals_ms: Mapping[int, int],
    suggested_grade: int | None,
    hints: KeyHints,
    terminal: TerminalCapabilities,
) -> Page:
    card = question.card
    plots = _render_plots(card, terminal)
    front = [] if card.note.is_cloze else [*_render_text(card.front, card, terminal), *plots, ""]
    body = [*front, terminal.format_line(Run("─" * terminal.width, DIM)), ""] if front else []
    body += _render_text(card.back, card, terminal)
    body += plots if card.note.is_cloze else []
    body += _render_plots(card, terminal, is_back=True)
    if card.note.extra.parts:
        body += ["", *_render_text(card.note.extra.parts, card, terminal)]
    grades = _format_grades(intervals_ms, suggested_grade, terminal)
    footer = [*terminal.wrap_text(*feedback), *grades, *_format_hints(hints, terminal)]
    return Page(_format_header(question, terminal), body, footer, len(front))


def build_message_page(
    notices: Sequence[Notice], hints: KeyHints, terminal: TerminalCapabilities
) -> Page:
    body = [line for notice in notices for line in terminal.wrap_text(*notice)]
    return Page([], body, _format_hints(hints, terminal))


def format_summary(
    actions: Sequence[ReviewAction[CardT]], terminal: TerminalCapabilities
) -> list[str]:
    grade_counts = Counter(action.grade for action in actions)
    lines = []
    if answers := [action for action in actions if action.grade != SUSPENDED]:
        cards = format_count(len({action.card.card_key for action in answers}), "card")
        duration = format_duration(sum(action.duration_ms for action in answers))
        accuracy = f"{1 - grade_counts[AGAIN] / len(answers):.0%} right"
        text = f"{format_count(len(answers), 'answer')} on {cards} in {duration}, {accuracy}."
        groups = [
            [Run(name, _GRADE_COLORS[grade]), Run(f" {grade_counts[grade]}")]
            for grade, name in GRADE_NAMES.items()
        ]
        lines += terminal.wrap_text(text, BOLD) + terminal.wrap_groups(groups)
    if count := sum(action.grade == SUSPENDED and bool(action.event) for action in actions):
        lines += terminal.wrap_text(format_suspended_count(count))
    return lines


def _render_text(parts: Parts, card: Card, terminal: TerminalCapabilities) -> list[str]:
    return terminal.render_parts(tuple(_resolve_media(part, card.note.media) for part in parts))


def _render_plots(card: Card, terminal: TerminalCapabilities, is_back: bool = False) -> list[str]:
    if not card.note.plot:
        return []
    # These import numpy.
    from flashgen.plots.reading import read_plots
    from flashgen.render.plot.text import render_plot_lines

    is_reversed = card.number == REVERSED_CARD and not card.note.is_cloze
    height = min(max(get_terminal_size().lines - 15, 9), 18)  # leaves rows for the text and keys
    return [
        line
        for plot in read_plots(card.note, "question" if is_back == is_reversed else "answer")
        for line in render_plot_lines(
            plot, terminal.width, height, color=terminal.color, unicode=terminal.unicode
        )
    ]


def _resolve_media(part: Part, media: Mapping[str, MediaFile]) -> Part:
    """Make the media paths in `part` relative to the working directory, not to the card file."""
    if isinstance(part, Cloze):
        return replace(part, parts=tuple(_resolve_media(child, media) for child in part.parts))
    if not isinstance(part, Media) or part.target not in media:
        return part
    path, cwd = media[part.target].path, Path.cwd()
    return replace(part, target=str(path.relative_to(cwd) if path.is_relative_to(cwd) else path))


def _format_header(question: Question, terminal: TerminalCapabilities) -> list[str]:
    card, completed_count, remaining = question
    categories = zip(remaining, remaining._fields, (BLUE, RED, GREEN), strict=True)
    counts = [Run(f"  {count:,} {name}", color) for count, name, color in categories if count]
    deck_width = terminal.width - sum(measure_cells(run.text) for run in counts)
    levels = card.note.deck.split("::")
    while len(levels) > 1 and measure_cells(" › ".join(levels)) > deck_width:
        del levels[0]
    deck = truncate_start(" › ".join(levels), deck_width)
    title = Run(deck + " " * (deck_width - measure_cells(deck)), DIM)
    filled_width = terminal.width * completed_count // max(completed_count + sum(remaining), 1)
    progress_bar = Run("━" * filled_width, GREEN), Run("─" * (terminal.width - filled_width), DIM)
    return [terminal.format_line(title, *counts), terminal.format_line(*progress_bar)]


def _format_grades(
    intervals_ms: Mapping[int, int], suggested_grade: int | None, terminal: TerminalCapabilities
) -> list[str]:
    buttons = []
    for grade, name in GRADE_NAMES.items():
        style = _GRADE_COLORS[grade] + (f";{REVERSE}" if grade == suggested_grade else "")
        interval = f" {format_interval(intervals_ms[grade])}" if intervals_ms else ""
        buttons.append((Run(f"{grade} {name}", style), Run(interval)))
    lines = terminal.wrap_groups(buttons)
    label_lines = terminal.wrap_groups([[label] for label, _ in buttons])
    if len(lines) == 1 or len(label_lines) > 1:
        return lines
    cells = (f" {interval.text}".ljust(len(label.text) + 3) for label, interval in buttons)
    return [*label_lines, "".join(cells).rstrip()]


def _format_hints(hints: KeyHints, terminal: TerminalCapabilities) -> list[str]:
    groups = [[Run(key, BOLD), Run(f" {action}", DIM)] for key, action in hints.items()]
    return terminal.wrap_groups(groups, gap=2)
