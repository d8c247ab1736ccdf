"""LaTeX through the checker, the MathJax lint and the grading of typed answers."""

from pathlib import Path

from harness import instrument_packages, run_fuzzer

instrument_packages("algebra", "analysis", "checker", "tex")

from flashgen.checker.engine import check_note  # noqa: E402
from flashgen.checker.grading import get_expected_answer, grade_answer  # noqa: E402
from flashgen.formats.yaml.card_file import read_raw_notes  # noqa: E402
from flashgen.model.cards import FORWARD, build_card  # noqa: E402
from flashgen.model.note_builder import read_note  # noqa: E402
from flashgen.tex.mathjax.lint import find_problems  # noqa: E402

SEEDS = [
    r"w=(0.1,0.2), x=(1,3)@w^\top x=0.1+0.6=\boxed{0.7}@7/10",
    r"f(x)=x^2@f'(3)=6, \sigma(2.1)\approx\boxed{0.891}@0.89",
    r"\int_0^1 x^2\,dx@\boxed{\frac{1}{3}}@1/3",
    r"\frac{d}{dx}\sin x@\boxed{\cos x}@cos(x)",
    r"x^2-5x+6=0@x=2 \text{ or } x=3@2, 3",
    r"A=\begin{pmatrix}1&2\\3&4\end{pmatrix}@\det A=-2, A^{-1}A=I@-2",
    r"\sum_{i=1}^{4} i=10<\binom{5}{2}+3!@\lim_{x\to 0}\frac{\sin x}{x}=1@sqrt(2)",
    r"3\,\text{km}@\boxed{3000\,\text{m}}@3 km",
    r"17 \equiv 2 \pmod 5@\log_2 8=\sqrt[3]{27}=|-3|, 50\%=\boxed{5\times10^{-1}}@5e-1",
    r"\|(3,4)\|=5@\begin{aligned}(a+b)^2&=a^2+2ab+b^2\\&\ge 0\end{aligned}@(1, 2)",
]
TOKENS = r"""@ = \approx \le \ne < \pm \frac{ }{ \sqrt ^{ _{ ^\top ^{-1} ' ! \% ^\circ \cdot \times
    \div \left( \right) \| \lfloor \rfloor \langle \rangle \{ \} \sum_{i=1}^ \prod \int_0^ dx \infty
    \lim_{x\to \partial \nabla \sin \arccos \tan \ln \log_ \exp \max \gcd \det \binom \sigma \pi e^
    \Gamma \bmod \pmod \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} & \\ \text{ \mathbf{
    \boxed{ \overline{ \operatorname{ \dots \in \implies \quad 0 0.5 999999999 1e308 10^{ {,} $ f(x)
    \text{kg} ² √ ٣""".split()  # noqa: SIM905


def run_target(data):
    """The input is a question, an answer and a typed answer, with @ between them."""
    text = " ".join(data.decode(errors="ignore").split())
    question, answer, typed_answer, *_ = *text.split("@"), "", ""
    for _, _, start, end in find_problems(text):
        assert 0 <= start <= end <= len(text)
    source = f"- question: |\n    Find ${question}$.\n  answer: |\n    ${answer}$\n"
    for raw_note in read_raw_notes(source.encode(), Path("deck.yaml").resolve(), Path.cwd(), []):
        note = read_note(raw_note, [])
        check_note(note)
        if expected := get_expected_answer(build_card(note, FORWARD)):
            grade_answer(typed_answer, expected)


run_fuzzer(run_target, SEEDS, TOKENS)
