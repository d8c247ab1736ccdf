"""The answer to a question that asks whether something has a property."""

from collections.abc import Callable, Iterator

from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_outcome
from flashgen.checker.claim import Claim, Location

_OPENING = (
    r"\W*(?:(?P<yes>yes|yep|ja|oui|sí|true|是)|no|nope|nein|non|false|否|不是)"
    r"(?=\**(?:[.,:;!。，]| [-—–(]|\Z))"
)
_COPULA = (
    r"(?:\A|\b(?:is|are|so|hence|thus|has|sind|ist|est|sont|es|son)|'s|'re|n't|[:⇒→])(?:\W|not|an?"
    r"|no|linear\w*|therefore)*\Z"
)
_HEDGE = (
    r"\b(?:if|unless|would|when(?:ever)?|but|although|only|neither|nor|fails?|every"
    r"|any)\b(?!.*\b(?:so|hence|thus)\b)"
)


def find_verdict(
    model: NoteModel, predicate: str = "", antonym: str = ""
) -> tuple[bool, Location] | None:
    """Find an opening yes or no, or else a conclusion with `predicate` or its `antonym`."""
    field = model.note.answer
    if match := compile_pattern(_OPENING).match(field.text.value):
        return bool(match["yes"]), Location("answer", field, *match.span(), match[0].strip("* "))
    if not predicate or model.answer.search(_HEDGE):
        return None
    patterns = {True: predicate, False: antonym or "(?!)"}
    for position in r"\A\W*(?:not |linearly )*(?:{})(?=\**[.,:;]|\Z)", r"(?:{})(?=\W*\Z)":
        if outcome := find_outcome(model, {k: position.format(it) for k, it in patterns.items()}):
            is_predicate, is_affirmed, location = outcome
            if not compile_pattern(_COPULA).search(field.text.value[: location.start]):
                return None
            return is_predicate == (is_affirmed and "not " not in location.text), location
    return None


def make_verdict_claims(
    model: NoteModel,
    is_true: Callable[[Budget], bool],
    predicate: str = "",
    antonym: str = "",
    *,
    ambiguity: str = "",
) -> Iterator[Claim]:
    """Claim that the answer's verdict, if it has one, is the result of `is_true`."""
    if not (verdict := find_verdict(model, predicate, antonym)):
        return
    is_affirmed, location = verdict

    def decide_claim(budget: Budget) -> Decision:
        return Verified("recomputed") if is_true(budget) == is_affirmed else Refuted()

    yield Claim(
        decide_claim, location, r"\text{the answer}", ":", ambiguity, answers_question=True,
        rule="wrong-value", message=f"the correct answer is {'no' if is_affirmed else 'yes'}",
    )  # fmt: skip
