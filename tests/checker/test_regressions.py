"""Verdicts that floating point, prefilters or unread conventions would get wrong."""

import pytest

from tests.checker.checking import check_card

LARGE_MATRIX = r"\begin{pmatrix}100000001&100000000\\100000000&99999999\end{pmatrix}"
NORMAL_DENSITY = r"\frac{1}{\sqrt{2\pi}}e^{-(x-1000)^2/2}"


def get_worst_verdict(question, answer):
    verdicts = {claim.verdict for claim in check_card(question=question, answer=answer).claims}
    return next(it for it in ("wrong", "unchecked", "holds") if it in verdicts)


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("Recall.", rf"$\det{LARGE_MATRIX}=-1$", "holds"),
        ("Recall.", rf"$\det{LARGE_MATRIX}=0$", "wrong"),
        ("Recall.", r"$\sum_{n=0}^\infty\binom{n}{10}2^{-n}=2$", "holds"),
        ("Recall.", r"$\sum_{n=0}^\infty\binom{n}{10}2^{-n}=0$", "wrong"),
        ("Recall.", r"$\lim_{x\to\infty}\frac{\log(x^2)}{\ln(2x)}\approx 0.869$", "holds"),
        ("Loss in nats for $p=0.8$?", r"$-\log 0.8\approx 0.322$", "wrong"),
        ("Information in bits?", r"$-\log 0.8\approx 0.223$", "wrong"),
        ("Information in bits?", r"$-\log 0.8\approx 0.322$", "holds"),
        (r"Find $\sin 30$ in radians.", r"$\sin 30=0.5$", "wrong"),
        (r"Find $\sin 30$ in degrees.", r"$\sin 30\approx-0.988$", "wrong"),
        ("Round $2/3$ to two places.", "$0.66$", "wrong"),
        ("Round 2.678 to one decimal place.", "2.6", "wrong"),
        ("Round 2.678 to one decimal place.", "2.7", "holds"),
        ("Give $2/3$ to two decimal places.", r"$2/3\approx0.66$", "wrong"),
        ("Solve $x^2=9$.", "$x=3$", "wrong"),
        ("Recall.", r"$\frac12\cdot2\,\mathrm{kg}\cdot(3\,\mathrm{m/s})^2=9\,\mathrm{N}$", "wrong"),
        ("Recall.", r"$\frac12\cdot2\,\mathrm{kg}\cdot(3\,\mathrm{m/s})^2=9\,\mathrm{J}$", "holds"),
        (r"What is $\binom{6}{2}$?", r"$6\cdot5=30$", "wrong"),
        ("Recall.", r"Let $a\coloneqq 3$. Then $a+1=5$", "wrong"),
        ("Recall.", r"$5\leqq 3$", "wrong"),
        ("Recall.", r"$\pi\approxeq 3.15$", "wrong"),
        ("What is $2+2$?", "+5", "wrong"),
        (r"Let $\theta=3$. What is $2θ$?", "7", "wrong"),
        ("State the identity.", r"$\sin^2x-\cos^2x=1$ for $0≤t$", "wrong"),
        ("Recall.", r"$2^{10}\approx 10^6$", "wrong"),
        ("Recall.", r"$\operatorname{Var}(X)=E[X^2]+E[X]^2$", "wrong"),
        ("Total differential of $z=x^3y^2$?", r"$dz=3x^2y^2\,dx+2x^3y\,dy$", "holds"),
        ("Recall.", r"$15\%\times 80=1200$", "wrong"),
        ("Recall.", "15% * 80 = 1200", "wrong"),
        ("Recall.", r"$80\times15\%=1200$", "wrong"),
        ("Recall.", r"$100\times15\%=1500$", "wrong"),
        ("Recall.", r"$15\%\times80=1200\%$", "holds"),
        ("Recall.", r"$20+5=25\%$", "unchecked"),
        ("Recall.", rf"$\int_{{-\infty}}^\infty{NORMAL_DENSITY}\,dx=1$", "holds"),
        ("Recall.", r"$\int_{-\infty}^\infty e^{-(x-100)^2}\,dx=0$", "wrong"),
        ("Recall.", r"$\lim_{x\to\infty}\sin(\pi x)=0$", "unchecked"),
        ("Recall.", r"$\lim_{x\to0}\sin(\pi/x)=0$", "unchecked"),
        ("Recall.", r"$\int_{-\infty}^\infty x\,dx=0$", "unchecked"),
        ("Recall.", r"$\sqrt{10^{16}+1}-10^8=0$", "wrong"),
        ("Recall.", r"$\sqrt{10^{200}+1}-10^{100}=0$", "wrong"),
        ("Recall.", r"$\sum_{n=1}^\infty 1/n^{1.1}\approx10.58$", "holds"),
        ("Recall.", r"$\int_0^1e^{-10^8(x-0.3)^2}dx\approx0.000177$", "holds"),
        ("Recall.", r"$\int_0^1e^{-10^8(x-0.3)^2}dx=0$", "wrong"),
        ("Recall.", r"$\int_0^1(1+e^{-10^8(x-0.3)^2})dx\approx1.000177$", "holds"),
        ("Recall.", r"$\int_0^\infty10^6e^{-10^6x}dx=1$", "holds"),
        ("Recall.", r"$\lfloor1-e^{-300}\rfloor=0$", "holds"),
        ("Recall.", r"$\lfloor1-e^{-300}\rfloor=1$", "wrong"),
        ("Recall.", r"$\lceil1+e^{-3000}\rceil=2$", "unchecked"),
        ("Recall.", r"$\lfloor\log_2 8\rfloor=2$", "wrong"),
        ("Recall.", r"$\sin30+\cos\pi=-0.5$", "holds"),
        ("Recall.", r"$\sin30+\cos\pi=1.5$", "wrong"),
        ("Recall.", r"$\Phi(0.67)\approx0.7475$", "holds"),
        ("Recall.", r"$\Phi(0.67)\approx0.7886$", "wrong"),
        ("The inverse in the group of integers", "$3^{-1}=-3$", "unchecked"),
        ("Recall.", "$3^{-1}=-3$", "wrong"),
        ("The inverse in the group of integers", "$3+3^{-1}=0$", "unchecked"),
        ("Recall.", "$3+3^{-1}=0$", "wrong"),
        ("Let $N$ be a submodule.", "$Q=M/j(N)=M/N$", "unchecked"),
        ("Recall.", "$Q=M/j(N)=M/N$", "wrong"),
        (
            "Recall.",
            r"If $|c|<1$, then $\lim_{N\to\infty}\sum_{n=0}^{N}c^n=\frac{1}{1-c}$",
            "unchecked",
        ),
        ("Recall.", r"$\lim_{N\to\infty}\sum_{n=0}^{N}0.37^n=\frac{1}{1-0.37}$", "holds"),
        ("Recall.", "$x=0101$, $y=11$, $xy=010111$", "unchecked"),
        ("Recall.", "$x=101$, $y=11$, $xy=10111$", "wrong"),
        ("Recall.", r"$\Phi(12)=4$", "holds"),
        ("Recall.", r"$\Phi(12)=5$", "wrong"),
        ("Recall.", r"$e^{-0.67}\approx0.5134$", "holds"),
        ("Recall.", r"$\min(n,m)=m$", "unchecked"),
        ("Recall.", r"$n\bmod1000=n$", "unchecked"),
        ("Recall.", r"$\gcd(n,13)=1$", "unchecked"),
        ("Recall.", r"$\sqrt{n^2}=n$", "unchecked"),
        ("Recall.", r"$\gcd(n,n+1)=1$", "holds"),
        ("Recall.", r"$\lfloor n/2\rfloor+\lceil n/2\rceil=n$", "holds"),
        ("Recall.", r"$0.25\bmod3=1$", "wrong"),
        ("Recall.", r"$0.25\bmod3=0.25$", "holds"),
        ("Recall.", r"$7^{-1}\bmod11=8$", "holds"),
        ("Recall.", r"$\lim_{n\to\infty}\sin(\pi n)=0$", "holds"),
        ("Recall.", r"$\lim_{n\to\infty}(-1)^n=1$", "unchecked"),
        ("For positive $n$:", r"$\sqrt{n^2}=n$", "holds"),
        (r"Using base 10, find $\log 8$.", r"$\log 8\approx2.079$", "wrong"),
        (r"Find $\log 8$ in base 10.", r"$\log 8\approx2.079$", "wrong"),
        (r"What is $\log 8$ (base $e$)?", r"$\log 8\approx0.903$", "wrong"),
        ("If $c^2=25$, what is $c$?", "$c=5$", "unchecked"),
    ],
)
def test_a_card_gets_its_verdict(question, answer, verdict):
    assert get_worst_verdict(question, answer) == verdict


