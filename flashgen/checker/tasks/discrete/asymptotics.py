"""The order of growth of a formula, or of the solution of a recurrence."""

import math
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.discrete.problems import make_text_claim
from flashgen.checker.toolkit.discrete.wording import COMMON_WORDS, normalize_passage

_VOCABULARY = (
    r"recurr\w+|relation|satisf\w+|solution|apply|master|theorem|thm|method|asymptotic\w*|tight\w*"
    r"|bound|complexity|running|time|growth|order|big|theta|notation|simplest|simplify|express|case"
    r"|merge|sort|binary|search|karatsuba|strassen|tree|recursion|algorithm|best|[a-zθ]"
)
_REQUEST = r"big.(?:o|theta)|order of growth|asymptotic|[θo].notation"
_LOGARITHMS = ("log", "ln", "lg", "logbase")


class _Growth(NamedTuple):
    """The growth of exp(rate·n) · n^degree · (log n)^log_degree. Faster ones compare greater."""

    rate: float = 0
    degree: float = 0
    log_degree: float = 0

    def multiply_by(self, other: "_Growth", exponent: float = 1) -> "_Growth":
        return _Growth(*(round(a + exponent * b, 9) for a, b in zip(self, other, strict=True)))

    def __str__(self) -> str:
        factors = (
            f"{math.exp(self.rate):.3g}^n" * bool(self.rate),
            "n" * bool(self.degree) + f"^{self.degree:.3g}" * (self.degree not in (0, 1)),
            f"log{f'^{self.log_degree:g}' * (self.log_degree != 1)} n" * bool(self.log_degree),
        )
        return f"Θ({' '.join(filter(None, factors)) or 1})"


def _split_bound(node: Expression) -> tuple[str, Expression]:
    """Return "Θ" or "O" and its argument, or "" and `node`."""
    match nodes.get_default_parse(node):
        case nodes.Statistic(operator=name, operands=(body,)) | nodes.Call(name, (body,)):
            pass
        case nodes.Product((nodes.Symbol(name), body)):
            pass
        case _:
            return "", node
    return (name[0], body) if name[0] in "ΘO" else ("", node)


def _evaluate_number(node: Expression, budget: Budget) -> float:
    value = Evaluator(budget=budget).evaluate_scalar(node)
    if value.imag or not abs(value) < 1e6:
        raise EvaluationError("a base or an exponent must be a small real number")
    return float(value.real)


def _compute_growth(node: Expression, budget: Budget) -> _Growth:
    node = nodes.get_default_parse(_split_bound(node)[1])
    compute = partial(_compute_growth, budget=budget)
    if collect_names(node) <= {"c"}:
        return _Growth()
    match node:
        case nodes.Symbol("n"):
            return _Growth(degree=1)
        case nodes.Sum(terms):
            growths = [compute(nodes.strip_negation(it)) for it in terms]
            if growths.count(max(growths)) == 1 or not nodes.contains_node(node, nodes.Negation):
                return max(growths)
        case nodes.Product(factors):
            return _Growth(*(round(sum(it), 9) for it in zip(*map(compute, factors), strict=True)))
        case nodes.Quotient(top, bottom):
            return compute(top).multiply_by(compute(bottom), -1)
        case nodes.Power(base, nodes.Symbol("n")) if (size := _evaluate_number(base, budget)) > 0:
            return _Growth(round(math.log(size), 9))
        case nodes.Power(base, exponent):
            return _Growth().multiply_by(compute(base), _evaluate_number(exponent, budget))
        case nodes.Call("sqrt", (operand,)):
            return _Growth().multiply_by(compute(operand), 0.5)
        case nodes.Call(name, (operand, *_)) if name in _LOGARITHMS:
            if not (inner := compute(operand)).rate and inner.degree > 0:
                return _Growth(log_degree=1)
    raise EvaluationError("the order of growth is not a product of standard functions")


