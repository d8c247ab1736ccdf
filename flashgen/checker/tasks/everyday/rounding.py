"""A value that the question asks to round to decimal places, significant figures or a unit."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_free_names
from flashgen.algebra.errors import EvaluationError, Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER, Match
from flashgen.checker.answers import find_result
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.numerals import find_number_word

_FIGURES = (
    r"s\.? ?f\b|sig\w*\.?(?: (?:fig|dig)\w*)?|(?:signifikante|gültige)\w* \w+|chiffres? sig\w+"
    r"|cifras? sig\w+|位有效数字"
)
_DECIMALS = (
    r"d\.? ?p\b|(?:dec\w*\.? )?(?:places?|digits after the (?:decimal )?point)"
    r"|d[eé][cz]imal\w*|nachkomma\w+|位小数"
)
_UNITS = {
    "whole number|integer|unit|one": 0, "tenth": -1, "hundredth|cent|penny": -2, "thousandth": -3,
    "ten": 1, "hundred": 2, "thousand": 3, "million": 6,
}  # fmt: skip
_FILLER = (
    r"(?:\W|\b(?:round(?:ed|ing)?|off|write|express|give|state|what|is|s|the|value|of|number|it"
    r"|correct|accurate|to|compute|evaluate|calculate|find|approximate|and|your|answer|with|as|a"
    r"|decimal|runde\w*|auf|arrondi\w*|à|avec|redonde\w+|con)\b|[把将保留精确到])*"
)
_PRECISION = (
    rf"(?P<count>{{_}}|[a-zß-ÿ]+|[一二两三四五六])[ -]?(?:(?P<figures>{_FIGURES})|{_DECIMALS})"
    rf"|nearest (?P<unit>{{_}}|(?:{'|'.join(_UNITS)})\b)"
)


def _read_precision(match: Match) -> int | None:
    """Return the number of figures or of decimal places. The nearest ten has -1 places."""
    statement = match.get("count") or match.get("unit")
    if word := match.get_words("unit"):
        if statement:
            exponents = {f"{10.0**n:.{max(-n, 0)}f}": n for n in range(-6, 7)}
            exponent = exponents.get(getattr(statement.operands[0], "digits", ""))
        else:
            exponent = next(n for names, n in _UNITS.items() if word in names.split("|"))
        return None if exponent is None else -exponent
    digits = re.match(r"\d\d?(?![\d.,])", statement.text) if statement else None
    return int(digits[0]) if digits else find_number_word(match.get_words("count"))


def _evaluate_fraction(evaluator: Evaluator, node: Expression) -> Fraction:
    value = evaluator.evaluate_scalar(node)
    if value.imag or not abs(value) < 1e100:
        raise EvaluationError("only a finite real number can be rounded")
    return Fraction(str(value.real))


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = model.question
    match = question.search(_PRECISION)
    if not match or (count := _read_precision(match)) is None:
        return
    rest = question.words[: match.start] + " " + question.words[match.end :]
    source = re.fullmatch(rf"{_FILLER}(?:(π|pi\b|e\b)|{PLACEHOLDER}){_FILLER}", rest)
    statements, result = question.decode(rest), find_result(model)
    if not source or not result or len(statements) != (not source[1]):
        return
    goal = statements[0].operands[-1] if statements else parse_expression(source[1])
    is_numeral = isinstance(nodes.strip_negation(result.expression), nodes.Number)
    has_unit = nodes.contains_node(goal, (nodes.Percent, nodes.Quantity))
    if not is_numeral or has_unit or collect_free_names([goal], {}):
        return

    def decide_claim(budget: Budget) -> Decision:
        evaluator = Evaluator(budget=budget)
        value, stated = (_evaluate_fraction(evaluator, it) for it in (goal, result.expression))
        if evaluator.trace.ambiguities or nodes.contains_node(goal, nodes.Binder):
            return Unknown(Reason.AMBIGUOUS, "the value depends on a convention or a method")
        has_figures = match.get_words("figures") and value
        exponent = math.floor(math.log10(abs(value))) + 1 if has_figures else 0
        step = Fraction(10) ** (exponent - count)
        if stated % step == 0 and abs(stated - value) <= step / 2:
            return Verified("rounded as asked")
        rounded = math.floor(abs(value) / step + Fraction(1, 2)) * step * (-1 if value < 0 else 1)
        return Refuted(f"{float(rounded):.{max(count - exponent, 0)}f}")

    claim = Claim(
        decide_claim, result.location, r"\text{the rounded number}", is_optional=True,
        covers=[result.statement],
    )  # fmt: skip
    # The first claim's refutation stands even if another task accepts the value as truncated.
    yield from (claim, replace(claim, answers_question=True))


TASK = Task(
    "rounding",
    "A value rounded to decimal places, to significant figures or to the nearest unit.",
    {"mul": rf"\d*(?:{_FIGURES}|{_DECIMALS})|nearest"},
    generate_claims,
    [
        Example("Round 0.07286 to 2 significant figures.", ["0.073"], ["0.07", "0.072"]),
        Example("π to 4 d.p.", ["3.1416"], ["3.1415"]),
        Example(r"Give $\sqrt7$ correct to three decimals.", ["2.646"], ["2.645"]),
        Example("Round 4651 to the nearest hundred.", ["4700"], ["4600", "4650"]),
        Example("2.675 to 2dp", ["2.68"], ["2.7"]),
    ],
)
