"""Cards on physics, everyday arithmetic and discrete mathematics, each with a typical mistake."""

from pathlib import Path

import pytest

from tests.checker.checking import list_card_verdicts

LINES = (Path(__file__).parent / "word_problem_mistakes.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", LINES, ids=range(1, len(LINES) + 1))
def test_only_the_mistake_is_refuted(line):
    question, correct, incorrect = line.split(" ||| ")
    assert "wrong" not in list_card_verdicts(correct, question)
    assert "wrong" in list_card_verdicts(incorrect, question)
