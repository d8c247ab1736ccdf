"""Rewrites fractions and superscripts that span several lines, and removes drawings."""

import re
from collections.abc import Iterator
from itertools import groupby

from flashgen.generator.reading.masked_text import Line

_BAR = re.compile(r"(?<![-+|<])-{3,}(?![-+|>])")
_DRAWING = re.compile(
    r"[-=~]{4}|_{3}|\+-+\+|[─│┌└]|^ *[|/\\^](?: |$)|^ *\|\S*\|$|\|  .*\||^ {8,}\S{1,3}$|"
    r"(?:\S {4,}\S.*){2}"
)
_UNDERBRACE = re.compile(r"\s*(?:\\_+/\s*)+")
_SUPERSCRIPT = re.compile(r" +(?:T|-?\d)")
_BOX_ROW = re.compile(r"\| ([^|]{20,}) \|")
_WORDS = re.compile(r"(?<![^\W\d_])[^\W\d_]{2,}+(?:[ ,]++[^\W\d_]++){3}")


def linearize_drawings(lines: list[Line]) -> list[Line]:
    paragraphs = groupby(lines, lambda line: line.role == "text" and bool(line.text.strip()))
    return [
        line
        for is_text, group in paragraphs
        for line in (_linearize_paragraph(list(group)) if is_text else group)
    ]


def _linearize_paragraph(lines: list[Line]) -> Iterator[Line]:
    rows = ["", *(line.text for line in lines), ""]
    formula_indexes = set()
    for index in range(1, len(rows) - 1):
        if _UNDERBRACE.fullmatch(rows[index]):
            rows[index] = rows[index + 1] = ""
        elif _merge_fractions(rows, index):
            formula_indexes.add(index)
        elif _SUPERSCRIPT.fullmatch(rows[index]):
            _merge_superscript(rows, index)
    is_drawing = any(_DRAWING.search(row) and not _WORDS.search(row) for row in rows)
    for index, line in enumerate(lines, 1):
        row = rows[index]
        if index in formula_indexes:
            yield line._replace(text=re.sub(r"^ *[|/\\]? {3,}", "", row))
        elif box := _BOX_ROW.fullmatch(row):
            yield line._replace(text=box[1])
        elif row.strip() and (not is_drawing or (_WORDS.search(row) and "|  " not in row)):
            yield line._replace(text=re.sub(r"~{4,}", "", row))


def _merge_fractions(rows: list[str], index: int) -> bool:
    """Replace each bar in `rows[index]` that has text above and below it. Return True if any."""
    has_fraction = False
    for bar in reversed([*_BAR.finditer(rows[index])]):
        start, end = bar.span()
        neighbors = [rows[index + offset].ljust(end + 1) for offset in (-1, 1)]
        operands = [row[start:end].strip() for row in neighbors]
        is_cut = any((row[start - 1 : start] + row[end]).strip() for row in neighbors)
        if is_cut or not all(re.search(r"\w", it) and not _WORDS.search(it) for it in operands):
            continue
        for offset, row in zip((-1, 1), neighbors, strict=True):
            rows[index + offset] = (row[:start] + " " * len(bar[0]) + row[end:]).rstrip()
        rows[index] = "{}(({})/({})){}".format(rows[index][:start], *operands, rows[index][end:])
        has_fraction = True
    return has_fraction


def _merge_superscript(rows: list[str], index: int) -> None:
    script = rows[index].strip()
    column, below = len(rows[index]) - len(script), rows[index + 1]
    if below[column - 1 : column].strip() and not below[column : column + 1].strip():
        rows[index : index + 2] = "", f"{below[:column]}^{script}{below[column + len(script) :]}"
