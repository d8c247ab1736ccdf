"""Converts a formula as typed to a `Math` part: expands its macros and extracts its clozes."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic, make_diagnostic
from flashgen.core.source_text import Edit, SourceText, apply_edits
from flashgen.model.parts import Math, MathCloze
from flashgen.tex.macros import MacroError, Macros, ends_with_command, expand_macros
from flashgen.tex.offsets import find_argument, find_commands, index_nodes
from flashgen.tex.syntax import Group
from flashgen.tex.text_mode import find_text_mode_offsets

# The one definition of the cloze syntax. Group 1 is the number.
CLOZE_OPENER = r"\{\{[cC](\d{1,9})::"
MALFORMED_CLOZE_OPENER = re.compile(r"\{\{[cC](\d{1,9}):(?!:)")
CLOZE_DEPTH_MESSAGE = f"Anki nests clozes at most {limits.MAX_CLOZE_DEPTH} deep"
_CLOZE_OPENER = re.compile(CLOZE_OPENER)
_PROSE_HINT = re.compile(r"(?=.*[^\W\d_]{2})(?:[^\\^_{}$]|\\[%&#]|\$[^$]+\$)*", re.DOTALL)


class _UnclosedClozeError(Exception):
    def __init__(self, offset: int) -> None:
        super().__init__("this cloze starts inside a formula, so it must end there, with `}}`")
        self.offset = offset


def describe_malformed_cloze(opener: re.Match[str]) -> str:
    return f"`{opener[0]}` lacks a colon, so it hides nothing. Write `{{{{c{opener[1]}::`"


def read_formula(
    typed: Math,
    text: SourceText,
    macros: Macros,
    diagnostics: list[Diagnostic],
    clozes: bool = False,
) -> Math:
    """`typed` is the formula as written in `text`. On an error, return an empty formula."""
    tex, start = typed.tex, typed.start

    def report_error(rule: str, message: str, offset: int, width: int) -> Math:
        diagnostics.append(make_diagnostic(rule, message, text, offset, offset + width))
        return Math("", start, typed.display)

    if len(tex) > limits.MAX_FORMULA_CHARACTERS:
        message = f"a formula may have {limits.MAX_FORMULA_CHARACTERS:,} characters. Split this one"
        return report_error("too-large", message, start, 1)
    has_clozes = clozes and "::" in tex
    has_macros = not macros.keys().isdisjoint([command.name for command in find_commands(tex)])
    if not (has_clozes or has_macros):
        return typed
    origin: Sequence[int] = typed.origin or range(start, start + len(tex))
    try:
        if has_macros:
            tex, origin = apply_edits(tex, origin, sorted(_brace_cloze_arguments(tex)))
            tex, origin = expand_macros(tex, origin, macros)
        edits, math_clozes = _extract_clozes(tex) if has_clozes else ([], [])
    except MacroError as error:
        return report_error("bad-macro", str(error), error.offset, 0)
    except _UnclosedClozeError as error:
        return report_error("bad-cloze", str(error), origin[error.offset], 2)
    if _measure_nesting(math_clozes) > limits.MAX_CLOZE_DEPTH:
        return report_error("too-large", CLOZE_DEPTH_MESSAGE, start, 1)
    tex, origin = apply_edits(tex, origin, edits)
    return Math(tex, start, typed.display, _wrap_prose_hints(math_clozes, tex), tuple(origin))


def _measure_nesting(clozes: list[MathCloze]) -> int:
    edges = sorted(edge for cloze in clozes for edge in ((cloze.start, 1), (cloze.end, -1)))
    return max(accumulate(step for _, step in edges), default=0)


def _wrap_prose_hints(clozes: list[MathCloze], tex: str) -> tuple[MathCloze, ...]:
    r"""Put a hint such as `a number` in `\text`, since math mode would drop its space."""
    text_offsets = find_text_mode_offsets(tex)
    return tuple(
        cloze._replace(hint=rf"\text{{{cloze.hint}}}")
        if cloze.start not in text_offsets and _PROSE_HINT.fullmatch(cloze.hint)
        else cloze
        for cloze in clozes
    )


def _brace_cloze_arguments(tex: str) -> Iterator[Edit]:
    r"""Add braces around a cloze, so that `\norm{{c1::x}}` takes all of it as its argument."""
    end = 0
    for opener in _CLOZE_OPENER.finditer(tex):
        start = opener.start()
        if start >= end and ends_with_command(tex, start) and (group := find_argument(tex, start)):
            end = group.end
            yield from (Edit(start, start + 1, "{{"), Edit(end - 1, end, "}}"))


def _extract_clozes(tex: str) -> tuple[list[Edit], list[MathCloze]]:
    """Return the edits that turn `{{c1::x::hint}}` into `{x}`, and the clozes in the result."""
    nodes = index_nodes(tex)
    edits: list[Edit] = []
    clozes: list[MathCloze] = []
    hints: list[range] = []
    for opener in _CLOZE_OPENER.finditer(tex):
        start = opener.start()
        hints = [hint for hint in hints if start < hint.stop]
        group = nodes.get(start + 1)
        if start not in nodes or any(start in hint for hint in hints):
            continue  # the first brace is escaped, or is in another cloze's hint
        if not isinstance(group, Group) or not tex.startswith("}}", group.inner_end):
            raise _UnclosedClozeError(start)
        content_end, end = _find_hint_separator(tex, opener.end(), group.inner_end), group.end + 1
        hints.append(range(content_end, end))
        edits += Edit(start, opener.end(), "{"), Edit(content_end, end, "}")
        clozes.append(MathCloze(int(opener[1]), start, end, tex[content_end + 2 : group.inner_end]))
    edits.sort()
    # Each edit leaves one brace, whose new offset is its old one minus all earlier deletions.
    deletions = accumulate((edit.end - edit.start - 1 for edit in edits), initial=0)
    starts, ends = {}, {}
    for edit, deleted_count in zip(edits, deletions, strict=False):
        starts[edit.start] = edit.start - deleted_count
        ends[edit.end] = edit.start - deleted_count + 1
    return edits, [
        cloze._replace(start=starts[cloze.start], end=ends[cloze.end]) for cloze in clozes
    ]


def _find_hint_separator(tex: str, start: int, end: int) -> int:
    """Return the offset of the first `::` in `tex[start:end]` outside braces, or else `end`."""
    while start < end and not tex.startswith("::", start):
        argument = find_argument(tex, start) if tex[start] in "{\\" else None
        start = argument.end if argument else start + 1
    return min(start, end)
