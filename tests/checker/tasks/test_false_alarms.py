"""Correct cards on linear algebra, discrete mathematics and quantities that resemble others."""

from pathlib import Path

import pytest

from tests.checker.checking import check_card

LINES = [
    line
    for name in ("discrete_cases.txt", "word_problem_cases.txt")
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("line", LINES)
def test_a_correct_card_is_not_refuted(line):
    question, answer = line.split(" ||| ")
    claims = check_card(question=question, answer=answer).claims
    assert [claim.reason for claim in claims if claim.verdict == "wrong"] == []
