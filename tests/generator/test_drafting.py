"""The wording of the drafts."""

from pathlib import Path

import pytest

from flashgen.generator.drafting.rules import draft_lecture
from flashgen.generator.drafting.skipped import find_skipped_statements
from flashgen.generator.reading.lecture import parse_lecture
from flashgen.generator.reading.preamble import Preamble


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("A *ring* is a set with two operations.", "Define a **ring**."),
        (
            "The **girth** of $G$, written $g$, is the least length.",
            "Define the **girth** of $G$.",
        ),
        ("A map is called _open_ if it keeps sets open.", "When is a map **open**?"),
        ("Two lines are said to be skew if no plane has both.", "When are two lines **skew**?"),
        ("We call a set *thin* when it has no ball.", "When is a set **thin**?"),
        (
            "We say that $a$ *covers* $b$ if $a > b$.",
            "What does it mean that $a$ **covers** $b$?",
        ),
        ("A closed walk is called a circuit.", "Define a **circuit**."),
        ("The mean rate is defined as\n$$r = d/t$$", "Define the **mean rate**."),
        (
            "Let $A$ be square. The *trace* of $A$ is the sum.",
            "Let $A$ be square. Define the **trace** of $A$.",
        ),
        ("- **Yield** - the share of good parts", "Define **Yield**."),
        (
            "For $n$ even, we say $x$ is *split* if it halves.",
            "For $n$ even, when is $x$ **split**?",
        ),
        ("We write $[n]$ for the set of the first integers.", "What does $[n]$ denote?"),
        (
            "Example. The *taxi norm* of $v$ is the sum of sizes.",
            "Define the **taxi norm** of $v$.",
        ),
        ("In general: a **poll** is (usually) a small survey.", "Define a **poll**."),
        ("**Drift** occurs because the inputs change.", "Define **drift**."),
        (
            "Def: $H$ is *fat* if it is big. Equivalently, $H$ is fat iff so.",
            "When is $H$ **fat**?",
        ),
        ("Definition. A forest is an acyclic graph.", "Define a **forest**."),
        ("**Definition (Torque).** $\\tau = rF$", "Define **Torque**."),
        ("Ohm's law states that $V = IR$ in a resistor.", "State **Ohm's law**."),
        ("We obtain the *lens equation*\n$$1/f = 1/u + 1/v$$", "State the **lens equation**."),
    ],
)
def test_question_asks_for_the_definition(draft, text, question):
    assert [card[0] for card in draft(text)] == [question]


@pytest.mark.parametrize(
    ("statement", "cloze"),
    [
        ("Every field is a domain.", "Every field is {{c1::a domain}}."),
        (
            "If $n > 1$, then $n$ has a prime factor.",
            "If $n > 1$, then $n$ has {{c1::a prime factor}}.",
        ),
        ("$G$ is a tree iff it is minimal.", "$G$ is a tree iff {{c1::it is minimal}}."),
        (
            "Fix $a = 2$. Then $a^n \\ge n$ for all $n > 0$.",
            "Fix $a = 2$. Then $a^n \\ge {{c1::n}}$ for all $n > 0$.",
        ),
        (
            "There is $c > 0$ such that $f(c) = 0$.",
            "There is $c > 0$ such that {{c1::$f(c) = 0$}}.",
        ),
        (
            "We have $P(X = 1) = p, \\forall p < 1$.",
            "We have $P(X = 1) = {{c1::p}}, \\forall p < 1$.",
        ),
        ("$a < b$ and $b < c$ imply $a < c$.", "$a < b$ and $b < c$ imply {{c1::$a < c$}}."),
        ("The map given by $y = 2x$ is linear.", "The map given by $y = 2x$ is {{c1::linear}}."),
        ("The map (zero iff $x$ is) is linear.", "The map (zero iff $x$ is) is {{c1::linear}}."),
        ("The sum is even, i.e. 2 divides it.", "The sum is {{c1::even}}."),
        ("(Trees are planar) Every tree is planar.", "Every tree is {{c1::planar}}."),
    ],
)
def test_unnamed_theorem_hides_its_conclusion(draft, statement, cloze):
    assert draft(f"**Lemma 1.** {statement}") == [cloze]


