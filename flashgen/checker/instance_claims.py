"""Claims that the instance in an answer satisfies the answer's own formula.

The values without a symbol are tried in every assignment to the symbols without a value.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, permutations, product
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import precision
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.budget import Budget
from flashgen.algebra.calculus import NON_NUMERICAL_METHODS
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import substitute
from flashgen.algebra.errors import DomainError, EvaluationError, Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.roots import convert_to_float
from flashgen.algebra.units import VARIANT_COUNT, Unit, find_unit
from flashgen.analysis import lexicon
from flashgen.analysis.model import NoteModel
from flashgen.analysis.phrase import Phrase
from flashgen.checker.answers import find_result_ambiguity
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.links.meanings import find_string_ambiguity
from flashgen.checker.report import format_quote
from flashgen.checker.rule_instances import (
    UNNAMED_HEAD,
    VALUE_MARK,
    Equation,
    RuleInstance,
    StatedValue,
    is_supported,
    read_rule_instance,
)
from flashgen.checker.worked_examples import has_other_result, is_short_card

_MAX_UNNAMED_COUNT = 4
_MAX_TRIAL_COUNT = 600  # assignments times unit conversions
_MAX_UNKNOWN_WORD_COUNT = 4
_ROUNDED_STEP_TOLERANCE = 0.005
_LONG_RESULT_TOLERANCE = 0.0015  # for a result of five or more significant digits
_ESTIMATE_TOLERANCE = 0.1
_USUAL_UNITS = "year month day h min L mL g mg mm cm km km/h atm kPa eV kJ kWh kW"
_NEUTRAL_WORDS = frozenset(
    """a an the and so then thus hence therefore here for with if at when on in of to as by is are
    be it its this that they there we you get has have give make take equal about approximately
    roughly exactly example instance e g given which come work out only just between from after
    value result yield need use find obtain become ball car object body person people item move
    moving store worth today due year grow growing growth losing invest invested investing deposit
    unit rate side observation trial success probability""".split()  # noqa: SIM905
)
# In an instance, each of these may stand for a step that the formula does not have.
_EXTRA_STEP = Phrase(
    r"diameter|across(?! an? )|each(?! \w+s )|both|every|total|altogether|combined|together|twice"
    r"|half(?!.life)|doubl\w+|tripl\w+|halv\w+|quadrupl\w+|times|factor|one(?= \w)|two|three|four"
    r"|five|six|seven|eight|nine|ten|twelve|dozen|hundred|thousand|[mb]illion|pairs?|second|third"
    r"|quarter\w*|monthly|daily|weekly|semi.?annual\w*|more|less|fewer|extra|additional|another"
    r"|other|than|least|most|up to|even|odd|but|however|whereas|while|although|instead|without"
    r"|except|plus|minus|differ\w+|chang\w+|increas\w+|decreas\w+|reduc\w+|sav\w+|net|absolute"
    r"|actual\w*|true|real|or|over(?! #)|under|above|below|next|previous|last|same|confidence"
    r"|percentile|again|cone|pyramid|hemisphere|semicircle|hollow"
)
_WORDED_OPERATION = Phrase(
    r"half(?!.life)|twice|double|square root|plus|minus|times|divid\w+(?<!dividend)"
    r"|multipl(?:y|ied)|subtract\w*|add(?:s|ed|ing)?|reciprocal"
)
_QUALIFICATION = Phrase(
    r"otherwise|except|unless|capped|proportional|floor|ceiling|not|\w+n't|round(?:ed|ing)|mod\w*o"
)
# Under such a title, a result without a symbol may be another quantity than the formula's.
_INDIRECT_TITLE = Phrase("and|vs|versus|or|derivative|integral|limit")
_SUMMATION = Phrase("sums?|series|total")
_FORMULA_SUBJECT = r"\bthe ((?:[a-z'-]+ ){1,3})(?:is|are|equals)\b"
_RESULT_LINK = r"(?<![\d,%])(?<!\band)(?<!\bor) \Z"
_RESULT_LABEL = (
    r"(?:\b(?:the|its|their) ((?:[a-z'-]+ ){1,3})(?:is|are|equals)"
    r"|\b(?:has|have|gives?) (?:an? )?((?:[a-z'-]+ ){1,3}?)(?:of)?)"
    r" ?(?:about |approximately |roughly )?\Z"
)
_VALUE_NOUN = rf"(?<={VALUE_MARK} )\w+|\w+(?= (?:of |is )?{VALUE_MARK})"
_REMARK = rf", (?:so|counting|including) [^{VALUE_MARK}]*\Z"
_ADVERBIAL = r"\b(?:after|in|for|over|with|when|if|per) (?:an? )?\Z"
_APPROXIMATION = Phrase("about|approximately|roughly|around|nearly|almost|some")
_EXTRA_STEP_REASON = "the example may take a step that its formula does not have"
_ROUNDING_REASON = "it holds only if values were rounded on the way"
_ASSIGNMENT_REASON = "it depends on which number each symbol stands for"
_UNIT_REASON = "the example's units do not fit its formula"


class _Problem(NamedTuple):
    """`values[0]` is the result. With `has_unknown_words`, the units must confirm a refutation."""

    equations: list[Equation]
    values: list[StatedValue]
    instance: RuleInstance
    has_unknown_words: bool
    is_approximate: bool
    tolerance: float


def generate_instance_claims(model: NoteModel) -> Iterator[Claim]:
    instance = read_rule_instance(model) if is_short_card(model) else None
    if not instance or not all(map(is_supported, instance.equations)):
        return
    for equations, values in _list_systems(instance):
        statement = values[0].statement
        if statement.start < instance.start:
            continue
        ambiguity, is_unknown = _assess_wording(model, instance, values)
        ambiguity = ambiguity or find_string_ambiguity(model) or ""
        is_approximate = _APPROXIMATION.is_in(instance.words) or "≈" in statement.operators
        tolerance = _compute_tolerance(model, instance, values, is_approximate)
        problem = _Problem(equations, values, instance, is_unknown, is_approximate, tolerance)
        formula = equations[0].statement
        yield Claim(
            partial(_decide_problem, problem),
            get_location(statement, statement.operands[-1]),
            statement.get_text(statement.operands[0]) if values[0].symbol else formula.text,
            ambiguity=ambiguity or find_result_ambiguity(model, [formula, statement]),
            is_optional=True,
            answers_question=True,
            covers=[it for it in model.answer.statements if it.start == statement.start],
            rule="wrong-value",
            message=f"the example does not satisfy {format_quote(formula.text)}",
        )


def _list_systems(instance: RuleInstance) -> list[tuple[list[Equation], list[StatedValue]]]:
    """Return alternative equations with their values, of which the first is the result."""
    named = {it.symbol for it in instance.values if it.symbol} | instance.functions.keys()
    unnamed = [it for it in instance.values if not it.symbol]
    equations = _inline_auxiliaries(instance.equations, named)
    heads = [it.head for it in equations]
    if named - {name for it in equations for name in it.symbols} or len(set(heads)) < len(heads):
        return []
    groups = [equations] if unnamed else [[it] for it in equations]
    if unnamed and any(len(it.symbols - named) != len(unnamed) for it in equations):
        return []
    systems = []
    for group in groups:
        symbols = {name for it in group for name in it.symbols}
        values = [it for it in instance.values if not it.symbol or it.symbol in symbols]
        if len(unnamed) <= _MAX_UNNAMED_COUNT and (unnamed or symbols <= named) and values[1:]:
            result = _find_result(instance, values)
            systems.append((group, [result, *(it for it in values if it is not result)]))
    return systems


def _inline_auxiliaries(equations: list[Equation], named: set[str]) -> list[Equation]:
    """Substitute each equation that defines a symbol of an earlier one, as `s` in Heron's."""
    kept: list[Equation] = []
    for equation in equations:
        head, definition = equation.head, {equation.head: equation.right}
        if head in named | {UNNAMED_HEAD} or not any(head in it.symbols - {it.head} for it in kept):
            kept.append(equation)
        else:
            kept = [it._replace(right=substitute(it.right, definition)) for it in kept]
    return kept


