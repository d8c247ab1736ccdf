"""The math that is typed as plain text, such as `9 * 2 = $18`, among the words around it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from flashgen.algebra.parser.tokenizer import PLUS_MINUS, tokenize
from flashgen.algebra.parser.tokens import (
    STATISTICS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    TEXT_PREFIX,
    Token,
    get_function_token,
)
from flashgen.algebra.units import match_unit
from flashgen.tex.commands import GREEK_LETTERS

_LINE = re.compile(r"(?:[^\n]|\n(?= *[=≈]))+")
# `_ITEM` sees one character for all of these, since each use of the range slows its compilation.
_IDEOGRAPHS, _IDEOGRAPH = "[\u3001-\u9fff]", "中"
_LETTER = rf"[^\W\d_{SUPERSCRIPTS}{SUBSCRIPTS}¼-¾{_IDEOGRAPH}]"
_ITEM = re.compile(
    rf"""\s*+(?:(?P<ignored>\\?[$€£]|\*\*(?![\d(])|(?<![\w)])\*\*|\\(?=\*))
    |(?P<ordinal>(?<=\d)(?:ˢᵗ|ⁿᵈ|ʳᵈ|ᵗʰ))
    |(?P<number>\d+:\d\d(?![, ]?\d{{3}}|\d)|0x[\dA-Fa-f]+\b|[¼-¾⅐-⅞∞∅]
        |(?<=[-+][ ])(?:\.\.\.|[…⋯])|(?<=[-+])(?:\.\.\.|[…⋯])
        |(?:[1-9]\d?\d?(?:[ \xa0\u2009\u202f]\d\d\d)+(?![\d/])(?:[.,]\d+)?
        |0\.\d\d\d(?:[ ]\d\d\d)+(?:[ ]\d\d?)?\b
        |(?:\d+(?:,\d+)*)?\.(?:\d[\u0304\u0305]?)+|\d+(?:,\d+)*)(?:[eE][-+−]?\d+\b)?)
    |(?P<word>(?:[a-z]\.){{2,}}|(?<![\d)])[A-Za-wyzα-ω]\d(?![\w.,]\d|\w)
        |{_LETTER}[\u0300-\u036f]?{_LETTER}*(?:_\w+|_\{{\w+\}}|['’][a-z]+|-[a-z]{{2,}}\b(?!\())*
        |{_IDEOGRAPH}+|°[ ]?[CF]\b)
    |(?P<relation>[<>]=|[=≈≤≥≠≡∝](?![=>])|[∈∉⊂⊆←]|(?<=[\w )])[<>](?=[-−\w ])
        |(?<=\b[A-Zα-ω])~|(?<=\b[A-Zα-ω][ ])~|(?<=[\u0304][ ])~
        |(?:(?<=\b{_LETTER})|(?<=\b{_LETTER}[ ])(?<!\d[ ].[ ]))(?:→|->)(?=[ ]?[-+−\d∞]))
    |(?P<operator>\*\*|{PLUS_MINUS.pattern}|(?<=\d[ ]):(?=[ ]\d+[ ]*=)|[-+−–*×·⋅/÷^±∪∩∖∧∨⊕])
    |(?P<open>[(\[{{⟨⌊⌈√∛∜∫∬∭∮¬∇∂∑])
    |(?P<close>[)\]}}⟩⌋⌉%°'′]|(?<![\d ])[″‴]|[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+
        |!(?=\s*[-+=*/×·)?])|(?<=[(/]\d)!|(?<=[(/]\w\w)!|(?<=\b[nkr])!|(?<=[\dnk]\))!)
    |(?P<bar>(?<!\S)‖(?=\S)|(?<=\S)‖|(?<!\|)\|(?=[^\s|][^|\n]*(?<!\s)\|)|(?<=[^\s|])\||\|(?=[^|()\n]{{1,20}}\)))
    |(?P<comma>[,;])|(?P<other>.)|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_DEPTH_CHANGES = dict.fromkeys("([{⟨", 1) | dict.fromkeys(")]}⟩", -1)
# After one of these, what follows is only the end of an expression that began in words.
_OPERATOR_WORDS = re.compile(
    r"(?:(?:\d|%|half|thirds?|quarters?|ths?|percent|root|square|cube|log|sine) of"
    r"|(?:divided|multiplied) by|\d (?:times|over)|plus|minus|twice|half|double|triple|root|mod"
    r"|modulo|log|\bx|[+*×] [a-z]+|\b(?-i:[nN][CP][krx]))[ $]*\Z",
    re.IGNORECASE,
)
_CONTINUATION = re.compile(
    r" *(?:(?:times|plus|minus|mod|modulo) \$?\d|squared|cubed|percent|…|\.\.\.)"
)
_SHARE_OF = re.compile(r"(?:[/.]\d+|[¼-¾⅐-⅞]) of \$?\d")
_NOT_UNITS = frozenset((
    "is", "are", "was", "were", "and", "or", "so", "then", "because", "since", "if", "gives", "get",
    "gets", "be", "has", "have", "had", "to", "which", "that", "times", "plus", "minus", "divided",
    "squared", "cubed", "equals", "mod", "modulo", "percent", "of", "as", "at", "with", "from",
    "und", "oder", "et", "ou",
))  # fmt: skip
_OPERATOR_TOKENS = {"×": "×", "*": "×", "**": "^", ":": "÷", "+-": "±", "+/-": "±"}
# These may be inside a unit that arithmetic follows, as in `6 per hour × 2`, but end no run.
_PREPOSITIONS = frozenset((
    "a", "an", "the", "in", "on", "for", "by", "per", "without", "along", "into", "when", "where",
    "but", "while", "not", "after", "before", "over", "under", "above", "below", "between", "than",
    "about", "using", "given", "vs", "versus", "against", "out", "otherwise", "exactly", "mit",
    "für", "pour", "avec", "con", "para", "de", "en", "von", "auf", "also", "donc", "soit",
))  # fmt: skip
_BRACKETLESS_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan|sec|cot|csc)h?|ln|log|lim|Var|det")
# Calls with no space or bracket, as in `2sinxcosx`.
_JOINED_CALLS = re.compile(
    rf"x?(?:(?:{_BRACKETLESS_FUNCTION.pattern})[xθAB])+|sint(?:cost)?|costsint"
)
_CALL_PART = re.compile(rf"{_BRACKETLESS_FUNCTION.pattern}|.")
# An operator that "of" or a detached parenthesis may follow: `∂²/∂x∂y`, `lim x→0`.
_OPERATOR_HEAD = re.compile(
    r"(?:(?<![a-z])[d∂](?:[²³]|\^\d)?/(?:[d∂][a-zθ](?:[²³]|\^\d)? ?)+"
    r"|\blim[ _({]*\w ?(?:→|->) ?[-+−]?[\w∞][⁺⁻)}]?) *\Z"
)
_BOUND = r"[-−]?(?:(?:\d+(?:\.\d+)?|\d*π|[a-zN∞])(?:/\d+)?|infinity)"
_BOUNDS = re.compile(
    rf",? (?:from|for) (?P<index>[a-z] ?= ?)?(?P<low>{_BOUND}) to (?P<high>{_BOUND})"
    r"(?=[.,?]?(?:\Z|\n| [A-Za-z]{2}))"
)
_COORDINATE_PRODUCTS = ("xy", "xyz", "xz", "yz")
_FACTOR_LETTER = re.compile(r"[b-df-np-zA-Cα-ω]")
_MATRIX_SUFFIX = re.compile(r"\)(?:ᵀ|⁻¹|\^[({]?(?:T|[-−]1))")
# Products of letters that are no words: `xy`, `bx`, `mgh`, `nRT`, `ρgh`.
_LETTER_PRODUCT = re.compile(
    r"[xyz]{2,3}|uv|a[bcxy]|ma|[a-z]e(?<![bhmw]e)|[b-df-hj-np-tv-z]{2,3}|[a-z]+[A-Z]{1,2}"
    r"|[A-Za-z]{0,2}[Α-ω][A-Za-zΑ-ω]{0,3}"
)
_ADJACENT_PRODUCT = re.compile(r"[xyz]{2,3}|uv|a[bcxy]|[bckn]x|[xt]e|π[a-z]{1,2}")
_DIFFERENTIAL = re.compile(r"d[xyztuvrθ]")
_SHORT_WORDS = ("is", "or", "so", "to", "of", "if", "in", "it", "no", "as", "at", "by", "be", "on")
_MAX_UNIT_WORD_COUNT = 5
_VALUE_ENDS = ("number", "close", "unit", "name")
_SIGN_KINDS = {"operator", "relation", "open", "close", "other", "bar", "comma"}


