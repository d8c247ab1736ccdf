"""The values that an answer gives to the parameters of its question."""

import re
from collections.abc import Set
from itertools import product

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.analysis.phrase import Phrase
from flashgen.checker.toolkit.equations.solution_lists import REJECTION
from flashgen.checker.toolkit.formulas import Formula, read_formulas

_SEVERAL_VALUES = Phrase(r"roots|\w*values|for which")
_LIST_ITEM = r"[\ue000-\uf8ff],? ?(?:and|or)?"


def read_assignments(
    model: NoteModel, names: Set[str]
) -> list[tuple[dict[str, Expression], Formula]]:
    """Return each stated combination of values for `names`, with its last formula.

    One name may have several values, as in `r = 2, -3` and `k = ±3`; several names have one each.
    """
    stated: dict[str, list[Formula]] = {}
    name = ""
    formulas = read_formulas(model.answer)
    for formula in () if REJECTION.is_in(model.answer.words) else formulas:
        if formula.operators:
            head = formula.heads[0]
            name = head if head in names else re.sub(r"_[\d,]+", "", head)
        elif len(names) == 1 and not formula.before.strip():
            name = min(names)
        elif not formula.follows_words(_LIST_ITEM):
            name = ""
        is_closed = formula.is_parsed and not collect_names(formula.value)
        if name in names and formula.is_equality and is_closed and len(formula.components) == 1:
            stated.setdefault(name, []).extend(split_at_comma(model, formula))
    if len(stated) > 1 and any(it[1:] for it in stated.values()):
        return []
    return [
        (dict(zip(stated, values, strict=True)), max(chosen, key=lambda it: it.statement.start))
        for chosen in (product(*stated.values()) if stated else ())
        for values in dict.fromkeys(
            tuple(nodes.choose_sign(it.value, sign) for it in chosen) for sign in (1, -1)
        )
    ]


def split_at_comma(model: NoteModel, formula: Formula) -> list[Formula]:
    """`r = 2,3` has two values if the question asks for several, and is otherwise ambiguous."""
    text = formula.statement.get_text(formula.statement.operands[-1])
    if not re.search(r"\d,\d", text):
        return [formula]
    is_list = re.fullmatch(r"-?\d+,\d+", text) and _SEVERAL_VALUES.is_in(model.question.words)
    items = text.split(",") if is_list else []
    return [
        replace(formula, operands=[*formula.operands[:-1], nodes.make_integer(int(it[:50]))])
        for it in items
    ]
