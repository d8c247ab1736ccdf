"""Finds source files and detects the format of each."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from flashgen.core import limits
from flashgen.core.decoding import DecodeError, decode_text, normalize_source
from flashgen.core.errors import FlashgenError
from flashgen.core.files import walk_files
from flashgen.core.media import detect_media_type
from flashgen.formats.markdown.document import Document
from flashgen.formats.markdown.vault import VaultFinder
from flashgen.importers import table, yaml_deck
from flashgen.importers.markdown.read import PLAIN_TEXT_SUFFIXES, TextSource
from flashgen.importers.notes import ImportOptions, ParsedSource, format_location
from flashgen.model.imported_note import ImportDiagnostic, ImportItem

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_YAML_SUFFIXES = (".yaml", ".yml")
PACKAGE_SUFFIXES = (".apkg", ".colpkg")
_SUFFIXES_BY_FORMAT = {
    "anki": PACKAGE_SUFFIXES,
    "csv": (*_TABLE_SUFFIXES, ".txt"),
    "yaml": _YAML_SUFFIXES,
}
_TEXT_SUFFIXES = _MARKDOWN_SUFFIXES + _TABLE_SUFFIXES + _YAML_SUFFIXES + PLAIN_TEXT_SUFFIXES
_OFFICE_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".pdf", ".rtf")
_NOT_TEXT_MESSAGE = "not a text file. Save a spreadsheet as CSV, and a document as plain text"


class SourceReader:
    """Reads the file or directory that one SOURCE argument names."""

    def __init__(self, path: Path, options: ImportOptions, open_files: ExitStack) -> None:
        if not path.exists():
            raise FlashgenError(f"there is no `{path}` here. Name a file or a directory of notes")
        with suppress(DecodeError):  # an unknown name is an error even if every file has a BOM
            decode_text(b"a", options.encoding)
        self.source_path = path
        self.has_failures = False
        self._options = options
        self._open_files = open_files
        directory = (path if path.is_dir() else path.parent).resolve()
        self._vault = VaultFinder(options.encoding).find_vault(directory, directory)
        self._text_sources: dict[Path, TextSource] = {}  # their syntax depends on the other files

    def read_sources(
        self, excluded_paths: set[Path], progress: Callable[[int, int], None]
    ) -> list[ParsedSource]:
        """`excluded_paths` are the collection's card files, which may be inside the source."""
        if not self.source_path.is_dir():
            paths = [self.source_path]
        else:
            paths = [path for path in self._find_files() if path.resolve() not in excluded_paths]
        sources = []
        for index, path in enumerate(paths):
            on_progress = partial(_report_progress, progress, index, len(paths))
            try:
                sources.append(self._read_file(path, on_progress))
            except (FlashgenError, OSError) as error:
                message = getattr(error, "strerror", None) or str(error)
                line = error.line if isinstance(error, DecodeError) else 0
                if path == self.source_path:
                    raise FlashgenError(f"{format_location(path, line)}: {message}") from error
                sources.append(self._skip_file(path, message, line))
                self.has_failures = True
            progress(index + 1, len(paths))
        # If other files mark their cards, a file without markers is probably an ordinary note.
        notes = [source for path, source in self._text_sources.items() if _is_markdown(path)]
        has_tags = any(note.has_plugin_tag for note in notes)
        for path, source in () if self._options.format else self._text_sources.items():
            source.read_untagged(is_strict=has_tags and _is_markdown(path))
        has_marks = any(note.formats for note in notes)
        return [self._finish_source(parsed, has_marks=has_marks) for parsed in sources]

    def _find_files(self) -> Iterator[Path]:
        format_name = self._options.format
        suffixes = (
            _SUFFIXES_BY_FORMAT.get(format_name, (*_MARKDOWN_SUFFIXES, ".txt"))
            if format_name
            else _TEXT_SUFFIXES + PACKAGE_SUFFIXES + _OFFICE_SUFFIXES
        )
        paths = walk_files(self.source_path)
        return (path for path in paths if path.name.lower().endswith(suffixes) and path.is_file())

    def _read_file(self, path: Path, on_progress: Callable[[float], None]) -> ParsedSource:
        suffix, format_name = path.suffix.lower(), self._options.format
        if path != self.source_path and not path.resolve().is_relative_to(self._vault.root):
            return self._skip_file(path, "this links to a file outside the source")
        if suffix in _OFFICE_SUFFIXES and path != self.source_path:
            return self._skip_file(path, _NOT_TEXT_MESSAGE)
        with path.open("rb") as file:
            data = file.read(4)
            is_zip = data == b"PK\x03\x04" and suffix not in _OFFICE_SUFFIXES
            if format_name == "anki" if format_name else is_zip or suffix in PACKAGE_SUFFIXES:
                # The package reader loads zstandard, protobuf and sqlite3.
                from flashgen.importers.anki.read import read_package

                return read_package(path, self._open_files, on_progress)
            data += file.read(
                min(path.stat().st_size or limits.MAX_FILE_BYTES, limits.MAX_FILE_BYTES)
            )
        if len(data) > limits.MAX_FILE_BYTES:
            raise FlashgenError(f"this file exceeds {limits.MAX_FILE_BYTES >> 20} MB. Split it")
        if suffix in _OFFICE_SUFFIXES or detect_media_type(data):
            raise FlashgenError(_NOT_TEXT_MESSAGE)
        text = normalize_source(decode_text(data, self._options.encoding))
        if not text.strip():
            return self._skip_file(path, "this file is empty")
        has_columns = self._options.header is not None or self._options.separator
        format_name = format_name or (
            "csv" if has_columns and path == self.source_path else _detect_format(suffix, text)
        )
        if format_name == "csv":
            return self._make_source(path, table.parse_table(path, text, self._options), "csv")
        if format_name == "yaml":
            return self._make_source(path, yaml_deck.parse_yaml_deck(text), "yaml")
        document = Document(path, text, self._vault, is_format_forced=bool(format_name))
        source = TextSource(document, self._options.read_lecture)
        source.read_as(format_name) if format_name else source.read_marked()
        self._text_sources[path] = source
        return self._make_source(path, [])

    def _finish_source(self, parsed: ParsedSource, *, has_marks: bool) -> ParsedSource:
        source = self._text_sources.get(parsed.path)
        if source is None:
            return parsed
        if not (source.formats or self._options.format):
            source.read_unmarked(is_strict=has_marks and _is_markdown(parsed.path))
        return parsed._replace(
            formats=tuple(source.formats),
            items=source.collect_items(),
            title=source.document.title,
            macros=source.document.get_macros(),
        )

    def _skip_file(self, path: Path, reason: str, line: int = 0) -> ParsedSource:
        return self._make_source(path, [ImportDiagnostic(line, reason)])

    def _make_source(self, path: Path, items: Iterable[ImportItem], *formats: str) -> ParsedSource:
        fetch = partial(self._vault.links.fetch_media, path)
        return ParsedSource(path, formats, list(items), fetch, self._vault.macros)


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() in _MARKDOWN_SUFFIXES


def _report_progress(
    progress: Callable[[int, int], None], file_index: int, total: int, fraction: float
) -> None:
    progress(int((file_index + fraction) * 1000), total * 1000)


def _detect_format(suffix: str, text: str) -> str | None:
    """Return None for Markdown and prose, whose syntax `TextSource` detects."""
    if suffix in _MARKDOWN_SUFFIXES:
        return None
    if suffix in _YAML_SUFFIXES or (suffix not in _TABLE_SUFFIXES and yaml_deck.is_yaml_deck(text)):
        return "yaml"
    return "csv" if suffix in _TABLE_SUFFIXES or table.is_table(text) else None
