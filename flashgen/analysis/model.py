"""The model of a note, from which claims are generated."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.context import Context
from flashgen.algebra.environment import collect_names, get_defined_name, get_parameters
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.tokens import DEFINING_RELATIONS
from flashgen.analysis import lexicon
from flashgen.analysis.classification import classify_statements
from flashgen.analysis.conventions import CardText, read_conventions
from flashgen.analysis.extraction import extract_statements
from flashgen.analysis.passage import Passage
from flashgen.analysis.resolution import Scope, apply_statement, resolve_statements
from flashgen.analysis.statement import Statement, find_sentence_end, find_sentence_start
from flashgen.core import limits
from flashgen.model.note import Note

_MAX_DISTANCE = 1_000  # characters between a definition and its use that are searched for words


class TooManyRelationsError(Exception):
    pass


class NoteModel:
    """The result of extraction, classification and resolution. Nothing in it is evaluated."""

    def __init__(self, note: Note) -> None:
        self.note = note
        self.statements, self.symbols = extract_statements(note)
        if sum(len(it.operators) for it in self.statements) > limits.MAX_RELATIONS:
            raise TooManyRelationsError
        self.classifications = classify_statements(note, self.statements)
        self.resolutions = resolve_statements(self.statements, self.classifications, note.values)
        self._card = CardText("\n".join(field.text.value for field in note.shown))
        self.text = self._card.text
        self.mentions = self._card.mentions

    @cached_property
    def question(self) -> Passage:
        return Passage(
            self.note.question, [s for s in self.statements if s.field_name == "question"]
        )

    @cached_property
    def answer(self) -> Passage:
        return Passage(self.note.answer, [s for s in self.statements if s.field_name == "answer"])

    @cached_property
    def conventions(self) -> Context:
        return read_conventions(self._card)

    @cached_property
    def context(self) -> Context:
        """The conventions, and what `given` and the question define."""
        scope = Scope()
        for it in reversed(self.statements):
            if it.field_name in ("given", "question") and it.operators:
                before = self.resolutions[it]
                scope = apply_statement(
                    before.scope, it, before.defined_indexes, self.classifications[it]
                )
                break
        return replace(self.conventions, definitions=scope.definitions)

    def get_context(self, statement: Statement) -> Context:
        """Return the conventions, and the definitions in force just before `statement`."""
        scope = self.resolutions[statement].scope
        return replace(
            self.conventions, definitions=scope.definitions, approximations=scope.approximations
        )

    def list_inequalities(self, names: set[str]) -> list[Expression]:
        """Return the inequalities that the card states about `names` alone."""
        return [relation for relation, subjects in self._inequalities if subjects <= names]

    @cached_property
    def _inequalities(self) -> list[tuple[Expression, set[str]]]:
        return [
            (relation, names)
            for statement in self.classifications
            if set(statement.operators) <= nodes.ORDER_OPERATORS
            if not nodes.contains_node(relation := statement.clause.expression, nodes.Unparsed)
            if (names := collect_names(relation))
        ]

    @cached_property
    def _defining_statements(self) -> dict[str, list[Statement]]:
        statements: dict[str, list[Statement]] = {}
        for statement in self.classifications:
            head = statement.operands[0]
            is_function = isinstance(head, nodes.Call) and get_parameters(head)
            name = head.function if is_function else get_defined_name(head)  # type: ignore[union-attr]
            if name and statement.operators[0] in DEFINING_RELATIONS:
                statements.setdefault(name, []).append(statement)
        return statements

    def list_values(self, name: str) -> list[Expression]:
        """Return every closed value that the card gives `name`, anywhere."""
        values = (it.operands[-1] for it in self._defining_statements.get(name, ()))
        return [it for it in values if not isinstance(it, nodes.Unparsed) and not collect_names(it)]

    def is_certain(self, name: str, use: Statement) -> bool:
        """Return whether `name` surely has its latest definition at `use`.

        Worked solutions try cases and reuse letters, so a definition may be stale.
        """
        scope = self.resolutions[use].scope
        source = scope.sources.get(name)
        if source is None or source.field_name == "given":
            return True
        classification = self.classifications[source]
        is_function = bool(scope.definitions[name].parameters)
        if name in scope.formulas and source.field_name != "question":
            return False
        if classification.is_alternative or (is_function and classification.is_piece):
            return False
        if not is_function and lexicon.CHANGE.is_in(_get_words_between(source, use)):
            return False
        conflicts = [it for it in self._find_conflicts(name, scope) if it is not use]
        text = use.field.text.value
        if source.field is use.field and find_sentence_start(text, use.start) <= source.start:
            return not any(_is_adjacent(conflict, source, use) for conflict in conflicts)
        return not conflicts and (is_function or not classification.is_case)

    def _find_conflicts(self, name: str, scope: Scope) -> Sequence[Statement]:
        """Return the other statements that define `name` differently."""
        definition, source = scope.definitions[name], scope.sources[name]
        conflicts = []
        is_after_source = False
        for statement in self._defining_statements.get(name, ()):
            value = statement.operands[-1]
            is_formula = isinstance(value, nodes.Unparsed) or bool(collect_names(value))
            # A formula before the value was only a step on the way to it.
            is_competing = (
                is_formula if definition.parameters else is_after_source or not is_formula
            )
            if statement is not source and is_competing and value != definition.body:
                conflicts.append(statement)
            is_after_source |= statement is source
        return conflicts


def _get_words_between(source: Statement, use: Statement) -> str:
    text = source.field.text.value
    if source.field is use.field:
        return text[source.end : use.start][-_MAX_DISTANCE:]
    pieces = text[source.end :], use.field.text.value[: use.start]
    return " ".join(piece[-_MAX_DISTANCE:] for piece in pieces)


def _is_adjacent(conflict: Statement, source: Statement, use: Statement) -> bool:
    """Return whether `conflict` is directly before `source`, or later in the sentence of `use`."""
    if conflict.field is not source.field:
        return False
    text = use.field.text.value
    if conflict.start < source.start:
        return max(find_sentence_start(text, source.start), source.start - 15) <= conflict.end
    return use.start < conflict.start < find_sentence_end(text, use.end)
