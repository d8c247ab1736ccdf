"""Formulas of propositional logic and of set algebra, which has the same truth tables."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import product

from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_all_names
from flashgen.algebra.errors import BudgetExceededError, EvaluationError, ParseError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.passage import Passage
from flashgen.checker.toolkit.wording import read_text

_GROUP = r"\((?:[^()]|\([^()]*\))*\)"
# The spellings of each connective in plain text. A complement becomes a prefix.
_SPELLINGS = {
    r"\*\*": "", "[~∼]": "¬", "∩": "∧", "∪": "∨", "[△∆]|(?<=[A-Z)]) ?Δ ?": "⊕", "[↔⟺⟷]|<->": "⇔",
    "[→⟹⟶]|->": "⇒", r"bar\(": "¬(", r"(\w)[\u0304\u0305]": r"¬\1",
    r"\b([A-Z])(?:\^[c∁]|ᶜ|'(?!\w))": r"¬\1", rf"({_GROUP})(?:\^[c∁]|ᶜ|')": r"¬\1",
    r"∖|(?<=[A-Z)]) ?[-−\\] ?(?=[A-Z(](?![a-z]))": "∧¬",
}  # fmt: skip
_QUOTED_FORMULA = r"[\"“]((?:not )?[pqr] (?:and|or) (?:not )?[pqr])[\"”]"
_QUANTIFIERS = r"(?:[∀∃] ?[^\W\d](?: ?[∈<>≤≥] ?\w)?[ ,:.]*)+"
_TERM = r"\|[^|]+\||[\w^+*-]+(?: [-+] \w+)?"
_ATOM = rf"\b[A-Z]\([a-z](?:, ?[a-z])*\)|(?P<left>{_TERM}) ?(?P<sign>[=≠<≥>≤]) ?(?P<right>{_TERM})"
# Each comparison in the two letters of its operands, so that exactly one of <, > and = is true.
_COMPARISONS = {
    "<": "{0}", "≥": "¬{0}", ">": "(¬{0} ∧ {1})", "≤": "({0} ∨ ¬{1})", "=": "(¬{0} ∧ ¬{1})",
    "≠": "({0} ∨ {1})",
}  # fmt: skip
CONNECTIVE = "[¬∧∨⊕⇒⇔]"
FORMULA = r"(?:[¬(] *)*(?<![\w\\])[a-zA-Z](?![\w(])[ )]*(?:[∧∨⊕⇒⇔][ ¬(]*[a-zA-Z](?![\w(])[ )]*)*"
_MAX_VARIABLE_COUNT = 8


@lru_cache(maxsize=4)
def read_connectives(passage: Passage) -> str:
    """Return the plain text of `passage`, with one sign for each connective."""

    def replace_words(quote: re.Match[str]) -> str:
        return quote[1].replace("not ", "¬").replace("and", "∧").replace("or", "∨")

    return normalize_connectives(re.sub(_QUOTED_FORMULA, replace_words, read_text(passage)))


def normalize_connectives(text: str) -> str:
    for pattern, sign in _SPELLINGS.items():
        text = re.sub(pattern, sign, text)
    return text


def list_formulas(text: str) -> list[Expression]:
    """Return the formulas that have a connective, or [] if one of them can't be parsed."""
    sources = [it for it in re.findall(FORMULA, text) if re.search(CONNECTIVE, it)]
    is_complete = not re.search(r"[¬∧∨⊕⇒⇔∀∃\\]", re.sub(FORMULA, "", text))
    return parse_formulas(sources) if is_complete else []


def parse_formulas(sources: list[str]) -> list[Expression]:
    """Return [] if one of `sources` is not a formula."""
    try:
        is_valid = all(re.fullmatch(FORMULA, it.strip()) for it in sources)
        return list(map(parse_expression, sources)) if is_valid else []
    except ParseError:
        return []


def split_quantifiers(text: str, atoms: dict[str, str]) -> tuple[str, list[Expression]]:
    """Return the prefix of the last quantified formula, and its body with a letter per atom."""

    def get_letter(key: str) -> str:
        return atoms.setdefault(key.replace(" ", ""), chr(ord("p") + len(atoms) % 8))

    def replace_atom(match: re.Match[str]) -> str:
        if not (sign := match["sign"]):
            return get_letter(match[0])
        left, right = sorted(match.group("left", "right"))
        sign = sign if left == match["left"] else sign.translate(str.maketrans("<>≤≥", "><≥≤"))
        return _COMPARISONS[sign].format(*(get_letter(f"{left}{it}{right}") for it in "<>"))

    text = text.rpartition("≡")[2]
    match = re.search(
        rf"({_QUANTIFIERS})([^∀∃]*?)(?:[.?]| [a-z]{{2,}}\b[^∀∃]*|,? \([a-z ]*\))?\Z", text
    )
    if not match or re.search("[¬∀∃]", text[: match.start()]):
        return "", []
    prefix = "".join(re.findall(r"[∀∃] ?\w", match[1])).replace(" ", "")
    return prefix, parse_formulas([re.sub(_ATOM, replace_atom, match[2])])


def evaluate_formula(formula: Expression, values: Mapping[str, bool], budget: Budget) -> bool:
    return bool(Evaluator(budget=budget, bindings=values).evaluate(formula))


def compute_truth_table(formulas: list[Expression], budget: Budget) -> list[list[bool]]:
    """Return one row per assignment, with the value of each formula. T and F are constants."""
    names = sorted(collect_all_names(*formulas) - {"T", "F"})
    if len(names) > _MAX_VARIABLE_COUNT:
        raise BudgetExceededError
    if any(len(name) > 1 for name in names):
        raise EvaluationError("a propositional variable must be one letter")
    assignments = (
        {"T": True, "F": False, **dict(zip(names, row, strict=True))}
        for row in product((False, True), repeat=len(names))
    )
    return [[evaluate_formula(it, values, budget) for it in formulas] for values in assignments]


def are_equivalent(formulas: list[Expression], budget: Budget) -> bool:
    return all(len(set(row)) == 1 for row in compute_truth_table(formulas, budget))
