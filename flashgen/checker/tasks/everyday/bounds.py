"""The bounds of a measurement that is given to the nearest unit."""

from collections.abc import Iterator
from fractions import Fraction

from flashgen.algebra import units
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.quantities.amounts import read_passage
from flashgen.checker.toolkit.quantities.claims import make_exact_claim

_QUESTION = (
    r"\A[a-z' ]+ #,? (?:correct |measured )?to the nearest (?P<unit>[a-z]+)[.,] (?:(?:give|find"
    r"|state|write down|what is|what are) )?(?:the |its )?"
    r"(?P<bounds>(?:lower|upper)(?: and (?:lower|upper))? bounds?|error interval)\W*\Z"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question, answer = read_passage(model, "question"), read_passage(model, "answer")
    if not (match := question.search(_QUESTION)) or not (unit := units.find_unit(match["unit"])):
        return
    (given,) = question.amounts
    margin = unit.factor / given.size / 2
    signs = [-1] * (match["bounds"] != "upper bound") + [1] * (match["bounds"] != "lower bound")
    bounds: list[Fraction] = [given.number + sign * margin for sign in signs]
    stated = [it for it in answer.amounts if it.unit in ("", given.unit) and not it.is_operand]
    if given.has_dimension_of(match["unit"]) and len(answer.amounts) == len(stated) == len(bounds):
        # An upper bound may be written as 12.49 or 12.499.
        pairs = zip(sorted(it.number for it in stated), bounds, strict=True)
        is_correct = all(0 <= bound - it <= margin / 50 for it, bound in pairs)
        expected = " and ".join(f"{float(it):g}" for it in bounds) * (not is_correct)
        yield make_exact_claim(answer, stated[-1], "the bound", lambda _: expected)


TASK = Task(
    "measurement-bounds",
    "The lower and upper bounds of a measurement that is given to the nearest unit.",
    {"en": "nearest(?=.* (?:bound|error interval))"},
    generate_claims,
    [
        Example(
            "A length is 12.4 cm to the nearest millimetre. Give its lower and upper bounds.",
            [r"$12.35\le L<12.45$ cm"],
            [r"$12.3\le L<12.5$ cm"],
        ),
        Example("A mass is 60 kg to the nearest kg. Upper bound?", ["60.5 kg"], ["60.4 kg"]),
    ],
)
