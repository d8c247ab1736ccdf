"""Derivatives as expression trees, whose zeros can be found exactly if they are rational.

sympy would have to be imported for each such card, and its results converted back to trees.
"""

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_all_names, collect_names, substitute
from flashgen.algebra.errors import BudgetExceededError, EvaluationError
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template

_MAX_NODE_COUNT = 1_500
_DERIVATIVES = {
    "exp": r"\exp(u)", "ln": "1/u", "log": r"\log(e)/u", "lg": r"\lg(e)/u",
    "sqrt": r"\frac{1}{2\sqrt{u}}", "abs": "u/|u|",
    "sin": r"\cos(u)", "cos": r"-\sin(u)", "tan": r"\sec^2(u)", "cot": r"-\csc^2(u)",
    "sec": r"\sec(u)\tan(u)", "csc": r"-\csc(u)\cot(u)",
    "arcsin": r"1/\sqrt{1-u^2}", "arccos": r"-1/\sqrt{1-u^2}", "arctan": "1/(1+u^2)",
    "sinh": r"\cosh(u)", "cosh": r"\sinh(u)", "tanh": r"1/\cosh^2(u)",
    "sigmoid": r"\frac{e^u}{(1+e^u)^2}",
}  # fmt: skip


def differentiate(node: Expression, variable: str) -> Expression:
    """Raise EvaluationError if `node` is not elementary. Its definitions must be inlined."""
    if len(nodes.walk(node)) > _MAX_NODE_COUNT:
        raise BudgetExceededError
    if variable not in collect_all_names(node):
        return nodes.ZERO
    match node:
        case nodes.Symbol():
            return nodes.ONE
        case nodes.Sum() | nodes.Negation() | nodes.Ambiguous():
            children = tuple(differentiate(it, variable) for it in nodes.get_children(node))
            return nodes.replace_children(node, children)
        case nodes.Piecewise(operands=operands):
            parts = (it if i % 2 else differentiate(it, variable) for i, it in enumerate(operands))
            return replace(node, operands=tuple(parts))
        case nodes.Product(operands=factors):
            terms = (
                nodes.Product((*factors[:index], slope, *factors[index + 1 :]))
                for index, factor in enumerate(factors)
                if (slope := differentiate(factor, variable)) != nodes.ZERO
            )
            return nodes.Sum((nodes.ZERO, *terms))
        case nodes.Quotient(numerator=u, denominator=v):
            p, q = differentiate(u, variable), differentiate(v, variable)
            template = "p/v" if q == nodes.ZERO else r"\frac{pv-uq}{v^2}"
            return fill_template(template, u=u, v=v, p=p, q=q)
        case nodes.Power(base=u, exponent=v):
            p, q = differentiate(u, variable), differentiate(v, variable)
            template = "vpu^{v-1}" if q == nodes.ZERO else r"(q\ln(u)+\frac{vp}{u})u^v"
            return fill_template(template, u=u, v=v, p=p, q=q)
        case nodes.Integral(bounds=(low, nodes.Symbol(name))) if name == variable:
            if variable not in collect_names(low, replace(node, bounds=(low, low))):
                return substitute(node.body, {node.variable: nodes.Symbol(variable)})
        case nodes.Call(function="root", operands=(u, n)):
            return differentiate(nodes.Power(u, nodes.Quotient(nodes.ONE, n)), variable)
        case nodes.Call(function="logbase", operands=(u, b)):
            return differentiate(fill_template(r"\frac{\ln(u)}{\ln(b)}", u=u, b=b), variable)
        case nodes.Call(function=name, operands=(u,), derivative_order=0) if name in _DERIVATIVES:
            return nodes.Product(
                (fill_template(_DERIVATIVES[name], u=u), differentiate(u, variable))
            )
    raise EvaluationError("the function is not elementary")
