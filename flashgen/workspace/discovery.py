"""Finding the card files under the paths that the user names, and each one's collection."""

import errno
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from flashgen.core.errors import FlashgenError
from flashgen.core.files import get_natural_sort_key, walk_ancestors, walk_directories, walk_files
from flashgen.core.media import find_obsidian_vault
from flashgen.formats.protocol import SourceFormat, load_formats
from flashgen.workspace.cardless_notes import CardlessIndex
from flashgen.workspace.id_index import INDEX_NAME
from flashgen.workspace.lock import LOCK_NAME

ErrorHandler = Callable[[OSError], None]  # called for each unreadable file or directory

# A cloned deck could otherwise link to its user's private cards, and have them published.
_SYMLINK_MESSAGE = "a link to a directory of cards is not followed. Name it as another PATH"
# Files that are never a misnamed card file, though some may quote one.
_OTHER_SUFFIXES = frozenset(
    """.apkg .avif .csv .flac .gif .html .ids .imported .jpeg .jpg .lock .m4a .mp3 .ogg
    .originals .pdf .png .py .rst .svg .wav .webp""".split()  # noqa: SIM905
)
_SNIFFED_BYTES = 16_384
# A directory without any of these is in the collection of its parent.
_ROOT_MARKERS = (LOCK_NAME, INDEX_NAME, ".git", ".obsidian")
_get_directory_sort_key = lru_cache(maxsize=256)(get_natural_sort_key)


class Location(NamedTuple):
    path: Path  # as the user named it, for messages
    absolute: Path
    root: Path  # of its collection: where the lock is, or will be
    misnamed_format: SourceFormat | None = None  # of its content, if no format has its suffix


def raise_error(error: OSError) -> None:
    raise error


def find_files(
    paths: Sequence[Path], on_error: ErrorHandler = raise_error, index: CardlessIndex | None = None
) -> list[Location]:
    """Return each card file once, in natural order. `index` excludes files without cards."""
    locations: dict[Path, Location] = {}
    intern = cache(lambda root: root)  # dictionaries find an identical path much faster
    resolved_paths = {path.resolve() for path in paths if path.exists()}

    @cache
    def find_root(directory: Path) -> Path | None:
        has_marker = any(os.access(f"{directory}/{name}", os.F_OK) for name in _ROOT_MARKERS)
        if has_marker or directory.name.lower() in ("cards", ""):
            return _find_known_root(directory)
        return find_root(directory.parent)

    def check_symlink(link: Path) -> None:
        target = link.resolve()
        is_named = not resolved_paths.isdisjoint((target, *target.parents))
        if not is_named and any(map(_is_card_file, walk_files(target))):
            on_error(OSError(errno.ELOOP, _SYMLINK_MESSAGE, str(link)))

    for named_path in paths:
        if not named_path.exists():
            remedy = "Name your card files or their directory, or create some with `flashgen init`"
            raise FlashgenError(f"there is no `{named_path}` here. {remedy}")
        if not named_path.is_dir():
            absolute = _resolve_file(named_path)
            if absolute not in locations or locations[absolute].misnamed_format:
                root = intern(find_root(absolute.parent) or absolute.parent)
                locations[absolute] = Location(named_path, absolute, root)
            continue
        top_directory = named_path.resolve()
        for parent, all_names in walk_directories(named_path, on_error, check_symlink):
            directory = top_directory / parent.relative_to(named_path)
            for suffix, names in _group_by_suffix(all_names).items():
                root = intern(find_root(directory) or top_directory)
                is_source = suffix in load_formats()
                if is_source and index:
                    names = index.filter_names(directory, root, suffix, names)
                for name in names:
                    misnamed_format = None if is_source else _detect_format(parent / name)
                    if is_source or misnamed_format:
                        location = Location(parent / name, directory / name, root, misnamed_format)
                        locations.setdefault(location.absolute, location)
    return sorted(locations.values(), key=_get_sort_key)


def find_collection_root(directory: Path) -> Path:
    """Return the root of the collection that a card file in `directory` would belong to."""
    directory = directory.resolve()
    return _find_known_root(directory) or directory


def list_tracked_paths() -> frozenset[Path]:
    """Return the absolute paths in the git index of the working directory's repository."""
    import subprocess

    command = ["git", "ls-files", "-z", "--recurse-submodules", "--", ":/"]
    result = subprocess.run(command, capture_output=True)
    if result.returncode:
        raise FlashgenError(
            f"git can't list the tracked files: {os.fsdecode(result.stderr).strip()}"
        )
    directory = Path.cwd().resolve()
    names = filter(None, os.fsdecode(result.stdout).split("\0"))
    return frozenset(Path(os.path.normpath(directory / name)) for name in names)


def _group_by_suffix(names: list[str]) -> dict[str, list[str]]:
    """Exclude the suffixes that are never those of a card file."""
    groups = defaultdict(list)
    for name in names:
        groups[name[name.rfind(".") :].lower()].append(name)
    return {suffix: group for suffix, group in groups.items() if suffix not in _OTHER_SUFFIXES}


def _is_card_file(path: Path) -> bool:
    format_class = load_formats().get(path.suffix.lower())
    return format_class is not None and (
        format_class.requires_cards or format_class().is_misnamed_source(_read_prefix(path))
    )


def _detect_format(path: Path) -> SourceFormat | None:
    """Return the format of a misnamed card file. A backup such as `a.yaml~` or `a.bak` is none."""
    prefix = b"" if path.is_symlink() else _read_prefix(path)
    stem = path.stem.lstrip("#")
    for format_class in load_formats().values():
        if (source_format := format_class()).is_misnamed_source(prefix):
            names = (stem, *(stem + it for it in format_class.suffixes))
            originals = (
                path.parent / it for it in names if it.lower().endswith(format_class.suffixes)
            )
            return None if any(map(Path.exists, originals)) else source_format
    return None


def _read_prefix(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_SNIFFED_BYTES)
    return b""


def _resolve_file(path: Path) -> Path:
    """A symlink inside a collection is a card file itself. Any other stands for its target."""
    directory = path.parent.resolve()
    is_alias = path.is_symlink() and not _find_lock_directory(directory) and path.is_file()
    return path.resolve() if is_alias else directory / path.name


def _get_sort_key(location: Location) -> tuple[list[list[str | int]], Path]:
    *directories, _ = location.absolute.parts
    keys = [
        *map(_get_directory_sort_key, directories),
        get_natural_sort_key(location.absolute.stem),
    ]
    return keys, location.absolute


def _find_known_root(directory: Path) -> Path | None:
    root = _find_lock_directory(directory) or _find_cards_directory(directory)
    return root or find_obsidian_vault(directory)


def _find_lock_directory(directory: Path) -> Path | None:
    """A lock above the parent of a directory called `cards` belongs to another collection."""
    root = next((it for it in walk_ancestors(directory) if _has_lock(it)), None)
    cards_directory = root and _find_cards_directory(directory)
    return None if cards_directory and root in cards_directory.parent.parents else root


def _has_lock(directory: Path) -> bool:
    """`check --fix` may write the id index before there is a lock."""
    return (directory / LOCK_NAME).exists() or (directory / INDEX_NAME).exists()


def _find_cards_directory(directory: Path) -> Path | None:
    """A new lock goes into a directory called `cards`, however a file below it was named."""
    return next((it for it in walk_ancestors(directory) if it.name.lower() == "cards"), None)