class _Item(Struct, frozen=True, gc=False):
    kind: str
    text: str
    start: int
    end: int


_BOUNDARY = _Item("other", "", -1, -1)


class Run(NamedTuple):
    """A stretch of math. An end that is not complete may continue in the words beside it."""

    tokens: list[Token]
    is_start_complete: bool
    is_end_complete: bool


def find_runs(text: str, names: frozenset[str] = frozenset()) -> Iterator[Run]:
    """`names` are the symbols that the card defines: with `a` and `c`, `4ac` is a product."""
    for items, stretches in _split_lines(text):
        offset = 0
        for start_index, end_index in stretches:
            run = _make_run(text, items, start_index, end_index, names)
            if run.tokens and run.tokens[0].start >= offset:
                run = run._replace(tokens=_attach_bounds(text, run.tokens))
                offset = run.tokens[-1].end
                yield run


@lru_cache(maxsize=4096)
def _split_lines(text: str) -> list[tuple[list[_Item], list[tuple[int, int]]]]:
    """Return the items of each line that has math, and the index ranges of that math."""
    lines = []
    masked_text = text if text.isascii() else re.sub(_IDEOGRAPHS, _IDEOGRAPH, text)
    for line in _LINE.finditer(text):
        items = _classify_items(text, list(_scan_items(text, masked_text, *line.span())))
        indexes = [index for index, it in enumerate(items) if it.kind in ("number", "name")]
        if indexes:
            stretches = _find_stretches(items)
            lines.append((items, [it for it in stretches if _has_index(indexes, *it)]))
    return lines


