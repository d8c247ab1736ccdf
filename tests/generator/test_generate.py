import pytest

from flashgen.api.generation import generate_drafts

NOTES = r"""
    # Graphs

    **Definition 1.** A *tree* is a connected graph without cycles.

    **Theorem 2.** Every tree is bipartite.

    **Example 3.** Let $v = (3, 4)$. Then $\|v\| = \sqrt{3^2+4^2} = 5$.
    """
ADDITION = "\n    A *leaf* is a vertex of degree one.\n"


def test_drafts_record_their_source_line(project, read_cards):
    project.write(NOTES, "notes/graphs.md")
    result = project.run("generate", "notes")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "4 new drafts" in result.output
    assert [card["source"] for card in read_cards()] == [
        f"../notes/graphs.md:{line}" for line in (3, 5, 7, 7)
    ]
    assert all(card["draft"] is True for card in read_cards())


def test_worked_example_becomes_a_verified_drill(project, read_cards):
    project.run("generate", project.write(NOTES, "graphs.md"))
    drill = read_cards()[-1]
    assert drill["vary"] == {"a": "2 to 7", "b": "a + 1 to a + 5"}
    assert drill["question"] == r"Let $v = (\val{a}, \val{b})$. What is $\|v\|$?"
    claims = [claim for claim in project.check()["claims"] if claim["card"] == drill["id"]]
    assert {claim["verdict"] for claim in claims} == {"holds"}


def test_drill_does_not_vary_a_numeral_that_only_equals_an_input(project, read_cards):
    notes = r"Example: Compute $\int_0^3 x^2\,dx$. We get $\int_0^3 x^2\,dx = \frac{3^3}{3} = 9$."
    project.run("generate", project.write(notes, "a.md"))
    assert read_cards()[-1]["answer"] == (
        r"$\int_0^{\val{a}} x^2\,dx = \boxed{\val{\int_0^{(a)} x^2\,dx}}$"
    )


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        (
            "a.md",
            "**Example.** Compute $6 \\cdot 7$.\n\n**Solution.** We get\n$6 \\cdot 7 = 48$.",
            4,
        ),
        ("a.txt", "Some words.\n\nThe rent is high,\nsince 12 * 400 = 4600 a year.\n", 4),
        (
            "a.tex",
            "% note\n\\begin{lemma}\nWe have\n\\[\\sum_{k=1}^{10} k = 50.\\]\n\\end{lemma}",
            4,
        ),
    ],
)
def test_mistake_is_reported_at_its_line_and_gives_no_card(project, read_cards, name, text, line):
    result = project.run("generate", project.write(text, name))
    assert result.exit_code == 1
    assert result.output.count("mistake:") == result.output.count(f"{name}:{line}: mistake:") == 1
    assert read_cards() == []


def test_second_run_adds_only_what_is_new(project, read_cards):
    project.run("generate", project.write(NOTES, "graphs.md"))
    project.run("review", input="r\na\nq\n")
    result = project.run("generate", project.write(ADDITION + NOTES, "graphs.md"))
    assert "1 new draft; 3 already there; 1 rejected earlier" in result.output
    # The accepted card keeps its line, and the drafts follow their text.
    assert [card["source"] for card in read_cards()] == [f"../graphs.md:{n}" for n in (5, 9, 9, 1)]
    assert "tree**?" not in str(read_cards())


def test_rejected_definition_stays_rejected_after_it_is_reworded(project, read_cards):
    project.run("generate", project.write(ADDITION, "a.md"))
    project.run("review", input="r\n")
    result = project.run("generate", project.write(ADDITION.replace("one", "1"), "a.md"))
    assert "0 new drafts; 1 rejected earlier" in result.output
    assert read_cards() == []


def test_rejected_theorem_stays_rejected_when_its_card_would_differ(project, read_cards):
    theorem = "Lemma. Every ideal of $R$ is a subgroup.\n"
    project.run("generate", project.write(theorem, "a.md"))
    project.run("review", input="r\n")
    project.run("generate", project.write(f"Let $R$ be a ring.\n\n{theorem}", "a.md"))
    assert read_cards() == []


def test_rejected_assertion_stays_rejected_when_its_paragraph_grows(project, read_cards):
    assertion = "Every ideal is a subgroup."
    project.run("generate", project.write(assertion, "a.md"))
    project.run("review", input="r\n")
    project.run("generate", project.write(f"Every field is a ring. {assertion}", "a.md"))
    [card] = read_cards()
    assert "Every field is" in str(card)


def test_accept_option_takes_earlier_drafts_too(project, read_cards):
    project.run("generate", project.write(NOTES, "graphs.md"))
    result = project.run("generate", project.write(NOTES + ADDITION, "graphs.md"), "--accept")
    assert "5 accepted" in result.output
    assert not any("draft" in card for card in read_cards())


def test_import_gives_the_same_drafts(project, read_cards):
    path = project.write(NOTES, "graphs.md")
    assert project.run("import", "--format", "lecture", path).exit_code == 0
    assert "0 new drafts; 4 already there" in project.run("generate", path).output
    assert all(card["draft"] for card in read_cards())


def test_macros_come_from_an_included_preamble(project, read_cards):
    project.write(r"\newcommand{\Pow}[1]{\mathcal{P}(#1)} \newtheorem{dd}{Definition}", "my.sty")
    text = (
        r"\usepackage{my} \begin{dd}The \emph{power set} $\Pow{S}$ is the set of subsets.\end{dd}"
    )
    generate_drafts(project.write(text, "sets.tex"))
    assert read_cards()[0]["answer"] == r"The **power set** $\mathcal{P}(S)$ is the set of subsets."


