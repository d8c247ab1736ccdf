import csv
import io
import re
from pathlib import Path

import pytest

from flashgen.render.html import render_html

ROWS = [
    ["Größe of $\\{1,2\\}$?", "Two; «naïve» counting"],
    ['Say "déjà vu"', "line one\nline two"],
    ["0.10", "no"],
]
TEXTS = [tuple(ROWS[0]), (ROWS[1][0], "line one\\\nline two"), tuple(ROWS[2])]


def encode_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_common_separators_and_encodings(import_source, separator, encoding):
    assert import_source(encode_csv(ROWS, separator, encoding), name="words.csv").texts == TEXTS


@pytest.mark.parametrize("name", ["words.csv", "words.txt"])
def test_a_title_a_header_and_empty_rows_and_columns(import_source, name):
    rows = [["My words", "", "", ""], [], ["", "BACK ", "Front", "Tags"], ["", "", "", ""]]
    rows += [["", answer, question, "a b"] for question, answer in ROWS]
    result = import_source(encode_csv(rows, ";"), name=name)
    assert result.texts == TEXTS
    assert result.tags == [{"a", "b"}] * 3
    assert result.skipped == {1: "“My words” is above the header"}


def test_anki_text_export(import_source):
    lines = [
        "#separator:tab",
        "#html:true",
        "#guid column:1",
        "#notetype column:2",
        "#deck column:3",
        "#tags column:6",
        '"a#1"\tBasic (and reversed card)\tA::B\t<b>x</b> &lt; y\t\\(x&lt;y\\)\tt1 t2',
        "b2\tCloze\tA::B\t{{c1::z}} it\tmore\t",
    ]
    result = import_source("\n".join(lines).encode(), name="export.txt")
    assert result.texts == [("**x** < y", "$x<y$"), ("{{c1::z}} it", "more")]
    assert result.decks == ["A::B"] * 2
    assert result.tags == [{"t1", "t2"}, set()]
    assert result.notes[0].reverse


def test_ankis_settings_for_the_whole_file(import_source):
    text = "#separator:Semicolon\n#deck:Fixed\n#tags:x y\n#columns:Back;Front;Source\n4;2+2?;me\n"
    result = import_source(text, name="a.csv")
    assert (result.texts, result.decks) == ([("2+2?", "4", "Source: me")], ["Fixed"])
    assert result.tags == [{"x", "y"}]


def test_row_with_extra_cells_is_skipped(import_source):
    result = import_source("Front,Back\nWhat is 1,000+1?,1001\nalone,\nok,yes\n", name="a.csv")
    assert result.texts == [("ok", "yes")]
    assert "has 3 cells" in result.skipped[2]
    assert result.skipped[3] == "“alone” has no answer"


def test_unpaired_quote_does_not_merge_rows(import_source):
    result = import_source('"Hi" he said\tgreeting\n"open\tnever closed\nlast\trow\n', name="a.tsv")
    assert [text[0] for text in result.texts] == ['"Hi" he said', '"open', "last"]


def test_unknown_header_is_reported_and_can_be_declared(import_source):
    text = "Country,Capital\nPeru,Lima\n"
    assert import_source(text, "--header", name="a.csv").texts == [("Peru", "Lima")]
    assert "If it names the columns: --header" in import_source(text, name="a.csv").output


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Half?;0,5\nThird?;0,33\n", ("Half?", "0,5")),
        ("f(x,y);one\ng(a,b);two\n", ("f(x,y)", "one")),
        ("P(A|B),one\nP(B|A),two\n", ("P(A|B)", "one")),
        ("a&nbsp;b,c\nd&nbsp;e,f\n", ("a\\&nbsp;b", "c")),
        ("a, b;c\nd, e;f\n", ("a, b", "c")),
        ('a,"b;c"\nd,"e;f"\n', ("a", "b;c")),
        ("a,b\tc\nd,e\tf\n", ("a,b", "c")),
    ],
)
def test_punctuation_is_not_the_separator(import_source, text, expected):
    assert import_source(text, name="a.csv").texts[0] == expected


def test_single_column_tsv_is_not_split_at_commas(import_source):
    result = import_source("one\nTwo, or so\n", name="a.tsv")
    assert result.skipped[2] == "“Two, or so” has no answer"


