"""Locates formulas and code in Markdown. Dollar signs in prices and code are not delimiters."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flashgen.core.patterns import compile_lazily
from flashgen.core.source_text import Edit
from flashgen.model.markdown_structure import MarkdownStructure, has_structure_marker


class Span(Struct, frozen=True):
    """`text[start:end]`, with `text[inner_start:inner_end]` inside its delimiters.

    `unclosed` is a math delimiter that has no matching one.
    """

    kind: Literal["inline", "display", "code", "unclosed"]
    start: int
    end: int
    inner_start: int
    inner_end: int
    quote_depth: int = 0  # the number of block quotes around a formula of several lines


_ENVIRONMENT = (
    r"(?:align|alignat|flalign|eqnarray|equation|gather|multline)\*?"
    r"|aligned|gathered|cases|array|[pbvVB]?matrix"
)
_OPENER = re.compile(rf"\$\$?|``*|~~~+|\\(?:begin\{{(?:{_ENVIRONMENT})\}}|.)", re.DOTALL)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_TEX_SYNTAX = compile_lazily(r"\\[a-zA-Z]{2}|[\^_]\{|\w\^\w")
_WORD = compile_lazily(r"(?:^|\s)[^\W\d_]{2,}(?:[\s.,;:]|$)|[\u3000-\u9fff\uff00-\uffef]")
_PRICE = compile_lazily(r" ?\d[\d,.]*[kKM]?(?:[.,;:)]? +[^\W\d_]{2}|\s*\Z|[.,;:)]\s)")
_CLOSERS = {"\\(": "\\)", "\\[": "\\]", "$$": "$$"}
_MAX_NESTED_DOLLAR_COUNT = 8
_MAX_PASS_COUNT = 8
_NO_STRUCTURE = MarkdownStructure("")


def contains_tex(text: str) -> bool:
    """Return True if `text` has a command or a script, which prose is unlikely to have."""
    return bool(_TEX_SYNTAX.search(text))


def find_spans(text: str) -> Iterator[Span]:
    """Yield the formulas and the code of `text`, in order. Whichever opens first has priority.

    The Markdown parser would take a backtick or `>` in a formula for structure. Such formulas are
    masked and the text is parsed again, until the result is stable.
    """
    if not has_structure_marker(text, 0, len(text)):
        return _scan_spans(text, _NO_STRUCTURE)
    masked = text
    for _ in range(_MAX_PASS_COUNT):
        spans = list(_scan_spans(text, MarkdownStructure(masked)))
        previous, masked = masked, _mask_formulas(text, spans)
        if masked == previous:
            break
    return iter(spans)


def find_quote_markers(text: str, span: Span) -> list[Edit]:
    """Return the edits that delete the `>` of the enclosing quotes from a formula's lines."""
    if not span.quote_depth:
        return []
    markers = re.compile(rf"(?<=\n)(?:[ \t]*> ?){{1,{span.quote_depth}}}")
    matches = markers.finditer(text, span.inner_start, span.inner_end)
    return [Edit(m.start() - span.inner_start, m.end() - span.inner_start, "") for m in matches]


def _mask_formulas(text: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    position = 0
    for span in spans:
        if span.kind != "code" and has_structure_marker(text, span.start, span.end):
            pieces += text[position : span.start], "?" * (span.end - span.start)
            position = span.end
    return "".join(pieces) + text[position:]


def _scan_spans(text: str, structure: MarkdownStructure) -> Iterator[Span]:
    absent_closers: set[str] = set()  # each is searched for once, to keep the time linear
    position = 0
    while match := _OPENER.search(text, position):
        opener, span = match[0], None
        start, position = match.span()
        if opener[0] in "`~":
            if code := structure.code.get(start):
                yield Span("code", start, *code)
                position = code.end
        elif opener == "$":
            span = _read_dollar_span(text, start)
        elif opener in _CLOSERS or len(opener) > 2:
            span = _read_delimited_span(text, start, opener, absent_closers)
        elif opener in ("\\)", "\\]"):
            span = _make_unclosed_span(start, position)
        if span:
            position = span.end
            line_break = text.find("\n", start, position)
            if line_break > 0 and (depth := structure.get_quote_depth(start)):
                # A quote can continue without markers, and `>` is then a relation.
                first_line = text[text.rfind("\n", 0, start) + 1 : start]
                if text[line_break:position].lstrip().startswith(">"):
                    span = replace(span, quote_depth=min(depth, first_line.count(">")))
            yield span


def _make_unclosed_span(start: int, end: int) -> Span:
    return Span("unclosed", start, end, start, end)


def _find_unescaped(text: str, closer: str, start: int) -> int:
    while (offset := text.find(closer, start)) > 0 and text[offset - 1] == "\\":
        first = offset - 1
        while first > start and text[first - 1] == "\\":
            first -= 1
        if (offset - first) % 2 == 0:
            break
        start = offset + 1
    return offset


def _read_delimited_span(text: str, start: int, opener: str, absent_closers: set[str]) -> Span:
    inner = start + len(opener)
    closer = _CLOSERS.get(opener) or opener.replace("begin", "end")
    close = -1 if closer in absent_closers else _find_unescaped(text, closer, inner)
    if close < 0:
        absent_closers.add(closer)
        return _make_unclosed_span(start, inner)
    end = close + len(closer)
    if opener not in _CLOSERS:
        return Span("display", start, end, start, end)
    return Span("inline" if opener == "\\(" else "display", start, end, inner, close)


def _read_dollar_span(text: str, start: int) -> Span | None:
    close = _find_unescaped(text, "$", start + 1)
    inner = text[start + 1 : close] if close > 0 else text[start + 1 :]
    if "\n" in inner and (blank_line := _BLANK_LINE.search(inner)):
        inner, close = inner[: blank_line.start()], -1
    allows_nesting = "\\text" in inner or "\\ce{" in inner
    if close > 0 and allows_nesting and inner.count("{") > inner.count("}"):
        close = _skip_nested_dollars(text, start, close)
        inner = text[start + 1 : close]
    if close > 0 and _is_formula(inner, text[close + 1 : close + 2]):
        return Span("inline", start, close + 1, start + 1, close)
    if contains_tex(inner) and not _PRICE.match(inner) and not inner[0].isspace():
        return _make_unclosed_span(start, start + 1)
    return None


def _skip_nested_dollars(text: str, start: int, first_close: int) -> int:
    r"""Return the closing dollar of `$\text{if $x$}$`, where the first one is inside braces."""
    close = first_close
    for _ in range(_MAX_NESTED_DOLLAR_COUNT):
        close = _find_unescaped(text, "$", close + 1)
        if close < 0:
            break
        if text.count("{", start, close) == text.count("}", start, close):
            return close
    return first_close


def _is_formula(inner: str, following: str) -> bool:
    """Return True if the text between two dollar signs is a formula, not prose between prices."""
    is_unpadded = not inner[0].isspace() and not inner[-1].isspace()
    is_amount = inner.lstrip(" .-")[:1].isdigit()
    if is_unpadded and not is_amount:
        return True
    if contains_tex(inner):
        return not _PRICE.match(inner) or (is_unpadded and not following.isdigit())
    if _WORD.search(inner) or inner.isspace():
        return False
    if following.isdigit():
        return False
    if is_unpadded:
        return not (following == "." and inner[-1] in "=+-*/x(")
    return not (is_amount and following.strip(" \n,?")) and inner.lstrip()[0] not in "+*/=×"
