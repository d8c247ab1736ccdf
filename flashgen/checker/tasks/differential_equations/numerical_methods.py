"""Steps of explicit Runge–Kutta methods, and the value of a solution at a point."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import takewhile

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decide import decide_equality
from flashgen.algebra.decisions import Decision, Refuted, Unknown
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError, Reason
from flashgen.algebra.expression import Expression
from flashgen.algebra.precision import collect_numbers, count_decimal_places, has_decimals
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.differential_equations._integration import (
    RK4,
    Tableau,
    compute_solution,
    run_runge_kutta,
)
from flashgen.checker.toolkit.equations.goals import require_direct_request
from flashgen.checker.toolkit.formulas import parse_operand, read_formulas
from flashgen.checker.toolkit.identities import compute_real, decide_any
from flashgen.checker.toolkit.multivariable.differential_system import (
    DERIVATIVE_PHRASE,
    System,
    read_system,
)
from flashgen.checker.toolkit.multivariable.goals import (
    Alternatives,
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.numerals import get_number_pattern
from flashgen.checker.toolkit.trees import Vector
from flashgen.checker.toolkit.wording import read_text

_HEUN, _MIDPOINT = ((1,), (0.5, 0.5)), ((0.5,), (0, 1))
_METHODS: dict[str, Sequence[Tableau]] = {
    r"heun\w*|improved euler\w*|euler mejorado|改进": [_HEUN],
    r"midpoint|mittelpunkt\w*|point milieu|punto medio": [_MIDPOINT],
    r"modified euler\w*|rk-?2|(?:second|2nd).order runge": [_HEUN, _MIDPOINT],
    r"rk-?4?|runge|龙格": [RK4],
    r"euler\w*|欧拉": [((1,),)],
}
_COUNTS = ("one|a|single|first|einen|un|一", *map(get_number_pattern, range(2, 11)))
_STEPS = r"steps?(?! ?size| of [\ue000-\uf8ff])|iterations?|\w*schritte?|pasos?|步"
_MAX_STEP_COUNT = 200
_ROUNDING = re.compile(r"(?i)[≈~]|\\approx|\\sim|about|roughly|approximately|round|nearest")
_NAMES = r"euler|steps?|solution"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return require_direct_request(model, _NAMES, _read_claims(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    problem, system = read_problem(model), read_system(model)
    if not system or system.parameters or len(system.orders) > 1:
        return
    if not system.initial_point:
        return
    request = re.search(r"(?i:find|what is|estimate|compute) (\w) after", read_text(model.question))
    if request and request[1] != system.name:
        return  # it asks for the independent variable
    name = re.escape(system.name)
    target = step_count = None
    step = next((it for key, it in system.values.items() if key in ("h", "Δt", "Δx")), None)
    for formula in read_formulas(model.question):
        tokens = formula.tokens[0]
        if not formula.operators and list(tokens[:2]) == [system.name, "("]:
            target = it if not collect_names(it := parse_operand(tokens[1:])) else target
        elif formula.has_head("Δ[xt]|d[xt]") or formula.follows_words(
            r"steps?(?: ?size| length| of size)?(?: of)?|schrittweite|pas|paso"
        ):
            step = step if collect_names(formula.value) else formula.value
        elif formula.has_head(f"(?!{name})[xt]") and formula.follows_words("at|to|when"):
            target = target if formula.value == system.conditions[0].point else formula.value
        elif not formula.operators and (
            index := re.fullmatch(rf"{name}_\{{?(\d)\}}?", "".join(tokens))
        ):
            step_count = int(index[1])
        elif re.match(r" ?(?:\w+ )?steps", formula.after) and formula.statement.text.isdecimal():
            step_count = int(formula.statement.text[:4])
    if isinstance(count_value := system.values.get("n") or system.values.get("N"), nodes.Number):
        step_count = int(count_value.digits[:4]) if count_value.digits.isdecimal() else None
    for count, words in enumerate(_COUNTS, 1):
        if problem.mentions(rf"(?:{words}) ?(?:\S+ ){{0,2}}?(?:{_STEPS})"):
            step_count = step_count or count
    if target and step_count and not step:
        length = nodes.make_difference(target, system.conditions[0].point)
        step = nodes.Quotient(length, nodes.make_integer(step_count))
    tableaus = next(
        (it for words, it in _METHODS.items() if Phrase(words).is_in(model.question.text)), ()
    )
    ambiguity = find_ambiguity(
        model,
        r"(?:backward|implicit)(?! euler)|implizit\w*|error|exact|compare|stab\w+|predictor"
        r"|slopes?",
    )
    results = [
        it for it in list_answer_results(model) if not it.has_head(r"[kmfxth](?:_.*|\(.*)?|.*'.*")
    ]
    if tableaus:
        remark = r"(?:exact|true|actual|error|compar\w+|vs|versus)\b[^.\ue000-\uf8ff]*\.?"
        results = list(takewhile(lambda it: not it.follows_words(remark), results))
    if tableaus and step and (target or step_count):
        if system.order == 1 and problem.mentions(r"(?:backward|implicit) euler\w*"):
            tableaus = [()]
        values = partial(_compute_steps, system, tableaus, step, target, step_count or 0)
        goal = Goal(system.name, [], decide=partial(_decide_steps, model, values))
    elif target and not step and not problem.mentions(r"approx\w*|estimate|series|tangent|picard"):
        goal = Goal(system.name, partial(_compute_value, system, target))
    else:
        return
    yield from claim_goals(model, [goal], ambiguity, results[-1:])


def _decide_steps(
    model: NoteModel,
    compute_values: Callable[[Budget], Alternatives],
    result: Vector,
    budget: Budget,
) -> Decision:
    """The method's own result is requested, so `≈` allows for rounding only."""
    values = (Fraction(f"{compute_real(it[0], budget):.12g}") for it in compute_values(budget))
    context = model.conventions
    if not has_decimals(result[0]) and not isinstance(result[0], nodes.Number):
        result = [nodes.Constant(Fraction(f"{compute_real(result[0], budget):.12g}"))]
    elif re.fullmatch(r"1?\d", getattr(result[0], "digits", "")) and not _ROUNDING.search(
        model.text
    ):
        result = [nodes.Constant(Fraction(compute_real(result[0], budget)))]  # it is not rounded
    decision = decide_any(
        decide_equality(nodes.Constant(it), result[0], context, budget) for it in values
    )
    if isinstance(decision, Refuted) and _count_places(result[0]) > 2:
        gaps = (
            compute_real(nodes.make_difference(it[0], result[0]), budget)
            for it in compute_values(budget)
        )
        if min(map(abs, gaps)) < 3 * 10.0 ** -_count_places(result[0]):
            return Unknown(Reason.AMBIGUOUS, "its intermediate values may be rounded")
    return decision


