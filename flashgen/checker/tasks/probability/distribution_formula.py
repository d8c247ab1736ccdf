"""The density, cdf, moments and generating functions of a named distribution, in symbols."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice, permutations

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide_equality
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.distributions import FAMILIES, parse_template
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError, Reason
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import Result, find_result, list_results
from flashgen.checker.claim import Claim
from flashgen.checker.report import format_quote
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.families import (
    Parameterization,
    find_family,
    iterate_parameterizations,
    take_declarations,
)
from flashgen.checker.toolkit.probability.goals import Goal, find_labeled, make_result_claim
from flashgen.checker.toolkit.probability.statistics import parse_optional
from flashgen.checker.toolkit.probability.text import QuestionText, has_only_words
from flashgen.checker.toolkit.probability.vocabulary import (
    DEVIATION,
    EXPECTATION,
    FAMILY_WORDS,
    MEDIAN,
    MODE,
    NEUTRAL,
    VARIANCE,
)

# The key of the formula, its name in words, and its symbol without spaces.
_PROPERTIES = (
    ("mgf", r"mgf|m\.g\.f|moment.generating|momenterzeugende", r"mx?\([a-z]\)"),
    ("pgf", r"pgf|p\.g\.f|probability.generating", r"gx?\([a-z]\)"),
    ("cdf", r"cdf|c\.d\.f|cumulative|verteilungsfunktion|répartition|分布函数", r"pr?\(x≤[a-z]\)"),
    ("survival", r"survival(?: function)?", r"pr?\([xt]>[a-z]\)"),
    ("density", r"p\.?[dm]\.?f|density|mass function|probability function|dichte\w*"
     r"|densi[td]\w+|密度",
     r"pr?\(x=[a-z]\)"),
    ("second moment", "second moment", r"e[\[(]x\^2[\])]"),
    ("mean", EXPECTATION, r"e[\[(]x[\])]"),
    ("variance", VARIANCE, r"v(?:ar)?[\[(]x[\])]"),
    ("deviation", DEVIATION, r"sd\(x\)"),
    ("median", MEDIAN, "median"),
    ("mode", MODE, "mode"),
)  # fmt: skip
_FUNCTION_KEYS = ("mgf", "pgf", "cdf", "survival", "density")
# The families whose parameters need no definition.
_TITLE_FAMILIES = ("bernoulli", "binomial", "poisson", "geometric", "exponential", "normal")
_DERIVED = {
    "survival": "1-c", "second moment": "v+m^2", "deviation": r"\sqrt{v}",
}  # fmt: skip
# The letters that may stand for each parameter, when the question does not list them.
_USUAL_LETTERS = {
    "p": "pθπφϕμ", "n": "nNνkr", "λ": "λμθβ", "a": "aα", "b": "bβ", "μ": "μm", "σ": "σ",
    "r": "rk", "α": "αakrn", "β": "βb", "N": "NM", "K": "KMmrDk", "m": "m",
}  # fmt: skip
_VOCABULARY = "|".join(
    (
        *(label for _, label, _ in _PROPERTIES),
        NEUTRAL,
        FAMILY_WORDS,
        r"functions?|pr|number|count\w*|failures|until|before|first|up|to|including|support\w*|from"
        r"|starting|at|items|draws|population|size|univariate|dist|rv|follows|over|as|form"
        r"|does|have",
    )
)
_FUNCTION_OF_VARIABLE = r"[-+/^\da-z(] ?[XTZ](?<![a-z] .)(?<!\(.)\b|\b[XTZ] ?[-+/^]"
# The meanings, other than the usual one, that an answer may give a parameter.
_OTHER_PARAMETERS = {
    "exponential": "mean|scale", "gamma": "scale", "normal": "precision",
    "geometric": "failure probability|probability of (?:a )?failure",
}  # fmt: skip
# Two points at which every parameter is valid, in the order of the parameters.
_VALUES: Mapping[str, Sequence[str]] = {
    "p": ("3/11", "5/7"), "n": ("9", "12"), "λ": ("7/3", "13/4"), "a": ("2", "1"), "b": ("9", "14"),
    "μ": ("7/5", "2/3"), "σ": ("9/4", "3/7"), "r": ("3", "2"), "α": ("3", "5"), "β": ("4", "2"),
    "N": ("31", "37"), "K": ("11", "8"), "m": ("5", "7"),
}  # fmt: skip


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    declarations = take_declarations(question)
    family = declarations[0].variants[0].family if declarations else find_family(question)
    if not family or declarations[1:] or not has_only_words(question.words, _VOCABULARY):
        return
    if question.has(r"y\b|proportion") or "proportion" in model.answer.words:
        return
    variants = declarations[0].variants if declarations else []
    ends = re.search(r"(?:on|over) [\[(]([^,]+), ?([^\])]+)[\])]", question.text)
    if family == "uniform" and ends and all(bounds := tuple(map(parse_optional, ends.groups()))):
        variants = [Parameterization(family, tuple(filter(None, bounds)))]
    if question.has("standard normal"):
        variants = [Parameterization("normal", (nodes.ZERO, nodes.ONE))]
    question.take_match(
        rf"(?:with|has|and) (?:{EXPECTATION}) \w\b(?: and (?:{VARIANCE}|{DEVIATION}) [\w^]+)?"
    )
    question.take_match(r"[({\[]?[01], ?[12], ?(?:[23], ?)?(?:…|\.\.\.)")
    question.take_match(r"for [tx] ?[≥>] ?0(?![.\d]*\d)")
    compact = question.words.replace(" ", "")
    asked = [
        it
        for it in _PROPERTIES
        if question.find(rf"(?:{it[1]})(?![a-z])") or re.search(it[2], compact)
    ]
    # Under a bare title, the answer's own labels say which properties it states.
    if is_title := not asked:
        asked = _list_labeled_properties(model, family)
    elif asked[0][0] in _FUNCTION_KEYS:
        asked = [it for it in asked if it[0] in _FUNCTION_KEYS][:1] + [
            it for it in asked if it[0] not in _FUNCTION_KEYS and question.has(r",|\band\b")
        ]
    asked.sort(key=lambda it: match.start() if (match := question.find(it[1])) else 0)
    results = list_results(model)
    for index, (key, label, symbol) in enumerate(asked):
        result = find_labeled(model, label, symbol)
        if len(asked) == 1 and not is_title:
            result = result or _find_formula(model, key)
        elif not result and len(results) == len(asked):
            result = results[index]
        if not result or (key not in _FUNCTION_KEYS and not _has_symbols(variants)):
            continue
        ambiguity = question.find_ambiguity()
        if question.has("failures") and family == "binomial":
            ambiguity = "it may count the failures"
        if not (variants or collect_names(result.expression)):
            ambiguity = "the number may belong to an example"
        if re.search(_FUNCTION_OF_VARIABLE, question.text.replace("E[X^2]", "")):
            ambiguity = "it may be about a function of the variable"
        if not variants and _redefines_parameter(model, family):
            ambiguity = "the answer gives a parameter another meaning"
        proposition = partial(_decide_formula, question, family, variants, key, result)
        yield make_result_claim(proposition, Goal(key, lambda _: ()), result, ambiguity)


def _list_labeled_properties(model: NoteModel, family: str) -> list[tuple[str, str, str]]:
    """Return no property unless each formula has a label before it, or is a support or `q`."""
    answer = model.answer
    is_plain = has_only_words(answer.words, f"{_VOCABULARY}|its|it")
    is_title = re.match(rf"\W*(?:the )?{family} distribution", model.question.words)
    is_qualified = answer.search(r"{_} (?:is )?the|standard normal|(?:mean|expected) number")
    if not (family in _TITLE_FAMILIES and is_title and is_plain) or is_qualified:
        return []
    results = {it: result for it in _PROPERTIES if (result := find_labeled(model, *it[1:]))}
    labeled = {it.statement for it in results.values()}
    is_complete = all(
        it in labeled
        or it.operands[0] == nodes.Symbol("q")
        or not collect_names(it.operands[-1])
        or isinstance(it.operands[-1], nodes.Symbol)
        for it in answer.statements
    )
    # In "the mean is λ", λ may be the scale.
    has_scale = family == "exponential" and any(
        isinstance(it.expression, nodes.Symbol) for it in results.values()
    )
    return list(results) if is_complete and not has_scale else []


def _redefines_parameter(model: NoteModel, family: str) -> bool:
    """Return True for "with mean `λ`" and "`λ` is the mean", if `λ` is usually a rate."""
    meaning = _OTHER_PARAMETERS.get(family, "(?!)")
    pattern = rf"(?:with|for|of) (?:an? )?(?:{meaning})(?: parameter)? {{symbol}}"
    match = model.answer.search(pattern) or model.answer.search(
        rf"(?:where|with|here) {{symbol}} (?:is )?the (?:{meaning})"
    )
    return bool(match and isinstance(match["symbol"].operands[0], nodes.Symbol))


def _has_symbols(variants: Sequence[Parameterization]) -> bool:
    return not variants or bool(collect_names(*variants[0].arguments))


def _find_formula(model: NoteModel, key: str) -> Result | None:
    if key not in _FUNCTION_KEYS:
        return find_result(model)
    formulas = [it for it in list_results(model) if collect_names(it.expression)]
    return max(formulas, key=lambda it: len(it.location.text), default=None)


def _build_formula(variant: Parameterization, key: str, variable: str) -> Expression:
    family = FAMILIES[variant.family]
    formulas = {name: parse_template(source) for name, source in family.formulas.items()}
    parts = {it[0]: formulas[it] for it in ("cdf", "variance", "mean") if it in formulas}
    if key in _DERIVED and collect_names(parse_template(_DERIVED[key])) <= parts.keys():
        formulas[key] = substitute(parse_template(_DERIVED[key]), parts)
    if key not in formulas:
        raise EvaluationError(f"the {key} of the {variant.family} distribution is not supported")
    arguments = dict(zip(family.parameters, variant.arguments, strict=True))
    return substitute(formulas[key], arguments | dict.fromkeys("xt", nodes.Symbol(variable)))


def _iterate_letters(family: str, names: set[str]) -> Iterator[Sequence[str]]:
    """Yield the ways to name the parameters that account for all of the answer's `names`."""
    parameters = FAMILIES[family].parameters
    padded = sorted(names) + [""] * len(parameters)
    for row in dict.fromkeys(permutations(padded, len(parameters))):
        pairs = list(zip(parameters, row, strict=True))
        if names <= {*row} and all(name in _USUAL_LETTERS[it] for it, name in pairs):
            letters = [name or _USUAL_LETTERS[it][0] for it, name in pairs]
            if len({*letters}) == len(letters):
                yield letters


