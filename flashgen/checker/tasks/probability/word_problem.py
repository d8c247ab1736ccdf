"""Standard word problems: diagnostic tests, repeated trials and tail bounds."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.random_variables import DistributionModel
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.probability._approximations import APPROXIMATION, iterate_approximations
from flashgen.checker.tasks.probability._variables import build_named
from flashgen.checker.toolkit.probability.families import Parameterization
from flashgen.checker.toolkit.probability.goals import (
    Goal,
    find_verdict,
    make_goal_claims,
    make_verdict_claim,
)
from flashgen.checker.toolkit.probability.statistics import make_statistic, take_comparison
from flashgen.checker.toolkit.probability.text import QuestionText, list_numbers
from flashgen.checker.toolkit.probability.vocabulary import (
    DEVIATION,
    INDEPENDENT,
    MEAN,
    PROBABILITY,
    VARIANCE,
)

_COMPLEMENT = r"not\b|n't|fail|miss|los[et]|work|succeed|不|未|没"
_CONDITION = r"(?:disease|condition|sick|ill|infected|cancer|carriers?|has it|have it)"
_ROLL_COUNT = (
    r"number of (?:rolls|throws|tosses) of an? (?:fair )?(?:(?:six|6).sided )?die (?:needed )?"
    r"(?:to (?:get|see)|until(?: (?:you|we) (?:get|see|roll))?) (?:the first|a) \w+"
    r"(?: appears| comes up)?\W*\Z"
)


def _make_goal(name: str, *values: Fraction | float) -> Goal:
    return Goal(name, lambda _: values)


def _take_rate(question: QuestionText, name: str) -> list[Fraction]:
    return question.take(rf"(?:{name})(?: rate)?@#(?! (?:sens|spec|false))|# (?:{name})")


def _read_diagnostic_test(question: QuestionText) -> Goal | None:
    both = question.take("# accura|accuracy@#|sensitivity and specificity(?: are| of)?(?: both)? #")
    sensitivity = (
        both
        or _take_rate(question, r"sensitiv\w+|true.positive|detects|catches")
        or [1 - it for it in _take_rate(question, "false.negative")]
    )
    false_rate = _take_rate(question, "false.positives?") or [
        1 - it for it in both or _take_rate(question, r"specific\w*")
    ]
    ratio = question.take("# in #")
    prior = (
        [ratio[0] / ratio[1]]
        if ratio and ratio[1]
        else question.take(
            r"(?:prevalence|base rate|affects|prior)@#|# (?:prevalence|base rate|of (?:the "
            r"|a )?(?:people|pop|\w+ ha(?:ve|s)))"
        )
    )
    if not (sensitivity and false_rate and prior) or question.has("twice|second|again|two|both t"):
        return None
    true_positive, false_positive = prior[0] * sensitivity[0], (1 - prior[0]) * false_rate[0]
    goal = (
        question.words[question.words.rfind("¦") :]
        if question.find(rf"(?:{PROBABILITY}|pv)[^¦]*\Z")
        else question.words
    )
    if re.search(r"npv|negative predictive", goal):
        return Goal(
            "probability",
            lambda _: [(1 - prior[0] - false_positive) / (1 - true_positive - false_positive)],
        )
    if re.search(r"negative|\bnot?\b|n't|healthy|free|false|odds|many|-\)", goal):
        return None
    if re.search(
        rf"ppv|positive predictive|(?:given|\||if|after|who)[^.]*(?:positive|\+)"
        rf"|positive[.,;:].*{_CONDITION}",
        goal,
    ):
        return Goal("probability", lambda _: [true_positive / (true_positive + false_positive)])
    return (
        None
        if re.search(_CONDITION, goal) or "positive" not in goal
        else _make_goal("probability", true_positive + false_positive)
    )


def _read_reliability(question: QuestionText) -> Goal | None:
    count = question.take(r"#(?= (?:independent |identical )*components)")
    values = list_numbers(question.words)
    is_parallel = question.has("parallel")
    if is_parallel == question.has("series") or question.has("fail|exponential|life|at least"):
        return None
    values = values * min(int(count[0]), 100) if count and len(values) == 1 else values
    if len(values) < 2 or not all(0 < it < 1 for it in values):
        return None
    question.words = ""
    return _make_goal(
        "reliability", 1 - math.prod(1 - it for it in values) if is_parallel else math.prod(values)
    )


def _read_two_events(question: QuestionText) -> Goal | None:
    """Read "60% study French, 30% German and 20% both", or two independent probabilities."""
    both = question.take(r"#(?: [a-z]+){0,3} both")
    shares = [it for found in question.take_all(r"#(?<=%)|(?<![\d.])(0?\.\d+)") for it in found]
    if len(shares) != 2 or question.has(r"given|only|but|of (?:those|these)|if an?\b|[|∩∪]|已知"):
        return None
    if not both and (not question.has(INDEPENDENT) or question.has(_COMPLEMENT)):
        return None
    # A verb that the data do not use may describe the complementary event.
    verb = question.find(
        r"(?:both|neither|least one|either)(?: of them| is| are| will)* ([a-z]{3})"
    )
    if not both and verb and verb[1] not in ("occ", "hap") and question.words.count(verb[1]) < 2:
        return None
    joint = both[0] if both else shares[0] * shares[1]
    union = sum(shares) - joint
    outcomes = {
        "neither": 1 - union,
        "exactly one|恰好?有一": union - joint,
        "at least one|either|union|至少有?一": union,
        "both|intersection|都": joint,
    }
    found = [value for phrase, value in outcomes.items() if question.find(phrase)]
    return _make_goal("probability", found[0]) if len(found) == 1 else None


def _read_birthdays(question: QuestionText) -> Goal | None:
    question.take_match(r"365|12(?= months)")
    counts = question.take(r"(?<!least )#(?= (?:people|students|persons))")
    is_shared = question.has("(?:two|2|some).*(?:share|same)|shared|match")
    if (
        not counts
        or counts[0] not in range(400)
        or is_shared == question.has("(?:all|pairwise) .*different|distinct")
    ):
        return None
    if question.has(r"your?\b|my|no\b|not|none|exactly|week|approx|bound"):
        return None
    count, day_count = int(counts[0]), 12 if question.has("month") else 365
    distinct = Fraction(math.perm(day_count, count), day_count**count)
    return _make_goal("probability", 1 - distinct if is_shared else distinct)


def _read_uniform_extreme(question: QuestionText) -> Goal | None:
    """Read the expected maximum or minimum of independent uniform variables."""
    ends = question.take(r"[(\[]#, ?#[)\]]")
    indexed = question.take_match(r"[a-z]1, ?(?:[a-z]\d, ?|…, ?)*[a-z](\d+)")
    counts = list_numbers(indexed[1]) if indexed else question.take("#(?= (?:indep|i\\.?i))")
    is_maximum = question.has(r"max|largest|biggest|larger")
    if not (ends and counts and question.has(INDEPENDENT) and question.has("expect|mean")):
        return None
    if is_maximum == question.has("min|smallest|smaller") or question.has(
        "second|varian|squar|given"
    ):
        return None
    rank = counts[0] if is_maximum else 1
    return Goal("mean", lambda _: [ends[0] + (ends[1] - ends[0]) * rank / (counts[0] + 1)])


def _read_odds(question: QuestionText) -> Goal | None:
    odds = question.take("#(?: to | ?: ?)#")
    is_against = question.has("against")
    if (
        not odds
        or not sum(odds)
        or is_against == question.has("in favou?r")
        or question.has(r"not\b|los")
    ):
        return None
    return (
        _make_goal("probability", odds[is_against] / sum(odds))
        if question.has(PROBABILITY)
        else None
    )


def _read_waiting_time(question: QuestionText) -> Goal | None:
    if not question.has("expected|average|mean") or question.has(
        "row|consecutive|fail|before|varian"
    ):
        return None
    if question.has(r"all (?:six|6) (?:faces|sides|numbers)") and question.has("die"):
        question.take_match("six|6")
        return _make_goal("mean", sum(Fraction(6, n) for n in range(1, 7)))
    if question.has(r"die\b") and question.take_match(
        r"(?:first|a) (?:six|6)(?:, (?:counting|including) [a-z ]+)?\W*\Z"
    ):
        return _make_goal("mean", 6)
    if question.has(_ROLL_COUNT) and question.take_match(
        r"(?:first|a) (?:[1-5]|one|two|three|four|five)\b"
    ):
        return _make_goal("mean", 6)
    is_inclusive = question.take_match(r"up to and including the first (?:six|6)")
    return _make_goal("mean", 6) if is_inclusive and question.has(r"die\b") else None


def _read_repeated_trials(question: QuestionText) -> Goal | None:
    """Read a count of independent trials, the probability of a success, and a number of them."""
    variable = nodes.Symbol("X")
    is_fair = question.has("fair (?:coin|tosses|flips)")
    event = take_comparison(question, variable)
    if not event and question.take_match(r"(?:no|none(?: of them)?(?: is| are)?)(?= [a-z]{4})"):
        event = nodes.make_relation(variable, "=", nodes.ZERO)
    numbers = sorted(list_numbers(question.words) + [Fraction(1, 2)] * is_fair)
    if (
        options := question.take(r"#(?= (?:options|choices|answers))")
        if question.has("guess")
        else []
    ):
        numbers = sorted([*list_numbers(question.words), 1 / max(options[0], Fraction(1))])
    if not event and len(numbers) == 2 and question.take_match("all #"):
        event = nodes.make_relation(variable, "=", nodes.Constant(numbers[1]))
    noun = re.search(r"(?:¦ )(?:of them |are |is |will |be )*([a-z]{4})", question.words)
    if not event or len(numbers) != 2 or not 0 < numbers[0] < 1 < numbers[1] or numbers[1] % 1:
        return None
    if question.find(r"(?:without|takes?|needs?|given|first|until|row|consecutive|mean|average"
    r"|normal\w* dis|poisson"
                     r"|rate of|per|not|both|or|each of|exponential|bound|dice|die"
                     r"|sample prop)\b"):  # fmt: skip
        return None
    if question.has(r"(?:miss|fail|los[et])\w* (?:all|exactly|at l|at m|more|fewer)"):
        return None
    if is_fair and not question.has(APPROXIMATION):
        return None
    # Unless the event names what the probability is of, it may count the failures.
    is_success = options or not noun or question.words.count(noun[1]) > 1 or noun[1] == "succ"
    probabilities = [numbers[0], 1 - numbers[0]][: 1 if is_success else 2]
    question.words = ""
    compute = partial(_compute_binomial, question, numbers[1], probabilities, event)
    return Goal("probability", compute, tolerance=0.015 * question.has(APPROXIMATION))


def _compute_binomial(
    question: QuestionText,
    count: Fraction,
    probabilities: Sequence[Fraction],
    event: Expression,
    budget: Budget,
) -> Iterator[float]:
    for probability in probabilities:
        arguments = tuple(map(nodes.make_fraction, (count, probability)))
        exact = build_named(Parameterization("binomial", arguments), budget)
        assert exact.distribution
        for variable in (exact, *iterate_approximations(question, exact.distribution, budget)):
            model = DistributionModel({"X": variable})
            yield model.evaluate_statistic(make_statistic("P", event), Evaluator(budget=budget))


def _read_tail_bound(question: QuestionText) -> tuple[Goal, bool] | None:
    """Return the bound of Markov or Chebyshev, and whether it is an upper bound."""
    mean = question.take(rf"(?:{MEAN}|μ|e[\[(]x[\])])@#")
    variance = question.take(rf"(?:{VARIANCE}|σ\^2|var\(x\))@#") or [
        it**2 for it in question.take(rf"(?:{DEVIATION}|σ)@#")
    ]
    if not question.has("chebyshev|tschebysch"):
        question.take_match(r"x ?≥ ?0(?![.\d])")
        threshold = question.take(r"(?:x ?[≥>]|at least|exceeds?|more than) ?#")
        return (
            (Goal("bound", lambda _: [mean[0] / threshold[0]]), True)
            if mean and threshold
            else None
        )
    if question.has("markov|one.sided|cantelli|sample"):
        return None
    if match := question.find(rf"(within|more than|at least|beyond) # (?:{DEVIATION}|σ)|k@#"):
        is_upper = match[1] not in ("within", None)
        distance, variance = (
            question.take(re.escape(match[0]).replace(re.escape(match[2] or match[3]), "#")),
            [Fraction(1)],
        )
    elif match := question.find(r"\|x ?- ?(?:μ|[\d.]+)\| ?([<>≤≥]) ?#( ?σ)?"):
        is_upper, variance = match[1] in ">≥", [Fraction(1)] if match[3] else variance
        distance = question.take(r"\|x ?- ?(?:μ|[\d.]+)\| ?[<>≤≥] ?#")
    else:
        ends = question.take(r"# ?[<≤] ?x ?[<≤] ?#|between # and #")
        is_upper = False
        distance = [ends[1] - mean[0]] if ends and mean and sum(ends) == 2 * mean[0] else []
    if not (distance and variance) or question.has("outside"):
        return None
    return Goal("bound", lambda _: [abs(variance[0] / distance[0] ** 2 - (not is_upper))]), is_upper


_READERS = (
    (r"sensitiv|specific|false.positive|accura", _read_diagnostic_test),
    (r"parallel|series", _read_reliability),
    (r"odds", _read_odds),
    (rf"both|{INDEPENDENT}", _read_two_events),
    (r"uniform", _read_uniform_extreme),
    (r"birth ?(?:day|month)", _read_birthdays),
    (r"until|to get|to see|up to and", _read_waiting_time),
    (PROBABILITY, _read_repeated_trials),
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    if question.has("markov(?! chain)|chebyshev|tschebysch"):
        if bound := _read_tail_bound(question):
            goal, is_upper = bound
            yield from make_goal_claims(model, [goal], ambiguity := question.find_ambiguity())
            verdict = find_verdict(model, r"at most", r"at least")
            if verdict and re.match(
                r"\W*(?:it's |it is )?\W*at (?:most|least)", model.answer.words
            ):
                evidence = f"the inequality gives {'an upper' if is_upper else 'a lower'} bound"
                yield make_verdict_claim(
                    verdict[1], verdict[0], lambda _: (is_upper, evidence), ambiguity
                )
        return
    for phrase, read_goal in _READERS:
        question = QuestionText(model.note.question)
        if question.has(phrase) and (found := read_goal(question)):
            yield from make_goal_claims(model, [found], question.find_ambiguity())
            return


TASK = Task(
    "probability-problem",
    "Bayes' rule for a diagnostic test, binomial trials, reliability, odds, or a tail bound.",
    {
        "en": r"probabilit(?:y|ies)|chances?|likely|\\?pr?(?=\()|ppv|npv|predictive|reliability"
        r"|markov|chebyshev|expect\w+|average",
        "de": r"tschebysch\w+",
        "zh": "概率",
    },
    generate_claims,
    [
        Example("Prevalence 2%, sensitivity 80%, specificity 90%. PPV?", ["14%"], ["80%"]),
        Example(
            "Each shot hits with probability 0.6. Chance of exactly 2 hits in 3 shots?",
            ["0.432"],
            ["0.144"],
        ),
        Example(
            "Two independent alarms ring with probabilities 0.9 and 0.6. P(exactly one rings)?",
            ["0.42"],
            ["0.36"],
        ),
        Example("Probability that 3 people all have different birth months", ["55/72"], ["17/72"]),
        Example("Expected minimum of 4 independent uniform variables on [0, 10]", ["2"], ["2.5"]),
        Example(
            "Two independent stocks rise with probabilities 0.6 and 0.5. Chance that both fall?",
            not_refuted=["0.2"],
        ),
        Example("Reliability of 3 components in series, each 0.9", ["0.729"], ["0.999"]),
        Example(
            "Chebyshev: what share is within 3 standard deviations?",
            ["At least 8/9"],
            ["At least 1/9", "At most 8/9"],
        ),
    ],
)
