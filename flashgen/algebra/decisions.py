"""The three outcomes of deciding a proposition."""

from typing import TypeAlias

from msgspec import Struct

from flashgen.algebra.errors import EvaluationError, Reason


class Verified(Struct, frozen=True):
    method: str
    value: str = ""  # the recomputed value as text, if it is one number or matrix


class Refuted(Struct, frozen=True):
    """`expected` is the true value as text; `counterexample` says where two formulas differ."""

    expected: str = ""
    counterexample: str = ""
    expected_tex: str = ""  # the true value as TeX, where `expected` is not valid TeX itself


class Unknown(Struct, frozen=True):
    reason: Reason
    detail: str

    @classmethod
    def from_error(cls, error: EvaluationError) -> "Unknown":
        return cls(error.reason, str(error))


Decision: TypeAlias = Verified | Refuted | Unknown
