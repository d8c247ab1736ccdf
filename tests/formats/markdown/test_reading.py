import json
import re
import time
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen import Workspace, check_text
from tests.formats.markdown.notes import SYNTAXES, format_note, load_notes
from tests.importers.imported import PNG, ImportRun, get_texts

CARDS = [("What is é?", "A [[b|c]] ==d== and $1+1=2$"), ("Why **so**?", "Since\t$2+2=57$ holds")]


def get_rules(text, **options):
    return [finding.rule for finding in check_text(text, "note.md", **options).findings]


def get_marked_text(text, finding):
    line = re.split("\r\n?|\n", text.removeprefix("\ufeff"))[finding.line - 1]
    return line[finding.column - 1 : finding.end_column - 1]


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_live_cards_equal_imported_cards(project, syntax):
    path = project.write(format_note(syntax, *CARDS), "vault/note.md")
    live = [(get_texts(note), note.tags, note.deck) for note in load_notes(path)]
    imported = ImportRun(project, path).notes
    assert len(live) == 2
    assert live == [(get_texts(note), note.tags, note.deck) for note in imported]


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_finding_has_the_position_in_the_note(syntax, newline):
    note = format_note(syntax, CARDS[0], ("Why?", "é [[a|b]] %%x%% $2+2=57$"))
    text = "\ufeff" + unicodedata.normalize("NFD", note).replace("\n", newline)
    [finding] = check_text(text, "note.md").findings
    assert get_marked_text(text, finding) == "57"


@pytest.mark.parametrize(
    "text",
    [
        "> [!question] Sum?\n> $$\n> 2+2\n> =57\n> $$\n",
        "C: The [sum] is $2+2=57$, \\[not\\] less\n",
        "#flashcards\n==1;;It;;hint== is ==$2+2=57$==\n",
        "START\nCloze\n{a} is {2:$2+2=57$}\nEND\n",
        "START\nBasic\nSum?\nBack: [$]2+2=57[/$]\nEND\n",
        "Q: Sum?\nA: \\\\(2+2=57\\\\)\n",
        "> [!question] Sum?\n> Four[^n]\n\n[^n]: Or\n  $2+2=57$\n",
        "<!-- flashgen\ngiven: y=1\n-->\nQ: Sum?\nA: Four <!-- flashgen verify: 2+2=57 -->\n",
        "---\ntitle: x\ngiven:\n  - x = 2\nmacros:\n  \\two: x\n---\nQ: Sum?\nA: $\\two+2=57$\n",
        "+++\ngiven = ['x = 2']\n+++\nQ: Sum?\nA: $x+2=57$\n",
    ],
)
def test_positions_survive_conversions(text):
    [finding] = check_text(text, "note.md").findings
    assert get_marked_text(text, finding) == "57"


_PIECES = [
    "word ",
    "[[a|b]] ",
    "==c== ",
    "<!-- d --> ",
    "`$` ",
    "e\u0301 ",
    "$x$ ",
    "<span>f</span> ",
]


@given(st.sampled_from([*SYNTAXES]), st.lists(st.sampled_from(_PIECES), max_size=6))
def test_a_formula_has_its_position_after_any_text(syntax, pieces):
    text = format_note(syntax, ("Why?", "So"), ("How?", f"So {''.join(pieces)}$\\nosuch$"))
    [finding] = check_text(text, "note.md").findings
    assert get_marked_text(text, finding) == "\\nosuch"


@pytest.mark.parametrize(
    "text",
    [
        "> [!question] Sum?\n> $2+2=5$ {}\n\n> [!question] B?\n> b\n",
        "> [!question] Sum?\n> {}\n> $2+2=5$\n",
        "> [!question] A?\n> a\n\n{}\n> [!question] Sum?\n> $2+2=5$\n",
        "#flashcards\nSum?::$2+2=5$\n{}\nB?::b\n",
        "START\nBasic\nSum?\nBack: $2+2=5$\nEND\n{}\n",
    ],
)
@pytest.mark.parametrize("comment", ["<!-- flashgen {} -->", "%% flashgen: {} %%"])
def test_a_comment_applies_to_its_card(text, comment):
    assert get_rules(text.format(comment.format("ignore: wrong-value: on purpose"))) == []


def test_comment_errors():
    assert get_rules("Q: a\nA: b <!-- flashgen verfy: 1=1 -->\n") == ["unknown-key"]
    assert get_rules("Q: a\nA: b `<!-- flashgen verfy: 1=1 -->`\n") == []
    text = "> [!question] a\n> b\n\nText <!-- flashgen id: x -->\n"
    assert get_rules(text) == ["incomplete-card"]


def test_front_matter_sets_deck_and_tags(project):
    project.write("---\ndeck: A::B\ntags: [x, y]\nother: [\n---\nQ: a\nA: b\n", "cards/a.md")
    [note] = load_notes()
    assert (note.deck, note.tags) == ("A::B", ("x", "y"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.md", "# Cards\n\nQ: Why?\nA: So.\n\n```yaml\ncards:\n- id: a\n```\n"),
        ("notes.md", "Use std::vector, $1+1=3$ and ==this==.\n\n> [!question] Is it so?\n"),
        ("notes.md", "```yaml\ncards:\n- id: a\n  question: b\n  answer: c\n```\n"),
        ("lecture.md", "# Limits\n\nIntro.\n\n## Why?\n\nSo.\n\n## How?\n\nThus.\n"),
        ("usage.md", "## How do I build?\nSo.\n\n## Why?\nThus.\n"),
        ("latin.md", b"caf\xe9\n"),
        ("empty.md", ""),
        (".trash/a.md", "Q: a\nA: b\n"),
        (".obsidian/a.md", "Q: a\nA: b\n"),
    ],
)
def test_a_note_without_cards_changes_nothing(project, name, content):
    expected = project.check("- {id: a, question: b, answer: c}\n")
    project.write(content, f"cards/{name}")
    assert project.check() == expected


