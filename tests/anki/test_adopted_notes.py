"""Correcting a deck in place: export from a real collection, import, edit, build, import back."""

import json
import re
from pathlib import Path

import pytest

from tests.anki.user import extract_searches, make_png
from tests.importers.anki.packages import add_note, add_note_type, export_package

REVERSED = "Basic (and reversed card)"


@pytest.fixture(autouse=True)
def clock():
    """Use the real clock, as Anki does."""


class RoundTrip:
    def __init__(self, project, client):
        self.project, self.client, self.col = project, client, client.col

    def add_note(self, *arguments, **options):
        return add_note(self.col, *arguments, **options)

    def import_export(self, name="deck.apkg", *options, legacy=False):
        result = self.project.run("import", export_package(self.col, name, legacy), *options)
        assert result.exit_code in (0, 1), result.output
        return result

    def edit_cards(self, old, new, count=1):
        path = next(it for it in sorted(Path("cards").rglob("*.yaml")) if old in it.read_text())
        path.write_text(path.read_text().replace(old, new, count))

    def build(self, *options):
        """Build and import into Anki, which must add no note. Return the output."""
        result = self.project.run("build", *options)
        assert result.exit_code == 0, result.output
        new_count, self.updated_count = self.client.import_packages(*Path("decks").glob("*.apkg"))
        assert new_count == 0
        return result.output

    def get_rows(self):
        return self.col.db.all("select id, guid, mid, mod, tags, flds from notes order by id")

    def get_fields(self, note):
        return self.col.get_note(note.id).fields


@pytest.fixture
def trip(project, anki_user):
    return RoundTrip(project, anki_user)


@pytest.mark.parametrize(
    ("name", "legacy"), [("a.apkg", False), ("a.apkg", True), ("a.colpkg", False)]
)
def test_five_notes_end_as_five_with_one_corrected(project, trip, name, legacy):
    answer = r'<span style="color: red">\(7\cdot 8=54\)</span>&nbsp;<i>by heart</i>'
    wrong = trip.add_note("Basic", "Seven eights?", answer, tags=["Tables", "leech", "marked"])
    trip.add_note("Basic", "<div>A <font color=blue>prime</font>?</div>", "2<br><br>")
    trip.add_note(REVERSED, "Hund", "<b>dog</b>", tags=["a,b", "#x"])
    trip.add_note("Cloze", "{{c1::Paris}} is in {{c3::France::country}}", "<u>Europe</u>")
    trip.add_note("Basic (type in the answer)", r"[$]2+2[/$]", "4")
    basic = trip.col.models.by_name("Basic")
    trip.col.models.update_dict(basic | {"css": ".card { color: teal }"})
    trip.client.review()
    history, rows, types = trip.client.get_history(), trip.get_rows(), trip.col.models.all()

    assert "wrong-value" in trip.import_export(name, legacy=legacy).output
    trip.edit_cards("8=54", "8=56")
    trip.build()

    assert trip.updated_count == 1
    assert trip.get_fields(wrong) == ["Seven eights?", answer.replace("54", "56")]
    assert trip.get_rows()[1:] == rows[1:] and len(rows) == 5
    assert trip.get_rows()[0][:3] == rows[0][:3]
    assert sorted(trip.col.get_note(wrong.id).tags) == ["Tables", "leech", "marked"]
    assert trip.client.get_history() == history and len(history) == trip.col.card_count() == 7
    trip.col.models._clear_cache()
    assert trip.col.models.all() == types


def test_unedited_notes_are_never_rewritten(project, trip):
    trip.add_note("Basic", "<div>a</div><div>b </div>", "<font size=2>x_1 * y</font>")
    trip.add_note("Cloze", "{{c1,2::a}} {{c2::b}}", "")
    rows = trip.get_rows()
    trip.import_export()
    assert "nothing" in project.run("build", "--dry-run").output
    trip.build("--locked")
    trip.edit_cards("    answer:", "    verify: [1+1=2]\n    answer:")
    trip.build("--restamp")
    assert trip.get_rows() == rows


def test_undoing_an_edit_restores_the_original_html(trip):
    note = trip.add_note("Basic", "q", "<font color=red>one</font> two")
    trip.import_export()
    trip.edit_cards("one two", "'**three** two'")
    assert "replaces the styles of the field Back" in trip.build()
    assert trip.get_fields(note)[1] == "<strong>three</strong> two"
    trip.edit_cards("'**three** two'", "one two")
    trip.build()
    assert trip.get_fields(note) == note.fields


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("Hund", "Katze", {0: "<i>Katze</i>"}),
        ("dog", "cat", {1: "cat"}),
        ("bellt", "schläft", {2: "Er <font color=red>schläft</font>."}),
        ("Level: A1", "Level: B2", {3: "B2"}),
        ("\n\n      Level: A1", "", {3: ""}),
        ("bellt.", "bellt. Laut.", {2: "Er <font color=red>bellt</font>. Laut."}),
        ("Translate", "Say", {}),
        ("Level:", "Grade:", {}),
    ],
)
def test_an_edit_changes_only_its_field(trip, old, new, changed):
    template = "Translate {{Word}}", "{{Meaning}}<br>{{Example}}"
    add_note_type(trip.col, "Words", ["Word", "Meaning", "Example", "Level"], template)
    note = trip.add_note("Words", "<i>Hund</i>", "dog", "Er <font color=red>bellt</font>.", "A1")
    trip.import_export()
    trip.edit_cards(old, new)
    output = trip.build()
    assert trip.get_fields(note) == [changed.get(n, it) for n, it in enumerate(note.fields)]
    assert ("unmapped-edit" in output and f"nid:{note.id}" in output) == (not changed)


