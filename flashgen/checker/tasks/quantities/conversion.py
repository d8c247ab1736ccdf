"""An amount in another unit: "Convert 90 km/h to m/s"."""

import re
from collections.abc import Iterator
from fractions import Fraction

from flashgen.algebra import units
from flashgen.analysis.lexicon import Phrase, compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    build_conversion,
    build_expression,
    make_amount,
    read_passage,
    read_unit,
)
from flashgen.checker.toolkit.quantities.claims import Expectation, make_amount_claim

_HOW_MANY = r"(?:how many|wie ?viele?|combien de|¿?cuánt[oa]s) "
_OPENING = (
    r"(?:(?:convert|express|write|change|give|what(?: is|'s)|how much is|roughly|approximately"
    r"|wandle|rechne|was sind|convert(?:ir|is|issez)|exprime[rz]?|convierte|expresa|把|将):? ?)*"
    r"(?:(?:an?|the) (?:(?!differ|rise|change|increase|drop|interval)\w+ ){1,2}of )?"
)
_FIRST_WORDS = rf"\s*(?:{_HOW_MANY}|[a-z]+s (?:in|per) |{_OPENING}(?:an? |one |[^a-z]))"
_TARGET = (
    r" ?(?:in(?:to)?|to|as|en|a|→|->|=(?: ?(?:\?|_+|…))?|换算[成为]|(?:等于|是)多少"
    r"|is how many) ?(?:(?:a )?decimal (?:number of )?)?"
)
_SI = r"(?:si|base)(?: base)?(?: units?)?"
_CLOSING = (
    r"(?:[ ,]*(?:um|roughly|approximately|exactly|to (?:the nearest \w+|\w+ [\w. ]+)))?[ .?]*"
    r"(?:\([^()]*\)[ .?]*)?"
)
_CONTAINED = r" (?:(?:are |is )?(?:there )?in|is|are|make|sind|hat|dans|hay en|son) "
_DIFFERENCE_WORDS = Phrase(r"difference|change[sd]?|rises?|rose|increases?|drops?|falls?|interval")
_DIFFERENCE = (
    r"(?:difference|change|rise|increase|drop|interval) of #|\bby #|# (?:rise|change|drop)"
)
_SCALES = {"°C": Fraction(1), "K": Fraction(1), "°F": Fraction(5, 9)}
_ROUGH_TOLERANCE = 0.02
_CUSTOMARY = r"(?i)mi|mph|f[eo]*t|^in|yd|yard|lb|pound|oz|ounce|gal|p(?:in)?t|cup|hp|cal|atm|psi|y"


def _check_temperature_difference(model: NoteModel) -> Iterator[Claim]:
    """A difference of temperatures is converted without the offsets of the scales."""
    question = read_passage(model, "question")
    if len(question.amounts) != 1 or not question.search(_DIFFERENCE):
        return
    source, answer = question.amounts[0], read_passage(model, "answer")
    amounts = [it for it in answer.results if it.unit in _SCALES and it.unit != source.unit][-1:]
    if amounts and source.unit in _SCALES:
        expected = build_expression(
            "a b/c", a=source.expression, b=_SCALES[source.unit], c=_SCALES[amounts[0].unit]
        )
        expectation = Expectation(amounts[0], expected, "as a difference", is_signed=False)
        yield make_amount_claim(answer, amounts[0], "the difference", [expectation])


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if len(model.question.words) <= 120 and _DIFFERENCE_WORDS.is_in(model.question.words):
        yield from _check_temperature_difference(model)
    if (
        len(model.question.words) > 120
        or not model.answer.statements
        or not compile_pattern(_FIRST_WORDS).match(model.note.question.text.value)
    ):
        return
    question = read_passage(model, "question")
    if not (goal := _read_goal(question)):
        return
    source, target = goal
    if not (source_unit := source.find_unit()) or (target and not source.has_dimension_of(target)):
        return
    answer = read_passage(model, "answer")
    results = [
        it for it in answer.results if (it.expression, it.unit) != (source.expression, source.unit)
    ]
    amounts = [it for it in results if it.unit and it.has_dimension_of(source.unit)]
    amounts = [
        it for it in amounts if (it.expression, it.find_unit()) != (source.expression, source_unit)
    ] or [it for it in results[-1:] if it.is_bare and target]
    if results and results[0].is_bare and not results[0].start and results[0] not in amounts:
        amounts.insert(0, results[0])
    if source.unit == "rpm" or (not amounts and not source_unit.dimension):
        amounts = amounts or results[-1:]
    if amounts:
        subject = question.get_location(source).text
        yield make_amount_claim(
            answer, amounts[-1], subject, list(_convert_amount(source, amounts, target))
        )


