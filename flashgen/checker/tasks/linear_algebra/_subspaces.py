"""Subspaces that a matrix or a list of conditions defines."""

from collections.abc import Iterator
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.errors import EvaluationError, ShapeError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.tasks.linear_algebra import _numeric as numeric
from flashgen.checker.tasks.linear_algebra._question import Question
from flashgen.checker.tasks.linear_algebra._spectrum import list_stated_vectors
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.multivariable.regions import split_conditions


def check_subspace(space: str, question: Question) -> Iterator[Claim]:
    """`space` is "null", "left null", "row" or "column". Vector operands are the rows."""
    results = list_stated_vectors(question.model)
    expressions = tuple(it.expression for it in results)

    def find_error(evaluator: Evaluator) -> str:
        operands = question.operands
        source = operands[0] if question.signature == "M" else nodes.Tuple(tuple(operands))
        matrix = numeric.evaluate_array(evaluator, source)
        matrix = matrix.transpose() if space in ("column", "left null") else matrix
        stated = numeric.evaluate_array(evaluator, nodes.Tuple(expressions))
        get_rank = partial(linear.compute_rank, evaluator.backend)
        if stated.shape[1] != matrix.shape[1]:
            raise ShapeError("the vectors have another length")
        dimension = get_rank(matrix)
        if space.endswith("null"):
            dimension = matrix.shape[1] - dimension
            image = linear.multiply(evaluator.backend, matrix, stated.transpose())
            is_inside = not any(linear.get_entries(image))
        else:
            is_inside = get_rank(linear.make_matrix(matrix.rows + stated.rows)) == dimension
        if (
            not is_inside
            and numeric.get_tolerance(*expressions) < 0.05
            and "." in results[-1].location.text
        ):
            raise EvaluationError("the vectors may be rounded")
        if is_inside and get_rank(stated) < dimension and question.mentions("bas[ie]"):
            if len(results) < len(question.model.answer.statements):
                raise EvaluationError("the answer may name more vectors")
            return f"the space has dimension {dimension}"
        if not is_inside:
            return "a vector is not in the space"
        return numeric.find_length_error(question, expressions, evaluator)

    if results:
        yield numeric.make_test_claim(question, results, find_error)


def list_set_conditions(model: NoteModel) -> list[Expression]:
    """Return the question's relations between coordinates, also from `W = {(x, y) : …}`."""
    parts = (part for it in read_formulas(model.question) for part in split_conditions(it))
    return [
        it
        for it in parts
        if isinstance(it, nodes.Relation | nodes.Logic | nodes.Unparsed)
        if getattr(it, "operators", ()) != ("∈",)
    ]
