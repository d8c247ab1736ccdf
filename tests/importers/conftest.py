import pytest

from tests.importers.imported import ImportRun


@pytest.fixture
def import_source(project):
    """Write one source file and import it."""

    def run_import(text, *options, name="source/notes.md"):
        return ImportRun(project, project.write(text, name), *options)

    return run_import
