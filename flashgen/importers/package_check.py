"""Checking an Anki package without importing it."""

import re
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from flashgen.core.diagnostic import Diagnostic
from flashgen.importers.notes import ImportOptions
from flashgen.importers.sources import SourceReader
from flashgen.importers.validation import validate_notes
from flashgen.importers.writer import format_card_file
from flashgen.model.imported_note import ImportDiagnostic
from flashgen.workspace.checked_file import CheckedFile, NoteResult
from flashgen.workspace.conflicts import CONFLICT_RULE
from flashgen.workspace.discovery import Location, raise_error
from flashgen.workspace.duplicates import report_conflicting_answers
from flashgen.workspace.load import LoadOptions, Progress, load_locations

# These would be false: the file in memory has no media directory, and one deck for all notes.
_FILE_RULES = ("bad-media", "empty-file", CONFLICT_RULE)
_NOTE_ID = re.compile(r"nid:-?\d+")


def load_package(path: Path, progress: Progress | None, options: LoadOptions) -> CheckedFile:
    """Check the notes of the package at `path`, as a card file that exists only in memory.

    The id of each card is an Anki search for its note, and each finding's message ends with it.
    """
    with ExitStack() as open_files:
        reader = SourceReader(path, ImportOptions(format="anki"), open_files)
        (source,) = reader.read_sources(set(), progress or (lambda _completed, _total: None))
    notes, skipped = [], []
    for item in validate_notes(source, "", None):
        if not isinstance(item, ImportDiagnostic):
            notes.append(item._replace(id=source.searches[item.origin], tags=()))
        elif item.label == "skipped":
            skipped.append(item.message)
    searches = ["".join(_NOTE_ID.findall(message)[:1]) for message in skipped]
    text = "".join(f"# {search}\n" for search in searches)
    text += format_card_file(notes, {}) if notes else ""
    absolute = path.resolve().with_name(f"{path.name}.yaml")
    options = LoadOptions(options.worker_count, buffers={absolute: text.encode()})
    location = Location(path, absolute, absolute.parent)
    (file,) = load_locations([location], None, progress, raise_error, options)
    file.findings = [finding for finding in file.findings if finding.rule not in _FILE_RULES]
    decks = {note.id: note.deck for note in notes}
    file.entries = [_set_deck(entry, decks[entry.id]) for entry in file.entries]
    report_conflicting_answers([file])
    file.findings = list(map(_add_search, file.findings))
    file.findings += (
        Diagnostic("skipped-note", message, line, 3, len(search), search)
        for line, (message, search) in enumerate(zip(skipped, searches, strict=True), 1)
    )
    return file


def _set_deck(entry: NoteResult, deck: str) -> NoteResult:
    keys = entry.conflict_keys
    return replace(entry, deck=deck, conflict_keys=keys and (keys[0] + deck, keys[1]))


def _add_search(finding: Diagnostic) -> Diagnostic:
    suffix = f" (in Anki, search for {finding.card})" if finding.card else ""
    return finding._replace(message=finding.message + suffix)
