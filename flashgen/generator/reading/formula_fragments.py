"""Joins the formulas of a line that only operators and brackets separate."""

import re

from flashgen.core.strings import splice
from flashgen.generator.reading.masked_text import INLINE, RELATION, FormulaTable
from flashgen.generator.reading.plain_spans import FORMULA_LETTER, find_formula_spans
from flashgen.generator.reading.transliteration import transliterate_formula

# A dash, an arrow or a slash between two formulas may be punctuation, so they are not here.
_OPERATOR = re.compile(
    r"(?<![-<])[=<>](?!>)|[<>]=|[+^×·∗−≤≥≠≈≡∈∉⊂⊆⊊⊃⊇∪∩∧∨¬⊕∘⊨⊢⁺⁻²³]"
    rf"|(?<![\w)])[a-zA-Z]\(|{FORMULA_LETTER}\*(?![\w(])"
)
_PUNCTUATION = re.compile(r" - |[-=]>|[→⇒⇔]")


def join_fragments(text: str, formulas: FormulaTable) -> str:
    # The dollar signs of adjacent formulas would be a display's delimiter.
    text = re.sub(
        rf"{INLINE}{{2,}}",
        lambda it: formulas.add_formula(" ".join(map(formulas.get_tex, it[0]))),
        text,
    )
    masked = re.sub(INLINE, FORMULA_LETTER, text)
    if masked == text or FORMULA_LETTER in text:
        return text
    edits = []
    for start, end in find_formula_spans(masked):
        span = masked[start:end]
        parts = [formulas.get_tex(it) for it in re.findall(INLINE, text[start:end])]
        # In `deviation of v = v - m`, the left side is the whole phrase.
        is_named = masked.endswith(" of ", 0, start) and span[1:4] == " = "
        has_clauses = _PUNCTUATION.search(span) and any(map(RELATION.search, parts))
        if parts and _OPERATOR.search(span) and not (is_named or has_clauses):
            edits.append((start, end, formulas.add_formula(_substitute_parts(span, parts))))
    return splice(text, edits)


def _substitute_parts(span: str, parts: list[str]) -> str:
    first, *pieces = transliterate_formula(span).split(FORMULA_LETTER)
    tex = first
    for part, following in zip(parts, pieces, strict=True):
        is_script = tex.endswith(("^", "_")) and len(part) > 1
        is_scripted = following[:1] in ("^", "_") and following[0] in part
        tex += f"{{{part}}}" if is_script or is_scripted else part
        tex += " " * following[:1].isalpha() + following
    return tex