def test_each_part_of_a_theorem_is_a_card_with_the_assumptions(draft):
    assert draft("Lemma. Let $z$ be real. Then:\n1. $|z| \\ge 0$\n2. $|-z| = |z|$") == [
        "Let $z$ be real. $|z| \\ge {{c1::0}}$",
        "Let $z$ be real. $|-z| = {{c1::|z|}}$",
    ]


def test_equivalent_conditions_are_asked_together(draft):
    assert draft("Theorem. The following are equivalent:\n- a is odd\n- b\n- c") == [
        "The following are equivalent:\n- a is odd\n- {{c1::b}}\n- {{c1::c}}"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Definition. A tree is *tall* if it is deep, and *wide* if it branches.",
        "Definition. A tree is called:\n- *tall* if it is deep;\n- *wide* if it branches.",
    ],
)
def test_each_term_of_a_definition_is_a_card(draft, text):
    assert [card[0] for card in draft(text)] == [
        "When is a tree **tall**?",
        "When is a tree **wide**?",
    ]


def test_symbol_from_earlier_text_is_named(draft):
    text = "Let $R$ be a ring.\n\nLemma. Every ideal of $R$ is a subgroup.\n\n"
    text += "# Next\n\nLemma. $R$ is flat."
    assert draft(text) == [
        "Let $R$ be a ring. Every ideal of $R$ is {{c1::a subgroup}}.",
        "$R$ is {{c1::flat}}.",
    ]


def test_labelled_definition_replaces_an_informal_one(draft):
    text = "A *cut* is a way to split things.\n\nDefinition. A *cut* is a partition in two."
    assert draft(text) == [("Define a **cut**.", "A **cut** is a partition in two.")]


def test_example_is_split_into_problem_and_working(draft):
    text = "Example. A coin is tossed twice. How likely are two heads? It is $1/4$."
    assert draft(text) == [("A coin is tossed twice. How likely are two heads?", "It is $1/4$.")]


@pytest.mark.parametrize(
    "text",
    [
        "Lemma. The map above is injective.",
        "Lemma. In Figure 3, $f$ is open.",
        "Lemma. The sum in {eq}`total` is finite.",
        "Lemma. If $m$ is prime, then this solution is unique.",
        "Example. Compute the score: $1 + 2 = 3$. Since $3 > 0$, we accept.",
        "A file is named **after its deck**.",
        "If the inequality is strict, then we say that $f$ is *sharp*.",
        "This is called a *saddle*.",
        "The **key idea** is a change of basis.",
        "This is **not** the same as before.",
        "Gradient descent is **slow** on such problems.",
        "Here is a **histogram**:\n\n![](a.png)",
        "## Advantages\n- **Speed**: the method needs one pass",
        "Office hours: Monday from two to four",
        "Example. Find the area of the shape in Figure 2. It is $4$.",
    ],
)
def test_text_that_defines_nothing_or_needs_the_page_gives_no_card(draft, text):
    assert draft(text) == []


def test_paragraph_before_a_proof_is_a_theorem(draft):
    text = "## Primes are odd\nEvery prime over 2 is odd.\n\n*Proof:* Else 2 divides it."
    assert draft(text) == ["Every prime over 2 is {{c1::odd}}."]


def test_restated_theorem_gives_one_card(draft):
    text = "Lemma. We have $a_{i, j} = 0$.\n\nLemma. We have $a_{ij} = 0$."
    assert draft(text) == ["We have $a_{i, j} = {{c1::0}}$."]


def test_indexed_symbol_is_named_by_its_equation(draft):
    assert draft("We define $S_n = n(n+1)$.\n\nLemma. For $k > 0$, $S_k > k$.")[-1] == (
        "Let $S_n = n(n+1)$. For $k > 0$, $S_k {{c1::> k}}$."
    )


def test_one_adjective_is_defined_for_each_noun(draft):
    text = "A set $X$ is *closed* if it has its limits. A map $f$ is *closed* if it keeps them."
    assert [card[0] for card in draft(text)] == [
        "When is a set $X$ **closed**?",
        "When is a map $f$ **closed**?",
    ]


def test_remarks_below_a_definition_are_left_out(draft):
    assert draft("- **Frame**: the list to draw from.\n    - And so on.") == [
        ("Define **Frame**.", "The list to draw from.")
    ]


