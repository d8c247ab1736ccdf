"""Each task's own examples."""

import subprocess
import sys

import pytest

from flashgen.checker.tasks import INDEX_PATH, generate_index, get_tasks
from tests.checker.checking import check_card


def list_cases(kind):
    return [
        pytest.param(task.name, example.question, answer, id=f"{task.name}-{index}-{answer[:20]}")
        for task in get_tasks()
        for index, example in enumerate(task.examples)
        for answer in getattr(example, kind)
    ]


@pytest.mark.parametrize(("task", "question", "answer"), list_cases("correct"))
def test_a_correct_answer_is_verified(task, question, answer):
    claims = check_card(question=question, answer=answer).claims
    assert "wrong" not in [claim.verdict for claim in claims]
    assert "holds" in [claim.verdict for claim in claims if claim.answers_question]


@pytest.mark.parametrize(("task", "question", "answer"), list_cases("incorrect"))
def test_an_incorrect_answer_is_refuted(task, question, answer):
    assert "wrong" in [
        claim.verdict for claim in check_card(question=question, answer=answer).claims
    ]


@pytest.mark.parametrize(("task", "question", "answer"), list_cases("not_refuted"))
def test_an_answer_to_another_question_is_not_refuted(task, question, answer):
    claims = check_card(question=question, answer=answer).claims
    assert claims
    assert "wrong" not in [claim.verdict for claim in claims]


@pytest.mark.parametrize("task", get_tasks(), ids=lambda task: task.name)
def test_a_task_has_a_unique_name_and_examples_of_both_kinds(task):
    assert [other.name for other in get_tasks()].count(task.name) == 1
    assert any(example.correct and example.incorrect for example in task.examples)


def test_the_index_is_current():
    assert INDEX_PATH.read_text(encoding="utf-8") == generate_index(), "run `make reference`"


def test_only_the_tasks_that_a_question_may_set_are_imported():
    code = (
        "import sys, flashgen;"
        "flashgen.check_text('cards: [{question: gcd of 4 and 6, answer: 2}]', path='a.yaml');"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "flashgen.checker.tasks.discrete" in modules
    assert "flashgen.checker.tasks.multivariable.derivatives" not in modules
