"""An editor with one open document, on pytest-lsp's client and a real server process."""

import asyncio
import re
from itertools import count

from lsprotocol import types

_DOCUMENT_NUMBERS = count()


class Editor:
    def __init__(self, client, directory):
        self.client, self.directory = client, directory

    def open_text(self, text, suffix=".yaml"):
        path = self.directory / f"my deck {next(_DOCUMENT_NUMBERS)}{suffix}"
        self.uri, self.text, self.version = path.as_uri(), text, 1
        self.identifier = types.TextDocumentIdentifier(self.uri)
        item = types.TextDocumentItem(self.uri, "yaml", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def set_text(self, text):
        self.text, self.version = text, self.version + 1
        identifier = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, changes))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.identifier))

    @property
    def publications(self):
        return [it for it in self.client.publications if it.uri == self.uri]

    async def wait_for_diagnostics(self, *rules):
        """Return the diagnostics of the current text, once they are for exactly `rules`."""
        for _ in range(2000):
            for it in self.publications[-1:]:
                if it.version == self.version and tuple(d.code for d in it.diagnostics) == rules:
                    return it.diagnostics
            await asyncio.sleep(0.01)
        raise AssertionError(f"expected {rules}, but got {self.publications[-1:]}")

    def find_position(self, substring):
        lines = re.split(r"\r\n?|\n", self.text[: self.text.index(substring)])
        return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)

    def get_offset(self, position):
        start = [0, *(it.end() for it in re.finditer(r"\r\n?|\n", self.text))][position.line]
        units = self.text[start:].encode("utf-16-le")[: 2 * position.character]
        return start + len(units.decode("utf-16-le"))

    def get_text(self, text_range):
        return self.text[self.get_offset(text_range.start) : self.get_offset(text_range.end)]

    async def get_hover(self, substring):
        params = types.HoverParams(self.identifier, self.find_position(substring))
        hover = await self.client.text_document_hover_async(params)
        return hover and hover.contents.value

    async def get_fixed_texts(self, text_range):
        """Return the text after each code action, by the action's title."""
        params = types.CodeActionParams(self.identifier, text_range, types.CodeActionContext([]))
        texts = {}
        for action in await self.client.text_document_code_action_async(params):
            (change,) = action.edit.document_changes
            (edit,) = change.edits
            assert change.text_document.version == self.version
            start, end = self.get_offset(edit.range.start), self.get_offset(edit.range.end)
            texts[action.title] = self.text[:start] + edit.new_text + self.text[end:]
        return texts