def _count_places(node: Expression) -> int:
    return max(map(count_decimal_places, collect_numbers(node)), default=0)


def _compute_steps(
    system: System, tableaus: Sequence[Tableau], step: Expression, target: Expression | None,
    step_count: int, budget: Budget,
) -> Alternatives:  # fmt: skip
    step_size = compute_real(step, budget)
    if target and step_size:
        ratio = (
            compute_real(target, budget) - compute_real(system.conditions[0].point, budget)
        ) / step_size
        step_count = round(ratio) if abs(ratio - round(ratio)) < 1e-9 else 0
    if not 1 <= step_count <= _MAX_STEP_COUNT:
        raise EvaluationError("the number of steps is not supported")
    values = [
        run_runge_kutta(system, it, step_size, step_count, budget)
        if it
        else _run_backward_euler(system, step_size, step_count, budget)
        for it in tableaus
    ]
    return [[nodes.Constant(it)] for it in values]


def _run_backward_euler(system: System, step: float, step_count: int, budget: Budget) -> float:
    if not system.is_linear:
        raise EvaluationError("an implicit step is supported for a linear equation only")
    rates = system.solve_rates()
    if len(rates) != 1 or len(system.conditions) != 1:
        raise EvaluationError("an implicit step needs one equation and one initial value")
    (rate,), (condition,) = rates, system.conditions
    time, value = (compute_real(it, budget) for it in (condition.point, condition.value))
    for _ in range(step_count):
        time += step
        offset, at_one = (
            compute_real(rate, budget, {system.variable: time, system.name: it}) for it in (0, 1)
        )
        if not (divisor := 1 - step * (at_one - offset)):
            raise EvaluationError("the implicit step has no solution")
        value = (value + step * offset) / divisor
    return value


def _compute_value(system: System, target: Expression, budget: Budget) -> Alternatives:
    return [[nodes.Constant(compute_solution(system, compute_real(target, budget), budget))]]


TASK = Task(
    "initial-value-step",
    "Steps of Euler's, Heun's, the midpoint or the Runge–Kutta method, or the value of the "
    "solution of an initial value problem at a point.",
    {
        "en": f"euler|heun|runge|{DERIVATIVE_PHRASE}",
        "de": r"euler\w+",
        "fr": "d'euler",
        "es": "de euler",
        "zh": "欧拉",
    },
    generate_claims,
    [
        Example(
            "Take two Euler steps of size $h=0.5$ for $y'=t-y$, $y(0)=2$.",
            ["$y_1=1$, $y_2=0.75$"],
            ["$y_1=1$, $y_2=0.5$"],
        ),
        Example(
            "Heun's method, $h=0.2$: $y'=y$, $y(0)=1$. Find $y(0.2)$.",
            ["1.22 (the exact value is 1.2214)"],
            ["1.24"],
        ),
        Example("If $dx/dt=2$, how fast does $x^2$ grow when $x=3$?", not_refuted=["12"]),
        Example("One backward Euler step, $h=1$: $y'=-3y$, $y(0)=8$", ["$y_1=2$"], ["$y_1=-16$"]),
        Example("Two Euler steps, $h=0.5$: $y'=x+y$, $y(0)=2$", ["4.75"], ["$y_2=5$"]),
        Example("One RK4 step with $h=1$ for $y'=y$, $y(0)=1$", ["2.708"], ["2.667"]),
        Example("If $y'=-2y$ and $y(0)=3$, what is $y(1)$?", ["$3e^{-2}$", "0.406"], ["$3e^2$"]),
        Example("Estimate $y(2)$ by Euler's method with $n=2$: $y'=y$, $y(0)=3$.", ["12"], ["9"]),
        Example(
            "Estimate $y(0.1)$ by Euler's method, $h=0.1$: $y'=y$, $y(0)=3$.",
            [r"$y\approx3.3$"],
            [r"$y\approx3.31$"],
        ),
        Example(
            "Solve $y'=-y$ if $y=5$ when $t=0$.", not_refuted=["$y=5e^{-t}$, which tends to 0."]
        ),
    ],
)
