"""Runs of styled text: measurement, line wrapping and ANSI formatting."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from flashgen.core.patterns import compile_lazily
from flashgen.render.cells import measure_cells as measure_cells
from flashgen.render.cells import split_cells

# ANSI SGR codes. They use only the 16 colors, which follow the user's theme.
BOLD, DIM, ITALIC, UNDERLINE, REVERSE, STRIKETHROUGH = "1", "2", "3", "4", "7", "9"
CODE, HIGHLIGHT = "35", "36"

NO_PENALTY, MAX_PENALTY = 0, 99


class Run(NamedTuple):
    text: str
    style: str = ""  # ANSI codes, joined by `;`
    penalty: int = MAX_PENALTY  # for a line break before this run; the lowest is used first


Line = list[Run]
NEW_LINE = Run("\n")

_CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003ffff"
_NO_BREAK_AFTER = "(\\[{（「『【《〈“‘"
_NO_BREAK_BEFORE = ")\\]},.;:!?、。，．；：！？）」』】》〉”’ー々っゃゅょッャュョ\u3099\u309a"
_SPACE_BREAK = "(?<= )(?=[^ ])"
_CJK_BREAK = rf"(?<=[^{_NO_BREAK_AFTER}])(?:(?<=[{_CJK}])|(?=[{_CJK}]))(?=[^ {_NO_BREAK_BEFORE}])"
_WORD_INTERNAL_BREAK = compile_lazily(r"(?<=[/_,;—-])(?=\w)")


def measure_line(line: Iterable[Run]) -> int:
    return sum(measure_cells(run.text) for run in line)


def split_words(text: str, style: str = "", before: str = "") -> Iterator[Run]:
    """Yield a run for each word and CJK character. `before` is the preceding text."""
    before = before[-1:]
    joined = before + text
    # The wide character classes take milliseconds to compile, so they are compiled on demand.
    breaks = _SPACE_BREAK if max(joined, default="") < "\u2e80" else f"{_SPACE_BREAK}|{_CJK_BREAK}"
    first, *others = re.split(breaks, joined)
    if first != before:
        yield Run(first[len(before) :], style)
    for word in others:
        yield Run(word, style, NO_PENALTY)


def wrap_runs(runs: Sequence[Run], width: int, continuation_prefix: str = "") -> list[Line]:
    """Return lines of at most `width` cells. Continuation lines start with `continuation_prefix`.

    rich's wrapping is not used, since it breaks only at spaces: it has no penalties, so it would
    break `a + b = c` after any operator, and no rules for punctuation in CJK text.
    """
    wrapper = _LineWrapper(
        max(width, 2), continuation_prefix if measure_cells(continuation_prefix) * 2 < width else ""
    )
    start = 0
    for index, run in enumerate([*runs, NEW_LINE]):
        if run is NEW_LINE:
            wrapper.fill_lines(runs[start:index])
            wrapper.end_line()
            start = index + 1
    return wrapper.lines


class _LineWrapper:
    def __init__(self, width: int, continuation_prefix: str) -> None:
        self.width = width
        self.prefix = continuation_prefix
        self.lines: list[Line] = []
        self.line: Line = []
        self.used_width = 0

    def end_line(self) -> None:
        self.lines.append(_strip_trailing_spaces(self.line))
        self.line, self.used_width = [], 0

    def fill_lines(self, runs: Sequence[Run], *, keep_together: bool = False) -> None:
        required_width = measure_line(_strip_trailing_spaces(runs))
        if not required_width or self.used_width + required_width <= self.width:
            self.line += runs
            self.used_width += measure_line(runs)
            return
        min_penalty = min((run.penalty for run in runs[1:]), default=MAX_PENALTY)
        fits_one_line = required_width <= self.width - measure_cells(self.prefix)
        leaves_short_line = (
            min_penalty < MAX_PENALTY and self.used_width < self.width // 2 and not self.prefix
        )
        if fits_one_line and (
            min_penalty == MAX_PENALTY or (keep_together and not leaves_short_line)
        ):
            self._start_continuation()
            self.fill_lines(runs)
        elif min_penalty < MAX_PENALTY:
            starts = [
                index for index, run in enumerate(runs) if not index or run.penalty == min_penalty
            ]
            for start, end in zip(starts, [*starts[1:], len(runs)], strict=True):
                self.fill_lines(runs[start:end], keep_together=True)
        else:
            self._split_long_word(runs)

    def _start_continuation(self) -> None:
        if _strip_trailing_spaces(self.line):
            self.end_line()
        self.line, self.used_width = [Run(self.prefix, DIM)], measure_cells(self.prefix)

    def _split_long_word(self, runs: Sequence[Run]) -> None:
        """Split a word that exceeds the width, preferably after punctuation."""
        for run in runs:
            for word in _WORD_INTERNAL_BREAK.split(run.text):
                for piece in split_cells(word, self.width - measure_cells(self.prefix)):
                    if (
                        piece.strip()
                        and self.used_width + measure_cells(piece.rstrip()) > self.width
                    ):
                        self._start_continuation()
                    self.line.append(Run(piece, run.style))
                    self.used_width += measure_cells(piece)


def _strip_trailing_spaces(runs: Sequence[Run]) -> Line:
    line = list(runs)
    while line and not line[-1].text.rstrip(" "):
        line.pop()
    if line and line[-1].text.endswith(" "):
        line[-1] = line[-1]._replace(text=line[-1].text.rstrip(" "))
    return line


def format_line(line: Sequence[Run], *, color: bool) -> str:
    pieces = []
    for style, runs in groupby(_strip_trailing_spaces(line), lambda run: run.style):
        text = "".join(run.text for run in runs)
        pieces.append(f"\x1b[{style}m{text}\x1b[0m" if color and style and text else text)
    return "".join(pieces)
