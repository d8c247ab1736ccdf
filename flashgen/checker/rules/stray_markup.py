"""The rule `stray-markup`."""

import re
from collections.abc import Iterator

from flashgen.checker.rules._rule import Example, LintRule
from flashgen.core.diagnostic import Diagnostic, make_diagnostic
from flashgen.model.formula import CLOZE_OPENER, MALFORMED_CLOZE_OPENER, describe_malformed_cloze
from flashgen.model.note import Note
from flashgen.model.parts import Field, Math, Prose
from flashgen.tex.commands import CHEMISTRY_COMMANDS
from flashgen.tex.text_mode import find_text_mode_offsets

_MARKUP_IN_PROSE = re.compile(
    rf"{CLOZE_OPENER}|\\(?:frac|sqrt|sum|int|mathbf|text|boxed|cdot|approx|times)\b"
)
# `2^10` shows as 2¹0. `2^23^4` is a product of two powers, and `\sin^22x` is sin² 2x.
_UNBRACED_EXPONENT = re.compile(
    r"\^(?<!(?:sin|cos|tan|sec|csc|cot|log|\\ln)\^)(\d\d+(?![\d^])|-\d+)"
)


def _check_part(note: Note, field: Field, part: Math | Prose) -> Iterator[Diagnostic]:
    if isinstance(part, Prose) and part.code:
        return
    text = part.tex if isinstance(part, Math) else part.text
    problems = list(_check_formula(text) if isinstance(part, Math) else _check_prose(text))
    opener = MALFORMED_CLOZE_OPENER.search(text)
    # In a cloze note without any valid cloze, the parser reports this as `bad-cloze`.
    if opener and (not note.is_cloze or re.search(CLOZE_OPENER, note.question.text.value)):
        problems.append((describe_malformed_cloze(opener), *opener.span()))
    for message, start, end in problems:
        span = (part.start + start, part.start + end)
        span = part.get_source_span(start, end) if isinstance(part, Math) else span
        yield make_diagnostic(RULE.name, message, field.text, *span)


def _check_formula(tex: str) -> Iterator[tuple[str, int, int]]:
    match = _UNBRACED_EXPONENT.search(tex)
    if match and match.start() not in find_text_mode_offsets(tex, CHEMISTRY_COMMANDS):
        exponent = match[1]
        alternative = f", or `^{{{exponent[0]}}}{exponent[1:]}`" if exponent[0] != "-" else ""
        yield f"only the first sign is raised. Write `^{{{exponent}}}`{alternative}", *match.span()


def _check_prose(text: str) -> Iterator[tuple[str, int, int]]:
    if match := _MARKUP_IN_PROSE.search(text):
        remedy = "Put it in `$…$`" if match[0][0] == "\\" else "A cloze needs the key `cloze`"
        yield f"`{match[0]}` will show as it is typed. {remedy}", *match.span()


RULE = LintRule(
    "stray-markup",
    "Markup that is valid, but would not be displayed as its author probably intends.",
    (
        Example("TeX outside a formula", r"\frac{1}{2}", r"$\frac{1}{2}$"),
        Example("An exponent without braces", "$2^10$", "$2^{10}$"),
        Example("A cloze outside the key `cloze`", "{{c1::Paris}}", "Paris"),
        Example("A cloze with one colon", "{{c1:Paris}}", "Paris"),
    ),
    _check_part,
)
