from base64 import b64encode
from pathlib import Path

import pytest

from tests.importers.imported import PNG


def test_images_are_found_as_obsidian_finds_them(project, import_source):
    project.write("{}", "source/.obsidian/app.json")
    project.write(PNG, "source/files/Pasted image.png")
    project.write(PNG + b"2", "source/sub/pasted-image.png")
    text = (
        "Which?::![[Pasted image.png|300]] ![b](pasted-image.png) ![](../files/Pasted%20image.png)"
    )
    result = import_source(text, name="source/sub/notes.md")
    first, second = result.notes[0].media.values()
    assert (first.path.read_bytes(), second.path.read_bytes()) == (PNG, PNG + b"2")
    assert result.texts[0][1].count("![](media/pasted-image.png)") == 2
    assert result.code == 0


def test_data_url_becomes_a_file(import_source):
    result = import_source(f"Which?::![](data:image/png;base64,{b64encode(PNG).decode()})")
    assert [file.path.read_bytes() for file in result.notes[0].media.values()] == [PNG]


@pytest.mark.parametrize("target", ["gone.png", "../outside.png", "text.png"])
def test_missing_media_is_reported_and_the_deck_builds(project, import_source, target):
    project.write(PNG, "outside.png")
    project.write("private words", "source/text.png")
    result = import_source(f"\n\nWhich?::This: ![]({target})".encode())
    name = Path(target).name
    assert result.texts == [("Which?", f"This: (missing: `{name}`)")]
    assert result.tags == [{"missing-media"}]
    assert f"notes.md:3: missing: `{name}`" in result.output
    assert result.code == 0
    assert not Path("cards/media").exists()
