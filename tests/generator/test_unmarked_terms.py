"""The word lists tell a technical term from a label in everyday words, without any emphasis."""

import pytest

from flashgen.generator.drafting.clauses import split_tail
from flashgen.generator.drafting.grammar import find_main_verb, is_adjective, is_technical_term


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The median is the middle value of the sorted data.", "What is the **median**?"),
        ("Momentum is mass times velocity.", "What is **momentum**?"),
        (r"The sample mean is $m = \frac1n \sum x_i$.", "What is the **sample mean**?"),
        ("Overfitting happens when a model fits the noise.", "What is **overfitting**?"),
        ("Normal goods are those whose demand rises with income.", "What are **normal goods**?"),
        ("Skewness, or skew, measures the asymmetry of a sample.", "What is **skewness**?"),
        ("Define regret to be the payoff that an agent forgoes.", "Define **regret**."),
        ("We call a root simple if its multiplicity is one.", "When is a root **simple**?"),
        ("- Mode -> most frequent value", "Define **Mode**."),
        ("- satisfiable if it holds in some model", "Define **Satisfiable**."),
        ("- Total variance $v = a + b + c$", "Give the formula for **Total variance**."),
        ("- **Span** of vectors: all their linear combinations", "Define **Span**."),
        ("- R1: Symmetry: If $a R b$, then $b R a$", "State **Symmetry**."),
        ("$$F = -k x$$\nThis is Hooke's law.", "State **Hooke's law**."),
    ],
)
def test_technical_term_gets_a_question(draft, text, expected):
    assert [question for question, _ in draft(text)] == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The limits of a sequence form a closed set.",
            "The limits of a sequence form {{c1::a closed set}}.",
        ),
        (
            "Row operations do not change the rank.",
            "Row operations do not change {{c1::the rank}}.",
        ),
        (
            "Every field is a domain, but not vice versa.",
            "Every field is {{c1::a domain}}.",
        ),
        (
            "One can also show that $$H(X, Y) = H(X) + H(Y | X)$$",
            "$$H(X, Y) = {{c1::H(X) + H(Y | X)}}$$",
        ),
        (
            "The points of a curve where the gradient vanishes, its *singular locus*, are finite.",
            "The points of a curve where the gradient vanishes, its {{c1::singular locus}}, are "
            "finite.",
        ),
    ],
)
def test_technical_statement_gets_a_cloze(draft, text, expected):
    assert draft(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "- **Pitfall**: Say twice that the calls share a frame.",
        "- Initialization: once for each of the rows",
        "A notebook is the place where a student keeps a record.",
        "The solution is the point $x$ that lies on both lines.",
        "**Inequalities** are the primary tool of the subject.",
        "A matrix is more than a table of entries.",
        "The rules of a game are agreed in advance.",
        "- Convex $u$",
    ],
)
def test_label_or_comment_in_everyday_words_gives_no_card(draft, text):
    assert draft(text) == []


def test_emphasis_in_a_hypothesis_defines_nothing(draft):
    assert draft("If $A$ is *symmetric*, then $A$ is diagonalizable.") == [
        "If $A$ is symmetric, then $A$ is {{c1::diagonalizable}}."
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A *filter* directly removes the noise of a signal.", "Define a **filter**."),
        ("A series is said to *diverge* if it has no sum.", "mean that a series **diverges**?"),
        ("Another set $A$ is *small* if it is finite.", "When is a set $A$ **small**?"),
    ],
)
def test_question_is_grammatical(draft, text, expected):
    [(question, _)] = draft(text)
    assert question.endswith(expected)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("rate of change", True),
        ("sub-martingales", True),
        ("Adjacency Matrices (sparse)", True),
        ("MSE", True),
        ("graph generation", False),
        ("history of the integral", False),
    ],
)
def test_head_of_a_phrase_decides_whether_it_is_technical(phrase, expected):
    assert is_technical_term(phrase) == expected


def test_listed_noun_is_no_adjective_despite_its_suffix():
    assert [is_adjective(it) for it in ("median", "gradient", "abelian")] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Unitary maps preserve length", "preserve"),
        ("The penalty reduces variance", "reduces"),
        ("The measures of a family agree", "agree"),
    ],
)
def test_main_verb(text, expected):
    assert find_main_verb(text)[0] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "A tree is planar, since it has no cycle.",
            ("A tree is planar.", "since it has no cycle."),
        ),
        ("A tree is planar, and a long cycle is planar too.", ("A tree is planar.", "")),
        ("A set is small if it is finite, and its size is at most two.", None),
    ],
)
def test_tail_is_split_from_a_complete_clause(text, expected):
    assert split_tail(text) == (expected or (text, ""))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "- **Related definition**: A walk is **calm** if it is closed.",
            ["When is a walk **calm**?"],
        ),
        (
            "A state is *sticky* if $r = 1$ and slippery if $r < 1$.",
            ["When is a state **sticky**?", "When is a state **slippery**?"],
        ),
        (
            "For a real $a$, define the level set\n$$\\{x : f(x) = a\\}$$",
            ["Define the **level set**."],
        ),
        (
            "Here is a link to geometry: the *gap theorem* states that every gap is open.",
            ["State the **gap theorem**."],
        ),
        (
            "**Change in capital:**\n$$d = s y - k$$",
            ["Give the formula for **Change in capital**."],
        ),
    ],
)
def test_term_is_found_after_a_label_or_a_lead_in(draft, text, expected):
    assert [question for question, _ in draft(text)] == expected


def test_example_declares_no_symbol_for_a_later_card(draft):
    text = (
        "- Finite measure: $m(S) < c$\n  - E.g., let $F = 2^S$.\n- Event space: the pair $(S, F)$"
    )
    assert "2^S" not in draft(text)[-1][1]


def test_list_after_where_holds_the_hypotheses_of_a_theorem(draft):
    text = (
        "Theorem: The family $H_m$ is universal. Where:\n- $m$ is prime\n- $u = m^r$ for some $r$"
    )
    assert draft(text) == [
        "Assume:\n- $m$ is prime\n- $u = m^r$ for some $r$\n\n"
        "The family $H_m$ is {{c1::universal}}."
    ]
