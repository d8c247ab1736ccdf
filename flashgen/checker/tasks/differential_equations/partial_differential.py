"""A solution of a partial differential equation in closed form, and the type of the equation."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ONE, ZERO, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import Formula, parse_operand, read_formulas
from flashgen.checker.toolkit.identities import (
    combine_decisions,
    compute_real,
    decide_identity,
)
from flashgen.checker.toolkit.multivariable.goals import (
    find_ambiguity,
    list_answer_results,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome
from flashgen.checker.toolkit.multivariable.problem import read_problem

_DERIVATIVE = r"u(?:_([xyt]{1,2}))?"
_TYPES = {"elliptic": r"elliptic\w*", "parabolic": r"parabolic", "hyperbolic": r"hyperbolic"}


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    formulas = [it for it in read_formulas(model.question) if it.is_equation]
    conditions = [it for it in formulas if it.has_head(rf"{_DERIVATIVE}\(.+,.+\)")]
    equations = [it for it in formulas if it not in conditions]
    if len(equations) != 1 or not equations[0].is_parsed:
        return
    residual = equations[0].residual
    orders = {
        it: match[1] or ""
        for it in collect_names(residual)
        if (match := re.fullmatch(_DERIVATIVE, it))
    }
    variables = sorted({*"".join(orders.values())}, key="xyt".index)
    if len(variables) != 2:
        return
    if collect_names(residual) == orders.keys() and trees.compute_degree(residual, {*orders}) == 1:
        classify = partial(_classify_equation, residual, orders, variables)
        yield from claim_outcome(model, _TYPES, classify, "the equation", find_ambiguity(model))
    results = [
        it for it in list_answer_results(model) if not it.heads or it.has_head(r"u(?:\(.,.\))?")
    ]
    if not results or not read_problem(model).mentions("solve|solution"):
        return
    solution = results[-1].value
    is_closed = not nodes.contains_node(solution, (nodes.Binder, nodes.Unparsed))
    if is_closed and {*variables} <= collect_names(solution) <= collect_names(residual) - {
        *orders
    } | {*variables}:

        def decide_solution(budget: Budget) -> Decision:
            values = {name: trees.make_derivative(solution, *it) for name, it in orders.items()}
            left, right = (substitute(it, values) for it in equations[0].operands[-2:])
            decisions = [decide_identity(left, right, budget, wording="its sides are {} and {}")]
            for condition in conditions:
                decisions += _decide_conditions(condition, solution, variables, budget)
            return combine_decisions(decisions)

        ambiguity = find_ambiguity(model, r"steady|approx\w*|term|mode|part|transient")
        yield make_claim(
            decide_solution, results[-1], r"\text{the solution}", ambiguity, "this is no solution"
        )


def _decide_conditions(
    formula: Formula, solution: Expression, variables: Sequence[str], budget: Budget
) -> Iterator[Decision]:
    """Decide each of `u(0, t) = u_x(1, t) = 0`."""
    for head, tokens in zip(formula.heads, formula.tokens, strict=False):
        if match := re.fullmatch(rf"{_DERIVATIVE}\(.+\)", head):
            arguments = trees.get_components(parse_operand(tokens[tokens.index("(") :]))
            if len(arguments) == 2 and all(
                collect_names(it) & {*variables} <= {name}
                for name, it in zip(variables, arguments, strict=True)
            ):
                point = {
                    name: it
                    for name, it in zip(variables, arguments, strict=True)
                    if it != nodes.Symbol(name)
                }
                value = trees.bind_point(trees.make_derivative(solution, *match[1] or ""), point)
                yield decide_identity(
                    value, formula.value, budget, wording="a condition has the value {}, not {}"
                )


def _classify_equation(
    residual: Expression, orders: dict[str, str], variables: Sequence[str], budget: Budget
) -> Sequence[str]:
    zero = dict.fromkeys(orders, ZERO)
    offset = compute_real(substitute(residual, zero), budget)
    first, second = variables
    a, b, c = (
        sum(
            compute_real(substitute(residual, {**zero, name: ONE}), budget) - offset
            for name, it in orders.items()
            if sorted(it) == sorted(pair)
        )
        for pair in (first * 2, first + second, second * 2)
    )
    discriminant = round(b * b - 4 * a * c, 12)
    return [[*_TYPES][(discriminant >= 0) + (discriminant > 0)]] if a or b or c else []


TASK = Task(
    "partial-differential-equation",
    "A solution in closed form of an equation such as u_t = u_xx, or the type of the equation.",
    {"en": r"u_\{?[xyt]+"},
    generate_claims,
    [
        Example(
            r"Solve $u_t=u_{xx}$, $u(0,t)=u(\pi,t)=0$, $u(x,0)=\sin3x$.",
            [r"$u=e^{-9t}\sin3x$"],
            [r"$u=e^{-3t}\sin3x$", r"$u=e^{-t}\sin x$"],
        ),
        Example("Classify $u_{xx}+u_{xy}+u_{yy}=0$.", ["Elliptic"], ["Hyperbolic"]),
    ],
)
