"""Loading card files with their check results, from the cache where it is current."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import cache as memoize
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from flashgen.core import cache
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.files import read_file
from flashgen.formats.markdown import MarkdownFormat
from flashgen.formats.protocol import SourceFormat, get_format_class
from flashgen.workspace.cardless_notes import CardlessIndex
from flashgen.workspace.checked_file import CheckedFile, NoteRenderer, NoteResult
from flashgen.workspace.discovery import ErrorHandler, Location, find_files, raise_error
from flashgen.workspace.duplicates import report_conflicting_answers, report_duplicate_ids
from flashgen.workspace.external_ids import drop_sibling_copies, resolve_external_ids

Progress = Callable[[int, int], None]  # called with the completed and the total amount of work

_MISNAMED_MESSAGE = (
    "this file looks like a card file, but was skipped because of its extension. "
    "Rename it to end in {}, or start its name with a dot to exclude it"
)


class _CachedFile(NamedTuple):
    """The fields of `CheckedFile` that are cached."""

    fingerprint: str
    entries: list[NoteResult]
    findings: list[Diagnostic]
    descriptions: dict[str, str]
    headers: list[tuple[bytes, int]]
    references: list[str]


class LoadOptions(NamedTuple):
    worker_count: int = min(os.cpu_count() or 1, 8)
    included_paths: frozenset[Path] | None = None  # if set, the only absolute paths to read
    buffers: Mapping[Path, bytes] = {}  # content to use instead of the file, by absolute path
    include_drafts: bool = True  # if False, each file is the result of its `exclude_drafts`
    include_reports: bool = True  # if False, each entry is the result of its `exclude_report`


DEFAULT_OPTIONS = LoadOptions()


def load_files(
    paths: Sequence[Path],
    renderer: NoteRenderer[Any] | None = None,
    progress: Progress | None = None,
    on_error: ErrorHandler = raise_error,
    options: LoadOptions = DEFAULT_OPTIONS,
) -> list[CheckedFile]:
    """Return the card files under `paths`, in order. `renderer` runs on invalid notes too."""
    loader = _Loader(options, renderer, progress, on_error)
    return _compare_files(loader.check_locations(loader.find_files(paths)), paths, options)


def load_sibling_files(files: Sequence[CheckedFile], options: LoadOptions) -> list[CheckedFile]:
    """Return the readable files that share a lock with `files` and are not among them."""
    roots = {file.root for file in files}
    loaded_paths = {file.absolute for file in files}
    siblings = _compare_files(_load_collections(roots, loaded_paths, options), (), options)
    drop_sibling_copies(files, siblings)
    return siblings


def load_locations(
    locations: Sequence[Location],
    renderer: NoteRenderer[Any] | None,
    progress: Progress | None,
    on_error: ErrorHandler,
    options: LoadOptions,
) -> list[CheckedFile]:
    files = _Loader(options, renderer, progress, on_error).check_locations(locations)
    return _compare_files(files, (), options)


def load_prose(
    locations: Sequence[Location], progress: Progress | None, options: LoadOptions
) -> list[CheckedFile]:
    """Return the Markdown files of `locations`, with an entry for each section outside cards."""
    prose_format = MarkdownFormat(is_prose=True)
    loader = _Loader(options, None, progress, raise_error, lambda _: prose_format, "prose")
    return loader.check_locations(
        [it for it in locations if it.absolute.suffix.lower() in prose_format.suffixes]
    )


def _load_collections(
    roots: Set[Path], excluded_paths: Set[Path], options: LoadOptions
) -> list[CheckedFile]:
    loader = _Loader(options, None, None, lambda _: None)
    locations = loader.find_files(sorted(roots))
    return loader.check_locations(
        [it for it in locations if it.absolute not in excluded_paths and it.root in roots]
    )


def _compare_files(
    files: list[CheckedFile], named_paths: Sequence[Path], options: LoadOptions
) -> list[CheckedFile]:
    """Add to `files` what depends on other files, and so is not cached."""

    def load_collection(root: Path) -> list[CheckedFile]:
        loaded = {file.absolute: file for file in files if file.root == root}
        return [*loaded.values(), *_load_collections({root}, loaded.keys(), options)]

    resolve_external_ids(files, named_paths, load_collection, options.buffers)
    report_duplicate_ids(files)
    report_conflicting_answers(files)
    return [file if options.include_drafts else file.exclude_drafts() for file in files]


class _Loader:
    """Checks each file by itself."""

    def __init__(
        self,
        options: LoadOptions,
        renderer: NoteRenderer[Any] | None,
        progress: Progress | None,
        on_error: ErrorHandler,
        get_format: Callable[[str], SourceFormat] | None = None,
        cache_kind: str = "file",
    ) -> None:
        self._options, self._renderer, self._cache_kind = options, renderer, cache_kind
        self._progress, self._on_error = progress, on_error
        self._get_format = get_format or memoize(lambda suffix: get_format_class(suffix)())
        self._index = CardlessIndex(self._get_format)

    def find_files(self, paths: Sequence[Path]) -> list[Location]:
        """The index describes the files on disk, and so does not apply to buffers."""
        return find_files(paths, self._on_error, None if self._options.buffers else self._index)

    def check_locations(self, locations: Sequence[Location]) -> list[CheckedFile]:
        files = {file.absolute: file for file in self._read_files(locations)}
        source_files = [file for file in files.values() if not file.findings]
        load = self._load_results if self._options.include_reports else self._load_summaries
        files.update((file.absolute, file) for file in load(source_files))
        card_files = []
        for file in files.values():
            if file.entries or file.findings or file.headers or file.source_format.requires_cards:
                card_files.append(file)
            elif not file.references:
                self._index.add_file(file.absolute)
        self._index.save_changes()
        return card_files

    def _load_results(self, files: list[CheckedFile]) -> list[CheckedFile]:
        _read_cache(files, self._cache_kind, self._renderer)
        current, stale = _partition_current(files, self._renderer)
        return current + self._update_files(stale) if stale else current

    def _load_summaries(self, files: list[CheckedFile]) -> list[CheckedFile]:
        """The entries without their reports are cached too, since they are a third of the size."""
        _read_cache(files, "summary", None)
        current, stale = _partition_current(files, None)
        if stale:
            for file in (stale := self._load_results(stale)):
                file.entries = [entry.exclude_report() for entry in file.entries]
            _write_cache(stale, "summary", None)
        return current + stale

    def _read_files(self, locations: Sequence[Location]) -> Iterator[CheckedFile]:
        included_paths, buffers = self._options.included_paths, self._options.buffers
        for path, absolute, root, misnamed_format in locations:
            if included_paths is not None and absolute not in included_paths:
                continue
            try:
                data = buffers[absolute] if absolute in buffers else read_file(absolute)
            except OSError as error:
                self._on_error(error)
                continue
            source_format = self._get_format(absolute.suffix.lower())
            file = CheckedFile(path, absolute, root, data, shared_format=source_format)
            if misnamed_format:
                message = _MISNAMED_MESSAGE.format(misnamed_format.suffixes[0])
                file.findings.append(Diagnostic("skipped-file", message, 1, 1))
            yield file

    def _update_files(self, stale_files: list[CheckedFile]) -> list[CheckedFile]:
        # The parsers and the checker take longer to import than a cached run takes.
        from flashgen.workspace.analysis import update_files

        files: list[CheckedFile] = []
        try:
            files += update_files(
                stale_files, self._renderer, self._progress, self._options.worker_count
            )
        finally:  # an interrupted run keeps the files that it finished
            _write_cache(files, self._cache_kind, self._renderer)
        cache.delete_expired_entries()
        return files


def _partition_current(
    files: list[CheckedFile], renderer: NoteRenderer[Any] | None
) -> tuple[list[CheckedFile], list[CheckedFile]]:
    """Return the files whose cached results are current, and the others."""
    stale = {file: None for file in files if not _is_current(file, renderer)}
    return [file for file in files if file not in stale], list(stale)


def _is_current(file: CheckedFile, renderer: NoteRenderer[Any] | None) -> bool:
    return (
        file.fingerprint == file.compute_fingerprint()
        and all(file.has_current_media(entry) for entry in file.entries if entry.media)
        and (not renderer or all(it.rendering_key in file.renderings for it in file.entries))
    )


def _read_cache(
    files: Sequence[CheckedFile], kind: str, renderer: NoteRenderer[Any] | None
) -> None:
    """Fill each of `files` with the cached result for its path, which may be of other `data`."""
    by_name = {_get_cache_name(kind, file): file for file in files}
    for name, values in cache.read_entries(by_name, "", _CachedFile).items():
        for field, value in zip(_CachedFile._fields, values, strict=True):
            setattr(by_name[name], field, value)
    if renderer:
        by_name = {_get_cache_name(renderer.name, file): file for file in files}
        value_type: Any = dict[str, renderer.result_type]  # type: ignore[name-defined]
        for name, renderings in cache.read_entries(by_name, "", value_type).items():
            by_name[name].renderings = renderings


def _write_cache(
    files: Sequence[CheckedFile], kind: str, renderer: NoteRenderer[Any] | None
) -> None:
    values: dict[str, object] = {}
    for file in map(_exclude_internal_errors, files):
        values[_get_cache_name(kind, file)] = [getattr(file, it) for it in _CachedFile._fields]
        if renderer and file.entries:
            values[_get_cache_name(renderer.name, file)] = file.renderings
    cache.write_entries(values, "")


def _exclude_internal_errors(file: CheckedFile) -> CheckedFile:
    """Keep only the valid notes. Without a fingerprint, the next run checks the others again."""
    if not any(finding.rule == "internal-error" for finding in file.findings):
        return file
    entries = [entry for entry in file.entries if entry.is_valid]
    renderings = {it.rendering_key: file.renderings.get(it.rendering_key) for it in entries}
    return replace(file, fingerprint="", entries=entries, findings=[], renderings=renderings)


def _get_cache_name(kind: str, file: CheckedFile) -> str:
    return f"{kind} {file.absolute} {file.root}"