def test_the_task_key_asks_for_every_root():
    claims = check_card(question="Tackle $x^2=9$.", answer="$x=3$", task="solve").claims
    assert "wrong" in {claim.verdict for claim in claims}


def test_a_huge_matrix_power_is_unchecked_for_its_size():
    answer = (
        r"$\begin{pmatrix}2&1\\1&1\end{pmatrix}^{1000000000}=\begin{pmatrix}1&0\\0&1\end{pmatrix}$"
    )
    (claim,) = check_card(question="Recall.", answer=answer).claims
    assert (claim.verdict, claim.reason) == ("unchecked", "it is too large to compute")


@pytest.mark.parametrize(
    "answer",
    ["1 yr = 8760 h", "1 pt = 568 mL", "1 kcal = 4.187 kJ", "1 barrel = 159 L", "1 hp = 735.5 W",
     "1 Hz = 6.283 rad/s", r"$10\,^\circ\mathrm C=10\,\mathrm K$"],
)  # fmt: skip
def test_a_unit_with_several_definitions_is_not_wrong_under_one(answer):
    assert get_worst_verdict("Recall.", answer) != "wrong"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("For all $x$, we have $$(x+1)^2 = {{c1::x^2 + 1}}$$", "wrong"),
        ("For real $a$ and $b$, $(a+b)^2 = {{c1::a^2+b^2}}$.", "wrong"),
        ("For all $a, b$, $(a+b)^2 = {{c1::a^2+2ab+b^2}}$.", "holds"),
        ("For all $x$, $x^2 = {{c1::x}}$ in such a ring.", "unchecked"),
        ("For all $x$, $ax = {{c1::x}}$.", "unchecked"),
    ],
)
def test_an_equation_for_all_values_is_an_identity(text, expected):
    assert [claim.verdict for claim in check_card(cloze=text).claims] == [expected]


