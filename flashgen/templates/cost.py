"""The cost that ends a sequence of draws.

It determines how many variants a note with a rare condition has. So it is defined on the syntax
tree, independently of the evaluator, and changing it would update published notes.
"""

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import Definitions, collect_all_names, find_definition_name
from flashgen.algebra.expression import Expression
from flashgen.templates.values import ARRAY_TYPES

SAMPLE_COST = 6
_CALL_COST = 5
_EXPENSIVE_FUNCTIONS = {
    "sqrt", "root", "probit", "mean", "factorial", "factorial2", "binom", "gcd", "lcm", "floor",
    "ceil", "abs", "sgn", "max", "min", "conjugate", "norm", "frobenius", "det", "tr", "rank",
    "softmax",
}  # fmt: skip


def charge_cost(
    node: Expression, definitions: Definitions, budget: Budget, callers: tuple[str, ...] = ()
) -> None:
    """Charge one step per node of the expanded tree. Integers and drawn arrays are free."""
    children, name = nodes.get_children(node), ""
    match node:
        case nodes.Number():
            budget.spend(int("." in node.digits))
        case nodes.Symbol():
            name = find_definition_name(node.name, definitions)
        case nodes.Call():
            name = node.function
            budget.spend(_CALL_COST * (name in _EXPENSIVE_FUNCTIONS) + (name in definitions))
        case nodes.Ambiguous():
            children = children[:1]
    budget.spend(int(not isinstance(node, nodes.Number | nodes.Relation)))
    for child in children:
        charge_cost(child, definitions, budget, callers)
    if name in definitions and name not in callers:
        body = definitions[name].body
        if not isinstance(body, ARRAY_TYPES) or collect_all_names(body):
            charge_cost(body, definitions, budget, (*callers, name))
