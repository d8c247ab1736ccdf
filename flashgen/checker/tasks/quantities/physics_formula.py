"""A physics formula in symbols, compared with the laws that the question's words select."""

import cmath
import math
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import units
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_all_names, get_defined_name
from flashgen.algebra.errors import Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.analysis.classification import find_local_ambiguity
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import Result, list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.quantities._constants import CONSTANTS
from flashgen.checker.tasks.quantities._laws import PHYSICS, REQUEST_PHRASE
from flashgen.checker.toolkit.identities import decide_any
from flashgen.checker.toolkit.quantities.amounts import read_passage
from flashgen.checker.toolkit.quantities.solver import Problem, list_names, solve_equation
from flashgen.checker.toolkit.word_templates import get_word_template

_NEUTRAL_WORDS = (
    r"what|which|s|is|are|the|an?|of|for|in|on|to|at|by|and|with|its?|from|through|after|as|if|has"
    r"|that|does|do|give|state|write|find|down|formula|expression|terms|magnitude|equation|final"
    r"|equivalent|effective|total|combined|two|object|body|block|particle|ball|point|car|moving"
    r"|sliding|smooth|frictionless|reached|maximum|stored|done|ideal|uniform|path|simple|gas|light"
    r"|resistors?|capacitors?|charged|magnetic|electric|carrying|expanding|reversibly|under|about"
    r"|it|gives|so|where|over|rest|spring|dissipated|string|wire|plates?|inductor|coil|mass"
    r"|circular"
    r"|level|ground|plane|vertically|perpendicular|constant|long"
    r"|straight|thin|axis|wave|derive|show|use|using|conserv\w+|energy|law|si|units?|hertz|radians"
    r"|angle|horizontal|kinetic|coefficient|initial|measured|between|distance|apart|around|round"
    r"|given|obtain|express|how|fast|far|when|there|no|neglect\w*|ignor\w+|drag|air|resistance|flat"
    r"|nonrelativistic|classical|magnitude|points|towards|equals|it|same|one|this|be|will|reach\w*"
    r"|acting|needed|required|across|planet|hence|thus|[a-zα-ω]"
)
# Words that select another formula in the same letters, even where a law's cues are present.
_QUALIFIERS = (
    r"ring|dis[ck]|spher|shell|cylind|rod|hoop|cone|cub|semi|hemi|arc|square|triang|dipole|finite"
    r"|inside|within|mid|cent|edge|corner|end|axial|rough|massive|heavy|non|un|vari|mean|averag|rel"
    r"|min|max|lowest|highest|last|excited|vertical|conical|physical|damp|accel|rotat|spin|both"
    r"|equal"
    r"|above|below|lost|gain|net|mol|diatom|poly|dark|thick|elastic|image|reduced|binary|escape"
)
# Words that derive another quantity from the requested one, possibly with another dimension.
_OPERATIONS = (
    r"squared?|cubed?|root|inverse|reciprocal|half|twice|times|per|rate|derivative|gradient|slope"
    r"|integral|log\w*|ratio|proportional|scales|density|cgs|gaussian|natural|not|plus|minus"
    r"|divided|multipl\w+|numerator|denominator|term|factor|exponent"
)
_BASE_SCALES = {
    "[length]": 1.1, "[mass]": 1.3, "[time]": 1.7, "[current]": 1.9, "[temperature]": 2.3,
    "[substance]": 2.9,
}  # fmt: skip
_MAX_UNKNOWN_WORD_COUNT = 3
_CALL = "*"
_MAX_NAME_COUNT = 6
_SAMPLES = tuple(Fraction(it, 37) for it in (17, 29, 7, 13, 23, 5))


class _Candidate(NamedTuple):
    """A law that is solved for `goal`. `renaming` maps its other variables to the card's names."""

    equation: str
    conditions: str
    goal: str
    renaming: Mapping[str, str]


def _read_call_as_product(node: Expression) -> Expression:
    """In `g(sin θ - μ cos θ)`, `g` is a factor."""
    match node:
        case nodes.Call(name, (operand,)) if len(name) == 1:
            return nodes.Product((nodes.Symbol(name), operand), _CALL)
        case nodes.Power(nodes.Product((factor, base), operator), exponent) if operator == _CALL:
            return nodes.Product((factor, nodes.Power(base, exponent)))
    return node


def _list_renamings(variables: list[str], names: set[str]) -> Iterator[dict[str, str]]:
    """Yield each one-to-one map from `variables` to `names`, by conventional letters."""
    choices = [
        [it for it in PHYSICS.list_letters(variable) if it in names] for variable in variables
    ]
    for chosen in product(*choices) if len(variables) == len(names) else ():
        if len(set(chosen)) == len(names):
            yield dict(zip(variables, chosen, strict=True))


def _find_goal(request: str) -> list[str]:
    """Return the variables that are named first in `request`, by the longest name."""
    spans = {
        name: (match.start(), -match.end())
        for name, variable in PHYSICS.variables.items()
        if variable.names and (match := get_word_template(variable.names).search(request))
    }
    return [name for name, span in spans.items() if span == min(spans.values())]


def _list_unexplained_words(words: str, candidate: _Candidate) -> list[str]:
    """Return the words that the law of `candidate` does not account for."""
    conditions = candidate.conditions.split(" & ")
    patterns = [it.lstrip("?@") for it in conditions if it and "!" not in it[:2]]
    variables = map(PHYSICS.get_variable, list_names(candidate.equation))
    patterns += [it.names for it in variables if it.names]
    spans = [it.span() for pattern in patterns for it in get_word_template(pattern).find_all(words)]
    return [
        it[0]
        for it in re.finditer(r"(?<![\\\w])[^\W\d_]+", words)
        if not re.fullmatch(_NEUTRAL_WORDS, it[0])
        and not any(start < it.end() and it.start() < end for start, end in spans)
    ]


