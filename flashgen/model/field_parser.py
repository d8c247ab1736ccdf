"""Parses a field's text into parts: prose, math, media and clozes."""

import re
from collections.abc import Sequence

from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic, make_diagnostic
from flashgen.core.patterns import compile_lazily
from flashgen.core.source_text import SourceText, apply_edits
from flashgen.model.formula import (
    CLOZE_DEPTH_MESSAGE,
    CLOZE_OPENER,
    MALFORMED_CLOZE_OPENER,
    describe_malformed_cloze,
    read_formula,
)
from flashgen.model.parts import Cloze, Field, Math, Media, Part, Parts, Prose
from flashgen.model.spans import Span, find_quote_markers, find_spans
from flashgen.tex.macros import Macros, find_command_names

_MEDIA = compile_lazily(
    r"(?<!\\)(?:!\[(?P<description>[^\[\]\n]*)\]"
    r"\((?!https?://)(?:<(?P<quoted>[^<>\n]+)>|(?P<target>(?:[^()\n\"]|\([^()\n]*\))+?))"
    r'(?: "[^"\n]*")?\)|\[sound:(?P<sound>[^\[\]\n]+)\])'
)
_CLOZE_TOKEN = compile_lazily(rf"{CLOZE_OPENER}|::|\\?[{{}}]")
# Markdown shows nothing of a fence's first line, which is for a language and its settings.
_FENCE_LINE = compile_lazily(
    r"""(?>`{3,}|~{3,})[ \t]*+(?>\{[^{}\n]*\}|[\w+#./:-]*+)"""
    r"""(?:[ \t,]*+(?:[\w-]++=(?:"[^"\n]*"|[^\s{]++)|\{[\d, -]*\}))*+[ \t]*+([^\n`]+)\n"""
)
_MAX_UNCLOSED_COUNT = 5


def parse_field(
    text: SourceText, macros: Macros, diagnostics: list[Diagnostic], *, clozes: bool = False
) -> Field:
    """Split `text`, and append its syntax errors to `diagnostics`."""
    value = text.value
    if (length := len(value)) > limits.MAX_FIELD_CHARACTERS:
        diagnostics.append(make_diagnostic("too-large", limits.FIELD_TOO_LONG_MESSAGE, text, 0, 1))
        return Field(text, ())
    parts: list[Part] = []
    position = unclosed_count = 0
    for span in find_spans(value):
        start, end = span.start, span.end
        if span.kind == "unclosed":
            unclosed_count += 1
            if unclosed_count <= _MAX_UNCLOSED_COUNT:
                diagnostics.append(_report_unclosed_math(text, start, end))
            continue
        parts += _split_media(Prose(value[position:start], position))
        position = end
        if span.kind == "code":
            parts.append(Prose(value[start:end], start, code=True))
            if value[span.inner_start] == "\n" and (match := _FENCE_LINE.match(value, start, end)):
                message = "a code block's first line only names its language. Move this to the next"
                diagnostics.append(make_diagnostic("altered-text", message, text, *match.span(1)))
            continue
        math = read_formula(_extract_formula(value, span), text, macros, diagnostics, clozes)
        parts.append(math)
        length += len(math.tex) - (span.inner_end - span.inner_start)  # what its macros add
        if length > limits.MAX_FIELD_CHARACTERS:
            message = limits.FIELD_TOO_LONG_MESSAGE
            diagnostics.append(make_diagnostic("too-large", message, text, start, end))
            return Field(text, ())
    parts += _split_media(Prose(value[position:], position))
    nested_parts = _nest_clozes(parts, text, diagnostics) if clozes else tuple(parts)
    return Field(text, nested_parts, find_command_names(value))


def _extract_formula(value: str, span: Span) -> Math:
    tex = value[span.inner_start : span.inner_end]
    origin: Sequence[int] = ()
    if markers := find_quote_markers(value, span):
        tex, origin = apply_edits(tex, range(span.inner_start, span.inner_end), markers)
    return Math(tex, span.inner_start, span.kind == "display", (), tuple(origin))