def _has_index(indexes: list[int], start_index: int, end_index: int) -> bool:
    return bisect_left(indexes, start_index) < bisect_left(indexes, end_index)


def _attach_bounds(text: str, tokens: list[Token]) -> list[Token]:
    """Turn `∑ 1/2ⁿ from n = 0 to ∞` into `∑_{n = 0}^{∞} 1/2ⁿ`, and likewise for `∫`."""
    sign, last = tokens[0], tokens[-1]
    texts = [it.text for it in tokens]
    is_unbounded = sign.text in ("∑", "Σ", "∫") and tokens[1:] and texts[1] not in ("_", "^")
    match = _BOUNDS.match(text, last.end) if is_unbounded and "=" not in texts else None
    if not match or not (match["index"] or sign.text == "∫"):
        return tokens
    index = match["index"] if match["index"] and sign.text != "∫" else ""
    scripts = tokenize(f"_{{{index}{match['low']}}}^{{{match['high']}}}", is_plain=True)
    return [
        Token(sign.text.replace("Σ", "∑"), sign.start, sign.end),
        *(Token(it.text, sign.end, sign.end) for it in scripts),
        *tokens[1:-1],
        Token(last.text, last.start, match.end()),
    ]


def _scan_items(text: str, masked_text: str, start: int, end: int) -> Iterator[_Item]:
    for match in _ITEM.finditer(masked_text, start, end):
        if (kind := match.lastgroup) and kind != "ignored":
            start, end = match.span(kind)
            if kind == "word" and _JOINED_CALLS.fullmatch(text, start, end):
                for part in _CALL_PART.finditer(text, start, end):
                    yield _Item(kind, part[0], *part.span())
            else:
                yield _Item("other" if kind == "ordinal" else kind, text[start:end], start, end)


