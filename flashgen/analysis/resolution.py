"""The third stage: which operands are definitions, and which definitions reach each statement."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import precision
from flashgen.algebra.environment import (
    Definition,
    Definitions,
    collect_all_names,
    collect_dependencies,
    collect_names,
    get_defined_name,
    get_parameters,
    substitute,
)
from flashgen.algebra.expression import CONSTANT_NAMES, Expression
from flashgen.algebra.functions import FUNCTIONS, OVERLOADS
from flashgen.algebra.names import get_stem
from flashgen.algebra.parser.tokens import DEFINING_RELATIONS
from flashgen.analysis.classification import Classification
from flashgen.analysis.statement import Statement

_BUILT_IN_NAMES = CONSTANT_NAMES | set("σΦΓ")
_LEADING_DIGITS = {"π": "3.", "e": "2."}
_MAX_SUBSTITUTED_NODE_COUNT = 200


class Scope(Struct, frozen=True):
    """The definitions in force at one statement. A redefinition makes a new scope.

    `sources` maps each name to its defining statement. `formulas` are the names defined in terms
    of others that had no value. `approximations` is as in `Context`.
    """

    definitions: Definitions = {}
    sources: Mapping[str, Statement] = {}
    formulas: frozenset[str] = frozenset()
    approximations: Mapping[str, Expression | None] = {}


class Resolution(Struct, frozen=True):
    """`scope` holds before the statement, and `defined_indexes` are the operands it defines."""

    scope: Scope
    defined_indexes: tuple[int, ...] = ()


def resolve_statements(
    statements: Sequence[Statement],
    classifications: Mapping[Statement, Classification],
    hidden_values: Definitions,
) -> dict[Statement, Resolution]:
    """`hidden_values` are a variant's drawn values, which only `verify` lines see."""
    scope = Scope()
    resolutions = {}
    for statement in statements:
        if statement.field_name == "verify" and hidden_values:
            scope = replace(scope, definitions={**scope.definitions, **hidden_values})
        indexes = _find_defined_indexes(statement, scope) if statement.operators else ()
        resolutions[statement] = Resolution(scope, indexes)
        if statement.operators:
            scope = apply_statement(scope, statement, indexes, classifications[statement])
    return resolutions


def apply_statement(
    scope: Scope, statement: Statement, indexes: tuple[int, ...], classification: Classification
) -> Scope:
    """Return the scope after `statement`, which defines the operands at `indexes`."""
    scope = _record_approximations(scope, statement)
    head = statement.operands[0]
    if statement.operators[0] in DEFINING_RELATIONS:
        name = get_defined_name(head)
        if get_parameters(head):
            scope = _define_function(scope, statement, classification)
        elif name and (0 in indexes or name not in _LEADING_DIGITS):
            scope = _define_value(scope, statement, 0)
    for index in filter(None, indexes):
        scope = _define_value(scope, statement, index)
    return scope


def _find_defined_indexes(statement: Statement, scope: Scope) -> tuple[int, ...]:
    operands, operators = statement.operands, statement.operators
    indexes = [0] if operators[0] in DEFINING_RELATIONS and _defines_head(statement, scope) else []
    for index in range(1, len(operands)):
        name = get_defined_name(operands[index])
        if not name or name in _BUILT_IN_NAMES or operators[index - 1] != "=":
            continue
        is_new = name not in scope.definitions
        if len(operands) == 2:  # as in `3 + 4 = n`
            is_defined = is_new and not collect_all_names(operands[0])
        else:  # as in `a = b = 1`
            is_defined = is_new or (index == 1 and bool(get_defined_name(operands[0])))
        indexes += [index] * is_defined
    return tuple(indexes)


def _defines_head(statement: Statement, scope: Scope) -> bool:
    head, value = statement.operands[:2]
    definitions = scope.definitions
    if statement.operators[0] == ":=":
        return True
    if name := get_defined_name(head):
        return _defines_value(name, value, statement, scope)
    if not isinstance(head, nodes.Call) or head.function in definitions:
        return False
    if isinstance(head.operands[0], nodes.Call) and head.operands[0].function in definitions:
        return False
    if head.function not in OVERLOADS and head.function not in FUNCTIONS:
        return True  # `f(x) = …`, or `f(2) = 5` of a function that the card doesn't define
    if parameters := get_parameters(head):
        return isinstance(value, nodes.Unparsed) or not collect_names(value).isdisjoint(parameters)
    # `\cos θ = … = 0.5` labels the result that follows.
    unknowns = collect_names(*head.operands) - definitions.keys() - _BUILT_IN_NAMES
    is_label = len(statement.operands) > 2 and all(type(it) is nodes.Symbol for it in head.operands)
    return is_label and bool(unknowns) and unknowns.isdisjoint(collect_names(value))


def _defines_value(name: str, value: Expression, statement: Statement, scope: Scope) -> bool:
    """Return False if the statement gives the value of a constant, or of a name with a formula."""
    head = statement.operands[0]
    if isinstance(value, nodes.Unparsed) or statement.field_name == "given":
        return True
    if name in scope.definitions:
        is_transposed = isinstance(head, nodes.Transpose) and "_" not in name
        is_result = name in scope.formulas or statement.field_name == "verify" or is_transposed
        return not is_result or name in collect_all_names(value)
    if isinstance(head, nodes.Statistic) and nodes.contains_node(value, nodes.Statistic):
        # A general rule such as `Var(X) = E[X²] - E[X]²` is a claim.
        return not collect_names(value).isdisjoint(scope.definitions)
    if f"{get_stem(name)}_n" in scope.formulas and name.partition("_")[2].isdecimal():
        return False
    if name in _LEADING_DIGITS and isinstance(value, nodes.Number | nodes.Percent):
        is_digits = isinstance(value, nodes.Number) and value.digits.startswith(
            _LEADING_DIGITS[name]
        )
        return not (statement.operators[0] == "≈" or is_digits)
    return name != "π"


