"""A result that the answer repeats in words: "0.891, about 89%", or "1.65, a 65% increase"."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from statistics import NormalDist
from typing import TypeAlias

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import units
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.errors import Reason
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    make_amount,
    read_passage,
)
from flashgen.checker.toolkit.quantities.claims import (
    find_direction,
    format_amount,
    make_exact_claim,
)
from flashgen.checker.toolkit.wording import read_text

_ADJACENT_RESULTS = (
    r"{_}[^.\ue000-\uf8ff]{0,16}\b(?:i\.e\.|which is|that is|that's|or|soit|es decir)"
)
_KEYWORDS = lexicon.Phrase("per ?cent|(?:above|below) (?:the )?(?:mean|average)")
_BOUND = "[nNkm] ?[<>≥≤]"
_ABOUT = r"(?:(?:about|approximately|approx\.|roughly|around|nearly|etwa|ca\.|environ) |[约~≈] ?)"
_SAME = r"(?:i\.e\.,?|that is,?|that's|which is|or|d\. ?h\.|soit|es decir,?|即)"
_EQUIVALENCE = rf"[ ,]*(?:\(? ?{_SAME} ?{_ABOUT}?|\( ?{_ABOUT}?|{_ABOUT})(?:an? )?"
_CONSEQUENCE = r"[ ,.:;]*(?:so|thus|hence|→|⇒|meaning|giving|also|donc)? ?(?:[a-z']+ ){0,7}"
_PERCENTAGE_ENDING = (
    r" ?(?:\Z|[^\w ]|(?:chance|probab|likel|of\b|sure|accura|that|for|to\b|a year))"
)
_OTHER_PERCENTAGE = (
    r"than|level|confiden|signific|threshold|versus|vs|compared|but|not|only|if\b|while|whereas"
    r"|instead|from|within|error|interval|percentile|per |each|every|points?\b|under|over|below"
    r"|above"
)


# The values that a restatement means, and others that would leave it unchecked.
_Values: TypeAlias = tuple[Sequence[Fraction], Sequence[Fraction]]


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    text = model.note.answer.text.value
    if not model.answer.statements or not (
        _KEYWORDS.is_in(text)
        or "%" in text
        or (re.search(r"\d[.,]\d", text) and re.search(_BOUND, read_text(model.answer)))
        or (model.answer.search(_ADJACENT_RESULTS) and _has_units(model))
    ):
        return
    if model.mentions(lexicon.ERROR_SEARCH) or lexicon.DENIAL.is_in(text):
        return
    answer = read_passage(model, "answer")
    for first, second in pairwise(it for it in answer.amounts if not it.is_word):
        before, gap = answer.text[: first.start].rstrip(), answer.text[first.end : second.start]
        after = answer.text[second.end : second.end + 40]
        if first.is_operand or second.is_operand or re.match(r" ?[=≈]", after):
            continue
        if before.endswith(("=", "≈")) or not before:
            yield from _check_percentage(answer, first, second, gap, after)
        yield from _check_conversion(answer, first, second, gap, after)
        yield from _check_bound(answer, first, second, gap)
    yield from _check_side_of_mean(answer)


def _has_units(model: NoteModel) -> bool:
    """Return whether two statements of the answer may end with a unit."""
    text = model.note.answer.text.value
    return (
        sum(
            nodes.contains_node(it.operands[-1], nodes.Quantity)
            or bool(units.match_unit(text[it.end : it.end + 20].lstrip("$\\) ")))
            for it in model.answer.statements
        )
        > 1
    )


def _make_claim(
    answer: AmountPassage, first: Amount, second: Amount, compute: Callable[[], _Values]
) -> Claim:
    """Claim that `second` is one of the values that `compute` returns."""

    def is_near(value: Fraction, expected: Fraction) -> bool:
        rounding = second.step * (5 if second.step == 1 and second.number % 5 == 0 else 1)
        inherited = abs(expected / first.number) * first.step * (first.step < 1) / 2
        margin = min(rounding, abs(value) / 10 + second.step) + inherited
        return abs(value - second.number) < margin + abs(value) * 0.003

    def decide_claim(_: object) -> Decision:
        values, alternatives = compute()
        if not values:
            return Unknown(Reason.UNSUPPORTED, "the units have different dimensions")
        if any(is_near(it, values[0]) for it in values):
            return Verified("it repeats the result before it")
        if any(is_near(it, values[0]) for it in alternatives):
            return Unknown(Reason.AMBIGUOUS, "it may follow from the result in another way")
        return Refuted(format_amount(float(values[0]), second))

    subject = answer.text[first.start : first.end]
    return Claim(decide_claim, answer.get_location(second), subject, "≈", is_optional=True)


def _check_percentage(
    answer: AmountPassage, first: Amount, second: Amount, gap: str, after: str
) -> Iterator[Claim]:
    x = first.number
    if second.unit != "%" or not first.is_bare or not 0 < abs(x) < 20 or x % 1 == 0:
        return
    context = gap + re.split("[.,;]", after)[0]
    is_equivalent = compile_pattern(_EQUIVALENCE).fullmatch(gap)
    direction = find_direction(answer, second)
    if not (is_equivalent or compile_pattern(_CONSEQUENCE).fullmatch(gap)):
        return
    if compile_pattern(rf"\b(?:{_OTHER_PERCENTAGE})").search(context):
        return
    if re.match(r"[^.;]*?(?:\d ?%|\b(?:raises|lowers|gives|leads|costs|causes)\b)", after):
        return  # the percentage is a cause, as in "a 10% rise in price lowers demand"
    is_probability = is_equivalent or (0 < x < 1 and re.search(rf"{_ABOUT}(?:an? )?\Z", gap))
    if not (direction or (is_probability and compile_pattern(_PERCENTAGE_ENDING).match(after))):
        return
    is_ratio = "/" in answer.text[: first.start]
    may_be_score = not is_equivalent or re.search(r"\b[zt] ?[=≈]", answer.text)

    def compute_percentages() -> _Values:
        values = [direction * (x - 1), abs(x)] if direction else [abs(x)]
        others: list[Fraction | float] = [1 - x, x - 1, x / 100, x / (1 + abs(x)), x * x]
        if direction:
            others = [abs(math.expm1(x)), abs(x) / 100]
            others += [direction * (1 / x - 1)] * is_ratio
        if may_be_score:
            tail = NormalDist().cdf(-float(abs(x)))
            others += [tail, 1 - tail, 2 * tail, 1 - 2 * tail, 2 * x, x / 2, 1 / (1 + math.exp(-x))]
        return [100 * it for it in values], [100 * Fraction(it) for it in others]

    claim = _make_claim(answer, first, second, compute_percentages)
    message = f"{claim.subject} is a change of {float(100 * (x - 1)):+.4g}%"
    yield replace(claim, message=message) if direction and 2 * x > 1 else claim


def _check_conversion(
    answer: AmountPassage, first: Amount, second: Amount, gap: str, after: str
) -> Iterator[Claim]:
    is_result = answer.text[: first.start].rstrip().endswith(("=", "≈")) or not first.start
    if not (is_result or re.search("which is|that is|i\\.e", gap)):
        return
    is_closed = re.match(r" ?(?:\Z|[.,;)])", after) and not (first.per_unit or second.per_unit)
    if not (is_closed and first.number and compile_pattern(_EQUIVALENCE).fullmatch(gap)):
        return
    if (
        not (first.unit and second.unit)
        or first.unit == second.unit
        or "%" in first.unit + second.unit
    ):
        return

    def convert_amount() -> _Values:
        pairs = [(first.find_unit(n), second.find_unit(n)) for n in range(units.VARIANT_COUNT)]
        known = [(a, b) for a, b in pairs if a and b and a.dimension == b.dimension]
        values = [(first.number * a.factor + a.offset - b.offset) / b.factor for a, b in known]
        rough = [second.number for it in values if abs(second.number - it) < abs(it) / 20]
        return values, [first.number * a.factor / b.factor for a, b in known] + rough

    if not re.search("day|week|month|°$", f"{first.unit} {second.unit}"):
        yield _make_claim(answer, first, second, convert_amount)


def _check_bound(answer: AmountPassage, first: Amount, second: Amount, gap: str) -> Iterator[Claim]:
    """Check that "n ≥ 96.04, so at least 97" rounds in the direction of the inequality."""
    pattern = r"(?<![-+*/^\w])(?<![-+] )([nNkm]) ?([≥>≤<])(?:[^,;<>≤≥]*[=≈])? ?\Z"
    bound = re.search(pattern, answer.text[max(first.start - 120, 0) : first.start])
    if not bound or first.number % 1 == 0 or second.step != 1 or second.unit == "%":
        return
    is_lower = bound[2] in "≥>"
    phrase = "at least|need|round up to" if is_lower else "at most"
    ending = rf"[ ,.;→⇒]*(?:[a-z']+ ){{0,5}}(?:(?:{phrase}) |{bound[1]} ?= ?)"

    def find_expected(_budget: Budget) -> str:
        expected = math.ceil(first.number) if is_lower else math.floor(first.number)
        return "" if second.number == expected else str(expected)

    if compile_pattern(ending).fullmatch(gap) and abs(second.number - first.number) < 1:
        subject = f"the {'least' if is_lower else 'greatest'} {bound[1]}"
        claim = make_exact_claim(answer, second, subject, find_expected)
        yield replace(claim, answers_question=False, covers=())


def _check_side_of_mean(answer: AmountPassage) -> Iterator[Claim]:
    pattern = r"(?:standard deviations?|sds?|σ) (above|below) (?:the )?(?:mean|average)"
    sides = list(compile_pattern(pattern).finditer(answer.text))
    scores = [
        it
        for it in answer.amounts
        if not it.is_operand and re.search(r"\bz ?=(?:[^,;]*[=≈])? ?\Z", answer.text[: it.start])
    ]
    if len(sides) == len(scores) == 1 and scores[0].number and scores[0].end < sides[0].start():
        side = "above" if scores[0].number > 0 else "below"
        claim = make_exact_claim(
            answer, make_amount(0, *sides[0].span(1)), "the side of the mean",
            lambda _: "" if sides[0][1].lower() == side else side,
        )  # fmt: skip
        yield replace(claim, answers_question=False)


TASK = Task(
    "restatement",
    "A result that the answer repeats in words, as a percentage, a change or in another unit.",
    {},
    generate_claims,
    [
        Example(
            r"What is $\sigma(2.1)$?",
            [r"$\sigma(2.1)\approx0.891$, about 89%."],
            [r"$\sigma(2.1)\approx0.891$, about 98%.", "$0.891$, so there is about a 98% chance."],
        ),
        Example(
            "Interpret the coefficient.",
            incorrect=[
                r"$e^{0.5}\approx1.65$, a 56% increase in the odds.",
                r"$1.2\times0.8=0.96$, so it ends 4% higher.",
                r"$n\ge96.04$, so we need at least 96.",
                "$z=-1.5$, so it is 1.5 standard deviations above the mean.",
                "$E=2400$ J, which is 24 kJ.",
            ],
            not_refuted=[
                r"$e^{0.5}\approx1.65$, a 65% increase in the odds.",
                r"$n\ge96.04$, so we need at least 97.",
                "$r=0.7$, so about 49% of the variance.",
                "$z=0.5$, so about 31%.",
                "$b=0.5$, so a 10% increase in x raises y by 5%.",
                "$p=0.036$, so we reject at 5%.",
            ],
        ),
    ],
)
