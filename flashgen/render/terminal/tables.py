"""Renders a Markdown table in columns, or as a list of records if it is too wide."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from flashgen.render.terminal.runs import DIM, Line, Run, measure_line, wrap_runs

_GAP = "  "
_MIN_WRAPPED_WIDTH = 10


class Table(NamedTuple):
    alignments: Sequence[str]
    rows: list[list[Line]]  # the heading first


def render_table(table: Table, width: int, rule: str) -> Iterator[Line]:
    """`rule` is the character that underlines the heading."""
    alignments, rows = table
    natural_widths = [
        max(measure_line(line) for cell in column for line in wrap_runs(cell, width))
        for column in zip(*rows, strict=True)
    ]
    available_width = width - len(_GAP) * (len(natural_widths) - 1)
    for max_width in range(width, _MIN_WRAPPED_WIDTH - 1, -1):
        widths = [min(column, max_width) for column in natural_widths]
        if sum(widths) <= available_width:
            return _render_columns(
                rows, alignments, widths, rule, has_blank_lines=widths != natural_widths
            )
    return _render_records(rows, width)


def _render_columns(
    rows: Sequence[Sequence[Line]],
    alignments: Sequence[str],
    widths: Sequence[int],
    rule: str,
    *,
    has_blank_lines: bool,
) -> Iterator[Line]:
    for index, row in enumerate(rows):
        if index == 1:
            yield [Run(_GAP.join(rule * width for width in widths), DIM)]
        elif index and has_blank_lines:
            yield []
        for pieces in zip_longest(*map(wrap_runs, row, widths)):
            line: Line = []
            for piece, width, align in zip(pieces, widths, alignments, strict=True):
                padding = width - measure_line(piece or ())
                left = {"Right": padding, "Center": padding // 2}.get(align, 0)
                line += [Run(" " * left), *(piece or ()), Run(" " * (padding - left) + _GAP)]
            yield line


def _render_records(rows: Sequence[Sequence[Line]], width: int) -> Iterator[Line]:
    headings, *records = rows
    if not records:
        for heading in headings:
            yield from wrap_runs(heading, width)
    for index, record in enumerate(records):
        if index:
            yield []
        for heading, cell in zip(headings, record, strict=True):
            value = [run._replace(penalty=0) for run in cell[:1]] + cell[1:]
            yield from wrap_runs([*heading, Run(": "), *value] if heading else value, width, "  ")
