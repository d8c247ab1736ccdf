"""The block structure of Markdown, from pyromark's CommonMark parser."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyromark

# An HTML block would hide the cards up to the next blank line, and links are not needed here.
_WITHOUT_HTML_AND_LINKS = bytes.maketrans(b"<[", b"??")


class Block(NamedTuple):
    kind: str  # pyromark's tag name, such as `Heading`, `CodeBlock`, `Table` or `Rule`
    start: int
    end: int
    attributes: Any


def parse_blocks(text: str) -> Iterator[Block]:
    """Yield the elements of `text` in document order, with offsets in characters."""
    # pyromark's offsets count bytes, so each non-ASCII character becomes one `?`.
    source = text.encode("ascii", "replace").translate(_WITHOUT_HTML_AND_LINKS).decode()
    events: Any = pyromark.events_with_range(source, options=pyromark.Options.ENABLE_TABLES)
    for event, span in events:
        if event == "Rule":
            yield Block(event, span["start"], span["end"], None)
        elif isinstance(event, dict) and (tag := event.get("Start")):
            kind, attributes = next(iter(tag.items())) if isinstance(tag, dict) else (tag, None)
            yield Block(kind, span["start"], span["end"], attributes)


def is_delimiter_row(cells: Sequence[str]) -> bool:
    """Return True if `cells` form the row below a Markdown table's header."""
    table = f"{'|x' * len(cells)}|\n|{'|'.join(cells)}|"
    return any(block.kind == "Table" for block in parse_blocks(table))
