import pytest

from flashgen.algebra.backends.symbolic import SYMBOLIC_BACKEND, load_sympy, run_sympy
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import BudgetExceededError


@pytest.mark.parametrize("offset", range(3))
def test_the_call_limit_survives_the_closing_of_a_generator(offset):
    def abandon_generator():
        return any(True for _ in range(2))

    def run_work():
        for _ in range(offset):
            (lambda: None)()
        for _ in range(10_000):
            abandon_generator()

    with pytest.raises(BudgetExceededError):
        run_sympy(run_work, Budget(10))


@pytest.mark.parametrize("exponent", [10**20, -(10**20)])
def test_a_huge_exponent_is_refused_before_sympy_expands_it(exponent):
    with pytest.raises(BudgetExceededError):
        SYMBOLIC_BACKEND.power(load_sympy().Symbol("x"), exponent)
    assert SYMBOLIC_BACKEND.power(-1, exponent) == 1
