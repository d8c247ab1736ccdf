"""The day of the week after or before a number of days."""

import re
from collections.abc import Iterator

from flashgen.algebra.budget import Budget
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.quantities.amounts import make_amount, read_passage
from flashgen.checker.toolkit.quantities.claims import make_exact_claim

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = "|".join(_DAYS)
_QUESTION = (
    rf"\A(?:if )?(?:today|it) is (?:an? )?(?P<day>{_DAY})(?: today)?[.,] (?:what|which) day"
    r"[a-z ]*<count>(?: from (?:now|today)| later| (?P<ago>ago))?\?"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = read_passage(model, "question")
    answer = read_passage(model, "answer")
    match, stated = question.search(_QUESTION), list(re.finditer(_DAY, answer.text.lower()))
    if not match or not (count := question.get_amount(match["count"])).unit.startswith("day"):
        return

    def find_expected(_budget: Budget) -> str:
        shift = int(-count.number if match["ago"] else count.number)
        expected = _DAYS[(_DAYS.index(match["day"]) + shift) % 7]
        return "" if expected in (stated[0][0], stated[-1][0]) else expected.title()

    if stated:
        yield make_exact_claim(answer, make_amount(0, *stated[-1].span()), "the day", find_expected)


TASK = Task(
    "weekday",
    "The day of the week a number of days from a given one.",
    {"en": _DAY},
    generate_claims,
    [Example("Today is Friday. What day is it in 30 days?", ["Sunday"], ["Monday"])],
)
