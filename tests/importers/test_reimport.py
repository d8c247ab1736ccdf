"""Importing into a collection that already has cards."""

from pathlib import Path

import pytest

from tests.importers.imported import ImportRun

THREE_CARDS = "Q: one?\nA: 1\n\nQ: two?\nA: 2\n\nQ: three?\nA: 3\n"


def take_snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_the_same_source_changes_nothing(import_source):
    import_source(THREE_CARDS)
    before = take_snapshot()
    result = import_source(THREE_CARDS)
    assert take_snapshot() == before
    assert (result.code, result.output.splitlines()[-1]) == (
        0,
        "Imported 0 new cards; 3 already there",
    )


def test_edits_moves_and_deletions_are_preserved(project, import_source):
    one, two, _ = (note.id for note in import_source(THREE_CARDS).notes)
    project.write(f"- {{id: {one}, question: uno?, answer: I}}\n", "cards/notes.yaml")
    project.write(f"- {{id: {two}, question: two?, answer: '2'}}\n", "cards/moved.yaml")
    before = take_snapshot()
    result = import_source(THREE_CARDS + "\nQ: four?\nA: 4\n", name="elsewhere/renamed.md")
    assert sorted(result.texts) == [("four?", "4"), ("two?", "2"), ("uno?", "I")]
    assert "Left out 1 card that you deleted" in result.output
    assert all(path.read_bytes() == data for path, data in before.items() if path.suffix == ".yaml")
    assert ("three?", "3") in import_source(THREE_CARDS, "--restore").texts


def test_changed_note_is_reported_and_not_duplicated(import_source):
    import_source(THREE_CARDS)
    result = import_source(THREE_CARDS.replace("A: 2", "A: zwei"))
    assert len(result.texts) == 3
    assert "notes.md:4: note: “two?” has changed since it was imported" in result.output


def test_source_id_matches_a_reworded_question(import_source):
    block = "START\nBasic\n{}\nBack: b\n{}END\n"
    import_source(block.format("First?", ""))
    import_source(block.format("First?", "<!--ID: 17-->\n"))
    assert import_source(block.format("Reworded?", "<!--ID: 17-->\n")).texts == [("First?", "b")]


def test_a_corrected_question_is_not_a_new_card(import_source):
    import_source("Q: Captial of Peru?\nA: Lima\n\nQ: Is 7 prime?\nA: Yes\n")
    result = import_source("Q: Capital of Peru?\nA: Lima\n\nQ: Is the sea salty?\nA: Yes\n")
    assert [answer for _, answer in result.texts] == ["Lima", "Yes", "Yes"]
    assert "“Capital of Peru?” has changed since it was imported" in result.output


def test_one_question_with_two_answers_is_two_cards(import_source):
    import_source("Q: Capital?\nA: Lima\n")
    result = import_source("Q: Capital?\nA: Quito\n\nQ: Capital?\nA: Lima\n")
    assert sorted(result.texts) == [("Capital?", "Lima"), ("Capital?", "Quito")]
    assert len({note.id for note in result.notes}) == 2


def test_existing_file_is_not_overwritten(project, import_source):
    mine = project.write("- {id: mine, question: q, answer: a}\n", "cards/notes.yaml")
    assert len(import_source(THREE_CARDS).texts) == 4
    assert mine.read_text() == "- {id: mine, question: q, answer: a}\n"


def test_without_the_ledger_unchanged_cards_are_still_known(import_source):
    import_source(THREE_CARDS)
    Path("cards/flashgen.imported").unlink()
    assert len(import_source(THREE_CARDS).texts) == 3


def test_output_directory_inside_the_source(project):
    project.write(THREE_CARDS, "notes.md")
    ImportRun(project, ".")
    result = ImportRun(project, ".")
    assert len(result.texts) == 3
    assert ".yaml" not in result.output


def test_a_card_with_a_mistake_is_imported_and_reported(import_source):
    result = import_source("Q: Half?\nA: $\\frac{1}{2}\n")
    assert (result.code, len(result.texts)) == (1, 1)
    assert "error[unclosed-math]" in result.output


def test_nothing_is_written_when_there_are_no_cards(import_source):
    result = import_source("Just a line.\n")
    assert result.code == 2
    assert not Path("cards").exists()


def test_unreadable_file_does_not_affect_others(project):
    project.write(THREE_CARDS, "source/good.md")
    project.write(b"not a zip", "source/bad.apkg")
    result = ImportRun(project, "source")
    assert (result.code, len(result.texts)) == (2, 3)
    assert "bad.apkg: skipped: this package is damaged" in result.output


def test_another_files_answer_to_the_same_question_is_new(import_source):
    import_source("Q: Capital?\nA: Lima\n", "--deck", "Geo", name="peru.md")
    assert (
        len(import_source("Q: Capital?\nA: Quito\n", "--deck", "Geo", name="ecuador.md").texts) == 2
    )


def test_duplicate_in_another_source_is_reported(project):
    project.write("Q: one?\nA: 1\n", "source/a.md")
    project.write(THREE_CARDS, "source/b.md")
    result = ImportRun(project, "source", "--deck", "D")
    assert len(result.texts) == 3
    assert (
        f"b.md:1: note: “one?” is left out, since the card `{result.notes[0].id}`" in result.output
    )


def test_duplicate_of_an_earlier_import_is_reported(import_source):
    import_source(THREE_CARDS)
    result = import_source("Q: four?\nA: 4\n\nQ: two?\nA: 2\n", name="other.md")
    assert "other.md:4: note: “two?” is left out" in result.output
    assert (
        "copy.md: note: all its cards are there already"
        in import_source(THREE_CARDS, name="copy.md").output
    )
    assert "note:" not in import_source(THREE_CARDS).output


def test_accents_are_the_same_however_they_are_encoded(import_source):
    import_source("Q: caf\u00e9?\nA: coffee\n")
    assert len(import_source("Q: cafe\u0301?\r\nA: coffee\r\n".encode("utf-16")).texts) == 1


@pytest.mark.parametrize("paths", [("source", "source/a.md"), ("source/a.md", ".")])
def test_a_source_is_the_same_however_it_is_named(project, paths):
    project.write(THREE_CARDS, "source/a.md")
    ImportRun(project, paths[0])
    project.write(THREE_CARDS.replace("A: 2", "A: zwei"), "source/a.md")
    result = ImportRun(project, paths[1])
    assert result.texts == [("one?", "1"), ("two?", "2"), ("three?", "3")]
    assert "“two?” has changed since it was imported" in result.output
    assert "left out" not in result.output
