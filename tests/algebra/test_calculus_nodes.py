"""Calculus nodes, and the steps that evaluation spends."""

import pytest

from flashgen.algebra import linear
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import Definition
from flashgen.algebra.errors import BudgetExceededError, DomainError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.parser.formula import parse_expression


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\nabla(x^2y)", [12, 4]),
        (r"\nabla\ln(xy)", [1 / 2, 1 / 3]),
        (r"\nabla\cdot(xy, yz, zx)", [10]),
        (r"\nabla\times(-y, x, z)", [0, 0, 2]),
        (r"\nabla^2(x^3+y^2)", [14]),
        (r"\int_0^x\int_0^u uv\,dv\,du", [2]),
    ],
)
def test_a_calculus_node_is_evaluated_at_the_bound_point(source, expected):
    value = Evaluator(bindings={"x": 2, "y": 3, "z": 5}).evaluate(parse_expression(source))
    assert list(map(float, linear.get_entries(value))) == pytest.approx(expected)


def test_a_series_with_a_complex_bound_is_undefined():
    with pytest.raises(DomainError):
        Evaluator().evaluate(parse_expression(r"\sum_{j=1}^{i-1} j"))


def test_multiple_precision_operations_spend_more_steps_than_float_operations():
    series = parse_expression(r"\sum_{k=1}^{100} e^{k}")
    assert Evaluator(backend=FLOAT_BACKEND, budget=Budget(1_000)).evaluate(series) > 1e43
    with pytest.raises(BudgetExceededError):
        Evaluator(budget=Budget(1_000)).evaluate(series)


def test_a_derivative_by_a_parametrized_variable_uses_the_parameter():
    sources = {"x": "t^2", "y": "t^3"}
    definitions = {name: Definition(parse_expression(it)) for name, it in sources.items()}
    evaluator = Evaluator(definitions, bindings={"t": 2})
    assert float(evaluator.evaluate(parse_expression(r"\frac{dy}{dx}"))) == pytest.approx(3)
    second = evaluator.evaluate(parse_expression(r"\frac{d^2y}{dx^2}"))
    assert float(second) == pytest.approx(3 / 8)


def test_the_error_of_one_operator_does_not_round_the_body_of_the_next():
    evaluator = Evaluator()
    evaluator.evaluate(parse_expression(r"\int_0^1 e^x\,dx"))
    limit = parse_expression(r"\lim_{x\to\infty}(\frac{x^2+1}{x-2}-(x-2))")
    assert float(evaluator.evaluate(limit)) == pytest.approx(4)
