"""Rectangles of text, and functions that compose them."""

from collections.abc import Sequence
from typing import NamedTuple

from flashgen.render.cells import measure_cells
from flashgen.render.terminal.linear import STRIP_MARKERS

# The top, the filling, the middle and the bottom of a tall bracket.
_TALL_BRACKETS = {
    "(": "⎛⎜⎜⎝",
    ")": "⎞⎟⎟⎠",
    "[": "⎡⎢⎢⎣",
    "]": "⎤⎥⎥⎦",
    "{": "⎧⎪⎨⎩",
    "}": "⎫⎪⎬⎭",
    "⌊": "⎢⎢⎢⎣",
    "⌋": "⎥⎥⎥⎦",
    "⌈": "⎡⎢⎢⎢",
    "⌉": "⎤⎥⎥⎥",
    "|": "││││",
    "‖": "║║║║",
    "∫": "⌠⎮⎮⌡",
}
_TWO_LINE_BRACKETS = {"{": "⎰⎱", "}": "⎱⎰"}


class Box(NamedTuple):
    lines: Sequence[str]  # each fills the width
    width: int
    baseline: int = 0  # the line that is level with the text beside it

    @property
    def height(self) -> int:
        return len(self.lines)


def make_box(text: str) -> Box:
    return Box([text], measure_cells(text.translate(STRIP_MARKERS)))


def join_horizontally(boxes: Sequence[Box]) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    above = max((part.baseline for part in boxes), default=0)
    height = above + max((part.height - part.baseline for part in boxes), default=1)
    columns = []
    for part in boxes:
        blank, top = [" " * part.width], above - part.baseline
        columns.append([*blank * top, *part.lines, *blank * (height - top - part.height)])
    lines = list(map("".join, zip(*columns, strict=True))) or [""]
    return Box(lines, sum(part.width for part in boxes), above)


def pad_box(part: Box, width: int, align: str = "c") -> Box:
    padding = width - part.width
    left = {"l": 0, "c": (padding + 1) // 2, "r": padding}[align]
    lines = [" " * left + line + " " * (padding - left) for line in part.lines]
    return Box(lines, width, part.baseline)


def join_vertically(boxes: Sequence[Box | None], baseline_index: int, align: str = "c") -> Box:
    """Stack `boxes` from top to bottom. The baseline is that of `boxes[baseline_index]`."""
    width = max(part.width for part in boxes if part)
    lines: list[str] = []
    baseline = 0
    for index, part in enumerate(boxes):
        if part:
            baseline = len(lines) + part.baseline if index == baseline_index else baseline
            lines += pad_box(part, width, align).lines
    return Box(lines, width, baseline)


def center_baseline(part: Box) -> Box:
    return part._replace(baseline=(part.height - 1) // 2)


def make_bracket(symbol: str, height: int, baseline: int) -> Box:
    if height == 1 or symbol not in _TALL_BRACKETS:
        return make_box(symbol)
    top, fill, middle, bottom = tuple(_TALL_BRACKETS[symbol])
    if height == 2:
        return Box(list(_TWO_LINE_BRACKETS.get(symbol, top + bottom)), 1, baseline)
    lines = [top, *fill * (height - 2), bottom]
    lines[min(max(baseline, 1), height - 2)] = middle
    return Box(lines, 1, baseline)


def add_frame(part: Box) -> Box:
    edge = "─" * (part.width + 2)
    lines = [f"┌{edge}┐", *(f"│ {line} │" for line in part.lines), f"└{edge}┘"]
    return Box(lines, part.width + 4, part.baseline + 1)
