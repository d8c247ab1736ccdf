import json
import re
import shutil
from pathlib import Path

import pytest

from flashgen.formats.protocol import get_format
from tests.formats.markdown.notes import SYNTAXES, format_note, load_ids, replace_text

COMMENT = re.compile(r" <!-- flashgen id: \S+ -->")
CARDS = [("What is the capital of Peru?", "Lima"), ("Who wrote Emma?", "Jane Austen")]


def get_counts(project, *paths):
    stats = json.loads(project.run("stats", "--output-format", "json", *paths).stdout)
    return stats["cards"], stats["new"], stats["reviews"]


def answer_new_cards(project, *paths):
    assert project.run("quiz", *paths, input=" 4" * 20).exit_code == 0


@pytest.mark.parametrize("syntax", sorted(SYNTAXES.keys() - {"hashcards"}))
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_id_is_a_comment_after_text_and_nothing_else_changes(project, syntax, encoding):
    text = format_note(syntax, *CARDS).replace("\n", "\r\n")
    path = project.write(text.encode(encoding), "cards/a.md")
    project.run("check")
    assert [*Path("cards").iterdir()] == [path]
    assert path.read_bytes() == text.encode(encoding)
    assert "wrote 2 ids" in project.run("check", "--fix").output
    edited = path.read_bytes().decode(encoding)
    assert COMMENT.sub("", edited) == text
    assert len(re.findall(f"(?:Lima|Austen){COMMENT.pattern}", edited)) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#flashcards\na\n?\n```\nb\n```\n", "#flashcards\na@\n?\n```\nb\n```\n"),
        ("> [!question] a\n> $$\n> b\n> $$\n", "> [!question] a@\n> $$\n> b\n> $$\n"),
        ("#flashcards\na\n?\nb\n\n", "#flashcards\na\n?\nb@\n\n"),
        ("#flashcards\na\n?\n|b|\n|-|\n|c|", "#flashcards\na@\n?\n|b|\n|-|\n|c|"),
        ("#flashcards\na::[[b|c]] #tag ^abc123", "#flashcards\na::[[b|c]]@ #tag ^abc123"),
        ("#flashcards\na ==b==\n", "#flashcards\na ==b==@\n"),
        ("#flashcards\n## a\n?\n```\nb\n```\n", None),
        ("#flashcards\na::b ^vec\n", "#flashcards\na::b@ ^vec\n"),
        ("#flashcards\na ==b== ^1\n", "#flashcards\na ==b==@ ^1\n"),
        ("> [!question] a\n> - b\n^c\n", "> [!question] a\n> - b@\n^c\n"),
        ("Q: a\nA: b\n", None),
        ("a #card\nb\n<!--ID: 1733520215063-->\n", None),
        ("a #card\nb\n^1733520215063\n", None),
    ],
)
def test_where_an_id_is_written(project, text, expected):
    path = project.write(text.encode(), "cards/a.md")
    assert project.run("build").exit_code == 0
    assert COMMENT.sub("@", path.read_text()) == (expected or text)
    assert project.run("build", "--locked").exit_code == 0


def test_an_ignore_comment_is_inserted(project):
    path = project.write("> [!question] a\n> $1+1=3$\n", "cards/a.md").resolve()
    source_format, data = get_format(path), path.read_bytes()
    [raw_note] = source_format.parse(data, path, path.parent).raw_notes
    path.write_bytes(source_format.insert_ignore(data, raw_note, "wrong-value", "on purpose"))
    assert project.check()["findings"] == []


@pytest.mark.parametrize("syntax", ["block", "hashcards"])
def test_a_plugin_id_that_is_added_later_does_not_replace_the_id(project, syntax):
    path = project.write(format_note(syntax, CARDS[0]), "cards/a.md")
    project.run("build")
    ids = load_ids()
    text = path.read_text().replace("END", "<!--ID: 1733520215063-->\nEND")
    path.write_text(text if syntax == "block" else f"{text}<!--ID: 1733520215063-->\n")
    assert load_ids() == ids


def test_hashcards_with_one_question_or_answer_stay_distinct(project):
    cards = [("Example", "A circle"), ("Is 7 prime?", "Yes")]
    path = project.write(format_note("hashcards", *cards), "cards/a.md")
    project.write(format_note("hashcards", ("Example", "A square")), "cards/b.md")
    answer_new_cards(project)
    assert project.run("build").exit_code == 0
    replace_text(path, "Is 7 prime?", "Do whales breathe air?")
    assert get_counts(project) == (3, 1, 2)


