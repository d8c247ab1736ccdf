"""Correct cards that resemble another exercise, and seeded integrals over regions."""

import random
from pathlib import Path

import pytest

from tests.checker.checking import check_card

CARDS = Path(__file__).with_name("calculus_correct_cards.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("card", CARDS)
def test_a_correct_card_is_not_refuted(card):
    question, answer = card.split(" → ")
    claims = check_card(question=question, answer=answer).claims
    assert "wrong" not in [claim.verdict for claim in claims]


def make_tetrahedron_card(a, b, c):
    return f"Volume under $x/{a}+y/{b}+z/{c}=1$ in the first octant", f"{a * b * c}/6"


def make_paraboloid_card(a, b, c):
    question = f"Volume between $z={a}x^2+{b}y^2$ and $z={c}$"
    return question, rf"\frac{{{c * c}\pi}}{{2\sqrt{{{a * b}}}}}"


def make_column_card(a, b, c):
    return rf"Volume under $z={c}x$ over $[0,{a}]\times[0,{b}]$", f"{c * a * a * b}/2"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "make_card", [make_tetrahedron_card, make_paraboloid_card, make_column_card]
)
def test_a_volume_holds_and_is_wrong_if_it_is_off_by_a_tenth(make_card, seed):
    question, volume = make_card(*random.Random(seed).sample(range(1, 12), 3))
    for answer, expected in (
        (f"${volume}$", "holds"),
        (rf"$\frac{{11}}{{10}}({volume})$", "wrong"),
    ):
        claims = check_card(question=question, answer=answer).claims
        assert {claim.verdict for claim in claims if claim.answers_question} == {expected}
