"""Limits on the work for a part of a claim, and for a claim that can't be refuted."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Unknown
from flashgen.algebra.errors import BudgetExceededError, Reason
from flashgen.checker.claim import Claim

_MAX_STEP_COUNT = 12_000


@contextmanager
def limit_steps(budget: Budget, step_count: int) -> Iterator[None]:
    """Let the block spend at most `step_count` steps of `budget`."""
    reserved_count = max(budget.remaining_steps - step_count, 0)
    budget.remaining_steps -= reserved_count
    try:
        yield
    finally:
        budget.remaining_steps += reserved_count


def limit_ambiguous_claim(claim: Claim) -> Claim:
    """An ambiguous claim is mostly about a card of another kind, so it gets few steps."""

    def decide_claim(budget: Budget) -> Decision:
        try:
            with limit_steps(budget, _MAX_STEP_COUNT):
                return claim.proposition(budget)
        except BudgetExceededError:
            return Unknown(Reason.AMBIGUOUS, claim.ambiguity)

    return replace(claim, proposition=decide_claim) if claim.ambiguity else claim
