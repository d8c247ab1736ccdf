"""Distinguishes program code from the formulas and prose that notes set as code."""

import re
from collections.abc import Sequence

from flashgen.generator.reading.masked_text import REFERENCE, Line
from flashgen.model.spans import contains_tex
from flashgen.tex.commands import GREEK_LETTERS

_TEXT_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "none", "latex", "tex", "katex")
_PROGRAM_SYNTAX = re.compile(
    r"(?m)(?<!\\)[{;] *$|^ *(?:\} *$|[#$%>] |>>>|//|(?:def|class|function|procedure|import|return"
    r"|while|repeat|elif|else|end|print|var|int|SELECT)\b|(?:for|if) .*(?::|\bdo|\bthen) *$)"
    r"|\w\(\)|\+\+|[-+*]=|[^=]==[^=>]|[a-z]{2}\.[a-z]{2}|[a-z]{2}_[a-z]{2}|= *[\"']|<-|[←`]"
    r"|\\(?:documentclass|usepackage)"
)
_RELATION = re.compile(r"[=<>≤≥≠≈≡∈⊂⊆→⇒⇔⟺↔]")
_WORD = re.compile(r"(?<!\S)[A-Za-z][a-z]+[,.:]?(?!\S)")
_DRAWING = re.compile(r"[-=_]{4}|[─│┌└⎡⎢⎣]|\+-+\+|\S {4,}\S+ {4,}\S")
_CODE_FORMULA_SYNTAX = re.compile(r"[=<>≤≥≠≈≡∈⊂⊆→^∑∫α-ωΑ-Ω]|\bO\(")
_TEX_FORMULA = re.compile(r"\\(?:frac|sqrt|sum|int|math[a-z]{2,3})[{_].* = | = .*\\[a-z]{3,}[{_]")
# An identifier, or a sum whose limits are not marked.
_AMBIGUOUS_CODE = re.compile(
    rf"(?<![a-zA-Z])(?!(?:where|{'|'.join(GREEK_LETTERS)})\b)[a-zA-Z]{{5}}|[∑∫](?!_)|\w!="
)
_MAX_SPAN_LENGTH = 300
_MAX_FORMULA_LINE_COUNT = 6
_MIN_PROSE_WORD_COUNT = 4
_MAX_PROGRAM_LINE_RATIO = 0.1  # of a block of prose, where a line may resemble code by chance
_MIN_PROSE_LINE_RATIO = 0.3


def is_tex_formula(span: str) -> bool:
    """`span` is the content of a code span."""
    return _is_free_of_code(span) and bool(_TEX_FORMULA.search(span))


def is_plain_formula(span: str) -> bool:
    """`span` is the content of a code span."""
    has_math = _is_free_of_code(span) and _CODE_FORMULA_SYNTAX.search(span)
    return bool(has_math) and not _AMBIGUOUS_CODE.search(span)


def _is_free_of_code(span: str) -> bool:
    return len(span) <= _MAX_SPAN_LENGTH and not _PROGRAM_SYNTAX.search(span)


def _is_prose(text: str) -> bool:
    return len(_WORD.findall(text)) >= _MIN_PROSE_WORD_COUNT


def convert_code_block(fence: Line, lines: Sequence[Line]) -> list[Line]:
    """Return `lines` if they are formulas or prose, or else a reference.

    `fence.text` is the opening fence's indentation, followed by the language.
    """
    language = fence.text.strip().lower()
    texts = [line.text for line in lines if line.text.strip()]
    if language not in _TEXT_LANGUAGES or not texts:
        return [fence._replace(text=REFERENCE)]
    content = "\n".join(texts)
    program_count = sum(bool(_PROGRAM_SYNTAX.search(it)) for it in texts)
    prose_count = sum(map(_is_prose, texts))
    is_tex = contains_tex(content) if language.endswith("tex") else "\\frac{" in content
    if is_tex and not (prose_count or re.search(r"\$|\\\[|\\(?:doc|use|sec|item)", content)):
        return [fence._replace(text="$$"), *lines, lines[-1]._replace(text="$$")]
    is_formula = (
        len(texts) <= _MAX_FORMULA_LINE_COUNT
        and not (program_count or _DRAWING.search(content))
        and all(_RELATION.search(it) or _is_prose(it) for it in texts)
    )
    is_prose = (
        language != ""
        and program_count <= _MAX_PROGRAM_LINE_RATIO * len(texts)
        and prose_count >= _MIN_PROSE_LINE_RATIO * len(texts)
    )
    if is_formula:
        indent = fence.text[: len(fence.text) - len(fence.text.lstrip())]
        lines = [it._replace(text=indent + " ".join(it.text.split())) for it in lines]
    elif not is_prose:
        return [fence._replace(text=REFERENCE)]
    return [*lines, lines[-1]._replace(text="")]
