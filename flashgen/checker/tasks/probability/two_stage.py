"""Total probability and Bayes' rule for a source that is chosen first, and an event after it."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import Goal, make_goal_claims
from flashgen.checker.toolkit.probability.text import (
    QuestionText,
    compile_template,
    list_numbers,
    parse_number,
)
from flashgen.checker.toolkit.probability.vocabulary import SHARE

_PROBABILITY = r"#(?<=%)|(?<![\d.])(0?\.\d+|\d+/[1-9]\d*)"
_CONDITIONAL = (
    r"(?:given|if|when|otherwise|of (?:the|those|these|all)|among|rates?|defect\w*|faulty|rest"
    r"|respectively|wenn|davon|sonst|si|parmi|sinon|ausschuss\w*)\b|次品|其中|% of"
)
_OTHER_EXPERIMENT = (
    r"(?:both|independent\w*|at (?:least|most)|either|neither|exactly|twice|again|markov|tomorrow"
    r"|next|series|parallel|expect\w*|odds|many|mean|deviation|confiden\w+|second|times|all of|or"
    r"|interest|discount|price|increase\w*|decrease\w*|two (?:\w+ )?(?:are|tests|items)|only|beide"
    r"|sensitivity|specificity|loss|transferred|moved)\b"
    r"|of th[eo]se.*of th[eo]se|pr?\([^()]*\) ?="
)
_NEGATION = (
    r"\b(?:not?|non\w*|other\w*|rest|never|without|negative|correct\w*|good|nicht|pas)\b|n't"
)
_COMPLEMENTARY_RATE = r"not|n't|never|negative|correct|accura|right|pass|good|nicht|pas\b"
_POSTERIOR = r"\b(?:given|if|from|came|was|by|who|sachant|wenn|stammt)\b|\|"
_SOURCE = r"(?:from|by|was|is) (?:[a-z]+ )?([a-d1-4])\b(?! [a-z]+\?)"
_COLORS = "red|blue|green|white|black|yellow|gold|silver"
_STOP_WORDS = {"the", "and", "with", "that", "are", "what", "prob", "give", "has", "have", "from"}


class _Tree(NamedTuple):
    """The probability of each source, and that of the event for each source."""

    priors: Sequence[Fraction]
    rates: Sequence[Fraction]

    @property
    def joints(self) -> list[Fraction]:
        return [prior * rate for prior, rate in zip(self.priors, self.rates, strict=True)]

    @property
    def total(self) -> Fraction:
        return sum(self.joints, Fraction())

    @property
    def posteriors(self) -> list[Fraction]:
        return [it / self.total for it in self.joints] if self.total else []

    def list_results(self) -> list[Fraction]:
        """Return the total and the posteriors, for the event and for its complement."""
        trees = self, _Tree(self.priors, [1 - it for it in self.rates])
        values = [x for it in trees for x in (it.total, *it.posteriors)]
        return [*values, *(1 - it for it in values)]


def _iterate_trees(values: Sequence[Fraction]) -> Iterator[_Tree]:
    """The priors come first, alternate with the rates, or come last. The last may be implied."""
    count = (len(values) + 1) // 2
    is_implied = len(values) % 2
    given_count = count - is_implied
    alternating = [*values[1 : 2 * given_count : 2], *values[2 * given_count :]]
    for priors, rates in (
        (values[:given_count], values[given_count:]),
        (values[: 2 * given_count : 2], alternating),
        (values[count:], values[:count]),
    ):
        remainder = Fraction(1) - sum(priors)
        if remainder > 0 if is_implied else remainder == 0:
            yield _Tree([*priors, *[remainder] * is_implied], rates)


def _read_percentages(question: QuestionText) -> tuple[list[_Tree], list[Fraction]]:
    """Return the possible trees, and the results under other interpretations of the numbers."""
    pattern = compile_template(_PROBABILITY)
    values = [parse_number(it[1] or it[2]) for it in pattern.finditer(question.words)]
    is_valid = 3 <= len(values) <= 8 and all(0 <= it <= 1 for it in values)
    if not is_valid or not question.has(_CONDITIONAL) or question.has(_OTHER_EXPERIMENT):
        return [], []
    clauses = [it for it in re.split(r"[.,;] |\band\b", question.words) if pattern.search(it)]
    question.words = pattern.sub("¦", question.words)
    trees = list(_iterate_trees(values))
    if len(values) > 3 or not trees:
        return trees, []
    # The third number may be the event's total probability, or be about its complement.
    others = [
        math.prod(values, start=Fraction(1)),
        *(a * b / c for a, b, c in permutations(values) if c),
    ]
    variants = []
    if question.has(_COMPLEMENTARY_RATE):
        variants += [_Tree(it.priors, [it.rates[0], 1 - it.rates[1]]) for it in trees]
    first, *later = map(_collect_stems, clauses)
    if len(later) == 2 and (
        len(first & later[1]) > len(first & later[0]) or re.search(_NEGATION, clauses[1])
    ):
        variants.append(_Tree(trees[0].priors, trees[0].rates[::-1]))
    return trees, others + [x for it in variants for x in it.list_results()]


def _read_urns(question: QuestionText) -> list[_Tree]:
    """Read urns with two colors each, one of which is chosen with equal probability."""
    contents = rf"# ({_COLORS})(?: [a-z]+)?(?:,| and) # ({_COLORS})"
    urns = []
    while match := question.take_match(contents):
        urns.append({match[2]: parse_number(match[1]), match[4]: parse_number(match[3])})
    colors = set(re.findall(rf"\b(?:{_COLORS})\b", question.words))
    is_uniform = question.has(r"(?:urn|box|bag|jar|one)\b[a-z ]{0,14} at random|fair coin")
    if len(urns) < 2 or len(colors) != 1 or not is_uniform or question.has(_OTHER_EXPERIMENT):
        return []
    if question.has(r"(?:two|three|2|3) (?:balls|marbles)|each|replac|without|another"):
        return []
    question.words = re.sub(r"(?<=urn |box |bag |jar )\d", "", question.words)
    rates = [it.get(min(colors), Fraction()) / (sum(it.values()) or 1) for it in urns]
    return [_Tree([Fraction(1, len(urns))] * len(urns), rates)]


def _read_coins(question: QuestionText) -> list[_Tree]:
    """Read fair coins and one with two heads, of which one is chosen and shows only heads."""
    if question.has(r"tails?|next|again|another|biased|\d%|\.\d"):
        return []
    question.words = re.sub(
        r"(?:two|double|2)[- ]headed|(?:has|with) two heads", "", question.words
    )
    question.words = question.words.replace("twice", "2 times")
    counts = question.take("# (?:times|heads|flips|tosses)") or [Fraction(1)]
    fair = question.take("# fair")
    sizes = [it + 1 for it in fair] or question.take("# coins") or [Fraction(2)]
    is_read = set(list_numbers(question.words)) <= {1, *counts, *sizes}
    if not is_read or counts[0] not in range(1, 60) or sizes[0] < 2:
        return []
    question.words = compile_template("#").sub("¦", question.words)
    return [
        _Tree([1 / sizes[0], 1 - 1 / sizes[0]], [Fraction(1), Fraction(1, 2 ** int(counts[0]))])
    ]


def _collect_stems(words: str) -> set[str]:
    return {it[:4] for it in re.findall(r"[a-zß-ÿ]{3,}", words)} - _STOP_WORDS


def _find_source_index(request: str, text: str) -> int:
    """Return the index of the source that `request` names by a letter or a number, or else 0."""
    if "fair" in request:
        return 1
    if not (match := re.search(_SOURCE, request)):
        return 0
    labels = list(dict.fromkeys(re.findall(r"(?<=[a-z,] )[A-D1-4](?![\w%/]|\.\d)", text)))
    label = match[1].upper()
    labels = [it for it in labels if it.isdigit() == label.isdigit()]
    is_listed = label in labels and len(labels) > 1
    return labels.index(label) if is_listed else "ABCD1234".index(label) % 4


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    request = re.split(r"[.;] ", question.all_words.rstrip(". "))[-1]
    if not compile_template(SHARE).search(request) or compile_template(_PROBABILITY).search(
        request
    ):
        return
    others: list[Fraction] = []
    if question.has(r"(?:two|double|2)[- ]headed|(?:has|with) two heads"):
        trees = _read_coins(question)
    elif question.has(rf"# (?:{_COLORS})"):
        trees = _read_urns(question)
    else:
        trees, others = _read_percentages(question)
    if not trees:
        return
    index = _find_source_index(request, question.text)
    is_observed = re.search(r"\. (?:an?|one) [^.\d]+\. [^.]+\Z", question.all_words.rstrip("."))
    is_posterior = (
        re.search(f"{_POSTERIOR}|fair|headed", request)
        or index
        or (is_observed and "that the" in request)
    )
    names_source = bool(re.search(_SOURCE, request) or re.search("fair|headed", request))
    is_certain = names_source and not question.has(_NEGATION)
    question.words = re.sub(r"\b[a-z]+ [1-4]\b(?![.,]\d)", "", question.words)

    def list_alternatives() -> list[Fraction]:
        joints = [
            x
            for it in trees
            for x in (*it.joints, *(p - j for p, j in zip(it.priors, it.joints, strict=True)))
        ]
        is_joint = re.search(r"\b(?:and|und|et|y)\b|∩|,", request) or not is_posterior
        results = [x for it in trees[is_certain:] for x in it.list_results()]
        return [*others, *results, *joints * bool(is_joint)]

    def list_values() -> list[Fraction]:
        if re.search(_NEGATION, request):
            return []
        return trees[0].posteriors[index : index + 1] if is_posterior else [trees[0].total]

    goal = Goal(
        "probability",
        lambda _: list_values() or list_alternatives(),
        list_alternatives=list_alternatives,
    )
    yield from make_goal_claims(model, [goal], question.find_ambiguity())


TASK = Task(
    "total-probability",
    "The total probability of an event that has several sources, or the probability of a source.",
    {
        "en": r"probability|chances?|likely|\\?pr?(?=\()"
        r"|what (?:fraction|percent\w*|proportion|share)",
        "de": r"wahrscheinlich\w*",
        "fr": "probabilité",
        "es": "probabilidad",
        "zh": "概率",
    },
    generate_claims,
    [
        Example(
            "Plant A makes 70% of the chips and plant B the rest; 1% and 4% are defective. "
            "What is the probability that a defective chip came from plant B?",
            ["12/19"],
            ["3/10"],
        ),
        Example(
            "Plant B makes 40% of the chips and plant A 60%; 5% and 2% are defective. "
            "What is the probability that a defective chip came from plant A?",
            ["3/8"],
            ["5/8"],
        ),
        Example(
            "A bag has 3 fair coins and a two-headed coin. One is drawn and shows heads 2 times. "
            "What is the probability that it was the two-headed coin?",
            ["4/7"],
            ["2/5"],
        ),
        Example(
            "10% of the patients have flu, 80% of those have a fever, and 20% of all have a fever."
            " What is the probability of flu given a fever?",
            not_refuted=["0.4"],
        ),
    ],
)
