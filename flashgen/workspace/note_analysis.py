"""Parsing, checking and rendering one note. This runs in the worker processes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from flashgen.checker.results import NoteReport
from flashgen.core.diagnostic import Diagnostic, make_diagnostic
from flashgen.core.hashing import compute_digest
from flashgen.core.media import MediaFile, MediaLookups, find_media
from flashgen.model.cards import get_card_numbers
from flashgen.model.note import Note
from flashgen.model.note_builder import find_media_parts, read_note
from flashgen.model.raw_note import Header
from flashgen.workspace.checked_file import NoteRenderer, NoteResult
from flashgen.workspace.cloze_slots import compute_cloze_fingerprints
from flashgen.workspace.conflicts import CONFLICT_RULE, compute_conflict_keys
from flashgen.workspace.lock import compute_basic_fingerprint, make_note_key
from flashgen.workspace.note_decoding import attach_media, decode_raw_note

# The other rules concern how a card is displayed, and prose is never displayed.
_PROSE_RULES = frozenset(
    [
        *("wrong-value", "wrong-formula", "wrong-solution", "running-total", "unverifiable"),
        *("bad-value", "unused-ignore", "internal-error"),
    ]
)


class NoteTask(Struct, frozen=True):
    content_key: str
    header: bytes
    source: bytes
    media_directories: tuple[Path, Path]  # the file's directory, and the project root
    renderer: NoteRenderer[Any] | None
    cached_result: NoteResult | None  # if set, only the rendering is missing


class _ParsedNote(Struct, frozen=True):
    note: Note
    header: Header
    media: MediaLookups
    diagnostics: list[Diagnostic]


def run_note_task(task: NoteTask) -> tuple[NoteResult, Any]:
    """Return the note's result, and its rendering or None."""
    return run_note_tasks([task])[0]


def run_note_tasks(tasks: Sequence[NoteTask]) -> list[tuple[NoteResult, Any]]:
    """Each stage runs on all of `tasks` in turn, which keeps its code in the processor's cache."""
    parsed_notes = list(map(_parse_task, tasks))
    reports = list(map(_check_task, tasks, parsed_notes))
    results = list(map(_make_result, tasks, parsed_notes, reports))
    return list(map(_render_task, tasks, parsed_notes, reports, results))


def check_parsed_note(note: Note, parse_diagnostics: list[Diagnostic]) -> NoteReport:
    """Call `check_note`. If it raises, return an `internal-error` diagnostic and no claims."""
    from flashgen.checker import engine  # only a process that checks notes needs to load it

    diagnostics = list(parse_diagnostics)
    # This rule depends on other notes, so `check_note` would always call its `ignore` unused.
    note = replace(note, ignore=tuple(it for it in note.ignore if it.value != CONFLICT_RULE))
    with _report_internal_error(note, diagnostics):
        return engine.check_note(note, parse_diagnostics)
    return NoteReport([], diagnostics)


@contextmanager
def _report_internal_error(note: Note, diagnostics: list[Diagnostic]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, MemoryError) or os.environ.get("FLASHGEN_TRACEBACK"):
            raise
        message = (
            f"flashgen failed on this card, which may be correct: {ascii(error)[:200]}. "
            "Please report this bug, with the traceback that FLASHGEN_TRACEBACK=1 prints"
        )
        diagnostics.append(Diagnostic("internal-error", message, note.line, note.column))


def _parse_task(task: NoteTask) -> _ParsedNote:
    raw_note = decode_raw_note(task.header, task.source)
    diagnostics: list[Diagnostic] = []
    note = read_note(raw_note, diagnostics)
    cached = task.cached_result
    media = cached.media if cached else _look_up_media(note, task, diagnostics)
    return _ParsedNote(attach_media(note, media), raw_note.header, media, diagnostics)


def _check_task(task: NoteTask, parsed: _ParsedNote) -> NoteReport:
    if task.cached_result:
        return task.cached_result.decode_report()
    report = check_parsed_note(parsed.note, parsed.diagnostics)
    if not parsed.header.is_prose:
        return report
    return NoteReport(report.claims, [it for it in report.findings if it.rule in _PROSE_RULES])


def _render_task(
    task: NoteTask, parsed: _ParsedNote, report: NoteReport, result: NoteResult
) -> tuple[NoteResult, Any]:
    errors: list[Diagnostic] = []
    with _report_internal_error(parsed.note, errors):
        return result, task.renderer and task.renderer.render(parsed.note, report)
    return replace(result, diagnostics=(*result.diagnostics, *errors)), None


def _make_result(task: NoteTask, parsed: _ParsedNote, report: NoteReport) -> NoteResult:
    if task.cached_result:
        return task.cached_result
    note = parsed.note
    if note.is_cloze:
        cards = compute_cloze_fingerprints(note.question.parts)
    else:
        fingerprint = compute_basic_fingerprint(note.question.text.value, note.answer.text.value)
        cards = tuple((number, fingerprint) for number in get_card_numbers(note))
    # If the file names no deck, the question distinguishes the key from other authors' keys.
    salt = "" if parsed.header.has_deck else compute_digest(note.question.text.value)[:8]
    return NoteResult(
        content_key=task.content_key,
        id=note.id,
        has_id=note.has_id,
        deck=note.deck,
        tags=note.tags,
        is_cloze=note.is_cloze,
        cards=cards,
        new_key=make_note_key(salt + note.deck, note.id),
        media=parsed.media,
        diagnostics=tuple(report.findings),
        verdicts=tuple(claim.verdict for claim in report.claims),
        claims=msgpack.encode(report.claims),
        conflict_keys=compute_conflict_keys(note),
        is_draft=note.is_draft,
        column=note.column,
    )


def _look_up_media(note: Note, task: NoteTask, diagnostics: list[Diagnostic]) -> MediaLookups:
    lookups: dict[str, MediaFile | str] = {}
    for field, part in find_media_parts(note.shown):
        if part.target not in lookups:
            lookups[part.target] = find_media(part.target, *task.media_directories)
        if isinstance(reason := lookups[part.target], str):
            span = part.start, part.end
            diagnostics.append(make_diagnostic("bad-media", reason, field.text, *span))
    return tuple(lookups.items())
