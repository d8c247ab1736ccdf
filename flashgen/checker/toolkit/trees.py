"""Constructors for the expression trees of goals. A vector is a list of scalar components."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_all_names, substitute
from flashgen.algebra.expression import ONE, ZERO, Expression

Vector: TypeAlias = Sequence[Expression]
PI = nodes.Symbol("π")
XYZ = ("x", "y", "z")


def make_constant(value: int | Fraction) -> Expression:
    return nodes.Constant(value)


def make_symbols(names: Sequence[str]) -> list[Expression]:
    return [nodes.Symbol(name) for name in names]


def make_sum(*terms: Expression) -> Expression:
    terms = tuple(term for term in terms if term != ZERO)
    return nodes.Sum(terms) if terms[1:] else terms[0] if terms else ZERO


def subtract_trees(left: Expression, right: Expression) -> Expression:
    return left if right == ZERO else make_sum(left, nodes.Negation(right))


def make_product(*factors: Expression) -> Expression:
    factors = tuple(factor for factor in factors if factor != ONE)
    if ZERO in factors:
        return ZERO
    return nodes.Product(factors) if factors[1:] else factors[0] if factors else ONE


def make_power(base: Expression, exponent: int) -> Expression:
    return nodes.Power(base, make_constant(exponent)) if exponent else ONE


def make_call(function: str, argument: Expression) -> Expression:
    return nodes.Call(function, (argument,))


def subtract_vectors(left: Vector, right: Vector) -> Vector:
    return [subtract_trees(*pair) for pair in zip(left, right, strict=True)]


def make_dot_product(left: Vector, right: Vector) -> Expression:
    return make_sum(*(make_product(*pair) for pair in zip(left, right, strict=True)))


def pad_vector(vector: Vector) -> Vector:
    """Return `vector` with three components."""
    return [*vector, ZERO, ZERO][:3]


def make_cross_product(left: Vector, right: Vector) -> Vector:
    a, b = pad_vector(left), pad_vector(right)
    pairs = ((1, 2), (2, 0), (0, 1))
    return [subtract_trees(make_product(a[i], b[j]), make_product(a[j], b[i])) for i, j in pairs]


def make_norm(vector: Vector) -> Expression:
    return make_call("sqrt", make_sum(*(make_power(component, 2) for component in vector)))


def normalize_vector(vector: Vector) -> Vector:
    return [nodes.Quotient(component, make_norm(vector)) for component in vector]


def make_determinant(rows: Sequence[Vector]) -> Expression:
    return make_call("det", nodes.Matrix(tuple(nodes.Tuple(tuple(row)) for row in rows)))


def make_derivative(body: Expression, *names: str) -> Expression:
    for name in names:
        body = nodes.Derivative(body, name) if name in collect_all_names(body) else ZERO
    return body


def make_gradient(body: Expression, names: Sequence[str]) -> Vector:
    return [make_derivative(body, name) for name in names]


def make_divergence(field: Vector, names: Sequence[str]) -> Expression:
    return make_sum(*map(make_derivative, field, names))


def make_curl(field: Vector) -> Vector:
    field = pad_vector(field)
    return [
        subtract_trees(make_derivative(field[j], "xyz"[i]), make_derivative(field[i], "xyz"[j]))
        for i, j in ((1, 2), (2, 0), (0, 1))
    ]


def bind_point(body: Expression, point: Mapping[str, Expression]) -> Expression:
    """Return `body` at `point`. Unlike `substitute`, this binds differentiated variables too."""
    if not nodes.contains_node(body, nodes.Derivative):
        return substitute(body, point)
    for name in sorted(point.keys() & collect_all_names(body)):
        body = nodes.Substitution(body, name, (point[name],))
    return body


def make_integral(body: Expression, name: str, low: Expression, high: Expression) -> Expression:
    if name not in collect_all_names(body):
        return make_product(body, subtract_trees(high, low))
    return nodes.Integral(body, name, (low, high))


def solve_affine(residual: Expression, name: str) -> Expression:
    """Return the root of `residual`, which must be affine in `name`."""
    at_zero, at_one = (substitute(residual, {name: value}) for value in (ZERO, ONE))
    return nodes.Quotient(at_zero, subtract_trees(at_zero, at_one))


def compute_degree(node: Expression, names: set[str]) -> float:
    """Return the total degree in `names` as written, which is infinite for a non-polynomial."""
    if names.isdisjoint(collect_all_names(node)):
        return 0
    degrees = [compute_degree(child, names) for child in nodes.get_children(node)]
    match node:
        case nodes.Symbol():
            return 1
        case nodes.Sum() | nodes.Negation() | nodes.Ambiguous():
            return max(degrees)
        case nodes.Product():
            return sum(degrees)
        case nodes.Quotient() if not degrees[1]:
            return degrees[0]
        case nodes.Power(exponent=nodes.Number(digits=digits)) if digits in [*"123456789"]:
            return degrees[0] * int(digits)
    return float("inf")


def get_components(node: Expression) -> Vector:
    """Return the entries of a vector or matrix expression by rows, or else `[node]`."""
    if isinstance(node, nodes.Tuple | nodes.Matrix):
        return [entry for operand in node.operands for entry in get_components(operand)]
    if isinstance(node, nodes.Transpose):
        return get_components(node.operand)
    linear_types = (nodes.Sum, nodes.Product, nodes.Quotient, nodes.Ambiguous)
    if not isinstance(node, (*linear_types, nodes.Negation, nodes.PlusMinus)):
        return [node]
    children = list(map(get_components, nodes.get_children(node)))
    sizes = [len(child) for child in children if len(child) > 1]
    if isinstance(node, nodes.Product) and len(children) == len(sizes) == 2:
        (matrix, vector), size = children, sizes[1]
        if sizes[0] == size**2:
            return [make_dot_product(matrix[i : i + size], vector) for i in range(0, size**2, size)]
    if len(set(sizes)) != 1 or (isinstance(node, nodes.Product) and sizes[1:]):
        return [node]
    return [
        nodes.replace_children(node, tuple(child[index % len(child)] for child in children))
        for index in range(sizes[0])
    ]


def join_components(components: Vector) -> Expression:
    return nodes.Tuple(tuple(components)) if len(components) > 1 else components[0]
