"""The amounts of a question or an answer: numbers with their units, currencies and nouns."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import units
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.parser.tokenizer import normalize_number
from flashgen.algebra.units import Unit
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import Passage
from flashgen.analysis.phrase import Phrase
from flashgen.analysis.plain_text import PlainText, flatten_field
from flashgen.checker.claim import Location
from flashgen.checker.toolkit.numerals import NUMBER_WORD, find_number_word
from flashgen.checker.toolkit.word_templates import (
    FIRST_PLACEHOLDER,
    MAX_AMOUNT_COUNT,
    get_template,
)
from flashgen.render.terminal.scripts import convert_to_superscript

_MAX_TEXT_LENGTH = 1_500
_CHARACTERS = str.maketrans("−–µ\u2126？，。：；（）’％\xa0\u2009\u202f⋅∗", "--μΩ?,.:;()'%   ·*")
_ARITHMETIC_TYPES = (
    nodes.Number, nodes.Symbol, nodes.Negation, nodes.Percent, nodes.Degrees, nodes.Quantity,
    nodes.Sum, nodes.Product, nodes.Quotient, nodes.Power, nodes.Call, nodes.Ambiguous,
)  # fmt: skip
_CHINESE_DIGITS = "一二三四五六七八九"
_CURRENCIES = {
    "$": r"\$(?!\d)|dollars?|usd|dólares|美元", "€": r"€(?!\d)|euros?|eur|欧元",
    "£": r"£(?!\d)|gbp|pounds? sterling",
    "¥": "¥|元|yen|yuan", "₹": "₹|rupees?", "CHF": "chf|francs?", "¢": "¢|cents?|pence|ct",
}  # fmt: skip
_TRANSLATED_UNITS = {
    "s": "sekunden?|secondes?|segundos?|秒", "min": "minuten|minutos?|分钟",
    "mi/gal": "mpg", "ly": "light.years?", "amu": r"(?-i:u)(?=[.,?]|\Z)",
    "km/h": "千米/小?时|公里/小?时|kmh", "m/s": "米/秒",
    "h": "stunden?|heures?|horas?|小时",
    "day": "tag(?:en?)?|jours?|días?|天", "year": "jahr(?:en?)?|ans|années?|años?|年",
    "month": "monat(?:en?)?|mois|mes(?:es)?|个月", "km": "千米|公里|kilómetros?", "kg": "千克|公斤",
    "cm": "厘米", "m": "metern|mètres?|metros?|米", "g": "gramm|gramos?|克",
    "L": "litros?|litern|升",
    "°F": "degrees? f(?:ahrenheit)?", "°C": "degrees? c(?:elsius)?|grad celsius|摄氏度|℃",
    "°": "degrees?(?! [cfk])|grad|degrés?|grados?", "%": "%|per ?cent|prozent|pour cent|por ciento",
    "in": r"in(?=[.,;?)]|\Z| *[×=]| (?:in|to|by) )", "/m": r"diopt(?:re|er)s?|(?-i:D|dpt)(?=\W*\Z)",
    "Ω": "欧姆?", "V": "伏特?",
    "N": "牛顿?",
}  # fmt: skip
_DENOMINATORS = {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
# Words that follow a number but are not what it counts.
_NOT_NOUNS = (
    r"is|are|was|were|(?:cost|take|need|last|weigh|make|double|halve|triple)s?|do|does|would|will"
    r"|can|and|or|to|at|for|in|of|on|by|with|from|out|if|when|then|instead|as"
)
_STERLING = Phrase(r"£|gbp|price\w*|costs?|vat|bill|pay|paid|salary|rent|invest\w*|euros?|eur")
_WEIGHT = Phrase(r"weigh\w*|(?:per|a|each) (?:pound|lb)|pounds? of|k?g|kilo\w*|ounces?|oz|lbs?")
_NUMERAL = (
    r"(?:(?<![\w)%°])(?P<sign>[-+]))?(?:(?P<currency>[$€£¥₹]) ?)?(?<![a-zα-ω\d_^.])(?<!\^-)"
    r"(?:(?P<minutes>\d\d?):(?P<seconds>[0-5]\d)(?= ?min(?:/| per ))"
    r"|(?:(?P<whole>\d{1,15}) ?)??(?P<fraction>(?<!\d)\d{1,3}/\d{1,3}(?![\d.,]\d|\d)|[¼-¾⅓⅔⅛])"
    r"|10(?P<scale>\^[-+]?\d\d?|⁻?[⁰¹²³⁴-⁹]{1,2})"
    r"|(?P<digits>0\.\d{3}(?: \d{3})+(?: \d\d?\b)?|[1-9]\d{0,2}(?: \d{3})+(?!\d)(?:[.,]\d+)?"
    r"|[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?"
    r"|\d{1,15}(?:\.\d{1,15}|,\d{1,6}(?!,?\d))?|\.\d{1,15})"
    r"(?: ?[×·*x] ?10(?P<power>\^\(?[-+]?\d\d?\)?|⁻?[⁰¹²³⁴-⁹]{1,2})|e(?P<e>[-+]?\d\d?))?"
    r"|(?P<half>\bhalf an?(?= (?:second|minute|hour|day|year)\b))"
    rf"|\b(?P<numerator>an?|one|{NUMBER_WORD})[ -](?P<denominator>{'|'.join(_DENOMINATORS)})s?"
    r"(?= of\b| full)"
    rf"|(?P<word>[{_CHINESE_DIGITS}](?=折)|\b(?:one|{NUMBER_WORD})\b"
    r"|(?:(?<=after )|(?<=for )|(?<=in ))an?(?= (?:second|minute|hour|day|week|month|year))))"
)
_PER = (
    r" ?(?:/ ?|(?:per|an?(?! \d)|each|every|to the|pro|je|auf|par|aux?|le|por|el"
    r"|cada) )(?:(\d{1,9}) ?)?"
)
# A number that says how to print the answer, or that numbers a part of the question.
_INSTRUCTION = r" ?(?:[ds]\.? ?[pf]\b|decimal|sig\w*|places|digits|nachkomma|chiffres|cifras)"
_UNIT_REQUEST = r"\b(?:in|into|en) (?:units of )?|(?<=[a-z]{3} \()"
_APPROXIMATION = r"[≈~约]|about|approx|rough|around|near|almost|etwa|ca\.|rund|environ|unos|aprox"
_OPERATOR_BEFORE = r"(?:[+*×·/÷^√{]|[\w)%] ?- ?|(?:sin|cos|tan|ln|log|sqrt|[\d)√]|\b\w)\(|\))\ ?\Z"
_OPERATOR_AFTER = r" ?(?:[+*×·/÷] ?[\d(\\$£€a-zα-ω√]|- ?(?:[\d$£€]|[a-z]_)|[\^π√}²³!])|-?\("
_ASK = (
    r"\b(?:what|how|find|calculate|compute|determine|work out|estimate|give|wie"
    r"|(?<![a-z] )(?<!, )(?:where|which)|was(?= (?:ist|sind|kost|zahl|bekomm|ergib|wieg))"
    r"|welche\w*|berechne\w*|bestimme\w*|quel\w*|combien|calcul\w+|cu[aá]l|cu[aá]nt\w+|qué|halla)\b"
    r"|求"
)


class Amount(Struct, frozen=True):
    """`number` `unit` per `per_count` `per_unit`. `step` is one unit in the last printed place.

    `start` and `end` are offsets in the plain text. An operand is part of a longer expression.
    A result such as `36π` is its `formula`, and `number` is then only a multiplier.
    """

    number: Fraction
    step: Fraction
    start: int
    end: int
    unit: str = ""
    currency: str = ""
    noun: str = ""
    per_unit: str = ""
    per_count: int = 1
    per_noun: str = ""
    is_operand: bool = False
    is_word: bool = False
    is_rounded: bool = False  # whether its trailing zeros may be rounded
    is_directed: bool = False  # whether words such as "lower" gave the number its sign
    formula: Expression | None = None

    @property
    def expression(self) -> Expression:
        """The value in the amount's own unit."""
        number = nodes.Constant(self.number)
        return nodes.Product((number, self.formula), "×") if self.formula else number

    @property
    def size(self) -> Fraction:
        """One `unit` in base units, or 1 if the unit is unknown."""
        unit = self.find_unit()
        return unit.factor if unit else Fraction(1)

    @property
    def base_expression(self) -> Expression:
        """The value in base units."""
        return build_expression("a b", a=self.expression, b=self.size)

    @property
    def is_bare(self) -> bool:
        return not (self.unit or self.currency)

    def find_unit(self, variant: int = 0) -> Unit | None:
        """Return the unit without the currency. A bare number has the unit 1."""
        if self.unit == "%" or not (self.unit or self.per_unit):
            return Unit(Fraction(1, 100 if self.unit else 1), ())
        if self.unit == "c":
            return Unit(
                Fraction(299_792_458), (("[length]", Fraction(1)), ("[time]", Fraction(-1)))
            )
        unit = units.find_unit(f"{self.unit}{'/' * bool(self.per_unit)}{self.per_unit}", variant)
        return unit and replace(unit, factor=unit.factor / self.per_count)

    def has_dimension_of(self, unit: str) -> bool:
        found = self.find_unit() if self.unit not in ("", "%") else None
        expected = found and units.find_unit(unit)
        return bool(found and expected and found.dimension == expected.dimension)


