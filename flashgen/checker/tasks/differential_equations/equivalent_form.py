"""A differential equation in another form, which every solution of the question's satisfies."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ZERO, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.differentiation import differentiate
from flashgen.checker.toolkit.equations.goals import find_wording_ambiguity
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.identities import decide_identity
from flashgen.checker.toolkit.multivariable.differential_system import (
    DERIVATIVE_PHRASE,
    System,
    find_dependents,
    format_formula,
    parse_derivatives,
    parse_system,
    read_sides,
    read_system,
)
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem

_REWRITING = (
    r"(?:re)?write|convert|put|standard form|normal form|separat\w+|substitut\w+|reduce|reduction"
    r"|turn\w*"
    r"|transform(?! of)|becomes?|system\w*|système|sistema|方程组|lineari[sz]\w+|us(?:e|ing)"
)
_WORDS = (
    rf"{_REWRITING}|odes?|differential|first|second|third|order|equivalent|new|variables?|into|it"
    r"|bernoulli|riccati|homogeneous(?= equation \W+(?:with|by|using))|about|around|near|at|matrix"
    r"|companion|coefficient|form|of|pendulum|one|two|setting|letting|apply|result\w*|obtain|get"
    r"|does|express|show|schreibe|als|erster|ordnung|small|oscillations|equilibrium|unknown|works"
    r"|makes?|solves?"
)
_NEW_NAME = r"[uvwzp]|[xyzuv]_\d"
_EQUATION = r"ode|de|(?:differential )?equation|dgl|differen[tz]ialgleichung"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem, system = read_problem(model), read_system(model)
    if not system:
        if problem.mentions(_EQUATION) and problem.mentions(r"solutions?|family|satisfied"):
            yield from _claim_equation_of_family(model)
        return
    if len(system.orders) > 1 or not problem.mentions(_REWRITING):
        return
    ambiguity = find_wording_ambiguity(model, _WORDS)
    meanings, definitions = _read_substitutions(model, system)
    if not meanings and problem.mentions(r"matrix|companion") and system.is_linear:
        yield from _claim_companion_matrix(model, system, ambiguity)
    unused = [it for it in system.unused if it not in definitions]
    if problem.mentions(r"lineari[sz]\w+") and system.order > 1:
        center = next((it.value for it in unused if it.has_head(re.escape(system.name))), ZERO)
        unused = [it for it in unused if it.value is not center]
        system = _linearize_system(system, center) if _is_autonomous(system) else system
        if center != ZERO and not meanings:
            ambiguity = "its function may denote the deviation"
    elif problem.mentions(r"lineari[sz]\w+") and not meanings:
        return
    ambiguity = ambiguity or find_ambiguity(model, unused=unused)
    if (
        problem.mentions("substitution")
        and definitions
        and set(definitions).isdisjoint(system.unused)
    ):
        yield from _claim_bernoulli_substitution(system, meanings, definitions[-1], ambiguity)
    yield from _claim_equations(model, system, meanings, definitions, ambiguity)


def _read_substitutions(
    model: NoteModel, system: System
) -> tuple[dict[str, Expression], list[Formula]]:
    """Return each new function in terms of the state, and the formulas that define them."""
    meanings: dict[str, Expression] = {}
    definitions = []
    known = {*system.state, *system.parameters, system.variable or "x", system.variable or "t"}
    for formula in (*system.unused, *read_formulas(model.answer)):
        if not formula.is_equation or len(formula.operands) > 2:
            continue
        sides = [parse_derivatives(it, system.orders, system.variable) for it in formula.tokens]
        residual = trees.subtract_trees(*sides)
        new = collect_names(residual) - known
        is_definition = (
            len(new) == 1
            and re.fullmatch(_NEW_NAME, name := min(new))
            and isinstance(sides[0], nodes.Symbol)
            and not collect_names(residual).isdisjoint(system.state)
            and not nodes.contains_node(residual, (nodes.Prime, nodes.Binder, nodes.Unparsed))
        )
        if is_definition and name not in meanings and trees.compute_degree(residual, new) == 1:
            is_explicit = collect_names(sides[0]) == {name}
            meanings[name] = sides[1] if is_explicit else trees.solve_affine(residual, name)
            definitions.append(formula)
    texts = [format_formula(it) for it in read_formulas(model.answer)]
    for stem in (it for it in "xyzu" if f"{it}_1'={it}_2" in texts and system.order > 1):
        if meanings.setdefault(f"{stem}_1", nodes.Symbol(system.name)) == nodes.Symbol(system.name):
            meanings.setdefault(f"{stem}_2", nodes.Symbol(system.state[1]))
    return meanings, definitions


def _is_autonomous(system: System) -> bool:
    return system.variable not in collect_names(*system.residuals)


def _linearize_system(system: System, center: Expression) -> System:
    (residual,), point = (
        system.residuals,
        {**dict.fromkeys(system.symbols, ZERO), system.name: center},
    )
    slopes = [trees.make_derivative(residual, it) for it in system.symbols]
    offsets = [trees.subtract_trees(nodes.Symbol(name), value) for name, value in point.items()]
    terms = [
        trees.make_product(trees.bind_point(slope, point), offset)
        for slope, offset in zip(slopes, offsets, strict=True)
    ]
    rate = nodes.Quotient(trees.make_sum(*terms[:-1]), trees.bind_point(slopes[-1], point))
    return replace(system, equations=[(offsets[-1], nodes.Negation(rate))])


def _claim_equations(
    model: NoteModel,
    system: System,
    meanings: Mapping[str, Expression],
    definitions: Sequence[Formula],
    ambiguity: str,
) -> Iterator[Claim]:
    """Each differential equation of the answer must hold on every solution."""
    dependents = [system.name, *meanings]
    is_solving = read_problem(model).mentions(r"solve|solutions?")
    for formula in read_formulas(model.answer):
        if not formula.is_equation or formula in definitions:
            continue
        differentials = [it for it in dependents if f"d{it}" in collect_names(*formula.operands)]
        if not (differentials or find_dependents(formula)[0]):
            continue
        variable = system.infer_variable(*formula.operands)
        sides = read_sides(formula, [*differentials, *dependents], variable)
        stems = {it.rstrip("'") for it in collect_names(*sides)}
        is_closed = stems <= {*dependents, *system.parameters, variable}
        if not is_closed or stems.isdisjoint(dependents):
            continue
        if any(
            isinstance(it, nodes.Unparsed | nodes.Binder | nodes.Prime) for it in nodes.walk(*sides)
        ):
            continue
        proposition = partial(_decide_equation, system, meanings, sides, variable)
        message = "this does not follow from the equation"
        claim = make_claim(proposition, formula, r"\text{the equation}", ambiguity, message)
        if is_solving:  # a step may be about a particular solution
            claim = replace(
                claim, ambiguity="it is a step", answers_question=False, is_optional=True
            )
        yield claim


def _decide_equation(
    system: System,
    meanings: Mapping[str, Expression],
    sides: Sequence[Expression],
    variable: str,
    budget: Budget,
) -> Decision:
    values = {system.symbols[-1]: system.solve_rates()[-1]}
    for symbol in collect_names(*sides):
        if value := meanings.get(symbol.rstrip("'")):
            for _ in range(symbol.count("'")):
                value = system.differentiate_along(value, variable)
            values[symbol] = value
    left, right = (substitute(it, values) for it in sides)
    return decide_identity(left, right, budget, wording="its sides are {} and {}")


def _claim_bernoulli_substitution(
    system: System, meanings: Mapping[str, Expression], formula: Formula, ambiguity: str
) -> Iterator[Claim]:
    """For `y' = a y + b yⁿ`, the substitution is `y` to the power `1 - n`."""
    function, (value, *others) = nodes.Symbol(system.name), meanings.values()
    powers = [it for it in nodes.walk(*system.residuals) if getattr(it, "base", None) == function]
    if system.order != 1 or others or len(powers) != 1 or getattr(value, "base", None) != function:
        return
    linear = nodes.transform(system.residuals[0], lambda it: function if it == powers[0] else it)
    is_standard = trees.compute_degree(linear, set(system.symbols)) == 1
    terms = [it for side in system.equations[0] for it in _list_terms(side)]
    has_linear_term = any(
        function in nodes.walk(it) and powers[0] not in nodes.walk(it) for it in terms
    )
    if (
        is_standard
        and has_linear_term
        and all(collect_names(it) & {*system.symbols} for it in terms if it != ZERO)
    ):
        expected = nodes.Quotient(function, powers[0])
        yield make_claim(
            partial(decide_identity, expected, value), formula, formula.heads[0], ambiguity
        )


def _list_terms(node: Expression) -> Sequence[Expression]:
    return node.operands if isinstance(node, nodes.Sum) else [node]


def _claim_companion_matrix(model: NoteModel, system: System, ambiguity: str) -> Iterator[Claim]:
    def compute_entries(_: Budget) -> list[trees.Vector]:
        return [[differentiate(it, name) for it in system.solve_rates() for name in system.state]]

    results = [it for it in read_formulas(model.answer) if isinstance(it.value, nodes.Matrix)]
    goal = Goal("A", compute_entries, names=system.parameters, size=system.order**2)
    yield from claim_goals(model, [goal], ambiguity, results)


def _claim_equation_of_family(model: NoteModel) -> Iterator[Claim]:
    """The question gives a solution, and the answer its differential equation."""
    formulas = read_formulas(model.answer)
    stated = [it for it in formulas if it.is_equation and find_dependents(it)[0]][-1:]
    system, functions = parse_system(stated), read_problem(model).functions
    if not system or len(system.orders) > 1 or system.parameters or not functions:
        return
    variable = system.infer_variable(*(it.body for it in functions))
    ambiguity = find_wording_ambiguity(
        model,
        f"{_WORDS}|constant|homogeneous|has|whose|family|satisfied|by|lowest|eliminat\\w+|arbitrary"
        "|constants|monic",
    )

    def decide_function(body: Expression, budget: Budget) -> Decision:
        values = {
            it: trees.make_derivative(body, *[variable] * it.count("'")) for it in system.symbols
        }
        left, right = (substitute(it, values) for it in system.equations[0])
        return decide_identity(left, right, budget, wording="its sides are {} and {}")

    for function in functions:
        if variable in collect_names(function.body) and function.name[0] in ("f", system.name):
            proposition = partial(decide_function, function.body)
            message = "the function does not solve this equation"
            yield make_claim(proposition, stated[0], r"\text{the equation}", ambiguity, message)


TASK = Task(
    "differential-equation-form",
    "A differential equation after a substitution, separated, linearized or as a system, or the "
    "equation that a given function solves.",
    {
        "en": rf"ode|differential|equation(?=.* general solution)|{DERIVATIVE_PHRASE}",
        "de": r"dgl|differen[tz]ialgleichung",
    },
    generate_claims,
    [
        Example(
            "Write $y''-y'+7y=0$ as a system.",
            ["$x_1=y$, $x_2=y'$: $x_1'=x_2$, $x_2'=x_2-7x_1$"],
            ["$x_1=y$, $x_2=y'$: $x_1'=x_2$, $x_2'=7x_1-x_2$"],
        ),
        Example("Use $u=1/y$ to rewrite $y'=2y-y^2$.", ["$u'+2u=1$"], ["$u'-2u=1$"]),
        Example("Substitute $y=vx$ in $xy'=x+3y$.", ["$xv'=1+2v$"], ["$xv'=1+3v$"]),
        Example("Separate $y'=xy^2$.", [r"$dy/y^2=x\,dx$"], [r"$y^2\,dy=x\,dx$"]),
        Example("Which substitution solves $y'-xy=y^4$?", ["$v=y^{-3}$"], ["$v=y^{-4}$"]),
        Example(r"Linearize $x''+2\sin x=0$ about $x=0$.", ["$x''+2x=0$"], ["$x''-2x=0$"]),
        Example(
            "Write $y''=2y-y'$ in matrix form.",
            [r"$A=\begin{pmatrix}0&1\\2&-1\end{pmatrix}$"],
            [r"$A=\begin{pmatrix}0&1\\-1&2\end{pmatrix}$"],
        ),
        Example("Which ODE has the solution $y=A+Be^{4x}$?", ["$y''=4y'$"], ["$y''=4y$"]),
        Example(
            "Write $y''=3y$ as a system.", ["$x_1'=x_2$, $x_2'=3x_1$"], ["$x_1'=x_2$, $x_2'=3x_2$"]
        ),
    ],
)
