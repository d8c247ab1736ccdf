"""Runs the readers of the marked syntaxes over one file, which may mix several of them."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

from flashgen.formats.markdown import (
    anki_blocks,
    anki_styles,
    callouts,
    hashcards,
    headings,
    labelled,
    spaced_repetition,
)
from flashgen.formats.markdown.document import CARD_COMMENT, Document
from flashgen.formats.markdown.embeds import expand_embeds
from flashgen.formats.markdown.footnotes import attach_footnotes, find_footnotes
from flashgen.formats.markdown.masking import CACHED_TEXT_COUNT, mask_field
from flashgen.formats.markdown.normalization import normalize_markdown
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    ImportItem,
    make_syntax_error,
)

Reader = Callable[[Document], Iterable[ImportItem]]

READERS: dict[str, Reader] = {
    "callouts": callouts.read_notes,
    "spaced-repetition": spaced_repetition.read_notes,
    "hashcards": hashcards.read_notes,
    "labelled": labelled.read_notes,
    "headings": headings.read_notes,
}
_SOFT_WRAPPED_SYNTAXES = ("hashcards", "headings", "lecture")
# The placeholders of Obsidian's templates and the Templater plugin.
_PLACEHOLDER = re.compile(
    r"\{\{(?:title|date|time)(?::[^{}\n]*)?\}\}|<%[-_*+]? *(?:await )?tp\.|\A\s*<%.*%>\s*\Z"
)


class MarkedSource:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.formats: list[str] = []  # the syntaxes that gave notes
        self.has_plugin_tag = False
        self._items: list[ImportItem] = []
        self._footnotes = find_footnotes(document)
        document.read_front_matter()
        document.read_title()
        keys = ("deck", "cards-deck", "anki-deck")
        document.deck = next(filter(None, map(document.get_string, keys)), "")
        tags = document.get_list("tags")
        document.tags = tuple(tag for tag in tags if not tag.startswith("flashcards"))
        self._has_anki_directives = anki_blocks.read_file_directives(document)

    def read_marked(self) -> None:
        """Read the syntaxes that have explicit card markers."""
        document = self.document
        self._read_obsidian_to_anki()
        document.mask_comments()
        self.run_reader("callouts")
        self.has_plugin_tag = spaced_repetition.is_declared(document)
        if self.has_plugin_tag:
            self.run_reader("spaced-repetition")
        self.run_reader("labelled" if labelled.matches_document(document) else "hashcards")

    def run_reader(self, syntax: str, reader: Reader | None = None) -> None:
        """Consume the notes that `reader` finds, by default the reader of `syntax`."""
        items = list((reader or READERS[syntax])(self.document))
        self.document.remove_consumed()

        def finish_note(note: ImportedNote) -> ImportedNote:
            note = attach_footnotes(note, self._footnotes) if self._footnotes else note
            question, answer, extra = (it and self.normalize_text(syntax, it) for it in note.texts)
            return note._replace(question=question, answer=answer, extra=extra, syntax=syntax)

        self._items += [finish_note(it) if isinstance(it, ImportedNote) else it for it in items]
        if syntax not in self.formats and any(isinstance(item, ImportedNote) for item in items):
            self.formats.append(syntax)

    def normalize_text(self, syntax: str, text: str) -> str:
        """Convert a field in `syntax` to the Markdown of a card."""
        text = expand_embeds(text, self.document)
        return normalize_markdown(text, preserves_line_breaks=syntax not in _SOFT_WRAPPED_SYNTAXES)

    def collect_items(self) -> list[ImportItem]:
        document = self.document
        message = "a plugin's comment marks a card here, but its syntax is not known"
        comments = CARD_COMMENT.finditer(document.masked)
        lines = (document.get_line_number(match.start()) for match in comments)
        return [
            *map(self._finish_item, self._items),
            *(make_syntax_error(line, message) for line in lines),
            *document.get_unread_diagnostics(),
        ]

    def _finish_item(self, item: ImportItem) -> ImportItem:
        if isinstance(item, ImportDiagnostic):
            return item
        document = self.document
        if not document.is_format_forced and any(map(_has_placeholder, item.texts)):
            message = "this is a template, with a placeholder to be filled in"
            return ImportDiagnostic(item.line, f"{message}. If it is a card, put that in backticks")
        name = document.get_string("name") if "hashcards" in self.formats else ""
        deck, tags = item.deck or document.deck or name, document.tags + item.tags
        return item._replace(deck=deck, tags=tags) if deck or tags else item

    def _read_obsidian_to_anki(self) -> None:
        self.run_reader("obsidian-to-anki", anki_blocks.read_notes)
        reader = partial(anki_styles.read_notes, is_declared=self._has_anki_directives)
        self.run_reader("obsidian-to-anki", reader)


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _has_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.search(mask_field(text)))