def test_an_incomplete_card_is_reported():
    assert get_rules("Q: a\n\nQ: b\nA: c\n") == ["unread-card"]
    assert get_rules("> [!question] a <!-- flashgen id: x -->\n") == ["incomplete-card"]


def test_cards_in_an_invalid_encoding_are_an_error(project):
    project.write(b"Q: a\nA: caf\xe9\n", "cards/a.md")
    assert [(it["rule"], it["line"]) for it in project.check()["findings"]] == [("bad-encoding", 2)]


@pytest.mark.parametrize(("old", "new"), [("a.yaml", "a.md"), ("b.md", "b.txt")])
def test_a_renamed_file_does_not_count_as_removed(project, old, new):
    project.write("cards:\n  - id: a\n    question: a\n    answer: b\n", "cards/a.yaml")
    project.write("> [!question] c\n> d\n", "cards/b.md")
    project.run("build")
    Path("cards", old).rename(f"cards/{new}")
    result = project.run("build")
    assert result.exit_code == 2
    assert "would count as removed" in result.output


@pytest.mark.parametrize("saved_text", [None, "# H\n$1+1=2$\n"])
def test_an_embed_of_the_same_note_has_the_unsaved_text(project, saved_text):
    if saved_text:
        project.write(saved_text, "a.md")
    report = check_text("> [!question] a\n> ![[#H]]\n\n# H\n$1+1=3$\n", "a.md")
    assert [finding.rule for finding in report.findings] == ["wrong-value"]


def test_changes_to_other_files_invalidate_the_cache(project):
    Path("vault/.obsidian").mkdir(parents=True)
    project.write("> [!question] a\n> ![[p.png]] ![[Other#H]]\n", "vault/sub/a.md")
    other = project.write("# H\nold\n", "vault/Other.md")
    assert [it.rule for it in Workspace("vault").check().findings] == ["missing-media"]
    project.write(PNG, "vault/images/p.png")
    assert load_notes("vault/sub")[0].answer.text.value == "![](../images/p.png) old"
    other.write_text("# H\nnewer\n")
    Path("vault/images").rename("vault/moved")
    assert load_notes("vault/sub")[0].answer.text.value == "![](../moved/p.png) newer"


def test_an_indexed_note_is_read_again_after_it_or_the_settings_change(project, monkeypatch):
    now = time.time_ns()
    monkeypatch.setattr(time, "time_ns", lambda: now + 10**10)
    path = project.write("Text\n", "vault/a.md")
    project.write("#deck\n\nb -> c\n", "vault/b.md")
    assert load_notes("vault") == load_notes("vault") == []
    path.write_text("Q: a\nA: b\n")
    assert len(load_notes("vault")) == 1
    settings = {"settings": {"flashcardTags": ["#deck"], "singleLineCardSeparator": "->"}}
    name = "vault/.obsidian/plugins/obsidian-spaced-repetition/data.json"
    project.write(json.dumps(settings), name)
    assert len(load_notes("vault")) == 2


PROSE = """\
# One

Let $x=2$. In `$1=2$` and $\\nosuch$, then $x+1=57$.

> [!question] Sum?
> $1+1=2$

# Two

Let $x=5$. Then $x+1=6$.

# Three

So $1+1=3$ <!-- flashgen ignore: wrong-value: on purpose -->
"""


def test_prose_is_checked_by_section_on_request():
    assert get_rules(PROSE) == []
    report = check_text(PROSE, "note.md", prose=True)
    assert [get_marked_text(PROSE, finding) for finding in report.findings] == ["57"]
    assert (report.summary.cards, report.summary.sections, report.summary.holds) == (1, 3, 2)


def test_prose_needs_no_cards_and_gets_no_ids(project):
    path = project.write("We have $2+2=4$.\n", "homework.md")
    result = project.run("check", "--prose", "--fix", path)
    assert (result.exit_code, result.output[:33]) == (0, "0 cards, 1 section: 1 claim holds")
    assert path.read_text() == "We have $2+2=4$.\n"


def test_prose_between_hashcards_is_checked():
    assert get_rules("So $2+2=5$.\n\nQ: a\nA: b\n", prose=True) == ["wrong-value"]


@pytest.mark.parametrize(
    "text",
    [
        "START\nCloze\nA {{c1:x}}\nEND\n",
        "C: A {{c1:x}}\n",
        "#flashcards\nA {{c1:x}}\n",
        "C: {{c1::x}} {{c2:y}} [z]\n",
    ],
)
def test_a_cloze_with_one_colon_names_the_colon(text):
    assert "lacks a colon" in check_text(text, "note.md").findings[0].message


@pytest.mark.parametrize("opener", ["```math", "```{math}\n:label: sum"])
def test_a_math_fence_in_prose_is_checked(opener):
    text = f"So\n\n{opener}\n2+2=57\n```\n\n```python\n2+2=5\n```\n"
    [finding] = check_text(text, "note.md", prose=True).findings
    assert get_marked_text(text, finding) == "57"


@pytest.mark.parametrize(
    "name", ["macros.tex", ".obsidian/plugins/obsidian-spaced-repetition/data.json"]
)
def test_damaged_settings_are_an_error_only_for_notes_with_cards(project, name):
    project.write(b"\xe9", f"cards/{name}")
    project.write("Text\n", "cards/a.md")
    assert project.check("- {id: a, question: b, answer: c}\n")["findings"] == []
    project.write("Q: a\nA: b\n", "cards/a.md")
    [finding] = project.check()["findings"]
    assert (finding["severity"], Path(name).name in finding["message"]) == ("error", True)
