"""Whether matrices or vectors have a property, or for which value of a parameter."""

import re
from collections.abc import Iterator
from functools import partial
from operator import neg

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.checker.answers import find_outcome
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra import _numeric as numeric
from flashgen.checker.tasks.linear_algebra._forms import make_form_matrix
from flashgen.checker.tasks.linear_algebra._parameters import (
    Predicate,
    check_predicate,
    has_full_rank,
    is_in_span,
    is_singular,
    negate_predicate,
)
from flashgen.checker.tasks.linear_algebra._question import (
    Goal,
    Question,
    generate_goal_claims,
    get_literal_shape,
    make_identity_literal,
)
from flashgen.checker.tasks.linear_algebra._spectrum import check_spectrum
from flashgen.checker.toolkit.discrete.problems import make_text_claim
from flashgen.checker.toolkit.verdicts import make_verdict_claims
from flashgen.checker.toolkit.wording import format_passage


def _is_eigenvector(evaluator: Evaluator, matrix: Array) -> bool:
    return any(matrix.entries) and not has_full_rank(evaluator, matrix)


def _is_zero(_evaluator: Evaluator, matrix: Array) -> bool:
    return not any(matrix.entries)


def _is_symmetric(_evaluator: Evaluator, matrix: Array) -> bool:
    return matrix == matrix.transpose()


def _has_orthogonal_columns(evaluator: Evaluator, matrix: Array, *, is_unit: bool = False) -> bool:
    gram = linear.require_array(linear.multiply(evaluator.backend, matrix.transpose(), matrix))
    gaps = [
        abs(entry - (i == j))
        for i, row in enumerate(gram.rows)
        for j, entry in enumerate(row)
        if is_unit or i != j
    ]
    if any(it.imag for it in matrix.entries) or numeric.EPSILON < max(gaps) < 0.02:
        raise EvaluationError("the entries are complex, or may be rounded")
    return bool(max(gaps) <= numeric.EPSILON)


def _is_definite(minimum: float, evaluator: Evaluator, matrix: Array) -> bool:
    if not _is_symmetric(evaluator, matrix):
        raise EvaluationError("definiteness needs a symmetric matrix")
    return all(it.real > minimum for it in numeric.compute_eigenvalues(evaluator, matrix))


def _is_diagonalizable(evaluator: Evaluator, matrix: Array) -> bool:
    values, backend = numeric.compute_eigenvalues(evaluator, matrix), evaluator.backend
    for value in values:
        if value.imag or (values.count(value) > 1 and value.real % 1):
            raise EvaluationError("it needs real eigenvalues, of which the repeated are integers")
        if values.count(value) > 1:
            scaled = linear.make_diagonal([int(value.real)] * len(values))
            shifted = linear.combine(backend.subtract, matrix, scaled)
            if linear.compute_nullity(backend, shifted) < values.count(value):
                return False
    return True


def _make_source(template: str, question: Question) -> Expression | None:
    """Return `template`, or else the matrix of a form, or the operands as columns."""
    if question.signature in ("X", "E"):
        return make_form_matrix(question)
    if template:
        ordered = question.select_operands("MVN")
        size = (get_literal_shape(ordered.operands[0]) or (1,))[0]
        return substitute(
            ordered.instantiate_template(template), {"I": make_identity_literal(size)}
        )
    if question.signature == "M":
        return question.operands[0]
    columns = [
        column
        for kind, it in zip(question.signature, question.operands, strict=True)
        for column in (_list_columns(it) if kind == "M" else [it])
    ]
    return nodes.Transpose(nodes.Tuple(tuple(columns)))


def _list_columns(matrix: Expression) -> list[Expression]:
    units = make_identity_literal((get_literal_shape(matrix) or (1, 1))[1]).operands
    return [nodes.Product((matrix, it)) for it in units]


def _check_property(predicate: Predicate, template: str, question: Question) -> Iterator[Claim]:
    is_whole_space = re.search(r"[ℝℂ]|[Rr][\^²³]", format_passage(question.model.question))
    if predicate in (_is_basis, _is_spanning) and question.signature != "M" and not is_whole_space:
        return
    if question.signature == "M" and question.model.answer.search(r"(?:its|the) eigenvalues are"):
        yield from check_spectrum(question)
    antonyms = (b for pair in _ANTONYMS for a, b in (pair, pair[::-1]) if a == question.label)
    if source := _make_source(template, question):
        yield from check_predicate(predicate, question, source, next(antonyms, ""))


def _check_invariant(function: str, question: Question) -> Iterator[Claim]:
    matrix, value = question.select_operands("MN").operands

    def has_value(evaluator: Evaluator, array: Array) -> bool:
        invariant = evaluator.evaluate(nodes.Call(function, (nodes.Constant(array),)))
        return bool(evaluator.compare(invariant, "=", evaluator.evaluate(value)))

    return check_predicate(has_value, question, matrix)


