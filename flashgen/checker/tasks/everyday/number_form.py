"""A number in another form: in scientific notation, as a percentage or a reduced ratio."""

from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    are_alike,
    build_expression,
    read_passage,
)
from flashgen.checker.toolkit.quantities.claims import expect_base_value, make_amount_claim
from flashgen.checker.toolkit.quantities.solver import is_word_problem

_MAX_QUESTION_LENGTH = 120
_MAX_RESULT_COUNT = 3
_OPENING = (
    r"(?:(?:write|express|convert|give|what is|work out|calculate|find):? )?"
    r"(?:the (?:mixed |improper )?(?:decimal|fraction|number) )?"
)
_NOTATION = (
    r"\)?,? (?:(?:giving|leaving) (?:the|your) answer )?(?:in|to|into|as|en) (?:an? )?"
    r"(?:scientific notation|standard form|(?P<percent>percent(?:age)?|%)|decimal|ordinary number"
    r"|(?:simplified |mixed |improper )?fraction|mixed number|notation scientifique"
    r"|notación científica)(?: in (?:its )?(?:lowest terms|simplest form))?[.?]?$"
)
_FRACTION = r"<part> as a fraction of <whole>|what fraction of <whole_> is <part_>"
_RATIO = (
    r"^(?:simplify|reduce|write|express)(?: the ratio)? <first> ?(?::|to) ?<second>"
    r"(?: as a ratio)?(?: in (?:its )?(?:lowest terms|simplest form))?[.?]?$"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if len(model.question.words) > _MAX_QUESTION_LENGTH or not is_word_problem(model):
        return
    question, answer = read_passage(model, "question"), read_passage(model, "answer")
    if ratio := question.search(_RATIO):
        yield from _check_ratio(answer, *map(question.get_amount, ratio.groups()))
    if not 0 < len(answer.results) <= _MAX_RESULT_COUNT or answer.results[-1].unit not in ("", "%"):
        return
    result, value = answer.results[-1], None
    if fraction := question.search(_FRACTION):
        part, whole = (
            question.get_amount(fraction[it] or fraction[f"{it}_"]) for it in ("part", "whole")
        )
        if are_alike(part, whole) and len(question.amounts) == 2:
            value = build_expression("a/b", a=part, b=whole)
    for source in (it for it in question.results[:1] if it.unit in ("", "%")):
        notation = compile_pattern(_NOTATION).match(question.text, source.end)
        is_opened = compile_pattern(_OPENING).fullmatch(question.text[: source.start].lstrip())
        if notation and is_opened and (result.unit or not notation["percent"]):
            value = source.base_expression
    if value:
        expected = [expect_base_value(result, value, "in the other notation")]
        yield make_amount_claim(answer, result, "the number", expected)


def _check_ratio(answer: AmountPassage, left: Amount, right: Amount) -> Iterator[Claim]:
    match = answer.search(r"(?<!: )(?<!:)<first> ?: ?<second>\W*$")
    if match and are_alike(left, right):
        first, second = map(answer.get_amount, match.groups())
        value = build_expression("a c/b", a=first, b=left, c=right)
        expected = expect_base_value(replace(second, step=Fraction(0)), value, "as a ratio")
        yield make_amount_claim(answer, second, "the second term", [expected])


TASK = Task(
    "number-form",
    "A number in scientific notation, as a percentage or as a fraction, or a simplified ratio.",
    {
        "en": r"decimal|scientific|standard form|percent\w*|ordinary|as (?:an? )?\\?%|ratio"
        r"|simplify|fraction"
        r"|mixed number",
        "fr": "scientifique",
        "es": "científica",
    },
    generate_claims,
    [
        Example("Write 52 000 in standard form.", [r"$5.2\times10^4$"], [r"$5.2\times10^3$"]),
        Example("Write 5/8 as a percentage.", ["62.5%"], ["58%"]),
        Example("Express 20 minutes as a fraction of 3 hours.", ["1/9"], ["20/3"]),
        Example("Write 0.625 as a fraction in lowest terms.", ["5/8"], ["3/8"]),
        Example("Simplify the ratio 12 : 20.", ["3 : 5"], ["2 : 5"]),
    ],
)