def _solve_recurrence(name: str, body: Expression, budget: Budget) -> _Growth:
    """Solve `T(n) = a T(n/b) + f(n)` by the master theorem, or `T(n) = a T(n - b) + f(n)`."""
    terms = body.operands if isinstance(body, nodes.Sum) else (body,)
    calls = [it for it in nodes.walk(body) if isinstance(it, nodes.Call) and it.function == name]
    recursive = [it for it in terms if calls[0] in nodes.walk(it)]
    others = tuple(it for it in terms if it not in recursive)
    if len(set(calls)) != 1 or any(isinstance(it, nodes.Negation) for it in recursive):
        raise EvaluationError("the recurrence has subproblems of several sizes")
    counts = [
        nodes.transform(it, lambda node: nodes.ONE if node == calls[0] else node)
        for it in recursive
    ]
    count = _evaluate_number(nodes.Sum(tuple(counts)), budget)
    cost = _compute_growth(nodes.Sum(others or (nodes.ONE,)), budget)
    sizes = [
        Evaluator(budget=budget, bindings={"n": it}).evaluate_scalar(calls[0].operands[0])
        for it in (720_720, 2 * 720_720)
    ]
    if count < 1 or not others or cost.rate or cost.log_degree < 0:
        raise EvaluationError("the master theorem does not apply")
    if sizes[1] == 2 * sizes[0] and 0 < sizes[0] < 720_720:
        critical = _Growth(degree=round(math.log(count, 720_720 / sizes[0]), 9))
        is_balanced = cost.degree == critical.degree
        return cost.multiply_by(_Growth(log_degree=1)) if is_balanced else max(cost, critical)
    if sizes[1] - sizes[0] == 720_720 and sizes[0] < 720_720 and cost.degree >= 0:
        rate = round(math.log(count) / (720_720 - sizes[0]), 9)
        return _Growth(rate) if rate else cost.multiply_by(_Growth(degree=1))
    raise EvaluationError("the subproblem must have the size n/b or n - b")


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    bounds = [it for s in model.answer.statements if (it := _split_bound(s.operands[-1]))[0]]
    formulas = [it for it in model.question.statements if "n" in collect_names(it.operands[-1])]
    if (
        not bounds
        or len(formulas) != 1
        or COMMON_WORDS.list_unknown_words(model.question.words, _VOCABULARY)
    ):
        return
    head, body = formulas[0].operands[0], formulas[0].operands[-1]
    name = head.function if isinstance(head, nodes.Call) and formulas[0].operators else ""
    is_recurrence = any(getattr(it, "function", None) == name for it in nodes.walk(body))
    is_plain = re.search(_REQUEST, normalize_passage(model.question)) and not _split_bound(body)[0]
    symbols = {it.name for it in nodes.walk(body) if isinstance(it, nodes.Symbol)}
    if not (is_recurrence or is_plain) or symbols - {"n", "c", "Θ"}:
        return
    # The result is the last bound, unless the answer opens with one.
    is_opening = not model.answer.split_at(model.answer.statements[0])[0]
    is_first = is_opening and _split_bound(model.answer.statements[0].operands[-1])[0]
    sign, stated = bounds[0 if is_first and bounds[0][0] >= bounds[-1][0] else -1]

    def find_expected(budget: Budget) -> str:
        expected = (
            _solve_recurrence(name, body, budget)
            if is_recurrence
            else _compute_growth(body, budget)
        )
        growths = [_compute_growth(it, budget) for _, it in bounds]
        growth = _compute_growth(stated, budget)
        if all(abs(a - b) < 0.011 for a, b in zip(growth, expected, strict=True)):
            return ""
        if (sign == "O" and growth > expected) or expected in growths:
            raise EvaluationError("the bound may be loose, or belong to another recurrence")
        return str(expected)

    if not collect_names(stated) - {"n"}:
        yield make_text_claim(model, find_expected)


TASK = Task(
    "order-of-growth",
    "The order of growth of a formula, or of a recurrence by the master theorem.",
    {"mul": rf"n ?[-/] ?\d(?=[}})\\])|frac ?\{{?n\}}?\{{?\d|{_REQUEST}"},
    generate_claims,
    [
        Example("Solve $T(n)=8T(n/2)+n^2$.", [r"$\Theta(n^3)$"], [r"$\Theta(n^2\log n)$"]),
        Example("T(n) = 7T(n/2) + O(n^2)", [r"$O(n^{\log_2 7})$", "O(n^2.81)"], ["O(n^2)"]),
        Example("Solve $T(n)=2T(n-1)+1$.", [r"$\Theta(2^n)$"], [r"$\Theta(n^2)$"]),
        Example(r"Big-O of $4n\log n+n$", [r"$O(n\log n)$"], ["$O(n)$"], ["$O(n^2)$"]),
    ],
)
