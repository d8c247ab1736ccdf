"""Rewriting the tokens of a formula, so that the expression grammar accepts informal notation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from unicodedata import normalize

from flashgen.algebra.names import SCRIPT_MARK, VECTOR_MARK
from flashgen.algebra.parser.tokenizer import tokenize
from flashgen.algebra.parser.tokens import (
    DEFINING_RELATIONS,
    TEXT_PREFIX,
    Token,
    find_closer,
    format_tokens,
    get_texts,
    make_tokens,
)
from flashgen.checker.definitions.table import Entry

GRADIENT = "grad"
_CANONICAL_CHARACTERS = str.maketrans(
    {VECTOR_MARK: "", SCRIPT_MARK: "", "ϵ": "ε", "ϕ": "φ", "ℓ": "l", "∣": "|", "\\": "", " ": ""}
)
_SYNONYMS = {":=": "=", "~": "=", "⊙": "·", "∘": "·", r"\softmax": r"\exp"}
_BOUNDS = "_{i=1}^{n}"
_EXTREMA = (r"\max", r"\min")
_OPERAND_ENDS = ("", ")", "}", "-")  # after the symbols in `max - min`
_SEPARATOR = "\0"


def normalize_name(name: str) -> str:
    """Return `name` without fonts and spaces. A word, such as `Bias`, is lowercase."""
    name = normalize("NFD", name).translate(_CANONICAL_CHARACTERS)
    return name.lower() if len(name) > 3 and name.isalpha() else name


def rewrite_tokens(tokens: Sequence[Token], entry: Entry) -> list[Token]:
    """Replace the `terms` and `functions` of `entry`, and give each sum the same bounds.

    A gradient becomes the symbol `GRADIENT`, and `max` with a subscript becomes a factor.
    """
    texts, terms = get_texts(tokens), entry.terms
    functions = {it: name for name, letters in entry.functions.items() for it in letters.split()}
    patterns = {symbol: _compile_term(source) for symbol, source in terms.items()}
    rewritten: list[str] = []
    notations: dict[str, str] = {}  # two different ones in an operand are two quantities
    index = 0
    while index < len(texts):
        text, end = texts[index], index + 1
        ends = list(_iterate_suffix_ends(texts, end))
        script_end = max([end, *(it for it, opener in ends if opener in "_^")])
        if term := _match_term(tokens, index, [end, *(it for it, _ in ends)], patterns):
            symbol, end = term
            notation = format_tokens(tokens[index:end])
            is_distinct = notations.setdefault(symbol, notation) != notation
            rewritten.append(notation if is_distinct and not symbol.endswith("_i") else symbol)
        elif text in functions and texts[end : end + 1] == ["("]:
            rewritten.append(f"\\{functions[text]}")
        elif text in ("∑", "∏") or (text == "Σ" and "Σ" not in terms and texts[end:]):
            rewritten += text.replace("Σ", "∑"), *get_texts(tokenize(_BOUNDS))
            end = script_end
        elif text == "∇" and texts[script_end:] and texts[script_end][0].isalpha():
            rewritten.append(GRADIENT + "2" * ("^" in texts[end:script_end]))
            end = max([script_end + 1, *dict(_iterate_suffix_ends(texts, script_end + 1))])
        elif text in _EXTREMA and (
            script_end > end or "".join(texts[end : end + 1]) in _OPERAND_ENDS
        ):
            rewritten.append(text[1:])
            end = script_end
        elif text == "σ" and texts[end : end + 5] == [*"^{2}("]:  # a variance, and no function
            rewritten += (*"σ^{2}·",)
            end += 4
        elif text in ("180", "360") and not {"∘", "°"}.isdisjoint(
            texts[end : max(script_end, end + 1)]
        ):
            rewritten.append(text)  # entries omit the degree sign
            end = max(script_end, end + 1)
        elif text != r"\arg":
            rewritten.append(_SYNONYMS.get(text, text))
        notations = {} if text in DEFINING_RELATIONS else notations
        index = end
    return make_tokens(rewritten)


def _iterate_suffix_ends(texts: Sequence[str], index: int) -> Iterator[tuple[int, str]]:
    """Yield the end and the first token of each script and prime, and of one argument list."""
    while index < len(texts) and (opener := texts[index]) in ("_", "^", "'", "(", "["):
        index = find_closer(texts, index + (opener in "_^")) + 1
        yield index, opener
        if opener in "([":
            return


def _compile_term(notations: str) -> re.Pattern[str]:
    """In a notation, `?` is any text within one script or argument list."""
    characters = {"?": f"[^{_SEPARATOR}]*", " ": "|"}
    return re.compile(
        "".join(characters.get(it, f"{_SEPARATOR}?{re.escape(it)}") for it in notations)
    )


def _match_term(
    tokens: Sequence[Token], start: int, ends: list[int], patterns: Mapping[str, re.Pattern[str]]
) -> tuple[str, int] | None:
    """Return the symbol and the end of the longest term that ends at one of `ends`."""
    if not patterns:
        return None
    if tokens[start].text == "Δ" and tokens[start + 1 :]:
        ends = [start + 1, start + 2, *dict(_iterate_suffix_ends(get_texts(tokens), start + 2))]
    pieces = [
        normalize_name(format_tokens(tokens[low:high]).removeprefix(TEXT_PREFIX))
        for low, high in zip([start, *ends], ends, strict=False)
    ]
    for count in range(len(pieces), 0, -1):
        for symbol, pattern in patterns.items():
            if pattern.fullmatch(_SEPARATOR.join(pieces[:count])):
                return symbol, ends[count - 1]
    return None
