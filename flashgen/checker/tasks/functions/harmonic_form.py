"""A sum of a sine and a cosine, written as one sinusoid such as `R sin(x + α)`."""

import math
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.printing import format_value
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import (
    Result,
    find_result,
    list_results,
)
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example
from flashgen.checker.toolkit.calculus.answers import (
    Quantity,
    get_tolerance,
    make_claim,
    make_number_claim,
)
from flashgen.checker.toolkit.calculus.graph import (
    evaluate_float,
)
from flashgen.checker.toolkit.calculus.question import (
    Question,
    define_task,
    get_value,
)


def _read_form(statement: Statement) -> tuple[str, str, nodes.Call] | None:
    """Read `R sin(x + α)` as the names of the amplitude and of the phase, and the sinusoid."""
    node = nodes.get_default_parse(get_value(statement))
    match node:
        case nodes.Product(
            operands=(
                nodes.Symbol(name=amplitude),
                nodes.Call(
                    function="sin" | "cos", operands=(nodes.Sum(operands=(_, last)),)
                ) as call,
            )
        ):
            phase = nodes.strip_negation(last)
            return (amplitude, phase.name, call) if isinstance(phase, nodes.Symbol) else None
    return None


def generate_claims(question: Question) -> Iterator[Claim]:
    equations = [it for it in question.unread if it.operators == ("=",) and _read_form(it)]
    form = question.take_first(_read_form)
    function = question.take_function()
    body = function.body if function else equations[0].operands[0] if equations else None
    if not (form and body):
        return
    amplitude, phase, call = form
    question.take_assumptions()
    question.context = replace(question.context, assumptions=())
    variables = collect_names(call) - {phase}
    if len(variables) != 1 or collect_names(body) != variables:
        return

    def solve_equations(evaluator: Evaluator) -> tuple[float, float]:
        """`body` is `R cos α` times the form at α = 0, plus `R sin α` times it at π/2."""
        points = [evaluator.bind({min(variables): x}) for x in (0.3, 0.7)]
        (a, b, p), (c, d, q) = (
            [
                *(evaluate_float(call, it.bind({phase: x})) for x in (0.0, math.pi / 2)),
                evaluate_float(body, it),
            ]
            for it in points
        )
        if not (determinant := a * d - b * c):
            raise EvaluationError("the form does not depend on its phase")
        cosine, sine = (p * d - q * b) / determinant, (a * q - c * p) / determinant
        return math.hypot(cosine, sine), math.atan2(sine, cosine)

    def compute_phase(evaluator: Evaluator) -> list[float]:
        angles = [solve_equations(evaluator)[1] + k * math.tau for k in (0, 1, -1)]
        return [*angles, *map(math.degrees, angles)]

    def check_formula(result: Result, evaluator: Evaluator) -> Decision:
        tolerance = max(get_tolerance(it) for it in nodes.walk(result.expression)) or 1e-9
        is_in_degrees = nodes.contains_node(result.expression, nodes.Degrees)
        radius = solve_equations(evaluator)[0]
        for x in (0.2, 1.1, 2.3):
            expected, stated = (
                evaluate_float(it, evaluator.bind({min(variables): x}))
                for it in (body, result.expression)
            )
            if abs(expected - stated) > tolerance + radius * (
                max(tolerance, 0.5) / 57 if is_in_degrees else tolerance
            ):
                return Refuted(
                    counterexample=(
                        f"at {x} it is {format_value(stated)}, not {format_value(expected)}"
                    )
                )
        return Verified("the two forms agree at three points")

    quantities = {amplitude: lambda it: [solve_equations(it)[0]], phase: compute_phase}
    for name, compute in quantities.items():
        if result := find_result(question.model, heads=[name], needs_label=True):
            yield make_number_claim(question, Quantity(name, "", compute), result)
    formulas = [
        it
        for it in list_results(question.model)
        if collect_names(it.expression) == variables
        and roots.is_periodic(it.expression, min(variables))
    ]
    for result in formulas[-1:]:
        yield make_claim(
            question,
            partial(check_formula, result),
            "the sinusoid",
            [result.statement],
            result.location,
        )


TASK = define_task(
    "harmonic-form",
    "A sum of a sine and a cosine, written as one sinusoid with an amplitude and a phase.",
    {
        "en": r"[rakc] ?\\?(?:sin|cos)",
        "de": "amplitudenform",
        "fr": "sous la forme",
        "es": "en la forma",
        "zh": "辅助角",
    },
    generate_claims,
    [
        Example(
            r"Express $3\sin x+4\cos x$ in the form $R\sin(x+\alpha)$.",
            [r"$R=5$, $\alpha\approx53.1^\circ$", r"$5\sin(x+0.927)$", r"$5\sin(x+53.1^\circ)$"],
            [r"$R=5$, $\alpha\approx36.9^\circ$", r"$5\sin(x+0.644)$"],
        ),
    ],
    known_words="rewrite|single|degrees|giving",
)
