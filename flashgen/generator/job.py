"""One run of the generator: reads the sources, drafts their cards and writes the new ones."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from flashgen.core.errors import FlashgenError
from flashgen.generator.checked_drafts import LectureDrafter
from flashgen.generator.model_client import ModelClient
from flashgen.generator.model_drafts import revise_section, split_sections
from flashgen.generator.reading.lecture import LATEX_SUFFIXES
from flashgen.generator.sources import find_sources, load_preamble, read_source
from flashgen.importers.notes import ParsedSource
from flashgen.model.imported_note import ImportDiagnostic, ImportedNote, ImportItem
from flashgen.workspace.load import Progress


class GenerationJob:
    def __init__(self, collection_root: Path, encoding: str | None, progress: Progress) -> None:
        self.sources: list[tuple[ParsedSource, Path]] = []  # each with its SOURCE argument
        self.failures: list[str] = []
        self._root = collection_root
        self._encoding = encoding
        self._progress = progress
        self._drafters: list[LectureDrafter] = []

    def draft_sources(self, arguments: Sequence[Path]) -> None:
        paths = [(path, argument) for argument in arguments for path in find_sources(argument)]
        named_preambles = [path for path in arguments if path.suffix.lower() in LATEX_SUFFIXES]
        for index, (path, argument) in enumerate(paths):
            self._progress(index, len(paths))
            try:
                text = read_source(path, self._encoding)
                drafter = LectureDrafter(
                    path, text, load_preamble(path, text, named_preambles), self._root
                )
            except (FlashgenError, OSError) as error:
                self.failures.append(
                    f"{path}: {error.strerror}" if isinstance(error, OSError) else str(error)
                )
                continue
            source = ParsedSource(
                path,
                ("lecture",),
                drafter.generate_items(),
                _get_media_error,
                title=drafter.lecture.title,
            )
            self.sources.append((source, argument))
            self._drafters.append(drafter)

    def revise_drafts(self, client: ModelClient) -> None:
        """After a failed request, the remaining sections are left for the next run."""
        sections = []
        for (source, _), drafter in zip(self.sources, self._drafters, strict=True):
            notes = [item for item in source.items if isinstance(item, ImportedNote)]
            sections += [(source.items, drafter, it) for it in split_sections(drafter, notes)]
            source.items[:] = _filter_diagnostics(source.items)
        for index, (items, drafter, section) in enumerate(sections):
            self._progress(index, len(sections))
            try:
                items += revise_section(section, drafter, client)
            except FlashgenError as error:
                position = f"section {index + 1} of {len(sections)}"
                self.failures.append(
                    f"stopped at {position}: {str(error).rstrip('.')}."
                    " Run the command again to resume"
                )
                return


def _filter_diagnostics(items: Sequence[ImportItem]) -> Iterator[ImportItem]:
    return (item for item in list(items) if isinstance(item, ImportDiagnostic))


def _get_media_error(_target: str) -> str:
    return "a draft has no images or sounds"
