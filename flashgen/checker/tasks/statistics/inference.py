"""Standard errors, confidence intervals and hypothesis tests from summary statistics."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.algebra.budget import Budget
from flashgen.algebra.distributions import Distribution
from flashgen.algebra.errors import EvaluationError
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim, Location
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.statistics._regression import DETERMINATION, make_regression_claims
from flashgen.checker.tasks.statistics._summary import (
    DEGREES_OF_FREEDOM,
    RAW_SCORE,
    STANDARD_ERROR,
    Summary,
)
from flashgen.checker.toolkit.probability.goals import (
    TABLE_TOLERANCE,
    Goal,
    compute_square_root,
    find_verdict,
    make_goal_claims,
    make_interval_claims,
    make_verdict_claim,
)
from flashgen.checker.toolkit.probability.results import make_list_claims
from flashgen.checker.toolkit.probability.text import QuestionText
from flashgen.checker.toolkit.probability.vocabulary import DEVIATION, NO, VARIANCE, YES

_INTERVAL = r"intervals?|c\.?i|konfidenzintervall|intervalle|intervalo|置信区间"
_SAMPLE_SIZE = r"sample size|how (?:large|big|many)|n\b|stichprobenumfang|taille|tamaño|样本量"
_STATISTIC = (
    r"(?:test|[ztf]|χ\^2|chi.squared?)[- ]stat(?:istic)?|statistic|[ft][- ](?:value|ratio)"
    r"|[ztf](?![-\w*(^]| ?(?:test|inter|dist|score|tab|crit|for(?! ?¦)))|χ\^2(?![- ](?:test|dist))"
    r"|chi.squared?(?= ?\?)|teststatistik|estadístico|统计量"
)
_DECISION = (
    r"\b(?:(retain\w*|accept|keep|(?:in|non-?)significant)|reject(?:ed|s)?|significant|verwerfen"
    r"|rejet\w+|rechaza\w*)\b|拒绝"
)
_NEGATION = r"\b(?:fail\w*|not?|cannot|never|insufficient|lack\w*|unable|nicht|pas)\b|n['’]t|不"
# A question with a formula of its own is about statistics only if it has one of these words.
_FORMULA = r"[=+π√∫]|area|radius|circle|force|voltage|complex|velocity|speed"
_CONTEXT = r"mean|sample|test|confiden|regress|correl|error|signific|statist|outlier|h[01a]\b|[μσ]"
# Reading a summary is costly, and every goal needs one of these.
_GOAL_WORDS = (
    rf"{_CONTEXT}|standard|slope|intercept|freedom|margin|power|bonferroni|quartile|fence|anova"
    r"|varia|critical|reject|value ?[=<(]|p.val|expected (?:cell|count|freq)|score|pooled|average"
    r"|ms[bw]|line|interval|proportion|cohen|(?:df|dof|d\.f|ci|sem?|sd|z|chi|iqr|q1|cv|moe)\b|[χαβ∑]|x̄|p̂"
    r"|r\^2|s\(?x[xy]|[tfr] ?=|stichprob|freiheit|konfidenz|p-wert|confian|échantillon|liberté"
    r"|critique|erreur|muestra|libertad|crítico|estándar|[\u4e00-\u9fff]"
)
_OTHER_DESIGN = (
    r"finite|(?<!without )(?<!no )continuity|wilson|agresti|plus.four"
    r"|bootstrap|credible|prediction int|yates|exact"
    r"|interval for (?:the |a )?(?:population )?(?:σ|varian|standard dev|median|odds|ρ|corr)"
    r"|ci for σ|mcnemar"
    r"|doubl|tripl|quadrupl|halv|hoeffding|chebyshev|two-way|interaction|poisson|wilcoxon|sign test"
)


def _list_sample_sizes(summary: Summary) -> list[float]:
    margin = summary.get("margin")
    if summary.has("power") or summary.has("n") or summary.question.has("difference|each group"):
        raise EvaluationError("this design is not supported")
    if summary.is_about_proportions:
        has_estimate = summary.has("proportion") or summary.has("p")
        proportion = summary.get("proportion", "p") if has_estimate else 0.5
        variance, margin = proportion * (1 - proportion), margin / 100 if margin >= 1 else margin
    else:
        variance = summary.get("σ", "s", "sd") ** 2
    return [variance * (it / margin) ** 2 for it in summary.list_multipliers()]


def _list_critical_values(summary: Summary) -> list[float]:
    values = summary.list_critical_values()
    if summary.families[0] in ("t", "normal"):
        return [*values, *(-it for it in values)]
    tails = [summary.alpha / count for count in summary.list_tail_counts()]
    return values + [it.compute_quantile(p) for it in summary.list_distributions() for p in tails]


def _list_z_scores(summary: Summary) -> list[float]:
    if summary.has("n") or summary.has("successes"):
        return summary.list_test_statistics()
    return [(summary.get("x") - summary.get("μ", "mean")) / summary.get("σ", "s", "sd")]


def _list_determinations(summary: Summary) -> list[float]:
    if summary.has("r") or summary.has("r squared"):
        value = summary.get("r") ** 2 if summary.has("r") else summary.get("r squared")
    elif summary.has("sse"):
        error = summary.get("sse")
        value = 1 - error / (
            summary.get("sst") if summary.has("sst") else error + summary.get("ssr", "ssb")
        )
    else:  # SSR is the sum of squares of the regression, or of the residuals
        value = summary.get("ssr", "ssb") / summary.get("sst")
        return [value, 1 - value]
    if summary.question.has("adjusted"):
        value = 1 - (1 - value) * (summary.size - 1) / (summary.size - summary.get("k") - 1)
    return [1 - value if summary.question.has("unexplained|not") else value]


def _list_correlations(summary: Summary) -> list[float]:
    has, root = summary.question.has, compute_square_root(summary.get("r squared"))
    return [root] * (not has("negative")) + [-root] * (not has("positive"))


def _list_interval_ends(summary: Summary) -> list[float]:
    if summary.has("q1", "q3"):
        low, high = summary.get("q1"), summary.get("q3")
        return [low - 1.5 * (high - low), high + 1.5 * (high - low)]
    centers = [summary.estimate, *[-summary.estimate] * (len(summary.estimates) - 1)]
    margins = summary.list_margins()
    return [center + sign * it for center in centers for it in margins for sign in (-1, 1)]


def _list_corrected_levels(summary: Summary) -> list[float]:
    """Return each p-value with Bonferroni's correction, and the level per test."""
    count, p_values = summary.get("k"), summary.values["p-value"] + summary.values["p"]
    levels = [summary.alpha / count] if summary.has("level") or not p_values else []
    return [*(it * count for it in p_values), *levels]


