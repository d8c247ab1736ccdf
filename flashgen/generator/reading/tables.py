"""Rewrites the rows of a table of terms or formulas as a list of entries."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from flashgen.formats.markdown.commonmark import is_delimiter_row
from flashgen.generator.reading.masked_text import (
    INLINE,
    MATH,
    REFERENCE,
    RELATION,
    FormulaTable,
    Line,
    remove_emphasis,
)

_CELL_SEPARATOR = re.compile(r"(?<!\\)\|")
_DELIMITER_CHARACTERS = re.compile(r"[-|: ]+")
_TERM_HEADER = re.compile(
    r"(?i)(?:\w+ )?(?:term|concept|word|name|quantity|law|rule|property|theorem|identity"
    r"|distribution|symbol|notation)s?"
)
_DEFINITION_HEADER = re.compile(r"(?i)(?:\w+ )?(?:definition|meaning|statement)s?|what it means")
_DESCRIPTION_HEADER = re.compile(r"(?i)(?:description|explanation)s?")
_FORMULA_HEADER = re.compile(r"(?i)(?:\w+ )?(?:formula|equation|expression|identity)[se]?")
_NAME_WORD = rf"(?:[\w'’–/()-]|{INLINE})+"
_NAME = re.compile(rf"(?=.*[^\W\d_]{{3}}){_NAME_WORD}(?: {_NAME_WORD}){{0,5}}")
_MAX_COLUMN_COUNT = 5


class Row(NamedTuple):
    line: int
    cells: list[str]


def convert_markdown_tables(lines: list[Line], formulas: FormulaTable) -> list[Line]:
    """A table of any other kind can't be on a card, so it becomes a reference."""
    converted: list[Line] = []
    for has_pipes, group in groupby(lines, lambda it: it.role == "text" and "|" in it.text):
        rows = list(group)
        starts = (n for n in range(len(rows) - 1) if _is_delimiter(rows[n + 1].text))
        start = next(starts, None) if has_pipes else None
        converted += rows[:start]
        if start is not None:
            table = [Row(it.number, _split_cells(it.text)) for it in rows[start:]]
            entries = list(convert_table(table[0].cells, table[2:], formulas))
            converted += entries or [rows[start]._replace(text=REFERENCE)]
    return converted


def _is_delimiter(row: str) -> bool:
    return bool(_DELIMITER_CHARACTERS.fullmatch(row)) and is_delimiter_row(_split_cells(row))


def _split_cells(row: str) -> list[str]:
    cells = _CELL_SEPARATOR.split(row.strip().removeprefix("|").removesuffix("|"))
    return [cell.strip().replace("\\|", "|") for cell in cells]


def convert_table(
    header: Sequence[str], rows: Sequence[Row], formulas: FormulaTable
) -> Iterator[Line]:
    """Yield a list item for each row that has a named definition or only a formula."""
    titles = [remove_emphasis(it) for it in header]
    if not rows or not 2 <= len(titles) <= _MAX_COLUMN_COUNT:
        return
    table = [(row.cells + [""] * len(titles))[: len(titles)] for row in rows]
    indexes = _find_columns(titles, list(zip(*table, strict=True)), formulas)
    for row, cells in zip(rows, table, strict=True):
        filled = [it for it in cells if it]
        if indexes:
            name, body = remove_emphasis(cells[indexes[0]]), cells[indexes[1]]
            symbol = cells[0] if 0 not in indexes else ""
            if name and body:
                yield Line(row.line, f"- «{name}»: {_join_sides(symbol, body, formulas)}")
        elif len(filled) == 1 and _has_relation(filled[0], formulas):
            yield Line(row.line, f"- {filled[0]}")


def _find_columns(
    titles: Sequence[str], columns: Sequence[Sequence[str]], formulas: FormulaTable
) -> tuple[int, int] | None:
    """Return the indexes of the column of names and of the column that defines them."""
    is_glossary = _TERM_HEADER.fullmatch(titles[0]) or all(it[:1] == "«" for it in columns[0])
    name_indexes = [
        index
        for index, column in enumerate(columns[:2])
        if all(_NAME.fullmatch(remove_emphasis(it)) for it in column)
        and len(set(column)) == len(column)
    ]
    formula_indexes = [n for n, title in enumerate(titles) if _FORMULA_HEADER.fullmatch(title)]
    is_defined = _DEFINITION_HEADER.fullmatch(titles[1])
    if name_indexes == [1] and formula_indexes:
        return 1, formula_indexes[0]
    if is_defined or (is_glossary and _DESCRIPTION_HEADER.fullmatch(titles[1])):
        return 0, 1
    if (is_glossary or name_indexes[:1] == [0]) and any(formula_indexes):
        return 0, next(filter(None, formula_indexes))
    if len(titles) == 2 and len(name_indexes) == 1:
        index = 1 - name_indexes[0]
        if all(_has_relation(it, formulas) for it in columns[index]):
            return name_indexes[0], index
    return None


def _has_relation(cell: str, formulas: FormulaTable) -> bool:
    return bool(RELATION.search(re.sub(MATH, lambda it: formulas.get_tex(it[0]), cell)))


def _join_sides(symbol: str, body: str, formulas: FormulaTable) -> str:
    """Return the equation of a row that has its left side in a column of its own."""
    if not (re.fullmatch(INLINE, symbol) and re.match(INLINE, body)):
        return body
    left, right = formulas.get_tex(symbol), formulas.get_tex(body[0])
    if RELATION.search(re.sub(r"_\{[^{}]*\}", "", left + right)):
        return body
    return formulas.add_formula(f"{left} = {right}") + body[1:]
