"""What identifies a note whose file may hold no id for it."""

from msgspec import Struct

_MAX_EXCERPT_CHARACTERS = 300


class Signature(Struct, frozen=True, array_like=True, gc=False):
    origin_hash: str  # these three are the hashes that `flashgen.imported` stores
    question_hash: str
    content_hash: str
    question: str  # these two are from `make_excerpt`
    answer: str
    has_id_comment: bool  # otherwise its id, if it has one, is a plugin's
    accepts_id: bool  # an id can be written into its file without harm
    anki_note_id: int = 0  # of the Anki note that an Obsidian plugin maintains for it


def make_excerpt(text: str) -> str:
    """Return the start of `text` on one line."""
    return " ".join(text[:_MAX_EXCERPT_CHARACTERS].split())