def _compute_centered_squares(summary: Summary) -> float:
    total = summary.get("sum") if summary.has("sum") else summary.get("mean") * summary.size
    return summary.get("sum of squares") - total**2 / summary.size


def _list_variances(summary: Summary) -> list[float]:
    if len(summary.sizes) > 1:
        return [summary.pooled_variance]
    has = summary.question.has
    corrections = [1] * (not has("population|biased(?<!unbiased)")) + [0] * (
        not has("sample|unbiased")
    )
    return [
        _compute_centered_squares(summary) / (summary.size - it) for it in corrections or (1, 0)
    ]


def _compute_effect_size(summary: Summary) -> float:
    first, *others = summary.deviations
    if others:
        has_sizes = summary.has("n")
        first = compute_square_root(
            summary.pooled_variance if has_sizes else (first**2 + others[0] ** 2) / 2
        )
    is_one_sample = len(summary.estimates) == 1
    return (summary.estimate - (summary.get("null", "μ") if is_one_sample else 0)) / first


class _Quantity(NamedTuple):
    """`phrase` asks for it, provided that the question gives one of the values named in `needs`."""

    name: str
    phrase: str
    symbol: str
    needs: str
    compute: Callable[[Summary], Sequence[float]]
    tolerance: float = TABLE_TOLERANCE


