"""What a differential equation says about its solutions, without a formula for them."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import ZERO, Expression
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.precision import has_decimals
from flashgen.analysis.model import NoteModel
from flashgen.analysis.plain_text import flatten_tex
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.differential_equations._integration import compute_solution
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.differentiation import differentiate
from flashgen.checker.toolkit.equations.assignments import read_assignments
from flashgen.checker.toolkit.equations.goals import require_known_request
from flashgen.checker.toolkit.formulas import parse_operand, read_formulas
from flashgen.checker.toolkit.identities import (
    compute_real,
    decide_any,
    decide_identity,
)
from flashgen.checker.toolkit.multivariable.differential_system import (
    DERIVATIVE_PHRASE,
    System,
    format_formula,
    read_system,
)
from flashgen.checker.toolkit.multivariable.goals import (
    Alternatives,
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.numerals import ORDINALS
from flashgen.checker.toolkit.trees import Vector

_MAX_TAYLOR_DEGREE = 5
_MAX_ITERATION_COUNT = 12


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if system := read_system(model):
        text = model.question.text.lower()
        for pattern, (read_claims, words) in _READERS.items():
            if re.search(rf"(?<![a-z])(?:{pattern})", text) and (
                len(system.orders) == 1 or "jacob" in pattern
            ):
                yield from require_known_request(model, words, read_claims(model, system))


def _find_zeros(node: Expression, name: str, budget: Budget) -> list[Expression]:
    return [nodes.Constant(it) for it in roots.find_zeros(node, name, Evaluator(budget=budget))]


def _claim_limit(model: NoteModel, system: System) -> Iterator[Claim]:
    """The limit of a solution of an autonomous equation is an equilibrium."""
    name, is_speed = system.name, read_problem(model).mentions("speed|terminal")
    if system.order != 1 or system.variable in collect_names(*system.residuals):
        return

    def list_limits(budget: Budget) -> Alternatives:
        (rate,) = system.solve_rates()
        zeros = _find_zeros(rate, name, budget)
        if start := system.initial_point.get(name):
            origin = compute_real(start, budget)
            direction = compute_real(rate, budget, {name: origin})
            offsets = {(compute_real(it, budget) - origin) * direction: it for it in zeros}
            ahead = [it for it in offsets if it >= 0]
            zeros = [offsets[min(ahead)]] if ahead and direction else []
        return [[it] for it in (*zeros, *map(nodes.Negation, zeros * is_speed))]

    def decide_equilibrium(result: Vector, budget: Budget) -> Decision:
        values = [result[0], *[nodes.Negation(result[0])] * is_speed]
        rates = (substitute(system.solve_rates()[0], {name: it}) for it in values)
        wording = "the derivative there is {}, not {}"
        return decide_any(decide_identity(it, ZERO, budget, wording=wording) for it in rates)

    goal = Goal(r"\text{the limit}", list_limits, names=system.parameters)
    goal = replace(goal, decide=decide_equilibrium, values=[]) if system.parameters else goal
    other_goals = (
        r"when|how long|time|percent|half|fraction|concentration|fastest|rate|thousands?|millions?"
        r"|hundreds|without|harvest\w*|in \w+/\w+|mph|acceleration|derivative|ratio|charge|energy"
    )
    results = [
        replace(it, operands=it.operands[-1:]) if it.operators == ("→",) else it
        for it in read_formulas(model.answer)
        if (it.is_equality or it.operators == ("→",)) and it.value != nodes.INFINITY
    ]
    goals = [it for it in read_formulas(model.question) if not it.operators]
    has_other_goal = any(re.search("['%/^]|→ ?-", flatten_tex(it.statement.text)) for it in goals)
    if len(results) == 1 and not has_other_goal:
        yield from claim_goals(model, [goal], find_ambiguity(model, other_goals), results)


def _claim_fastest_growth(model: NoteModel, system: System) -> Iterator[Claim]:
    if system.order == 1 and not system.parameters and not system.conditions:

        def list_values(budget: Budget) -> Alternatives:
            slope = differentiate(system.solve_rates()[0], system.name)
            return [[it] for it in _find_zeros(slope, system.name, budget)]

        goal = Goal(system.name, list_values, re.escape(system.name))
        yield from claim_goals(
            model, [goal], find_ambiguity(model, r"how fast|what (?:is the )?rate|time")
        )


def _claim_bifurcation(model: NoteModel, system: System) -> Iterator[Claim]:
    """At a bifurcation value, an equilibrium is a multiple zero of the rate."""
    if (
        system.order != 1
        or len(system.parameters) != 1
        or system.variable in collect_names(*system.residuals)
    ):
        return

    def decide_value(values: Mapping[str, Expression], budget: Budget) -> Decision:
        rate = substitute(system.solve_rates()[0], values)
        extrema = _find_zeros(differentiate(rate, system.name), system.name, budget)
        if any(
            abs(compute_real(substitute(rate, {system.name: it}), budget)) < 1e-9 for it in extrema
        ):
            return Verified("an equilibrium is degenerate there")
        return Refuted(counterexample="no equilibrium is degenerate there")

    is_polynomial = trees.compute_degree(system.residuals[0], {system.name}) in (2, 3)
    for values, formula in read_assignments(model, system.parameters) if is_polynomial else ():
        if not has_decimals(formula.value) and formula.value != ZERO:
            proposition, message = partial(decide_value, values), "this is no bifurcation value"
            yield make_claim(
                proposition, formula, r"\text{the value}", find_ambiguity(model), message
            )


def _claim_slope(model: NoteModel, system: System) -> Iterator[Claim]:
    points = [vector for _, vector in read_problem(model).points if len(vector) == 2]
    if system.order == 1 and len(points) == 1 and not system.conditions:
        point = dict(zip((system.infer_variable(), system.name), points[0], strict=True))
        goal = Goal(r"\text{the slope}", lambda _: [[substitute(system.solve_rates()[0], point)]])
        yield from claim_goals(
            model, [goal], find_ambiguity(model, r"normal|orthogonal|perpendicular|euler\w*")
        )


def _compute_derivative(system: System, order: int) -> Expression:
    """Return the derivative of the solution at the initial point."""
    node: Expression = nodes.Symbol(system.name)
    for _ in range(order):
        node = system.differentiate_along(node, system.infer_variable())
    return substitute(node, system.initial_point)


def _claim_initial_derivative(model: NoteModel, system: System) -> Iterator[Claim]:
    point = system.initial_point
    for formula in read_formulas(model.question) if point else ():
        match = re.fullmatch(rf"{re.escape(system.name)}('+)\(.*\)", format_formula(formula))
        if match and not formula.operators:
            argument = parse_operand(formula.tokens[0][formula.tokens[0].index("(") :])
            if argument == point[system.infer_variable()]:
                order = len(match[1])
                goal = Goal(match[0], lambda _, n=order: [[_compute_derivative(system, n)]],  # type: ignore[misc]
                            re.escape(match[0]), names=system.parameters)  # fmt: skip
                yield from claim_goals(model, [goal], find_ambiguity(model))


def _claim_taylor_polynomial(model: NoteModel, system: System) -> Iterator[Claim]:
    results = [it for it in read_formulas(model.answer) if it.is_equality]
    if not (point := system.initial_point) or not results:
        return
    tokens = list(results[-1].tokens[-1])
    end = next((i - 1 for i, it in enumerate(tokens) if it in ("…", "O")), len(tokens))
    stated = parse_operand(tokens[:end] or ["?"])
    variable = system.infer_variable(stated)
    degree = trees.compute_degree(stated, {variable})
    if not 1 <= degree <= _MAX_TAYLOR_DEGREE or collect_names(stated) != {variable}:
        return

    def decide_polynomial(budget: Budget) -> Decision:
        offset = trees.subtract_trees(nodes.Symbol(variable), point[system.infer_variable()])
        terms = (
            nodes.Quotient(
                trees.make_product(_compute_derivative(system, k), *[offset] * k),
                trees.make_constant(math.factorial(k)),
            )
            for k in range(int(degree) + 1)
        )
        return decide_identity(trees.make_sum(*terms), stated, budget)

    ambiguity = find_ambiguity(model, "picard|frobenius")
    yield make_claim(decide_polynomial, results[-1], r"\text{the series}", ambiguity)


def _claim_picard_iterate(model: NoteModel, system: System) -> Iterator[Claim]:
    if system.order != 1 or not (point := system.initial_point):
        return
    problem, name = read_problem(model), system.name
    counts = [n for n, it in enumerate(ORDINALS[:3], 1) if problem.mentions(f"{it} picard")]
    for formula in (it for it in list_answer_results(model) if collect_names(it.value)):
        index = re.fullmatch(r"._([123])(?:\(.\))?", formula.heads[0] if formula.heads else "")
        variable = system.infer_variable(formula.value)
        count = int(index[1]) if index else counts[0] if counts and not formula.heads else 0

        def decide_iterate(
            stated: Expression, variable: str, count: int, budget: Budget
        ) -> Decision:
            start, iterate = point[system.infer_variable()], point[name]
            for level in range(count):
                dummy, upper = f"□_{level}", f"□_{level + 1}" if level + 1 < count else variable
                rate = substitute(system.solve_rates()[0], {variable: nodes.Symbol(dummy)})
                body = substitute(rate, {name: iterate})
                iterate = trees.make_sum(
                    point[name], trees.make_integral(body, dummy, start, nodes.Symbol(upper))
                )
            return decide_identity(iterate, stated, budget)

        is_standard = (
            system.values.get(f"{name}_0", point[name]) == point[name] and not system.unused
        )
        if count and is_standard and not nodes.contains_node(formula.value, nodes.Integral):
            proposition = partial(decide_iterate, formula.value, variable, count)
            yield make_claim(proposition, formula, r"\text{the iterate}", find_ambiguity(model))


def _find_root_near(function: Callable[[float], float], estimate: float) -> Alternatives:
    """The secant method."""
    previous, current = estimate * 1.01 + 1e-3, estimate
    previous_value = function(previous)
    for _ in range(_MAX_ITERATION_COUNT):
        value = function(current)
        if value == previous_value:
            break
        step = value * (current - previous) / (value - previous_value)
        previous, previous_value, current = current, value, current - step
        if abs(step) < 1e-9 * abs(current):
            return [[nodes.Constant(current)]]
    raise EvaluationError("no root was found")


def _claim_time_or_parameter(model: NoteModel, system: System) -> Iterator[Claim]:
    """The time at which a solution has a value, or the parameter that fits a second condition."""
    problem, results = read_problem(model), list_answer_results(model)
    if (
        system.order != 1
        or not results
        or collect_names(results[-1].value)
        or not system.conditions
    ):
        return
    first, *others = system.conditions
    initial = replace(system, conditions=[first])
    targets = [it.value for it in system.unused if it.has_head(re.escape(system.name))]
    if len(others) == len(system.parameters) == 1 and not system.unused:
        name = min(system.parameters)

        def compute_gap(budget: Budget, value: float) -> float:
            sides = [substitute(it, {name: nodes.Constant(value)}) for it in system.equations[0]]
            variant = replace(initial, equations=[(sides[0], sides[1])])
            time = compute_real(others[0].point, budget)
            return compute_solution(variant, time, budget) - compute_real(others[0].value, budget)

        goal = Goal(name, [], re.escape(name), needs_label=True)
    elif (
        len(targets) == 1
        and not (others or system.parameters)
        and problem.mentions("when|time|long")
    ):

        def compute_gap(budget: Budget, value: float) -> float:
            return compute_solution(initial, value, budget) - compute_real(targets[0], budget)

        goal = Goal("t", [], "[tx]", needs_label=first.point != ZERO)
    else:
        return

    def list_values(budget: Budget) -> Alternatives:
        stated = next((it for it in reversed(results) if goal.is_label_of(it)), results[-1])
        return _find_root_near(partial(compute_gap, budget), compute_real(stated.value, budget))

    yield from claim_goals(
        model,
        [replace(goal, values=list_values)],
        find_ambiguity(model, r"euler\w*|in (?:min|hour|day)\w*"),
    )


def _claim_linearization(model: NoteModel, system: System) -> Iterator[Claim]:
    """The Jacobian of a planar system at a point, or its eigenvalues."""
    problem = read_problem(model)
    points = [vector for _, vector in problem.points if len(vector) == 2]
    if (
        system.order != 2
        or points[1:]
        or system.conditions
        or problem.mentions("solve|solution|boundary")
    ):
        return
    point = problem.find_point(system.state, points[0] if points else ())

    def compute_entries(_: Budget) -> Sequence[Vector]:
        rates = system.solve_rates()
        return [[substitute(differentiate(it, x), point) for it in rates for x in system.state]]

    def decide_eigenvalue(value: Expression, budget: Budget) -> Decision:
        a, b, c, d = compute_entries(budget)[0]
        determinant = fill_template("(a - x)(d - x) - b c", a=a, b=b, c=c, d=d, x=value)
        return decide_identity(determinant, ZERO, budget, wording="det(J - λI) is {}, not {}")

    ambiguity = find_ambiguity(
        model, r"determinant|trace|equilibri\w+" if not point else "determinant|trace"
    )
    if problem.mentions(r"jacobi\w*"):
        goal = Goal("J", compute_entries, names={*system.parameters, *system.state}, size=4)
        results = [it for it in list_answer_results(model) if len(it.components) == 4]
        yield from claim_goals(
            model,
            [goal],
            ambiguity,
            [it for it in results if not (point and collect_names(it.value) & {*system.state})],
        )
    if problem.mentions("eigenvalues") and (point or system.is_linear) and len(system.orders) == 2:
        for values, formula in read_assignments(model, {"λ"}):
            if not has_decimals(values["λ"]):
                proposition = partial(decide_eigenvalue, values["λ"])
                yield make_claim(
                    proposition, formula, r"\lambda", ambiguity, "this is no eigenvalue"
                )


def _claim_exactness(model: NoteModel, system: System) -> Iterator[Claim]:
    """The parameter that makes an equation exact, or its potential."""
    if system.order != 1 or system.equations[0][1] != ZERO or not system.variable:
        return
    m, n = system.split_differential_form()
    ambiguity, names = find_ambiguity(model, "factor|not"), (system.variable, system.name)
    for values, formula in read_assignments(model, system.parameters):
        if values.keys() == system.parameters:
            left, right = (
                trees.make_derivative(substitute(it, values), x)
                for it, x in zip((n, m), names, strict=True)
            )
            proposition = partial(
                decide_identity, left, right, wording="∂N/∂x is {}, but ∂M/∂y is {}"
            )
            yield make_claim(
                proposition, formula, r"\text{the value}", ambiguity, "it is not exact"
            )

    def decide_potential(result: Vector, budget: Budget) -> Decision:
        gradient = trees.join_components(trees.make_gradient(result[0], names))
        return decide_identity(
            gradient, nodes.Tuple((m, n)), budget, wording="its gradient is {}, not {}"
        )

    if read_problem(model).mentions("potential"):
        goal = Goal(
            "F",
            [],
            r"[FfuUψΨφΦ](?:\(.*\))?",
            names={*names, "C"},
            needs_label=True,
            decide=decide_potential,
        )
        yield from claim_goals(model, [goal], ambiguity)


# For a pattern of the question's text: the function that reads it, and the words of its request.
_READERS = {
    r"bifurcat": (_claim_bifurcation, r"bifurcations?|parameter|occurs?|saddle.node|critical"),
    r"long.(?:term|run)|lim|terminal|carrying|eventually|steady.state|infty": (
        _claim_limit,
        r"long.(?:term|run)|limit(?:ing)?|terminal|velocity|speed|carrying capacity|eventual(?:ly)?"
        r"|steady.state|behaviou?r|approach(?:es)?|tends?|happens|population|temperature|amount"
        r"|salt|current|logistic|falling|object|body|settles?",
    ),
    r"fastest|most rapid|inflection": (
        _claim_fastest_growth,
        r"fastest|most rapid(?:ly)?|inflection|population|size|grow(?:s|th|ing)?|increas\w+"
        r"|logistic",
    ),
    r"slope(?! field\W*$)": (_claim_slope, r"slope|direction|field|curve|through|tangent|line"),
    r"\w'+\(": (_claim_initial_derivative, r"without"),
    r"series|taylor|maclaurin": (
        _claim_taylor_polynomial,
        r"series|power|taylor|maclaurin|first|two|three|four|five|non-?zero|terms|up|degree|order"
        r"|about|expansion",
    ),
    r"picard": (
        _claim_picard_iterate,
        r"picard(?:'s)?|iterat\w+|first|second|third|two|three|starting|from|method|approximation",
    ),
    r"when|time|how long|find|determine|for \$": (
        _claim_time_or_parameter,
        r"time|long|until|take|reach(?:es)?|constant|rate(?= constant)|growth|decay|equals?",
    ),
    r"jacob|eigenvalues": (
        _claim_linearization,
        r"jacobi\w*|matrix|eigenvalues|origin|lineari[sz]\w+|equilibrium|fixed|coefficient",
    ),
    r"exact|potential": (_claim_exactness, r"potential|makes?|constant"),
}

TASK = Task(
    "solution-behavior",
    "A limit, slope, Taylor polynomial, Picard iterate, time, parameter or Jacobian that a "
    "differential equation determines.",
    {"en": DERIVATIVE_PHRASE},
    generate_claims,
    [
        Example("Terminal velocity for $v'=10-v^2/40$", ["20 m/s"], ["400 m/s"]),
        Example("Long-term value if $y'=y(4-y)$, $y(0)=1$", [r"$y\to4$"], [r"$y\to0$"]),
        Example("Limiting value for $u'=a-bu$", ["$a/b$"], ["$b/a$"]),
        Example("Where does $N'=N(6-N)$ grow fastest?", ["$N=3$"], ["$N=6$"]),
        Example("Slope of the solution of $y'=xy-1$ at $(2,3)$", ["5"], ["6"]),
        Example("If $y'=xy+y^2$ and $y(0)=2$, find $y''(0)$.", ["18"], ["16"]),
        Example("Series solution of $y'=1+y^2$, $y(0)=0$", [r"$x+x^3/3+\cdots$"], ["$x+x^3/6$"]),
        Example("Picard iterates for $y'=2y$, $y(0)=1$", ["$y_2=1+2x+2x^2$"], ["$y_2=1+2x+4x^2$"]),
        Example("If $y'=4-y$, $y(0)=0$, when is $y=2$?", [r"$t=\ln2$"], ["$t=0.5$"]),
        Example("Find $k$ if $y'=ky$, $y(0)=5$, $y(3)=10$.", [r"$k\approx0.231$"], ["$k=2/3$"]),
        Example(
            "Eigenvalues of the system $x'=y$, $y'=4x$", [r"$\lambda=\pm2$"], [r"$\lambda=\pm4$"]
        ),
        Example(r"For which $a$ is $axy\,dx+3x^2\,dy=0$ exact?", ["$a=6$"], ["$a=3$"]),
        Example("Bifurcation value of $x'=x(2-x)-h$", ["$h=1$"], ["$h=2$"]),
        Example("For $y'=4-2y$, what is the limit of the slope?", not_refuted=["0"]),
    ],
)
