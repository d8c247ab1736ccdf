"""Recording the originals of notes imported from Anki, so that a build updates them in place."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from flashgen.core.decoding import remove_control_characters
from flashgen.core.source_text import SourceText
from flashgen.importers.media import MediaCopier
from flashgen.importers.notes import ExportedEntry, FieldText
from flashgen.model.field_parser import parse_field
from flashgen.model.imported_note import ImportedNote
from flashgen.model.note import Note
from flashgen.workspace.cloze_slots import assign_slots, compute_cloze_fingerprints
from flashgen.workspace.lock import (
    NONE,
    LockRecord,
    compute_basic_fingerprint,
    format_file_name,
    make_note_key,
    set_basic_fingerprint,
)
from flashgen.workspace.originals import (
    FieldSpan,
    MappedText,
    OriginalEntry,
    Originals,
    compute_content_hash,
    read_originals,
    write_originals,
)


class Adoptions:
    """The adopted notes of a collection. Changes to them and to `records` stay in memory."""

    def __init__(self, root: Path, records: dict[str, LockRecord]) -> None:
        self._root, self._records = root, records
        self._stored = stored = read_originals([root])
        self._originals = Originals(dict(stored.types), dict(stored.notes))
        self._guids = {key: guid for guid, note in stored.notes.items() for key in note.entries}

    def can_adopt(self, card_id: str, export: ExportedEntry, *, is_new: bool) -> bool:
        """Return False if the card has another identity in Anki, or may have one."""
        record = self._records.get(card_id)
        if record and record.anki_note_id:
            return self._guids.get(record.key, export.note.guid) == export.note.guid
        return not record or (is_new and not record.modified_time)

    def is_outdated(self, card_id: str, export: ExportedEntry) -> bool:
        """Return True if `export` is newer than the card's stored original, or it has none."""
        record, stored = self._records.get(card_id), self._stored.notes.get(export.note.guid)
        if not (record and stored and record.key in stored.entries):
            return True
        is_equal = replace(stored, entries={}) == export.note
        return export.note.modified_time >= stored.modified_time and not is_equal

    def adopt_note(
        self,
        note: ImportedNote,
        export: ExportedEntry,
        copier: MediaCopier,
        path: Path,
        card: Note | None = None,
    ) -> None:
        """Store the original of `note`, whose media `copier` has copied.

        `path` is its card file, and `card` its entry there, unless this import wrote that.
        """
        original, entry = export.note, _make_entry(note, export, copier)
        record = self._records.get(note.id) or LockRecord(
            note.id, make_note_key(note.deck, note.id)
        )
        entries = self._originals.notes.get(original.guid, original).entries
        if card and record.key in entries:
            entry = _rebase_entry(entries[record.key], entry, card)
        entries = entries | {record.key: entry}
        self._originals.notes[original.guid] = replace(original, entries=entries)
        self._originals.types[original.type_key] = export.note_type
        if not record.anki_note_id:
            record = _record_cards(record, note, format_file_name(path, self._root))
        fields, tags = "\x1f".join(original.fields), " ".join(original.tags)
        self._records[note.id] = replace(
            record,
            modified_time=max(record.modified_time, original.modified_time),
            content_hash=compute_content_hash(fields, tags),
            anki_note_id=original.id,
            anki_ordinals=export.ordinals,
        )

    def save_originals(self) -> None:
        if self._originals != self._stored:
            write_originals(self._root, self._originals)


def _make_entry(note: ImportedNote, export: ExportedEntry, copier: MediaCopier) -> OriginalEntry:
    """Describe `note` in terms of its Anki fields."""
    question, answer, extra = (
        _locate_fields(text, [it._replace(text=_clean_text(it.text, copier)) for it in fields])
        for text, fields in zip(note.texts, export.field_texts, strict=True)
    )
    return OriginalEntry((question, answer, extra), note.tags, copier.list_media(note))


def _record_cards(record: LockRecord, note: ImportedNote, file_name: str) -> LockRecord:
    """Return `record` with the cards that Anki has, so that a build sees later changes to them."""
    record = replace(record, deck=note.deck, file=file_name)
    if not note.is_cloze:
        fingerprint = compute_basic_fingerprint(note.question, note.answer)
        cards = ("b1", "b2") if note.reverse else ("b1",)
        return replace(set_basic_fingerprint(record, fingerprint), cards=cards)
    parts = parse_field(SourceText(note.question, 1, 1), {}, [], clozes=True).parts
    slots, clozes = assign_slots(NONE, compute_cloze_fingerprints(parts), lambda: parts)
    return replace(record, clozes=clozes, cards=tuple(f"c{slot}" for slot in slots.values()))


def _clean_text(text: str, copier: MediaCopier) -> str:
    """Change a field's text as the import changed the text that contains it."""
    return copier.rewrite_references(remove_control_characters(text).strip())


def _locate_fields(text: str, fields: Sequence[FieldText]) -> MappedText:
    """Find `fields` in `text`, which is their concatenation, or a template filled with them."""
    spans, position = [], 0
    for name, field_text, label in fields:
        if text.startswith(label + field_text, position):
            starts = [position + len(label)]
        else:
            pattern = rf"(?<![^\W_]){re.escape(field_text)}(?![^\W_])"
            starts = [match.start() for match in re.compile(pattern).finditer(text, position)]
        if len(starts) == 1 and (field_text or not text):
            spans.append(FieldSpan(name, starts[0], end := starts[0] + len(field_text)))
            position = end + 2 * text.startswith("\n\n", end)
    return MappedText(text, tuple(spans))


def _rebase_entry(old: OriginalEntry, new: OriginalEntry, card: Note) -> OriginalEntry:
    """Return the state that the card's edits are relative to, after a later export.

    It advances where Anki and the card agree. An edit made only in Anki is thus not undone.
    """
    question, answer, extra = (
        after if after.text in (before.text, field.text.value) else before
        for before, after, field in zip(old.texts, new.texts, card.shown, strict=True)
    )
    tag_sets = old.tags, new.tags, card.tags
    tags = (tag for tag in old.tags + card.tags if sum(tag in it for it in tag_sets) >= 2)
    media = {it.target: it for it in (*old.media, *new.media)}
    return OriginalEntry((question, answer, extra), tuple(dict.fromkeys(tags)), (*media.values(),))