_SAMPLE_DATA = "n,successes,se,observed,ssb,msb"
_QUANTITIES = (
    _Quantity("margin of error", r"margin(?: of error)?|moe|marge d'erreur|margen de error",
              "moe?|me?|e",
              _SAMPLE_DATA, Summary.list_margins, 0.01),
    _Quantity("width", "width(?! of an? [a-z]{4})", "", _SAMPLE_DATA,
              lambda it: [2 * x for x in it.list_margins()]),
    _Quantity("standard error", STANDARD_ERROR, r"s\.?e.*|σx̄", "n,successes",
              Summary.list_standard_errors),
    _Quantity("critical value", r"critical(?: \S+)?? values?|critical [zt]|[zt]\^?[*∗]|\Az(?= for)"
              r"|rejection region|kritische\w* wert"
              r"|valeur critique|valor crítico|临界值", r"[zt]\^?[*∗c].*", "level",
              _list_critical_values, 0.002),
    _Quantity("z-score", r"z[- ]?(?:score|wert)|standard(?:i[sz]ed)? score|standardi[sz]e"
              r"|z(?= ?\?)|how many standard deviations above",
              "z", "x,n", _list_z_scores),
    _Quantity("test statistic", _STATISTIC, r"[ztf]|χ\^2", _SAMPLE_DATA,
              Summary.list_test_statistics, 0.01),
    _Quantity("p-value", r"p[- ]val(?:ue|or|eur)|p-wert|valor p|p ?值", "p|p-value",
              f"z,t,chi,f,{_SAMPLE_DATA}", Summary.list_p_values, 0.03),
    _Quantity("degrees of freedom", DEGREES_OF_FREEDOM, "df|ν", "n,shape,k,observed",
              Summary.list_degrees_of_freedom, 0),
    _Quantity("expected count", r"expected (?:cell )?(?:count|frequency|value)", "e", "row total",
              lambda it: [it.get("row total") * it.get("column total") / it.get("n")]),
    _Quantity("variance", rf"{VARIANCE}", r"sp?\^2", "n", _list_variances),
    _Quantity("standard deviation", DEVIATION, "sp?", "n",
              lambda it: list(map(compute_square_root, _list_variances(it)))),
    _Quantity("S_{xx}", r"s\(?xx", r"s\(?xx\)?", "sum of squares",
              lambda it: [_compute_centered_squares(it)], 0),
    _Quantity("pooled proportion", "pooled (?:sample )?proportion", "", "successes,proportion",
              lambda it: [it.pooled_proportion]),
    _Quantity("R^2", rf"{DETERMINATION}|(?:variation|variance|variability).*explain\w*", r"r\^2",
              "r,sse,ssr,r squared", _list_determinations),
    _Quantity("correlation", r"r(?!\^| ?sq|-)|correlation", "r", "r squared", _list_correlations),
    _Quantity("power", "power(?! of (?!th|a ))", "power|1-β", "β", lambda it: [1 - it.get("β")], 0),
    _Quantity("type II error rate", "β|type (?:ii|2)", "β", "power",
              lambda it: [1 - it.get("power")], 0),
    _Quantity("level per test", "bonferroni", "", "k",
              _list_corrected_levels, 0),
    _Quantity("family-wise error rate", "at least one (?:false|type)|fwer|family-?wise error",
              "", "k",
              lambda it: [1 - (1 - it.alpha) ** it.get("k"), it.alpha * it.get("k")]),
    _Quantity("effect size", "cohen's d|effect size", "d", "mean",
              lambda it: [sign * _compute_effect_size(it) for sign in (1, -1)]),
    _Quantity("coefficient of variation",
              r"coef\w+ (?:of|de) varia\w+|variationskoeffizient|cv", "cv",
              "mean,μ", lambda it: [it.get("σ", "s", "sd") / it.get("mean", "μ")]),
    _Quantity("interquartile range", "iqr|interquartile range", "iqr", "q1",
              lambda it: [it.get("q3") - it.get("q1")], 0),
    _Quantity("upper limit", r"upper (?:confidence )?(?:limit|end\w*) of", "", _SAMPLE_DATA,
              lambda it: _list_interval_ends(it)[1::2]),
    _Quantity("lower limit", r"lower (?:confidence )?(?:limit|end\w*) of", "", _SAMPLE_DATA,
              lambda it: _list_interval_ends(it)[::2]),
    _Quantity("upper fence", r"upper (?:outlier )?(?:fence|boundary|limit|cutoff)"
              "|above wh\\w+ value", "", "q1",
              lambda it: _list_interval_ends(it)[1:], 0),
    _Quantity("lower fence", r"lower (?:outlier )?(?:fence|boundary|limit|cutoff)"
              "|below wh\\w+ value", "", "q1",
              lambda it: _list_interval_ends(it)[:1], 0),
    _Quantity("value", RAW_SCORE, "x", "z", lambda it: [it.get("μ",
              "mean") + it.get("z") * it.get("σ", "s", "sd")]),
)  # fmt: skip
_IN_WORKING = ("degrees of freedom", "standard error", "p-value", "margin of error")


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    has_result = compile_pattern(rf"\d|{_DECISION}|{YES}|{NO}").search(model.answer.text)
    if not has_result or not re.search(r"(?<![\w^{])\d|\d\.\d", model.question.text):
        return
    question = QuestionText(model.note.question)
    if question.has(_OTHER_DESIGN):
        return
    if quantile := _read_quantile(question):
        yield from make_goal_claims(model, [quantile])
        return
    if not question.has(_GOAL_WORDS):
        return
    summary = Summary(question)
    ambiguity = question.find_ambiguity()

    def make_goal(quantity: _Quantity) -> Goal:
        compute = partial(_compute_from_summary, quantity.compute, summary)
        label = rf"(?:{quantity.phrase})(?![a-z])"
        return Goal(quantity.name, compute, label, quantity.symbol, quantity.tolerance)

    if question.find(_FORMULA) and not question.has(_CONTEXT):
        return
    if summary.has("sx", "sy") or summary.has("sxy") or summary.has("slope", "mean y"):
        yield from make_regression_claims(model, question, summary.summarize_pairs)
        return
    if summary.has("margin") and not summary.has("n") and question.find(_SAMPLE_SIZE):
        yield from make_goal_claims(model, [_make_sample_size_goal(model, summary)], ambiguity)
        return
    if summary.families == ["F"] and question.find(
        rf"(?:{DEGREES_OF_FREEDOM}|distribution)(?![a-z])"
    ):
        pair = Goal("degrees of freedom", lambda _: summary.anova_degrees)
        pair_claims = (
            list(make_list_claims(model, pair, 1, ambiguity))
            if "(" in model.answer.text[:2]
            else []
        )
        yield from pair_claims or make_goal_claims(model, _list_anova_goals(summary), ambiguity)
        return
    available = [it for it in _QUANTITIES if any(map(summary.has, it.needs.split(",")))]
    goals = _select_goals([make_goal(it) for it in available], summary)
    is_interval = question.find(rf"(?:{_INTERVAL}|fences|outliers)(?![a-z])")
    if is_interval and not goals:
        goal = Goal(
            "interval",
            partial(_compute_from_summary, _list_interval_ends, summary),
            tolerance=0.005,
        )
        levels = set(re.findall(r"\b(9\d)\\?%", model.text))
        reason = "the answer has several confidence levels" * (len(levels) > 1)
        yield from make_interval_claims(model, goal, ambiguity or reason)
        goals = []
    decisions = list(_generate_decision_claims(model, summary, ambiguity))
    yield from decisions
    if [goal.name for goal in goals] == ["z-score"]:
        yield from _generate_direction_claims(model, goals[0], ambiguity)
    names = {goal.name for goal in goals}
    if is_interval or decisions or names & {"test statistic", "p-value"}:
        stated = {*_IN_WORKING, "critical value" if is_interval else "test statistic"} - names
        goals += [replace(make_goal(it), is_asked=False) for it in available if it.name in stated]
    yield from make_goal_claims(model, goals, ambiguity)


