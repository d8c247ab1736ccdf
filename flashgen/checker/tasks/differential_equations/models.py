"""Newton's law of cooling, and a well-mixed tank."""

import re
from collections.abc import Iterator

from flashgen.algebra.expression import ZERO, Expression, Negation, Number
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.multivariable.differential_system import AMBIENT
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
)
from flashgen.checker.toolkit.wording import read_text

_NUMBER = r"(?<![\d.,^-])(\d{1,6}(?:\.\d{1,6})?)"
_TEMPERATURE = rf"{_NUMBER} ?(?:°|degrees)(?: ?[cf]\b)?"
_TIME = rf"{_NUMBER} ?(min|h|s)(?:ute|our|econd)?s?\b"
_LITERS = r"(?:l|lit(?:er|re)s?|gal(?:lon)?s?)\b"
_MASS = r"(?:k?g|lbs?|grams?)(?: of salt)?"
_LINKS = r"is|at|of|temperature|kept|held|a|constant"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    text = read_text(model.question).lower().replace("−", "-")
    goals = _read_tank(text) if "tank" in text else _read_cooling(text)
    ambiguity = find_ambiguity(
        model, r"when|how long|rate of|concentration\?|limit\w*|eventually|long run"
    )
    other_heads = "[CAt]|e.*" if goals and goals[0].subject == "k" else "[kCAt]|e.*"
    results = [it for it in list_answer_results(model) if not it.has_head(other_heads)]
    yield from claim_goals(model, goals, ambiguity, results)


def _is_exhaustive(text: str, count: int) -> bool:
    """Return whether `text` has no numerals but the `count` that were read."""
    return len(re.findall(r"\d+(?:\.\d+)?", text)) == count


def _read_cooling(text: str) -> list[Goal]:
    temperatures = list(re.finditer(_TEMPERATURE, text))
    ambient = [
        it
        for it in temperatures
        if re.match(rf" ?(?:{AMBIENT})", text[it.end() :])
        or re.search(rf"(?:{AMBIENT})(?: (?:{_LINKS}))+ \Z", text[: it.start()])
    ]
    others = [Number(it[1]) for it in temperatures if it not in ambient]
    times, rate = (
        re.findall(_TIME, text),
        re.search(rf"(?:k ?= ?|(?:rate|cooling) constant (?:of )?){_NUMBER}", text),
    )
    has_letter = "k>0" in text.replace(" ", "")
    count = len(temperatures) + len(times) + bool(rate) + has_letter
    if len(ambient) != 1 or not others or not _is_exhaustive(text, count):
        return []
    if len({unit for _, unit in times}) > 1 or re.search(r"another|more|further|additional", text):
        return []
    values: dict[str, Expression] = {"a": Number(ambient[0][1]), "b": others[0]}
    if (rate or has_letter) and len(others) == 1:
        template = "a + (b - a) e^{-k t}"
        values |= {"k": Number(rate[1])} if rate else {}
    elif len(others) == 2 and times:
        template = "a + (b - a) ((c - a)/(b - a))^{t/p}"
        values |= {"c": others[1], "p": Number(times.pop(0)[0])}
    else:
        return []
    if (
        "p" in values
        and not times
        and re.search(r"(?:find|what is) (?:the )?(?:\w+ constant|k\b)", text)
    ):
        constant = fill_template(r"\ln((b - a)/(c - a))/p", **values)
        return [Goal("k", [[constant], [Negation(constant)]], "k", needs_label=True)]
    values |= {"t": Number(times[0][0])} if times else {}
    is_asked = len(times) == 1 or (not times and re.search(r"t\(t\)|time t\b|after t\b", text))
    return [Goal("T", [[fill_template(template, **values)]], r"T(?:\(.*\))?")] if is_asked else []