def _read_goal(question: AmountPassage) -> tuple[Amount, str] | None:
    """Return the amount to convert and the target unit, which is "" for SI units."""
    text, offset = question.text, len(question.text) - len(question.text.lstrip())
    if request := compile_pattern(rf"{_HOW_MANY}|(?=[a-z]+s (?:in|per) )").match(text, offset):
        target, end = read_unit(text, request.end())
        link = re.compile(_CONTAINED).match(text, end) if target else None
        source = _read_source(question, link.end()) if link else None
        return (source, target) if source and re.fullmatch(_CLOSING, text[source.end :]) else None
    opening = re.compile(_OPENING, re.IGNORECASE).match(text, offset)
    source = _read_source(question, opening.end()) if opening else None
    link = re.compile(_TARGET).match(text, source.end) if source else None
    if not (source and link):
        return None
    si = re.compile(_SI, re.IGNORECASE).match(text, link.end())
    target, end = ("", si.end()) if si else read_unit(text, link.end())
    rest = re.sub(
        r"\A and (?:min(?:ute)?s?|sec(?:ond)?s?|s|in(?:ches)?|ounces|oz)\b", "", text[end:]
    )
    return (source, target) if end and re.fullmatch(_CLOSING, rest) else None


def _read_source(question: AmountPassage, offset: int) -> Amount | None:
    """Read "3 km", or "a mile", at `offset`."""
    if amount := next((it for it in question.results if it.start == offset and it.unit), None):
        return amount
    article = re.compile("an? ", re.IGNORECASE).match(question.text, offset)
    unit, end = read_unit(question.text, article.end()) if article else ("", 0)
    return make_amount(1, offset, end, unit) if unit else None


def _convert_amount(source: Amount, amounts: list[Amount], target: str) -> Iterator[Expectation]:
    for variant in range(units.VARIANT_COUNT):
        for amount in amounts:
            first = source.find_unit(variant)
            second = amount.find_unit(variant) if amount.unit else units.find_unit(target, variant)
            if first and second and first.dimension == second.dimension:
                is_rough = re.search(_CUSTOMARY, f"{source.unit}\n{amount.unit or target}")
                tolerance = _ROUGH_TOLERANCE / 2 if is_rough else 0.0006
                value = build_conversion(source.expression, first, second)
                yield Expectation(
                    amount, value, "by converting the unit", tolerance, bool(is_rough)
                )


TASK = Task(
    "convert-unit",
    "An amount in another unit, including temperatures and SI base units.",
    {
        "en": r"in|into|to|as|how many|(?<=\W)=|→",
        "de": r"wie ?viele?",
        "fr": "en|combien de",
        "es": r"convierte|cuánt[oa]s",
        "zh": "换算|多少",
    },
    generate_claims,
    [
        Example("Convert 54 km/h to m/s.", ["15 m/s", "54/3.6 = 15", "$15$ m/s"], ["194.4 m/s"]),
        Example("68 °F in Celsius", ["20 °C", r"$20^\circ\text{C}$"], ["37.8 °C"]),
        Example(r"Express $3\,\mathrm{cm^3}$ in SI units.", ["3e-6 m³"], ["0.03 m³"]),
        Example("How many seconds are in a day?", ["86,400"], ["84,600"]),
        Example("Convert a temperature rise of 10 °C to kelvin.", ["10 K"], ["283 K"]),
        Example("2 pints in mL", ["946 mL", "1137 mL"], ["2000 mL"]),
        Example("2 kg in 3 bags: how much in each?", not_refuted=["667 g"]),
    ],
)
