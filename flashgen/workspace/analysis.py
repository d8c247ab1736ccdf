"""Bringing cached files up to date. Only the notes whose content changed are checked again."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, tee
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from flashgen.core.diagnostic import Diagnostic, has_error
from flashgen.core.hashing import compute_digest
from flashgen.core.media import get_project_root
from flashgen.model.data_nodes import get_last_line
from flashgen.model.note_builder import build_description_note
from flashgen.model.raw_note import RawNote
from flashgen.workspace.checked_file import HEADER_FIRST_LINE, CheckedFile, NoteRenderer, NoteResult
from flashgen.workspace.id_index import is_opaque_id
from flashgen.workspace.lock import make_note_key
from flashgen.workspace.note_analysis import NoteTask, check_parsed_note, run_note_tasks
from flashgen.workspace.note_decoding import encode_header, encode_sources, save_sources
from flashgen.workspace.pool import open_process_map

# For less than both of these, starting the workers costs more than it saves.
_MIN_PARALLEL_BYTES, _MIN_PARALLEL_NOTES = 20_000, 100
# For this much new data, the workers start before it is parsed, so they don't inherit the notes.
_MIN_EARLY_START_BYTES = 1_000_000


class PendingNote(Struct, frozen=True):
    raw_note: RawNote
    header_index: int
    work: NoteTask | NoteResult  # a result if the cache has everything


def update_files(
    cached_files: Sequence[CheckedFile],
    renderer: NoteRenderer[Any] | None,
    progress: Callable[[int, int], None] | None,
    worker_count: int,
) -> Iterator[CheckedFile]:
    """Yield the result for each file's `data`. Its other fields are from an earlier version.

    Files are parsed while the workers check the earlier ones. `progress` counts bytes of `data`.
    """
    total_size = sum(len(file.data) for file in cached_files)
    steps, steps_ahead = tee(_generate_steps(cached_files, renderer))
    works = (note.work for _, note, _ in steps_ahead if note)
    tasks: Iterator[NoteTask] = (work for work in works if isinstance(work, NoteTask))
    new_size = sum(len(file.data) for file in cached_files if not file.entries)
    if new_size < _MIN_EARLY_START_BYTES:
        first_tasks = list(islice(tasks, _MIN_PARALLEL_NOTES))
        source_size = sum(len(task.source) for task in first_tasks)
        if len(first_tasks) < _MIN_PARALLEL_NOTES and source_size < _MIN_PARALLEL_BYTES:
            worker_count = 1
        tasks = chain(first_tasks, tasks)
    with open_process_map(run_note_tasks, tasks, worker_count) as results:
        for file, note, done_size in steps:
            if not note:
                yield file
            elif isinstance(note.work, NoteResult):
                add_result(file, note, note.work)
            else:
                result, rendering = next(results)
                if rendering is not None:
                    file.renderings[result.rendering_key] = rendering
                add_result(file, note, result)
            if progress:
                progress(done_size, total_size)


def _generate_steps(
    cached_files: Sequence[CheckedFile], renderer: NoteRenderer[Any] | None
) -> Iterator[tuple[CheckedFile, PendingNote | None, int]]:
    """Yield each file with each note and then with None, and the bytes of `data` up to there."""
    end = 0
    for cached_file in cached_files:
        file, notes = parse_file(cached_file, renderer, saves_sources=True)
        end, note_size = end + len(file.data), len(file.data) // max(len(notes), 1)
        notes.reverse()
        while notes:  # each is released once it has its result
            yield file, notes.pop(), end - len(notes) * note_size
        yield file, None, end


def parse_file(
    cached: CheckedFile, renderer: NoteRenderer[Any] | None, *, saves_sources: bool = False
) -> tuple[CheckedFile, list[PendingNote]]:
    """Return the file without entries, and the notes that will become its entries."""
    data, absolute, root = cached.data, cached.absolute, cached.root
    file = CheckedFile(cached.path, absolute, root, data, shared_format=cached.source_format)
    document = file.source_format.parse(data, absolute, root)
    file.references = document.references
    file.fingerprint = file.compute_fingerprint()
    sources = encode_sources(document)
    file.findings += document.diagnostics
    header_indexes = {id(header): index for index, header in enumerate(document.headers)}
    for header in document.headers:
        file.headers.append(encode_header(header, HEADER_FIRST_LINE))
        if header.description:  # it is published, so its math is checked too
            file.descriptions[header.deck] = header.description.value
            diagnostics: list[Diagnostic] = []
            note = build_description_note(header, header.description, diagnostics)
            file.findings += check_parsed_note(note, diagnostics).findings
    reusable = {it.content_key: it for it in cached.entries if cached.has_current_media(it)}
    if not sources:
        return file, []
    if saves_sources and not document.headers[0].is_prose:
        save_sources(sources, absolute, file.fingerprint)
    directories = absolute.parent, get_project_root(root)
    notes = []
    for raw_note, source in zip(document.raw_notes, sources, strict=True):
        header_index = header_indexes[id(raw_note.header)]
        encoded_header = file.headers[header_index][0]
        key = compute_digest(encoded_header, source)
        result = reusable.get(key)
        if result and result.rendering_key in cached.renderings:
            file.renderings[result.rendering_key] = cached.renderings[result.rendering_key]
        work = (
            result
            if result and (not renderer or result.rendering_key in file.renderings)
            else NoteTask(key, encoded_header, source, directories, renderer, result)
        )
        notes.append(PendingNote(raw_note, header_index, work))
    return file, notes


def add_result(file: CheckedFile, note: PendingNote, result: NoteResult) -> None:
    entry = replace(
        result,
        line=note.raw_note.node.line,
        header_index=note.header_index,
        is_valid=not (note.raw_note.has_parse_errors or has_error(result.diagnostics)),
        source_index=len(file.entries),
        signature=note.raw_note.signature,
    )
    if entry.signature and is_opaque_id(entry.id):
        entry = replace(entry, new_key=entry.id)
    elif entry.signature and not entry.has_id:
        # The key that an import of the vault gave it, so history is kept even without the ledger.
        deck = entry.deck if note.raw_note.header.has_deck else file.root.name
        entry = replace(entry, new_key=make_note_key(deck, entry.id))
    file.entries.append(entry)
    for diagnostic in entry.diagnostics:
        line = file.get_file_line(entry, diagnostic.line)
        file.add_finding(entry, diagnostic._replace(line=line))
    if entry.is_draft and note.raw_note.has_parse_errors:
        lines = range(entry.line, get_last_line(note.raw_note.node) + 1)
        file.findings = [
            finding._replace(is_in_draft=True) if finding.line in lines else finding
            for finding in file.findings
        ]
