"""Conversion between reports and the protocol's types, in the client's position encoding."""

import re
from collections.abc import Sequence

from lsprotocol import types
from pygls.workspace import PositionCodec

from flashgen.api.buffers import Buffer, BufferReport, Span
from flashgen.checker.report import format_quote
from flashgen.checker.results import ClaimResult
from flashgen.core.strings import sanitize_text
from flashgen.workspace.report import Finding

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def encode_range(buffer: Buffer, span: Span, codec: PositionCodec) -> types.Range:
    def encode_position(offset: int) -> types.Position:
        line, _ = buffer.lines.get_position(offset)
        prefix = buffer.text[_get_line_start(buffer, line) : offset]
        return types.Position(line - 1, codec.client_num_units(prefix))

    return types.Range(*map(encode_position, span))


def decode_position(buffer: Buffer, position: types.Position, codec: PositionCodec) -> int:
    start = _get_line_start(buffer, position.line + 1)
    text = buffer.text[start : buffer.get_line_span(start).end]
    column = codec.position_from_client_units([f"{text}\n"], types.Position(0, position.character))
    return start + min(column.character, len(text))


def _get_line_start(buffer: Buffer, line: int) -> int:
    """A client that sends a BOM counts it as a character of the first line."""
    return buffer.lines.get_line_start(line) if line > 1 else 0


def make_diagnostic(
    report: BufferReport, finding: Finding, codec: PositionCodec
) -> types.Diagnostic:
    return types.Diagnostic(
        encode_range(report.buffer, report.get_span(finding), codec),
        sanitize_text(finding.message),
        _SEVERITIES[finding.severity],
        code=finding.rule,
        source="flashgen",
    )


def make_hover(
    report: BufferReport, position: types.Position, codec: PositionCodec, *, is_markdown: bool
) -> types.Hover | None:
    """Describe the claims whose right side is at `position`, or else all those on its line."""
    buffer = report.buffer
    offset = decode_position(buffer, position, codec)
    line_span = buffer.get_line_span(offset)
    on_line = list(report.find_claims(line_span))
    at_cursor = [it for it in on_line if it[0].overlaps_span(Span(offset, offset))]
    if not on_line:
        return None
    content = _format_claims([claim for _, claim in at_cursor or on_line], is_markdown=is_markdown)
    span = at_cursor[0][0] if at_cursor else line_span
    return types.Hover(content, encode_range(buffer, span, codec))


def _format_claims(claims: Sequence[ClaimResult], *, is_markdown: bool) -> types.MarkupContent:
    text = sanitize_text("\n\n".join(map(_format_claim, claims)))
    if not is_markdown:
        return types.MarkupContent(types.MarkupKind.PlainText, text)
    # Some editors render even plain text as Markdown. No card can close this fence.
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")


def _format_claim(claim: ClaimResult) -> str:
    lines = [f"{claim.verdict}: {format_quote(claim.text)}", claim.reason]
    if claim.value:
        lines.append(f"recomputed value: {claim.value}")
    return "\n".join(" ".join(line.split()) for line in lines)
