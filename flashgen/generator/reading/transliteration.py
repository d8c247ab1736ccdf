"""Writes a plain-text formula as TeX token by token, where the expression tree can't hold it."""

import re
from unicodedata import normalize

from flashgen.algebra.tex_printing import format_characters
from flashgen.generator.reading.plain_spans import (
    CLOSERS,
    FUNCTION_NAMES,
    OPENERS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    TOKEN,
)

_TOKENS = {
    "<=": "≤", ">=": "≥", "=>": "⇒", "<=>": "⇔", "<->": "↔", "==": "=", "->": r"\to ",
    "→": r"\to ", "∣": r"\mid ", "||": r"\|", "~": r"\sim ", "...": r"\dots ", "..": r"\dots ",
    "∗": "*", "−": "-", "⊨": r"\models ", "⊢": r"\vdash ", "⊊": r"\subsetneq ", "⋅": "·",
    "⌊": r"\lfloor ", "⌋": r"\rfloor ", "⌈": r"\lceil ", "⌉": r"\rceil ",
    "ɛ": "ε", "′": "'", "in": "∈", "infinity": "∞", "sqrt": "√",
    "sum": r"\sum ", "prod": r"\prod ", "mod": r"\bmod ", "{": r"\{", "}": r"\}",
}  # fmt: skip
_REWRITES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\b[A-ZΑ-Ω]) x (?=[A-ZΑ-Ω]\b)", " × "),
        (r"(?<=[\w)])\*(?=$|[\s),}])", "^*"),
        (r"(?<=[\w)]) ?\* ?(?=[\w(])", "·"),
        (r"\blim (\w ?(?:->|→) ?\S+)", r"lim_{\1}"),
        (r"(?<=\S) \| ", " ∣ "),
        (r"(?:(?<=[A-Za-zα-ω])|(?<=log))(\d+)", r"_{\1}"),
        (r"(?<=[_^])(-?\d+(?:\.\d+)?|-?[A-Za-z]{2,}|-[A-Za-z])", r"{\1}"),
    )
)
_SCRIPT = re.compile(rf"([{SUBSCRIPTS}]+)|[{SUPERSCRIPTS}]+")
_MODULUS = re.compile(r"\(\\bmod +([^()]+)\)")
_REDUNDANT_SPACE = re.compile(r" +(?=[ ^_),\]]|\Z)|(?<=\\[a-z]{3}) (?=\()")


def transliterate_formula(text: str) -> str:
    """Return TeX with the symbols and brackets of `text`, whose brackets must be balanced."""
    text = _SCRIPT.sub(_format_script, text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    tokens = TOKEN.findall(text)
    pieces, closers = list[str](), list[str]()
    for previous, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in "({" and previous in ("_", "^", "sqrt", "√"):
            pieces[-1] = pieces[-1] if previous in "_^" else r"\sqrt"
            pieces.append("{")
            closers.append("}")
        elif token in OPENERS:
            pieces.append(_format_token(token))
            closers.append("")
        elif token in CLOSERS:
            pieces.append(closers.pop() or _format_token(token))
        else:
            is_product = len(token) == 2 and "".join(pieces[-2:]).strip() in ("+", "-")
            is_name = is_product or following in ("(", "[") or closers[-1:] == ["}"]
            pieces.append(_format_token(token, is_name=is_name))
    tex = re.sub(r" \} *\\text\{ ", " ", "".join(pieces))
    tex = re.sub(r"([_^])\{([\w+])\}", r"\1\2", _MODULUS.sub(r"\\pmod{\1}", tex))
    tex = re.sub(r"(?<=\\\}) (?=\w)", r"\\; ", tex)
    return _REDUNDANT_SPACE.sub("", tex)


def _format_script(script: re.Match[str]) -> str:
    return f"{'_' if script[1] else '^'}{{{normalize('NFKC', script[0])}}}"


def _format_token(token: str, *, is_name: bool = False) -> str:
    if token in FUNCTION_NAMES:
        return f"\\{token} "
    if token in _TOKENS or not (token.isalpha() and token[1:]):
        return format_characters(_TOKENS.get(token, token))
    if is_name:
        return rf"\mathrm{{{token}}}" if token[2:] else token
    is_word = re.fullmatch(r"(?=.*[aeiou])\w{3,}|o[frn]|i[fs]|to|by|at", token)
    return rf"\text{{ {token} }}" if is_word else token