def test_a_new_card_does_not_take_the_id_of_one_in_another_file(project):
    project.write(format_note("hashcards", CARDS[0]), "cards/a.md")
    answer_new_cards(project)
    path = project.write(
        format_note("hashcards", ("What is the capital of Peru!", "Lima")), "cards/b.md"
    )
    answer_new_cards(project, path)
    assert len(set(load_ids().values())) == 2


@pytest.mark.parametrize("syntax", ["callout", "hashcards"])
@pytest.mark.parametrize("output", ["cards", "vault/cards", "vault"])
def test_switching_from_an_import_keeps_history(project, anki_user, syntax, output):
    path = project.write(format_note(syntax, *CARDS), "vault/sub/note.md")
    Path("vault/.obsidian").mkdir()
    project.run("import", "vault", "-o", output)
    [copy] = Path(output).rglob("*.yaml")
    answer_new_cards(project, copy)
    project.run("build", copy, "-o", "all.apkg")
    anki_user.import_packages(Path("all.apkg"))
    anki_user.review()
    history = anki_user.get_history()
    replace_text(path, "capital of", "capital city of")
    assert get_counts(project, output, "vault") == get_counts(project, "vault") == (2, 0, 2)
    assert [it["rule"] for it in project.check(None, output, "vault")["findings"]] == [
        "imported-copy"
    ]
    project.run("check", "--fix", path)
    assert "What is the capital city of Peru?" in load_ids(output, "vault")
    copy.unlink()
    assert project.run("build", "vault", "-o", "all.apkg").exit_code == 0
    assert anki_user.import_packages(Path("all.apkg")) == (0, 1)
    assert anki_user.get_history() == history
    shutil.rmtree("cards", ignore_errors=True)
    assert get_counts(project, "vault") == (2, 0, 2)


def test_a_note_with_ids_is_used_instead_of_its_imported_copy(project):
    path = project.write(format_note("callout", *CARDS), "vault/note.md")
    project.run("import", "vault")
    answer_new_cards(project, "cards")
    replace_text(path, "Who wrote", "Who did write")
    project.run("check", "--fix", "vault")
    assert "Who did write Emma?" in load_ids("cards", "vault")
    assert get_counts(project, "cards", "vault") == (2, 0, 2)


def test_history_survives_a_term_of_edits(project, anki_user):
    Path("vault/.obsidian").mkdir(parents=True)
    topics = dict(
        zip(SYNTAXES, ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "owl"], strict=True)
    )
    topics["plugin"] = "yak"

    def make_cards(topic):
        return [
            (f"Where does the {topic} live?", f"In {topic}land, mostly"),
            (f"How heavy is a grown {topic}?", f"About one {topic}-weight"),
            (f"Which sound marks a young {topic}?", f"A short {topic} call"),
        ]

    for syntax, topic in topics.items():
        text = format_note("block" if syntax == "plugin" else syntax, *make_cards(topic))
        for number in range(3 * (syntax == "plugin")):
            text = text.replace("t\nEND", f"t\n<!--ID: 173352021506{number}-->\nEND", 1)
        project.write(text, f"vault/week-1/{topic}.md")

    def build_and_import():
        result = project.run("build", "vault", "-o", "term.apkg")
        assert result.exit_code == 0, result.output
        return anki_user.import_packages(Path("term.apkg"))

    def edit_notes(old, new):
        for path in Path("vault").rglob("*.md"):
            path.write_text(path.read_text().replace(old, new))

    def cut_last_cards():
        cut_texts = {}
        for syntax, topic in topics.items():
            path = next(Path("vault").rglob(f"{topic}.md"))
            text = path.read_text()
            start = text.rindex("\n\n", 0, text.index("Which sound")) + 2
            path.write_text(text[:start])
            cut_texts[topic] = SYNTAXES.get(syntax, [""])[0] + text[start:]
        return cut_texts

    assert build_and_import() == (30, 0)
    assert project.run("quiz", "vault", "--new", "30", input=" 4" * 30).exit_code == 0
    anki_user.review()
    anki_history, original_ids = anki_user.get_history(), load_ids("vault")

    def assert_history_is_intact(updated_count, card_count=30):
        assert get_counts(project, "vault") == (card_count, 0, card_count)
        assert build_and_import() == (0, updated_count)
        assert anki_user.get_history() == anki_history

    edit_notes("Where does the", "In which country does the")
    assert_history_is_intact(10)
    edit_notes("About one", "Nobody has measured a")
    assert_history_is_intact(10)
    Path("vault/week-1").rename("vault/animals")
    edit_notes("young", "very young")
    edit_notes("A short", "A very short")
    assert_history_is_intact(10)
    cut_texts = cut_last_cards()
    assert_history_is_intact(0, 20)
    for topic, text in cut_texts.items():
        project.write(text, f"vault/revision/{topic} sounds.md")
    assert_history_is_intact(0)
    for question, note_id in load_ids("vault").items():
        original = question.replace("In which country", "Where").replace("very young", "young")
        assert note_id == original_ids[original]


