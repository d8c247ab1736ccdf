"""What can never change after a release, and varied cards."""

import re

from flashgen.anki.note_types import MODIFIED, build_note_types
from flashgen.core.hashing import compute_digest
from tests.anki.user import WAV, make_basic_card, make_deck

LAST = ["Key", "Spare1", "Spare2", "Spare3"]


def test_note_types_and_guids_are_frozen(build_and_import, anki_user):
    """If this fails, no subscriber's notes would ever update again. Undo the change."""
    build_and_import(make_deck(make_basic_card("a"), {"id": "b", "cloze": "{{c1::x}}"}))
    pinned = []
    for note in anki_user.find_notes():
        kind = note.note_type()
        parts = [(part["name"], part["id"] - kind["id"] * 100) for part in kind["tmpls"]]
        assert [field["id"] - kind["id"] * 100 for field in kind["flds"]] == [
            *range(len(note.fields))
        ]
        assert note["Key"] == note.guid
        assert not anki_user.find_notes(note.guid)
        pinned.append((note.guid, kind["id"], kind["name"], note.keys(), parts))
    assert pinned == [
        (
            "e0f6315a43d313abb", 1735209417001, "flashgen basic",
            ["Front", "Back", "Extra", "Variants", "Reverse", *LAST],
            [("Forward", 50), ("Reverse", 51)],
        ),
        (
            "bd18f525ee73e714c", 1735209417002, "flashgen cloze",
            ["Text", "Extra", "Variants", *LAST],
            [("Cloze", 50)],
        ),
    ]  # fmt: skip


def test_the_modification_time_of_note_types_changes_with_their_templates():
    """After changing a template or the CSS, set MODIFIED to the present and update both here."""
    texts = [
        text
        for kind in build_note_types()
        for template in kind.templates
        for text in (kind.css, template["qfmt"], template["afmt"])
    ]
    assert (MODIFIED, compute_digest(*texts)[:12]) == (1_767_225_600, "5f974cb5d625")


def test_the_students_own_styling_survives(build_and_import, anki_user):
    build_and_import(make_deck(make_basic_card("a")))
    kind = anki_user.find_note().note_type()
    kind["css"] = ".card { color: teal }"
    kind["flds"][0]["name"] = "Question"
    anki_user.col.models.update_dict(kind)
    assert build_and_import(make_deck(make_basic_card("a", answer="Fixed"))).counts == (0, 1)
    assert anki_user.col.db.scalar("select count() from notetypes where name like 'flashgen%'") == 1
    assert "teal" in anki_user.find_card().question()


DRILL = make_basic_card(
    "drill",
    vary={"n": "1 to 900"},
    question=r"Double $\val{n}$. [sound:a.wav]",
    answer=r"$\val{2n}$",
    extra="Add it to itself.",
)


def extract_variants(field):
    return re.findall(r'<div data-variant="\d+"( hidden)?>[^\d<]*(\d+)', field)


def test_a_varied_card_is_one_note_with_twenty_variants(project, build_and_import, anki_user):
    project.write(WAV, "cards/a.wav")
    build_and_import(make_deck(DRILL))
    note = anki_user.find_note()
    fronts, backs = extract_variants(note["Front"]), extract_variants(note["Back"])
    assert [find_hidden_text for find_hidden_text, _ in fronts] == ["", *[" hidden"] * 19]
    assert [2 * int(n) for _, n in fronts] == [int(n) for _, n in backs]
    assert (note["Variants"], note["Extra"]) == ("20", "Add it to itself.")
    assert len(anki_user.find_card().question_av_tags()) == 1
    assert build_and_import(make_deck(make_basic_card("first"), DRILL)).counts == (1, 0)


def test_a_sound_in_a_varied_cloze_plays_only_on_the_back(project, build_and_import, anki_user):
    project.write(WAV, "cards/a.wav")
    build_and_import(
        make_deck(
            {"id": "c", "vary": {"n": "1 to 9"}, "cloze": r"$\val{n}$ {{c1::a [sound:a.wav]}}"}
        )
    )
    card = anki_user.find_card()
    assert (len(card.question_av_tags()), len(card.answer_av_tags())) == (0, 1)


def test_a_varied_cloze_and_a_plain_card(build_and_import, anki_user):
    cloze = {
        "id": "c",
        "vary": {"n": "1 to 900"},
        "cloze": r"Twice $\val{n}$ is {{c1::$\val{2n}$}}",
    }
    build_and_import(make_deck(cloze, make_basic_card("plain")))
    varied, plain = anki_user.find_cards()
    assert varied.question().count("[...]") == 20
    assert "<script>" in varied.answer()
    assert "<script>" not in plain.answer()
