"""The second, independent computation that every refutation needs."""

from fractions import Fraction

from msgspec.structs import replace

from flashgen.algebra import linear
from flashgen.algebra.backends.base import is_exact, is_infinite
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.backends.symbolic import SYMBOLIC_BACKEND, convert_to_numeric, run_sympy
from flashgen.algebra.comparison import (
    Comparison,
    compare_sides,
    find_agreement,
)
from flashgen.algebra.evaluator import Trace
from flashgen.algebra.linear import Value


def is_confirmed(first: Comparison, has_plus_minus: bool) -> bool:
    """Recompute with twice the digits, and without the calculus methods that gave `first`."""
    evaluator = first.evaluator
    entries = [*linear.get_entries(first.left), *linear.get_entries(first.right)]
    has_jump = evaluator.trace.has_jump and not evaluator.provider
    if all(map(is_exact, entries)) and not evaluator.trace.methods and not has_jump:
        return True
    if not evaluator.budget.confirms_refutations:
        evaluator.budget.has_unconfirmed_refutation = True
        return True
    if has_jump:
        return _is_confirmed_symbolically(first)
    backend = get_precise_backend(2 * getattr(evaluator.backend, "digit_count", 0))
    excluded = frozenset(evaluator.trace.methods)
    while True:  # until a method confirms it, or none is left and evaluation raises
        independent = replace(evaluator, backend=backend, excluded_methods=excluded, trace=Trace())
        second = compare_sides(first.relation, first.context, first.interpretation, independent)
        if find_agreement(second, has_plus_minus=has_plus_minus):
            return False
        pairs = [
            *linear.pair_entries(first.left, second.left),
            *linear.pair_entries(first.right, second.right),
        ]
        if all(_are_consistent(second, *pair) for pair in pairs):
            return True
        if not independent.trace.methods:
            return False
        excluded |= independent.trace.methods


def _is_confirmed_symbolically(first: Comparison) -> bool:
    """No number of digits shows on which side of a jump an inexact argument lies."""
    evaluator = replace(first.evaluator, backend=SYMBOLIC_BACKEND)
    second = run_sympy(
        lambda: compare_sides(first.relation, first.context, first.interpretation, evaluator),
        evaluator.budget,
    )
    for old, new in (*linear.pair_entries(first.left, second.left),
                     *linear.pair_entries(first.right, second.right)):  # fmt: skip
        value = convert_to_numeric(new, first.evaluator.backend, evaluator.budget)
        if not first.evaluator.backend.are_equal(old, value):
            return False
    return True


def _are_consistent(comparison: Comparison, first: Value, second: Value) -> bool:
    if is_infinite(first) or is_infinite(second):
        return bool(first == second)
    is_close = replace(comparison, left=first, right=second).is_within(Fraction(1, 10**4))
    return is_close or comparison.measure(first, second) < 1e-9
