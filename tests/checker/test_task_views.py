from itertools import permutations, product

import pytest

from flashgen.checker.instances import VALUES
from tests.checker.checking import check_card


def list_verdicts(**card):
    return [claim.verdict for claim in check_card(**card).claims]


@pytest.mark.parametrize(
    ("template", "correct", "incorrect"),
    [
        (r"The derivative of $\sin 2x$ is {{c1::%s}}.", r"$2\cos 2x$", r"$\cos 2x$"),
        (r"The derivative of $\sin 2x$ is {{c1::%s::chain}}", r"\(2\cos 2x\)", r"\(\cos 2x\)"),
        (r"The volume of a sphere is $V={{c1::%s}}$.", r"\frac43\pi r^3", r"\frac43\pi r^2"),
        ("The dot product is $V={{c1::%s}}$.", r"a_1b_1+\dots+a_nb_n", r"a_1b_1^2+\dots+a_nb_n^2"),
        ("The gcd of 12 and 18 is {{c1::%s}}.", "6", "3"),
        ("The solutions of $x^2=9$ are {{c1::%s}}.", r"$x=\pm3$", "$x=3$"),
        ("Quadratic formula: {{c1::%s}}", r"$x=\frac{-b\pm\sqrt{b^2-4ac} }{2a}$",
         r"$x=\frac{b\pm\sqrt{b^2-4ac} }{2a}$"),
    ],
)  # fmt: skip
def test_a_deletion_is_checked_as_the_answer_to_the_text_before_it(template, correct, incorrect):
    assert set(list_verdicts(cloze=template % correct)) == {"holds"}
    text = template % incorrect
    (claim,) = (it for it in check_card(cloze=text).claims if it.verdict == "wrong")
    assert claim.field == "question"
    start = text.index("V=") if "V=" in text else text.index("::") + 1
    assert start <= claim.start < claim.end <= text.index("::") + 4 + len(incorrect)


@pytest.mark.parametrize(
    "text",
    [
        r"The derivative of $\sin 2x$ is {{c1::$2$}} times $\cos 2x$.",
        r"The derivative of $\sin 2x$ is not {{c1::$\cos 2x$}}.",
        r"The derivative of $x^2$ is {{c1::$2x$}}. The derivative of $x^3$ is {{c2::$3x^2$}}.",
        r"The dot product is commutative: $a\cdot b={{c1::b\cdot a}}$.",
        r"The volume of half a sphere is $V={{c1::\frac23\pi r^3}}$.",
        r"One solution of $x^2=9$ is {{c1::$x=3$}}.",
    ],
)
def test_a_correct_cloze_is_not_refuted(text):
    assert "wrong" not in list_verdicts(cloze=text)


@pytest.mark.parametrize(
    ("task", "question", "correct", "incorrect"),
    [
        ("derivative", r"Warm-up drill: $x\sin x$", r"$\sin x+x\cos x$", r"$x\cos x$"),
        ("antiderivative", r"$\cos 2x$", r"$\frac12\sin 2x+C$", r"$\sin 2x+C$"),
        ("solve", "Tackle $x^2=9$.", r"$x=\pm3$", "$x=4$"),
        ("eigenvalues", r"$\begin{pmatrix}2&1\\1&2\end{pmatrix}$", "$1, 3$", "$1, 2$"),
    ],
)
def test_the_task_key_sets_the_goal_in_any_wording(task, question, correct, incorrect):
    assert set(list_verdicts(task=task, question=question, answer=correct)) == {"holds"}
    assert "wrong" in list_verdicts(task=task, question=question, answer=incorrect)


def test_a_named_task_that_finds_no_goal_says_so():
    (claim,) = check_card(task="eigenvalues", question="How many legs?", answer="$8$").claims
    assert claim.verdict == "unchecked"
    assert "`task` finds no goal" in claim.reason


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("By about 65%.", ["holds"]),
        ("By 0.65 of their value.", ["holds"]),
        ("By nearly two thirds.", ["holds"]),
        ("By about 56%.", ["holds", "unchecked"]),
    ],
)
def test_a_verify_line_verifies_only_an_answer_with_its_result(answer, expected):
    question = "By how much does a weight of 0.5 raise the odds?"
    verify = r"e^{0.5} - 1 \approx 65\%"
    assert list_verdicts(question=question, answer=answer, verify=verify) == expected


@pytest.mark.parametrize(
    ("question", "correct", "incorrect"),
    [
        ("Probability of at least one head in $n$ fair coin tosses", "$1-2^{-n}$", "$2^{-n}$"),
        (
            r"Variance of the sum of $n$ iid variables with SD $\sigma$",
            r"$n\sigma^2$",
            r"$n\sigma$",
        ),
    ],
)
def test_a_formula_in_the_parameters_is_checked_on_numeric_instances(question, correct, incorrect):
    assert list_verdicts(question=question, answer=correct) == ["holds"]
    (claim,) = check_card(question=question, answer=incorrect).claims
    assert claim.verdict == "wrong"
    assert "n = 7" in claim.reason


@pytest.mark.parametrize("answer", [r"$n\ln n$", "About $3n$."])
def test_an_asymptotic_formula_is_not_refuted(answer):
    question = "Expected number of draws to collect all $n$ coupons"
    assert list_verdicts(question=question, answer=answer) == ["unchecked"]


def test_a_lone_formula_is_checked_without_the_prose_around_it():
    question, answer = (
        "Standard error of a sample proportion",
        "We usually estimate it by $%s$.",
    )
    assert list_verdicts(question=question, answer=answer % r"\sqrt{p(1-p)/n}") == ["holds"]
    assert list_verdicts(question=question, answer=answer % "p(1-p)/n") == ["wrong"]
    assert list_verdicts(question=question, answer="Its square is $p(1-p)/n$.") == ["unchecked"]


def test_no_simple_relation_between_two_counts_holds_in_both_instances():
    counts = [tuple(map(int, VALUES[name])) for name in "nmkrN"]
    assert all((first + second) % 2 for first, second in counts)
    for (left, right), factor in product(permutations(counts, 2), (-1, 1, 2)):
        assert left[0] - factor * right[0] != left[1] - factor * right[1]
