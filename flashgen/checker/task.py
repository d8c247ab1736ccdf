"""A task: a kind of goal that a question can set, such as "solve" or "eigenvalues of"."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct

from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim


class Example(Struct, frozen=True):
    """A question with answers that the task verifies, refutes, and must not refute."""

    question: str
    correct: Sequence[str] = ()
    incorrect: Sequence[str] = ()
    not_refuted: Sequence[str] = ()


class Task(Struct, frozen=True, eq=False):
    """`phrases` maps a language code to a lowercase pattern of whole words in the question.

    A task without phrases is tried on every card. `generate_claims` must not evaluate anything:
    that is left to each claim's proposition. The examples are the task's tests and its reference.
    With `checks_lone_formula`, it is also given a formula without the cloze around it.
    """

    name: str
    summary: str
    phrases: Mapping[str, str]
    generate_claims: Callable[[NoteModel], Iterable[Claim]]
    examples: Sequence[Example]
    checks_lone_formula: bool = False
