"""The checker's results for one claim and for one note."""

from typing import Literal

from msgspec import Struct

from flashgen.core.diagnostic import Diagnostic

Verdict = Literal["holds", "wrong", "unchecked"]


class ClaimResult(Struct, frozen=True, array_like=True):
    """One link of a chain, or a question and its answer read together."""

    verdict: Verdict
    text: str
    reason: str  # how it was recomputed, the right value, or why it was left unchecked
    line: int
    column: int
    field: str  # question, answer, extra or verify
    start: int  # the span of its right side in that field's text
    end: int
    rule: str = ""  # of its diagnostic
    answers_question: bool = False
    value: str = ""  # the recomputed value as plain text, if the claim has one
    end_position: tuple[int, int] = (0, 0)  # the line and exclusive column at which it ends
    value_tex: str = ""  # of a wrong claim: TeX to replace its right side with


class NoteReport(Struct, frozen=True):
    claims: list[ClaimResult]
    findings: list[Diagnostic]
