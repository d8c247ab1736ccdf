"""Removes the images, tables and code blocks that no sentence depends on, and their captions."""

import re

from flashgen.generator.reading.masked_text import REFERENCE, Line

_FIGURE = re.compile(rf"[ {REFERENCE}]*{REFERENCE} *")
_CAPTION = re.compile(r"\s*«?(?:Fig(?:ure|\.)?|Table) ?\d[\d.]*»?(?:[:.]| [-–—])»? ")
# After such an ending, the figure is the rest of the sentence.
_OPEN_END = re.compile(
    r"(?:[:,=]|\b(?:is|are|be|as|by|of|to|in|iff?|then|that|the|an?|and|or|have|has|get|where|when"
    r"|with|follows|following|below|form|formula|equation|satisf\w+))»?$"
)
_MIN_SENTENCE_WORD_COUNT = 4


def remove_figures(lines: list[Line]) -> list[Line]:
    """A figure is a line that has only references."""
    kept: list[Line] = []
    previous, follows_figure = "", False
    for line in lines:
        is_figure = line.role == "text" and bool(_FIGURE.fullmatch(line.text))
        if is_figure:
            is_complete = len(previous[-200:].split()) >= _MIN_SENTENCE_WORD_COUNT
            is_optional = is_complete and not _OPEN_END.search(previous[-20:])
            kept.append(line._replace(text="") if is_optional else line)
        elif not (follows_figure and _CAPTION.match(line.text)):
            kept.append(line)
            previous = line.text or previous
        follows_figure = is_figure or (follows_figure and not line.text)
    return kept