def are_alike(first: Amount, second: Amount) -> bool:
    """Return whether the amounts have one dimension, and no different currencies."""
    if first.unit and second.unit:
        return first.unit == second.unit or first.has_dimension_of(second.unit)
    currencies = {first.currency, second.currency} - {"", "¢"}
    return not (first.unit or second.unit) and len(currencies) < 2


def build_expression(template: str, **values: Amount | Expression | Fraction | int) -> Expression:
    """Parse `template`, and replace its letters by `values`. An amount is in base units."""

    def convert_value(value: Amount | Expression | Fraction | int) -> Expression:
        if isinstance(value, Fraction | int):
            return nodes.Constant(value)
        return value.base_expression if isinstance(value, Amount) else value

    return fill_template(template, **{name: convert_value(it) for name, it in values.items()})


def build_conversion(value: Expression, source: Unit, target: Unit) -> Expression:
    """Return `value`, which is in the unit `source`, in the unit `target`."""
    offset = source.offset - target.offset
    return build_expression("(a b + c)/d", a=value, b=source.factor, c=offset, d=target.factor)


def format_exponents(text: str) -> str:
    """Return `m^-2` as `m⁻²`."""
    return re.sub(r"\^([-+]?\d+)", lambda match: convert_to_superscript(match[1]) or "", text)


