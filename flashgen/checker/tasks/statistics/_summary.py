"""The summary statistics that a question gives, and the standard quantities derived from them."""

import math
from collections import defaultdict
from collections.abc import Iterator

from flashgen.algebra.budget import Budget
from flashgen.algebra.distributions import Distribution
from flashgen.algebra.errors import EvaluationError
from flashgen.checker.tasks.statistics._regression import DETERMINATION, SLOPE, PairedSummary
from flashgen.checker.toolkit.probability.goals import compute_square_root
from flashgen.checker.toolkit.probability.text import QuestionText, compile_template, list_numbers
from flashgen.checker.toolkit.probability.vocabulary import CORRELATION, DEVIATION, MEAN, VARIANCE
from flashgen.core.strings import format_count

DEGREES_OF_FREEDOM = (
    r"d\.?f\.?|dof|degrees? of freedom|freiheitsgrad\w*|degrés de liberté|grados de libertad|自由度"
)
STANDARD_ERROR = (
    r"standard error|s\.?e\.?m?(?! [a-z]+[ae]n?\b)|standardfehler|erreur.type|error "
    r"(?:estándar|típico)|标准误差?"
)
RAW_SCORE = (
    r"raw (?:score|value)|x(?= ?\?)|(?:what|which|find|original|corresponding)(?: is| was)?"
    r"(?: the| her| his| their)? (?:x|score|value|mark)\b"
)
_GROUP = "[12ab]?"
_TWO = r"#(?:(?: and|,| vs\.?) #(?<!%)(?! ?(?!and|resp|with)[a-z]{3}))?"
_TOTAL_THEN_COUNT = r"\A(?:of|among|out of|in a \w+ of) (\d+)(?: [a-z]+){0,3}, (\d+)(?= [a-z])"
_SAMPLE_INFIX = r"(mean|sd|deviation|variance) of a sample of #(?: [a-z]+)? (?:is|was) #"
_NOUN = r"(?!(?:when|while|with|given|using|that|then|than|under|assuming|since)\b)[a-z]{4}"
_TWO_GROUPS = "two|groups|each|both|samples"
_NORMAL_SAMPLE_SIZE = 30
# The first pattern that matches a number names it.
_PATTERNS = (
    ("shape", r"(?<![\d.])(\d+) ?(?:×|x|by|-by-) ?(\d+)|# rows and # columns"),
    ("null", rf"h[0o]\W* ?(?:μ1 ?- ?μ2|p1 ?- ?p2|μd?|mu|p|π|β1?) ?[=≤≥] ?#|(?:μ|mu|p)0@#"
     rf"|(?:hypothesi[sz]ed|claimed|null) (?:{MEAN}|value|proportion)@#"
     r"|(?:differs?|different) from #"
     r"|(?:claim\w*|advertis\w+|should|supposed to)(?: [a-z]+){0,5}?@#(?! (?:out )?of)"),
    ("alternative", r"h[1a]\W* ?(?:μd?|mu|p|π|β1?) ?[<>≠] ?#"),
    ("critical", r"(?:t\(?\d+(?:, ?0\.\d+)?\)?(?= ?=)"
     r"|[zt](?:\^?\*|\^?∗|c\b|crit\w*|\(?α/2\)?|\(?0\.\d+(?:, ?\d+)?\)?)"
     r"|critical (?:[zt] ?)?(?:value)?) ?(?:=|≈|is|of)? ±?#"),
    ("outlier factor", r"(1\.5) ?[×·*x]? ?iqr"),
    ("β", r"(?:β|beta|type (?:ii|2) error(?: probability| rate)?\)?)@#"),
    ("power", "power@#|# power"),
    ("p-value", r"p[- ]val(?:ue|or|eur)@#|p-wert@#"),
    ("level", r"(?:α|alpha|(?:significance|confidence)(?: level| coefficient)?|level)@(?=0?\."
     r"|\d+%)#"
     r"|#(?= ?(?:\S+ )?(?:confiden|c\.?i\b|signific|level|konfidenz|置信))(?<=%)"
     r"|(?<=at )(0?\.0[15])\b"),
    ("df", rf"(?:{DEGREES_OF_FREEDOM}|ν)[12]?@\(?#(?:(?:,| and) ?#(?!%))?|(?:# and )?# "
     rf"(?:{DEGREES_OF_FREEDOM})"),
    ("ssb", r"ss[ (]?(?:b|between|tr\w*|groups?)\)?@#"),
    ("sse", r"(?:ss[ (]?(?:e|w|within|res\w*|error)\)?|rss)@#"),
    ("sst", r"(?:ss[ (]?(?:t|tot\w*)\)?|tss)@#"),
    ("ssr", r"ss[ (]?(?:r|reg\w*)\)?@#"),
    ("msb", r"ms[ (]?(?:b|between|tr\w*|r)\)?@#"),
    ("mse", r"ms[ (]?(?:e|w|within)\)?@#"),
    *((name, rf"s?s\(?{name[1:]}\)?@#") for name in ("sxx", "sxy", "syy")),
    ("sum of squares", r"[∑σ] ?xi?\^2@#"),
    ("sum", r"∑ ?xi?@#"),
    ("row total", "row (?:total|sum)@#"),
    ("column total", "column (?:total|sum)@#"),
    ("n", "(?:grand|overall|table) total@#"),
    ("observed", r"(?:observed|o\b)(?: counts?| frequenc\w+| values?)?@(?:#*|#)"
     r"|(?<!expected )(?:counts|frequencies)@#*"
     r"|# heads(?:,| and) # tails"),
    ("estimated", r"#(?= (?:estimated parameter|parameters? (?:is |are )?estimated))"),
    ("expected", r"expected(?: counts?| frequenc\w+| values?)?@(?:#*|#)"),
    ("q1", "(?:q1|(?:first|lower) quartile)@#"),
    ("q3", "(?:q3|(?:third|upper) quartile)@#"),
    ("r squared", rf"(?:{DETERMINATION})@#"),
    ("r", rf"(?:r|ρ|(?:{CORRELATION})(?: coefficient)?(?: between(?: [a-z]+){{2,4}})?)"
     r"@(?=-?0?\.)#"),
    ("covariance", r"(?:cov ?\(x, ?y\)|covariance)@#"),
    ("sx", "[sσ]x@#"),
    ("sy", "[sσ]y@#"),
    ("mean y", "ȳ@#"),
    ("slope", rf"(?:(?:{SLOPE}|coefficient)(?: estimate)?|b1?(?= ?=)|β̂1?)@#"),
    ("se", rf"(?:{STANDARD_ERROR})(?:\([^)]+\))?@#"),
    ("margin", r"(?:margin(?: of error)?|within|moe|me?|e|error)(?: of| is)?(?: at most"
     r"| no more than| less than| below)?@±? ?#|± ?#"),
    ("z", r"z(?:[- ](?:score|statistic|value))?@#"),
    ("t", r"t(?:[- ](?:statistic|value))?@#"),
    ("chi", r"(?:χ\^2|chi.squared?(?: statistic)?) ?(?:=|of|is) ?#"),
    ("f", r"f ?= ?#"),
    ("proportion", rf"(?:p̂{_GROUP}|p-?hat|(?:sample )?proportion)@(?=0?\.|[\d.]+%)#"),
    ("p", "p@#"),
    ("successes", r"#(?: (?!groups|samples)[a-z]+){0,2} (?:out of|of|in) (?:the "
     r"|a sample of )?#(?![%.]\d)"),
    ("μ", rf"(?:μ|mu|population (?:{MEAN}))@#"),
    ("mean", rf"(?:x̄{_GROUP}|d̄|x-?bar|difference(?! of two)|estimate"
     rf"|(?:{MEAN}|averaging|averages)s?"
     rf"(?: [a-z]+(?<!size))??)@{_TWO}"),
    ("σ", rf"(?:σ{_GROUP}|sigma|(?:population|known) (?:{DEVIATION}))@#"),
    ("σ^2", rf"(?:σ{_GROUP}\^2|(?:population|known) variance)@#"),
    ("s", rf"(?:s[12abp]?|sample (?:{DEVIATION}))@#"),
    ("s^2", r"(?:s[12abp]?\^2|sample variance)@#"),
    ("sd", rf"(?:{DEVIATION})s?@{_TWO}"),
    ("sd^2", rf"(?:{VARIANCE})@{_TWO}"),
    ("group size", r"(?<=groups )(?:of|with) #(?! (?:obs\w+ )?(?:in )?total)|#(?: [a-z]+)? "
     r"(?:each|per group|in each)"),
    ("k", r"k@#|#(?= (?:groups|treatments|categories|tests|comparisons|hypotheses|predictors))"),
    ("x", r"(?:x|score|mark|value|observation|scor(?:ed|es|ing))@#"),
    ("n", rf"(?:n{_GROUP}|(?:samples?|poll|survey)(?: of)?(?: sizes?)?"
     rf"|sizes?)@{_TWO}|(?<![\w.^])(\d+)(?= "
     rf"(?:{_NOUN}|¦))"),
    ("n", rf"\b(five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty)(?= {_NOUN})"),
    ("level", r"(?<![\d.])((?:80|9[0589]|99\.9|1|5|10)%)"),
    ("proportion", r"(?<![\d.])([\d.]*\d%)"),
)  # fmt: skip


