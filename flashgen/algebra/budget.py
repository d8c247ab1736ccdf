"""The limit on work. It counts steps and not seconds, so verdicts are equal on every machine."""

from flashgen.algebra.errors import BudgetExceededError

DEFAULT_STEP_COUNT = 400_000


class Budget:
    """Steps that several evaluations share. One step is about one expression node.

    Without `confirms_refutations`, a refutation is not recomputed by a second method, which may
    need sympy. `has_unconfirmed_refutation` then tells the caller not to report it.
    """

    __slots__ = ("confirms_refutations", "has_unconfirmed_refutation", "remaining_steps")

    def __init__(
        self, step_count: int = DEFAULT_STEP_COUNT, *, confirms_refutations: bool = True
    ) -> None:
        self.remaining_steps = step_count
        self.confirms_refutations = confirms_refutations
        self.has_unconfirmed_refutation = False

    def spend(self, step_count: int) -> None:
        self.remaining_steps -= step_count
        if self.remaining_steps < 0:
            raise BudgetExceededError("it takes too long to compute")

    def check_projected_cost(self, initial_steps: int, repeat_count: int) -> None:
        """Fail now if the work since `initial_steps` remained can't be repeated that often."""
        projected_cost = (initial_steps - self.remaining_steps) * repeat_count
        if projected_cost > self.remaining_steps:
            self.spend(self.remaining_steps + 1)
