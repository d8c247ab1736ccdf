"""Expands Obsidian's `![[Note]]`, `![[Note#Heading]]` and `![[Note#^block]]`."""

import re
from pathlib import Path

from flashgen.core import limits
from flashgen.core.decoding import DecodeError, decode_text, remove_control_characters
from flashgen.formats.markdown.document import LIST_MARKER, Document, make_heading_tags
from flashgen.formats.markdown.masking import replace_unmasked

_EMBED = re.compile(r"!\[\[([^\[\]|#\n]*+)(?:#([^\[\]|\n]*+))?(?:\|[^\[\]\n]*+)?\]\]")
_ITEM = re.compile(rf"[ \t]*{LIST_MARKER}")
_MAX_EMBED_COUNT = 20  # per field, including nested embeds


def expand_embeds(text: str, source: Document) -> str:
    """An embed that can't be expanded is kept, and is later reported as a missing file."""
    if "![[" not in text:
        return text
    remaining_count = _MAX_EMBED_COUNT

    def expand_text(text: str, path: Path, ancestors: set[tuple[Path, str]]) -> str:
        def expand_embed(embed: str, name: str, fragment: str) -> str:
            nonlocal remaining_count
            note = source.vault.links.find_note(path, name.strip()) if name.strip() else path
            if not note or not remaining_count or (note, fragment) in ancestors:
                return embed
            remaining_count -= 1
            inner = _read_target(note, fragment.rpartition("#")[2].strip(), source)
            if not 0 < len(inner) < limits.MAX_FIELD_CHARACTERS:
                return embed
            inner = expand_text(inner, note, ancestors | {(note, fragment)})
            return f"\n\n{inner}\n\n" if "\n" in inner else inner

        return replace_unmasked(_EMBED, text, expand_embed)

    return expand_text(text, source.path, {(source.path, "")})


def _read_target(note: Path, name: str, source: Document) -> str:
    """The text of `source` may be an editor's buffer, so it is never read from disk."""
    text = str(source.original_text)
    if note.resolve() != source.path.resolve():
        try:
            text = remove_control_characters(decode_text(note.read_bytes(), source.vault.encoding))
        except (DecodeError, OSError):
            return ""
    document = Document(note, text, source.vault)
    document.read_front_matter()
    if name.startswith("^"):
        return _find_block(document, name).strip()
    return (_find_section(document, name) if name else document.text).strip()


def _find_section(document: Document, title: str) -> str:
    headings = iter(document.headings.values())
    for heading in headings:
        if make_heading_tags(document.get_text(heading.title)) == make_heading_tags(title):
            ends = (it.start for it in headings if it.level <= heading.level)
            return document.text[heading.end : next(ends, None)]
    return ""


def _find_block(document: Document, block_id: str) -> str:
    """An id ends its paragraph or list item, or stands alone below a table or a formula."""
    previous_text = ""
    for paragraph in document.iter_paragraphs():
        lines = document.iter_lines(paragraph.start, paragraph.end)
        text = "\n".join(
            "" if it.start in document.headings else document.get_text(it) for it in lines
        )
        for line in text.split("\n"):
            if line.rstrip().endswith(block_id):
                item = _ITEM.match(line)
                block = line[item.end() :] if item else text
                return block.replace(block_id, "").strip() or previous_text
        previous_text = text
    return ""
