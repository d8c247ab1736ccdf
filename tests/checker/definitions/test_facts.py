"""Each fact against its own statement and the incorrect answers of its example."""

import pytest

from flashgen.checker.definitions.table import load_facts
from tests.checker.checking import check_card


def list_verdicts(question, answer):
    claims = check_card(question=question, answer=answer, task="standard-fact").claims
    return {claim.verdict for claim in claims if claim.answers_question}


@pytest.mark.parametrize("fact", load_facts().values(), ids=list(load_facts()))
def test_the_statement_holds_and_each_mistake_is_refuted(fact):
    question, *mistakes = fact.example
    assert mistakes
    assert list_verdicts(question, fact.statement) == {"holds"}
    for mistake in mistakes:
        assert "wrong" in list_verdicts(question, mistake)
