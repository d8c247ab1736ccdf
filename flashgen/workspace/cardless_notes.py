"""A cached index of the files that have no cards, so that a load need not read them again."""

import time
from collections.abc import Callable
from pathlib import Path

from flashgen.core import cache
from flashgen.core.files import get_file_stamp
from flashgen.formats.protocol import SourceFormat

# A file that changed more recently could change again and keep its stamp, on FAT within 2 s.
_MIN_AGE_NANOSECONDS = 2 * 10**9

_Stamp = tuple[int, int, int]
_Directories = dict[str, tuple[str, dict[str, _Stamp]]]  # each one's context, and stamps by name


class CardlessIndex:
    def __init__(self, get_format: Callable[[str], SourceFormat]) -> None:
        self._get_format = get_format
        self._indexes: dict[Path, _Directories] = {}  # by root
        self._changed_roots: set[Path] = set()
        self._unindexed: dict[str, tuple[Path, dict[str, _Stamp], _Stamp]] = {}
        self._latest_time = time.time_ns() - _MIN_AGE_NANOSECONDS

    def filter_names(self, directory: Path, root: Path, suffix: str, names: list[str]) -> list[str]:
        """Return those of `names`, which end in `suffix`, that are not known to have no cards."""
        source_format = self._get_format(suffix)
        if source_format.requires_cards:
            return names
        if root not in self._indexes:
            self._indexes[root] = cache.read_entry(f"cardless {root}", "", _Directories) or {}
        key, context = (
            ascii(f"{directory} {suffix}"),
            source_format.compute_context(directory, root),
        )
        old_context, old_stamps = self._indexes[root].get(key, ("", {}))
        old_stamps = old_stamps if old_context == context else {}
        stamps: dict[str, _Stamp] = {}
        self._indexes[root][key] = context, stamps
        remaining_names, prefix = [], f"{directory}/"
        for name in names:
            if (stamp := get_file_stamp(prefix + name)) is None:
                continue  # a broken symlink
            if stamp == old_stamps.get(name):
                stamps[name] = stamp
            else:
                remaining_names.append(name)
                if stamp[1] < self._latest_time and name.isprintable():
                    self._unindexed[prefix + name] = root, stamps, stamp
        return remaining_names

    def add_file(self, absolute: Path) -> None:
        """Record that `absolute`, which was read after `filter_names`, has no cards."""
        if found := self._unindexed.get(f"{absolute.parent}/{absolute.name}"):
            root, stamps, stamp = found
            stamps[absolute.name] = stamp
            self._changed_roots.add(root)

    def save_changes(self) -> None:
        if self._changed_roots:
            cache.write_entries(
                {f"cardless {it}": self._indexes[it] for it in self._changed_roots}, ""
            )
