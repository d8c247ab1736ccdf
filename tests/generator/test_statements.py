"""An answer is the complete statement, and a cloze hides only a conclusion that is certain."""

from pathlib import Path

import pytest

from flashgen.generator.drafting.rules import draft_lecture
from flashgen.generator.drafting.skipped import find_skipped_statements
from flashgen.generator.reading.lecture import parse_lecture
from flashgen.generator.reading.preamble import Preamble


@pytest.mark.parametrize(
    "text",
    [
        "A **trail** is a list of steps. These steps must be adjacent.",
        "A **lap** is a closed trail. Additionally, it cannot repeat a step.",
        "The **drift** is the mean step. It is given by\n$$d = p - q$$\nwhere $p$ is the bias.",
        "The **drift** is the mean step. For a fair walk, it is defined as\n$$d = 0$$",
        "All steps of a walk are small. Their size is called the **mesh** of a walk.",
        "We see **drift**, where readings move over time, in every probe.",
        "Let $w$ be a closed walk. Then $w$ is called a **lap**.",
    ],
)
def test_answer_is_the_whole_statement(draft, text):
    [(question, answer)] = draft(text)
    assert answer == text or f"{question.partition(' Define')[0]} {answer}" == text


def test_example_after_a_definition_is_left_out(draft):
    [(_, answer)] = draft("A **lap** is a closed trail. For example, a square is one.")
    assert answer == "A **lap** is a closed trail."


def test_each_term_of_a_sentence_gets_the_whole_sentence(draft):
    text = "A knot is *tame* if it is smooth, and *wild* otherwise."
    assert draft(text) == [
        ("When is a knot **tame**?", "A knot is **tame** if it is smooth, and wild otherwise."),
        ("When is a knot **wild**?", "A knot is tame if it is smooth, and **wild** otherwise."),
    ]


def test_pronoun_stands_for_the_previous_subject(draft):
    text = "Definition. A knot is *tame* if it is smooth. It is *wild* if it is not tame."
    assert draft(text)[1][0] == "When is a knot **wild**?"


def test_name_of_a_part_brings_the_whole_definition(draft):
    text = "Definition. A *grid* is a set $C$ of squares. The elements of $C$ are called *cells*."
    assert draft(text)[1][1].startswith("A grid is a set $C$ of squares. The elements")


def test_labelled_definition_continues_with_its_further_terms(draft):
    text = "Definition. Let $w$ be a walk. Define:\n\n$$s_i = w_i - w_0$$\n\n"
    [(question, _)] = draft(text + "The **reach** of $w$ is the largest $s_i$.")
    assert question.startswith("Let $w$ be a walk. Define:")


def test_symbol_of_another_theorem_is_not_declared(draft):
    text = "Lemma. For any graph $G$, $e(G) \\ge 0$.\n\nLemma. If $|G|$ is prime, $G$ is cyclic."
    assert draft(text)[1] == "If $|G|$ is prime, $G$ is {{c1::cyclic}}."


def test_unpunctuated_line_is_a_sentence(draft):
    text = "Each pair is called a link\nLinks are drawn in blue"
    assert draft(text) == [("Define a **link**.", "Each pair is called a **link**")]


def test_step_of_an_example_is_no_formula_card(draft):
    assert draft("## Example 1\n\nA shop sells pens.\n\n**Total cost:**\n$$c = 2n$$") == []


def test_underlined_heading_may_follow_removed_markup(draft):
    text = "[a](https://example.org/long/path)\n\nDrift\n-----\n$$d = p$$"
    assert draft(text) == [("Give the formula for **Drift**.", "$$d = p$$")]


def test_name_of_a_formula_brings_its_equation(draft):
    text = "Define\n$$[w] = \\{w_i\\}$$\nWe call $[w]$ the *trace set*."
    assert draft(text) == [("Define the **trace set**.", text.replace("*", "**"))]


def test_listed_hypotheses_stay_with_their_conclusion(draft):
    text = "Lemma.\n- Let $w$ be a walk.\n- Let $v$ be its end. Then $v$ is reachable."
    assert draft(text) == ["Let $w$ be a walk. Let $v$ be its end. Then $v$ is {{c1::reachable}}."]


def test_announced_synonyms_give_a_card(draft):
    assert draft("Define *mesh* (aka step size or grain)") == [
        ("What else is the **mesh** called?", "Step size or grain")
    ]


def test_label_command_starts_a_statement(draft):
    text = "\\theorem{Gap theorem}\nNo row of a grid has two gaps."
    assert draft(text, "a.tex") == [
        ("State the **Gap theorem**.", "No row of a grid has two gaps.")
    ]


