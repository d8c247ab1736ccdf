"""Normalizes the Markdown of Obsidian and similar tools to the Markdown of a card."""

import re
from functools import lru_cache
from html import unescape
from textwrap import dedent

from flashgen.core.strings import splice, substitute
from flashgen.core.tracked_text import TrackedText, compose_offsets, concatenate
from flashgen.formats.markdown.html_math import find_anki_math
from flashgen.formats.markdown.masking import CACHED_TEXT_COUNT, mask_field, replace_unmasked
from flashgen.model.spans import find_spans

HIGHLIGHT = re.compile(r"(?<!=)==(?![\s=])((?:[^=\n]|=(?!=))+)(?<!\s)==")

_COMMENT = re.compile(
    r"(?m)(?:^[ \t]*(?:<!--(?:(?!<!--|-->)[\s\S])*-->|%%(?:(?!%%)[\s\S])*%%)[ \t]*\n)"
    r"|<!--(?:(?!<!--|-->)[\s\S])*-->|%%(?:(?!%%)[\s\S])*%%"
)
_BLOCK_ID = re.compile(r"(?m)(?:^| )\^(?=[a-z-]*\d|[\w-]{6})[a-zA-Z0-9-]{4,}[ \t]*$")
_SHORT_BLOCK_ID = re.compile(r"(?m)(?:^| )\^[a-zA-Z][a-zA-Z0-9-]+[ \t]*$")  # text, outside Obsidian
_CALLOUT_TITLE = re.compile(r"(?m)^([ \t]*>[ \t>]*)\[!([\w-]+)(?:\|[^\]\n]*)?\][-+]?(.*)")
_WIKI_LINK = re.compile(r"(!?)\[\[(?![\d\s,.-]+\]\])([^\[\]|\n]+?)(?:\\?\|([^\[\]\n]*))?\]\]")
_IMAGE_TAG = re.compile(r"""(?i)<img\b[^<>]*?\bsrc=["']([^"'<>]+)["'][^<>]*>""")
_STYLING_TAG = re.compile(r"(?i)</?(?:span|font|center|div|small)(?: [^<>]*)?>")
_TAB_MARGIN = re.compile(r"(?m)^ *\t[ \t]*")
_LINE_END = re.compile(r"(?<![ \t])[ \t]*\n")
_ENDS_A_BLOCK = re.compile(
    r"(?:\$\$|\\\]|\\end\{\w+\*?\}|```|~~~|(?<!\\)\\|<br ?/?>|\||---|^[ >]*)\Z"
)
_STARTS_A_BLOCK = re.compile(
    r"[ \t>]*(?:$|\$\$|\\\[|\\begin\{|```|~~~|#+ |[-*+] |\d+[.)] |\||[-=]{3}|:?-+:? ?\|)|>",
    re.MULTILINE,
)
_BULLET = re.compile(r"(?m)^([ \t]*)([•●▪‣·◦○])[ \t]*")
_LOOKS_LIKE_MATH = re.compile(r"[\\^_=+<>{]|^\s*\w\s*$|^\s.*\s$")


def normalize_markdown(text: str, *, preserves_line_breaks: bool) -> str:
    """`preserves_line_breaks` is for tools that, like Obsidian, render every line break."""
    return compose_offsets(text, _normalize_text(str(text), preserves_line_breaks))


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _normalize_text(source: str, preserves_line_breaks: bool) -> str:
    text: str = TrackedText(source)
    text = splice(text, find_anki_math(text, mask_field(text)))
    text = replace_unmasked(_COMMENT, text, lambda _: "")
    text = replace_unmasked(_BLOCK_ID, text, lambda _: "")
    text = replace_unmasked(_SHORT_BLOCK_ID, text, lambda _: "") if preserves_line_breaks else text
    text = replace_unmasked(_CALLOUT_TITLE, text, _format_callout_title)
    text = replace_unmasked(_WIKI_LINK, text, _convert_wiki_link)
    text = replace_unmasked(_IMAGE_TAG, text, lambda _, target: format_image(unescape(target)))
    text = replace_unmasked(_STYLING_TAG, text, lambda _: "")
    text = replace_unmasked(HIGHLIGHT, text, lambda _, inner: "<mark>" + inner + "</mark>")
    text = replace_unmasked(_TAB_MARGIN, text, lambda margin: margin.expandtabs(4))
    return insert_hard_breaks(
        remove_indentation(unescape_brackets(text)).strip(),
        only_trailing_spaces=not preserves_line_breaks,
    )


