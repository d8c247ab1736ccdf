"""Converting other notes to card files."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from flashgen.api.generation import read_lecture
from flashgen.api.workspace import StrPath, Workspace, list_paths
from flashgen.importers.notes import ImportOptions
from flashgen.importers.pipeline import ImportJob, ImportResult
from flashgen.importers.reviews import add_history
from flashgen.study.log import EventKind
from flashgen.workspace.load import Progress
from flashgen.workspace.report import Report


class ImportReport(NamedTuple):
    sources: Sequence[ImportResult]  # one for each source file
    report: Report | None  # of the card files that were written; None if there are none
    review_count: int  # answers added to the history
    scheduled_card_count: int  # cards whose history changed
    has_failures: bool  # a file in a source directory could not be read


def import_notes(
    sources: StrPath | Iterable[StrPath],
    directory: StrPath = "cards",
    options: ImportOptions | None = None,
    *,
    restore: bool = False,
    worker_count: int = 1,
    progress: Progress | None = None,
) -> ImportReport:
    """Write the new notes of `sources` into `directory`, check them, and add their history.

    With `restore`, also write the notes whose cards were deleted since an earlier import.
    """
    paths = list_paths(sources)
    reader = partial(read_lecture, Path(directory))
    options = (options or ImportOptions())._replace(read_lecture=reader)
    job = ImportJob(Path(directory), options, restore=restore)
    job.import_paths(paths, progress or (lambda _completed, _total: None))
    written = [path for result in job.results for path in result.written]
    workspace = Workspace(written, worker_count=worker_count, progress=progress)
    files = workspace.load_files(include_drafts=True) if written else []
    notes = (note for result in job.results for note in result.new + result.kept)
    events = add_history(notes, [*job.existing, *files])
    return ImportReport(
        job.results,
        Report(files) if files else None,
        sum(event.kind == EventKind.ANSWER for event in events),
        len({event.card for event in events}),
        job.has_failures,
    )
