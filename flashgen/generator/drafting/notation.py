"""Drafts for notation, such as `We write [n] for the first n integers`."""

import re
from collections.abc import Iterator

from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_clozes import split_formula
from flashgen.generator.drafting.formula_symbols import parse_symbols
from flashgen.generator.drafting.grammar import WORD
from flashgen.generator.drafting.passages import Passage
from flashgen.generator.drafting.wording import (
    count_words,
    format_statement,
    is_assumption,
    is_complete,
    is_term,
    remove_connectives,
)
from flashgen.generator.reading.masked_text import INLINE, MATH, FormulaTable, remove_emphasis

_WE = r"[Ww]e (?:will |shall |can |also |often )*"
_NOTATIONS = (
    re.compile(
        rf"(?:{_WE}(?:write|use)|Let us use|(?:{_WE}d|D)enote by)(?: the (?:notation|symbol))?"
        rf" ({INLINE}) (?:for|to (?:denote|mean|represent|indicate)|(?<=by . )the) "
        rf"(?:(?:\S+ ){{2}}|{MATH})"
    ),
    re.compile(rf"\b[Dd]efine ({INLINE}) (?:to be|as the) "),
    re.compile(rf"(?:^Let|[Ww]e let|, let) ({INLINE}) (?:denote|stand for) the (?:\S+ ){{2}}"),
    re.compile(rf"^By ({INLINE}),? {_WE}(?:mean|denote) "),
    re.compile(rf"({INLINE}),? (?:(?:is|to be|as) (?:a )?short(?:hand)?|stands) for (?:\S+ ){{2}}"),
    re.compile(
        rf"(?:{_WE}denote [^,]{{10,80}} by|^The [^,]{{10,80}} is denoted(?: by)?) ({INLINE})\.?$"
    ),
    re.compile(
        rf"^(?:The (?:notation|symbol) )?({INLINE}) (?:means|denotes) (?!that)(?:\S+ ){{3}}"
    ),
)
_CONDITIONAL_NOTATION = re.compile(
    rf"(?:{_WE}write(?= {INLINE} (?:when(?:ever)?|iff?) )|^If .*, {_WE}(?<!can )write) ({INLINE})"
)
_NAMED_EQUATION = re.compile(
    rf"\b[Dd]efine the (?P<noun>(?:{WORD} ){{0,2}}{WORD})(?: by| as)?:? (?P<formula>{MATH})"
)
_MEANING = re.compile(rf"({INLINE}) means(?: that|:) ")
_DEFINING_EQUATION = re.compile(
    rf"(?:{_WE}(?:(?<!can )write|define|set)|(?:^|[,;] |{INLINE} )[Dd]efine):? ({MATH})"
)
_LABELLED_NOTATION = re.compile(rf"({INLINE}) is the (?:\S+ ){{2}}")
_ACCENT = re.compile(r"\\(?:overline|bar|hat|tilde)")
# A letter, or a value of `f`, means something else on every page.
_LOCAL_NAME = re.compile(
    r"(?:\\[a-z]+ ?\{\w\}|\\[a-zA-Z]+|\w)(?:_\w|_\{\w+\})?'*|(?:[fgh]|\\(?:var)?p[hs]i)\(.*\)"
)


def draft_notation(passage: Passage) -> Iterator[Draft]:
    text = remove_emphasis(remove_connectives(passage.sentence.text))
    request = _format_notation_question(text, passage) or _format_equation_question(
        text, passage.formulas
    )
    statement = passage.take_statement()
    if request and statement:
        # What follows `Let … denote …` uses the notation, and does not define it.
        is_closed = is_assumption(passage.sentence) and is_complete(passage.sentence)
        statement = statement[:1] if is_closed else statement
        answer = format_statement([*passage.list_assumptions(), *statement])
        (question, term), line = request, passage.sentence.line
        yield Draft(
            "definition", passage.block, line, question, answer, term=term, source_text=text
        )


def _format_notation_question(text: str, passage: Passage) -> tuple[str, str] | None:
    """Return the question and the notation that the sentence `text` introduces."""
    formulas, is_labelled = passage.formulas, passage.block.kind == "definition"
    meaning = _CONDITIONAL_NOTATION.search(text) or (_MEANING.match(text) if is_labelled else None)
    match = meaning or next(filter(None, (it.search(text) for it in _NOTATIONS)), None)
    notation = formulas.get_tex(match[1]) if match else ""
    if "=" in notation and not meaning:
        notation = (split_formula(notation) or [notation])[0]
    if not notation and (equation := _DEFINING_EQUATION.search(text)):
        notation = (split_formula(formulas.get_tex(equation[1])) or [""])[0]
    if not notation and is_labelled and (subject := _LABELLED_NOTATION.match(text)):
        notation = formulas.get_tex(subject[1])
    is_local = _LOCAL_NAME.fullmatch(notation) and not (is_labelled and _ACCENT.match(notation))
    if not count_words(notation) or is_local:
        return None
    return (
        f"What does {formulas.add_formula(notation)} {'mean' if meaning else 'denote'}?",
        notation,
    )


def _format_equation_question(text: str, formulas: FormulaTable) -> tuple[str, str] | None:
    """Return the question and the term for a sentence such as `Define the strip S := …`."""
    match = _NAMED_EQUATION.search(text)
    tex = formulas.get_tex(match["formula"]) if match else ""
    sides = split_formula(tex)
    if not (match and sides and is_term(match["noun"])) or parse_symbols(tex).relation not in (
        "=",
        r"\coloneqq",
    ):
        return None
    return f"Define the «{match['noun']}» {formulas.add_formula(sides[0])}.", match["noun"]
