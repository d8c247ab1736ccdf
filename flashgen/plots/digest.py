"""A plot's digest, which stands for its SVG in the note's content hash.

The serialization is a stored format: any change to it updates every published note with a plot.
"""

from collections.abc import Iterable

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import Definitions, collect_dependencies
from flashgen.algebra.expression import Expression
from flashgen.algebra.functions import FUNCTIONS
from flashgen.algebra.names import VECTOR_MARK, get_stem
from flashgen.core.hashing import compute_digest
from flashgen.plots.model import Plot

_TAGS: dict[type, str] = {
    nodes.Sum: "+", nodes.Negation: "negate", nodes.Quotient: "/", nodes.Power: "^",
    nodes.Percent: "%", nodes.Degrees: "°", nodes.Transpose: "transpose", nodes.Prime: "prime",
    nodes.Piecewise: "cases", nodes.Derivative: "derivative", nodes.Integral: "integral",
    nodes.Substitution: "bar",
}  # fmt: skip


def compute_plot_digest(plot: Plot, definitions: Definitions) -> str:
    used = _format_tuple(
        f"({name!r}, Definition(body={_serialize_node(it.body)}, parameters={it.parameters}))"
        for name, it in sorted(_collect_mentioned_definitions(plot, definitions).items())
    )
    curves = _format_tuple(
        f"Curve(label={it.label}, formula={_serialize_node(it.formula)}, levels={it.levels})"
        for it in plot.curves
    )
    series = _format_tuple(f"Points(label={it.label}, places={it.positions})" for it in plot.series)
    arrows = _format_tuple(
        f"Arrow(label={it.label}, tail={it.tail}, tip={it.tip})" for it in plot.arrows
    )
    return compute_digest(
        f"Plot(side={plot.side!r}, plane=Plane(across={plot.axes.x_name!r}, "
        f"up={plot.axes.y_name!r}, definitions={used}), titles={plot.titles}, x={plot.x}, "
        f"y={plot.y}, to_scale={plot.is_equal_scale}, curves={curves}, classes={series}, "
        f"arrows={arrows}, labels={plot.labels})"
    )[:16]


def _collect_mentioned_definitions(plot: Plot, definitions: Definitions) -> Definitions:
    """The format includes a definition that only shares a bound variable's name or a stem."""
    roots = [curve.formula for curve in plot.curves]
    parts = nodes.walk(*roots, *(it.body for _, it in plot.axes.definitions))
    for name in {part.name for part in parts if isinstance(part, nodes.Symbol)}:
        roots += map(nodes.Symbol, (name, get_stem(name), get_stem(name) + VECTOR_MARK))
    return collect_dependencies(roots, definitions)[0]


def _format_tuple(items: Iterable[str]) -> str:
    texts = list(items)
    return f"({', '.join(texts)}{',' * (len(texts) == 1)})"


def _format_node(tag: str, children: Iterable[str], text: str = "") -> str:
    return f"Node(op={tag!r}, args={_format_tuple(children)}, text={text!r})"


def _serialize_node(node: Expression, has_suffix: bool = False) -> str:
    is_suffix = isinstance(node, nodes.Power | nodes.Transpose | nodes.Prime)
    children = [
        _serialize_node(child, is_suffix and index == 0)
        for index, child in enumerate(nodes.get_children(node))
    ]
    tag, text = _TAGS.get(type(node), type(node).__name__), getattr(node, "variable", "")
    match node:
        case nodes.Number():
            tag, text = "number", node.digits
        case nodes.Symbol(name="∞"):
            tag = "∞"
        case nodes.Symbol(index=index) if index:
            return _format_node("name", [_serialize_node(index)], node.name)
        case nodes.Symbol() | nodes.Statistic():
            tag, text = "name", node.name
        case nodes.Product(operator=""):
            first_start = node.operands[0].span.start
            is_parenthesized = has_suffix or node.span.start < first_start < node.span.end
            tag, text = "times", "()" * is_parenthesized
        case nodes.Product() | nodes.Series() | nodes.Logic() | nodes.VectorDerivative():
            tag = node.operator
        case nodes.Call(function="remainder"):
            tag = "mod"
        case nodes.Call():
            text = node.function + "'" * node.derivative_order
            tag = "call" if text in FUNCTIONS else "apply"
        case nodes.Tuple():
            tag, text = "vector", node.bracket
        case nodes.Matrix():
            rows = (map(_serialize_node, nodes.get_children(row)) for row in node.operands)
            return _format_node("matrix", (_format_node("row", row) for row in rows))
        case nodes.Relation():
            tag, text = "condition", "".join(node.operators)
        case nodes.Constant(value=True):
            return _serialize_node(nodes.make_relation(nodes.ZERO, "=", nodes.ZERO))
        case nodes.Ambiguous():
            tag, text = "either", node.key
        case nodes.Limit():
            tag = f"limit{node.side}"
        case nodes.PlusMinus():
            tag = "±" if node.sign == 1 else "∓"
        case nodes.Quantity():
            tag, text = "unit", node.unit
    return _format_node(tag, children, text)
