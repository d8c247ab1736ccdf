"""Exact matrix operations, compared with sympy on seeded random matrices."""

import random
from fractions import Fraction

import pytest
import sympy

from flashgen.algebra import linear
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.errors import DomainError, ShapeError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.parser.formula import parse_expression

BACKEND = get_precise_backend(30)
ENTRIES = [0, 0, 0, 1, 1, -1, 2, -3, Fraction(1, 2), Fraction(-2, 3)]


def draw_matrix(generator, row_count, column_count):
    rows = [generator.choices(ENTRIES, k=column_count) for _ in range(row_count)]
    return linear.make_matrix(rows), sympy.Matrix(rows)


def convert_to_sympy(array):
    return sympy.Matrix(array.rows)


@pytest.mark.parametrize("seed", range(30))
def test_square_matrix_operations_agree_with_sympy(seed):
    size = 2 + seed % 3
    matrix, reference = draw_matrix(random.Random(seed), size, size)
    assert linear.compute_determinant(BACKEND, matrix) == reference.det()
    assert linear.compute_trace(BACKEND, matrix) == reference.trace()
    assert convert_to_sympy(linear.compute_adjugate(BACKEND, matrix)) == reference.adjugate()
    for exponent in (0, 1, 5):
        power = linear.compute_power(BACKEND, matrix, exponent)
        assert convert_to_sympy(power) == reference**exponent
    if reference.det():
        assert convert_to_sympy(linear.compute_inverse(BACKEND, matrix)) == reference.inv()
    else:
        with pytest.raises(DomainError):
            linear.compute_inverse(BACKEND, matrix)


@pytest.mark.parametrize("seed", range(30))
def test_rectangular_matrix_operations_agree_with_sympy(seed):
    generator = random.Random(seed)
    matrix, reference = draw_matrix(generator, generator.randint(2, 4), generator.randint(2, 4))
    reduced, pivot_columns, _ = linear.reduce_rows(BACKEND, matrix)
    assert (convert_to_sympy(reduced), tuple(pivot_columns)) == reference.rref()
    assert linear.compute_nullity(BACKEND, matrix) == len(reference.nullspace())
    if reference.rank() == min(reference.shape):
        assert convert_to_sympy(linear.compute_pseudoinverse(BACKEND, matrix)) == reference.pinv()


@pytest.mark.parametrize("source", ["[[1, -2], [3, 4]]", "[1 -2; 3 4]", "[1, -2; 3, 4]"])
def test_plain_text_matrices_have_the_same_value(source):
    assert Evaluator().evaluate(parse_expression(source)).rows == ((1, -2), (3, 4))


def test_a_determinant_needs_a_square_matrix():
    with pytest.raises(ShapeError, match="2×3"):
        linear.compute_determinant(BACKEND, linear.make_matrix([[1, 2, 3], [4, 5, 6]]))
