"""The random variables of a question: a distribution in words, a density, or a table."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import count, islice
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.distributions import DIGIT_COUNT, Distribution
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.random_variables import RandomVariable
from flashgen.analysis.model import NoteModel
from flashgen.checker.toolkit.probability.families import (
    Parameterization,
    find_family,
    iterate_parameterizations,
)
from flashgen.checker.toolkit.probability.goals import evaluate_real, format_head
from flashgen.checker.toolkit.probability.statistics import parse_optional
from flashgen.checker.toolkit.probability.text import (
    QuestionText,
    list_numbers,
    parse_number,
)
from flashgen.checker.toolkit.probability.vocabulary import (
    ARRIVAL_RATE,
    DEVIATION,
    MEAN,
    PROBABILITY,
    SHARE,
    VARIANCE,
)

Builder: TypeAlias = Callable[[Budget], RandomVariable]

_SECONDS = {"sec": 1, "min": 60, "h": 3600, "day": 86400, "week": 604800}
_MONTHS = {"month": 1, "year": 12}
_TIME_UNIT = r"(sec|min|h(?=ours?|rs?\b|\b)|day|week|month|year)[a-z]*"
_END = r"(-?∞|-?[\d.]*π?(?:/\d+)?|e)"
_MAX_VALUE_COUNT = 5_001
_RELATIVE_STEP = Fraction(1, 10**6)
_SUCCESS = r"(?:p|probability(?: of [a-z ]{3,25}?)?|success(?: probability| rate)?)@#"


def build_named(variant: Parameterization, budget: Budget) -> RandomVariable:
    arguments = list(map(Evaluator(budget=budget).evaluate_scalar, variant.arguments))
    if any(it.imag for it in arguments):
        raise DomainError("a parameter is not real")
    return RandomVariable.from_distribution(Distribution(variant.family, arguments, budget))


def take_distribution_in_words(question: QuestionText) -> list[Parameterization]:
    """Read "normal with mean 5 and SD 2", or "Poisson, 3 per hour, in 20 minutes"."""
    family, keyword = find_family(question), ""
    if (not family and question.has(r"empirical rule|68.95|z ?[<>≤≥]|central limit|clt")) or (
        not family and question.has(PROBABILITY) and question.has(r"x̄|sample mean")
    ):
        family = "normal"
    elif not family and question.has(ARRIVAL_RATE) and question.has(r"exactly|no\b|at least one"):
        family = "poisson"
    elif not family and question.has(r"number of successes in # (?:independent )?trials"):
        family = "binomial"
    values: list[Fraction] = []
    if family == "normal":
        values = question.take(rf"(?:{MEAN}|μ)(?: [a-z]+)??@#")
        deviation = question.take(rf"(?:{DEVIATION}|σ)@#")
        values += deviation or question.take(rf"(?:{VARIANCE}|σ\^2)@#")
        keyword = "σ" if deviation or not values else "variance"
        if not values and question.has(rf"standard normal|{SHARE}"):
            values = [Fraction(0), Fraction(1)]
    elif family == "binomial":
        values = question.take("n@#|# (?:independent )?trials") + question.take(_SUCCESS)
    elif family in ("bernoulli", "geometric"):
        values = question.take(f"{_SUCCESS}|parameter@#")
    elif family == "poisson":
        values = _take_poisson_mean(question)
    elif family == "exponential":
        values = question.take(rf"(?:{MEAN})(?: [a-z]+)??@#")
        keyword = "mean" if values else "rate"
        values = values or question.take("(?:rate|λ|parameter)@#")
        units = set(re.findall(rf"(?:\d|¦|per) ?{_TIME_UNIT}", question.words))
        values = values if len(units) < 2 else []
    elif family in ("uniform", "discrete uniform"):
        values = question.take(
            r"(?:on|over|in)(?: the interval)? [\[(]#, ?#[\])]|(?:between|from) # (?:and|to) #"
        )
        if not values and (length := question.take("time (?:in|within) the next #")):
            values = [Fraction(0), *length]
    elif family in ("chi-squared", "t"):
        values = question.take(r"# (?:degrees(?: of freedom)?|df)|(?:df|ν|k)@#")
    if len(values) != (2 if family in ("normal", "binomial") or "uniform" in family else 1):
        return []
    return list(
        iterate_parameterizations(question, family, tuple(map(nodes.Constant, values)), keyword)
    )


def take_listed_distributions(question: QuestionText) -> list[list[Parameterization]]:
    """Read "normal with means 1 and 2 and variances 4 and 9", or "Poisson with means 2 and 5"."""
    family = find_family(question)
    labels = {"mean": "means", "rate": "rates|parameters", "σ": rf"(?:{DEVIATION})s?"}
    if family not in ("normal", "poisson", "exponential"):
        return []
    lists = {
        keyword: numbers
        for keyword, label in (*labels.items(), ("variance", "variances"))
        if (numbers := question.take(rf"(?:{label})(?<=s)@#*"))
    }
    if len(lists) != 1 + (family == "normal") or len(set(map(len, lists.values()))) > 1:
        return []
    return [
        list(
            iterate_parameterizations(
                question, family, tuple(map(nodes.Constant, row)), [*lists][-1]
            )
        )
        for row in zip(*lists.values(), strict=True)
    ]


def _take_poisson_mean(question: QuestionText) -> list[Fraction]:
    rate = question.take_match(rf"#(?: [a-z]+){{0,2}}? ?(?:per|an?|/|each|every) ?{_TIME_UNIT}")
    if not rate:
        return question.take(rf"(?:{MEAN}|rate|λ|parameter)@#")
    question.take_match(rf"(?:{MEAN}|rate)@¦")
    period = question.take_match(
        rf"(?:in|during|over|within)(?: an?| the next| the)?(?: given| particular)?(?: #"
        rf"| (half) an?)?[- ]{_TIME_UNIT}"
    )
    if not period:
        return [] if question.find(rf"{_TIME_UNIT}\b") else [parse_number(rate[1])]
    length = parse_number(period[1]) if period[1] else Fraction(1, 2 if period[2] else 1)
    return [
        parse_number(rate[1]) * length * scale[period[3]] / scale[rate[2]]
        for scale in (_SECONDS, _MONTHS)
        if {rate[2], period[3]} <= scale.keys()
    ]


def take_table(question: QuestionText) -> Builder | None:
    """Read values with their probabilities, from two rows or from "wins 5 with probability 0.1"."""
    pairs: list[tuple[Fraction, Fraction]] = []
    chance = r"(?:with (?:a )?prob(?:ability|\.)?|w\.?p\.?) #"
    amount = r"(?:(los[est]+|pay(?= )|costs?) )?#(?: (?!with)[a-z]+)?"
    while match := question.take_match(rf"{amount} {chance}"):
        pairs.append((parse_number(match[2]) * (-1 if match[1] else 1), parse_number(match[3])))
    if pairs and (
        match := question.take_match(rf"{amount},? otherwise|otherwise,? (?:\w+ )??{amount}")
    ):
        value = parse_number(match[2] or match[4]) * (-1 if match[1] or match[3] else 1)
        pairs.append((value, Fraction(1) - sum(p for _, p in pairs)))
    while not question.has(chance) and (numbers := question.take(r"pr?\((?:x ?= ?)?#\) ?= ?#")):
        pairs.append((numbers[0], numbers[1]))
    if not pairs:
        question.words = re.sub(
            r"p\(x(?: ?= ?[xk])?\)|\|(?: ?:?-+:? ?\|)+",
            lambda m: "p" * (m[0][0] == "p"),
            question.words,
        )
        weights = question.take(r"(?:probabilit(?:y|ies)|p)@[|{(\[ ]*#*")
        values = question.take("#*") if weights else []
        pairs = list(zip(values, weights, strict=True)) if len(values) == len(weights) else []
    if not pairs and (
        match := question.take_match(r"#*\}?,? (?:with equal prob\w+|each equally likely)")
    ):
        values = list_numbers(match[1])
        pairs = [(it, Fraction(1, len(values))) for it in values]
    if not pairs or sum(p for _, p in pairs) != 1 or len(dict(pairs)) < len(pairs):
        return None
    table = dict(sorted(pairs))
    return lambda _: RandomVariable(
        lambda x: float(table[Fraction(x)]), list(map(float, table)), lambda: iter(table)
    )


class Formula(NamedTuple):
    """A density or a pmf in `variable`, which is proportional to `constant` if there is one."""

    body: Expression
    variable: str
    constant: str
    ends: Sequence[Expression]
    values: Sequence[Fraction] | None = None
    cdf: Expression | None = None

    def build_scaled(self, scale: float, budget: Budget) -> RandomVariable:
        evaluator = Evaluator(backend=get_precise_backend(DIGIT_COUNT), budget=budget)
        ends = [evaluate_real(it, evaluator) for it in self.ends]
        if self.values is None and all(map(math.isinf, ends)):
            ends.append(0)

        def density(x: float) -> float:
            value = evaluate_real(
                self.body, evaluator.bind({self.variable: x, self.constant: scale})
            )
            if value < -1e-12:
                raise DomainError("the density is negative")
            return value

        def iterate_values() -> Iterator[int | Fraction]:
            if math.isinf(max(ends)):
                return islice(count(int(min(ends))), _MAX_VALUE_COUNT)
            return (int(it) if it % 1 == 0 else it for it in sorted(self.values or ()))

        def compute_cdf(x: float) -> float:
            bound = evaluator.bind({self.variable: x, self.constant: scale})
            return 1 if math.isinf(x) or not self.cdf else evaluate_real(self.cdf, bound)

        values = None if self.values is None else iterate_values
        return RandomVariable(density, ends, values, cdf=compute_cdf if self.cdf else None)

    def find_constant(self, budget: Budget) -> float:
        """Return the value of `constant` for which the total probability is 1."""
        at_one = self.build_scaled(1, budget).compute_total_mass()
        candidates = (1 / at_one, at_one) if self.constant and at_one else (1,)
        for scale in candidates:
            if math.isclose(self.build_scaled(scale, budget).compute_total_mass(), 1):
                return scale
        raise EvaluationError("the total probability is not 1")

    def build(self, budget: Budget) -> RandomVariable:
        return self.build_scaled(self.find_constant(budget), budget)


def _make_difference_quotient(cdf: Expression, variable: str) -> Expression:
    """Return the density of `cdf`. An exact derivative at each quadrature node costs too much."""
    point = nodes.Symbol(variable)
    step = nodes.Product((nodes.Constant(_RELATIVE_STEP), point))
    upper, lower = (
        substitute(cdf, {variable: nodes.Sum((point, it))}) for it in (step, nodes.Negation(step))
    )
    return nodes.Quotient(nodes.make_difference(upper, lower), nodes.Sum((step, step)))


def take_formula(model: NoteModel, question: QuestionText) -> Formula | None:
    """Read `f(x) = cx² on [0, 3]`, with cases or without, and `P(X = k) = k/6 for k = 1, 2, 3`."""
    for statement in model.question.statements:
        head = re.fullmatch(r"([fp])[a-z]?\((?:[a-z]=)?([a-z])\)", format_head(statement))
        is_bare = not statement.operators and re.search(
            r"(?:density|pdf) ?\Z", model.question.split_at(statement)[0]
        )
        if (head and statement.operators == ("=",)) or (
            is_bare and collect_names(statement.operands[0]) & {"x"}
        ):
            break
    else:
        return None
    body, variable = statement.operands[-1], head[2] if head else "x"
    if len(constants := collect_names(body) - {variable}) > 1:
        return None
    cdf = body if statement.text.startswith("F") else None
    if cdf:
        is_cdf = question.has(r"cdf|cumulative|distribution f|(?:find|what is) the (?:density|pdf)")
        if isinstance(body, nodes.Piecewise) or not is_cdf:
            return None
        body = _make_difference_quotient(body, variable)
    question.discard_statement(statement)
    question.take_match(r"(?:0|zero),? (?:otherwise|elsewhere)")
    make = partial(Formula, body, variable, min(constants, default=""), cdf=cdf)
    if isinstance(body, nodes.Piecewise):
        conditions = [it for it in body.operands[1::2] if isinstance(it, nodes.Relation)]
        ends = [x for it in conditions for x in it.operands if x != nodes.Symbol(variable)]
        if any("=" in it.operators or "∈" in it.operators for it in conditions) or not ends:
            return None
        padded = replace(body, operands=(*body.operands, nodes.ZERO, nodes.TRUE))
        is_bounded = any(len(it.operators) == 2 for it in conditions)
        return make(ends + [nodes.INFINITY] * (not is_bounded))._replace(body=padded)
    if match := question.take_match(rf"{variable} ?[=∈] ?\{{?#*(,? ?(?:…|\.\.\.)(?:,? ?#)?)?"):
        values = list_numbers(match[1])
        if match[2] and (values[1] - values[0] != 1 or parse_number(match[3] or "0") > 1000):
            return None
        if match[3]:
            values = list(map(Fraction, range(int(values[0]), int(parse_number(match[3])) + 1)))
        is_infinite = bool(match[2] and not match[3])
        return (
            make([*map(nodes.Constant, values), *[nodes.INFINITY] * is_infinite], values)
            if values
            else None
        )
    match = question.take_match(
        rf"{_END} ?[<≤] ?{variable} ?[<≤] ?{_END}|(?:on|over|∈|auf|sur|en)"
        rf"(?: the interval)? ?[\[(]{_END}, ?{_END}[\])]"
        rf"|{variable} ?[>≥] ?{_END}"
    )
    texts = [it.rstrip(".") for it in match.groups() if it] if match else []
    ends = list(filter(None, map(parse_optional, [*texts, "∞"][:2])))
    return make(ends) if len(ends) == 2 else None
