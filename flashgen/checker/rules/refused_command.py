"""The rule `refused-command`."""

from collections.abc import Iterator

from flashgen.checker.rules._mathjax import check_formula
from flashgen.checker.rules._rule import Example, LintRule
from flashgen.core.diagnostic import Diagnostic, make_diagnostic
from flashgen.model.note import Note
from flashgen.model.parts import Field, Math, Prose
from flashgen.tex.mathjax.refused import find_refused_command


def _check_part(note: Note, field: Field, part: Math | Prose) -> Iterator[Diagnostic]:
    """Check hints separately, so that an ignored syntax error cannot hide a refused command."""
    if not isinstance(part, Math):
        return
    refusals = [(cloze, find_refused_command(cloze.hint)) for cloze in part.clozes]
    for cloze, problem in refusals:
        if problem:
            message = f"in this cloze's hint, {problem.message}"
            span = part.get_source_span(cloze.start, cloze.end)
            yield make_diagnostic(RULE.name, message, field.text, *span)
    if not any(problem for _, problem in refusals):
        yield from check_formula(RULE.name, note, field, part)


RULE = LintRule(
    "refused-command",
    "A command that would affect later cards in Anki, run code, or restyle Anki's page.",
    (
        Example("A definition: use `macros`", r"$\newcommand{\e}{\epsilon}\e$", r"$\epsilon$"),
        Example("A package that Anki has not loaded", r"$\require{physics}x$", "$x$"),
        Example("CSS", r"$\style{color:red}{x}$", r"$\color{red}{x}$"),
        Example(
            "A link that is not to the web",
            r"$\href{javascript:f()}{x}$",
            r"$\href{https://example.org}{x}$",
        ),
    ),
    _check_part,
)
