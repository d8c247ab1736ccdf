"""Steps of Newton's method for a root."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import claim_estimate, make_estimate_claim
from flashgen.checker.toolkit.calculus.graph import evaluate_float
from flashgen.checker.toolkit.calculus.question import (
    Function,
    Question,
    define_task,
    get_value,
    take_count,
)

_MAX_STEP_COUNT = 20


def _read_index(node: Expression) -> int | None:
    match = re.fullmatch(r"x_(\d)", node.name) if isinstance(node, nodes.Symbol) else None
    return int(match[1]) if match else None


def _read_start(statement: Statement) -> tuple[int, Expression] | None:
    index = _read_index(statement.operands[0])
    return (
        (index, get_value(statement))
        if index is not None and statement.operators == ("=",)
        else None
    )


def _read_equation(statement: Statement) -> Function | None:
    head = statement.operands[0]
    if (
        statement.operators != ("=",)
        or collect_names(*statement.operands) != {"x"}
        or (isinstance(head, nodes.Symbol) and not collect_names(get_value(statement)))
    ):
        return None
    return Function(nodes.make_difference(head, get_value(statement)), "x")


def _compute_iterates(
    function: Function, start: Expression, step_count: int, evaluator: Evaluator
) -> list[float]:
    x = evaluate_float(start, evaluator)
    for _ in range(step_count):
        step = nodes.Quotient(function.body, function.differentiate().body)
        x -= evaluate_float(step, evaluator.bind({function.variable: evaluator.backend.convert(x)}))
    return [x]


def generate_claims(question: Question) -> Iterator[Claim]:
    step_count = take_count(
        question, r"(?:newton\S* (?:raphson |method )?)?(?:steps?|iterations?|schritte?)"
    ) or int(bool(question.take_match("once|next|a single")))
    start = question.take_first(_read_start)
    function = question.take_first(_read_equation) or question.take_function()
    if not function or not (
        start := start
        or ((0, point) if (point := question.take_point(function.variable)) else None)
    ):
        return
    first_index, value = start
    question.take_all(
        lambda it: it.clause.tokens[0][:1] in ((r"\sqrt",), ("√",)) or None
    )  # the root that is approximated
    asked = [
        index - first_index for index in question.take_all(lambda it: _read_index(it.operands[0]))
    ]
    results = [
        (result, index - first_index)
        for result in list_results(question.model)
        if result.statement.operators
        and (index := _read_index(result.head))
        and index > first_index
    ]
    for result, count in results:
        yield make_estimate_claim(
            question,
            "the iterate",
            partial(_compute_iterates, function, value, count),
            replace(result, is_certain=True),
        )
    step_count = max(asked, default=step_count)
    if not results and 0 < step_count <= _MAX_STEP_COUNT:
        yield from claim_estimate(
            question, "the iterate", partial(_compute_iterates, function, value, step_count)
        )


TASK = define_task(
    "newton-method",
    "The iterates of Newton's method for a root of a function.",
    {
        "en": r"newton(?:'s)?(?:[-– ]raphson)?",
        "de": "newtonverfahren",
        "fr": "newton",
        "es": "newton",
        "zh": "牛顿",
    },
    generate_claims,
    [
        Example(
            "One step of Newton's method for $f(x)=x^2-2$ from $x_0=1$",
            ["$x_1=1.5$", "$3/2$"],
            ["$x_1=0.5$"],
        ),
        Example(
            "Newton's method for $x^3=10$ with $x_0=2$: find $x_2$.", ["$2.1545$"], ["$2.1667$"]
        ),
    ],
    known_words=r"method|verfahren|méthode|método|us(?:e|ing)|apply|perform|approximat\w+|estimate"
    r"|root|zero|solution|solve|start\w*|initial|guess|iterate|after",
)
