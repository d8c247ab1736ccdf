"""Renders a formula as runs of text. An unsupported formula is rendered as its source."""

import re

from flashgen.core.source_text import Edit
from flashgen.core.strings import sanitize_text, splice
from flashgen.model.parts import BLANK_TEX, Math
from flashgen.render.terminal.commands import build_layout_tree
from flashgen.render.terminal.display_math import render_lines
from flashgen.render.terminal.inline_blocks import InlineBlock
from flashgen.render.terminal.layout import Layout, TooWideError
from flashgen.render.terminal.layout_tree import Row
from flashgen.render.terminal.linear import render_linear
from flashgen.render.terminal.markers import convert_to_runs
from flashgen.render.terminal.runs import HIGHLIGHT, Line, split_words, wrap_runs
from flashgen.tex.chemistry import expand_chemistry
from flashgen.tex.cursor import UnsupportedTexError

_BLANK = re.compile(rf"{re.escape(BLANK_TEX)}|\{{\[\.\.\.\]\}}")  # in math mode or text mode


def render_inline_runs(math: Math, *, color: bool, unicode: bool) -> Line:
    row = _build_layout_tree(math, color=color) if unicode else None
    if row is None:
        return _render_source(math, color=color)
    return convert_to_runs(render_linear(row), color=color)


def render_display_lines(math: Math, width: int, *, color: bool, unicode: bool) -> list[Line]:
    row = _build_layout_tree(math, color=color) if unicode else None
    if row is None:
        return wrap_runs(_render_source(math, color=color), width)
    return render_lines(row, width, color=color)


def render_inline_block(math: Math, width: int, *, color: bool) -> InlineBlock | None:
    """Return the formula in two dimensions, or None if it is unsupported or exceeds `width`."""
    row = _build_layout_tree(math, color=color)
    try:
        drawing = Layout(width).render_row(row) if row else None
    except TooWideError:
        return None
    if drawing is None or not drawing.width:
        return None
    return InlineBlock(
        [convert_to_runs(line, color=color) for line in drawing.lines], drawing.baseline
    )


def _build_layout_tree(math: Math, *, color: bool) -> Row | None:
    tex = sanitize_text(math.tex if color else _bracket_clozes(math))
    blanks = (blank.start() for blank in _BLANK.finditer(tex))
    highlighted = {*blanks, *(cloze.start for cloze in math.clozes)} if color else set()
    tex, origin = expand_chemistry(tex)
    try:
        return build_layout_tree(
            tex, {index for index, offset in enumerate(origin) if offset in highlighted}
        )
    except UnsupportedTexError:
        return None


def _bracket_clozes(math: Math) -> str:
    """Return the TeX with each cloze in square brackets, which replace color."""
    edits = [Edit(cloze.start, cloze.start + 1, "{[") for cloze in math.clozes]
    edits += [Edit(cloze.end - 1, cloze.end, "]}") for cloze in math.clozes]
    return splice(math.tex, sorted(edits))


def _render_source(math: Math, *, color: bool) -> Line:
    tex = sanitize_text(math.tex if color else _bracket_clozes(math))
    pieces, position = [("$", "")], 0
    for cloze in math.clozes if color else ():
        if cloze.start >= position:
            pieces += (tex[position : cloze.start], ""), (tex[cloze.start : cloze.end], HIGHLIGHT)
            position = cloze.end
    runs: Line = []
    for text, style in [*pieces, (tex[position:], ""), ("$", "")]:
        runs += split_words(re.sub(r"\s+", " ", text), style, runs[-1].text if runs else "")
    return runs
