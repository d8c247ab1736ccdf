"""The converse, inverse or contrapositive of an "if …, then …" sentence."""

import re
from collections.abc import Iterator

from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.discrete.problems import make_text_claim
from flashgen.checker.toolkit.discrete.wording import normalize_passage

# Whether each form swaps the clauses, and whether it negates them.
_FORMS = {"converse": (True, False), "inverse": (False, True), "contrapositive": (True, True)}
_CONDITIONAL = r"\bif ([^,.]+?)(?:,? then |, )([^,.?\"”]+)(?:[.?\"”' ]*\Z|[\"”],? (?:and|which)\b)"
# Whether each quantifier is universal, and whether it negates the predicate.
_QUANTIFIERS = {
    "all": (True, False), "every": (True, False), "no": (True, True), "some": (False, False),
    "at least one": (False, False), "not all": (False, True), "not every": (False, True),
}  # fmt: skip
_QUANTIFIED = rf"(?P<quantifier>{'|'.join(_QUANTIFIERS)}) (?P<clause>[a-z' ]+?)[.?\"”' ]*\Z"
_NEGATION = r"\bnot\b|n't\b|\bodd\b|\birrational\b|≠"
_POSITIVES = {"odd": "even", "irrational": "rational", "≠": "="}
_AUXILIARIES = {"it", "is", "are", "do", "does", "did", "will", "wo", "the", "a", "an", "i", "be"}


def _read_clause(clause: str) -> tuple[set[str], bool]:
    """Return the stems of the affirmative clause, and whether `clause` negates it."""
    affirmative, count = re.subn(_NEGATION, lambda it: f" {_POSITIVES.get(it[0], '')} ", clause)
    words = set(re.findall(r"[\w^]+|[^\w\s'\"]", affirmative)) - _AUXILIARIES
    return {it.removesuffix("s") for it in words}, count % 2 == 1


def _check_negation(model: NoteModel, question: str, answer: str) -> Iterator[Claim]:
    """The negation of a quantified sentence has the other quantifier and the negated predicate."""
    matches = (
        re.search(rf"[\"“':] ?{_QUANTIFIED}", question),
        re.match(rf"\W*{_QUANTIFIED}", answer),
    )
    interpretations = []
    for match in filter(None, matches):
        stems, is_negated = _read_clause(match["clause"])
        is_universal, is_denied = _QUANTIFIERS[match["quantifier"]]
        interpretations.append(({it[:4] for it in stems}, is_universal, is_negated != is_denied))
    if len(interpretations) == 2 and interpretations[0][0] == interpretations[1][0]:
        is_correct = all(a != b for a, b in zip(*(it[1:] for it in interpretations), strict=True))
        description = "the sentence with the other quantifier and the negated predicate"
        yield make_text_claim(model, lambda _: "" if is_correct else description)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question, answer = normalize_passage(model.question), normalize_passage(model.answer)
    if re.search("negat", question) and not re.search(
        r"\b(?:and|or|if|who|that|wrong)\b", question
    ):
        yield from _check_negation(model, question, answer)
    forms = re.findall("|".join(_FORMS), question)
    matches = [re.search(_CONDITIONAL, it) for it in (question, answer)]
    if (
        len(forms) != 1
        or not (matches[0] and matches[1])
        or re.search("negat|false|true", question)
    ):
        return
    given, stated = ([_read_clause(it) for it in match.groups()] for match in filter(None, matches))
    stems = [it for it, _ in given]
    if stems[0] == stems[1] or [it for it, _ in stated] not in (stems, stems[::-1]):
        return
    is_swapped, is_negated = _FORMS[forms[0]]
    expected = [(words, sign != is_negated) for words, sign in given[:: -1 if is_swapped else 1]]
    changes = [
        it for it, flag in zip(("swapped", "negated"), _FORMS[forms[0]], strict=True) if flag
    ]
    description = f"the sentence with its clauses {' and '.join(changes)}"
    yield make_text_claim(model, lambda _: "" if stated == expected else description)


TASK = Task(
    "conditional",
    "The converse, inverse, contrapositive or negation of a simple sentence in English.",
    {"en": "|".join([*_FORMS, "negat(?:e|ion)"])},
    generate_claims,
    [
        Example(
            'Negate "all swans are white".', ["Some swan is not white."], ["No swan is white."]
        ),
        Example(
            'Contrapositive of "if $n^2$ is even, then $n$ is even"',
            ["If $n$ is odd, then $n^2$ is odd.", "If $n$ is not even, $n^2$ is not even."],
            ["If $n^2$ is odd, then $n$ is odd.", "If $n$ is even, then $n^2$ is even."],
        ),
    ],
)
