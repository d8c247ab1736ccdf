"""Two adjacent operands of a chain, with what the note's model knows about them."""

from functools import cached_property

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import Definition, collect_dependencies
from flashgen.algebra.expression import Expression, Relation
from flashgen.analysis.classification import Classification, Role
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement


class Link:
    def __init__(self, relation: Relation, statement: Statement, model: NoteModel) -> None:
        self.relation, self.statement, self.model = relation, statement, model
        self.left, self.right = relation.operands
        self.operator = relation.operators[0]
        self.classification = model.classifications.get(statement, Classification(Role.ASSERTION))
        self.scope = model.resolutions[statement].scope

    @property
    def is_equality(self) -> bool:
        return self.operator in ("=", "≈")

    @property
    def is_in_chain(self) -> bool:
        return len(self.statement.operands) > 2

    @cached_property
    def parts(self) -> list[Expression]:
        return nodes.walk(self.left, self.right)

    @cached_property
    def used_definitions(self) -> dict[str, Definition]:
        return collect_dependencies([self.relation], self.scope.definitions)[0]

    @cached_property
    def function_names(self) -> set[str]:
        return {part.function for part in self.parts if isinstance(part, nodes.Call)}

    @cached_property
    def digits(self) -> list[str]:
        return [part.digits for part in self.parts if isinstance(part, nodes.Number)]
