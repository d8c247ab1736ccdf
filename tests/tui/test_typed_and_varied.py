import re

import pytest

from flashgen.checker.grading import Grade
from flashgen.templates.variants import VaryError
from tests.tui.decks import TYPED_DECK, make_deck

SIGMOID = r"""
    cards:
      - id: sigmoid
        question: What is $\sigma(2.1)$?
        answer: $\sigma(2.1)\approx\boxed{0.891}$
"""
DOUBLE = r"""
    cards:
      - id: double
        vary:
          n: 1 to 5000
        question: Double $\val{n}$.
        answer: $\boxed{\val{2n}}$
"""


def get_asked_numbers(result):
    return [int(re.sub(r"\D", "", n)) for n in re.findall(r"Double (.+)\.", result.stdout)]


@pytest.mark.parametrize(
    ("typed", "mark", "grade"),
    [("1/2", "✓", "Good"), ("50%", "✓", "Good"), (r"\frac12", "✓", "Good"), ("3", "✗", "Again")],
)
def test_enter_applies_the_suggested_grade(project, learner, typed, mark, grade):
    project.write(TYPED_DECK)
    output = learner.run_quiz(f"{typed}\n\n").stdout
    assert f"{mark} {typed}" in output
    assert f"{grade} 1" in output


def test_a_retry_does_not_affect_the_grade(project, learner):
    project.write(SIGMOID)
    output = learner.run_quiz("1/(\nsigma(2.1)\n0.9\n0.891\n\n").stdout
    assert re.search("Can't read.*not worked out.*too coarse.*✓", output, re.DOTALL)
    assert "1 answer on 1 card" in output


@pytest.mark.parametrize("keys", ["\n\n4\n", " 4"])
def test_a_typed_card_can_just_be_revealed(project, learner, keys):
    project.write(TYPED_DECK)
    output = learner.run_quiz(keys).stdout
    assert not re.search("[✓✗]", output)
    assert "Good 0   Easy 1" in output


def test_typing_can_be_turned_off(project, learner):
    project.write(TYPED_DECK)
    assert "check" not in learner.run_quiz("", "--no-typing").stdout


def test_q_is_an_answer_where_the_card_uses_it(project, learner):
    project.write("cards:\n  - {id: a, question: Simplify $pq/p$., answer: '$\\boxed{q}$'}")
    assert "✓ q" in learner.run_quiz("q\n").stdout
    project.write(TYPED_DECK)
    assert "It is" not in learner.run_quiz("q\n4\n").stdout


def test_a_card_with_wrong_math_is_excluded(project, learner):
    project.write(SIGMOID.replace("0.891", "0.981"), "cards/a.yaml")
    project.write(make_deck(1), "cards/b.yaml")
    result = learner.run_quiz(" 4 4")
    assert re.search(r"a\.yaml:4: .*0\.891", result.stderr)
    assert "What is" not in result.stdout
    assert (result.exit_code, learner.get_counts()) == (1, (0, 0, 1))


def test_a_varied_card_has_one_schedule_and_new_numbers_each_time(project, learner):
    project.write(DOUBLE)
    first, second, third, after_undo = get_asked_numbers(learner.run_quiz(" 1 1u"))
    assert first != second == after_undo != third
    assert f"✓ {2 * second}" in learner.run_quiz(f"{2 * second}\n4\n").stdout
    stats = learner.get_stats()
    assert (stats["cards"], stats["reviews"]) == (1, 2)


def test_cramming_varies_the_numbers_too(project, learner):
    project.write(DOUBLE)
    assert len(set(get_asked_numbers(learner.run_quiz(" 1 1 1 1", "--cram")))) > 1


def test_a_card_without_vary_has_its_values_filled_in_too(project, learner):
    project.write("cards:\n  - {id: a, question: 'Double $\\val{3+4}$.', answer: '14'}")
    assert get_asked_numbers(learner.run_quiz()) == [7]


def test_a_card_whose_draw_fails_is_skipped(project, learner, monkeypatch):
    def raise_timeout(note, index):
        raise VaryError("it took too long", note.question.text)

    project.write(DOUBLE, "cards/a.yaml")
    project.write(make_deck(1), "cards/b.yaml")
    monkeypatch.setattr("flashgen.checker.engine.build_checked_variant", raise_timeout)
    result = learner.run_quiz(" 4")
    assert "a.yaml:2: it took too long" in result.stderr
    assert learner.get_counts() == (1, 0, 1)


def test_the_learner_grades_an_undecided_answer(project, learner, monkeypatch):
    project.write(TYPED_DECK)
    monkeypatch.setattr("flashgen.checker.grading.grade_answer", lambda *_: Grade.UNDECIDED)
    output = learner.run_quiz("x\n\n2\n").stdout
    assert re.search("It is.*Could not decide whether `x` is right", output, re.DOTALL)
    assert not re.search("[✓✗]|Enter grade", output)
    assert "Again 0   Hard 1   Good 0" in output
