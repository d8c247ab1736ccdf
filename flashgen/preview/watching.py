"""Detects changes to cards and their media by polling.

Unlike a file system watch, this is unaffected by atomic saves, replaced directories and
network drives.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from flashgen.core.errors import FlashgenError
from flashgen.core.files import get_file_stamp
from flashgen.formats.protocol import get_format
from flashgen.workspace.checked_file import CheckedFile
from flashgen.workspace.discovery import find_files

_MIN_INTERVAL_SECONDS = 0.2
_IDLE_RATIO = 10  # sleep at least this many times as long as a scan takes


class ChangeDetector:
    """Create it before loading `paths`, so that a save during the load is detected."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._snapshot = self._take_snapshot()

    def wait_for_change(self, files: Sequence[CheckedFile]) -> None:
        """Return once a card file, or another file that `files` depend on, has changed."""
        while True:
            start = time.monotonic()
            has_current_media = all(
                file.has_current_media(it) for file in files for it in file.entries if it.media
            )
            if self._take_snapshot() != self._snapshot or not has_current_media:
                return
            if not _have_current_fingerprints(files):
                return
            time.sleep(max(_MIN_INTERVAL_SECONDS, _IDLE_RATIO * (time.monotonic() - start)))

    def _take_snapshot(self) -> dict[Path, object]:
        snapshot: dict[Path, object] = {}
        with suppress(FlashgenError):  # a path is missing, perhaps in the middle of a save
            for location in find_files(self._paths, lambda _: None):
                snapshot[location.absolute] = get_file_stamp(location.absolute)
        return snapshot


def _have_current_fingerprints(files: Sequence[CheckedFile]) -> bool:
    """Return False if the macros, plugin settings or embedded notes differ from those parsed."""
    # A format's instance caches what it reads, so each poll needs new ones.
    formats = {it.absolute.suffix: get_format(it.absolute) for it in files}
    copies = (replace(it, shared_format=formats[it.absolute.suffix]) for it in files)
    try:
        return all(it.fingerprint == it.compute_fingerprint() for it in copies if it.fingerprint)
    except (FlashgenError, OSError):  # the next load reports it
        return False
