"""Dataview's `key:: value` fields, which have the same syntax as one-line cards."""

import re
from itertools import groupby

from flashgen.formats.markdown.document import CARD_COMMENT, Document, Segment

SKIP_MESSAGE = "this looks like a Dataview field. If it is a card, put a space before its `::`"

_FIELD = re.compile(r"[ \t>]*+(?:[-*+] )?\**[^\W\d_][\w/-]*+(?: [\w/-]++){0,2}\**::(?:[ \t].*)?")
_COMMON_KEY = re.compile(
    r"(?i)(?:date |last )?(?:alias|author|categor(?:y|ie)|class|completed|course|created|date|deck"
    r"|due|genre|lecture|link|modified|moc|next|parent|prev|previous|priority|project|published"
    r"|rating|reference|related|reviewed|see also|source|status|subject|tag|title|topic|type|up"
    r"|updated|url|week)s?"
)
_COMMON_VALUE = re.compile(
    r"(?:(?:\[\[[^\[\]]+\]\]|#\w\S*|https?://\S+|\d{4}-\d\d-\d\d.*)[, ]*+)++"
)


def find_field_offsets(document: Document) -> set[int]:
    """Return the offsets of the lines that are more likely fields than cards.

    These are consecutive lines that mostly have common keys or values, or a minority of
    lower-case keys in a file whose cards use other spacing around `::`.
    """
    lines = [line for line in document.nonblank_lines if "::" in line.masked]
    candidates = [line for line in lines if has_field_syntax(document, line)]
    is_minority = 2 * len(candidates) < len(lines)
    starts = {line.start for line in candidates if is_minority and _get_key(line).islower()}
    numbered = enumerate(candidates)
    for _, group in groupby(numbered, lambda it: document.get_line_number(it[1].start) - it[0]):
        block = [line for _, line in group]
        if 2 * sum(map(_is_common_field, block)) >= len(block):
            starts.update(line.start for line in block)
    return starts


def has_field_syntax(document: Document, line: Segment) -> bool:
    """A line with a plugin's schedule or id is always a card."""
    return bool(_FIELD.fullmatch(line.masked)) and not (
        CARD_COMMENT.search(line.masked) or CARD_COMMENT.match(document.masked, line.end + 1)
    )


def _get_key(line: Segment) -> str:
    return line.masked.partition("::")[0].strip(" \t>-+*")


def _is_common_field(line: Segment) -> bool:
    value = line.masked.partition("::")[2].strip()
    return bool(_COMMON_KEY.fullmatch(_get_key(line)) or _COMMON_VALUE.fullmatch(value))
