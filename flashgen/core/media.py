"""Images and sounds. Only a valid media file inside the project is packaged or shown."""

import re
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from msgspec import Struct

from flashgen.core import limits
from flashgen.core.files import walk_ancestors

MediaKind = Literal["image", "audio"]

# By content, never by name: an extension says nothing of what a file holds.
_SIGNATURES: dict[str, tuple[MediaKind, bytes]] = {
    "png": ("image", rb"\x89PNG\r\n\x1a\n"),
    "jpg": ("image", rb"\xff\xd8\xff"),
    "gif": ("image", rb"GIF8[79]a"),
    "webp": ("image", rb"RIFF....WEBP"),
    "avif": ("image", rb"....ftypavi[fs]"),
    "svg": ("image", rb"(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*<svg[\s>]"),
    "mp3": ("audio", rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"),
    "ogg": ("audio", rb"OggS\x00"),
    "wav": ("audio", rb"RIFF....WAVE"),
    "flac": ("audio", rb"fLaC"),
    "m4a": ("audio", rb"....ftypM4A "),
}


class MediaFile(Struct, frozen=True):
    path: Path
    name: str  # for Anki's flat media directory: made from the content, so it changes with it
    kind: MediaKind


# Each media target of a note, with its file or the reason why it can't be used.
MediaLookups = tuple[tuple[str, MediaFile | str], ...]


def detect_media_type(data: bytes) -> tuple[str, MediaKind] | None:
    """The extension and kind of an image or a sound; None for anything else."""
    for extension, (kind, signature) in _SIGNATURES.items():
        if re.match(signature, data[:4096], re.DOTALL):
            return extension, kind
    return None


def find_obsidian_vault(directory: Path) -> Path | None:
    return next((it for it in walk_ancestors(directory) if (it / ".obsidian").is_dir()), None)


def get_project_root(root: Path) -> Path:
    """Return the directory under which the media of the collection at `root` must lie."""
    if (vault_root := find_obsidian_vault(root)) and vault_root != root:
        return vault_root
    is_in_repository = (root.parent / ".git").exists() and not (root / ".git").exists()
    return root.parent if is_in_repository else root


def find_media(target: str, directory: Path, project_root: Path) -> MediaFile | str:
    """Return the file that `target` names from `directory`, or why it can't be used."""
    try:
        spellings = ((directory / name).resolve() for name in (target, unquote(target)))
        path = next((path for path in spellings if path.is_file()), None)
        if path is None:
            return f"there is no file `{target}`. The path starts from this card file's directory"
        if not path.is_relative_to(project_root):
            return f"`{target}` is outside the project, so it is never packed. Copy it in"
        status = path.stat()
        if status.st_size > limits.MAX_MEDIA_BYTES:
            return f"`{target}` is over the limit of {limits.MAX_MEDIA_BYTES >> 20} MB. Shrink it"
        file = _read_media_file(
            path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        )
    except (OSError, ValueError, RuntimeError) as error:
        return f"`{target}` can't be read: {getattr(error, 'strerror', error)}"
    return file or f"`{target}` is no image or sound. Use one of {', '.join(_SIGNATURES)}"


@lru_cache(maxsize=1024)
def _read_media_file(path: Path, _version: tuple[int, ...]) -> MediaFile | None:
    """Cached, since many cards may use one file."""
    data = path.read_bytes()
    if (media_type := detect_media_type(data)) is None:
        return None
    if media_type[0] == "svg":  # to which git gives other line ends on Windows
        data = data.replace(b"\r\n", b"\n")
    return MediaFile(
        path, f"flashgen-{sha256(data).hexdigest()[:20]}.{media_type[0]}", media_type[1]
    )
