"""The prediction and the residual of a fitted line."""

from collections.abc import Iterator
from fractions import Fraction

from flashgen.algebra.budget import Budget
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import Goal, make_goal_claims
from flashgen.checker.toolkit.probability.text import QuestionText, parse_number

_RESIDUAL = r"residu(?:al|um|o)|résidu|残差"
_PREDICTION = r"predict\w*|fitted value|vorhersage|prédi\w+|predicción|预测值?"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    if line := question.take_match(r"[yŷ] ?= ?# ?([-+]) ?#[ ·*]?x(?![\w^])"):
        intercept, slope = parse_number(line[1]), parse_number(line[3]) * int(f"{line[2]}1")
    elif line := question.take_match(r"[yŷ] ?= ?#[ ·*]?x ?([-+]) ?#(?![\w^])"):
        slope, intercept = parse_number(line[1]), parse_number(line[3]) * int(f"{line[2]}1")
    else:
        return
    if change := question.take(
        r"x (?:increases|rises|goes up) by #|(?<=of )#(?= (?:units? )?in x)"
    ):
        goal = Goal("change", lambda _: [slope * change[0], abs(slope) * change[0]])
        ambiguity = question.find_ambiguity() or "it may be in other units" * question.has(
            "thousand|log|%"
        )
        yield from make_goal_claims(model, [goal], ambiguity)
        return
    point = question.take(r"\(#, ?#\)") or question.take("x̄?@#") + question.take(
        r"(?:y|(?:observed|actual)(?: value)?)@#"
    )
    if not point or question.has("log|squared|interval|thousand|change|increase"):
        return

    def predict_value(_: Budget) -> list[Fraction]:
        return [intercept + slope * point[0]]

    goals = [Goal("prediction", predict_value, _PREDICTION, "ŷ", is_asked=len(point) == 1)]
    if len(point) == 2 and question.has(_RESIDUAL):
        goals += [Goal("residual", lambda it: [point[1] - predict_value(it)[0]], _RESIDUAL, "e|r")]
    yield from make_goal_claims(model, goals, question.find_ambiguity())


TASK = Task(
    "prediction",
    "The predicted value or the residual of a point, for a given regression line.",
    {
        "en": r"residual|predict\w*|fitted",
        "de": "residuum|vorhersage",
        "fr": r"résidu|prédi\w+",
        "es": "residuo|predicción",
        "zh": "残差|预测",
    },
    generate_claims,
    [
        Example(r"For $\hat y=10-0.5x$, predict the value at $x=6$.", ["7"], ["13"]),
        Example(r"Residual of $(2, 4)$ for $\hat y=3x+1$", ["$4-7=-3$"], ["3"]),
    ],
)
