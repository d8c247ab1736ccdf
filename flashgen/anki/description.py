"""A deck's description as HTML for Anki's deck page, which has no MathJax."""

from html import escape

from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field
from flashgen.model.parts import Math
from flashgen.render.html import Markup, render_html
from flashgen.render.terminal import render_inline_math
from flashgen.tex.macros import BUILT_IN_MACROS, add_optional_macros


class _UnicodeMath(Markup):
    def render_math(self, math: Math) -> str:
        return escape(render_inline_math(math.tex))


def render_description_html(markdown: str) -> str:
    return render_html(
        parse_field(SourceText(markdown, 1, 1), add_optional_macros(BUILT_IN_MACROS), []).parts,
        {},
        _UnicodeMath(),
    )
