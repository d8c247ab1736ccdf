"""Vectors and matrices over any backend, so that exact entries give exact results."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain
from typing import Any, TypeAlias

from msgspec import Struct

from flashgen.algebra.backends.base import EXACT_TYPES, Backend, Scalar, normalize_exact
from flashgen.algebra.errors import BudgetExceededError, DomainError, ShapeError

# A Scalar, a bool or an Array.
Value: TypeAlias = Any
MAX_DIMENSION = 40
_MAX_ADJUGATE_DIMENSION = 8


class Array(Struct, frozen=True):
    """A matrix. A vector is a matrix with one column or one row."""

    rows: tuple[tuple[Scalar, ...], ...]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def is_vector(self) -> bool:
        return 1 in self.shape

    @property
    def entries(self) -> list[Scalar]:
        return [entry for row in self.rows for entry in row]

    def transpose(self) -> "Array":
        return Array(tuple(zip(*self.rows, strict=True)))

    def map(self, function: Callable[[Scalar], Scalar]) -> "Array":
        return Array(tuple([tuple(map(function, row)) for row in self.rows]))


def make_matrix(rows: Sequence[Sequence[Value]]) -> Array:
    if any(type(entry) is Array for row in rows for entry in row):
        raise ShapeError("a matrix of blocks is not supported")
    if len({len(row) for row in rows}) != 1:
        raise ShapeError("the rows of the matrix differ in length")
    if min(len(rows), len(rows[0])) > MAX_DIMENSION:
        raise BudgetExceededError(f"a matrix may have {MAX_DIMENSION} rows or columns")
    return Array(tuple(map(tuple, rows)))


def make_vector(entries: Sequence[Value]) -> Array:
    """Return a column. A list of vectors is a matrix with those rows."""
    if all(type(entry) is Array and entry.is_vector for entry in entries):
        return make_matrix([entry.entries for entry in entries])
    return make_matrix([[entry] for entry in entries])


def make_identity(size: int) -> Array:
    return make_diagonal([1] * size)


def get_entries(value: Value) -> list[Scalar]:
    return value.entries if type(value) is Array else [value]


def format_shape(value: Value) -> str:
    return "a {}×{} matrix".format(*value.shape) if type(value) is Array else "a number"


def require_scalar(value: Value) -> Scalar:
    if type(value) is Array:
        raise ShapeError(f"it needs a number, not {format_shape(value)}")
    return value


def require_array(value: Value) -> Array:
    if type(value) is not Array:
        raise ShapeError("it needs a vector or a matrix, not a number")
    return value


def require_square(value: Value) -> Array:
    if type(value) is not Array or value.shape[0] != value.shape[1]:
        raise ShapeError(f"it needs a square matrix, not {format_shape(value)}")
    return value


def pair_entries(left: Value, right: Value) -> list[tuple[Scalar, Scalar]]:
    """Pair corresponding entries. A row and a column of equal length correspond."""
    if type(left) is not Array and type(right) is not Array:
        return [(left, right)]
    if type(left) is type(right) and (
        left.shape == right.shape or (left.is_vector and left.shape == right.shape[::-1])
    ):
        return list(zip(left.entries, right.entries, strict=True))
    raise ShapeError(f"the shapes differ: {format_shape(left)} and {format_shape(right)}")


def combine(operation: Callable[[Scalar, Scalar], Scalar], left: Value, right: Value) -> Value:
    """Apply `operation` entry by entry."""
    if type(left) is not Array and type(right) is not Array:
        return operation(left, right)
    results = iter([operation(*pair) for pair in pair_entries(left, right)])
    return left.map(lambda _: next(results))


def apply_elementwise(function: Callable[[Scalar], Scalar], value: Value) -> Value:
    return value.map(function) if type(value) is Array else function(value)


def sum_products(backend: Backend, left: Sequence[Scalar], right: Sequence[Scalar]) -> Scalar:
    if not EXACT_TYPES.issuperset(map(type, chain(left, right))):
        return reduce(backend.add, map(backend.multiply, left, right))
    # `Fraction` would reduce every product and partial sum, which takes five times as long.
    numerators = [a.numerator * b.numerator for a, b in zip(left, right, strict=False)]
    denominators = [a.denominator * b.denominator for a, b in zip(left, right, strict=False)]
    multiple = math.lcm(*denominators)
    total = sum([a * (multiple // b) for a, b in zip(numerators, denominators, strict=True)])
    return normalize_exact(Fraction(total, multiple))


def multiply(backend: Backend, left: Value, right: Value, operator: str = "") -> Value:
    """Vectors are written as rows or columns freely, so one is transposed where that fits."""
    if type(left) is not Array:
        return apply_elementwise(lambda entry: backend.multiply(left, entry), right)
    if type(right) is not Array:
        return left.map(lambda entry: backend.multiply(entry, right))
    if operator == "⊙":
        return combine(backend.multiply, left, right)
    if left.is_vector and right.is_vector:
        if operator == "×":
            return _compute_cross_product(backend, left.entries, right.entries)
        if operator or left.shape[1] > 1 or right.shape[0] > 1:
            return sum_products(backend, *zip(*pair_entries(left, right), strict=True))
    if left.shape[1] != right.shape[0]:
        if left.is_vector and left.shape[0] == right.shape[0]:
            left = left.transpose()
        elif right.is_vector and right.shape[1] == left.shape[1]:
            right = right.transpose()
        else:
            raise ShapeError(f"can't multiply {format_shape(left)} by {format_shape(right)}")
    columns = right.transpose().rows
    product = make_matrix([[sum_products(backend, r, c) for c in columns] for r in left.rows])
    return product.rows[0][0] if product.shape == (1, 1) else product


def _compute_cross_product(backend: Backend, left: list[Scalar], right: list[Scalar]) -> Array:
    if len(left) != 3 or len(right) != 3:
        raise ShapeError("a cross product needs vectors with 3 entries")
    minors = (((left[i], left[j]), (right[i], right[j])) for i, j in ((1, 2), (2, 0), (0, 1)))
    return make_vector([sum_products(backend, (a, -b), (d, c)) for (a, b), (c, d) in minors])


def reduce_rows(backend: Backend, matrix: Array) -> tuple[Array, list[int], Scalar]:
    """Return the reduced row echelon form, its pivot columns, and the product of the pivots."""
    rows = [list(row) for row in matrix.rows]
    pivot_columns: list[int] = []
    pivot_product: Scalar = 1
    for column in range(matrix.shape[1]):
        top = len(pivot_columns)
        index = next((i for i in range(top, len(rows)) if rows[i][column] != 0), None)
        if index is None:
            continue
        rows[top], rows[index] = rows[index], rows[top]
        pivot = rows[top][column]
        pivot_product = backend.multiply(pivot_product, pivot if index == top else -pivot)
        rows[top] = pivot_row = [backend.divide(entry, pivot) for entry in rows[top]]
        for index, row in enumerate(rows):
            if index != top and (factor := row[column]) != 0:
                multiples = [backend.multiply(factor, entry) for entry in pivot_row]
                rows[index] = list(map(backend.subtract, row, multiples))
        pivot_columns.append(column)
    return make_matrix(rows), pivot_columns, pivot_product


def compute_determinant(backend: Backend, value: Value) -> Scalar:
    _, pivot_columns, pivot_product = reduce_rows(backend, require_square(value))
    return pivot_product if len(pivot_columns) == len(value.rows) else 0


def compute_rank(backend: Backend, value: Value) -> int:
    return len(reduce_rows(backend, require_array(value))[1])


def compute_nullity(backend: Backend, value: Value) -> int:
    return require_array(value).shape[1] - compute_rank(backend, value)


def compute_adjugate(backend: Backend, value: Value) -> Array:
    indexes = range(len(require_square(value).rows))

    def compute_cofactor(row: int, column: int) -> Scalar:
        unit_row = tuple(int(index == column) for index in indexes)
        rows = tuple(unit_row if index == row else value.rows[index] for index in indexes)
        return compute_determinant(backend, Array(rows))

    if len(indexes) > _MAX_ADJUGATE_DIMENSION:
        raise BudgetExceededError
    return make_matrix([[compute_cofactor(row, column) for row in indexes] for column in indexes])


def compute_pseudoinverse(backend: Backend, value: Value) -> Value:
    """Return the pseudoinverse of a real matrix of full rank."""
    transpose = require_array(value).transpose()
    if value.shape[0] < value.shape[1]:
        return compute_pseudoinverse(backend, transpose).transpose()
    gram = multiply(backend, transpose, value)
    return multiply(backend, compute_inverse(backend, gram), transpose)


def make_diagonal(entries: Sequence[Scalar]) -> Array:
    indexes = range(len(entries))
    return make_matrix([[entries[i] if i == j else 0 for j in indexes] for i in indexes])


def compute_trace(backend: Backend, value: Value) -> Scalar:
    return reduce(backend.add, [row[i] for i, row in enumerate(require_square(value).rows)])


def compute_inverse(backend: Backend, value: Value) -> Array:
    size = len(require_square(value).rows)
    pairs = zip(value.rows, make_identity(size).rows, strict=True)
    reduced, pivot_columns, _ = reduce_rows(backend, Array(tuple(a + b for a, b in pairs)))
    if pivot_columns != list(range(size)):
        raise DomainError("the matrix has no inverse")
    return make_matrix([row[size:] for row in reduced.rows])


def compute_power(backend: Backend, base: Value, exponent: int) -> Value:
    square = compute_inverse(backend, base) if exponent < 0 else require_square(base)
    result: Value = square if exponent else make_identity(len(square.rows))
    if abs(exponent) > 10**18:
        raise BudgetExceededError
    for bit in f"{abs(exponent):b}"[1:]:
        result = multiply(backend, result, result)
        result = multiply(backend, result, square) if bit == "1" else result
    return result.rows[0][0] if type(result) is Array and result.shape == (1, 1) else result
