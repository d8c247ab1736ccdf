"""Markdown tables whose header names a question and an answer: a card for each row."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from flashgen.formats.markdown.commonmark import is_delimiter_row
from flashgen.formats.markdown.document import Document, Segment
from flashgen.formats.markdown.fields import build_note, get_field_role
from flashgen.model.imported_note import ImportDiagnostic, ImportItem

# The bar of `[[Note|text]]` does not separate cells.
_BAR = re.compile(r"\[\[[^\[\]]*\]\]|\\.|(\|)")


class Table(NamedTuple):
    header: Segment
    names: list[str]
    rows: list[Segment]


def find_tables(document: Document) -> Iterator[Table]:
    """With --format, every table is included regardless of its header."""
    # Only the delimiter row is parsed, so that a header of another width still yields cards.
    for paragraph in document.iter_paragraphs() if "|" in document.masked else ():
        lines = list(document.iter_lines(paragraph.start, paragraph.end))
        for index, (header, row) in enumerate(pairwise(lines)):
            if "|" in row.masked and is_delimiter_row(_split_cells(document, row)):
                names = [name.strip("*_") for name in _split_cells(document, header)]
                rows = list(takewhile(lambda line: "|" in line.masked, lines[index + 2 :]))
                roles = set(map(get_field_role, names))
                if rows and (document.is_format_forced or {"question", "answer"} <= roles):
                    yield Table(header, names, rows)
                break


def read_notes(document: Document) -> Iterator[ImportItem]:
    for header, names, rows in find_tables(document):
        document.consume_range(header.start, rows[-1].end)
        for row in rows:
            line, cells = document.get_line_number(row.start), _split_cells(document, row)
            if any(cells[len(names) :]):
                sizes = f"this row has {len(cells)} cells, and the table {len(names)} columns"
                yield ImportDiagnostic(line, f"{sizes}. Write a bar within a cell as `\\|`")
            elif any(cells):
                note = build_note(line, list(zip(names, cells, strict=False)))
                yield note._replace(tags=document.get_section_tags(row.start) + note.tags)


def _split_cells(document: Document, row: Segment) -> list[str]:
    text = document.get_text(row)
    bars = [bar.start() for bar in _BAR.finditer(row.masked) if bar[1]]
    cells = [text[left + 1 : right].strip() for left, right in pairwise([-1, *bars, len(text)])]
    return cells[not cells[0] : len(cells) - (not cells[-1])]