def test_list_items_share_their_lead_in(draft):
    text = "Definition. Given a set $S$, and a point $a$:\n- The *orbit* of $a$ is the image."
    assert draft(text)[0][0] == "Given a set $S$, and a point $a$: Define the **orbit** of $a$."


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("**Outliers** are points far from the other data.", "Define **outliers**."),
        ("The term **lag** refers to a delay in time.", "Define **lag**."),
        ("A *type I error* is made when a true null fails.", "Define a **type I error**."),
        ("The *yield* is calculated as output over input.", "Define the **yield**."),
        ("A walk is *closed*, meaning that it ends at its start.", "When is a walk **closed**?"),
        ("We need a *metric* (a measure of distance) here.", "Define a **metric**."),
        ("By a *path* we mean a walk without repeats.", "Define a **path**."),
        ("We plot the *gap*, which is the distance between ends.", "Define the **gap**."),
        ("We use the *mode*: the most frequent value.", "Define the **mode**."),
        ("Our tool is the *span* — the set of all sums.", "Define the **span**."),
        ("In a *panel study*, we ask one group each year.", "Define a **panel study**."),
        ("Means vary, while a *constant* is a fixed value.", "Define a **constant**."),
        ("The set of all outcomes is the *sample space*.", "Define the **sample space**."),
        (
            "If $ab = ba$, then $a$ and $b$ are *compatible*.",
            "When are $a$ and $b$ **compatible**?",
        ),
        ("Clearly, $g(t) = 2t$ is an _odd_map_ in $t$.", "Define an **odd map** in $t$."),
    ],
)
def test_emphasized_term_in_prose_gives_a_question(draft, text, question):
    assert [card[0] for card in draft(text)] == [question]


@pytest.mark.parametrize(
    "text",
    [
        "The test is **hard**, which is why we practice it.",
        "**Gradient descent** is very popular in practice.",
        "The *Daily Planet* uses several tactics to sell more copies.",
        "**Sorting** is discussed in many good books.",
        "Theorem. If $f$ is smooth, then the inequality is strict.",
    ],
)
def test_comment_or_missing_formula_gives_no_card(draft, text):
    assert draft(text) == []


def test_mentioned_inequality_is_taken_from_the_previous_paragraph(draft):
    text = (
        "A map $f$ is *monotone* if\n$$f(x) \\le f(y)$$\nfor $x < y$.\n\n"
        "If the inequality holds strictly, we say that $f$ is *strictly monotone*."
    )
    question, answer = draft(text)[1]
    assert question == "When is $f$ **strictly monotone**?"
    assert "f(x) \\le f(y)" in answer


def test_prose_definition_with_a_reference_is_reported():
    text = "Knots are fun.\n\nA *knot* is the curve drawn above."
    lecture = parse_lecture(Path("notes.md"), text, Preamble())
    assert draft_lecture(lecture) == []
    assert find_skipped_statements(lecture, []) == [(3, "statement")]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("A **bare tree** has no leaves and no buds.", ["Define a **bare tree**."]),
        ("Two rooms joined by a door are **linked**.", ["When are two rooms **linked**?"]),
        ("We need a *key* that opens every door in the house.", ["Define a **key**."]),
        ("A CUT is a set of edges that splits a graph.", ["Define a **CUT**."]),
        ('A map is "flat" if it has no folds.', ["When is a map **flat**?"]),
        (
            "The girth of a graph is the length of its least cycle.",
            ["Define the **girth** of a graph."],
        ),
        ("# Stable sorts\nThe sort is stable if it keeps ties.", ["When is a sort **stable**?"]),
        ("# Slack\nThe amount of time that a task can wait.", ["Define **Slack**."]),
        (
            "In a queue, the *head* is the oldest item, and the *tail* is the newest item.",
            ["Define the **head**.", "Define the **tail**."],
        ),
        (
            "Definition. A *base* is a set that gives each point a *unique* address.",
            ["Define a **base**."],
        ),
    ],
)
def test_running_prose_gives_a_question_for_each_term(draft, text, questions):
    assert [card[0] for card in draft(text)] == questions


