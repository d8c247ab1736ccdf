"""Edits, moves and renames, imported again into a collection that has history."""

import shutil
import time
from pathlib import Path

import pytest

from tests.anki.user import extract_searches, extract_side, make_basic_card, make_deck

TWELVE = [make_basic_card(f"n{number}") for number in range(12)]


def find_questions(anki_user, search):
    return sorted(extract_side(card.question()) for card in anki_user.find_cards(search))


def test_an_unchanged_rebuild_is_the_same_bytes_also_from_a_clone(
    project, run_build, clock, monkeypatch, tmp_path_factory
):
    run_build(make_deck(*TWELVE, {"cloze": "{{c1::a}} {{c2::b}}"}, description="Hi"))
    clone = tmp_path_factory.mktemp("clone")
    shutil.copytree("cards", clone / "cards")
    monkeypatch.chdir(clone)
    monkeypatch.setenv("FLASHGEN_HOME", str(clone / "home"))
    clock.now += 1000
    run_build(None, "--locked")
    assert (
        Path("decks/Course.apkg").read_bytes()
        == (project.directory / "decks/Course.apkg").read_bytes()
    )


def test_an_unchanged_rebuild_keeps_the_students_edit(build_and_import, anki_user, clock):
    build_and_import(make_deck(make_basic_card("a")))
    note = anki_user.find_note()
    note["Back"] = "In my words"
    anki_user.col.update_note(note)
    clock.now = time.time() + 60
    assert build_and_import().counts == (0, 0)
    assert anki_user.find_note()["Back"] == "In my words"


@pytest.mark.parametrize(
    "edit", [{"question": "sigmoid"}, {"answer": "Tell n5 more"}, {"tags": ["x"]}, {"extra": "y"}]
)
def test_one_edit_in_the_same_second_updates_one_note(build_and_import, anki_user, edit):
    build_and_import(make_deck(*TWELVE))
    anki_user.review()
    history = anki_user.get_history()
    assert build_and_import(
        make_deck(*TWELVE[:5], make_basic_card("n5", **edit), *TWELVE[6:])
    ).counts == (0, 1)
    assert anki_user.get_history() == history


def test_a_typo_fixed_in_a_card_that_had_no_id(build_and_import, anki_user):
    assert "wrote 1 id" in build_and_import("- question: The sigmod?\n  answer: An S.\n").output
    path = Path("cards/deck.yaml")
    path.write_text(path.read_text().replace("The sigmod", "The sigmoid"))
    assert build_and_import().counts == (0, 1)
    assert anki_user.find_note()["Front"] == "The sigmoid?"


def test_the_same_card_in_two_courses_is_two_notes(project, run_build, anki_user):
    for course in ("Algebra", "Biology"):
        project.write(make_deck(make_basic_card("q1"), name=course), f"{course}/cards/deck.yaml")
        run_build(None, course)
    assert anki_user.import_packages(*Path("decks").iterdir()) == (2, 0)


def test_restamp_overrides_the_students_later_edit(build_and_import, anki_user, clock):
    build_and_import(make_deck(make_basic_card("a"), make_basic_card("b")))
    note = anki_user.find_note('"Tell a"')
    note.add_tag("mine")
    anki_user.col.update_note(note)
    assert build_and_import(
        make_deck(make_basic_card("a", answer="Fixed"), make_basic_card("b"))
    ).counts == (0, 0)
    clock.now = time.time() + 60
    assert build_and_import(None, "--restamp").counts == (0, 2)
    assert anki_user.find_notes("Fixed")


START = "{{c1::red}} and {{c2::green}} and blue"


@pytest.mark.parametrize(
    ("text", "with_history", "without"),
    [
        ("{{c2::red}} and {{c1::green}} and blue", ["red", "green"], []),
        ("{{c1::pink}} {{c2::red}} and {{c3::green}}", ["red", "green"], ["pink"]),
        ("red and {{c1::green}} and blue", [None, "green"], []),
        ("red and {{c1::green}} and {{c2::blue}}", [None, "green"], ["blue"]),
        ("{{c1::red}} and green and {{c2::blue}}", ["red", None], ["blue"]),
        ("{{c1::red}} or {{c2::grey}}, not blue", ["red", "grey"], []),
        ("{{c1::red}} and {{c2::green and blue}}", ["red", "green and blue"], []),
    ],
)
def test_history_follows_what_a_cloze_hides(
    build_and_import, anki_user, text, with_history, without
):
    def find_hidden_text(search):
        cards = sorted(anki_user.find_cards(search), key=lambda card: card.ord)
        extract = anki_user.col.extract_cloze_for_typing
        return [extract(card.note()["Text"], card.ord + 1) or None for card in cards]

    build_and_import(make_deck({"id": "a", "cloze": START}))
    anki_user.review()
    output = build_and_import(make_deck({"id": "a", "cloze": text})).output
    assert (find_hidden_text("-is:new"), find_hidden_text("is:new")) == (with_history, without)
    assert [find_hidden_text(search) for search in extract_searches(output)] == [
        [None]
    ] * with_history.count(None)
    build_and_import(make_deck({"id": "a", "cloze": START}))
    assert find_hidden_text("-is:new") == ["red", "green"]


def test_renumbering_clozes_updates_nothing(build_and_import):
    build_and_import(make_deck({"id": "a", "cloze": "{{c1::a}} $x={{c2::y}}$"}))
    assert build_and_import(make_deck({"id": "a", "cloze": "{{c7::a}} $x={{c1::y}}$"})).counts == (
        0,
        0,
    )