def _check_similarity(question: Question) -> Iterator[Claim]:
    def is_similar(budget: Budget) -> bool:
        evaluator = Evaluator(budget=budget)
        first, second = (
            numeric.list_similarity_invariants(evaluator, it) for it in question.operands
        )
        return first == second

    return make_verdict_claims(question.model, is_similar, "similar", ambiguity=question.ambiguity)


def _check_angle_type(question: Question) -> Iterator[Claim]:
    def is_acute(budget: Budget) -> bool:
        return bool(
            Evaluator(budget=budget).evaluate_scalar(question.instantiate_template("a·b")) > 0
        )

    if (outcome := find_outcome(question.model, {True: "acute", False: "obtuse"})) and outcome[1]:
        expected = make_text_claim(
            question.model,
            lambda it: (
                ("obtuse or right" if outcome[0] else "acute") * (is_acute(it) != outcome[0])
            ),
        )
        yield replace(expected, ambiguity=question.ambiguity)


def _is_hermitian(_evaluator: Evaluator, matrix: Array) -> bool:
    return matrix == matrix.transpose().map(lambda entry: entry.conjugate())


def _is_unitary(evaluator: Evaluator, matrix: Array) -> bool:
    gaps = [abs(it - 1) for it in numeric.compute_singular_values(evaluator, matrix)]
    if numeric.EPSILON < max(gaps) < 0.02:
        raise EvaluationError("the entries may be rounded")
    return max(gaps) <= numeric.EPSILON


def _is_spanning(evaluator: Evaluator, matrix: Array) -> bool:
    return has_full_rank(evaluator, matrix.transpose())


def _is_basis(evaluator: Evaluator, matrix: Array) -> bool:
    return has_full_rank(evaluator, matrix) and _is_spanning(evaluator, matrix)


def _is_nilpotent(evaluator: Evaluator, matrix: Array) -> bool:
    return not any(linear.compute_power(evaluator.backend, matrix, len(matrix.rows)).entries)


def _check_definiteness(question: Question) -> Iterator[Claim]:
    source = question.operands[0] if question.signature == "M" else make_form_matrix(question)
    words = question.model.answer.words
    outcome = find_outcome(question.model, _DEFINITENESS)
    if not (source and outcome and outcome[1]) or len(re.findall("definit", words)) != 1:
        return

    def find_expected(budget: Budget) -> str:
        evaluator = Evaluator(budget=budget)
        matrix = numeric.evaluate_array(evaluator, source)
        classes = [
            f"{name} {kind}"
            for name, signed in (("positive", matrix), ("negative", matrix.map(neg)))
            for kind, minimum in (("definite", 0), ("semidefinite", -numeric.EPSILON))
            if _is_definite(minimum, evaluator, signed)
        ] or ["indefinite"]
        return "" if outcome[0] in classes else classes[0]

    yield replace(make_text_claim(question.model, find_expected), ambiguity=question.ambiguity)