def _classify_items(text: str, found: list[_Item]) -> list[_Item]:
    """Return the items, with each word classified as a name, a function, a unit, `×` or a word."""
    if found[1:] and found[0].text in "-*+" and found[0].end < found[1].start:
        del found[0]  # a list marker
    found = [*_separate_columns(text, found), *[_BOUNDARY] * 3]
    items = [_BOUNDARY]
    index = depth = 0
    while index < len(found) - 3:
        item, previous, following = found[index], items[-1], found[index + 1]
        index += 1
        if item.kind != "word":
            depth = max(depth + _DEPTH_CHANGES.get(item.text, 0), 0)
            is_hyphen = item.text == "-" and previous.kind == "number" and following.kind == "word"
            is_hyphen = is_hyphen and following.start == item.end and len(following.text) > 2
            is_hyphen = is_hyphen and not _is_function(following, found[index + 1])
            items.append(replace(item, kind="other") if is_hyphen else item)
        elif previous.kind == following.kind == "word" and _is_running_text(item, following):
            items.append(item)
        elif _is_multiplication_sign(previous, item, following):
            items.append(replace(item, kind="operator", text="×"))
        elif item.text == "mod" and (previous.text == "(" or _is_remainder(previous, following)):
            items.append(replace(item, kind="operator"))
        elif _is_function(item, following) or _opens_operand(text, item):
            items.append(replace(item, kind="open"))
        elif _is_factor(previous, item, following, found[index + 1]) or _is_lone_symbol(text):
            items.append(replace(item, kind="name"))
        elif _is_matrix_product(text, item):
            letters = enumerate(item.text, item.start)
            items += [_Item("name", letter, offset, offset + 1) for offset, letter in letters]
        elif unit_end := _find_symbolic_unit_end(text, items, item):
            while 0 <= found[index].start < unit_end:
                index += 1
            kind = "unit" if items[1:] else "word"
            items.append(_Item(kind, text[item.start : unit_end], item.start, unit_end))
        elif _is_name(previous, item, following, is_bracketed=depth > 0):
            items.append(replace(item, kind="name"))
        elif end_index := _find_word_unit_end(found, index, previous):
            index, unit_end = end_index, found[end_index - 1].end
            items.append(_Item("unit", text[item.start : unit_end], item.start, unit_end))
        else:
            items.append(item)
    return items[1:]


def _separate_columns(text: str, items: list[_Item]) -> Iterator[_Item]:
    """Insert a boundary where a tab or three spaces lie between two values."""
    previous = _BOUNDARY
    for item in items:
        if previous.kind in ("number", "word", "close") and item.kind in ("number", "word", "open"):
            gap = text[previous.end : item.start]
            if "\t" in gap or "   " in gap:
                yield _BOUNDARY
        yield item
        previous = item


def _is_running_text(word: _Item, following: _Item) -> bool:
    """Between two words, only a short symbol or a function of one letter can be math."""
    return len(word.text) > 2 and len(following.text) > 1 and word.text not in _COORDINATE_PRODUCTS


def _follows_operator(text: str, item: _Item) -> bool:
    return bool(_OPERATOR_HEAD.search(text, max(item.start - 24, 0), item.start))


def _opens_operand(text: str, word: _Item) -> bool:
    """Return True for the "of" of `d/dx of x²`, and the Σ of `Σ k for k = 1 to 9`."""
    if word.text == "Σ":
        return bool(_BOUNDS.search(text, word.end, word.end + 80))
    return word.text == "of" and _follows_operator(text, word)


def _is_lone_symbol(text: str) -> bool:
    """Return True if all of `text` is one letter that names no option, unlike `a` to `d`."""
    return text.removeprefix("-") in tuple("einxyπλμσ")


def _is_factor(previous: _Item, word: _Item, following: _Item, third: _Item) -> bool:
    """Return True for `xy`, and for the first letter of `y cos x` or `t e^t`."""
    if word.text in _COORDINATE_PRODUCTS:
        return {previous.text, following.text}.isdisjoint(("the", "plane", "plan", "plano"))
    is_between_words = previous.kind in ("word", "other", "comma") and following.kind == "word"
    if not (is_between_words and _FACTOR_LETTER.fullmatch(word.text)):
        return False
    is_raised = third.start == following.end and third.text[:1] in tuple(f"^{SUPERSCRIPTS}")
    is_power = is_raised and following.text in ("e", "x", "y", "z")
    is_call = get_function_token(following.text) and _is_function(following, third)
    return bool(is_power or is_call)


