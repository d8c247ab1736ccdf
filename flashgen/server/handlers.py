"""The protocol's requests and notifications."""

import asyncio
from functools import partial
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from flashgen.api.buffers import BufferReport, Span
from flashgen.api.fixes import Fix, propose_fixes
from flashgen.formats.protocol import load_formats
from flashgen.server.document import Document
from flashgen.server.messages import decode_position, encode_range, make_diagnostic, make_hover
from flashgen.server.scheduler import Scheduler
from flashgen.workspace.report import Finding

_MAX_FIXED_FINDING_COUNT = 5  # for one request; each fix parses the file again


class CardServer(LanguageServer):
    def __init__(self) -> None:
        # pygls applies incremental changes by `str.splitlines`, which also splits at U+2028.
        super().__init__("flashgen", version("flashgen"), types.TextDocumentSyncKind.Full)
        self.scheduler = Scheduler()
        self.documents: dict[str, Document] = {}

    @property
    def codec(self) -> PositionCodec:
        return self.workspace.position_codec

    def publish_report(self, uri: str, report: BufferReport | None, version: int) -> None:
        diagnostics = (
            [make_diagnostic(report, it, self.codec) for it in report.findings] if report else []
        )
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, version)
        )

    def show_error(self, path: Path, error: BaseException) -> None:
        message = f"flashgen could not check all of {path.name}: {error!r}. Run `flashgen check`"
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))


def run_server() -> None:
    """Serve one client on standard input and output, until it exits or disconnects."""
    server = CardServer()
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_open_document)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_change_document)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_save_document)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_close_document)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_get_hover)
    options = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)(_list_code_actions)
    server.start_io()


def _open_document(server: CardServer, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    path = Path(to_fs_path(item.uri) or unquote(urlsplit(item.uri).path) or "untitled")
    if path.suffix.lower() not in load_formats():  # a new buffer has only a language
        path = Path(f"{path}.md" if item.language_id == "markdown" else f"{path}.yaml")
    if item.uri not in server.documents:
        callbacks = partial(server.publish_report, item.uri), partial(server.show_error, path)
        server.documents[item.uri] = Document(path, server.scheduler, *callbacks)
    server.documents[item.uri].set_text(item.text, item.version)


def _change_document(server: CardServer, params: types.DidChangeTextDocumentParams) -> None:
    _update_document(server, params.text_document.uri)


def _save_document(server: CardServer, params: types.DidSaveTextDocumentParams) -> None:
    _update_document(server, params.text_document.uri)  # a media file may have changed


def _update_document(server: CardServer, uri: str) -> None:
    if document := server.documents.get(uri):
        current = server.workspace.get_text_document(uri)
        document.set_text(current.source, current.version or 0)


def _close_document(server: CardServer, params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    if document := server.documents.pop(uri, None):
        document.close()
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


async def _get_hover(server: CardServer, params: types.HoverParams) -> types.Hover | None:
    document = server.documents.get(params.text_document.uri)
    if not (document and (report := await document.wait_for_report())):
        return None
    capabilities = server.client_capabilities.text_document
    kinds = capabilities and capabilities.hover and capabilities.hover.content_format
    is_markdown = types.MarkupKind.Markdown in (kinds or ())
    return make_hover(report, params.position, server.codec, is_markdown=is_markdown)


async def _list_code_actions(
    server: CardServer, params: types.CodeActionParams
) -> list[types.CodeAction]:
    uri = params.text_document.uri
    document = server.documents.get(uri)
    if not (document and (report := await document.wait_for_report())):
        return []
    version = document.version
    ends = params.range.start, params.range.end
    span = Span(*(decode_position(report.buffer, it, server.codec) for it in ends))
    line_span = report.buffer.get_line_span(span.start)
    findings = report.find_findings(span) or report.find_findings(line_span)

    async def make_action(finding: Finding, fix: Fix) -> types.CodeAction | None:
        if not (edit := await document.select_edit(report, fix)):
            return None
        edit_range = encode_range(report.buffer, Span(edit.start, edit.end), server.codec)
        return types.CodeAction(
            fix.title,
            types.CodeActionKind.QuickFix,
            [make_diagnostic(report, finding, server.codec)],
            is_preferred=fix.is_correction,
            edit=_make_workspace_edit(server, uri, version, types.TextEdit(edit_range, edit.text)),
        )

    actions = await asyncio.gather(
        *(
            make_action(finding, fix)
            for finding in findings[:_MAX_FIXED_FINDING_COUNT]
            for fix in propose_fixes(report, finding)
        )
    )
    return list(filter(None, actions)) if document.version == version else []


def _make_workspace_edit(
    server: CardServer, uri: str, version: int, edit: types.TextEdit
) -> types.WorkspaceEdit:
    """Name `version` if the client supports it, so that it refuses to edit a later text."""
    workspace = server.client_capabilities.workspace
    if workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes:
        identifier = types.OptionalVersionedTextDocumentIdentifier(uri, version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, [edit])])
    return types.WorkspaceEdit({uri: [edit]})
