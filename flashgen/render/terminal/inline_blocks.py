"""Formulas of several lines, such as matrices, inside a paragraph that is wrapped."""

from collections.abc import Iterator
from typing import NamedTuple

from flashgen.render.terminal.runs import Line, Run, measure_line

_INDEX_PREFIX = "#"


class InlineBlock(NamedTuple):
    lines: list[Line]  # all of one width
    baseline: int  # the index of the line that is level with the surrounding text


class InlineBlocks:
    """A block is wrapped as a placeholder word of its width, whose style holds its index."""

    def __init__(self) -> None:
        self._blocks: list[InlineBlock] = []

    def add_block(self, block: InlineBlock) -> Run:
        """Store `block` and return its placeholder."""
        self._blocks.append(block)
        return Run("#" * measure_line(block.lines[0]), f"{_INDEX_PREFIX}{len(self._blocks) - 1}")

    def expand_lines(self, lines: list[Line]) -> Iterator[Line]:
        """Replace the placeholders. A blank line separates blocks that would otherwise touch."""
        was_tall = False
        for line in lines:
            is_tall = any(_INDEX_PREFIX in run.style for run in line)
            if is_tall and was_tall:
                yield []
            yield from self._expand_line(line) if is_tall else [line]
            was_tall = is_tall

    def _expand_line(self, line: Line) -> Iterator[Line]:
        blocks = list(map(self._get_block, line))
        top = max(block.baseline for block in blocks)
        bottom = max(len(block.lines) - block.baseline for block in blocks)
        for level in range(-top, bottom):
            runs: Line = []
            for lines, baseline in blocks:
                index = baseline + level
                runs += (
                    lines[index] if 0 <= index < len(lines) else [Run(" " * measure_line(lines[0]))]
                )
            yield runs

    def _get_block(self, run: Run) -> InlineBlock:
        inherited_style, prefix, index = run.style.partition(_INDEX_PREFIX)
        if not prefix:
            return InlineBlock([[run]], 0)
        lines, baseline = self._blocks[int(index)]
        styled_lines = [
            [Run(text, (inherited_style + style).rstrip(";")) for text, style, _ in line]
            for line in lines
        ]
        return InlineBlock(styled_lines, baseline)
