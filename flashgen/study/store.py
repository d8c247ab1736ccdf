"""The review history, indexed by card key. It is cached, so only changed files are read."""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Raw, Struct, msgpack

from flashgen.core import cache
from flashgen.study.card_state import NEW_CARD_STATE, CardState, compute_card_state, merge_events
from flashgen.study.log import (
    SUFFIX,
    Event,
    EventKind,
    SessionLog,
    get_history_directory,
    read_events,
)

_FileSignature = tuple[int, int]  # size and modification time


class _FileSnapshot(Struct, frozen=True, array_like=True, gc=False):
    """A history file when it was last read."""

    signature: _FileSignature
    length: int
    checksum: int
    damaged_lines: list[int]


class _Index(Struct, frozen=True, array_like=True):
    snapshots: dict[str, _FileSnapshot]
    states: dict[str, CardState]
    latest_time: int  # of any event
    events_key: str  # of the cache entry with the events, which the first question does not need


class History:
    def __init__(self) -> None:
        self._directory = get_history_directory()
        self._cache_name = f"history {self._directory.absolute()}"
        self._session_log = SessionLog()
        self._is_cache_current = True
        index = cache.read_entry(self._cache_name, "", _Index) or _Index({}, {}, 0, "")
        self._snapshots, self.states = index.snapshots, index.states
        self._latest_time, self._events_key = index.latest_time, index.events_key
        # Each card's events are decoded on demand, because a session needs few of them.
        self._encoded_events: dict[str, Raw] = {}
        self._deferred_events: list[Event] = []  # in `states`, while `_events_key` is unread
        self.read_changed_files()

    def get_state(self, card_key: str) -> CardState:
        return self.states.get(card_key, NEW_CARD_STATE)

    def get_events(self, card_key: str) -> list[Event]:
        self._load_events()
        data = self._encoded_events.get(card_key)
        return msgpack.decode(data, type=list[Event]) if data else []

    def record_event(self, event: Event) -> Event:
        """Save `event` as its card's latest, even if the clock went back. Return it as saved."""
        if earlier_events := self.get_events(event.card):
            event = event._replace(time=max(event.time, earlier_events[-1].time + 1))
        self._session_log.append_event(event)
        self._add_events([event])
        return event

    def get_damaged_lines(self) -> list[str]:
        """Return `path:line` for each line that was skipped."""
        return [
            f"{path}:{line_number}"
            for path, snapshot in self._snapshots.items()
            for line_number in snapshot.damaged_lines
        ]

    def read_changed_files(self) -> None:
        """Read the files that another session, an import or a file sync has changed."""
        signatures = dict(_scan_directory(self._directory))
        snapshots = self._snapshots
        changed_files = {
            path: Path(path).read_bytes()
            for path, signature in signatures.items()
            if path not in snapshots or snapshots[path].signature != signature
        }
        if snapshots.keys() - signatures.keys() or any(
            zlib.crc32(data[: snapshots[path].length]) != snapshots[path].checksum
            for path, data in changed_files.items()
            if path in snapshots
        ):
            self._rebuild_index()  # a file was deleted or rewritten
            return
        new_events, updates = [], {}
        for path, data in changed_files.items():
            events, damaged = read_events(data, Path(path))
            updates[path] = _FileSnapshot(signatures[path], len(data), zlib.crc32(data), damaged)
            new_events += events
        self._add_events(new_events)
        # Last, so that Ctrl-C cannot mark a file as read before its events are indexed.
        self._snapshots.update(updates)

    def save_cache(self) -> None:
        """Store the index to speed up the next start. The events are already on the disk."""
        self.read_changed_files()
        if not self._is_cache_current:
            self._load_events()
            self._add_events(self._deferred_events)  # again, in case Ctrl-C interrupted that
            events_key = os.urandom(8).hex()
            cache.write_entry(f"events {self._cache_name}", events_key, self._encoded_events)
            index = _Index(self._snapshots, self.states, self._latest_time, events_key)
            cache.write_entry(self._cache_name, "", index)
            self._is_cache_current = True

    def _rebuild_index(self) -> None:
        self._encoded_events, self._deferred_events, self._is_cache_current = {}, [], False
        self._snapshots, self.states, self._latest_time, self._events_key = {}, {}, 0, ""
        self.read_changed_files()

    def _load_events(self) -> None:
        if not self._events_key:
            return
        encoded = cache.read_entry(f"events {self._cache_name}", self._events_key, dict[str, Raw])
        if encoded is None:  # another session has replaced the entry
            self._rebuild_index()
        else:
            self._encoded_events, self._events_key = encoded, ""
            self._add_events(self._deferred_events)

    def _add_events(self, events: list[Event]) -> None:
        """An event that follows all others and undoes none needs only its card's state."""
        if any(it.time <= self._latest_time or it.kind == EventKind.UNDO for it in events):
            self._load_events()
        events_by_card = defaultdict(list)
        for event in events:
            events_by_card[event.card].append(event)
            self._latest_time, self._is_cache_current = max(self._latest_time, event.time), False
        for card_key, card_events in events_by_card.items():
            if self._events_key:
                self._deferred_events += card_events
                state = compute_card_state(merge_events(card_events), self.get_state(card_key))
            else:
                all_events = merge_events([*self.get_events(card_key), *card_events])
                self._encoded_events[card_key] = Raw(msgpack.encode(all_events))
                state = compute_card_state(all_events)
            self.states[card_key] = state


def _scan_directory(directory: str | Path) -> Iterator[tuple[str, _FileSignature]]:
    """Paths are strings, since there is a file per session and `Path` is slow to create."""
    try:
        entries = [entry for entry in os.scandir(directory) if not entry.name.startswith(".")]
    except FileNotFoundError:
        return
    for entry in entries:
        if entry.is_dir():
            yield from _scan_directory(entry.path)
        elif entry.name.endswith(SUFFIX):
            stat = entry.stat()
            yield entry.path, (stat.st_size, stat.st_mtime_ns)
