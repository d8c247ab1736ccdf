"""Converts plain text to Markdown that renders the same. Formulas, clozes and sounds are kept."""

import re
from collections.abc import Iterator

from flashgen.core.strings import replace_placeholders
from flashgen.formats.markdown.html_math import convert_legacy_delimiters
from flashgen.formats.markdown.normalization import insert_hard_breaks
from flashgen.importers.escapes import escape_asterisks, escape_line_starts, escape_markup
from flashgen.model.spans import contains_tex, find_spans

_PLACEHOLDER = "\x01"
_SOUND = re.compile(r"(\[sound:[^\[\]<>\n]+\])")
# False formulas: a shell's `$HOME/$USER`, and a spreadsheet's `$A$1`.
_VARIABLES = re.compile(
    r"\$(?:(?:[A-Za-z]\w|\{)[^$\\^]*[-+*/=:;,.(&|]\$[A-Za-z{(_]|[A-Z_]{2,}\$[A-Z]|[A-Z]{1,3}\$\d)"
)
_INDENTATION = re.compile(r"(?m)^[ \t]+(?=\S)")

# Bold, code, a link, a heading, a table, a sublist, a tag, a comment or an escaped dollar sign.
_MARKDOWN = re.compile(
    r"(?m)(?<!\w)\*\*\w[^*\n]*\*\*|`[^`\n]+`|```|\]\(|\[\[|^#+ |-:? ?\||^[ \t]++(?:[-*+]|\d+\.) "
    r"|</[a-z-]+>|<(?:br|img|!--)|\\\$"
)


def has_markdown(text: str) -> bool:
    """Return True if `text` has markup that is unlikely by accident, unlike `__init__`."""
    return bool(_MARKDOWN.search(_extract_literals(text)[0]))


def convert_plain_text(text: str) -> str:
    prose, literals = _extract_literals(convert_legacy_delimiters(text.strip()))
    # Beside TeX, `$$` opens a formula that lacks its end, and the check should say so.
    has_lone_dollars = "$$" in prose and not contains_tex(prose)
    prose = escape_markup(
        _INDENTATION.sub(lambda indentation: "\xa0" * len(indentation[0].expandtabs(4)), prose)
    )
    if prose.count("*") > 1:
        prose = escape_asterisks(prose)
    prose = escape_line_starts(prose)
    markdown = insert_hard_breaks(replace_placeholders(prose, _PLACEHOLDER, literals))
    # With its backticks escaped, what was code may hold dollar signs that pair up.
    has_paired_dollars = "$" in prose and (
        _VARIABLES.search(prose) or _extract_literals(markdown)[1] != literals
    )
    if has_lone_dollars or has_paired_dollars:
        return insert_hard_breaks(
            replace_placeholders(prose.replace("$", "\\$"), _PLACEHOLDER, literals)
        )
    return markdown


def _extract_literals(text: str) -> tuple[str, list[str]]:
    """Return `text` with a placeholder for each formula and sound, and the replaced strings."""
    pieces = list(_split_at_literals(text))
    return _PLACEHOLDER.join(pieces[::2]), pieces[1::2]


def _split_at_literals(text: str) -> Iterator[str]:
    position = 0
    for span in find_spans(text):
        if span.kind in ("inline", "display") and not _VARIABLES.match(text, span.start):
            yield from (*_SOUND.split(text[position : span.start]), text[span.start : span.end])
            position = span.end
    yield from _SOUND.split(text[position:])