def test_definition_replaces_an_overview_item(draft):
    text = (
        "- Slow decay: the terms get small in the end\n\n## Slow decay\n\n"
        "We say a sequence decays slowly if\n$$n a_n \\to 1$$"
    )
    [(question, _)] = draft(text)
    assert question == "What does it mean that a sequence **decays slowly**?"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "**Gap Theorem**\n\nWhen a gap exists, it is unique in its row.",
            "State the **Gap Theorem**.",
        ),
        ("Gap lemma\nStatement: If $g$ is a gap, then $g > 0$.", "State the **Gap lemma**."),
        ("## Flat walk\n\nA flat walk is constant at every step.", "Define a **flat walk**."),
        ("<h2>Drift</h2>\n\n- $d = p - q$", "Give the formula for **Drift**."),
        ("Mesh\n: The largest step of a walk.", "Define **Mesh**."),
        ("Definition: Mesh Size\n\n$$m = \\max_i s_i$$", "Define **Mesh Size**."),
        ("- Mesh size – largest of the steps", "Define **Mesh size**."),
        (
            "Lemma (Uniqueness of gaps). No row has two.",
            "State the lemma on **Uniqueness of gaps**.",
        ),
        ("# Walks\n## Basics\nThe *mesh* is the largest step.", "Walks: Define the **mesh**."),
    ],
)
def test_structure_names_the_statement(draft, text, expected):
    assert [question for question, _ in draft(text)] == [expected]


def test_verb_that_is_the_conclusion_is_hidden(draft):
    assert draft("Lemma. If $f'(c) = 0$, then $c$ minimizes $f$.") == [
        "If $f'(c) = 0$, then $c$ {{c1::minimizes $f$}}."
    ]


def test_list_after_an_assumption_holds_the_conclusions(draft):
    text = "Theorem (Gap theorem): Let $g$ be a gap, $h$ its l.u.b.\n\n1. $g < h$\n2. $h < 1$"
    assert draft(text)[0][1].endswith("1. $g < h$\n2. $h < 1$")


def test_listed_formulas_with_one_left_side_give_no_cards(draft):
    text = "Properties of waves:\n- $s(x) = s(-x)$\n- $s(x) = s(x + 1)$\n- $s(0) = 1$"
    assert draft(text) == ["Properties of waves: $s(0) = {{c1::1}}$"]


def test_parameter_name_is_a_cloze(draft):
    assert "{{c1::level}}" in draft("$h = 2$ is called a contour of $h$ for the level 2.")[1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Gap theorem\n\nWe will need this later.", [(3, "result")]),
        ("Walks are fun.\n\nThe shape in Figure 2 is called a knot.", [(3, "statement")]),
        ("We now meet the **mesh**.", [(1, "statement")]),
        ("The **mesh** is the largest step. We now use the **mesh**.", []),
    ],
)
def test_statement_without_a_card_is_skipped(text, expected):
    lecture = parse_lecture(Path("notes.md"), text, Preamble())
    assert find_skipped_statements(lecture, draft_lecture(lecture)) == expected


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("# Knots\n\nA knot is tame if it is smooth.", "When is a knot **tame**?"),
        (
            "Definition. A table is in flat form if it **has no nested rows**.",
            "What does it mean that a table is in **flat form**?",
        ),
        (
            "Definition. A machine **halts** on $w$ iff there is a last step.",
            "What does it mean that a machine **halts** on $w$?",
        ),
        ("Definition. A walk in which no step repeats is simple.", "When is a walk **simple**?"),
        ("Two walks are parallel when they never meet.", "When are two walks **parallel**?"),
        ("Idle time is the time that a server waits.", "Define **Idle time**."),
        ("The width of a walk is known as its drift range.", "Define the **drift range**."),
        (
            "The law of **mass action** states that rates multiply.",
            "State the **law of mass action**.",
        ),
        (
            "It helps to scale the drift to get the **slope** of a walk:\n$$s = d/n$$",
            "Give the formula for the **slope** of a walk.",
        ),
        ("We work with a **gauge**, a map $g$ such that $g(0)=0$.", "Define a **gauge**."),
        ("The **lap rule** goes further: every lap has an even length.", "State the **lap rule**."),
        ("- trace := sum of the diagonal entries", "Define **trace**."),
        (
            "# Walks\n\n- **Lap**\n  - closed trail without repetition\n  - rare",
            "Walks: Define **Lap**.",
        ),
    ],
)
def test_question_asks_for_what_is_defined(draft, text, question):
    assert [card[0] for card in draft(text)] == [question]


def test_stressed_condition_is_not_a_term(draft):
    text = "Definition. A table is *tidy* if:\n- it is flat\n- every cell is *fully filled* in"
    assert [card[0] for card in draft(text)] == ["When is a table **tidy**?"]


