"""A standard error or a margin of error is inversely proportional to √n."""

import re
from collections.abc import Iterator
from fractions import Fraction

from flashgen.algebra.budget import Budget
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim, Location
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import make_verdict_claim
from flashgen.checker.toolkit.probability.text import (
    QuestionText,
    compile_template,
    list_numbers,
    parse_number,
)
from flashgen.checker.translation import translate_text

_FACTORS = {
    "doubl": 2, "twice": 2, "tripl": 3, "quadrupl": 4, "hal[fv]": 2, "a third": 3, "quarter": 4,
    "a fourth": 4, "a tenth": 10,
}  # fmt: skip
_NUMERIC_FACTOR = r"(?:(?:multiplied|divided) by|factor of) #(?![\^/%])|#(?= times|-?fold)|\A#\W*\Z"
_SIZE_REQUEST = r"(?:how|what|which)\b[^.?]*\b(?:sample|n|data|observations)\b[^.?]* to\b"
_SCALED_ERROR = r"\bto (?:halve|double|triple|quarter) (?:the|a|my) (?:margin|standard error|width)"
_SIZE = r"\b(?:sample size|n)\b"
_OTHER_GOAL = (
    r"by a (?:third|quarter|fourth|tenth)|varian|\bt\b|level|finite"
    r"|percent|deviation (?:is )?(?:doubl|hal)|σ (?:is )?doubl"
)
_LEVELS = tuple(Fraction(it, 100) for it in (90, 95, 99))
_TOLERANCE = Fraction(1, 25)


def _list_factors(words: str) -> list[Fraction]:
    """Return the factors that `words` state, each as a number that is at least 1."""
    factors = [Fraction(it) for word, it in _FACTORS.items() if re.search(rf"\b{word}", words)]
    for match in compile_template(_NUMERIC_FACTOR).finditer(words):
        factors.append(parse_number(next(filter(None, match.groups()))))
    return [max(it, 1 / it) for it in factors if it > 0]


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question, answer = QuestionText(model.note.question), QuestionText(model.note.answer)
    is_size_requested = question.has(_SCALED_ERROR) or (
        question.has(_SIZE_REQUEST) and not question.has("happens|affect|effect|do to")
    )
    conclusion = re.split(r"\b(?:so|thus|hence|therefore)\b", answer.words)[-1]
    conclusion = re.split(r"[,;:]|\. |\b(?:since|because)\b", conclusion)[0]
    conclusion = translate_text(conclusion).text.lower() or conclusion
    given, stated = _list_factors(question.words), _list_factors(conclusion)
    if len(given) != 1 or len(stated) != 1 or question.has(_OTHER_GOAL):
        return
    has_other_numbers = not set(list_numbers(question.words)) <= {*given, *_LEVELS}
    if has_other_numbers or re.search(r"\bnot\b|n't|√|sqrt|%|more\b", conclusion):
        return
    if not (is_size_requested or question.has(_SIZE)):
        return
    size_factor, error_factor = (*stated, *given) if is_size_requested else (*given, *stated)
    field = model.note.answer
    location = Location("answer", field, 0, len(field.text.value), answer.text)

    def compare_factors(_: Budget) -> tuple[bool, str]:
        is_equal = abs(error_factor**2 / size_factor - 1) <= _TOLERANCE
        return is_equal, "the error is inversely proportional to √n"

    yield make_verdict_claim(location, True, compare_factors)


TASK = Task(
    "sample-size-scaling",
    "The factor by which a standard error or a margin of error changes with the sample size.",
    {"en": "standard error|margin of error|width"},
    generate_claims,
    [
        Example(
            "The sample size is quadrupled. Effect on the standard error?",
            ["It halves."],
            ["It is divided by 4."],
        ),
        Example(
            "How much larger must the sample be to halve the margin of error?",
            ["4 times as large", "Quadruple it."],
            ["Twice as large"],
        ),
        Example("What does doubling n do to the standard error?", ["It is multiplied by 0.707."]),
        Example("n is 100. How large must n be to halve the standard error?", not_refuted=["400"]),
    ],
)