def _report_unclosed_math(text: SourceText, start: int, end: int) -> Diagnostic:
    delimiter = text.value[start:end]
    remedy = ", or write `\\$` for a dollar sign" if "$" in delimiter else ""
    message = f"`{delimiter}` has no partner, so the formula would show raw. Add it{remedy}"
    return make_diagnostic("unclosed-math", message, text, start, end)


def _slice_prose(prose: Prose, start: int, end: int) -> list[Part]:
    return [Prose(prose.text[start:end], prose.start + start, prose.code)] if start < end else []


def _split_media(part: Prose) -> list[Part]:
    if "[" not in part.text:
        return [part] if part.text else []
    pieces: list[Part] = []
    consumed_end = 0
    for match in _MEDIA.finditer(part.text):
        target = (match["quoted"] or match["target"] or match["sound"]).strip()
        start, end = part.start + match.start(), part.start + match.end()
        pieces += _slice_prose(part, consumed_end, match.start())
        pieces.append(Media(target, match["description"] or "", start, end))
        consumed_end = match.end()
    return pieces + _slice_prose(part, consumed_end, len(part.text))


class _OpenCloze:
    def __init__(self, number: int, start: int) -> None:
        self.number = number
        self.start = start
        self.brace_depth = 0
        self.content: list[Part] = []
        self.hint: list[Part] = []
        self.current_parts = self.content


def _nest_clozes(parts: list[Part], text: SourceText, diagnostics: list[Diagnostic]) -> Parts:
    opener = MALFORMED_CLOZE_OPENER.search(text.value)
    if opener and not re.search(CLOZE_OPENER, text.value):
        message = describe_malformed_cloze(opener)
        diagnostics.append(make_diagnostic("bad-cloze", message, text, *opener.span()))
    root = _OpenCloze(0, 0)
    stack = [root]
    for part in parts:
        if not isinstance(part, Prose):
            stack[-1].current_parts.append(part)
            continue
        consumed_end = position = 0
        while match := _CLOZE_TOKEN.search(part.text, position):
            start, position = match.span()
            cloze, token = stack[-1], match[0]
            if match[1]:
                if len(stack) > limits.MAX_CLOZE_DEPTH:
                    diagnostics.append(
                        make_diagnostic("too-large", CLOZE_DEPTH_MESSAGE, text, part.start + start)
                    )
                    return tuple(parts)
                cloze.current_parts += _slice_prose(part, consumed_end, start)
                stack.append(_OpenCloze(int(match[1]), part.start + start))
            elif cloze is root:
                continue
            elif (
                token == "::"
                and cloze.current_parts is cloze.content
                and not _is_nested_code(part, cloze)
            ):
                cloze.content += _slice_prose(part, consumed_end, start)
                cloze.current_parts = cloze.hint
            elif cloze.brace_depth <= 0 and part.text.startswith("}}", start):
                cloze.current_parts += _slice_prose(part, consumed_end, start)
                stack.pop()
                closed = Cloze(cloze.number, tuple(cloze.content), tuple(cloze.hint))
                stack[-1].current_parts.append(closed)
                position += 1
            else:
                cloze.brace_depth += {"{": 1, "}": -1}.get(token, 0)
                continue
            consumed_end = position
        stack[-1].current_parts += _slice_prose(part, consumed_end, len(part.text))
    if len(stack) > 1:
        message = "this cloze never ends. Close it with `}}`, outside any formula that it holds"
        diagnostics.append(
            make_diagnostic("bad-cloze", message, text, stack[1].start, stack[1].start + 2)
        )
        return tuple(parts)
    return tuple(root.content)


def _is_nested_code(prose: Prose, cloze: _OpenCloze) -> bool:
    """Return True if `prose` is code inside `cloze`, where `::` does not start a hint."""
    return prose.code and prose.start > cloze.start
