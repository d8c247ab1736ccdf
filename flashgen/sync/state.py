"""`sync.json`: what both sides last agreed on, which is the base of each three-way merge."""

import sqlite3
from collections.abc import Iterator, Set
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path

import msgspec
from msgspec import Struct

from flashgen.core.directories import get_data_directory
from flashgen.core.errors import FlashgenError
from flashgen.core.files import write_atomic
from flashgen.workspace.identity import Locks
from flashgen.workspace.lock import LOCK_NAME


class CardStatus(StrEnum):
    ACTIVE = "active"
    SUSPENDED = "suspended"
    REMOVED = "removed"  # suspended in Anki because it was removed from the card files
    PENDING = "pending"  # a sync began to change it, so Anki's suspension is not the user's choice


class NoteState(Struct, frozen=True, omit_defaults=True):
    id: int = 0  # in Anki
    decks: dict[int, str] = {}  # in the card files, by card ordinal; empty during a move
    # By field name, the values that flashgen wrote or was about to write.
    field_checksums: dict[str, list[str]] = {}
    tag_checksums: list[str] = []
    is_added: bool = False  # by a sync


EMPTY_NOTE_STATE = NoteState()


class ProfileState(Struct):
    notes: dict[str, NoteState] = {}  # by `get_identity`
    cards: dict[int, CardStatus] = {}  # by their ids in Anki
    stale_memory_decks: dict[int, str] = {}  # by card id, until `refresh_memory_states` has run
    imported_parameters: list[str] = []  # each set of FSRS parameters is imported once


class SyncState(Struct):
    profiles: dict[str, ProfileState] = {}
    lock_paths: list[str] = []  # of the collections that have been synced

    def reject_missing_locks(self, locks: Locks) -> None:
        """A new lock may have other keys, under which the notes would be added a second time."""
        for root, records in locks.stored_records.items():
            is_built = any(record.modified_time for record in records.values())
            if not is_built and str(root / LOCK_NAME) in self.lock_paths:
                raise FlashgenError(
                    f"{root / LOCK_NAME} has been lost since the last sync. Restore it, as with "
                    f"`git restore {LOCK_NAME}` in its directory. To start again on purpose, run "
                    "`flashgen build` first: Anki may then get some cards twice"
                )

    def add_locks(self, locks: Locks) -> None:
        paths = (str(root / LOCK_NAME) for root, records in locks.records.items() if records)
        self.lock_paths = sorted({*self.lock_paths, *paths})

    def select_profile(
        self, name: str, identities: Set[str], *, is_confirmed: bool
    ) -> ProfileState:
        """Raise if the notes `identities` were synced only with other profiles than `name`."""
        names = [key for key, it in self.profiles.items() if not identities.isdisjoint(it.notes)]
        if names and name not in names and not is_confirmed:
            raise FlashgenError(
                f"Anki has the profile `{name}` open, but these cards sync with `{names[0]}`. Use "
                f'File > Switch Profile; or, to sync with this one too, add --profile "{name}"'
            )
        return self.profiles.setdefault(name, ProfileState())

    def write_file(self) -> None:
        path, data = _get_state_path(), msgspec.json.encode(self)
        if not path.exists() or path.read_bytes() != data:
            write_atomic(path, data)


def load_state() -> SyncState:
    path = _get_state_path()
    try:
        return msgspec.json.decode(path.read_bytes(), type=SyncState)
    except FileNotFoundError:
        return SyncState()
    except (msgspec.DecodeError, UnicodeError) as error:
        raise FlashgenError(
            f"{path} is damaged. Delete it: it holds no cards or reviews, and the next sync "
            "writes it again"
        ) from error


@contextmanager
def lock_state() -> Iterator[None]:
    """Exclude other syncs. SQLite's file lock is portable, and ends with its process."""
    path = _get_state_path().with_suffix(".lock")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
        try:
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise FlashgenError(f"{path}: {error}. Wait until the other sync ends") from error
        yield


def _get_state_path() -> Path:
    return get_data_directory() / "sync.json"
