"""Text formatting for a terminal's width, color support and encoding."""

import codecs
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from flashgen.core.strings import sanitize_text
from flashgen.model.parts import Parts
from flashgen.render.cells import measure_cells
from flashgen.render.terminal.document import render_terminal_text
from flashgen.render.terminal.runs import Run, format_line, split_words, wrap_runs

RED, GREEN, YELLOW, BLUE = "31", "32", "33", "34"
_MAX_WIDTH = 100  # longer lines are hard to read
_ASCII_FALLBACKS = str.maketrans("━─·✓✗↑↓█░▒▓…›", "=-|+x^v#-+*~>")


class TerminalCapabilities(NamedTuple):
    width: int
    color: bool
    unicode: bool

    def format_line(self, *runs: Run) -> str:
        if not self.unicode:
            runs = tuple(run._replace(text=run.text.translate(_ASCII_FALLBACKS)) for run in runs)
        return format_line(list(runs), color=self.color)

    def wrap_text(self, text: str, style: str = "") -> list[str]:
        runs = list(split_words(sanitize_text(" ".join(text.split())), style))
        return [self.format_line(*line) for line in wrap_runs(runs, self.width)] if runs else []

    def wrap_groups(self, groups: Sequence[Sequence[Run]], gap: int = 3) -> list[str]:
        """Join `groups` with `gap` spaces, and break lines only between groups."""
        lines: list[list[Run]] = []
        column = self.width
        for group in groups:
            group_width = sum(measure_cells(run.text) for run in group)
            if column + gap + group_width > self.width:
                lines.append(list(group))
                column = group_width
            else:
                lines[-1] += [Run(" " * gap), *group]
                column += gap + group_width
        return [self.format_line(*line) for line in lines]

    def render_parts(self, parts: Parts) -> list[str]:
        text = render_terminal_text(parts, self.width, color=self.color, unicode=self.unicode)
        return text.split("\n")


def get_terminal_size() -> os.terminal_size:
    """Query the terminal first: `shutil` prefers $COLUMNS, which does not follow a resize."""
    with suppress(OSError, ValueError):
        if all(size := os.get_terminal_size(sys.stdout.fileno())):
            return size
    return shutil.get_terminal_size()


def detect_capabilities(*, color: bool) -> TerminalCapabilities:
    is_unicode = codecs.lookup(sys.stdout.encoding).name.startswith("utf")
    return TerminalCapabilities(min(get_terminal_size().columns, _MAX_WIDTH), color, is_unicode)


def truncate_start(text: str, width: int) -> str:
    """Fit `text` into `width` cells by replacing its start with an ellipsis."""
    text = sanitize_text(" ".join(text.split()))
    if measure_cells(text) <= width:
        return text
    text = text[-max(width, 1) :]
    while text and measure_cells(text) >= width:
        text = text[1:]
    return f"…{text}" if width > 0 else ""
