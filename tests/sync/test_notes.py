from pathlib import Path

import pytest

from tests.anki.user import make_basic_card, make_deck, make_png
from tests.importers.anki.packages import add_note

A, B = make_basic_card("a"), make_basic_card("b")


def edit_note(user, search, **fields):
    note = user.anki.find_note(search)
    for name, html in fields.items():
        note[name] = html
    user.col.update_note(note)


def test_notes_are_added_changed_moved_and_suspended(user):
    user.write_cards(A | {"tags": ["old"]}, B, {"id": "c", "cloze": "{{c1::x}} {{c2::y}}"})
    assert "Added 4 cards" in user.run_sync()
    user.assert_agreement()
    card = user.anki.find_card("Ask*a")
    user.col.tags.bulk_add([card.nid], "mine old::mine marked")
    user.col.set_user_flag_for_cards(3, [card.id])
    edited = A | {"answer": "Fixed", "tags": ["new"], "reverse": True}
    user.write_cards(edited, {"id": "c", "cloze": "{{c1::x}} y"}, name="Course::Two")
    before = user.take_snapshot()
    assert user.run_sync("--dry-run").partition("\n")[2] == (
        "Would add 1 card:\n  - a (reverse)\n"
        "Would change 2 cards:\n  - a (forward)\n  - c (cloze 1)\n"
        "Would move 2 cards to Course::Two:\n  - a (forward)\n  - c (cloze 1)\n"
        "Would remove 2 cards:\n  - c (cloze 2)\n  - b\n"
    )
    assert user.take_snapshot() == before
    assert "Suspended 2 removed cards" in user.run_sync()
    card.load()
    assert (card.note()["Back"], card.flags) == ("Fixed", 3)
    assert card.note().tags == ["marked", "mine", "new", "old::mine"]
    assert len(user.anki.find_cards("deck:Course::Two -is:suspended")) == 3
    assert len(user.anki.find_cards("is:suspended")) == 2
    user.assert_idle()
    user.write_cards(edited, B, {"id": "c", "cloze": "{{c1::x}} {{c2::y}}"}, name="Course::Two")
    user.run_sync()
    user.assert_agreement()


def test_build_and_sync_can_be_mixed(user):
    user.write_cards(A)
    user.build_and_import()
    for answer in ("Second", "Third"):  # built, and never imported
        user.write_cards(A | {"answer": answer}, B)
        user.project.run("build")
    user.run_sync()
    assert [note["Back"] for note in user.anki.find_notes("tag:none")].count("Third") == 1
    assert user.build_and_import()[0] == 0
    user.assert_agreement()


def test_a_note_of_version_0_1_0_is_rewritten_only_when_it_changes(user):
    user.write_cards(A, B)
    user.build_and_import()
    for search in ("Ask*a", "Ask*b"):
        edit_note(user, search, Spare3="")
    user.write_cards(A | {"answer": "Fixed"}, B)
    user.run_sync()
    assert user.anki.find_note("Ask*a")["Back"] == "Fixed"
    assert user.anki.find_note("Ask*b")["Spare3"] == ""
    user.write_cards(A | {"answer": "Fixed"}, B | {"answer": "Corrected"})
    user.project.run("build")
    user.run_sync()
    assert user.anki.find_note("Ask*b")["Back"] == "Corrected"


@pytest.mark.parametrize("has_state", [True, False])
def test_a_field_edited_in_anki_is_a_conflict(user, has_state):
    user.write_cards(A)
    user.run_sync() if has_state else user.build_and_import()
    edit_note(user, "", Back="Mine")
    user.write_cards(A | {"question": "New question"})
    assert "conflict: the field Back of `a` was edited in Anki" in user.run_sync()
    user.write_cards(A | {"question": "New question", "answer": "Theirs"})
    for _ in range(2):
        assert "version was not sent" in user.run_sync(exit_code=1)
    assert user.anki.find_note().fields[:2] == ["New question", "Mine"]
    assert "overwrote Back of `a`" in user.run_sync("--overwrite")
    assert user.anki.find_note()["Back"] == "Theirs"
    user.assert_idle()


def test_only_our_notes_are_deleted_and_only_on_request(user):
    user.write_cards(A, B, make_basic_card("c", reverse=True))
    user.run_sync()
    original = user.anki.find_note("Ask*b")
    copy, foreign = (
        user.col.new_note(original.note_type()),
        user.col.new_note(user.col.models.by_name("Basic")),
    )
    copy.fields, foreign.fields = original.fields, ["Ask b", "Tell b"]
    for note in (copy, foreign):
        user.col.add_note(note, user.col.decks.id("Course"))
    user.write_cards(A, make_basic_card("c"))
    user.run_sync()
    user.col.sched.unsuspend_cards(original.card_ids())
    user.assert_idle()  # a removed card that the user resumed is not suspended again
    assert "Kept the removed note `b`" in user.run_sync("--delete")
    user.answer_in_anki(original.cards()[0])
    user.col.sched.suspend_cards(original.card_ids())
    assert "Would delete 1 removed note:\n  - b\n" in user.run_sync("--delete", "--dry-run")
    assert "unchecked\nDeleted 1 removed note\nReceived 1 review" in user.run_sync("--delete")
    user.run_sync("--delete")
    remaining_cards = user.anki.find_cards("Ask*b -is:suspended")
    assert {card.nid for card in remaining_cards} == {copy.id, foreign.id}
    assert user.anki.find_card("is:suspended").ord == 1


