"""Probabilities, means and variances on a finite set of weighted outcomes."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar, is_exact
from flashgen.algebra.errors import DomainError, EvaluationError, ShapeError, UnboundSymbolError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Statistic
from flashgen.algebra.linear import Value
from flashgen.algebra.names import BAR_MARK

# A weight, and the values of the random variables. An event is a variable with a truth value.
Outcome: TypeAlias = tuple[Scalar, Mapping[str, Value]]

_OPERAND_COUNTS = {"E": 1, "Var": 1, "SD": 1, "Cov": 2, "Corr": 2}
_COMPLEMENT_SCRIPTS = ("c", "C", "∁")


def convert_to_logic(event: Expression) -> Expression:
    """Return `event` with its set operations and complements as logical connectives."""

    def connect(operator: str, operands: Iterable[Expression]) -> Expression:
        converted = tuple(map(convert_to_logic, operands))
        return nodes.Logic(converted, "∨" if operator == "∪" else "∧")

    def negate(operand: Expression) -> Expression:
        return nodes.Logic((convert_to_logic(operand),), "¬")

    match event := nodes.get_default_parse(event):
        case nodes.Symbol(name=name) if BAR_MARK in (letters := unicodedata.normalize("NFD", name)):
            return negate(nodes.Symbol(letters.replace(BAR_MARK, "")))
        case nodes.Prime(operand=operand) | nodes.Call(function="conjugate", operands=(operand,)):
            return negate(operand)
        case nodes.Power(exponent=nodes.Symbol(name=name)) if name in _COMPLEMENT_SCRIPTS:
            return negate(event.base)
        case (
            nodes.SetOperation(operator="∖", operands=(kept, removed))
            | nodes.Sum(operands=(kept, nodes.Negation(operand=removed)))
        ):
            return nodes.Logic((convert_to_logic(kept), negate(removed)), "∧")
        case nodes.SetOperation(operator="∪" | "∩"):
            return connect(event.operator, event.operands)
        case nodes.Product() | nodes.Tuple():
            return connect("∩", event.operands)
        case nodes.Logic():
            return replace(event, operands=tuple(map(convert_to_logic, event.operands)))
    return event


def get_event(node: Statistic) -> Expression:
    return convert_to_logic(nodes.Tuple(node.operands))


def list_arguments(node: Statistic) -> list[Expression]:
    """Return the operands and the condition, with events as logical formulas."""
    operands = [get_event(node)] if node.operator == "P" else list(node.operands)
    return operands + ([convert_to_logic(node.condition)] if node.condition else [])


def walk_statistics(*roots: Expression) -> list[Expression]:
    """Like `walk`, but including the arguments of each statistic."""
    parts = nodes.walk(*roots)
    for part in parts:
        if isinstance(part, Statistic):
            parts += nodes.walk(*list_arguments(part))
    return parts


def collect_symbols(*roots: Expression) -> set[str]:
    names = {it.name for it in walk_statistics(*roots) if isinstance(it, nodes.Symbol)}
    return names - nodes.CONSTANT_NAMES


def is_event_true(event: Expression, evaluator: Evaluator) -> bool:
    value = evaluator.evaluate(event)
    if type(value) is not bool:
        raise ShapeError("a probability needs an event")
    return value


class StatisticProvider:
    """A provider of statistics alone: any other symbol without a definition is unbound."""

    def get_value(self, name: str, evaluator: Evaluator) -> Value:
        raise UnboundSymbolError(name)

    def call(self, name: str, arguments: Sequence[Value], evaluator: Evaluator) -> Value:
        raise UnboundSymbolError(name)

    def evaluate_statistic(self, node: Statistic, evaluator: Evaluator) -> Value:
        raise UnboundSymbolError(node.name)


class FiniteSpace(StatisticProvider):
    """The weights of `outcomes` need not sum to 1."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self.outcomes = outcomes
        self._unconditional: dict[Statistic, Scalar] = {}

    def evaluate_statistic(self, node: Statistic, evaluator: Evaluator) -> Value:
        if node in self._unconditional:
            return self._unconditional[node]
        rows = [(weight, evaluator.bind(values)) for weight, values in self.outcomes if weight]
        if node.condition:
            condition = convert_to_logic(node.condition)
            is_variable = rows and type(rows[0][1].evaluate(condition)) is not bool
            # As in E[E[X | Y]], where the outer statistic has bound Y.
            required = evaluator.evaluate(condition) if is_variable else True
            rows = [row for row in rows if row[1].evaluate(condition) == required]
        if not rows:
            raise DomainError("its condition has probability 0")
        value = _compute_statistic(node, rows)
        if not node.condition:
            self._unconditional[node] = value
        return value


def _evaluate_real(node: Expression, evaluator: Evaluator) -> Scalar:
    """Return an exact value or a float, which Python's operators can combine."""
    value = evaluator.evaluate_scalar(node)
    if value.imag:
        raise DomainError("it is not real")
    return value if is_exact(value) else float(value.real)


def _compute_statistic(node: Statistic, rows: Sequence[tuple[Scalar, Evaluator]]) -> Scalar:
    total = sum(weight for weight, _ in rows)

    def average(values: Iterable[Scalar]) -> Scalar:
        return sum(row[0] * value for row, value in zip(rows, values, strict=True)) / total

    def compute_covariance(xs: Sequence[Scalar], ys: Sequence[Scalar]) -> Scalar:
        mean_x, mean_y = average(xs), average(ys)
        return average((x - mean_x) * (y - mean_y) for x, y in zip(xs, ys, strict=True))

    if node.operator == "P":
        event = get_event(node)
        return average(is_event_true(event, evaluator) for _, evaluator in rows)
    if len(node.operands) != _OPERAND_COUNTS.get(node.operator):
        raise EvaluationError(f"`{node.name}` is not supported")
    columns = [[_evaluate_real(operand, it) for _, it in rows] for operand in node.operands]
    if node.operator == "E":
        return average(columns[0])
    covariance = compute_covariance(columns[0], columns[-1])
    if node.operator == "Corr":
        first, second = (compute_covariance(it, it) for it in columns)
        return covariance / (first * second) ** 0.5
    return covariance**0.5 if node.operator == "SD" else covariance