def _compute_from_summary(
    compute: Callable[[Summary], Sequence[float]], summary: Summary, budget: Budget
) -> Sequence[float]:
    summary.budget = budget
    return compute(summary)


def _read_quantile(question: QuestionText) -> Goal | None:
    """Read a question that is only `z_{0.05}` or `t_{0.025, 9}`. Any tail may be meant."""
    match = question.find(r"\A(?:what is |find )?(z|t|χ\^2)\((0?\.\d+)(?:[,;] ?(\d+))?\)[ =?.]*\Z")
    if not match or (match[1] == "z") == bool(match[3]):
        return None
    name, area = {"z": "normal", "t": "t"}.get(match[1], "chi-squared"), float(match[2])

    def compute(budget: Budget) -> list[float]:
        distribution = Distribution(name, [int(match[3])] if match[3] else [0, 1], budget)
        return list(
            map(distribution.compute_quantile, [1 - area, area, *[1 - area / 2] * (name == "t")])
        )

    return Goal("critical value", compute, tolerance=0.002)


def _select_goals(goals: Sequence[Goal], summary: Summary) -> list[Goal]:
    """Return the goals that the question names, in its order, without those that it only cites."""
    question = summary.question
    found = {goal.name: match.start() for goal in goals if (match := question.find(goal.label))}
    has_spread = summary.has("sum of squares") or question.has("pooled (?:sample )?(?:var|s)")
    cited = set() if has_spread and len(found) == 1 else {"variance", "standard deviation"}
    if found.keys() & {"critical value", "z-score", "degrees of freedom"} and not question.has(
        "statistic and|and .*statistic"
    ):
        cited.add("test statistic")
    if found.keys() & {"upper fence", "lower fence"}:
        cited |= {"interquartile range", "upper limit", "lower limit"}
    if "level per test" in found:
        cited.add("family-wise error rate")
    selected = [goal for goal in goals if goal.name in found.keys() - cited]
    return sorted(selected, key=lambda goal: found[goal.name])


