"""Numbers that are written as words."""

# fmt: off
_WORDS = (
    "zero", "one|一", "two|zwei|deux|dos|二|两", "three|drei|trois|tres|三",
    "four|vier|quatre|cuatro|四", "five|fünf|cinq|cinco|五", "six|sechs|seis|六",
    "seven|sieben|sept|siete|七", "eight|acht|huit|ocho|八", "nine|neun|nueve|九",
    "ten|zehn|dix|diez", "eleven", "twelve|zwölf|douze|doce", "thirteen", "fourteen", "fifteen",
    "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)
ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
)
# fmt: on
NUMBER_VALUES = {word: value for value, words in enumerate(_WORDS) for word in words.split("|")}
# The words from two upwards in Latin letters. "One" is more often a pronoun.
NUMBER_WORD = "|".join(word for word, value in NUMBER_VALUES.items() if value > 1 and len(word) > 1)
POLYGON_SIDE_COUNTS = {
    "pentagon": 5, "hexagon": 6, "heptagon": 7, "octagon": 8, "nonagon": 9, "decagon": 10,
    "dodecagon": 12,
}  # fmt: skip


def find_number_word(word: str) -> int | None:
    return NUMBER_VALUES.get(word.lower())


def get_number_pattern(value: int) -> str:
    """Return a pattern of the words for `value`, which is at most 20."""
    return _WORDS[value]
