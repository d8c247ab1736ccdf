"""A numeric physics problem that the table of laws solves."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.quantities._constants import CONSTANTS
from flashgen.checker.tasks.quantities._laws import PHYSICS, REQUEST_PHRASE
from flashgen.checker.toolkit.quantities.amounts import Amount, AmountPassage, read_passage
from flashgen.checker.toolkit.quantities.solver import (
    Problem,
    generate_problem_claims,
    read_question,
)
from flashgen.checker.toolkit.word_templates import get_template

_MAX_BARE_NUMBER_COUNT = 8  # in an answer that has no unit
_USUAL_GRAVITIES = (9.81, 9.8, 10)
_SYMBOL_REQUEST = (
    r"\b(?:[Ff]ind|[Cc]alculate|[Ww]hat is) ([A-Za-z])[.?]|(?:^|[,.] )([A-Za-zα-ω]) ?=? ?\?"
    r"|^([^\W\d]) (?:for|of|if|when)\b"
)
_GRAVITY_BEFORE = r"(?<![a-z])(?:g ?[=≈]|(?:take|use) g as|gravity(?: is| of| as)?) ?\Z"
# A question may state these although no law needs them, as the defaults cover them.
_PARTICLE_CONSTANTS = ("qe", "me", "mp")


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question, amounts = read_question(model)
    if not amounts:
        return
    has_goal = any(it.unit not in ("", "%") or it.per_unit for it in amounts) or question.search(
        r"critical|brewster|db\b|decibel|index|n ?= ?#.*speed|speed.*n ?= ?#|half-lives|hydrogen"
        r"|bohr|intensity"
    )
    if not has_goal or question.search("probabilit") or any(it.currency for it in amounts):
        return
    results = read_passage(model, "answer").amounts
    if not (any(it.unit for it in results) or 0 < len(results) < _MAX_BARE_NUMBER_COUNT):
        return
    constants: dict[str, list[Fraction | float]] = {
        name: [it.value] for name, it in CONSTANTS.items() if name in PHYSICS.variables
    }
    constants["g"] = [*_USUAL_GRAVITIES]
    remaining = []
    for amount in amounts:
        if get_template(_GRAVITY_BEFORE).search(question.split_at(amount)[0]):
            constants["g"] = [amount.number] if "f" not in amount.unit else [9.81]
        elif not _is_constant(question, amount):
            remaining.append(amount)
    symbols = ["".join(it) for it in re.findall(_SYMBOL_REQUEST, question.text)]
    if question.search(r"^ohm's law"):
        symbols += "VIR"
    table = PHYSICS
    if any(map(_is_relativistic, remaining)):
        table = replace(table, laws=[it for it in table.laws if re.search(r"/c\)|c/n|lam", it[0])])
    yield from generate_problem_claims(
        model, Problem(question, table, remaining, constants, symbols)
    )


def _is_relativistic(amount: Amount) -> bool:
    unit = amount.find_unit() if amount.unit in ("c", "m/s", "km/s") else None
    return bool(unit and amount.number * unit.factor > 0.15 * CONSTANTS["c"].value)


def _is_constant(question: AmountPassage, amount: Amount) -> bool:
    if 1e-3 < amount.number < 1e3 and (amount.unit.isalpha() or not amount.unit):
        return False
    is_labeled = not amount.unit and question.split_at(amount)[0].rstrip().endswith(("=", "≈"))
    names = [name for name in CONSTANTS if name in PHYSICS.variables or name == "hc"]
    names += _PARTICLE_CONSTANTS if question.search("electron|proton") else ()
    unit = amount.find_unit()
    return unit is not None and any(
        math.isclose(amount.number * unit.factor, CONSTANTS[name].value, rel_tol=0.006)
        and (is_labeled or amount.has_dimension_of(CONSTANTS[name].unit))
        for name in names
        if name not in ("g", "atm", "year", "au", "Ry")
    )


TASK = Task(
    "physics-problem",
    "A numeric problem in introductory physics that one or two standard laws solve.",
    {
        "mul": REQUEST_PHRASE,
        "en": r"\A\$?(?:[a-zα-ω]|\\[a-z]+)\$? (?:for|of|if|when)|series|parallel|transformer|ohm"
        r"|half-lives|float\w*|polari\w+|(?:find|calculate"
        r"|what is) \W?[a-z]|[a-z] ?= ?\?",
    },
    generate_claims,
    [
        Example(
            "Find the kinetic energy of a 4 kg ball at 3 m/s.",
            ["18 J", r"$K=\frac12(4)(3)^2=18\,\mathrm{J}$", "0.018 kJ"],
            ["36 J", "18 kJ", "18 N"],
        ),
        Example("A 9 V cell drives 30 mA through a resistor. Resistance?", ["300 Ω"], ["0.3 Ω"]),
        Example(
            "A coin is dropped from 20 m. How long does it fall?", ["2 s", "2.02 s"], ["1.4 s"]
        ),
        Example("Period of a 2 m pendulum on the Moon ($g=1.6$ m/s²)?", not_refuted=["7.0 s"]),
        Example("Energy to heat 2 kg of water from 15 °C to 65 °C?", ["419 kJ"], ["544 kJ"]),
        Example("Wärme für 1 kg Wasser von 10 °C auf 60 °C?", ["209 kJ"], ["209 J"]),
        Example("Carnot efficiency between 800 K and 400 K?", ["50%"], ["100%", "$1-T_c/T_h=0.9$"]),
        Example("Kinetic energy of a 2 kg sphere rolling at 5 m/s?", not_refuted=["35 J"]),
        Example("You push a 5 kg box with 10 N. Acceleration?", not_refuted=["It stays: 0 m/s²."]),
        Example("Kinetic energy of an electron at 0.8c?", ["0.34 MeV"], ["0.16 MeV"]),
        Example("A 6 N force pushes 3 kg from rest for 2 s. Final speed?", ["4 m/s"], ["12 m/s"]),
        Example("V = 6 V, R = 3 Ω. I = ?", ["2 A"], ["18 A"]),
        Example("Welche Kraft beschleunigt 3 kg mit 4 m/s²?", ["12 N"], ["0,75 N"]),
    ],
)