def _is_matrix_product(text: str, word: _Item) -> bool:
    """Return True for the `AB` of `(AB)ᵀ`, `(AB)⁻¹` or `det(AB)`, which is no acronym."""
    if not (word.text.isupper() and word.text.isalpha() and len(word.text) in (2, 3)):
        return False
    is_argument = text.endswith(("det(", "tr("), 0, word.start)
    is_bracketed = text.endswith("(", 0, word.start)
    return is_argument or (is_bracketed and bool(_MATRIX_SUFFIX.match(text, word.end)))


def _is_remainder(previous: _Item, following: _Item) -> bool:
    is_letter = following.kind == "word" and len(following.text) == 1
    return previous.kind in _VALUE_ENDS and (following.kind == "number" or is_letter)


def _find_symbolic_unit_end(text: str, items: list[_Item], word: _Item) -> int:
    """Return the offset after a unit such as `N m^2/kg^2` that starts at `word`, or else 0.

    Text that starts with a space follows a formula, so it may start with that formula's unit.
    """
    previous = items[-1]
    follows_formula = not items[1:] and 0 < word.start < 3 and text[0].isspace()
    follows_scale = previous.kind == "close" and items[-2].text == "10"
    is_apart = previous.end < word.start
    follows_pi = previous.text == "π" and is_apart and word.text in ("m", "cm", "mm", "km", "ft")
    if not (follows_formula or follows_scale or follows_pi or previous.kind == "number"):
        return 0
    end = match_unit(text, word.start)
    is_algebra = len(word.text) == 1 and (not is_apart or text[end : end + 1] == "(")
    if not end or is_algebra or (follows_formula and re.match(r" ?[-+−=≈<>]", text[end : end + 2])):
        return 0
    is_symbol = len(word.text) == 1 or word.text[0] == "°"
    return end if end > word.end or is_symbol or follows_formula else 0


def _find_word_unit_end(found: list[_Item], index: int, previous: _Item) -> int:
    """Return the index after the words that label a number, or 0. They start before `index`."""
    word, following = found[index - 1].text, found[index]
    if word.endswith("."):  # an abbreviation such as `d.f.`
        return 0
    if previous.kind not in ("number", "close") or word.lower() in _NOT_UNITS or word >= "\u3000":
        return 0
    end_index, is_continued = _find_unit_end(found, index)
    if previous.kind == "close" and previous.text[0] not in ")%°⁰¹²³⁴⁵⁶⁷⁸⁹⁻":
        return 0
    if is_continued:
        return end_index
    is_inch = word == "in" and following.kind not in ("word", "number")
    if (word in _PREPOSITIONS and not is_inch) or (previous.text == ")" and not match_unit(word)):
        return 0
    return index + 2 * (following.text == "/" and found[index + 1].kind == "word")


def _is_multiplication_sign(previous: _Item, word: _Item, following: _Item) -> bool:
    if previous.kind not in _VALUE_ENDS:
        return False
    if word.text in ("x", "X"):
        return following.kind == "number" or (
            following.kind == "open" and previous.end < word.start
        )
    is_share = previous.text == "%" and word.text == "of"
    return (is_share or word.text == "times") and following.kind == "number"


def _is_function(word: _Item, following: _Item) -> bool:
    is_attached = following.start == word.end
    if following.text == "(" and is_attached:
        is_known = get_function_token(word.text) or word.text in GREEK_LETTERS
        return bool(is_known) or len(word.text) < 3 or word.text[0].isupper()
    if following.text == "[" and is_attached:
        return word.text in STATISTICS
    if not _BRACKETLESS_FUNCTION.fullmatch(word.text.partition("_")[0]):
        return False
    is_letter = following.kind == "word" and len(following.text) == 1
    is_script = is_attached and (following.kind == "close" or following.text == "^")
    is_argument = following.kind in ("number", "bar") or following.text == "(" or is_letter
    return (is_argument and word.text != "sec") or (
        (is_letter or is_script) and following.text not in (")", "a")
    )


