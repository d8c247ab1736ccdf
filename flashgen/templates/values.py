"""Evaluating a draw's expressions, and folding the results into literals."""

import math
from fractions import Fraction
from functools import lru_cache

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar, is_exact
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.environment import Definitions, collect_dependencies
from flashgen.algebra.errors import ShapeError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array, Value
from flashgen.algebra.printing import format_terminating
from flashgen.core import limits

EPSILON = FLOAT_BACKEND.epsilon
MAX_FLOAT_INTEGER = 10**15
MAX_MAGNITUDE = 10**100
ARRAY_TYPES = (nodes.Tuple, nodes.Matrix)
_FALSE_MATCH_PROBABILITY = 1e-5  # that an irrational value is within round-off of a fraction


class ConditionEvaluator(Evaluator, frozen=True):
    """In a condition such as `w ≠ 0`, 0 also denotes the zero vector or matrix."""

    def compare(self, left: Value, operator: str, right: Value) -> Value:
        if type(left) is Array and right == 0:
            right = left.map(lambda _: 0)
        elif type(right) is Array and left == 0:
            left = right.map(lambda _: 0)
        return super().compare(left, operator, right)


def walk_dependencies(node: Expression, definitions: Definitions) -> list[Expression]:
    """Return the subexpressions of `node` and of the definitions that it uses."""
    used, _ = collect_dependencies([node], definitions)
    return nodes.walk(node, *(definition.body for definition in used.values()))


def has_decimals(node: Expression, definitions: Definitions) -> bool:
    parts = walk_dependencies(node, definitions)
    return any(isinstance(part, nodes.Number) and "." in part.digits for part in parts)


def evaluate_printed_value(node: Expression, evaluator: Evaluator) -> Value:
    """A fraction computed from an array is returned as a float: only a short one prints exactly."""
    value = evaluator.evaluate(node)
    if type(value) is bool:
        raise ShapeError("it needs a number, not a condition")
    if type(value) is Array:
        return value.map(_demote_fraction)
    parts = walk_dependencies(node, evaluator.definitions) if type(value) is Fraction else ()
    return _demote_fraction(value) if any(isinstance(it, ARRAY_TYPES) for it in parts) else value


def _demote_fraction(value: Scalar) -> Scalar:
    is_in_range = type(value) is Fraction and EPSILON <= abs(value) < MAX_FLOAT_INTEGER
    return float(value) if is_in_range else value


def convert_to_fraction(value: Value) -> Fraction | None:
    """Return the simple fraction within round-off of `value`. Published notes depend on this."""
    if is_exact(value):
        return Fraction(value)
    if type(value) is not float or not abs(value) < MAX_FLOAT_INTEGER:
        return None
    if value.is_integer():
        return Fraction(int(value))
    tolerance = EPSILON * max(abs(value), 0.1)
    if abs(float(digits := f"{value:.8g}") - value) <= tolerance / 10:
        return Fraction(digits) if abs(value) > tolerance else Fraction(0)
    max_denominator = max(int(math.sqrt(_FALSE_MATCH_PROBABILITY / tolerance)), 1)
    nearest = Fraction(value).limit_denominator(max_denominator)
    return nearest if abs(nearest - value) <= tolerance else None


@lru_cache(maxsize=4096)
def make_literal(value: Fraction, is_decimal: bool) -> Expression:
    """With `is_decimal`, 2 is `2.0`, so that values computed from it print as decimals."""
    digits = format_terminating(abs(value), limits.MAX_RANGE_DIGITS) if is_decimal else None
    node = nodes.make_fraction(abs(value))
    if digits:
        node = nodes.Number(digits if "." in digits else f"{digits}.0")
    return nodes.Negation(node) if value < 0 else node


def make_array(entries: list[Expression], shape: tuple[int, ...]) -> Expression:
    if shape[1:] in ((), (1,)):
        return nodes.Tuple(tuple(entries))
    starts = range(0, len(entries), shape[1])
    return nodes.Matrix(tuple(nodes.Tuple(tuple(entries[i : i + shape[1]])) for i in starts))


def fold_constant(node: Expression, evaluator: Evaluator) -> Expression:
    """Return a literal if the value is rational. A real vector always becomes an indexable one."""
    value = evaluate_printed_value(node, evaluator)
    is_decimal = has_decimals(node, evaluator.definitions)
    if type(value) is not Array:
        exact = convert_to_fraction(value)
        if exact is None or (value and not exact):
            return node
        is_short = max(abs(exact.numerator), exact.denominator) < MAX_MAGNITUDE
        return make_literal(exact, is_decimal) if is_short else node
    size = len(value.entries)
    fractions = [it for it in map(convert_to_fraction, value.entries) if it is not None]
    if len(fractions) == size:
        return make_array([make_literal(it, is_decimal) for it in fractions], value.shape)
    if type(node) is nodes.Tuple or not value.is_vector or any(it.imag for it in value.entries):
        return node
    basis = ([nodes.make_integer(int(i == j)) for j in range(size)] for i in range(size))
    return make_array([nodes.Product((make_array(it, ()), node), "·") for it in basis], value.shape)
