"""Minimal backslash escaping, so that a card renders text literally."""

import re
from itertools import pairwise

from flashgen.render.markdown import INLINE_TAGS

# `\x01` starts a placeholder for converted Markdown.
_MARKUP_CHARACTER = re.compile(
    rf"\\(?=[!-/:-@\[-`{{-~\x01]| *\n|\s*\Z)|`|~(?=~)|&(?=[a-zA-Z][a-zA-Z0-9]*;)|!(?=\[)"
    rf"|(?<=\[sound):|(?i:(?<=\]\(http)|(?<=\]\(https)|(?<=\]\(mailto)):"
    rf"|<(?=(?i:/?(?:{'|'.join(INLINE_TAGS)}) ?/?>|https?:|mailto:))"
    r"|(?<![^\W_])_(?=_{0,300}+(?:\S| *\n)[\s\S]{0,300}_)"
)
_ASTERISK = re.compile(r"(?<! )\*|\*(?! )")
# A card shows the asterisk of `2*x` as typed, unless it could end italics.
_ASTERISK_OUTSIDE_PRODUCT = re.compile(rf"(?!(?<=[0-9A-Za-z])\*[0-9A-Za-z])(?:{_ASTERISK.pattern})")
_LINE_START = re.compile(r"(?m)^(?=#+ |>|(?:[-=_] *){3,}$|[ :]*[-|][-:| ]*\|[-:| ]*$)")
_ITEM_START = re.compile(r"(?m)^(?:(\d{1,9})[.)]|[-+*]) ")


def escape_markup(text: str) -> str:
    return _MARKUP_CHARACTER.sub(r"\\\g<0>", text)


def escape_asterisks(text: str, *, has_italics: bool = False) -> str:
    return (_ASTERISK if has_italics else _ASTERISK_OUTSIDE_PRODUCT).sub(r"\\*", text)


def escape_line_starts(text: str) -> str:
    """Several items are kept as a list, unless rendering would renumber them."""
    text = _LINE_START.sub(r"\\", text)
    items = _ITEM_START.findall(text)
    numbers = [int(number) for number in items if number]
    is_sequential = all(number in (1, previous + 1) for previous, number in pairwise(numbers))
    return text if len(items) != 1 and is_sequential else _ITEM_START.sub(_escape_list_marker, text)


def _escape_list_marker(item: re.Match[str]) -> str:
    r"""`\)` would close a formula, so `1)` gets a no-break space instead."""
    number, marker = item[1] or "", item[0][-2]
    return f"{number})\xa0" if marker == ")" else f"{number}\\{marker} "
