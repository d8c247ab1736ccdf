"""Rendering a note's Anki fields and tags. The result depends on the note alone, and is cached."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from flashgen.anki.checksums import compute_checksums, format_checksums, strip_plots
from flashgen.core.hashing import compute_digest
from flashgen.core.media import MediaFile
from flashgen.core.patterns import compile_lazily
from flashgen.templates.variants import build_exported_variants, is_template
from flashgen.workspace.checked_file import NoteRenderer
from flashgen.workspace.originals import compute_content_hash

if TYPE_CHECKING:
    from flashgen.checker.results import NoteReport
    from flashgen.model.note import Note

_CLOZE_NUMBER = compile_lazily(r"(?<=\{\{c)\d+(?=::)|(?<=\\class\{gap)\d{1,3}(?=\}\{ \{\{c)")
_SOUND = compile_lazily(r"\[sound:[^\]]*\]")


class NoteContent(Struct, frozen=True, array_like=True, gc=False):
    fields: str  # joined as in Anki's database, up to `format_trailing_fields`
    tags: str
    hash: str  # of those two
    media: tuple[MediaFile, ...]
    checksums: str = ""  # of a note of our types
    source_hash: str = ""  # see `compute_source_hash`; empty with `vary` or `plot`


def render_note(note: "Note", _report: "NoteReport | None" = None) -> NoteContent:
    if is_template(note):
        variants = build_exported_variants(note) or [note]
        fields = [
            _combine_variants(htmls) for htmls in zip(*map(_render_fields, variants), strict=True)
        ]
        fields.append(str(len(variants)) if note.vary else "")
    else:
        variants, fields = [note], [*_render_fields(note), ""]
    if note.plot:
        _add_plots(fields, variants)
    if not note.is_cloze:
        fields.append("y" if note.reverse else "")
    media, texts = tuple(note.media.values()), (field.text.value for field in note.shown)
    is_generated = note.vary or note.plot
    source_hash = "" if is_generated else compute_source_hash(texts, (it.name for it in media))
    return make_content("\x1f".join(fields), " ".join(sorted(note.tags)), media, source_hash)


ANKI_RENDERER = NoteRenderer("anki", render_note, NoteContent)


def renumber_clozes(content: NoteContent, numbers: Mapping[int, int]) -> NoteContent:
    return make_content(map_cloze_numbers(content.fields, numbers), content.tags, content.media)


def map_cloze_numbers(html: str, numbers: Mapping[int, int]) -> str:
    return _CLOZE_NUMBER.sub(lambda old: str(numbers.get(int(old[0]), old[0])), html)


def compute_source_hash(texts: Iterable[str], media_names: Iterable[str]) -> str:
    """Hash a note's Markdown and media, to tell an unedited adopted note without parsing it."""
    return compute_digest(*texts, *sorted(set(media_names)))[:16]


def make_content(
    fields: str, tags: str, media: tuple[MediaFile, ...], source_hash: str = ""
) -> NoteContent:
    content_hash = compute_content_hash(strip_plots(fields), tags)
    checksums = format_checksums(compute_checksums(fields.split("\x1f"), tags.split()))
    return NoteContent(fields, tags, content_hash, media, checksums, source_hash)


def _add_plots(fields: list[str], variants: list["Note"]) -> None:
    """Plots are separate from the text, so that one shared by all variants is stored once."""
    from flashgen.render.plot.svg import render_plots_html

    question, answer = (
        _combine_variants(tuple(render_plots_html(variant, side) for variant in variants))
        for side in ("question", "answer")
    )
    fields[0] += question
    # A cloze note's second field is its extra, which the plot goes before.
    fields[1] = answer + fields[1] if variants[0].is_cloze else fields[1] + answer


def _render_fields(note: "Note") -> list[str]:
    # The HTML renderer is slow to import, and a fully cached build does not need it.
    from flashgen.anki.markup import render_field_html

    shown = (note.question, note.extra) if note.is_cloze else note.shown
    return [
        render_field_html(it.parts, note.media, note.is_cloze) if it.parts else "" for it in shown
    ]


def _combine_variants(htmls: tuple[str, ...]) -> str:
    """Join a field's variants. `variants.js` shows one; without JavaScript the first is shown."""
    if len(set(htmls)) == 1:
        return htmls[0]
    # Anki plays every sound in a field, hidden or not, so each is there once: after the variants,
    # or in its place in the first if it could reveal a cloze.
    first, *others = (_SOUND.sub("", html) for html in htmls)
    first, sounds = (htmls[0], []) if "{{c" in first else (first, _SOUND.findall(htmls[0]))
    hidden = (f'<div data-variant="{n}" hidden>{html}</div>' for n, html in enumerate(others, 1))
    return "".join([f'<div data-variant="0">{first}</div>', *hidden, *sounds])
