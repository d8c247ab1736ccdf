"""What the phases of one sync share."""

from typing import NamedTuple

from flashgen.anki.plan import BuildPlan
from flashgen.study.store import History
from flashgen.sync.client import AnkiClient
from flashgen.sync.remote import RemoteCollection
from flashgen.sync.state import ProfileState, SyncState
from flashgen.sync.summary import SyncOptions, SyncSummary
from flashgen.workspace.identity import Locks


class SyncContext(NamedTuple):
    plan: BuildPlan
    locks: Locks
    options: SyncOptions
    dry_run: bool
    client: AnkiClient
    remote: RemoteCollection
    history: History
    state: SyncState
    profile_state: ProfileState  # the part of `state` for the open profile
    summary: SyncSummary
