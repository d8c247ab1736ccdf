"""The formats that mark nothing: headings, glossaries, pasted text and lecture notes."""

from pathlib import Path

import pytest

from flashgen.render.html import render_html


def test_headings_as_questions(import_source):
    result = import_source(r"""
        # Calculus

        ## What is \\(\int_0^1 x\,dx\\)?

        \\[\begin{matrix} a \\[2pt] b \end{matrix}\\]

        ### Proof
        ```sh
        # no heading
        ```

        ## Chain rule
        Outer times inner.

        ---
        ## Empty?
        """)
    assert result.texts == [
        (
            r"What is \(\int_0^1 x\,dx\)?",
            "\\[\\begin{matrix} a \\\\[2pt] b \\end{matrix}\\]"
            "\n\n### Proof\n```sh\n# no heading\n```",
        ),
        ("Chain rule", "Outer times inner."),
    ]
    assert set(result.decks) == {"Calculus"}
    assert list(result.skipped) == [16]


def test_short_sections_are_cards_without_question_marks(import_source):
    assert import_source("## Hund\ndog\n\n## Katze\ncat\n").texts == [
        ("Hund", "dog"),
        ("Katze", "cat"),
    ]


def test_pasted_paragraphs(import_source):
    text = """
        TARGET DECK Biology::Cells

        Cell Parts

        What does a cell have?

        At least:

        • a membrane
        • DNA, but where?

        Which part makes ATP?

        Mitochondria

        Cell Division

        Define mitosis.

        Division into two equal cells.
        """
    result = import_source(text, name="paste.txt")
    assert result.texts == [
        ("What does a cell have?", "At least:\n\n- a membrane\n- DNA, but where?"),
        ("Which part makes ATP?", "Mitochondria"),
        ("Define mitosis.", "Division into two equal cells."),
    ]
    assert result.tags == [{"cell-parts"}, {"cell-parts"}, {"cell-division"}]
    assert set(result.decks) == {"Biology::Cells"}


def test_pasted_lines(import_source):
    result = import_source("1. Who?\nMe\n2. Where?\nHere,\nof course.\n", name="paste.txt")
    assert result.texts == [("Who?", "Me"), ("Where?", "Here,\\\nof course.")]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_numbered_questions_need_no_question_mark(import_source, gap, between):
    cards = [
        ("What is a cell?", "The unit of life."),
        ("Define osmosis.", "Diffusion of water."),
        ("Explain how to focus", "1. Name the slide.\n2. Turn it.\n3. Look.\n4. Draw."),
        ("Name two steps:", "1. Prophase\n2. Metaphase"),
        ("The powerhouse of the cell", "Mitochondria"),
    ]
    text = between.join(
        f"{n}. {question}{gap}{answer}" for n, (question, answer) in enumerate(cards, 1)
    )
    assert import_source(text, name="paste.txt").texts == cards


def test_numbers_start_again_in_each_section(import_source):
    text = (
        "Cells\n\n1. Define a.\nAnswer: b\n2. Name c.\n3. Give d.\ne\n\nGenes\n\n1. State f.\ng\n"
    )
    result = import_source(text, name="paste.txt")
    assert result.texts == [("Define a.", "b"), ("Give d.", "e"), ("State f.", "g")]
    assert result.tags == [{"cells"}, {"cells"}, {"genes"}]
    assert result.skipped == {5: "“Name c.” has no answer"}


@pytest.mark.parametrize(
    ("name", "deck", "file"),
    [
        ("007_0123456789abcdef.txt", "Week 1", "week-1.yaml"),
        ("Cells 0123456789abcdef0123456789abcdef.md", "Cells", "cells.yaml"),
        ("2024-01-02.txt", "2024-01-02", "2024-01-02.yaml"),
    ],
)
def test_download_id_is_removed_from_names(import_source, name, deck, file):
    result = import_source("Week 1\n\nParts\n\nWho?\n\nMe.\n", name=name)
    assert (result.decks, result.skipped) == ([deck], {})
    assert Path("cards", file).exists()


def test_a_term_and_its_definition_on_each_line(import_source):
    text = """
        # Words
        ## Animals
        - **Hund** – dog
        - well-known - famous - or not
        $a - b$ — a difference,
          wrapped
        Who? Me.
        no separator
        """
    result = import_source(text)
    assert result.texts == [
        ("Hund", "dog"),
        ("well-known", "famous - or not"),
        ("$a - b$", "a difference,\\\n  wrapped"),
        ("Who?", "Me."),
    ]
    assert result.tags == [{"animals"}] * 4
    assert list(result.skipped) == [8]


