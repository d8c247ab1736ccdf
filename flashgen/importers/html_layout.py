"""The layout of HTML table cells, and the labels of list items."""

import re
from string import ascii_lowercase

from flashgen.core.html_tree import Element

_EMPTY_CELL = Element("td", {}, [])
_MAX_COLUMN_SPAN = 50
_LIST_STYLE = re.compile(r"list-style(?:-type)?: *(lower|upper)-(alpha|latin|roman)")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def build_cell_grid(table: Element) -> list[list[Element]]:
    """Return the rows. Markdown has no merged cells, so empty cells fill each span."""
    rows = table.find_elements("tr")
    covered_until: dict[int, int] = {}  # by column, the first row that is free again
    grid: list[list[Element]] = [[] for _ in rows]
    for index, (row, cells) in enumerate(zip(rows, grid, strict=True)):
        for cell in row.find_elements("td", "th"):
            while covered_until.get(len(cells), 0) > index:
                cells.append(_EMPTY_CELL)
            width = min(_get_integer_attribute(cell, "colspan") or 1, _MAX_COLUMN_SPAN)
            height = _get_integer_attribute(cell, "rowspan") or len(rows)  # 0 spans all rows
            end_row = index + height
            covered_until |= dict.fromkeys(range(len(cells), len(cells) + width), end_row)
            cells += [cell, *[_EMPTY_CELL] * (width - 1)]
    return grid


def get_list_start(ordered_list: Element) -> int:
    return _get_integer_attribute(ordered_list, "start")


def get_list_type(element: Element) -> str:
    """Return the `type` of an alphabetic or Roman list (`a`, `A`, `i`, `I`), or an empty string."""
    kind = element.attributes.get("type", "")
    if style := _LIST_STYLE.search(element.attributes.get("style", "")):
        kind = "i" if style[2] == "roman" else "a"
        kind = kind.upper() if style[1] == "upper" else kind
    return kind if element.tag == "ol" and kind in ("a", "A", "i", "I") else ""


def format_item_label(number: int, kind: str) -> str:
    """Numbers past `z` and `xxxix` are written in digits."""
    label = str(number)
    if kind.lower() == "a" and 0 < number <= len(ascii_lowercase):
        label = ascii_lowercase[number - 1]
    elif kind.lower() == "i" and 0 < number < 40:
        label = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
    return label.upper() if kind.isupper() else label


def _get_integer_attribute(element: Element, attribute: str) -> int:
    text = element.attributes.get(attribute, "").strip()
    return int(text) if re.fullmatch("[0-9]{1,8}", text) else 1
