"""Cards in varied wording. Each line has a question, a correct answer and any incorrect ones."""

from pathlib import Path

import pytest

from tests.checker.checking import check_card, list_card_verdicts

CASES = [
    line.split(" ¦ ")
    for path in sorted(Path(__file__).parent.glob("*_cases.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0][:60])
def test_only_incorrect_answers_are_refuted(case):
    question, correct, *incorrect = case
    claims = check_card(question=question, answer=correct).claims
    assert "wrong" not in [claim.verdict for claim in claims]
    for answer in incorrect:
        assert "holds" in [claim.verdict for claim in claims if claim.answers_question]
        assert "wrong" in list_card_verdicts(answer, question)
