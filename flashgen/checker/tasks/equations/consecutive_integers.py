"""Consecutive integers with a given sum, and two numbers with a given sum and difference."""

import re
from collections.abc import Iterator
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity
from flashgen.checker.toolkit.numerals import NUMBER_WORD, find_number_word

_CONSECUTIVE = rf"(?P<count>{NUMBER_WORD}) consecutive (?P<parity>odd |even )?"
_SELECTIONS = {
    r"smallest|smaller|least|first": slice(1),
    r"largest|larger|greatest|last": slice(-1, None),
}
_WORDS = (
    rf"{NUMBER_WORD}|consecutive|odd|even|integers|whole|numbers?|sums?|add up|totals?|have|has"
    r"|whose"
    rf"|difference|their|them|they|one|equals|{'|'.join(_SELECTIONS)}"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    values = _solve_question(model)
    results = [it for it in list_results(model) if _read_number(it.expression) is not None]
    if not (values and results):
        return
    selections = [it for words, it in _SELECTIONS.items() if re.search(words, model.question.words)]
    expected = values[selections[0]] if len(selections) == 1 else values
    stated = [_read_number(it.expression) for it in results]

    def decide_values(_: object) -> Decision:
        is_listed = not selections or stated[-1] in expected or set(values) <= set(stated)
        is_first = not results[0].statement.operators and stated[0] in expected
        if set(expected) <= set(stated) and (is_listed or is_first):
            return Verified("recomputed")
        return Refuted(", ".join(map(format_value, expected)))

    is_complete = len(stated) >= len(expected) and len(stated) >= len(model.answer.statements) - 3
    ambiguity = find_wording_ambiguity(model, _WORDS) or "some numbers were not read" * (
        not is_complete
    )
    if not re.search(r"\d,\d", model.answer.text):
        yield Claim(
            decide_values,
            results[-1].location,
            r"\text{the result}",
            ambiguity=ambiguity,
            answers_question=True,
        )


def _read_number(node: nodes.Expression) -> Fraction | None:
    number = nodes.strip_negation(node)
    if not isinstance(number, nodes.Number) or not re.fullmatch(
        r"\d{1,12}(?:\.\d)?", number.digits
    ):
        return None
    return Fraction(number.digits) * (1 if number is node else -1)


def _solve_question(model: NoteModel) -> list[Fraction]:
    """Return the numbers in ascending order, or [] if the question is of another kind."""
    question = model.question
    numbers = [_read_number(it.clause.expression) for it in question.statements]
    if None in numbers or not question.search(r"sum|add up|total"):
        return []
    known = [it for it in numbers if it is not None]
    if (match := question.search(_CONSECUTIVE)) and len(known) == 1:
        count = find_number_word(match.get_words("count")) or 0
        step = 2 if match.get_words("parity") else 1
        first = known[0] / count - Fraction(step * (count - 1), 2)
        is_single_sum = len(re.findall("sum|add up|total", question.words)) == 1
        return [first + step * it for it in range(count)] * (
            first.denominator == 1 and is_single_sum
        )
    if len(known) == 2 and question.search(r"sum\D*?{_}.* difference\D*?{_}"):
        return [(known[0] - known[1]) / 2, (known[0] + known[1]) / 2]
    return []


TASK = Task(
    "consecutive-integers",
    "Consecutive integers with a given sum, or two numbers with a given sum and difference.",
    {"en": r"consecutive|two numbers"},
    generate_claims,
    [
        Example(
            "Four consecutive even numbers add up to 44. Find the largest.",
            ["14", "$4n+12=44$, so $n=8$. The largest is 14."],
            ["$n=8$, so the largest is 11."],
        ),
        Example("Two numbers have the sum 15 and the difference 3.", ["9 and 6"], ["12 and 3"]),
    ],
)