def _is_other_situation(words: str, candidate: _Candidate) -> bool:
    """Return whether `words` may select another formula with the same dimension."""
    has_cue = any(it and not {*it[:2]} & {*"!?"} for it in candidate.conditions.split(" & "))
    unknown = _list_unexplained_words(words, candidate)
    is_qualified = any(re.match(_QUALIFIERS, it) for it in unknown)
    return is_qualified or len(unknown) > _MAX_UNKNOWN_WORD_COUNT * has_cue


def _compute_scale(variable: str) -> float:
    """Return the factor by which a value changes if each base unit changes by its own factor."""
    name = PHYSICS.get_variable(variable).unit or CONSTANTS[variable].unit
    unit = units.find_unit(name)
    return math.prod(_BASE_SCALES[base] ** power for base, power in unit.dimension) if unit else 1


def _compute_ratio(
    candidate: _Candidate, result: Result, budget: Budget, *, is_rescaled: bool = False
) -> complex:
    """Return the stated formula divided by the law's, at a sample point."""
    bindings = {
        variable: sample * Fraction(_compute_scale(variable) if is_rescaled else 1)
        for variable, sample in zip(sorted(candidate.renaming), _SAMPLES, strict=False)
    }
    values = {name: bindings[variable] for variable, name in candidate.renaming.items()}
    formula = solve_equation(candidate.equation, candidate.goal)
    expected = Evaluator(budget=budget, bindings=bindings).evaluate(formula)
    stated = Evaluator(budget=budget, bindings=values).evaluate_scalar(result.expression)
    return complex(stated) / complex(expected) if expected else 0


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    has_data = any(
        it.operators not in ((), (">",), ("<",)) or not all(map(get_defined_name, it.operands[:1]))
        for it in model.question.statements
    )
    if has_data or len(model.question.words) > 160 or len(model.answer.statements) > 4:
        return
    results = [
        replace(it, expression=nodes.transform(it.expression, _read_call_as_product))
        for it in list_results(model)[-1:]
    ]
    names = collect_all_names(*(it.expression for it in results)) - {"π"}
    if not 1 < len(names) <= _MAX_NAME_COUNT or len(model.answer.words) > 100:
        return
    (result,), problem = results, Problem(read_passage(model, "question"), PHYSICS, ())
    before, after = model.answer.split_at(result.statement)
    remarks = f"{before} {after.partition('where')[0]}"
    if len(model.answer.statements) > 1 and not result.statement.operators:
        return
    head = get_defined_name(result.head) if result.statement.operators else None
    goals = [
        it
        for it in _find_goal(problem.question.request)
        if head in (None, *PHYSICS.list_letters(it))
    ]
    candidates = [
        _Candidate(equation, conditions, goal, renaming)
        for equation, conditions in PHYSICS.laws
        for goal in goals
        if goal in (variables := list_names(equation))
        for renaming in _list_renamings([it for it in variables if it != goal], names)
        if problem.is_applicable(equation, conditions, goal)
    ]

    def decide_claim(budget: Budget) -> Decision:
        is_ambiguous = isinstance(result.expression, nodes.Ambiguous)  # as `1/2 k x^2` is
        parses = nodes.get_children(result.expression) if is_ambiguous else [result.expression]
        return decide_any(decide_parse(replace(result, expression=it), budget) for it in parses)

    def decide_parse(result: Result, budget: Budget) -> Decision:
        ratios = [_compute_ratio(it, result, budget) for it in candidates]
        for candidate, ratio in zip(candidates, ratios, strict=True):
            if cmath.isclose(ratio, 1):
                return Verified(f"compared with {candidate.equation}")
        has_sign = "ln" in candidates[0].equation and model.question.search("done by")
        if any(cmath.isclose(it, -1) for it in ratios) and not has_sign:
            return Unknown(Reason.AMBIGUOUS, "the sign depends on a convention")
        words = f"{problem.question.words} {model.answer.words}"
        if any(
            re.fullmatch(_OPERATIONS, it) for it in _list_unexplained_words(words, candidates[0])
        ):
            return Unknown(Reason.AMBIGUOUS, "the formula may be for a derived quantity")
        words = f"{problem.question.words} {remarks}"
        has_dimension = any(
            cmath.isclose(ratio, _compute_ratio(it, result, budget, is_rescaled=True))
            for it, ratio in zip(candidates, ratios, strict=True)
        )
        if has_dimension and all(_is_other_situation(words, it) for it in candidates):
            return Unknown(Reason.AMBIGUOUS, "the question may describe another situation")
        return Refuted()

    if candidates and not nodes.contains_node(result.expression, nodes.Unparsed):
        yield Claim(
            decide_claim, result.location, "", "", find_local_ambiguity(result.statement),
            is_optional=True, answers_question=True, covers=[result.statement],
            rule="wrong-formula",
            message="this is not the formula for the quantity that is asked for",
        )  # fmt: skip


TASK = Task(
    "physics-formula",
    "A formula of introductory physics, for the quantity and situation in the question.",
    {"mul": REQUEST_PHRASE},
    generate_claims,
    [
        Example("Stopping distance at speed $v$ and deceleration $a$", ["$v^2/(2a)$"], ["$v^2/a$"]),
        Example("Capacitance of $C_1$ and $C_2$ in parallel", ["$C_1+C_2$"], ["$C_1C_2$"]),
        Example("Angular frequency of an LC circuit", not_refuted=["Its square is $1/(LC)$."]),
        Example("Electric field at the centre of a half ring", not_refuted=[r"$2kq/(\pi r^2)$"]),
    ],
)
