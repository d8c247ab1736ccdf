"""Converts rendered math, with its line break and highlight markers, to runs."""

import re

from flashgen.render.terminal.fonts import BOLD_LETTERS, remove_bold
from flashgen.render.terminal.layout_tree import HIGHLIGHT_END, HIGHLIGHT_START
from flashgen.render.terminal.linear import BREAK_MARKERS
from flashgen.render.terminal.runs import BOLD, HIGHLIGHT, MAX_PENALTY, Line, Run

_MARK = re.compile(f"([{BREAK_MARKERS}{HIGHLIGHT_START}{HIGHLIGHT_END}])")
_BOLD = re.compile(f"((?:[{BOLD_LETTERS}][\u0300-\u036f\u20d0-\u20ff]*)+)")


def convert_to_runs(text: str, *, color: bool) -> Line:
    """With `color`, use ANSI bold, since many fonts lack Unicode's bold letters."""
    runs: Line = []
    highlight_depth = 0
    penalty = MAX_PENALTY
    for piece in filter(None, _MARK.split(text)):
        if piece in BREAK_MARKERS:
            penalty = min(penalty, 1 + BREAK_MARKERS.index(piece))
        elif piece in (HIGHLIGHT_START, HIGHLIGHT_END):
            highlight_depth += 1 if piece == HIGHLIGHT_START else -1
        else:
            style = [HIGHLIGHT] if highlight_depth else []
            for index, part in enumerate(_BOLD.split(piece) if color else [piece]):
                if part and index % 2:
                    runs.append(Run(remove_bold(part), ";".join([BOLD, *style]), penalty))
                elif part:
                    runs.append(Run(part, "".join(style), penalty))
                penalty = MAX_PENALTY if part else penalty
    return runs
