"""Statistics of a list of numbers, of values with weights, and of paired values."""

import math
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import EvaluationError
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.statistics._regression import PairedSummary, make_regression_claims
from flashgen.checker.toolkit.probability.goals import Goal, compute_square_root, make_goal_claims
from flashgen.checker.toolkit.probability.text import QuestionText
from flashgen.checker.toolkit.probability.vocabulary import DEVIATION, MEAN, MEDIAN, MODE, VARIANCE

Values: TypeAlias = Sequence[Fraction]
_MAX_OBSERVATION_COUNT = 5_000
_WEIGHTS = (
    r"(?:weight(?:s|ed)|frequenc(?:y|ies)|counts|credits?(?: hours)?|coefficients|gewichten?"
    r"|häufigkeiten|effectifs|pesos|frecuencias|权重|频数|f)(?: ?[|(\[{]|@)+ ?#*"
)
_POPULATION = r"population\b|σ|grundgesamtheit|poblacional|总体|divid\w+ by n\b(?! ?-)"
_SAMPLE = r"sample|unbiased|s\^2|stichprobe|échantillon|muestra|样本|n ?- ?1"
# Two numbers are data only if a statistic is plainly "of" them.
_PAIR = r"(?:of|von|de|entre)(?: the)?(?: numbers| values)? [({]?¦|¦ ?的"
_PAIRED = r"correlation|pearson|covariance|regression|least.squares|slope|best.fit|r\b"
# The words that directly precede the first statistic that is asked for.
_REQUEST = (
    r"(?:\A|[.,:;?¦)\]}*_→-]|\b(?:is|are|'s|find|compute|calculate|determine|give|state|out|get"
    r"|berechne\w*|bestimme\w*|sie|ist|calcul\w+|est|es|halla)|[求的])"
    r"(?: ?\b(?:the|their|its|her|his|a|sample|population|weighted|arithmetic|unbiased"
    r"|overall|final"
    r"|de[nr]|die|das|arithmetisches?|l[ae]|el)\b)* ?(?:l')?(?:加权|样本|总体)?\Z"
)
# Words that change the data or the goal.
_QUALIFIERS = (
    r"\b(?:distances|km/h|mph|in (?:minutes|seconds|cents)|if|when|after|add\w*|remov\w*"
    r"|replac\w*|missing|new|trimm\w*|moving|running|without"
    r"|doubl\w*|multipl\w*|squares?|squared|rate|speed|growth|returns?|probabilit\w*|outliers?"
    r"|differences?|spearman|rank\w*|error|interval|test|which|each|pooling|filter|normali[sz]\w*"
    r"|standardi[sz]\w*|z|estimat\w*|mle|function|sum|between|vectors?|matri\w+|precision|bias"
    r"|prior|posterior|distribut\w+|loss|times?|subsets?|integers|possible|triangle|points?"
    r"|explain\w*|eigenvalues?|components?"
    r"|theorem|respectively|percentile|skew\w*|batch\w*|pool\w*|x(?! ?[=:|]))\b|[…+×√]|\.\.\."
)


