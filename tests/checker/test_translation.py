"""Questions in other languages."""

import pytest

from flashgen.checker.translation import translate_text
from tests.checker.checking import check_card, list_card_verdicts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Berechne die Determinante der Matrix.", "find the determinant of the matrix."),
        ("Una urna tiene 5 bolas rojas y 3 azules.", "a urn has 5 red balls and 3 blue."),
        ("Calcula sin x + y sin reemplazo", "find sin x + y without replacement"),
        ("Quelle est l'aire d'un triangle ?", "what is the area of a triangle?"),
        ("求 2, 9, 4 的中位数", "find median of 2, 9, 4"),
        ("De Morgan's laws", ""),
        ("State the Cramér-Rao bound.", ""),
        ("Der Hund bellt heute besonders laut und lange.", ""),
    ],
)
def test_prose_is_translated_unless_it_is_english_or_unknown(text, expected):
    assert translate_text(text).text == expected


@pytest.mark.parametrize(
    ("question", "correct", "incorrect"),
    [
        ("Berechne die Stichprobenvarianz von 1, 3, 8.", "13", "26"),
        (
            "Calcula la puntuación z de 44 si la media es 50 y la desviación típica es 4.",
            "-1.5",
            "2",
        ),
        ("掷两枚骰子，点数之和为 5 的概率是多少？", "$1/9$", "$5/36$"),
        ("Was ist ein Fehler 1. Art?", "$H_0$ wird verworfen, obwohl sie wahr ist.", None),
    ],
)
def test_a_translated_question_sets_a_goal(question, correct, incorrect):
    assert list_card_verdicts(correct, question) == ["holds"]
    assert not incorrect or list_card_verdicts(incorrect, question) == ["wrong"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Berechne den Kehrwert der Determinante von [[1,2],[3,4]]", "-1/2"),
        ("Berechne die Hälfte der Ableitung von $x^4$.", "$2x^3$"),
        ("Calcula el doble de la derivada de $x^4$.", "$8x^3$"),
        ("Calculer l'opposé de la dérivée de $x^4$.", "$-4x^3$"),
        ("Wie lautet der Grad der Ableitung von $x^4$?", "3"),
    ],
)
def test_a_word_that_changes_the_goal_prevents_a_refutation(question, answer):
    assert "wrong" not in list_card_verdicts(answer, question)


def test_a_question_that_a_task_understands_is_not_counted_twice():
    claims = check_card(question="求 2, 9, 4 的中位数", answer="4").claims
    assert [claim.verdict for claim in claims] == ["holds"]