def _is_name(previous: _Item, word: _Item, following: _Item, *, is_bracketed: bool) -> bool:
    text, neighbors = word.text, {previous.kind, following.kind}
    if neighbors <= {"word", "other"}:
        return False
    if text.istitle() and text.lower() in _SHORT_WORDS:
        return False
    stem = text.partition("_")[0].rstrip("0123456789")
    is_letter = (len(stem) == 1 or "\u0300" <= stem[1:] <= "\u036f") and text < "\u2200"
    if is_letter or text in GREEK_LETTERS:
        is_article = text in "aAI" and following.kind in ("word", "number")
        is_term = previous.kind in ("operator", "relation") and previous.text != "-"
        is_listed = is_bracketed and neighbors == {"comma"}
        has_sign = bool(neighbors - {"word", "other", "comma"})
        return is_listed or (has_sign and (not is_article or (is_term and text == "A")))
    if previous.kind == "number":
        is_adjacent = previous.end == word.start and (
            _ADJACENT_PRODUCT.fullmatch(text) or previous.text == "½"
        )
        return bool(is_adjacent or _DIFFERENTIAL.fullmatch(text))
    is_operand = not {previous.text, following.text}.isdisjoint("+−×·") or (
        following.text == "/" and word.end < following.start
    )
    if text.isupper() and (following.kind == "relation" or (is_operand and len(text) < 5)):
        return True
    if _DIFFERENTIAL.fullmatch(text):
        return previous.kind != "word" or following.text == "/"
    is_argument = previous.text == "(" and following.text == ")" and text in ("at", "ax")
    is_short = len(text) < (5 if text.isupper() else 3) and text not in _SHORT_WORDS
    is_between_signs = neighbors <= _SIGN_KINDS and bool(neighbors - {"other", "comma"})
    is_raised = following.start == word.end and following.text in ("^", "²", "³")
    is_term = previous.kind == "relation" or previous.text in ("+", "−") or is_raised
    is_term = is_term or following.text == "+" or (is_between_signs and "operator" in neighbors)
    is_product = is_term and text not in _SHORT_WORDS and _LETTER_PRODUCT.fullmatch(text)
    return is_argument or (is_short and is_between_signs) or bool(is_product)


def _find_unit_end(items: list[_Item], index: int) -> tuple[int, bool]:
    """Return where a unit's words end, and whether the arithmetic continues after them."""
    max_index = index + _MAX_UNIT_WORD_COUNT
    while index < max_index:
        item, following = items[index], items[index + 1]
        if item.text == "/" and following.kind == "word":
            index += 2
        elif item.kind != "word" or item.text.lower() in _NOT_UNITS:
            break
        elif item.text in ("x", "X") and following.kind == "number":
            return index, True
        elif len(item.text) == 1 and following.kind in ("relation", "operator", "open", "close"):
            break
        else:
            index += 1
    return index, items[index].kind in ("operator", "relation", "close")


def _find_stretches(items: list[_Item]) -> Iterator[tuple[int, int]]:
    start_index = depth = 0
    for index, item in enumerate([*items, _BOUNDARY]):
        depth += _DEPTH_CHANGES.get(item.text, 0)
        is_end = item.kind in ("word", "other") or depth < 0 or (item.kind == "comma" and not depth)
        follows_unit = index and items[index - 1].kind == "unit"
        if is_end or (item.kind in ("number", "name") and follows_unit):
            if start_index < index:
                yield start_index, index
            start_index, depth = index + is_end, 0


def _make_run(
    text: str, items: list[_Item], start_index: int, end_index: int, names: frozenset[str]
) -> Run:
    openers = [n for n in range(start_index, end_index) if items[n].text == "("]
    if len(openers) > sum(item.text in (")", "]") for item in items[start_index:end_index]):
        # A parenthesis that words close: it opens this run, or a remark after it.
        is_leading = openers[0] == start_index
        start_index, end_index = start_index + is_leading, end_index if is_leading else openers[-1]
    if (
        openers
        and start_index < openers[-1] < end_index
        and _is_remark(items[:end_index], openers[-1])
        and not _follows_operator(text, items[openers[-1]])
    ):
        end_index = openers[-1]
    head, previous = items[start_index], items[start_index - 1] if start_index else _BOUNDARY
    is_attached = previous.end == head.start
    is_signed = (
        head.text in "-−–+±"
        and start_index + 1 < end_index
        and head.end == items[start_index + 1].start
        and (head.text != "+" or previous.kind != "word")
    )
    end = items[end_index - 1].end
    is_start_cut = (
        (head.kind == "operator" and (is_attached or not is_signed))
        or _OPERATOR_WORDS.search(text, max(head.start - 20, 0), head.start)
        or (is_attached and previous.text not in "(:：，`" and previous.text < "\u2000")
        or _is_inside_amount(items, start_index)
    )
    is_end_cut = (
        _CONTINUATION.match(text, end)
        or _SHARE_OF.search(text, max(end - 12, 0), end + 6)
        or _is_inside_amount(items, end_index)
    )
    return Run(
        _convert_items(items[start_index:end_index], names), not is_start_cut, not is_end_cut
    )