def test_forced_glossary_accepts_colons(import_source):
    result = import_source("Hund: dog\nKatze = cat\n", "--format", "glossary")
    assert result.texts == [("Hund", "dog"), ("Katze", "cat")]


def test_lecture_notes_give_only_valid_drafts(import_source):
    text = """
        Lecture 4: Graphs

        Example: Cities joined by roads.

        spanning tree: A subgraph that reaches

        every vertex and has no cycle. [You will see this on the exam.]

           a ----- b      _cycle_
           |       |
           c ----- d

        [An aside with a _marked_term_ is no definition.]

        We walk about. A path that repeats no edge is called a _simple_trail_, e.g. a to b.
        This is **not** the same as before.

        - **Degree**: the number of edges at a vertex
        - A graph is <u>planar</u> if no edges cross.

        Is that clear?
        """
    result = import_source(text + "\n        Filler goes on.\n" * 6, name="lecture.txt")
    assert result.texts == [
        ("Define **spanning tree**.", "A subgraph that reaches every vertex and has no cycle."),
        (
            "Define a **simple trail**.",
            "A path that repeats no edge is called a **simple trail**, e.g. a to b.",
        ),
        ("Define **Degree**.", "The number of edges at a vertex"),
        ("When is a graph **planar**?", "A graph is **planar** if no edges cross."),
    ]
    assert all(note.is_draft for note in result.notes)


def test_format_option_overrides_detection(import_source):
    text = "## What is it?\nA **tree** is a graph without cycles.\n"
    assert import_source(text, "--format", "lecture").texts == [
        ("Define a **tree**.", "A **tree** is a graph without cycles.")
    ]


def test_unread_question_headings_are_reported(import_source):
    text = "> [!question] Marked?\n> Yes.\n\n## And this?\nToo.\n"
    assert "1 heading with a question gave no card" in import_source(text).output
    assert ("And this?", "Too.") in import_source(text, "--format", "headings").texts


def test_lecture_with_one_question_heading_is_not_a_deck(import_source):
    text = (
        "## Trees\nA **tree** is a graph with no cycle.\n## More\nLater.\n## What next?\nForests."
    )
    assert import_source(text).texts == [
        ("Define a **tree**.", "A **tree** is a graph with no cycle.")
    ]


@pytest.mark.parametrize(
    ("top", "answer"),
    [("", "Oak\n\nElm"), ("Trees\n\n", "Oak\n\nAsh\n\nElm"), ("", "Just:\n\nElm")],
)
def test_the_last_of_several_short_lines_stays_in_the_answer(import_source, top, answer):
    result = import_source(f"{top}Which trees?\n\n{answer}\n\nHow many?\n\nFew\n", name="a.txt")
    assert result.texts == [("Which trees?", answer), ("How many?", "Few")]
    assert "“Elm” was read as the end of an answer" in result.output


def test_ambiguous_heading_is_reported(import_source):
    result = import_source("Trees\n\nWhich?\n\nOak\n\nBirds\n\nWho?\n\nOwl\n", name="a.txt")
    assert result.tags == [{"trees"}, {"birds"}]
    assert "a.txt:7: note: “Birds” was read as a heading" in result.output


@pytest.mark.parametrize("card", ["{}\n{}\n\n", "Q: {}\nA: {}\n\n", "{} {}\n"])
def test_text_file_is_rendered_literally(import_source, card):
    text = card.format("Why __slots__?", r"See D:\*.py") + card.format("Bold?", "**Yes**, $x_1$")
    notes = import_source(text, name="a.txt").notes
    assert [[render_html(side.parts, {}) for side in note.shown[:2]] for note in notes] == [
        ["Why __slots__?", r"See D:\*.py"],
        ["Bold?", r"<strong>Yes</strong>, \(x_1\)"],
    ]


def test_table_with_a_known_header(import_source):
    text = r"""
        # Words
        ## Signs
        | **Back** | Front | Tags |
        |---|:-:|---|
        | *size* | $|x|$ | a |
        | a \| b | [[Or|either]] |
        | too | many | cells | here |

        ## Others
        Land | Stadt
        --- | ---
        Peru | Lima
        """
    result = import_source(text)
    assert result.texts == [("$|x|$", "*size*"), ("either", r"a \| b")]
    assert (result.tags[0], list(result.skipped)) == ({"signs", "a"}, [7])
    assert ("Peru", "Lima") in import_source(text, "--format", "table").texts


def test_unread_table_is_reported(import_source):
    result = import_source("> [!question] a?\n> b\n\n| Front | Back |\n|-|-|\n| c | d |\n")
    assert "notes.md:4: note: this table gave no cards" in result.output
