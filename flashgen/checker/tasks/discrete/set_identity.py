"""A law of logic or of sets that the answer states, such as De Morgan's or inclusion–exclusion."""

import re
from collections.abc import Iterator
from functools import partial

from flashgen.algebra.budget import Budget
from flashgen.algebra.expression import Expression
from flashgen.analysis import lexicon
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._formulas import (
    CONNECTIVE,
    are_equivalent,
    compute_truth_table,
    parse_formulas,
    read_connectives,
)
from flashgen.checker.toolkit.discrete.problems import make_text_claim

_SIZE = r"(?:\|([^|=]+)\||dim ?(?:\(([^()]+)\)|(\w)))"
_SPECIAL_CASE = r"disjoint|direct|subset|⊆|⊂|\bif\b|\bwhen|empty|univers|(?<!\w )\d|\d(?! sets)"


def _find_inequivalence(sides: list[Expression], budget: Budget) -> str:
    return "" if are_equivalent(sides, budget) else "a law whose sides have one truth table"


def _find_miscount(terms: list[Expression], signs: list[int], budget: Budget) -> str:
    """Each region of the Venn diagram must be counted equally often on both sides."""
    rows = compute_truth_table(terms, budget)
    is_valid = not any(sum(a * b for a, b in zip(row, signs, strict=True)) for row in rows)
    return "" if is_valid else "a formula that counts each element once"


def _check_sizes(model: NoteModel, equation: str) -> Iterator[Claim]:
    """For two subspaces, dimensions obey the same law, with `+` for the union."""
    left, _, right = equation.partition("=")
    term = rf" *([-+−]?) *{_SIZE} *"
    if not (re.fullmatch(term, left) and re.fullmatch(f"(?:{term})+", right)):
        return
    found = re.findall(term, f"-{left}{right}")
    terms = parse_formulas(["".join(it[1:]).replace("+", "∨") for it in found])
    signs = [-1 if it[0] in ("-", "−") else 1 for it in found]
    if len(terms) > 2 and not re.search("[¬⊕]", equation):
        yield make_text_claim(model, partial(_find_miscount, terms, signs))


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    answer = read_connectives(model.answer)
    if not re.search(CONNECTIVE, answer) or re.search(_SPECIAL_CASE, model.text.lower()):
        return
    if (
        model.mentions(lexicon.DENIAL)
        or model.mentions(lexicon.ERROR_SEARCH)
        or "=" in model.note.question.text.value.rstrip("$?= ")
    ):
        return
    for piece in re.split(r"[.,;:\n]|\b(?!dim)[A-Za-z][a-z]+\b| {2}", answer):
        sources = re.split("[=≡]", piece)
        if re.search(_SIZE, piece):
            question = read_connectives(model.question)
            head = re.search(_SIZE, question)
            names = "∨".join(sorted(set(re.findall(r"\b[A-C]\b", piece))))
            union = head[0] if head else f"|{names}|" * ("inclusion" in question.lower())
            yield from _check_sizes(model, piece if "=" in piece else f"{union}={piece}")
        elif sources[1:] and re.search(CONNECTIVE, piece):
            has_universe = re.search(r"\b[USEΩ]\b", piece)
            if not has_universe and (sides := parse_formulas(sources)):
                yield make_text_claim(model, partial(_find_inequivalence, sides))


TASK = Task(
    "set-identity",
    "A stated law of logic or of sets, also for the sizes of unions and the dimensions of sums.",
    {
        "en": r"laws?|identity|morgan\w*|distributiv\w+|absorption|inclusion|dimension|grassmann"
        r"|\\dim|\|a",
        "de": r"\w*gesetz|\w*formel",
        "fr": "lois?|formule",
        "es": "ley(?:es)?|fórmula",
        "zh": "律|容斥",
    },
    generate_claims,
    [
        Example("Absorption law", ["p ∨ (p ∧ q) ≡ p"], ["p ∨ (p ∧ q) ≡ q"]),
        Example(
            "De Morgan's law for sets", [r"$(A\cap B)'=A'\cup B'$"], [r"$(A\cap B)'=A'\cap B'$"]
        ),
        Example("Inclusion–exclusion", ["|A ∪ B| = |A| + |B| − |A ∩ B|"], ["|A ∪ B| = |A| + |B|"]),
        Example("Union of disjoint sets: inclusion–exclusion", not_refuted=["|A ∪ B| = |A| + |B|"]),
    ],
)
