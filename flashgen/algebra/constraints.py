"""Whether an equation holds on the complex solutions of another one, or is equivalent to it."""

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.backends.symbolic import SYMBOLIC_BACKEND, load_sympy, run_sympy
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.environment import collect_free_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Relation
from flashgen.algebra.sampling import Point, infer_types

_STARTING_POINTS = (0.7 + 0.4j, -2.3 + 0.9j, 6.1 - 1.7j, -9.7 - 0.3j, -83 + 3j, 97 - 2j)
_MAX_ITERATION_COUNT = 40


def holds_on_solutions(
    relation: Relation, constraint: Relation, context: Context, budget: Budget
) -> bool:
    """Solve `constraint` for one symbol from several starting points, and test `relation` there."""
    names = [collect_free_names([it], context.definitions) for it in (relation, constraint)]
    if not (shared_names := names[0] & names[1]) or nodes.contains_node(constraint, nodes.Binder):
        return False
    variable, types = min(shared_names), infer_types([relation, constraint])
    residual, target = (nodes.make_difference(*it.operands) for it in (constraint, relation))
    base = Evaluator(context.definitions, FLOAT_BACKEND, budget, context.choices)
    results = []
    for index, start in enumerate(_STARTING_POINTS):
        evaluator = replace(base, provider=Point(index, types))
        try:
            root = _find_root(residual, variable, start, evaluator)
            if root is not None:
                gap = evaluator.bind({variable: root}).evaluate_scalar(target)
                results.append(abs(gap) < 1e-6)
        except EvaluationError:
            continue
    return bool(results) and all(results)


def have_proportional_numerators(first: Relation, second: Relation, budget: Budget) -> bool:
    """Return whether two equations are the same, up to a constant factor, without fractions."""
    sympy = load_sympy()
    names = sorted(collect_free_names([first, second], {}))
    symbols = {name: sympy.Symbol(f"x{index}") for index, name in enumerate(names)}
    evaluator = Evaluator(backend=SYMBOLIC_BACKEND, budget=budget, bindings=symbols)

    def compute_numerator(equation: Relation) -> Scalar:
        residual = evaluator.evaluate_scalar(nodes.make_difference(*equation.operands))
        return sympy.numer(sympy.cancel(SYMBOLIC_BACKEND.convert(residual)))

    try:
        ratio = run_sympy(
            lambda: sympy.cancel(compute_numerator(first) / compute_numerator(second)), budget
        )
    except EvaluationError:
        return False
    return bool(ratio.is_number and ratio.is_finite and ratio != 0)


def _find_root(residual: Expression, variable: str, start: complex, evaluator: Evaluator) -> Scalar:
    """The secant method. Return None if it does not converge, or if `residual` is always zero."""
    points = [start, start + 0.1]
    values = [evaluator.bind({variable: x}).evaluate_scalar(residual) for x in points]
    for _ in range(_MAX_ITERATION_COUNT):
        if values[-1] == values[-2]:
            return None
        step = values[-1] * (points[-1] - points[-2]) / (values[-1] - values[-2])
        points.append(points[-1] - step)
        values.append(evaluator.bind({variable: points[-1]}).evaluate_scalar(residual))
        if abs(values[-1]) < 1e-11 and abs(points[-1]) < 1e4:
            return points[-1]
    return None
