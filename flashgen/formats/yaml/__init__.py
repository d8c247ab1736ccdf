"""The YAML source format. Scalars stay text, with their positions."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from flashgen.core.source_text import decode_source
from flashgen.formats.protocol import Document, SourceFormat

if TYPE_CHECKING:
    from flashgen.model.raw_note import RawNote

_CARD_LINE = r"""(?im)^cards:\s*$|^ *- +\{?["']?(?:id|question|front|cloze)["']?: """


class YamlFormat(SourceFormat):
    suffixes = (".yaml", ".yml")
    id_refusal = (
        "an id can't be written safely into a card that is an alias, or that starts with `?`, "
        "`&` or `*`. Give that card an `id:` yourself"
    )

    def parse(self, data: bytes, path: Path, root: Path) -> Document:
        from flashgen.formats.yaml.card_file import read_raw_notes

        document = Document([], [], [])
        raw_notes = read_raw_notes(data, path, root, document.diagnostics, document.headers)
        return document._replace(raw_notes=raw_notes)

    def insert_ids(self, data: bytes, raw_notes: "Mapping[str, RawNote]") -> bytes | None:
        from flashgen.formats.yaml.ids import insert_ids

        return insert_ids(data, {note_id: raw.node for note_id, raw in raw_notes.items()})

    def insert_ignore(
        self, data: bytes, raw_note: "RawNote", rule: str, reason: str
    ) -> bytes | None:
        from flashgen.formats.yaml.ignores import insert_ignore

        return insert_ignore(data, raw_note.node, rule, reason)

    def is_misnamed_source(self, prefix: bytes) -> bool:
        return bool(re.search(_CARD_LINE, decode_source(prefix, "replace")))


FORMAT = YamlFormat
