"""The real solutions of a system of equations, by sympy."""

from collections.abc import Sequence
from typing import Any

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.backends.symbolic import (
    SYMBOLIC_BACKEND,
    convert_to_numeric,
    load_sympy,
    run_sympy,
)
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import DEFAULT_DIGIT_COUNT, Evaluator
from flashgen.algebra.expression import Expression
from flashgen.checker.toolkit.step_limits import limit_steps

_PERIODIC_FUNCTIONS = ("sin", "cos", "tan")
MAX_SOLVER_STEP_COUNT = 80_000


def solve_system(
    residuals: Sequence[Expression],
    names: Sequence[str],
    evaluator: Evaluator,
    *,
    allows_free_unknowns: bool = False,
) -> list[dict[str, Scalar]]:
    """Return sympy's real roots, which the caller must confirm. A free unknown is set to 1."""
    sympy, budget = load_sympy(), evaluator.budget
    symbols = {name: sympy.Symbol(name, real=True) for name in names}
    lowering = Evaluator(evaluator.definitions, SYMBOLIC_BACKEND, budget, bindings=symbols)

    def solve_equations() -> list[list[Any]]:
        equations = [SYMBOLIC_BACKEND.convert(lowering.evaluate_scalar(it)) for it in residuals]
        ones = dict.fromkeys(symbols.values(), 1)
        found = sympy.solve(equations, [*ones], dict=True, simplify=False)
        if not allows_free_unknowns and any(len(it) < len(names) for it in found):
            raise EvaluationError("the equations do not determine the unknowns")
        return [[it.get(x, x).subs(ones) for x in ones] for it in found]

    backend = get_precise_backend(2 * DEFAULT_DIGIT_COUNT)
    rows = run_sympy(solve_equations, budget)
    points = ([convert_to_numeric(it, backend, budget) for it in row] for row in rows)
    return [
        {name: it.real for name, it in zip(names, point, strict=True)}
        for point in points
        if not any(abs(it.imag) > 1e-50 for it in point)
    ]


def list_isolated_roots(
    residuals: Sequence[Expression], names: Sequence[str], budget: Budget
) -> list[dict[str, Expression]]:
    """Return all real roots. Raise EvaluationError unless they are finitely many numbers."""
    if any(getattr(it, "function", "") in _PERIODIC_FUNCTIONS for it in nodes.walk(*residuals)):
        raise EvaluationError("the equations may have infinitely many solutions")
    evaluator = Evaluator(backend=get_precise_backend(DEFAULT_DIGIT_COUNT), budget=budget)
    with limit_steps(budget, MAX_SOLVER_STEP_COUNT):
        points = solve_system(residuals, names, evaluator)
    if any(abs(evaluator.bind(x).evaluate_scalar(it)) > 1e-15 for x in points for it in residuals):
        raise EvaluationError("substitution does not confirm a solution by sympy")
    return [{name: nodes.Constant(it) for name, it in point.items()} for point in points]
