import os
import shutil
import sysconfig
from pathlib import Path

import pytest
import pytest_asyncio
from lsprotocol import types
from pytest_lsp import LanguageClient, client_capabilities

import flashgen
from tests.server.editor import Editor


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def client(tmp_path_factory):
    client = LanguageClient()
    client.publications = []

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def record_diagnostics(params):
        client.publications.append(params)

    @client.feature(types.WINDOW_SHOW_MESSAGE)
    def record_message(params):
        client.messages.append(params)

    directory = tmp_path_factory.mktemp("project")
    (directory / "random.py").write_text("raise SystemExit('imported from the project')")
    environment = os.environ | {
        "FLASHGEN_HOME": str(directory / "home"),
        "PYTHONPATH": str(Path(flashgen.__file__).parents[1]),
    }
    program = shutil.which("flashgen", path=sysconfig.get_path("scripts"))
    await client.start_io(program, "server", env=environment, cwd=directory)
    capabilities = client_capabilities("visual-studio-code")
    await client.initialize_session(types.InitializeParams(capabilities))
    yield client
    await client.shutdown_session()
    await client.stop()


@pytest.fixture
def editor(client, tmp_path):
    client.messages.clear()
    yield Editor(client, tmp_path)
    assert not client.messages
