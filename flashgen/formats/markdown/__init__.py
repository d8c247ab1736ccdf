"""The Markdown source format: the cards that a note marks, in the syntaxes of other tools."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from flashgen.core.source_text import decode_source
from flashgen.formats.markdown.vault import VaultFinder
from flashgen.formats.protocol import Document, SourceFormat

if TYPE_CHECKING:
    from flashgen.model.raw_note import RawNote

_ID_COMMENT = r"<!-- flashgen id: \S+ -->"


class MarkdownFormat(SourceFormat):
    """With `is_prose`, the raw notes are the sections outside cards instead of the cards."""

    suffixes = (".md", ".markdown")
    requires_cards = False
    id_refusal = (
        "an id comment would be inside math or code. Close each `$` and backtick, or end a line "
        "of each card with `<!-- flashgen id: NAME -->` yourself"
    )

    def __init__(self, *, is_prose: bool = False) -> None:
        self._is_prose = is_prose
        self._vaults = VaultFinder(defers_errors=True)

    def parse(self, data: bytes, path: Path, root: Path) -> Document:
        from flashgen.formats.markdown.note_file import parse_file

        vault = self._vaults.find_vault(path.parent, root)
        return parse_file(data, path, root, vault, is_prose=self._is_prose)

    def compute_context(self, directory: Path, root: Path, references: Sequence[str] = ()) -> str:
        vault = self._vaults.find_vault(directory, root)
        fingerprints = (vault.links.compute_fingerprint(directory, it) for it in references)
        return " ".join([vault.settings_digest, str(self._is_prose), *fingerprints])

    def insert_ids(self, data: bytes, raw_notes: "Mapping[str, RawNote]") -> bytes | None:
        from flashgen.formats.markdown.insertion import insert_settings

        return insert_settings(data, ((raw, "id", note_id) for note_id, raw in raw_notes.items()))

    def insert_ignore(
        self, data: bytes, raw_note: "RawNote", rule: str, reason: str
    ) -> bytes | None:
        from flashgen.formats.markdown.insertion import insert_settings

        return insert_settings(data, [(raw_note, "ignore", f"{rule}: {reason}")])

    def is_misnamed_source(self, prefix: bytes) -> bool:
        return bool(re.search(_ID_COMMENT, decode_source(prefix, "replace")))


FORMAT = MarkdownFormat
