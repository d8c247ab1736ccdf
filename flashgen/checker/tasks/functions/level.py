"""The argument at which a given function reaches a level that words describe."""

import re
from collections.abc import Iterator
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import ZERO, Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.precision import has_decimals
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.assignments import read_assignments
from flashgen.checker.toolkit.equations.goals import require_known_request
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.identities import decide_identity, is_identity
from flashgen.checker.toolkit.multivariable.goals import (
    Alternatives,
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.problem import Function, read_problem

_MULTIPLES = {r"doubl(?:e|ing)": "2 a", r"tripl(?:e|ing)": "3 a", r"half.life|halve": "a/2"}
_CONTOUR = r"(?:iso)?contour|level (?:curve|set)"
_UNDEFINED = r"undefined|not defined|excluded values?|non-?permissible"
_WHEN = r"when (?:is|does|will)|how long|(?:at )?what time|after how many \w+"
_OTHER_GOALS = (
    r"velocity|speed|rate|max\w*|min(?:imum|imal)|highest|between|above|below|exceed\w*|stay"
    r"|derivative"
    r"|how (?:fast|far|high)|year|stab\w+|attract\w+|iterat\w+|thousands?|millions?|profit"
    r"|revenue\?"
)
_WORDS = (
    r"(?<!at the )(?:doubling time|half.life)|doubles?|triples?|halves?|time|long|until|take|after"
    r"|many|reach(?:es)?|(?:fall|drop|grow)s?|hits?|strikes?|ground|land|ball|(?:population"
    r"|amount)(?! at)|fixed|break.even|quantity|undefined|not|defined|excluded|non-?permissible"
    r"|expression|radius|(?:iso)?contour|level|curve|years|hours|days|minutes|seconds"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return require_known_request(model, _WORDS, _read_claims(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    yield from _claim_contour_radius(model)
    yield from _claim_excluded_values(model)
    functions = [it for it in problem.functions if it.names and len(collect_names(it.body)) == 1]
    if not functions or len(functions) != len(problem.functions) or problem.equations:
        return
    variable = min(collect_names(functions[0].body))
    level = _read_level(model, functions, nodes.Symbol(variable))
    if level is None or roots.is_periodic(functions[0].body, variable):
        return
    residual = trees.subtract_trees(functions[0].body, level)

    def list_roots(budget: Budget) -> Alternatives:
        zeros = roots.find_zeros(residual, variable, Evaluator(budget=budget))
        return [[nodes.Constant(it)] for it in zeros]

    results = list_answer_results(model)
    labeled = [it for it in results if it.has_head(rf"{variable}(?:_.*)?|T(?:_.*)?")]
    results = labeled[-1:] or results * (len(results) == 1)
    is_converted = any(
        (unit := re.match(r" ?(min|hour|day|week|month|year)", it.after))
        and unit[1] not in problem.words
        for it in results
    ) and problem.mentions(r"(?:second|minute|hour|day|week|month|year)s?")
    if collect_names(residual) == {variable} and not is_converted:
        ambiguity = "" if functions[1:] else find_ambiguity(model, _OTHER_GOALS)
        yield from claim_goals(model, [Goal(variable, list_roots)], ambiguity, results)


def _claim_contour_radius(model: NoteModel) -> Iterator[Claim]:
    """The radius of a level curve that is a circle around the origin."""
    problem = read_problem(model)
    levels = [*problem.values.values(), *(it.value for it in problem.others)]
    if not (problem.mentions("radius") and problem.mentions(_CONTOUR)):
        return
    if len(problem.functions) == len(levels) == 1 and collect_names(problem.functions[0].body) == {
        "x",
        "y",
    }:
        residual = trees.subtract_trees(problem.functions[0].body, levels[0])

        def list_radii(budget: Budget) -> Alternatives:
            polar = {"x": fill_template("3r/5"), "y": fill_template("4r/5")}
            if not is_identity(
                substitute(residual, polar),
                substitute(residual, {"x": fill_template("r"), "y": ZERO}),
                budget,
            ):
                return []
            zeros = roots.find_zeros(substitute(residual, polar), "r", Evaluator(budget=budget))
            return [[nodes.Constant(it)] for it in zeros if it >= 0]

        yield from claim_goals(model, [Goal("r", list_radii, "r", "radius")], find_ambiguity(model))


def _claim_excluded_values(model: NoteModel) -> Iterator[Claim]:
    """Each stated value is a zero of a denominator."""
    problem = read_problem(model)
    if len(problem.functions) != 1 or not problem.mentions(_UNDEFINED):
        return
    body = problem.functions[0].body
    divisors = [it.denominator for it in nodes.walk(body) if isinstance(it, nodes.Quotient)]
    if (
        divisors
        and len(collect_names(body)) == 1
        and isinstance(body, nodes.Quotient)
        and not nodes.contains_node(body, nodes.Call)
    ):
        for values, formula in read_assignments(model, collect_names(body)):
            divisor = substitute(trees.make_product(*divisors), values)
            proposition = partial(
                decide_identity, divisor, ZERO, wording="its denominator is {}, not {}"
            )
            ambiguity = find_ambiguity(
                model, "zero|derivative|inverse"
            ) or "it may be rounded" * has_decimals(formula.value)
            if not re.search("[a-z]{4}", model.answer.words):
                yield make_claim(
                    proposition, formula, r"\text{the value}", ambiguity, "it is defined there"
                )


def _read_level(
    model: NoteModel, functions: list[Function], variable: nodes.Symbol
) -> Expression | None:
    problem, function = read_problem(model), functions[0]
    numbers = [it for it in read_formulas(model.question) if not collect_names(it.value)]
    if problem.mentions("break.even"):
        is_asked = len(functions) == 2 and not (
            numbers or problem.mentions(r"what is the (?!break)")
        )
        return functions[1].body if is_asked else None
    if functions[1:] or numbers[1:]:
        return None
    if numbers:
        is_level = numbers[0].has_head(rf"{re.escape(function.name)}(?:\({variable.name}\))?") or (
            not numbers[0].operators
            and numbers[0].follows_words(r"reach(?:es)?|(?:fall|drop|grow)s? to")
        )
        is_plain = not nodes.contains_node(numbers[0].value, nodes.Percent)
        return numbers[0].value if is_level and is_plain and problem.mentions(_WHEN) else None
    if problem.mentions("fixed points?") and function.parameters:
        return variable
    if problem.mentions(_WHEN) and problem.mentions(r"(?:hit|reach|strike)s? the ground|land"):
        return ZERO
    initial = substitute(function.body, {variable.name: ZERO})
    templates = [it for words, it in _MULTIPLES.items() if problem.mentions(words)]
    is_time = variable.name == "t" and problem.mentions(rf"{_WHEN}|time|half.life")
    return fill_template(templates[0], a=initial) if len(templates) == 1 and is_time else None


TASK = Task(
    "function-level",
    "When a given function reaches a value, doubles, halves or is undefined; a fixed or a "
    "break-even point; the "
    "radius of a level curve.",
    {
        "en": (
            rf"{_CONTOUR}|{_UNDEFINED}|when|how long|what time|doubl\w+|half.life|fixed points?"
            r"|break.even"
        )
    },
    generate_claims,
    [
        Example("Doubling time of $N(t)=30e^{t/4}$", [r"$4\ln2\approx2.77$"], ["8"]),
        Example(r"$m(t)=96\cdot2^{-t}$. When is $m=12$?", ["$t=3$"], ["$t=8$"]),
        Example("$h(t)=45-5t^2$. When does it hit the ground?", ["$t=3$ s"], ["$t=9$ s"]),
        Example("Radius of the level curve of $f(x,y)=x^2+y^2+1$ for the value $10$", ["3"], ["9"]),
        Example("Where is $x/(x^2-16)$ undefined?", [r"$x=\pm4$"], ["$x=16$"]),
        Example("Break-even point for $C(q)=90+2q$ and $R(q)=5q$", ["$q=30$"], ["$q=18$"]),
        Example("Sum of the fixed points of $f(x)=x^2-6$", not_refuted=["1"]),
    ],
)
