"""Splits the text outside cards into sections, each of which is checked like one card."""

import re
from itertools import pairwise

from flashgen.core.strings import splice
from flashgen.core.tracked_text import get_first_offset
from flashgen.formats.markdown.document import Document, is_blank
from flashgen.formats.markdown.normalization import normalize_markdown
from flashgen.model.spans import find_spans

# A longer section is split between paragraphs, to stay within the limits of one card.
_MAX_SECTION_CHARACTERS = 6_000
# Display math as GitHub and MyST write it, with the options that MyST allows.
_MATH_FENCE = re.compile(r"(?:`{3,}|~{3,}) *(?:math|\{math\}) *(?:\n *:\w+:.*)*(?=\n)")


def split_sections(document: Document) -> list[str]:
    """Return the unconsumed text of `document` in source order, split at each heading."""
    starts = [0]
    for paragraph in document.iter_paragraphs():
        if paragraph.end - starts[-1] > _MAX_SECTION_CHARACTERS:
            starts.append(paragraph.start)
        lines = document.iter_lines(paragraph.start, paragraph.end)
        starts += (line.start for line in lines if line.start in document.headings)
    segments = (document.get_segment(*it) for it in pairwise([*starts, len(document.text)]))
    texts = [document.get_text(segment).strip() for segment in segments if not is_blank(segment)]
    return sorted([*texts, *document.discarded_texts], key=lambda it: get_first_offset(it, 0))


def normalize_section(section: str) -> str:
    """Convert `section` to the Markdown of a card. An embedded note is checked in its own file."""
    edits = []
    for span in find_spans(section):
        if span.kind == "code" and (opener := _MATH_FENCE.match(section, span.start, span.end)):
            edits += [(*opener.span(), "$$"), (span.inner_end, span.end, "\n$$")]
    return normalize_markdown(splice(section, edits), preserves_line_breaks=False)
