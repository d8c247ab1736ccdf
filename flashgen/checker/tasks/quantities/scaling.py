"""How a quantity changes when another one is doubled, tripled or halved."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra.expression import Expression
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    are_alike,
    build_expression,
    make_amount,
    read_passage,
)
from flashgen.checker.toolkit.quantities.claims import Expectation, make_amount_claim
from flashgen.checker.toolkit.word_templates import get_word_template

_FACTORS = {r"doubl\w+|twice": 2, r"tripl\w+": 3, r"quadrupl\w+": 4, r"halv\w+": 0.5}
_FACTOR = "|".join(_FACTORS)
_CHANGE = rf"{_FACTOR}|(?:increase|rise|grow|(?P<fall>decrease|fall|reduce))[sd]? by <rate>"
_TWO_CIRCLES = (
    r"\A(?=.*(?:how many times|how much more pizza))(?=.*(?:pizza|circle.*area"
    r"|area.*circle))(?!.*(?:cost|price|thick))"
)
_MAX_QUESTION_LENGTH = 240
_RESULT_FACTORS = {
    r"\bhalf\b": 2, r"\bthird\b": 3, r"\bquarter(?:ed)?\b": 4, "eighth": 8, "ninth": 9,
    "sixteenth": 16,
    r"unchanged|(?:stays|remains) the same": 1,
}  # fmt: skip
_ALL_LENGTHS = r"(?:every|all|each)(?: \w+){0,2} (?:length|dimension|side|edge)s?"
# The goal, the quantity that changes, the setting, and the exponent that relates the two.
_PowerLaw = tuple[str, str, str, float]
_POWER_LAWS: tuple[_PowerLaw, ...] = (
    ("kinetic energy|braking distance|centripetal", "speed|velocity", "", 2),
    ("force|field|intensity|gravity", "distance|separation", "charge|mass|gravi|source|planet", -2),
    ("period", "length", "pendulum", 0.5),
    ("period", "mass", "spring", 0.5),
    ("period", "radius|distance", "orbit", 1.5),
    ("energy", "stretch|extension|compression|amplitude", "spring|oscillat", 2),
    ("energy", "voltage", "capacitor", 2),
    ("power", "current|voltage", "resistor", 2),
    ("power|luminosity", "temperature", "black.?body|star|radiat", 4),
    ("speed|velocity", "diameter|radius", "pipe|hose", -2),
    ("resistance", "diameter|radius", "wire", -2),
    ("resistance", "area|cross", "wire", -1),
    ("kinetic energy|braking distance|centripetal", "mass", "^(?!.*(?:momentum|braking))", 1),
    ("kinetic energy|braking distance|centripetal", "radius", "centripetal.*same speed", -1),
    ("capacitance", "area", "capacitor", 1),
    ("period", "spring constant|stiffness", "spring", -0.5),
    ("flow", "radius|diameter", "poiseuille|viscous|laminar", 4),
    ("volume|mass|weight", "radius|side|edge|diameter", "sphere|cube|ball", 3),
    ("area", "radius|side|edge|diameter", "circle|square|sphere|cube|ball|pizza", 2),
    ("volume|mass|weight|capacity", _ALL_LENGTHS, "", 3),
    ("area", _ALL_LENGTHS, "", 2),
    ("volume", "radius|diameter", "cylinder|cone", 2),
    ("stopping distance", "speed", "", 2),
    ("frequency", "length", "pendulum", -0.5),
    ("frequency", "mass", "spring", -0.5),
    ("period", "mass", "pendulum", 0),
    ("resistance", "length", "wire(?!.*(?:stretch|drawn|volume))", 1),
    ("kinetic energy", "momentum", "", 2),
    ("frequency", "tension", "string", 0.5),
    ("speed", "tension", "string", 0.5),
    ("period", "amplitude", "spring|harmonic", 0),
    ("speed", "temperature", "rms|molecul", 0.5),
    ("capacitance", "separation|distance|gap", "capacitor", -1),
    ("pressure", "volume", "constant temperature|isotherm", -1),
)
_OTHER_CHANGE = (
    r"approx|estimat|differential|rough|relativ|both|each(?! (?:side|edge|length|dim))|wire.*field"
    r"|field.*wire|dipole"
    r"|plate.*field|field.*plate|line"
    r"|stretch\w* (?:to|until|so)|keep\w* \w+ volume"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if len(model.question.words) > _MAX_QUESTION_LENGTH:
        return
    question = read_passage(model, "question")
    if len(question.amounts) == 2 and question.search(_TWO_CIRCLES):
        first, second = question.amounts
        if (
            first.unit
            and are_alike(first, second)
            and not question.search("circumf|perim|crust|%|cent")
        ):
            yield from _check_factor(model, [], build_expression("(a/b)^2", a=first, b=second))
    changes = list(get_word_template(_CHANGE).find_all(question.words))
    rates = [question.get_amount(it["rate"]) for it in changes if it["rate"]]
    givens = [it for it in question.amounts if not it.is_word and it not in rates]
    if not 0 < len(changes) <= 2 or len(givens) > 1 or question.search(_OTHER_CHANGE):
        return
    factors = [_read_change(question, it) for it in changes]
    if any(it.unit != "%" for it in rates) or (not rates and question.search("percent|%")):
        return
    if question.search("intensity|power") and re.search("decibel|db", question.request):
        yield from _check_level(model, factors[0]) if len(changes) == 1 else ()
    # In "…, its power grows by what factor?", the goal comes before the question word.
    request = question.request
    request = question.words.rpartition(", ")[2] if request.startswith("what factor?") else request
    laws = [
        it
        for it in _POWER_LAWS
        if compile_pattern(it[0]).search(request.partition(" if ")[0]) and question.search(it[2])
    ]
    exponents = [_find_exponent(question, laws, it, bool(givens)) for it in changes]
    if None not in exponents and (len(changes) == 1 or len({it[0] for it in laws}) == 1):
        powers = (
            build_expression("a^n", a=factor, n=Fraction(exponent or 0))
            for factor, exponent in zip(factors, exponents, strict=True)
        )
        yield from _check_factor(model, givens, nodes.Product((nodes.ONE, *powers), "×"))


def _read_change(question: AmountPassage, change: re.Match[str]) -> Fraction:
    """Return the factor by which `change` multiplies its quantity."""
    if not change["rate"]:
        return Fraction(_get_factor(change[0]))
    return 1 + question.get_amount(change["rate"]).number / (-100 if change["fall"] else 100)


def _find_exponent(
    question: AmountPassage, laws: Sequence[_PowerLaw], change: re.Match[str], has_value: bool
) -> float | None:
    """Return the exponent of the first of `laws` whose cause is what `change` changes."""
    context = f"{question.words[: change.start()]}@{question.words[change.end() :]}"
    for _, cause, _, exponent in laws:
        is_changed = get_word_template(
            rf"(?:{cause})(?: (?!and)[a-z]+| #){{0,6}}? @|(?<!is )@ (?!and)(?:\w+ "
            rf"|\w+'s ){{0,2}}(?:{cause})"
        ).search(context)
        if is_changed and not (
            has_value and question.search(rf"(?:{cause})[a-z ]{{0,20}} #|from #")
        ):
            return exponent
    return None


def _check_level(model: NoteModel, ratio: Fraction) -> Iterator[Claim]:
    question, answer = read_passage(model, "question"), read_passage(model, "answer")
    stated = [it for it in answer.results if it.noun in ("db", "decibels")]
    if stated and not (question.amounts or question.search("distance|amplitude|pressure|loudness")):
        level = build_expression("10 ln(a)/ln(10)", a=ratio)
        expectation = Expectation(stated[-1], level, "from the ratio", is_signed=False)
        yield make_amount_claim(answer, stated[-1], "the change of level", [expectation])


def _get_factor(word: str) -> float:
    return next(it for pattern, it in _FACTORS.items() if compile_pattern(pattern).match(word))


def _check_factor(model: NoteModel, givens: list[Amount], factor: Expression) -> Iterator[Claim]:
    """The answer states the new value of the amount in `givens`, or else the factor."""
    answer = read_passage(model, "answer")
    if givens:
        stated = [it for it in answer.results if it.unit and it.unit == givens[0].unit]
        values = [build_expression("a b", a=givens[0].number, b=factor)]
    elif stated := [it for it in answer.results if it.unit == "%"]:
        values = [build_expression(it, a=factor) for it in ("abs(100 a - 100)", "100 a")]
    else:
        stated, values = _list_factors(answer), [factor, build_expression("1/a", a=factor)]
    expected = [
        Expectation(it, value, "by the power law", 0.005, is_signed=False)
        for it in stated
        for value in values
    ]
    if stated:
        yield make_amount_claim(answer, stated[-1], "the result", expected)


def _list_factors(answer: AmountPassage) -> list[Amount]:
    """Return the answer's factors if it has no words for one that are not understood."""
    words = compile_pattern(_FACTOR).finditer(answer.text)
    factors = [make_amount(Fraction(_get_factor(it[0])), *it.span()) for it in words]
    for pattern, value in _RESULT_FACTORS.items():
        factors += [
            make_amount(value, *it.span()) for it in compile_pattern(pattern).finditer(answer.text)
        ]
    factors += [it for it in answer.results if it.is_bare]
    is_understood = not answer.search(
        r"times (?:more|less)|thirds|quarters|fold|root|√|sqrt|%|#\s?×|× ?#"
    )
    return sorted(factors, key=lambda it: it.start) if is_understood else []


TASK = Task(
    "scaling",
    "How a physical quantity changes when another one is doubled, tripled or halved.",
    {"en": rf"{_FACTOR}|(?:increase|rise|grow|decrease|fall|reduce)[sd]? by|pizza|how many times"},
    generate_claims,
    [
        Example(
            "If a car's speed doubles, what happens to its kinetic energy?",
            ["It quadruples.", "It is 4 times as large."],
            ["It doubles."],
        ),
        Example("A circle's radius grows by 10%. How does its area change?", ["+21%"], ["+20%"]),
        Example(
            "Two charges repel with 18 N. The distance is tripled. New force?", ["2 N"], ["6 N"]
        ),
    ],
)
