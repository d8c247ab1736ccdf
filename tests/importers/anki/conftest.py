from pathlib import Path

import pytest
from anki.collection import Collection


@pytest.fixture
def collection(project):
    Path("anki").mkdir()
    collection = Collection(str(Path("anki/collection.anki2").resolve()))
    yield collection
    collection.close()