def _make_sample_size_goal(model: NoteModel, summary: Summary) -> Goal:
    results = list_results(model)[-1:]
    is_unrounded = any(it.operator == "≈" or re.search(r"\.\d", it.location.text) for it in results)

    is_rough = any(it.operator == "≈" and re.search(r"\d0\b", it.location.text) for it in results)

    def compute(summary: Summary) -> list[float]:
        sizes = _list_sample_sizes(summary)
        return [*(math.ceil(it - 1e-9) for it in sizes), *sizes * is_unrounded]

    return Goal(
        "sample size", partial(_compute_from_summary, compute, summary), tolerance=0.05 * is_rough
    )


def _list_anova_goals(summary: Summary) -> list[Goal]:
    labels = {
        "between-groups df": "between|numerator|treatments?|regression",
        "within-groups df": "within|denominator|error|residual",
    }
    goals = [
        Goal(name, lambda _, index=index: [summary.anova_degrees[index]], label, f"df.?(?:{label})")  # type: ignore[misc]
        for index, (name, label) in enumerate(labels.items())
    ]
    return [goal for goal in goals if summary.question.find(goal.label)] or goals


def _generate_direction_claims(model: NoteModel, z_score: Goal, ambiguity: str) -> Iterator[Claim]:
    def decide_direction(budget: Budget) -> tuple[bool, str]:
        value = float(z_score.get_values(budget)[0])
        return value > 0, f"the z-score is {value:.3g}"

    sides = (rf"(?<=[sn] ){side} (?:the )?(?:mean|average)" for side in ("above", "below"))
    if verdict := find_verdict(model, *sides):
        yield make_verdict_claim(verdict[1], verdict[0], decide_direction, ambiguity)


def _find_rejection(model: NoteModel) -> tuple[bool, Location] | None:
    """Return whether the answer's first decision rejects the null hypothesis."""
    field = model.note.answer
    text = field.text.value
    match = compile_pattern(_DECISION).search(text)
    if not match or compile_pattern(r"\W*(?:the )?(?:alt|h_?\W?[1a₁])").match(text, match.end()):
        return None
    clause = re.split(r"[.;,:] |\b(?:so|and|thus|hence|therefore)\b", text[: match.start()])[-1]
    is_negated = bool(compile_pattern(_NEGATION).search(clause))
    return is_negated == bool(match[1]), Location("answer", field, *match.span(), match[0])