@pytest.mark.parametrize(
    "limit", [r"\lim_{x\to\infty}e^x\ln(1+e^{-x})", r"\lim_{n\to\infty}2^n(\sqrt{1+2^{-n}}-1)"]
)
def test_cancellation_does_not_verify_a_zero_limit(limit):
    assert get_worst_verdict("Note", f"${limit}=0$") != "holds"


@pytest.mark.parametrize(
    ("convention", "correct", "incorrect"),
    [
        ("Logs are base 10.", r"$\log 100=2$", r"$\log 8=3$"),
        ("All logarithms are to base 2.", r"$\log 8=3$", r"$\log 100=2$"),
        ("With the calculator in degree mode:", r"$\cos 60=0.5$", r"$\cos 60\approx-0.952$"),
        ("Logs are natural.", r"$\log e=1$", r"$\log 100=2$"),
    ],
)
def test_a_stated_convention_excludes_the_others(convention, correct, incorrect):
    assert get_worst_verdict(convention, correct) != "wrong"
    assert get_worst_verdict(convention, incorrect) == "wrong"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Differentiate $10^{12}x+x^2$.", "$10^{12}$"),
        ("Differentiate $e^{x+25}+x$.", "$e^{x+25}$"),
        ("", r"$\int(1+10^{-12}x)\,dx=x+C$"),
        ("", r"$\sqrt{x^2}+e^{40}=x+e^{40}$"),
    ],
)
def test_a_term_that_floats_would_lose_is_not_ignored(question, answer):
    claims = check_card(question=question or "State it.", answer=answer).claims
    assert "holds" not in [claim.verdict for claim in claims]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Pooled variance for $n_1=10$, $n_2=16$, $s_2^2=8$", "$6.5$"),
        (r"$\chi^2$ statistic: observed 30, 20; expected 25, 25, 25", "$2$"),
        ("Pearson's $r$ from $S_{xx}=25$, $S_{yy}=-3$, $S_{xy}=-30$.", "$r=-0.75$"),
        ("Geometric mean of -1 and 1000?", "4"),
        ("A confidence interval for a mean is $(12, 18)$. Recover the point estimate and margin",
         "The estimate is $15$."),
        ("SGD step: $w=1.5$, $w=1.5$, gradient $-1$, learning rate $2$", "$w=3.5$"),
        ("One backward Euler step, $h=1$: $y'=-3y$, $y(1)=8$ $y(1)=8$", "$y_1=2$"),
        ("A two-state chain has $p_{12}=0.5$, $p_{22}=0.9$. P(from state 1 to -3 in two steps)?",
         "0.7"),
        ("$(3x-4)^2$ What is the square root of 2?", "15"),
        (r"= 7. Solve $\int_1^a\frac1x\,dx=1$ for $a$.", "$a=e$"),
        (r"One step of Newton's method for f(x) = x^2 - 7, starting at x0 = 3, $=2$", "8/3"),
        ("Find the general solution of the equation $2x^1-5x-3=2$.", r"$x=-\frac53$"),
        ("Find the general solution of $y''+6y'-3y=0$.", "$y=(A+Bx)e^{x ≤ −4$"),
        (r"Maximize $f(x,y)=xy$ subject to $0\le x+y\le2\le$", "$1$"),
    ],
)  # fmt: skip
def test_missing_repeated_or_impossible_data_raises_no_exception(question, answer):
    assert get_worst_verdict(question, answer) != "wrong"