def remove_indentation(text: str) -> str:
    """Return `textwrap.dedent(text)`, with its source offsets."""
    edits, start = [], 0
    for line, dedented in zip(text.split("\n"), dedent(text).split("\n"), strict=True):
        edits.append((start, start + len(line) - len(dedented), ""))
        start += len(line) + 1
    return splice(text, edits)


def insert_hard_breaks(text: str, *, only_trailing_spaces: bool = False) -> str:
    """End each line of a paragraph with a backslash, without which a card would join them.

    With `only_trailing_spaces`, change only the lines that end in two spaces.
    """
    if "\n" not in text:
        return text
    masked = mask_field(text)
    edits, start = [], 0
    for end in _LINE_END.finditer(masked):
        needs_break = (len(end[0]) > 2 or not only_trailing_spaces) and not (
            _ENDS_A_BLOCK.search(text[start : end.start()][-30:])
            or re.match("#+ |.* \\| ", masked[start : end.start()])
            or _STARTS_A_BLOCK.match(text, end.end())
        )
        if needs_break or end[0] != "\n":
            edits.append((*end.span(), "\\\n" if needs_break else "\n"))
        start = end.end()
    return splice(text, edits)


def convert_bullets(text: str) -> str:
    return replace_unmasked(
        _BULLET, text, lambda _, margin, bullet: f"{margin or '  ' * (bullet in '◦○')}- "
    )


def format_image(target: str, description: str = "") -> str:
    description = re.sub(r"[\[\]\n]", " ", description)
    return f"![{description}]({f'<{target}>' if re.search(r'[ ()]', target) else target})"


def unescape_brackets(text: str) -> str:
    r"""Markdown's `\[1\]` is a pair of brackets, which a card would take for a formula."""
    if "\\[" not in text and "\\]" not in text:
        return text
    edits = []
    for span in find_spans(text):
        source, inner = text[span.start : span.end], text[span.inner_start : span.inner_end]
        if source in ("\\[", "\\]"):
            edits.append((span.start, span.end, source[1]))
        elif source.startswith("\\[") and not _LOOKS_LIKE_MATH.search(inner):
            edits.append((span.start, span.end, "[" + inner + "]"))
    return splice(text, edits)


def remove_quote_markers(text: str, depth: int) -> str:
    return compose_offsets(text, _remove_quote_markers(str(text), depth)) if depth else text


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _remove_quote_markers(source: str, depth: int) -> str:
    return substitute(rf"(?m)^(?:[ \t]*> ?){{1,{depth}}}", "", TrackedText(source))


def get_quote_depth(text: str) -> int:
    """Return the number of quote markers at the start of `text`."""
    return text.count(">", 0, len(text) - len(str(text).lstrip("> \t")))


def _format_callout_title(_: str, quotes: str, kind: str, title: str) -> str:
    """Make the title its own paragraph, since a quote's lines are joined."""
    title = title.strip() or kind.capitalize()
    stars = "" if "*" in title else "**"
    return concatenate([quotes, stars, title, stars, f"\n{quotes.rstrip()}"])


def _convert_wiki_link(_: str, embedded: str, target: str, alias: str) -> str:
    if embedded:
        is_size = re.fullmatch(r"[\dx| ]*", alias)
        return format_image(target.strip(), "" if is_size else alias)
    return alias or substitute("#", " > ", substitute(r"#\^[\w-]+", "", target).strip("#"))
