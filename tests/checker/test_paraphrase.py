import pytest

from tests.checker.checking import list_card_verdicts


@pytest.mark.parametrize(
    ("question", "correct", "incorrect"),
    [
        ("How do I differentiate $y=(x^2+1)^3$?", "So $y'=6x(x^2+1)^2$.", "So $y'=3(x^2+1)^2$."),
        (r"How can you evaluate $\int_0^1 xe^x\,dx$ by parts?", "$1$", "$e$"),
        ("What do you get when you expand $(x+4)^2$?", "$x^2+8x+16$", "$x^2+16$"),
        ("$x^2-25$ factored", "$(x-5)(x+5)$", "$(x-5)^2$"),
        ("3. Find the inverse of $f(x)=2x$. (2 marks)", "$x/2$", "$2/x$"),
        ("Exam practice: Find the sum of the roots of $x^2-3x+2$.", "$3$", "$-3$"),
        ("Differentiate $x^3$. Do not use a calculator.", "$3x^2$", "$x^2$"),
        ("Cone volume", r"$\frac13\pi r^2h$", r"$\pi r^2h$"),
        ("SE of the mean", r"$\sigma/\sqrt n$", r"$\sigma/n$"),
        (r"Write down the exact value of $\sin240^\circ$.", r"$-\sqrt3/2$", "$-1/2$"),
    ],
)
def test_a_question_is_understood_in_other_words(question, correct, incorrect):
    assert set(list_card_verdicts(correct, question)) == {"holds"}
    assert "wrong" in list_card_verdicts(incorrect, question)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (r"How do you simplify $\frac{x^2-1}{x-1}$?", "Factor the top, which gives $(x-1)(x+1)$."),
        ("How do you solve $y'+2y=6$?", "Multiply by $e^{2x}$."),
        (r"How do I evaluate $\int 2x\cos x^2\,dx$?", "Substitute $u=x^2$."),
        ("How do I find 20% of 70?", "Find 10%, which is 7, and then double that."),
        ("How do I find the variance of 1, 5, 9?", r"First compute the mean, $\bar x=5$."),
        ("How do you integrate $xe^x$?", "By parts, so $u=x$."),
        ("How do you solve $2x+4=10$?", "Subtract 4 and divide, so the divisor is $2$."),
        ("Can you factor $x^2+4$?", "Not over the reals; compare $(x-2)(x+2)$."),
        ("Can we differentiate $|x|$?", "Only away from $0$."),
        ("How do I solve $x^2+6x=7$?", "Add $9$ to both sides and take the root."),
    ],
)
def test_a_step_of_a_method_is_not_taken_for_the_result(question, answer):
    assert "wrong" not in list_card_verdicts(answer, question)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Ohm's law, with an example", "$V=IR$. A gadget that draws 2 units shows 7."),
        ("Markup: the rule and an example", r"Divide by the cost. For 250 it is $50/200=25\%$."),
        ("A made-up score", "$s=a+b$. For $a=1$ and $b=2$, $s=3$."),
        ("Arrangements with repeated letters: BANANA", r"$\frac{6!}{3!}=120$"),
    ],
)
def test_an_unverified_rule_or_instance_is_unchecked(question, answer):
    assert "unchecked" in list_card_verdicts(answer, question)


def test_a_tax_after_a_plus_sign_is_a_share_of_the_price():
    assert "wrong" not in list_card_verdicts("€144", "€120 + 20% VAT")
    assert "wrong" in list_card_verdicts("€140", "€120 + 20% VAT")
