r"""Parsing a plot's math and labels with a variant's values."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Symbol, Unparsed
from flashgen.algebra.linear import Array, Value
from flashgen.algebra.parser.formula import parse_expression
from flashgen.core import limits
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.source_text import SourceText
from flashgen.model.field_parser import parse_field
from flashgen.model.note import Note
from flashgen.model.note_builder import parse_formula_field
from flashgen.model.parts import Math, Prose
from flashgen.plots.data_forms import PlotError, require_at_most, split_outside_brackets
from flashgen.plots.model import Label, Point, Range
from flashgen.plots.sampling import convert_to_float
from flashgen.templates.renderer import TemplateRenderer

_RANGE_SEPARATOR = r"\s+to\s+|\\(?:to|rightarrow)(?![a-zA-Z])|->|→|\.\.+"
# `(1, 2) (3, 4)` is two points, and not a product.
_POINT_SEPARATOR = r"[,;\n]|(?<=[)\]])\s*(?=[(\[])"


class Equation(NamedTuple):
    text: SourceText
    tex: str
    sides: tuple[Expression, ...]  # only one for a bare function
    extra_levels: tuple[Expression, ...]  # the 4 and 9 of `f = 1, 4, 9`


class PlotParser:
    def __init__(self, note: Note) -> None:
        self._macros = note.macros
        self._renderer = TemplateRenderer(note)
        self.definitions = note.values or next(self._renderer.generator.iterate_draws()).values
        self._parser = self._renderer.generator.parser
        self._parser.declare(name for name, it in self.definitions.items() if not it.parameters)
        self._evaluator = Evaluator(self.definitions, FLOAT_BACKEND)

    def expand_tex(self, text: SourceText) -> str:
        diagnostics: list[Diagnostic] = []
        rendered = self._renderer.render_text(text, self.definitions, is_math=True)
        (part,) = parse_formula_field(rendered, self._macros, diagnostics).parts
        if diagnostics:
            raise PlotError(diagnostics[0].message, text)
        assert isinstance(part, Math)
        return part.tex.replace("$", "")

    def parse_label(self, text: SourceText | None) -> Label:
        if text is None:
            return ()
        diagnostics: list[Diagnostic] = []
        rendered = self._renderer.render_text(text, self.definitions)
        pieces = [""]
        for part in parse_field(rendered, self._macros, diagnostics).parts:
            if isinstance(part, Math):
                pieces += part.tex, ""
            elif isinstance(part, Prose):
                pieces[-1] += part.text
            else:
                raise PlotError("a label holds only words and math. Delete the rest", text)
        if diagnostics:
            raise PlotError(diagnostics[0].message, text)
        require_at_most(limits.MAX_PLOT_LABEL_CHARACTERS, "characters", sum(map(len, pieces)), text)
        is_bare_math = not pieces[1:] and re.fullmatch(r"\\[a-zA-Z].*|\w[_^]\S+", pieces[0])
        return ("", self.expand_tex(text)) if is_bare_math else tuple(pieces)

    def parse_axes(self, text: SourceText) -> list[tuple[str, Label]]:
        """Return each axis's variable name, or "" if its title is not a name, and its title."""
        titles = split_outside_brackets(text.value, ",")
        if not 1 <= len(titles) <= 2:
            raise PlotError("name one axis or both, as in `axes: z, p`", text)
        return [self._parse_axis(replace(text, value=title)) for title in titles]

    def _parse_axis(self, title: SourceText) -> tuple[str, Label]:
        tex = self.expand_tex(title)
        try:
            node = parse_expression(tex, self._parser.symbols)
        except EvaluationError:
            return "", self.parse_label(title)
        return (node.name, ("", tex)) if type(node) is Symbol else ("", self.parse_label(title))

    def parse_equations(self, text: SourceText) -> list[Equation]:
        equations: list[Equation] = []
        for tex in split_outside_brackets(self.expand_tex(text), r"[,;]"):
            # At the start of a formula, `cases` would parse as a system of equations.
            prefix = "+" * tex.startswith(r"\begin{cases}")
            clauses = self._parser.parse_clauses(prefix + tex)
            if len(clauses) != 1 or clauses[0].operators not in ((), ("=",)):
                message = "write a function such as `x^2`, or one equation such as `x + y = 1`"
                raise PlotError(message, text)
            sides = clauses[0].operands
            if unparsed := [side for side in sides if isinstance(side, Unparsed)]:
                raise PlotError(f"`{tex}` can't be read: {unparsed[0].message}", text)
            if equations and equations[-1].sides[1:] and not sides[1:]:
                last = equations.pop()
                more = (*last.extra_levels, *sides)
                equations.append(last._replace(tex=f"{last.tex}, {tex}", extra_levels=more))
            else:
                equations.append(Equation(text, tex, sides, ()))
            require_at_most(
                limits.MAX_PLOT_CURVES,
                "curves",
                len(equations) + len(equations[-1].extra_levels),
                text,
            )
        return equations

    def parse_range(self, text: SourceText) -> Range:
        tex = self.expand_tex(text).strip()
        bare = tex[1:-1] if re.fullmatch(r"[(\[].*[)\]]", tex) else tex
        ends = split_outside_brackets(tex, f"{_RANGE_SEPARATOR}|,")
        ends = ends if ends[1:] else split_outside_brackets(bare, ",")
        if len(ends) != 2:
            raise PlotError("write a range as `-3 to 3`", text)
        low, high = (
            self.evaluate_number(self._parser.parse_expression(end, text), text) for end in ends
        )
        if high - low <= 1e-6 * max(abs(low), abs(high), 1e-90):
            raise PlotError("a range runs from low to clearly higher, as in `-3 to 3`", text)
        return low, high

    def evaluate_number(self, node: Expression, text: SourceText) -> float:
        value = self._evaluate_expression(node, text)
        if type(value) is Array:
            raise PlotError("this needs a number, and not a vector", text)
        return _convert_coordinate(value, text)

    def parse_points(self, text: SourceText) -> Iterator[Point]:
        pieces = split_outside_brackets(self.expand_tex(text), _POINT_SEPARATOR)
        require_at_most(limits.MAX_PLOT_POINTS, "points", len(pieces), text)
        for piece in pieces:
            yield from self._evaluate_points(piece, text)

    def parse_arrows(self, text: SourceText) -> Iterator[tuple[Point, Point]]:
        pieces = split_outside_brackets(self.expand_tex(text), r"[,;\n]")
        require_at_most(limits.MAX_PLOT_LABELS, "arrows", len(pieces), text)
        for piece in pieces:
            ends = [
                p
                for end in split_outside_brackets(piece, _RANGE_SEPARATOR)
                for p in self._evaluate_points(end, text)
            ]
            if len(ends) not in (1, 2):
                raise PlotError("write an arrow as `(1, 2)` or `(0, 1) to (1, 2)`", text)
            yield ends[0] if ends[1:] else (0.0, 0.0), ends[-1]

    def _evaluate_points(self, tex: str, text: SourceText) -> list[Point]:
        """A vector is a point, and so is each row of a matrix."""
        value = self._evaluate_expression(self._parser.parse_expression(tex, text), text)
        if type(value) is not Array or (len(value.entries) != 2 and value.shape[1] != 2):
            raise PlotError(f"`{tex}` is no point. Write two coordinates, as in `(1, 2)`", text)
        rows = zip(value.entries[::2], value.entries[1::2], strict=True)
        return [(_convert_coordinate(x, text), _convert_coordinate(y, text)) for x, y in rows]

    def _evaluate_expression(self, node: Expression, text: SourceText) -> Value:
        try:
            return self._evaluator.evaluate(node)
        except EvaluationError as error:
            message = (
                f"this can't be computed: {error}. Use numbers, or names from `vary` or `given`"
            )
            raise PlotError(message, text) from error


def _convert_coordinate(value: Value, text: SourceText) -> float:
    if math.isnan(number := convert_to_float(value)):
        raise PlotError("only finite real numbers can be plotted", text)
    # The last digits differ between machines, and must not reach the plot's digest.
    return float(f"{number:.10g}") if abs(number) > 1e-14 else 0.0
