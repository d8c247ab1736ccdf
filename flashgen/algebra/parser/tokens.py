"""The tokens of the expression grammar, and what tells a word from a product of letters."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from flashgen.algebra.functions import ALIASES, FUNCTIONS
from flashgen.tex.commands import GREEK_LETTERS

TEXT_PREFIX = '"'  # starts a token that holds the words of a `\text{…}`
LETTERS_PREFIX = "¶"  # starts a run of letters that `resolve_letters` has not yet resolved
WIDE_SPACE = "⎵"
ROW_BREAK = "\\\\"
REPETEND_MARK = "‾"  # precedes the repeating digits of a number
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺⁽⁾ᵀᴺᵃᵇᶜⁱʲᵏᵐⁿᵖʳˢᵗᵘᵛʷˣʸᶻᶿ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋ₐₕᵢⱼₖₘₙₚᵣₛₜₓ"
CLOSERS = {
    "(": ")", "[": "]", "{": "}", "\\{": "\\}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉", "|(": "|)",
    "‖(": "‖)", "\\begin": "\\end",
}  # fmt: skip
CLOSING_TOKENS = frozenset(CLOSERS.values())
DEPTH_CHANGES = dict.fromkeys(CLOSERS, 1) | dict.fromkeys(CLOSING_TOKENS, -1)
COMPARISONS = frozenset("=≈≡≠<>≤≥")
RELATIONS = COMPARISONS | {":=", "→", "∈", "∉", "~", "⊂", "⊆", "≅"}
DEFINING_RELATIONS = ("=", "≈", ":=")
STATISTICS = {
    "P": "P", "Pr": "P", "E": "E", "Var": "Var", "var": "Var", "Cov": "Cov", "cov": "Cov",
    "Corr": "Corr", "corr": "Corr", "Cor": "Corr", "SD": "SD", "SE": "SE", "O": "O",
}  # fmt: skip
_PLAIN_WORDS = {name: letter.replace("ϵ", "ε") for name, letter in GREEK_LETTERS.items()}
_PLAIN_WORDS |= {"inf": "∞", "infinity": "∞", "mod": r"\bmod", "sqrt": "√", "lim": r"\lim"}
_STATEMENT_SEPARATORS = ("", ",", ";", "⇒", "⇔", WIDE_SPACE, ROW_BREAK)


class Token(Struct, frozen=True):
    """A name starts with a letter, a number with a digit, and a function with a backslash."""

    text: str
    start: int
    end: int


class SymbolTable(Struct, frozen=True):
    """What a card defines. It tells `f(x)` from `a(b)`, and `TP` from `AB`."""

    names: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()


def get_function_token(word: str) -> str:
    """Return the token of the built-in function that `word` names, or ""."""
    name = ALIASES.get(word.lower(), word.lower())
    return f"\\{name}" if name in FUNCTIONS else ""


def find_closer(texts: Sequence[str], start_index: int) -> int:
    """Return the index of the bracket that closes the one at `start_index`, or `len(texts)`."""
    depth = 0
    for index in range(start_index, len(texts)):
        depth += DEPTH_CHANGES.get(texts[index], 0)
        if depth <= 0:
            return index
    return len(texts)


def split_tokens(tokens: Sequence[Token], *separators: str) -> list[list[Token]]:
    """Split at each separator that is outside all brackets."""
    pieces: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        if depth == 0 and token.text in separators:
            pieces.append([])
        else:
            depth += DEPTH_CHANGES.get(token.text, 0)
            pieces[-1].append(token)
    return pieces


def make_tokens(texts: Iterable[str]) -> list[Token]:
    """Return tokens that have no source. The span of each is its index."""
    return [Token(text, index, index + 1) for index, text in enumerate(texts)]


def get_texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]


def format_tokens(tokens: Sequence[Token]) -> str:
    """Return `tokens` as part of a name, which is the same however they were grouped."""
    spellings = {"∣": "|", "{": "", "}": "", "[": "(", "]": ")", WIDE_SPACE: ""}
    return "".join(spellings.get(t.text, t.text) for t in tokens).replace(TEXT_PREFIX, "")


def resolve_letters(
    tokens: Sequence[Token], symbols: SymbolTable, *, is_plain: bool
) -> list[Token]:
    """Replace each run of letters by one name or function, or else by its single letters."""
    resolved: list[Token] = []
    for index, token in enumerate(tokens):
        if token.text[0] != LETTERS_PREFIX:
            resolved.append(token)
            continue
        word = token.text[1:]
        previous = tokens[index - 1].text if index else ""
        following = tokens[index + 1].text if index + 1 < len(tokens) else ""
        plain_word = _PLAIN_WORDS.get(word) if is_plain else None
        may_be_function = is_plain or following in ("(", "_") or len(word) > 2
        if word in symbols.names or word in symbols.functions or word in STATISTICS:
            text = word
        elif not (text := plain_word or (get_function_token(word) if may_be_function else "")):
            is_name = not symbols.names.issuperset(word) and _is_word(word, previous, following)
            text = word if is_name else ""
        if text:
            resolved.append(Token(text, token.start, token.end))
        else:
            resolved += [Token(x, at, at + 1) for at, x in enumerate(word, token.start)]
            resolved[-1] = Token(word[-1], resolved[-1].start, max(resolved[-1].end, token.end))
    return _group_exponents(resolved) if is_plain else resolved


def is_joined_variable(tokens: Sequence[Token], index: int) -> bool:
    """Return whether a variable follows its predecessor with no space, as `x` does in `e^2x`."""
    text, following = [*get_texts(tokens[index : index + 2]), "", ""][:2]
    is_variable = len(text) == 1 and text.isalpha() and text != "d" and following not in ("^", "(")
    return is_variable and tokens[index - 1].end == tokens[index].start


def _group_exponents(tokens: list[Token]) -> list[Token]:
    """Read the plain text `e^2x` as `e^{2x}`, and `e^-kt` as `e^{-kt}`."""
    for start in reversed(range(2, len(tokens))):
        if tokens[start - 1].text == "^" and tokens[start - 2].text == "e":
            first = end = start + (tokens[start].text == "-")
            while is_joined_variable(tokens, end + 1):
                end += 1
            if end > first and tokens[first].text[0].isalnum():
                opening, closing = tokens[start].start, tokens[end].end
                tokens.insert(end + 1, Token("}", closing, closing))
                tokens.insert(start, Token("{", opening, opening))
    return tokens


def _is_word(word: str, previous: str, following: str) -> bool:
    is_defined_acronym = (
        word.isupper() and previous in _STATEMENT_SEPARATORS and following in ("=", "≈")
    )
    is_english = len(word) > 3 and word[1:].islower() and list(word) != sorted(word)
    return is_defined_acronym or (is_english and word[::2].strip("d") != "")
