"""The evaluation of calculus and vector-calculus nodes, by the methods of `calculus`."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.base import Backend, Scalar, is_infinite
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.budget import Budget
from flashgen.algebra.calculus import FLOAT_METHODS, METHODS, SYMBOLIC_METHODS, Method, Problem
from flashgen.algebra.environment import (
    Definition,
    Definitions,
    collect_dependencies,
    collect_free_names,
    collect_names,
)
from flashgen.algebra.errors import (
    BudgetExceededError,
    ConvergenceError,
    DomainError,
    EvaluationError,
    ParseError,
    UnboundSymbolError,
)
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array, Value
from flashgen.algebra.names import USUAL_INTEGERS

EvaluatorType = TypeVar("EvaluatorType", bound="CalculusEvaluator")


class Trace(Struct):
    """What an evaluation has met. `ambiguities` maps each key to its number of meanings.

    `has_jump` is set if a step function got an inexact argument within round-off of a jump.
    """

    ambiguities: dict[str, int] = {}
    methods: set[tuple[str, Method]] = set()
    relative_error: float = 0.0
    has_jump: bool = False


class CalculusEvaluator(Protocol):
    """The part of `Evaluator` that this module uses."""

    @property
    def definitions(self) -> Definitions: ...
    @property
    def backend(self) -> Backend: ...
    @property
    def budget(self) -> Budget: ...
    @property
    def bindings(self) -> Mapping[str, Value]: ...
    @property
    def excluded_methods(self) -> frozenset[tuple[str, Method]]: ...
    @property
    def trace(self) -> Trace: ...
    def bind(self: EvaluatorType, bindings: Mapping[str, Value]) -> EvaluatorType: ...
    def with_backend(self: EvaluatorType, backend: Backend) -> EvaluatorType: ...
    def evaluate(self, node: Expression) -> Value: ...
    def evaluate_scalar(self, node: Expression) -> Scalar: ...
    def look_up(self, name: str) -> Value: ...
    def expand(self, name: str, definition: Definition, arguments: Sequence[Value]) -> Value: ...


def evaluate_at(
    evaluator: CalculusEvaluator, body: Expression, variable: str, value: Value
) -> Value:
    return evaluator.bind({variable: value}).evaluate(body)


def _apply_methods(
    evaluator: CalculusEvaluator, operation: str, problem: Problem, *, is_iterated: bool = False
) -> Value:
    """Return the result of the first method that applies."""
    failure = EvaluationError("no second method confirms its value")
    first, *others = METHODS[operation]
    # Two quadrature rules can miss the same feature, so sympy is the first choice to confirm one.
    is_standalone = bool(problem.terms) and not evaluator.bindings
    is_confirming = is_standalone and (operation, first) in evaluator.excluded_methods
    # The cost of a second quadrature rule is exponential in the nesting depth.
    if is_iterated or is_confirming:
        others.sort(key=lambda method: method not in SYMBOLIC_METHODS)
    shortcuts = FLOAT_METHODS.get(operation, ()) if evaluator.backend is FLOAT_BACKEND else ()
    for method in (*shortcuts, first, *others):
        if evaluator.backend.is_symbolic:
            if method not in SYMBOLIC_METHODS:
                continue
        elif (operation, method) in evaluator.excluded_methods:
            continue
        try:
            value, error = method(problem)
        except (DomainError, ParseError, UnboundSymbolError):
            raise
        except EvaluationError as method_failure:
            # The first method for derivatives takes any shape, so the error is in the body.
            is_body_error = not isinstance(method_failure, BudgetExceededError | ConvergenceError)
            if is_body_error and operation == "derivative" and method is first:
                raise
            evaluator.budget.spend(1)
            failure = method_failure
        else:
            if not evaluator.backend.is_symbolic:
                evaluator.trace.methods.add((operation, method))
            evaluator.trace.relative_error = max(evaluator.trace.relative_error, error)
            return value
    raise failure


def evaluate_binder(
    evaluator: CalculusEvaluator, operation: str, node: nodes.Binder, operator: str = ""
) -> Value:
    def evaluate_part(part: Expression, point: Scalar, backend: Backend) -> Value:
        # The error of an earlier operator must not round the sums in this one's body to 0.
        trace = evaluator.trace
        outer_error, trace.relative_error = trace.relative_error, 0.0
        try:
            return evaluate_at(evaluator.with_backend(backend), part, node.variable, point)
        finally:
            trace.relative_error = max(trace.relative_error, outer_error)

    bounds = tuple(map(evaluator.evaluate_scalar, node.bounds))
    is_integral = operation == "integral"
    if is_integral and any(map(is_infinite, bounds)):
        if any(getattr(bound, "imag", 0) for bound in bounds):
            raise EvaluationError("an improper integral needs real bounds")
        operation = "improper integral"
    is_iterated = operation == "integral" and nodes.contains_node(node.body, nodes.Integral)
    # An inner integral is computed at each node of the outer one, too often to search for peaks.
    is_outermost = is_integral and evaluator.backend is not FLOAT_BACKEND
    problem = Problem(
        partial(evaluate_part, node.body),
        bounds,
        evaluator.backend,
        evaluator.budget,
        operator,
        [partial(evaluate_part, it) for it in _list_terms(node)] if is_outermost else (),
        operation == "limit" and node.variable in USUAL_INTEGERS and bounds == (math.inf,),
    )
    return _apply_methods(evaluator, operation, problem, is_iterated=is_iterated)


def _list_terms(node: nodes.Binder) -> list[Expression]:
    """Return the integrand, and each exponential term whose peak another term could hide."""
    parts = nodes.walk(node.body)
    if any(isinstance(it, nodes.Binder | nodes.Piecewise) for it in parts):
        return []
    terms = (term for it in parts if isinstance(it, nodes.Sum) for term in it.operands)
    exponentials = (it for it in terms if any(map(_is_exponential, nodes.walk(it))))
    return [node.body, *(it for it in exponentials if node.variable in collect_names(it))]


def _is_exponential(node: Expression) -> bool:
    if isinstance(node, nodes.Power):
        return bool(collect_names(node.exponent))
    return isinstance(node, nodes.Call) and node.function == "exp"


def differentiate(
    evaluator: EvaluatorType, function: Callable[[EvaluatorType, Value], Value], point: Value
) -> Value:
    """Differentiate at `point`. By a vector or a matrix, the result has its shape."""
    if type(point) is not Array:
        problem = Problem(
            lambda x, backend: function(evaluator.with_backend(backend), x),
            (point,),
            evaluator.backend,
            evaluator.budget,
        )
        return _apply_methods(evaluator, "derivative", problem)

    def differentiate_entry(index: int, entries: list[Scalar] = point.entries) -> Value:
        def evaluate_with_entry(inner: EvaluatorType, x: Scalar) -> Value:
            changed = iter([*entries[:index], x, *entries[index + 1 :]])
            return function(inner, point.map(lambda _: next(changed)))

        return linear.require_scalar(differentiate(evaluator, evaluate_with_entry, entries[index]))

    indexes = iter(range(len(point.entries)))
    return point.map(lambda _: differentiate_entry(next(indexes)))


def differentiate_by(evaluator: CalculusEvaluator, body: Expression, variable: str) -> Value:
    if parameter := _find_parameter(evaluator, body, variable):
        rates = (nodes.Derivative(it, parameter) for it in (body, nodes.Symbol(variable)))
        return evaluator.evaluate(nodes.Quotient(*rates))
    point = evaluator.look_up(variable)
    anchored = evaluator.bind({f"∫{variable}": evaluator.bindings.get(f"∫{variable}", point)})
    return differentiate(anchored, lambda inner, x: evaluate_at(inner, body, variable, x), point)


def _find_parameter(evaluator: CalculusEvaluator, body: Expression, variable: str) -> str:
    """Return `t` if `variable` and `body` are given by that parameter alone, or else ""."""
    definitions = evaluator.definitions
    if variable in evaluator.bindings or variable not in definitions:
        return ""
    parameters = collect_free_names([nodes.Symbol(variable)], definitions)
    used, free_names = collect_dependencies([body], definitions)
    is_parametric = len(parameters) == 1 and variable not in used and parameters <= free_names
    return min(parameters) if is_parametric else ""


def _get_coordinates(evaluator: CalculusEvaluator, body: Expression) -> list[str]:
    functions = {name: it for name, it in evaluator.definitions.items() if collect_names(it.body)}
    names = collect_free_names([body], functions)
    if isinstance(body, nodes.Symbol) and body.name in evaluator.definitions:
        names |= set(evaluator.definitions[body.name].parameters)
    return sorted(names & {"x", "y", "z"} or names)


def evaluate_differential(evaluator: CalculusEvaluator, body: Expression) -> Value:
    """The total differential, in which `dx` of a free `x` is an independent symbol."""
    if isinstance(body, nodes.Symbol) and body.name not in evaluator.definitions:
        return evaluator.look_up(f"d{body.name}")
    terms = [
        nodes.Product((nodes.Derivative(body, name), nodes.Symbol(f"d{name}")))
        for name in sorted(collect_free_names([body], evaluator.definitions))
    ]
    return evaluator.evaluate(nodes.Sum((nodes.ZERO, *terms)))


def evaluate_vector_derivative(evaluator: CalculusEvaluator, node: nodes.VectorDerivative) -> Value:
    body, operator = node.body, node.operator
    if node.variable and operator == "gradient":
        return differentiate_by(evaluator, body, node.variable)
    if isinstance(body, nodes.Call) and body.function in evaluator.definitions:  # as in ∇f(1, 2)
        function = evaluator.definitions[body.function]
        at_point = Definition(replace(node, body=function.body), function.parameters)
        return evaluator.expand(
            body.function, at_point, list(map(evaluator.evaluate, body.operands))
        )
    names = _get_coordinates(evaluator, body)
    is_bare = isinstance(body, nodes.Symbol | nodes.Call) and set(names) == collect_names(body)
    is_cartesian = len(names) > 1 and set(names) <= set("xyz")
    if not names or (is_bare and not is_cartesian):
        raise EvaluationError("can't tell which variables `∇` differentiates by")
    if operator == "laplacian":
        terms = (nodes.Derivative(nodes.Derivative(body, name), name) for name in names)
        return evaluator.evaluate(nodes.Sum(tuple(terms)))
    if operator == "gradient":
        partials = [differentiate_by(evaluator, body, name) for name in names]
        return partials[0] if len(partials) == 1 else linear.make_vector(partials)
    size = len(linear.require_array(evaluator.evaluate(body)).entries)
    if size > 3 or not set(names) <= set("xyz"[:size]):
        raise EvaluationError("a vector field needs the coordinates x, y and z")
    rows = [differentiate_by(evaluator, body, name).entries for name in "xyz"[:size]]
    if operator == "divergence":
        return linear.compute_trace(evaluator.backend, linear.make_matrix(rows))
    pairs = ((1, 2), (2, 0), (0, 1))[0 if size == 3 else 2 :]
    curl = [evaluator.backend.subtract(rows[i][j], rows[j][i]) for i, j in pairs if size > 1]
    return (
        linear.make_vector(curl)
        if size == 3
        else linear.sum_products(evaluator.backend, [1], curl or [0])
    )


def evaluate_integral(evaluator: CalculusEvaluator, node: nodes.Integral) -> Value:
    if node.bounds:
        return evaluate_binder(evaluator, "integral", node)
    # An antiderivative is only compared by its slope, so its tangent at that point will do.
    point = linear.require_scalar(evaluator.look_up(node.variable))
    anchor = evaluator.bindings.get(f"∫{node.variable}")
    if anchor is None:
        raise EvaluationError("an indefinite integral has no single value")
    slope = evaluate_at(evaluator, node.body, node.variable, anchor)
    return linear.multiply(evaluator.backend, evaluator.backend.subtract(point, anchor), slope)