def _require_count(values: list[float], expected_count: int) -> list[float]:
    if len(values) != expected_count:
        raise EvaluationError(
            f"the question gives {format_count(len(values), 'value')} for a quantity "
            f"that needs {expected_count}"
        )
    return values


def _pair_values(first: list[float], second: list[float]) -> Iterator[tuple[float, float]]:
    return zip(first, _require_count(second, len(first)), strict=True)


class Summary:
    """Reading a value that is absent or repeated raises EvaluationError."""

    def __init__(self, question: QuestionText) -> None:
        self.question = question
        self.budget = Budget()
        self.values: dict[str, list[float]] = defaultdict(list)
        self.values["successes"] = list(map(float, question.take(_TOTAL_THEN_COUNT)[::-1]))
        question.words = compile_template(_SAMPLE_INFIX).sub(r"\1 is \3, n = \2", question.words)
        for name, pattern in _PATTERNS:
            for numbers in question.take_all(pattern):
                self.values[name] += map(float, numbers)
        if question.has("z[- ]?score of #") and not question.has(RAW_SCORE) and self.has("z"):
            is_score = not self.has("x") and (self.has("mean") or self.has("μ"))
            if is_score and not question.has("percent|probab|area|proportion"):
                self.values["x"] = self.values.pop("z")
                question.words += " z-score"
        unread = list_numbers(question.words)
        if question.has("z[- ]?score|standardi[sz]e") and len(unread) == 1 and not self.has("x"):
            self.values["x"] = list(map(float, question.take("#")))

    def has(self, *names: str) -> bool:
        return all(self.values[name] or self.values[f"{name}^2"] for name in names)

    def get_all(self, *names: str) -> list[float]:
        """Return the values of the first of `names` that is given."""
        for name in names:
            if self.has(name):
                return self.values[name] + [math.sqrt(abs(it)) for it in self.values[f"{name}^2"]]
        raise EvaluationError(f"the question does not give the {names[0]}")

    def get(self, *names: str) -> float:
        first, *others = self.get_all(*names)
        if any(other != first for other in others):
            raise EvaluationError(f"the question gives several values for the {names[0]}")
        return first

    @property
    def alpha(self) -> float:
        level = self.get("level")
        return min(level, 1 - level)

    @property
    def deviations(self) -> list[float]:
        return self.get_all("σ", "s", "sd")

    @property
    def is_about_proportions(self) -> bool:
        return not any(map(self.has, ("σ", "s", "sd", "se", "mean", "t")))

    @property
    def sizes(self) -> list[float]:
        sizes = self.values["successes"][1::2] or self.get_all("n", "group size")
        is_shared = len(sizes) == 1 and (
            len(self.values["mean"]) == 2 or len(self.values["proportion"]) == 2
        )
        return sizes * 2 if is_shared else sizes

    @property
    def size(self) -> float:
        return _require_count(self.sizes, 1)[0]

    @property
    def estimates(self) -> list[float]:
        if not self.is_about_proportions:
            return self.get_all("mean", "slope")
        counts = self.values["successes"][::2] or self.values["x"]
        if counts and not self.has("proportion"):
            return [count / size for count, size in _pair_values(counts, self.sizes)]
        return self.get_all("proportion", "p")

    @property
    def estimate(self) -> float:
        first, *others = self.estimates
        return first - sum(others)

    @property
    def pooled_variance(self) -> float:
        pairs = _pair_values(self.sizes, self.deviations)
        return sum((n - 1) * s * s for n, s in pairs) / (sum(self.sizes) - len(self.sizes))

    @property
    def pooled_proportion(self) -> float:
        return sum(n * p for n, p in _pair_values(self.sizes, self.estimates)) / sum(self.sizes)

    def list_standard_errors(self, *, is_test: bool = False) -> list[float]:
        if self.has("se"):
            return [self.get("se")]
        sizes = self.sizes
        if self.is_about_proportions:
            is_null = is_test and len(sizes) == 1
            proportions = [self.get("null", "p")] if is_null else self.estimates
            variances = [p * (1 - p) for p in proportions]
        else:
            variances = [s * s for s in self.deviations]
            variances *= len(sizes) if len(variances) == 1 else 1
        unpooled = compute_square_root(sum(v / n for v, n in _pair_values(variances, sizes)))
        if len(sizes) == 1 or self.question.has("welch|unequal|unpooled"):
            return [unpooled]
        if self.is_about_proportions:
            variance = self.pooled_proportion * (1 - self.pooled_proportion)
        else:
            variance = variances[0] if len(self.deviations) == 1 else self.pooled_variance
        pooled = compute_square_root(variance * sum(1 / n for n in sizes))
        return [pooled] if self.question.has("pooled|equal var") else [unpooled, pooled]

    @property
    def families(self) -> list[str]:
        """The sampling distributions that the question allows."""
        has = self.question.has
        if has(r"χ|chi\b|goodness|contingency") or self.has("observed"):
            return ["chi-squared"]
        if has(r"f\b(?<!d\.f)|anova"):
            return ["F"]
        if has(r"t(?<!'t)\b|student's|welch") or self.has("r"):
            return ["t"]
        if has(r"z(?:\b|α)") or self.has("σ") or not (self.has("df") or self.has("n")):
            return ["normal"]
        if self.has("df"):
            return ["t"]
        if self.is_about_proportions:
            return ["normal"]
        is_small = self.has("s") and sum(self.sizes) < _NORMAL_SAMPLE_SIZE
        return ["t"] if is_small else ["t", "normal"]

    @property
    def group_count(self) -> float:
        if self.has("observed"):
            return len(self.values["observed"])
        return self.get("k")

    @property
    def anova_degrees(self) -> tuple[float, float]:
        if len(self.values["df"]) == 2:
            return self.values["df"][0], self.values["df"][1]
        count = self.get("k")
        total = count * self.get("group size") if self.has("group size") else self.get("n")
        if self.question.has("predictors|regression"):
            return count, total - count - 1
        return count - 1, total - count

    def list_degrees_of_freedom(self) -> list[float]:
        has = self.question.has
        if self.has("df"):
            return [self.get("df")]
        if self.has("shape"):
            row_count, column_count = _require_count(self.values["shape"], 2)
            return [(row_count - 1) * (column_count - 1)]
        if self.families == ["F"] or (has("estimat") and not self.has("estimated")):
            raise EvaluationError("there are several degrees of freedom")
        if has("predictors"):
            return list(reversed(self.anova_degrees))
        if self.families == ["chi-squared"] and not has("varian"):
            return [self.group_count - 1 - sum(self.values["estimated"])]
        sizes = self.sizes
        if has("regression|slope|correlation") or self.has("r"):
            return [self.size - 2]
        if len(sizes) == 1:
            is_two_sample = has("two|groups|independent")
            return [sizes[0] - 1, *[sizes[0] - 2, 2 * sizes[0] - 2] * is_two_sample]
        if has("pooled|equal var") and not has("unequal|unpooled"):
            return [sum(sizes) - 2]
        degrees = [sum(sizes) - 2] * (not has("welch")) + [min(sizes) - 1]
        if has("welch") or not self.is_about_proportions:
            terms = [(s * s / n, n - 1) for s, n in _pair_values(self.deviations, sizes)]
            welch = sum(v for v, _ in terms) ** 2 / sum(v * v / n for v, n in terms)
            degrees += [welch, math.floor(welch)]
        return degrees

    def list_distributions(self) -> list[Distribution]:
        distributions = []
        for name in self.families:
            arguments: list[tuple[float, ...]] = [(0, 1)]
            if name == "F":
                arguments = [self.anova_degrees]
            elif name != "normal":
                arguments = [(it,) for it in self.list_degrees_of_freedom()]
            distributions += [Distribution(name, it, self.budget) for it in arguments]
        return distributions

    def list_tail_counts(self) -> list[int]:
        has = self.question.has
        if has(r"(?:two|2)[- ](?:sid|tail)|≠|zweiseitig|bilat[eé]ral|双侧"):
            return [2]
        if has(r"(?:one|1|left|right|upper|lower)[- ](?:sid|tail)|[<>]|einseitig|unilat|单侧"):
            return [1]
        if has(r"confidence|c\.?i\b|interval|margin|within|konfidenz|置信"):
            return [2]
        return [1] if self.families[0] in ("chi-squared", "F") else [2, 1]

    def list_critical_values(self) -> list[float]:
        """Return the upper critical values, exact and as tables round them."""
        if self.has("critical"):
            return [abs(self.get("critical"))]
        values = [
            distribution.compute_quantile(1 - self.alpha / tail_count)
            for distribution in self.list_distributions()
            for tail_count in self.list_tail_counts()
        ]
        return [*values, *(round(it, place_count) for it in values for place_count in (3, 2))]

    def list_multipliers(self) -> list[float]:
        """Return the multiples of the standard error that a confidence interval may use."""
        for name in ("z", "t"):
            if self.has(name):
                return [self.get(name)]
        values = self.list_critical_values()
        is_normal = self.families == ["normal"]
        return values + [2] * (is_normal and 1.96 in values) + [2.575] * (2.576 in values)

    def list_margins(self) -> list[float]:
        if self.has("margin"):
            return [self.get("margin")]
        return [k * it for k in self.list_multipliers() for it in self.list_standard_errors()]

    def list_test_statistics(self) -> list[float]:
        for name in ("z", "t", "chi", "f"):
            if self.has(name):
                return [self.get(name)]
        if self.has("observed"):
            observed = self.values["observed"]
            expected = self.values["expected"]
            if not expected and self.question.has("fair|equal|uniform"):
                expected = [sum(observed) / len(observed)]
            expected = expected * len(observed) if len(expected) == 1 else expected
            scale = sum(observed) / sum(expected) if observed[1:] else 1
            pairs = _pair_values(observed, expected)
            return [sum((o - scale * e) ** 2 / (scale * e) for o, e in pairs)]
        if self.has("msb"):
            return [self.get("msb") / self.get("mse")]
        if self.has("ssb"):
            between, within = self.anova_degrees
            error = self.get("sse") if self.has("sse") else self.get("sst") - self.get("ssb")
            return [self.get("ssb") / between / (error / within)]
        if self.has("r"):
            return [self.get("r") * compute_square_root((self.size - 2) / (1 - self.get("r") ** 2))]
        if self.families == ["chi-squared"] and self.has("successes") and self.question.has("coin"):
            return [self.size * (2 * self.estimate - 1) ** 2]
        if self.families == ["chi-squared"]:
            return [(self.size - 1) * (self.get("s") / self.get("σ")) ** 2]
        if self.families == ["F"]:
            first, second = _require_count(self.deviations, 2)
            return [(first / second) ** 2, (second / first) ** 2]
        errors = self.list_standard_errors(is_test=True)
        if len(self.estimates) == 2:
            difference = self.estimate - sum(self.values["null"])
            if len(self.get_all("n", "successes", "se")) == 1 and not self.question.has(
                _TWO_GROUPS
            ):
                errors.append(errors[0] / math.sqrt(2))  # one of the two is the null value
            return [sign * difference / error for error in errors for sign in (1, -1)]
        has_zero_null = not self.has("null") and (self.has("slope") or self.question.has("paired"))
        null = 0 if has_zero_null else self.get("null", "μ", "alternative", "p")
        return [(self.estimate - null) / error for error in errors]

    def list_p_values(self) -> list[float]:
        if self.has("p-value") or (self.has("p") and not (self.has("n") or self.has("successes"))):
            return [self.get("p-value", "p")]
        is_lower_tailed, is_upper_tailed = (
            self.question.has("left|lower|<"),
            self.question.has("right|upper|>"),
        )
        values = []
        for distribution in self.list_distributions():
            for statistic in self.list_test_statistics():
                for cdf in map(distribution.compute_cdf, (statistic, round(statistic, 2))):
                    is_upper = is_upper_tailed or distribution.name in ("chi-squared", "F")
                    tail = cdf if is_lower_tailed else 1 - cdf if is_upper else min(cdf, 1 - cdf)
                    tails = {1: tail, 2: 2 * min(cdf, 1 - cdf)}
                    values += [tails[count] for count in self.list_tail_counts()]
        return values

    def summarize_pairs(self) -> PairedSummary:
        def get_optional(name: str) -> float:
            return self.get(name) if self.has(name) else math.nan

        sxx, sxy, syy = map(get_optional, ("sxx", "sxy", "syy"))
        if self.has("sx", "sy"):
            sxx, syy = self.get("sx") ** 2, self.get("sy") ** 2
            if self.has("r") or self.has("slope"):
                is_correlation = self.has("r")
                sxy = self.get("r", "slope") * (
                    compute_square_root(sxx * syy) if is_correlation else sxx
                )
            elif self.has("covariance"):
                sxy = self.get("covariance")
        elif self.has("slope"):
            sxx, sxy = 1, self.get("slope")
        return PairedSummary(get_optional("mean"), get_optional("mean y"), sxx, sxy, syy)
