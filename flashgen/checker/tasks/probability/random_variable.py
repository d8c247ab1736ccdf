"""Probabilities, moments and quantiles of random variables whose distributions are given."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.expression import Expression, Statistic
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.probability._approximations import APPROXIMATION
from flashgen.checker.tasks.probability._problem import Problem
from flashgen.checker.toolkit.probability.goals import (
    TABLE_TOLERANCE,
    Goal,
    make_goal_claims,
    make_interval_claims,
)
from flashgen.checker.toolkit.probability.statistics import (
    iterate_working_goals,
    list_moment_goals,
    make_statistic,
    make_symbol_goal,
    take_comparison,
    take_subject,
)
from flashgen.checker.toolkit.probability.text import QuestionText, parse_number
from flashgen.checker.toolkit.probability.vocabulary import (
    ARRIVAL_RATE,
    DEVIATION,
    MEAN,
    MEDIAN,
    SHARE,
)

_EMPIRICAL_SHARES = ((1, Fraction("0.68")), (2, Fraction("0.95")), (3, Fraction("0.997")))
# The relative error of a probability that is read from a table at a z-score with two decimals.
_Z_TABLE_TOLERANCE = 0.015
_OTHER_GOAL = (
    r"bound|markov|chebyshev|likelihood|posterior|prior|estimat|entropy|mgf|generating|hypothes"
    r"|confidence|z-?score|standardi[sz]|test stat|cdf of|(?:pdf|density) of [yzw]|divergence"
)
_UNIT = (
    r"(?<=\d) ?([kmc]?[gml]|lbs?|oz|ft|feet|inch|min|hour|sec|day|week|month|year)(?:utes?"
    r"|onds?|es|s)?\b"
)
_OTHER_EVENT = (
    r"\b(?:given|if|both|all|each|every|sum|total|average(?! of ¦| ¦)|mean of|not|or|neither"
    r"|until|first"
    r"|next|already|another|further|additional|largest|smallest|biggest|max\w*|min(?:imum)?"
    r"|outside|differ\w*|deviat\w+|(?:the|its) mean|failures|two|three|four|five|twice"
    r"|wait(?!ing times)\w*|how many|number of)\b"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = Problem(model)
    question, formula, givens = problem.question, problem.formula, problem.givens
    if not problem.builders or question.has(_OTHER_GOAL):
        return
    if question.has("normal|n\\(|empirical") and (ends := _read_central_interval(problem)):
        yield from make_interval_claims(model, ends, question.find_ambiguity())
        return
    tolerance = (
        _Z_TABLE_TOLERANCE if question.has(APPROXIMATION) else TABLE_TOLERANCE * problem.is_normal
    )
    goals = _list_quantile_goals(problem, givens) or _list_mode_goals(problem)
    if givens and not goals:
        return
    goals += [
        make_symbol_goal(it, problem.compute, tolerance * (it.operator == "P"))
        for it in problem.asked
    ]
    goals = goals or _list_goals_in_words(problem, tolerance)
    if formula and formula.constant:
        is_asked = not goals or question.has(
            rf"(?:find|determine|value of|constant) {formula.constant.lower()}\b"
        )
        constant = Goal(
            formula.constant,
            lambda it: [formula.find_constant(it)],
            "",
            formula.constant.lower(),
            is_asked=is_asked,
        )
        goals.insert(0, constant)
    if goals:
        goals += iterate_working_goals(model, goals, problem.compute, tolerance)
        yield from make_goal_claims(model, goals, question.find_ambiguity())


def _read_central_interval(problem: Problem) -> Goal | None:
    question = problem.question
    if not question.has(
        "middle|central #|between (?:which|what)|(?:what|which) (?:interval|range)"
    ):
        return None
    if not (shares := question.take("#(?<=%)")):
        return None

    def compute(budget: Budget) -> Iterator[float]:
        tail = (1 - float(shares[0])) / 2
        # By the empirical rule, these shares stand for whole z-scores.
        tails = [
            tail,
            *(math.erfc(z / math.sqrt(2)) / 2 for z, it in _EMPIRICAL_SHARES if it == shares[0]),
        ]
        for (variable,) in map(dict.values, problem.iterate_variables(budget)):
            yield from (variable.list_quantiles(p)[0] for it in tails for p in (it, 1 - it))

    return Goal("interval", compute, tolerance=TABLE_TOLERANCE)


def _list_quantile_goals(
    problem: Problem, givens: Sequence[tuple[Statistic, Scalar]]
) -> list[Goal]:
    question, name, probabilities = problem.question, "quantile", []
    if len(problem.builders) > 1 or problem.definitions:
        return []
    match givens:
        case [
            (
                Statistic(
                    operands=(
                        nodes.Relation(
                            operands=(nodes.Symbol() as left, nodes.Symbol()), operators=(sign,)
                        ),
                    ),
                    condition=None,
                ),
                value,
            )
        ] if sign in "<≤>≥":
            probabilities = [
                value if (sign in "<≤") == (left.name in problem.builders) else 1 - value
            ]
        case [] if match := question.take_match(r"(\d+(?:\.\d+)?)(?:st|nd|rd|th) percentile"):
            probabilities = [parse_number(match[1]) / 100]
        case [] if match := question.take_match(r"(?:(top|highest|upper)|bottom|lowest) #(?<=%)"):
            probabilities = [1 - parse_number(match[2]) if match[1] else parse_number(match[2])]
        case [] if question.find(rf"(?:{MEDIAN})\b") and not question.find(
            rf"(?:{MEAN})\b|{SHARE}"
        ):
            name, probabilities = "median", [0.5]
    compute = partial(problem.list_quantiles, list(map(float, probabilities)))
    return [Goal(name, compute, MEDIAN * (name == "median"))] * len(probabilities)


def _list_mode_goals(problem: Problem) -> list[Goal]:
    question = problem.question
    is_asked = question.find(r"(?:mode|most (?:likely|probable) (?:value|number))\b")
    if not is_asked or question.find(rf"(?:{MEAN}|{MEDIAN})\b|{SHARE}") or problem.definitions:
        return []

    def compute(budget: Budget) -> Iterator[float]:
        for variables in problem.iterate_variables(budget):
            yield from next(iter(variables.values())).list_modes()

    return [Goal("mode", compute, "mode")] * (len(problem.builders) == 1)


def _list_goals_in_words(problem: Problem, tolerance: float) -> list[Goal]:
    question = problem.question
    default = [*problem.builders, *problem.definitions][-1]
    if not question.find(SHARE):
        subject = take_subject(question, default)
        is_clear = (
            len(problem.builders) == 1 or problem.definitions or subject != nodes.Symbol(default)
        )
        if not is_clear or question.find(
            r"sum|total|max|min(?!ute)|[a-z]+est\b|given|sample|area|(?<!chi.)square|wait|until"
            r"|between|cost|net|games"
            r"|times|plays"
        ):
            return []
        return list_moment_goals(question, [subject], problem.compute)
    variable = nodes.Symbol(default)
    event = _take_deviation_event(question, variable) or _take_event(question, variable)
    if (
        len({it.removesuffix("s") for it in re.findall(_UNIT, question.all_words)}) > 1
        and problem.is_normal
    ):
        return []
    if question.has(r"uniform|exponential") and not question.has("bus(?:es)? .*every|already"):
        question.take_match(r"wait\w* (?=¦)")
    if not event or len(problem.builders) > 1 or question.find(_OTHER_EVENT):
        return []
    compute = partial(problem.compute, make_statistic("P", event))
    return [Goal("probability", compute, tolerance=tolerance)]


def _take_event(question: QuestionText, variable: Expression) -> Expression | None:
    if question.has("exponential") and (numbers := question.take(
        r"(?:lasted|waited|survived|old is)(?: for)? #[^¦]*?(?:another|an additional|a further) #"
    )):  # fmt: skip
        if question.has(
            r"(?:lasts?|survives?|at least|more than) (?:at least )?(?:another|an add|a fur)"
        ):
            return nodes.make_relation(variable, ">", nodes.Constant(numbers[1]))
        return None
    question.take_match(r"\Aif\b")
    if event := take_comparison(question, variable):
        return event
    if question.has(rf"poisson|{ARRIVAL_RATE}") and question.take_match(r"(?:no|none|zero)\b"):
        return nodes.make_relation(variable, "=", nodes.ZERO)
    if question.has("exponential") and (numbers := question.take("within #")):
        return nodes.make_relation(variable, "<", nodes.Constant(numbers[0]))
    return None


def _take_deviation_event(question: QuestionText, variable: Expression) -> Expression | None:
    """Read "within two standard deviations of the mean" and "above μ + 2σ"."""
    unit = rf"(?:{DEVIATION}|σ|sigma)s?"
    bound = rf"μ ?([-+]) ?(\d+(?:\.\d+)?)? ?{unit}"
    if (
        question.has("normal|empirical")
        and not question.has(rf"(?:{MEAN}|μ)@#|n\(")
        and (ends := question.take_match(f"between {bound} and {bound}"))
    ):
        low, high = (nodes.Constant(Fraction(ends[n] + (ends[n + 1] or "1"))) for n in (1, 3))
        return nodes.Relation((low, variable, high), ("<", "<"))
    match = question.take_match(
        rf"(within|more than|beyond|outside|above|below) (?:μ ?([-+±]) ?|± ?)?#? ?{unit}"
        r"(?: (above|below|of|from|away from)(?: the| its)? (?:mean|μ))?"
    )
    if not match:
        return None
    distance = nodes.Constant(parse_number(match[3] or "1"))
    if not question.has("normal|empirical|68") or question.has(rf"(?:{MEAN}|μ)@#|n\("):
        return None  # `variable` is not standard normal
    score = variable
    if match[1] in ("above", "below"):
        end = nodes.Negation(distance) if match[2] == "-" else distance
        return (
            nodes.make_relation(score, ">" if match[1] == "above" else "<", end)
            if match[2]
            else None
        )
    is_one_sided = match[4] in ("above", "below")
    if is_one_sided and match[1] == "within":
        return None
    score = score if is_one_sided else nodes.Call("abs", (score,))
    return nodes.make_relation(score, "<" if match[1] == "within" else ">", distance)


TASK = Task(
    "random-variable",
    "A probability, moment or quantile of a named distribution, a density or a table.",
    {
        "en": r"\\?pr?|\\sim|e|var|sd|mean|median|variance|deviations?|expect\w+|probability"
        r"|chance|density"
        r"|mode|most likely|ex|cdf|pdf|pmf|normal\w*|percentile|empirical|between",
        "de": r"wahrscheinlich\w*|erwartungswert|varianz|dichte",
        "fr": "probabilité|espérance|densité",
        "es": "probabilidad|esperanza|varianza|densidad",
        "zh": "概率|期望|方差|密度",
    },
    generate_claims,
    [
        Example(
            r"$X\sim\mathrm{Bin}(4, 0.5)$. Find $P(X\ge1)$.",
            ["15/16", "$P(X=0)=1/16$, so 0.9375."],
            ["11/16", "$P(X=0)=1/8$, so 0.9375."],
        ),
        Example("X ~ Bin(20, 0.3). Expected number of failures?", not_refuted=["14"]),
        Example("X ~ Geom(0.25). E[X]?", ["4", "3"], ["0.25"]),
        Example(r"$X\sim N(10, 2^2)$. Find $P(9<X<13)$.", ["0.6247"], ["0.3721"]),
        Example(
            "Heights are normal with mean 170 and SD 10. The 90th percentile?", ["182.8"], ["186.4"]
        ),
        Example("What share of a normal population is within 2 SD of the mean?", ["95%"], ["68%"]),
        Example(
            "Poisson, 4 per hour. Probability of exactly 1 in 30 minutes?",
            ["$2e^{-2}$"],
            ["$4e^{-4}$"],
        ),
        Example(
            "The density is $f(x)=kx$ for $0<x<4$. Find $k$ and $E[X]$.",
            ["$k=1/8$, $E[X]=8/3$"],
            ["$k=1/8$, $E[X]=2$"],
        ),
        Example("$f(x)=12x^2(1-x)$ on $[0,1]$. Find the mode.", ["2/3"], ["0.75"]),
        Example("The cdf is $F(x)=x^2$ on $[0,1]$. Find the median.", ["0.707"], ["0.25"]),
        Example("Expected maximum of $n$ independent $U(0,1)$", ["$n/(n+1)$"], ["$1/(n+1)$"]),
        Example("X, Y are independent U(0, 1). Find P(X + Y < 1/2).", ["1/8"], ["1/4"]),
        Example("$P(X=k)=k/6$ for $k=1,2,3$. Find the variance.", ["5/9"], ["6"]),
        Example(
            "X takes the values 0, 2, 5 with probabilities 0.5, 0.3, 0.2. E[X]?", ["1.6"], ["2.33"]
        ),
        Example(
            r"$X\sim N(1,2^2)$, $Y\sim N(0,1)$. Find $\operatorname{Var}(X+Y)$.", not_refuted=["7"]
        ),
    ],
)
