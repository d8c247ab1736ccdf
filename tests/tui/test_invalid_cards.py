"""An error excludes only the affected cards from the quiz."""

import os
from pathlib import Path

import pytest

GOOD = "- {id: good, question: 'Question good?', answer: A}\n"
EASY = " 4" * 3


@pytest.mark.parametrize(
    "text",
    [
        r'[{id: bad, question: "Question bad? \frac", answer: A}, '
        '{id: good, question: "Question good?", answer: A}]',
        GOOD + "- question: 'Question bad?\n  answer: A\n",
    ],
)
def test_a_yaml_error_excludes_only_its_card(project, learner, text):
    project.write(text)
    assert learner.get_questions(EASY) == ["good"]


def test_a_header_error_excludes_its_file(project, learner):
    project.write(GOOD, "cards/good.yaml")
    project.write("dcek: Name\ncards:\n" + GOOD.replace("good", "bad"))
    assert learner.get_questions(EASY) == ["good"]


def test_a_failed_id_insertion_is_not_fatal(project, learner):
    project.write("- ? question\n  : Question odd?\n  answer: A\n" + GOOD)
    assert learner.get_questions(EASY) == ["odd", "good"]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_an_unreadable_file_is_not_fatal(project, learner):
    project.write(GOOD)
    Path("cards/gone.yaml").symlink_to("nowhere")
    result = learner.run_quiz(EASY)
    assert ("Question good?" in result.stdout, "gone.yaml is left out" in result.stderr) == (1, 1)


def test_a_copy_in_another_file_does_not_share_the_history(project, learner):
    project.write(GOOD)
    learner.run_quiz(EASY)
    copy = project.write(GOOD.replace("good?", "copy?"), "cards/copy.yaml")
    assert "has the id `good` too" in learner.run_quiz(EASY, copy).stderr


def test_a_study_after_an_edit_leaves_the_claims_in_the_cache_for_check(project, learner):
    card = "- id: c{0}\n  question: q{0}\n  answer: ${0}+1=2$\n"
    for numbers, left_out_count in (((1,), 0), ((1, 2), 1), ((1, 3, 4), 2)):
        project.write("".join(map(card.format, numbers)))
        assert [learner.get_stats()["left_out"] for _ in range(2)] == [left_out_count] * 2
        summary = project.check()["summary"]
        assert (summary["holds"], summary["wrong"]) == (1, left_out_count)