def test_the_cards_of_one_note_merge_their_edits(project, trip):
    templates = ("{{Country}}", "{{Capital}}"), ("Currency of {{Country}}?", "{{Currency}}")
    add_note_type(trip.col, "Countries", ["Country", "Capital", "Currency"], *templates)
    note = trip.add_note("Countries", "Peru", "Cusco", "peso")
    trip.col.set_deck([note.cards()[1].id], trip.col.decks.id("Top::Money"))
    trip.import_export()
    trip.edit_cards("answer: Cusco", "answer: Lima")
    trip.build()
    trip.edit_cards("answer: peso", "answer: sol")
    trip.build("cards/top/money.yaml", "-o", "decks/Top.apkg")
    assert trip.get_fields(note) == ["Peru", "Lima", "sol"]
    assert trip.col.card_count() == 2


def test_cloze_history_follows_the_hidden_text(trip):
    note = trip.add_note("Cloze", "{{c1::a}} <s>or</s> {{c2::b}} or c", "")
    trip.client.review()
    history = trip.client.get_history()
    trip.import_export()
    trip.edit_cards("{{c1::a}} ~~or~~ {{c2::b}}", "{{c2::a}} ~~or~~ {{c1::b}}")
    trip.build()
    assert trip.updated_count == 0
    trip.edit_cards("or c", "or {{c3::c}}")
    trip.edit_cards("    cloze:", "    extra: See $x$\n    cloze:")
    trip.build()
    assert trip.get_fields(note) == ["{{c1::a}} <s>or</s> {{c2::b}} or {{c3::c}}", r"See \(x\)"]
    assert trip.client.get_history() == history and trip.col.card_count() == 3


def test_tags_are_added_and_removed_one_by_one(trip):
    note = trip.add_note("Basic", "q", "a", tags=["keep", "old", "marked"])
    trip.import_export()
    trip.edit_cards("old]", "new]")
    trip.build()
    assert trip.col.get_note(note.id).tags == ["keep", "marked", "new"]


def test_media_keep_their_names_until_they_are_replaced(project, trip):
    trip.col.media.write_data("my plot.png", make_png(1))
    note = trip.add_note("Basic", "q", 'one <img src="my plot.png" width=50>')
    trip.import_export()
    trip.edit_cards("one", "two")
    trip.build()
    assert trip.get_fields(note)[1] == 'two <img src="my plot.png" width=50>'
    project.write(make_png(2), "cards/top/media/my-plot.png")
    trip.build()
    name = re.search('src="(.*?)"', trip.get_fields(note)[1])[1]
    assert Path(trip.col.media.dir(), name).read_bytes() == make_png(2)


@pytest.mark.parametrize("hidden", ['<img src="absent.png">', "<script>run()</script>"])
def test_content_that_the_card_lacks_is_never_overwritten(trip, hidden):
    note = trip.add_note("Basic", "q", f"a one {hidden}")
    trip.import_export()
    trip.edit_cards("one", "two")
    trip.build()
    trip.edit_cards("two", "**three**")
    assert "unmapped-edit" in trip.build()
    assert trip.get_fields(note)[1] == f"a two {hidden}"


@pytest.mark.parametrize("key", ["reverse: true", "extra: more", "plot: x^2", "vary: {n: 1 to 9}"])
def test_a_key_that_the_note_type_lacks_is_reported(trip, key):
    trip.add_note("Basic", "q", "a")
    rows = trip.get_rows()
    trip.import_export()
    trip.edit_cards("    answer: a", f"    answer: a\n    {key}")
    if "vary" in key:
        trip.edit_cards("answer: a", r"answer: $\val{n}$")
    assert "unmapped-edit" in trip.build()
    assert trip.get_rows() == rows and trip.col.card_count() == 1


def test_a_later_export_keeps_what_changed_in_anki(trip):
    note = trip.add_note("Basic", "q", "<font color=red>one</font>")
    trip.import_export()
    trip.edit_cards("one", "two")
    trip.build()
    assert "has changed" not in trip.import_export().output
    note.load()
    note["Front"], note.tags = "q, edited in Anki", ["mine"]
    trip.col.update_note(note)
    trip.col.db.execute("update notes set mod = mod + 5")
    assert "has changed" in trip.import_export().output
    trip.build()
    assert trip.updated_count == 0
    trip.edit_cards("two", "three")
    trip.build()
    note.load()
    assert note.fields == ["q, edited in Anki", "<font color=red>three</font>"]
    assert note.tags == ["mine"]


