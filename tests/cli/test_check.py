"""What `check` prints, and how it exits."""

import os

import pytest

WRONG = """
    - id: sum
      question: 漢 is $x$
      answer: 漢 $1+1=3$ and $2+2=4$
"""
MESSAGE = "1+1 is 2, not 3"
LOCATION = f"{os.path.normpath('cards/deck.yaml')}:3:18:"
HEADING = f"{LOCATION} error[wrong-value]: {MESSAGE}"
POSITION = "line=3,col=18,endColumn=19"
SUMMARY = "1 card: 1 claim holds, 1 wrong, 0 unchecked"


@pytest.mark.parametrize(
    ("output_format", "lines"),
    [
        ("full", [HEADING, "    3 |   answer: 漢 $1+1=3$ and $2+2=4$", f"      | {' ' * 18}^"]),
        ("concise", [HEADING]),
        (
            "GitHub",
            [f"::error file=cards/deck.yaml,{POSITION},title=wrong-value::{LOCATION} {MESSAGE}"],
        ),
    ],
)
def test_each_format_gives_the_location(project, output_format, lines):
    project.write(WRONG)
    result = project.run("check", "--output-format", output_format)
    assert (result.exit_code, result.stdout.splitlines()) == (1, [*lines, SUMMARY])


def test_json(project):
    report = project.check(WRONG)
    location = {"card": "sum", "path": os.path.normpath("cards/deck.yaml"), "line": 3, "column": 18}
    finding = {"rule": "wrong-value", "severity": "error", "message": MESSAGE}
    assert report["findings"] == [finding | location | {"end_line": 3, "end_column": 19}]
    assert (
        report["claims"][0].items() >= (location | {"text": "1+1 = 3", "verdict": "wrong"}).items()
    )
    assert report["summary"] == {
        "cards": 1,
        "holds": 1,
        "wrong": 1,
        "unchecked": 0,
        "cards_with_claims": 1,
        "verified_cards": 0,
        "partly_verified_cards": 0,
        "unchecked_cards": 0,
        "drafts": 0,
        "sections": 0,
    }


@pytest.mark.skipif(os.name == "nt", reason="Windows forbids such names")
def test_a_card_cannot_inject_workflow_commands_or_escape_sequences(project):
    project.write('- "100%0A\\n::stop-commands::x\\e[2J": a\n', "cards/a,b:  c%\n.yaml")
    annotations = project.run("check", "--output-format", "github").stdout.splitlines()[:-1]
    assert all(it.startswith("::error file=cards/a%2Cb%3A  c%25\ufffd.yaml,") for it in annotations)
    assert any("100%250A ::stop-commands::x\ufffd[2J" in line for line in annotations)


@pytest.mark.parametrize(
    ("text", "arguments", "code", "expected"),
    [
        ("- {question: a, answer: b}", [], 0, "1 card: 0 claims hold, 0 wrong, 0 unchecked"),
        ("- question: a\n  answer: b  # c", [], 0, "; 1 warning"),
        ("", [], 1, "error[no-cards]"),
        ("cards: []", ["--output-format", "json"], 1, '"no-cards"'),
        ("", ["--output-format", "github"], 1, "::error title=no-cards::"),
        ("", ["nowhere"], 2, "there is no `nowhere` here"),
        ("", ["--output-format", "xml"], 2, "is not one of"),
    ],
)
def test_exit_codes(project, text, arguments, code, expected):
    project.write(text)
    result = project.run("check", *arguments)
    assert result.exit_code == code
    assert expected in result.output


def test_files_are_found_once_each_in_natural_order(project):
    for name in ("w10.yaml", "w2.YML", "sub/w1.yml", ".hidden/a.yaml", "notes.txt"):
        project.write("- {question: a, answer: $1=1+0$}", f"cards/{name}")
    claims = project.check(None, "cards", "cards/../cards/w10.yaml")["claims"]
    expected = ["cards/sub/w1.yml", "cards/w2.YML", "cards/w10.yaml"]
    assert [claim["path"] for claim in claims] == list(map(os.path.normpath, expected))


def test_a_repeated_id_names_the_other_card(project):
    project.write("- {id: a, question: b, answer: c}", "cards/a.yaml")
    for _ in ("checked", "cached"):
        (finding,) = project.check("\n\n- {id: a, question: d, answer: e}")["findings"]
        assert finding["rule"] == "duplicate-id"
        assert "a.yaml:1" in finding["message"]


def test_init_gives_a_collection_that_works_and_overwrites_nothing(project):
    assert [project.run(name).exit_code for name in ("init", "check", "build")] == [0, 0, 0]
    path = project.write("mine", "cards/starter.yaml")
    assert (project.run("init").exit_code, path.read_text()) == (2, "mine")
