import os

import pytest

from flashgen.core import limits
from tests.anki.user import make_png
from tests.formats.reading import make_block_file


def get_messages(project, target):
    return [
        finding["message"]
        for finding in project.check(make_block_file(f"![a]({target})"))["findings"]
    ]


@pytest.mark.parametrize("target", ["a b.png", "a%20b.png", "<a b.png>", "../cards/a b.png"])
def test_a_picture_is_found_from_its_card_file(project, target):
    project.write(make_png(0), "cards/a b.png")
    assert get_messages(project, target) == []


def test_only_a_real_picture_is_used(project, monkeypatch):
    project.write("TOKEN=1", "cards/secret.png")
    project.write(make_png(0), "cards/large.png")
    assert "is no image or sound" in get_messages(project, "secret.png")[0]
    assert "there is no file" in get_messages(project, "gone.png")[0]
    monkeypatch.setattr(limits, "MAX_MEDIA_BYTES", 10)
    assert "over the limit" in get_messages(project, "large.png")[0]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_nothing_comes_from_outside_the_project(project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("private") / "photo.png"
    outside.write_bytes(make_png(0))
    project.write("")
    (project.directory / "cards/link.png").symlink_to(outside)
    for target in (outside, os.path.relpath(outside, "cards"), "link.png"):
        assert "outside the project" in get_messages(project, target)[0]


def test_the_project_reaches_above_the_cards_only_in_a_repository(project):
    project.write(make_png(0), "photo.png")
    assert "outside the project" in get_messages(project, "../photo.png")[0]
    (project.directory / ".git").mkdir()
    assert get_messages(project, "../photo.png") == []
    (project.directory / "cards/.git").mkdir()
    assert "outside the project" in get_messages(project, "../photo.png")[0]
