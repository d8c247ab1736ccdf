"""Resolves the media references and the links of a vault's notes to files."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from flashgen.core import limits
from flashgen.core.files import get_file_stamp, walk_files
from flashgen.core.media import MediaFile, find_media

_FRAGMENT = re.compile(r"(?<=\w)[#?][^./]*\Z")


class LinkResolver:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.references: set[str] = set()  # the targets that were looked up by name

    def compute_fingerprint(self, directory: Path, target: str) -> str:
        """Return text that changes if a file that `target` may name from `directory` changes."""
        candidates = self._list_candidates(directory, target)
        paths = [base / path for base, path in candidates]
        paths += self._paths_by_name.get(_normalize_file_name(f"{target}.md"), ())
        return repr([(str(path), get_file_stamp(path)) for path in paths])

    def fetch_media(self, source: Path, target: str) -> bytes | str:
        media = self.locate_media(source.resolve(), target, self.root)
        return media if isinstance(media, str) else media.path.read_bytes()

    def locate_media(self, source: Path, target: str, project_root: Path) -> MediaFile | str:
        """Return the file under `project_root` that `target` names, or why there is none."""
        if not isinstance(media := find_media(target, source.parent, project_root), str):
            return media
        self.references.add(str(target))
        for directory, path in self._list_candidates(source.parent, target):
            if not isinstance(media := find_media(path, directory, project_root), str):
                return media
        if self.find_note(source, unquote(target).partition("#")[0]):
            return "the embedded text is absent, empty, unreadable, too long or embedded too often"
        if _normalize_file_name(_FRAGMENT.sub("", target)) in self._paths_by_name:
            return "it is not a supported image or sound, or is outside the source"
        return f"there is no such file under {self.root}"

    def find_note(self, source: Path, name: str) -> Path | None:
        """Resolve a link in `source` to a note. Excalidraw drawings are excluded."""
        self.references.add(str(name))
        suffix = f"/{name.casefold().removesuffix('.md').lstrip('./')}.md"
        notes = [
            path
            for path in self._paths_by_name.get(_normalize_file_name(suffix), ())
            if path.is_file() and path.resolve().is_relative_to(self.root)
            if path.stat().st_size <= limits.MAX_FILE_BYTES
            and not suffix.endswith(".excalidraw.md")
        ]
        directory = source.resolve().parent
        return max(
            notes,
            key=lambda it: (it.as_posix().casefold().endswith(suffix), it.parent == directory),
            default=None,
        )

    def _list_candidates(self, directory: Path, target: str) -> Iterator[tuple[Path, str]]:
        """Yield directories and paths: beside the source, from the root, then by name alone."""
        # A fragment or a query, such as `#invert` or `?raw=true`, is not part of the file name.
        for reference in dict.fromkeys([target, _FRAGMENT.sub("", target)]):
            yield from [(directory, reference), (self.root, reference.lstrip("@/"))]
            for path in self._paths_by_name.get(_normalize_file_name(reference), ()):
                yield self.root, str(path)

    @cached_property
    def _paths_by_name(self) -> dict[str, list[Path]]:
        files: dict[str, list[Path]] = {}
        for path in walk_files(self.root):
            files.setdefault(_normalize_file_name(path.name), []).append(path)
        return files


def _normalize_file_name(target: str) -> str:
    return normalize("NFC", re.split(r"[/\\]", unquote(target))[-1]).casefold()
