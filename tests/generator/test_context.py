"""A draft takes along what it needs from the rest of the notes, and nothing else."""

import pytest


def test_anaphor_brings_its_antecedent(draft):
    text = "A *plain word* has no digits. A *token* is what remains if those limits are dropped."
    assert draft(text)[1] == (
        "Define a **token**.",
        "A plain word has no digits. A **token** is what remains if those limits are dropped.",
    )


def test_otherwise_brings_the_condition(draft):
    text = (
        "Definition. A job is *late* if it ends after noon. Noon is local. Otherwise, it is early."
    )
    assert draft(text)[1][1] == "A job is late if it ends after noon. Otherwise, it is **early**."


@pytest.mark.parametrize(
    ("name", "equation", "reference"),
    [
        ("a.md", "$$x^2 = x$$ (idem)", "{eq}`idem`"),
        ("a.md", "```{math}\n:label: idem\nx^2 = x\n```", "{eq}`idem`"),
        ("a.md", "$$x^2 = x$$\n:eqlabel:`idem`", ":eqref:`idem`"),
        ("a.qmd", "$$x^2 = x$$ {#eq-idem}", "@eq-idem"),
        ("a.Rmd", "$$x^2 = x (\\#eq:idem)$$", "\\@ref(eq:idem)"),
        ("a.tex", "\\begin{equation}\\label{idem} x^2 = x\\end{equation}", "\\eqref{idem}"),
    ],
)
def test_referenced_equation_is_inlined(draft, name, equation, reference):
    text = f"{equation}\n\nDefinition. An element that satisfies {reference} is called stable."
    assert draft(text, name) == [
        (
            "When is an element **stable**?",
            "An element that satisfies $x^2 = x$ is called **stable**.",
        )
    ]


def test_citation_is_removed_from_a_statement(draft):
    text = "Corollary. By Theorem 2.1, every tree is planar {cite}`euler`."
    assert draft(text) == ["Every tree is {{c1::planar}}."]


def test_above_as_a_preposition_is_no_reference(draft):
    text = "Definition. A stack is *sorted* if each disk is wider than the disk above it."
    assert [card[0] for card in draft(text)] == ["When is a stack **sorted**?"]


def test_setting_in_prose_reaches_the_next_statement(draft):
    text = "Consider reals $a, b$ with $b > 0$.\n\nDefinition. The *ratio* of $a$ to $b$ is $a/b$."
    assert draft(text)[0][0] == (
        "Consider reals $a, b$ with $b > 0$. Define the **ratio** of $a$ to $b$."
    )


def test_abbreviation_reaches_a_later_section(draft):
    text = "Write $k = |S|$.\n\n# Subsets\n\nLemma. The number of subsets is $2^k$."
    assert draft(text) == ["Let $k = |S|$. The number of subsets is {{c1::$2^k$}}."]


@pytest.mark.parametrize(
    "earlier",
    ["We often meet a closed set $A$ here.", "Proof. Count them.\n\nLet $A$ be a bounded set."],
)
def test_local_symbol_does_not_restrict_a_definition(draft, earlier):
    text = f"{earlier}\n\nThe *hull* of $A$ is its least convex superset."
    assert draft(text) == [
        ("Define the **hull** of $A$.", "The **hull** of $A$ is its least convex superset.")
    ]


def test_heading_does_not_name_a_theorem_if_another_has_the_name(draft):
    text = "# Gap theorem\n\nLemma. Every gap is open.\n\nTheorem (Gap theorem). No gap is empty."
    assert draft(text) == [
        "Every gap is {{c1::open}}.",
        ("State the **Gap theorem**.", "No gap is empty."),
    ]


def test_analogous_definition_brings_its_model(draft):
    text = "- A list has a *peak* at $i$ if $a_i$ is largest.\n- A *dip* is defined similarly."
    assert draft(text) == [
        (
            "What does it mean that a list has a **peak** at $i$?",
            "A list has a **peak** at $i$ if $a_i$ is largest.",
        ),
        (
            "Define a **dip**.",
            "A list has a peak at $i$ if $a_i$ is largest. A **dip** is defined similarly.",
        ),
    ]


def test_listed_property_starts_with_its_heading(draft):
    assert draft("Properties of a norm:\n\n- $N(0) = 0$\n- It is useful.") == [
        "Properties of a norm: $N(0) = {{c1::0}}$"
    ]


def test_cloze_without_words_starts_with_its_section(draft):
    assert draft("# Determinants\n\nLemma. $|AB| = |A||B|$.") == [
        "Determinants: $|AB| = {{c1::|A||B|}}$."
    ]


def test_script_of_a_relation_stays_visible(draft):
    assert draft(r"Lemma. For every set $A$, $A \le_T A \cup A$.") == [
        r"For every set $A$, $A \le_T {{c1::A \cup A}}$."
    ]


@pytest.mark.parametrize(
    "text",
    [
        r"A *rook* is a piece that moves as in \diagram{rook}.",
        "\\begin{comment}\nA *rook* is a piece that moves in lines.\n\\end{comment}",
    ],
)
def test_unconverted_markup_and_comments_give_no_draft(draft, text):
    assert draft(text) == []


