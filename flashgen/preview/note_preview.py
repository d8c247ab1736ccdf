"""The rendered preview of a note, without its diagnostics. Workers build it, and it is cached."""

from typing import TYPE_CHECKING, NamedTuple

from flashgen.checker.results import NoteReport
from flashgen.core.media import MediaFile

if TYPE_CHECKING:
    from flashgen.model.note import Note


class NotePreview(NamedTuple):
    cards: str  # HTML
    claims: str  # HTML
    verdicts: tuple[str, ...]  # each that some claim has
    text: str  # for the filter
    last_line: int
    media: tuple[MediaFile, ...]


def render_note_preview(note: "Note", report: NoteReport) -> NotePreview:
    # A run that finds everything in the cache needs no renderer.
    from flashgen.preview.note_html import find_reported_variant, render_cards, render_claims

    claims = report.claims
    shown = find_reported_variant(note, report)
    texts = [field.text for field in (*note.shown, *note.verify)]
    return NotePreview(
        render_cards(shown, claims, is_varied=bool(note.vary)),
        render_claims(shown, claims),
        tuple(sorted({claim.verdict for claim in claims})),
        " ".join(field.text.value for field in shown.shown),
        max(text.get_position(len(text.value.rstrip()))[0] for text in texts),
        tuple(note.media.values()),
    )
