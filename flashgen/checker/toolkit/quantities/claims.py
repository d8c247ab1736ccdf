"""Comparing the amounts of an answer with the values that a question determines."""

import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context, Mismatch, Relaxation
from flashgen.algebra.decide import decide_equality
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.errors import Reason
from flashgen.algebra.evaluator import ANGLE_CHOICE, Evaluator
from flashgen.algebra.expression import Expression
from flashgen.checker.answers import decide_text, find_next_step
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.quantities.amounts import (
    Amount,
    AmountPassage,
    build_expression,
    format_exponents,
    make_amount,
)
from flashgen.checker.toolkit.word_templates import get_template

_MAX_ROUNDING_ERROR = 0.12  # the most that rounding up, truncation or trailing zeros may explain
_MEASUREMENT_TOLERANCE = 0.01  # from here on, results are given to significant figures
_MET = Unknown(Reason.AMBIGUOUS, "it is the value to the printed digits")
_NEARLY_MET = Unknown(Reason.AMBIGUOUS, "it holds only if values were rounded on the way")
_NO_CHANGE = r"(?<!not )(?:no (?:net |overall )?change|unchanged|inchangé|unverändert)"
_NEEDED = r"^(?=.*how many)(?!.*\b(?:about|approx|rough|average)).*\b(?:need|requir|must|until)"
_AFFORDED = r"how many .*\b(?:whole|complete|full|can \w+ (?:buy|afford|cut))\b"
_RISE = (
    r"increas\w*|higher|more|ris(?:es?|en)|rose|grown|gain|up|growth|greater|larger|profit|hausse"
    r"|augment\w*"
)
_FALL = (
    r"decreas\w*|lower|less|fall(?:s|en)?|fell|drop(?:s|ped)?|los[st]|reduced|down|off|reduction"
    r"|smaller|cheaper|discount|baisse"
)


class Expectation(Struct, frozen=True):
    """`amount` should equal `expected`, which is in the same unit.

    `tolerance` is the relative error that rounded constants and intermediate results may cause.
    If `has_constants`, a third of it still counts as met.
    """

    amount: Amount
    expected: Expression
    method: str
    tolerance: float = 0.0
    has_constants: bool = False
    is_signed: bool = True

    def is_met(self, mismatch: Mismatch) -> bool:
        size = abs(mismatch.left)
        rounding = min(float(self.amount.step) / 2, size / 3)
        margin = rounding + size * (self.tolerance / 3 * self.has_constants + 1e-9)
        return abs(mismatch.left - mismatch.right) <= margin

    def is_nearly_met(self, mismatch: Mismatch) -> bool:
        number, step = self.amount.number, self.amount.step
        size, error = abs(mismatch.left), abs(mismatch.left - mismatch.right)
        if step == 1 and self.amount.is_bare and error < 1 - 1e-9:
            return True
        is_printable = step and abs(math.remainder(size, step)) < 1e-6 * step
        margin: Fraction | float = 0 if is_printable else step
        has_figures = self.amount.is_rounded or self.tolerance >= _MEASUREMENT_TOLERANCE
        while has_figures and step >= 1 and number and number % (step * 10) == 0:
            step *= 10
            margin = min(float(step) / 2, size * _MAX_ROUNDING_ERROR / 2)
        return error <= min(float(margin), size * _MAX_ROUNDING_ERROR) + size * self.tolerance


def expect_base_value(
    amount: Amount, value: Expression, method: str, tolerance: float = 0.0
) -> Expectation:
    """Return the expectation that `amount` equals `value`, which is in base units."""
    return Expectation(amount, build_expression("a/b", a=value, b=amount.size), method, tolerance)


def find_direction(answer: AmountPassage, amount: Amount) -> int:
    """Return 1 for "a 4% increase" or "up 4%", -1 for "4% lower", and 0 if no word says."""
    before, after = (
        answer.text[: amount.start][-30:].lower(),
        answer.text[amount.end :][:30].lower(),
    )
    for sign, words in (1, _RISE), (-1, _FALL):
        if re.match(rf" (?:net |overall )?(?:{words})\b", after):
            return sign
    for sign, words in (1, _RISE), (-1, _FALL):
        if re.search(rf"(?<!ends )(?<!end )\b(?:{words})(?: (?:of|by|de))?(?: about)? \Z", before):
            return sign
    return 0


def list_signed_results(answer: AmountPassage) -> list[Amount]:
    """Return the results, in which a change has the sign that its words give it."""
    results = []
    for amount in answer.results:
        direction = find_direction(answer, amount) if amount.unit == "%" else 0
        signed = replace(amount, number=direction * abs(amount.number), is_directed=True)
        results.append(signed if direction else amount)
    match = get_template(_NO_CHANGE).search(answer.text.lower())
    return [*results, make_amount(0, *match.span(), "%")] if match else results


def format_amount(value: float, amount: Amount) -> str:
    """Return `value` with the unit of `amount`, and at least as many digits."""
    digit_count = math.ceil(math.log10(abs(value) / amount.step)) if value and amount.step else 0
    number = f"{value:.{min(max(digit_count, 4), 12)}g}"
    if amount.currency == "¢":
        return f"{value * 100:.4g} cents"
    unit = amount.unit if amount.unit in ("", "%", "°", "c") else f" {amount.unit}"
    return format_exponents(f"{amount.currency}{number}{unit}")


