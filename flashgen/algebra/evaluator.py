"""The one evaluator, for every backend."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Protocol

from msgspec import Struct, field
from msgspec.structs import replace

from flashgen.algebra import calculus_nodes, linear
from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Backend, Scalar, is_exact, is_infinite, normalize_exact
from flashgen.algebra.backends.numeric import PreciseBackend, get_precise_backend
from flashgen.algebra.backends.symbolic import load_sympy
from flashgen.algebra.budget import Budget
from flashgen.algebra.calculus import Method
from flashgen.algebra.calculus_nodes import Trace as Trace
from flashgen.algebra.environment import (
    Definition,
    Definitions,
    collect_names,
)
from flashgen.algebra.errors import (
    BudgetExceededError,
    DomainError,
    EvaluationError,
    ParseError,
    ShapeError,
    UnboundSymbolError,
)
from flashgen.algebra.expression import Expression
from flashgen.algebra.functions import FUNCTIONS, OVERLOADS
from flashgen.algebra.linear import Array, Value
from flashgen.algebra.names import BAR_MARK, VECTOR_MARK, get_stem
from flashgen.algebra.precision import has_decimals
from flashgen.algebra.units import get_multiplier

DEFAULT_DIGIT_COUNT = 120
ANGLE_CHOICE = "angles are in degrees"
_MAX_DEFINITION_DEPTH = 12
_MAX_DIGIT_COUNT = 1_000
_NATIVE_TYPES = frozenset((int, float, Fraction))
_MAX_FINITE_TERM_COUNT = 20_000
_FORECAST_TERM_COUNT = 50
_INEXACT_STEP_COUNT = 30
_COMPLEX_STEP_COUNT = 100
_COMPLEMENT = re.compile(rf"P\((?:(\w)(?:\^[cC]|'|{BAR_MARK})|¬(\w))\)")
_ORDERINGS = {"<": (-1,), "≤": (-1, 0), ">": (1,), "≥": (0, 1)}
_SYMPY_OPERATORS = {"=": "==", "≈": "==", "≡": "==", "≠": "!=", "≤": "<=", "≥": ">="}
_SYMPY_CONNECTIVES = {
    "¬": "Not", "∧": "And", "∨": "Or", "⊕": "Xor", "⇒": "Implies", "⇔": "Equivalent",
}  # fmt: skip
_CONNECTIVES: dict[str, Callable[[list[bool]], bool]] = {
    "¬": lambda values: not values[0],
    "∧": all,
    "∨": any,
    "⊕": lambda values: sum(values) % 2 == 1,
    "⇒": lambda values: not all(values[:-1]) or values[-1],
    "⇔": lambda values: len(set(values)) == 1,
}


class Provider(Protocol):
    """Supplies the symbols and functions that have no definition."""

    def get_value(self, name: str, evaluator: "Evaluator") -> Value: ...
    def call(self, name: str, arguments: Sequence[Value], evaluator: "Evaluator") -> Value: ...
    def evaluate_statistic(self, node: nodes.Statistic, evaluator: "Evaluator") -> Value: ...


@lru_cache(maxsize=4096)
def parse_digits(digits: str) -> int | Fraction:
    if len(digits) > _MAX_DIGIT_COUNT:
        raise BudgetExceededError
    return normalize_exact(Fraction(digits))


class Evaluator(Struct, frozen=True):
    """`choices` selects a meaning for each ambiguity; the default is the first.

    With `is_real`, a complex result of a real operation is outside the domain. `variable` is what
    a prime differentiates by. `excluded_methods` are skipped, to get an independent result.
    """

    definitions: Definitions = {}
    backend: Backend = field(default_factory=lambda: get_precise_backend(DEFAULT_DIGIT_COUNT))
    budget: Budget = field(default_factory=Budget)
    choices: Mapping[str, int] = {}
    provider: Provider | None = None
    bindings: Mapping[str, Value] = {}
    is_real: bool = False
    variable: str = "x"
    excluded_methods: frozenset[tuple[str, Method]] = frozenset()
    trace: Trace = field(default_factory=Trace)
    depth: int = 0

    def bind(self, bindings: Mapping[str, Value]) -> "Evaluator":
        return replace(self, bindings={**self.bindings, **bindings})

    def with_backend(self, backend: Backend) -> "Evaluator":
        return self if backend is self.backend else replace(self, backend=backend)

    def choose(self, key: str, meaning_count: int) -> int:
        self.trace.ambiguities[key] = meaning_count
        return self.choices.get(key, 0)

    def evaluate(self, node: Expression) -> Value:
        """Return the value of `node`, or raise EvaluationError."""
        try:
            value = self._evaluate(node)
        except OverflowError as error:
            raise BudgetExceededError from error
        except ZeroDivisionError as error:
            raise DomainError("it divides by zero") from error
        if any(it != it for it in value.entries) if type(value) is Array else value != value:
            raise DomainError("it is an indeterminate form")
        return value

    def evaluate_scalar(self, node: Expression) -> Scalar:
        return linear.require_scalar(self.evaluate(node))

    def _evaluate(self, node: Expression) -> Value:
        """Arithmetic is dispatched by identity of type, several times faster than by `match`."""
        budget = self.budget
        budget.remaining_steps -= 1
        if budget.remaining_steps < 0:
            budget.spend(0)
        if type(node) is nodes.Symbol:
            if node.index:
                return self._look_up_indexed(node)
            name = node.name
            return self.bindings[name] if name in self.bindings else self.look_up(name)
        if type(node) is nodes.Number:
            return parse_digits(node.digits)
        if type(node) is nodes.Constant:
            return node.value
        if type(node) is nodes.Product:
            product = self._evaluate(node.operands[0])
            for factor in node.operands[1:]:
                product = self._multiply(product, self._evaluate(factor), node.operator)
            return product
        if type(node) is nodes.Sum:
            total = self._evaluate(node.operands[0])
            for term in node.operands[1:]:
                total = self._add(total, self._evaluate(term))
            return total
        if type(node) is nodes.Power:
            return self._evaluate_power(node)
        if type(node) is nodes.Negation:
            value = self._evaluate(node.operand)
            return -value if type(value) in _NATIVE_TYPES else self._multiply(-1, value)
        if type(node) is nodes.Quotient:
            return self._divide(self._evaluate(node.numerator), self._evaluate(node.denominator))
        if type(node) is nodes.Call:
            arguments = list(map(self._evaluate, node.operands))
            if node.function == "remainder" and self._is_modular_fraction(node, arguments):
                return self.compute_residue(*arguments)
            return self.call(node.function, arguments, node.derivative_order)
        return self._evaluate_notation(node)

    def _evaluate_notation(self, node: Expression) -> Value:
        """Evaluate the nodes that `_evaluate` leaves."""
        backend = self.backend
        match node:
            case nodes.Ambiguous():
                return self._evaluate(node.operands[self.choose(node.key, len(node.operands))])
            case nodes.PlusMinus():
                sign = -node.sign if self.choices.get("±") else node.sign
                return linear.multiply(backend, sign, self._evaluate(node.operand))
            case nodes.Percent():
                return linear.multiply(backend, Fraction(1, 100), self._evaluate(node.operand))
            case nodes.Degrees():
                scale = 1 if self.choose(ANGLE_CHOICE, 2) else self._get_degree()
                return linear.multiply(backend, scale, self._evaluate(node.operand))
            case nodes.Quantity():
                multiplier = get_multiplier(node.unit)
                return linear.multiply(backend, multiplier, self._evaluate(node.operand))
            case nodes.Transpose():
                array = linear.require_array(self._evaluate(node.operand))
                is_column = isinstance(node.operand, nodes.Tuple) and array.is_vector  # (1, 2)ᵀ
                return array if is_column else array.transpose()
            case nodes.Tuple():
                entries = list(map(self._evaluate, node.operands))
                if node.bracket == "⟨" and len(entries) == 2 and type(entries[0]) is Array:
                    return linear.multiply(backend, entries[0], entries[1], "·")
                return linear.make_vector(entries)
            case nodes.Matrix():
                rows = map(nodes.get_children, node.operands)
                return linear.make_matrix([list(map(self._evaluate, row)) for row in rows])
            case nodes.Statistic():
                return self._evaluate_statistic(node)
            case nodes.Relation():
                return self._evaluate_relation(node)
            case nodes.Logic():
                return self._evaluate_logic(node)
            case nodes.Piecewise():
                return self._evaluate_piecewise(node)
            case nodes.Derivative():
                return calculus_nodes.differentiate_by(self, node.body, node.variable)
            case nodes.Prime():
                return calculus_nodes.differentiate_by(self, node.operand, self.variable)
            case nodes.Differential():
                return calculus_nodes.evaluate_differential(self, node.operand)
            case nodes.VectorDerivative():
                return calculus_nodes.evaluate_vector_derivative(self, node)
            case nodes.Integral():
                return calculus_nodes.evaluate_integral(self, node)
            case nodes.Series():
                return self._evaluate_series(node)
            case nodes.Limit():
                return calculus_nodes.evaluate_binder(self, "limit", node, node.side)
            case nodes.Substitution():
                bounds = map(self._evaluate, node.bounds)
                values = [
                    calculus_nodes.evaluate_at(self, node.body, node.variable, bound)
                    for bound in bounds
                ]
                return reduce(lambda low, high: linear.combine(backend.subtract, high, low), values)
            case nodes.Interval() | nodes.FiniteSet() | nodes.SetOperation() | nodes.SetBuilder():
                raise ShapeError("it needs a number, not a set")
            case nodes.Unparsed():
                raise ParseError(node.message)
        raise TypeError(f"no evaluation rule for {type(node).__name__}")

    def _is_modular_fraction(self, node: nodes.Call, arguments: Sequence[Value]) -> bool:
        """`7^{-1} mod 11` may mean the modular inverse, but `0.25 mod 3` does not."""
        if list(map(type, arguments)) != [Fraction, int]:
            return False
        value, modulus = map(linear.require_scalar, arguments)
        is_invertible = modulus > 2 and math.gcd(value.denominator, modulus) == 1
        return is_invertible and not has_decimals(node) and not self.choose("modular inverse", 2)

    def _multiply(self, left: Value, right: Value, operator: str = "") -> Value:
        if type(left) is Array or type(right) is Array:
            return linear.multiply(self.backend, left, right, operator)
        return self.backend.multiply(left, right)

    def _divide(self, numerator: Value, denominator: Value) -> Value:
        if type(numerator) is not Array and type(denominator) is not Array:
            return self.backend.divide(numerator, denominator)
        linear.require_scalar(denominator)
        return numerator.map(lambda entry: self.backend.divide(entry, denominator))

    def _add(self, left: Value, right: Value) -> Value:
        if type(left) is Array or type(right) is Array:
            return linear.combine(self.backend.add, left, right)
        total = self.backend.add(left, right)
        error = self.trace.relative_error
        if error and not self.backend.is_symbolic:
            is_round_off = abs(self.backend.convert(total)) < error * abs(
                self.backend.convert(right)
            )
            return self.backend.convert(0) if is_round_off else total
        return total

    def _get_degree(self) -> Scalar:
        return self.backend.get_constant("π") / 180

    def _check_result(self, result: Value, arguments: Sequence[Value]) -> Value:
        """Charge for a multiple-precision `result`, and apply `is_real` to it."""
        if type(result) in _NATIVE_TYPES or type(result) is Array:
            return result
        backend = self.backend
        is_complex = not backend.is_real(result)
        if type(backend) is PreciseBackend:
            self.budget.spend(_COMPLEX_STEP_COUNT if is_complex else _INEXACT_STEP_COUNT)
        if is_complex and self.is_real:
            scalars = [entry for argument in arguments for entry in linear.get_entries(argument)]
            if all(map(backend.is_real, scalars)):
                raise DomainError("it is not real there")
        return result

    def _evaluate_power(self, node: nodes.Power) -> Value:
        exponent = linear.require_scalar(self._evaluate(node.exponent))
        if type(node.base) is nodes.Symbol and node.base.name == "e" and not self._is_bound("e"):
            return self._check_result(self.backend.call("exp", exponent), (exponent,))
        base = self._evaluate(node.base)
        if type(base) is Array:
            self.budget.spend(len(base.entries) * len(base.rows))
            return linear.compute_power(self.backend, base, self.backend.require_integer(exponent))
        return self._check_result(self.backend.power(base, exponent), (base, exponent))

    def _is_bound(self, name: str) -> bool:
        return name in self.bindings or name in self.definitions

    def look_up(self, name: str) -> Value:
        if name in self.bindings:
            return self.bindings[name]
        if definition := self.definitions.get(name):
            return self.expand(name, definition, list(map(self.look_up, definition.parameters)))
        if name in ("π", "e", "i"):
            return self.backend.get_constant(name)
        if name == "∞":
            return math.inf
        if name[1:] == BAR_MARK and name[0] in self.definitions:
            value = self.look_up(name[0])
            if type(value) is not Array and not self.backend.is_real(value):
                return value.conjugate()
        if name == "I" and (size := self._find_matrix_size()):
            return linear.make_identity(size)
        if self.provider is None:
            raise UnboundSymbolError(name)
        return self.provider.get_value(name, self)

    def _find_matrix_size(self) -> int:
        """Return the size of the defined square matrices, or 0 unless they have just one."""
        matrices = [it.body for it in self.definitions.values() if type(it.body) is nodes.Matrix]
        shapes = {(len(it.operands), len(nodes.get_children(it.operands[0]))) for it in matrices}
        sizes = [rows for rows, columns in shapes if rows == columns]
        return sizes[0] if len(sizes) == 1 else 0

    def _look_up_indexed(self, node: nodes.Symbol) -> Value:
        """Under a sum, `x_i` is `x_1`, `x_2`, …: entries of a vector or terms of a sequence."""
        assert node.index
        name, stem = node.name, get_stem(node.name)
        is_running = (
            node.index.name in self.bindings
            if type(node.index) is nodes.Symbol
            else any(map(self.bindings.__contains__, _collect_index_names(node.index)))
        )
        if name in self.bindings or "^" in name:
            return self.look_up(name)
        if not (is_running or isinstance(node.index, nodes.Number)):
            return self.look_up(name)
        index = self.backend.require_integer(linear.require_scalar(self._evaluate(node.index)))
        name = f"{stem}_{index}" if is_running else name
        if self._is_bound(name):
            return self.look_up(name)
        general = self.definitions.get(f"{stem}_n")
        if general and collect_names(general.body) == {"n"}:
            return calculus_nodes.evaluate_at(self, general.body, "n", index)
        for vector_name in (stem + VECTOR_MARK, stem):
            definition = self.definitions.get(vector_name)
            is_literal = definition and isinstance(definition.body, nodes.Tuple | nodes.Matrix)
            vector = self.look_up(vector_name) if is_literal else self.bindings.get(vector_name)
            if type(vector) is Array and vector.is_vector and 1 <= index <= len(vector.entries):
                return vector.entries[index - 1]
        return self.look_up(name)

    def _evaluate_statistic(self, node: nodes.Statistic) -> Value:
        if self._is_bound(node.name):
            return self.look_up(node.name)
        event = _COMPLEMENT.fullmatch(node.name)
        if event and (complement := f"P({event[1] or event[2]})") in self.definitions:
            return self.backend.subtract(1, linear.require_scalar(self.look_up(complement)))
        if self.provider is None:
            raise UnboundSymbolError(node.name)
        return self.provider.evaluate_statistic(node, self)

    def expand(self, name: str, definition: Definition, arguments: Sequence[Value]) -> Value:
        parameters = definition.parameters
        if len(arguments) == 1 < len(parameters):
            arguments = linear.get_entries(arguments[0])
        if len(arguments) != len(parameters):
            raise ShapeError(f"`{name}` takes {len(parameters)} arguments, not {len(arguments)}")
        if self.depth > _MAX_DEFINITION_DEPTH:
            raise BudgetExceededError(f"`{name}` is defined in terms of itself")
        bindings = {**self.bindings, **dict(zip(parameters, arguments, strict=True))}
        try:
            return replace(self, bindings=bindings, depth=self.depth + 1)._evaluate(definition.body)
        except RecursionError as error:  # the parser limits the depth of one expression only
            raise BudgetExceededError("its definitions are nested too deeply") from error

    def call(self, name: str, arguments: Sequence[Value], derivative_order: int = 0) -> Value:
        """Apply the card's own function `name`, else a built-in one, else an unspecified one."""
        if derivative_order:
            if len(arguments) != 1:
                raise ShapeError(f"`{name}'` needs one argument")
            return calculus_nodes.differentiate(
                self, lambda inner, x: inner.call(name, [x], derivative_order - 1), arguments[0]
            )
        definition = self.definitions.get(name)
        if definition and definition.parameters:
            return self.expand(name, definition, arguments)
        if name in OVERLOADS and not definition:
            meanings = OVERLOADS[name]
            return self._call_built_in(meanings[self.choose(name, len(meanings))], arguments)
        if name in FUNCTIONS:
            return self._call_built_in(name, arguments)
        if definition:
            variables = tuple(sorted(collect_names(definition.body)))
            is_function = len(variables) == len(arguments)
            if is_function and not self.choose(f"{name}(…) is a product", 2):
                return self.expand(name, Definition(definition.body, variables), arguments)
            if len(arguments) == 1:
                return linear.multiply(self.backend, self.look_up(name), arguments[0])
        if self.provider is None:
            raise UnboundSymbolError(name)
        return self.provider.call(name, arguments, self)

    def _call_built_in(self, name: str, arguments: Sequence[Value]) -> Value:
        function, backend = FUNCTIONS[name], self.backend
        self.budget.spend(3)
        has_array = Array in map(type, arguments)
        if has_array:
            self.budget.spend(sum(len(linear.get_entries(x)) ** 2 // 4 for x in arguments))
        if function.domain == "list":
            arguments = linear.get_entries(arguments[0]) if len(arguments) == 1 else arguments
            if len(arguments) == 1:
                raise ShapeError(f"can't tell what `{name}` ranges over")
        elif len(arguments) not in function.arities:
            raise ShapeError(f"`{name}` does not take {len(arguments)} arguments")
        if has_array and function.domain != "array":
            if len(arguments) == 1 and type(arguments[0]) is Array and arguments[0].is_vector:
                return arguments[0].map(lambda entry: self._call_built_in(name, [entry]))
            arguments = list(map(linear.require_scalar, arguments))
        if backend.is_symbolic and function.symbolic_name and not all(map(is_exact, arguments)):
            symbolic_function = getattr(load_sympy(), function.symbolic_name)
            return backend.normalize(symbolic_function(*map(backend.convert, arguments)))
        if function.is_step and type(backend) is PreciseBackend and not is_exact(arguments[0]):
            self.trace.has_jump |= backend.find_integer(arguments[0]) is not None
        is_in_degrees = function.angle and self.choose(ANGLE_CHOICE, 2)
        if is_in_degrees and function.angle == "argument":
            arguments = [backend.multiply(arguments[0], self._get_degree())]
        result = self._check_result(function.compute(backend, *arguments), arguments)
        if is_in_degrees and function.angle == "result":
            return backend.divide(result, self._get_degree())
        return result

    def _evaluate_relation(self, node: nodes.Relation) -> Value:
        results = []
        for left, operator, right in zip(
            node.operands, node.operators, node.operands[1:], strict=False
        ):
            if operator in ("∈", "∉"):
                results.append(self.is_member(self._evaluate(left), right) == (operator == "∈"))
            elif node.modulus:
                difference = self.evaluate_scalar(nodes.make_difference(left, right))
                residue = self.compute_residue(difference, self.evaluate_scalar(node.modulus))
                results.append((residue == 0) != (operator == "≠"))
            else:
                results.append(self.compare(self._evaluate(left), operator, self._evaluate(right)))
        return self._connect("∧", results)

    def compute_residue(self, value: Scalar, modulus: Scalar) -> int:
        modulus = self.backend.require_integer(modulus)
        if not is_exact(value) or modulus <= 0:
            raise EvaluationError("a congruence needs whole numbers and a positive modulus")
        if math.gcd(value.denominator, modulus) > 1:
            raise EvaluationError(f"{value.denominator} has no inverse modulo {modulus}")
        return int(value.numerator * pow(value.denominator, -1, modulus) % modulus)

    def compare(self, left: Value, operator: str, right: Value) -> Value:
        """Return a bool, or a sympy condition if an operand is symbolic."""
        backend = self.backend
        if operator not in _ORDERINGS and operator not in _SYMPY_OPERATORS:
            raise EvaluationError(f"the relation `{operator}` is not supported")
        if type(left) is Array and type(right) is int and right == 0:
            right = left.map(lambda _: 0)
        elif type(right) is Array and type(left) is int and left == 0:
            left = right.map(lambda _: 0)
        pairs = linear.pair_entries(left, right)
        if not all(backend.is_number(entry) for pair in pairs for entry in pair):
            sides = [backend.convert(linear.require_scalar(side)) for side in (left, right)]
            return load_sympy().Rel(*sides, _SYMPY_OPERATORS.get(operator, operator))
        if operator in _ORDERINGS:
            order = backend.compare(linear.require_scalar(left), linear.require_scalar(right))
            return order in _ORDERINGS[operator]
        return all(backend.are_equal(*pair) for pair in pairs) != (operator == "≠")

    def _evaluate_logic(self, node: nodes.Logic) -> Value:
        """`∧` and `∨` short-circuit, so that an operand can guard the domain of the next."""
        values = []
        for value in map(self._evaluate, node.operands):
            if type(value) is bool and node.operator == ("∨" if value else "∧"):
                return value
            values.append(value)
        return self._connect(node.operator, values)

    def _connect(self, operator: str, values: list[Value]) -> Value:
        if all(type(value) is bool for value in values):
            return _CONNECTIVES[operator](values)
        if not all(type(value) is bool or getattr(value, "is_Boolean", False) or
                   getattr(value, "is_Relational", False) for value in values):  # fmt: skip
            raise ShapeError(f"`{operator}` needs truth values")
        return getattr(load_sympy(), _SYMPY_CONNECTIVES[operator])(*values)

    def _evaluate_piecewise(self, node: nodes.Piecewise) -> Value:
        branches: list[tuple[Scalar, Value]] = []
        for value, condition in zip(node.operands[::2], node.operands[1::2], strict=True):
            is_selected = self._connect("∧", [self._evaluate(condition)])
            if is_selected is True and not branches:
                return self._evaluate(value)
            if is_selected is not False:
                branches.append((self.backend.convert(self.evaluate_scalar(value)), is_selected))
        if not branches:
            raise DomainError("no case applies")
        return load_sympy().Piecewise(*branches)

    def is_member(self, value: Value, node: Expression) -> bool:
        """Return whether `value` is in the set that `node` denotes."""
        self.budget.spend(1)
        match node:
            case nodes.Tuple(operands=(low, high), bracket="(" | "[" as bracket):
                is_closed = bracket == "["
                return self.is_member(value, nodes.Interval(low, high, is_closed, is_closed))
            case nodes.Interval():
                low, high = self._evaluate(node.low), self._evaluate(node.high)
                is_above = self.compare(low, "≤" if node.includes_low else "<", value) is True
                return is_above and self.compare(value, "≤" if node.includes_high else "<", high)
            case nodes.FiniteSet():
                items = [nodes.choose_sign(x, sign) for x in node.operands for sign in (1, -1)]
                return any(self.compare(value, "=", self._evaluate(x)) is True for x in items)
            case nodes.SetOperation():
                first, *others = (self.is_member(value, operand) for operand in node.operands)
                if node.operator == "∖":
                    return first and not any(others)
                return (any if node.operator == "∪" else all)((first, *others))
            case nodes.SetBuilder():
                try:
                    return self.bind({node.variable: value}).evaluate(node.body) is True
                except DomainError:
                    return False
            case nodes.Ambiguous():
                return self.is_member(value, node.operands[0])
            case nodes.Symbol(name=name) if name in self.definitions:
                if self.depth > _MAX_DEFINITION_DEPTH:
                    raise BudgetExceededError(f"`{name}` is defined in terms of itself")
                inner = replace(self, depth=self.depth + 1)
                return inner.is_member(value, self.definitions[name].body)
            case nodes.Symbol(name="ℝ" | "ℂ" as name):
                return name == "ℂ" or self.backend.is_real(linear.require_scalar(value))
            case nodes.Symbol(name="ℤ" | "ℕ" as name):
                integer = self.backend.find_integer(linear.require_scalar(value))
                return integer is not None and (name == "ℤ" or integer >= 0)
        raise EvaluationError("the set is not supported")

    def _evaluate_series(self, node: nodes.Series) -> Value:
        backend = self.backend
        low, high = map(self.evaluate_scalar, node.bounds)
        is_finite = all(backend.is_number(x) and not is_infinite(x) for x in (low, high))
        if is_finite:
            low, high = backend.require_integer(low), backend.require_integer(high)
        if not is_finite or high - low > _MAX_FINITE_TERM_COUNT:
            return calculus_nodes.evaluate_binder(self, "series", node, node.operator)
        terms, initial_steps = [], self.budget.remaining_steps
        for index in range(low, high + 1):
            terms.append(calculus_nodes.evaluate_at(self, node.body, node.variable, index))
            if len(terms) == _FORECAST_TERM_COUNT:  # with a margin, as later terms may be cheaper
                self.budget.check_projected_cost(
                    initial_steps, (high - index) * 2 // (3 * len(terms))
                )
        if node.operator == "∑":
            return reduce(self._add, terms) if terms else 0
        return reduce(lambda left, right: linear.multiply(backend, left, right), terms, 1)


@lru_cache(maxsize=1024)
def _collect_index_names(index: Expression) -> tuple[str, ...]:
    return tuple(node.name for node in nodes.walk(index) if isinstance(node, nodes.Symbol))
