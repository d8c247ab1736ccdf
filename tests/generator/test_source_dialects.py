"""The syntax of site generators, editors and LaTeX packages."""

import time

import pytest

THEOREM = "If $n$ is even, then $n^2$ is even."
DEFINITION = "A **fan** is a graph with $a+b=c$ edges."


@pytest.mark.parametrize(
    "template",
    [
        "📌 **Theorem (Parity lemma):** BODY",
        "**1.2 Theorem (Parity lemma).** BODY",
        "!THM (Parity lemma) BODY",
        "THM! (Parity lemma) BODY",
        "Theorem #3 (Parity lemma): BODY",
        "**Theorem 1.2** **Parity lemma** BODY",
        "[Theorem] Parity lemma: BODY",
        r"$\textbf{Theorem (Parity lemma):}$ BODY",
        '{{% theorem name="Parity lemma" %}}\nBODY\n{{% /theorem %}}',
        "{% theorem Parity lemma %}\nBODY\n{% endtheorem %}",
        "#+BEGIN_THEOREM Parity lemma\nBODY\n#+END_THEOREM",
        '<div markdown="1" class="box theorem" text="Parity lemma">\nBODY\n</div>',
        "<blockquote><b>Theorem (Parity lemma).</b> BODY</blockquote>",
        "- Theorem (Parity lemma) #card\n  collapsed:: true\n  - BODY",
        "**Theorem (Parity lemma)**<br>BODY<br>**Proof.** Square it.",
    ],
)
def test_markdown_theorem(draft, template):
    assert draft(template.replace("BODY", THEOREM)) == [("State the **Parity lemma**.", THEOREM)]


@pytest.mark.parametrize(
    "template",
    [
        r"\begin{lemma}\label{a}[Parity lemma] BODY\hfill$\square$\end{lemma}",
        r"\begin{restatable}[Parity lemma]{lemma}{key}BODY\end{restatable}",
        r"\declaretheorem[name=Lemma]{zz}\begin{zz}[name=Parity lemma]BODY\end{zz}",
        r"\newtcolorbox{zz}[1]{title=Lemma: #1}\begin{zz}{Parity lemma}BODY\end{zz}",
        r"\newenvironment{zz}{\begin{thm}}{\end{thm}}\begin{zz}[Parity lemma]BODY\end{zz}",
        r"\begin{lemma}[Parity lemma]~\\[2mm] \only<2->{BODY} \vskip 1em\end{lemma}",
        r"\begin{lemma}[Parity lemma]BODY\iffalse So is $n^3$.\fi\end{lemma}",
        r"\begin{lemma}[Parity lemma]BODY \[\begin{tikzcd}a\ar[r]&b\end{tikzcd}\]\end{lemma}",
    ],
)
def test_latex_theorem(draft, template):
    drafts = draft(template.replace("BODY", THEOREM), "a.tex")
    assert drafts == [("State the **Parity lemma**.", THEOREM)]


@pytest.mark.parametrize(
    "text",
    [
        "A **fan** is a graph with ![](https://latex.codecogs.com/svg.latex?a%2Bb%3Dc) edges.",
        "A **fan** is a graph with {{< katex >}}a+b=c{{< /katex >}} edges.",
        r"A $\textit{fan}$ is a graph with $a+b=c$ edges[@west2001].",
        "- [x] A **fan** is a ~~tree~~ graph with $a+b=c$ edges.^[Some say more.] #graphs",
        r"**Def'n:** A **fan** is a graph with $a+b=c$ edges, see \@ref(fig:fan)\.",
    ],
)
def test_inline_markup_is_removed(draft, text):
    assert draft(text) == [("Define a **fan**.", DEFINITION)]


@pytest.mark.parametrize(
    ("items", "name"),
    [
        ("\na. a hub\nb. a rim", "a.md"),
        ("\ni. a hub\nii. a rim", "a.md"),
        (
            r"\begin{enumerate}\setlength\itemsep{0em}\item<1-> a hub\item a rim\end{enumerate}",
            "a.tex",
        ),
    ],
)
def test_ordered_list_syntaxes(draft, items, name):
    [(_, answer)] = draft(rf"A \emph{{fan}} is a set with:{items}", name)
    assert answer == "A **fan** is a set with:\n1. a hub\n2. a rim"


