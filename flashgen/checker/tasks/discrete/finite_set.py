"""Operations on finite sets that the question lists, and their cardinalities."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_all_names
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import Passage
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.discrete._formulas import (
    CONNECTIVE,
    evaluate_formula,
    list_formulas,
    normalize_connectives,
)
from flashgen.checker.toolkit.discrete.problems import make_count_claims, make_text_claim
from flashgen.checker.toolkit.wording import read_text

_Set = frozenset[str]
_OPERATIONS = {"union": "∨", "intersection": "∧", "symmetric difference": "⊕"}
_PRODUCT = r"([A-Z]) *× *([A-Z])"
_ELEMENT = r"(?:-?\d+|[a-z]|\(\w+, ?\w+\))"
_LITERAL = rf"\{{ ?((?:{_ELEMENT}(?:, ?{_ELEMENT}){{0,40}})?) ?\}}"
_REQUEST = (
    r"(?:\W|\b(?:let|if|and|for|given|with|find|compute|what|is|s|the|of|sets?|list|universe"
    r"|universal|in|determine|elements|members|write|down|out|give)\b)*"
)


def _read_elements(source: str) -> _Set:
    return frozenset(re.findall(_ELEMENT, source.replace(" ", "")))


def _read_sets(passage: Passage) -> str:
    return read_text(passage).replace("−", "-").replace("∅", "{}")


def _check_power_set(model: NoteModel, question: str) -> Iterator[Claim]:
    sources = re.findall(_LITERAL, question)
    rest = re.sub(rf"{_LITERAL}|\b[A-Z𝒫]\b|(?i:power ?set|(?:all )?(?:the )?subsets)", "", question)
    answer = re.sub(r"\A.*= ?|[. ]*\Z", "", _read_sets(model.answer))
    is_list = re.fullmatch(rf"\{{?(?:{_LITERAL}(?:,? ?(?:and )?))+\}}?", answer)
    if len(sources) != 1 or not is_list or not re.fullmatch(_REQUEST, rest.lower()):
        return
    elements, stated = (
        _read_elements(sources[0]),
        {*map(_read_elements, re.findall(_LITERAL, answer))},
    )
    is_complete = len(stated) == 2 ** len(elements) and all(it <= elements for it in stated)
    if not re.search(r"[|×∪∩]|P\(P", question):
        yield make_text_claim(
            model, lambda _: f"all {2 ** len(elements)} subsets" * (not is_complete)
        )


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    """The question has listed sets and one expression in them, and no other words."""
    text = _read_sets(model.question)
    if re.search(r"(?i)power ?set|subsets|\b[P𝒫]\(", text):
        yield from _check_power_set(model, text)
        return
    definition = rf"\b([A-Z]) ?= ?{_LITERAL}"
    sets = {name: _read_elements(source) for name, source in re.findall(definition, text)}
    text = re.sub(rf"{definition}|=[ ?]*\Z", "", text)
    for name, source in zip("XYZ", re.findall(_LITERAL, text), strict=False):
        sets[name], text = _read_elements(source), re.sub(_LITERAL, f" {name} ", text, count=1)
    has_operator = re.search(CONNECTIVE, normalize_connectives(text))
    for words, sign in _OPERATIONS.items() if len(sets) == 2 else ():
        text = re.sub(
            rf"(?i:{words})(?: of +[A-Z] +and +[A-Z])?",
            "" if has_operator else sign.join(sets),
            text,
        )
    text = normalize_connectives(text)
    factors, formulas = re.search(_PRODUCT, text), list_formulas(text)
    names = set(factors.groups()) if factors else collect_all_names(*formulas)
    rest = re.sub(r"\b[A-Z]\b", "", re.sub(_PRODUCT, "", text)).lower()
    needs_universe = "¬" in text.replace("∧¬", "")
    if (
        len(formulas) + bool(factors) != 1
        or not names <= sets.keys()
        or (needs_universe and "U" not in sets)
    ):
        return
    if not re.fullmatch(_REQUEST, rest) or re.search(r"[\^⊂⊆=]|P ?\(", text):
        return

    def compute_set(budget: Budget) -> _Set:
        if factors:
            return frozenset(f"({a},{b})" for a in sets[factors[1]] for b in sets[factors[2]])
        return frozenset(
            element
            for element in frozenset[str]().union(*sets.values())
            if evaluate_formula(formulas[0], {k: element in it for k, it in sets.items()}, budget)
        )

    if "|" in text:
        yield from make_count_claims(model, lambda budget: nodes.Constant(len(compute_set(budget))))
    elif match := re.search(
        rf"(?:\A|[=:]|is|ist|est|es) *{_LITERAL}[. ]*\Z", _read_sets(model.answer)
    ):

        def find_expected(budget: Budget) -> str:
            expected = compute_set(budget)
            return (
                "" if _read_elements(match[1]) == expected else f"{{{', '.join(sorted(expected))}}}"
            )

        yield make_text_claim(model, find_expected)


TASK = Task(
    "finite-set",
    "The elements or the cardinality of an expression in listed sets.",
    {"mul": r"\\?\{ ?\w+(?=,)"},
    generate_claims,
    [
        Example(
            r"Let $A=\{1,2,3\}$ and $B=\{2,5\}$. Find $A\setminus B$.", [r"$\{1,3\}$"], [r"$\{5\}$"]
        ),
        Example("U = {1,2,3,4}, A = {1,2}, B = {2,3}. Find (A ∩ B)'.", ["{1, 3, 4}"], ["{4}"]),
        Example("Power set of {1, 2}", ["{∅, {1}, {2}, {1, 2}}"], ["{{1}, {2}, {1, 2}}"]),
        Example("A = {a,b}, B = {b,c}. What is the union?", ["{a, b, c}"], ["{b}"]),
        Example(r"$A=\{1,2\}$, $B=\{3,4,5\}$. Find $|A\times B|$.", ["6"], ["5"]),
    ],
)
