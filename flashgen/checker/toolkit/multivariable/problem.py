"""What a question gives: functions, values, points, equations and inequalities."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ZERO, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.toolkit.formulas import (
    NAME,
    Formula,
    read_definition,
    read_formulas,
    read_point,
)
from flashgen.checker.toolkit.trees import Vector, get_components
from flashgen.checker.toolkit.wording import contains_words, format_token_texts

ORIGIN = r"origin|ursprung|origine|origen|原点"
_MAX_DEFINITION_DEPTH = 5


class Function(Struct, frozen=True):
    """`names` is empty for a bare expression, and `parameters` if they are not declared."""

    formula: Formula
    body: Expression
    names: Sequence[str] = ()
    parameters: Sequence[str] = ()

    @property
    def components(self) -> Vector:
        return get_components(self.body)

    @property
    def name(self) -> str:
        return self.names[0] if self.names else "f"


class Problem(Struct):
    """`others` holds the formulas of no other kind, except for a bare name."""

    words: str
    functions: list[Function] = []
    values: dict[str, Expression] = {}
    points: list[tuple[Formula, Vector]] = []
    equations: list[Formula] = []
    inequalities: list[Formula] = []
    others: list[Formula] = []

    def mentions(self, pattern: str) -> bool:
        return contains_words(pattern, self.words)

    def get_definitions(self, excluded: Collection[str] = ()) -> dict[str, Expression]:
        """Return the scalar functions by name, each in terms of undefined or `excluded` names."""
        definitions = {
            name: function.body
            for function in self.functions
            for name in function.names
            if name not in excluded and len(function.components) == 1
        }
        for _ in range(min(len(definitions) - 1, _MAX_DEFINITION_DEPTH)):
            if len(nodes.walk(*definitions.values())) < 500:
                definitions = {k: substitute(v, definitions) for k, v in definitions.items()}
        return definitions

    def find_point(self, variables: Sequence[str], point: Vector = ()) -> dict[str, Expression]:
        """Return the given values, with `point` or else the origin as those of `variables`."""
        if not point and self.mentions(ORIGIN):
            point = [ZERO] * len(variables)
        return {**self.values, **dict(zip(variables, point, strict=False))}


@lru_cache(maxsize=1)
def read_problem(model: NoteModel) -> Problem:
    """The result is shared between tasks, which must not change it."""
    problem = Problem(model.question.words)
    for formula in read_formulas(model.question):
        names, parameters = read_definition(formula)
        is_closed = not collect_names(formula.value)
        if not formula.operators and re.fullmatch(
            rf"{NAME}(?:\({NAME}(?:,{NAME})*\))?|xy|[xy]z", format_token_texts(formula.tokens[0])
        ) and not formula.follows_words("maximi[sz]e|minimi[sz]e|of"):  # fmt: skip
            continue
        if not parameters and (point := read_point(formula)):
            problem.points.append((formula, point))
        elif names and is_closed and not parameters and names[0] not in problem.values:
            problem.values[names[0]] = formula.value
        elif names:
            problem.functions.append(Function(formula, formula.value, names, parameters))
        elif not formula.is_parsed or nodes.contains_node(formula.residual, _OPERATOR_TYPES):
            problem.others.append(formula)
        elif formula.is_equation:
            problem.equations.append(formula)
        elif not formula.is_equality:
            problem.inequalities.append(formula)
        elif is_closed:
            problem.others.append(formula)
        elif not isinstance(formula.value, nodes.Symbol):
            problem.functions.append(Function(formula, formula.value))
    return problem


_OPERATOR_TYPES = (nodes.Binder, nodes.Prime)


def infer_variables(function: Function, dimension: int = 0) -> Sequence[str]:
    """Return the coordinates of `function`, of which there are at least `dimension` if x, y, z."""
    if function.parameters:
        return function.parameters
    names = collect_names(function.body)
    if coordinates := names & set("xyz"):
        dimension -= "z" in function.names and dimension == 3
        return list("xyz"[: max(dimension, "xyz".index(max(coordinates)) + 1)])
    indexed = sorted(name for name in names if re.fullmatch(r".+_\d", name))
    return indexed or sorted(names - set("abck") or names)
