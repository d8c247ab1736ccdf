"""Atomic writes, bounded and strict reads, the directory walk, and natural ordering of names."""

import errno
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from flashgen.core.errors import FlashgenError
from flashgen.core.limits import MAX_FILE_BYTES

if sys.platform != "win32":
    import fcntl

_ENCODING_REMEDY = "Save the file as UTF-8, delete that line, or restore the file from a backup"
_DIGITS = re.compile(r"(\d{1,30})")
_TEMPORARY_GLOB = f".*.{'[0-9a-f]' * 8}.tmp"
_EXCLUDED_DIRECTORIES = {"node_modules", "site-packages"}


@contextmanager
def open_atomic(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` only if the block ends normally.

    A symlink is replaced and not followed, since one in a cloned deck could point anywhere.
    """
    try:
        mode = path.stat().st_mode
    except OSError:
        mode = 0
    if mode and not stat.S_ISREG(mode):
        message = "the output path exists and is not a regular file. Name another"
        raise OSError(errno.EINVAL, message, str(path))
    temporary_path = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            with temporary_path.open("xb") as file:
                with suppress(OSError):  # some network file systems have no locks
                    stack.enter_context(_lock_file(temporary_path))
                if mode:  # before any content is written, which may be private
                    temporary_path.chmod(mode)
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            temporary_path.replace(path)
    except BaseException as error:
        with suppress(OSError):
            temporary_path.unlink()
        if isinstance(error, OSError) and error.filename in (None, str(temporary_path)):
            error.filename = str(path)
        raise


def write_atomic(path: Path, data: bytes) -> None:
    with open_atomic(path) as file:
        file.write(data)


def delete_temporary_files(directory: Path) -> None:
    """Delete the files that `open_atomic` left in `directory` in a process that was killed."""
    for path in directory.glob(_TEMPORARY_GLOB):
        if path.is_file():
            with suppress(OSError), _lock_file(path):
                path.unlink()


@contextmanager
def _lock_file(path: Path) -> Iterator[None]:
    """Raise OSError if a running process holds the lock. Windows can't delete an open file."""
    if sys.platform == "win32":
        yield
    else:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield


def walk_files(
    directory: Path,
    on_error: Callable[[OSError], None] | None = None,
    on_directory_symlink: Callable[[Path], None] | None = None,
) -> Iterator[Path]:
    """Yield the files of `walk_directories` in natural order, each directory's own files first."""
    for parent, names in walk_directories(directory, on_error, on_directory_symlink):
        yield from (parent / name for name in sorted(names, key=get_natural_sort_key))


def walk_directories(
    directory: Path,
    on_error: Callable[[OSError], None] | None = None,
    on_directory_symlink: Callable[[Path], None] | None = None,
) -> Iterator[tuple[Path, list[str]]]:
    """Yield `directory` and each directory under it, with the names of its files.

    Hidden names and dependency directories are excluded. Directory symlinks are not followed.
    """
    for parent, subdirectories, names in os.walk(directory, onerror=on_error):
        included = (name for name in subdirectories if name not in _EXCLUDED_DIRECTORIES)
        subdirectories[:] = sorted((n for n in included if n[0] != "."), key=get_natural_sort_key)
        for path in (Path(parent, name) for name in subdirectories):
            if on_directory_symlink and path.is_symlink():
                on_directory_symlink(path)
        yield Path(parent), [name for name in names if name[0] != "."]


def walk_ancestors(directory: Path) -> Iterator[Path]:
    """Yield `directory` and its ancestors, up to the top of its git repository."""
    for ancestor in (directory, *directory.parents):
        yield ancestor
        if (ancestor / ".git").exists():
            return


def get_file_stamp(path: Path | str) -> tuple[int, int, int] | None:
    """Return the modification time, change time and size of `path`, or None if it is missing."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a `Path` costs more to create than this call
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def get_natural_sort_key(name: str) -> list[str | int]:
    """Return a key that sorts `week-2` before `week-10`.

    natsort takes 15 ms to import, which every command would pay.
    """
    pieces = _DIGITS.split(name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def read_file(path: Path) -> bytes:
    """Return the content of `path`, or just enough of it to exceed `MAX_FILE_BYTES`."""
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size or MAX_FILE_BYTES, MAX_FILE_BYTES) + 1)


def decode_utf8(data: bytes, path: Path, remedy: str = _ENCODING_REMEDY) -> str:
    """Decode `data`, the content of `path`, as UTF-8 with an optional BOM."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line_number = error.object.count(b"\n", 0, error.start) + 1
        problem = f"the byte 0x{error.object[error.start]:02x} is not valid UTF-8"
        raise FlashgenError(f"{path}:{line_number}: {problem}. {remedy}") from error
