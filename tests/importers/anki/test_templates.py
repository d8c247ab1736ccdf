import re

import pytest

from tests.importers.anki.packages import add_note, add_note_type, export_package
from tests.importers.imported import ImportRun

READING = "日本[にほん]の 本[ほん]"


def import_note(project, collection, front, back, *fields):
    """Return the imported texts, and the text of the question that Anki renders."""
    add_note_type(collection, "Custom", ["Word", "Meaning", "Other"], (front, back))
    (card,) = add_note(collection, "Custom", *fields, tags=["noun"]).cards()
    (texts,) = ImportRun(project, export_package(collection)).texts
    return texts, re.sub("<[^>]*>", "", card.render_output().question_text).strip()


@pytest.mark.parametrize(
    ("front", "word", "other"),
    [
        ("{{#Other}}{{Other}}{{/Other}}{{^Other}}{{Word}}{{/Other}}", "cat", "<br>"),
        ("{{^Other}}{{Word}}{{/Other}}", "cat", " <DIV><br /></div>\n"),
        ("{{#Other}}Plural of {{/Other}}{{Word}}", "cat", "<div></div>"),
        ("{{#Other}}Plural of {{/Other}}{{Word}}", "cat", "y"),
        ("{{=<% %>=}}\n<%Word%>", "cat", ""),
        (" {{=<% %>=}}<%^Other%>Say <% text:Word %><%/Other%>", "<b>cat</b>", ""),
        ("{{#Tags}}{{Tags}} in {{Subdeck}}: {{Word}}{{/Tags}}", "cat", ""),
        ("{{kanji:Word}}", READING, ""),
        ("{{kana:Word}}", READING, ""),
        ("Read {{kanji:text:Word}}", "<b>日本</b>[にほん]&nbsp;語[ご]", ""),
    ],
)
def test_the_question_is_the_one_that_anki_renders(project, collection, front, word, other):
    texts, expected = import_note(project, collection, front, "{{Meaning}}", word, "A", other)
    assert texts[:2] == (expected, "A")


@pytest.mark.parametrize(
    "front",
    [
        "{{tts en_US:Word}}",
        "{{tts ja_JP voices=A,B speed=0.8:Word}}",
        "[anki:tts lang=en_US]{{Word}}[/anki:tts]",
        "{{hint:Word}}",
        "{{Word}}{{tts en_US:Other}}",
    ],
)
def test_a_spoken_field_is_the_question_if_no_field_is_visible(project, collection, front):
    back = "{{Word}}<hr id=answer>{{Meaning}}"
    texts, _ = import_note(project, collection, front, back, "cat", "A", "B")
    assert texts == ("cat", "A", "Other: B")


@pytest.mark.parametrize(
    ("back", "expected"),
    [
        ("{{furigana:Word}}", ("日本(にほん)の本(ほん)", "Meaning: A")),
        ("{{furigana:Word}}<br>{{Meaning}}", ("A", f"Word: {READING}")),
    ],
)
def test_a_reading_that_the_front_hides_is_on_the_back(project, collection, back, expected):
    texts, _ = import_note(project, collection, "{{kanji:Word}}", back, READING, "A")
    assert texts == ("日本の本", *expected)


def test_a_field_that_is_also_used_in_a_link_keeps_its_markup(project, collection):
    front = '<a href="https://a.example/{{text:Word}}">{{Word}}</a>'
    texts, _ = import_note(project, collection, front, "{{Meaning}}", "<b>cat</b>", "A")
    assert texts == ("**cat**", "A")


def test_a_filter_keeps_cloze_delimiters(project, collection):
    note_type = collection.models.by_name("Cloze")
    note_type["tmpls"][0]["qfmt"] = "{{kana:cloze:Text}}"
    collection.models.save(note_type)
    add_note(collection, "Cloze", "{{c1::日本[にほん]}}の 本[ほん]")
    (texts,) = ImportRun(project, export_package(collection)).texts
    assert texts[0] == "{{c1::にほん}}のほん"
