"""Adds the syntaxes without card markers, which only an import reads, to the marked ones."""

from functools import cache, partial

from flashgen.core.strings import format_count
from flashgen.formats.markdown import headings, spaced_repetition
from flashgen.formats.markdown.document import Document
from flashgen.formats.markdown.fields import has_cloze
from flashgen.formats.markdown.marked_source import MarkedSource, Reader
from flashgen.formats.markdown.normalization import HIGHLIGHT, unescape_brackets
from flashgen.importers.markdown import glossary, pasted, tables
from flashgen.importers.markdown.schedules import parse_schedule
from flashgen.importers.notes import ReadLecture
from flashgen.importers.plain_text import convert_plain_text, has_markdown
from flashgen.model.imported_note import ImportedNote, ImportItem, make_notice

_READERS: dict[str, Reader] = {
    "table": tables.read_notes,
    "glossary": glossary.read_notes,
    "pasted": pasted.read_notes,
}
# In a plain text file, these formats' fields are not necessarily Markdown.
_PLAIN_TEXT_FORMATS = ("hashcards", "labelled", "glossary", "pasted")
PLAIN_TEXT_SUFFIXES = (".txt", ".text")


class TextSource(MarkedSource):
    def __init__(self, document: Document, read_lecture: ReadLecture) -> None:
        super().__init__(document)
        self._read_lecture = cache(partial(read_lecture, document.path))

    def read_as(self, name: str) -> None:
        if name == "obsidian-to-anki":
            self._read_obsidian_to_anki()
        else:
            self.document.mask_comments()
            self.run_reader(name)

    def read_untagged(self, *, is_strict: bool) -> None:
        """Read obsidian-spaced-repetition without its tag. If `is_strict`, `::` is not enough."""
        if self.has_plugin_tag:
            return
        evidence = spaced_repetition.estimate_card_likelihood(self.document)
        if evidence == "likely" and is_strict:
            message = "its lines with `::` gave no cards, since it lacks the other notes' tag"
            self._items.append(make_notice(0, f"{message}. If they are cards, import it by itself"))
        elif evidence:
            self.run_reader("spaced-repetition")

    def read_unmarked(self, *, is_strict: bool) -> None:
        """Read the syntaxes without markers. If `is_strict`, read only question headings."""
        document = self.document
        question_count, section_count = headings.count_questions(document)
        if is_strict:
            if headings.matches_document(document):
                self.run_reader("headings")
        elif 2 * question_count > section_count or (
            3 * question_count >= section_count and question_count > self._count_drafts()
        ):
            self.run_reader("headings")
        elif any(tables.find_tables(document)) and not pasted.matches_document(document):
            self.run_reader("table")
            self.read_unmarked(is_strict=False)
        elif glossary.matches_document(document):
            self.run_reader("glossary")
        elif pasted.matches_document(document):
            self.run_reader("pasted")
        else:
            self.run_reader(_detect_prose_format(document, self._count_drafts()))

    def collect_items(self) -> list[ImportItem]:
        document = self.document
        items = [
            it._replace(history=tuple(parse_schedule(it.schedule)))
            if isinstance(it, ImportedNote)
            else it
            for it in super().collect_items()
        ]
        if question_count := headings.count_questions(document)[0]:
            summary = f"{format_count(question_count, 'heading')} with a question gave no card"
            message = f"{summary}. To import such headings: --format headings"
            items.append(make_notice(0, message))
        for table in () if document.is_format_forced else tables.find_tables(document):
            message = "this table gave no cards. To import its rows: --format table"
            items.append(make_notice(document.get_line_number(table.header.start), message))
        return items

    def run_reader(self, syntax: str, reader: Reader | None = None) -> None:
        readers = _READERS | {"lecture": lambda document: self._read_lecture(document.text)}
        super().run_reader(syntax, reader or readers.get(syntax))

    def normalize_text(self, syntax: str, text: str) -> str:
        is_text_file = self.document.path.suffix.lower() in PLAIN_TEXT_SUFFIXES
        if is_text_file and syntax in _PLAIN_TEXT_FORMATS and not has_markdown(text):
            return convert_plain_text(unescape_brackets(text))
        return super().normalize_text(syntax, text)

    def _count_drafts(self) -> int:
        items = self._read_lecture(self.document.text)
        return sum(isinstance(item, ImportedNote) for item in items)


def _detect_prose_format(document: Document, draft_count: int) -> str:
    if len(HIGHLIGHT.findall(document.masked)) > draft_count or has_cloze(document.masked):
        return "spaced-repetition"
    return "headings" if headings.count_short_sections(document) > 3 * draft_count else "lecture"
