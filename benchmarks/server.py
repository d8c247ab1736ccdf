"""The language server's latency, from an edit to the diagnostics that report it."""

import asyncio
import statistics
import sys
import time
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks import cards
from benchmarks.timing import build_environment

CARD_COUNT = 500
TARGET_SECONDS = 0.1
_EDIT_COUNT = 21
_TIMEOUT_SECONDS = 120
_FORMATS = {".yaml": ("yaml", cards.dump_yaml), ".md": ("markdown", cards.write_hashcards)}


def measure_edit_latency(directory: Path, deck, suffix=".yaml"):
    """The median seconds per edit of the middle card, with all of `deck` in one open file.

    Each edit moves the later cards by a line, and makes a new mistake that must be reported.
    `suffix` selects the format: ".yaml", or ".md" for Markdown with `Q:` and `A:`.
    """
    middle = len(deck) // 2
    edited_card = deck[middle] | {"answer": f"{deck[middle]['answer']}\nEDIT\n"}
    last_card = {"question": "Last", "answer": "$1+1=9999$"}
    path = directory / f"deck{suffix}"
    language_id, write_cards = _FORMATS[suffix]
    write_cards(path, [*deck[:middle], edited_card, *deck[middle + 1 :], last_card])
    return asyncio.run(_measure_edits(path, language_id, path.read_text("utf-8")))


async def _measure_edits(path, language_id, template):
    client, publications = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda it: publications.put_nowait(it))

    def make_text(number):
        return template.replace("EDIT", f"$12+{number}=9{number:03}$" + "\n" * number)

    async def wait_for_mistake(number):
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            while f"not 9{number:03}" not in str((await publications.get()).diagnostics):
                pass

    environment = build_environment(path.parent)
    await client.start_io(sys.executable, "-m", "flashgen", "server", env=environment)
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    item = types.TextDocumentItem(path.as_uri(), language_id, 0, make_text(0))
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await wait_for_mistake(999)
    durations = []
    for number in range(1, _EDIT_COUNT + 1):
        identifier = types.VersionedTextDocumentIdentifier(number, item.uri)
        changes = [types.TextDocumentContentChangeWholeDocument(make_text(number))]
        start = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, changes))
        await wait_for_mistake(number)
        durations.append(time.perf_counter() - start)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return statistics.median(durations)
