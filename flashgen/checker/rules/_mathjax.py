"""Diagnostics from the MathJax lint, which finds the violations of three rules in one pass."""

from collections.abc import Iterator

from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic, make_diagnostic
from flashgen.model.cards import hide_clozes
from flashgen.model.note import Note
from flashgen.model.parts import Field, Math, Prose
from flashgen.tex.mathjax.lint import find_problems


def check_formula(rule: str, _note: Note, field: Field, part: Math | Prose) -> Iterator[Diagnostic]:
    """Yield the violations of `rule` in a formula, as typed and with each cloze hidden."""
    if not isinstance(part, Math):
        return
    problems = find_problems(part.tex)
    for problem in problems:
        if problem.rule == rule:
            span = part.get_source_span(problem.start, problem.end)
            yield make_diagnostic(rule, problem.message, field.text, *span)
    first_clozes = {cloze.number: cloze for cloze in reversed(part.clozes)}
    if problems or len(first_clozes) > limits.MAX_CLOZE_NUMBER:
        return
    for number, cloze in first_clozes.items():
        for problem in find_problems(hide_clozes(part, number).tex)[:1]:
            if problem.rule == rule:
                message = f"with this cloze hidden, {problem.message}"
                span = part.get_source_span(cloze.start, cloze.end)
                yield make_diagnostic(rule, message, field.text, *span)
