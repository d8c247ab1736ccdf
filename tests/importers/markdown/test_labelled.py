import pytest

LABELS = [
    ("Question:", "Answer:"),
    ("Front:", "Back:"),
    ("**Q:**", "**A:**"),
    ("**Question 1**:", "**Answer**:"),
    ("Q1:", "A1:"),
    ("Q.", "A."),
    ("Q:", "Answer:"),
    ("- Q:", "  A:"),
    ("1. q:", "   a:"),
    ("Frage:", "Antwort:"),
    ("Term:", "Definition:"),
]


@pytest.mark.parametrize("name", ["notes.md", "notes.txt"])
@pytest.mark.parametrize(("front", "back"), LABELS)
def test_common_labels(import_source, name, front, back):
    result = import_source(
        f"{front} Cell\n{back} A unit\n\nof life\n\n{front} $a$?\n{back} **b**\n", name=name
    )
    assert result.texts == [("Cell", "A unit\n\nof life"), ("$a$?", "**b**")]
    assert not result.skipped


def test_text_inside_and_between_cards(import_source):
    result = import_source("""
        Some words first.

        ## Cells
        Card 1
        Question: Which one?
        A. this
        B. that
        Answer: B
        Text: page 4
        Tags: x y

        Card 2
        **Q: All bold?**
        A: Yes.
        ---
        Question: On one line? Answer: Too.
        Question: Alone?
        """)
    assert result.texts == [
        ("Which one?\\\nA. this\\\nB. that", "B\\\nText: page 4"),
        ("All bold?", "Yes."),
        ("On one line?", "Too."),
    ]
    assert result.tags == [{"cells", "x", "y"}, {"cells"}, {"cells"}]
    assert list(result.skipped) == [1, 17]


def test_labels_in_a_hashcards_answer_are_its_text(import_source):
    result = import_source("Q: a\nA: b\n\nQ: Quote it.\nA: So:\n\nQuestion: c\nAnswer: d\n")
    assert result.texts == [("a", "b"), ("Quote it.", "So:\n\nQuestion: c\nAnswer: d")]


def test_lecture_with_one_label_is_not_a_deck(import_source):
    text = "Question: Why\nAnswer: So\n\nA **tree** is a graph with no cycle.\n" + "\nMore.\n" * 9
    assert import_source(text).texts == [
        ("Define a **tree**.", "A **tree** is a graph with no cycle.")
    ]