def test_other_paths_and_drafts_are_left_alone(user):
    user.write_cards(A)
    user.project.write(make_deck(B), "cards/other.yaml")
    user.run_sync()
    assert "Up to date" in user.run_sync("cards/other.yaml", "--delete")
    user.write_cards(A | {"draft": True, "answer": "Unsure"}, make_basic_card("c", draft=True))
    assert "2 drafts" in user.run_sync("--delete")
    assert sorted(it.note()["Back"] for it in user.anki.find_cards("-is:suspended")) == [
        "Tell a",
        "Tell b",
    ]


def test_a_card_moved_in_anki_stays_until_its_deck_changes(user):
    user.write_cards(A)
    user.run_sync()
    user.col.set_deck([user.anki.find_card().id], user.col.decks.id("Mine"))
    user.assert_idle()
    user.write_cards(A, name="Other")
    user.run_sync()
    user.assert_agreement()


def test_adding_notes_keeps_their_order_and_the_users_settings(user):
    user.write_cards(A, B)
    user.run_sync()
    note_type, deck = user.anki.find_note("Ask*a").note_type(), user.col.decks.by_name("Course")
    note_type["css"] = ".card { color: red }"
    user.col.models.update_dict(note_type)
    deck["conf"] = user.col.decks.add_config_returning_id("Mine")
    user.col.decks.save(deck)
    presets, schema_time = user.col.decks.all_config(), user.col.db.scalar("select scm from col")
    user.write_cards(A, B, make_basic_card("c"))
    user.run_sync()
    assert [card.note()["Front"] for card in user.anki.find_cards()] == ["Ask a", "Ask b", "Ask c"]
    assert user.col.models.get(note_type["id"])["css"] == note_type["css"]
    assert user.col.decks.by_name("Course")["conf"] == deck["conf"]
    assert (user.col.decks.all_config(), user.col.db.scalar("select scm from col")) == (
        presets,
        schema_time,
    )


@pytest.mark.parametrize("is_sandboxed", [False, True])
def test_media_arrives_and_is_replaced(user, is_sandboxed):
    user.addon.is_sandboxed = is_sandboxed
    user.write_cards(A | {"answer": "![](plot.png)"})
    for grey in (1, 2):
        user.project.write(make_png(grey), "cards/plot.png")
        assert "Sent 1 media file" in user.run_sync()
        note = user.anki.find_note()
        (name,) = user.col.media.files_in_str(note.mid, note["Back"])
        assert Path(user.col.media.dir(), name).read_bytes() == make_png(grey)
    assert {path.suffix for path in Path(user.col.media.dir()).iterdir()} == {".png"}
    user.assert_idle()


def test_text_that_anki_normalizes_is_no_conflict(user):
    user.write_cards(
        A | {"answer": "cafe\u0301", "tags": ["Été", "a*b", "x_y"]}, name='A "b" *::c_'
    )
    user.run_sync()
    user.assert_idle()
    user.write_cards(A | {"answer": "the\u0301", "tags": ["éTÉ"]}, name='A "b" *::c_')
    user.run_sync()
    assert (user.anki.find_note()["Back"], user.anki.find_note().tags) == ("thé", ["Été"])
    user.assert_idle()


def test_a_renamed_field_is_reported(user):
    user.write_cards(A)
    user.run_sync()
    note_type = user.anki.find_note().note_type()
    user.col.models.rename_field(note_type, note_type["flds"][1], "Answer")
    user.col.models.update_dict(note_type)
    user.write_cards(A | {"answer": "Fixed"})
    assert "skipped `a`: its note type in Anki has no field `Back`" in user.run_sync(exit_code=1)
    assert user.anki.find_note()["Answer"] == "Tell a"


def test_the_request_count_does_not_depend_on_the_note_count(user):
    request_counts = []
    for note_count in (2, 250):
        user.write_cards(*(make_basic_card(f"n{index}") for index in range(note_count)))
        user.answer_in_quiz("n0")
        user.run_sync()
        user.advance_days(1)
        user.col.db.execute("update notes set mod = mod - 5")
        user.run_sync()
        user.server.bodies.clear()
        user.addon.action_names.clear()
        assert "Up to date" in user.run_sync()
        assert "cardsInfo" not in user.addon.action_names
        request_counts.append(len(user.server.bodies))
    assert request_counts[0] == request_counts[1] <= 10


def test_a_note_that_an_obsidian_plugin_keeps_is_not_added(user):
    note = add_note(user.col, "Basic", "One?", "1")
    template = "START\nBasic\n{}\nBack: {}\n<!--ID: {}-->\nEND\n\n"
    text = template.format("One?", 1, note.id) + template.format("Two?", 2, 1600000000000)
    user.project.write(text, "cards/notes.md")
    output = user.run_sync()
    assert "Added 1 card" in output
    assert "Left out 1 note that an Obsidian plugin" in output
    assert sorted(it.fields[0] for it in user.anki.find_notes()) == ["One?", "Two?"]
    user.assert_idle()
