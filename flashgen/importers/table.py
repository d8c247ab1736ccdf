"""CSV and TSV, as spreadsheets and Anki save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from flashgen.core import limits
from flashgen.core.errors import FlashgenError
from flashgen.formats.markdown.commonmark import is_delimiter_row
from flashgen.formats.markdown.fields import build_note, get_field_role, is_metadata_field
from flashgen.importers.html_embeds import find_losses
from flashgen.importers.html_text import convert_to_markdown
from flashgen.importers.notes import ImportOptions
from flashgen.importers.plain_text import convert_plain_text
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportItem,
    format_excerpt,
    make_guess_notice,
    make_notice,
)

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "colon": ":", "space": " "}
HTML_MARKUP = re.compile(
    r"(?i)<(?:br ?/?>|img [^<>]*src=|/(?:b|i|u|p|div|span|em|strong|sub|sup|li|td|a|font|code)>)"
    r"|</anki-mathjax>|&(?:nbsp|lt|gt|amp|quot);"
)

_COMMON_SEPARATORS = ",;\t|"
_SETTING = re.compile(
    r"""(?i)"?#(separator|html|tags|columns|notetype|deck|if matches|match scope"""
    r"|(?:notetype|deck|tags|guid) column):(.*)|\"?(sep)=(.)"
)
_LANGUAGES = re.compile(
    r"(?i)english|german|french|spanish|italian|portuguese|dutch|russian|chinese|japanese|korean"
    r"|arabic|latin|deutsch|englisch|français|anglais|español|inglés"
)
# A quoted cell, a formula, an HTML tag or an entity, none of which contains a separator.
_OPAQUE_TEXT = re.compile(
    r'(?<![^,;\t|\n ])"(?:[^"]|"")*+"(?![^,;\t|\n])|\$[^$\n\t"]*[\\^_][^$\n\t"]*\$'
    r"|<[a-z]+ [^<>=\n\t]*=[^<>\n\t]*>|&(?:nbsp|lt|gt|amp|quot|#\w+);"
)
# Separators that are more likely text: before a space, inside a number, or in brackets.
_PUNCTUATION = re.compile(r"[,;|] |(?<=\d),(?=\d)|[(\[{][^()\[\]{}]*[)\]}]")
_BOOLEANS = {"true": True, "false": False}
_MAX_HEADER_ROW = 10
_SAMPLE_LINE_COUNT = 100


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def nonempty_cells(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    @property
    def number(self) -> str:
        """The first cell, as a row number."""
        return self.cells[0].strip().removesuffix(".")

    @property
    def last_column(self) -> int:
        return max((index for index, cell in enumerate(self.cells) if cell.strip()), default=0)


def is_table(text: str) -> bool:
    """Detect a table in a file whose suffix does not identify it."""
    lines = text.split("\n", _SAMPLE_LINE_COUNT)[:_SAMPLE_LINE_COUNT]
    if _SETTING.match(lines[0]):
        return True
    for separator in _COMMON_SEPARATORS:
        rows = list(_parse_rows(lines, 0, separator))
        if any(_is_known_header(row) for row in rows[:_MAX_HEADER_ROW]):
            return True
        widths = Counter(len(row.cells) for row in rows if row.nonempty_cells[1:] and row.cells[0])
        is_prose = separator != "\t" and f"{separator} " in next(
            (line for line in lines if separator in line), ""
        )
        if not is_prose and 5 * max(widths.values(), default=0) >= 4 * len(rows) > 0:
            return True
    return False


def parse_table(path: Path, text: str, options: ImportOptions) -> Iterator[ImportItem]:
    lines = text.split("\n")
    settings, first = _parse_settings(lines)
    separator_name = options.separator or settings.get("separator") or settings.get("sep")
    separator = _parse_separator(separator_name) if separator_name else None
    separator = separator or _detect_separator(path, lines[first:])
    columns_setting = {"columns": settings.get("columns", "")}
    settings = {key: it.strip(f'{separator}" ') for key, it in settings.items()} | columns_setting
    rows = list(_parse_rows(lines, first, separator))
    if separator == "|":
        rows = [row for row in rows if not is_delimiter_row(row.nonempty_cells)]
    used_columns = {index for row in rows for index, cell in enumerate(row.cells) if cell.strip()}
    may_have_header = options.header or not settings["columns"]
    header = (
        _find_header(rows, options.header, has_settings=bool(first)) if may_have_header else None
    )
    if header:
        for row in rows[: rows.index(header)]:
            excerpt = format_excerpt(" ".join(row.nonempty_cells))
            yield ImportDiagnostic(row.line, f"{excerpt} is above the header")
        rows = rows[rows.index(header) + 1 :]
    is_guess = options.header or (options.header is None and not first)
    if rows and is_guess and not (header and _is_known_header(header)):
        yield _make_header_notice(
            header, next((row for row in rows if row.nonempty_cells[1:]), rows[0])
        )
    names_row = next(_parse_rows([settings["columns"]], 0, separator), header)
    names = _apply_column_settings(names_row.cells if names_row else [], settings)
    is_html = (
        _BOOLEANS.get(settings.get("html", "").lower()) if options.html is None else options.html
    )
    if is_html is None and (tag := HTML_MARKUP.search(text)):
        message = f"`{tag[0]}` was read as text. If the cells are HTML: --html"
        yield make_guess_notice(text.count("\n", 0, tag.start()) + 1, message)
    # A stray separator only ever adds cells, so the narrowest row has the table's width.
    min_width = min((len(row.cells) for row in rows if row.nonempty_cells[1:]), default=0)
    width = len(header.cells) if header else max(min_width, len(names))
    is_numbered = not (names and get_field_role(names[0])) and _has_row_numbers(rows)
    if is_numbered and "question" not in map(get_field_role, names):
        effect = "goes into `extra`" if names and names[0] else "is left out"
        message = f"the first column counts the rows, so it {effect} and the second is the question"
        yield make_notice(rows[0].line, f"{message}. To use the first, name it `Question`")
    for row in rows:
        if header and row.nonempty_cells == header.nonempty_cells:
            yield ImportDiagnostic(row.line, "this row repeats the header")
            continue
        if any(cell.strip() for cell in row.cells[width:]) and width:
            message = f"this row has {len(row.cells)} cells, and the table {width} columns"
            remedy = f"Put a cell that holds “{separator}” in quotes"
            if header:
                yield ImportDiagnostic(row.line, f"{message}. {remedy}")
                continue
            yield make_notice(row.line, f"{message}, so the rest went into `extra`. {remedy}")
        columns = enumerate(zip_longest(names, row.cells, fillvalue=""))
        fields = [field for index, field in columns if index in used_columns or field[0]]
        if is_numbered:  # with a name, such as `Rank`, the number is worth keeping in `extra`
            fields = fields[1:] + fields[:1] * bool(fields[0][0])
        if is_html and (losses := find_losses("".join(row.cells))):
            yield make_notice(row.line, f"this row {losses}")
        yield _convert_row(row.line, fields, settings, is_html=bool(is_html))


def _has_row_numbers(rows: list[_Row]) -> bool:
    """Return True if the first column counts from 0 or 1 and two more columns follow."""
    numbers = [row.number for row in rows]
    start = int(numbers[:1] != ["0"])
    counts = all(number == str(expected) for expected, number in enumerate(numbers, start))
    return counts and len(rows) > 1 and mode(len(row.nonempty_cells) for row in rows) > 2


def _convert_row(
    line: int, fields: list[tuple[str, str]], settings: dict[str, str], *, is_html: bool
) -> ImportItem:
    def convert_cell(name: str, cell: str) -> str:
        if is_metadata_field(name):
            return cell
        return convert_to_markdown(cell) if is_html else convert_plain_text(cell)

    cells = [(name.strip(), convert_cell(name, cell)) for name, cell in fields]
    note = build_note(line, cells, settings.get("notetype", ""))
    guid = next((cell for name, cell in fields if name.strip().casefold() == "guid"), "")
    return note._replace(
        deck=note.deck or settings.get("deck", ""),
        tags=(*settings.get("tags", "").split(), *note.tags),
        origin=guid and f"anki {guid}",
    )


def _parse_settings(lines: list[str]) -> tuple[dict[str, str], int]:
    """Return Anki's `#key:value` lines and Excel's `sep=`, and the index of the next line."""
    settings: dict[str, str] = {}
    end_index = 0
    for index, line in enumerate(lines):
        if match := _SETTING.match(line):
            settings[(match[1] or match[3]).lower()] = match[2] or match[4] or ""
            end_index = index + 1
        elif line.strip() and not line.startswith("#"):
            break
    return settings, end_index


def _parse_separator(name: str) -> str:
    word = re.sub("[^a-z]", "", name.lower().replace("\\t", "tab"))
    separator = SEPARATORS.get(word) if word else (name.strip(" ") or name)[0]
    if not separator or separator == '"':
        raise FlashgenError(f"`{name}` is not a separator. Use one of {', '.join(SEPARATORS)}")
    return separator


def _detect_separator(path: Path, lines: list[str]) -> str:
    """Return the best-scoring separator. A tie is an error.

    `csv.Sniffer` resolves a tie silently in favour of the comma, which splits decimal numbers.
    """
    lines = [line[:2000] for line in islice(filter(str.strip, lines), _SAMPLE_LINE_COUNT)]
    sample = _OPAQUE_TEXT.sub("x", "\n".join(lines))
    has_other_separator = re.search("[,;|]", _PUNCTUATION.sub("", sample))
    if path.suffix.lower() == ".tsv" and ("\t" in sample or not has_other_separator):
        return "\t"
    scores = {it: _score_separator(it, lines, sample) for it in _COMMON_SEPARATORS if it in sample}
    best = [separator for separator in scores if scores[separator] == max(scores.values())]
    if len(best) > 1:
        raise FlashgenError(
            "can't tell what separates the columns. Name it, as in `--separator tab`"
        )
    return best[0] if best else ","


def _score_separator(separator: str, lines: list[str], sample: str) -> tuple[int, ...]:
    """Return the evidence for `separator`, strongest first."""
    rows = sample.split("\n")
    rows = rows[1:] if len(rows) > 2 and separator in "".join(rows[1:]) else rows  # maybe a title
    counts = Counter(row.count(separator) for row in rows if separator in row)
    return (
        any(map(_is_known_header, _parse_rows(lines[:_MAX_HEADER_ROW], 0, separator))),
        counts.total(),
        separator == "\t",
        sum(separator in _PUNCTUATION.sub("", row) for row in rows),
        max(counts.values()),
    )


def _parse_rows(lines: list[str], index: int, separator: str) -> Iterator[_Row]:
    """Yield the non-empty rows. Quotes that are not valid CSV are kept as text."""
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    while index < len(lines):
        first = index
        remaining_lines = (lines[line_index] + "\n" for line_index in range(first, len(lines)))
        reader = csv.reader(
            remaining_lines, delimiter=separator, strict=True, skipinitialspace=separator != " "
        )
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield _Row(index + 1, cells)
                index = first + reader.line_num
        except csv.Error:
            yield _Row(index + 1, lines[index].split(separator))
            index += 1


def _find_header(rows: list[_Row], has_header: bool | None, *, has_settings: bool) -> _Row | None:
    top = rows[:_MAX_HEADER_ROW]
    known_header = next(filter(_is_known_header, top), None)
    if has_header is False or known_header:
        return None if has_header is False else known_header
    candidates = [row for row in top if row.nonempty_cells[1:]]
    if has_header and candidates:
        # A title may fill two cells, as with a date beside it, but seldom reaches the last column.
        usual_last_column = mode(row.last_column for row in rows if row.nonempty_cells[1:])
        return next((row for row in candidates if row.last_column >= usual_last_column), None)
    if not candidates or has_settings:
        return None
    first = candidates[0]
    if not first.number.isdecimal() and _has_row_numbers(rows[rows.index(first) + 1 :]):
        return first
    names = [cell.strip() for cell in first.nonempty_cells]
    has_role = any(
        len(name) > 2 and get_field_role(name) in ("question", "answer") for name in names
    )
    is_short = all(len(name) < 25 and "?" not in name for name in names)
    return first if is_short and (has_role or all(map(_LANGUAGES.fullmatch, names[:2]))) else None


def _is_known_header(row: _Row) -> bool:
    roles = {get_field_role(cell) for cell in row.cells if len(cell) < 25}
    return "question" in roles and not roles.isdisjoint({"answer", "extra", "tags"})


def _make_header_notice(header: _Row | None, first: _Row) -> ImportDiagnostic:
    if header:
        names = format_excerpt(", ".join(header.nonempty_cells))
        message = f"{names} was read as the header. If it is a card: --no-header"
        return make_guess_notice(header.line, message)
    message = "this row was read as a card. If it names the columns: --header"
    return make_guess_notice(first.line, message)


def _apply_column_settings(names: list[str], settings: dict[str, str]) -> list[str]:
    names = list(names)
    for name in ("guid", "notetype", "deck", "tags"):
        number = settings.get(f"{name} column", "")
        if re.fullmatch("[1-9][0-9]{0,2}", number):
            names += [""] * (int(number) - len(names))
            names[int(number) - 1] = name
    return names
