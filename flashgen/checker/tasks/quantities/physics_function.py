"""A physical quantity that follows from a function: a force, a work, or a wave's measures."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import (
    collect_all_names,
    collect_names,
    get_parameters,
    substitute,
)
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.quantities.amounts import read_passage
from flashgen.checker.toolkit.quantities.claims import expect_base_value, make_amount_claim

_POTENTIAL = r"potential(?: energy)?(?: function)?(?: is)? {potential}"
_OTHER_DERIVATIVE = r"magnitude|strength|external|appl|hold|zero|equilib|maxim|where|charge|acceler"
_WORK = r"work[a-z ]* by[a-z ]*{force}[a-z ]* from {start}(?: m)? to {end}(?: m)?\W*\Z"
_OTHER_UNITS = r"\b(?:[cmk]m|ms|centi\w+|milli\w+|feet|ft|minutes?)\b|degrees|°"
# The words and the unit of each measure of `a sin(k x - w t)`, and its formula.
_WAVE_MEASURES = (
    (r"max\w* (?:transverse |particle )?(?:speed|velocity)", "m/s", "abs(a w)"),
    (r"max\w* (?:transverse )?acceleration", "m/s^2", "abs(a w^2)"),
    (r"(?:wave|phase|propagation) (?:speed|velocity)|speed of the wave", "m/s", "abs(w/k)"),
    ("wavelength", "m", "abs(2 π/k)"),
    (r"(?<!angular )frequency", "Hz", "abs(w/(2 π))"),
    ("period", "s", "abs(2 π/w)"),
)


def _check_potential(model: NoteModel) -> Iterator[Claim]:
    """A force or a field is the negative derivative of its potential."""
    match, result = model.question.search(_POTENTIAL), find_result(model)
    if not (match and result and len(model.question.statements) == 1):
        return
    head, body = match["potential"].operands[0], match["potential"].operands[-1]
    parameters = get_parameters(head)
    has_goal = bool(model.question.search("field")) != bool(model.question.search("force"))
    if len(parameters) == 1 and has_goal and not model.question.search(_OTHER_DERIVATIVE):
        goal = nodes.Negation(nodes.Derivative(body, parameters[0]))
        if parameters[0] in collect_all_names(result.expression):
            yield make_value_claim(model, goal, r"\text{the negative derivative}", result)


def _check_amount(model: NoteModel, goal: Expression, unit: str, title: str) -> Iterator[Claim]:
    answer = read_passage(model, "answer")
    stated = [it for it in answer.results if it.has_dimension_of(unit) and "rad" not in it.unit]
    expectations = [expect_base_value(it, goal, "from the function", 0.005) for it in stated]
    if stated and not model.question.search(_OTHER_UNITS):
        yield make_amount_claim(answer, stated[-1], title, expectations)


def _check_work(model: NoteModel) -> Iterator[Claim]:
    if not (match := model.question.search(_WORK)):
        return
    force, *bounds = (
        nodes.transform(match[it].operands[-1], _strip_base_unit)
        for it in ("force", "start", "end")
    )
    if collect_names(force) == {"x"} and not collect_names(*bounds):
        yield from _check_amount(model, nodes.Integral(force, "x", tuple(bounds)), "J", "the work")


def _strip_base_unit(node: Expression) -> Expression:
    return node.operand if isinstance(node, nodes.Quantity) and node.unit in ("m", "N") else node


def _check_wave(model: NoteModel) -> Iterator[Claim]:
    formulas = [it.operands[-1] for it in model.question.statements if it.operators == ("=",)]
    if len(formulas) != 1 or not isinstance(formula := formulas[0], nodes.Product):
        return
    *factors, call = formula.operands
    if not (isinstance(call, nodes.Call) and call.function in ("sin", "cos")):
        return
    phase, amplitude = call.operands[0], nodes.Product(tuple(factors), "×")
    names = collect_names(phase)
    is_linear = not nodes.contains_node(phase, (nodes.Power, nodes.Call, nodes.Quantity))
    if collect_names(amplitude) or not {"t"} <= names <= {"x", "t"} or not is_linear:
        return
    origin = dict.fromkeys(names, nodes.ZERO)
    k, w = (
        nodes.make_difference(
            substitute(phase, origin | {it: nodes.ONE}), substitute(phase, origin)
        )
        for it in "xt"
    )
    request = read_passage(model, "question").request
    for words, unit, template in _WAVE_MEASURES:
        if re.search(words, request) and ("k" not in template or "x" in names):
            goal = fill_template(template, a=amplitude, k=k, w=w)
            yield from _check_amount(model, goal, unit, "the result")


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if any(it.operators for it in model.question.statements):
        yield from _check_potential(model)
        yield from _check_work(model)
        yield from _check_wave(model)


TASK = Task(
    "physics-function",
    "The force of a potential, the work of a variable force, or a measure of a sinusoidal wave.",
    {"en": r"potential|work done|waves?|wavelength|oscillat\w+|harmonic|shm"},
    generate_claims,
    [
        Example("Force for the potential energy $U(x)=kx^3$", ["$F=-3kx^2$"], ["$F=3kx^2$"]),
        Example("Work done by $F(x)=4x$ from $x=1$ to $x=3$", ["16 J"], ["24 J"]),
        Example(r"Wavelength of the wave $y=0.1\sin(\pi x-6t)$", ["2 m"], ["0.5 m"]),
    ],
)
