"""A note as a source format produces it: keys and values with positions, not yet interpreted."""

from pathlib import Path

from msgspec import Struct

from flashgen.core.source_text import SourceText
from flashgen.core.strings import sanitize_text
from flashgen.model.data_nodes import MappingNode
from flashgen.model.data_values import normalize_deck_name
from flashgen.model.signature import Signature
from flashgen.tex.macros import Macros


class Header(Struct, frozen=True):
    """The settings that the notes of a file share."""

    deck: str
    has_deck: bool  # False if `deck` is derived from the path
    description: SourceText | None
    tags: tuple[str, ...]
    macros: Macros
    given: tuple[SourceText, ...]
    definitions: tuple[tuple[str, str], ...] = ()  # each name with one form of its formula
    is_prose: bool = False  # each note is a section of text, which is its only field


class RawNote(Struct, frozen=True):
    header: Header
    node: MappingNode  # with the keys of `keys.CARD_KEYS`
    has_parse_errors: bool = False  # the format reported an error in it, or in its header
    signature: Signature | None = None  # in a format that other tools own
    comment_offset: int | None = None  # where the format can insert a comment into it


def get_default_deck(path: Path, root: Path) -> str:
    """Return the deck of a file at `path` that names none, in the collection at `root`."""
    levels = path.relative_to(root).with_suffix("").parts
    name = "::".join(levels[1:] if levels[0].lower() == "cards" and levels[1:] else levels)
    return normalize_deck_name(sanitize_text(name)) or "Default"
