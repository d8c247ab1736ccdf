"""Times of day and durations: when something ends, how long it takes, and a running pace."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.everyday._problems import has_modifier
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    build_expression,
    make_amount,
    read_passage,
)
from flashgen.checker.toolkit.quantities.claims import (
    Expectation,
    expect_base_value,
    make_amount_claim,
    make_exact_claim,
)

_TIME = r"(?<![\d:])(\d\d?):(\d\d)(?![\d:])(?: ?([ap])\.?m\b)?"
_OTHER_PROBLEM = (
    r"\b(?:break|lunch|angle|ratio|late\b|early|slow|fast|(?:ahead|behind).*(?:fl[iy]|take))"
)
_OFFSET = r"(?P<place>\w+)(?: time)? is # (?:ahead|(?P<behind>behind))"
_ZONE = r"(?:UTC|GMT)((?: ?[-+] ?\d\d?(?![\d:.]\d))?)(?! ?[-+\d])"
_OTHER_ZONE = r"zone|local|utc|gmt|fl(?:y|ie|ight)|plane"
_HANDS = r"angle between (?:the )?(?:hands|hour and (?:the )?minute|minute and (?:the )?hour)"
_MINUTES_PER_DAY = 1440


class _Time(NamedTuple):
    """Without "am" or "pm", a time before 13:00 may be in either half of the day."""

    minutes: int
    is_ambiguous: bool
    amount: Amount
    is_valid: bool


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = read_passage(model, "question")
    times = [it for it in _find_times(question) if it.is_valid]
    if len(times) == 1 and len(question.amounts) == 2 and question.search(_HANDS):
        yield from _check_hands(read_passage(model, "answer"), times[0])
    if not times or has_modifier(question, "then") or question.search(_OTHER_PROBLEM):
        return
    answer, zones = read_passage(model, "answer"), [*re.finditer(_ZONE, question.text)]
    spans = [(it.amount.start, it.amount.end) for it in times] + [it.span() for it in zones]
    others = [it for it in question.amounts if not any(a <= it.start < b for a, b in spans)]
    offsets = [int(it[1].replace(" ", "") or 0) * 60 for it in zones]
    has_zones = question.search(_OTHER_ZONE) and not question.search("same (?:time )?zone")
    if len(offsets) not in (0, 2) or (has_zones and not offsets):
        return
    offset = offsets[1] - offsets[0] if offsets else 0
    if len(times) == 2 and not others and question.search("long|time|dura|lange|多"):
        is_ordered = bool(question.search(r"(?:leav|depart|start|begin|from)\D*?#:#.*#:#"))
        yield from _check_duration(answer, times, offset, is_ordered=is_ordered)
    elif others[1:] and not re.search(r"\bend|finish|arriv|over\b", question.request):
        return
    elif len(times) == 1 and others and (stated := _find_times(answer)):
        time, result = times[0], stated[-1]
        period = _MINUTES_PER_DAY // (1 + (time.is_ambiguous or result.is_ambiguous))
        is_pace = question.search("pace") and len(others) == 1
        if is_pace and answer.search(rf"(?:per |/ ?){re.escape(others[0].unit[:2])}"):
            pace = build_expression("a/b", a=time.minutes, b=others[0].number)
            yield _make_time_claim(answer, result, "the pace", [pace], 60 * 60)
        elif all(it.has_dimension_of("s") for it in others) or _is_journey(others):
            values = [
                build_expression(
                    "a + n (b + c/60)", a=time.minutes, n=sign, b=offset, c=_add_durations(others)
                )
                for sign in _list_signs(question)
            ]
            yield _make_time_claim(answer, result, "the time", values, period)


def _check_hands(answer: AmountPassage, time: _Time) -> Iterator[Claim]:
    """The minute hand gains 5.5° a minute on the hour hand."""
    angle = build_expression("remainder(11 a, 720)/2", a=time.minutes)
    values = [build_expression(it, a=angle) for it in ("min(a, 360 - a)", "max(a, 360 - a)")]
    for amount in (it for it in answer.results[-1:] if it.unit == "°" and not it.formula):
        expectations = [Expectation(amount, it, "from the hands") for it in values]
        yield make_amount_claim(answer, amount, "the angle", expectations)


def _list_signs(question: AmountPassage) -> tuple[int, ...]:
    """Return the directions in which the durations may move the time, the likely one first."""
    if zone := question.search(_OFFSET):
        is_other_place = re.search(rf"\b(?:there|{zone['place']})\b", question.request)
        return ((-1,) if zone["behind"] else (1,)) if is_other_place else (1, -1)
    is_earlier = re.search("start|leave|begin|before|ago", question.request)
    return (-1, 1) if is_earlier else (1, -1)


def _is_journey(amounts: list[Amount]) -> bool:
    """Return whether `amounts` are a distance and then a speed."""
    return len(amounts) == 2 and all(map(Amount.has_dimension_of, amounts, ("m", "m/s")))


def _add_durations(amounts: list[Amount]) -> Expression:
    """Return the total time in seconds."""
    values = tuple(it.base_expression for it in amounts)
    return nodes.Quotient(*values) if _is_journey(amounts) else nodes.Sum(values)


def _check_duration(
    answer: AmountPassage, times: list[_Time], offset: int, *, is_ordered: bool
) -> Iterator[Claim]:
    """`offset` is the number of minutes by which the second time zone is ahead."""
    durations = [it for it in answer.results if it.has_dimension_of("s")]
    period = _MINUTES_PER_DAY // (1 + any(it.is_ambiguous for it in times))
    gap = build_expression(
        "remainder(b - a - c, n)", a=times[0].minutes, b=times[1].minutes, c=offset, n=period
    )
    templates = ["60 a", "60 (n + a)"][: 1 + (period < _MINUTES_PER_DAY)]
    templates += [] if is_ordered else ["60 (n - a)"]
    expectations = [
        expect_base_value(it, build_expression(template, a=gap, n=period), "from the two times")
        for it in durations
        for template in templates
    ]
    if durations:
        yield make_amount_claim(answer, durations[-1], "the duration", expectations)


def _find_times(passage: AmountPassage) -> list[_Time]:
    times = []
    for match in compile_pattern(_TIME).finditer(passage.text):
        hour, half = int(match[1]), (match[3] or "").lower()
        hour = hour % 12 + 12 * (half == "p") if half else hour
        is_ambiguous = not half and hour < 13 and match[1][0] != "0"
        times.append(
            _Time(
                60 * hour + int(match[2]),
                is_ambiguous,
                make_amount(0, *match.span()),
                int(match[2]) < 60,
            )
        )
    return times


def _make_time_claim(
    answer: AmountPassage, stated: _Time, subject: str, values: list[Expression], period: int
) -> Claim:
    """Claim that `stated` is within a minute of one of `values`, modulo `period`."""

    def find_expected(budget: Budget) -> str:
        is_near = "abs(a - b - n floor((a - b)/n + 1/2)) < 1"
        tests = (build_expression(is_near, a=stated.minutes, b=it, n=period) for it in values)
        evaluator = Evaluator(budget=budget)
        if stated.is_valid and any(map(evaluator.evaluate, tests)):
            return ""
        minutes = round(evaluator.evaluate_scalar(values[0])) % max(period, _MINUTES_PER_DAY)
        return "{}:{:02}".format(*divmod(minutes, 60))

    return make_exact_claim(answer, stated.amount, subject, find_expected)


TASK = Task(
    "clock",
    "The time at which something ends, the duration between two times, or a running pace.",
    {"mul": r"\d\d?:\d\d(?:[ap]m)?"},
    generate_claims,
    [
        Example("A bus leaves at 08:50 and arrives at 11:20. How long?", ["2 h 30 min"], ["2.7 h"]),
        Example("A match starts at 2:30 pm and lasts 105 min. End?", ["4:15 pm"], ["3:35 pm"]),
        Example(
            "A flight leaves at 21:10 UTC-5 and takes 7 h. Arrival at UTC+1?", ["10:10"], ["4:10"]
        ),
        Example("5 km in 27:30. Pace?", ["5:30 per km"], ["5:50 per km"]),
    ],
)