@pytest.mark.parametrize(
    "formula",
    [
        r"\begin{eqnarray*} a &=& b \end{eqnarray*}",
        r"\begin{IEEEeqnarray}{rCl} a &=& b \end{IEEEeqnarray}",
        r"\beq a = b \eeq",
        r"\NewDocumentCommand{\same}{m m}{#1 = #2} \[\same{a}{b}\]",
    ],
)
def test_display_syntaxes(draft, formula):
    [(_, answer)] = draft(rf"A \emph{{fan}} is a set with {formula}", "a.tex")
    assert answer == "A **fan** is a set with\n$$a = b$$"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Hub::A vertex of a fan\nRim::A path of a fan", "a.md"),
        ("\\textbf{Hub}: a vertex of a fan\\\\\n\\textbf{Rim} - a path of a fan", "a.tex"),
        (
            r"\begin{table}\begin{tabular}{ll}\hline Term & Meaning\\ \hline"
            r" Hub & A vertex of a fan\\ Rim & A path of a fan\\ \hline\end{tabular}\end{table}",
            "a.tex",
        ),
    ],
)
def test_glossary_syntaxes(draft, text, name):
    assert draft(text, name) == [
        ("Define **Hub**.", "A vertex of a fan"),
        ("Define **Rim**.", "A path of a fan"),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("(1) u = 3 and (2) v = 4", "(1) $u = 3$ and (2) $v = 4$"),
        ("digits {0, 1, ..., b - 1}", r"digits $\{0, 1, \dots, b - 1\}$"),
        ("a center$u$", "a center $u$"),
        ("a triple (U,V,W)", "a triple $(U,V,W)$"),
        ("u<sub>k+1</sub> = e<sup>-k</sup>", "$u_{k+1} = e^{-k}$"),
        (r"$u\_1 &lt; 2$", "$u_1 < 2$"),
        (r"`u = \sqrt{v}`", r"$u = \sqrt{v}$"),
        (r"$\cbr{\vx} \in \A$", r"$\left\{\mathbf{x} \right\} \in \mathcal{A}$"),
    ],
)
def test_formula_keeps_its_meaning(draft, source, expected):
    [(_, answer)] = draft(f"A **fan** is a set with {source}.")
    assert answer == f"A **fan** is a set with {expected}."


def test_line_after_a_code_span_is_a_sentence(draft):
    text = "Install it with `make`\nEvery **fan** is a graph with a hub."
    assert all("make" not in str(it) for it in draft(text))


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
@pytest.mark.parametrize(
    "unit",
    [
        " #ab",
        "a|b\n-|-\n",
        "\\iffalse ",
        "{% math %}",
        "![](a)\n",
        "```\na = b\n",
        "\\item ",
        "** a",
    ],
)
def test_repeated_syntax_takes_no_quadratic_time(draft, name, unit):
    start = time.process_time()
    draft(unit * 4_000, name)
    assert time.process_time() - start < 3


def test_optional_argument_of_a_macro_is_passed(draft):
    text = r"""
        \newcommand{\ball}[2][1]{B_{#1}(#2)}
        \newcommand{\vocab}[2][]{\ifx&#1&\index{#2}\else\index{#1}\fi\textbf{#2}}
        A \vocab[shell]{shell} is the set $\ball[2]{x} \setminus \ball{x}$.
        """
    answer = r"A **shell** is the set $B_{2}(x) \setminus B_{1}(x)$."
    assert draft(text, "a.tex") == [("Define a **shell**.", answer)]


def test_punctuation_is_moved_out_of_a_formula(draft):
    [(_, answer)] = draft("A **fan** is a graph---a join---of size $n:$ no more ( $n > 1$ ) .")
    assert answer == "A **fan** is a graph—a join—of size $n$: no more ($n > 1$)."


def test_bracketed_label_of_an_item_is_emphasized(draft):
    [(_, answer)] = draft("A **fan** is a graph with:\n1. [Center] a hub\n2. [Border] a rim")
    assert answer.endswith("1. **Center**: a hub\n2. **Border**: a rim")


def test_unindented_display_does_not_end_a_list(draft):
    items = "- we have\n\n$$d_v = 3$$\n\nfor most $v$\n\n- it is planar"
    [(_, answer)] = draft(f"A **fan** is a graph such that:\n\n{items}")
    assert answer.endswith("for most $v$\n- it is planar")
