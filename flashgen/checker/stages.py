"""The checker's stages, run on one note that is not a template. They know no task by name."""

from collections.abc import Iterator

from flashgen.algebra.budget import DEFAULT_STEP_COUNT, Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.errors import EvaluationError, Reason
from flashgen.analysis.model import NoteModel, TooManyRelationsError
from flashgen.checker.claim import Claim
from flashgen.checker.coverage import find_unverified_answer, is_result_decided, list_example_gaps
from flashgen.checker.instance_claims import generate_instance_claims
from flashgen.checker.links.claims import generate_link_claims
from flashgen.checker.report import report_claim
from flashgen.checker.results import NoteReport
from flashgen.checker.task_views import generate_exercise_claims, generate_task_claims
from flashgen.checker.tasks import list_task_names
from flashgen.checker.worked_examples import find_worked_example, list_exercises
from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic, make_diagnostic, suggest_spelling
from flashgen.model.note import Note

_STEPS_PER_NOTE = 2 * DEFAULT_STEP_COUNT
_MIN_STEPS_PER_CLAIM = 500  # so that one endless claim does not starve the simple ones after it


def check_math(note: Note) -> NoteReport:
    try:
        model = NoteModel(note)
    except TooManyRelationsError:
        message = f"a card may have {limits.MAX_RELATIONS} signs such as `=`. Split this one"
        return NoteReport([], [Diagnostic("too-large", message, note.line, note.column)])
    decided = list(_decide_claims(_generate_claims(model)))
    example = None if is_result_decided(model, decided) else find_worked_example(model)
    for exercise in list_exercises(model, example) if example else ():
        if not is_result_decided(model, decided):
            decided += _decide_claims(generate_exercise_claims(model, exercise))
    if not is_result_decided(model, decided):
        decided += _decide_claims(generate_instance_claims(model))
    decided = _select_claims(decided)
    decided += list_example_gaps(model, example, decided) if example else ()
    if unverified := find_unverified_answer(model, decided):
        decided.append(unverified)
    reports = [report_claim(claim, decision) for claim, decision in decided]
    diagnostics = [diagnostic for _, diagnostic in reports if diagnostic]
    diagnostics += _check_hidden_keys(note, [claim for claim, _ in decided])
    return NoteReport([result for result, _ in reports], diagnostics)


def _generate_claims(model: NoteModel) -> Iterator[Claim]:
    yield from generate_link_claims(model)
    yield from generate_task_claims(model)


def _decide_claims(claims: Iterator[Claim]) -> Iterator[tuple[Claim, Decision]]:
    remaining_steps = _STEPS_PER_NOTE
    for claim in claims:
        step_count = min(max(remaining_steps, _MIN_STEPS_PER_CLAIM), DEFAULT_STEP_COUNT)
        # Many refutations are discarded, so one is confirmed only when it would be reported.
        budget = Budget(step_count, confirms_refutations=False)
        decision = _run_proposition(claim, budget)
        if _is_failure(decision) and claim.ambiguity:
            decision = Unknown(Reason.AMBIGUOUS, claim.ambiguity)
        elif _is_failure(decision) and budget.has_unconfirmed_refutation:
            budget = Budget(step_count)
            decision = _run_proposition(claim, budget)
        remaining_steps -= step_count - budget.remaining_steps
        yield claim, decision


def _run_proposition(claim: Claim, budget: Budget) -> Decision:
    try:
        return claim.proposition(budget)
    except EvaluationError as error:
        return Unknown.from_error(error)
    except OverflowError:  # a task converted a number such as 10^400 to a float
        return Unknown(Reason.BUDGET_EXCEEDED, "a number is too large")


def _is_failure(decision: Decision) -> bool:
    return isinstance(decision, Refuted) or (
        isinstance(decision, Unknown) and decision.reason is Reason.RUNNING_TOTAL
    )


def _select_claims(decided: list[tuple[Claim, Decision]]) -> list[tuple[Claim, Decision]]:
    """Drop the unknown claims that are optional or superseded, and repeats of one verdict."""
    conclusive = [(claim, it) for claim, it in decided if not isinstance(it, Unknown)]
    # A link covers only its own statement; a task's claim has a rule or answers the question.
    answered = {it for claim, _ in conclusive if claim.answers_question for it in claim.covers}
    covered = answered | {it for claim, _ in conclusive if claim.rule for it in claim.covers}
    # Where several tasks read one result, the one that verifies it has understood the question.
    verified = {
        claim.location.start
        for claim, decision in conclusive
        if claim.answers_question and isinstance(decision, Verified) and not claim.ambiguity
    }
    reported = set()
    selected = []
    for claim, decision in decided:
        key = claim.location.field_name, claim.location.start
        if isinstance(decision, Unknown) and decision.reason is not Reason.RUNNING_TOTAL:
            is_equation = decision.reason is Reason.UNBOUND_SYMBOL
            superseding = answered if claim.answers_question else covered if is_equation else set()
            if claim.is_optional or not superseding.isdisjoint(claim.covers):
                continue
        if isinstance(decision, Refuted) and claim.answers_question and key[1] in verified:
            continue
        if isinstance(decision, Refuted) or (
            isinstance(decision, Verified) and claim.answers_question
        ):
            if (key, type(decision)) in reported:
                continue
            reported.add((key, type(decision)))
        selected.append((claim, decision))
    return selected


def _check_hidden_keys(note: Note, claims: list[Claim]) -> Iterator[Diagnostic]:
    for field in note.verify:
        if not any(claim.location.field is field for claim in claims):
            message = (
                "this line claims nothing that can be checked. Compare two values, as in `1+1=2`"
            )
            yield make_diagnostic("unverifiable", message, field.text)
    names = list_task_names() if note.task else []
    if note.task and note.task.value not in (*names, "none"):
        hint = suggest_spelling(note.task.value, names)
        yield make_diagnostic("bad-value", f"there is no such task.{hint}", note.task)