def _get_words_before(value: StatedValue) -> str:
    return re.sub(r"[$\\£€]", "", value.statement.get_words_before()).lower()


def _find_result(instance: RuleInstance, values: Sequence[StatedValue]) -> StatedValue:
    """Return the last value that no phrase such as "after 2 years" introduces."""
    candidates = (it for it in values[::-1] if not re.search(_ADVERBIAL, _get_words_before(it)))
    return next(candidates, values[-1])


def _list_stems(text: str) -> set[str]:
    words = set(re.findall(r"[^\W\d]+", text.lower())) - _NEUTRAL_WORDS
    return {stem[:6] for it in words if (stem := it.removesuffix("s")) not in _NEUTRAL_WORDS} - {""}


def _assess_wording(
    model: NoteModel, instance: RuleInstance, values: Sequence[StatedValue]
) -> tuple[str, bool]:
    """Return an ambiguity, and whether the wording may set another goal than the formula's."""
    title, result, rule_words = model.question.words, values[0], instance.rule_words
    named = {it.symbol for it in values}
    initials = {name[0].lower() for it in instance.equations for name in it.symbols - named}
    nouns = _list_stems(" ".join(re.findall(_VALUE_NOUN, instance.words)))
    known = _list_stems(f"{title} {rule_words}") | {it for it in nouns if it[0] in initials}
    unknown = _list_stems(re.sub(_REMARK, "", instance.words)) - known
    if not result.symbol:
        # The rule's own words for its formula take precedence over the title.
        subject = re.search(_FORMULA_SUBJECT, rule_words)
        label = re.search(_RESULT_LABEL, _get_words_before(result))
        own_stems = _list_stems(subject[1]) if subject else known
        unknown |= _list_stems(label[1] or label[2]) - own_stems if label else set()
        if not all(it.unit and find_unit(it.unit) for it in values):  # else dimensions are compared
            unknown |= _list_stems(result.unit) - known
    is_other_sum = _SUMMATION.is_in(title) and not _SUMMATION.is_in(rule_words)
    is_indirect = not result.symbol and (
        _INDIRECT_TITLE.is_in(title)
        or (is_other_sum and re.search(_FORMULA_SUBJECT, rule_words))
        or not re.search(_RESULT_LINK, _get_words_before(result))
    )
    is_unclear = (
        len(unknown) > _MAX_UNKNOWN_WORD_COUNT
        or ("" in named and _WORDED_OPERATION.is_in(rule_words))
        or _QUALIFICATION.is_in(rule_words)
        or _EXTRA_STEP.is_in(instance.words)
        or has_other_result(f"{title} {instance.words}")
        or lexicon.DENIAL.is_in(rule_words)
        or lexicon.ERROR_SEARCH.is_in(title)
    )
    return _EXTRA_STEP_REASON * bool(is_unclear), bool(unknown or is_indirect)


