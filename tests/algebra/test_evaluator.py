"""Relations and connectives in the evaluator."""

import pytest

from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.parser.formula import parse_expression


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"(a, 1) \ne 0", True),
        ("0 = (a, a)", True),
        (r"a = 0 \lor 1/a > 2", True),
        (r"a \ne 0 \land 1/a > 2", False),
    ],
)
def test_zero_arrays_and_guarded_operands_have_a_truth_value(source, expected):
    assert Evaluator(bindings={"a": 0}).evaluate(parse_expression(source)) is expected
