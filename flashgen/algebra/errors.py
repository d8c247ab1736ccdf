"""The expected failures of parsing and evaluation. Any other exception is a bug."""

from enum import Enum, auto


class Reason(Enum):
    """Why a proposition was neither verified nor refuted."""

    UNSUPPORTED = auto()
    UNBOUND_SYMBOL = auto()
    UNDEFINED = auto()
    AMBIGUOUS = auto()
    BUDGET_EXCEEDED = auto()
    UNCONFIRMED = auto()
    RUNNING_TOTAL = auto()


class EvaluationError(Exception):
    """The expression has no computable value. The message is shown to the card's author."""

    reason = Reason.UNSUPPORTED


class ParseError(EvaluationError):
    """The notation is not in the grammar."""


class ShapeError(EvaluationError):
    """An operand has the wrong type or dimensions."""


class DomainError(EvaluationError):
    """The value does not exist, as for a division by zero or a divergent integral."""

    reason = Reason.UNDEFINED


class ConvergenceError(EvaluationError):
    """A method of calculus found no value, though one may exist."""


class BudgetExceededError(EvaluationError):
    reason = Reason.BUDGET_EXCEEDED

    def __init__(self, message: str = "it is too large to compute") -> None:
        super().__init__(message)


class UnboundSymbolError(EvaluationError):
    reason = Reason.UNBOUND_SYMBOL

    def __init__(self, name: str) -> None:
        super().__init__(f"`{name}` has no value")
        self.name = name
