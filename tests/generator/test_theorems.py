"""A theorem's cloze shows enough to determine its answer, and hides no remark."""

import pytest

from flashgen.generator.drafting.formula_clozes import hide_right_sides, split_formula


def format_deletions(text):
    """Expand each `⟦…⟧` to a cloze."""
    return text.replace("⟦", "{{c1::").replace("⟧", "}}")


def remove_deletions(text):
    return text.replace("⟦", "").replace("⟧", "")


@pytest.mark.parametrize(
    "expected",
    [
        r"u \le v \text{ and } v \le w \rightarrow ⟦u \le w⟧",
        r"d(w) = 0 \text{ iff } ⟦w_0 = w_n \text{ and } n > 0⟧",
        r"s_n \to ⟦0⟧, \quad t_n \to ⟦1⟧",
        r"d(w) \ge ⟦0⟧",
        r"x ⟦> 0⟧",
        r"c_{ij} = ⟦0⟧, \quad i,j=1,2,\ldots,n",
        r"⟦|s_n - s| < \epsilon⟧ \quad \text{for } n > N",
        r"d(uv) = d(u) + d(v) = p - q = ⟦2p - 1⟧",
        "d(w) = ⟦p - q = 2p - 1⟧",
        r"\begin{aligned} m &= a + a \\ &= ⟦2a⟧ \end{aligned}",
        r"m = ⟦a + b⟧ \equiv M",
        r"⟦a - b⟧ \le m(w) \le ⟦a + b⟧",
        r"m(t) = ⟦2t⟧, \quad t > 0",
        r"\forall t > 0, m(t) = ⟦2t⟧",
        r"m(t) \neq ⟦0⟧ \quad \forall t \in T",
    ],
)
def test_formula_cloze_hides_the_result(expected):
    assert hide_right_sides(remove_deletions(expected)) == format_deletions(expected)


def test_sides_exclude_the_aligned_environment():
    assert split_formula(r"\begin{aligned} m &= 2a \end{aligned}") == ("m", "2a")


@pytest.mark.parametrize(
    "expected",
    [
        "Let $w$ be a lap. Then $w$ is ⟦finite⟧ and its mesh is ⟦positive⟧.",
        "If $w$ is a lap, then $w$ is ⟦closed⟧, $d(w) = ⟦0⟧$, and $m(w) \\le ⟦n/2⟧$.",
        "If the walk $u$ is calm, then ⟦so is its reverse⟧.",
        "If $uv$ is a lap then ⟦$u = e$ or $v = e$⟧.",
        "In every finite grid there exists ⟦a closed tour⟧.",
        "If a grid is thin, then there is ⟦at most one⟧ tour of it.",
        "If $w$ is a lap, then $2 \\mid ⟦n(w)⟧$.",
        "A walk is calm iff the following condition holds: ⟦no step repeats⟧.",
        "The pruning algorithm produces ⟦a shortest lap⟧.",
        "Every lap of a grid is isomorphic to ⟦a cycle⟧.",
        "Every lap is ⟦a closed walk⟧ in the double cover of the underlying square grid.",
        "The mesh of a lap equals ⟦$2n$⟧:\n$$m(w) = ⟦2n⟧$$",
        "A lap has ⟦at least four steps⟧, with equality iff it is a square.",
        "A walk is a lap only if ⟦its length is even⟧.",
        "If $w$ is calm, then either ⟦$w$ is a lap or $w$ is empty⟧.",
        "Let $w$ be a lap. It holds that $w$ is ⟦closed⟧.",
        "For every lap $w$, the inequality $m(w) \\le ⟦n/2⟧$ holds.",
        "The walk escapes if ⟦$p > q$⟧ and returns if ⟦$p = q$⟧.",
        "Every lap is ⟦closed⟧ and has ⟦an even length⟧.",
        "Every trail can be extended to ⟦a lap⟧.",
        "Let $g$ be a grid. There ⟦does not exist⟧ a lap of odd length in $g$.",
        "For every lap $w$: $d(w) = ⟦0⟧$.",
        "$u$ and $v$ are two laps. Suppose $u \\sim v$, then $d(u) = ⟦d(v)⟧$.",
    ],
)
def test_unnamed_theorem_gets_a_cloze(draft, expected):
    assert draft(f"Lemma. {remove_deletions(expected)}") == [format_deletions(expected)]


@pytest.mark.parametrize(
    "remark",
    [
        " — a fact that surprises many",
        ", which makes it easy to draw",
        ", but it need not be short",
        " (parity argument)",
        " because no step is lost",
        ": no step is left over",
    ],
)
def test_remark_is_not_on_the_front(draft, remark):
    assert draft(f"Lemma. Every lap is even{remark}.") == ["Every lap is {{c1::even}}."]


