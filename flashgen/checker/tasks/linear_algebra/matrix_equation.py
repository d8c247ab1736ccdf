"""What follows from an equation in unspecified matrices or vectors, tested on a solution of it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Refuted, Verified
from flashgen.algebra.environment import collect_names, get_defined_name, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template, parse_expression
from flashgen.algebra.polynomials import expand_polynomial
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._numeric import GENERIC_MATRICES
from flashgen.checker.tasks.linear_algebra._question import (
    NEUTRAL_WORDS,
    get_kind,
    make_identity_literal,
    read_question,
)
from flashgen.checker.toolkit.verdicts import make_verdict_claims

_SCALARS = {"λ": 11, "c": 7, "k": 4, "n": 3, "α": 7}
_VOCABULARY = (
    r"satisf\w+|express|terms|simplify|solve|invertible|assuming|eigenvalue|eigenvector|size|same"
    r"|true|false|always|equal|every|hold|necessarily|\w"
)
Witnesses = dict[str, Expression]


def _split_acronym(node: Expression) -> Expression:
    """`AXB` is parsed as one name."""
    if (
        isinstance(node, nodes.Symbol)
        and node.name[1:]
        and node.name.isalpha()
        and node.name.isupper()
    ):
        return nodes.Product(tuple(map(nodes.Symbol, node.name)))
    return node


def _make_witnesses(equation: nodes.Relation, evaluator: Evaluator) -> Witnesses:
    """Solve `Av = cv`, or a polynomial equation in one matrix by its companion matrix."""
    match equation.operands:
        case nodes.Product(
            (nodes.Symbol(matrix), nodes.Symbol(name))
        ), nodes.Product() | nodes.Negation() as image:
            value = substitute(image, {name: nodes.ONE})
            witness = fill_template("((c, 1), (0, 13))", c=value)
            return {
                matrix: witness,
                name: parse_expression("(2, 0)"),
                "I": make_identity_literal(2),
            }
    name = min(collect_names(equation) - {"I", "O"})
    residual = substitute(
        nodes.make_difference(*equation.operands), {"I": nodes.ONE, "O": nodes.ZERO}
    )
    *coefficients, leading = expand_polynomial(residual, name, evaluator) or [0]
    if not 1 < (size := len(coefficients)) < 5:
        raise EvaluationError("the equation is not a polynomial of degree 2 to 4")
    rows = [
        [*(int(i == j + 1) for j in range(size - 1)), evaluator.backend.divide(-it, leading)]
        for i, it in enumerate(coefficients)
    ]
    return {name: nodes.Constant(linear.make_matrix(rows)), "I": make_identity_literal(size)}


def _holds_for(sides: Sequence[Expression], witnesses: Witnesses, budget: Budget) -> bool:
    evaluator = Evaluator(budget=budget, bindings=_SCALARS)
    first, second = (evaluator.evaluate(substitute(it, witnesses)) for it in sides)
    if sides[1] == nodes.ZERO:
        return not any(linear.get_entries(first))
    return bool(evaluator.compare(first, "=", second))


def _make_generic_witnesses(*expressions: Expression) -> Witnesses:
    names = sorted(it for it in collect_names(*expressions) - {"I"} if it.isupper())
    matrices = dict(zip(names, map(parse_expression, GENERIC_MATRICES), strict=False))
    return matrices | {"I": make_identity_literal(3)}


def _read_test(
    model: NoteModel, equation: nodes.Relation, targets: Sequence[Expression], stated: Expression
) -> Callable[[Budget], bool] | None:
    """Return the test of the `stated` result, which solves `equation` or equals the target."""
    left, right = equation.operands
    matrices = {it for it in collect_names(equation) - {"I", "O"} if it.isupper()}
    if "X" in matrices and not targets and model.question.search("matri|invertible"):
        sides = [substitute(it, {"X": stated}) for it in (left, right)]
        is_solved = collect_names(stated) <= matrices - {"X"} | {"I"} and len(matrices) > 1
        return partial(_holds_for, sides, _make_generic_witnesses(*sides)) if is_solved else None
    if len(matrices) != 1 or len(targets) != 1 or not matrices <= collect_names(*targets):
        return None
    if nodes.contains_node(targets[0], (nodes.Call, nodes.Transpose)):
        return None  # it need not be a function of the matrix's minimal polynomial
    is_eigenpair = isinstance(left, nodes.Product) and collect_names(equation) & set("vxu")
    if not (
        is_eigenpair or model.question.search("matri") or "I" in collect_names(equation, *targets)
    ):
        return None
    if model.question.search("eigenvalue"):
        vector = nodes.get_children(left)[-1:]
        targets, stated = [nodes.Product((targets[0], *vector))], nodes.Product((stated, *vector))

    def is_correct(budget: Budget) -> bool:
        witnesses = _make_witnesses(equation, Evaluator(budget=budget))
        if model.question.search("invertible"):  # this raises DomainError for a singular witness
            Evaluator(budget=budget).evaluate(fill_template("a^{-1}", a=witnesses[min(matrices)]))
        return _holds_for((targets[0], stated), witnesses, budget)

    return is_correct


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    statements = model.question.statements
    if len(statements) > 6 or NEUTRAL_WORDS.list_unknown_words(model.question.words, _VOCABULARY):
        return
    if model.question.search("symmetric|triangular|diagonal"):
        return
    trees = [nodes.transform(it.clause.expression, _split_acronym) for it in statements]
    equations = [it for it in trees if isinstance(it, nodes.Relation)]
    if (
        len(equations) != 1
        or equations[0].operators != ("=",)
        or not re.search("[A-Z]", model.question.text)
    ):
        return
    equation = equations[0]
    if nodes.contains_node(equation, (nodes.Unparsed, nodes.Tuple, nodes.Matrix, nodes.Statistic)):
        return
    targets = [
        it
        for it in trees
        if it is not equation and not get_defined_name(it) and get_kind(it) == "X"
    ]
    targets = [it for it in targets if any(map(str.isupper, collect_names(it)))]
    is_about_matrices = re.search(r"matri|det|tr\b", model.question.text)
    if (
        is_about_matrices
        and not targets
        and model.question.search(r"\A(?:is|does|true or false)\b")
    ):
        is_true = partial(_holds_for, equation.operands, _make_generic_witnesses(equation))
        has_any_size = all(it == ("n", "n") for it in read_question(model).shapes)
        if has_any_size and not model.question.search(r"\bif\b"):
            yield from make_verdict_claims(model, is_true)
        return
    result = find_result(model)
    if (
        not result
        or nodes.contains_node(equation, nodes.Call)
        or model.answer.search(r"\b(?:not|if)\b")
    ):
        return
    is_result = not result.statement.operators or result.head in (*targets, nodes.Symbol("X"))
    test = _read_test(model, equation, targets, nodes.transform(result.expression, _split_acronym))
    if test and is_result:
        yield Claim(
            lambda budget: Verified("tested on a solution") if test(budget) else Refuted(),
            result.location, r"\text{the result}", is_optional=True, answers_question=True,
            covers=[result.statement], rule="wrong-formula", message="this does not follow",
        )  # fmt: skip


TASK = Task(
    "matrix-equation",
    "The solution of an equation in unspecified matrices, its consequences, or its validity.",
    {
        "en": r"matrix|matrices|invertible|\\?det|a ?(?:\\\w+[ {]*)?[vx](?=\}? ?=)"
        r"|[anp]\^[23](?= ?=)"
    },
    generate_claims,
    [
        Example("Solve $XB=C$ for the matrix $X$.", ["$X=CB^{-1}$"], ["$X=B^{-1}C$"]),
        Example("A matrix satisfies $A^2+A-3I=0$. Find $A^{-1}$.", ["$(A+I)/3$"], ["$-(A+I)/3$"]),
        Example("If $Av=2v$, what is $A^3v$?", ["$8v$"], ["$6v$"]),
        Example("If $P^2=P$, simplify $(I-2P)^2$.", ["$I$"], ["$I-4P$"]),
        Example(r"Is $\det(AB)=\det(BA)$ for all square matrices?", ["Yes"], ["No"]),
    ],
)