def make_amount(number: Fraction | int, start: int, end: int, unit: str = "") -> Amount:
    """Return an exact amount, for text that is not a numeral."""
    return Amount(Fraction(number), Fraction(0), start, end, unit)


class AmountPassage:
    """A passage's `amounts`, and its lowercase `words` with one placeholder for each."""

    def __init__(
        self, passage: Passage, question: "AmountPassage | None", *, is_sterling: bool
    ) -> None:
        """An answer has a `question`. With `is_sterling`, pounds are money."""
        self.passage, self._question, self._is_sterling = passage, question, is_sterling

    @cached_property
    def _plain_text(self) -> PlainText:
        text, offsets = flatten_field(self.passage.field, is_spaced=False)
        # Markdown's emphasis and escapes are not part of an amount.
        for match in reversed(list(re.finditer(r"\*\*|\\(?=[%$])", text))):
            text = text[: match.start()] + text[match.end() :]
            del offsets[match.start() : match.end()]
        return PlainText(text.translate(_CHARACTERS), offsets)

    @property
    def text(self) -> str:
        return self._plain_text.text

    @cached_property
    def amounts(self) -> list[Amount]:
        if len(self.passage.text) > _MAX_TEXT_LENGTH:
            return []
        amounts = map(self._read_pounds, _scan_amounts(self.text))
        return _merge_compounds(self.text, amounts)[:MAX_AMOUNT_COUNT]

    @cached_property
    def words(self) -> str:
        pieces: list[str] = []
        offset = 0
        for index, amount in enumerate(self.amounts):
            pieces += self.text[offset : amount.start].lower(), chr(FIRST_PLACEHOLDER + index)
            offset = amount.end
        return " ".join("".join([*pieces, self.text[offset:].lower()]).split())

    def _read_pounds(self, amount: Amount) -> Amount:
        is_money = self._is_sterling and amount.unit.startswith("pound")
        return replace(amount, unit="", currency="£") if is_money else amount

    def get_amount(self, placeholder: str) -> Amount:
        return self.amounts[ord(placeholder) - FIRST_PLACEHOLDER]

    def search(self, pattern: str) -> re.Match[str] | None:
        return get_template(pattern).search(self.words)

    def split_at(self, amount: Amount) -> tuple[str, str]:
        """Return the words before and after `amount`."""
        before, _, after = self.words.partition(chr(FIRST_PLACEHOLDER + self.amounts.index(amount)))
        return before, after

    @property
    def has_request(self) -> bool:
        return bool(compile_pattern(_ASK).search(self.words))

    @cached_property
    def request(self) -> str:
        """The part of a question that says what to find."""
        sentences = re.split(r"(?<=[?!])|(?<=\w\w\.) |(?<=[\ue000-\uf8ff)]\.) ", self.words)
        for index, sentence in enumerate(sentences):
            if match := compile_pattern(_ASK).search(sentence):
                others = [it for it in sentences[index + 1 :] if compile_pattern(_ASK).search(it)]
                return " ".join([sentence[match.start() :], *others])
        return " ".join(it for it in sentences if it.endswith("?")) or self.words

    @cached_property
    def results(self) -> list[Amount]:
        """The amounts that stand alone, and the closed expressions that end a chain."""
        numerals = [it for it in self.amounts if not it.is_operand]
        expressions = [
            it
            for it in self._read_formulas()
            if not any(it.start < other.end and other.start < it.end for other in numerals)
        ]
        results = sorted([*numerals, *expressions], key=lambda it: it.start)
        if self._question and results and all(it.is_bare for it in results):
            unit = self._question.requested_unit
            return [replace(it, unit=unit) if unit and not it.is_word else it for it in results]
        return results

    @cached_property
    def requested_unit(self) -> str:
        """The unit that a question wants its result in, which a bare answer then has."""
        for match in compile_pattern(_UNIT_REQUEST).finditer(self.text):
            unit, end = read_unit(self.text, match.end())
            if unit and re.match(r"[.,?:)]|\Z| (?:of|for|if|when|to|at)\b", self.text[end:]):
                return unit
        return ""

    def _read_formulas(self) -> Iterator[Amount]:
        for statement in self.passage.statements:
            operand = statement.operands[-1]
            parts = nodes.walk(operand)
            names = [it.unit for it in parts if isinstance(it, nodes.Quantity)]
            is_number = all(isinstance(it, _ARITHMETIC_TYPES) for it in parts)
            if not is_number or names[1:] or collect_names(operand) or nodes.INFINITY in parts:
                continue
            start, end = (
                bisect_left(self._plain_text.offsets, it)
                for it in statement.get_field_span(operand)
            )
            amount = _read_suffix(self.text, make_amount(1, start, end))
            formula = nodes.strip_all_units(operand)
            unit = names[0] if names else amount.unit
            yield self._read_pounds(replace(amount, unit=unit, formula=formula))

    def get_location(self, amount: Amount) -> Location:
        start, end = (
            self._plain_text.offsets[amount.start],
            self._plain_text.offsets[amount.end - 1] + 1,
        )
        text = format_exponents(self.text[amount.start : amount.end])
        return Location(
            "answer" if self._question else "question", self.passage.field, start, end, text
        )


