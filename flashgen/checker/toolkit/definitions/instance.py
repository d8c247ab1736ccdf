"""A worked instance after a general statement, which a comparison with a table does not verify."""

import re
from collections.abc import Iterator

from flashgen.algebra.decisions import Unknown
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import Reason
from flashgen.algebra.precision import collect_numbers
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim, get_location

_NOT_RECOMPUTED = Unknown(
    Reason.UNSUPPORTED, "the example was not recomputed. A `verify` line would settle it"
)
_INTRODUCTION = r"\. |\b(?:e\.g|for (?:example|instance))\b"
_CONDITION = r"\b(?:if|when|for|at|where|with) \Z"


def find_worked_instance(model: NoteModel) -> Statement | None:
    """Return the last statement if it ends in a number other than 0 or 1, in a later sentence."""
    if len(model.answer.statements) < 2:
        return None
    last = model.answer.statements[-1]
    result = last.operands[-1]
    has_number = any(it.digits not in ("0", "1") for it in collect_numbers(result))
    before = model.answer.split_at(last)[0]
    is_introduced = re.search(_INTRODUCTION, before) and not re.search(_CONDITION, before)
    return last if has_number and is_introduced and collect_names(result) <= {"π", "e"} else None


def generate_unchecked_instance_claims(model: NoteModel) -> Iterator[Claim]:
    """Yield an unknown claim, which a task that recomputes the instance supersedes."""
    if not model.note.verify and (instance := find_worked_instance(model)):
        yield Claim(
            lambda _: _NOT_RECOMPUTED,
            get_location(instance),
            "",
            "",
            "it is an example",  # so that other views of the question are still tried
            answers_question=True,
            covers=(instance,),
        )
