"""Answers that are not unique: bases of subspaces, and factorizations."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.environment import get_defined_name, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import parse_expression
from flashgen.algebra.printing import format_value
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra import _numeric as numeric
from flashgen.checker.tasks.linear_algebra._question import (
    Goal,
    Question,
    generate_goal_claims,
    get_kind,
    list_typed_results,
)
from flashgen.checker.tasks.linear_algebra._spectrum import list_stated_vectors
from flashgen.checker.tasks.linear_algebra._subspaces import check_subspace


def _check_gram_schmidt(question: Question) -> Iterator[Claim]:
    results = list_stated_vectors(question.model)
    results = results if len(results) == len(question.operands) else results[-1:]

    def find_error(evaluator: Evaluator) -> str:
        backend, basis = evaluator.backend, list[linear.Array]()
        for operand in question.operands:
            vector = numeric.evaluate_array(evaluator, operand)
            for other in (it for it in basis if any(it.entries)):
                products = [linear.multiply(backend, it, other, "·") for it in (vector, other)]
                projection = linear.multiply(backend, backend.divide(*products), other)
                vector = linear.combine(backend.subtract, vector, projection)
            basis.append(vector)
        for node in (it.expression for it in results):
            stated = numeric.evaluate_array(evaluator, node)
            pairs = [zip(*linear.pair_entries(stated, it), strict=True) for it in basis]
            if not any(numeric.is_parallel(a, b, numeric.get_tolerance(node)) for a, b in pairs):
                return f"up to scale, the vectors are {', '.join(map(format_value, basis))}"
        return numeric.find_length_error(question, [results[-1].expression], evaluator)

    if results:
        yield numeric.make_test_claim(question, results, find_error)


def _check_steady_state(question: Question) -> Iterator[Claim]:
    """The matrix may act on columns or on rows."""
    results = list_stated_vectors(question.model)[-1:]

    def find_error(evaluator: Evaluator) -> str:
        matrix = linear.require_square(evaluator.evaluate(question.operands[0]))
        vector = numeric.evaluate_array(evaluator, results[0].expression)
        tolerance = numeric.get_tolerance(results[0].expression)
        images = [
            linear.multiply(evaluator.backend, it, vector) for it in (matrix, matrix.transpose())
        ]
        is_fixed = any(numeric.is_parallel(it.entries, vector.entries, tolerance) for it in images)
        return "" if is_fixed else "one step changes the vector"

    if results:
        yield numeric.make_test_claim(question, results, find_error)


def _check_factors(names: str, template: str, question: Question) -> Iterator[Claim]:
    """`template` is the product of the factors `names`, which the answer must name or multiply."""
    results = list_typed_results(question.model, "M")
    factors = {get_defined_name(it.head).replace("Λ", "D"): it.expression for it in results}
    if not results:
        return
    if factors.keys() == set(names):
        product = substitute(parse_expression(template), factors)
    elif len(results) == 1 and isinstance(results[0].expression, nodes.Product):
        product = results[0].expression
        if list(map(get_kind, product.operands)).count("M") < 2:
            return
    else:
        return

    def find_error(evaluator: Evaluator) -> str:
        actual, expected = map(evaluator.evaluate, (product, question.operands[0]))
        pairs = linear.pair_entries(actual, expected)
        tolerance = numeric.get_tolerance(product) * float(sum(abs(it) for _, it in pairs))
        is_equal = all(abs(complex(a) - complex(b)) <= tolerance for a, b in pairs)
        return "" if is_equal else f"the factors multiply to {format_value(actual)}"

    if "pivot" in question.model.text or "swap" in question.model.text:
        question = replace(question, ambiguity="the rows may be permuted")
    yield numeric.make_test_claim(question, results, find_error)


def _check_canonical_form(question: Question) -> Iterator[Claim]:
    """An echelon form is row equivalent to the matrix, and a Jordan form is similar to it."""
    results = list_typed_results(question.model, "M")

    def list_invariants(evaluator: Evaluator, node: Expression) -> object:
        if not question.mentions("jordan"):
            return evaluator.evaluate(nodes.Call("rref", (node,)))
        return numeric.list_similarity_invariants(evaluator, node)

    def find_error(evaluator: Evaluator) -> str:
        pair = question.operands[0], results[0].expression
        first, second = (list_invariants(evaluator, it) for it in pair)
        return "it is not equivalent to the matrix" * (first != second)

    if len(results) == 1 and "." not in results[0].location.text:
        yield numeric.make_test_claim(question, results, find_error)


_BASIS = r"bas(?:is|e)|span\w*|describe"
_FACTORS = r"factor\w*|decompos\w+|zerlegung|décomposition|descomposición|分解|doolittle"
# fmt: off
_GOALS = (
    Goal("left null space", "left null ?space", "M", partial(check_subspace, "left null"), _BASIS),
    Goal("null space", r"null ?space|kernel|kerns?|noyau|núcleo|零空间", "M",
         partial(check_subspace, "null"), _BASIS),
    Goal("column space", r"column space|image|range|spaltenraums?|列空间", "M",
         partial(check_subspace, "column"), _BASIS),
    Goal("row space", r"row space|zeilenraums?", "M", partial(check_subspace, "row"), _BASIS),
    Goal("orthogonal basis", r"gram\W{1,2}schmidt|施密特", "VV+", _check_gram_schmidt,
         r"apply|use|process|not|before|without|second|third|(?:un)?normali[sz]\w+|ortho\w+|basis"),
    Goal("orthogonal vector", r"(?:orthogonal|perpendicular) (?:to|complement)", "V+",
         partial(check_subspace, "null"), rf"{_BASIS}|both|unit|non-?zero"),
    Goal("steady state", r"steady[ -]state|stationary", "M", _check_steady_state,
         r"column|row|stochastic|transition|distribution|markov|chain"),
    Goal("canonical form", r"jordan(?= (?:normal |canonical )?form)|(?<!reduced )row[ -]echelon",
         "M",
         _check_canonical_form, r"normal|canonical|reduce"),
    Goal("LU factors", "lu", "M", partial(_check_factors, "LU", "L U"), _FACTORS),
    Goal("QR factors", "qr", "M", partial(_check_factors, "QR", "Q R"), _FACTORS),
    Goal("Cholesky factor", "cholesky", "M", partial(_check_factors, "L", "L L^T"), _FACTORS),
    Goal("diagonalization", r"diagonali[sz](?:e|ation|iere|er|a)|对角化", "M",
         partial(_check_factors, "PD", "P D P^{-1}"), "orthogonally"),
    Goal("SVD", "svd|singular value decomposition", "M", partial(_check_factors, "UΣV", "U Σ V^T")),
)
_EXAMPLES = (
    Example("Basis of the kernel of [[1,2],[3,6]]", ["(-2,1)", r"$\{(4,-2)\}$"], ["(2,1)"]),
    Example("Basis for the column space of [[1,2],[3,6]]", ["(1,3)"], ["(1,2)"]),
    Example("Apply Gram-Schmidt to (1,1) and (2,0).", ["(1,1), (1,-1)"], ["(1,1), (0,-2)"]),
    Example("Steady state of [[0.5,0.25],[0.5,0.75]]", ["(1/3, 2/3)"], ["(2/3, 1/3)"]),
    Example("LU decomposition of [[1,2],[4,9]]", ["L = [[1,0],[4,1]], U = [[1,2],[0,1]]"],
            ["L = [[1,0],[-4,1]], U = [[1,2],[0,1]]"]),
    Example("Jordan form of [[1,-1],[1,3]]", ["[[2,1],[0,2]]"], ["[[2,0],[0,2]]"]),
    Example("Diagonalize [[1,1],[0,2]].", ["P = [[1,1],[0,1]], D = [[1,0],[0,2]]"],
            ["P = [[1,1],[0,1]], D = [[2,0],[0,1]]"]),
)
# fmt: on

TASK = Task(
    "decomposition",
    "A basis of a subspace, a Gram–Schmidt basis, or the factors of a matrix.",
    {"mul": "|".join(goal.pattern for goal in _GOALS)},
    partial(generate_goal_claims, _GOALS),
    _EXAMPLES,
)