@lru_cache(maxsize=4)
def read_passage(model: NoteModel, field_name: Literal["question", "answer"]) -> AmountPassage:
    passage = model.question if field_name == "question" else model.answer
    is_sterling = (
        "pound" in passage.text and model.mentions(_STERLING) and not model.mentions(_WEIGHT)
    )
    question = read_passage(model, "question") if field_name == "answer" else None
    return AmountPassage(passage, question, is_sterling=is_sterling)


def _scan_amounts(text: str) -> Iterator[Amount]:
    offset = 0
    while match := compile_pattern(_NUMERAL).search(text, offset):
        amount = Amount(*_parse_numeral(match), *match.span(), currency=match["currency"] or "")
        amount = _read_suffix(text, replace(amount, is_word=bool(match["word"])))
        offset = amount.end
        if amount.is_word and amount.is_bare:  # "one runs every 12 minutes" is no rate
            amount = replace(amount, per_unit="", per_count=1)
        if amount.per_count != 1:
            offset = re.compile(r"\D*\d+").match(text, offset).end()  # type: ignore[union-attr]
        before = text[max(amount.start - 12, 0) : amount.start]
        is_pronoun = amount.is_word and amount.number == 1 and amount.is_bare
        is_instruction = compile_pattern(_INSTRUCTION).match(text, match.end())
        is_isotope = re.search(r"[a-z]{3}-\Z", before)  # as in "carbon-14"
        if is_pronoun or is_instruction or is_isotope or before.endswith(("nearest ", "_{")):
            continue
        is_adjacent = amount.is_bare and re.match("[a-zA-Zα-ω]", text[offset : offset + 1])
        is_operand = compile_pattern(_OPERATOR_BEFORE).search(before) or is_adjacent
        if not (amount.per_unit or (amount.per_noun[2:] and amount.currency)):
            is_operand = is_operand or compile_pattern(_OPERATOR_AFTER).match(text, offset)
        is_rounded = compile_pattern(_APPROXIMATION).search(
            text, max(amount.start - 20, 0), amount.start
        )
        yield replace(amount, is_operand=bool(is_operand), is_rounded=bool(is_rounded))


