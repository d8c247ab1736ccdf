"""Exercises in several wordings. A line has a question, a correct answer, and any incorrect one."""

from pathlib import Path

import pytest

from tests.checker.checking import list_card_verdicts

LINES = (Path(__file__).parent / "exercise_cases.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", LINES, ids=range(1, len(LINES) + 1))
def test_only_an_incorrect_answer_is_refuted(line):
    question, correct, *incorrect = line.split(" ||| ")
    assert "wrong" not in list_card_verdicts(correct, question)
    assert all("wrong" in list_card_verdicts(it, question) for it in incorrect)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("max of −x²+4x+1", "2"),
        (
            "Markup versus profit margin",
            r"They have different bases. An item bought for \$60 and sold for \$75 has a markup "
            "of 20% and a margin of 25%.",
        ),
    ],
)
def test_the_value_of_a_related_quantity_is_not_verified(question, answer):
    assert "unchecked" in list_card_verdicts(answer, question)
