"""The conventions that a card states: log base, angle unit, modulus, radix and rounding."""

from flashgen.algebra.context import Context
from flashgen.algebra.evaluator import ANGLE_CHOICE
from flashgen.algebra.precision import IntegerPrecision
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import Phrase, compile_pattern

_MAX_MODULUS_COUNT = 8
_RADIAN_SIGNS = r"rad|pi\b|π|'|\\int|\\lim|\\frac\{d|derivative|series"
_MODULUS = (
    r"(?:mod(?:ulo|ulus)?|[ZF]\}?\s*[_/]|GF\(|divided by|divisible by)"
    r"(?:\W|of|is|[a-z] ?=){0,6}(\d{1,9})"
)


class CardText:
    """All the text that a card shows, and which phrases it has."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._results: dict[Phrase, bool] = {}

    def mentions(self, phrase: Phrase) -> bool:
        if phrase not in self._results:
            self._results[phrase] = phrase.is_in(self.text)
        return self._results[phrase]


def read_conventions(card: CardText) -> Context:
    """Return a context that has the card's conventions and no definitions."""
    mentions = card.mentions
    stated = compile_pattern(_MODULUS).findall(card.text) if mentions(lexicon.MODULAR) else []
    implied = (
        n for phrase, moduli in lexicon.IMPLIED_MODULI.items() if mentions(phrase) for n in moduli
    )
    radixes = {
        n for phrase, bases in lexicon.IMPLIED_BASES.items() if mentions(phrase) for n in bases
    }
    precision: IntegerPrecision = "units" if mentions(lexicon.ROUNDING) else "exact"
    return Context(
        choices=_read_choices(card),
        integer_precision="significant" if mentions(lexicon.COARSE_ROUNDING) else precision,
        radixes=sorted(radixes),
        moduli=sorted({*map(int, stated), *implied} - {0, 1})[:_MAX_MODULUS_COUNT],
        has_matrices=mentions(lexicon.MATRICES),
    )


def _read_choices(card: CardText) -> dict[str, int]:
    """A convention is fixed only if the card names no other."""
    choices = {}
    bases = [index for index, phrase in enumerate(lexicon.LOG_BASES) if card.mentions(phrase)]
    has_bits = bases == [0] and "bit" in card.text
    if len(bases) == 1 and not has_bits and not card.mentions(lexicon.CHANGE_OF_BASE):
        choices["log"] = bases[0]
    has_degrees = card.mentions(lexicon.DEGREES) or "°" in card.text or "circ" in card.text
    if card.mentions(lexicon.RADIANS) and not has_degrees:
        choices[ANGLE_CHOICE] = 0
    elif card.mentions(lexicon.IN_DEGREES) and not compile_pattern(_RADIAN_SIGNS).search(card.text):
        choices[ANGLE_CHOICE] = 1
    return choices