def test_a_reverse_card_is_added_and_removed(build_and_import, anki_user):
    build_and_import(make_deck(make_basic_card("a"), make_basic_card("b", reverse=True)))
    anki_user.review()
    history = anki_user.get_history()
    output = build_and_import(
        make_deck(make_basic_card("a", reverse=True), make_basic_card("b"))
    ).output
    assert find_questions(anki_user, "is:new") == ["Tell a"]
    assert "b (reverse)" in output
    card = anki_user.find_card(*extract_searches(output))
    assert (card.note()["Front"], card.ord) == ("Ask b", 1)
    assert anki_user.get_history() == history


def test_a_card_that_becomes_a_cloze_is_a_new_note(build_and_import, anki_user):
    build_and_import(make_deck(make_basic_card("a")))
    result = build_and_import(make_deck({"id": "a", "cloze": "{{c1::Now}} a cloze"}))
    assert result.counts == (1, 0)
    assert find_questions(anki_user, *extract_searches(result.output)) == ["Ask a"]


def test_removed_cards_are_named_once_with_a_search(build_and_import, run_build, anki_user):
    special_characters = make_basic_card('a" OR *_(', question="Odd", reverse=True)
    build_and_import(make_deck(special_characters, *TWELVE))
    output = build_and_import(make_deck(*TWELVE[:1], *TWELVE[2:])).output
    assert "Removed 3 cards" in output
    assert "  - n1\n" in output
    assert find_questions(anki_user, *extract_searches(output)) == sorted(
        ["Ask n1", "Odd", 'Tell a" OR *_(']
    )
    assert "Removed" not in run_build()
    assert extract_searches(run_build(None, "--all-removed")) == extract_searches(output)


def test_a_search_for_thousands_of_cards(build_and_import, run_build, anki_user):
    build_and_import("".join(f"- {{id: n{n}, question: q, answer: a}}\n" for n in range(3000)))
    output = run_build("- {id: n7, question: q, answer: a}")
    assert len(anki_user.col.find_cards(*extract_searches(output))) == 2999


def test_a_new_card_never_inherits_the_reviews_of_a_deleted_one(build_and_import, anki_user, clock):
    build_and_import(make_deck(make_basic_card("a"), make_basic_card("b")))
    anki_user.review("Front:*b")
    anki_user.col.remove_notes([anki_user.find_note("Front:*b").id])
    clock.now += 60
    build_and_import(make_deck(make_basic_card("a"), make_basic_card("c")))
    assert not anki_user.get_history()


def test_moved_cards_are_named_by_their_new_deck(project, build_and_import, anki_user):
    build_and_import(make_deck(make_basic_card("a"), make_basic_card("b"), make_basic_card("c")))
    project.write(
        make_deck(make_basic_card("b", reverse=True), name="Other::Part"), "cards/other.yaml"
    )
    result = build_and_import(make_deck(make_basic_card("a"), make_basic_card("c"), name="COURSE"))
    assert "Moved 1 card to Other::Part" in result.output
    assert "Removed" not in result.output
    assert find_questions(anki_user, *extract_searches(result.output)) == ["Ask b"]


def test_a_sequence_of_weekly_edits(project, build_and_import, anki_user, clock):
    cards = {card["id"]: card for card in TWELVE}
    cards["gap"] = {"id": "gap", "cloze": START}
    main, second, name = "cards/deck.yaml", [], "Course"

    def import_week(expected, *arguments):
        clock.now += 600
        project.write(make_deck(*cards.values(), name=name), main)
        if second:
            project.write(make_deck(*second, name=f"{name}::Late"), "cards/late/more.yaml")
        before = anki_user.get_history()
        result = build_and_import(None, *arguments)
        assert result.counts == expected
        assert anki_user.get_history() == before
        anki_user.review("is:new")
        return result.output

    import_week((13, 0))
    own_note = anki_user.find_note('"Front:Ask n0"')
    own_note["Extra"] = "My mnemonic"
    own_note.add_tag("mine")
    anki_user.col.update_note(own_note)
    clock.now = time.time()
    import_week((0, 0))
    cards["n1"] = make_basic_card("n1", question="Corrected")
    import_week((0, 1))
    second += [cards.pop("n0"), make_basic_card("fresh")]
    assert find_questions(anki_user, *extract_searches(import_week((1, 0)))) == ["Ask n0"]
    Path(main).unlink()
    main = "cards/renamed.yml"
    assert not extract_searches(import_week((0, 0), project.directory / "cards"))
    name = "Course 2027"
    assert len(anki_user.find_cards(" OR ".join(extract_searches(import_week((0, 0)))))) == 15
    cards["gap"]["cloze"] = "{{c1::Mix}} {{c2::red}} and {{c3::green}} and blue"
    cards["n2"] = make_basic_card("n2", reverse=True)
    import_week((0, 2))
    dropped = cards.pop("n3")
    assert find_questions(anki_user, *extract_searches(import_week((0, 0)))) == ["Ask n3"]
    cards = dict(reversed([*cards.items(), ("n3", dropped)]))
    import_week((0, 0))

    assert (
        len(anki_user.find_notes()),
        len(anki_user.find_cards()),
        len(anki_user.get_history()),
    ) == (
        14,
        17,
        17,
    )
    assert anki_user.find_note("tag:mine")["Extra"] == "My mnemonic"
    assert anki_user.col.fix_integrity()[1]
