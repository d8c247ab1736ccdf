"""Probabilities for dice, coins, cards and urns. Every word of the question must be understood."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from operator import contains, eq
from typing import Any, NamedTuple

from flashgen.algebra.budget import Budget
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.probability._experiments import (
    COMPARISON,
    POSTFIX_COMPARISON,
    Event,
    Experiment,
    Sample,
    make_comparison,
    parse_count_event,
    simplify_words,
)
from flashgen.checker.toolkit.probability.goals import Goal, compute_square_root, make_goal_claims
from flashgen.checker.toolkit.probability.text import QuestionText
from flashgen.checker.toolkit.probability.vocabulary import (
    EXPECTATION,
    PROBABILITY,
    VARIANCE,
)

_SUITS = ("heart", "diamond", "club", "spade")
_RANKS = {"ace": (1,), "jack": (11,), "queen": (12,), "king": (13,), "face": (11, 12, 13)}
_FACES = {str(n): (n,) for n in range(1, 7)} | {
    "even": (2, 4, 6), "odd": (1, 3, 5), "prime": (2, 3, 5),
}  # fmt: skip
# The number of five-card hands. A second count includes the hands that rank higher.
_POKER_HANDS = {
    "royal flush": (4,), "straight flush": (36, 40), "4 a kind": (624,), "full house": (3_744,),
    "flush": (5_108, 5_148), "straight": (10_200, 10_240), "3 a kind": (54_912,),
    "2 pair": (123_552,), "2 pairs": (123_552,), "1 pair": (1_098_240,),
    "exactly 1 pair": (1_098_240,),
}  # fmt: skip
_COLORS = "red|blue|green|white|black|yellow|orange|purple|men|women|boys|girls"
_ORDERED_PAIR = (
    r"(?:first|second) (?:larger|greater|higher|smaller|less|lower) than (?:first|second)"
)
_PROPERTIES: Mapping[str, Callable[[Any], bool]] = {
    "even": lambda n: n % 2 == 0,
    "odd": lambda n: n % 2 == 1,
    "prime": lambda n: n > 1 and all(n % it for it in range(2, math.isqrt(n) + 1)),
    "perfect square": lambda n: n >= 0 and math.isqrt(n) ** 2 == n,
}
_MAX_RANGE_LENGTH = 10_000
_NOT_NOUN = "and|draw|all|both|at |exactly|neither"
_DEFECTIVE = "defective|broken|faulty|bad"


class _Setup(NamedTuple):
    """An experiment, the names of its kinds of items, and the words that are left for the event."""

    experiment: Experiment
    kinds: Mapping[str, Callable[[Any], bool]]
    words: str


def _remove_words(words: str, pattern: str) -> str:
    return " ".join(re.sub(rf"\b(?:{pattern})\b", " ", words).split())


def _take_count(words: str, pattern: str) -> tuple[int | None, str]:
    """Return the number in the first match of `pattern`, and `words` without that match."""
    if not (match := re.search(rf"\b(?:{pattern})\b", words)):
        return None, words
    count = int(next(filter(None, match.groups())))
    return count, f"{words[: match.start()]} {words[match.end() :]}"


def _read_repeated_trials(words: str) -> _Setup | None:
    nouns, original = "dice|coin|kids|children", words
    count, words = _take_count(words, rf"(?<!least )(?<!exactly )(\d+) (?:{nouns})(?: roll)?")
    if count in (None, 1):
        count, words = _take_count(
            words, r"roll (\d+) times|(?:dice|coin) (\d+) times|(\d+) roll(?!.* times)"
        )
    population: Mapping[Any, int] = dict.fromkeys(range(1, 7), 1)
    kinds = {name: partial(contains, faces) for name, faces in _FACES.items()}
    for *sides, noun in (("head", "tail", "coin"), ("girl", "boy", "kids|children")):
        if re.search("|".join([*sides, noun]), original):
            population, kinds = dict.fromkeys(sides, 1), {it: partial(eq, it) for it in sides}
    words = _remove_words(words, rf"(?:an? )?(?:{nouns}|family)|roll|usual|50/50|model")
    return _Setup(Experiment(population, count or 1, True), kinds, words)


def _read_cards(words: str) -> _Setup | None:
    count, words = _take_count(words, r"(?:a )?(?<!least )(?<!exactly )(\d+) cards?(?: hand)?")
    is_replaced = "with replacement" in words
    words = _remove_words(
        words, r"with(?:out)? replacement|an? (?=cards?|$)|cards?|draw|(?:bridge |poker )?hand"
    )
    cards = {name: set(product(ranks, _SUITS)) for name, ranks in _RANKS.items()}
    suits = {"red": _SUITS[:2], "black": _SUITS[2:]} | {it: (it,) for it in _SUITS}
    cards |= {name: set(product(range(1, 14), it)) for name, it in suits.items()}
    named = [name for name in cards if name in words]
    population = Counter(
        frozenset(name for name in named if card in cards[name])
        for card in product(range(1, 14), _SUITS)
    )
    kinds: dict[str, Callable[[Any], bool]] = {name: frozenset([name]).issubset for name in named}
    return _Setup(Experiment(population, count or 1, is_replaced), kinds, words) if named else None


def _read_urn(words: str) -> _Setup | None:
    listing = re.search(
        rf"(?:\d+ (?:{_COLORS})(?: (?!{_NOT_NOUN})[a-z]+)?(?: and)? ?){{2,}}",
        words,
    )
    if defects := re.search(rf"(\d+) ([a-z]+) (?:which )?(\d+) (?:which )?({_DEFECTIVE})", words):
        population = {defects[4]: int(defects[3]), "good": int(defects[1]) - int(defects[3])}
        nouns, listing = [defects[2]], defects
    elif listing:
        population = {name: int(n) for n, name in re.findall(rf"(\d+) ({_COLORS})", listing[0])}
        nouns = re.findall(r"\b(?:ball|[a-z]+s)\b", _remove_words(listing[0], _COLORS))
    else:
        return None
    words = words.replace(listing[0], " ", 1)
    noun = "|".join(f"{it.removesuffix('s')}s?" for it in [*nouns, "ball"])
    count, words = _take_count(
        " ".join(words.split()), rf"(\d+)(?: (?:{noun}))? draw|draw (\d+)(?! (?:{_COLORS}))"
    )
    is_replaced = "with replacement" in words
    words = _remove_words(words, rf"with(?:out)? replacement|(?:an? )?(?:{noun})|draw")
    if count is None and (counts := re.findall(r"\d+", words)) and not re.search(COMPARISON, words):
        count = sum(map(int, counts))
    if min(population.values()) < 0:
        return None
    kinds = {name: partial(eq, name) for name in population}
    return _Setup(Experiment(population, count or 1, is_replaced), kinds, words)


def _add_items(sample: Sample) -> int:
    return int(sum(item * count for item, count in sample.items()))


def _count_items(is_selected: Callable[[Any], bool], sample: Sample) -> int:
    return sum(count for item, count in sample.items() if is_selected(item))


_MEASURES: Mapping[str, Callable[[Sample], int]] = {
    "sum": _add_items,
    "product": lambda sample: math.prod(sample.elements()),
    "absolute difference": lambda sample: max(sample) - min(sample),
    **dict.fromkeys(("max", "maximum", "larger", "higher", "largest"), max),
    **dict.fromkeys(("min", "minimum", "smaller", "lower", "smallest"), min),
}


def _parse_event(words: str, setup: _Setup) -> Event | None:
    experiment = setup.experiment
    is_dice = 6 in experiment.population
    words = re.sub(r"\Aa ", "", words.strip())
    if words.startswith("not ") and experiment.draw_count == 1 and " or " not in words:
        event = _parse_event(words[4:], setup)
        return (lambda sample: not event(sample)) if event else None
    if re.fullmatch(r"(?:(?:both|all) )?same(?: color)?|doubles?", words):
        is_by_kind = is_dice or isinstance(next(iter(experiment.population)), str)
        return (lambda sample: len(sample) == 1) if is_by_kind else None
    kind = "|".join(setup.kinds)
    if match := re.fullmatch(rf"more ({kind}) than ({kind})", words):
        first, second = (partial(_count_items, setup.kinds[it]) for it in match.groups())
        return lambda sample: first(sample) > second(sample)
    if re.fullmatch(r"(?:all )?different(?: color)?|1 each(?: color)?", words) or (
        re.fullmatch(r"(?:each|every) face (?:appears )?(?:exactly )?1 times", words)
        and experiment.draw_count == len(experiment.population)
    ):
        return lambda sample: len(sample) == experiment.draw_count
    subject = "(?:(" + "|".join(_MEASURES) + ") )" + "?" * (experiment.draw_count == 1)
    pattern = (
        rf"{subject}(?:a )?(?:(?:({COMPARISON}) )?(\d+)(?: ({POSTFIX_COMPARISON})| or "
        rf"(?:a )?(\d+))?|(even|odd))"
    )
    if is_dice and (match := re.fullmatch(pattern, words)):
        measure = _MEASURES[match[1] or "sum"]
        if match[6]:
            return lambda sample: measure(sample) % 2 == (match[6] == "odd")
        tests = [make_comparison(match[2] or match[4], it) for it in (match[3], match[5]) if it]
        return lambda sample: any(test(measure(sample)) for test in tests)
    return parse_count_event(words, setup.kinds, experiment.draw_count)


def _compute_sequence(setup: _Setup, steps: list[tuple[str, bool]], _: Budget) -> list[Fraction]:
    """Return the probability that each draw in turn is, or is not, of the named kind."""
    population, probability = dict(setup.experiment.population), Fraction(1)
    for name, is_selected in steps:
        items = [it for it in population if setup.kinds[name](it) == is_selected]
        probability *= Fraction(sum(population[it] for it in items), sum(population.values()))
        if items and not setup.experiment.is_replaced:
            population[items[0]] -= 1
    return [probability]


def _read_probability(setup: _Setup) -> Callable[[Budget], list[Fraction]] | None:
    name = "|".join(setup.kinds)
    words = re.sub(r"\A(?:a )+", "", setup.words)
    if match := re.fullmatch(rf"first ({name}) (?:appears |occurs )?(\d\d?)(?:st|nd|rd|th)", words):
        steps = [(match[1], False)] * (int(match[2]) - 1) + [(match[1], True)]
        return partial(_compute_sequence, setup, steps) if setup.experiment.is_replaced else None
    if match := re.fullmatch(rf"(?:first|second|third|last) (?:1 )?(?:an? )?({name})", words):
        return partial(_compute_sequence, setup, [(match[1], True)])  # the draws are exchangeable
    is_die_pair = 6 in setup.experiment.population and setup.experiment.draw_count == 2
    if is_die_pair and re.fullmatch(_ORDERED_PAIR, words):
        return lambda it: [setup.experiment.compute_mean(lambda x: len(x) - 1, None, it) / 2]
    ordered = (
        rf"first (?:an? )?({name}) (?:and )?second (?:an? )?({name})|({name}) (?:and )?then "
        rf"(?:an? )?({name})"
    )
    if match := re.fullmatch(ordered, words):
        is_overlapping = any(
            type(it) is frozenset and len(it) > 1 for it in setup.experiment.population
        )
        steps = [(it, True) for it in match.groups() if it]
        return None if is_overlapping else partial(_compute_sequence, setup, steps)
    if match := re.fullmatch(r"(?:given |and )?(at least 1 .+?) (both .+)", words):
        words = f"{match[2]} given {match[1]}"
    if words.startswith("given "):  # the condition comes first, and nothing marks its end
        items = words.split()[1:]
        splits = ((" ".join(items[n:]), " ".join(items[:n])) for n in range(1, len(items)))
        valid = [it for it in splits if all(_parse_event(part, setup) for part in it)]
        words = " given ".join(valid[0]) if len(valid) == 1 else words
    events = [_parse_event(it, setup) for it in words.split(" given ", 1)]
    event, condition = events[0], events[1] if events[1:] else None
    if event is None or None in events:
        return None
    return lambda budget: [setup.experiment.compute_mean(event, condition, budget)]


def _read_moment(setup: _Setup) -> Goal | None:
    name = "|".join(setup.kinds)
    match = re.fullmatch(
        rf"(?:a )*(?:({VARIANCE}|deviation)|{EXPECTATION})(?: a)*"
        rf"(?: ({'|'.join(_MEASURES)})| ({name})s?)?(?: a)*",
        setup.words,
    )
    experiment = setup.experiment
    if not match or not (
        match[3] or (6 in experiment.population and (match[2] or experiment.draw_count == 1))
    ):
        return None

    def measure(sample: Sample) -> int:
        if match[3]:
            return _count_items(setup.kinds[match[3]], sample)
        return _MEASURES[match[2] or "sum"](sample)

    def compute(budget: Budget) -> list[Fraction | float]:
        mean = experiment.compute_mean(measure, None, budget)
        if match[1]:
            variance = experiment.compute_mean(lambda it: measure(it) ** 2, None, budget) - mean**2
            return [compute_square_root(variance) if is_deviation else variance]
        return [mean]

    is_deviation = match[1] == "deviation"
    return Goal(
        "standard deviation" if is_deviation else "variance" if match[1] else "mean", compute
    )


def _read_uniform_choice(question: QuestionText) -> Goal | None:
    """Read one integer from a range, or one letter of a word, and a property of it."""
    is_uniform = question.has(r"random|equal|fair") and not question.has(r"twice|two|given|second")
    word = re.search(r"letter [a-z ]+ word \W?([A-Z]{3,})", question.text)
    ends = question.take(r"(?:from|numbered|labell?ed) # (?:to|through) #")
    if not is_uniform or not (word or (ends and 0 < ends[1] - ends[0] < _MAX_RANGE_LENGTH)):
        return None
    request = simplify_words(re.split(r"[.¦?] (?=\w)", question.words)[-1])
    request = re.sub(r"\A(?:(?:a|draw|letter|ticket|ball|card|integer|spinning) )+", "", request)
    items: Sequence[Any] = word[1].lower() if word else range(int(ends[0]), int(ends[1]) + 1)
    comparison = re.fullmatch(rf"({COMPARISON}) (\d+)", request)
    test: Callable[[Any], bool] | None
    if word:
        letters = {"vowel": "aeiou", "consonant": "bcdfghjklmnpqrstvwxyz"}.get(request, request)
        test = letters.__contains__ if len(request) == 1 or letters != request else None
    else:
        test = make_comparison(*comparison.groups()) if comparison else _PROPERTIES.get(request)
    if not test:
        return None
    question.words = re.sub(rf"\b{len(items)}\b|{re.escape(request[-3:])}\W*\Z", "", question.words)
    return Goal("probability", lambda _: [Fraction(sum(map(test, items)), len(items))])


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    words = simplify_words(re.sub(r"\Ae ?\[([a-z ]+)\]\W*\Z", r"mean \1", question.words))
    is_probability = question.has(rf"{PROBABILITY}|\Abinomial:")
    hand = _remove_words(
        words, r"(?:an? )?(?:5 cards? )?(?:poker(?: hand)?|hand|5 cards?)|draw|being"
    )
    if is_probability and question.has("poker|(?:5|five).card") and (
        counts := _POKER_HANDS.get(re.sub(r"\A(?:a )+| a\Z", "", hand))
    ):  # fmt: skip
        goal = Goal("probability", lambda _: [it / math.comb(52, 5) for it in counts])
        yield from make_goal_claims(model, [goal])
        return
    if is_probability and (choice := _read_uniform_choice(question)):
        yield from make_goal_claims(model, [choice], question.find_ambiguity())
        return
    if "coin" in words and "dice" in words:
        return
    if question.has(r"cards?\b|deck"):
        setup = _read_cards(words)
    elif re.search(r"\b(?:dice|coin|kids|children|head|tail)\b|\b6 \d+ roll", words):
        setup = _read_repeated_trials(words)
    else:
        setup = _read_urn(words)
    if not setup:
        return
    setup = setup._replace(words=re.sub(r"\A(?:a )+|(?: a)+\Z", "", setup.words))
    if setup.experiment.draw_count == 1 and (
        run := re.fullmatch(r"([2-9]) [a-z]+(?: (?:a )?(row))?", setup.words)
    ):
        experiment = setup.experiment._replace(draw_count=int(run[1]))
        if run[2] or question.has("replacement"):
            setup = _Setup(experiment, setup.kinds, re.sub(r" (?:a )?row", "", setup.words))
    if setup.experiment.draw_count == 1 and setup.words.startswith("both "):
        setup = setup._replace(experiment=setup.experiment._replace(draw_count=2))
    is_waiting_time = question.has(
        r"(?:number of|many) (?:\w+ )?(?:roll|toss|flip|throw|draw|time)"
    )
    if is_probability and (compute := _read_probability(setup)):
        yield from make_goal_claims(model, [Goal("probability", compute)])
    elif not (is_probability or is_waiting_time) and (moment := _read_moment(setup)):
        yield from make_goal_claims(model, [moment])


TASK = Task(
    "experiment",
    "The probability of an event, or an expected count, for dice, coins, cards or an urn.",
    {
        "en": r"probability|prob|chances?|likely|\\?pr?(?=\()|expect\w+|variance|deviation"
        r"|e(?=\$?\[)|binomial|mean of a",
        "de": r"wahrscheinlich\w*|erwartungswert|varianz",
        "fr": "probabilité|espérance",
        "es": "probabilidad|esperanza|varianza",
    },
    generate_claims,
    [
        Example("Roll two dice. Probability that the sum is at least 10?", ["1/6"], ["1/12"]),
        Example("A coin is flipped 5 times. P(at least 4 heads)?", ["3/16"], ["5/32"]),
        Example(
            "Probability of drawing a king or a heart from a deck of cards", ["4/13"], ["17/52"]
        ),
        Example(
            "A bag has 3 red and 2 green marbles. Two are drawn. Chance that they are the"
            " same color?",
            ["0.4"],
            ["13/25"],
        ),
        Example("Probability of a flush in a poker hand", ["0.00197", "0.00198"], ["0.0005"]),
        Example("Pick a number at random from 1 to 10. Chance that it is prime?", ["0.4"], ["0.5"]),
        Example("Expected value of a fair die roll", ["3.5"], ["3"]),
        Example("A loaded die is rolled. Probability of a six?", not_refuted=["1/3"]),
    ],
)
