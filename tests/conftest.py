import json
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from flashgen.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the real history or cache."""
    directory = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FLASHGEN_HOME", str(directory))
    return directory


@pytest.fixture(autouse=True)
def raise_internal_errors(monkeypatch):
    """An exception in the checker or a renderer fails the test."""
    monkeypatch.setenv("FLASHGEN_TRACEBACK", "1")


class Project:
    """An empty working directory, and flashgen run in it."""

    def __init__(self, directory):
        self.directory = directory

    def write(self, text, name="cards/deck.yaml"):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        path.write_bytes(data)
        return Path(name)

    def run(self, *arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)

    def check(self, text=None, *arguments):
        """The JSON report, after writing `text` as the only deck."""
        if text is not None:
            self.write(text)
        return json.loads(self.run("check", "--output-format", "json", *arguments).stdout)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


@pytest.fixture
def anki_user(tmp_path_factory):
    from tests.anki.user import AnkiUser  # the anki package is slow to import

    anki_user = AnkiUser(tmp_path_factory.mktemp("anki"))
    yield anki_user
    anki_user.col.close()
