"""Notes that were imported from the user's own Anki deck."""

from pathlib import Path

import pytest

from tests.anki.user import make_png
from tests.importers.anki.packages import add_note, export_package

WRONG_ANSWER = r'<span style="color: red">\(7\cdot 8=54\)</span><img src="my grid.png">'


def edit_cards(old, new):
    (path,) = Path("cards").rglob("*.yaml")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def get_note_rows(user):
    return user.col.db.all("select id, guid, mid, mod, tags, flds from notes order by guid")


@pytest.fixture
def wrong_note(user):
    """One of five reviewed notes. They are imported, and this one is corrected in its card file."""
    user.col.media.write_data("my grid.png", make_png(1))
    note = add_note(user.col, "Basic", "Seven eights?", WRONG_ANSWER, tags=["Tables", "old"])
    add_note(user.col, "Basic", "<div>A <font color=blue>prime</font>?</div>", "2<br><br>")
    add_note(user.col, "Basic (and reversed card)", "Hund", "<b>dog</b>")
    add_note(user.col, "Cloze", "{{c1::Paris}} is in {{c3::France}}", "<u>Europe</u>")
    add_note(user.col, "Basic (type in the answer)", "Two twos?", "4")
    user.anki.review()
    user.col.db.execute("update notes set mod = mod - 60")
    user.project.run("import", export_package(user.col, "deck.apkg", False))
    edit_cards("8=54", "8=56")
    return note


def test_five_notes_end_as_five_with_one_corrected(user, wrong_note):
    user.col.tags.remove("old")
    user.col.tags.bulk_add([wrong_note.id], "later")
    history, rows = user.anki.get_history(), get_note_rows(user)
    assert user.run_sync().splitlines()[1:-1] == ["Changed 1 card"]
    wrong_note.load()
    assert wrong_note["Back"] == WRONG_ANSWER.replace("54", "56")
    assert wrong_note.tags == ["later", "Tables"]
    assert sum(old != new for old, new in zip(rows, get_note_rows(user), strict=True)) == 1
    assert user.anki.get_history() == history
    user.assert_idle()
    assert user.build_and_import() == (0, 0)


def test_reviews_and_later_edits_reach_the_original(user, wrong_note):
    user.build_and_import()
    edit_cards("8=56", "8=28+28")
    (card_id,) = (
        it.split(": ")[1]
        for it in next(Path("cards").rglob("*.yaml")).read_text().splitlines()
        if "id: seven" in it
    )
    user.answer_in_quiz(card_id, 1)
    user.answer_in_anki("Hund card:2")
    assert "Sent 1 review to Anki\nReceived 1 review" in user.run_sync()
    assert user.anki.find_card("28+28 is:due").nid == wrong_note.id
    user.assert_idle()


def test_an_edit_in_anki_since_the_export_is_a_conflict(user, wrong_note):
    wrong_note["Back"] = "Mine"
    user.col.update_note(wrong_note)
    assert "version was not sent" in user.run_sync(exit_code=1)
    wrong_note["Front"] = "My question"
    user.col.update_note(wrong_note)
    assert user.anki.find_note("Mine").id == wrong_note.id
    user.run_sync("--overwrite")
    assert user.anki.find_note("*8=56*")["Front"] == "My question"


@pytest.mark.parametrize("is_sandboxed", [False, True])
def test_a_note_with_another_id_is_found_by_its_guid_or_reported(user, wrong_note, is_sandboxed):
    user.col.db.execute("update notes set id = id - 1000000")
    user.col.db.execute("update cards set nid = nid - 1000000")
    user.addon.is_sandboxed = is_sandboxed
    output = user.run_sync(exit_code=int(is_sandboxed))
    assert output.count("skipped") == (5 if is_sandboxed else 0)
    assert (user.col.note_count(), len(user.anki.find_notes("*8=56*"))) == (5, not is_sandboxed)


def test_an_empty_collection_gets_the_notes_and_their_history(user, wrong_note):
    user.col.remove_notes(user.col.find_notes(""))
    user.col.db.execute("delete from revlog")
    Path(user.col.media.dir(), "my grid.png").unlink()
    assert "Sent 7 reviews" in user.run_sync()
    assert (user.col.note_count(), len(user.anki.find_cards("is:review -is:due"))) == (5, 7)
    assert Path(user.col.media.dir(), "my grid.png").read_bytes() == make_png(1)
    user.assert_idle()


def test_a_removed_note_is_suspended_then_deleted(user, wrong_note):
    (path,) = Path("cards").rglob("*.yaml")
    head, *entries = path.read_text().split("\n  - ")
    path.write_text("\n  - ".join([head, *(it for it in entries if "Hund" not in it)]))
    assert "Suspended 2 removed cards" in user.run_sync()
    assert len(user.anki.find_cards("Hund is:suspended")) == 2
    assert "Deleted 1 removed note" in user.run_sync("--delete")
    assert user.col.note_count() == 4
    user.assert_idle()


def test_a_card_resumed_in_anki_since_the_export_stays_resumed(user):
    card_ids = [add_note(user.col, "Basic", text, "x").card_ids()[0] for text in ("a", "b")]
    user.col.sched.suspend_cards(card_ids)
    user.advance_days(1)
    user.project.run("import", export_package(user.col, "deck.apkg", False))
    user.col.sched.unsuspend_cards(card_ids[:1])
    user.run_sync()
    assert user.anki.find_card("is:suspended").id == card_ids[1]
    assert [card[3] for card in user.get_quiz_cards().values()] == [False, True]
