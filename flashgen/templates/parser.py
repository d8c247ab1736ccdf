r"""Parsing the math of `given`, `vary`, `where`, `\val` and `\when` with one symbol table."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from flashgen.algebra.environment import (
    Definition,
    collect_free_names,
    get_defined_name,
    get_parameters,
)
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import ZERO, Call, Expression, Unparsed
from flashgen.algebra.parser import formula
from flashgen.algebra.parser.formula import Clause
from flashgen.algebra.parser.tokenizer import tokenize
from flashgen.algebra.parser.tokens import DEFINING_RELATIONS, SymbolTable, resolve_letters
from flashgen.core.diagnostic import Diagnostic
from flashgen.core.source_text import SourceText
from flashgen.model.formula import read_formula
from flashgen.model.note import Note
from flashgen.model.parts import Math
from flashgen.templates.detection import has_template_command
from flashgen.templates.errors import VaryError

_OR = re.compile(r"\\text\{ *or *\}|\\(?:lor|vee)\b|\bor\b")
_AND = re.compile(r"\\text\{ *and *\}|\\(?:land|wedge)\b|\band\b")


class Condition(NamedTuple):
    """A disjunction of conjunctions. It short-circuits, so `a = 0 or 1/a > 2` is defined at 0."""

    alternatives: list[list[Expression]]

    def is_true(self, evaluate: Callable[[Expression], object]) -> bool:
        return any(all(map(evaluate, relations)) for relations in self.alternatives)


class TemplateParser:
    """Errors are raised as VaryError, located at `text.value[start:end]`."""

    def __init__(self, note: Note) -> None:
        self.symbols = SymbolTable()
        self._note = note
        self._given_clauses = [
            clause
            for field in note.given
            for part in field.parts
            if isinstance(part, Math) and not has_template_command(field, note)
            for clause in self.parse_clauses(part.tex)
            if clause.operators and clause.operators[0] in DEFINING_RELATIONS
        ]

    def declare(self, names: Iterable[str], functions: Iterable[str] = ()) -> None:
        symbols = self.symbols
        self.symbols = SymbolTable(symbols.names.union(names), symbols.functions.union(functions))

    def expand_macros(self, text: SourceText, start: int = 0, end: int = -1) -> str:
        diagnostics: list[Diagnostic] = []
        source = Math(text.value[start : None if end < 0 else end], start)
        tex = read_formula(source, text, self._note.macros, diagnostics).tex
        if diagnostics:
            raise VaryError(diagnostics[0].message, text, start, end)
        return tex.strip().strip("$")

    def parse_clauses(self, tex: str) -> list[Clause]:
        """Parse `tex`, and declare the names and functions that it defines."""
        tokens = resolve_letters(tokenize(tex, is_plain=True), self.symbols, is_plain=True)
        defined = formula.build_symbol_table([(tokens, True)])
        self.declare(defined.names, defined.functions)
        return list(formula.parse_clauses(tokens, self.symbols, is_plain=True))

    def parse_expression(
        self, tex: str, text: SourceText, start: int = 0, end: int = -1
    ) -> Expression:
        try:
            return formula.parse_expression(tex, self.symbols)
        except ParseError as error:
            raise VaryError(f"`{tex}` can't be read: {error}", text, start, end) from error

    def parse_condition(self, text: SourceText, start: int = 0, end: int = -1) -> Condition:
        """Parse comparisons that are joined by commas, `and` and `or`."""
        tex = self.expand_macros(text, start, end)
        alternatives = []
        for alternative in _OR.split(tex.replace("!=", "≠").replace("==", "=")):
            clauses = self.parse_clauses(_AND.sub(", ", alternative))
            if not clauses or not all(map(_is_comparison, clauses)):
                message = f"`{tex}` is no condition, such as `a \\ne 0` or `0 < p < 1`"
                raise VaryError(message, text, start, end)
            alternatives.append([clause.expression for clause in clauses])
        return Condition(alternatives)

    def resolve_given(self, variable_names: Collection[str]) -> dict[str, Definition]:
        r"""Return the definitions of `given`. A chain defines its head by a closed operand.

        The first closed operand is used, so `k = \sqrt{2} ≈ 1.41` prints exactly.
        """
        chains = {}
        for head, *operands in (clause.operands for clause in self._given_clauses):
            parameters = get_parameters(head)
            name = head.function if parameters and type(head) is Call else get_defined_name(head)
            bodies = [Definition(it, parameters) for it in operands if type(it) is not Unparsed]
            if name and bodies:
                chains[name] = bodies
        bound = dict.fromkeys((*chains, *variable_names), Definition(ZERO))

        def is_open(definition: Definition) -> bool:
            return not collect_free_names([definition.body], bound) <= {*definition.parameters}

        return {name: min(bodies, key=is_open) for name, bodies in chains.items()}


def _is_comparison(clause: Clause) -> bool:
    if clause.separator.strip(",; ") or clause.modulus or Unparsed in map(type, clause.operands):
        return False
    return bool(clause.operators) and set(clause.operators) <= set("=≠<>≤≥")
