"""The angles of a polygon."""

import re
from collections.abc import Iterator

from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.numerals import POLYGON_SIDE_COUNTS
from flashgen.checker.toolkit.quantities.amounts import build_expression, read_passage
from flashgen.checker.toolkit.quantities.claims import Expectation, make_amount_claim

_POLYGON = rf"\b(?P<name>{'|'.join(POLYGON_SIDE_COUNTS)})|<count>(?:-gon|[ -]side[sd])"
_OTHER_PROBLEM = r"diagonal|star|between|other|remain|ratio|differen|times|radian|centr|join|draw"
_SUM = r"sum\b|add up|total"
# The words that select each angle, and its size in degrees for n sides.
_ANGLES = (
    (rf"(?=.*(?:{_SUM})).*exterior", "360"),
    (rf"{_SUM}", "180 (n - 2)"),
    (r"(?=.*regular)(?!.*(?:interior|irregular)).*exterior", "360/n"),
    (r"(?=.*regular)(?!.*(?:exterior|irregular))", "180 - 360/n"),
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = read_passage(model, "question")
    match = question.search(_POLYGON)
    if not match or question.search(_OTHER_PROBLEM) or not question.search("angle"):
        return
    size = POLYGON_SIDE_COUNTS.get(match["name"]) or question.get_amount(match["count"])
    template = next((it for words, it in _ANGLES if re.search(words, question.words)), "")
    has_other_data = len(question.amounts) > bool(match["count"]) or question.search(
        rf"(?:{_POLYGON}).*(?:gon|triangle|square)|interior.*exterior|exterior.*interior"
    )
    answer = read_passage(model, "answer")
    stated = [it for it in answer.results if it.unit in ("°", "degrees") and not it.formula]
    if template and stated and not has_other_data:
        expected = build_expression(template, n=size)
        expectations = [Expectation(it, expected, "from the sides") for it in stated]
        yield make_amount_claim(answer, stated[-1], "the angle", expectations)


TASK = Task(
    "polygon-angle",
    "The sum of a polygon's angles, or an interior or exterior angle of a regular one.",
    {"en": r"\w+agon|\d+-gon|polygon"},
    generate_claims,
    [
        Example("Each interior angle of a regular hexagon", ["120°"], ["60°"]),
        Example("Sum of the angles of a polygon with 7 sides", [r"$900^\circ$"], ["1260°"]),
    ],
)