def test_ambiguous_separator_requires_the_option(import_source):
    text = "a;b,c\nd;e,f\n"
    result = import_source(text, name="a.csv")
    assert (result.code, result.texts) == (2, [])
    assert "--separator" in result.output
    assert import_source(text, "--separator", "semicolon", name="a.csv").texts == [
        ("a", "b,c"),
        ("d", "e,f"),
    ]


@pytest.mark.parametrize(
    "top",
    ["Capitals,2024\nCountry,Capital,\u00b0C", "#columns:Front,Back,\u00b0C\nLand,Stadt,Grad"],
)
def test_declared_header_is_not_a_card(import_source, top):
    result = import_source(f"{top}\nPeru,Lima,19\nChile,Santiago,15\n", "--header", name="a.csv")
    assert result.texts == [("Peru", "Lima", "°C: 19"), ("Chile", "Santiago", "°C: 15")]
    assert "was read as the header" in result.output


def test_header_option_selects_the_csv_format(import_source):
    assert import_source("Country, Capital\nPeru, Lima\n", "--header", name="a.txt").texts == [
        ("Peru", "Lima")
    ]


def test_cells_are_plain_text(import_source):
    result = import_source(
        encode_csv([["__init__", r"a \* b, $a_1*b_2*c$"], ["<b>x</b>", "`y`"]]), name="a.csv"
    )
    assert [[render_html(side.parts, {}) for side in note.shown[:2]] for note in result.notes] == [
        ["__init__", r"a \* b, \(a_1*b_2*c\)"],
        ["&lt;b&gt;x&lt;/b&gt;", "`y`"],
    ]
    assert "a.csv:2: note: `</b>` was read as text. If the cells are HTML: --html" in result.output


def test_cells_can_be_declared_html(import_source):
    result = import_source('<b>x</b>\ty<iframe src="v"></iframe>\n', "--html", name="a.tsv")
    assert result.texts == [("**x**", "y")]
    assert "a.tsv:1: note: this row lost its `<iframe>`" in result.output


def test_spreadsheet_error_suggests_csv(import_source):
    result = import_source(b"PK\x03\x04...", name="a.xlsx")
    assert result.code == 2
    assert "Save a spreadsheet as CSV" in result.output


@pytest.mark.parametrize(
    ("data", "option", "cards"),
    [
        (b"Front,Back\n<i>a</i>,b\n", ["--html"], [("*a*", "b")]),
        (b"Tier,Laut\nKuh,muh\n", ["--header"], [("Kuh", "muh")]),
    ],
)
def test_following_the_hint_leaves_only_the_right_cards(import_source, data, option, cards):
    hint = "delete this file, then import with the option and --restore"
    assert hint in import_source(data, name="a.csv").output
    Path("cards/a.yaml").unlink()
    assert import_source(data, *option, "--restore", name="a.csv").texts == cards


def test_each_split_row_is_reported_however_many_there_are(import_source):
    output = import_source("Odd?,1,3,5\nOne?,1\nEven?,2,4,6\nHalf?,0,5\n", name="a.csv").output
    assert re.findall(r":(\d): note: this row has \d cells.*in quotes", output) == ["1", "3", "4"]


@pytest.mark.parametrize(
    ("header", "extra"), [("", ()), ("No.,Tier,Laut\n", ()), ("Rank,Tier,Laut\n", ("Rank: 1",))]
)
def test_row_number_column_is_not_the_question(import_source, header, extra):
    result = import_source(f"{header}1,Kuh,muh\n2,Hund,wau\n3,Katze,miau\n", name="a.csv")
    assert (len(result.texts), result.texts[0]) == (3, ("Kuh", "muh", *extra))


@pytest.mark.parametrize("text", ["1,eins\n2,zwei\n", "Front,Back,Note\n1,eins,a\n2,zwei,b\n"])
def test_numbers_may_be_the_questions(import_source, text):
    assert [it[:2] for it in import_source(text, name="a.csv").texts] == [
        ("1", "eins"),
        ("2", "zwei"),
    ]


def test_delimiter_row_is_not_a_card(import_source):
    text = "| Front | Back |\n|:--|---|\n| Kuh | cow |\n"
    assert import_source(text, "--format", "csv").texts == [("Kuh", "cow")]


def test_number_above_numbered_rows_is_not_a_header(import_source):
    imported = import_source("10,ten,zehn\n1,one,eins\n2,two,zwei\n", name="source/numbers.csv")
    assert [texts[:2] for texts in imported.texts] == [("10", "ten"), ("1", "one"), ("2", "two")]
