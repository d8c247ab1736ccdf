import json
import shutil
import sqlite3
import time
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from anki.collection import ImportAnkiPackageRequest

from flashgen.core import limits
from flashgen.render.html import render_html
from flashgen.study.days import get_study_day
from flashgen.study.log import Event, EventKind
from flashgen.study.store import History
from flashgen.workspace.lock import read_lock
from tests.importers.anki.packages import (
    add_note,
    add_note_type,
    answer_card,
    export_package,
    replace_entries,
)
from tests.importers.imported import PNG, ImportRun, get_texts, load_notes


@pytest.mark.parametrize("legacy", [False, True])
@pytest.mark.parametrize("name", ["deck.apkg", "all.colpkg"])
def test_the_stock_note_types(project, collection, name, legacy):
    collection.media.write_data("a dot.png", PNG)
    add_note(collection, "Basic", 'See <img src="a dot.png">', r"\(a&lt;b\)", tags=["x::y"])
    add_note(collection, "Basic (and reversed card)", "Hund", "dog")
    add_note(collection, "Basic (optional reversed card)", "one", "way")
    add_note(collection, "Basic (optional reversed card)", "two", "ways", "y")
    add_note(collection, "Basic (type in the answer)", "Type", "it")
    add_note(collection, "Cloze", "{{c1::A::hint}} and {{c1,3::B}}", "More", deck="Top::Zoo")
    result = ImportRun(project, export_package(collection, name, legacy))
    assert result.texts == [
        ("See ![](media/a-dot.png)", "$a<b$"),
        ("Hund", "dog"),
        ("one", "way"),
        ("two", "ways"),
        ("Type", "it"),
        ("{{c1::A::hint}} and {{c1::{{c3::B}}}}", "More"),
    ]
    assert [note.reverse for note in result.notes] == [False, True, False, True, False, False]
    assert result.decks == ["Top::Sub"] * 5 + ["Top::Zoo"]
    assert result.tags[0] == {"x::y"}
    assert Path("cards/top/media/a-dot.png").read_bytes() == PNG
    assert "its package updates the note in Anki" in result.output
    assert result.code == 0


def test_other_note_types_by_their_fields(project, collection):
    back = "{{FrontSide}}<hr id=answer>"
    add_note_type(
        collection,
        "Geo",
        ["Rank", "Country", "Capital", "Motto"],
        ("<div>{{Country}}</div><script>var a</script>", back + "{{Capital}} {{Motto}}"),
        ("{{#Motto}}Whose motto is {{Motto}}?{{/Motto}}", back + "{{Country}}"),
    )
    add_note(collection, "Geo", "7", "Peru", "Lima", "Firme")
    assert ImportRun(project, export_package(collection)).texts == [
        ("Peru", "Lima", "Rank: 7\n\nMotto: Firme"),
        ("Whose motto is Firme?", "Peru", "Rank: 7\n\nCapital: Lima"),
    ]


def test_the_quiz_continues_where_anki_stopped(project, collection):
    _, known = add_note(collection, "Basic (and reversed card)", "a", "b").cards()
    learning, suspended, forgotten = add_note(
        collection, "Cloze", "{{c2::x}} {{c5::y}} {{c6::z}}"
    ).cards()
    answer_card(collection, known, 4)
    collection.sched.set_due_date([known.id], "9")
    answer_card(collection, learning, 3)
    collection.sched.suspend_cards([suspended.id])
    answer_card(collection, forgotten, 4)
    time.sleep(0.002)
    collection.sched.schedule_cards_as_new([forgotten.id])
    result = ImportRun(project, export_package(collection))
    basic, cloze = (read_lock(Path("cards"))[note.id].key for note in result.notes)
    history, today = History(), get_study_day(int(time.time() * 1000))
    assert history.get_state(f"{basic}/b1").due == 0
    assert history.get_state(f"{basic}/b2").due == today + 9
    # Anki schedules a step that ends after the day's rollover by its day, with no time.
    step_end_ms = learning.due * 1000 if learning.queue == 1 else 0
    state = history.get_state(f"{cloze}/c2")
    assert (state.step, state.step_end_ms) == (1, step_end_ms)
    assert history.get_state(f"{cloze}/c5").is_suspended
    assert history.get_state(f"{cloze}/c6").due == 0
    assert "Added 3 reviews" in result.output

    assert "Added" not in ImportRun(project, "deck.apkg").output
    answer_card(collection, learning, 1)
    assert "Added 1 review " in ImportRun(project, export_package(collection)).output
    events = History().get_events(f"{cloze}/c2")
    assert [event.grade for event in events if event.kind == EventKind.ANSWER] == [3, 1]