def round_counts(question: AmountPassage, expectations: list[Expectation]) -> list[Expectation]:
    """A count is rounded up if it is a requirement, and down if a budget limits it."""
    last = max((it.amount for it in expectations), key=lambda it: it.start, default=None)
    is_down = bool(re.search(_AFFORDED, question.request))
    is_up = bool(re.search(_NEEDED, question.request if is_down else question.words))
    if not last or last.step != 1 or not last.is_bare or is_up == is_down:
        return expectations
    function = "ceil" if is_up else "floor"
    return [
        Expectation(
            replace(it.amount, step=Fraction(0)),
            nodes.Call(function, (nodes.Call("abs", (it.expected,)),)),
            it.method,
        )
        for it in expectations
        if it.amount.step == 1
    ]


def decide_expectation(expectation: Expectation, budget: Budget) -> Decision:
    sides = expectation.expected, expectation.amount.expression
    if not expectation.is_signed:
        sides = nodes.Call("abs", sides[:1]), nodes.Call("abs", sides[1:])
    relaxations = (
        Relaxation(_MET.detail, expectation.is_met),
        Relaxation(_NEARLY_MET.detail, expectation.is_nearly_met),
    )
    choices = {} if expectation.amount.formula else {ANGLE_CHOICE: 0}
    decision = decide_equality(*sides, Context(choices=choices, relaxations=relaxations), budget)
    is_met = decision == _MET or isinstance(decision, Verified)
    return Verified(f"recomputed {expectation.method}") if is_met else decision


def decide_expectations(expectations: Sequence[Expectation], budget: Budget) -> Decision:
    """Verify if any is met. A refutation quotes the first one about the answer's last amount."""
    decided = [(it, decide_expectation(it, budget)) for it in expectations]
    starts = [it.amount.start for it in expectations]
    met = [(it, decision) for it, decision in decided if isinstance(decision, Verified)]
    for expectation, decision in met:
        if expectation.amount.start in (min(starts), max(starts)):
            return decision
    if met:
        return Unknown(Reason.AMBIGUOUS, "the answer states the result, but ends with another")
    for _, outcome in decided:
        if isinstance(outcome, Unknown) and outcome.reason is not Reason.UNDEFINED:
            return outcome
    values = (
        (it, Evaluator(budget=budget).evaluate_scalar(it.expected))
        for it, decision in sorted(decided, key=lambda it: -it[0].amount.start)
        if isinstance(decision, Refuted)
    )
    for expectation, value in values:
        if not value.imag and abs(value) < 1e100:
            size = float(value.real)
            is_negated = not expectation.is_signed and (size < 0) != (expectation.amount.number < 0)
            return Refuted(format_amount(-size if is_negated else size, expectation.amount))
    return Unknown(Reason.UNDEFINED, "the question's values give no result")


def make_amount_claim(
    answer: AmountPassage,
    amount: Amount,
    subject: str,
    expectations: Sequence[Expectation],
    ambiguity: str = "",
) -> Claim:
    """Claim that one of `expectations` is met."""
    location = answer.get_location(amount)
    # In `2000 m = 20 km`, a match of the first amount does not verify the second.
    ends = {it.amount.end for it in expectations}
    superseded = {
        end
        for it, end in product(expectations, ends)
        if answer.text[end : it.amount.start].strip() in ("=", "≈")
    }
    expectations = [it for it in expectations if it.amount.end not in superseded]
    statements = [
        it
        for it in answer.passage.statements
        if it.start < location.end and location.start < it.end
    ]
    return Claim(
        partial(decide_expectations, expectations),
        location,
        rf"\text{{{subject}}}",
        ambiguity=ambiguity or find_next_step(answer.text[amount.end :]),
        answers_question=True,
        covers=statements,
    )


def make_exact_claim(
    answer: AmountPassage, amount: Amount, subject: str, find_expected: Callable[[Budget], str]
) -> Claim:
    """Claim `amount`. `find_expected` returns the correct text if it differs, or ""."""

    claim = make_amount_claim(answer, amount, subject, ())
    return replace(claim, proposition=partial(decide_text, find_expected))


def make_unit_claim(
    answer: AmountPassage, amount: Amount, title: str, unit: str, values: Sequence[Expectation]
) -> Claim:
    """Refute the unit of `amount`, which is not like `unit`, if its number is one of `values`."""

    def decide_claim(budget: Budget) -> Decision:
        is_met = any(isinstance(decide_expectation(it, budget), Verified) for it in values)
        return Refuted() if is_met else Unknown(Reason.AMBIGUOUS, "it may be another quantity")

    message = f"the {title} is measured in {unit}, not in {amount.unit}"
    claim = make_amount_claim(answer, amount, f"the {title}", ())
    return replace(claim, proposition=decide_claim, message=message, rule="wrong-value")


def make_unchecked_claim(answer: AmountPassage, amount: Amount) -> Claim:
    """Report a part of the answer that the question asks for and no law gives."""
    unknown = Unknown(Reason.UNSUPPORTED, "this part of the answer was not recomputed")
    return Claim(lambda _: unknown, answer.get_location(amount), "", "", answers_question=True)
