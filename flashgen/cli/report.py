"""Printing a `Report` in each output format."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import click
import msgspec

from flashgen.cli.common import print_lines, should_use_color
from flashgen.cli.escaping import escape_line
from flashgen.core.errors import FlashgenError
from flashgen.core.source_text import decode_source
from flashgen.core.strings import format_count, sanitize_text
from flashgen.render.cells import measure_cells
from flashgen.workspace.report import Claim, Finding, Report, make_claims

_COLORS = {
    "error": "red", "wrong": "red", "warning": "yellow", "unchecked": "yellow", "holds": "green",
}  # fmt: skip
_EXCERPT_WIDTH = 100


def print_report(
    report: Report, output_format: str, *, verbose: bool = False, show_unchecked: bool = False
) -> None:
    """Print `report`. Raise FlashgenError afterwards if it has an internal error."""
    if output_format == "json":
        import json

        values = {"findings": report.findings, "claims": report.claims, "summary": report.summary}
        click.echo(json.dumps(values, default=msgspec.structs.asdict))
    else:
        lines = [
            line for claim in (report.claims if verbose else ()) for line in _format_claim(claim)
        ]
        lines += _format_unchecked_claims(report) if show_unchecked else ()
        lines += _format_findings(report, output_format)
        lines.append(_format_summary(report))
        click.echo("\n".join(lines), color=should_use_color())
    if error_count := sum(finding.rule == "internal-error" for finding in report.findings):
        raise FlashgenError(f"flashgen had {format_count(error_count, 'internal error')}")


def print_stale_findings(findings: Sequence[Finding], output_format: str) -> None:
    if findings and output_format == "github":
        click.echo("\n".join(map(_format_annotation, findings)))
    lines = [f"Error: {it.path}:{it.line}: {it.message}" for it in findings[:1]]
    print_lines(lines, to_stderr=True)


def _format_findings(report: Report, output_format: str) -> Iterator[str]:
    files = {str(file.path): file for file in report.all_files}
    get_source_lines = cache(lambda path: decode_source(files[path].data, "replace").split("\n"))
    for finding in report.findings:
        if output_format == "github":
            yield _format_annotation(finding)
            continue
        heading = _format_heading(finding, finding.severity, f"{finding.severity}[{finding.rule}]")
        yield f"{heading} {_join_lines(finding.message)}"
        if output_format == "full" and finding.path:
            for line in get_source_lines(finding.path)[finding.line - 1 : finding.line]:
                yield from _format_excerpt(line, finding)


def _format_summary(report: Report) -> str:
    summary = report.summary
    cards, holds, wrong, unchecked = summary.cards, summary.holds, summary.wrong, summary.unchecked
    sections = f", {format_count(summary.sections, 'section')}" if report.prose_files else ""
    line = (
        f"{format_count(cards, 'card')}{sections}: {format_count(holds, 'claim')} "
        f"hold{'s' if holds == 1 else ''}, {wrong:,} wrong, {unchecked:,} unchecked"
    )
    counts = Counter(
        it.severity for it in report.findings if it.path and not it.rule.startswith("wrong-")
    )
    line += "".join(f"; {format_count(counts[name], name)}" for name in sorted(counts))
    if summary.verified_cards or summary.partly_verified_cards or summary.unchecked_cards:
        line += (
            f"; {format_count(summary.verified_cards, 'card')} verified, "
            f"{summary.partly_verified_cards:,} partly verified, "
            f"{summary.unchecked_cards:,} unchecked"
        )
    if summary.drafts:
        line += f"; {format_count(summary.drafts, 'draft')}"
    return line


def _format_unchecked_claims(report: Report) -> Iterator[str]:
    for file in report.all_files:
        for entry in file.entries:
            if "unchecked" in entry.verdicts:
                held = f"{entry.verdicts.count('holds'):,} of {len(entry.verdicts):,} claims hold"
                name = f"card {entry.id}" if entry.id else "section"
                heading = escape_line(f"{file.path}:{entry.line}: {name}: {held}")
                yield click.style(heading, bold=True)
                for claim in make_claims(file, entry):
                    yield from _format_claim(claim) if claim.verdict == "unchecked" else ()


def _join_lines(text: str) -> str:
    return escape_line(" ".join(text.split()))


def _format_location(item: Finding | Claim) -> str:
    return escape_line(f"{item.path}:{item.line}:{item.column}:")


def _format_heading(item: Finding | Claim, kind: str, label: str) -> str:
    styled_label = click.style(f"{label}:", fg=_COLORS[kind], bold=True)
    location = click.style(_format_location(item), bold=True)
    return f"{location} {styled_label}" if item.path else styled_label


def _format_claim(claim: Claim) -> Iterator[str]:
    yield f"{_format_heading(claim, claim.verdict, claim.verdict)} {_join_lines(claim.text)}"
    yield click.style(f"    ({_join_lines(claim.reason)})", dim=True)


def _format_excerpt(line: str, finding: Finding) -> Iterator[str]:
    start = finding.column - 1
    end = finding.end_column - 1 if finding.end_line == finding.line else len(line)
    left = max(min(start - _EXCERPT_WIDTH // 2, len(line) - _EXCERPT_WIDTH), 0)
    excerpt = sanitize_text(line[left : left + _EXCERPT_WIDTH].rstrip().replace("\t", " "))
    prefix, suffix = "…" * (left > 0), "…" * (len(line) > left + _EXCERPT_WIDTH + 1)
    caret_count = max(measure_cells(excerpt[start - left : end - left]), 1)
    carets = click.style("^" * caret_count, fg=_COLORS[finding.severity], bold=True)
    number, indent = f"{finding.line:5}", " " * measure_cells(prefix + excerpt[: start - left])
    yield escape_line(f"{number} | {prefix}{excerpt}{suffix}")
    yield f"{' ' * len(number)} | {indent}{carets}"


def _format_annotation(finding: Finding) -> str:
    """Return a GitHub Actions workflow command.

    The message repeats the location: GitHub shows ten annotations, and its log has only messages.
    """
    message, properties = _join_lines(finding.message), ""
    if finding.path:
        message = f"{_format_location(finding)} {message}"
        path = Path(finding.path).as_posix().replace("%", "%25")
        path = escape_line(path.replace(":", "%3A").replace(",", "%2C"))
        # GitHub accepts columns only for an annotation of one line.
        extent = (
            f"col={finding.column},endColumn={finding.end_column}"
            if finding.end_line == finding.line
            else f"endLine={finding.end_line}"
        )
        properties = f"file={path},line={finding.line},{extent},"
    return f"::{finding.severity} {properties}title={finding.rule}::{message.replace('%', '%25')}"
