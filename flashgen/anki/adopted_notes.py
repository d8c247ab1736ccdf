"""The content of an adopted note: what Anki exported, with the card files' edits since."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from flashgen.anki.fields import NoteContent, compute_source_hash, map_cloze_numbers
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.media import MediaFile
from flashgen.model.data_values import normalize_tag
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.lock import LockRecord
from flashgen.workspace.originals import (
    SYSTEM_TAGS,
    NoteType,
    OriginalEntry,
    OriginalNote,
    compute_content_hash,
)

if TYPE_CHECKING:
    from flashgen.model.note import Note

_NO_FIELD_MESSAGE = "`{}` is ignored, since the note in Anki has no field for it"


class _UnmappedEditError(Exception):
    """An edit fits no field of the note in Anki. The argument is the reason."""


class AdoptedEntry(NamedTuple):
    """An entry of a card file that belongs to an adopted note."""

    file: CheckedFile
    result: NoteResult
    record: LockRecord
    slots: Mapping[int, int]  # Anki's number for each cloze number that differs from it
    source_hash: str  # `NoteContent.source_hash`; empty if the file is outside the build

    def report_unmapped_edit(self, description: str) -> None:
        message = (
            f"{description}. To edit the note in Anki, search for nid:{self.record.anki_note_id}"
        )
        position = self.result.line, self.result.column
        self.file.findings.append(
            Diagnostic("unmapped-edit", message, *position, card=self.result.id)
        )


def build_adopted_content(
    original: OriginalNote, note_type: NoteType, entries: Sequence[AdoptedEntry]
) -> NoteContent | None:
    """Merge the edits of `entries` into `original`.

    If an edit fits no field, report it and return None: any content could undo an earlier build.
    """
    fields = dict(zip(note_type.field_names, original.fields, strict=True))
    tags = list(original.tags)
    media: dict[str, MediaFile] = {}
    for entry in entries:
        imported = original.entries[entry.record.key]
        files = _name_media(entry.result, imported)
        media |= {file.name: file for file in files.values()}
        tags = _merge_tags(tags, imported.tags, entry.result.tags)
        texts = (mapped.text for mapped in imported.texts)
        names = (it.hashed_name for it in imported.media)
        if entry.slots or entry.source_hash != compute_source_hash(texts, names):
            note = entry.file.parse_note(entry.file.indexes[entry.result.id])
            try:
                fields, warnings = _merge_texts(
                    fields, imported, replace(note, media=files), entry.slots
                )
            except _UnmappedEditError as error:
                entry.report_unmapped_edit(f"this note is left out, since {error}")
                return None
            for warning in warnings:
                entry.report_unmapped_edit(warning)
    joined = "\x1f".join(fields.values()), " ".join(tags)
    return NoteContent(*joined, compute_content_hash(*joined), tuple(media.values()))


def protect_system_tags(tags: str) -> str:
    """Spell `leech` and `marked` so that they survive an import without learning progress.

    Anki first drops these two tags, and only then removes control characters from the others.
    """
    return " ".join(tag + "\x01" * (tag.lower() in SYSTEM_TAGS) for tag in tags.split())


def _name_media(result: NoteResult, imported: OriginalEntry) -> dict[str, MediaFile]:
    """Return the entry's media by target. An unchanged file has the name that it has in Anki."""
    anki_names = {it.hashed_name: it.anki_name for it in imported.media}
    by_target = {it.target: it for it in imported.media}
    files = {}
    for target, file in result.media:
        if isinstance(file, MediaFile):
            old = by_target.get(target)
            is_unchanged = old and old.hashed_name == file.name
            name = old.anki_name if old and is_unchanged else anki_names.get(file.name)
            files[target] = replace(file, name=name or file.name)
    return files


def _merge_tags(tags: list[str], imported: Sequence[str], current: Sequence[str]) -> list[str]:
    """Add and remove the tags that were added to and removed from the card since its import."""
    if imported == current:
        return tags
    imported_keys, current_keys = ({tag.casefold() for tag in it} for it in (imported, current))
    removed_keys = imported_keys - current_keys
    kept = [tag for tag in tags if normalize_tag(tag).casefold() not in removed_keys]
    known_keys = imported_keys.union(map(str.casefold, kept))
    return kept + [tag for tag in current if tag.casefold() not in known_keys]


def _merge_texts(
    fields: dict[str, str], imported: OriginalEntry, note: "Note", slots: Mapping[int, int]
) -> tuple[dict[str, str], list[str]]:
    """Return `fields` with the edits of `note`, and a warning for each that is not exact."""
    # These load the parsers and the renderer, which a build of unedited notes does not need.
    from flashgen.anki.field_mapping import split_edit
    from flashgen.anki.html_patch import has_lost_formatting, merge_html
    from flashgen.anki.markup import render_markdown_html

    if note.vary:
        raise _UnmappedEditError("its note type in Anki can't show `vary`")
    fields, warnings = dict(fields), [_NO_FIELD_MESSAGE.format("plot")] if note.plot else []
    old_media = {it.target: it.to_media_file() for it in imported.media}
    keys = ("cloze" if note.is_cloze else "question", "answer", "extra")
    for key, mapped, field in zip(keys, imported.texts, note.shown, strict=True):
        if field.text.value and not (mapped.text or mapped.spans):
            warnings.append(_NO_FIELD_MESSAGE.format(key))
            continue
        edits = split_edit(mapped, field.text.value)
        if edits is None:
            raise _UnmappedEditError(f"the edit of `{key}` is outside the note's fields in Anki")
        # A field whose text is unchanged may still have a replaced image, or other cloze slots.
        texts = {it.name: (mapped.text[it.start : it.end],) * 2 for it in mapped.spans}
        for name, (old, new) in (texts | {it[0]: it[1:] for it in edits}).items():
            base = render_markdown_html(old, note, old_media, has_clozes=key == "cloze")
            edited = render_markdown_html(new, note, note.media, has_clozes=key == "cloze")
            edited = map_cloze_numbers(edited, slots) if key == "cloze" else edited
            if base == edited:
                continue
            html = merge_html(fields[name], base, edited) if name in fields else None
            if html is None:
                raise _UnmappedEditError(
                    f"the edit of `{key}` would overwrite other content of the field {name}"
                )
            if has_lost_formatting(fields[name], html):
                warnings.append(f"the markup in `{key}` replaces the styles of the field {name}")
            fields[name] = html
    return fields, warnings
