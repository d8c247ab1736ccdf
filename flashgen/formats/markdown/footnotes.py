"""Copies the text of footnotes into the notes that refer to them."""

import re

from flashgen.core.strings import substitute
from flashgen.formats.markdown.document import Document
from flashgen.formats.markdown.fields import join_fields
from flashgen.formats.markdown.masking import replace_unmasked
from flashgen.model.imported_note import ImportedNote

_DEFINITION = re.compile(r"\[\^(?<!.\[\^)([^\s\[\]]+)\]:[ \t]*(.*(?:\n+(?: {2}|\t).*)*)")
_REFERENCE = re.compile(r"\[\^([^\s\[\]]+)\]")


def find_footnotes(document: Document) -> dict[str, str]:
    definitions = map(document.get_groups, _DEFINITION.finditer(document.masked))
    return {name: substitute(r"(?<=\n)(?: {2,4}|\t)", "", text) for _, name, text in definitions}


def attach_footnotes(note: ImportedNote, footnotes: dict[str, str]) -> ImportedNote:
    """Append the text of each footnote that `note` refers to to its `extra`."""
    used: dict[str, str] = {}
    local_names = {
        name for text in note.texts for name in re.findall(f"{_REFERENCE.pattern}:", text)
    }

    def replace_reference(reference: str, name: str) -> str:
        if name not in footnotes or name in local_names:
            return reference
        used[name] = f"[{name}] " + footnotes[name]
        return f"[{name}]"

    marked = note.with_text(lambda text: replace_unmasked(_REFERENCE, text, replace_reference))
    return marked._replace(extra=join_fields([marked.extra, *used.values()]))
