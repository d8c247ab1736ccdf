"""The variables and modifiers that the tables of everyday problems share."""

from collections.abc import Iterator, Sequence

from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.quantities.amounts import AmountPassage
from flashgen.checker.toolkit.quantities.solver import (
    Problem,
    Table,
    Variable,
    generate_problem_claims,
    read_question,
)
from flashgen.checker.toolkit.word_templates import get_word_template

# Words that change a problem without adding a number to it.
MODIFIERS = (
    r"half|twice|doubl|tripl|thrice|halv|third|quarter(?!ly)|times\b|dozen|pairs?\b|both|remain"
    r"|rest\b|left\b(?!-| on| running)|more\b|less\b|fewer|extra|additional|another|other|except"
    r"|free\b|round trip"
    r"|return|back\b|each\b|every|weekend|weekday|(?:mon|tues|wednes|thurs|fri|satur|sun)day|not\b"
    r"|n't|then\b|together|combined|(?:thir|four|fif|six|seven|eigh|nine)t(?:een|y)|twenty|hundred"
    r"|why|explain|wrong|true or false|probabilit|deviation|hälfte|moitié|mitad|一半|还剩"
)
REQUEST_MODIFIERS = (
    r"by how(?! many percentage)|earn|gain|differen|change|profit"
    r"|sav(?:e|ing)|total|average|fraction|ratio\b|per\b"
)
TOLERANCE = 0.002
_PERIOD_COUNTS = {
    r"month(?:ly)|each month|every month|monatlich|mensu|按月": (12,),
    r"quarterly|viertelj|trimestr|按季": (4,),
    r"semi.?annual|half.year|twice a year|halbj|semestr": (2,),
    r"daily|täglich": (365, 360),
    r"weekly": (52,),
    "": (1,),
}

# fmt: off
_VARIABLES = {
    "x": Variable("X"), "p": Variable("%"), "a": Variable("$"),
    "change": Variable("%", is_signed=True), "count": Variable("n"), "weight": Variable("1"),
    "principal": Variable("$"), "balance": Variable("$"), "payment": Variable("$"),
    "rate": Variable("%"), "years": Variable("year"), "t": Variable("s"), "v": Variable("m/s"),
    "n": Variable("n", "", "@ times", _PERIOD_COUNTS), "s": Variable("m"),
    "hours": Variable("h"), "side": Variable("m"),
    "pace": Variable("s/m"), "angle": Variable("rad"), "y": Variable("Y"),
}
# fmt: on


def has_modifier(question: AmountPassage, explained: str = "(?!)") -> bool:
    """Return whether `question` has one of `MODIFIERS` where `explained` does not match."""
    matches = get_word_template(MODIFIERS).find_all(question.words)
    return not all(compile_pattern(explained).match(question.words, it.start()) for it in matches)


def generate_table_claims(laws: Sequence[tuple[str, str]], model: NoteModel) -> Iterator[Claim]:
    question, amounts = read_question(model)
    # As in "6% a year (0.5% per month)", which states one rate twice.
    repeated = amounts and question.search(r"#.*\(<rate> (?:per|a) month\)")
    amounts = [
        it for it in amounts if not repeated or it is not question.get_amount(repeated["rate"])
    ]
    table = Table(_VARIABLES, laws, MODIFIERS, REQUEST_MODIFIERS, TOLERANCE)
    return generate_problem_claims(model, Problem(question, table, amounts))