def _compute_tolerance(
    model: NoteModel, instance: RuleInstance, values: Sequence[StatedValue], is_approximate: bool
) -> float:
    """Return the relative error that an estimate or a rounded step may cause in the result."""
    operators = {operator for it in instance.equations for operator in it.statement.operators}
    if "≈" in operators or _APPROXIMATION.is_in(instance.rule_words):
        return _ESTIMATE_TOLERANCE
    heads = {it.head for it in instance.equations}
    rounded = [it for it in values[1:] if it.symbol in heads or "≈" in it.statement.operators]
    is_inexact = is_approximate or precision.has_decimals(*(it.expression for it in values))
    numbers = precision.collect_numbers(values[0].expression)
    is_long = any(len(it.digits.replace(".", "").strip("0")) >= 5 for it in numbers)
    return (_LONG_RESULT_TOLERANCE if is_long else _ROUNDED_STEP_TOLERANCE) * is_inexact + sum(
        2 * precision.get_relative_precision(it.expression)
        for it in rounded
        if precision.has_decimals(it.expression)
    )


class _Amount(NamedTuple):
    """A value as printed, and each `(factor, offset)` that may convert it for the formula."""

    number: float
    conversions: list[tuple[float, float]]
    unit: Unit | None


def _read_amount(value: StatedValue, evaluator: Evaluator, is_si: bool) -> _Amount:
    parts = nodes.walk(value.expression)
    number = convert_to_float(evaluator.evaluate_scalar(value.expression))
    units = [it for i in range(VARIANT_COUNT) if value.unit and (it := find_unit(value.unit, i))]
    conversions = [] if is_si and units else [(1.0, 0.0)]
    if any(isinstance(it, nodes.Percent) for it in parts):
        conversions.append((100, 0))
    if any(isinstance(it, nodes.Degrees) for it in parts):
        conversions.append((180 / math.pi, 0))
    for unit in units:
        conversions += (float(unit.factor), float(unit.offset)), (float(unit.factor), 0)
    for usual in map(find_unit, _USUAL_UNITS.split()) if units and not is_si else ():
        if usual and usual.dimension == units[0].dimension:
            conversions.append((float(units[0].factor / usual.factor), 0))
    return _Amount(number, list(dict.fromkeys(conversions)), units[0] if units else None)


