"""The recurrence of a power series solution, and the eigenvalues of a boundary value problem."""

import math
from collections.abc import Iterator
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Unknown
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import ZERO, Expression
from flashgen.algebra.parser.formula import fill_template, parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.identities import (
    compute_real,
    decide_identity,
    sample_symbols,
)
from flashgen.checker.toolkit.multivariable.differential_system import System, read_system
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem

_SAMPLE_INDEX = 7
_MAX_DEGREE = 2


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    system = read_system(model)
    if system and system.is_linear and len(system.orders) == 1:
        is_eigenproblem = read_problem(model).mentions(r"eigen\w+|propres?|propios?")
        yield from (_claim_eigenvalues if is_eigenproblem else _claim_recurrence)(model, system)


def _claim_eigenvalues(model: NoteModel, system: System) -> Iterator[Claim]:
    """Only y'' + λy = 0 is read, with y or y' zero at each end."""
    standard = parse_expression("a + λ b")
    symbols = dict(zip("ba", trees.make_symbols(system.symbols[::2]), strict=False))
    conditions = system.conditions
    if system.residuals != [substitute(standard, symbols)] or len(conditions) != 2:
        return
    if any(it.value != ZERO for it in conditions) or conditions[0].point == conditions[1].point:
        return
    is_mixed = conditions[0].symbol != conditions[1].symbol
    multiples = ("n - 1/2", "n + 1/2") if is_mixed else ("n", "n + 1", "n - 1")
    length = {"l": trees.subtract_trees(conditions[1].point, conditions[0].point)}
    values = [[fill_template(f"(({it}) pi/l)^2", **length)] for it in multiples]
    results = [it for it in read_formulas(model.answer) if "n" in collect_names(it.value)]
    goal = Goal(r"\lambda_n", values, "λ(?:_n)?", needs_label=len(results) > 1)
    results = [it for it in results if it.is_equality and "x" not in collect_names(it.value)]
    yield from claim_goals(model, [goal], find_ambiguity(model), results)


def _claim_recurrence(model: NoteModel, system: System) -> Iterator[Claim]:
    variable = system.variable or "x"
    formulas = [
        it
        for it in read_formulas(model.answer)
        if it.is_equation and it.is_parsed and it.has_head(r"[abc]_[nk](?:[-+]\d)?")
    ]
    is_polynomial = trees.compute_degree(system.residuals[0], {variable}) <= _MAX_DEGREE
    if len(formulas) != 1 or not is_polynomial:
        return
    formula = formulas[0]
    stem, index_name = formula.heads[0][0], formula.heads[0][2]

    def decide_recurrence(budget: Budget) -> Decision:
        def name_term(node: Expression) -> Expression:
            if not (isinstance(node, nodes.Symbol) and node.index and node.name[0] == stem):
                return node
            index = round(compute_real(node.index, budget, {index_name: _SAMPLE_INDEX}))
            return nodes.Symbol(f"{stem}_{index}")

        head, stated = (
            nodes.transform(it, name_term) for it in (formula.operands[0], formula.value)
        )
        stated = substitute(stated, {index_name: trees.make_constant(_SAMPLE_INDEX)})
        coefficients = system.list_coefficients()
        leading = substitute(coefficients[-1], {variable: ZERO})
        if not isinstance(head, nodes.Symbol) or not compute_real(
            leading, budget, sample_symbols([leading], 0)
        ):
            return Unknown(Reason.UNSUPPORTED, "0 is not an ordinary point")
        power = int(head.name.partition("_")[2]) - system.order
        terms = [
            trees.make_product(
                trees.bind_point(
                    trees.make_derivative(coefficient, *[variable] * j), {variable: ZERO}
                ),
                trees.make_constant(Fraction(math.perm(power - j + k, k), math.factorial(j))),
                nodes.Symbol(f"{stem}_{power - j + k}"),
            )
            for k, coefficient in enumerate(coefficients)
            for j in range(min(_MAX_DEGREE, power) + 1)
        ]
        if not collect_names(stated) <= collect_names(*terms):
            return Unknown(Reason.AMBIGUOUS, "it is not a recurrence of these coefficients")
        expected = trees.solve_affine(trees.make_sum(*terms), head.name)
        wording = f"with {index_name} = {_SAMPLE_INDEX} it is {{}}, not {{}}"
        return decide_identity(expected, stated, budget, wording=wording)

    is_shifted = "(x-" in model.question.text.replace(" ", "") or "!" in model.question.text
    ambiguity = find_ambiguity(model, "about|around|cent\\w+|frobenius")
    ambiguity = ambiguity or "the series may have another form" * is_shifted
    if any(it.startswith(f"{stem}_") and it[2:3].isalpha() for it in collect_names(formula.value)):
        yield make_claim(decide_recurrence, formula, formula.heads[0], ambiguity)


TASK = Task(
    "series-solution",
    "The recurrence of a power series solution, or the eigenvalues of y'' + λy = 0.",
    {
        "en": r"recurrence|recursion|eigenvalues",
        "de": r"rekursion\w*|eigenwerte",
        "fr": r"récurrence|valeurs propres",
        "es": r"recurrencia|valores propios",
        "zh": r"递推",
    },
    generate_claims,
    [
        Example(
            "Recurrence of the power series solution of $y''-xy=0$",
            [r"$a_{n+2}=\frac{a_{n-1}}{(n+2)(n+1)}$", r"$c_{k+3}=\frac{c_k}{(k+3)(k+2)}$"],
            [r"$a_{n+2}=\frac{a_{n-1}}{n(n+1)}$"],
        ),
        Example(
            r"Eigenvalues of $y''+\lambda y=0$, $y(0)=0$, $y(2)=0$",
            [r"$\lambda_n=n^2\pi^2/4$"],
            [r"$\lambda_n=n^2\pi^2/2$"],
        ),
    ],
)
