"""Card text to parts, and to what a terminal shows."""

import re

from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field
from flashgen.model.parts import Math
from flashgen.render.terminal.document import render_terminal_text

STYLE = re.compile("\x1b\\[[0-9;]+m")


def parse_parts(text):
    return parse_field(SourceText(text, 1, 1), {}, [], clozes=True).parts


def render_text(text, width=80, *, color=False, **options):
    return render_terminal_text(parse_parts(text), width, color=color, **options)


def render_display(tex, width=80):
    return render_terminal_text((Math(tex, 0, display=True),), width, color=False)
