"""Numeric instances of a question with parameters, so that a task for numbers checks a formula.

"The expected maximum of n uniform variables" is asked again for n = 7 and for n = 10.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import Reason
from flashgen.analysis.model import NoteModel
from flashgen.analysis.phrase import Phrase
from flashgen.analysis.plain_text import flatten_tex
from flashgen.checker.answers import find_result
from flashgen.checker.claim import Claim
from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field
from flashgen.model.note import Note
from flashgen.model.parts import Math, Prose

# Two values for each letter that conventionally names a count, a probability or a rate. They differ
# in parity, and no simple relation such as n = 2k + 1 holds for both.
VALUES = {
    "n": ("7", "10"), "m": ("9", "4"), "k": ("2", "3"), "r": ("4", "11"), "N": ("13", "24"),
    "d": ("11", "8"), "p": ("0.3", "0.45"), "λ": ("2.5", "4"), "μ": ("6", "5.5"), "σ": ("3", "1.5"),
    "ρ": ("0.6", "0.35"),
}  # fmt: skip
# The formula may be meant only for large or for small values.
_ASYMPTOTIC = Phrase(
    r"about|approx\w*|roughly|around|nearly|asymptot\w+|large|small|grows?|like|order|limit|bound"
)
_MAX_QUESTION_LENGTH = 300
_LETTER = r"(?<![^\W\d_])(?<!['’])({})(?![^\W\d_]|\.\w)"
# A letter beside none of these signs is a whole value, which a number can replace.
_VALUE = (
    r"(?<![\w^/!*+|-])(?<![-+=<>≤≥→∈] )(?<![∂fgh]\()({})(\^2)?(?![\w^(/!'*+|]|-\W| [-+=<>≤≥→∈])"
)


def list_instances(model: NoteModel) -> list[Note]:
    """Return two instances, or none unless the answer is a formula in the question's parameters."""
    note = model.note
    if len(note.question.text.value) > _MAX_QUESTION_LENGTH or note.given:
        return []
    if not any(collect_names(it.operands[-1]) & VALUES.keys() for it in model.answer.statements):
        return []
    result = find_result(model)
    names = collect_names(result.expression) if result and result.operator == "=" else set()
    if not names or not names <= VALUES.keys():
        return []
    if model.mentions(_ASYMPTOTIC) or (result and _has_logarithm_of_count(result.expression)):
        return []
    instances = []
    for index in (0, 1):
        values = {name: it[index] for name, it in VALUES.items()}
        pieces = [_substitute_part(it, values) for it in note.question.parts]
        replaced = {name: values[name] for _, found in filter(None, pieces) for name in found}
        if None in pieces or not names <= replaced.keys():
            return []
        texts = [
            "".join(it[0] for it in pieces if it),
            *map("${0[0]}={0[1]}$".format, replaced.items()),
        ]
        question, *given = (
            parse_field(SourceText(it, note.line, note.column), note.macros, []) for it in texts
        )
        instances.append(replace(note, question=question, given=tuple(given)))
    return instances


def _has_logarithm_of_count(root: nodes.Expression) -> bool:
    calls = (it for it in nodes.walk(root) if isinstance(it, nodes.Call))
    return any(it.function.startswith(("ln", "log")) and "n" in collect_names(it) for it in calls)


def _substitute_part(part: object, values: Mapping[str, str]) -> tuple[str, list[str]] | None:
    """Return the text with numbers and the letters that they replace, or None if one can't be."""
    if not isinstance(part, Math | Prose):
        return None
    text = flatten_tex(part.tex) if isinstance(part, Math) else part.text
    letters = "|".join(values)
    found = re.findall(_LETTER.format(letters), text)
    if not found:
        return f"${part.tex}$" if isinstance(part, Math) else text, []
    text, count = re.subn(
        _VALUE.format(letters), lambda it: f"{float(values[it[1]]) ** (2 if it[2] else 1):g}", text
    )
    return (text, found) if count == len(found) else None


def merge_claims(instance: Note, claim_lists: Sequence[Sequence[Claim]]) -> Iterator[Claim]:
    """Yield a claim for each result of the answer that both instances have a certain claim for."""
    first, second = (
        {
            (it.location.start, re.sub(r"[\d.]", "", it.subject)): it
            for it in claims
            if _is_certain(it, instance)
        }
        for claims in claim_lists
    )
    condition = ", ".join(field.text.value.strip("$") for field in instance.given)
    for key, claim in first.items():
        if key in second:
            yield replace(
                claim,
                proposition=partial(_decide_instances, claim, second[key]),
                subject=rf"{claim.subject}\text{{ for }}{condition}" if claim.subject else "",
                is_optional=True,
            )


def _is_certain(claim: Claim, instance: Note) -> bool:
    is_about_answer = claim.answers_question and claim.location.field is instance.answer
    return is_about_answer and not claim.ambiguity


def _decide_instances(first: Claim, second: Claim, budget: Budget) -> Decision:
    decision = first.proposition(budget)
    if isinstance(decision, Unknown):
        return decision
    if type(second.proposition(budget)) is not type(decision):
        return Unknown(Reason.AMBIGUOUS, "it holds for some values of its parameters")
    is_verified = isinstance(decision, Verified)
    return Verified("recomputed for two values of each parameter") if is_verified else decision
