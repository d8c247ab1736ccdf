"""A formula for the n-th power or the exponential of a given matrix."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import BudgetExceededError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._numeric import (
    evaluate_array,
    get_tolerance,
    make_test_claim,
)
from flashgen.checker.tasks.linear_algebra._question import (
    Goal,
    Question,
    check_value,
    list_typed_results,
    match_goals,
    read_question,
)

_TESTED_EXPONENTS = range(4, 10)


def _check_exponential(question: Question, exponent: Expression) -> Iterator[Claim]:
    results = list_typed_results(question.model, "M")[-1:]

    def find_error(evaluator: Evaluator) -> str:
        backend = get_precise_backend(30)
        matrix = linear.require_square(evaluator.evaluate(exponent)).map(backend.convert)
        if len(matrix.rows) > 4 or max(map(abs, matrix.entries)) > 100:
            raise BudgetExceededError
        expected = backend.context.expm(backend.context.matrix([*map(list, matrix.rows)]))
        stated = evaluate_array(evaluator, results[0].expression).entries
        tolerance = get_tolerance(results[0].expression)
        pairs = zip(stated, expected, strict=False)
        differs = any(abs(complex(a) - complex(b)) > tolerance * (1 + abs(b)) for a, b in pairs)
        return "it is not the exponential" * differs

    if results:
        yield make_test_claim(question, results, find_error)


def _check_power(question: Question) -> Iterator[Claim]:
    power, results = question.operands[0], list_typed_results(question.model, "M")[-1:]
    if isinstance(power, nodes.Power) and power.base == nodes.Symbol("e"):
        yield from _check_exponential(question, power.exponent)
    elif isinstance(power, nodes.Power) and not collect_names(power):
        yield from check_value("a", "M")(question)
    if not isinstance(power, nodes.Power) or not isinstance(power.exponent, nodes.Symbol):
        return
    name = power.exponent.name

    def find_error(evaluator: Evaluator) -> str:
        for exponent in _TESTED_EXPONENTS:
            inner = evaluator.bind({name: exponent})
            expected = inner.evaluate(power)
            if not inner.compare(expected, "=", inner.evaluate(results[0].expression)):
                return f"at {name} = {exponent} it is {format_value(expected)}"
        return ""

    if not results or collect_names(results[0].expression) != {name}:
        return
    head = results[0].head
    is_same_base = isinstance(head, nodes.Power) and any(
        head in it.operands for it in question.model.question.statements
    )
    if is_same_base or not results[0].statement.operators:
        yield make_test_claim(question, results, find_error)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    goal = Goal("power", "power", "M", _check_power, "closed|general|integer|positive|exponential")
    return match_goals([goal], read_question(model), f"{model.question.words} power")


TASK = Task(
    "matrix-power",
    "A formula for the n-th power or the exponential of a given matrix.",
    {"mul": r"\w*\}?\^\{?[nk]|[abm]\^\{?\d+|e\^\{?(?:t ?)?at?"},
    generate_claims,
    [
        Example("Let $A=[[1,0],[3,1]]$. Find $A^n$.", ["$[[1,0],[3n,1]]$"], ["$[[1,0],[3^n,1]]$"]),
        Example("$e^{At}$ for $A=[[0,2],[0,0]]$", ["$[[1,2t],[0,1]]$"], ["$[[1,e^{2t}],[0,1]]$"]),
    ],
)