def test_a_suspension_follows_anki_unless_the_quiz_made_it(project, collection):
    cards = add_note(collection, "Cloze", "{{c1::x}} {{c2::y}} {{c3::z}}").cards()
    answer_card(collection, cards[0], 4)

    def change_and_export(name, change, seconds):
        change([card.id for card in cards])
        collection.db.execute("update cards set mod = mod + ?", seconds)
        return export_package(collection, name)

    def import_suspensions(package):
        ImportRun(project, package)
        return [History().get_state(name).is_suspended for name in names]

    first = change_and_export("1.apkg", collection.sched.suspend_cards, -60)
    (note,) = ImportRun(project, first).notes
    key = read_lock(Path("cards"))[note.id].key
    names = [f"{key}/c{number}" for number in (1, 2, 3)]
    assert import_suspensions(first) == [True, True, True]
    for kind in (EventKind.RESUME, EventKind.SUSPEND):
        now = int(time.time() * 1000)
        History().record_event(Event(names[2], now, kind, get_study_day(now)))
    second = change_and_export("2.apkg", collection.sched.unsuspend_cards, 60)
    assert import_suspensions(second) == [False, False, True]
    assert import_suspensions(first) == [False, False, True]
    assert import_suspensions(change_and_export("3.apkg", collection.sched.suspend_cards, 120)) == [
        True,
        True,
        True,
    ]


def test_a_card_in_a_filtered_deck_gets_its_original_deck(project, collection):
    add_note(collection, "Basic", "a", "b")
    deck = collection.sched.get_or_create_filtered_deck(0)
    deck.name = "Cram"
    del deck.config.search_terms[1:]
    deck.config.search_terms[0].search = "deck:Top"
    collection.sched.add_or_update_filtered_deck(deck)
    assert ImportRun(project, export_package(collection, "all.colpkg")).decks == ["Top::Sub"]


def test_names_in_a_package_never_leave_the_target_directory(project, collection):
    add_note(collection, "Basic", '<img src="../../up.png">', "b", deck="..::../..::CON")
    name = export_package(collection, legacy=True)
    replace_entries(name, media=json.dumps({"0": "../../up.png"}), **{"0": PNG})
    before = set(Path().iterdir())
    result = ImportRun(project, name)
    assert set(Path().iterdir()) - before == {Path("cards")}
    assert [
        file.path.is_relative_to(Path.cwd() / "cards") for file in result.notes[0].media.values()
    ] == [True]


def test_a_package_cannot_expand_without_bound(project, collection, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PACKAGE_BYTES", 2**20)
    name = export_package(collection, legacy=True)
    replace_entries(name, **{"collection.anki21": bytes(2**24)})
    result = ImportRun(project, name)
    assert result.code == 2
    assert "expands past the limit" in result.output


def test_a_view_in_place_of_a_table_is_refused(project, collection):
    name = export_package(collection, legacy=True)
    database = sqlite3.connect(ZipFile(name).extract("collection.anki21"))
    database.executescript(
        "drop table notes; create view notes(id, guid, mid, tags, flds) as select 1, 2, 3, 4, 5"
    )
    database.close()
    replace_entries(name, **{"collection.anki21": Path("collection.anki21").read_bytes()})
    assert "this package is damaged" in ImportRun(project, name).output


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"collection.anki21b": b"junk"}, "damaged"),
        ({"meta": b"\x08\x09"}, "newer format"),
        ({"meta": b"\x08"}, "damaged"),
    ],
)
def test_a_bad_package_gets_a_clear_error(project, collection, entries, message):
    replace_entries(export_package(collection), **entries)
    result = ImportRun(project, "deck.apkg")
    assert result.code == 2
    assert message in result.output
    assert not Path("cards").exists()