def _parse_numeral(match: re.Match[str]) -> tuple[Fraction, Fraction]:
    """Return the value, and one unit in its last place."""
    sign = -1 if match["sign"] == "-" else 1
    if match["half"]:
        return Fraction(1, 2), Fraction(0)
    if match["denominator"]:
        numerator = find_number_word(match["numerator"]) or 1
        return Fraction(numerator, _DENOMINATORS[match["denominator"].lower()]), Fraction(0)
    if match["minutes"]:
        return int(match["minutes"]) + Fraction(int(match["seconds"]), 60), Fraction(1, 60)
    if word := match["word"]:
        return Fraction(find_number_word(word) or 1), Fraction(1)
    if fraction := match["fraction"]:
        top, bottom = re.split("[/⁄]", unicodedata.normalize("NFKC", fraction))
        part = Fraction(int(top), int(bottom) or 1)
        return sign * (int(match["whole"] or 0) + part), Fraction(0)
    exponent = unicodedata.normalize("NFKC", match["scale"] or match["power"] or match["e"] or "0")
    whole, _, decimals = normalize_number(match["digits"] or "1").replace(",", "").partition(".")
    power = int(exponent.strip("^()").replace("−", "-")) - len(decimals)
    step = Fraction(10**power) if power >= 0 else Fraction(1, 10**-power)
    return sign * int(whole + decimals) * step, step


@cache
def _compile_table(patterns: tuple[str, ...]) -> re.Pattern[str]:
    alternatives = "|".join(f"({it})" for it in patterns)
    return compile_pattern(rf"(?:{alternatives})(?:(?<![a-z])|(?![a-zß-ÿ]))")


def _match_table(table: dict[str, str], text: str, offset: int) -> tuple[str, int]:
    """Return the key whose pattern matches at `offset` and the offset after it, or `("", 0)`."""
    match = _compile_table(tuple(table.values())).match(text, offset)
    return ([*table][(match.lastindex or 0) - 1], match.end()) if match else ("", 0)


def read_unit(text: str, offset: int) -> tuple[str, int]:
    """Return the unit at `offset` and the offset after it, or `("", 0)`."""
    unit, end = _match_table(_TRANSLATED_UNITS, text, offset)
    if (symbol_end := units.match_unit(text, offset)) > end:
        return text[offset:symbol_end], symbol_end
    return (unit, end) if end else ("°", offset + 1) if text.startswith("°", offset) else ("", 0)


def read_currency(text: str, offset: int) -> tuple[str, int]:
    return _match_table(_CURRENCIES, text, offset)


