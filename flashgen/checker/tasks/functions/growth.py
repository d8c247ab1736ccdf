"""Exponential growth and decay that a doubling time or a half-life describes."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.goals import require_known_request
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.multivariable.differential_system import read_system
from flashgen.checker.toolkit.multivariable.goals import Goal, claim_goals, find_ambiguity
from flashgen.checker.toolkit.multivariable.problem import read_problem

_FACTORS = {"doubl": "2", "tripl": "3", "quadrupl": "4", "hal": "1/2"}
_PERIOD = (
    r"(doubl|tripl|quadrupl|hal)(?:es?(?: in \w+)?|ves|ing time|f.life)"
    r"(?: of [a-z -]{1,20})? (?:every|in|after|of|is)(?: about)? ?\Z"
)
_UNITS = {
    "s": "s|secs?|seconds?", "min": "mins?|minutes?", "h": "h|hrs?|hours?", "d": "d|days?",
    "week": "weeks?", "month": "months?", "year": "y|yrs?|years?",
}  # fmt: skip
_OTHER_GOALS = (
    r"percent\w*|decayed|decays in|gone|first|start\?|lost|more|ago|earlier|before|initially\?"
    r"|original\w*\?|was|were|increase"
    r"|activity|interest|rule|per (?:second|minute)|linear\w*|logistic|full|half(?!.life)|each|dose"
    r"|mean|total|until|thousands?|millions?|ode|equation for the rate"
)
_WORDS = (
    r"half.life|doubl\w+|triples?|halves|decay|growth|rate|constant|much|many|long|take|size"
    r"|remain\w*|left|population|bacteria|cells|sample|mass|amount|after|from|start\w*|present|fall"
    r"|drop|reach|grow|substance|isotope|years?|hours?|days?|minutes?|weeks?|[mk]?g|grams"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return require_known_request(model, _WORDS, _read_claims(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    numbers = [it for it in read_formulas(model.question) if not collect_names(it.value)]
    periods = [(it, match) for it in numbers if (match := re.search(_PERIOD, it.before))]
    if len(periods) != 1 or "%" in model.question.text or any(it.operators for it in numbers):
        return
    ((period, match),) = periods
    times = [it for it in numbers if it is not period and _read_unit(it)]
    amounts = [it.value for it in numbers if it is not period and not _read_unit(it)]
    units = {_read_unit(it) for it in (period, *times)}
    mentioned = {key for key, it in _UNITS.items() if problem.mentions(it.split("|")[-1])}
    stated = {_read_unit(it) for it in read_formulas(model.answer)} - {""}
    stated |= {
        key for key, it in _UNITS.items() if re.search(rf"(?:per |/)(?:{it})\b", model.answer.text)
    }
    system = read_system(model)
    if len(units | mentioned | stated) != 1 or "" in units or (system and system.order > 1):
        return
    values: dict[str, Expression] = {"b": fill_template(_FACTORS[match[1]]), "p": period.value}
    values |= dict(zip("ac", amounts, strict=False)) | dict(
        zip("t", (it.value for it in times), strict=False)
    )
    shape = len(times), len(amounts)
    if shape == (0, 0) and re.search(
        r"(?:decay|growth|rate) constant|find \$k\$", model.question.text.lower()
    ):
        rate = fill_template(r"\ln(b)/p", **values)
        goal = Goal("k", [[rate], *[[nodes.Negation(rate)]] * (match[1] == "hal")], "[kλr]")
    elif (
        shape == (1, 1)
        and times[0].follows_words("after|in")
        and problem.mentions(r"how m\w+|size|remain\w*|left|population")
    ):
        goal = Goal(r"\text{the amount}", [[fill_template("a b^{t/p}", **values)]])
    elif shape == (0, 1) and any(
        "t" in collect_names(it.value) for it in read_formulas(model.answer)
    ):
        goal = Goal(
            r"\text{the amount}", [[fill_template("a b^{t/p}", **values)]], r"[A-Zmny](?:\(t\))?"
        )
    elif shape == (0, 2) and problem.mentions("how long|when"):
        goal = Goal("t", [[fill_template(r"|p \ln(c/a)/\ln(b)|", **values)]], "t")
    else:
        return
    other_goals = _OTHER_GOALS + r"|how many (?:\w+ )?(?:half.lives|doublings|times)"
    ambiguity = "" if not problem.mentions(other_goals) else "the question may ask for more"
    ambiguity = ambiguity or find_ambiguity(model) * (not problem.mentions("how many"))
    yield from claim_goals(model, [goal], ambiguity)


def _read_unit(formula: Formula) -> str:
    last = formula.statement.operands[-1]
    words = last.unit if isinstance(last, nodes.Quantity) else formula.after
    return next((key for key, it in _UNITS.items() if re.match(rf"[ -]?(?:{it})\b", words)), "")


TASK = Task(
    "exponential-growth",
    "The rate constant, an amount or a time, from a doubling time or a half-life.",
    {"en": r"doubl(?:es?|ing)|triples?|quadruples?|halves|half.life"},
    generate_claims,
    [
        Example(
            "Yeast doubles every 2 hours. Find the growth constant.", [r"$k=\ln2/2$"], ["$k=1$"]
        ),
        Example("A colony of 50 triples every 4 days. Its size after 8 days?", ["450"], ["300"]),
        Example(
            "The half-life is 5 years. How long does 80 g take to fall to 10 g?",
            ["15 years"],
            ["40 years"],
        ),
        Example(
            "A mass of 40 g halves every 3 days. Give $m(t)$.",
            [r"$40\cdot2^{-t/3}$"],
            [r"$40\cdot2^{-3t}$"],
        ),
    ],
)
