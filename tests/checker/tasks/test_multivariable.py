"""Seeded families of cards on gradients, differential equations and Laplace transforms."""

import random

import pytest

from tests.checker.checking import check_card


def make_gradient_card(a, b, c):
    question = f"Gradient of $f(x,y)={a}x^{b}y+y^{c}$"
    return question, lambda error: f"$({a * b}x^{b - 1}y, {a}x^{b}+{c + error}y^{c - 1})$"


def make_equation_card(a, b, c):
    question = f"Solve $y''+{a + b}y'+{a * b}y={a * b * c}$."
    return question, lambda error: f"$y=Ae^{{-{a}x}}+Be^{{-{b}x}}+{c + error}$"


def make_transform_card(a, b, c):
    question = rf"Laplace transform of ${a}e^{{{b}t}}\sin {c}t$"
    return question, lambda error: rf"$\frac{{{a * c}}}{{(s-{b})^2+{c * c + error}}}$"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("make_card", [make_gradient_card, make_equation_card, make_transform_card])
def test_an_answer_holds_and_is_wrong_if_one_coefficient_is_off_by_one(make_card, seed):
    question, format_answer = make_card(*random.Random(seed).sample(range(2, 8), 3))
    for error, expected in ((0, "holds"), (1, "wrong")):
        claims = check_card(question=question, answer=format_answer(error)).claims
        assert {claim.verdict for claim in claims if claim.answers_question} == {expected}
