"""Definitions, and the symbols that an expression depends on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from msgspec import Struct

from flashgen.algebra.expression import (
    CONSTANT_NAMES,
    Binder,
    Call,
    Derivative,
    Expression,
    Integral,
    Matrix,
    Number,
    Prime,
    Statistic,
    Symbol,
    Transpose,
    Tuple,
    VectorDerivative,
    get_children,
    replace_children,
    walk,
)
from flashgen.algebra.functions import FUNCTIONS, OVERLOADS
from flashgen.algebra.names import VECTOR_MARK, get_stem

_NAMED_TYPES = (Symbol, Statistic)
# Built-in functions that a course introduces by their definition.
_REDEFINABLE = ("logit", "sigmoid", "relu", "softplus", "softmax", "sgn", "sign", "erf")


class Definition(Struct, frozen=True):
    """A value, or a function if it has `parameters`."""

    body: Expression
    parameters: tuple[str, ...] = ()


Definitions: TypeAlias = Mapping[str, Definition]


def get_defined_name(head: Expression) -> str:
    r"""Return the name that `head` consists of, as `x`, `P(A)` and `w^\top` do, or else ""."""
    head = head.operand if isinstance(head, Transpose) else head
    return head.name if isinstance(head, Symbol | Statistic) else ""


def get_parameters(head: Expression) -> tuple[str, ...]:
    """Return the parameters if `head` has the form `f(x, y)`, or else ()."""
    if not isinstance(head, Call) or head.derivative_order:
        return ()
    if head.function in FUNCTIONS and head.function not in _REDEFINABLE:
        return ()
    names = tuple(operand.name for operand in head.operands if isinstance(operand, Symbol))
    return names if len(set(names)) == len(head.operands) and "π" not in names else ()


def collect_names(*roots: Expression) -> set[str]:
    """Return the symbols and non-built-in functions that occur free, without the constants."""
    return collect_all_names(*roots) - CONSTANT_NAMES


def collect_all_names(*roots: Expression) -> set[str]:
    """Like `collect_names`, but with constants such as `e`, which a card may redefine."""
    names: set[str] = set()
    pending = list(roots)
    for node in pending:
        if type(node) is Symbol or type(node) is Statistic:
            names.add(node.name)
        elif type(node) is Number:
            continue
        elif isinstance(node, Binder) and _shadows_variable(node):
            names |= collect_all_names(node.body) - {node.variable}
            pending += node.bounds
        else:
            pending += get_children(node)
            if type(node) is Call and node.function not in FUNCTIONS:
                names.add(node.function)
    return names


def _shadows_variable(binder: Binder) -> bool:
    """A derivative and an antiderivative are still functions of their variable."""
    is_antiderivative = isinstance(binder, Integral) and not binder.bounds
    return not (is_antiderivative or isinstance(binder, Derivative | VectorDerivative))


def find_definition_name(name: str, definitions: Definitions) -> str:
    """Return the definition that gives `name` its value: its own, a vector or a sequence."""
    if name in definitions or "_" not in name:
        return name if name in definitions else ""
    stem = get_stem(name)
    for candidate in stem + VECTOR_MARK, stem:
        if candidate in definitions and isinstance(definitions[candidate].body, Tuple | Matrix):
            return candidate
    general = definitions.get(f"{stem}_n")
    return f"{stem}_n" if general and collect_names(general.body) == {"n"} else ""


def collect_dependencies(
    roots: Iterable[Expression], definitions: Definitions
) -> tuple[dict[str, Definition], set[str]]:
    """Return the definitions that `roots` use, transitively, and the names that have none."""
    used: dict[str, Definition] = {}
    free: set[str] = set()
    trees = [(root, frozenset[str]()) for root in roots]
    for tree, bound_names in trees:
        names = collect_all_names(tree) - bound_names
        for name in sorted(names):
            if not (key := find_definition_name(name, definitions)):
                if not (name in OVERLOADS and _is_called(name, tree)):
                    free.add(name)
            elif key not in used:
                used[key] = definition = definitions[key]
                # A function that is named without arguments ranges over its parameters.
                is_applied = definition.parameters and _is_called(name, tree)
                parameters = definition.parameters if is_applied else ()
                trees.append((definition.body, frozenset(parameters if key == name else "n")))
    return used, free - CONSTANT_NAMES


def _is_called(name: str, root: Expression) -> bool:
    return any(type(it) is Call and it.function == name for it in walk(root))


def collect_free_names(roots: Sequence[Expression], definitions: Definitions) -> set[str]:
    return collect_dependencies(roots, definitions)[1]


def substitute(node: Expression, values: Mapping[str, Expression]) -> Expression:
    """Replace the free symbols that `values` names. A differentiated variable is kept."""
    if isinstance(node, _NAMED_TYPES):
        return values.get(node.name, node)
    if isinstance(node, Prime | VectorDerivative):
        return node
    children = tuple([substitute(child, values) for child in get_children(node)])
    if isinstance(node, Binder) and node.variable in values:
        outer = {name: value for name, value in values.items() if name != node.variable}
        children = (substitute(node.body, outer), *children[1:])
    return replace_children(node, children)
