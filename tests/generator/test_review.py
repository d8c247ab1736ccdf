import sys

import pytest

from flashgen.api.generation import open_review
from flashgen.core.errors import FlashgenError

HEADER = "# My deck\ncards:\n"
FIRST = (
    "  - id: a\n    draft: true\n    source: ../notes.md:2\n"
    "    question: One?\n    answer: $1+1=2$\n\n"
)
SECOND = "  - draft: yes\n    question: Two?\n    answer: |\n      Second\n\n      card\n\n"
FINAL = "  # Keep this\n  - {id: c, question: 'Three?', answer: Third}\n"
WRONG = "  - id: w\n    draft: true\n    question: Sum?\n    answer: $2+2=5$\n"


@pytest.fixture
def path(project):
    project.write("Title\nOne and one make two.\n", "notes.md")
    return project.write((HEADER + FIRST + SECOND + FINAL).encode())


def test_page_shows_the_card_its_source_and_its_verdict(project, path):
    output = project.run("review", input="q\n").output
    assert all(it in output for it in ("One?", "2 One and one make two.", "1 verified", "1 of 2"))


def test_drawn_source_keeps_its_alignment(project, path):
    project.write("Title\nm =    -----    + 1\n", "notes.md")
    assert "2 m =    -----    + 1" in project.run("review", input="q\n").output


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("aq", FIRST.replace("    draft: true\n", "") + SECOND),
        ("sa", FIRST + SECOND.replace("yes", "false")),
        ("rq", SECOND),
        ("sr", FIRST),
        ("ruq", FIRST + SECOND),
        ("usurq", SECOND),
    ],
)
def test_each_key_is_a_minimal_edit(project, path, keys, expected):
    assert project.run("review", input="\n".join(keys) + "\n").exit_code == 0
    assert path.read_text() == HEADER + expected + FINAL


def test_line_ends_and_bom_are_kept(project, path):
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    project.run("review", input="r\nq\n")
    expected = (HEADER + SECOND + FINAL).replace("\n", "\r\n")
    assert path.read_bytes() == expected.encode("utf-8-sig")


@pytest.mark.parametrize(("arguments", "keys"), [(["--accept"], ""), ([], "a\na\nq\n")])
def test_draft_with_an_error_is_not_accepted(project, arguments, keys):
    path = project.write((HEADER + FIRST + WRONG).encode())
    result = project.run("review", *arguments, input=keys)
    assert result.exit_code == 1
    assert "error[wrong-value]" in result.output
    assert path.read_text() == HEADER + FIRST.replace("    draft: true\n", "") + WRONG


def test_edited_draft_is_checked_again(project, monkeypatch):
    path = project.write((HEADER + WRONG).encode())
    script = "import sys, pathlib\np = pathlib.Path(sys.argv[1])\n"
    editor = project.write(script + "p.write_text(p.read_text().replace('5', '4'))", "editor.py")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" {editor}')
    assert project.run("review", input="e\na\n").exit_code == 0
    assert path.read_text().endswith("- id: w\n    question: Sum?\n    answer: $2+2=4$\n")


def test_file_that_changed_meanwhile_is_not_overwritten(path):
    queue = open_review()
    path.write_text(HEADER + FINAL)
    with pytest.raises(FlashgenError, match="has changed since it was read"):
        queue.reject_draft(queue.drafts[0])
    assert path.read_text() == HEADER + FINAL


def test_draft_that_shares_its_line_is_not_deleted(project):
    text = "cards: [{question: A, answer: B, draft: true}, {question: C, answer: D}]\n"
    path = project.write(text)
    assert "can't change this draft safely" in project.run("review", input="r\nq\n").output
    assert path.read_text() == text


def test_rejecting_the_last_draft_deletes_the_file(project):
    path = project.write(("deck: A\ncards:\n" + FIRST).encode())
    assert project.run("review", path, input="r\n").exit_code == 0
    assert not path.exists()


def test_locked_build_works_after_a_review(project):
    notes = "A *leaf* is a vertex of degree one.\n\nA *tree* is a graph without cycles.\n"
    project.run("generate", project.write(notes + "\nLemma. Every tree is planar.\n", "a.md"))
    project.run("review", input="r\na\nq\n")
    assert project.run("build").exit_code == 0
    assert project.run("build", "--locked").exit_code == 0
    assert "0 new drafts; 2 already there; 1 rejected" in project.run("generate", "a.md").output


def test_text_of_a_markdown_note_is_never_deleted(project):
    text = "> [!question] Why?\n> My own words. <!-- flashgen draft: true -->\n"
    path = project.write(text, "cards/note.md")
    project.run("review", input="r\n")
    assert path.read_text() == text


@pytest.mark.parametrize("key", ["a", "r"])
def test_symlinked_card_file_is_edited_through_its_link(project, key):
    target = project.write(("cards:\n" + FIRST).encode(), "cards/.target.yaml")
    link = project.directory / "cards" / "deck.yaml"
    link.symlink_to(target.name)
    project.run("review", input=f"{key}\n")
    assert link.is_symlink()
    assert "draft" not in target.read_text()
