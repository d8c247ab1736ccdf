"""Zeros, polynomials, solution sets and implications."""

import math
from fractions import Fraction
from random import Random

import pytest

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide_equality
from flashgen.algebra.decisions import Refuted, Verified
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.implication import Inclusion, compare_equations, find_common_solutions
from flashgen.algebra.parser.formula import parse_expression, parse_formula
from flashgen.algebra.polynomials import (
    divide_polynomials,
    expand_polynomial,
    expand_rational,
    find_polynomial_roots,
)
from flashgen.algebra.roots import find_zeros
from flashgen.algebra.sets import list_set_interpretations, make_set


def parse_relation(source):
    return parse_formula(source)[0].expression


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("(x-1)^3(x+2)", [-2, 1]),
        ("x^2+1", []),
        ("(x^2-1)/(x-1)", [-1]),
        (r"\sqrt{x-3}", [3]),
        (r"\ln(x-2)+9", [2 + math.exp(-9)]),
        ("e^x-x-1", [0]),
        ("e^{-x}", []),
        (r"\tanh x-1", []),
        (r"\ln x-12", [math.exp(12)]),
        ("|x-1|-2", [-1, 3]),
    ],
)
def test_zeros_are_found(source, expected):
    zeros = find_zeros(parse_expression(source), "x", Evaluator())
    assert list(map(float, zeros)) == pytest.approx(expected)


def test_a_double_zero_of_a_periodic_function_is_found():
    zeros = find_zeros(parse_expression(r"2\cos^2x+\cos x-1"), "x", Evaluator())
    multiples = [float(it) / math.pi for it in zeros if 0 <= it < math.tau]
    assert multiples == pytest.approx([1 / 3, 1, 5 / 3])


@pytest.mark.parametrize("seed", range(10))
def test_the_zeros_of_a_product_are_exact(seed):
    expected = Random(seed).choices(range(-5, 6), k=5)
    product = parse_expression("·".join(f"(x-({it}))" for it in expected))
    assert find_zeros(product, "x", Evaluator()) == sorted(set(expected))


def test_polynomials_are_divided():
    evaluator = Evaluator()
    dividend, divisor = (
        expand_polynomial(parse_expression(it), "x", evaluator) for it in ("(x+1)^3", "x^2+1")
    )
    assert divide_polynomials(dividend, divisor, evaluator.backend) == ([3, 1], [-2, 2])


@pytest.mark.parametrize(
    ("source", "expected", "other"),
    [
        (r"\sqrt{x-1}/(x-3)", r"[1,3)\cup(3,\infty)", r"[1,\infty)"),
        (r"\ln(2-x^2)", r"(-\sqrt2,\sqrt2)", r"[-\sqrt2,\sqrt2]"),
        (r"\arcsin(2x)", "[-1/2,1/2]", "[-1,1]"),
    ],
)
def test_a_domain_is_compared_at_its_boundary(source, expected, other):
    body = parse_expression(source)
    domain = nodes.SetBuilder(nodes.make_relation(body, "=", body), "x")
    decisions = [
        decide_equality(domain, parse_expression(it), Context(), Budget())
        for it in (expected, other)
    ]
    assert list(map(type, decisions)) == [Verified, Refuted]


def test_a_conjunction_may_list_the_parts_of_a_union():
    parts = [parse_relation("x<-1"), parse_relation("x>1")]
    expected = make_set(parse_relation("x^2>1"), "x")
    decisions = [
        decide_equality(expected, it, Context(), Budget())
        for it in list_set_interpretations(parts, ["∧"], "x")
    ]
    assert list(map(type, decisions)) == [Refuted, Verified]


@pytest.mark.parametrize(
    ("premise", "conclusion", "expected"),
    [
        ("2a+2b=6", "b=3-a", Inclusion.EQUAL),
        (r"\sqrt{x+2}=x", "x+2=x^2", Inclusion.SUPERSET),
        ("x^2=x", "x=1", Inclusion.SUBSET),
        ("x^2=1", "x^2=x", Inclusion.OVERLAPPING),
        ("2x=6", "x=4", Inclusion.DISJOINT),
    ],
)
def test_equations_are_compared_by_their_roots(premise, conclusion, expected):
    relations = parse_relation(premise), parse_relation(conclusion)
    assert compare_equations(*relations, Evaluator(), 1e-9).inclusion is expected


def test_dependent_equations_have_common_solutions():
    equations = list(map(parse_relation, ("x+y=5", "2x+2y=10", "x-y=1")))
    solutions = find_common_solutions(equations, sorted("xy"), Evaluator())
    assert solutions[0] == pytest.approx({"x": 3, "y": 2})
    contradiction = nodes.make_relation(nodes.Symbol("x"), "=", nodes.ZERO)
    assert find_common_solutions([*equations, contradiction], ["x", "y"], Evaluator()) == []


@pytest.mark.parametrize(
    "roots",
    [[1, 2], [1, 10**40], [-3, 0], [-2, 1, 5], [10**-12, 1, 10**12], [1, 2, 3, 4, 5, 6, 7, 8]],
)
def test_polynomial_roots_are_accurate_at_any_scale(roots):
    factors = [
        nodes.make_difference(nodes.Symbol("x"), nodes.Constant(Fraction(it))) for it in roots
    ]
    polynomial = expand_polynomial(nodes.Product(tuple(factors)), "x", Evaluator())
    found = find_polynomial_roots(polynomial, Budget())
    assert list(map(float, found)) == pytest.approx(roots, rel=1e-14, abs=0)


def test_the_derivative_of_a_rational_function_is_expanded():
    derivative = parse_expression(r"\frac{d}{dx}\frac{x}{x^2+1}")
    assert expand_rational(derivative, "x", Evaluator()) == ([1, 0, -1], [1, 0, 2, 0, 1])


def test_a_scan_accepts_a_complex_value_whose_imaginary_part_is_zero():
    zeros = find_zeros(parse_expression(r"\sqrt{x}-2+0i"), "x", Evaluator())
    assert zeros == [4]
