"""Masks math and code with control characters, so that neither is matched as a card marker."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from flashgen.core.strings import splice
from flashgen.model.markdown_structure import MarkdownStructure
from flashgen.model.spans import Span, find_spans

MATH, CODE, COMMENT = "\x01", "\x02", "\x03"
# An editor parses a file at each keystroke, and nearly all of its fields are then unchanged.
CACHED_TEXT_COUNT = 8_192

_FENCES = ("```", "~~~")
# A stray `$` or backtick must not pair with one on the next card.
_BOUNDARY = re.compile(r"\n(?=[ \t]*\n|<!--)")
_CARD_LINE = re.compile(r"\n(?=(?:[QACPS]|Back):|\?\??\n|#+ |[^\n]*::)")
# A field is Markdown of its own, so a fence may open directly after its label.
_LABEL_BEFORE_FENCE = re.compile(r"(?m)^\w[\w ]{0,30}: *(?=```[^`\n]*$)")


def mask_field(text: str) -> str:
    """Return a text of the same length. Line breaks inside math or code are masked too."""
    return _mask_text(str(text))


def mask_document(text: str) -> str:
    """Mask a file of many cards. Only fenced code continues past a blank line."""
    text, pieces, start = str(text), [], 0
    for fence_start, fence_end in [*_find_closed_fences(text), (len(text), len(text))]:
        while start < fence_start:
            boundary = _BOUNDARY.search(text, start + 1, fence_start)
            end = boundary.start() if boundary else fence_start
            pieces.append(_mask_paragraph(text[start:end]))
            start = end
        pieces.append(CODE * (fence_end - fence_start))
        start = fence_end
    return "".join(pieces)


def replace_unmasked(pattern: re.Pattern[str], text: str, transform: Callable[..., str]) -> str:
    """Substitute outside math and code. `transform` receives the whole match, then each group."""
    matches = pattern.finditer(mask_field(text))
    return splice(text, ((*match.span(), transform(*get_groups(match, text))) for match in matches))


def get_groups(match: re.Match[str], text: str) -> list[str]:
    """Return the parts of `text` that a match in its masked form covers: all, then each group."""
    return [text[slice(*match.span(group))] for group in range(match.re.groups + 1)]


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _mask_text(text: str) -> str:
    return _mask_spans(text, find_spans(text))


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _mask_paragraph(text: str) -> str:
    """If an inline formula would span two cards, mask each card by itself."""
    spans = list(find_spans(text))
    starts = [0, *(match.start() for match in _CARD_LINE.finditer(text))]
    if any(
        span.kind == "inline" and bisect(starts, span.start) < bisect(starts, span.end - 1)
        for span in spans
    ):
        return "".join(_mask_text(text[start:end]) for start, end in pairwise([*starts, len(text)]))
    return _mask_spans(text, spans)


def _mask_spans(text: str, spans: Iterable[Span]) -> str:
    edits = (
        (span.start, span.end, (CODE if span.kind == "code" else MATH) * (span.end - span.start))
        for span in spans
        if span.kind != "unclosed"
    )
    return splice(text, edits)


def _find_closed_fences(text: str) -> Iterator[tuple[int, int]]:
    """Yield their ranges. An unclosed fence is left out, since it would hide every later card."""
    if not any(fence in text for fence in _FENCES):
        return
    source = _LABEL_BEFORE_FENCE.sub(lambda label: "\n" * len(label[0]), text)
    for start, code in MarkdownStructure(source).code.items():
        if text.startswith(_FENCES, start) and code.inner_end < code.end:
            yield start, code.end
