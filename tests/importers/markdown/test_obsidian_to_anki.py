import json

import pytest

from flashgen.formats.markdown import anki_styles


def write_plugin_settings(project, fields=None, **settings):
    path = "source/.obsidian/plugins/obsidian-to-anki-plugin/data.json"
    project.write(json.dumps({"settings": settings, "fields_dict": fields or {}}), path)


def test_blocks(import_source):
    result = import_source(r"""
        TARGET DECK
        Physics::Waves
        FILE TAGS: term-1 waves

        FROZEN - Basic (and reversed card):
        Back: (SI)

        START
        Basic
        Front: What ends a program?
        Back:
        ```basic
        END
        Back: 10
        ```
        Tags: code old
        <!--ID: 1700000000001-->
        END

        START
        Basic (and reversed card)
        Frequency
        Back: hertz
        END

        START
        Cloze
        {2:Speed} is {c1|$\frac{d}{t}$}, and $\{x\}$ a {set}.
        Back Extra: By definition.
        END

        Inline: STARTI [Basic] Period? Back: $1/f$ Tags: short <!--ID: 17--> ENDI

        START
        Basic
        Never closed
        """)
    assert result.texts == [
        ("What ends a program?", "```basic\nEND\nBack: 10\n```"),
        ("Frequency", "hertz\\\n(SI)"),
        (r"{{c2::Speed}} is {{c1::$\frac{d}{t}$}}, and $\{x\}$ a {{c1::set}}.", "By definition."),
        ("Period?", "$1/f$"),
    ]
    assert [note.reverse for note in result.notes] == [False, True, False, False]
    assert set(result.decks) == {"Physics::Waves"}
    assert result.tags[0] == {"term-1", "waves", "code", "old"}
    assert result.skipped == {34: "this `START` has no `END`"}


@pytest.mark.parametrize(
    ("begin", "end"),
    [("%%CARD", "DONE%%"), ("BEGIN_NOTE", "END_NOTE"), ("<!--anki", "end-->"), ("Start", "End")],
)
def test_a_vaults_markers_are_recognised_without_its_settings(import_source, begin, end):
    block = "{0}\nBasic\nQ{2}?\nBack: A{2}\nNote: x\n<!--ID: 170{2}-->\n{1}\n\n---\n\n"
    result = import_source("# TODO\n\n" + "".join(block.format(begin, end, n) for n in (1, 2)))
    assert result.texts == [("Q1?", "A1", "x"), ("Q2?", "A2", "x")]


def test_markers_and_fields_from_the_vaults_settings(project, import_source):
    syntax = {"Begin Note": "((", "End Note": "))", "Target Deck Line": "Stapel"}
    write_plugin_settings(project, {"Wort": ["Wort", "Sinn", "Satz"]}, Syntax=syntax)
    result = import_source(
        "Stapel: Deutsch\n\n((\nWort\nHund\nSatz: Er bellt.\nSinn: dog\nz.B.: Rex\n))\n"
    )
    assert result.texts == [("Hund", "dog\\\nz.B.: Rex", "Satz: Er bellt.")]
    assert result.decks == ["Deutsch"]


def test_fields_of_an_unknown_note_type_are_the_labels_that_recur(import_source):
    block = "START\nVokabel\nWort: {}\nBedeutung: {}\nEND\n"
    result = import_source(block.format("Hund", "dog") + block.format("Katze", "cat"))
    assert result.texts == [("Hund", "dog"), ("Katze", "cat")]


@pytest.mark.parametrize(
    ("card", "expected"),
    [
        ("Why?::So.", ("Why?", "So.")),
        ("## Why?\n\nSo.", ("Why?", "So.")),
        ("Q: Why?\n\nA: So.", ("Why?", "So.")),
        ("Why? #my/mark\nSo.", ("Why?", "So.")),
        ("Why? #flashcard\n\nSo.", ("Why?", "So.")),
        ("Q: Why?\nA: So.\n\nAnd so.", ("Why?", "So.\n\nAnd so.")),
        ("Why?\n---\nSo.", ("Why?", "So.")),
        ("| Why? |\n| --- |\n| So. |", ("Why?", "So.")),
        ("It is {so}.", ("It is {{c1::so}}.",)),
        ("It is ==so==.", ("It is {{c1::so}}.",)),
        ("It is {{c1::so}}.", ("It is {{c1::so}}.",)),
    ],
)
def test_the_documented_regex_styles(import_source, card, expected):
    result = import_source(
        f"Some prose.\n\n{card}\nTags: one two\n<!--ID: 1700000000001-->\n\nMore prose.\n"
    )
    assert result.texts == [expected]
    assert result.tags == [{"one", "two"}]
    assert not result.skipped


def test_custom_pattern_skips_math(project, import_source):
    write_plugin_settings(project, CUSTOM_REGEXPS={"Basic": r"^(.+) => (.+)", "Cloze": ""})
    result = import_source("$a => b$ is no card\n\nSum of $1+1$ => $2$ <!--ID: 5-->\n")
    assert result.texts == [("Sum of $1+1$", "$2$")]


def test_custom_pattern_times_out(project, import_source, monkeypatch):
    monkeypatch.setattr(anki_styles, "PATTERN_TIMEOUT_SECONDS", 0.05)
    write_plugin_settings(project, CUSTOM_REGEXPS={"Basic": r"^((?:a|aa)+)+\1b$"})
    result = import_source("a" * 200 + "cb\n")
    assert result.code == 2
    assert "pattern for “Basic” can't be used" in result.output


def test_deleted_and_unreadable_notes_are_reported(import_source):
    result = import_source("""
        Gone?::Yes.
        DELETE
        <!--ID: 1700000000001-->

        Kept?::Yes.
        <!--ID: 1700000000002-->

        In some syntax ~ of its own
        <!--ID: 1700000000003-->
        """)
    assert result.texts == [("Kept?", "Yes.")]
    assert list(result.skipped) == [1, 9]


def test_a_note_with_no_id_yet_is_read_in_the_style_of_the_others(import_source):
    result = import_source(
        "## Old\nSynced.\n<!--ID: 1700000000001-->\n\n## New\nNot yet.\n\nLoose {prose}.\n"
    )
    assert result.texts == [("Old", "Synced."), ("New", "Not yet.")]


def test_notes_need_no_blank_line_between_them(import_source):
    result = import_source("a::1\nb::2\n<!--ID: 1700000000001-->\n\nQ: c\nA: 3\nQ: d\nA: 4\n")
    assert result.texts == [("a", "1"), ("b", "2"), ("c", "3"), ("d", "4")]
