"""Rules of inference, the validity of an argument, and quantified translations of a sentence."""

import re
from collections.abc import Iterator
from functools import partial

from flashgen.algebra.budget import Budget
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis import lexicon
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._formulas import (
    are_equivalent,
    compute_truth_table,
    parse_formulas,
    read_connectives,
    split_quantifiers,
)
from flashgen.checker.toolkit.discrete.problems import make_text_claim
from flashgen.checker.toolkit.verdicts import make_verdict_claims

_RULES = r"modus (?:ponens|tollens)|syllogism"
_CONCLUSION = (
    r",? ?(?:\b(?:(?:we|you|one) )?(?:can |may )?(?:infer|conclude|deduce|derive)\b|\btherefore\b"
    r"|\bso\b|\bhence\b|[∴⊢⊨])"
)
_OPENING = (
    r"(?i).*(?::|\bargument\b|valid\?(?=.))|\b(?:from|given|if|premises?|is|are|true|holds?|what"
    r"|that|follows|can|you|we)\b"
    r"|valid\?|[.?\"]"
)
_SENTENCE = r"[\"“'](?P<word>all|every|some|no) (?:[a-z]+ ){1,2}(?:is|are) (?:an? )?[a-z]+\.?[\"”']"
# The quantifier and the body that translate each sentence, in which p is its subject.
_TRANSLATIONS = {
    "all": ("∀", "p ⇒ q"), "every": ("∀", "p ⇒ q"), "some": ("∃", "p ∧ q"), "no": ("∀", "p ⇒ ¬q"),
}  # fmt: skip


def _parse_argument(premises: str, conclusion: str) -> list[Expression]:
    """Return the premises and then the conclusion, or []."""
    sources = re.split(r"[,;]|\band\b", re.sub(_OPENING, " ", premises))
    sources = [it for it in (*sources, re.sub(_OPENING, " ", conclusion)) if it.strip()]
    return parse_formulas(sources) if len(sources) > 2 else []


def _is_valid(formulas: list[Expression], budget: Budget) -> bool:
    return all(row[-1] or not all(row[:-1]) for row in compute_truth_table(formulas, budget))


def _find_invalidity(formulas: list[Expression], budget: Budget) -> str:
    return "" if _is_valid(formulas, budget) else "a conclusion that follows from the premises"


def _check_argument(model: NoteModel) -> Iterator[Claim]:
    question, answer = read_connectives(model.question), read_connectives(model.answer)
    premises, *conclusion = re.split(_CONCLUSION, question)
    if re.search(r"\bvalid\?", question):
        if len(conclusion) == 1 and (formulas := _parse_argument(premises, conclusion[0])):
            yield from make_verdict_claims(model, partial(_is_valid, formulas), "valid", "invalid")
        return
    parts = [premises, answer] if conclusion else re.split(_CONCLUSION, answer)
    is_denied = model.mentions(lexicon.DENIAL) or model.mentions(lexicon.ERROR_SEARCH)
    is_requested = conclusion or re.search(_RULES, question.lower())
    if is_requested and len(parts) == 2 and not is_denied and (formulas := _parse_argument(*parts)):
        yield make_text_claim(model, partial(_find_invalidity, formulas))


def _check_translation(model: NoteModel, word: str) -> Iterator[Claim]:
    """The predicates may come in either order, as only the connective is compared."""
    atoms: dict[str, str] = {}
    prefix, bodies = split_quantifiers(read_connectives(model.answer), atoms)
    quantifier, body = _TRANSLATIONS[word]
    if prefix[::2] != quantifier or len(atoms) != 2 or not bodies:
        return
    forms = [parse_expression(it) for it in (body, body.translate(str.maketrans("pq", "qp")))]

    def find_expected(budget: Budget) -> str:
        is_correct = any(are_equivalent([it, bodies[0]], budget) for it in forms)
        return "" if is_correct else f"a formula of the form {quantifier}x ({body})"

    yield make_text_claim(model, find_expected)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    sentence = re.search(_SENTENCE, model.question.words)
    if sentence and not model.question.search("negat|wrong|why|not"):
        yield from _check_translation(model, sentence["word"])
    elif len(model.question.words) + len(model.answer.words) < 240:
        yield from _check_argument(model)


TASK = Task(
    "logical-argument",
    "A rule of inference, the validity of an argument, or a sentence with a quantifier in symbols.",
    {"en": rf"{_RULES}|valid|infer|conclude|(?<=[\"“'])(?:all|every|some|no)"},
    generate_claims,
    [
        Example("Modus ponens", ["From p → q and p, infer q."], ["From p → q and q, infer p."]),
        Example(r"From $p\lor q$ and $\neg p$, what can you conclude?", ["$q$"], [r"$\neg q$"]),
        Example("Is this argument valid? p → q, q, therefore p", ["No."], ["Yes."]),
        Example(
            'Write "some birds are red" in symbols.', ["∃x (B(x) ∧ R(x))"], ["∃x (B(x) → R(x))"]
        ),
    ],
)
