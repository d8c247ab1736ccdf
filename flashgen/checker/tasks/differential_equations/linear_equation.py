"""Quantities that follow from the coefficients of a single linear differential equation."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra import roots
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import Reason
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import ONE, ZERO
from flashgen.algebra.parser.formula import fill_template
from flashgen.algebra.polynomials import expand_polynomial, find_polynomial_roots
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.goals import require_known_request
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.identities import (
    compute_real,
    decide_identity,
)
from flashgen.checker.toolkit.multivariable.differential_system import (
    DERIVATIVE_PHRASE,
    System,
    format_formula,
    list_switches,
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
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.trees import Vector

_POINT_KINDS = {
    "ordinary": "ordinary(?! diff)",
    "regular singular": "regular singular",
    "irregular singular": "irregular",
}
_CONSTANT_COUNT = r"(?:how many|number of) (?:arbitrary const|(?:linearly )?independent solutions)"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    system = read_system(model)
    if system and len(system.orders) == 1 and system.is_linear:
        for pattern, (read_claims, words) in _READERS.items():
            if re.search(rf"(?<![a-z])(?:{pattern})", model.question.text.lower()):
                yield from require_known_request(model, words, read_claims(model, system))


def _list_singular_points(system: System, budget: Budget) -> list[float]:
    """Return the real points where a coefficient of the standard form is undefined."""
    variable, (*coefficients, leading) = system.infer_variable(), system.list_coefficients()
    forcing = system.forcing
    ratios = nodes.Sum(tuple(nodes.Quotient(it, leading) for it in (*coefficients, forcing)))
    return list(map(float, roots.find_boundary_points(ratios, variable, Evaluator(budget=budget))))


def _claim_singular_points(model: NoteModel, system: System) -> Iterator[Claim]:
    results = [it for it in list_answer_results(model) if not it.heads or it.has_head("[xt]")]
    values = [nodes.choose_sign(it.value, sign) for it in results for sign in (1, -1)]
    if not (values) or system.parameters or collect_names(*values):
        return

    def decide_points(budget: Budget) -> Decision:
        stated = [compute_real(it, budget) for it in values if it != nodes.INFINITY]
        actual = _list_singular_points(system, budget)
        for points, others, wording in (
            (stated, actual, "ordinary"),
            (actual, stated, "singular too"),
        ):
            if extra := [x for x in points if all(abs(x - y) > 0.01 for y in others)]:
                return Refuted(counterexample=f"{format_value(extra[0])} is {wording}")
        return Verified("the zeros of the leading coefficient were found")

    is_plain = not re.search(r"ordinary|not|remov", model.answer.words)
    ambiguity = find_ambiguity(model, r"(?:ir)?regular|is|at|indicial|radius|nearest|positive")
    if is_plain and read_problem(model).mentions("singular points|singularities"):
        yield make_claim(
            decide_points,
            results[-1],
            r"\text{the points}",
            ambiguity,
            "these are not the singular points",
        )


def _claim_regularity(model: NoteModel, system: System) -> Iterator[Claim]:
    """At a regular singular point, `(x - a) p` and `(x - a)² q` stay bounded."""
    variable = system.infer_variable()
    point = read_problem(model).values.get(variable)
    if not point or system.order != 2 or system.parameters:
        return

    def classify_point(budget: Budget) -> Sequence[str]:
        *coefficients, leading = system.list_coefficients()
        orders = []  # of the poles
        for coefficient in coefficients:
            offsets = (
                trees.make_sum(point, trees.make_constant(Fraction(1, 10**k))) for k in (4, 5)
            )
            far, near = (
                abs(
                    compute_real(
                        substitute(nodes.Quotient(coefficient, leading), {variable: it}), budget
                    )
                )
                for it in offsets
            )
            orders.append(round(math.log10(near / far), 1) if far and near else 0)
        if any(it % 1 for it in orders):
            return []
        return [[*_POINT_KINDS][(max(orders) > 0) + (orders[0] > 2 or orders[1] > 1)]]

    requested = [key for key, it in _POINT_KINDS.items() if read_problem(model).mentions(it)]
    reply = requested[0] if len(requested) == 1 else ""
    yield from claim_outcome(
        model, _POINT_KINDS, classify_point, "the point", find_ambiguity(model), reply
    )


def _claim_radius(model: NoteModel, system: System) -> Iterator[Claim]:
    """A series solution converges at least up to the nearest zero of the leading coefficient."""
    problem, variable = read_problem(model), system.infer_variable()
    centers = [*problem.values.values(), *(it.value for it in system.unused if not it.operators)]
    if (
        len(centers) != 1
        or system.parameters
        or not problem.mentions(r"lower bound|minimum|at least|guarantee\w*")
    ):
        return

    def list_radii(budget: Budget) -> Alternatives:
        leading = expand_polynomial(
            system.list_coefficients()[-1], variable, Evaluator(budget=budget)
        )
        center = compute_real(centers[0], budget)
        distances = [abs(complex(it) - center) for it in find_polynomial_roots(leading, budget)]
        radius = min(distances, default=0.0)
        return [[nodes.Constant(radius)]] if radius else []

    results = [it for it in read_formulas(model.answer) if it.is_equality or it.operators == ("≥",)]
    yield from claim_goals(model, [Goal("R", list_radii, "[Rρ]")], find_ambiguity(model), results)


def _claim_interval(model: NoteModel, system: System) -> Iterator[Claim]:
    """The solution of a linear equation exists up to the nearest singular points."""
    results = [
        it
        for it in read_formulas(model.answer)
        if len(it.components) == 2 or len(it.operators) == 2
    ]
    if not (system.conditions and results) or system.parameters:
        return
    formula = results[-1]
    ends = formula.operands[::2] if formula.operators[1:] else formula.components

    def decide_interval(budget: Budget) -> Decision:
        start = compute_real(system.conditions[0].point, budget)
        points = [-math.inf, *_list_singular_points(system, budget), math.inf]
        if start in points:
            return Unknown(Reason.UNSUPPORTED, "the initial point is singular")
        expected = max(it for it in points if it < start), min(it for it in points if it > start)
        for sign, end, value in zip((-1, 1), ends, expected, strict=True):
            is_infinite = nodes.strip_negation(end) == nodes.INFINITY
            stated = sign * math.inf if is_infinite else compute_real(end, budget)
            if not math.isclose(stated, value, abs_tol=0.01):
                return Refuted(counterexample="it is from {:.4g} to {:.4g}".format(*expected))
        return Verified("the singular points were found")

    if read_problem(model).mentions(r"guarantee\w*|theorem|certain") and formula.is_parsed:
        yield make_claim(
            decide_interval,
            formula,
            r"\text{the interval}",
            find_ambiguity(model),
            "this is not the interval",
        )


def _claim_transform(model: NoteModel, system: System) -> Iterator[Claim]:
    """The transfer function, or the Laplace transform of a solution without forcing."""
    coefficients, s = system.list_coefficients(), nodes.Symbol("s")
    forcing = system.forcing
    inputs = collect_names(forcing) & set("ufxrgv") - {
        system.variable if system.variable != "x" else ""
    }
    coefficients = [substitute(it, dict.fromkeys([*inputs, "t"], ONE)) for it in coefficients]
    denominator = trees.make_dot_product(
        coefficients, [trees.make_product(ONE, *[s] * k) for k in range(system.order + 1)]
    )
    point = system.initial_point
    if system.has_variable_coefficients:
        return
    if read_problem(model).mentions("transfer function") and len(inputs) == 1:
        numerator = substitute(forcing, {min(inputs): ONE, "t": ONE})
        goal = Goal("H(s)", [[nodes.Quotient(numerator, denominator)]], r"[GHW]\(s\)")
    elif point.get(system.infer_variable()) == ZERO and not collect_names(forcing):
        terms = [
            trees.make_product(coefficient, point[system.state[j]], *[s] * (k - 1 - j))
            for k, coefficient in enumerate(coefficients)
            for j in range(k)
        ]
        value = nodes.Quotient(trees.make_sum(nodes.Quotient(forcing, s), *terms), denominator)
        goal = Goal(
            "Y(s)",
            [[value]],
            rf"{system.name.upper()}(?:\(s\))?",
            needs_label=len(model.answer.statements) > 1,
        )
    else:
        return
    results = [it for it in list_answer_results(model) if "s" in collect_names(it.value)]
    yield from claim_goals(model, [goal], find_ambiguity(model, "poles?|response"), results)


def _claim_abel_wronskian(model: NoteModel, system: System) -> Iterator[Claim]:
    """The Wronskian satisfies `W' = -p W`."""
    if system.order < 2:
        return
    *_, damping, leading = system.list_coefficients()

    def decide_wronskian(result: Vector, budget: Budget) -> Decision:
        variable = system.infer_variable(*result)
        slope = trees.make_product(leading, trees.make_derivative(result[0], variable))
        expected = nodes.Negation(trees.make_product(damping, result[0]))
        return decide_identity(slope, expected, budget, wording="its derivative gives {}, not {}")

    results = [it for it in list_answer_results(model) if collect_names(it.value) & set("xt")]
    results = [it for it in results if not nodes.contains_node(it.value, nodes.Integral)]
    names = {*"xtCcK", "W_0", *system.parameters}
    goal = Goal(
        "W",
        [],
        r"W(?:\(.*\))?",
        names=names,
        needs_label=len(model.answer.statements) > 1,
        decide=decide_wronskian,
    )
    yield from claim_goals(model, [goal], find_ambiguity(model), results)


def _claim_undamped_motion(model: NoteModel, system: System) -> Iterator[Claim]:
    """The resonant frequency, or the amplitude of a free oscillation."""
    if (
        not system.is_linear
        or system.order != 2
        or system.state[1] in collect_names(*system.residuals)
    ):
        return
    k, _, m = system.list_coefficients()
    problem, point = read_problem(model), system.initial_point
    square = substitute(nodes.Quotient(k, m), dict.fromkeys((system.variable, "ω", "γ"), ONE))
    if problem.mentions(r"resona\w+") and len(system.parameters & set("ωγΩ")) == 1:
        if not system.has_variable_coefficients and not collect_names(k, m) - {
            system.variable,
            *"ωγ",
        }:
            goal = Goal(r"\omega", [[trees.make_call("sqrt", square)]], "[ωγΩ]")
            yield from claim_goals(
                model, [goal], find_ambiguity(model, "amplitude|solution|hz|not")
            )
    elif (
        point
        and problem.mentions("amplitude")
        and system.equations[0][1] == ZERO
        and not collect_names(k, m)
    ):
        value = fill_template(
            r"\sqrt{a^2+b^2/c}", a=point[system.name], b=point[system.state[1]], c=square
        )
        goal = Goal(
            r"\text{the amplitude}",
            [[value]],
            "[AR]",
            "amplitude",
            needs_label=len(model.answer.statements) > 1,
        )
        yield from claim_goals(model, [goal], find_ambiguity(model))


def _claim_forced_amplitude(model: NoteModel, system: System) -> Iterator[Claim]:
    """The steady state under `F cos ωt` has the amplitude `|F / p(iω)|`."""
    calls = {it for it in nodes.walk(system.forcing) if isinstance(it, nodes.Call)}
    if len(calls) != 1 or system.parameters or system.has_variable_coefficients:
        return
    (call,), variable = calls, system.infer_variable()
    scale = nodes.transform(system.forcing, lambda it: nodes.Symbol("□") if it == call else it)
    is_linear = trees.compute_degree(call.operands[0], {variable}) == 1
    if call.function not in ("sin", "cos") or not is_linear or collect_names(scale) != {"□"}:
        return

    def list_amplitudes(budget: Budget) -> Alternatives:
        offset, force, doubled = (compute_real(scale, budget, {"□": it}) for it in range(3))
        start, end = (compute_real(call.operands[0], budget, {variable: it}) for it in (0, 1))
        coefficients = (
            compute_real(it, budget, {variable: 0}) for it in system.list_coefficients()
        )
        gain = abs(sum(it * (1j * (end - start)) ** k for k, it in enumerate(coefficients)))
        is_sinusoid = not offset and math.isclose(doubled, 2 * force)
        return [[nodes.Constant(abs(force) / gain)]] if is_sinusoid and gain else []

    needs_label = len(model.answer.statements) > 1
    goal = Goal(
        r"\text{the amplitude}", list_amplitudes, "[ACR]", "amplitude", needs_label=needs_label
    )
    yield from claim_goals(model, [goal], find_ambiguity(model))


def _claim_step_limit(model: NoteModel, system: System) -> Iterator[Claim]:
    """Euler's method is stable for `y' = λy` if `h < -2/λ`."""
    bounds = [
        it
        for it in read_formulas(model.answer)
        if it.operators[-1:] in (("<",), ("≤",)) and it.heads[-1] == "h"
    ]
    is_explicit = not read_problem(model).mentions(
        r"backward|implicit|improved|modified|monoton\w+|oscillat\w+|positive"
    )
    if bounds and is_explicit and system.order == 1 and not system.parameters:
        offset, scale = system.list_coefficients()
        goal = Goal("h", [[fill_template("2 a/b", a=scale, b=offset)]])
        if not system.has_variable_coefficients:
            yield from claim_goals(model, [goal], find_ambiguity(model), bounds[-1:])


def _claim_impulse_response(model: NoteModel, system: System) -> Iterator[Claim]:
    """It solves the homogeneous equation, from rest but for its derivative of order n - 1."""
    is_unit_input = isinstance(system.equations[0][1], nodes.Symbol | nodes.Call) or format_formula(
        read_formulas(model.question)[0]
    ).endswith(("=f(t)", "=g(t)", "=x(t)"))
    if system.has_variable_coefficients or not is_unit_input or system.parameters - set("fgux"):
        return
    coefficients = [
        substitute(it, dict.fromkeys("tfgux", ONE)) for it in system.list_coefficients()
    ]

    def decide_response(result: Vector, budget: Budget) -> Decision:
        slopes = [trees.make_derivative(result[0], *"t" * k) for k in range(system.order + 1)]
        initial = [trees.bind_point(it, {"t": ZERO}) for it in slopes[:-1]]
        actual = nodes.Tuple((trees.make_dot_product(coefficients, slopes), *initial))
        expected = nodes.Tuple((*[ZERO] * system.order, nodes.Quotient(ONE, coefficients[-1])))
        return decide_identity(
            actual, expected, budget, wording="its residual and initial values are {}, not {}"
        )

    goal = Goal("h(t)", [], r"[hgw](?:\(t\))?", names={"t"}, decide=decide_response)
    results = [it for it in list_answer_results(model) if "t" in collect_names(it.value)]
    if not list_switches(*system.residuals):
        yield from claim_goals(model, [goal], find_ambiguity(model), results)


def _claim_constant_count(model: NoteModel, system: System) -> Iterator[Claim]:
    if not system.conditions and len(model.answer.statements) == 1:
        goal = Goal(r"\text{the number}", [[trees.make_constant(system.order)]])
        yield from claim_goals(model, [goal], "")


# For a pattern of the question's text: the function that reads it, and the words of its request.
_READERS = {
    r"regular|ordinary point|classify": (
        _claim_regularity,
        r"(?:ir)?regular|singular|ordinary|classify",
    ),
    r"radius": (
        _claim_radius,
        r"radius|convergence|lower bound|minimum|at least|guarantee\w*|series|power|about|around"
        r"|cent\w+",
    ),
    r"singular": (_claim_singular_points, r"singular(?:ities)?|finite"),
    r"interval": (
        _claim_interval,
        r"largest|longest|guarantee\w*|theorem|certain|unique(?:ness)?|exist\w*|applies",
    ),
    r"transfer|laplace|\w\(s\)": (_claim_transform, r"transfer|laplace|transforms?|take|apply"),
    r"wronski|abel": (
        _claim_abel_wronskian,
        r"wronskian|abel'?s?|theorem|identity|two|any|independent|fundamental|up|constant",
    ),
    r"steady.state.*amplitude|amplitude.*steady": (
        _claim_forced_amplitude,
        r"steady.state|amplitude|response|oscillation",
    ),
    r"resona|amplitude": (
        _claim_undamped_motion,
        r"resona\w+|occurs?|pure|frequency|forcing|driving|causes?|amplitude|motion|oscillation",
    ),
    r"euler.*(?:stab|decay)|stab.*euler": (
        _claim_step_limit,
        r"euler'?s?|forward|explicit|absolutely|method|stab\w+|step|sizes?|iterates|decay|zero"
        r"|applied"
        r"|condition",
    ),
    r"impulse response": (_claim_impulse_response, r"impulse|response|unit"),
    _CONSTANT_COUNT: (
        _claim_constant_count,
        r"many|number of|arbitrary|constants|linearly|independent|need|contain",
    ),
}

TASK = Task(
    "linear-differential-equation",
    "The singular points, interval of existence, transfer function, impulse response, Wronskian, "
    "resonance or stable step size of a linear differential equation.",
    {"en": DERIVATIVE_PHRASE},
    generate_claims,
    [
        Example("Singular points of $x(x-1)y''+y=0$", ["$x=0$, $x=1$"], ["$x=1$"]),
        Example(
            "Interval on which the theorem applies to $(t-2)y'=y/t$, $y(1)=1$",
            ["$(0,2)$"],
            [r"$(-\infty,2)$"],
        ),
        Example("Transfer function of $y''+5y=2u$", ["$2/(s^2+5)$"], ["$1/(s^2+5)$"]),
        Example("Find $Y(s)$ if $y'+3y=0$, $y(0)=2$.", ["$2/(s+3)$"], ["$2/(s-3)$"]),
        Example("Wronskian of two solutions of $ty''+2y'+y=0$", ["$W=C/t^2$"], ["$W=Ct^2$"]),
        Example(r"When does $x''+9x=\sin\omega t$ resonate?", [r"$\omega=3$"], [r"$\omega=9$"]),
        Example("Amplitude if $x''+x=0$, $x(0)=5$, $x'(0)=12$", ["13"], ["17"]),
        Example("For which $h$ is Euler's method stable on $y'=-4y$?", ["$h<0.5$"], ["$h<0.25$"]),
        Example("Impulse response of $y''+9y=f(t)$", [r"$\frac13\sin3t$"], [r"$\sin3t$"]),
        Example("How many arbitrary constants does $y''=y$ need?", ["2"], ["1"]),
        Example("Is $x=0$ a regular singular point of $x^3y''+y=0$?", ["No."], ["Yes."]),
        Example("Minimum radius of a series solution of $(x^2+9)y''=y$ about $x=4$", ["5"], ["3"]),
        Example("Denominator of the transfer function of $y'+2y=u$", not_refuted=["$s+2$"]),
    ],
)
