"""What the author typed is what is read, or else an error says how to type it."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.formats.reading import make_card_file, read_sides, read_source

CLEAN = "deck: D\ncards:\n  - question: Où?\n    answer: |\n      ici\n      là\n"


@pytest.mark.parametrize("text", ["no", "0.10", "1:30", "007", "~", "null", "2024-01-02", "C#"])
def test_nothing_is_converted(text):
    assert read_sides(make_card_file(text)) == [("q", text)]


@pytest.mark.parametrize(
    ("typed", "rule", "remedy"),
    [
        *((f'"$\\{name}$"', "altered-text", "single quotes") for name in (
            "frac", "theta", "nu", "beta", "alpha", "rho", "vec", "epsilon", "Lambda", "Pi", "to",
        )),
        (r'"$a \\ b$"', "altered-text", "single quotes"),
        (r'"$\sigma$"', "bad-yaml", "backslash in double quotes"),
        (r'"$\xi$"', "bad-yaml", "backslash in double quotes"),
        (r'"\x07"', "altered-text", "control character"),
        ("a\x07", "bad-yaml", "control character"),
        ("the # of samples", "altered-text", "single quotes"),
        ("Note: this", "bad-yaml", "single quotes"),
        ("{{c1::x}} y", "bad-yaml", "single quotes"),
        ("[0,1] is", "bad-yaml", "single quotes"),
        ("*bold*", "bad-yaml", "single quotes"),
        ("`code`", "bad-yaml", "single quotes"),
        ("> 0", "bad-yaml", "single quotes"),
        ("[0,1]", "bad-value", "a list"),
        ("{x}", "bad-value", "a mapping"),
        ("&x y", "altered-text", "anchor"),
        ("!important x", "altered-text", "`!`"),
        ("a\n  extra: >5", "altered-text", "single quotes"),
        ("a\n  answer: b", "repeated-key", "twice"),
        ("a\n  back: b", "repeated-key", "twice"),
        ("a\n  <<: {tags: x}", "unknown-key", "The keys are"),
        ("a\n  exrta: b", "unknown-key", "Did you mean `extra`?"),
        ("a\n\textra: b", "bad-yaml", "tabs"),
        ("a\n\xa0\xa0extra: b", "bad-yaml", "no-break space"),
        ("a\n  extra:\xa0b", "bad-yaml", "no-break space"),
        ("a\n```", "bad-yaml", "Markdown's fence"),
        ("", "incomplete-card", "Add `answer:`"),
    ],
)  # fmt: skip
def test_each_altered_value_is_an_error_with_its_remedy(typed, rule, remedy):
    (finding,) = read_source(make_card_file(typed))[1]
    assert finding.rule == rule
    assert remedy in finding.message


@given(st.text("ab 1#:&*!|>'\"\\-[]{},?%@`~", min_size=1, max_size=8))
@example("a #b")
def test_an_unquoted_value_is_never_changed_without_a_diagnostic(typed):
    notes, findings = read_source(make_card_file(typed))
    if not findings and typed.strip()[0] not in "'\"":
        assert notes[0].answer.text.value == typed.strip()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        ("\ufeff" + CLEAN).encode("utf-16-le"),
        ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper().replace("OÙ", "Où").replace("ICI", "ici").replace("LÀ", "là"),
        CLEAN.replace("question", "Front").replace("answer", "back"),
        CLEAN.removeprefix("deck: D\ncards:\n"),
        f"# A title\n---\n{CLEAN}\n  -\n...\n",
        json.dumps({"cards": [{"question": "Où?", "answer": "ici\nlà"}]}),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert read_sides(saved) == [("Où?", "ici\nlà")]


@pytest.mark.parametrize("character", "\x85\u2028\u2029")
def test_a_pasted_line_separator_ends_no_line(character):
    notes, findings = read_source(make_card_file(f"a{character}b") + make_card_file("c"))
    assert (notes[0].answer.text.value, notes[1].line, findings) == ("a b", 3, [])


def test_another_encoding_is_named_as_the_cause():
    (finding,) = read_source(CLEAN.encode("cp1252"))[1]
    assert finding.line == 3
    assert "Save the file as UTF-8" in finding.message


def test_all_of_a_files_errors_come_at_once():
    notes, findings = read_source(
        "dek: D\ncards:\n"
        + "".join(
            map(make_card_file, ["a: b", "fine", r'"\sigma"', "[1]", "$\\alpha", "`x`", "last"])
        )
    )
    assert sorted(finding.line for finding in findings) == [1, 4, 8, 10, 12, 14]
    assert {"fine", "last"} <= {note.answer.text.value for note in notes}


STYLES = {
    "plain": lambda lines: "\n    ".join(lines),
    "plain below": lambda lines: "\n      " + "\n    ".join(lines),
    "single": lambda lines: "'it''s " + "\n    ".join(lines) + "'",
    "double": lambda lines: '"\\"\\u00e9\\\\x ' + "\n    ".join(lines) + '"',
    "literal": lambda lines: "|\n\n    " + "\n      ".join(lines),
    "literal with a margin": lambda lines: "|2-  # why\n     " + "\n    ".join(lines),
    "folded": lambda lines: ">\n    " + "\n\n    ".join(lines),
    "anchored": lambda lines: "&word0 " + "\n    ".join(lines) + "\n  extra: *word0",
    "anchored block": lambda lines: "&a |\n    " + "\n    ".join(lines) + "\n  extra: *a",
}


@pytest.mark.parametrize("style", STYLES)
@given(
    st.lists(st.sampled_from(["", "é ", "漢😀  ", "a b "]), min_size=1, max_size=3), st.booleans()
)
def test_each_word_knows_its_line_and_column(style, fillers, is_crlf):
    lines = [f"{filler}word{number}" for number, filler in enumerate(fillers)]
    source = "# é😀\n" + make_card_file(STYLES[style](lines))
    (note,), findings = read_source(source.replace("\n", "\r\n") if is_crlf else source)
    assert findings == []
    text = note.answer.text
    for word in (f"word{number}" for number in range(len(lines))):
        line, column = text.get_position(text.value.index(word))
        typed = source.split("\n")[line - 1]
        assert column - 1 == typed.rindex(word)


@pytest.mark.parametrize(
    ("text", "position", "remedy"),
    [
        ("- question:What\n  answer: b\n", (1, 11), "space after this `:`"),
        ("- question: a\n  answer:b\n", (2, 9), "space after this `:`"),
        ("cards:\n-question: a\n answer: b\n", (2, 1), "space after this `-`"),
        ("- question: 'What's it'\n  answer: b\n", (1, 19), "Type it twice"),
    ],
)
def test_a_syntax_error_names_its_cause(project, text, position, remedy):
    (finding,) = project.check(text)["findings"]
    assert (finding["line"], finding["column"]) == position
    assert remedy in finding["message"]
