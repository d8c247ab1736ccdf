"""The layout of TeX environments: their delimiters and the alignment of their columns."""

import re
from typing import Literal, NamedTuple

from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Characters, Environment, Group, get_token, walk_nodes

_MATRIX_NAME = re.compile("([pbBvV]?)(?:small)?matrix")
_MATRIX_DELIMITERS = {"p": "()", "b": "[]", "B": "{}", "v": "||", "V": "‖‖", "": ("", "")}
_EQUATION_ALIGNMENTS = {
    **dict.fromkeys(("align", "aligned", "alignat", "alignedat", "flalign", "split"), "rl"),
    **dict.fromkeys(("gather", "gathered", "multline", "equation", "displaymath"), "c"),
    **dict.fromkeys(("xalignat", "xxalignat"), "rl"),
    **{"eqnarray": "rcl", "lgathered": "l", "rgathered": "r", "multlined": "c"},
}
ROW_SEPARATORS = frozenset({r"\\", r"\cr", r"\newline"})
HORIZONTAL_RULES = frozenset(
    {r"\hline", r"\hdashline", r"\toprule", r"\midrule", r"\bottomrule", r"\cline"}
)


class TableLayout(NamedTuple):
    kind: Literal["matrix", "cases", "aligned"]
    alignments: str  # l, c or r for each column, repeated as needed
    left: str = ""
    right: str = ""
    vertical_rules: frozenset[int] = frozenset()  # the columns that have a line on their left


def has_matrix(tex: str) -> bool:
    """Return True if `tex` has a matrix, array or cases environment of several rows."""
    return any(
        isinstance(node, Environment)
        and node.name.removesuffix("*").endswith(("matrix", "array", "cases"))
        and not ROW_SEPARATORS.isdisjoint(map(get_token, node.children))
        for node in walk_nodes(parse_tex(tex))
    )


def get_table_layout(environment: Environment) -> TableLayout | None:
    """Return the layout of `environment`, or None if it is not a known kind of table."""
    name = environment.name.removesuffix("*")
    if name in _EQUATION_ALIGNMENTS:
        return TableLayout("aligned", _EQUATION_ALIGNMENTS[name])
    if name in ("cases", "dcases", "rcases", "drcases"):
        return TableLayout("cases", "l", *(("", "}") if "r" in name else ("{", "")))
    if matrix := _MATRIX_NAME.fullmatch(name):
        option = environment.option.children if environment.option else ()
        alignment = next((node.text for node in option if isinstance(node, Characters)), "c")
        left, right = tuple(_MATRIX_DELIMITERS[matrix[1]])
        return TableLayout("matrix", alignment if alignment in "lr" else "c", left, right)
    if name in ("array", "subarray", "crampedsubarray") and environment.arguments:
        nodes = environment.arguments[0].children
        groups = (node for node in nodes if isinstance(node, Group))
        if any(isinstance(child, Characters) for group in groups for child in group.children):
            return None  # as in `@{=}`, which inserts text between columns
        alignments, rules = "", set()
        for letter in "".join(node.text for node in nodes if isinstance(node, Characters)):
            if letter in "|:":
                rules.add(len(alignments))
            elif letter in "lcr":
                alignments += letter
        return TableLayout("matrix", alignments or "c", vertical_rules=frozenset(rules))
    return None