def test_json_front_matter_is_not_a_title(draft):
    text = '---\n{"publish":true}\n---\n\n> [!definition]\n> A *rook* is a piece on a board.'
    assert [question for question, _ in draft(text)] == ["Define a **rook**."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "## Escape time\n\nThe time to leave a box is given by\n$$r/v$$",
            "Define **Escape time**.",
        ),
        (
            "## Law of returns\n\nThis law is old. It states that every walk on a line comes home.",
            "State the **Law of returns**.",
        ),
        (
            "We need the **Return Theorem**, which states that every walk on a line comes home.",
            "State the **Return Theorem**.",
        ),
        ("For a closed walk the turning rate is\n$$t = a/n$$", "Define the **turning rate**."),
        ("The walks from a fixed vertex form a *fan*.", "Define a **fan**."),
        (
            "A walk $w$ is a *loop* with *period* $p$ if $w_p = w_0$.",
            "When is a walk $w$ a **loop** with period $p$?",
        ),
        (
            "Definition. A walk is said to be (strictly) rising if each step goes up.",
            "When is a walk (strictly) **rising**?",
        ),
    ],
)
def test_question_asks_for_the_named_concept(draft, text, expected):
    assert [question for question, _ in draft(text)] == [expected]


def test_equation_above_is_the_previous_one(draft):
    text = "Flows balance when\n$$a = b$$\nThe equation above is called the *flow condition*."
    assert "$$a = b$$" in draft(text)[0][1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A [[Graphs#walk]] is *shut* if it ends at home.", "When is a walk **shut**?"),
        ("First and last steps are called *ends*.", "Define **ends**."),
        ("Here $d$ is the drift, defined as\n$$d = p - q$$", "Define the **drift**."),
        ("**Pascal walk** is a walk that only goes down.", "Define **Pascal walk**."),
    ],
)
def test_terse_wording_gives_a_question(draft, text, expected):
    assert [question for question, _ in draft(text)] == [expected]


def test_unfinished_condition_keeps_its_list(draft):
    [(_, answer)] = draft("A *guard* is a test such that given $x$\n\n- it ends\n- it is pure")
    assert answer.endswith("- it ends\n- it is pure")


def test_equivalence_in_prose_is_a_theorem(draft):
    assert draft("A finite walk has a loop if, and only if, a vertex repeats.") == [
        "A finite walk has a loop if and only if {{c1::a vertex repeats}}."
    ]


def test_short_section_defines_its_heading(draft):
    body = "Showing that one walk can be bent into another without a cut."
    assert draft(f"## Homotopy\n\n{body}") == [("Define **Homotopy**.", body)]


@pytest.mark.parametrize(
    "text",
    [
        "First moments are called *means* in most books.",
        "Formally real fields are called *orderable* fields.",
        "Similarly ordered sequences are called *comonotone*.",
        "Precisely one root is called the *pivot*.",
    ],
)
def test_modifier_that_resembles_a_connective_is_kept(draft, text):
    [(_, answer)] = draft(text)
    assert answer == text.replace("*", "**")


def test_answer_names_a_quantity_from_another_section(draft):
    text = (
        "# A\n\nWe define the *flow rate* as\n$$q_\\nu = V/t$$\n\n"
        "# B\n\nWe define the *load* as\n$$L = c q_\\nu$$"
    )
    assert draft(text)[1][1].endswith(r"Here $q_\nu$ is the flow rate.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Flow Rate\n$$q = V/t$$", ("Give the formula for **Flow Rate**.", "$$q = V/t$$")),
        (
            "- Steady flow\n  - A flow that is constant in time",
            ("Define **Steady flow**.", "A flow that is constant in time"),
        ),
        (
            "The work on a gas, at rest, is defined as\n$$W = pV$$",
            "The work on a gas, at rest, is defined as\n$$W = {{c1::pV}}$$",
        ),
    ],
)
def test_definition_without_emphasis_or_colon(draft, text, expected):
    assert draft(text) == [expected]


def test_labelled_definition_leaves_out_the_comments_around_it(draft):
    text = (
        "Definition. I think that the book has this too. A ring is *small* if it is finite. "
        "We will use it next week."
    )
    assert draft(text) == [("When is a ring **small**?", "A ring is **small** if it is finite.")]


def test_parallel_definitions_get_one_clause_each(draft):
    text = "A walk is *calm* if it is closed; *tame* if it is short; and *wild* if it is long."
    assert [answer for _, answer in draft(text)] == [
        "A walk is **calm** if it is closed.",
        "A walk is **tame** if it is short.",
        "A walk is **wild** if it is long.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Definition. A walk is *calm* if some $c$ bounds its steps. In this case, $c$ is "
            "called a *cap*.",
            "A walk is calm if some $c$ bounds its steps. In this case, $c$ is called a **cap**.",
        ),
        (
            "Lemma. Every walk has $d(w) = p - q$ for some counts.\n\n"
            "This difference is called the *drift*.",
            "Every walk has $d(w) = p - q$ for some counts. This difference is called the "
            "**drift**.",
        ),
        (
            "- tree edge: an edge of the search tree, e.g., the first in the figure above",
            "An edge of the search tree.",
        ),
    ],
)
def test_definition_has_its_antecedent_and_no_reference(draft, text, expected):
    assert draft(text)[-1][1] == expected


def test_entry_gets_the_headings_that_name_its_subject(draft):
    text = "# Regression\n\n## Special case\n\n- Full rank: $r(X) = k + 1$"
    [(question, _)] = draft(text)
    assert question == "Regression: Give the formula for **Full rank**."
