"""Solutions of differential equations, verified by their residual and their conditions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError, Reason
from flashgen.algebra.expression import ZERO, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.assignments import read_assignments
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity, require_direct_request
from flashgen.checker.toolkit.formulas import Formula, read_definition, read_formulas
from flashgen.checker.toolkit.identities import (
    combine_decisions,
    compute_rank,
    compute_real,
    decide_any,
    decide_identity,
    sample_symbols,
)
from flashgen.checker.toolkit.multivariable.differential_system import (
    DERIVATIVE_PHRASE,
    SUBSTITUTION,
    System,
    list_switches,
    parse_derivatives,
    read_system,
)
from flashgen.checker.toolkit.multivariable.goals import (
    find_ambiguity,
    make_claim,
    suppress_rounding_mismatch,
)
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome
from flashgen.checker.toolkit.multivariable.problem import read_problem

_GENERAL = r"general|gen|gs|all solutions|allgemeine\w*|générale?s?|通解"
_PARTICULAR = (
    r"particular|undetermined coefficients(?: on| of| for|(?=:))|pi"
    r"|(?:a|one|any|second|another) (?:\w+ )?solution"
    r"|partikul\w+|speziell\w+"
    r"|particulière|特解"
)
_SOLVE = (
    r"solv\w+|sol(?:utions?|n|ución)?|ivp|bvp|(?:initial|boundary).value|l[öo]s\w+|\w*wertproblem"
    r"|awp|trajector\w+|satisf\w+"
    r"|résou\w+|res(?:uelv|olv)\w+|解|(?:find|determine|what is) [\ue000-\uf8ff]|integrate"
    r"|undetermined coefficients|variation of parameters|(?:curve|function) (?:\w+ )?through"
)
_HOMOGENEOUS = r"complementary|cf|homogeneous (?:solution|part)|associated homogeneous"
_FORM = r"form|guess|try|trial|ansatz|forme|forma|形式"
_OTHER_GOALS = (
    r"substitution\?|(?:what|which) substitution|nullclines?|isoclines?|tangent|picard|iterat\w+"
    r"|series|approx\w+|taylor|terms|transient|lineari[sz]\w+|eigen(?:values|functions)|euler's"
    r"|asymptot\w+|envelope|trajector\w+|interval|steps?|(?:for|at) (?:what|which)|green's"
    r"|impulse|amplitude|phase|equilibri\w+|constant solutions?|long.(?:term|run)|limit\w*"
)
_PLAIN_REQUEST = (
    r"(?:solve|find the (?:particular |general )?solution)\b(?!.*(?:approx|series|terms))"
)
_ILLUSTRATION = r"(?:e\.g\.|for (?:example|instance)|such as|like|including|not),?"
_CASES = r"when|if|case|\w*damp\w+|repeated|distinct|complex|resonan\w+"
_CONSTANT = re.compile(r"[A-FKa-ckφϕδαβR](?:_\d)?|._0")
_NAMES = r"solutions?"


class _Solution(Struct, frozen=True):
    """Explicit `functions` of `variable`. `is_general` if it needs every arbitrary constant."""

    system: System
    functions: Mapping[str, Expression]
    variable: str
    is_general: bool

    @property
    def constants(self) -> list[str]:
        names = collect_names(*self.functions.values())
        switches = {it.function for it in list_switches(*self.functions.values())}
        return sorted(names - self.system.parameters - switches - {self.variable})

    def get_derivative(self, symbol: str) -> Expression:
        function = self.functions[symbol.rstrip("'")]
        return trees.make_derivative(function, *[self.variable] * symbol.count("'"))

    def insert_into(self, node: Expression) -> Expression:
        return substitute(node, {it: self.get_derivative(it) for it in self.system.symbols})

    def iterate_decisions(self, budget: Budget) -> Iterator[Decision]:
        for sides in self.system.equations:
            left, right = map(self.insert_into, sides)
            wording = "the left side of the equation is {}, but the right is {}"
            yield decide_identity(left, right, budget, wording=wording)
        for it in self.system.conditions:
            value = trees.bind_point(self.get_derivative(it.symbol), {self.variable: it.point})
            if collect_names(value).isdisjoint(self.constants) and it.point != nodes.INFINITY:
                wording = f"{it.symbol} has the initial or boundary value {{}}, not {{}}"
                yield decide_identity(value, it.value, budget, wording=wording)
            else:
                yield Unknown(Reason.UNBOUND_SYMBOL, "its constants are not determined")
        if self.is_general and (count := self._count_independent(budget)) < self.system.order:
            detail = f"the number of independent constants is {count}, not {self.system.order}"
            yield Refuted(counterexample=detail)

    def _count_independent(self, budget: Budget) -> int:
        points = [trees.make_constant(Fraction(n, 17)) for n in (3, 7, 12, 16, 20)]
        rows = [
            trees.make_gradient(substitute(function, {self.variable: point}), self.constants)
            for function in self.functions.values()
            for point in points[: self.system.order]
        ]
        point = sample_symbols([it for row in rows for it in row], 2)
        return compute_rank(rows, budget, point) if self.constants else 0


def _decide_explicit(solution: _Solution, budget: Budget) -> Decision:
    """With `±`, one sign may be the solution."""
    functions = solution.functions
    if switches := list_switches(*functions.values(), *solution.system.residuals):
        return combine_decisions(_iterate_piece_decisions(solution, switches, budget))
    variants = {
        tuple(nodes.choose_sign(it, sign) for it in functions.values()): None for sign in (1, -1)
    }
    candidates = (
        replace(solution, functions=dict(zip(functions, it, strict=True))) for it in variants
    )
    decision = decide_any(combine_decisions(it.iterate_decisions(budget)) for it in candidates)
    if isinstance(decision, Verified):
        return Verified(
            "it satisfies the equation" + " and its conditions" * bool(solution.system.conditions)
        )
    return suppress_rounding_mismatch(decision, nodes.Tuple(tuple(functions.values())))


def _iterate_piece_decisions(
    solution: _Solution, switches: Sequence[nodes.Call], budget: Budget
) -> Iterator[Decision]:
    """Verify each piece between the unit steps, and the jump that an impulse causes."""
    system, variable = solution.system, solution.variable
    instants = {it: trees.solve_affine(it.operands[0], variable) for it in switches}
    times = {it: compute_real(instants[it], budget) for it in switches}
    if len(system.orders) > 1 or not system.is_linear or min(times.values()) <= 0:
        raise EvaluationError("these steps or impulses are not supported")

    def evaluate_switches(node: Expression, time: float, impulse: Expression = ZERO) -> Expression:
        def evaluate_switch(part: Expression) -> Expression:
            if not isinstance(part, nodes.Call) or part not in times:
                return part
            if part.function == "δ":
                return impulse if times[part] == time else ZERO
            return nodes.ONE if times[part] <= time else ZERO

        return nodes.transform(node, evaluate_switch)

    previous: _Solution | None = None
    for time, instant in sorted(
        {0.0: ZERO, **{times[it]: instants[it] for it in switches}}.items()
    ):
        residual = evaluate_switches(system.residuals[0], time)
        conditions = () if previous else system.conditions
        piece = replace(
            solution,
            system=replace(system, equations=[(residual, ZERO)], conditions=conditions),
            functions={system.name: evaluate_switches(solution.functions[system.name], time)},
        )
        yield from piece.iterate_decisions(budget)
        strength = trees.subtract_trees(
            residual, evaluate_switches(system.residuals[0], time, nodes.ONE)
        )
        jump = nodes.Quotient(strength, piece.system.list_coefficients()[-1])
        for symbol in system.state if previous else []:
            assert previous
            before = trees.make_sum(
                previous.get_derivative(symbol), *[jump] * (symbol == system.state[-1])
            )
            sides = (before, piece.get_derivative(symbol))
            left, right = (
                trees.bind_point(
                    substitute(it, dict.fromkeys(system.symbols, ZERO)), {variable: instant}
                )
                for it in sides
            )
            wording = f"{symbol} must be {{}} after {variable} = {time:.4g}, not {{}}"
            yield decide_identity(left, right, budget, wording=wording)
        previous = piece


def _decide_without_conditions(solution: _Solution, budget: Budget) -> Decision:
    decision = _decide_explicit(solution, budget)
    detail = "it satisfies the equation, but its initial value was not read. Write it as `y(0) = …`"
    return Unknown(Reason.UNSUPPORTED, detail) if isinstance(decision, Verified) else decision


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return require_direct_request(model, _NAMES, _read_claims(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    if not (system := read_system(model) or _read_orthogonal_family(model)):
        return
    is_terse = not re.search(
        r"[a-z]{3}",
        re.sub(r"\A[^:\ue000-\uf8ff]{0,30}:|with|and|for|when|where|ode|given", "", problem.words),
    )
    is_terse &= not problem.words.startswith("if for")  # the integrating factor
    if not (
        is_terse or problem.mentions(f"{_SOLVE}|{_GENERAL}|{_PARTICULAR}|{_HOMOGENEOUS}|{_FORM}")
    ):
        return
    given = [it for it in system.unused if not it.follows_words(SUBSTITUTION)]
    head = rf"{re.escape(system.name)}(?:_p)?(?:\([xt]\))?"
    if candidate := next((it for it in given if it.has_head(head) and it.is_parsed), None):
        yield from _claim_candidate(model, system, candidate)
        return
    is_family = read_system(model) is None
    unused = [it for it in given if not it.has_head(rf"{system.name}_1.*")]
    is_solving = bool(re.match(_PLAIN_REQUEST, problem.words))
    ambiguity = find_ambiguity(model, "(?!)" if is_family or is_solving else _OTHER_GOALS, unused)
    if system.parameters and not system.conditions and problem.mentions(_CASES):
        ambiguity = ambiguity or "the question may constrain the parameters"
    if problem.mentions(_HOMOGENEOUS):
        system = _make_homogeneous(system)
    elif system.is_linear and problem.mentions(r"homogeneous equation (?:for|of)|corresponding"):
        ambiguity = ambiguity or "the question may ask for the homogeneous equation"
    is_particular = problem.mentions(f"{_PARTICULAR}|{_FORM}|steady|basis|fundamental")
    is_particular &= not problem.mentions(_GENERAL)
    formulas, functions = _read_explicit(model, system, is_particular)
    variable = system.variable or next(
        (it for it in "txθ" if it in collect_names(*functions.values()) - system.parameters), "x"
    )
    is_general = not (system.conditions or is_particular or given)
    has_data = any(
        not (it.operators or collect_names(it.value)) for it in read_formulas(model.question)
    ) and not problem.mentions(_GENERAL)
    is_general &= not (has_data or problem.mentions(r"initial\w*|start\w*|rest|released"))
    is_general &= not re.search(
        r"[\ue000-\uf8ff] ?(?:through|such that)|that|which|whose", problem.words
    )
    is_general &= not problem.mentions(r"bounded|passing|periodic|decay\w*|constant solutions?")
    if (
        variable not in collect_names(*functions.values())
        and functions
        and problem.mentions("at|when")
    ):
        ambiguity = ambiguity or "the answer may be the value of the solution at a point"
    implicit = _find_implicit(model, system)
    if implicit and (variable not in collect_names(*functions.values())):
        proposition = partial(_decide_implicit, system, implicit)
        yield make_claim(
            proposition, implicit, r"\text{the solution}", ambiguity, "this is no solution"
        )
        return
    solution = _Solution(system, functions, variable, is_general)
    if not functions or (
        variable not in collect_names(*functions.values()) and not system.conditions
    ):
        return
    if variable not in collect_names(*functions.values()) and not formulas[-1].has_head(
        r".(?:\([xt]\))?"
    ):
        return
    constants = solution.constants
    if problem.mentions(_FORM) and constants and not problem.mentions(_GENERAL):
        proposition = partial(_decide_form, solution)
        yield make_claim(
            proposition, formulas[-1], r"\text{the form}", ambiguity, "this form fails"
        )
        return
    if system.parameters - collect_names(*functions.values()) and has_data:
        ambiguity = ambiguity or "the question may give a parameter in words"
    if len(constants) > system.order or not all(map(_CONSTANT.fullmatch, constants)):
        ambiguity = ambiguity or "it has symbols that the question does not define"
    elif is_particular and constants and not system.conditions:
        ambiguity = ambiguity or "its coefficients may be undetermined"
    proposition = partial(_decide_explicit, solution)
    if has_data and not (constants or system.conditions or is_particular):
        proposition = partial(_decide_without_conditions, solution)
    message = "this is not the general solution" if is_general else "this is no solution"
    claim = make_claim(proposition, formulas[-1], r"\text{the solution}", ambiguity, message)
    covers = [it.statement for it in formulas]
    yield replace(claim, covers=covers)


def _make_homogeneous(system: System) -> System:
    equations = [
        (it, substitute(it, dict.fromkeys(system.symbols, ZERO))) for it in system.residuals
    ]
    return replace(system, equations=equations, conditions=())


def _read_explicit(
    model: NoteModel, system: System, is_particular: bool
) -> tuple[list[Formula], dict[str, Expression]]:
    """Return the formulas of the solution, and its functions with later definitions inserted."""
    formulas = [it for it in read_formulas(model.answer) if it.is_equality]
    formulas = [
        it for it in formulas if not it.follows_words(_ILLUSTRATION)
    ] or formulas * is_particular
    reserved = {*system.orders, *system.parameters, system.variable or "x", "t"}
    definitions = dict(system.values)
    for formula in formulas:
        for name in set(read_definition(formula)[0][:1]) - reserved:
            is_ambiguous = name in definitions or nodes.contains_node(
                formula.value, nodes.PlusMinus
            )
            value = substitute(formula.value, definitions)
            definitions[name] = nodes.Symbol(name) if is_ambiguous and name in "rmλ" else value
    chosen: list[Formula] = []
    values: list[Expression] = []
    for name in [system.vector_name] if system.vector_name else system.orders:
        suffixes = r"(?:_(?:[pP2]\w*|ss)|\^?\*)?" if is_particular else r"(?:_g\w*)?"
        suffixes = r"(?:_\w+)?" if read_problem(model).mentions(_HOMOGENEOUS) else suffixes
        head = rf"{re.escape(name)}\u20d7?{suffixes}(?:\([a-zθ]\))?" + "|Y" * is_particular
        candidates = [
            it for it in formulas if it.has_head(head) and not it.follows_words("try|let|set|put")
        ]
        candidates = candidates or [it for it in formulas if it.has_head(head)]
        if not candidates and (len(system.orders) == 1 or system.vector_name):
            bare = [it for it in formulas if not it.operators and collect_names(it.value)]
            is_trial = (
                bare[-1:] == formulas[-1:] and bare and bare[-1].follows_words("try|guess|use")
            )
            candidates = bare[-1:] if bare == formulas[-1:] or is_trial else []
        parsed = [
            (it, parse_derivatives(it.tokens[-1], system.orders, system.variable))
            for it in candidates
        ]
        parsed = [(it, substitute(value, definitions)) for it, value in parsed]
        varying = [it for it in parsed if collect_names(it[1]) & {system.variable, *"xt"}]
        if not parsed:
            return [], {}
        formula, value = (varying or parsed)[-1]
        if isinstance(value, nodes.FiniteSet) and system.is_linear:  # a fundamental set
            weights = map(nodes.make_integer, range(2, 2 + len(value.operands)))
            value = trees.make_dot_product(list(weights), value.operands)
        chosen.append(formula)
        values += trees.get_components(value)
    names = {it.rstrip("'") for it in collect_names(*values)}
    if len(values) != len(system.orders) or names & system.orders.keys():
        return [], {}
    return chosen, dict(zip(system.orders, values, strict=True))


def _find_implicit(model: NoteModel, system: System) -> Formula | None:
    """Return the last equation of the answer, if it relates the function and its variable."""
    equations = [it for it in read_formulas(model.answer) if it.is_equation]
    related = [it for it in equations if system.name in collect_names(*it.operands)]
    if system.order != 1 or not related or not related[-1].is_parsed:
        return None
    formula = related[-1]
    residual = trees.subtract_trees(*formula.operands[-2:])
    names = collect_names(residual) - system.parameters
    constants = names - {system.name, system.variable or "x", system.variable or "t"}
    is_algebraic = not nodes.contains_node(residual, (nodes.Binder, nodes.Prime, nodes.Tuple))
    is_solution = len(constants) == 1 or (not constants and bool(system.conditions))
    is_definition = len(formula.operands) == 2 and read_definition(formula)[0]
    if is_algebraic and is_solution and len(names - constants) == 2 and not is_definition:
        return formula if all(map(_CONSTANT.fullmatch, constants)) else None
    return None


def _decide_implicit(system: System, formula: Formula, budget: Budget) -> Decision:
    """The level curves of the solution must have the slope that the equation prescribes."""
    level = substitute(trees.subtract_trees(*formula.operands[-2:]), system.values)
    names = collect_names(level) - system.parameters
    variable = system.variable or ("x" if "x" in names - {system.name} else "t")
    constants = names - {variable, system.name}
    if is_family := bool(constants) and trees.compute_degree(level, constants) == 1:
        level = trees.solve_affine(level, min(constants))
    slope = nodes.Negation(nodes.Quotient(*trees.make_gradient(level, (variable, system.name))))
    (rate,) = system.solve_rates()
    wording = "its slope is {}, but the equation requires {}"
    decision = decide_identity(slope, rate, budget, wording=wording)
    if isinstance(decision, Refuted) and not is_family:
        decision = Unknown(Reason.AMBIGUOUS, "the slopes may agree on the curve only")
    decisions = [decision]
    for condition in () if constants else system.conditions:
        point = {variable: condition.point, system.name: condition.value}
        left, right = (substitute(it, point) for it in formula.operands[-2:])
        decisions += [
            decide_identity(
                left, right, budget, wording="at the initial point its sides are {} and {}"
            ),
            decide_identity(
                trees.bind_point(slope, point),
                trees.bind_point(rate, point),
                budget,
                wording=wording,
            ),
        ]
    return suppress_rounding_mismatch(combine_decisions(decisions), level)


def _decide_form(solution: _Solution, budget: Budget) -> Decision:
    """Some coefficients must solve the equation: the forcing term is in the span of the images."""
    system, constants = solution.system, solution.constants
    residual = solution.insert_into(system.residuals[0])
    (function,) = solution.functions.values()
    if not system.is_linear or trees.compute_degree(function, set(constants)) != 1:
        return Unknown(Reason.UNSUPPORTED, "the form is not linear in its coefficients")
    zero = dict.fromkeys(constants, ZERO)
    points = [zero, *({**zero, it: nodes.ONE} for it in constants)]
    rows = []
    for index in range(len(constants) + 2):
        at = {solution.variable: trees.make_constant(Fraction(2 + 3 * index, 11))}
        forcing, *values = (trees.bind_point(residual, {**it, **at}) for it in points)
        rows.append([*(trees.subtract_trees(it, forcing) for it in values), forcing])
    point = sample_symbols([residual], 1)
    if compute_rank(rows, budget, point) == compute_rank([it[:-1] for it in rows], budget, point):
        return Verified("some values of its coefficients solve the equation")
    return Refuted(counterexample="no values of its coefficients solve the equation")


def _claim_candidate(model: NoteModel, system: System, formula: Formula) -> Iterator[Claim]:
    """Answer "Is y = … a solution?"."""
    solution = _Solution(system, {system.name: formula.value}, system.variable or "x", False)
    if "t" in collect_names(formula.value) and not system.variable:
        solution = replace(solution, variable="t")
    if names := collect_names(formula.value) - {solution.variable}:
        is_rate = any("'" in "".join(it.tokens[0]) or "d" in it.tokens[0] for it in system.unused)
        is_given = is_rate or not names.isdisjoint(system.values)
        assignments = [] if is_given else read_assignments(model, names | system.parameters)
        ambiguity = find_wording_ambiguity(
            model, "makes?|be|constants?|differential|ode|particular|trial|try"
        )
        for values, stated in assignments:
            proposition = partial(_decide_parameters, solution, values)
            yield make_claim(proposition, stated, r"\text{the value}", ambiguity, "it does not fit")

    def classify_outcome(budget: Budget) -> Sequence[str]:
        decision = _decide_explicit(solution, budget)
        return {Verified: ["a solution"], Refuted: ["no solution"]}.get(type(decision), [])

    if len(system.orders) == len(system.unused) == 1 and all(
        map(_CONSTANT.fullmatch, solution.constants)
    ):
        ambiguity = find_ambiguity(model, "general|only|unique|every|all|some|can")
        yield from claim_outcome(
            model, {}, classify_outcome, "the function", ambiguity, "a solution"
        )


def _decide_parameters(
    solution: _Solution, values: Mapping[str, Expression], budget: Budget
) -> Decision:
    system = solution.system
    equations = [(substitute(a, values), substitute(b, values)) for a, b in system.equations]
    functions = {name: substitute(it, values) for name, it in solution.functions.items()}
    solution = replace(solution, system=replace(system, equations=equations), functions=functions)
    decision = _decide_explicit(solution, budget)
    if solution.constants and isinstance(decision, Refuted):
        return Unknown(Reason.UNBOUND_SYMBOL, "it may hold for one value of the other constant")
    return decision


def _read_orthogonal_family(model: NoteModel) -> System | None:
    """Return the equation of the orthogonal trajectories of a family with one constant."""
    formulas = [it for it in read_formulas(model.question) if it.is_equation and it.is_parsed]
    if len(formulas) != 1 or not read_problem(model).mentions(r"orthogonal ?traje[ck]tori\w+"):
        return None
    constants = collect_names(residual := formulas[0].residual) - {"x", "y"}
    if len(constants) != 1 or trees.compute_degree(residual, constants) != 1:
        return None
    level = trees.solve_affine(residual, min(constants))
    slope = nodes.Quotient(*trees.make_gradient(level, "yx"))
    return System([(nodes.Symbol("y'"), slope)], {"y": 1}, "x", (), {}, ())


TASK = Task(
    "differential-equation",
    "A general, particular or implicit solution of a differential equation or a system.",
    {
        "en": f"differential|trajectories|characteristic|auxiliary|{DERIVATIVE_PHRASE}",
        "de": r"differen[tz]ialgleichung|dgl|anfangswertproblem",
        "fr": r"différentielle",
        "es": r"diferencial",
        "zh": r"微分方程",
    },
    generate_claims,
    [
        Example(
            "General solution of $y''+y'-2y=0$",
            ["$y=C_1e^x+C_2e^{-2x}$", "$r=1,-2$, so $y(t)=Ae^t+Be^{-2t}$."],
            ["$y=C_1e^{-x}+C_2e^{2x}$", "$y=C_1e^x+C_2e^x$", "$y=Ce^x$"],
        ),
        Example(
            r"Solve $\frac{dy}{dx}=3x^2y$, $y(0)=2$.",
            [r"$y=Ce^{x^3}$ with $C=2$", "$2e^{x^3}$"],
            ["$y=e^{x^3}+1$", "$y=e^{x^3}$"],
        ),
        Example(
            r"Solve $m\ddot x+kx=0$.",
            [r"$x=A\cos(\omega t+\phi)$, where $\omega=\sqrt{k/m}$"],
            [r"$x=A\cos(\omega t+\phi)$, where $\omega=k/m$"],
            [r"$x=A\cos(\omega t+\phi)$"],
        ),
        Example(r"Solve $\frac{di}{dt}+2i=6$, $i(0)=0$.", ["$i=3-3e^{-2t}$"], ["$i=6-6e^{-2t}$"]),
        Example("Solve $y''=y$.", [r"$y=Ae^x+Be^{-x}$, e.g. $y=\cosh x$"], [r"$y=\cosh x$"]),
        Example(
            "Solve $y''+2by'+cy=0$ if it is critically damped.", not_refuted=["$y=(A+Bt)e^{-bt}$"]
        ),
        Example("Solve $y''=y$ for the solutions that decay.", ["$y=Ce^{-x}$"], ["$y=Ce^{-2x}$"]),
        Example("Solve $y^{(4)}=y$, $y(0)=1$.", not_refuted=[r"$y=\cosh x$"]),
        Example("Find a particular solution of $y''-y=x$.", ["$y_p=-x$"], ["$y_p=x$"]),
        Example(
            r"Form of a particular solution of $y''+y=\sin x$?",
            [r"$x(A\cos x+B\sin x)$"],
            [r"$A\cos x+B\sin x$"],
        ),
        Example(r"Solve $y\,dx+(x+2y)\,dy=0$.", ["$xy+y^2=C$"], ["$xy+2y^2=C$"]),
        Example("Solve $y'=-x/y$, $y(3)=4$.", ["$x^2+y^2=25$"], ["$x^2+y^2=5$"]),
        Example(
            r"Solve $\vec x'=\begin{pmatrix}2&1\\0&3\end{pmatrix}\vec x$.",
            [r"$\vec x=c_1e^{2t}(1,0)^T+c_2e^{3t}(1,1)^T$"],
            [r"$\vec x=c_1e^{3t}(1,0)^T+c_2e^{2t}(1,1)^T$"],
        ),
        Example(
            "A rod at $80^\\circ$C obeys $T'=-k(T-30)$. Find $T(t)$.",
            ["$T=30+50e^{-kt}$"],
            ["$T=30+80e^{-kt}$"],
        ),
        Example(
            "A ball falls from rest: $v'=6-3v$. Find $v(t)$.", ["$2-2e^{-3t}$"], ["$2+e^{-3t}$"]
        ),
        Example("Solve $(D-1)(D+4)y=0$.", ["$y=Ae^x+Be^{-4x}$"], ["$y=Ae^{-x}+Be^{4x}$"]),
        Example("Which $k$ make $y=\\cos kt$ solve $y''+4y=0$?", ["$k=\\pm2$"], ["$k=\\pm4$"]),
        Example(
            "General solution if the auxiliary equation has the roots $1$ and $-3$",
            ["$y=Ae^x+Be^{-3x}$"],
            ["$y=Ae^{-x}+Be^{3x}$"],
        ),
        Example(
            r"Solve $y'+2y=\delta(t-3)$, $y(0)=0$.",
            ["$y=u(t-3)e^{-2(t-3)}$"],
            ["$y=u(t-3)e^{-2t}$"],
        ),
        Example("Solve $y'+y=H(t-1)$, $y(0)=0$.", ["$H(t-1)(1-e^{1-t})$"], ["$H(t-1)(1-e^{-t})$"]),
        Example("Is $y=xe^x$ a solution of $y'-y=e^x$?", ["Yes."], ["No."]),
        Example("Orthogonal trajectories of $xy=c$", ["$x^2-y^2=C$"], ["$x^2+y^2=C$"]),
        Example(
            "Find a fundamental set of solutions of $y''=y$.",
            [r"$\{e^x,e^{-x}\}$"],
            [r"$\{e^x,xe^x\}$"],
        ),
        Example("Derivative of the solution of $y'=2y$, $y(0)=1$", not_refuted=["$2e^{2x}$"]),
    ],
)
