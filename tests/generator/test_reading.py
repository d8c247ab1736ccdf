"""The source syntaxes: one statement gives the same card in each."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.api.generation import read_lecture

BODY = "Let $p$ be prime. Then $a^p \\equiv a$ modulo $p$."


@pytest.mark.parametrize(
    "template",
    [
        "**Theorem 2.1 (Small lemma).** BODY",
        "**Theorem** (Small lemma): *BODY*",
        "__Thm. 3: Small lemma__\n\nBODY\n\nThis is useful.",
        "THEOREM (Small lemma) : BODY\nProof: By induction.",
        "### Theorem 4 (Small lemma)\nBODY\n\n**Proof.** Omitted.",
        "## Small lemma\n\nBODY",
        "> **Theorem 1** (Small lemma).\n> BODY",
        "> [!theorem]- Small lemma\n> BODY\n\n^thm-1",
        "> [!note] Theorem 5: Small lemma\n> BODY",
        "```ad-theorem\ntitle: Small lemma\nBODY\n```",
        "````{prf:theorem} Small lemma\n:label: small\n\nBODY\n````",
        ":::{admonition} Theorem (Small lemma)\n:class: tip\nBODY\n:::",
        "::: {#thm-small}\n## Small lemma\n\nBODY\n:::",
        '::: {.theorem #small name="Small lemma"}\nBODY\n:::',
        '```{theorem, small, name="Small lemma"}\nBODY\n```',
        '!!! theorem "Small lemma"\n\n    BODY\n\nMore.',
        '<Theorem title="Small lemma">\nBODY\n</Theorem>',
        "\\begin{theorem}[Small lemma]\nBODY\n\\end{theorem}",
    ],
)
def test_markdown_theorem_syntaxes(draft, template):
    assert draft(template.replace("BODY", BODY)) == [("State the **Small lemma**.", BODY)]


@pytest.mark.parametrize(
    "template",
    [
        "\\begin{thm}[Small lemma]\\label{a} % why\nBODY\\footnote{Old.}\n\\end{thm}",
        "\\newtheorem{zz}{Proposition}\n\\begin{zz}[Small lemma~\\cite{f}]BODY\\end{zz}",
        "\\newcommand{\\bt}{\\begin{lemma}}\\def\\et{\\end{lemma}}\n\\bt[Small lemma] BODY \\et",
        "\\begin{frame}{Primes}\\begin{block}{Theorem (Small lemma)}BODY\\end{block}\\end{frame}",
        "\\begin{mythm}{Small lemma}{key}\nBODY\n\\end{mythm}",
        "\\begin{thm}\\textbf{Small lemma.} BODY\\end{thm}",
        "\\begin{thm} (Small lemma, 1640)\nBODY\\end{thm}",
        "\\thm{Small lemma}{BODY}",
        "\\noindent{\\bf Theorem 2 (Small lemma).} BODY",
    ],
)
def test_latex_theorem_syntaxes(draft, template):
    assert draft(template.replace("BODY", BODY), "a.tex") == [("State the **Small lemma**.", BODY)]


def test_latex_text_and_macros_are_converted(draft):
    text = r"""
        \DeclareMathOperator{\dg}{deg} \newcommand{\set}[2][x]{\{#1 : #2\}} \def\kw#1{\textbf{#1}}
        \begin{document}
        An \kw{Erd\H{o}s--R\'enyi hub} is a ``vertex'' in~$\set{\dg x > 2}$, written
        \begin{equation}\label{e} h = 1. \end{equation}
        """
    answer = (
        "An **Erdős–Rényi hub** is a “vertex” in $\\{x : \\operatorname{deg} x > 2\\}$, written"
    )
    assert draft(text, "a.tex") == [("Define an **Erdős–Rényi hub**.", f"{answer}\n$$h = 1$$")]


@pytest.mark.parametrize(
    "text",
    [
        "```python\n# A *tree* is a graph without cycles.\n```",
        "<!-- A *tree* is a graph without cycles. -->",
        "[A *tree* is a graph, as you will see.]",
        "**Proof.** A *tree* is a graph without cycles.",
        "Theorem 2 shows that every tree is planar.",
    ],
)
def test_code_comments_asides_and_proofs_give_no_cards(draft, text):
    assert draft(text) == []


@pytest.mark.parametrize(
    ("plain", "expected"),
    [
        ("s = sqrt(a_1^2 + ... + a_n^2)", r"s = \sqrt{a_1^2 + \dots + a_n^2}"),
        ("a + b != c", r"a + b \ne c"),
        ("W = F . d", r"W = F \cdot d"),
        ("K = {t : |t| <= rho}", r"K = \{t : |t| \le \rho\}"),
        ("q = p(x)/(1 - p(x))", r"q = \frac{p(x)}{1 - p(x)}"),
        ("b[i+1] = b[i] + cost[0]", r"b[i+1] = b[i] + \mathrm{cost}[0]"),
        ("     a + b\nm = -------\n       2", r"m = \frac{a + b}{2}"),
        ("     2\nA = r  + 1", "A = r^2 + 1"),
    ],
)
def test_plain_text_math_becomes_latex(draft, plain, expected):
    assert draft(f"spread:\n\n{plain}\n", "a.txt") == [("Define **spread**.", f"$${expected}$$")]


def test_entities_are_decoded_to_text(draft):
    [(_, answer)] = draft("Key: the caf&eacute;&#10;code&#xF0001;word")
    assert answer == "The café code word"


def test_table_of_terms_gives_entries(draft):
    text = "| Term | Meaning |\n|---|---|\n| *Arc* | An edge with a direction |\n"
    assert draft(text) == [("Define **Arc**.", "An edge with a direction")]


FRAGMENTS = [
    *("$", "$$", "**", "*", "\n", "\n\n", "> ", "- ", "1. ", "```", ":::", "{", "}", "[", "]", "("),
    *(r"\begin{theorem}", r"\end{theorem}", r"\item ", r"\begin{itemize}", r"\emph{", "\\", "|"),
    *("Definition. ", "Example: ", "Lemma: ", "# ", "A ", "tree ", "is a ", "is called ", "if "),
    *("then ", "Let ", "$x = 2$", "x^2 = ", "---", ". ", ": ", "Find ", r"\def\a{\a}\a ", "«", "%"),
]


@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), st.sampled_from(["md", "tex"])
)
def test_any_text_gives_items_on_its_own_lines(tmp_path_factory, text, suffix):
    directory = tmp_path_factory.getbasetemp()
    items = read_lecture(directory, directory / f"a.{suffix}", text)
    assert all(1 <= item.line <= text.count("\n") + 1 for item in items)


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
@pytest.mark.parametrize(
    "unit", ["*a ", "[a ", "{", "$", "a = ", "\\def\\a", "- a\n", "If a, ", "(a. "]
)
def test_repeated_syntax_takes_no_quadratic_time(draft, name, unit):
    start = time.process_time()
    assert draft(unit * 5_000, name) == []
    assert time.process_time() - start < 10


def test_macro_arguments_and_stars_do_not_leak(draft):
    text = r"""
        \newcommand{\draftnote}[1]{} \DeclarePairedDelimiter{\card}{|}{|} \let\e\emptyset
        \begin{lemma}We have $\card*{\e} = 0$. \draftnote{If so, then check this.}\end{lemma}
        """
    assert draft(text, "a.tex") == [r"We have $\left| \emptyset \right| = {{c1::0}}$."]


def test_doubled_backslash_before_a_brace_is_one(draft):
    [(_, answer)] = draft(r"A *pair* is a set $\\{a, b\\}$ of two steps.")
    assert answer == r"A **pair** is a set $\{a, b\}$ of two steps."
