"""Claims about the named quantities that a question asks for, such as a centre and a radius."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.expression import Expression
from flashgen.algebra.functions import FUNCTIONS
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import (
    Result,
    list_results,
    make_missing_claim,
    make_value_claim,
    match_results,
)
from flashgen.checker.claim import Claim
from flashgen.checker.toolkit.equations.problem import has_only_neutral_words, is_neutral_text

_OTHER_REQUEST = "the question may ask for something else"
_REQUEST_WORDS = (
    r"at|by|be|will|would|has|have|there|using|use|hence|obtain|identify|locate|please|according"
    r"|obeys?|follows?|governed|described|modell?ed|model|differential|ode|ivp|initial|problem"
)
_PREPOSITION = r"(?:of|between|in|at|from)"
_DIRECT_NOUNS = (
    r"stability|types?|nature|kind|family|basis|pair|steps?|iterations?|size|example|one|each"
)
_NEGATED_REQUEST = Phrase(
    r"reversed?|backwards|adjoint|no solution|not a solution|half the|twice the|absolute value"
)


class Goal(Struct, frozen=True):
    """`label` is the pattern that names it, and `heads` are its usual symbols."""

    name: str
    label: str
    expected: Expression | Callable[[Budget], Expression]
    heads: Sequence[str | Expression] = ()
    is_point: bool = False


def read_point(node: Expression) -> nodes.Tuple | None:
    """Read `(1, 2)`, `A(1, 2)` and `S(1|2)`."""
    node = nodes.get_default_parse(node)
    if isinstance(node, nodes.Product) and isinstance(node.operands[0], nodes.Symbol):
        node = node.operands[-1]
    if isinstance(node, nodes.Statistic):
        entries = (*node.operands, *([node.condition] if node.condition else []))
    elif isinstance(node, nodes.Tuple) or (
        isinstance(node, nodes.Call) and node.function not in FUNCTIONS
    ):
        entries = node.operands
    else:
        return None
    return nodes.Tuple(entries, span=node.span) if len(entries) in (2, 3) else None


def select_asked(model: NoteModel, goals: Sequence[Goal]) -> list[Goal]:
    """Return the goals that the question names, in its order."""
    matches = [(Phrase(it.label).pattern.search(model.question.words), it) for it in goals]
    found = [(match.start(), goal) for match, goal in matches if match]
    return [goal for _, goal in sorted(found, key=lambda it: it[0])]


def find_wording_ambiguity(model: NoteModel, words: str) -> str:
    """Return an ambiguity if the question has words besides `words` and those of any question."""
    return "" if has_only_neutral_words(model, words) else _OTHER_REQUEST


def require_known_request(model: NoteModel, words: str, claims: Iterable[Claim]) -> Iterator[Claim]:
    """Make `claims` ambiguous if the question's last sentence has words besides `words`.

    The words of the sentences before it are not restricted.
    """
    for claim in claims:
        request = re.split(r"\. (?=\S)", model.question.words)[-1]
        is_known = is_neutral_text(request, f"{words}|{_REQUEST_WORDS}")
        yield replace(claim, ambiguity=claim.ambiguity or _OTHER_REQUEST * (not is_known))


def require_direct_request(
    model: NoteModel, names: str, claims: Iterable[Claim]
) -> Iterator[Claim]:
    """Make `claims` ambiguous if the question asks for a function of one of `names`.

    An example is "the derivative of the solution".
    """
    pattern = rf"\b(?P<noun>[a-z]+) {_PREPOSITION} (?:(?:the|two|an?|one) )?(?:\w+ )??(?:{names})\b"
    for claim in claims:
        nouns = " ".join(f"{it.get_words('noun')} of" for it in model.question.find_all(pattern))
        is_direct = is_neutral_text(nouns, _DIRECT_NOUNS) and not _NEGATED_REQUEST.is_in(
            model.question.words
        )
        yield replace(claim, ambiguity=claim.ambiguity or _OTHER_REQUEST * (not is_direct))


def generate_goal_claims(
    model: NoteModel, goals: Sequence[Goal], ambiguity: str = "", context: Context | None = None
) -> Iterator[Claim]:
    results = list_results(model)
    found = match_results(model, [(it.label, it.heads) for it in goals])
    for goal, result in zip(goals, found, strict=True):
        if goal.is_point:
            result = _find_point(results, result, is_only_goal=len(goals) == 1 or not result)
        subject = rf"\text{{the {goal.name}}}"
        if result and len(goals) == 1 and result.statement is not results[0].statement:
            result = replace(result, is_certain=False)  # it may be a remark after the result
        is_square = result and result.statement.operators and isinstance(result.head, nodes.Power)
        if result and not (
            is_square and isinstance(nodes.get_children(result.head)[0], nodes.Symbol)
        ):
            yield make_value_claim(
                model, goal.expected, subject, result, context, ambiguity=ambiguity
            )
        elif results and not ambiguity:
            yield make_missing_claim(model, subject)


def _find_point(
    results: list[Result], result: Result | None, *, is_only_goal: bool
) -> Result | None:
    points = [it for it in results if read_point(it.expression)]
    if not (result and read_point(result.expression)):
        result = points[-1] if points and is_only_goal else None
    point = read_point(result.expression) if result else None
    return replace(result, expression=point) if result and point else None
