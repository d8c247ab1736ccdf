"""Numerical solutions of initial value problems."""

from collections.abc import Sequence

from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.checker.toolkit.identities import compute_real
from flashgen.checker.toolkit.multivariable.differential_system import System

# A Butcher tableau: the coefficients of each stage after the first, and then the weights.
Tableau = Sequence[Sequence[float]]
RK4 = ((0.5,), (0, 0.5), (0, 0, 1), (1 / 6, 1 / 3, 1 / 3, 1 / 6))


def compute_solution(system: System, time: float, budget: Budget) -> float:
    """Return the value of the solution at `time`, on which two step sizes must agree."""
    length = time - compute_real(system.conditions[0].point, budget)
    coarse, fine = (run_runge_kutta(system, RK4, length / n, n, budget) for n in (100, 200))
    if abs(coarse - fine) > 1e-6 * max(abs(fine), 1e-3):
        raise EvaluationError("numerical integration does not converge")
    return fine + (fine - coarse) / 15


def run_runge_kutta(
    system: System, tableau: Tableau, step: float, step_count: int, budget: Budget
) -> float:
    rates = system.solve_rates()
    initial = {it.symbol: compute_real(it.value, budget) for it in system.conditions}
    state = [initial[name] for name in system.state]
    start = compute_real(system.conditions[0].point, budget)
    for index in range(step_count):
        slopes: list[list[float]] = []
        stage, time = state, start + index * step
        for row in tableau:
            bindings = {system.variable: time, **dict(zip(system.state, stage, strict=True))}
            evaluator = Evaluator(backend=FLOAT_BACKEND, budget=budget, bindings=bindings)
            slopes.append([evaluator.evaluate_scalar(it) for it in rates])
            changes = (
                sum(a * k for a, k in zip(row, it, strict=True)) for it in zip(*slopes, strict=True)
            )
            stage = [value + step * change for value, change in zip(state, changes, strict=True)]
            time = start + (index + sum(row)) * step
        state = stage
    if isinstance(state[0], complex) or not abs(state[0]) < 1e100:
        raise EvaluationError("the solution is not a finite real number")
    return state[0]
