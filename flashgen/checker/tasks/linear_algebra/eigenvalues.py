"""Eigenvalues, eigenvectors, singular values and the characteristic polynomial."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.budget import Budget
from flashgen.algebra.decide import decide_equality
from flashgen.algebra.decisions import Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.printing import format_value
from flashgen.checker.answers import Result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._numeric import (
    compute_condition_number,
    compute_eigenvalues,
    compute_singular_values,
    evaluate_array,
    make_test_claim,
)
from flashgen.checker.tasks.linear_algebra._question import (
    Goal,
    Question,
    check_value,
    generate_goal_claims,
    get_kind,
    get_literal_shape,
    list_typed_results,
    make_identity_literal,
)
from flashgen.checker.tasks.linear_algebra._spectrum import (
    EIGENVALUES,
    check_eigenvectors,
    check_number,
    check_spectrum,
)


def _check_polynomial(question: Question) -> Iterator[Claim]:
    """Accept both det(A - λI) and det(λI - A)."""
    model, matrix = question.model, question.operands[0]
    candidates = [
        Result(statement, operand, is_certain=True)
        for statement in model.answer.statements
        for operand in statement.operands[-2 if statement.operands[-1] == nodes.ZERO else -1 :]
        if len(collect_names(operand)) == 1 and get_kind(operand) == "X"
        if nodes.contains_node(operand, (nodes.Power, nodes.Product))
    ]
    if not candidates:
        return
    result = candidates[-1]
    (name,) = collect_names(result.expression)
    context = replace(model.context.undefine(name), has_matrices=False)

    if name.isupper():  # a capital letter would be sampled as a matrix
        context = context.define({name: nodes.Symbol("λ")})

    def make_polynomial(budget: Budget) -> Expression:
        size = len(evaluate_array(Evaluator(budget=budget), matrix).rows)
        scaled = nodes.Product((nodes.Symbol(name), make_identity_literal(size)))
        monic = nodes.Call("det", (nodes.make_difference(scaled, matrix),))
        negated = decide_equality(nodes.Negation(monic), result.expression, context, budget)
        return nodes.Negation(monic) if size % 2 and isinstance(negated, Verified) else monic

    yield make_value_claim(
        model, make_polynomial, question.subject, result, context, ambiguity=question.ambiguity
    )


def _check_eigenvalue_of_vector(question: Question) -> Iterator[Claim]:
    operands = [question.operands[question.signature.index(kind)] for kind in "MV"]
    quotient = replace(question, operands=operands).instantiate_template(r"\frac{(a b)·b}{b·b}")
    if not question.mentions(r"\A\W*is\b|whether"):
        yield from check_value(lambda _: quotient, "N")(question)


def _select_eigenvalue(
    select: Callable[..., complex], evaluator: Evaluator, matrix: Array
) -> list[complex]:
    """The order may be by value or by magnitude."""
    values = compute_eigenvalues(evaluator, matrix)
    return [select(values, key=lambda it: it.real), select(values, key=abs)]


def _compute_spectral_radius(evaluator: Evaluator, matrix: Array) -> list[complex]:
    return [max(map(abs, compute_eigenvalues(evaluator, matrix)))]


def _compute_spectral_norm(evaluator: Evaluator, matrix: Array) -> list[complex]:
    return [max(map(abs, compute_singular_values(evaluator, matrix)))]


def _check_condition_number(question: Question) -> Iterator[Claim]:
    numbers = [it for it in question.operands if get_kind(it) == "N"]
    if numbers in ([], [nodes.Number("2")]):
        yield from check_number(compute_condition_number)(question)


def _check_multiplicity(question: Question) -> Iterator[Claim]:
    """The algebraic multiplicity is the nullity of a high power of A - λI."""
    matrix, *values = question.select_operands("MN").operands
    size = (get_literal_shape(matrix) or (1,))[0]
    value = values[0] if values else fill_template(f"tr(a)/{size}", a=matrix)  # the only eigenvalue
    shifted = replace(question, operands=[matrix, value, make_identity_literal(size)])
    kinds = [it for it in ("algebraic", "geometric") if question.mentions(it)] or ["dimension"]
    for kind in kinds:
        view = replace(shifted, label=kind, needs_label=True) if kinds[1:] else shifted
        yield from check_value(f"nullity((a - b c)^{{{size if kind == 'algebraic' else 1}}})")(view)


def _check_minimal_polynomial(question: Question) -> Iterator[Claim]:
    """It vanishes at the matrix, and its degree is the rank of the matrix's powers."""
    model, results = question.model, list_typed_results(question.model, "X")[-1:]
    if not results or len(names := collect_names(results[0].expression)) != 1:
        return

    def find_error(evaluator: Evaluator) -> str:
        backend, matrix = evaluator.backend, evaluate_array(evaluator, question.operands[0])
        size = len(matrix.rows)
        powers = [linear.compute_power(backend, matrix, it).entries for it in range(size + 1)]
        reduced, pivots, _ = linear.reduce_rows(backend, linear.make_matrix(powers).transpose())
        degree = len(pivots)
        for x in range(2, size + 4):
            expected = x**degree - sum(reduced.rows[it][degree] * x**it for it in pivots)
            stated = evaluator.bind({min(names): x}).evaluate_scalar(results[0].expression)
            if abs(stated) != abs(expected):
                return f"it has degree {degree}, and the value {format_value(expected)} at {x}"
        return ""

    if len(model.answer.statements) == 1:
        yield make_test_claim(question, results, find_error)