def _collect_reached_names(node: Expression, scope: Scope) -> set[str]:
    used, free = collect_dependencies([node], scope.definitions)
    return {*used, *free, *collect_all_names(node)}


def _is_fixed(name: str, statement: Statement, scope: Scope) -> bool:
    """What `given` says is true throughout the card."""
    source = scope.sources.get(name)
    return source is not None and source.field_name == "given" != statement.field_name


def _add_definition(scope: Scope, name: str, definition: Definition, statement: Statement) -> Scope:
    definitions = {**scope.definitions, name: definition}
    return replace(scope, definitions=definitions, sources={**scope.sources, name: statement})


def _define_value(scope: Scope, statement: Statement, index: int) -> Scope:
    """Let the name at `index` stand for the chain's last closed operand, or its first formula."""
    head = statement.operands[index]
    name = get_defined_name(head)
    if _is_fixed(name, statement, scope):
        return scope
    candidates = [
        operand
        for operand in (statement.operands if _is_pure_definition(statement) else ())
        if not isinstance(operand, nodes.Unparsed)
        if name not in _collect_reached_names(operand, scope)
    ]
    closed = [it for it in candidates if not collect_dependencies([it], scope.definitions)[1]]
    if not candidates:
        definitions = {key: it for key, it in scope.definitions.items() if key != name}
        return replace(scope, definitions=definitions)
    if not closed:
        if name in scope.definitions and name not in scope.formulas:
            return scope  # the general form of a value
        scope = replace(scope, formulas=scope.formulas | {name})
        return _add_definition(scope, name, Definition(candidates[0]), statement)
    body = _substitute_values(closed[-1], scope)
    if isinstance(head, nodes.Transpose) and isinstance(body, nodes.Matrix):
        body = nodes.Transpose(body)
    if "≈" in statement.operators:
        scope = _add_approximations(scope, body, None)
    return _add_definition(
        replace(scope, formulas=scope.formulas - {name}), name, Definition(body), statement
    )


def _define_function(scope: Scope, statement: Statement, classification: Classification) -> Scope:
    head, *others = statement.operands
    assert isinstance(head, nodes.Call)
    name, parameters = head.function, get_parameters(head)
    if _is_fixed(name, statement, scope):
        return scope
    bodies = [
        operand
        for operand, operator in zip(others, statement.operators, strict=True)
        if operator in ("=", ":=") and statement.is_end_complete
        if name not in (names := _collect_reached_names(operand, scope))
        if not names.isdisjoint(parameters)
    ]
    if not bodies and not any(isinstance(it, nodes.Unparsed) and not it.is_blank for it in others):
        return scope  # an equation such as f(x) = 0, or a question such as f(x) = ?
    is_another_piece = name in scope.definitions and classification.is_piece
    body = bodies[-1] if bodies and not is_another_piece else nodes.Symbol(f"{name}(…)")
    return _add_definition(scope, name, Definition(body, parameters), statement)


def _substitute_values(node: Expression, scope: Scope) -> Expression:
    """Substitute the current values, so that a later redefinition does not change `node`."""
    values = {
        name: definition.body
        for name in collect_all_names(node) - scope.formulas
        if (definition := scope.definitions.get(name)) and not definition.parameters
        if len(nodes.walk(definition.body)) < _MAX_SUBSTITUTED_NODE_COUNT
    }
    return substitute(node, values) if values else node


def _is_pure_definition(statement: Statement) -> bool:
    """Return whether the chain is complete, has only equalities, and is not two run together."""
    clause = statement.clause
    if not (statement.is_start_complete and statement.is_end_complete) or clause.modulus:
        return False
    is_run_together = any(
        isinstance(operand, nodes.Unparsed) and "".join(tokens)[:1].isdigit()
        for operand, tokens in zip(clause.operands[:-1], clause.tokens, strict=False)
    )
    are_equalities = all(operator in DEFINING_RELATIONS for operator in clause.operators)
    return len(clause.operands) == 2 or (are_equalities and not is_run_together)


def _record_approximations(scope: Scope, statement: Statement) -> Scope:
    """Record each printed result with what it came from, since it may have been rounded."""
    pairs = zip(statement.operands, statement.operators, statement.operands[1:], strict=False)
    for source, operator, result in pairs:
        if operator in ("=", "≈") and precision.is_literal(result) and not get_defined_name(source):
            is_single = isinstance(result, nodes.Number)
            if is_single or operator == "≈":
                origin = _substitute_values(source, scope) if is_single else None
                scope = _add_approximations(scope, result, origin)
    return scope


def _add_approximations(scope: Scope, result: Expression, source: Expression | None) -> Scope:
    """Short whole numbers recur by chance, so they are left out."""
    digits = (it.digits for it in precision.collect_numbers(result) if len(it.digits) > 2)
    return replace(scope, approximations={**scope.approximations, **dict.fromkeys(digits, source)})
