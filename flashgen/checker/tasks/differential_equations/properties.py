"""Properties of a differential equation, and the quantities that are used to solve it."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import ONE, ZERO, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.assignments import split_at_comma
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity, require_direct_request
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.identities import (
    combine_decisions,
    compute_real,
    decide_any,
    decide_identity,
    decide_proportionality,
    is_identity,
)
from flashgen.checker.toolkit.multivariable.differential_system import (
    DERIVATIVE_PHRASE,
    System,
    format_formula,
    make_oscillator,
    read_system,
)
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.trees import Vector

_FACTOR = (
    r"integrating factor|integrierende[nr]? faktor|facteur intégrant|factor integrante|积分因子"
)
_CHARACTERISTIC = (
    r"characteristic|auxiliary|indicial|charakteristische\w*|caract[eé]r[ií]sti\w+|特征"
)
_SOLVE = r"solve|general solution|l[öo]se\w*|résou\w+|resolver|通解"
_ORDINALS = ("first|1st|erste\\w*|premier|primer\\w*|一阶", "second|2nd|zweite\\w*|segundo|二阶",
             "third|3rd|dritte\\w*|troisième|tercer\\w*|三阶", "fourth|4th|vierte\\w*|四阶",
             "fifth|5th", "sixth|6th")  # fmt: skip
_DAMPING = {
    "underdamped": r"under-? ?damp\w+|schwingfall|sous-amorti\w*|subamortiguad\w+|欠阻尼",
    "critically damped": r"critical\w*|aperiodische\w*|critique|crítica\w*|临界阻尼",
    "overdamped": r"over-? ?damp\w+|kriechfall|sur-?amorti\w*|sobreamortiguad\w+|过阻尼",
}
_SPRING_UNITS = {"m": r"kg(?![/\w])", "k": r"n/m", "c": r"n[ ·]?s/m|kg/s"}
_ROOT_NAMES = ("r", "m", "λ", "s", "k", "p", "D")
_NAMES = r"integrating factor|roots|frequency|period|wronskian|time constant"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return require_direct_request(model, _NAMES, _read_claims(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    problem, system = read_problem(model), read_system(model)
    if problem.mentions(r"wronski\w*|朗斯基") or "W(" in model.question.text:
        yield from _claim_wronskian(model, system)
    if not system and problem.mentions(r"linearly (?:in)?dependent"):
        yield from _claim_independence(model)
    if not system and (spring := _read_spring(model)):
        yield from _claim_oscillator(model, spring, find_ambiguity(model, "frequency|period"))
    if not system or len(system.orders) > 1:
        return
    ambiguity = find_ambiguity(model)
    if problem.mentions(_FACTOR) and system.order == 1 and not problem.mentions(_SOLVE):
        yield from _claim_integrating_factor(model, system, ambiguity)
    if system.is_linear and system.order == 1 and not system.variable.strip("t"):
        yield from _claim_time_scale(model, system, ambiguity)
    has_exponential = any(format_formula(it)[1:4] == "=e^" for it in system.unused)
    if system.is_linear and (problem.mentions(f"{_CHARACTERISTIC}|roots") or has_exponential):
        yield from _claim_characteristic(model, system, ambiguity)
    if system.is_linear and system.order == 2 and not problem.mentions(_SOLVE):
        yield from _claim_oscillator(model, system, ambiguity)
    if not problem.mentions(
        rf"{_SOLVE}|{_FACTOR}|substitut\w+|reduc\w+|transform\w*|stab\w+|system\w*"
    ):
        yield from _claim_classification(model, system, ambiguity)


def _read_spring(model: NoteModel) -> System | None:
    """Return the equation of a mass, a spring and a damper in SI units, if it is about damping."""
    values: dict[str, Expression] = {"c": nodes.Symbol("c")}
    for formula in (it for it in read_formulas(model.question) if not collect_names(it.value)):
        last = formula.statement.operands[-1]
        unit = last.unit.lower() if isinstance(last, nodes.Quantity) else formula.after.strip()
        names = [name for name, it in _SPRING_UNITS.items() if re.match(it, unit)]
        if not names and (
            not formula.has_head("[mcbk]") or re.match(r"(?:k?n|g|lbs?|slugs?)\b", unit)
        ):
            return None
        values[(names or formula.heads)[0].replace("b", "c")] = formula.value
    is_complete = len(values) == 3 and "damp" in model.question.words
    return make_oscillator(values["m"], values["c"], values["k"]) if is_complete else None


def _claim_independence(model: NoteModel) -> Iterator[Claim]:
    """Analytic functions are independent if their Wronskian is not zero everywhere."""
    functions = [it.value for it in read_formulas(model.question)]
    names = collect_names(*functions)
    has_other = any(
        isinstance(
            it, nodes.Tuple | nodes.Matrix | nodes.FiniteSet | nodes.Unparsed | nodes.Piecewise
        )
        or getattr(it, "function", "") in ("abs", "sqrt")
        for it in nodes.walk(*functions)
    )
    if not 2 <= len(functions) <= 3 or names not in ({"x"}, {"t"}) or has_other:
        return

    def classify_functions(budget: Budget) -> Sequence[str]:
        wronskian = _make_wronskian(functions, min(names))
        values = (compute_real(wronskian, budget, {min(names): Fraction(it, 7)}) for it in (3, 11))
        return ["independent" if any(abs(it) > 1e-9 for it in values) else "dependent"]

    patterns = {"independent": "independent", "dependent": "dependent"}
    requested = [it for it in patterns if read_problem(model).mentions(it)]
    ambiguity = find_wording_ambiguity(model, "linearly|(?:in)?dependent|functions")
    reply = requested[0] * (len(requested) == 1)
    yield from claim_outcome(model, patterns, classify_functions, "the set", ambiguity, reply)


def _make_wronskian(functions: Vector, variable: str) -> Expression:
    orders = range(len(functions))
    return trees.make_determinant(
        [[trees.make_derivative(it, *[variable] * k) for it in functions] for k in orders]
    )


def _claim_wronskian(model: NoteModel, system: System | None) -> Iterator[Claim]:
    problem = read_problem(model)
    functions = [
        it.body for it in problem.functions if not it.names or "_" in it.name or it.name in "fgh"
    ]
    for formula in read_formulas(model.question):
        if formula.tokens[0][:1] == ("W",) and not formula.operators:
            arguments = trees.get_components(formula.value)
            if len(arguments) > 1 and collect_names(*arguments) & set("xt"):
                functions = [substitute(it, {"W": ONE}) for it in arguments]
                break
    else:
        bare = [
            it
            for it in read_formulas(model.question)
            if not it.operators and it.tokens[0][:1] != ("W",)
        ]
        if not any(it.names for it in problem.functions):
            functions = [part for it in bare for part in it.components]
    variable = "t" if "t" in collect_names(*functions) else "x"
    if system or not 2 <= len(functions) <= 3 or variable not in collect_names(*functions):
        return
    value = trees.bind_point(_make_wronskian(functions, variable), problem.values)
    names = collect_names(*functions) - problem.values.keys()
    goal = Goal("W", [[value]], r"W(?:\(\D.*\))?", "wronskian", names)
    yield from claim_goals(
        model, [goal], find_ambiguity(model, r"at|zero|abel\w*" * (not problem.values) or "(?!)")
    )


def _claim_integrating_factor(model: NoteModel, system: System, ambiguity: str) -> Iterator[Claim]:
    """The factor makes the equation exact, as it is written or in its standard form."""

    def decide_factor(result: Vector, budget: Budget) -> Decision:
        variable = system.variable or ("t" if "t" in collect_names(*result) else "x")
        (rate,), (offset, scale) = system.solve_rates(), system.split_differential_form()
        forms = (
            (nodes.Negation(rate), ONE),
            (offset, scale),
            (ONE, nodes.Negation(nodes.Quotient(ONE, rate))),
        )
        return decide_any(
            decide_identity(
                trees.make_derivative(trees.make_product(result[0], n), variable),
                trees.make_derivative(trees.make_product(result[0], m), system.name),
                budget, wording="the product is not exact: ∂N/∂x is {}, but ∂M/∂y is {}",
            )
            for m, n in forms
        )  # fmt: skip

    names = {*system.parameters, *system.orders, system.variable or "x", system.variable or "t"}
    results = [
        it
        for it in list_answer_results(model)
        if not nodes.contains_node(it.value, nodes.Integral)
        and not it.has_head(r"[yPpQq](?:\(.\))?|.*'.*")
    ]
    head = r"(?:[μIuvρ]|IF)(?:\(.*\))?"
    goal = Goal(r"\text{an integrating factor}", [], head, _FACTOR, names, decide=decide_factor)
    yield from claim_goals(model, [goal], ambiguity, results)


def _build_characteristic(system: System, root: Expression) -> Expression:
    """Return the characteristic polynomial, or for variable coefficients the indicial one at 0."""
    coefficients, variable = system.list_coefficients(), system.variable
    if not system.has_variable_coefficients:
        powers = [trees.make_product(ONE, *[root] * k) for k in range(len(coefficients))]
        return trees.make_dot_product(
            [substitute(it, {variable: ONE}) for it in coefficients], powers
        )
    terms = []
    for k, coefficient in enumerate(coefficients):
        factors = (trees.subtract_trees(root, trees.make_constant(j)) for j in range(k))
        scale = trees.make_power(nodes.Symbol(variable), system.order - k)
        ratio = nodes.Quotient(trees.make_product(coefficient, scale), coefficients[-1])
        terms.append(trees.make_product(nodes.Limit(ratio, variable, (ZERO,), "+"), *factors))
    return trees.make_sum(*terms)


def _claim_characteristic(model: NoteModel, system: System, ambiguity: str) -> Iterator[Claim]:
    names = [it for it in _ROOT_NAMES if it not in system.parameters]
    formulas = [it for it in read_formulas(model.answer) if it.is_equality and it.is_parsed]
    problem = read_problem(model)
    if problem.mentions(_SOLVE) or problem.values.get(system.variable, ZERO) != ZERO:
        return
    roots = []
    for formula in formulas:
        unknowns = collect_names(*formula.operands) - system.parameters
        is_root = formula.has_head(rf"(?:{'|'.join(names)})(?:_[\d,]+)?") or not formula.operators
        if is_root and collect_names(formula.value) <= system.parameters:
            if not formula.follows_words(r"multiplicity(?: of)?|order|degree|discriminant(?: is)?"):
                roots += split_at_comma(model, formula)
        elif len(unknowns) == 1 and (name := min(unknowns)) in names:
            actual = formula.residual if formula.operators else formula.value
            if trees.compute_degree(actual, unknowns) >= system.order:
                expected = _build_characteristic(system, nodes.Symbol(name))
                proposition = partial(decide_proportionality, expected, actual, [name])
                message = "this is not the characteristic equation"
                yield make_claim(proposition, formula, r"\text{the equation}", ambiguity, message)
    for formula in roots:
        values = [nodes.choose_sign(it, sign) for it in formula.components for sign in (1, -1)]
        proposition = partial(_decide_roots, system, values)
        yield make_claim(proposition, formula, r"\text{a root}", ambiguity, "this is no root")


def _decide_roots(system: System, roots: Vector, budget: Budget) -> Decision:
    wording = "the characteristic polynomial is {} there, not {}"
    values = (_build_characteristic(system, root) for root in dict.fromkeys(roots))
    decision = combine_decisions(
        decide_identity(it, ZERO, budget, wording=wording) for it in values
    )
    is_rounded = any("." in getattr(it, "digits", "")[:-2] for it in nodes.walk(*roots))
    if is_rounded and isinstance(decision, Refuted):
        return Unknown(Reason.AMBIGUOUS, "the root may be rounded")
    return decision


def _claim_time_scale(model: NoteModel, system: System, ambiguity: str) -> Iterator[Claim]:
    problem = read_problem(model)
    offset, scale = system.list_coefficients()
    constant = trees.make_call("abs", nodes.Quotient(scale, offset))
    is_conditional = problem.mentions(r"if|given that|is [\ue000-\uf8ff]")
    if "t" in collect_names(constant) or (is_conditional and model.question.statements[1:]):
        return
    halving = trees.make_product(constant, trees.make_call("ln", trees.make_constant(2)))
    for words, value in (("half.life|doubling time", halving), ("time constant", constant)):
        if problem.mentions(words):
            goal = Goal(r"\text{the time}", [[value]], r"[tTτ](?:_.*)?", words)
            has_conversion = problem.mentions(r"in (?:min|hour|day|second|month)\w*(?!\))")
            yield from claim_goals(
                model, [goal], ambiguity or "the unit may differ" * has_conversion
            )


def _claim_oscillator(model: NoteModel, system: System, ambiguity: str) -> Iterator[Claim]:
    problem = read_problem(model)
    k, c, m = (substitute(it, {system.variable: ONE}) for it in system.list_coefficients())
    four = trees.make_constant(4)
    critical = trees.make_call("sqrt", trees.make_product(four, m, k))
    discriminant = trees.subtract_trees(trees.make_power(c, 2), trees.make_product(four, m, k))
    natural = trees.make_call("sqrt", nodes.Quotient(k, m))
    damped = nodes.Quotient(
        trees.make_call("sqrt", nodes.Negation(discriminant)), trees.make_sum(m, m)
    )
    turn = trees.make_sum(trees.PI, trees.PI)
    goals = []
    if problem.mentions(words := r"damping (?:ratio|factor)|dämpfungs(?:grad|maß)|阻尼比"):
        goals.append(Goal(r"\zeta", [[nodes.Quotient(c, critical)]], "[ζξ]", words))
    if problem.mentions(r"frequency|\w*frequenz|fréquence|pulsation|frecuencia|频率"):
        is_damped = problem.mentions(r"damped|quasi\w*|pseudo\w*") and not problem.mentions(
            "natural"
        )
        values = [damped] if is_damped else [natural, *[damped] * (not problem.mentions("natural"))]
        values += [nodes.Quotient(it, turn) for it in values]
        goals.append(Goal(r"\omega", [[it] for it in values], r"ω(?:_[0nd])?|[fμ]", "frequency"))
    if problem.mentions(r"period|periode|période|periodo|周期"):
        goals.append(
            Goal("T", [[nodes.Quotient(turn, it)] for it in (natural, damped)], "T", "period")
        )
    if len(system.parameters) == 1 and problem.mentions(r"critical\w*"):
        name = min(system.parameters)

        def decide_critical(result: Vector, budget: Budget) -> Decision:
            value = substitute(discriminant, {name: nodes.choose_sign(result[0], 1)})
            if abs(compute_real(value, budget)) < 0.5 and "." in getattr(result[0], "digits", ""):
                return Verified("recomputed, to the printed digits")
            return decide_identity(value, ZERO, budget, wording="the discriminant is {}, not {}")

        goals.append(Goal(name, [], re.escape(name), decide=decide_critical))
    results = [it for it in list_answer_results(model) if not it.has_head(r".*\^2.*")]
    other_goals = r"resonan\w+|driv\w+|forcing|beats?|steady|amplitude|increas\w+|doubl\w+"
    yield from claim_goals(model, goals, ambiguity or find_ambiguity(model, other_goals), results)

    def classify_outcome(budget: Budget) -> Sequence[str]:
        value = compute_real(discriminant, budget)
        return [[*_DAMPING][(value >= 0) + (value > 0)]]

    if (
        problem.mentions(r"\w*damp\w+|\w*dämpf\w+|amorti\w+|阻尼|classify")
        and not system.parameters
    ):
        yield from claim_outcome(model, _DAMPING, classify_outcome, "the damping", ambiguity)


def _claim_classification(model: NoteModel, system: System, ambiguity: str) -> Iterator[Claim]:
    problem = read_problem(model)
    is_open = problem.mentions(r"classif\w+|type|kind|klassifi\w+|clasifi\w+")
    is_single = len(re.findall(r"linear|order|exact|separable|homogeneous", problem.words)) == 1
    if is_open or problem.mentions(r"order|ordnung|ordre|orden|阶"):
        patterns = {
            f"of order {n}": rf"(?:{it})(?![ -]degree)" for n, it in enumerate(_ORDINALS, 1)
        }
        order = [f"of order {system.order}"]
        claims = list(claim_outcome(model, patterns, lambda _: order, "the equation", ambiguity))
        is_asked = problem.mentions(r"(?<!first.)(?<!second.)order")
        is_bare = not re.sub(r"\W|order|is|it|the", "", model.answer.words)
        goal = Goal(r"\text{the order}", [[trees.make_constant(system.order)]], label="order",
                    needs_label=not is_bare or len(model.answer.statements) > 1)  # fmt: skip
        yield from claims or claim_goals(model, [goal] * is_asked, ambiguity)
    names = {it for it in collect_names(*system.residuals) if it.rstrip("'") == system.name}
    if is_open or problem.mentions(r"(?:non-?)?lin[eé]a\w+|线性"):
        # A quotient such as y'/y, or a first-order equation in x(y), may be linear once rearranged.
        divisors = [
            it.denominator for it in nodes.walk(*system.residuals) if isinstance(it, nodes.Quotient)
        ]
        is_certain = system.is_linear or names.isdisjoint(collect_names(*divisors))
        kind = ["linear" if system.is_linear else "nonlinear"] * is_certain
        patterns = {
            "linear": r"(?<!non.)lin[eé]a(?:r|ire|l)(?! in)|(?<!非)线性",
            "nonlinear": r"(?:non|nicht)[- ]?lin[eé]a\w+|非线性",
        }
        reply = "nonlinear" if problem.mentions("non-?linear") else "linear"
        yield from claim_outcome(
            model, patterns, lambda _: kind, "the equation", ambiguity, reply * is_single
        )
    if problem.mentions(r"exa[ck]t[ae]?|恰当") and system.order == 1 and not system.parameters:
        offset, scale = system.split_differential_form()
        sides = (
            trees.make_derivative(offset, system.name),
            trees.make_derivative(scale, system.variable),
        )

        def classify_outcome(budget: Budget) -> Sequence[str]:
            return ["exact" if is_identity(*sides, budget) else "not exact"]

        if system.equations[0][1] == ZERO and not problem.mentions("make|made|multipl\\w+"):
            patterns = {"exact": r"exa[ck]t[ae]?"}
            yield from claim_outcome(
                model, patterns, classify_outcome, "the equation", ambiguity, "exact" * is_single
            )

    if problem.mentions("separable") and system.order == 1 and is_single:
        classify = partial(_classify_separability, system)
        yield from claim_outcome(model, {}, classify, "the equation", ambiguity, "separable")
    if problem.mentions("homogeneous") and system.is_linear and system.order > 1:
        forcing = system.forcing
        kinds = {
            "homogeneous": r"(?<!non.)homogeneous",
            "nonhomogeneous": r"(?:non|in)[- ]?homogeneous",
        }
        reply = "nonhomogeneous" if problem.mentions(kinds["nonhomogeneous"]) else "homogeneous"
        yield from claim_outcome(
            model, kinds, lambda budget: [[*kinds][not is_identity(forcing, ZERO, budget)]],
            "the equation",
            find_ambiguity(model, "solutions?|part|associated|corresponding"),
            reply * is_single,
        )  # fmt: skip
    if problem.mentions("degree") and not problem.mentions("polynomial|taylor|homogeneous"):
        degree = trees.compute_degree(system.residuals[0], {system.symbols[-1]})
        if trees.compute_degree(system.residuals[0], set(system.symbols)) < math.inf:
            goal = Goal(r"\text{the degree}", [[trees.make_constant(int(degree))]], label="degree",
                        needs_label=len(model.answer.statements) > 1)  # fmt: skip
            yield from claim_goals(model, [goal], ambiguity)


def _classify_separability(system: System, budget: Budget) -> Sequence[str]:
    """`f(x, y)` is a product `g(x) h(y)` if `f(x, y) f(a, b) = f(x, b) f(a, y)`."""
    (rate,) = system.solve_rates()
    a, b = {system.infer_variable(): nodes.Symbol("□")}, {system.name: nodes.Symbol("△")}
    left = trees.make_product(rate, substitute(rate, a | b))
    right = trees.make_product(substitute(rate, a), substitute(rate, b))
    return ["separable" if is_identity(left, right, budget) else "not separable"]


TASK = Task(
    "differential-equation-properties",
    "The order, linearity, exactness, integrating factor, characteristic roots or damping "
    "of a differential equation, or a Wronskian.",
    {
        "en": f"wronskian|spring|damp\\w+|linearly|w(?=\\()|{DERIVATIVE_PHRASE}",
        "de": r"wronski\w*",
        "fr": r"wronskien",
        "es": r"wronskiano",
        "zh": r"朗斯基",
    },
    generate_claims,
    [
        Example(r"Wronskian of $\cos 2t$ and $\sin 2t$", ["$W=2$"], ["$W=1$"]),
        Example("Find $W(x,x^3)$.", ["$2x^3$"], ["$4x^3$"]),
        Example("Integrating factor of $xy'-2y=x^3$", [r"$\mu=x^{-2}$"], [r"$\mu=x^2$"]),
        Example(
            "Characteristic equation and roots of $y''+2y'+10y=0$",
            [r"$r^2+2r+10=0$, so $r=-1\pm3i$"],
            [r"$r^2+2r+10=0$, so $r=1\pm3i$", "$r^2+10r+2=0$"],
        ),
        Example("Doubling time for $P'=0.1P$", [r"$10\ln2\approx6.93$"], ["20"]),
        Example("Classify the damping of $x''+4x'+4x=0$.", ["Critically damped"], ["Overdamped"]),
        Example(r"Natural frequency of $4\ddot x+36x=0$", [r"$\omega_0=3$"], [r"$\omega_0=9$"]),
        Example("For which $b$ is $x''+bx'+9x=0$ critically damped?", ["$b=6$"], ["$b=3$"]),
        Example(r"Is $y''+x^2y=\sin x$ linear?", ["Yes."], ["No, it is nonlinear."]),
        Example("What is the order of $(y'')^3+y=0$?", ["2", "Second order"], ["3"]),
        Example(r"Is $2xy\,dx+x^2\,dy=0$ exact?", ["Yes."], ["It is not exact."]),
        Example(
            "Indicial roots of $3xy''+y'-y=0$ at $x=0$", ["$r=0$, $r=2/3$"], ["$r=0$, $r=1/3$"]
        ),
        Example("Is $y'=xy+x$ separable?", ["Yes."], ["No."]),
        Example("Is $y''-y=x$ homogeneous?", ["No."], ["Yes."]),
        Example("Degree of $(y'')^2+(y')^3=x$", ["2"], ["3"]),
        Example(
            "A 2 kg mass has a spring of 8 N/m and damping $c=10$. Classify it.",
            ["Overdamped"],
            ["Underdamped"],
        ),
        Example(r"Are $\sin x$ and $\cos x$ linearly independent?", ["Yes."], ["No."]),
    ],
)
