"""A yes-or-no conclusion from whether a value is inside an interval."""

from collections.abc import Iterator

from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import find_verdict, make_verdict_claim
from flashgen.checker.toolkit.probability.text import QuestionText
from flashgen.checker.toolkit.probability.vocabulary import NO, YES

_ONE_SIDED = r"one.(?:sid|tail)|[<>≤≥]|fail|not\b|extreme"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    if question.has(_ONE_SIDED) or not (verdict := find_verdict(model, YES, NO)):
        return
    if value := question.take(r"is (?:the value |x ?= ?)?#(?= an outlier)"):
        ends = question.take("q1@#") + question.take("q3@#")
        question.take_match(r"1\.5")
        ends = [a + (a - b) * 3 / 2 for a, b in (ends, ends[::-1])] if len(ends) == 2 else []
    elif question.has(r"(?:(?:do|can|should|would) \w+ reject|significant)[^?]*\?"):
        ends = question.take(r"[(\[]#, ?#[)\]]")
        value = question.take(r"h0\W* ?\w+(?: ?- ?\w+)? ?= ?#")
        levels = {min(it, 1 - it) for (it,) in question.take_all(r"#(?<=%)|α@#")}
        ends = ends if len(levels) == 1 else []
    else:
        return
    if value and len(ends) == 2 and value[0] not in ends:
        is_outside = not min(ends) < value[0] < max(ends)
        evidence = f"the limits are {float(min(ends)):g} and {float(max(ends)):g}"
        yield make_verdict_claim(
            verdict[1], verdict[0], lambda _: (is_outside, evidence), question.find_ambiguity()
        )


TASK = Task(
    "outside-interval",
    "Whether a value is an outlier, or whether a confidence interval rejects a null value.",
    {"en": "outlier|confidence interval|ci"},
    generate_claims,
    [
        Example("Q1 = 10 and Q3 = 20. Is 36 an outlier?", ["Yes."], ["No."]),
        Example("A 95% CI is (1, 4). Do we reject $H_0: μ = 2$ at 5%?", ["No."], ["Yes."]),
        Example("A 99% CI is (1, 4). Do we reject $H_0: μ = 1.1$ at 5%?", not_refuted=["Yes."]),
    ],
)
