"""Applying an edit of a card's text to the HTML that Anki exported, keeping its formatting.

This is a three-way merge. `base` and `edited` are our own renderings of the text before and after
the edit, and `original` is Anki's HTML, from which the text before the edit was converted.
"""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape
from typing import NamedTuple
from unicodedata import normalize

from flashgen.core.diff import find_hunks
from flashgen.core.html_tree import find_hidden_spans
from flashgen.core.strings import splice

_TOKEN = re.compile(
    r"(?P<embed><(?:img|svg|script|iframe|object|embed|canvas|math|audio|video)\b[^<>]*>"
    r"|\[sound:[^\[\]]*\])"
    r"|(?P<space>(?:\s|&nbsp;)+)"
    r"|(?P<line_break><br\s*/?>)"
    r"|(?P<tag></?[a-z][^<>]*>)"
    r"|(?P<delimiter>\\[()\[\]]|\[/?(?:\$\$?|latex)\]|\$|\{\{c[\d,]+::)"
    r"|&#?\w+;|\\[a-z]+|\\.|\d+|[^\W\d_]+|.",
    re.IGNORECASE | re.DOTALL,
)
_SOURCE_ATTRIBUTE = re.compile(r"""\ssrc=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
# A tag with attributes, other than a link's or a list's, holds formatting that Markdown lacks.
_FORMATTING_TAG = re.compile(
    r"(?i)<(?!a\b)\w+\s[^<>]*?\b(?:style|class|color|face|size|width)=[^<>]*>"
)


class _Token(NamedTuple):
    kind: str | None  # the name of a group in `_TOKEN`, or None for text
    text: str
    key: str  # equal for all spellings
    start: int
    end: int


def merge_html(original: str, base: str, edited: str) -> str | None:
    """Return `original` with the edit, or None if that would lose content that `base` lacks."""
    old_tokens, base_tokens, new_tokens = map(_tokenize_html, (original, base, edited))
    old_content, base_content, new_content = map(
        _get_content, (old_tokens, base_tokens, new_tokens)
    )
    if old_content == new_content != base_content:  # Anki has this edit already
        return original
    old_counts, base_counts, new_counts = map(Counter, (old_content, base_content, new_content))
    # If Anki has part of the edit already, a patch would insert that part a second time.
    if not (old_counts - base_counts) & (new_counts - base_counts):
        patched = _patch_tokens(original, old_tokens, base_tokens, new_tokens)
        if patched is not None:
            return patched
    return edited if old_counts <= base_counts | new_counts else None


def has_lost_formatting(original: str, merged: str) -> bool:
    return not set(_FORMATTING_TAG.findall(original)) <= set(_FORMATTING_TAG.findall(merged))


def _patch_tokens(
    original: str,
    old_tokens: list[_Token],
    base_tokens: list[_Token],
    new_tokens: list[_Token],
) -> str | None:
    """Return None if the edit changes the markup, or text that `original` lacks."""
    counterparts = _align_tokens(base_tokens, old_tokens)
    edits = []
    for hunk in find_hunks([it.text for it in base_tokens], [it.text for it in new_tokens]):
        inserted = new_tokens[hunk.new_start : hunk.new_end]
        removed = base_tokens[hunk.start : hunk.end]
        if _has_open_markup(inserted) or any(it.kind == "tag" for it in removed):
            return None
        text = "".join(token.text for token in inserted)
        indexes = [counterparts.get(index) for index in range(hunk.start, hunk.end)]
        targets = [old_tokens[index] for index in indexes if index is not None]
        if len(targets) < len(removed):
            return None
        if targets:  # the tags between them stay
            edits += [(it.start, it.end, "" if n else text) for n, it in enumerate(targets)]
        elif (index := counterparts.get(hunk.start - 1)) is not None:
            edits.append((old_tokens[index].end, old_tokens[index].end, text))
        elif (index := counterparts.get(hunk.start)) is not None:
            edits.append((old_tokens[index].start, old_tokens[index].start, text))
        else:
            return None
    return splice(original, edits)


def _has_open_markup(tokens: Sequence[_Token]) -> bool:
    """Return True if inserting `tokens` between the original's tags could break their nesting."""
    keys = Counter(_get_keys(tokens))
    has_tag = any(it.kind == "tag" for it in tokens)
    return has_tag or keys["\\("] != keys["\\)"] or keys["\\["] != keys["\\]"]


def _align_tokens(base: list[_Token], original: list[_Token]) -> dict[int, int]:
    """Map the index of each token of `base`, other than a tag, to its index in `original`."""
    left, right = (
        [n for n, it in enumerate(side) if it.kind != "tag"] for side in (base, original)
    )
    hunks = find_hunks([base[n].key for n in left], [original[n].key for n in right])
    for start, end, new_start, new_end in reversed(hunks):
        del left[start:end], right[new_start:new_end]
    return dict(zip(left, right, strict=True))


def _tokenize_html(html: str) -> list[_Token]:
    """A hidden element is one token, so that an edit neither changes nor drops it."""
    tokens: list[_Token] = []
    position = 0
    for start, end in [*find_hidden_spans(html), (len(html), len(html))]:
        matches = _TOKEN.finditer(html, position, start)
        tokens += (_Token(it.lastgroup, it[0], _get_key(it), *it.span()) for it in matches)
        if text := html[start:end]:
            tokens.append(
                _Token("tag" if text.startswith("<!") else "embed", text, text, start, end)
            )
        position = end
    return tokens


def _get_key(match: re.Match[str]) -> str:
    if match["space"] or match["line_break"]:
        return " " if match["space"] else "<br>"
    source = _SOURCE_ATTRIBUTE.search(match[0]) if match["embed"] else None
    return normalize("NFC", unescape("".join(source.groups("")) if source else match[0]))


def _get_keys(tokens: Sequence[_Token]) -> list[str]:
    return [token.key for token in tokens]


def _get_content(tokens: Sequence[_Token]) -> list[str]:
    return [token.key for token in tokens if token.kind in (None, "embed")]