def _is_inside_amount(items: list[_Item], index: int) -> bool:
    """Return True between `2 h` and `15 min`."""
    return [it.kind for it in items[max(index - 1, 0) : index + 2]] == ["unit", "number", "unit"]


def _is_remark(items: list[_Item], opener_index: int) -> bool:
    """Return whether a parenthesis stands apart after the result, as in `= 4 (15 minutes)`."""
    previous = items[opener_index - 1]
    if any(item.text == "mod" for item in items[opener_index : opener_index + 2]):
        return False
    kinds = {item.kind for item in items[opener_index:]}
    is_sum = any(item.text in "+-−" for item in items[opener_index + 2 :])
    is_factor = previous.kind in ("name", "close") and is_sum and "name" in kinds
    if "unit" not in kinds and (is_factor or items[-1].text != ")"):
        return False
    is_last = "relation" not in kinds
    return is_last and previous.kind in _VALUE_ENDS and previous.end < items[opener_index].start


def _convert_items(items: list[_Item], names: frozenset[str]) -> list[Token]:
    tokens: list[Token] = []
    depth = 0
    is_script = False  # whether the open braces group a script, and do not delimit a set
    for kind, text, start, end in map(astuple, _parenthesize_operands(items)):
        depth += _DEPTH_CHANGES.get(text, 0)
        is_adjacent = kind == "unit" and len(text) < 4 and tokens and tokens[-1].end == start
        if is_adjacent and text.isalpha() and not names.isdisjoint(text):
            tokens += [Token(letter, at, at + 1) for at, letter in enumerate(text, start)]
        elif kind == "unit":
            tokens.append(Token(TEXT_PREFIX + text, start, end))
        elif text in ("{", "}"):
            is_script = tokens[-1].text == "^" if text == "{" and tokens else is_script
            tokens.append(Token(text if is_script else f"\\{text}", start, end))
        elif kind == "number" and text.split()[1:]:
            tokens.append(Token("".join(text.split()).replace(",", "."), start, end))
        elif kind == "name" and text[1:].isdecimal():
            parts = text[0], "_", "{", text[1], "}"
            tokens += [Token(part, start, end) for part in parts]
        elif text in _OPERATOR_TOKENS or (kind == "name" and text.isupper() and text.isalpha()):
            tokens.append(Token(_OPERATOR_TOKENS.get(text, text), start, end))
        else:
            prefix = "(" * (kind == "number" and depth > 0)  # where a comma separates numbers
            offset = start - len(prefix)
            found = tokenize(prefix + text, is_plain=True)[len(prefix) :]
            tokens += [Token(it.text, offset + it.start, offset + it.end) for it in found]
    return _parenthesize_limit(tokens) if items[0].text == "lim" else tokens


def _parenthesize_operands(items: list[_Item]) -> Iterator[_Item]:
    """Turn `d/dx of x² + x` into `d/dx (x² + x)`."""
    open_count = end = 0
    for item in [*items, _BOUNDARY]:
        if item.kind in ("relation", "other"):
            yield from [_Item("close", ")", end - 1, end)] * open_count
            open_count = 0
        if (item.kind, item.text) == ("open", "of"):
            open_count += 1
            yield replace(item, text="(")
        elif item is not _BOUNDARY:
            yield item
        end = item.end


def _parenthesize_limit(tokens: list[Token]) -> list[Token]:
    """Turn `lim x→0 …` into `lim (x→0) …`."""
    if len(tokens) < 5 or tokens[2].text != "→":
        return tokens
    end_index = 4 + (tokens[3].text in ("-", "+"))
    start, end = tokens[1].start, tokens[end_index - 1].end
    opener, closer = Token("(", start, start), Token(")", end, end)
    return [tokens[0], opener, *tokens[1:end_index], closer, *tokens[end_index:]]