def test_definition_keeps_its_list_of_components(draft):
    text = "Definition. A **net** is a pair $(P, T)$\n\n- $P$: its places\n- $T$: its steps"
    assert draft(text)[0][1].endswith("- $P$: its places\n- $T$: its steps")


def test_named_result_leaves_out_the_narrative(draft):
    text = "# Bayes' rule\n\nFor $P(B)>0$, we can now write:\n$$P(A|B)=P(B|A)P(A)/P(B)$$"
    assert draft(text) == [("State **Bayes' rule**.", "For $P(B)>0$,\n$$P(A|B)=P(B|A)P(A)/P(B)$$")]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Call a walk $w$ *short* if it has two steps.", "When is a walk $w$ **short**?"),
        ("Let $w$ be a walk. Its reverse $w'$ is the walk backwards.", "Define the **reverse**."),
        ("$w \\to v$ means that $w$ ends at $v$.", "What does $w \\to v$ mean?"),
        ("We denote the set of all walks in $G$ by $W(G)$.", "What does $W(G)$ denote?"),
        (
            "$u$ leads to $v$ if there is a short walk from $u$ iff it ends at $v$.",
            "What does it mean that $u$ **leads** to $v$?",
        ),
    ],
)
def test_labelled_definition_needs_no_usual_cue(draft, text, question):
    assert [card[0] for card in draft(f"Definition. {text}")] == [question]


def test_sequel_of_a_definition_takes_it_along(draft):
    text = "Definition. A *tour* of $G$ is a closed walk. We then call $G$ a *circuit graph*."
    assert draft(text)[1][1].startswith("A tour of $G$ is a closed walk.")


def test_lemma_is_not_named_after_the_theorem_of_its_section(draft):
    assert draft("# Walk Theorem\n\nLemma. Every lap is closed.") == [
        "Every lap is {{c1::closed}}."
    ]


def test_unrelated_list_does_not_inherit_an_assumption(draft):
    text = "Let $T=2n$. Then $T$ is even.\n\n- Union bound: $P(A \\cup B) \\le P(A)+P(B)$"
    assert draft(text)[-1] == ("State the **Union bound**.", "$P(A \\cup B) \\le P(A)+P(B)$")


def test_named_result_has_all_its_cases(draft):
    text = "# Walk Theorem\n\nLet $w$ be a walk. Then $d=0$ if $w$ is closed.\n$d>0$ if not."
    assert draft(text)[0][1].endswith("$d>0$ if not.")


def test_each_named_property_gets_a_card(draft):
    text = "# Properties of walks\n\n1. Additivity: $|uv| \\le |u|+|v|$\n2. Symmetry: $|u'|=|u|$"
    assert [card[0] for card in draft(text)] == [
        "Properties of walks: state **Additivity**.",
        "Properties of walks: state **Symmetry**.",
    ]


def test_parts_with_the_same_subject_hide_their_formulas(draft):
    text = "Theorem.\n- joining is associative: $u(vw)=(uv)w$\n- joining is unital: $ue=u$"
    assert draft(text) == [
        "Joining is associative: $u(vw)={{c1::(uv)w}}$",
        "Joining is unital: $ue={{c1::u}}$",
    ]


def test_numbered_property_is_a_reference_and_not_a_label(draft):
    assert draft("Property (2) is often called additivity.") == []


def test_noun_does_not_name_a_symbol_in_the_next_paragraph(draft):
    text = "A gauge acts on a random walk\n\n  X: S -> set of values\n\nLemma. $X$ is bounded."
    assert draft(text)[-1] == "$X$ is {{c1::bounded}}."


def test_heading_does_not_replace_an_emphasized_term(draft):
    text = "# Walk operations\n\nDefinition. From a walk we form a shorter one by **pruning**."
    assert [card[0] for card in draft(text)] == ["Walk operations: Define **pruning**."]


def test_sentence_goes_on_after_its_formula(draft):
    [(_, answer)] = draft("A walk $w$ is **calm** if the map\n\n$$t \\mapsto w_t$$\n\nis\nconvex.")
    assert answer.endswith("is convex.")


def test_labelled_item_stays_in_its_theorem(draft):
    text = "> [!theorem] Lap Theorem\n> - Setting: $w$ is closed.\n> - Theorem: $w$ has a lap."
    [(_, answer)] = draft(text)
    assert answer.endswith("$w$ has a lap.")


def test_named_test_takes_its_cases(draft):
    text = "1. **Drift Test:** Let $d = p - q$.\n    - $d > 0$: escapes.\n    - $d = 0$: returns."
    [(question, answer)] = draft(text)
    assert (question, answer[-8:]) == ("State the **Drift Test**.", "returns.")
