import pytest

from tests.importers.imported import ImportRun

OTHER = """
    ---
    tags: [x]
    ---
    ## Law
    It is $F=ma$. ^law1

    ## Parts
    - mass ^part1
    - force
    """


@pytest.fixture
def import_embed(project):
    def run_import(text):
        project.write(OTHER, "vault/physics/Other note.md")
        project.write("Again ![[Loop]]\n", "vault/Loop.md")
        project.write("Private\n", "outside.md")
        project.write(f"#flashcards\nq::{text}\n\n## Own\nhere\n", "vault/cards.md")
        return ImportRun(project, "vault")

    return run_import


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("![[Other note]]", "## Law\nIt is $F=ma$.\n\n## Parts\n- mass\n- force"),
        ("So ![[physics/other note.md#Law|alias]]", "So It is $F=ma$."),
        ("![[Other note#^law1]]", "It is $F=ma$."),
        ("![[Other note#^part1]]", "mass"),
        ("![[#Own]]", "here"),
        ("`![[Other note]]`", "`![[Other note]]`"),
    ],
)
def test_embed_is_expanded(import_embed, text, expected):
    assert import_embed(text).texts == [("q", expected)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("![[Gone]]", "(missing: `Gone`)"),
        ("![[Other note#Gone]]", "(missing: `Other note#Gone`)"),
        ("![[Loop]]", "Again (missing: `Loop`)"),
        ("![[../outside]]", "(missing: `outside`)"),
    ],
)
def test_unresolved_embed_is_reported(import_embed, text, expected):
    result = import_embed(text)
    assert result.texts == [("q", expected)]
    assert "cards.md:2: missing:" in result.output
