"""The words that ask for a count."""

COUNT = (
    r"how many|number of|\bcount|\bways|wie ?viele|anzahl|combien|nombre d|cuánt[oa]s"
    r"|número de|多少"
)
# The things whose number a terse question asks for by their name alone.
COUNTED_NOUNS = (
    "seatings|arrangements|orderings|subsets|functions|injections|surjections|bijections|committees"
    "|diagonals|rows|relations|permutations|handshakes|strings|passwords"
)
COUNT_PHRASES = {
    "mul": COUNTED_NOUNS,
    "en": r"how many|number of|count|ways",
    "de": "wie ?viele|anzahl",
    "fr": "combien|nombre de?",
    "es": "cuánt[oa]s|número de",
    "zh": "多少",
}
NO_REPETITION = (
    r"(?:\bno|without|sans|sin|ohne) (?:\w+ )?(?:r[eé]p[eé]\w+(?: (?:digit|letter|character)s?)?"
    r"|replacement|wiederholung)(?: (?:is |are )?allowed)?"
    r"|(?:all )?(?:distinct|different) (?:digits|letters|characters)"
    r"|(?:all (?:their |the )?)?(?:digits|letters) (?:are |must be )?(?:all )?(?:distinct"
    r"|different)"
    r"|(?:repetitions?|repeats) (?:is |are )?not (?:allowed|permitted)"
    r"|no (?:digit|letter) (?:is |may be |can be )?(?:repeat\w*|used twice|used more than once)"
    r"|(?:digits|letters) (?:cannot|may not|can't) (?:be )?repeat\w*|没有重复数字|无重复数字"
)
REPETITION = (
    r"(?:with |con |avec )(?:r[eé]p[eé]tici?t?i?[oó]ns?|repeats|replacement)(?: allowed)?"
    r"|mit (?:wiederholung|zurücklegen)|repe\w+ (?:is |are )?(?:allowed|permitted)"
    r"|(?:may|can) (?:be )?repeat\w*"
)
