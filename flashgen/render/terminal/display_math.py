"""Fits display math to a width: whole, or else by aligned row, wrapped, or in linear form."""

from collections.abc import Iterator

from flashgen.render.terminal.boxes import Box
from flashgen.render.terminal.layout import Layout, TooWideError
from flashgen.render.terminal.layout_tree import Grid, Kind, Row, get_visible_nodes
from flashgen.render.terminal.linear import join_cells, render_linear
from flashgen.render.terminal.markers import convert_to_runs
from flashgen.render.terminal.runs import MAX_PENALTY, Line, Run, wrap_runs
from flashgen.render.terminal.spacing import AT_FACTOR, Item, get_kind

_INDENT = "  "
_OPERATORS = (Kind.RELATION, Kind.BINARY)
_AFTER_OPERATOR = AT_FACTOR + 1  # the highest penalty


def render_lines(row: Row, width: int, *, color: bool) -> list[Line]:
    try:
        whole = Layout(width).render_row(row)
    except TooWideError:
        blocks = [
            block
            for step in _split_aligned_rows(row)
            for block in _wrap_row(*step, width, color=color)
            if block
        ]
    else:
        indent = _INDENT if whole.width + len(_INDENT) <= width else ""
        return _convert_box(whole, indent, color=color)
    lines: list[Line] = []
    for before, block in zip([[], *blocks], blocks, strict=False):
        lines += [[], *block] if before and len(before) + len(block) > 2 else block
    return lines


def _convert_box(part: Box, indent: str, *, color: bool) -> list[Line]:
    return [convert_to_runs(indent + line, color=color) for line in part.lines]


def _split_aligned_rows(row: Row) -> list[tuple[Row, bool]]:
    """Return each aligned row, and whether it continues the previous one."""
    for grid_index, grid in enumerate(row):
        if (
            isinstance(grid, Grid)
            and grid.form == "aligned"
            and len(get_visible_nodes(row[:grid_index])) == 0
        ):
            steps = [join_cells(cells, grid.alignments) for cells in grid.rows]
            marks = tuple(node for node in row[:grid_index] if get_kind(node) is Kind.MARKER)
            steps[-1] += row[grid_index + 1 :]
            return [
                (marks + step, index > 0 and len(cells) > 1 and not get_visible_nodes(cells[0]))
                for index, (step, cells) in enumerate(zip(steps, grid.rows, strict=True))
            ]
    return [(row, False)]


def _wrap_row(row: Row, continues: bool, width: int, *, color: bool) -> Iterator[list[Line]]:
    """Wrap `row` into blocks of lines, preferably before a relation."""
    continuation_prefix = _INDENT if width > 2 * len(_INDENT) else ""
    indent = continuation_prefix if continues else ""
    try:
        pieces = _split_segments(row, continues, width - len(continuation_prefix))
    except TooWideError:
        runs = convert_to_runs(indent + render_linear(row, continues=continues), color=color)
        yield from ([line] for line in wrap_runs(runs, width, continuation_prefix))
        return
    # Each piece is wrapped as a word of its width, whose style holds its index.
    placeholders = [Run(indent)]
    for index, (item, part) in enumerate(pieces):
        penalty = _AFTER_OPERATOR if item.penalty is None else item.penalty
        placeholders += (
            Run(item.gap),
            Run("#" * part.width, f"#{index}", penalty if index else MAX_PENALTY),
        )
    for number, line in enumerate(wrap_runs(placeholders, width, continuation_prefix)):
        if shown := [pieces[int(run.style[1:])] for run in line if run.style.startswith("#")]:
            yield _convert_box(
                Layout(width).join_items(shown),
                continuation_prefix if number else indent,
                color=color,
            )


def _split_segments(row: Row, continues: bool, width: int) -> list[tuple[Item, Box]]:
    """Return the segments of `row` between the possible line breaks."""
    groups: list[list[tuple[Item, Box]]] = []
    for item, part in Layout(width).render_items(row, continues=continues):
        if groups and item.penalty is None and groups[-1][-1][0].kind not in _OPERATORS:
            groups[-1].append((item, part))
        else:
            groups.append([(item, part)])
    return [(group[0][0], Layout(width).join_items(group)) for group in groups]