class _Solver:
    """Evaluates one equation, with the amounts in the order of `symbols`."""

    def __init__(self, equation: Equation, symbols: Sequence[str], evaluator: Evaluator) -> None:
        self.equation, self.symbols, self._evaluator = equation, symbols, evaluator

    def evaluate_sides(self, numbers: Sequence[float]) -> tuple[float, float]:
        """Return NaN for numbers outside the domain."""
        exact = (int(it) if it % 1 == 0 and abs(it) < 1e3 else it for it in numbers)
        evaluator = self._evaluator.bind(dict(zip(self.symbols, exact, strict=True)))
        try:
            left, right = map(evaluator.evaluate_scalar, self.equation[:2])
            return convert_to_float(left), convert_to_float(right)
        except EvaluationError:
            evaluator.budget.spend(0)
            return math.nan, math.nan

    def is_satisfied(self, result: float, margin: float, inputs: Sequence[float]) -> bool:
        """Return whether the equation has a root that is less than `margin` from `result`."""
        margin = max(margin * (1 - 1e-6), abs(result) * 1e-9)
        sides = [self.evaluate_sides([it, *inputs]) for it in (result - margin, result + margin)]
        if (sides[0][0] - sides[0][1]) * (sides[1][0] - sides[1][1]) <= 0:
            return True
        return math.isclose(*self.evaluate_sides([result, *inputs]), abs_tol=1e-12 * (not result))

    def is_homogeneous(self, amounts: Sequence[_Amount]) -> bool:
        """Return whether a change of the base units scales both sides alike."""
        dimensions = [it.unit.dimension if it.unit else () for it in amounts]
        bases = sorted({name for it in dimensions for name, _ in it})
        scales = {name: math.log(2 + index) / 7 + 1 for index, name in enumerate(bases)}
        numbers = [abs(it.number) for it in amounts]
        factors = (math.prod(scales[name] ** float(n) for name, n in it) for it in dimensions)
        left, right = self.evaluate_sides(numbers)
        scaled = self.evaluate_sides([a * b for a, b in zip(numbers, factors, strict=True)])
        return math.isclose(left * scaled[1], right * scaled[0])


def _list_solvers(problem: _Problem, evaluator: Evaluator) -> list[_Solver]:
    """Return each equation under each assignment, or under those that the nouns' initials give."""
    values, solvers = problem.values, []
    named = {it.symbol for it in values} | problem.instance.functions.keys()
    for equation in problem.equations:
        for order in map(iter, permutations(sorted(equation.symbols - named))):
            solvers.append(
                _Solver(equation, [it.symbol or next(order) for it in values], evaluator)
            )
    initials = {
        index: it.unit[:1].lower() if not find_unit(it.unit) else ""
        for index, it in enumerate(values)
        if index and not it.symbol
    }
    matching = [it for it in solvers if all(it.symbols[i].lower() == initials[i] for i in initials)]
    return matching or solvers


def _iterate_steps(
    problem: _Problem, result: float, margin: float, inputs: Sequence[float]
) -> Iterator[tuple[float, float, Sequence[float]]]:
    """Yield the arguments of `is_satisfied` after one operation that the card may leave unsaid.

    A bare number may be in percent or in degrees, and a rate gives either a change or a total.
    Unknown words may imply any step that keeps the dimension.
    """
    factors = [2, 0.5, -1] if problem.has_unknown_words else []
    bare_factors = [
        [0.01, math.pi / 180] * (isinstance(it.expression, nodes.Number) and not it.unit)
        for it in problem.values
    ]
    for factor in factors + bare_factors[0]:
        yield result * factor, margin * abs(factor), inputs
    has_rate = any(isinstance(it.expression, nodes.Percent) for it in problem.values[1:])
    for term in (1, *inputs) if factors or (has_rate and not problem.values[0].symbol) else ():
        yield from ((it, margin, inputs) for it in (result + term, result - term, term - result))
    for index, value in enumerate(problem.values[1:]):
        for factor in factors * (not value.symbol) + bare_factors[index + 1]:
            yield result, margin, [*inputs[:index], inputs[index] * factor, *inputs[index + 1 :]]


