"""A function, or its parameters, from the points and the values that it must have."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ZERO, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.assignments import read_assignments
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity
from flashgen.checker.toolkit.formulas import (
    Formula,
    read_definition,
    read_formulas,
    read_point,
)
from flashgen.checker.toolkit.identities import combine_decisions, decide_identity
from flashgen.checker.toolkit.multivariable.differential_system import (
    Condition,
    read_conditions,
    read_system,
)
from flashgen.checker.toolkit.multivariable.goals import (
    list_answer_results,
    make_claim,
    suppress_rounding_mismatch,
)

_THROUGH = r"(?:through|contain(?:s|ing)|durch|par|por)(?: the| den| die)?(?: points?| punkte?)?"
_VERTEX = r"(?:vertex|turning point)(?: is)?(?: at)?"
_NEXT_ITEM = r"[\ue000-\uf8ff],? ?(?:and|und|et|y)?"
_WORDS = (
    r"through|pass\w+|goes|contain\w+|vertex|turning|at|has|having|whose|graph|curve|line|parabola"
    r"|straight|constants?|coefficients|parameters?|apply|conditions?|initial|boundary|use|fit|must"
    r"|be|model|power|growth|decay|slope|gradient|interpolating|interpolation|lagrange|degree|point"
    r"|intercept|standard|monic|particular|(?:parallel|perpendicular)(?= to (?:the line )?[^a-z])"
    r"|durch|gerade|parabel|funktion|punkte?|droite|passant|par|recta|que|pasa|por"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    formulas = read_formulas(model.question)
    family = next((it for it in formulas if _is_function(it)), None)
    results = [it for it in list_answer_results(model) if _is_function(it)]
    if not (source := family or next(iter(results[-1:]), None)) or read_system(model):
        return
    (name, *_), parameters = read_definition(source)
    variable = next(iter(parameters), "x" if "x" in collect_names(source.value) else "t")
    if not (conditions := _read_data(formulas, name)):
        return
    ambiguity = find_wording_ambiguity(model, _WORDS)
    unknowns = collect_names(family.value) - {variable} if family else set()
    candidates = [
        (substitute(source.value, values), formula)
        for values, formula in read_assignments(model, unknowns)
        if values.keys() == unknowns
    ]
    if unknowns or not family:
        stated = [it for it in results[-1:] if name in read_definition(it)[0]]
        candidates += [(it.value, it) for it in stated if collect_names(it.value) == {variable}]
    for body, formula in candidates:
        proposition = partial(_decide_conditions, body, variable, conditions)
        message = "it does not fit the question's values"
        claim = make_claim(proposition, formula, r"\text{the function}", ambiguity, message)
        is_determined = 0 < len(unknowns) <= len(conditions)
        yield replace(claim, answers_question=is_determined, is_optional=not is_determined)


def _is_function(formula: Formula) -> bool:
    names, parameters = read_definition(formula)
    is_explicit = bool(names) and (len(parameters) == 1 or names[0] == "y")
    has_variable = not collect_names(formula.value).isdisjoint(parameters or "xt")
    return is_explicit and has_variable and len(formula.components) == 1


def _read_data(formulas: Sequence[Formula], name: str) -> list[Condition]:
    conditions = []
    is_listing = False
    for formula in formulas:
        point = read_point(formula)
        is_listing = len(point) == 2 and (
            formula.follows_words(f"{_THROUGH}|{_VERTEX}")
            or (is_listing and formula.follows_words(_NEXT_ITEM))
        )
        if is_listing and name in "yfp":
            conditions.append(Condition(name, *point))
            conditions += [Condition(f"{name}'", point[0], ZERO)] * formula.follows_words(_VERTEX)
        elif formula.has_head(rf"{re.escape(name)}'*\(.+\)"):
            conditions += read_conditions(formula, [name])
    return [it for it in conditions if not collect_names(it.point, it.value)]


def _decide_conditions(
    body: Expression, variable: str, conditions: Sequence[Condition], budget: Budget
) -> Decision:
    def decide_condition(condition: Condition) -> Decision:
        derivative = trees.make_derivative(body, *[variable] * condition.symbol.count("'"))
        value = trees.bind_point(derivative, {variable: condition.point})
        wording = f"{condition.symbol} has the value {{}} where it must be {{}}"
        return decide_identity(value, condition.value, budget, wording=wording)

    if any(getattr(it, "function", "") == "abs" for it in nodes.walk(body)):
        conditions = [it for it in conditions if "'" not in it.symbol]
    return suppress_rounding_mismatch(combine_decisions(map(decide_condition, conditions)), body)


TASK = Task(
    "function-through-points",
    "A function or its parameters, from points of its graph or values of it and its derivatives.",
    {
        "en": r"through|contain\w+|vertex|turning point|\w'*(?=\(-?[\d.]+\) ?=)",
        "de": "durch",
        "fr": "passant",
        "es": "pasa",
    },
    generate_claims,
    [
        Example(
            "Find $y=ab^x$ through $(0,2)$ and $(3,54)$.", [r"$y=2\cdot3^x$"], ["$a=2$, $b=9$"]
        ),
        Example("$y=5x+c$ passes through $(1,2)$. Find $c$.", ["$c=-3$"], ["$c=7$"]),
        Example("$y=A+Be^{2t}$, $y(0)=1$, $y'(0)=6$.", ["$A=-2$, $B=3$"], ["$A=-5$, $B=6$"]),
        Example(
            "Which parabola has the vertex $(2,1)$ and passes through $(0,9)$?",
            incorrect=["$y=2(x+2)^2+1$"],
            not_refuted=["$y=2(x-2)^2+1$"],
        ),
    ],
)