def _read_suffix(text: str, amount: Amount) -> Amount:
    """Add the multiplier, currency, unit and noun that follow `amount`."""
    word = compile_pattern(r"(?: {0,3}|-)(?=([^\W\d]*))(?![ -])").match(text, amount.end)
    if not word:
        return amount
    is_adjacent, start, noun = word.end() == amount.end, word.end(), word[1].lower()
    multiplier = 1000 if is_adjacent and word[1] == "k" else units.get_multiplier(noun)
    if multiplier > 1 or noun[:1] == "万":
        multiplier, length = (multiplier, len(noun)) if multiplier > 1 else (10_000, 1)
        number, step = amount.number * multiplier, amount.step * multiplier
        return _read_suffix(text, replace(amount, number=number, step=step, end=start + length))
    currency, currency_end = (
        ("¢", start + 1) if is_adjacent and noun == "p" else read_currency(text, start)
    )
    unit, unit_end = ("c", start + 1) if is_adjacent and word[1] == "c" else read_unit(text, start)
    if amount.currency:
        pass
    elif currency == "¢":
        number, step = amount.number / 100, amount.step / 100
        amount = replace(amount, number=number, step=step, currency=currency, end=currency_end)
    elif currency:
        amount = replace(amount, currency=currency, end=currency_end)
    elif unit and noun != "as":
        amount = replace(amount, unit=unit, end=unit_end)
    elif not re.fullmatch(_NOT_NOUNS, noun):
        amount = replace(amount, noun=noun)
    is_counted = amount.noun not in ("", "a", "an", "per", "each", "every", "pro", "par", "por")
    end = start + len(noun) if is_counted else amount.end
    if substance := compile_pattern(r" of [a-z]+(?= per )").match(text, end):
        end = substance.end()
    is_range = text.endswith("von ", 0, amount.start) and text.startswith(" auf ", end)
    if amount.unit != "%" and not is_range and (per := compile_pattern(_PER).match(text, end)):
        per_unit = read_unit(text, per.end())[0]
        count = int(per[1] or 1) if per_unit else 1
        per_noun = read_currency(text, per.end())[0] or re.split(r"\W", text[per.end() :][:20])[0]
        is_per_noun = not (per_unit or per[1]) and per[0].strip() not in ("a", "an", "le", "el")
        return replace(
            amount, per_unit=per_unit, per_count=count or 1, per_noun=per_noun * is_per_noun
        )
    return amount


def _merge_compounds(text: str, amounts: Iterator[Amount]) -> list[Amount]:
    """Join the parts of `1 h 45 min`. In `from 6 to 2 kg` and `6 × 2 m`, repeat the unit."""
    merged: list[Amount] = []
    for amount in amounts:
        last = merged[-1] if merged else amount
        if (
            text[last.end : amount.start] in (" ", " and ")
            and compile_pattern("h.* min.*|min.* s.*|f[eo]*t in.*|(lb|pound).* o.*").fullmatch(
                f"{last.unit} {amount.unit}"
            )
            and (text[last.end : amount.start] == " " or amount.number < 60)
            and (large := units.find_unit(last.unit))
            and (small := units.find_unit(re.split("[ /]", amount.unit)[0]))
        ):
            number = last.number * large.factor / small.factor + amount.number
            merged[-1] = replace(amount, number=number, start=last.start)
        else:
            merged.append(amount)
    for index in reversed(range(len(merged) - 1)):
        first, second = merged[index : index + 2]
        gap = text[first.end : second.start].strip()
        is_range = gap in ("to", "auf", "à", "a") and text.endswith(
            ("from ", "von ", "de "), 0, first.start
        )
        is_size = gap in ("×", "x", "by") and second.has_dimension_of("m")
        # As in "one in 10 minutes, another in 15".
        preposition = gap.rpartition(" ")[2]
        is_elided = second.is_bare and not second.noun and preposition in ("every", "in")
        if is_elided and text.endswith(f"{preposition} ", 0, first.start):
            merged[index + 1] = replace(second, unit=first.unit)
        is_pair = gap == "and" and not first.noun and text.endswith("at ", 0, first.start)
        if first.is_bare and (is_range or is_size or is_pair):
            first = replace(first, unit=second.unit, currency=second.currency, noun="")
        if is_range and not first.per_unit:
            first = replace(first, per_unit=second.per_unit, per_count=second.per_count)
        merged[index] = first
    return merged
