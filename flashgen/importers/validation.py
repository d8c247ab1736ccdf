"""Validating parsed notes, with a diagnostic for each that can't be a card."""

import re
from collections.abc import Iterator

from flashgen.core.decoding import remove_control_characters
from flashgen.formats.markdown.fields import find_rejection_reason
from flashgen.importers.notes import ParsedSource
from flashgen.model.data_values import normalize_deck_name, normalize_tag
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    ImportItem,
)

_MACHINE_ID = re.compile(
    r"(?i)(?<![^\W_])(?=[\d-]*[a-f])(?:[0-9a-f]{16,}|[0-9a-f]{8}-[0-9a-f-]{27})(?![^\W_])"
)


def validate_notes(
    source: ParsedSource, default_deck: str, deck_option: str | None
) -> Iterator[ImportItem]:
    first_notes: dict[tuple[object, ...], ImportedNote] = {}
    decks: dict[str, str] = {}
    for item in sorted(source.items, key=lambda item: item.line):
        if isinstance(item, ImportDiagnostic):
            yield item
            continue
        names = map(remove_control_characters, (deck_option or item.deck, default_deck))
        deck = next(filter(None, map(normalize_deck_name, names)), "")
        tags = (normalize_tag(remove_control_characters(tag)) for tag in item.tags)
        note = item.with_text(lambda text: remove_control_characters(text).strip())._replace(
            deck=decks.setdefault(deck.casefold(), deck or "Default"),
            tags=tuple(dict.fromkeys(filter(None, tags))),
        )
        if reason := find_rejection_reason(note):
            search = source.searches.get(note.origin)
            yield ImportDiagnostic(note.line, f"note {search}: {reason}" if search else reason)
        elif (first := first_notes.setdefault(note.identity_key, note)) is not note:
            yield ImportDiagnostic(note.line, f"this repeats the card on line {first.line}")
        else:
            yield note


def get_source_name(stem: str, title: str) -> str:
    """Without the id that a download or an export adds. If that was all, the title."""
    name = _MACHINE_ID.sub("", stem).strip(" _-")
    return name if name == stem or any(map(str.isalpha, name)) else title or stem


def make_file_name(name: str) -> str:
    """A name that is safe on every system, and never leaves its directory."""
    slug = "-".join(re.findall(r"[^\W_]+", name.lower()))[:60].strip("-") or "cards"
    return f"{slug}-1" if re.fullmatch(r"con|prn|aux|nul|(?:com|lpt)\d", slug) else slug
