"""One coefficient or term of an expansion."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.polynomials import expand_rational
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity

_CONSTANT_TERM = r"constant term|term independent of|konstante term|terme constant|常数项"
_COEFFICIENT = r"coeff(?:icient)?|koeffizient(?:en)?|coeficiente|系数"
_WORDS = (
    rf"{_CONSTANT_TERM}|{_COEFFICIENT}|terms?|binomial(?! coeff)"
    r"|expan\w+|theorem|use|using|containing"
    r"|simplified|product|entwicklung|développement|desarrollo|展开式|中"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    statements = model.question.statements
    if any(it.operators for it in statements) or len(statements) > 2:
        return
    formulas = [it.operands[0] for it in statements]
    sums = [it for it in formulas if nodes.contains_node(it, nodes.Sum)]
    monomials = [it for it in formulas if it not in sums]
    if model.question.search(_CONSTANT_TERM):
        monomials = [nodes.ONE]
    if len(sums) != 1 or len(monomials) != 1 or not collect_names(*sums):
        return
    if not (collect_names(*monomials) or monomials == [nodes.ONE]):
        return
    result = find_result(model, _COEFFICIENT)
    if not result or (
        collect_names(result.expression) and nodes.contains_node(result.expression, nodes.Sum)
    ):
        return
    (expression,), (monomial,) = sums, monomials

    def compute_expected(budget: Budget) -> Expression:
        coefficient = nodes.Constant(_find_coefficient(expression, monomial, budget))
        is_term = collect_names(result.expression)
        return nodes.Product((coefficient, monomial)) if is_term else coefficient

    ambiguity = find_wording_ambiguity(model, _WORDS)
    yield make_value_claim(
        model, compute_expected, r"\text{the coefficient}", result, ambiguity=ambiguity
    )


def _find_coefficient(expression: Expression, monomial: Expression, budget: Budget) -> Scalar:
    """Expand in one variable. The coefficient must then be a multiple of the monomial's rest."""
    variable = min(collect_names(monomial) or collect_names(expression))
    others = sorted(collect_names(expression, monomial) - {variable})
    ratios = []
    for start in (2, 5):
        evaluator = Evaluator(budget=budget, bindings={k: n for n, k in enumerate(others, start)})
        (terms, divisor), (top, bottom) = (
            expand_rational(it, variable, evaluator) for it in (expression, monomial)
        )
        if not all(it and not any(it[:-1]) for it in (divisor, top, bottom)):
            raise EvaluationError("it is not a sum of powers")
        index, backend = len(top) - len(bottom) + len(divisor) - 1, evaluator.backend
        term = backend.multiply(terms[index] if 0 <= index < len(terms) else 0, bottom[-1])
        ratios.append(backend.divide(term, backend.multiply(divisor[-1], top[-1])))
    if ratios[0] != ratios[1]:
        raise EvaluationError("the coefficient depends on another symbol")
    return ratios[0]


TASK = Task(
    "coefficient",
    "A coefficient or a term in the expansion of a binomial or of another polynomial.",
    {
        "en": r"coeff(?:icient)?|constant term|term (?:in|independent|containing)|term of",
        "de": r"koeffizient(?:en)?|konstante term",
        "fr": r"terme constant",
        "es": r"coeficiente",
        "zh": r"系数|常数项",
    },
    generate_claims,
    [
        Example("Coefficient of $x^2$ in $(1-2x)^6$", ["60"], ["-60", "15"]),
        Example("Find the term in $a^3b$ of $(2a+b)^4$.", ["$32a^3b$"], ["$8a^3b$"]),
        Example(r"Constant term of $(x^2+\frac2x)^6$?", ["240"], ["60"]),
    ],
)
