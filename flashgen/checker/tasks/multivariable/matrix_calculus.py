"""The gradient of a scalar function of a vector or a matrix."""

import re
import zlib
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide_values
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import ShapeError
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array, Value
from flashgen.algebra.names import VECTOR_MARK
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.formulas import (
    MARKS,
    NAME,
    parse_operand,
    read_formulas,
    split_prefix,
)
from flashgen.checker.toolkit.identities import compute_value, decide_any
from flashgen.checker.toolkit.multivariable.goals import (
    find_ambiguity,
    list_answer_results,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.wording import format_token_texts

_OPERATOR = rf"∇{MARKS}_({NAME})|(?:\\frac)?[∂d]/?[∂d]({NAME})"
_RESPECT = (
    r"(?:with respect to|w\.?r\.?t\.?|by|nach|par rapport à|respecto (?:a|de)|对)"
    r" ?(?:the \w+ )?{by}"
)
_SCALARS = frozenset("nmNλαγησ")
_DIMENSION = 3


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    bodies = [(it.body, it.parameters[0] if it.parameters else "") for it in problem.functions]
    variable = ""
    for formula in (it for it in read_formulas(model.question) if not it.operators):
        if (split := split_prefix(formula.tokens[0], _OPERATOR)) and split[1]:
            variable = split[0][1] or split[0][2]
            if not any(split[1][0] in it.names for it in problem.functions):
                bodies = [(parse_operand(split[1]), variable)]
        elif match := re.fullmatch(
            rf"(?:\\frac)?∂{NAME}/?∂({NAME})", format_token_texts(formula.tokens[0])
        ):
            variable = match[1]
    if respect := model.question.search(_RESPECT):
        variable = format_token_texts(respect["by"].clause.tokens[0])
    if (
        len(bodies) != 1
        or problem.values
        or problem.mentions(r"hessian|second|descent|step|update")
    ):
        return
    body, variable = bodies[0][0], variable or bodies[0][1]
    is_array = any(
        isinstance(it, nodes.Transpose)
        or getattr(it, "function", "") in ("norm", "frobenius", "tr", "det")
        for it in nodes.walk(body)
    )
    names = collect_names(body)
    if not variable and len(vectors := [it for it in names if it[0] in "wxθβ"]) == 1:
        variable = vectors[0]
    results = [
        it for it in list_answer_results(model) if collect_names(it.value) <= names and it.is_parsed
    ]
    results = [it for it in results if it.operators or len(it.tokens[0]) > 1 or not it.before]
    if is_array and variable in names and results:
        is_symmetric = model.mentions(Phrase(r"symmetri\w+|definite|covariance|spd|psd|对称"))
        proposition = partial(
            _decide_gradient, body, variable, [it.value for it in results[-3:]], is_symmetric
        )
        ambiguity = find_ambiguity(
            model, r"zero|minimi\w+|orthogonal|diagonal|identity|unit", problem.equations
        )
        yield make_claim(
            proposition,
            results[0],
            rf"\nabla_{{{variable}}}",
            ambiguity,
            "this is not the gradient",
        )


def _draw_array(name: str, *, is_symmetric: bool) -> Value:
    """Return a seeded scalar, vector or matrix. A matrix is diagonally dominant."""

    def draw_entry(row: int, column: int) -> Fraction:
        key = sorted((row, column)) if is_symmetric else (row, column)
        return Fraction(zlib.crc32(f"{name} {key}".encode()) % 89 + 7, 50) + 5 * (row == column)

    letter = name.replace(VECTOR_MARK, "")
    if letter in _SCALARS:
        return draw_entry(0, 1)
    if letter == "I":
        return linear.make_identity(_DIMENSION)
    columns = range(_DIMENSION) if letter[0].isupper() else [_DIMENSION]
    return linear.make_matrix([[draw_entry(i, j) for j in columns] for i in range(_DIMENSION)])


def _decide_gradient(
    body: Expression, variable: str, results: list[Expression], is_symmetric: bool, budget: Budget
) -> Decision:
    """Either layout is accepted. A card may state the result for a symmetric matrix alone."""
    gradient = nodes.Derivative(body, variable)
    decisions: list[Decision] = []
    for has_symmetry in (False, True)[: 1 + is_symmetric]:
        point = {it: _draw_array(it, is_symmetric=has_symmetry) for it in collect_names(body)}
        if type(compute_value(body, budget, point)) is Array:
            raise ShapeError("the function is not a scalar")
        context = Context().define({name: nodes.Constant(it) for name, it in point.items()})
        layouts: list[Expression] = [gradient, nodes.Transpose(gradient)]
        for result in results:
            for layout in layouts[: 1 + variable[0].isupper()]:
                decision = decide_values(nodes.make_relation(layout, "=", result), context, budget)
                if isinstance(decision, Verified):
                    return Verified("recomputed with seeded vectors and matrices")
                is_refuted = isinstance(decision, Refuted)
                decisions.append(
                    Refuted(counterexample="they differ for seeded vectors and matrices")
                    if is_refuted
                    else decision
                )
    return decide_any(decisions)


TASK = Task(
    "matrix-calculus",
    "The gradient of a norm, a quadratic form, a trace or a determinant by a vector or a matrix.",
    {
        "en": r"gradient|derivative|\\nabla|\\partial",
        "de": "ableitung",
        "fr": "dérivée",
        "es": "gradiente|derivada",
        "zh": "梯度",
    },
    generate_claims,
    [
        Example(
            r"Gradient of $f(x)=\frac12\|Ax-b\|^2+\lambda\|x\|^2$",
            [r"$A^T(Ax-b)+2\lambda x$"],
            [r"$A(Ax-b)+2\lambda x$"],
        ),
        Example(
            r"Gradient of $x^\top Ax$ w.r.t. $x$",
            [r"$(A+A^\top)x$", "$2Ax$ if $A$ is symmetric"],
            ["$Ax$"],
        ),
        Example(r"$\nabla_A\operatorname{tr}(AB)$", [r"$B^\top$"], [r"$AB$"]),
    ],
)
