"""Synchronizing with a running Anki. AnkiConnect's key is read from FLASHGEN_ANKI_KEY."""

import os
from collections.abc import Callable
from contextlib import closing, nullcontext
from typing import NamedTuple

from flashgen.anki.build import WrittenFile
from flashgen.anki.plan import BuildPlan
from flashgen.api.workspace import Workspace
from flashgen.sync.client import KEY_VARIABLE, AnkiClient
from flashgen.sync.session import run_sync
from flashgen.sync.state import lock_state
from flashgen.sync.summary import SyncOptions, SyncSummary
from flashgen.workspace.report import Report

DEFAULT_OPTIONS = SyncOptions()


class SyncPlan(NamedTuple):
    """The notes that Anki should have. They are compared with Anki when the plan is applied."""

    build: BuildPlan
    options: SyncOptions

    @property
    def report(self) -> Report:
        """If it has errors, the plan can't be applied."""
        return self.build.report


def plan_sync(workspace: Workspace, options: SyncOptions = DEFAULT_OPTIONS) -> SyncPlan:
    """Check the cards of `workspace`. This writes nothing but the cache, and makes no request."""
    return SyncPlan(workspace.plan_build(None), options)


def apply_sync(
    plan: SyncPlan,
    on_write: Callable[[WrittenFile], None] = lambda _: None,
    *,
    dry_run: bool = False,
) -> SyncSummary:
    """Bring Anki and the history into agreement. With `dry_run`, only read both.

    `on_write` is called after each card file that gets ids, and each new lock.
    """
    client = AnkiClient(plan.options.url, os.environ.get(KEY_VARIABLE))
    with closing(client), nullcontext() if dry_run else lock_state():
        return run_sync(client, plan.build, plan.options, on_write, dry_run=dry_run)
