"""The import pipeline: parses sources, and writes the notes that are new to card files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from flashgen.core.decoding import remove_control_characters
from flashgen.core.files import write_atomic
from flashgen.importers.media import MediaCopier
from flashgen.importers.notes import ExportedEntry, ImportOptions, ParsedSource
from flashgen.importers.registry import ImportStatus, NoteRegistry
from flashgen.importers.sources import PACKAGE_SUFFIXES, SourceReader
from flashgen.importers.validation import get_source_name, make_file_name, validate_notes
from flashgen.importers.writer import format_card_file
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    format_excerpt,
    make_notice,
)
from flashgen.workspace.checked_file import CheckedFile
from flashgen.workspace.discovery import find_collection_root
from flashgen.workspace.load import load_files

_MAX_CARDS_PER_FILE = 2_000
_MAX_DIRECTORY_DEPTH = 4


@dataclass
class ImportResult:
    """The result of importing one source file."""

    source: ParsedSource
    path_parts: list[str]  # relative to the SOURCE argument
    notes: list[ImportedNote] = field(default_factory=list)
    diagnostics: list[ImportDiagnostic] = field(default_factory=list)
    new: list[ImportedNote] = field(default_factory=list)
    kept: list[ImportedNote] = field(default_factory=list)  # with their cards' ids
    duplicates: list[ImportedNote] = field(default_factory=list)  # of other sources' cards
    deleted_count: int = 0
    separate_count: int = 0  # of Anki's notes whose cards a build does not apply to them
    written: Counter[Path] = field(default_factory=Counter)
    media_count: int = 0


class ImportJob:
    def __init__(self, directory: Path, options: ImportOptions, *, restore: bool) -> None:
        self.directory = directory
        self.root = find_collection_root(directory)
        self.results: list[ImportResult] = []
        self.has_failures = False
        self.existing: list[CheckedFile] = []
        self._options = options
        self._restore = restore

    def import_paths(self, paths: Sequence[Path], progress: Callable[[int, int], None]) -> None:
        with ExitStack() as open_files:
            readers = [SourceReader(path, self._options, open_files) for path in paths]
            self._load_existing(paths)
            card_paths = {file.absolute for file in self.existing if file.entries}
            sources = []
            for reader in readers:
                sources += [
                    (it, reader.source_path) for it in reader.read_sources(card_paths, progress)
                ]
                self.has_failures |= reader.has_failures
            self._write_sources(sources)

    def add_sources(self, sources: Sequence[tuple[ParsedSource, Path]]) -> None:
        """Write the new notes of sources that are parsed already. A path is a SOURCE argument."""
        self._load_existing([path for _, path in sources])
        self._write_sources(sources)

    def _load_existing(self, paths: Sequence[Path]) -> None:
        source_paths = {path.resolve() for path in paths}
        files = load_files([self.root]) if self.root.is_dir() else []
        # A Markdown note may be a source. Only a package can hold cards that were built from it.
        if not all(path.suffix.lower() in PACKAGE_SUFFIXES for path in paths):
            files = [file for file in files if file.source_format.requires_cards]
        self.existing = [f for f in files if f.root == self.root and f.absolute not in source_paths]

    def _write_sources(self, sources: Sequence[tuple[ParsedSource, Path]]) -> None:
        self.results += [self._validate_source(*source) for source in sources]
        registry = NoteRegistry(self.root, self.existing, restore=self._restore)
        _remove_superseded_notes(self.results)
        self._classify_notes(registry)
        for result in self.results:
            result.diagnostics += _report_duplicates(result)
            self._write_card_files(result, registry)
            _update_originals(result, registry)
        registry.save_records()

    def _validate_source(self, source: ParsedSource, path: Path) -> ImportResult:
        relative = source.path.relative_to(path if path.is_dir() else path.parent)
        name = get_source_name(relative.stem, source.title)
        result = ImportResult(source, [*relative.parts[:-1], name])
        root_parts = [path.resolve().name] if path.is_dir() else []
        for item in validate_notes(
            source, "::".join(root_parts + result.path_parts), self._options.deck
        ):
            if isinstance(item, ImportDiagnostic):
                result.diagnostics.append(item)
            else:
                result.notes.append(item)
        return result

    def _classify_notes(self, registry: NoteRegistry) -> None:
        """Separate the new notes from those that were imported before."""
        notes = [(result, note) for result in self.results for note in result.notes]
        paths = {id(result): result.source.path.resolve() for result in self.results}
        statuses = registry.classify_notes([(note, paths[id(result)]) for result, note in notes])
        for (result, note), (status, card_id) in zip(notes, statuses, strict=True):
            if status is ImportStatus.DELETED:
                result.deleted_count += 1
            else:
                group = result.new if status is ImportStatus.NEW else result.kept
                group.append(note._replace(id=card_id))
            # A note with a source id is the same note, not a duplicate.
            if status is ImportStatus.DUPLICATE and not note.origin:
                result.duplicates.append(note._replace(id=card_id))
            if status is ImportStatus.CHANGED:
                cause = (
                    "is now drafted differently"
                    if note.is_draft
                    else "has changed since it was imported"
                )
                change = f"{format_excerpt(note.question)} {cause}"
                message = f"{change}. The card `{card_id}` was left as it is"
                result.diagnostics.append(make_notice(note.line, message))

    def _write_card_files(self, result: ImportResult, registry: NoteRegistry) -> None:
        source = result.source
        decks: dict[str, list[ImportedNote]] = defaultdict(list)
        for note in result.new:
            decks[note.deck].append(note)
        is_one_deck = len({note.deck for note in result.notes}) == 1
        for deck, notes in decks.items():
            path_parts = result.path_parts
            if "anki" in source.formats or not is_one_deck:
                path_parts = [*path_parts[:-1], *deck.split("::")]
            *directories, name = map(make_file_name, path_parts)
            directory = self.directory.joinpath(*directories[:_MAX_DIRECTORY_DEPTH])
            copier = MediaCopier(source.fetch_media, directory, result.diagnostics.append)
            notes = list(map(copier.copy_media, notes))
            result.media_count += copier.count
            description = remove_control_characters(source.descriptions.get(deck, "")).strip()
            for start in range(0, len(notes), _MAX_CARDS_PER_FILE):
                batch = notes[start : start + _MAX_CARDS_PER_FILE]
                path = _find_unused_path(directory, name)
                write_atomic(path, format_card_file(batch, source.macros, description).encode())
                result.written[path] = len(batch)
                absolute = path.resolve()
                for note, export in _find_adoptable_notes(result, batch, registry, is_new=True):
                    registry.adoptions.adopt_note(note, export, copier, absolute)


def _find_adoptable_notes(
    result: ImportResult, notes: Sequence[ImportedNote], registry: NoteRegistry, *, is_new: bool
) -> Iterator[tuple[ImportedNote, ExportedEntry]]:
    for note in notes:
        if export := result.source.exports.get(note.origin):
            if registry.adoptions.can_adopt(note.id, export, is_new=is_new):
                yield note, export
            else:
                result.separate_count += 1


def _update_originals(result: ImportResult, registry: NoteRegistry) -> None:
    """Store the edits and tags made in Anki since the last import, so that a build keeps them."""
    for note, export in _find_adoptable_notes(result, result.kept, registry, is_new=False):
        if (card := registry.get_card(note.id)) and registry.adoptions.is_outdated(note.id, export):
            file, index = card
            copier = MediaCopier(result.source.fetch_media, file.absolute.parent, lambda _: None)
            registry.adoptions.adopt_note(
                copier.copy_media(note), export, copier, file.absolute, file.parse_note(index)
            )


def _remove_superseded_notes(results: Sequence[ImportResult]) -> None:
    """Of two exports of one Anki note with different text, keep the later one."""
    latest: dict[str, tuple[int, ImportedNote]] = {}
    for result in results:
        for note in result.notes:
            if export := result.source.exports.get(note.origin):
                time = export.note.modified_time
                if time >= latest.get(note.origin, (time,))[0]:
                    latest[note.origin] = time, note
    for result in results if latest else ():
        notes, result.notes = result.notes, []
        for note in notes:
            if latest.get(note.origin, (0, note))[1].identity_key == note.identity_key:
                result.notes.append(note)
            else:
                message = f"another source has a later version of {format_excerpt(note.question)}"
                result.diagnostics.append(ImportDiagnostic(note.line, message))


def _report_duplicates(result: ImportResult) -> list[ImportDiagnostic]:
    """A source that was moved or copied as a whole gets a single diagnostic."""
    duplicates = result.duplicates
    if len(duplicates) == len(result.notes) > 1:
        message = "all its cards are there already, from another source or an earlier name"
        return [make_notice(0, message)]
    template = "{} is left out, since the card `{}` is the same"
    return [
        make_notice(note.line, template.format(format_excerpt(note.question), note.id))
        for note in duplicates
    ]


def _find_unused_path(directory: Path, name: str) -> Path:
    paths = (directory / f"{name}{f'-{number}' if number > 1 else ''}.yaml" for number in count(1))
    return next(path for path in paths if not path.exists() and not path.is_symlink())
