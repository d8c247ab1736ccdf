"""`decks/` holds what `cards/` builds to."""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).parents[2]


def read_packages(directory):
    """Each package's notes, decks and note types.

    A note's stamp stands for its content, since the bytes of a plot vary with contourpy.
    """
    contents = {}
    for package in directory.glob("*.apkg"):
        with zipfile.ZipFile(package) as archive, closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(archive.read("collection.anki2"))
            notes = "SELECT guid, notes.mod, ord, did, due FROM notes JOIN cards ON nid = notes.id"
            queries = (notes, "SELECT decks, models FROM col")
            contents[package.name] = [sorted(database.execute(query)) for query in queries]
    return contents


def test_the_shipped_packages_are_not_stale(project):
    shutil.copytree(ROOT / "cards", "cards")
    assert project.run("build", "--locked").exit_code == 0, "run `make`, and commit the result"
    assert read_packages(ROOT / "decks") == read_packages(Path("decks")) != {}
