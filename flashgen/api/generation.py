"""Generating drafts from lecture notes, and reviewing them."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from flashgen.api.workspace import StrPath, Workspace, list_paths
from flashgen.generator.checked_drafts import MISTAKE_LABEL, LectureDrafter
from flashgen.generator.job import GenerationJob
from flashgen.generator.model_client import ModelClient
from flashgen.generator.review_queue import ReviewQueue
from flashgen.generator.sources import MAX_SOURCE_BYTES, load_preamble
from flashgen.importers.notes import ImportOptions
from flashgen.importers.pipeline import ImportJob
from flashgen.model.imported_note import ImportDiagnostic, ImportItem
from flashgen.workspace.checked_file import CheckedFile
from flashgen.workspace.discovery import find_collection_root
from flashgen.workspace.load import Progress


class SourceMessage(Struct, frozen=True):
    """`label` is `mistake`, `skipped`, `dropped` or `note`. `line` is 0 for the whole file."""

    path: Path
    line: int
    label: str
    message: str


class GenerationResult(Struct, frozen=True):
    written: dict[Path, int]  # the number of new cards in each file
    existing_count: int  # of the drafts that an earlier run wrote
    rejected_count: int  # of those that were deleted since
    accepted_count: int
    messages: list[SourceMessage]
    failures: list[str]  # the sources that could not be read, and a failed request

    @property
    def mistakes(self) -> list[SourceMessage]:
        return [message for message in self.messages if message.label == MISTAKE_LABEL]


def generate_drafts(
    sources: StrPath | Iterable[StrPath],
    output: StrPath = "cards",
    *,
    model: str | None = None,
    timeout_seconds: float = 120,
    accept: bool = False,
    deck: str | None = None,
    encoding: str | None = None,
    progress: Progress = lambda _completed, _total: None,
) -> GenerationResult:
    """Write the new drafts of `sources` into `output`. Only `model` causes a network request."""
    paths = list_paths(sources)
    client = ModelClient(model, timeout_seconds) if model else None
    writer = ImportJob(Path(output), ImportOptions(deck=deck), restore=False)
    job = GenerationJob(writer.root, encoding, progress)
    job.draft_sources(paths)
    if client:
        job.revise_drafts(client)
    writer.add_sources(job.sources)
    results = writer.results
    accepted_count = 0
    kept_sources = {note.id: note.source for result in results for note in result.kept}
    ids = {note.id for result in results for note in result.new} | kept_sources.keys()
    if kept_sources or (accept and ids):
        queue = open_review(writer.root)
        queue.update_sources(kept_sources)
        if accept:
            accepted_count = queue.accept_drafts(it for it in queue.drafts if it.entry.id in ids)
    return GenerationResult(
        written={path: count for result in results for path, count in result.written.items()},
        existing_count=sum(len(result.kept) for result in results),
        rejected_count=sum(result.deleted_count for result in results),
        accepted_count=accepted_count,
        messages=[
            SourceMessage(result.source.path, it.line, it.label, " ".join(it.message.split()))
            for result in results
            for it in sorted(result.diagnostics)
        ],
        failures=job.failures,
    )


def open_review(*paths: StrPath) -> ReviewQueue:
    """Return the drafts under `paths`, by default `cards`."""
    workspace = Workspace(*paths)
    initial_paths = {path for path in workspace.paths if path.exists()}

    def load_files() -> list[CheckedFile]:
        # Rejecting the last draft of a file deletes the file.
        existing = [it for it in workspace.paths if it.exists() or it not in initial_paths]
        return Workspace(existing).load_files(include_drafts=True) if existing else []

    return ReviewQueue(load_files)


def read_lecture(output: Path, path: Path, text: str) -> list[ImportItem]:
    """Return the drafts and diagnostics of one lecture, for an import into `output`."""
    if len(text) > MAX_SOURCE_BYTES:
        return [
            ImportDiagnostic(0, f"lecture notes may have {MAX_SOURCE_BYTES >> 20} MB. Split them")
        ]
    root = find_collection_root(output)
    return LectureDrafter(path, text, load_preamble(path, text), root).generate_items()
