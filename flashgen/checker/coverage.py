"""Whether a card's own answer was verified. Silence is not a verdict."""

from collections.abc import Sequence

from flashgen.algebra import expression as nodes
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, get_defined_name
from flashgen.algebra.errors import Reason
from flashgen.algebra.precision import collect_numbers
from flashgen.analysis.model import NoteModel
from flashgen.analysis.phrase import Phrase
from flashgen.analysis.statement import find_sentence_start
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim, Location, get_location
from flashgen.checker.worked_examples import WorkedExample

_ASKS_FOR_VALUE = Phrase(
    r"how (?:many|much|long|far|fast|large|big)|find|compute|calculate|probability|chance"
    r"|number of|arrangements|ways|wie ?viele?|combien|cuánt[oa]s?|多少"
)
_ASKS_FOR_PROOF = Phrase("why|show that|prove")
_UNVERIFIED = Unknown(
    Reason.UNSUPPORTED,
    "no task was recognized, so the answer was not compared with the question. "
    "A `verify` line or a `task` key would settle it",
)
_TASK_NOT_APPLICABLE = Unknown(
    Reason.UNSUPPORTED,
    "the card's `task` finds no goal in the question, or no result in the answer. "
    "Word the card like that task's example in the reference, or add a `verify` line",
)
_NOT_IN_VERIFY = Unknown(
    Reason.UNSUPPORTED, "no `verify` line has this result. Put it on one side of a `verify` line"
)


def find_unverified_answer(
    model: NoteModel, decided: Sequence[tuple[Claim, Decision]]
) -> tuple[Claim, Decision] | None:
    """Return an unknown claim for a mathematical answer not compared with its question."""
    statements = model.question.statements if model.note.is_cloze else model.answer.statements
    is_about_math = statements or any(
        not it.is_plain or it.operators for it in model.question.statements
    )
    if not is_about_math or any(
        claim.answers_question or isinstance(it, Refuted) for claim, it in decided
    ):
        return None
    if model.note.verify:
        return _find_result_missing_from_verify(model)
    verified = {
        it for claim, decision in decided if isinstance(decision, Verified) for it in claim.covers
    }
    # An identity or a calculation stands on its own, unless the question has data or wants a value.
    is_proof = _ASKS_FOR_PROOF.is_in(model.note.question.text.value) and all(
        isinstance(decision, Verified) for _, decision in decided
    )
    has_goal = not (model.note.is_cloze or is_proof) and (
        any(
            it.operators or not get_defined_name(it.operands[0]) or collect_numbers(it.operands[0])
            for it in model.question.statements
        )
        or _ASKS_FOR_VALUE.is_in(model.note.question.text.value)
    )
    equations = [it for it in statements if not {"=", "≈", "≡"}.isdisjoint(it.operators)]
    last = next(reversed(equations or statements), None)
    is_reported = any(isinstance(it, Unknown) and last in claim.covers for claim, it in decided)
    if is_reported or (last in verified and not has_goal and not _ends_with_number(model, last)):
        return None
    field = model.note.answer
    location = (
        get_location(last) if last else Location("answer", field, 0, len(field.text.value), "")
    )
    task = model.note.task
    is_named = task and task.value != "none"
    return _make_unknown_claim(location, _TASK_NOT_APPLICABLE if is_named else _UNVERIFIED)


def is_result_decided(model: NoteModel, decided: Sequence[tuple[Claim, Decision]]) -> bool:
    """Return whether a claim is refuted, or a task has verified the answer's last statement."""
    start = max((it.start for it in model.answer.statements), default=0)
    sentence_start = find_sentence_start(model.note.answer.text.value, start)

    def is_final(location: Location) -> bool:
        return location.end > start and location.start >= sentence_start

    return any(
        isinstance(it, Refuted)
        or (isinstance(it, Verified) and claim.answers_question and is_final(claim.location))
        for claim, it in decided
    )


def list_example_gaps(
    model: NoteModel, example: WorkedExample, decided: Sequence[tuple[Claim, Decision]]
) -> list[tuple[Claim, Decision]]:
    """Return an unknown claim for the result, or for the rule, if no claim is about it."""
    first, result = model.answer.statements[0], example.result
    answers = [(claim, it) for claim, it in decided if claim.answers_question]
    verified_ends = [claim.location.end for claim, it in answers if isinstance(it, Verified)]
    if is_result_decided(model, decided):
        is_rule = not example.instance and collect_names(first.operands[-1])
        has_claim = any(first in it.covers or it.location.start < first.end for it, _ in decided)
        gaps = [first] * bool(is_rule and not has_claim)
    else:
        is_remark = example.instance and verified_ends and not result.operators
        gaps = [result] * (len(answers) == len(verified_ends) and not is_remark)
    return [_make_unknown_claim(get_location(it), _UNVERIFIED) for it in gaps]


def _find_result_missing_from_verify(model: NoteModel) -> tuple[Claim, Decision] | None:
    """A `verify` line verifies the answer only if it has the numbers of the answer's result."""
    results = list_results(model)
    verified = _collect_digits(
        *(it.clause.expression for it in model.statements if it.field_name == "verify")
    )
    stated = [digits for it in results if (digits := _collect_digits(it.expression))]
    if not stated or any(digits <= verified for digits in stated):
        return None
    return _make_unknown_claim(results[-1].location, _NOT_IN_VERIFY)


def _collect_digits(*expressions: nodes.Expression) -> set[str]:
    """Return the significant digits of each number, which `65%` and `0.65` have in common."""
    return {it.digits.replace(".", "").strip("0") for it in collect_numbers(*expressions)}


def _make_unknown_claim(location: Location, decision: Unknown) -> tuple[Claim, Decision]:
    subject = "" if location.text else r"\text{the answer}"
    return Claim(lambda _: decision, location, subject, "", answers_question=True), decision


def _ends_with_number(model: NoteModel, last_equation: object) -> bool:
    """Return whether the answer states a bare number after its last equation."""
    final = model.answer.statements[-1] if model.answer.statements else None
    return bool(final and final is not last_equation and not collect_names(*final.operands))
