"""Planning a build: what it would write, as a value. Planning reads files and writes none."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from flashgen.anki.changes import Change
from flashgen.anki.last_build import restore_built_times
from flashgen.anki.layout import group_by_package
from flashgen.anki.lock_diff import MAX_CLOCK_SKEW_SECONDS, LockDiff
from flashgen.anki.notes import AnkiNote
from flashgen.anki.package import Package, read_own_notes, reject_foreign_package
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.errors import FlashgenError
from flashgen.workspace.id_index import INDEX_NAME
from flashgen.workspace.identity import Locks
from flashgen.workspace.lock import LOCK_NAME, get_deck_key, get_lock_display_path
from flashgen.workspace.missing_ids import IdEdit
from flashgen.workspace.originals import ORIGINALS_NAME, read_originals
from flashgen.workspace.report import Finding, Report, make_finding

_STALE_REMEDY = "Run `flashgen build` without --locked, and commit the result"


class BuildRequest(Struct, frozen=True):
    paths: Sequence[Path]
    output: Path | None  # None to plan no packages
    now: int  # in seconds since 1970
    locked: bool
    restamp: bool


class BuildPlan(NamedTuple):
    report: Report
    stale_findings: Sequence[Finding] = ()  # what `locked` forbids writing
    locks: Locks | None = None  # None if the plan can't be applied
    id_edits: Sequence[IdEdit] = ()
    notes: Sequence[AnkiNote] = ()
    descriptions: Mapping[str, str] = {}  # of decks, in Markdown, by `get_deck_key`
    packages: Sequence[Package] = ()
    changes: Sequence[Change] = ()  # since the last build
    all_removals: Sequence[Change] = ()  # including those of earlier builds
    future_notes: Sequence[AnkiNote] = ()  # those whose modification time is after today
    untracked_paths: Sequence[Path] = ()  # with `tracked_only`, what a clone would lack
    is_locked: bool = False


def plan_build(
    request: BuildRequest, report: Report, locks: Locks, id_edits: Sequence[IdEdit]
) -> BuildPlan:
    """Plan the build of `locks.files`, which are valid and already include `id_edits`."""
    if stale_findings := request.locked and list(_find_missing_ids(locks)):
        return BuildPlan(report, stale_findings)
    latest_time = request.now + MAX_CLOCK_SKEW_SECONDS
    if not request.locked:
        restore_built_times(locks, latest_time)
    diff = LockDiff(locks, request.paths, request.now, restamp=request.restamp)
    output = request.output
    groups = group_by_package(diff.notes, output, diff.find_partial_decks()) if output else {}
    if locks.get_changed_roots() and (loss := _find_lost_records(locks, diff.notes, groups.keys())):
        if not request.locked:
            raise FlashgenError(loss.message)
        return BuildPlan(report, [loss])
    if stale_findings := request.locked and list(_find_stale_locks(locks)):
        return BuildPlan(report, stale_findings)
    descriptions = {
        get_deck_key(deck): text for file in locks.files for deck, text in file.descriptions.items()
    }
    for path in groups.keys() - {output}:
        reject_foreign_package(path)
    return BuildPlan(
        Report(locks.files),  # with the edits of adopted notes that can't be applied
        locks=locks,
        id_edits=id_edits,
        notes=diff.notes,
        descriptions=descriptions,
        packages=[Package(path, notes, descriptions) for path, notes in groups.items()],
        changes=diff.changes,
        all_removals=list(diff.find_all_removals()),
        future_notes=[note for note in diff.notes if note.modified_time > latest_time],
        untracked_paths=_find_untracked_paths(locks, diff.notes),
        is_locked=request.locked,
    )


def _find_missing_ids(locks: Locks) -> Iterator[Finding]:
    message = f"this card has no id. {_STALE_REMEDY}"
    for file in locks.files:
        for entry in file.entries:
            if not entry.has_id:
                yield make_finding(
                    file.path, Diagnostic("stale-lock", message, entry.line, entry.column)
                )


def _find_stale_locks(locks: Locks) -> Iterator[Finding]:
    """Yield one finding per lock: on its first stale card, or on the lock if that was removed."""
    for root in locks.get_changed_roots():
        stored = locks.stored_records[root]
        ids = [id_ for id_, record in locks.records[root].items() if record != stored.get(id_)]
        ids = ids or [id_ for id_ in stored if id_ not in locks.records[root]]
        path = get_lock_display_path(root)
        others = f" and {len(ids) - 1:,} more" if ids[1:] else ""
        message = f"{path} is out of date for `{ids[0]}`{others}. {_STALE_REMEDY}"
        line = 1
        for file in locks.files:
            if file.root == root and ids[0] in file.indexes:
                path, line = file.path, file.entries[file.indexes[ids[0]]].line
        yield make_finding(path, Diagnostic("stale-lock", message, line, 1, card=ids[0]))


def reject_incomplete_locks(locks: Locks) -> None:
    """Raise if the lock of a note of `locks.files` was deleted, truncated or reverted."""
    if loss := _find_lost_records(locks, (), ()):
        raise FlashgenError(loss.message)


def _find_lost_records(
    locks: Locks, notes: Sequence[AnkiNote], targets: Iterable[Path]
) -> Finding | None:
    """Look for a note that is in a package or was adopted, but that no lock has as built.

    A lock is saved before its packages: `targets`, and those in the default output directory.
    """
    groups = (*locks.stored_records.values(), *locks.inherited_records.values())
    stored_records = (record for records in groups for record in records.values())
    built_keys = {
        record.key for record in stored_records if record.modified_time or record.anki_note_id
    }
    roots: dict[str, Path] = {}  # by key and by fields, since a renamed deck gives another key
    for file in locks.files:
        records = locks.records[file.root]
        for entry in file.entries:
            key = records[entry.id].key if entry.id in records else entry.new_key
            if key not in built_keys:
                roots[key] = file.root
    roots |= {it.content.fields: roots[it.record.key] for it in notes if it.record.key in roots}
    for root in set(roots.values()):
        adopted_keys = (key for it in read_originals([root]).notes.values() for key in it.entries)
        if not roots.keys().isdisjoint(adopted_keys):
            remedy = "Without git, import the Anki package again"
            return _report_lost_records(root, "were imported from Anki", remedy)
    default_outputs = {root.parent / "decks" for root in set(roots.values())}
    for path in sorted({*targets}.union(*(it.glob("*.apkg") for it in default_outputs))):
        for key, fields in read_own_notes(path) if roots else ():
            if key not in built_keys and (owner := roots.get(key) or roots.get(fields)):
                remedy = (
                    "To start again on purpose, delete that package: "
                    "Anki may then duplicate cards and lose their history"
                )
                return _report_lost_records(owner, f"were built into {path}", remedy)
    return None


def _report_lost_records(root: Path, evidence: str, remedy: str) -> Finding:
    path = get_lock_display_path(root)
    problem = "lacks notes that" if path.exists() else "is missing, but its notes"
    message = (
        f"{path} {problem} {evidence}. Restore the lock, as with `git restore {LOCK_NAME}` in its "
        f"directory. {remedy}"
    )
    return make_finding(path, Diagnostic("stale-lock", message, 1, 1))


def _find_untracked_paths(locks: Locks, notes: Sequence[AnkiNote]) -> list[Path]:
    if (tracked_paths := locks.options.included_paths) is None:
        return []
    required_paths = {root / LOCK_NAME for root, records in locks.records.items() if records}
    required_paths.update(
        root / ORIGINALS_NAME
        for root, records in locks.records.items()
        if any(record.anki_note_id for record in records.values())
    )
    required_paths.update(filter(Path.exists, (root / INDEX_NAME for root in locks.records)))
    required_paths.update(media.path for note in notes for media in note.content.media)
    return sorted(Path(os.path.relpath(path)) for path in required_paths - tracked_paths)