_DEFINITENESS = {
    f"{sign} {kind}": f"{sign}[ -]{kind.replace('semi', 'semi-?')}"
    for sign in ("positive", "negative")
    for kind in ("definite", "semidefinite")
} | {"indefinite": "indefinite"}
_SINGULAR = (
    r"fails? to be invertible|not invertible|non-?invertible|no inverse|(?<!non-)singul(?:ar|är"
    r"|ière)"
)
_INVERTIBLE = r"have an inverse|invertible|non-?singular|invertierbar|inversible|可逆"
_INDEPENDENT = r"ind[eé]pend[ae]nt(?:es|s)?|independientes|unabhängig|线性无关"
_DEPENDENT = r"dependent|dependientes|abhängig|线性相关"
_ANTONYMS = ((_SINGULAR, _INVERTIBLE), (_INDEPENDENT, _DEPENDENT))
_WORDS = (
    r"linear\w*|linéairement|true|false|quadratic|which|make[s]?|so|such|columns?|set|qué|valor"
    r"|valeur|wert|points"
)
_is_orthonormal = partial(_has_orthogonal_columns, is_unit=True)
# fmt: off
# The words of a property, its signature, its test, and the template of the tested matrix.
_PROPERTIES: tuple[tuple[str, str, Predicate, str], ...] = (
    (_SINGULAR, "M", is_singular, ""),
    (_INVERTIBLE, "M", negate_predicate(is_singular), ""),
    (_INDEPENDENT, "M|VV+", has_full_rank, ""),
    (_DEPENDENT, "M|VV+", negate_predicate(has_full_rank), ""),
    (r"one-to-one|injective", "M", has_full_rank, ""),
    (r"onto(?=\W*\Z)|surjective", "M", _is_spanning, ""),
    (r"parallel", "VV", negate_predicate(has_full_rank), ""),
    (r"coplanar", "VVV", negate_predicate(has_full_rank), ""),
    (r"collinear", "VVV", negate_predicate(has_full_rank), "(b - a, c - a)^T"),
    (r"(?:lies? )?in the span(?: of)?|a linear combination of", "VV+", is_in_span, ""),
    (r"in the (?:column space|range|image)", "VM", is_in_span, ""),
    (r"in the (?:null ?space|kernel)", "VM|MV", _is_zero, "a b"),
    (rf"(?:form )?a basis(?= (?:of|for) {PLACEHOLDER}\W*\Z)", "VV+", _is_basis, ""),
    (rf"span(?= {PLACEHOLDER}\W*\Z)", "VV+", _is_spanning, ""),
    ("idempotent", "M", _is_zero, "a^2 - a"),
    ("nilpotent", "M", _is_nilpotent, ""),
    ("commute", "MM", _is_zero, "a b - b a"),
    ("inverses|the inverse of", "MM", _is_zero, "a b - I"),
    (r"an eigenvalue(?: of)?", "NM|MN", is_singular, "a - b I"),
    (r"an eigenvector(?: of)?", "MV|VM", _is_eigenvector, "(b, a b)^T"),
    (r"orthonormal", "M|VV+", _is_orthonormal, ""),
    (r"orthogonal", "M", _is_orthonormal, ""),
    (r"orthogonal|perpendicular|orthogonaux|ortogonales|正交", "VV+", _has_orthogonal_columns, ""),
    (r"positive? semi-?definite?|psd", "M", partial(_is_definite, -numeric.EPSILON), ""),
    (r"positive?[ -]definite?|définie positive|definida positiva|正定", "[MXE]",
     partial(_is_definite, 0), ""),
    (r"diagonali[sz](?:able|ierbar)|可对角化", "M", _is_diagonalizable, ""),
    (r"(?:skew|anti)-?symmetric(?= ?\?)", "M", _is_zero, "a + a^T"),
    (r"symmetric(?= ?[.?]\Z)", "M", _is_symmetric, ""),
    (r"unitary", "M", _is_unitary, ""),
    (r"hermitian(?= ?\?)", "M", _is_hermitian, ""),
    (r"in (?:rref|reduced (?:row[ -])?echelon form)", "M", _is_zero, "a - rref(a)"),
)
_GOALS = [
    Goal("class", "classify|definiteness", "[MXE]", _check_definiteness, _WORDS),
    Goal("parameter", rf"(?:has|have) rank(?= {PLACEHOLDER})", "MN", partial(_check_invariant,
         "rank"), _WORDS),
    Goal("parameter", rf"(?:has|have) determinant(?= {PLACEHOLDER})", "MN",
         partial(_check_invariant, "det"), _WORDS),
    Goal("similarity", "similar", "MM", _check_similarity),
    Goal("angle", "acute|obtuse", "VV", _check_angle_type, "angle|acute|obtuse|right"),
] + [
    Goal("parameter", pattern, signature, partial(_check_property, predicate, template),
         _WORDS if signature != "M" else _WORDS.replace("columns?|", ""))
    for pattern, signature, predicate, template in _PROPERTIES
]
_EXAMPLES = (
    Example("Is $[[2,4],[1,2]]$ invertible?", ["No."], ["Yes, it is."]),
    Example("Are (1,0,1), (0,1,1) and (1,1,0) linearly independent?", ["Yes"], ["No"]),
    Example("Is $[[4,1],[0,4]]$ diagonalizable?", ["No"], ["Yes"]),
    Example("Is $[[1,2],[2,1]]$ positive definite?", ["No"], ["Yes"]),
    Example("Is $(1,2)$ an eigenvector of $[[3,1],[1,3]]$?", ["No"], ["Yes"]),
    Example("Is the form $x^2+2xy+3y^2$ positive definite?", ["Yes"], ["No"]),
    Example("Are (1,3) and (2,6) independent?", ["They are dependent."], ["They are independent."]),
    Example("Is (1,1,1) in the span of (1,0,0) and (0,1,0)?", ["No"], ["Yes"]),
    Example("Classify the quadratic form $x^2+2xy+y^2$.", ["Positive semidefinite"],
            ["Indefinite"]),
    Example("For which $k$ is $[[1,k],[2,6]]$ singular?", ["$k=3$"], ["$k=-3$"]),
    Example("For which $k$ is $[[k,1],[9,k]]$ singular?", [r"$k=\pm3$", "3 or -3"], ["$k=3$"]),
    Example("For which $b$ is $[[1,b],[b,4]]$ positive definite?", ["$|b|<2$"], ["$b<2$"]),
    Example("Is $T(x,y)=(x-y,2y-2x)$ injective?", ["No"], ["Yes"]),
    Example("Is (2,1) in the column space of [[1,3],[2,6]]?", ["No"], ["Yes"]),
    Example("For which $k$ is $[[1,k],[2,6]]$ invertible?", [r"$k\ne3$"], [r"$k\ne12$"]),
)
# fmt: on

TASK = Task(
    "matrix-property",
    "Whether matrices or vectors have a property, or the parameter for which they have it.",
    {
        "en": "basis|span|rank|onto|determinant|symmetric",
        "mul": "|".join(goal.pattern for goal in _GOALS),
    },
    partial(generate_goal_claims, _GOALS),
    _EXAMPLES,
)
