"""A derivative or an integral that follows from given values of unspecified functions."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import Definition, collect_names
from flashgen.algebra.errors import EvaluationError, ParseError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.parser.grammar import parse
from flashgen.algebra.parser.tokens import SymbolTable, make_tokens
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import Function, Question, define_task

_NAMES = "fghuvpq"
_MAX_CONSTRAINT_COUNT = 8
_X = nodes.Symbol("x")
_VOCABULARY = (
    r"differentiable|continuous|functions|odd|even|one-to-one|invertible|inverse|know|chain|product"
    r"|quotient|rule|us(?:e|ing)|satisf\w+|table"
)
_ESTIMATE = r"estimate|approximate|linear (?:approximation|estimate)|lineari[sz]ation|tangent line"


def _parse_operand(statement: Statement, index: int) -> Expression:
    """Parse `(fg)'(2)`, `(f∘g)'(2)` and `∫f` too, in which the argument `x` is left out."""
    texts = [*statement.clause.tokens[index]]
    if texts[:1] == ["∫"] and "d" not in texts:
        texts = [*_add_arguments(texts), "d", "x"]
    elif texts[:1] == ["("] and "'" in texts and texts[(prime := texts.index("'")) - 1] == ")":
        inner, order = texts[1 : prime - 1], texts.count("'")
        if inner[1:2] == ["∘"]:
            inner = [inner[0], "(", *inner[2:], ")"]
        function = Function(_parse_tokens(_add_arguments(inner)), "x")
        return function.differentiate(order).substitute_point(_parse_tokens(texts[prime + order :]))
    return _parse_tokens(texts)


def _add_arguments(texts: Sequence[str]) -> list[str]:
    pairs = pairwise([*texts, ""])
    return [x for it, after in pairs for x in [it, *"(x)" * (it in _NAMES and after != "(")]]


def _parse_tokens(texts: Sequence[str]) -> Expression:
    tokens = make_tokens(texts)
    try:
        return parse(tokens, SymbolTable(frozenset("xt"), frozenset(_NAMES)), is_plain=False)
    except ParseError as error:
        return nodes.Unparsed(str(error))


def _collect_given_functions(node: Expression) -> set[str]:
    return nodes.collect_callees(node).intersection(_NAMES)


def _apply_functional(node: Expression, degree: int, evaluator: Evaluator) -> Scalar:
    """Return the value of `node`, which is a derivative or an integral, for the function xⁿ."""
    backend = evaluator.backend
    match node:
        case nodes.Call(operands=(point,), derivative_order=order):
            power = (
                backend.power(evaluator.evaluate_scalar(point), degree - order)
                if degree > order
                else 1
            )
            return backend.multiply(math.perm(degree, order), power)
        case nodes.Integral(nodes.Call(operands=(nodes.Symbol(),)) as call, _, (low, high)):
            antiderivative = replace(call, derivative_order=max(call.derivative_order - 1, 0))
            degree += not call.derivative_order
            ends = (
                _apply_functional(replace(antiderivative, operands=(it,)), degree, evaluator)
                for it in (high, low)
            )
            return backend.divide(backend.subtract(*ends), 1 if call.derivative_order else degree)
    raise EvaluationError("a given value is not a derivative or an integral of one function")


def _fit_polynomial(
    constraints: Sequence[tuple[Expression, Expression]],
    degrees: Sequence[int],
    seed: str,
    evaluator: Evaluator,
) -> Expression:
    """Return a polynomial that meets `constraints`, with seeded values for what they leave open."""
    backend, generator = evaluator.backend, Random(seed)
    rows = [
        [
            *(_apply_functional(node, it, evaluator) for it in degrees),
            evaluator.evaluate_scalar(value),
        ]
        for node, value in constraints
    ]
    reduced, pivots, _ = linear.reduce_rows(backend, linear.make_matrix(rows))
    if len(degrees) in pivots:
        raise EvaluationError("the given values contradict each other")
    values: list[Scalar] = [
        0 if it in pivots else Fraction(generator.randrange(1, 50), 97)
        for it in range(len(degrees))
    ]
    for row, pivot in zip(reduced.rows, pivots, strict=False):
        values[pivot] = backend.subtract(row[-1], linear.sum_products(backend, row[:-1], values))
    powers = (nodes.Power(_X, nodes.make_integer(it)) if it else nodes.ONE for it in degrees)
    return nodes.Sum(
        tuple(nodes.Product((nodes.Constant(a), b)) for a, b in zip(values, powers, strict=True))
    )


def _rewrite_target(
    question: Question, statement: Statement, constraints: Sequence[tuple[Expression, Expression]]
) -> Expression | None:
    """Return the target. An inverse's derivative and a linear estimate use a given point."""
    target = _parse_operand(statement, 0)
    points = [
        (it, value)
        for it, value in constraints
        if isinstance(it, nodes.Call) and not it.derivative_order
    ]
    texts = "".join(it for it in statement.clause.tokens[0] if it not in "{}")
    if re.match(r"\(\w\^-1\)'\(", texts) and isinstance(target, nodes.Substitution):
        sources = [
            it for it, value in points if (value,) == target.bounds and it.function == texts[1]
        ]
        return (
            nodes.Quotient(nodes.ONE, replace(sources[0], derivative_order=1)) if sources else None
        )
    if "^-1" in texts or question.mentions("inverse"):
        return None
    if question.take_match(_ESTIMATE):
        if len(points) != 1 or not isinstance(target, nodes.Call) or target.derivative_order:
            return None
        center = points[0][0]
        return fill_template(
            "v + m (x - a)",
            v=center,
            m=replace(center, derivative_order=1),
            x=target.operands[0],
            a=center.operands[0],
        )
    return target


