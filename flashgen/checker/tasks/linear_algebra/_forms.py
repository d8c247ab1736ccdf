"""The symmetric matrix of a quadratic form."""

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import Expression
from flashgen.checker.tasks.linear_algebra._question import Question


def make_form_matrix(question: Question) -> Expression | None:
    """By polarization, entry (i, j) is (q(eᵢ + eⱼ) - q(eᵢ - eⱼ)) / 4."""
    form = question.operands[0]
    form = form.operands[-1] if isinstance(form, nodes.Relation) else form
    names = sorted(collect_names(form))
    is_polynomial = not nodes.contains_node(form, (nodes.Call, nodes.Unparsed))
    if not is_polynomial or names not in (
        ["x", "y"],
        ["x", "y", "z"],
        ["x_1", "x_2"],
        ["x_1", "x_2", "x_3"],
    ):
        return None

    def make_entry(row: str, column: str) -> Expression:
        first, second = (
            substitute(form, {n: nodes.make_integer((n == row) + s * (n == column)) for n in names})
            for s in (1, -1)
        )
        return nodes.Quotient(nodes.make_difference(first, second), nodes.make_integer(4))

    rows = [nodes.Tuple(tuple(make_entry(row, column) for column in names)) for row in names]
    return nodes.Matrix(tuple(rows))