class DataSet(NamedTuple):
    """`values` is sorted. `corrections` lists what may be subtracted from n in a variance."""

    values: Values
    weights: Values
    corrections: Sequence[int]

    @property
    def mean(self) -> Fraction:
        products = (x * weight for x, weight in zip(self.values, self.weights, strict=True))
        return sum(products) / sum(self.weights, Fraction())

    @property
    def observations(self) -> list[Fraction]:
        if any(it % 1 for it in self.weights) or sum(self.weights) > _MAX_OBSERVATION_COUNT:
            raise EvaluationError("the weights are not frequencies")
        return [x for x, n in zip(self.values, self.weights, strict=True) for _ in range(int(n))]

    @property
    def variances(self) -> list[Fraction]:
        values = self.observations
        total = statistics.pvariance(values) * len(values)
        return [total / (len(values) - correction) for correction in self.corrections]

    @property
    def quartiles(self) -> list[tuple[Fraction, Fraction]]:
        """Medians of the halves, without and with the median; interpolation; the nearest rank."""
        values = self.observations
        count = len(values)
        halves = [(values[:size], values[-size:]) for size in (count // 2, (count + 1) // 2)]
        return [
            *((statistics.median(low), statistics.median(high)) for low, high in halves),
            *(
                (cuts[0], cuts[2])
                for method in ("exclusive", "inclusive")
                if (cuts := statistics.quantiles(values, method=method))
            ),
            (values[math.ceil(count / 4) - 1], values[math.ceil(3 * count / 4) - 1]),
            (values[(count - 1) // 4], values[3 * count // 4]),
        ]

    @property
    def absolute_deviations(self) -> list[Fraction]:
        """The mean deviation from the mean, and the median deviation from the median."""
        values = self.observations
        mean, median = self.mean, statistics.median(values)
        return [
            statistics.mean(abs(x - mean) for x in values),
            statistics.median(abs(x - median) for x in values),
            statistics.mean(abs(x - median) for x in values),
        ]


# Name, phrase, symbol and function. A phrase comes before any shorter one that it contains.
_STATISTICS: Sequence[tuple[str, str, str, Callable[[DataSet], Sequence[Scalar]]]] = (
    ("geometric mean", rf"geometri\w+ (?:{MEAN})|(?:moyenne|media) g[eé]om\w+|几何平均数?", "g|gm",
     lambda it: [statistics.geometric_mean(it.observations)]),
    ("harmonic mean", rf"harmoni\w+ (?:{MEAN})|(?:moyenne|media) h?arm[oó]n\w+|调和平均数?", "h|hm",
     lambda it: [statistics.harmonic_mean(it.observations)]),
    ("root mean square", "root.mean.square|rms|quadratic mean", "rms",
     lambda it: [math.sqrt(statistics.mean(x * x for x in it.observations))]),
    ("absolute deviation", "(?:mean|median|average) (?:absolute )?deviation|mad", "mad",
     lambda it: it.absolute_deviations),
    ("standard error", "standard error(?: of the mean)?|sem?", "sem?",
     lambda it: [compute_square_root(x / sum(it.weights)) for x in it.variances]),
    ("coefficient of variation", "coefficient of variation", "cv",
     lambda it: [compute_square_root(x) / it.mean for x in it.variances]),
    ("interquartile range", r"inter-?quartile range|iqr|\w*quartilsabstand|\w+ inter[cq]uartil\w*"
     "|四分位距", "iqr", lambda it: [high - low for low, high in it.quartiles]),
    ("first quartile", "(?:first|lower|1st) quartile|q_?1", "q1",
     lambda it: [low for low, _ in it.quartiles]),
    ("third quartile", "(?:third|upper|3rd) quartile|q_?3", "q3",
     lambda it: [high for _, high in it.quartiles]),
    ("minimum", "minimum|min", "min", lambda it: it.values[:1]),
    ("maximum", "maximum|max", "max", lambda it: it.values[-1:]),
    ("midrange", "mid-?range", "", lambda it: [(it.values[0] + it.values[-1]) / 2]),
    ("range", "range|spannweite|étendue|rango|极差", "", lambda it: [it.values[-1] - it.values[0]]),
    ("median", MEDIAN, "q2|x̃", lambda it: [statistics.median(it.observations)]),
    ("mode", MODE, "", lambda it: statistics.multimode(it.observations)),
    ("standard deviation", DEVIATION, "s|σ|sd",
     lambda it: list(map(compute_square_root, it.variances))),
    ("variance", VARIANCE, r"[sσ]\^2|var", lambda it: it.variances),
    ("mean", MEAN, "x̄|μ", lambda it: [it.mean]),
)  # fmt: skip


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    is_population, is_sample = question.has(_POPULATION), question.has(_SAMPLE)
    corrections = (1, 0) if is_population == is_sample else (int(is_sample),)
    if question.has(_PAIRED):
        yield from _generate_paired_claims(model, question, corrections)
        return
    pairs = list(question.take_all(r"# \((?:weight@|worth )?#(?: credits?)?\)"))
    weights = [it[-1] for it in pairs] or question.take(_WEIGHTS)
    values = [it[0] for it in pairs] or question.take("#*")
    if len(values) < 2 or len(weights or values) != len(values):
        return
    if (
        len(values) == 2
        and not weights
        and (not question.find(_PAIR) or question.words.count(" ") > 7)
    ):
        return
    _discard_count(question, len(values))
    rows = sorted(zip(values, weights or [Fraction(1)] * len(values), strict=True))
    data = DataSet([row[0] for row in rows], [row[1] for row in rows], corrections)
    question.words = re.sub(
        r"\bquartiles\b", "q1 median q3" if question.has("three") else "q1 q3", question.words
    )
    question.words = re.sub(
        r"(?:five|5).number summary", "minimum q1 median q3 maximum", question.words
    )
    original = question.words
    named = [
        (match.start(), name, phrase, symbol, compute)
        for name, phrase, symbol, compute in _STATISTICS
        if (match := _mask_phrase(question, phrase))
    ]
    goals = [
        Goal(name, partial(_compute_from_data, compute, data), phrase, symbol)
        for _, name, phrase, symbol, compute in sorted(named)
    ]
    is_qualified = question.find(_QUALIFIERS) and not question.find(r"\A[^?]*: ¦")
    if len(model.answer.statements) == len(goals) + 1 and question.has("quartiles"):
        goals.insert(
            1, Goal("median", lambda _: [statistics.median(data.observations)], MEDIAN, "q2")
        )
    is_requested = named and re.search(_REQUEST, original[: min(named)[0]])
    if is_requested and not question.find_ambiguity() and not is_qualified:
        yield from make_goal_claims(model, goals)


def _compute_from_data(
    compute: Callable[[DataSet], Sequence[Scalar]], data: DataSet, _: Budget
) -> Sequence[Scalar]:
    return compute(data)


def _mask_phrase(question: QuestionText, phrase: str) -> re.Match[str] | None:
    """Blank out `phrase`, keeping the offsets of the other words."""
    pattern = rf"(?:{phrase})(?![a-zß-ÿ])"
    first = question.find(pattern)
    while match := question.find(pattern):
        question.words = question.words.replace(match[0], "¦" * len(match[0]), 1)
    return first


def _discard_count(question: QuestionText, count: int) -> None:
    question.take_match(rf"(?<![\d.]){count}(?![\d.])|n ?- ?1")


def _generate_paired_claims(
    model: NoteModel, question: QuestionText, corrections: Sequence[int]
) -> Iterator[Claim]:
    points = list(question.take_all(r"\(#, ?#\)"))
    if len(points) > 2:
        xs, ys = [it[0] for it in points], [it[1] for it in points]
    else:
        xs, ys = (question.take(rf"{name}(?:-? ?values)?@[|(\[{{ ]*#*") for name in "xy")
    if not len(xs) == len(ys) > 2 or question.has("spearman|rank|kendall|origin|matrix"):
        return
    _discard_count(question, len(xs))
    mean_x, mean_y = statistics.mean(xs), statistics.mean(ys)
    sxx, sxy, syy = (
        sum(a * b for a, b in zip(first, second, strict=True))
        - sum(first) * statistics.mean(second)
        for first, second in ((xs, xs), (xs, ys), (ys, ys))
    )
    summary = PairedSummary(mean_x, mean_y, sxx, sxy, syy, [len(xs) - it for it in corrections])
    yield from make_regression_claims(model, question, lambda: summary)


TASK = Task(
    "data-set",
    "The mean, median, variance, quartiles, correlation or regression line of listed values.",
    {
        "en": r"mean|average|median|mode|(?:mid)?range|(?:co)?variance|deviation|s\.?d"
        r"|quartiles?|iqr|summary"
        r"|q_?[13]|mad|rms|standard error|variation|correlation|regression|least.squares|best.fit",
        "de": r"mittel\w*|durchschnitt|modus|spannweite|varianz|standardabweichung|quartil\w*",
        "fr": "moyenne|médiane|étendue|écart.type",
        "es": "media|mediana|promedio|moda|rango|varianza|desviación",
        "zh": "平均|均值|中位数|众数|极差|方差|标准差",
    },
    generate_claims,
    [
        Example("What is the mean of 3, 5, 10?", ["6"], ["5"]),
        Example("Median and range of 9, 1, 4, 7", ["5.5 and 8"], ["Median 5.5, range 9"]),
        Example("Variance of $1, 3, 8$", ["13", "8.67"], ["26"]),
        Example("Sample standard deviation of 1, 3, 8", [r"$\sqrt{13}\approx3.61$"], ["2.94"]),
        Example("IQR of 1, 2, 4, 7, 11, 16, 22", ["14", "10.5"], ["21"]),
        Example("Mean of 70, 90 with weights 3, 1", ["75"], ["80"]),
        Example("求 2, 9, 4 的中位数", ["中位数为 4"], ["中位数为 9"]),
        Example("Least-squares line for (0, 1), (1, 3), (2, 4)", ["$y=1.5x+1.17$"], ["$y=1.5x+1$"]),
        Example("Correlation of x = 1, 2, 3 and y = 2, 1, 3", ["r = 0.5"], ["r = 0.25"]),
        Example("Position of the median in 2, 5, 7, 9, 11", not_refuted=["3"]),
        Example("Mean of 2, 4, 9 after doubling each value", not_refuted=["10"]),
    ],
)