def _check_remaining_eigenvalue(question: Question) -> Iterator[Claim]:
    matrix, *given = question.select_operands("MN").operands
    if (get_literal_shape(matrix) or (0,))[0] == len(given) + 1:
        goal = fill_template("tr(a) - b", a=matrix, b=nodes.Sum(tuple(given)))
        yield from check_value(lambda _: goal, "N")(question)


_EIGENVECTORS = (
    r"eigen(?:vectors?|vektor(?:en)?|space|raum)|vecteurs? propres?|autovector(?:es)?|特征向量"
)
_ASSOCIATION = r"correspond\w*|associ\w+|belong\w*|basis|unit|normali[sz]ed|each|multiplicit\w+"
# fmt: off
_GOALS = (
    Goal("characteristic polynomial", r"char(?:acteristic|\.)? (?:poly(?:nomial)?|equation)"
         r"|charakteristische\w? polynom|polynôme caractéristique|polinomio característico"
         r"|特征多项式", "M", _check_polynomial, "factor(?:ed)?"),
    Goal("minimal polynomial", "minim(?:al|um) polynomial", "M", _check_minimal_polynomial),
    Goal("spectral radius", "spectral radius|spektralradius|rayon spectral|谱半径", "M",
         check_number(_compute_spectral_radius)),
    Goal("spectral norm", "(?:spectral|operator) norm|largest singular value", "M",
         check_number(_compute_spectral_norm)),
    Goal("condition number", "condition number", "M|MN|NM", _check_condition_number,
         "norm|spectral"),
    Goal("eigenvalue", "(?:largest|greatest|dominant) eigenvalue", "M",
         check_number(partial(_select_eigenvalue, max))),
    Goal("eigenvalue", "(?:smallest|least) eigenvalue", "M",
         check_number(partial(_select_eigenvalue, min))),
    Goal("eigenvalue", "other|third|second|remaining", "MN+|N+M", _check_remaining_eigenvalue,
         EIGENVALUES),
    Goal("Rayleigh quotient", "rayleigh quotient", "MV|VM", _check_eigenvalue_of_vector, "at"),
    Goal("multiplicity", r"(?:geometric|algebraic)(?: and \w+)? multiplicit\w+"
         r"|dim\w* of the eigenspace", "MN|NM",
         _check_multiplicity, f"{EIGENVALUES}|{_ASSOCIATION}"),
    Goal("multiplicity", r"(?:geometric|algebraic)(?: and \w+)? multiplicit\w+ of the eigenvalue",
         "M", _check_multiplicity),
    Goal("eigenvalue", EIGENVALUES, "MV|VM", _check_eigenvalue_of_vector,
         f"{_EIGENVECTORS}|{_ASSOCIATION}"),
    Goal("eigenvector", _EIGENVECTORS, "MN|NM", check_eigenvectors,
         f"{EIGENVALUES}|{_ASSOCIATION}"),
    Goal("eigenvector", _EIGENVECTORS, "M", check_eigenvectors,
         rf"(?:larg|small)\w+ eigenvalue|{_ASSOCIATION}"),
    Goal("eigenvalues", rf"{EIGENVALUES}|spectrum", "M", check_spectrum,
         r"complex|rotation|(?:with|and) (?:their )?(?:algebraic )?multiplicit\w+"),
    Goal("singular values", r"singular values|singulärwerte|valeurs singulières|奇异值", "M",
         partial(check_spectrum, is_singular=True)),
)
_EXAMPLES = (
    Example("Find the eigenvalues of [[5,2],[2,2]].",
            ["1 and 6", r"$\lambda_1=6$, $\lambda_2=1$", r"$\lambda=1,6$", r"$\{1, 6\}$"],
            ["The eigenvalues are 2 and 5.", "6", r"$\lambda=-1$ or $\lambda=-6$"]),
    Example("Eigenvalues of [[1,-2],[2,1]]", [r"$1\pm2i$"], [r"$1\pm4i$"]),
    Example("Eigenvalues of [[3,1],[0,3]]", ["3 (multiplicity 2)"], ["3, 1"]),
    Example("Eigenvector of [[5,2],[2,2]] for the eigenvalue 6", ["(4,2)", "$t(2,1)$"], ["(1,-2)"]),
    Example("Characteristic polynomial of [[1,0,0],[0,2,0],[0,0,3]]",
            ["$(1-t)(2-t)(3-t)$", "$(t-1)(t-2)(t-3)=0$"], ["$(t+1)(t+2)(t+3)$"]),
    Example("Spectral radius of [[1,2],[3,-4]]", ["5"], ["2"]),
    Example("Geometric multiplicity of the eigenvalue 3 of [[3,1],[0,3]]", ["1"], ["2"]),
    Example("Minimal polynomial of [[3,1],[0,3]]", ["$(x-3)^2$"], ["$x-3$"]),
    Example("Singular values of [[0,2],[-5,0]]", ["5 and 2"], ["25 and 4"]),
)
# fmt: on

TASK = Task(
    "eigenvalues",
    "A matrix's eigenvalues, eigenvectors, singular values, polynomials or condition number.",
    {"mul": "|".join(it.pattern for it in _GOALS if it.check is not _check_remaining_eigenvalue)},
    partial(generate_goal_claims, _GOALS),
    _EXAMPLES,
)
