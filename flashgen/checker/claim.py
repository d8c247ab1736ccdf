"""A claim: a proposition that a card makes, where it stands, and how to word its failure."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from msgspec import Struct

from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.expression import Expression
from flashgen.analysis.statement import Statement
from flashgen.model.parts import Field

# Decides the claim. It may raise EvaluationError, which makes the claim unknown. It is run again to
# confirm a refutation, so it must not cache a decision.
Proposition: TypeAlias = Callable[[Budget], Decision]


class Location(Struct, frozen=True):
    """The text that a diagnostic underlines. `text` is its source, with macros expanded."""

    field_name: str
    field: Field
    start: int
    end: int
    text: str


class Claim(Struct, frozen=True):
    """The claim `subject operator location.text`, in which `subject` is TeX.

    With an `ambiguity`, a refutation is unchecked for that reason. An `is_optional` claim is
    dropped if it stays unknown. `answers_question` marks a claim that verifies the card's answer.
    Once it is decided, it replaces the unknown claims of the statements that it `covers`.

    A refutation is worded from its `expected` value or its `counterexample`; if `message` is given,
    it is `message` followed by the counterexample. The default `rule` follows from the same.
    """

    proposition: Proposition
    location: Location
    subject: str
    operator: str = "="
    ambiguity: str = ""
    is_optional: bool = False
    answers_question: bool = False
    covers: Sequence[Statement] = ()
    rule: str = ""
    message: str = ""


def get_location(statement: Statement, operand: Expression | None = None) -> Location:
    """Return the location of `operand`, or by default of the whole statement."""
    if operand is None:
        start, end, text = statement.start, statement.end, statement.text
    else:
        (start, end), text = statement.get_field_span(operand), statement.get_text(operand)
    return Location(statement.field_name, statement.field, start, end, text)
