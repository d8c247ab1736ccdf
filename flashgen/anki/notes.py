"""The planned state of each note in Anki. `build` and `sync` are two targets for these values."""

from pathlib import Path

from msgspec import Struct

from flashgen.anki.fields import NoteContent
from flashgen.workspace.lock import LockRecord
from flashgen.workspace.originals import NoteType, OriginalNote


class AnkiCard(Struct, frozen=True, gc=False):
    record: LockRecord  # of its entry in a card file, with the id, the key and the deck
    name: str  # in the lock and the history, such as `b1` or `c3`

    @property
    def ordinal(self) -> int:
        return self.record.get_ordinal(self.name)


class AnkiNote(Struct, frozen=True, gc=False):
    guid: str
    note_type: NoteType
    modified_time: int
    content: NoteContent
    cards: tuple[AnkiCard, ...]
    position: int  # among the plan's notes, from 1: the order of new cards
    path: Path  # of its card file, for messages
    line: int
    original: OriginalNote | None = None  # set if the note was adopted from Anki

    @property
    def record(self) -> LockRecord:
        """The record of its first card. Only an adopted note can have cards of several records."""
        return self.cards[0].record

    @property
    def deck(self) -> str:
        return self.record.deck

    @property
    def fields(self) -> dict[str, str]:
        """The HTML by field name. Of our own types, this lacks Key and the fields after it."""
        htmls = self.content.fields.split("\x1f")
        return dict(zip(self.note_type.field_names, htmls, strict=False))

    @property
    def tags(self) -> list[str]:
        return self.content.tags.split()

    @property
    def original_fields(self) -> dict[str, str]:
        """The HTML of an adopted note as it was exported, by field name."""
        htmls = self.original.fields if self.original else ()
        return dict(zip(self.note_type.field_names, htmls, strict=False))

    @property
    def changed_fields(self) -> dict[str, str]:
        """The fields of an adopted note that the card files have changed since the export."""
        fields = self.fields
        return {k: fields[k] for k, html in self.original_fields.items() if fields[k] != html}
