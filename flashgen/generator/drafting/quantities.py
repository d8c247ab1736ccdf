"""Names the quantities in an answer that earlier drafts defined by an equation."""

import re
from collections.abc import Iterator, Sequence

from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_clozes import split_formula
from flashgen.generator.reading.masked_text import DISPLAY, MATH, FormulaTable

# Unlike a bare letter, a symbol with a named subscript keeps its meaning across sections.
_QUANTITY = re.compile(r"(?:[a-zA-Z]|\\[a-zA-Z]+)_(?:\\[a-z]+(?:\{\w+\})?|\{\\?[a-z]{2,}\})")
_MAX_NAME_COUNT = 2


def add_quantity_names(drafts: Sequence[Draft], formulas: FormulaTable) -> Iterator[Draft]:
    """`drafts` are in source order."""
    names: dict[str, str] = {}
    for draft in drafts:
        text = f"{draft.question} {draft.answer}".casefold()
        texs = list(map(formulas.get_tex, re.findall(MATH, draft.answer)))
        defined = _find_defined_quantity(texs) if draft.kind == "definition" else ""
        clauses = [
            f"{formulas.add_formula(symbol)} is the {names[symbol]}"
            for symbol in dict.fromkeys(_QUANTITY.findall(" ".join(texs)))
            if symbol != defined and symbol in names and names[symbol].casefold() not in text
        ]
        if defined and draft.term and f"the «{draft.term}»" in draft.question:
            names[defined] = draft.term
        if clauses and draft.kind != "example":
            separator = " " if re.search(rf"(?:\.|{DISPLAY})$", draft.answer) else ". "
            remark = f"Here {' and '.join(clauses[:_MAX_NAME_COUNT])}."
            yield draft._replace(answer=draft.answer + separator + remark)
        else:
            yield draft


def _find_defined_quantity(texs: Sequence[str]) -> str:
    """Return the left side of the first relation in `texs` if it is a quantity, or else ""."""
    sides = next(filter(None, map(split_formula, texs)), ("", ""))
    return sides[0] if _QUANTITY.fullmatch(sides[0]) else ""
