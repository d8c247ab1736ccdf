"""A general statement gets a card without a label or a cue. A comment or a step gets none."""

import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Every closed trail is a walk.", "Every closed trail is {{c1::a walk}}."),
        ("Note that all short trails are finite.", "All short trails are {{c1::finite}}."),
        ("There are infinitely many trails.", "There are {{c1::infinitely many}} trails."),
        (
            "The width of a trail is twice its depth.",
            "The width of a trail is {{c1::twice its depth}}.",
        ),
        (
            "An edge crosses a cut if it has one endpoint in each set.",
            "An edge crosses a cut if {{c1::it has one endpoint in each set}}.",
        ),
        (
            "One more thing to notice, if $w$ is closed, then $d(w) = 0$.",
            "If $w$ is closed, then $d(w) = {{c1::0}}$.",
        ),
        (
            "It can be shown that every tour contains a minimal tour.",
            "Every tour contains {{c1::a minimal tour}}.",
        ),
        ("- $d(v + w) = d(v) + d(w)$", "$d(v + w) = {{c1::d(v) + d(w)}}$"),
    ],
)
def test_general_statement_gives_a_cloze(draft, text, expected):
    assert draft(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "A long trail is often hard to follow.",
        "A trail of 25 steps is a lap.",
        "For example, a square is a lap.",
        "## Proof of the bound\n\nEvery step is a unit vector.",
        "Hence the drift of $w$ is $p - q$.",
        "Every point in the green region is a minimum.",
        "## Drift\n\nThe solution is stable.",
        "As such, the change in drift is given by\n$$d = p$$",
        "- $x = y + z$",
    ],
)
def test_comment_example_or_step_gives_no_card(draft, text):
    assert draft(text) == []


@pytest.mark.parametrize(
    "sequel",
    [
        " The drift of a walk is $p$.",
        "\n\nMoreover, the drift of a walk is $p$.",
        "\n- The drift of a walk is $p$.",
    ],
)
def test_statement_that_may_need_an_earlier_hypothesis_gives_no_card(draft, sequel):
    assert not any("drift" in it for it in draft(f"If $q = 0$, every step is a rise.{sequel}"))


def test_conditional_that_uses_a_symbol_of_an_earlier_hypothesis_gives_no_card(draft):
    assert draft("- If $[A, B] = 0$, they commute. If $B = H$, $A$ is constant.")[1:] == []


def test_phrase_above_a_list_is_a_hypothesis_of_each_item(draft):
    assert draft("In a finite field:\n- Every path is periodic.") == [
        "In a finite field: Every path is {{c1::periodic}}."
    ]


def test_heading_is_the_topic_since_it_may_hold_a_hypothesis(draft):
    assert draft("## Flat ground\n\nEvery step is a unit vector.") == [
        "Flat ground: Every step is {{c1::a unit vector}}."
    ]


def test_sentence_that_a_card_quotes_gives_no_second_card(draft):
    text = "A lap is a round trip of sorts.\n\nA **lap** is a closed trail. It has no loose end."
    assert [question for question, _ in draft(text)] == ["Define a **lap**."]


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        (
            "Recall the **lap algorithm** for trails: Let $w$ be a trail. Then $w$ has a lap.",
            "State the **lap algorithm** for trails.",
            "Let $w$ be a trail. Then $w$ has a lap.",
        ),
        (
            "Recalling that the net drift is $D = p - q$, we get a bound.",
            "Give the formula for the **net drift**.",
            "$D = p - q$",
        ),
        (
            "## Drift\n\nWe propose this measure:\n$$d(w) = p - q$$",
            "Give the formula for **Drift**.",
            "We propose this measure:\n$$d(w) = p - q$$",
        ),
        (
            "The **step matrix** stores the chance of each step.",
            "Explain **step matrix**.",
            "The **step matrix** stores the chance of each step.",
        ),
        (
            "Thm3 (Ada-Bo): No lap is empty.",
            "State the **Ada-Bo** theorem.",
            "No lap is empty.",
        ),
        (
            "#### Tameness: a knot is tame if it has a smooth copy",
            "When is a knot **tame**?",
            "A knot is **tame** if it has a smooth copy",
        ),
    ],
)
def test_name_near_a_statement_gives_a_question(draft, text, question, answer):
    assert draft(text) == [(question, answer)]


def test_heading_does_not_name_the_first_step_of_a_derivation(draft):
    assert draft("## Drift\n\nWe start from\n$$s = a + b$$\nWe end at\n$$d = p - q$$") == []


def test_list_below_a_theorem_in_an_outline_is_not_its_conclusion(draft):
    text = "1. Theorem: $w$ is closed iff there is a $k$ such that $w_k = w_0$\n    1. Try it"
    assert draft(text) == ["$w$ is closed iff {{c1::there is a $k$ such that $w_k = w_0$}}"]


def test_only_item_of_a_list_completes_its_sentence(draft):
    assert draft("- If $a = b$, then\n    - $f(a) = f(b)$.") == [
        "If $a = b$, then $f(a) = {{c1::f(b)}}$."
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("A **lap** is a trail with `$w_0 = w_n$`.", "a.md"),
        ("A **lap** is a trail with w~0~ = w~n~.", "a.md"),
        ("1.)A **lap** is a trail with $w_0 = w_n$.", "a.md"),
        ("###Laps\nA **lap** is a trail with $w_0 = w_n$.", "a.md"),
        ("A **lap** is a trail with 𝑤_0 = 𝑤_𝑛.", "a.txt"),
        ("````{margin}\n```{note}\nA **lap** is a trail with $w_0 = w_n$.\n```\n````", "a.md"),
        (r"A \emph{lap}\define{trail!lap} is a trail with $w_0 = w_n$.", "a.tex"),
    ],
)
def test_other_syntax_gives_the_same_card(draft, text, name):
    assert draft(text, name) == [("Define a **lap**.", "A **lap** is a trail with $w_0 = w_n$.")]


@pytest.mark.parametrize(
    "text",
    [
        "Every tree is complete. This is false, as a long path shows.",
        "## True or false?\n\n- Every convergent sequence is monotone.",
        "## Common misconceptions\n\nIf $f$ is continuous, then $f$ is differentiable.",
        "- Every tree is complete.\n  - False: take a long path.",
    ],
)
def test_statement_that_the_notes_dispute_gives_no_card(draft, text):
    assert draft(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "In this section all graphs are finite.\n\nEvery tree is a forest.\n\n"
            "# Trees\n\nEvery tree is planar.",
            [
                "Assume that all graphs are finite. Every tree is {{c1::a forest}}.",
                "Every tree is {{c1::planar}}.",
            ],
        ),
        (
            "From now on, assume that $X$ is nonnegative.\n\n# Means\n\n"
            "Lemma. The mean of $X$ is nonnegative.\n\nLemma. The mean of $Y - Y$ is zero.",
            [
                "Assume that $X$ is nonnegative. The mean of $X$ is {{c1::nonnegative}}.",
                "The mean of $Y - Y$ is {{c1::zero}}.",
            ],
        ),
    ],
)
def test_standing_assumption_is_added_within_its_scope(draft, text, expected):
    assert draft(text)[-2:] == expected


@pytest.mark.parametrize("predicate", ["a std::vector", "}}a subgroup"])
def test_delimiter_in_the_notes_never_becomes_cloze_syntax(draft, predicate):
    assert draft(f"Lemma. Every container is {predicate}.") == []
