"""A Markdown note as a live source, and a lecture through `generate`."""

import shutil
from contextlib import suppress
from pathlib import Path

from harness import instrument_packages, run_fuzzer

instrument_packages("formats", "generator")

import flashgen  # noqa: E402

LECTURE_SUFFIXES = {b"G": ".md", b"L": ".tex", b"T": ".txt"}
SEEDS = [
    "M---\ndeck: A\nmacros: {\\v: x}\n---\n#flashcards\none::two $\\v$\n\nthree\n?\nfour ^b1\n",
    "MSTART\nBasic\nFront: a\nBack: b\n<!--ID: 1-->\nEND\n\nq #flashcard\nr\n",
    "MQ: a $1+1$\nA: b\n\n---\nC: a [b] c\n",
    "M> [!question]- a\n> b\n\n- c #card\n  d\n\n## What is e?\nf\n",
    "G# Limits\n\n> [!definition] Limit\n> The **limit** of $a_n$ is the $L$ with $a_n \\to L$.\n",
    "G**Theorem 1** (Rolle). If $f(a)=f(b)$, then $f'(c)=0$.\n\n**Example.** $2+3=5$.\n",
    "L\\newcommand{\\R}{\\mathbb{R}}\n\\begin{definition}[Ball]\\label{b}\nA \\emph{ball} is a set "
    "in $\\R^n$.\n\\end{definition}\n",
    "TLecture 1\n\nThe length of x is |x| = sqrt(x_1^2 + ... + x_d^2).\n",
]
TOKENS = [
    *r"""Q: A: C: :: ? == ** {{c1:: }} $ $$ ``` --- #flashcards #flashcard #card START END <!-- -->
    <!--ID: ![[ ]] [!question] [!theorem] %% ::: \begin{ \end{ \item \ref{ \emph{ theorem definition
    example proof called then sqrt( é""".split(),  # noqa: SIM905
    *("\n\n", "\r\n", "\t", "\n> ", "\n## ", "\n- ", "\u2028", "\ufeff"),
]


def check_id_insertion(data):
    """Writing ids must keep every card, and a second run must write nothing."""
    path = Path("vault", "note.md")
    path.write_bytes(data)
    workspace = flashgen.Workspace(path)
    before = workspace.check()
    workspace.write_missing_ids(before.files)
    after = workspace.check()
    assert after.summary == before.summary
    assert not workspace.write_missing_ids(after.files)
    return after


def check_drafts(data, suffix):
    """The card file that is written must be valid YAML."""
    path = Path("vault", f"lecture{suffix}")
    path.write_bytes(data)
    result = flashgen.generate_drafts(path, "vault/cards")
    report = flashgen.check_paths(result.written) if result.written else None
    assert not report or all(it.rule != "bad-yaml" for it in report.findings)
    return report


def run_target(data):
    """The first byte selects a note with cards, or the format of a lecture."""
    shutil.rmtree("vault", ignore_errors=True)
    Path("vault").mkdir()
    suffix = LECTURE_SUFFIXES.get(data[:1])
    with suppress(flashgen.FlashgenError):
        report = check_drafts(data[1:], suffix) if suffix else check_id_insertion(data[1:])
        assert not report or all(it.rule != "internal-error" for it in report.findings)


run_fuzzer(run_target, SEEDS, TOKENS)
