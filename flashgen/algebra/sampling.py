"""Seeded values for free symbols: numbers, vectors, matrices or smooth functions."""

import random
from collections.abc import Sequence, Set
from fractions import Fraction
from functools import lru_cache, reduce

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.base import Backend, Scalar
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.functions import FUNCTIONS
from flashgen.algebra.linear import Array, Value
from flashgen.algebra.names import USUAL_INTEGERS, VECTOR_MARK

NEAR_POINT_COUNT = 30  # the points after these are far from zero
EDGE_POINT_START = 2 * NEAR_POINT_COUNT  # from here on, integers take their `edge_integers`
POSITIVE_POINT_COUNT = 3  # the first points have no negative coordinate
DEPENDENT_CHOICE = "letters are functions of the variable"
_DIMENSION = 3
_MAX_LITERAL_COUNT = 4
_NEIGHBORS = ((1, -1), (1, 0), (1, 1), (2, 0))  # a factor and an offset for each literal
_USUAL_DEPENDENTS = frozenset("uvwyfgh")
_NEAR_RANGES = ((15, 85), (115, 290), (15, 290))  # in hundredths
_FAR_RANGES = ((320, 900), (900, 6000), (10_000, 40_000))


class InferredTypes(Struct, frozen=True):
    """What notation implies about symbols. `variable` is that of the first calculus operator.

    `edge_integers` are the values at which a piecewise function of an integer may change its case.
    """

    node_types: Set[type]
    integers: Set[str]
    vectors: Set[str]
    has_matrices: bool
    is_piecewise: bool
    has_primes: bool
    has_antiderivative: bool
    variable: str
    edge_integers: Sequence[int]


def infer_types(roots: Sequence[Expression], *, has_matrices: bool = False) -> InferredTypes:
    """With `has_matrices`, capital letters are matrices even where no operation shows it."""
    parts = nodes.walk(*roots)
    names = {part.name for part in parts if isinstance(part, nodes.Symbol)}
    integers, vectors = set(USUAL_INTEGERS), set[str]()
    has_matrices = has_matrices and any(name[0].isupper() for name in names)
    is_piecewise = has_primes = has_antiderivative = False
    variable = ""
    for part in parts:
        match part:
            case nodes.Series():
                integers |= collect_names(*part.bounds)
            case nodes.Call() if part.function in FUNCTIONS:
                function = FUNCTIONS[part.function]
                is_piecewise |= function.is_piecewise
                if function.domain == "integer":
                    integers |= collect_names(part)
                elif function.domain == "array" and part.function != "abs":
                    has_matrices = True
                    vectors |= _collect_vector_names(part.operands[0])
            case nodes.Call():
                has_primes |= bool(part.derivative_order)
            case nodes.Transpose():
                has_matrices = True
                vectors |= _collect_vector_names(part.operand)
            case nodes.Power(base=nodes.Product(), exponent=nodes.Negation()):
                has_matrices |= {"A", "B"} <= collect_names(part.base)
            case nodes.Derivative() | nodes.Integral(bounds=()) | nodes.VectorDerivative():
                variable = variable or part.variable
                has_antiderivative |= isinstance(part, nodes.Integral)
            case nodes.Prime():
                has_primes = True
            case nodes.Piecewise():
                is_piecewise = True
    if has_matrices or any(VECTOR_MARK in name for name in names):
        vectors |= {name for name in names if name[0] in "uvwxyz" or name == variable != "t"}
        integers -= set() if any(isinstance(part, nodes.Series) for part in parts) else {"N"}
        has_matrices = True
    return InferredTypes(
        set(map(type, parts)), integers, vectors, has_matrices, is_piecewise, has_primes,
        has_antiderivative, variable, _list_edge_integers(parts, integers) if is_piecewise else (),
    )  # fmt: skip


def _list_edge_integers(parts: Sequence[Expression], integers: Set[str]) -> list[int]:
    """Return small integers, those around the literals, and negative ones unless they count."""
    calls = [it for it in parts if isinstance(it, nodes.Call) and it.function in FUNCTIONS]
    piecewise = [it for it in calls if FUNCTIONS[it.function].is_piecewise]
    cases = [it for it in parts if isinstance(it, nodes.Piecewise)]
    has_binder = any(isinstance(it, nodes.Binder) for it in parts)
    if has_binder or integers.isdisjoint(collect_names(*piecewise, *cases)):
        return []
    digits = {it.digits for it in parts if isinstance(it, nodes.Number)}
    literals = sorted(int(it) for it in digits if it.isdecimal() and len(it) < 10)
    multiples = {it * k + d for it in literals[-_MAX_LITERAL_COUNT:] for k, d in _NEIGHBORS}
    counts = [
        *cases,
        *(it for it in calls if FUNCTIONS[it.function].domain == "integer"),
        *(it.exponent for it in parts if isinstance(it, nodes.Power)),
        *(it.index for it in parts if isinstance(it, nodes.Symbol) and it.index),
    ]
    negatives = (-1, -2, -3, -7) if integers.isdisjoint(collect_names(*counts)) else ()
    return [*negatives, *sorted({*range(1, 17), *multiples} - {-1, 0})]


