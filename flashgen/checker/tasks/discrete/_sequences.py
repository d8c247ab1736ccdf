"""The terms of a sequence in an expression."""

from flashgen.algebra import expression as nodes
from flashgen.algebra.expression import Expression
from flashgen.algebra.names import get_stem


def split_term(node: Expression) -> tuple[str, Expression] | None:
    """Return the sequence's name and the index, if `node` has the form `a_n` or `a(n)`."""
    if isinstance(node, nodes.Symbol) and node.index:
        return get_stem(node.name), node.index
    if isinstance(node, nodes.Call) and len(node.operands) == len(node.function) == 1:
        return None if node.derivative_order else (node.function, node.operands[0])
    return None