OWN_DECK = r"""
    deck: Mine::Round trip
    tags: [t]
    cards:
      - question: What is **bold**, *slanted*, `a < b` and $x_1 < \{y\}$, for \$x^2\$?
        answer: |
          A wrapped
          line, and a broken\
          one:
          $$a \& b$$

          - first $a*b$
          - second
            - inner

          | a | b |
          | --- | --: |
          | $|x|$ | 2 |

          > quoted

          ```
          code  here
          ```
        extra: See [this](https://a.example/) & H<sub>2</sub>O.
        reverse: true
      - cloze: |
          The {{c1::half::hint}} is $\frac{a^{2}}{b}={{c2::\frac{c}{d^{2}}}}$
          or {{c3::$e^{x^{2}}$}}.
    """


def test_building_and_importing_gives_the_same_cards(project, collection):
    project.write(OWN_DECK, "mine/deck.yaml")
    assert project.run("build", "mine", "-o", "first.apkg").exit_code == 0
    result = ImportRun(project, "first.apkg")
    originals = load_notes("mine")
    assert result.texts == [get_texts(note) for note in originals]
    for note, original in zip(result.notes, originals, strict=True):
        assert (note.deck, note.tags, note.reverse) == (original.deck, ("t",), original.reverse)

    assert project.run("build", "-o", "second.apkg").exit_code == 0
    for name in ("first.apkg", "second.apkg"):
        collection.import_anki_package(
            ImportAnkiPackageRequest(package_path=str(Path(name).resolve()))
        )
    assert collection.note_count() == 2
    assert "2 already there" in project.run("import", "first.apkg", "-o", "mine").output


def test_two_exports_of_one_deck_give_its_cards_once(project, collection):
    (card,) = add_note(collection, "Basic", "a", "b").cards()
    export_package(collection, "old.apkg", legacy=True)
    answer_card(collection, card, 3)
    result = ImportRun(
        project, "old.apkg", export_package(collection), export_package(collection, "all.colpkg")
    )
    assert result.texts == [("a", "b")]
    assert "Added 1 review " in result.output


def test_the_shipped_plain_cards_round_trip(project):
    def render_note(note):
        htmls = (render_html(field.parts, note.media) for field in note.shown)
        sides = (html.replace(" \\)", "\\)") for html in htmls)  # a macro may leave a space
        return note.deck, sorted(note.tags), note.reverse, note.is_cloze, *sides

    shutil.copytree(Path(__file__).parents[3] / "cards", "shipped")
    assert project.run("build", "shipped", "-o", "shipped.apkg").exit_code == 0
    back = [render_note(note) for note in ImportRun(project, "shipped.apkg").notes]
    plain = [render_note(note) for note in load_notes("shipped") if not (note.vary or note.plot)]
    assert plain
    assert [card for card in plain if card not in back] == []


def test_a_plot_is_imported_as_an_image(project):
    project.write("- {question: Sketch it., answer: So., plot: 'y = x^2'}\n", "mine/deck.yaml")
    assert project.run("build", "mine", "-o", "mine.apkg").exit_code == 0
    result = ImportRun(project, "mine.apkg")
    assert result.texts == [("Sketch it.", "So.\n\n![A plot](media/inline-image.svg)")]
    picture = ElementTree.parse("cards/media/inline-image.svg")
    assert picture.findall(".//{http://www.w3.org/2000/svg}path")
    assert "has its plot as an image" in result.output


