"""The HTML page that shows each card with its verdicts."""

from pathlib import Path
from typing import NamedTuple

from flashgen.api.workspace import StrPath, Workspace
from flashgen.core.errors import FlashgenError
from flashgen.preview.articles import PREVIEW_RENDERER
from flashgen.preview.page import write_page
from flashgen.workspace.report import Report


class PreviewPlan(NamedTuple):
    output: Path
    report: Report  # its files hold the rendered notes


def plan_preview(workspace: Workspace, output: StrPath = "preview.html") -> PreviewPlan:
    """Check and render the cards of `workspace`, drafts included. Only the cache is written."""
    path = Path(output)
    if not is_page_path(path):
        raise FlashgenError(f"{path}: the page's name must end in .html")
    return PreviewPlan(path, Report(workspace.load_files(PREVIEW_RENDERER, include_drafts=True)))


def apply_preview(plan: PreviewPlan) -> bool:
    """Write the page. Return False, and write nothing, if there is no card and no finding."""
    has_content = any(file.entries or file.findings for file in plan.report.files)
    if has_content:
        write_page(plan.output, plan.report)
    return has_content


def is_page_path(path: Path) -> bool:
    """Any other suffix is rejected, so that the page can't replace a card file."""
    return path.suffix.lower() in (".html", ".htm")
