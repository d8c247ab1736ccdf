"""The named distributions that a question mentions, and the conventions for their parameters."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flashgen.algebra import expression as nodes
from flashgen.algebra.distributions import FAMILIES
from flashgen.algebra.expression import Expression, Expressions
from flashgen.analysis.lexicon import compile_pattern
from flashgen.checker.toolkit.probability.statistics import parse_optional
from flashgen.checker.toolkit.probability.text import QuestionText

# The family, its names in words, and its abbreviations before an argument list.
_NAMES = (
    ("negative binomial", "negative.binomial", "NB|NegBin(?:om)?"),
    ("hypergeometric", "h[iy]perg[eé]om[eé]tri\\w+", "Hyp(?:er)?(?:geom)?|HG(?:eom)?"),
    ("discrete uniform", "discrete uniform", "DU(?:nif)?"),
    ("lognormal", "log-?normal", "LogN"),
    ("bernoulli", "bernoulli(?! trials)|伯努利", "Bern?"),
    ("binomial", r"binomial\w*|二项", "B|Bin(?:om)?"),
    ("poisson", r"poisson\w*|泊松", "Poi?s?"),
    ("geometric", r"g[eé]om[eé]tri(?:c|que|sch\w*|ca|cally(?= dist))|几何分布", "Geom?"),
    ("uniform", r"uniform\w*|gleichverteil\w+|均匀", "U|Unif"),
    ("exponential", r"exponen[tc]i[ae]l\w*|exp(?=,| with| dist)|指数分布", "Expo?n?"),
    ("normal", r"normal(?:ly|e|s|vert\w+)?|gaussians?|正态", "N|Norm"),
    ("gamma", "gamma|erlang", "Ga"),
    ("beta", "beta", "Be"),
    ("chi-squared", r"chi.squared?|χ\^2", r"χ\^2"),
    ("t", r"student's t|t.distribut\w+", "(?<=~ )t"),
    ("F", r"f.distribut\w+", "(?<=~ )F"),
)
_ARGUMENTS = r" ?[(\[]((?:[^()\[\]]|\([^()]*\))+)[)\]]"
_VARIABLE = (
    r"(?:((?:[A-Z](?:_\w)?(?:, ?| and ))*[A-Z](?:_\w)?) ?(?:~|is|be|are|follows|has) ?(?:an? "
    r"|i\.?i\.?d\.? |independent,? (?:and )?(?:each )?)?)?"
)
_KEYWORD = r"\A\s*(?:([^=]+)=|(rate|mean|scale|shape|variance|sd) )"


class Parameterization(NamedTuple):
    family: str
    arguments: Expressions


class Declaration(NamedTuple):
    """`variants` has one entry for each convention that the question leaves open."""

    name: str
    variants: Sequence[Parameterization]


def find_family(question: QuestionText) -> str:
    """Return the only family that the question names in words, or ""."""
    words, found = question.all_words, []
    for family, names, _ in _NAMES:
        words, count = re.subn(rf"(?<![a-z])(?:{names})(?![a-z])", "", words)
        found += [family] * bool(count)
    if found == ["uniform"] and question.has(r"discrete|integers|\{"):
        return "discrete uniform"
    return found[0] if len(found) == 1 else ""


def take_declarations(question: QuestionText) -> list[Declaration]:
    """Read each `X ~ Bin(10, 0.3)`. A distribution without a variable has the name ""."""
    declarations = []
    original = text = question.text
    openers = [it.start() for it in re.finditer(r"[(\[]", text)]
    for family, names, abbreviations in _NAMES:
        name = rf"(?<![A-Za-z])(?:(?i:{names})|{abbreviations})"
        if not any(
            compile_pattern(rf"{name} ?\Z").search(original, end - 25, end) for end in openers
        ):
            continue
        for match in re.finditer(f"{_VARIABLE}{name}{_ARGUMENTS}", text):
            items = re.split("[,;]", match[2])
            keywords = [(re.match(_KEYWORD, it) or [""])[0].strip(" =").lower() for it in items]
            arguments = [parse_optional(re.sub(_KEYWORD, "", it)) for it in items]
            parsed = tuple(filter(None, arguments))
            is_complete = len(parsed) == len(arguments) == len(FAMILIES[family].parameters)
            if is_complete and not re.search(
                "[a-z]{3}", re.sub(r"\w+ ?=|rate|mean|scale|shape|variance", "", match[2])
            ):
                variants = list(iterate_parameterizations(question, family, parsed, keywords[-1]))
                variables = re.findall(r"[A-Z](?:_\w)?", match[1] or "") or [""]
                declarations += [Declaration(name, variants) for name in variables]
                question.discard(match[0])
                text = text.replace(match[0], "")
    return declarations


def iterate_parameterizations(
    question: QuestionText, family: str, arguments: Expressions, keyword: str = ""
) -> Iterator[Parameterization]:
    """`keyword` is the name that the question gives the last argument."""
    *others, last = arguments
    letter = keyword or (last.name if isinstance(last, nodes.Symbol) else "")
    if family in ("normal", "lognormal"):
        for deviation in _iterate_deviations(question, others[0], last, letter):
            yield Parameterization(family, (*others, deviation))
    elif family in ("exponential", "gamma"):
        is_rate = letter in ("λ", "rate") or question.has("rate")
        is_scale = letter in ("mean", "scale") or question.has(
            r"scale|(?:with|has) mean|mean [θβμ]"
        )
        is_scale = is_scale and keyword not in ("λ", "rate")
        if not is_scale or (is_rate and not keyword and question.has("rate")):
            yield Parameterization(family, arguments)
        if is_scale or not is_rate:
            yield Parameterization(family, (*others, nodes.Quotient(nodes.ONE, last)))
    elif family in ("geometric", "negative binomial"):
        counts_failures = question.has(r"failures|0, ?1, ?2|from 0|at 0|≥ ?0")
        counts_trials = question.has(r"trials|(?<!0, )(?<!0,)1, ?2|from 1|at 1|≥ ?1(?!\d*\))")
        if counts_trials or not counts_failures:
            yield Parameterization(family, arguments)
        if counts_failures or not counts_trials:
            yield Parameterization(f"{family} failures", arguments)
    elif family == "hypergeometric":
        first, second, third = arguments
        for order in ((first, second, third), (third, first, second), (second, first, third)):
            yield Parameterization(family, order)
        yield Parameterization(family, (nodes.Sum((first, second)), first, third))
    else:
        is_discrete = family == "uniform" and question.has("discrete|integers")
        yield Parameterization("discrete uniform" if is_discrete else family, arguments)


def _iterate_deviations(
    question: QuestionText, mean: Expression, spread: Expression, letter: str
) -> Iterator[Expression]:
    """The second argument of `N(μ, ·)` is the variance, or in some textbooks the deviation."""
    if isinstance(spread, nodes.Power) and spread.exponent == nodes.Number("2"):
        yield spread.base
        return
    role = r"(?:second|2nd)[a-z =]*|(?:with|where) (?:the )?|[(,] ?"
    is_deviation = letter in ("σ", "sd", "sigma") or question.has(
        rf"(?:{role})(?:standard d|sd|σ\))"
    )
    is_variance = letter in ("σ^2", "variance") or question.has(
        rf"(?:{role})(?:variance|σ\^2)|is the variance[).]"
    )
    if isinstance(mean, nodes.Number) and isinstance(spread, nodes.Number) and not is_deviation:
        is_variance |= 10 <= float(mean.digits) < float(spread.digits)
    if is_variance or not is_deviation:
        yield nodes.Call("sqrt", (spread,))
    if is_deviation or not is_variance:
        yield spread
