"""An answer that states a formula and then works an instance, read as equations and values."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import (
    Definition,
    collect_all_names,
    collect_names,
    get_defined_name,
    get_parameters,
    substitute,
)
from flashgen.algebra.expression import Expression
from flashgen.algebra.names import get_stem
from flashgen.algebra.precision import collect_numbers
from flashgen.algebra.units import collect_units, match_unit
from flashgen.analysis.lexicon import EXAMPLE_MARKER, compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement, find_sentence_start

UNNAMED_HEAD = "?"
VALUE_MARK = "#"
_EQUALITIES = {"=", "≈"}
_UNSUPPORTED_TYPES = (nodes.Unparsed, nodes.Quantity, nodes.PlusMinus, nodes.Tuple, nodes.Matrix)
_COMPOUND_NAME = "Δ.+|df|SE"
_FINANCIAL_NAME = "[FP]V"


class Equation(NamedTuple):
    """A formula without a left side has the symbol `UNNAMED_HEAD` as `left`."""

    left: Expression
    right: Expression
    statement: Statement

    @property
    def head(self) -> str:
        return get_defined_name(self.left)

    @property
    def symbols(self) -> set[str]:
        """`i` may be an interest rate, and `e` is a constant only as the base of a power."""
        parts = nodes.walk(self.left, self.right)
        bases = [it.base for it in parts if isinstance(it, nodes.Power)]
        constants = {"π", "∞"} | ({"e"} if nodes.Symbol("e") in bases else set())
        return collect_all_names(self.left, self.right) - constants


class StatedValue(NamedTuple):
    """`symbol` and `unit` may be "". `end` is the offset after the unit."""

    symbol: str
    expression: Expression
    unit: str
    statement: Statement
    end: int


class RuleInstance(NamedTuple):
    """`words` has `VALUE_MARK` for each value. `rule_words` is the prose before the instance."""

    equations: list[Equation]
    values: list[StatedValue]
    functions: dict[str, Definition]
    start: int
    words: str
    rule_words: str


def read_rule_instance(model: NoteModel) -> RuleInstance | None:
    """Return None unless every number of the instance is a value, and the question has none."""
    text, statements = model.answer.text, model.answer.statements
    markers = compile_pattern(EXAMPLE_MARKER).finditer(text, 0, statements[-1].start)
    start = max([find_sentence_start(text, statements[-1].start), *(it.start() for it in markers)])
    rule = [*model.question.statements, *(it for it in statements if it.start < start)]
    if not any(collect_names(*it.operands) for it in rule):
        return None
    compound_name = _COMPOUND_NAME + f"|{_FINANCIAL_NAME}" * ("%" in text)
    worked = [_repair_statement(it, compound_name) for it in statements if it.start >= start]
    rule = [_repair_statement(it, compound_name) for it in rule]
    equations = [equation for it in rule if (equation := _read_equation(it))]
    # A title may quote a numeral of the formula, as "rule of 72" does.
    numerals = collect_numbers(*(it.right for it in equations))
    data = [it for it in rule if _is_closed(it) and it.operands[0] not in numerals]
    if not equations or any(it.field_name == "question" for it in data):
        return None
    values: list[StatedValue] = []
    functions: dict[str, Definition] = {}
    for statement in data + worked:
        if function := _read_function(statement, rule):
            functions |= function
        elif found := _read_values(statement, rule, equations):
            values += found
        elif statement.operators or not get_defined_name(statement.operands[0]):
            return None
    words = _mask_statements(text, start, len(text), worked, values)
    has_other_data = not all(map(_is_assignment, data))
    names = [it.symbol for it in values if it.symbol]
    if has_other_data or re.search(r"\d", words) or len(set(names)) < len(names):
        return None
    rule_words = _mask_statements(text, 0, start, rule[len(model.question.statements) :], values)
    return RuleInstance(equations, values, functions, start, words, rule_words)


def _is_closed(statement: Statement) -> bool:
    """Return whether `statement` is a number, or gives a symbol a number."""
    is_number = not statement.operators and not collect_names(*statement.operands)
    return is_number or _is_assignment(statement)


def _is_assignment(statement: Statement) -> bool:
    first, last = statement.operands[0], statement.operands[-1]
    is_equality = statement.operators and set(statement.operators) <= _EQUALITIES
    return bool(is_equality and get_defined_name(first) and not collect_names(last))


def _repair_statement(statement: Statement, compound_name: str) -> Statement:
    """Read `P(1 + r)^n` as a product, and two factors that match `compound_name` as one symbol."""

    def repair(node: Expression) -> Expression:
        base = node.base if isinstance(node, nodes.Power) else node
        if isinstance(base, nodes.Statistic) and isinstance(factor := base.operands[0], nodes.Sum):
            power = nodes.Power(factor, node.exponent) if type(node) is nodes.Power else factor
            if nodes.ONE in factor.operands:
                return nodes.Product((nodes.Symbol(base.operator), power), span=node.span)
        node = nodes.replace_children(node, tuple(map(repair, nodes.get_children(node))))
        if not isinstance(node, nodes.Product) or node.operator:
            return node
        factors = list(node.operands)
        for index in reversed(range(len(factors) - 1)):
            names = list(map(get_defined_name, factors[index : index + 2]))
            if all(names) and re.fullmatch(compound_name, "".join(names)):
                factors[index : index + 2] = [nodes.Symbol("".join(names), span=node.span)]
        return replace(node, operands=tuple(factors)) if factors[1:] else factors[0]

    operands = tuple(map(repair, statement.operands))
    return replace(statement, clause=replace(statement.clause, operands=operands))


def _read_equation(statement: Statement) -> Equation | None:
    first, last = statement.operands[0], statement.operands[-1]
    is_formula = collect_names(first, last) and set(statement.operators) <= _EQUALITIES
    is_alias = get_parameters(last) or isinstance(last, nodes.Tuple)
    if not is_formula or is_alias or _is_assignment(statement):
        return None
    if not statement.operators:
        is_shape = isinstance(last, nodes.Product) and last.operator == "×"
        is_name = get_defined_name(last) or (is_shape and len(nodes.walk(last)) == 3)
        return None if is_name else Equation(nodes.Symbol(UNNAMED_HEAD), last, statement)
    if "≈" in statement.operators and not get_defined_name(first):
        first = nodes.Unparsed("the instance may give the value of either side")
    elif isinstance(first, nodes.Call) and get_parameters(first):
        first = nodes.Symbol(first.function)
    return Equation(first, last, statement)


def is_supported(equation: Equation) -> bool:
    statement = equation.statement
    is_complete = statement.is_start_complete and statement.is_end_complete
    sides = nodes.walk(equation.left, equation.right)
    return is_complete and not any(isinstance(it, _UNSUPPORTED_TYPES) for it in sides)


def _read_function(statement: Statement, rule: Sequence[Statement]) -> dict[str, Definition]:
    """Read `f(x) = x^2`, and `y = x^2` if `rule` has `y = f(x)`."""
    if statement.operators != ("=",):
        return {}
    head, body = statement.operands
    head = next((it.operands[1] for it in rule if it.operands[:-1] == (head,)), head)
    parameters = get_parameters(head)
    if isinstance(head, nodes.Call) and set() < collect_names(body) <= set(parameters):
        return {head.function: Definition(body, parameters)}
    return {}


def _read_values(
    statement: Statement, rule: Sequence[Statement], equations: Sequence[Equation]
) -> list[StatedValue]:
    first, last = statement.operands[0], nodes.get_default_parse(statement.operands[-1])
    units = collect_units(last)
    if collect_names(last) or len(units) > 1 or not set(statement.operators) <= _EQUALITIES:
        return []
    if isinstance(last, nodes.Tuple):
        symbols = [] if statement.operators else _find_tuple_symbols(last, rule)
        pairs = zip(symbols, last.operands, strict=False)
        return [StatedValue(*it, "", statement, statement.end) for it in pairs]
    text, end = statement.field.text.value, statement.end
    unit_start = len(text) - len(text[end:].lstrip("$ "))
    if not units and (unit_end := match_unit(text, unit_start)):
        units, end = {text[unit_start:unit_end]}, unit_end
    value = StatedValue("", last, "".join(units), statement, end)
    if not statement.operators or not (collect_names(first) or get_defined_name(first)):
        return [value]
    for equation in equations:
        term = _match_term(equation.statement.operands[0], first)
        if term and get_defined_name(first) not in equation.symbols:
            index = StatedValue(*term, "", statement, statement.start)
            return [index, value._replace(symbol=equation.head)]
    if symbol := get_defined_name(first):
        return [value._replace(symbol=symbol)]
    return []


def _find_tuple_symbols(numbers: nodes.Tuple, rule: Sequence[Statement]) -> list[str]:
    """Return the symbols of the only interval, point or pair of bounds in `rule` that fits."""
    candidates = {
        tuple(map(get_defined_name, it.bounds if isinstance(it, nodes.Integral) else it.operands))
        for it in nodes.walk(*(operand for statement in rule for operand in statement.operands))
        if isinstance(it, nodes.Integral | nodes.Tuple)
    }
    fitting = [it for it in candidates if len(it) == len(numbers.operands) and all(it)]
    return list(fitting[0]) if len(fitting) == 1 else []


def _match_term(general: Expression, term: Expression) -> tuple[str, Expression] | None:
    """Return `n` and 5 for `D_n` and `D_5`, or for `D(n)` and `D(5)`."""
    match general, term:
        case nodes.Symbol(index=nodes.Symbol(name=name)), nodes.Symbol(index=nodes.Number() as it):
            is_same = get_stem(get_defined_name(general)) == get_stem(get_defined_name(term))
            return (name, it) if is_same else None
        case nodes.Call(operands=[nodes.Symbol(name=name)]), nodes.Call(operands=[argument]):
            is_same = substitute(general, {name: argument}) == term and not collect_names(argument)
            return (name, argument) if is_same and get_parameters(general) else None
    return None


def _mask_statements(
    text: str, start: int, end: int, statements: Sequence[Statement], values: Sequence[StatedValue]
) -> str:
    """Return the lowercase words from `start` to `end`, with those that a value has as its unit."""
    pieces: list[str] = []
    for statement in statements:
        own = [it for it in values if it.statement is statement]
        unit = own[-1].unit if own and not match_unit(own[-1].unit) else ""
        pieces += text[start : statement.start], VALUE_MARK * bool(own), f" {unit} "
        start = own[-1].end if own else statement.end
    pieces.append(text[start:end])
    return " ".join(re.sub(r"[$\\*£€]", "", "".join(pieces)).lower().split())