def _measure_margins(problem: _Problem, evaluator: Evaluator) -> tuple[float, float]:
    """Return how far rounding may have moved the result: as printed, and at most."""
    value = problem.values[0]
    number = convert_to_float(evaluator.evaluate_scalar(value.expression))
    gaps = []
    for integers in ("units", "significant"):
        bound = precision.increment_last_place(value.expression, integers)
        gaps.append(abs(evaluator.evaluate_scalar(bound) - number) if bound else 0)
    max_share = 0.25 if problem.is_approximate else 0.05 * bool(find_unit(value.unit))
    coarse_margin = min(gaps[1] / 2, abs(number) * max_share)
    return gaps[0] / 2, max(gaps[0], coarse_margin, abs(number) * problem.tolerance)


def _decide_problem(problem: _Problem, budget: Budget) -> Decision:
    """Decide under each meaning of notation such as `log`, and return the mildest decision."""
    functions = problem.instance.functions
    evaluator = Evaluator(
        functions, FLOAT_BACKEND, budget, is_real=True, excluded_methods=NON_NUMERICAL_METHODS
    )
    decision = _decide_assignments(problem, evaluator)
    counts = dict(evaluator.trace.ambiguities)
    for indexes in list(product(*map(range, counts.values())))[1:]:
        if isinstance(decision, Refuted):
            choices = dict(zip(counts, indexes, strict=True))
            alternative = _decide_assignments(problem, replace(evaluator, choices=choices))
            decision = decision if isinstance(alternative, Refuted) else alternative
    return decision


def _decide_assignments(problem: _Problem, evaluator: Evaluator) -> Decision:
    values, solvers = problem.values, _list_solvers(problem, evaluator)
    amounts = [_read_amount(it, evaluator, is_si=True) for it in values]
    has_units = all(it.unit or it.conversions[1:] for it in amounts) and any(
        it.unit and not _list_stems(value.unit) <= _list_stems(problem.instance.rule_words)
        for it, value in zip(amounts, values, strict=True)
    )
    homogeneous = [it for it in solvers if has_units and it.is_homogeneous(amounts)]
    if has_units and not homogeneous and not all(it.symbol for it in values):
        return Unknown(Reason.AMBIGUOUS, _UNIT_REASON)
    if not homogeneous:
        amounts = [_read_amount(it, evaluator, is_si=False) for it in values]
    solvers = homogeneous or solvers
    printed_margin, margin = _measure_margins(problem, evaluator)
    reason, expected = _EXTRA_STEP_REASON * (problem.has_unknown_words and not homogeneous), []
    interpretations = list(
        islice(product(*(it.conversions for it in amounts)), _MAX_TRIAL_COUNT + 1)
    )
    if len(solvers) * len(interpretations) > _MAX_TRIAL_COUNT:
        return Unknown(Reason.AMBIGUOUS, _ASSIGNMENT_REASON)
    for solver, conversions in product(solvers, interpretations):
        pairs = list(zip(amounts, conversions, strict=True))
        result, *inputs = (it.number * factor + offset for it, (factor, offset) in pairs)
        scale, head = conversions[0][0], solver.equation.head
        is_head = solver.symbols[0] == head
        if solver.is_satisfied(result, margin * scale, inputs):
            is_rounded = solver.is_satisfied(result, 1.001 * printed_margin * scale, inputs)
            rate_readings = {it for amount, it in pairs[1:] if (100, 0) in amount.conversions}
            if is_rounded and len(rate_readings) < 2 and (is_head or not solvers[1:]):
                return Verified("the card's own formula")
            reason = _ASSIGNMENT_REASON if is_rounded else _ROUNDING_REASON
        is_default = all(it.conversions[0] == conversion for it, conversion in pairs)
        if is_default and (is_head or homogeneous or not head or not solvers[1:]) and not reason:
            step_margin = (margin if problem.is_approximate else 2 * printed_margin) * scale
            steps = _iterate_steps(problem, result, step_margin, inputs)
            if any(solver.is_satisfied(*it) for it in steps):
                reason = _EXTRA_STEP_REASON
            elif not math.isnan(right := solver.evaluate_sides([result, *inputs])[1]):
                expected.append(f"{right / scale:.6g}" * is_head)
    if reason:
        return Unknown(Reason.AMBIGUOUS, reason)
    if not expected:
        raise DomainError("the formula is not defined for the example's values")
    is_unique = len(set(expected)) == 1 and expected[0]
    return Refuted(counterexample=f"the formula gives {expected[0]}" if is_unique else "")
