"""Flashcards whose math is recomputed before anyone learns it. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flashgen.anki.plan import BuildPlan as BuildPlan
    from flashgen.api.generation import generate_drafts as generate_drafts
    from flashgen.api.generation import open_review as open_review
    from flashgen.api.importing import import_notes as import_notes
    from flashgen.api.optimize import optimize_parameters as optimize_parameters
    from flashgen.api.preview import apply_preview as apply_preview
    from flashgen.api.preview import plan_preview as plan_preview
    from flashgen.api.starter import write_starter_deck as write_starter_deck
    from flashgen.api.study import open_study as open_study
    from flashgen.api.sync import apply_sync as apply_sync
    from flashgen.api.sync import plan_sync as plan_sync
    from flashgen.api.workspace import Workspace as Workspace
    from flashgen.api.workspace import check_paths as check_paths
    from flashgen.api.workspace import check_text as check_text
    from flashgen.core.errors import FlashgenError as FlashgenError
    from flashgen.importers.notes import ImportOptions as ImportOptions
    from flashgen.study.card_selection import CardFilter as CardFilter
    from flashgen.study.settings import load_settings as load_settings
    from flashgen.study.settings_writer import save_settings as save_settings
    from flashgen.sync.summary import SyncOptions as SyncOptions
    from flashgen.workspace.report import Claim as Claim
    from flashgen.workspace.report import Finding as Finding
    from flashgen.workspace.report import Report as Report
    from flashgen.workspace.report import Summary as Summary
else:
    _NAMES_BY_MODULE = {
        "anki.plan": ["BuildPlan"],
        "api.generation": ["generate_drafts", "open_review"],
        "api.importing": ["import_notes"],
        "api.optimize": ["optimize_parameters"],
        "api.preview": ["apply_preview", "plan_preview"],
        "api.starter": ["write_starter_deck"],
        "api.study": ["open_study"],
        "api.sync": ["apply_sync", "plan_sync"],
        "api.workspace": ["Workspace", "check_paths", "check_text"],
        "core.errors": ["FlashgenError"],
        "importers.notes": ["ImportOptions"],
        "study.card_selection": ["CardFilter"],
        "study.settings": ["load_settings"],
        "study.settings_writer": ["save_settings"],
        "sync.summary": ["SyncOptions"],
        "workspace.report": ["Claim", "Finding", "Report", "Summary"],
    }
    __all__ = [name for names in _NAMES_BY_MODULE.values() for name in names]

    def __getattr__(name):
        """Import a public name on first use, so that `import flashgen` loads nothing."""
        for module_name, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"flashgen.{module_name}"), name)
        raise AttributeError(f"module 'flashgen' has no attribute {name!r}")