def test_a_field_added_in_anki_needs_only_a_new_export(trip):
    note = trip.add_note("Basic", "q", "one")
    trip.import_export()
    trip.edit_cards("one", "two")
    basic = trip.col.models.by_name("Basic")
    trip.col.models.add_field(basic, trip.col.models.new_field("Source"))
    trip.col.models.rename_field(basic, basic["flds"][1], "Answer")
    trip.col.models.update_dict(basic)
    trip.import_export()
    trip.build()
    assert trip.get_fields(note) == ["q", "two", ""]


def test_of_two_exports_the_later_is_imported(project, trip):
    note = trip.add_note("Basic", "q", "one")
    export_package(trip.col, "old.apkg")
    trip.col.db.execute("update notes set mod = mod + 5, flds = 'q\x1ftwo'")
    assert "Imported 1 new card" in trip.import_export("new.apkg", "old.apkg").output
    trip.edit_cards("two", "three")
    trip.build()
    assert trip.get_fields(note) == ["q", "three"]


def test_searches_find_the_moved_and_removed_cards(trip):
    kept = trip.add_note(REVERSED, "q", "a", deck="One")
    removed = trip.add_note("Basic", "r", "b", deck="Two")
    trip.import_export()
    Path("cards/two.yaml").unlink()
    trip.edit_cards("    reverse: true\n", "")
    trip.edit_cards("deck: One", "deck: Three")
    found = [set(trip.col.find_cards(search)) for search in extract_searches(trip.build())]
    forward, reverse = kept.card_ids()
    assert found == [{forward}, {reverse, *removed.card_ids()}]


def test_the_package_is_complete_for_another_collection(project, trip):
    trip.col.media.write_data("a b.png", make_png(1))
    trip.col.models.update_dict(trip.col.models.by_name("Cloze") | {"css": "b { color: teal }"})
    trip.add_note(REVERSED, "q", '<img src="a b.png">')
    trip.add_note("Cloze", "{{c2::x}}", "more")
    trip.import_export()
    assert project.run("build").exit_code == 0
    other = type(trip.client)(Path("other").resolve())
    assert other.import_packages(Path("decks/Top.apkg")) == (2, 0)
    sides = [{card.answer() for card in it.find_cards()} for it in (trip.client, other)]
    assert sides[0] == sides[1] and other.col.media.have("a b.png")
    assert other.col.fix_integrity()[1]
    other.col.close()


@pytest.mark.parametrize("name", ["flashgen.originals", "flashgen.lock"])
def test_a_build_without_a_stored_file_stops_until_the_next_import(project, trip, name):
    note = trip.add_note("Basic", "q", "one")
    trip.import_export()
    trip.edit_cards("one", "two")
    Path("cards", name).unlink()
    result = project.run("build")
    assert result.exit_code == 2 and "import the Anki package again" in result.output
    trip.import_export()
    trip.build()
    assert trip.get_fields(note) == ["q", "two"]


def test_the_originals_survive_windows_and_a_union_merge(project, trip):
    note = trip.add_note("Basic", "q", "one")
    trip.import_export()
    trip.edit_cards("answer: one", "answer: two\n    extra: has no field")
    path = Path("cards/flashgen.originals")
    data = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n") * 2
    path.write_bytes(data)
    trip.build()
    assert trip.get_fields(note) == ["q", "two"]
    path.write_bytes(data[:-20])
    assert "flashgen.originals:11: this line is damaged" in project.run("build").stderr


def test_dry_run_lists_the_changes_and_writes_nothing(project, trip):
    for name in ("changed", "removed"):
        trip.add_note("Basic", name, f"{name} answer", deck=name)
    trip.import_export()
    Path("cards/removed.yaml").unlink()
    trip.edit_cards("changed answer", "x\n  - question: added\n    answer: y")
    trip.edit_cards("deck: changed", "deck: Other")
    files = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    lines = re.sub(r"-\w{4}\n", "\n", project.run("build", "--dry-run").output).splitlines()
    assert lines[1:] == [
        *["Would add 1 card:", "  - added", "Would change 1 card:", "  - changed"],
        *["Would move 1 card to Other:", "  - changed", "Would remove 1 card:", "  - removed"],
    ]
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == files


def test_check_names_each_note_of_a_package_with_a_search(project, trip):
    trip.col.media.write_data("a.png", make_png(1))
    wrong = trip.add_note("Basic", '<img src="a.png">', r"\(7\cdot 8=54\)", tags=["leech"])
    trip.add_note("Basic", "q", r"\(7\cdot 8=56\)", deck="Other")
    empty = trip.add_note("Basic", "No answer", "")
    result = project.run("check", export_package(trip.col), "--output-format", "json")
    report = json.loads(result.stdout)
    found = {it["rule"]: list(trip.col.find_notes(it["card"])) for it in report["findings"]}
    assert found == {"wrong-value": [wrong.id], "skipped-note": [empty.id]}
    assert result.exit_code == 1 and report["summary"]["holds"] == 1
    assert f"nid:{wrong.id}" in project.run("check", "deck.apkg", "--fix").output
    assert [path.name for path in Path().iterdir()] == ["deck.apkg"]
