"""Problems that the units alone solve: distances, fuel and energy costs, downloads, exchange."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import units
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.everyday._problems import has_modifier
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    build_expression,
    read_passage,
    read_unit,
)
from flashgen.checker.toolkit.quantities.claims import Expectation, make_amount_claim, round_counts
from flashgen.checker.toolkit.quantities.solver import read_question
from flashgen.checker.toolkit.word_templates import get_template

_EXCHANGE = r"<first> ?(?:=|buys|is worth|is|gets you) ?<second>"
_OTHER_MODELS = (
    r"\b(?:accel|decel|stop|brak|drop|thr[oe]w|launch|cliff|fall|circ|radius|diameter|echo|wave"
    r"|angle"
    r"|current|wind|stream|meet|catch|late|earl|differen|profit|sav(?:e|ing)|change\b(?! #)|increas"
    r"|decreas"
    r"|fee\b|tax|tip|overtime|cube|spher|side|poisson|bounce|reflect|orbit|spring)"
)
_PHYSICAL_UNIT = r"\b[kMmμ]?(?:N|Pa|V|A|T|C|K|Ω|Hz|mol|rad|rpm|c)\b|°|/s(?:²|\^)"
_IMPLIED_UNIT = r"(?:price|cost|pay|earn|pace) (?:per|an?) |\b(?=weekly|hourly|monthly|yearly)"
_CALENDAR = "day|week|month|year"
_PERIODIC = r"(?:each|every) (?:day|hour|week|month|minute|second)"
_DATA_UNIT = r"B\b|bit|byte|bps"
_MAX_AMOUNT_COUNT = 5
_TOLERANCE = 0.004


class _Factor(NamedTuple):
    """`values` holds the size of a unit under each of its definitions, in base units."""

    values: list[Fraction]
    dimension: dict[str, float]


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question, amounts = read_question(model)
    amounts = amounts and _merge_sides(question, amounts)
    if not 1 < len(amounts) <= _MAX_AMOUNT_COUNT or not all(
        _is_everyday_amount(it, amounts) for it in amounts
    ):
        return
    if has_modifier(question, _PERIODIC) or question.search(_OTHER_MODELS):
        return
    answer = read_passage(model, "answer")
    result = next((it for it in reversed(answer.results) if not it.is_word), None)
    if not (result and _is_everyday_amount(result, amounts)):
        return
    exchange = question.search(_EXCHANGE)
    pair = [question.get_amount(it) for it in exchange.groups()] if exchange else []
    is_exchange = len({it.currency for it in pair} - {"", "¢"}) == 2
    has_currencies = len({it.currency for it in (*amounts, result)} - {"", "¢"}) > 1
    # The request may name the unit that the result is per, as in "weekly pay" or "price per kg".
    implied = get_template(_IMPLIED_UNIT).search(question.request) if not _is_rate(result) else None
    per_unit = (
        read_unit(re.sub(r"(?<=\w{4})ly\b", "  ", question.request), implied.end())[0]
        if implied
        else ""
    )
    periods = " ".join([per_unit, *(it.per_unit for it in (*amounts, result))])
    if any(it not in periods for it in re.findall(_CALENDAR, question.words)):
        return
    goal = replace(result, per_unit=per_unit or result.per_unit)
    if not (is_exchange or any(map(_is_rate, (*amounts, goal)))):
        return
    *factors, target = (_convert_unit(it, has_currencies) for it in (*amounts, goal))
    if not target.values or len({str(it.dimension) for it in factors}) < len(factors) - is_exchange:
        return
    stated = [
        it for it in answer.results if (it.unit, it.per_unit) == (result.unit, result.per_unit)
    ]
    expectations = [
        Expectation(it, build_expression("a/b", a=value, b=size), "from the units", _TOLERANCE)
        for value in _combine_factors(amounts, factors, target, pair * is_exchange)
        for size in target.values
        for it in stated
    ]
    if expectations:
        claim = make_amount_claim(
            answer, result, "the result", round_counts(question, expectations)
        )
        yield replace(claim, is_optional=True)


def _merge_sides(question: AmountPassage, amounts: list[Amount]) -> list[Amount]:
    """Replace `5 m by 4 m` by its area, if the question has a rate per area."""
    match = question.search(r"<first> ?(?:×|x|by) ?<second>(?! ?(?:×|x|by))")
    if not match or question.search("wall|ceiling|fenc|perimeter|edge|border"):
        return amounts
    first, second = map(question.get_amount, match.groups())
    if first.unit != second.unit or first.unit not in ("m", "cm", "ft") or first not in amounts:
        return amounts
    area = replace(first, number=first.number * second.number, unit=f"{first.unit}^2")
    return [area, *(it for it in amounts if it not in (first, second))]


def _is_everyday_amount(amount: Amount, amounts: Sequence[Amount]) -> bool:
    nouns = [amount.noun, *(it.noun for it in amounts if it.noun == f"{amount.noun}s")]
    is_count = any((it.endswith("s") and len(it) > 3) or it == "people" for it in nouns)
    has_unit = (
        (is_count or not amount.is_bare or bool(amount.per_unit))
        and amount.unit != "%"
        and amount.number > 0
    )
    return has_unit and not re.search(_PHYSICAL_UNIT, amount.unit)


def _is_rate(amount: Amount) -> bool:
    return bool(
        amount.per_unit
        or amount.per_noun
        or re.search(r"/| per |[mk]ph|bps|^k?W$|watts?$", amount.unit)
    )


def _convert_unit(amount: Amount, has_currencies: bool) -> _Factor:
    found = list(filter(None, map(amount.find_unit, range(units.VARIANT_COUNT))))
    dimension = Counter({name: float(power) for it in found[:1] for name, power in it.dimension})
    dimension[amount.currency if has_currencies else "money"] += bool(amount.currency)
    dimension[amount.noun[:3]] += amount.noun not in ("", "coats", "laps")
    dimension[amount.per_noun[:3]] -= bool(amount.per_noun)
    dimension["data"] += bool(re.search(_DATA_UNIT, amount.unit))
    dimension["data"] -= bool(re.search(_DATA_UNIT, amount.per_unit))
    # A working day, week or month has no fixed number of hours, so each is its own dimension.
    for name, sign in (amount.unit, 1), (amount.per_unit, -1):
        if period := re.match(_CALENDAR, name):
            dimension["[time]"] -= sign
            dimension[period[0].replace("year", "month")] += sign
    values = list(dict.fromkeys(it.factor for it in found))
    return _Factor(values, {name: power for name, power in sorted(dimension.items()) if power})


def _combine_factors(
    amounts: Sequence[Amount], factors: Sequence[_Factor], target: _Factor, pair: Sequence[Amount]
) -> Iterator[Expression]:
    """Yield each product of the amounts or their reciprocals that has the target's dimension.

    The two amounts of an exchange rate, in `pair`, divide one another.
    """
    for powers in product((1, -1), repeat=len(factors)):
        total = Counter({name: -power for name, power in target.dimension.items()})
        for factor, sign in zip(factors, powers, strict=True):
            total.update({name: sign * power for name, power in factor.dimension.items()})
        signs = dict(zip(amounts, powers, strict=True))
        others = [sign for amount, sign in signs.items() if amount not in pair]
        is_exchanged = not pair or (sum(signs.get(it, 0) for it in pair) == 0 and 1 in others)
        if is_exchanged and not any(total.values()):
            for sizes in product(*(it.values for it in factors)):
                terms: dict[int, list[Expression]] = {1: [nodes.ONE], -1: [nodes.ONE]}
                for amount, size, sign in zip(amounts, sizes, powers, strict=True):
                    terms[sign] += amount.expression, nodes.Constant(size)
                yield nodes.Quotient(*(nodes.Product(tuple(it), "×") for it in terms.values()))


TASK = Task(
    "rate",
    "A distance, time, cost or amount that follows from rates by their units alone.",
    {
        "en": r"how (?:long|far|much|many|fast)|per|convert|cost|speed|price|time|distance|rate"
        r"|pay|earn\w*|\w*/(?:[a-z]+|100)|k?wh?|dose|an? (?:hour|day|week|month)|density|eur"
        r"|euros?|dollars|pounds|usd|gbp",
        "de": r"wie (?:lange|weit|viel\w*|schnell)|kostet|\w*geschwindigkeit",
        "fr": "combien|vitesse|durée|coût|prix",
        "es": r"cuánt\w+|velocidad|cuesta|precio",
        "zh": "多少|多久|多远|速度",
    },
    generate_claims,
    [
        Example("How far do you go in 90 min at 80 km/h?", ["120 km"], ["7200 km", "53 km"]),
        Example("A 2 kW oven runs for 3 h at €0.30 per kWh. Cost?", ["€1.80"], ["€0.90"]),
        Example("£1 = €1.20. How many euros is £50?", ["€60"], ["€41.67"]),
        Example("5 km in 26 min. What pace per km?", ["5 min 12 s per km"], ["5 min 20 s per km"]),
        Example("How long does 600 MB take at 24 Mbit/s?", ["200 s"], ["25 s"]),
    ],
)