def test_macros_come_from_a_quarto_include(project, read_cards):
    project.write(r"$$\newcommand{\VV}{\mathbb{V}}$$", "shared/defs.qmd")
    text = "{{< include shared/defs.qmd >}}\n\nA *flag* in $\\VV$ is a chain of subspaces."
    generate_drafts(project.write(text, "a.qmd"))
    assert read_cards()[0]["question"] == r"Define a **flag** in $\mathbb{V}$."


@pytest.mark.parametrize(
    ("name", "inclusion"),
    [("a.qmd", "{{< include ../defs.tex >}}"), ("a.tex", r"\input{../defs}")],
)
def test_file_outside_the_source_directory_is_not_included(project, name, inclusion):
    project.write(r"\newcommand{\Space}{\mathbb{V}}", "defs.tex")
    text = inclusion + "\n\nA chain of subspaces of $\\Space$ is called a flag."
    result = generate_drafts(project.write(text, f"notes/{name}"))
    assert [it.label for it in result.messages] == ["skipped"]
    assert r"\Space" in result.messages[0].message


def test_statement_that_gives_no_card_is_reported(project):
    text = "Lemma 1. The bound in Lemma 7 is tight.\n\nLemma 2. Every $\\Foo$ is finite.\n"
    result = generate_drafts(project.write(text + ADDITION.strip(), "a.md"))
    assert [(it.line, it.label) for it in result.messages] == [(1, "skipped"), (3, "skipped")]
    assert r"\Foo" in result.messages[1].message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_bom_and_crlf_change_nothing(project, read_cards, encoding):
    data = "Trees\r\n\r\nA *leaf* is a vertex\r\nof degree one.\r\n".encode(encoding)
    project.run("generate", project.write(data, "a.txt"))
    [card] = read_cards()
    assert (card["source"], card["answer"]) == (
        "../a.txt:3",
        "A **leaf** is a vertex of degree one.",
    )


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.md", b"ok\n\xe9", "a.md:2: byte 0xe9"),
        ("a.pdf", b"%PDF", "convert it to Markdown"),
        ("a.md", b"Nothing here.", "found no definition"),
        ("a.md", b"x" * (5 * 2**20 + 1), "exceeds 5 MB"),
    ],
    ids=["encoding", "pdf", "no cards", "size"],
)
def test_unusable_source_is_named(project, name, data, expected):
    result = project.run("generate", project.write(data, name))
    assert result.exit_code == 2
    assert expected in result.stderr


def test_sources_with_the_same_name_are_distinct(project, read_cards):
    project.run("generate", project.write("A *tree* is a graph without cycles.", "x/notes/a.md"))
    project.run("generate", project.write("A *tree* is a tall woody plant.", "y/notes/a.md"))
    assert len(read_cards()) == 2


@pytest.mark.parametrize("label", ["", "Theorem. "])
def test_wrong_standard_formula_in_a_statement_is_reported(project, read_cards, label):
    path = project.write(f"Shapes.\n\n{label}The area of a circle is $2\\pi r^2$.\n", "a.md")
    assert "a.md:3: mistake:" in project.run("generate", path).output
    assert read_cards() == []


@pytest.mark.parametrize(
    "text",
    [
        r"The area of a circle is $\pi r^2$.",
        r"Double each radius. The area of a circle is $4\pi r^2$.",
        "Here $u$ is the row and $v$ is the column.\n\nHere $v$ is the column and $u$ is the row.",
        "Here $u$ is the row and $v$ is the column.\n\nNow transpose, and $v$ is the row and $u$ is"
        " the column.",
    ],
)
def test_correct_statement_is_no_mistake(project, text):
    result = generate_drafts(project.write(text + ADDITION.replace("    ", "\n"), "a.md"))
    assert result.messages == []


def test_swapped_symbols_are_reported_at_the_first_line(project):
    text = "- c is the price;\n- qj is the quantity.\n\n"
    text += "Here, q_j is the unit price, and c is the quantity sold."
    result = project.run("generate", project.write(f"T = c * q_j\n\n{text}", "a.txt"))
    assert result.exit_code == 1
    assert "a.txt:3: mistake: c is “price” and q_j is “quantity” here, but line 6" in result.output


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("myst.yml", "project:\n  math:\n    '\\VV': '\\mathbb{V}'"),
        (
            "_config.yml",
            "sphinx: {config: {mathjax3_config: {tex: {macros: {VV: ['\\mathbb{V}', 0]}}}}}",
        ),
    ],
)
def test_macros_come_from_a_myst_configuration(project, read_cards, name, config):
    project.write(config, name)
    generate_drafts(project.write(r"A *flag* in $\VV$ is a chain of subspaces.", "a.md"))
    assert read_cards()[0]["question"] == r"Define a **flag** in $\mathbb{V}$."


@pytest.mark.parametrize(
    ("working", "expected"),
    [("d = 3 * 5 = 15 m", "}} m$"), (r"$d = 3 \cdot 5 = 15 \text{ m}$", r"}} \text{ m}$")],
)
def test_drill_keeps_the_unit(project, read_cards, working, expected):
    text = f"Example: A cart moves at 3 m/s for 5 s. Find the distance.\n{working}\n"
    project.run("generate", project.write(text, "a.txt"))
    [drill] = [card for card in read_cards() if "vary" in card]
    assert drill["answer"].endswith(expected)


def test_rejected_statement_stays_rejected_when_another_rule_drafts_it(project, read_cards):
    statement = "Every prime over 2 is odd.\n"
    project.run("generate", project.write(f"Lemma. {statement}", "a.md"))
    project.run("review", input="r\n")
    result = project.run("generate", project.write(f"Lemma (Parity lemma). {statement}", "a.md"))
    assert "0 new drafts; 1 rejected earlier" in result.output
    assert read_cards() == []