def _read_tank(text: str) -> list[Goal]:
    volumes = re.findall(rf"{_NUMBER}[ -]?{_LITERS}(?! ?/| per)", text)
    flows = re.findall(rf"{_NUMBER} ?{_LITERS} ?(?:/|per) ?min", text)
    concentrations = re.findall(rf"{_NUMBER} ?{_MASS} ?(?:/|per) ?{_LITERS}", text)
    amounts = re.findall(rf"{_NUMBER} ?{_MASS}\b(?! ?/| per| of salt per)", text)
    times = re.findall(rf"after {_NUMBER} ?min", text)
    groups = volumes, flows, concentrations, amounts, times
    is_setup = re.search(r"set up|\bode\b|differential equation", text) and "solve" not in text
    is_balanced = (len(flows) == 2 or "same rate" in text) and len(set(flows)) == 1
    is_ordered = len(flows) == 2 and re.search(r"\A(?!.*(?:out|drain|leav).*(?:enter|in at))", text)
    if not (is_balanced or (is_setup and is_ordered)) or len(volumes) != 1:
        return []
    if concentrations[1:] or amounts[1:]:
        return []
    if not _is_exhaustive(text, sum(map(len, groups))) or "concentration" in text.split(". ")[-1]:
        return []
    if len({*re.findall(r"\d ?(k?g|lb)", text)}) != 1 or not (
        concentrations or re.search("pure|fresh", text)
    ):
        return []
    values: dict[str, Expression] = {
        name: Number(it[0]) if it else ZERO for name, it in zip("vrcb", groups, strict=False)
    }
    if is_setup:
        values["o"] = Number(flows[-1])
        names = "QSAxymq"
        rates = [[fill_template(f"r c - o {name}/(v + (r - o) t)", **values)] for name in names]
        return [
            Goal(
                r"\text{the rate}",
                rates,
                rf"[{names}]'(?:\(t\))?|(?:\\frac)?d./?dt",
                needs_label=True,
            )
        ]
    if not (amounts or re.search("pure|fresh", text)):
        return []
    values |= {"t": Number(times[0])} if times else {}
    amount = [[fill_template("c v + (b - c v) e^{-r t/v}", **values)]]
    is_asked = times or re.search(r"\(t\)|(?:time|after) t\b", text)
    return [Goal(r"\text{the amount}", amount, r"[QSAxymq](?:\(.*\))?")] if is_asked else []


TASK = Task(
    "cooling-and-mixing",
    "A temperature by Newton's law of cooling, or the salt in a well-mixed tank.",
    {"en": r"cool\w*|tank"},
    generate_claims,
    [
        Example(
            "Tea at 80 °C cools in a room at 25 °C, with $k=0.2$. Find $T(t)$.",
            ["$T=25+55e^{-0.2t}$"],
            ["$T=25+80e^{-0.2t}$"],
        ),
        Example(
            r"Milk at $60^{\circ}\mathrm{C}$ cools in a room at $20\,^\circ$C, with $k=0.1$. "
            r"Find its temperature after $10\text{ min}$.",
            ["34.7 °C"],
            ["42.1 °C"],
        ),
        Example(
            "Soup in a 10 °C fridge cools from 70 °C to 40 °C in 5 minutes. And after 15 minutes?",
            ["17.5 °C"],
            ["20 °C"],
        ),
        Example(
            "A 200 L tank holds 8 kg of salt. Pure water enters at 4 L/min, and the mixture "
            "leaves at the same rate. Find the amount of salt $Q(t)$.",
            ["$Q(t)=8e^{-t/50}$"],
            ["$Q(t)=8e^{-t/200}$"],
        ),
        Example(
            "A tank has 50 L of water. Brine with 3 g/L enters at 4 L/min, and the mixture leaves "
            "at 2 L/min. Set up the ODE.",
            ["$Q'=12-2Q/(50+2t)$"],
            ["$Q'=12-2Q/50$"],
        ),
        Example(
            "Tea cools from 90 °C to 50 °C in 4 min in a room at 10 °C. Find the cooling constant.",
            [r"$k=\ln2/4$"],
            [r"$k=\ln(9/5)/4$"],
        ),
    ],
)
