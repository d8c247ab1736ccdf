"""Numerical tests on given matrices, and claims that report their outcome."""

from collections.abc import Callable, Sequence

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.errors import BudgetExceededError, DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.printing import format_value
from flashgen.checker.answers import Result, find_result_ambiguity
from flashgen.checker.claim import Claim
from flashgen.checker.tasks.linear_algebra._question import Question, make_diagonal_literal
from flashgen.checker.toolkit.calculus import answers as calculus
from flashgen.checker.toolkit.identities import sample_symbols

EPSILON = 1e-9
# Invertible matrices with no other property, which do not commute.
GENERIC_MATRICES = (
    "((2, 1, 0), (-1, 3, 2), (4, 0, 5))", "((1, -2, 3), (2, 5, 1), (0, 1, 7))",
    "((3, 0, 1), (1, 2, -4), (2, 2, 1))", "((1, 4, 0), (0, 2, 3), (5, 1, 1))",
)  # fmt: skip
_MAX_EIGENVALUE_COUNT = 6


def evaluate_array(evaluator: Evaluator, node: Expression) -> Array:
    """The tests on it use floats, so its entries must be in their range."""
    array = linear.require_array(evaluator.evaluate(node))
    if not all(abs(it) < 1e100 for it in array.entries):
        raise EvaluationError("an entry is too large")
    return array


def compute_eigenvalues(evaluator: Evaluator, matrix: Array) -> list[complex]:
    """Return the eigenvalues by QR iteration, confirmed by the traces of the matrix's powers."""
    size = len(linear.require_square(matrix).rows)
    if size > _MAX_EIGENVALUE_COUNT or any(abs(it) > 1e15 for it in matrix.entries):
        raise BudgetExceededError
    evaluator.budget.spend(100 * size**3)
    backend = get_precise_backend(100)
    converted = backend.context.matrix([list(row) for row in matrix.map(backend.convert).rows])
    try:
        values = backend.context.eig(converted, right=False)
    except RuntimeError as error:
        raise EvaluationError("the QR iteration does not converge") from error
    for exponent in range(1, size + 1):
        trace = linear.compute_trace(backend, linear.compute_power(backend, matrix, exponent))
        if abs(sum(it**exponent for it in values) - backend.convert(trace)) > EPSILON:
            raise EvaluationError("two methods disagree on the eigenvalues")
    return [complex(round(float(it.real), 13), round(float(it.imag), 13)) for it in values]


def compute_singular_values(evaluator: Evaluator, matrix: Array) -> list[complex]:
    adjoint = matrix.transpose().map(lambda entry: entry.conjugate())
    gram = linear.multiply(evaluator.backend, adjoint, matrix)
    return [it**0.5 for it in compute_eigenvalues(evaluator, gram)]


def compute_condition_number(evaluator: Evaluator, matrix: Array) -> list[complex]:
    values = sorted(map(abs, compute_singular_values(evaluator, matrix)))
    if not values[0]:
        raise DomainError("the matrix is singular")
    return [values[-1] / values[0]]


def list_similarity_invariants(evaluator: Evaluator, node: Expression) -> object:
    """Return the eigenvalues λ, and the ranks of A - λI and of its square."""
    matrix = evaluate_array(evaluator, node)
    values = sorted(compute_eigenvalues(evaluator, matrix), key=lambda it: it.real)
    if any(it.imag or it.real % 1 for it in values):
        raise EvaluationError("the eigenvalues are not integers")
    shifts = (make_diagonal_literal([nodes.Constant(int(it.real))] * len(values)) for it in values)
    ranks = (fill_template(f"rank((a - b)^{k})", a=node, b=it) for it in shifts for k in (1, 2))
    return values, list(map(evaluator.evaluate, ranks))


def get_tolerance(*expressions: Expression) -> float:
    """Return just under one unit in the last printed decimal place."""
    return max(0.99 * calculus.get_tolerance(nodes.Tuple(expressions)), EPSILON)


def is_parallel(vector: Sequence[Scalar], direction: Sequence[Scalar], tolerance: float) -> bool:
    """Return whether `vector` is within `tolerance` of a multiple of `direction`."""
    pairs = [(complex(a), complex(b)) for a, b in zip(vector, direction, strict=True)]
    scale = sum(a * b.conjugate() for a, b in pairs) / (sum(abs(b) ** 2 for _, b in pairs) or 1)
    return all(abs(a - scale * b) <= 2 * tolerance * max(abs(a), 1) for a, b in pairs)


def find_length_error(
    question: Question, vectors: Sequence[Expression], evaluator: Evaluator
) -> str:
    """Return an error if the question asks for unit vectors, and `vectors` has none."""
    if not question.mentions(r"\bunit\b|orthonormal|(?<!un)(?<!not )(?<!without )normali[sz]ed"):
        return ""
    lengths = {it: abs(evaluator.evaluate_scalar(nodes.Call("norm", (it,)))) for it in vectors}
    has_remark = question.model.answer.search(r"normali|divid|length|scal|over")
    has_unit = any(abs(length - 1) <= 2 * get_tolerance(it) for it, length in lengths.items())
    return "" if has_unit or has_remark else f"its length is {format_value(lengths[vectors[-1]])}"


def make_test_claim(
    question: Question, results: Sequence[Result], find_error: Callable[[Evaluator], str]
) -> Claim:
    """Claim that `results` answer `question`. `find_error` says why they don't, or returns "".

    The symbols of the operands get seeded values.
    """

    def decide_claim(budget: Budget) -> Decision:
        symbols = sample_symbols(question.operands, 2)
        error = find_error(Evaluator(budget=budget, bindings=symbols))
        error += "".join(f" at {k} = {format_value(it)}" for k, it in symbols.items() if error)
        return Refuted(counterexample=error) if error else Verified("it meets the definition")

    last = results[-1]
    return Claim(
        decide_claim,
        last.location,
        question.subject,
        ambiguity=question.ambiguity or find_result_ambiguity(question.model, [last.statement]),
        answers_question=True,
        covers=[it.statement for it in results],
        rule="wrong-value",
        message="this does not answer the question",
    )
