import time
from types import SimpleNamespace

import pytest


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """The author's clock: a day behind, and stopped, so every build is in the same second."""
    clock = SimpleNamespace(now=time.time() - 86_400)
    monkeypatch.setattr("flashgen.api.workspace.time", SimpleNamespace(time=lambda: clock.now))
    return clock


@pytest.fixture
def run_build(project):
    """Build, after writing `text` as the main deck file. Return the output."""

    def run_build(text=None, *arguments):
        if text is not None:
            project.write(text)
        result = project.run("build", *arguments)
        assert result.exit_code == 0, result.output
        return result.output

    return run_build


@pytest.fixture
def build_and_import(project, run_build, anki_user):
    """Build, and import every package into the subscriber's collection."""

    def build_and_import(text=None, *arguments):
        for stale in project.directory.glob("decks/*"):
            stale.unlink()
        output = run_build(text, *arguments)
        new, updated = anki_user.import_packages(*sorted(project.directory.glob("decks/*.apkg")))
        return SimpleNamespace(output=output, counts=(new, updated))

    return build_and_import