def test_titled_definition_keeps_its_labelled_axioms(draft):
    text = ":::{prf:definition} Weight\nA map $w$ with two properties:\n\n"
    text += "**W1)** $w \\ge 0$\n\n**W2)** $w(0) = 0$\n:::"
    assert draft(text) == [
        ("Define **Weight**.", "A map $w$ with two properties:\n- W1: $w \\ge 0$\n- W2: $w(0) = 0$")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1. **Compute the total**: add up the rows of the sheet",
        "1. **Sorting**: Sort the rows by their keys",
        "- **Belief:** The majority of experts could be wrong about it",
        "## Assumptions\n1. **Light string**: The string has no mass",
        "- **Caution**: the loop is slow on long lists",
        "- **Final output**: the value from this loop is printed",
    ],
)
def test_step_or_comment_is_no_glossary_entry(draft, text):
    assert draft(text) == []


def test_attribute_entry_asks_for_the_value_of_its_topic(draft):
    assert draft("# Fair coin\n- Mean: $1/2$") == [
        ("Fair coin: give the formula for **Mean**.", "$1/2$")
    ]


@pytest.mark.parametrize(
    ("statement", "cloze"),
    [
        (
            "For a set $S$, where $S$ is finite, the map that sorts $S$ is unique.",
            "For a set $S$, where $S$ is finite, the map that sorts $S$ is {{c1::unique}}.",
        ),
        ("2.4: Every loop is closed.", "Every loop is {{c1::closed}}."),
        ("$T$ is a tree $\\iff T$ is minimal.", "$T$ is a tree iff {{c1::$T$ is minimal}}."),
        (
            "$n$ is prime iff both hold:\n1. $n > 1$\n2. $n$ has no factor",
            "$n$ is prime iff both hold:\n1. {{c1::$n > 1$}}\n2. {{c1::$n$ has no factor}}",
        ),
    ],
)
def test_cloze_hides_the_main_clause(draft, statement, cloze):
    assert draft(f"**Theorem**. {statement}") == [cloze]


def test_statement_in_a_list_item_ends_with_the_item(draft):
    assert draft("- Theorem: Every loop is closed.\n- Read chapter two") == [
        "Every loop is {{c1::closed}}."
    ]


def test_abbreviated_environment_name_is_recognized(draft):
    assert draft("\\begin{crly}Every loop is closed.\\end{crly}", "a.tex") == [
        "Every loop is {{c1::closed}}."
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "## Pruning method\n\n1. Find a leaf.\n2. Delete it.",
            [("Give the steps of **Pruning method**.", "1. Find a leaf.\n2. Delete it.")],
        ),
        (
            "Let $w$ be a walk. The walk above\n1. is *calm* iff $d = 0$\n2. is long.",
            [("When is a walk **calm**?", "The walk is **calm** iff $d = 0$")],
        ),
        (
            "The gap rule is also known as the *parity principle*.",
            ["The gap rule is also known as the {{c1::parity principle}}."],
        ),
        ("- **Process**: Bring the rod near the plate", []),
    ],
)
def test_list_or_alias_gives_a_whole_card_or_none(draft, text, expected):
    assert draft(text) == expected


def test_sequel_of_a_definition_says_what_its_symbol_is(draft):
    text = "Definition. A map $f$ is a *lift* if $p f = g$. If $f$ is onto, we call $f$ a *cover*."
    assert draft(text)[-1][1].startswith("A map $f$ is a lift if $p f = g$. If $f$ is onto")


def test_macro_that_only_resizes_a_saved_command_is_ignored(draft):
    text = r"""
        \DeclarePairedDelimiter\abs{|}{|} \let\oldabs\abs \def\abs{\@ifstar{\oldabs}{\oldabs*}}
        \begin{lemma}We have $\abs{G} = n$.\end{lemma}
        """
    assert draft(text, "a.tex") == [r"We have $\left| G\right| = {{c1::n}}$."]


def test_def_before_a_command_with_arguments_deletes_nothing(draft):
    [(_, answer)] = draft(r"The *norm* of $v$ is defined by $$|v|\def\sqrt{v v}$$")
    assert r"\sqrt{v v}" in answer


def test_cell_break_is_no_text(draft):
    text = '+++ {"slide": true}\nA *lap* is a closed trail.\n+++'
    assert draft(text) == [("Define a **lap**.", "A **lap** is a closed trail.")]
