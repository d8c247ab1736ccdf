"""Whether one standard property implies another, as in "Is every P matrix Q?"."""

import re
from collections.abc import Iterator

from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.verdicts import make_verdict_claims

# For each kind of object: the pattern of each property, and the properties that it implies.
# Any other implication between two properties of one kind is false. "?" marks a disputed one.
_PROPERTIES: dict[str, dict[str, tuple[str, str]]] = {
    r"matrix|matrices": {
        "diagonal": (r"diagonal", "symmetric triangular diagonalizable square"),
        "skew": (r"(?:skew|anti)-?symmetric", "square ?diagonalizable"),
        "symmetric": (r"symmetric", "diagonalizable square"),
        "orthogonal": (r"orthogonal", "invertible square ?diagonalizable"),
        "definite": (r"positive[ -]definite", "invertible square ?symmetric ?diagonalizable"),
        "distinct": (r"distinct eigenvalues", "?diagonalizable square"),
        "idempotent": (r"idempotent|projection", "diagonalizable square ?symmetric"),
        "nilpotent": (r"nilpotent", "singular square"),
        "elementary": (r"elementary", "invertible square"),
        "triangular": (r"(?:upper |lower )?triangular", "square"),
        "diagonalizable": (r"diagonali[sz]ab(?:le|ility)", "square"),
        "invertible": (r"invertib(?:le|ility)|non-?singular|an inverse", "square"),
        "singular": (r"singular", "square"),
        "square": (r"square", ""),
    },
    r"series": {
        "absolute": (r"absolute(?:ly)? converg\w+|converges? absolutely", "convergent"),
        "conditional": (r"conditional(?:ly)? converg\w+|converges? conditionally", "convergent"),
        "alternating": (r"alternating", ""),
        "convergent": (r"converg\w+", ""),
    },
    r"sequences?": {
        "monotone-bounded": (
            r"bounded,? (?:and )?monoton\w+|monoton\w+,? (?:and )?bounded",
            "convergent cauchy bounded monotone",
        ),
        "convergent": (r"converg\w+", "bounded cauchy"),
        "cauchy": (r"cauchy", "bounded ?convergent"),
        "monotone": (r"monoton\w+|increasing|decreasing", ""),
        "bounded": (r"bounded(?:ness)?", ""),
    },
    r"functions?|continuity|differentiability|partials?": {
        "smooth": (
            r"continuous partial derivatives",
            "differentiable continuous partials ?integrable",
        ),
        "partials": (r"(?:existence of |both |all )?(?:the )?partial derivatives(?: exist)?", ""),
        "polynomial": (r"polynomial", "differentiable continuous ?integrable partials smooth"),
        "differentiable": (r"differentiab(?:le|ility)", "continuous partials ?integrable"),
        "continuous": (r"continu(?:ous|ity)", "?integrable"),
        "integrable": (r"integrab(?:le|ility)", ""),
    },
    r"vectors|set": {
        "orthonormal": (r"orthonormal", "orthogonal independent"),
        "orthogonal": (r"orthogonal", "?independent"),
        "independent": (r"(?:linearly )?independent", ""),
    },
}
_FORM = (
    r"\A(?:true or false\W+)?(?:(?:is |are |does |do )?(?:every|all|any)\b|must\b|if\b)"
    r"|impl(?:y|ies)|always|necessarily"
)
_FILLERS = frozenset(
    [
        "true",
        "or",
        "false",
        "is",
        "are",
        "does",
        "do",
        "every",
        "all",
        "any",
        "a",
        "an",
        "the",
        "must",
        "be",
        "if",
        "then",
        "it",
        "has",
        "have",
        "having",
        "with",
        "imply",
        "implies",
        "always",
        "necessarily",
        "also",
        "real",
        "of",
        "at",
        "point",
        "that",
        "there",
        "guarantee",
    ]
)


def _read_implication(words: str) -> bool | None:
    """Return whether the first property in `words` implies the second, or None if that is open."""
    for nouns, properties in _PROPERTIES.items():
        if not re.search(rf"\b(?:{nouns})\b", words) and not (
            nouns == "series" and "absolute" in words
        ):
            continue
        names = [*properties]
        pattern = "|".join(rf"\b({it})\b" for it, _ in properties.values())
        found = [names[(it.lastindex or 1) - 1] for it in re.finditer(pattern, words)]
        found = found[1:] if found[2:] and found[0] == "square" else found
        rest = re.findall(r"[^\W\d]+", re.sub(rf"{pattern}|\b(?:{nouns})\b", " ", words))
        if len(found) == 2 and found[0] != found[1] and _FILLERS.issuperset(rest):
            implied = properties[found[0]][1].split()
            return None if f"?{found[1]}" in implied else found[1] in implied
    return None


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    words = model.question.words
    # In "Is f continuous if it is differentiable?", the premise comes last.
    is_reversed = re.search(r"\w.* if\b", words.removeprefix("true or false"))
    has_formula = any(len(it.text) > 1 for it in model.question.statements)
    if re.search(_FORM, words) and not (is_reversed or has_formula):
        is_true = _read_implication(words)
        if is_true is not None:
            yield from make_verdict_claims(model, lambda _: is_true)


TASK = Task(
    "implication",
    "Whether one standard property of a matrix, sequence, series or function implies another.",
    {
        "en": r"impl(?:y|ies)|always|necessarily|must|every|true or false|are all|if(?=.*, (?:is"
        r"|does) )"
    },
    generate_claims,
    [
        Example("Is every diagonalizable matrix invertible?", ["No"], ["Yes"]),
        Example("True or false: every convergent sequence is bounded.", ["True"], ["False"]),
        Example("Does integrability imply continuity?", ["No"], ["Yes"]),
    ],
)