def test_parts_with_the_same_front_share_a_card(draft):
    assert draft("Lemma. Let $w$ be a lap.\n1. $w$ is closed.\n2. $w$ is even.") == [
        "Let $w$ be a lap. $w$ is {{c1::closed}} and {{c1::even}}."
    ]


def test_setting_and_formula_in_one_prose_sentence_get_a_cloze(draft):
    expected = "Let $u$ and $v$ be walks, then $d(uv) = ⟦d(u) + d(v)⟧$."
    assert draft(remove_deletions(expected)) == [format_deletions(expected)]


def test_unused_notation_is_not_on_the_front(draft):
    text = "Let $r$ denote the rank of a step $s$.\n\nA walk is calm if and only if $d_s = 0$."
    assert draft(text)[-1] == "A walk is calm if and only if {{c1::$d_s = 0$}}."


def test_subject_is_declared_although_the_theorem_has_assumptions(draft):
    text = "A grid $G$ has rows.\n\n# Tours\n\nA grid $G$ has cells.\n\n# Laps\n\n"
    cloze = draft(text + "Lemma. Let $k > 1$. Then $G$ has a lap of length $2k$.")[-1]
    assert cloze.startswith("Let $G$ be a grid. Let $k > 1$.")


def test_reference_to_earlier_hypotheses_is_reworded(draft):
    assert draft("Lemma. Under the assumptions of Lemma 2, every lap is even.") == [
        "Under suitable hypotheses, every lap is {{c1::even}}."
    ]


@pytest.mark.parametrize(
    ("title", "prefix"),
    [("Key Lemma", ""), ("Ada", "Ada: "), ("Lap parity", "Lap parity: "), ("Even laps", "")],
)
def test_generic_title_is_a_prefix_unless_it_reveals_the_answer(draft, title, prefix):
    assert draft(f"Theorem ({title}). Every lap is even.") == [
        prefix + "Every lap is {{c1::even}}."
    ]


def test_collection_of_laws_is_split(draft):
    assert draft("Theorem (Drift laws).\n1. $d(uv) = d(u) + d(v)$\n2. $d(e) = 0$") == [
        "Drift laws: $d(uv) = {{c1::d(u) + d(v)}}$",
        "Drift laws: $d(e) = {{c1::0}}$",
    ]


def test_declaration_follows_the_title(draft):
    text = "Let $W$ be a random walk.\n\nTheorem (Ada). The range of $W$ is unbounded."
    assert draft(text) == ["Ada: Let $W$ be a random walk. The range of $W$ is {{c1::unbounded}}."]


@pytest.mark.parametrize(
    ("prose", "statement"),
    [
        ("Let $W$ be a random walk.", "$\\forall W\\, d(W) \\le 1$"),
        ("Take a vector $W$ as the sum of all steps.", "The norm of $W$ is finite."),
    ],
)
def test_unrelated_declaration_is_not_added(draft, prose, statement):
    assert not draft(f"{prose}\n\nLemma. {statement}")[-1].startswith(("Let", "Take"))


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Let $L(G)$ denote the set of laps in $G$.", "What does $L(G)$ denote?"),
        ("By $L(G)$ we mean the set of laps in $G$.", "What does $L(G)$ denote?"),
        ("$w^R$ is shorthand for the reverse of $w$.", "What does $w^R$ denote?"),
        ("We write $u \\sim v$ if both have the same end.", "What does $u \\sim v$ mean?"),
        ("For $r > 0$, define the unit band $B := [0, r]$.", "Define the **unit band** $B$."),
    ],
)
def test_notation_gets_a_card(draft, text, question):
    assert draft(text) == [(question, text)]


@pytest.mark.parametrize(
    "text",
    [
        "For $m = 2x$, $K = 4$.",
        "If $n = 3$, then $p(y_1, y_2) = p(y_2, y_1)$.",
        "A lap has 4 steps. How long is it? How wide is it?\n\nSolution. It has length $4$.",
    ],
)
def test_incomplete_example_gets_no_card(draft, text):
    assert draft(f"Example. {text}") == []


def test_alternatives_are_not_joined_as_if_all_held(draft):
    text = (
        "Lemma. For each $x$, exactly one of the following holds.\n1. $x$ is odd.\n2. $x$ is even."
    )
    [cloze] = draft(text)
    assert cloze.endswith("1. {{c1::$x$ is odd.}}\n2. {{c1::$x$ is even.}}")
