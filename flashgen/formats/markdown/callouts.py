"""Obsidian callouts: `> [!question]- The question`, with the answer in the quote below."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, zip_longest

from flashgen.formats.markdown.commonmark import parse_blocks
from flashgen.formats.markdown.document import Document
from flashgen.formats.markdown.fields import join_fields
from flashgen.formats.markdown.masking import CACHED_TEXT_COUNT
from flashgen.formats.markdown.normalization import remove_quote_markers
from flashgen.model.imported_note import ImportedNote, ImportItem

_TITLE = r"[ \t]*\[!(?:{})(?:\|[^\]\n]*)?\][-+]?[ \t]*"
# `help` and `faq` are Obsidian's other names for `question`.
_QUESTION = _TITLE.format("question|help|faq|flashcard|card")
_ANSWER = _TITLE.format("answer|solution|success|check|done")
_HEADER = re.compile(rf"(?im)^[ \t]*((?:>[ \t]*)*>){_QUESTION}(.*)")
# A tag or a plugin's comment below a callout is not a lazy continuation line.
_METADATA_LINE = re.compile(r"\n[#<]")
_NEXT_ANSWER = re.compile(rf"(?i)\s*(>{_ANSWER}.*(?:\n>.*)*)")
_INNER_ANSWER = re.compile(rf"(?im)^(>?){_ANSWER}(?:(?:answer|solution):?[ \t]*$)?")


def read_notes(document: Document) -> Iterator[ImportItem]:
    headers = list(_HEADER.finditer(document.masked)) if "[!" in document.masked else []
    for match, next_match in zip_longest(headers, headers[1:]):
        depth, question = match[1].count(">"), document.text[slice(*match.span(2))]
        text = document.masked[match.start() : next_match.start() if next_match else None]
        end = match.start() + _measure_quote(_METADATA_LINE.split(text, 1)[0], depth)
        answer = remove_quote_markers(document.text[match.end() : end], depth)
        if following := _NEXT_ANSWER.match(document.masked, end):
            answer += "\n" + remove_quote_markers(document.get_groups(following)[1], 1)
            end = following.end()
        if inner := _INNER_ANSWER.search(answer):
            title = "" if question.strip().casefold() == "question" else question
            question = join_fields([title, answer[: inner.start()].strip()])
            answer = remove_quote_markers(answer[inner.end() :], len(inner[1]))
        elif not question.strip():
            question, _, answer = answer.strip().partition("\n")
        tags = document.get_section_tags(match.start())
        yield ImportedNote(document.consume_range(match.start(), end), question, answer, tags=tags)


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _measure_quote(text: str, depth: int) -> int:
    """Return the length of the quote at nesting level `depth` that starts `text`."""
    # The quote may be indented as part of a list item that starts before `text`.
    source = re.sub(r"(?m)^[ \t>]*>", lambda margin: ">" * margin[0].count(">"), text)
    quotes = (block for block in parse_blocks(source) if block.kind == "BlockQuote")
    line_count = source[: next(islice(quotes, depth - 1, None)).end].rstrip().count("\n") + 1
    return len("\n".join(text.split("\n")[:line_count]))
