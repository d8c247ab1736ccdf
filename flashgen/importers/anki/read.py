"""Reading a package into imported notes, with their decks, tags, media and history."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path
from zipfile import ZipFile

from flashgen.core.errors import FlashgenError
from flashgen.importers.anki.archive import CORRUPTION_ERRORS, Archive
from flashgen.importers.anki.collection import CardRow, Collection, Deck, NoteRow
from flashgen.importers.anki.notes import convert_note, is_flashgen_type
from flashgen.importers.anki.reviews import convert_history
from flashgen.importers.anki.rollover import infer_rollover_hour
from flashgen.importers.html_embeds import find_losses
from flashgen.importers.html_text import convert_to_markdown
from flashgen.importers.notes import ExportedEntry, ParsedSource
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportItem,
    format_excerpt,
    make_notice,
)
from flashgen.study.settings import Settings, load_settings
from flashgen.workspace.originals import SYSTEM_TAGS, OriginalNote

_ASSUMED_HOUR_NOTICE = (
    "the package does not store the hour at which Anki's day starts, so its reviews were dated by "
    "the `day-starts` setting: {hour}:00 was assumed. If Anki's “Next day starts at” differs, set "
    "it with `flashgen quiz --day-starts HOUR --save`, delete this import's `import-*.jsonl` files "
    "from the history directory, and import again"
)
_INFERRED_HOUR_NOTICE = (
    "the cards' due dates show that Anki's day starts at about {hour}:00, so {hour}:00 was "
    "assumed for its reviews. To match it, run `flashgen quiz --day-starts {hour} --save`"
)
_NOTE_KEY = re.compile("[0-9a-f]{16}")


def read_package(
    path: Path, open_files: ExitStack, report_progress: Callable[[float], None]
) -> ParsedSource:
    """Read the package at `path`. It stays open, for its media, until `open_files` is closed."""
    try:
        archive = Archive(path, open_files.enter_context(ZipFile(path)))
        with archive.open_database() as database:
            collection = Collection(database)
    except CORRUPTION_ERRORS as error:
        message = f"this package is damaged ({error}). Export or download it again"
        raise FlashgenError(message) from error
    settings = load_settings({})
    items: list[ImportItem] = []
    exports: dict[str, ExportedEntry] = {}
    searches: dict[str, str] = {}
    if collection.rollover_hour is not None:
        settings = settings._replace(day_starts=collection.rollover_hour)
    elif collection.reviews:
        hour = infer_rollover_hour(collection, settings.day_starts)
        notice = _ASSUMED_HOUR_NOTICE if hour == settings.day_starts else _INFERRED_HOUR_NOTICE
        items.append(make_notice(0, notice.format(hour=hour)))
        settings = settings._replace(day_starts=hour)
    for index, row in enumerate(collection.notes):
        items += _read_note(row, collection, settings, exports, searches)
        report_progress(index / len(collection.notes))
    descriptions = {
        name: convert_to_markdown(html) for name, html in collection.decks.values() if html
    }
    source = ParsedSource(path, ("anki",), items, archive.fetch_media)
    return source._replace(descriptions=descriptions, exports=exports, searches=searches)


def _read_note(
    row: NoteRow,
    collection: Collection,
    settings: Settings,
    exports: dict[str, ExportedEntry],
    searches: dict[str, str],
) -> Iterator[ImportItem]:
    """Yield the notes and diagnostics of `row`, and add each note to `exports` and `searches`."""
    if row.fields is None:
        yield ImportDiagnostic(
            0, f"note nid:{row.id} is not valid UTF-8. Run Check Database in Anki"
        )
        return
    note_type, cards = collection.note_types.get(row.note_type), collection.cards.get(row.id, [])
    templates = collection.templates.get(row.note_type)
    htmls = row.fields.split("\x1f")
    if not note_type or not templates or len(htmls) > len(note_type.field_names):
        label = _format_label(row, convert_to_markdown(htmls[0]))
        yield ImportDiagnostic(0, f"{label} does not fit its note type. Run Check Database in Anki")
        return
    if "::image-occlusion:" in row.fields:
        yield ImportDiagnostic(
            0, f"note nid:{row.id} is an image occlusion, which is not supported"
        )
        return
    values = dict(zip_longest(note_type.field_names, htmls, fillvalue=""))
    deck = _get_deck_name(cards[0], collection) if cards else ""
    special_values = {"Tags": row.tags.strip(), "Type": note_type.name, "Deck": deck}
    special_values["Subdeck"] = deck.rpartition("::")[2]
    converted = (
        list(convert_note(note_type, templates, values, special_values, cards)) if cards else []
    )
    question = converted[0].note.question if converted else convert_to_markdown(htmls[0])
    label = _format_label(row, question)
    if not converted:
        yield ImportDiagnostic(0, f"{label} has no cards")
    key_match = _NOTE_KEY.search(row.guid) if is_flashgen_type(note_type) else None
    key = key_match[0] if key_match else ""
    if losses := find_losses(row.fields):
        yield make_notice(0, f"{label} {losses}")
    if key and "<svg data-plot" in row.fields:
        yield make_notice(0, f"{label} has its plot as an image, since a package holds no `plot`")
    if variant_count := key and values.get("Variants"):
        result = "If this collection lacks its `vary` card, the first is imported as a new card"
        yield make_notice(0, f"{label} has {variant_count} versions of its numbers. {result}")
    tags = tuple(row.tags.split())
    original = OriginalNote(
        row.id, row.guid, note_type.key, row.modified_seconds, deck, (*values.values(),), tags, {}
    )
    for note, cards_by_number, field_texts in converted:
        first_card = next(iter(cards_by_number.values()))
        ordinal = 0 if note.is_cloze else first_card.ordinal
        origin = f"anki {row.guid}" + f" {ordinal}" * bool(ordinal)
        if origin in exports:  # Anki can update only one of two notes with the same GUID
            yield make_notice(0, f"{label} repeats a GUID, so a build adds it as a new note")
            origin += f" nid:{row.id}"
        elif not key:
            ordinals = () if note.is_cloze else tuple(it.ordinal for it in cards_by_number.values())
            exports[origin] = ExportedEntry(original, note_type, ordinals, field_texts)
        card_filter = f" card:{ordinal + 1}" if converted[1:] else ""
        searches[origin] = f"nid:{row.id}{card_filter}"
        yield note._replace(
            deck=_get_deck_name(first_card, collection),
            tags=tuple(tag for tag in tags if tag.lower() not in SYSTEM_TAGS),
            origin=origin,
            key="" if ordinal else key,
            is_variant=bool(variant_count),
            history=tuple(
                (number, event)
                for number, card in cards_by_number.items()
                for event in convert_history(card, collection, settings)
            ),
        )


def _get_deck_name(card: CardRow, collection: Collection) -> str:
    return collection.decks.get(card.deck, Deck("Default", "")).name


def _format_label(row: NoteRow, question: str) -> str:
    return f"note nid:{row.id}, {format_excerpt(question)},"