def _iterate_candidates(
    question: QuestionText,
    family: str,
    variants: Sequence[Parameterization],
    key: str,
    names: set[str],
) -> Iterator[tuple[Parameterization, str]]:
    """Yield each variant of the parameters, with the variable of the function."""
    variables = sorted(names & set("xkytszunij")) if key in _FUNCTION_KEYS else []
    for variable in [*variables, "?"]:
        if variants:
            parameters = collect_names(*variants[0].arguments)
            if variable not in parameters and names - {variable} <= parameters:
                yield from ((variant, variable) for variant in variants)
            continue
        if variable == "?" and family != "uniform" and key in _FUNCTION_KEYS:
            continue
        for letters in _iterate_letters(family, names - {variable}):
            arguments = tuple(map(nodes.Symbol, letters))
            if family == "hypergeometric":
                yield Parameterization(family, arguments), variable
            else:
                yield from (
                    (it, variable) for it in iterate_parameterizations(question, family, arguments)
                )


def _decide_formula(
    question: QuestionText,
    family: str,
    variants: Sequence[Parameterization],
    key: str,
    result: Result,
    budget: Budget,
) -> Decision:
    stated = result.expression
    if isinstance(stated, nodes.Piecewise):
        branches = [it for it in stated.operands[::2] if collect_names(it)]
        stated = branches[0] if len(branches) == 1 else stated
    if "q" in collect_names(stated) and "p" in FAMILIES[family].parameters:
        stated = substitute(stated, {"q": parse_template("1-p")})
    if nodes.contains_node(stated, (nodes.Piecewise, nodes.Integral, nodes.Series)):
        raise EvaluationError("this form of the formula is not supported")
    candidates = _iterate_candidates(question, family, variants, key, collect_names(stated))
    failures: list[Decision] = []
    for variant, variable in islice(candidates, 12):
        expected = _build_formula(variant, key, variable)
        decisions = [
            decide_equality(expected, stated, _make_point(variant, variable, key, index), budget)
            for index in (0, 1)
        ]
        if all(isinstance(it, Verified) for it in decisions):
            return Verified(f"it agrees with the {key} of the {variant.family} distribution")
        failures += [it for it in decisions if not isinstance(it, Verified)]
    if failures and all(isinstance(it, Refuted) for it in failures):
        formula = format_quote(FAMILIES[family].formulas.get(key, ""))
        return Refuted(counterexample=f"the usual form is {formula}" if formula else "they differ")
    return Unknown(Reason.UNBOUND_SYMBOL, "its symbols may not be the distribution's parameters")


