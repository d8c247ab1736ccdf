"""Copies a note's images and sounds into `media/` beside its card file."""

from base64 import b64decode
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path, PurePosixPath

from flashgen.core.files import write_atomic
from flashgen.core.media import MediaFile, detect_media_type, find_media
from flashgen.formats.markdown.media import (
    MISSING_TAG,
    find_references,
    get_display_path,
    rewrite_media,
)
from flashgen.importers.notes import FetchMedia
from flashgen.importers.validation import make_file_name
from flashgen.model.imported_note import ImportDiagnostic, ImportedNote
from flashgen.model.parts import Media
from flashgen.workspace.originals import OriginalMedia

_MEDIA_DIRECTORY = "media"


class MediaCopier:
    """Copies the media of one source for the card files of one directory."""

    def __init__(
        self, fetch: FetchMedia, directory: Path, report: Callable[[ImportDiagnostic], None]
    ) -> None:
        self._fetch = fetch
        self._directory = directory / _MEDIA_DIRECTORY
        self._report = report
        self._names: dict[str, str | None] = {}  # by target
        self._sources: dict[str, str] = {}  # the target in the source, by the new target
        self._has_missing_media = False

    @property
    def count(self) -> int:
        return len(set(filter(None, self._names.values())))

    def copy_media(self, note: ImportedNote) -> ImportedNote:
        """Return `note` with references to the copies, and the name of each missing file."""
        self._has_missing_media = False
        note = note.with_text(lambda text: self.rewrite_references(text, note.line))
        return note._replace(tags=(*note.tags, MISSING_TAG)) if self._has_missing_media else note

    def rewrite_references(self, text: str, line: int = 0) -> str:
        return rewrite_media(text, lambda part: self._get_target(part, line))

    def list_media(self, note: ImportedNote) -> tuple[OriginalMedia, ...]:
        """Return the files of `note`, a result of `copy_media`, with their names in the source."""
        directory, media = self._directory.parent, []
        targets = (part.target for text in note.texts for part in find_references(text))
        for target in dict.fromkeys(targets):
            file = find_media(target, directory, self._directory.resolve())
            if isinstance(file, MediaFile):
                name = self._sources.get(target, "")
                name = "" if "/" in name else name  # a data URL has no name
                media.append(OriginalMedia(target, name, file.name, file.kind))
        return tuple(media)

    def _get_target(self, part: Media, line: int) -> str | None:
        if part.target not in self._names:
            self._names[part.target] = self._copy_file(part.target, get_display_path(part), line)
        if name := self._names[part.target]:
            path = f"{_MEDIA_DIRECTORY}/{name}"
            self._sources[path] = part.target
            return path
        self._has_missing_media = True
        return None

    def _copy_file(self, target: str, display_path: PurePosixPath, line: int) -> str | None:
        data = _decode_data_url(target) if target.startswith("data:") else self._fetch(target)
        media_type = None if isinstance(data, str) else detect_media_type(data)
        if isinstance(data, str) or not media_type:
            reason = data if isinstance(data, str) else "it is not a supported image or sound"
            self._report(ImportDiagnostic(line, f"`{display_path.name}`: {reason}", "missing"))
            return None
        stem = make_file_name(display_path.stem)
        for suffix in ("", f"-{sha256(data).hexdigest()[:8]}", f"-{sha256(data).hexdigest()}"):
            path = self._directory / f"{stem}{suffix}.{media_type[0]}"
            if not path.exists() and not path.is_symlink():
                write_atomic(path, data)
            if path.is_file() and path.read_bytes() == data:
                break
        return path.name


def _decode_data_url(url: str) -> bytes | str:
    try:
        return b64decode(url.partition(";base64,")[2])
    except ValueError:
        return "its data is damaged"
