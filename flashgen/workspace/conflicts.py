"""The rule `conflicting-answers`: one question that a deck asks twice, with different answers."""

import re

from flashgen.core.hashing import compute_digest
from flashgen.model.note import Note
from flashgen.model.parts import Field, Math, Media, Prose

CONFLICT_RULE = "conflicting-answers"

# A question of only these words is a heading for its answer, and says nothing on its own.
_GENERIC_QUESTION = re.compile(
    r"(?:\W|\b(?:(?:counter)?examples?|exercises?|problems?|questions?|definition|theorem|lemma"
    r"|corollary|proposition|proof|remark|note|fact|formula|identity|rule|summary|hint|solution"
    r"|simplify|solve|factor|expand|evaluate|compute|calculate|differentiate|integrate|prove|show"
    r"|recall|remember|state|give|explain|check|verify|complete|continue|true|false|why|how|what"
    r"|is|an?|the|this|it|or|and|another|following|worked|beispiel|satz|beweis|aufgabe|exemple"
    r"|définition|théorème|exercice|ejemplo|definición|teorema|ejercicio|例题?|定义|定理)\b)*+"
)


def compute_conflict_keys(note: Note) -> tuple[str, str] | None:
    """Return hashes of the question and of the answer, or None if the rule exempts `note`."""
    if note.is_cloze or note.vary or note.plot or CONFLICT_RULE in (it.value for it in note.ignore):
        return None
    question, answer, *given = (
        _normalize_field(note, field) for field in (note.question, note.answer, *note.given)
    )
    if not answer or _GENERIC_QUESTION.fullmatch(question):
        return None
    return compute_digest(note.deck, question, *given)[:16], compute_digest(answer)[:16]


def _normalize_field(note: Note, field: Field) -> str:
    r"""Letter case counts in math and code, where `\Gamma` is not `\gamma`."""
    pieces = []
    for part in field.parts:
        if isinstance(part, Prose):
            pieces.append(part.text if part.code else part.text.casefold())
        elif isinstance(part, Math):
            pieces.append(f"math({''.join(part.tex.split())})")
        elif isinstance(part, Media):
            file = note.media.get(part.target)
            pieces.append(f"media({file.name if file else part.target})")
    return " ".join(" ".join(pieces).split()).rstrip(" .?")