def _make_point(variant: Parameterization, variable: str, key: str, index: int) -> Context:
    values: dict[str, Fraction] = {}
    for parameter, argument in zip(
        FAMILIES[variant.family].parameters, variant.arguments, strict=True
    ):
        for offset, name in enumerate(sorted(collect_names(argument) - values.keys())):
            values[name] = Fraction(_VALUES[parameter][index]) + offset
    is_generating = key in ("mgf", "pgf")
    point = (
        Fraction(1, 9 + index) if is_generating or variant.family == "beta" else Fraction(4 + index)
    )
    values[variable] = (
        Fraction(index) if variant.family == "bernoulli" and not is_generating else point
    )
    return Context().define({name: nodes.make_fraction(it) for name, it in values.items()})


TASK = Task(
    "distribution-formula",
    "The density, cdf, mean, variance or generating function of a named distribution.",
    {
        "en": r"p\.?[dmg]\.?f|[cm]\.?[dg]\.?f|density|mass|generating|cumulative|survival"
        r"|mean|median"
        r"|mode|var|variance|deviation|sd|expect\w+|moment|e|p|distribution",
        "de": r"dichte\w*|erwartungswert|varianz|verteilungsfunktion",
        "fr": "densité|espérance|répartition",
        "es": "densidad|esperanza|media|varianza",
        "zh": "密度|期望|方差|分布函数",
    },
    generate_claims,
    [
        Example(
            "Mean and variance of the binomial distribution",
            ["$np$ and $npq$", "The variance is $np(1-p)$, and the mean is $np$."],
            ["$np$ and $np^2$"],
        ),
        Example("pmf of a geometric distribution", ["$p(1-p)^{k-1}$", "$q^np$"], ["$p^k(1-p)$"]),
        Example(
            r"CDF of $\mathrm{Exp}(\lambda)$", [r"$F(x)=1-e^{-\lambda x}$"], [r"$e^{-\lambda x}$"]
        ),
        Example(
            "Standard normal density",
            [r"$\frac{1}{\sqrt{2\pi}}e^{-z^2/2}$"],
            [r"$\frac{1}{2\pi}e^{-z^2/2}$"],
        ),
        Example(
            r"Mean of $\mathrm{Gamma}(k,\theta)$", [r"$k\theta$", r"$k/\theta$"], [r"$\theta/k$"]
        ),
    ],
)