def test_an_import_in_an_unknown_directory_keeps_the_history_of_unchanged_questions(project):
    project.write(format_note("callout", *CARDS), "vault/note.md")
    project.run("import", "vault", "-o", "far/away/cards")
    answer_new_cards(project, "far/away/cards")
    assert project.run("build", "vault").exit_code == 0
    assert get_counts(project, "vault") == (2, 0, 2)


@pytest.mark.parametrize("is_imported", [False, True])
def test_replacing_a_word_everywhere_does_not_change_an_id(project, is_imported):
    path = project.write(format_note("callout", *CARDS), "vault/note.md")
    if is_imported:
        project.run("import", "vault")
    answer_new_cards(project, "vault")
    path.write_text(re.sub("(?i)capital|peru|lima", "other", path.read_text()))
    assert get_counts(project, "vault") == (2, 0, 2)


@pytest.mark.parametrize(
    "text", ["> [!question] a\n> b\n\nstd::vector\n", "## Why?\nstd::move\n\n## How?\nstd::swap\n"]
)
def test_writing_ids_changes_no_cards(project, text):
    project.write(text, "cards/a.md")
    Path(".obsidian").mkdir()
    questions = [*load_ids()]
    assert "wrote" in project.run("check", "--fix").output
    assert [*load_ids()] == questions


@pytest.mark.parametrize("syntax", ["labelled", "headings"])
def test_cards_with_ids_stay_cards_when_prose_is_added(project, syntax):
    path = project.write(format_note(syntax, *CARDS), "cards/a.md")
    project.run("check", "--fix")
    ids = load_ids()
    path.write_text("Some prose.\n\n" * 30 + path.read_text())
    assert load_ids() == ids


@pytest.mark.parametrize(
    "addition", ["> [!question] a\n> b\n", "## Summary\nx\n\n## Sources\ny\n\n## Todo\nz\n"]
)
def test_heading_cards_with_ids_stay_cards_beside_other_content(project, addition):
    path = project.write(format_note("headings", *CARDS), "cards/a.md")
    project.run("check", "--fix")
    ids = load_ids()
    path.write_text(f"{path.read_text()}\n{addition}")
    assert {question: it for question, it in load_ids().items() if question != "a"} == ids


@pytest.mark.parametrize("name", ["a.md", "b.md"])
def test_a_duplicate_id_is_reported_on_the_copy(project, name):
    original = project.write(format_note("callout", CARDS[0]), "cards/b.md")
    project.run("build")
    text = original.read_text()
    project.write(text.replace("Peru", "Chile") + "\n" + text * (name == "b.md"), f"cards/{name}")
    [finding] = project.check()["findings"]
    assert (finding["rule"], Path(finding["path"]).name, finding["line"]) == (
        "duplicate-id",
        name,
        1,
    )


def test_an_import_of_a_live_vault_counts_once(project):
    project.write(format_note("callout", *CARDS), "vault/note.md")
    answer_new_cards(project, "vault")
    project.run("import", "vault")
    assert get_counts(project, "cards", "vault") == (2, 0, 2)


def test_a_hard_linked_note_is_not_replaced(project):
    path = project.write(format_note("callout", *CARDS), "cards/a.md")
    Path("other.txt").hardlink_to(path)
    project.run("build")
    assert path.samefile("other.txt")
    assert project.run("build", "--locked").exit_code == 0
