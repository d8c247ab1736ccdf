"""The preview of each note, combined with its findings."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from flashgen.core.diagnostic import Diagnostic
from flashgen.core.media import MediaFile
from flashgen.preview.message import render_message_html
from flashgen.preview.note_preview import NotePreview, render_note_preview
from flashgen.workspace.checked_file import CheckedFile, NoteRenderer, NoteResult

PREVIEW_RENDERER = NoteRenderer("preview", render_note_preview, NotePreview)
EMPTY_PREVIEW = NotePreview("", "", (), "", 1, ())  # for a note whose renderer failed


class Article(NamedTuple):
    deck: str  # empty for the mistakes that belong to no card
    html: str
    kinds: tuple[str, ...]  # its claims' verdicts, and `problem` if it has other findings
    text: str
    media: tuple[MediaFile, ...] = ()


def build_articles(file: CheckedFile) -> Iterator[Article]:
    previews = [file.renderings.get(it.rendering_key, EMPTY_PREVIEW) for it in file.entries]
    findings = _group_findings_by_entry(file, previews)
    path = file.path.as_posix()
    if file_findings := findings.get(None):
        footer = _render_findings(file_findings)
        html = f"<header><b>{escape(path)}</b></header><footer>{footer}</footer>"
        yield Article("", html, ("problem",), path)
    for index, (entry, preview) in enumerate(zip(file.entries, previews, strict=True)):
        yield _build_article(path, entry, preview, findings.get(index, ()))


def _group_findings_by_entry(
    file: CheckedFile, previews: Sequence[NotePreview]
) -> dict[int | None, list[Diagnostic]]:
    """A syntax error has no card id, so its line decides."""
    first_lines = [entry.line for entry in file.entries]
    groups: dict[int | None, list[Diagnostic]] = {}
    for finding in sorted(file.findings, key=lambda finding: (finding.line, finding.column)):
        index = bisect_right(first_lines, finding.line) - 1
        if finding.card:
            is_same_card = index >= 0 and file.entries[index].id == finding.card
            entry_index = index if is_same_card else file.indexes.get(finding.card)
        else:
            is_inside = index >= 0 and finding.line < first_lines[index] + previews[index].last_line
            entry_index = index if is_inside else None
        groups.setdefault(entry_index, []).append(finding)
    return groups


def _build_article(
    path: str, entry: NoteResult, preview: NotePreview, findings: Sequence[Diagnostic]
) -> Article:
    if "wrong" in preview.verdicts:  # its claims say what these would
        findings = [finding for finding in findings if not finding.rule.startswith("wrong-")]
    name = entry.id if entry.has_id else ""
    labels = ("draft",) * entry.is_draft + entry.tags
    tags = "".join(f'<span class="tag">{escape(tag)}</span>' for tag in labels)
    footer = _render_findings(findings) + preview.claims
    html = (
        f"<header><b>{escape(name)}</b>{tags}"
        f'<span class="location">{escape(path)}:{entry.line}</span>'
        f"</header>{preview.cards}{footer and f'<footer>{footer}</footer>'}"
    )
    kinds = (*preview.verdicts, "problem") if findings else preview.verdicts
    search_terms = name, entry.deck, *labels, *(it.rule for it in findings), preview.text
    return Article(entry.deck, html, kinds, " ".join(search_terms), preview.media)


def _render_findings(findings: Sequence[Diagnostic]) -> str:
    return "".join(map(_render_finding, findings))


def _render_finding(finding: Diagnostic) -> str:
    message = render_message_html(finding.message)
    return (
        f'<p class="verdict {finding.severity}"><b>{finding.severity}</b> <span>{message} '
        f'<span class="reason">line {finding.line}, {finding.rule}</span></span></p>'
    )
