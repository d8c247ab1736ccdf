"""Lists the symbols of a formula, from its TeX tree."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from flashgen.generator.reading.masked_text import MATH, FormulaTable
from flashgen.tex.commands import GREEK_LETTERS
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Characters, Command, Space, TexNode, get_children, get_token

_ACCENTS = {
    "mathcal",
    "mathscr",
    "mathfrak",
    "mathbf",
    "vec",
    "boldsymbol",
    "bm",
    "hat",
    "tilde",
    "bar",
    "overline",
    "widehat",
    "widetilde",
}
_WORDS = {"text", "textrm", "mbox", "operatorname", "mathrm", "mathbb", "mathsf"}
_OPERATORS = {"operatorname", "mathrm", "text", "det", "dim", "deg", "ker", "log", "exp", "lim"}
_TYPINGS = {":", r"\colon", r"\in", r"\subset", r"\subseteq", r"\sim"}
_RELATIONS = _TYPINGS | {*"=<>", r"\coloneqq", r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq"}
_QUANTIFIED = re.compile(r"\\(?:forall|exists)(?:[ !]|\\[,; ])*(\\[a-zA-Z]+(?:\{\w\})?|[a-zA-Z]_?)")


class FormulaSymbols(NamedTuple):
    """A symbol with a subscript ends in `_`, since `T_i` and `T_j` are one family."""

    all: tuple[str, ...]
    head: tuple[str, ...]  # the symbols before the first relation, if nothing operates on them
    relation: str  # the first one, such as `=` or `\in`

    @property
    def is_typing(self) -> bool:
        """Whether the formula says what its head is, as `x ∈ X` and `f : X → Y` do."""
        return self.relation in _TYPINGS


@lru_cache(maxsize=4096)
def parse_symbols(tex: str) -> FormulaSymbols:
    nodes = [node for node in parse_tex(tex) if not isinstance(node, Space)]
    tokens = [*map(get_token, nodes), ""]
    end = next(index for index, it in enumerate(tokens) if it in _RELATIONS or not it)
    relation = "=" if tokens[end : end + 2] == [":", "="] else tokens[end]
    if relation in _TYPINGS - {":"}:  # in `x ∈ A ⊆ X`, both are introduced
        end = max(index for index, it in enumerate(tokens) if it in _TYPINGS)
    head = tuple(_list_symbols(nodes[:end], includes_scripts=False))
    has_operator = any(
        it in ("+", "-", "|", "/", r"\frac", r"\sum", r"\cap") for it in tokens[:end]
    )
    has_operator = has_operator or tokens[0].removeprefix("\\") in _OPERATORS
    if "(" in tokens[1:end]:
        head = head[:1]  # the others are arguments
    symbols = tuple(dict.fromkeys(_list_symbols(nodes, includes_scripts=True)))
    return FormulaSymbols(symbols, () if has_operator else head, relation)


def list_bound_symbols(tex: str) -> list[str]:
    """Return the symbols that directly follow a quantifier in `tex`."""
    return [symbol for it in _QUANTIFIED.findall(tex) for symbol in parse_symbols(it).all]


def _list_symbols(nodes: Sequence[TexNode], *, includes_scripts: bool) -> Iterator[str]:
    tokens = ["", *map(get_token, nodes), ""]
    for previous, node, following in zip(tokens, nodes, tokens[2:], strict=False):
        suffix = "_" * (following == "_")
        if previous in ("_", "^") and not includes_scripts:
            continue
        if isinstance(node, Characters):
            is_letters = node.text.isalpha() and len(node.text) <= 2  # a longer run is a word
            yield from [*node.text[:-1], node.text[-1] + suffix] if is_letters else ()
        elif isinstance(node, Command) and node.name in GREEK_LETTERS:
            yield GREEK_LETTERS[node.name] + suffix
        elif isinstance(node, Command) and (
            node.name in _ACCENTS or node.name + suffix == "mathbb_"
        ):
            letters = _list_symbols(node.arguments, includes_scripts=False)
            yield from (f"{node.name} {letter}{suffix}" for letter in letters)
        elif not (isinstance(node, Command) and node.name in _WORDS):
            yield from _list_symbols(get_children(node), includes_scripts=includes_scripts)


def list_text_symbols(text: str, formulas: FormulaTable) -> set[str]:
    """Return the symbols of all the formulas in masked `text`."""
    parsed = (parse_symbols(formulas.get_tex(it)) for it in re.findall(MATH, text))
    return {symbol for it in parsed for symbol in it.all}
