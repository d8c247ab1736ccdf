"""Checking and building.

What only a build needs is imported there, so that a cached check starts quickly.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flashgen.core.errors import FlashgenError
from flashgen.workspace.checked_file import CheckedFile, NoteRenderer
from flashgen.workspace.discovery import (
    ErrorHandler,
    Location,
    find_collection_root,
    find_files,
    list_tracked_paths,
    raise_error,
)
from flashgen.workspace.identity import Locks
from flashgen.workspace.load import LoadOptions, Progress, load_files, load_locations, load_prose
from flashgen.workspace.missing_ids import (
    IdEdit,
    apply_id_edit,
    find_notes_without_id,
    plan_id_edits,
)
from flashgen.workspace.report import Report

if TYPE_CHECKING:
    from flashgen.anki.build import WrittenFile
    from flashgen.anki.plan import BuildPlan

StrPath = str | PathLike[str]


def list_paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]


def check_text(text: str, path: StrPath = "cards.yaml", *, prose: bool = False) -> Report:
    """Check `text` as the content of `path`, whose suffix names the format. It need not exist."""
    path = Path(path)
    absolute = path.parent.resolve() / path.name
    location = Location(path, absolute, find_collection_root(absolute.parent))
    options = LoadOptions(1, buffers={absolute: text.encode("utf-8", "surrogatepass")})
    files = load_locations([location], None, None, raise_error, options)
    return Report(files, load_prose([location], None, options) if prose else ())


def check_paths(paths: StrPath | Iterable[StrPath], *, prose: bool = False) -> Report:
    """Check the card files and directories in `paths`."""
    return Workspace(paths).check(prose=prose)


def _is_package(path: Path) -> bool:
    return path.suffix.lower() in (".apkg", ".colpkg") and path.is_file()


class Workspace:
    """The card files under `paths`, by default `cards`. Each call reads them again.

    With `worker_count` above 1, a script needs the `__main__` guard of `multiprocessing`.
    With `tracked_only`, files that are not in the git index are ignored.
    """

    def __init__(
        self,
        *paths: StrPath | Iterable[StrPath],
        worker_count: int = 1,
        tracked_only: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self.paths = [path for group in paths or ["cards"] for path in list_paths(group)]
        self._options = LoadOptions(worker_count, list_tracked_paths() if tracked_only else None)
        self._progress = progress

    def load_files(
        self,
        renderer: NoteRenderer[Any] | None = None,
        on_error: ErrorHandler = raise_error,
        *,
        include_drafts: bool = False,
        include_reports: bool = True,
    ) -> list[CheckedFile]:
        """Without `include_reports`, the entries have no claims, and `renderer` must be None."""
        for path in filter(_is_package, self.paths):
            raise FlashgenError(f"{path} is an Anki package. Run `flashgen import` on it first")
        options = self._options._replace(
            include_drafts=include_drafts, include_reports=include_reports
        )
        return load_files(self.paths, renderer, self._progress, on_error, options)

    def check(self, *, prose: bool = False) -> Report:
        """Check the card files, with their drafts, and any Anki packages that `paths` names.

        With `prose`, also check the math outside cards in each Markdown file.
        """
        packages = [path for path in self.paths if _is_package(path)]
        paths = [path for path in self.paths if path not in packages]
        files = load_files(paths, progress=self._progress, options=self._options)
        if packages:
            from flashgen.importers.package_check import load_package

            files += (load_package(path, self._progress, self._options) for path in packages)
        locations = find_files(paths) if prose else []
        return Report(files, load_prose(locations, self._progress, self._options))

    def write_missing_ids(
        self, files: Sequence[CheckedFile], on_write: Callable[[IdEdit], None] = lambda _: None
    ) -> bool:
        """Write an id into each valid note of `files` that lacks one. Return True if any did."""
        edits = self._plan_id_edits(files)
        for edit in sorted(edits, key=lambda edit: edit.new_data is None):  # refusals last
            apply_id_edit(edit)
            on_write(edit)
        return bool(edits)

    def plan_build(
        self, output: StrPath | None = "decks", *, locked: bool = False, restamp: bool = False
    ) -> "BuildPlan":
        """Return what a build would write. This writes nothing but the cache.

        With an `output` of None, the plan has no packages.
        """
        from flashgen.anki.fields import ANKI_RENDERER
        from flashgen.anki.plan import BuildPlan, BuildRequest, plan_build

        files = self.load_files(ANKI_RENDERER)
        locks = Locks(files, self._options)
        if not Report(files).has_errors:
            locks.report_ids_in_sibling_files()
        report = Report(files)
        id_edits = [] if locked or report.has_errors else self._plan_id_edits(files)
        if id_edits:
            buffers = {edit.file.absolute: edit.get_new_data() for edit in id_edits}
            options = self._options._replace(buffers=buffers, include_drafts=False)
            files = load_files(self.paths, ANKI_RENDERER, self._progress, options=options)
            report, locks = Report(files), Locks(files, options)
        if report.has_errors:
            return BuildPlan(report)
        output_path = None if output is None else Path(output)
        request = BuildRequest(self.paths, output_path, int(time.time()), locked, restamp)
        return plan_build(request, report, locks, id_edits)

    def apply_build(
        self, plan: "BuildPlan", on_write: "Callable[[WrittenFile], None]" = lambda _: None
    ) -> None:
        """Write the ids, locks and packages of `plan`, calling `on_write` after each file."""
        from flashgen.anki.build import apply_build

        apply_build(plan, on_write)

    def _plan_id_edits(self, files: Sequence[CheckedFile]) -> list[IdEdit]:
        if not any(map(find_notes_without_id, files)):
            return []
        from flashgen.anki.restored_ids import find_restored_ids

        locks = Locks(files, self._options)
        return plan_id_edits(files, locks.sibling_files, find_restored_ids(files, locks))