def test_a_varied_note_is_imported_as_its_first_variant(project):
    deck = r"""
        - vary: {a: 2..4}
          cloze: $\val{a}+1={{c1::\val{a+1}}}$
          plot: y = a x
        """
    project.write(deck, "mine/deck.yaml")
    assert project.run("build", "mine", "-o", "mine.apkg").exit_code == 0
    result = ImportRun(project, "mine.apkg")
    ((text, plot),) = result.texts
    assert text in [f"${a}+1={{{{c1::{a + 1}}}}}$" for a in (2, 3, 4)]
    assert plot == "![A plot](media/inline-image.svg)"
    assert f"“{text}”, has 3 versions of its numbers" in result.output


def test_a_drawing_is_kept_and_a_frame_is_reported(project, collection):
    drawing = '<svg viewBox="0 0 1 1"><svg><text>1&nbsp;m</text></svg><g/></svg>'
    add_note(collection, "Basic", f"a {drawing}", 'b<iframe src="v"></iframe>')
    result = ImportRun(project, export_package(collection))
    assert result.texts == [("a ![](media/inline-image.svg)", "b")]
    assert len(ElementTree.parse("cards/top/media/inline-image.svg").getroot()) == 2
    assert "lost its `<iframe>`" in result.output


@pytest.mark.parametrize("ordinal", [-9, -1, 9])
def test_a_card_of_no_template_is_skipped(project, collection, ordinal):
    add_note(collection, "Basic", "a", "b")
    collection.db.execute("update cards set ord = ?", ordinal)
    add_note(collection, "Basic", "c", "d")
    result = ImportRun(project, export_package(collection, "all.colpkg"))
    assert result.texts == [("c", "d")]
    assert "1 skipped" in result.output


def test_a_note_with_an_invalid_byte_is_skipped(project, collection):
    note = add_note(collection, "Basic", "a", "b")
    add_note(collection, "Basic", "c", "d")
    name = export_package(collection, legacy=True)
    database = sqlite3.connect(ZipFile(name).extract("collection.anki21"))
    database.execute("update notes set flds = cast(x'e91f62' as text) where id = ?", [note.id])
    database.commit()
    database.close()
    replace_entries(name, **{"collection.anki21": Path("collection.anki21").read_bytes()})
    result = ImportRun(project, name)
    assert result.texts == [("c", "d")]
    assert f"note nid:{note.id} is not valid UTF-8" in result.output


def test_a_varied_note_is_matched_in_its_own_collection_only(project, collection):
    project.write(r"- {id: a, vary: {n: 2..9}, front: '$\val{n}+1$?', back: '$\val{n+1}$'}")
    project.run("build", "-o", "built.apkg")
    request = ImportAnkiPackageRequest(package_path=str(Path("built.apkg").resolve()))
    collection.import_anki_package(request)
    answer_card(collection, collection.get_card(collection.find_cards("")[0]), 4)
    assert [note.id for note in ImportRun(project, export_package(collection)).notes] == ["a"]
    key = read_lock(Path("cards"))["a"].key
    assert History().get_state(f"{key}/b1").review_count == 1
    project.run("import", "deck.apkg", "-o", "other")
    assert [record.key == key for record in read_lock(Path("other")).values()] == [False]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", r"- {vary: {n: 2..9}, front: '$\val{n}$?', back: '$\val{n+1}$', reverse: true}"),
        ("a.md", "> [!question]- q?\n> a\n"),
    ],
)
def test_a_built_package_adds_no_card_to_its_collection(project, name, text):
    project.write(text, f"cards/{name}")
    project.run("build", "-o", "built.apkg")
    assert "Imported 0 new cards; 1 already there\n" in project.run("import", "built.apkg").output
