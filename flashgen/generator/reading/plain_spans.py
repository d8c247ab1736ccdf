"""Finds where a plain-text formula starts and ends, by its characters and brackets alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from flashgen.tex.commands import SYMBOLS, SymbolClass

TOKEN = re.compile(r"[A-Za-z]+|\d+(?:\.\d+)?|<[-=]>|[<>:=]=|[-=]>|\.\.\.?|\|\|| +|.")
FUNCTION_NAMES = frozenset(
    name for name, it in SYMBOLS.items() if it.symbol_class is SymbolClass.FUNCTION
) | {"lim", "max", "min", "sup", "inf"}
OPERATOR_NAMES = FUNCTION_NAMES | {"sum", "prod", "sqrt", "mod", "infinity"}

FORMULA_LETTER = "Ϣ"  # an operand that stands for a formula
SUBSCRIPTS, SUPERSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱᵏⁿᵀ"
OPENERS, CLOSERS = ("(", "[", "{", "⟨", "⌊", "⌈"), (")", "]", "}", "⟩", "⌋", "⌉")
_OPERATOR = re.compile(r"<[-=]>|[<>:=]=|[-=]>|[-+*/=<>^_~|×·∗÷±−≤≥≠≈≡∈∉⊂⊆⊃⊇∪∩∧∨⊕∘→↦⇒⇔⊊⊨⊢⋅↔]")
_RELATION = re.compile(r"[<>:=]?=|[<>≤≥≠]")
_OPERAND = re.compile(
    r"[\d.]*\d|\.\.\.?|\|\|"
    rf"|[Α-ωϵϕɛℝℤℕℚℂ∞∅∀∃¬√∑∏∫∂∇'′!…{SUBSCRIPTS}{SUPERSCRIPTS}{FORMULA_LETTER}]"
)
_SHORT_WORD = re.compile(r"(?i)[ai][fnst]|[bhmw]e|[bm]y|[dgnst]o|o[fnr]|u[ps]|[tw][hr]y|vs|ie|eg")
# After `a`, these words show that it is a letter and not an article.
_CONJUNCTION = re.compile(r"then|and|or|iff?|for|is|are|when\w*|where|with|implies|in|to|mod|such")
_MAPPING_TAIL = re.compile(r": ?[^:,.;]{1,25}(?:->|→)")
_ITEM_LABEL = re.compile(r"(?:^|(?<=[a-z]{2} )|(?<=[,.;:] ))\(\d\) [^\W\d]")
_MAX_GROUP_TOKEN_COUNT = 60


def find_formula_spans(text: str) -> Iterator[tuple[int, int]]:
    matches = list(TOKEN.finditer(text))
    tokens = [it[0] for it in matches]
    flags = [
        _is_math_token(tokens, index) or bool(_MAPPING_TAIL.match(text, it.start()))
        for index, it in enumerate(matches)
    ]
    for start, end in _match_brackets(tokens):
        inner = range(start + 1, end)
        is_call = start > 0 and flags[start - 1] and tokens[start - 1].isalnum()
        has_letter = any(re.fullmatch(r"[^\W\d]|[A-Z]{2,3}", tokens[it]) for it in inner)
        allows_words = (is_call or tokens[start] == "{") and has_letter
        is_remark = tokens[start - 1 : start + 1] == [" ", "("] and any(
            _RELATION.fullmatch(tokens[it]) for it in inner
        )
        is_label = _ITEM_LABEL.match(text, matches[start].start())
        if is_label:
            flags[start + 1] = False
        elif (
            inner
            and not is_remark
            and all(
                flags[it] or tokens[it] in ",;:" or (allows_words and tokens[it].isalpha())
                for it in inner
            )
        ):
            flags[start : end + 1] = [True] * (end + 1 - start)
    for is_math, group in groupby(range(len(tokens)), flags.__getitem__):
        if is_math and (indexes := _trim_operators(tokens, list(group))):
            yield matches[indexes[0]].start(), matches[indexes[-1]].end()


def _match_brackets(tokens: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of each pair, inner pairs first. `[0, 1)` is a pair too."""
    stack = []
    for index, token in enumerate(tokens):
        if token in OPENERS:
            stack.append(index)
        elif token in CLOSERS and stack and index - (start := stack.pop()) < _MAX_GROUP_TOKEN_COUNT:
            yield start, index


def _is_math_token(tokens: Sequence[str], index: int) -> bool:
    token = tokens[index]
    if not (token.isascii() and token.isalpha()):
        return bool(token.isspace() or _OPERATOR.fullmatch(token) or _OPERAND.fullmatch(token))
    before, after = (
        [*(it for it in side if not it.isspace()), ""][0]
        for side in (tokens[max(index - 2, 0) : index][::-1], tokens[index + 1 : index + 3])
    )
    previous, following = tokens[index - 1] * bool(index), "".join(tokens[index + 1 : index + 2])
    if previous in ("'", "’", ".", "\\") or (following == "." and after == "." and token in "eis"):
        return False
    if previous == "-" and token[2:] and re.fullmatch(r"[A-Za-z]{3,}", tokens[max(index - 2, 0)]):
        return token in OPERATOR_NAMES  # or else the second part of a compound word
    is_operand = any(map(_OPERATOR.fullmatch, (before, after)))
    if token in ("a", "A", "I"):
        is_article = after[1:].isalpha() and not _CONJUNCTION.fullmatch(after)
        is_argument = before in (*OPENERS, ",", *OPERATOR_NAMES) or "_" in tokens[index - 3 : index]
        is_base = following != "" and following in SUBSCRIPTS + SUPERSCRIPTS
        is_letter = is_operand or token == "A" or is_argument or is_base or before == "¬"
        return not is_article and is_letter
    if len(token) == 1 or previous in ("_", "^"):
        return True
    if token in OPERATOR_NAMES:
        return not (after[1:].isalpha() and after not in OPERATOR_NAMES)
    if following in ("(", "[") and tokens[index + 2 : index + 3] != ["s"]:
        return True
    is_product = len(token) == 2 or (len(token) == 3 and not re.search("(?i)[aeiou]", token))
    is_differential = re.fullmatch("d[xyzt]", token)
    is_word = _SHORT_WORD.fullmatch(token) and not (
        before in ("+", "-") and after in ("+", "-", "=")
    )
    return bool(is_product and (is_operand or is_differential) and not is_word)


def _trim_operators(tokens: Sequence[str], indexes: list[int]) -> list[int]:
    """Remove the spaces and operators at both ends, except a sign, a bar and the star of `Σ*`."""

    def is_detached(index: int, neighbor: int, attachable: str) -> bool:
        is_attached = neighbor in indexes and not tokens[neighbor].isspace()
        is_operator = _OPERATOR.fullmatch(tokens[index]) or tokens[index] == ":"
        return tokens[index].isspace() or bool(
            is_operator and not (is_attached and tokens[index] in attachable)
        )

    while indexes and is_detached(indexes[0], indexes[0] + 1, "-~|"):
        del indexes[0]
    while indexes and is_detached(indexes[-1], indexes[-1] - 1, "*|"):
        del indexes[-1]
    return indexes