def _collect_vector_names(node: Expression) -> set[str]:
    """Return the names that must be arrays if `node` is transposed or has a norm."""
    if isinstance(node, nodes.Symbol):
        return {node.name}
    if isinstance(node, nodes.Sum | nodes.Negation):
        return set().union(*map(_collect_vector_names, nodes.get_children(node)))
    return _collect_vector_names(node.operands[-1]) if isinstance(node, nodes.Product) else set()


class Point(Struct, eq=False):
    """The seeded point number `index`. `values` holds the exact coordinates drawn so far."""

    index: int
    types: InferredTypes
    values: dict[str, Value] = {}
    functions: set[str] = set()
    _converted_values: dict[tuple[str, Backend], Value] = {}

    def get_value(self, name: str, evaluator: Evaluator) -> Value:
        if name in _USUAL_DEPENDENTS and self._is_dependent(name, evaluator):
            return self.call(name, [evaluator.look_up(evaluator.variable)], evaluator)
        if (key := (name, evaluator.backend)) not in self._converted_values:
            self._converted_values[key] = self._convert_value(*key)
        return self._converted_values[key]

    def _convert_value(self, name: str, backend: Backend) -> Value:
        if name not in self.values:
            self.values[name] = self._draw(name)
        value = self.values[name]
        # An inexact value keeps a negative base from having a real odd root at a random exponent.
        if type(value) is Array and backend is FLOAT_BACKEND:
            return value.map(FLOAT_BACKEND.convert)
        return backend.convert(value) if type(value) is Fraction else value

    def call(self, name: str, arguments: Sequence[Value], evaluator: Evaluator) -> Value:
        """Evaluate the smooth, positive function that stands for the unspecified `name`."""
        if any(type(argument) is Array for argument in arguments):
            raise EvaluationError(f"`{name}` is not defined on this card")
        self.functions.add(name)
        backend = evaluator.backend
        phase, *weights = _draw_coefficients(name, len(arguments), backend)
        mixture = linear.sum_products(backend, weights, arguments)
        wave = backend.call("sin", backend.add(mixture, phase))
        return reduce(backend.add, (2, wave, backend.divide(mixture, 10)))

    def evaluate_statistic(self, node: nodes.Statistic, evaluator: Evaluator) -> Value:
        return self.get_value(node.name, evaluator)

    def _is_dependent(self, name: str, evaluator: Evaluator) -> bool:
        types = self.types
        if name == evaluator.variable or types.has_matrices:
            return False
        if not types.has_primes and nodes.Derivative not in types.node_types:
            return False
        is_primed = nodes.Prime in types.node_types  # unlike `f'(x)`, which names its argument
        return is_primed or name in "fg" or bool(evaluator.choose(DEPENDENT_CHOICE, 2))

    def _draw(self, name: str) -> Value:
        types = self.types
        if types.has_matrices and "(" not in name:
            if name[0] == "I":
                return linear.make_identity(_DIMENSION)
            is_matrix = name[0].isupper() and name not in types.integers
            if is_matrix or VECTOR_MARK in name or name in types.vectors:
                return _draw_array(name, self.index, _DIMENSION if is_matrix else 1)
        if name in types.integers and self.index >= EDGE_POINT_START:
            values = sorted(types.edge_integers, key=lambda it: _draw_integer(name, it, 0, 10**6))
            return values[self.index % len(values)]
        if name in types.integers:
            low, high = (5, 11) if name in ("n", "N") else (2, 6)
            return _draw_integer(name, self.index, low, high)
        magnitude = _draw_magnitude(name, self.index)
        return magnitude if self._get_sign() > 0 else -magnitude

    def _get_sign(self) -> int:
        """All positive, then all negative, then mixed so that any two symbols get unlike signs."""
        if self.index >= EDGE_POINT_START:
            return 1
        if self.index < POSITIVE_POINT_COUNT + 2:
            return 1 if self.index < POSITIVE_POINT_COUNT else -1
        rank = sum(type(value) is Fraction for value in self.values.values())
        return -1 if ((rank >> self.index % 3) + self.index) % 2 else 1


@lru_cache(maxsize=50_000)
def _draw_integer(name: str, index: int, low: int, high: int) -> int:
    # Python keeps `random()` the same from version to version, but not `randint()`.
    return low + int(random.Random(f"{name} {index}").random() * (high - low + 1))


@lru_cache(maxsize=20_000)
def _draw_magnitude(name: str, index: int) -> Fraction:
    """Two decimals make a counterexample easy to try. Some points lie between 0 and 1."""
    low, high = (_NEAR_RANGES if index < NEAR_POINT_COUNT else _FAR_RANGES)[index % 3]
    hundredths = _draw_integer(name, index, low, high)
    return Fraction(hundredths + (hundredths % 50 == 0), 100)


@lru_cache(maxsize=1_000)
def _draw_coefficients(name: str, argument_count: int, backend: Backend) -> tuple[Scalar, ...]:
    """Return the phase of a sample function, and the weight of each argument."""
    weights = (_draw_magnitude(f"{name} {n}", 1) / 2 for n in range(argument_count))
    return tuple(map(backend.convert, (_draw_magnitude(name, 0), *weights)))


@lru_cache(maxsize=2_000)
def _draw_array(name: str, index: int, column_count: int) -> Array:
    keys = [[f"{name} {row} {n}" for n in range(column_count)] for row in range(_DIMENSION)]
    return linear.make_matrix(keys).map(
        lambda key: Fraction(_draw_integer(key, index, -15, 14) * 2 + 1, 10)
    )