def generate_claims(question: Question) -> Iterator[Claim]:
    statements = question.passage.statements
    givens = [
        it
        for it in statements
        if it.operators == ("=",)
        and not collect_names(it.operands[1])
        and not isinstance(it.operands[1], nodes.Unparsed)
    ]
    constraints = [(_parse_operand(it, 0), it.operands[1]) for it in givens]
    definitions = {
        k: it
        for k, it in question.context.definitions.items()
        if it.parameters and _collect_given_functions(it.body)
    }
    targets = [
        it
        for it in statements
        if not it.operators and it.clause.tokens[0][3:] and it.text[1:] != "(x)"
    ]
    if not 0 < len(givens) <= _MAX_CONSTRAINT_COUNT or len(targets) != 1:
        return
    names = {min(_collect_given_functions(it), default="") for it, _ in constraints}
    target, result = _rewrite_target(question, targets[0], constraints), find_result(question.model)
    if "" in names or names & definitions.keys() or not target or not result:
        return
    question.mark_read(
        *givens,
        *targets,
        *(it for it in statements if getattr(it.operands[0], "function", "") in definitions),
    )
    parities = [index for index, it in enumerate(("even", "odd")) if question.mentions(it)]
    if parities[1:] or (parities and len(names) > 1):
        return
    degrees = [
        it for it in range((len(givens) + 3) * (1 + len(parities))) if parities in ([], [it % 2])
    ]

    def compute_goal(budget: Budget) -> Expression:
        """The target is determined if it has one value for two choices of the functions."""
        values = []
        for seed in range(2):
            fitted = dict(definitions)
            for name in names:
                own = [it for it in constraints if name in _collect_given_functions(it[0])]
                polynomial = _fit_polynomial(
                    own, degrees, f"{name}{seed}", Evaluator(budget=budget)
                )
                fitted[name] = Definition(polynomial, ("x",))
            values.append(evaluate_float(target, Evaluator(fitted, budget=budget)))
        if not math.isclose(*values, rel_tol=1e-9, abs_tol=1e-9):
            raise EvaluationError("the given values do not determine it")
        fraction = Fraction(values[0]).limit_denominator(10**5)
        if not math.isclose(fraction, values[0], rel_tol=1e-12, abs_tol=1e-9):
            raise EvaluationError("it is not a simple fraction")
        return nodes.make_fraction(fraction)

    yield make_value_claim(
        question.model, compute_goal, targets[0].text, result, question.model.conventions
    )


TASK = define_task(
    "given-function-values",
    "A derivative, an integral or a linear estimate from given values of unspecified functions.",
    {"en": r"[fghuv]'+(?=\(-?\d)|(?:\\displaystyle)?\\int(?=_[^=]{1,30}=)|∫"},
    generate_claims,
    [
        Example("$f(1)=2$, $f'(1)=5$, $g(1)=3$, $g'(1)=4$. Find $(fg)'(1)$.", ["23"], ["20"]),
        Example("$h(x)=f(x^2)$ and $f'(9)=2$. Find $h'(3)$.", ["12"], ["2"]),
        Example("$f(1)=4$ and $f'(1)=3$. Find $(f^{-1})'(4)$.", ["$1/3$"], ["3"]),
        Example(r"If $\int_0^4f(x)\,dx=6$, find $\int_0^2f(2x)\,dx$.", ["3"], ["6"]),
        Example(r"$f$ is even and $\int_0^2f=5$. Find $\int_{-2}^2f$.", ["10"], ["0"]),
        Example("$f(1)=4$ and $f'(1)=2$. Estimate $f(1.2)$.", ["4.4"], ["6.4"]),
        Example("$f'(1)=2$. Find $f'(3)$.", not_refuted=["6"]),
    ],
    known_words=_VOCABULARY,
)
