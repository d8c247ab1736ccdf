"""Substituting one draw's values into a note's text."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.environment import Definitions
from flashgen.algebra.errors import EvaluationError
from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.source_text import Edit, SourceText
from flashgen.model.cards import get_deletions
from flashgen.model.field_parser import parse_field
from flashgen.model.note import Note
from flashgen.model.note_builder import parse_formula_field
from flashgen.model.parts import Field
from flashgen.model.spans import Span, find_spans
from flashgen.templates.commands import (
    Conditional,
    Placeholder,
    find_conditionals,
    find_placeholders,
)
from flashgen.templates.draws import Draw, DrawGenerator
from flashgen.templates.errors import VaryError
from flashgen.templates.fitting import CONTEXT_CHARACTERS, fit_value, get_separator
from flashgen.templates.formatting import format_tex
from flashgen.templates.values import ConditionEvaluator


class _Template(NamedTuple):
    """A text, parsed once for all draws. It has placeholders only if it has no conditionals."""

    text: SourceText
    conditionals: list[Conditional]
    placeholders: list[Placeholder]
    outcomes: "dict[tuple[bool, ...], _Template]"  # by the truth values of the conditionals


class TemplateRenderer:
    def __init__(self, note: Note) -> None:
        self.note = note
        self.generator = DrawGenerator(note)
        self._templates: dict[tuple[SourceText, bool], _Template] = {}

    def render_note(self, draw: Draw) -> Note:
        note, values, drawn = self.note, draw.values, self.generator.format_draw(draw)
        try:
            return replace(
                note,
                question=self._render_field(note.question, values, is_cloze=note.is_cloze),
                answer=self._render_field(note.answer, values),
                extra=self._render_field(note.extra, values),
                given=tuple(self._render_formula(field, values) for field in note.given),
                verify=tuple(self._render_formula(field, values) for field in note.verify),
                vary=(),
                where=(),
                values=values,
                drawn=drawn,
            )
        except _DrawError as error:
            message = error.diagnostic.message + (f" (for {drawn})" if drawn else "")
            error.diagnostic = error.diagnostic._replace(message=message)
            raise

    def render_text(
        self, text: SourceText, values: Definitions, *, is_math: bool = False
    ) -> SourceText:
        """Return `text` itself if it has no template commands."""
        if (text, is_math) not in self._templates:
            self._templates[text, is_math] = self._parse_template(text, is_math)
        template = self._templates[text, is_math]
        for _ in range(limits.MAX_FORMULA_DEPTH):
            if not template.conditionals:
                edits = list(_make_value_edits(template, values))
                return template.text.with_edits(edits) if edits else template.text
            template = self._select_branches(template, values, is_math)
        raise VaryError(f"`\\when` may be nested {limits.MAX_FORMULA_DEPTH - 1} deep", text, 0, 1)

    def _parse_template(self, text: SourceText, is_math: bool) -> _Template:
        note, parser = self.note, self.generator.parser
        conditionals = list(find_conditionals(text, note, parser))
        placeholders = (
            [] if conditionals else list(find_placeholders(text, note, parser, is_math=is_math))
        )
        return _Template(text, conditionals, placeholders, {})

    def _select_branches(
        self, template: _Template, values: Definitions, is_math: bool
    ) -> _Template:
        outcome = tuple(
            _evaluate_condition(conditional, template.text, values)
            for conditional in template.conditionals
        )
        if outcome not in template.outcomes:
            edits = []
            for conditional, is_true in zip(template.conditionals, outcome, strict=True):
                branch = conditional.then if is_true else conditional.otherwise
                edits += _make_branch_edits(template.text.value, conditional, *branch)
            template.outcomes[outcome] = self._parse_template(
                template.text.with_edits(edits), is_math
            )
        return template.outcomes[outcome]

    def _render_field(self, field: Field, values: Definitions, *, is_cloze: bool = False) -> Field:
        text = self.render_text(field.text, values)
        if text.value == field.text.value:
            return field
        diagnostics: list[Diagnostic] = []
        rendered = parse_field(text, self.note.macros, diagnostics, clozes=is_cloze)
        if diagnostics and _is_valid(field, self.note, is_cloze):
            error = _DrawError(diagnostics[0].message, text)
            error.diagnostic = diagnostics[0]._replace(rule="bad-vary")
            raise error
        if is_cloze and not diagnostics:
            _require_clozes(field, rendered)
        return rendered

    def _render_formula(self, field: Field, values: Definitions) -> Field:
        text = self.render_text(field.text, values, is_math=True)
        is_same = text.value == field.text.value
        return field if is_same else parse_formula_field(text, self.note.macros, [])


class _DrawError(VaryError):
    """An error that depends on the drawn values, which its message lists."""


def _is_valid(field: Field, note: Note, is_cloze: bool) -> bool:
    """Return whether the template's own text parses without diagnostics."""
    diagnostics: list[Diagnostic] = []
    parse_field(field.text, note.macros, diagnostics, clozes=is_cloze)
    return not diagnostics


