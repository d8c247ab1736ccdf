"""Renders a card's text for a terminal, with styled Markdown and Unicode math."""

from flashgen.model.parts import Math
from flashgen.render.terminal.formula import render_inline_runs
from flashgen.render.terminal.runs import format_line


def render_inline_math(tex: str) -> str:
    """Return a formula as one line of Unicode, or as its source if it is unsupported."""
    runs = render_inline_runs(Math(tex, 0), color=False, unicode=True)
    return format_line(runs, color=False)
