"""Repeated draws from a finite population, and the words that describe their events."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from operator import eq, ge, gt, le, lt
from typing import Any, NamedTuple, TypeAlias

from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import BudgetExceededError, DomainError
from flashgen.checker.toolkit.probability.text import NUMBER_WORDS

Sample: TypeAlias = Counter[Any]
Event: TypeAlias = Callable[[Sample], bool]

_MAX_DRAW_COUNT = 1_000
_COMPARISONS = {
    "at least": ge, "or more": ge, "or higher": ge, "or greater": ge, "at most": le, "or fewer": le,
    "or less": le, "no more than": le, "more than": gt, "greater than": gt, "exceeds": gt,
    "over": gt, "above": gt, "fewer than": lt, "less than": lt, "under": lt, "below": lt,
    "exactly": eq, "≥": ge, "≤": le, ">": gt, "<": lt, "=": eq,
}  # fmt: skip
COMPARISON = "|".join(it for it in _COMPARISONS if not it.startswith("or "))
POSTFIX_COMPARISON = "|".join(it for it in _COMPARISONS if it.startswith("or "))
# The usual words of an exercise in other languages, and English synonyms.
_TRANSLATIONS = (
    ("at least", "mindestens|au moins|al menos"), ("at most", "höchstens|au plus"),
    ("exactly", "genau|exactement|exactamente|precisely"),
    ("without replacement", "ohne zurücklegen|sans remise|sin (?:reemplazo|reposición)"
     "|not replaced"),
    ("with replacement", "mit zurücklegen|avec remise|con (?:reemplazo|reposición)"),
    ("dice", r"dados equilibrados|die(?! (?:wahr|augen|summe))|würfeln?|dés?|dados?|d6"),
    ("coin", "coins|münzen?|pièces?|monedas?"), ("sum", "augensumme|summe|somme|suma|total|add up"),
    ("head", "heads|kopf|piles?|caras?"), ("tail", "tails|zahl|cruces|cruz"),
    ("both", "beide|ambas|ambos|les deux"), ("red", "reds|rote?n?|rouges?|roj[ao]s?"),
    ("blue", "blues|blaue?n?|bleue?s?|azul(?:es)?"), ("green", "grüne?n?|verte?s?|verdes?"),
    ("white", "weiße?n?|blanc(?:he|[ao])?s?"), ("black", "schwarze?n?|noire?s?|negr[ao]s?"),
    ("and", "und|et|y"), ("ball", "balls|kugeln?|boules?|bolas?"), ("color", "colou?rs?"),
    ("2 times", "twice|zweimal"), ("3 times", "dreimal"), ("1 times", "once"), ("2", "a pair of"),
    ("times", "mal|fois|veces"), ("1", "a single"), ("a", "an"), ("6", "sixes|6s|6's"), ("0",
     "no(?! more)|none"),
    ("draw", r"draws?|drawn|drawing|pick\w*|cho(?:o?se|sen)|select\w*|take|taken|grab|dealt|deal"
     r"|extraen|sacan|tire|zieht|gezogen"),
    ("roll", r"roll\w*|throw\w*|toss\w*|flip\w*|geworfen|würfe|lance|en lançant|lanzan?"),
    ("", r"what's|what|is|are|be|the|of|that|you|i|we|it|they|them|will|find|compute|calculate|if"
     r"|when|get|gets|getting|obtain\w*|show\w*|lands?|comes?|up|on|in|from|to|at(?! (?:le|mo))"
     r"|random\w*|fair|unbiased|standard|ordinary|well|shuffled|(?:6|six).sided|52.cards?|52 cards"
     r"|deck|pack|playing|there|has|have|having|holds?|contains?|containing|with(?! repl)"
     r"|urn[ae]?|bag|box|jar|probabilit\w+|probabilidad|prob|chances?|how likely|pr?(?=\()|equals?"
     r"|binomial|independent\w*|numbers?|faces(?= sum)|score|result|together|simultaneously"
     r"|for|wie|ist|die"
     r"|wahrscheinlich\w*|faire?n?|werden|wird|groß|dass|enthält|eine?r?|quelle|est|la|une?|de|que"
     r"|du|d'une?|résultat|à (?:six|6) faces|committee|group|team|batch|lot|shipment|class|outcome"
     r"|value|einmal|beim|mit|einem|des|del|un|al|con|zu|erhalten|d'obtenir|équilibrée?s?|contient|cuál|es|se|sean?|contiene|tiene|una|obtener"),
)  # fmt: skip


class Experiment(NamedTuple):
    """`population` maps each kind of item to its count, or to its weight if `is_replaced`."""

    population: Mapping[Any, Fraction | int]
    draw_count: int
    is_replaced: bool

    def iterate_samples(self, budget: Budget) -> Iterator[tuple[Fraction, Sample]]:
        """Yield each unordered sample with a weight that is proportional to its probability."""
        if not 0 < self.draw_count <= _MAX_DRAW_COUNT:
            raise BudgetExceededError
        for items in combinations_with_replacement(self.population, self.draw_count):
            budget.spend(10 + self.draw_count // 4)
            sample, weight = Counter(items), Fraction(1)
            for item, count in sample.items():
                size = self.population[item]
                if self.is_replaced:
                    weight *= Fraction(size) ** count / math.factorial(count)
                else:
                    weight *= math.comb(int(size), count)
            yield weight, sample

    def compute_mean(
        self, value: Callable[[Sample], int], condition: Event | None, budget: Budget
    ) -> Fraction:
        samples = [it for it in self.iterate_samples(budget) if not condition or condition(it[1])]
        if not (total := sum(weight for weight, _ in samples)):
            raise DomainError("the experiment has no such outcome")
        return sum((weight * value(sample) for weight, sample in samples), Fraction()) / total


def simplify_words(words: str) -> str:
    """Return the words that bear on an experiment, in English, with numbers as digits."""
    for replacement, pattern in _TRANSLATIONS:
        words = re.sub(rf"(?<![\w'])(?:{pattern})(?![\w'])", replacement, words)
    words = re.sub(r"[^\W\d]+", lambda it: str(NUMBER_WORDS.get(it[0], it[0])), words)
    words = re.sub(r"(?<=\d )ball (?=red|blue|green|white|black)", "", words)
    return " ".join(re.sub(r"[?¿:,;()!-]|\.(?!\d)", " ", words).split())


def make_comparison(operator: str | None, bound: str) -> Callable[[int], bool]:
    return lambda value: bool(_COMPARISONS[operator or "exactly"](value, int(bound)))


def parse_count_event(
    words: str, kinds: Mapping[str, Callable[[Any], bool]], draw_count: int
) -> Event | None:
    """Parse "at least 2 red", "both aces" or "2 red and 1 blue". `kinds` selects items by name."""
    name = "|".join(map(re.escape, kinds))
    clause = (
        rf"(?:({COMPARISON}) )?(\d+|all(?: \d+)?|both|neither) (?:({POSTFIX_COMPARISON}) )?"
        rf"(?:an? )?({name})s?"
    )
    conditions = []
    for text in words.split(" and "):
        if match := re.fullmatch(clause, text):
            bound = {"a": str(draw_count), "b": str(draw_count), "n": "0"}.get(
                match[2][0], match[2]
            )
            conditions.append((kinds[match[4]], make_comparison(match[1] or match[3], bound)))
        elif draw_count == 1 and (
            match := re.fullmatch(rf"(?:an? )?({name})(?: or (?:an? )?({name}))?", text)
        ):
            tests = [kinds[it] for it in match.groups() if it]
            conditions.append((partial(_matches_any, tests), bool))
        else:
            return None
    return lambda sample: all(
        test(sum(n for item, n in sample.items() if select(item))) for select, test in conditions
    )


def _matches_any(tests: list[Callable[[Any], bool]], item: object) -> bool:
    return any(test(item) for test in tests)
