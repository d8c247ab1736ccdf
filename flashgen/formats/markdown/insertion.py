"""Inserts comments into a Markdown file as minimal text edits."""

from collections.abc import Iterable

from flashgen.core.decoding import normalize_source
from flashgen.core.source_text import get_encoding
from flashgen.core.strings import splice
from flashgen.formats.markdown.comments import find_comments, format_comment
from flashgen.formats.markdown.masking import mask_document
from flashgen.model.raw_note import RawNote


def insert_settings(data: bytes, settings: Iterable[tuple[RawNote, str, str]]) -> bytes | None:
    """Return `data` with a comment for each note, key and value, and all other bytes unchanged.

    Return None if a comment would not be read back, or would change the text around it.
    """
    edits = []
    for raw_note, key, value in settings:
        if (offset := raw_note.comment_offset) is None:
            return None
        edits.append((offset, offset, format_comment(key, value)))
    encoding = get_encoding(data)
    text = data.decode(encoding, "replace")
    edited = splice(text, sorted(edits))
    is_safe = text.encode(encoding) == data and _remove_comments(edited) == _remove_comments(text)
    return edited.encode(encoding) if is_safe else None


def _remove_comments(source: str) -> str:
    text = normalize_source(source) + "\n"
    return splice(text, ((it.start, it.end, "") for it in find_comments(text, mask_document(text))))