def _generate_decision_claims(
    model: NoteModel, summary: Summary, ambiguity: str
) -> Iterator[Claim]:
    question, answer = summary.question, model.note.answer.text.value.lower()
    has_threshold = summary.has("level") or summary.has("critical")
    if not has_threshold or summary.has("k") or question.has(rf"(?:{_INTERVAL}|type i+)\b"):
        return
    verdict = None
    if question.has(
        r"(?:significant|(?:(?:do|can|should) \w+ |(?<=\. ))reject)[^?]*\?"
    ) and not question.has("fail|not"):
        verdict = find_verdict(model, YES, NO)
    verdict = verdict or _find_rejection(model)
    if not verdict:
        return
    if re.search(r"\b(?:if|when|but|would|unless|only|region|practical\w*)\b", answer):
        ambiguity = ambiguity or "the conclusion is conditional"

    def decide_rejection(budget: Budget) -> tuple[bool, str]:
        summary.budget = budget
        if summary.has("critical"):
            statistic, critical = summary.list_test_statistics()[0], summary.get("critical")
            outcomes = {abs(statistic) > abs(critical), abs(statistic) >= abs(critical)}
            outcomes |= {statistic / critical > 1} if summary.list_tail_counts() == [1] else set()
            evidence = f"the statistic is {statistic:.4g} and the critical value {critical:g}"
        else:
            values, alpha = summary.list_p_values(), summary.alpha
            outcomes = {it < alpha * scale for it in values for scale in (0.999, 1.001)}
            evidence = f"the p-value is {values[0]:.3g} and α is {alpha:.3g}"
        if len(outcomes) > 1:
            raise EvaluationError("the decision depends on a convention that is not stated")
        return outcomes.pop(), evidence

    yield make_verdict_claim(verdict[1], verdict[0], decide_rejection, ambiguity)


TASK = Task(
    "inference",
    "A z-score, standard error, confidence interval, sample size, test or regression from"
    " summaries.",
    {
        "en": r"\\chi|z|t|f|r|ci|se|sem|df|dof|d\.f|n|s|sd|p|q_?[13]|chi|anova|bonferroni"
        r"|power|fences?|interval|outliers?|cohen's|ms[bw]|ss[betw]|rejection"
        r"|confidence|margin|standard|statistic|significan\w+|critical|freedom|expected|pooled"
        r"|mean|average|variance|variation|correlation|regression|slope|tests?|quartile",
        "de": r"konfidenz\w*|standardfehler|stichprobe\w*|freiheitsgrad\w*|p-wert|variations\w+",
        "fr": "confiance|échantillon|erreur.type|liberté|critique",
        "es": "confianza|muestra|estándar|libertad|crítico|variación",
        "zh": "置信|标准误|样本|自由度|临界值",
    },
    generate_claims,
    [
        Example("z-score of 44 if the mean is 50 and the SD is 4", ["-1.5"], ["1.5"]),
        Example(r"Area of a circle with $A=\pi r^2$ and $r=0.5$", not_refuted=[r"$\pi/4$"]),
        Example("Standard error for s = 10, n = 25", ["2"], ["0.4"]),
        Example(
            r"90% confidence interval for $\bar x=20$, $s=4$, $n=16$",
            [r"$20\pm1.753$", "From 18.25 to 21.75.", r"$18.25<\mu<21.75$"],
            [r"$(18.355, 21.645)$", "With 16 df, [18.25, 21.75]."],
        ),
        Example("99% margin of error if 90 of 300 agree", ["0.068", "6.8%"], ["0.052"]),
        Example("Sample size for a margin of 3% at 95% confidence", ["1068"], ["1067", "752"]),
        Example(r"$H_0: p=0.5$, $\hat p=0.6$, $n=100$. Test statistic?", ["z = 2"], ["z = 2.04"]),
        Example("Right-tailed p-value for t = 2.5 with 12 df", ["0.014"], ["0.028"]),
        Example(r"Critical value of $\chi^2$ with 4 df at $\alpha=0.05$", ["9.49"], ["11.07"]),
        Example(
            "The p-value is 0.08 and α = 0.05. Conclusion?",
            ["Do not reject.", "There is not enough evidence to reject it."],
            ["Reject H0 and accept H1."],
        ),
        Example("Degrees of freedom of a 2×5 contingency table", ["4"], ["9"]),
        Example(
            "ANOVA degrees of freedom for 3 groups and 24 subjects", ["2 and 21"], ["2 and 23"]
        ),
        Example("Slope if $r=0.5$, $s_x=4$, $s_y=6$", ["0.75"], ["0.33"]),
        Example("Standard error for s = 10, n = 25, from a population of 80", not_refuted=["1.67"]),
    ],
)