def _require_clozes(template: Field, rendered: Field) -> None:
    """Each cloze is a scheduled card, so it must be in every variant."""
    deletions = get_deletions(rendered.parts)
    for number in get_deletions(template.parts):
        if not deletions.get(number, "").strip("{} \0"):
            message = f"cloze c{number} hides nothing. Give it text in both branches of `\\when`"
            opener = re.search(rf"\{{\{{[cC]0*{number}::", template.text.value)
            raise _DrawError(message, template.text, *(opener.span() if opener else ()))


def _evaluate_condition(conditional: Conditional, text: SourceText, values: Definitions) -> bool:
    try:
        return conditional.condition.is_true(ConditionEvaluator(values, FLOAT_BACKEND).evaluate)
    except EvaluationError as error:
        message = f"this can't be tested: {error}"
        raise _DrawError(message, text, conditional.start, conditional.then[0] - 1) from error


def _make_branch_edits(
    source: str, conditional: Conditional, branch_start: int, branch_end: int
) -> list[Edit]:
    r"""Return edits that keep one branch, and separate `\cdot` from a letter and `$` from `$`."""
    before = source[max(conditional.start - 30, 0) : conditional.start]
    after = source[conditional.end :][:1]
    branch = source[branch_start:branch_end]
    if not branch and before.endswith("$") and after == "$":
        return [Edit(conditional.start, conditional.end, "{}")]
    return [
        Edit(conditional.start, branch_start, get_separator(before, branch)),
        Edit(branch_end, conditional.end, get_separator(before + branch[-30:], after)),
    ]


def _make_value_edits(template: _Template, values: Definitions) -> Iterator[Edit]:
    for formula, placeholders in groupby(template.placeholders, key=lambda it: it.formula):
        printed = [(it, _format_placeholder(it, template.text, values)) for it in placeholders]
        if formula:
            yield from _make_formula_edits(template.text.value, formula, printed)
        else:
            for placeholder, tex in printed:
                is_plain = re.fullmatch(r"[\d.]+", tex)
                yield Edit(placeholder.start, placeholder.end, tex if is_plain else rf"\({tex}\)")


def _format_placeholder(placeholder: Placeholder, text: SourceText, values: Definitions) -> str:
    try:
        return format_tex(placeholder.expression, values, placeholder.place_count)
    except EvaluationError as error:
        raise _DrawError(
            f"this has no value: {error}", text, placeholder.start, placeholder.end
        ) from error


def _make_formula_edits(
    source: str, formula: Span, printed: list[tuple[Placeholder, str]]
) -> list[Edit]:
    edits: list[Edit] = []
    output, offset = "", formula.inner_start
    for placeholder, tex in printed:
        if placeholder.start < offset:
            continue  # removed with a term whose coefficient is zero
        literal = source[offset : placeholder.start]
        output += literal
        after = source[
            placeholder.end : min(placeholder.end + CONTEXT_CHARACTERS, formula.inner_end)
        ]
        fit = fit_value(tex, output[-CONTEXT_CHARACTERS:], after)
        start = placeholder.start - min(fit.before, len(literal))
        offset = placeholder.end + fit.after
        output = output[: len(output) - (placeholder.start - start)] + fit.text
        edits.append(Edit(start, offset, fit.text))
    output += source[offset : formula.inner_end]
    if _is_currency(source, formula, output):
        opener = Edit(formula.start, formula.inner_start, r"\(")
        return [opener, *edits, Edit(formula.inner_end, formula.end, r"\)")]
    return edits


def _is_currency(source: str, formula: Span, tex: str) -> bool:
    r"""`$2 xy$` parses as currency, although its template `$\val{a} xy$` does not."""
    if source[formula.start : formula.inner_start] != "$":
        return False
    span = next(find_spans(f"${tex}{source[formula.inner_end : formula.end + 1]}"), None)
    return span is None or span.kind != "inline"
