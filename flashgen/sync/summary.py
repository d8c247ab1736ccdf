"""The options and the result of a sync."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from flashgen.anki.changes import Change, ChangeKind
from flashgen.anki.notes import AnkiCard, AnkiNote
from flashgen.sync.note_merge import Conflict
from flashgen.workspace.lock import LockRecord


class SyncOptions(NamedTuple):
    url: str = "http://127.0.0.1:8765"
    profile: str | None = None  # the profile that must be open; it may be a new one
    delete: bool = False  # deletes removed notes, which are otherwise suspended
    overwrite: bool = False  # replaces the fields that were edited in Anki


class SkippedNote(NamedTuple):
    note: AnkiNote
    reason: str


@dataclass
class SyncSummary:
    """What a sync did, or would do."""

    profile: str
    changes: list[Change] = field(default_factory=list)  # to Anki's cards
    deleted_notes: list[LockRecord] = field(default_factory=list)
    resumed_notes: list[LockRecord] = field(default_factory=list)  # removed, but not deleted
    media_count: int = 0
    sent_review_count: int = 0
    received_review_count: int = 0
    # The cards whose due date or suspension changed without an answer.
    sent_schedule_count: int = 0
    received_schedule_count: int = 0
    settings: dict[str, str] = field(default_factory=dict)  # taken from Anki
    conflicts: list[Conflict] = field(default_factory=list)
    overwritten_fields: list[Conflict] = field(default_factory=list)
    skipped_notes: list[SkippedNote] = field(default_factory=list)
    plugin_notes: list[AnkiNote] = field(default_factory=list)  # not added: a plugin syncs them
    damaged_history_lines: list[str] = field(default_factory=list)

    def add_changes(self, kind: ChangeKind, cards: Iterable[AnkiCard]) -> None:
        names = defaultdict[LockRecord, list[str]](list)
        for card in cards:
            names[card.record].append(card.name)
        self.changes += (Change(kind, *item) for item in names.items())

    @property
    def is_complete(self) -> bool:
        """False if a change in the card files did not reach Anki."""
        return not self.skipped_notes and not any(it.blocks_update for it in self.conflicts)
