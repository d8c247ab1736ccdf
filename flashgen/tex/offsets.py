"""Lookups in the TeX tree by source offset, for code that edits the source text.

Macros, templates and clozes are substituted before TeX applies its own rules. They can occur in a
comment, and take their arguments from the text that follows, whichever node that text is in.
"""

from functools import lru_cache
from typing import NamedTuple

from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Command, Group, TexNode, walk_nodes


class Argument(NamedTuple):
    """`source[inner_start:inner_end]` is the content, and `end` is past any closing brace."""

    inner_start: int
    inner_end: int
    end: int


def parse_ignoring_comments(source: str) -> tuple[TexNode, ...]:
    """Parse `source` with every `%` as a character. A comment needs a line break to end it."""
    return parse_tex(source.replace("\n", " ") if "%" in source else source)


@lru_cache(maxsize=64)
def index_nodes(source: str) -> dict[int, TexNode]:
    """Map each start offset to the innermost node there, in source order."""
    return {node.start: node for node in walk_nodes(parse_ignoring_comments(source))}


@lru_cache(maxsize=4096)
def find_commands(source: str) -> tuple[Command, ...]:
    """Return the commands at every depth, in source order."""
    nodes = walk_nodes(parse_ignoring_comments(source) if "\\" in source else ())
    return tuple([node for node in nodes if type(node) is Command])


def find_argument(source: str, offset: int) -> Argument | None:
    """Return the brace group or single token at `offset`, or None if it is missing or unclosed."""
    nodes = index_nodes(source)
    while source[offset : offset + 1].isspace():
        offset += 1
    match nodes.get(offset):
        case Group() as group if source[offset] == "{":
            return Argument(offset + 1, group.end - 1, group.end) if group.is_closed else None
        case Command(name_end=end):
            return Argument(offset, end, end)
    if source[offset : offset + 1] in "{}":
        return None
    return Argument(offset, offset + 1, offset + 1)
