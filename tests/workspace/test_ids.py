"""Writing ids, and a card's identity however it is named."""

import os
import re
from pathlib import Path

import pytest

from flashgen.workspace.lock import read_lock

ID = r"id: [\w-]+"
# Each is a file after the fix, with what the fix adds in «».
LAYOUTS = {
    "block": "# é\ncards:\n\n  -   «ID\n      »question: é😀  \n      answer: 'b'  # c\n",
    "no last line end": "- «ID\n  »question: a\n  answer: b",
    "below the dash": "-\n  # why\n  «ID\n  »'question': a\n  answer: |+\n    b\n\n",
    "flow": '[{«ID, »question: é😀, answer: b}, { «ID, »"cloze": "{{c1::c}}" }]\n',
    "flow on lines": "- {\n    «ID, »question: a,\n    answer: b }\n",
    "anchors": "- &c\n  «ID\n  »question: &q a\n  answer: b\n- «ID\n  »question: *q\n  answer: c\n",
    "blank id": "- question: a\n  id:« NAME»\n  answer: b\n- {id:« NAME» , cloze: '{{c1::c}}'}\n",
    "documents": "---\n- «ID\n  »cloze: a {{c1::b}}\n---\n- id: mine\n  cloze: a {{c1::b}}\n",
    "line separator": "# a\u2028b\n- «ID\n  »question: a\n  answer: b\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("bom", "encoding", "newline"),
    [("", "utf-8", "\n"), ("\ufeff", "utf-8", "\r\n"), ("", "utf-8", "\r"),
     ("\ufeff", "utf-16-le", "\r\n"), ("\ufeff", "utf-16-be", "\n")],
)  # fmt: skip
def test_fix_adds_ids_and_leaves_every_other_byte(project, layout, bom, encoding, newline):
    marked = bom + LAYOUTS[layout].replace("\n", newline)
    before = re.sub("(?s)«.*?»", "", marked).encode(encoding)
    path = project.write(before)
    assert project.run("check").exit_code == 0
    assert path.read_bytes() == before
    assert "wrote" in project.run("check", "--fix").stderr
    after = re.escape(re.sub("[«»]", "", marked)).replace("ID", ID).replace("NAME", r"[\w-]+")
    assert re.fullmatch(after, path.read_bytes().decode(encoding))
    again = project.run("check", "--fix")
    assert (again.exit_code, again.stderr) == (0, "")


@pytest.mark.parametrize(
    "text",
    [
        "- &a {question: a, answer: b}\n- *a\n",
        "- ? question\n  : a\n  answer: b\n",
        "[cloze: '{{c1::a}}']\n",
        "- {id, question: a, answer: b}\n",
    ],
)
def test_a_file_that_an_id_would_corrupt_is_unchanged(project, text):
    path = project.write(text)
    result = project.run("check", "--fix")
    assert (result.exit_code, path.read_text()) == (2, text)
    assert "Give that card an `id:` yourself" in result.stderr


def test_fix_leaves_an_invalid_card_and_takes_no_id_that_is_in_use(project):
    card = "- question: a\n  answer: b\n"
    first = project.write(card, "cards/first.yaml")
    project.run("check", "--fix")
    second = project.write(card + card + "- question: c\n  answer: $1+1=3$\n")
    assert project.run("check", "--fix", second).exit_code == 1
    assert len({*re.findall(ID, first.read_text() + second.read_text())}) == 3
    assert second.read_text().endswith("- question: c\n  answer: $1+1=3$\n")


@pytest.mark.parametrize(
    ("directory", "path"),
    [(".", "cards/ml"), (".", "."), (".", "cards/ml/a.yaml"), ("cards/ml", "a.yaml"),
     ("cards/ml", ".."), (".", "directory-link"), (".", "link.yaml")],
)  # fmt: skip
def test_a_card_is_the_same_by_any_path(project, monkeypatch, directory, path):
    file = project.write("- {id: a, question: b, answer: c}", "cards/ml/a.yaml")
    if "link" in path:
        if os.name == "nt":
            pytest.skip("links need a privilege")
        Path(path).symlink_to(file if path.endswith("yaml") else file.parent)
    monkeypatch.chdir(directory)
    assert project.run("build", path).exit_code == 0
    monkeypatch.chdir(project.directory)
    assert project.run("build", "--locked").exit_code == 0
    assert list(Path().rglob("flashgen.lock")) == [Path("cards/flashgen.lock")]
    assert read_lock(Path("cards"))["a"].deck == "ml::a"
