"""Conservative and incompressible fields, potentials, and harmonic functions."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.expression import ZERO, Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import NAME, read_formulas
from flashgen.checker.toolkit.identities import (
    decide_any,
    decide_identity,
    is_identity,
)
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
    make_claim,
)
from flashgen.checker.toolkit.multivariable.outcomes import claim_outcome
from flashgen.checker.toolkit.multivariable.problem import Problem, read_problem
from flashgen.checker.toolkit.trees import Vector
from flashgen.checker.toolkit.verdicts import make_verdict_claims

_POTENTIAL = r"poten[tzc]i[ae]l\w*|势函数"
_HARMONIC = r"harmonic|(?:satisfy|solve|solution of) (?:the )?laplace"
_INCOMPRESSIBLE = r"incompressible|solenoidal|(?:divergence|source)[- ]free"
_CONSERVATIVE = r"[ck]onservati\w+|gradient field|irrotational|保守"


def _claim_zero(model: NoteModel, components: Vector, label: str) -> Iterator[Claim]:
    """Check whether `components` vanish everywhere, or at the stated values of their constants."""
    names = collect_names(*components) - set("xyz")
    results = {it.heads[0]: it for it in list_answer_results(model) if it.heads}
    values = {name: it.value for name, it in results.items() if name in names}
    sides = (
        substitute(nodes.Tuple(tuple(components)), values),
        nodes.Tuple((ZERO,) * len(components)),
    )
    if not names:
        yield from make_verdict_claims(
            model, partial(is_identity, *sides), label, ambiguity=find_ambiguity(model)
        )
    elif values.keys() == names and not collect_names(*values.values()):
        proposition = partial(decide_identity, *sides, wording="the derivatives give {}, not {}")
        yield make_claim(
            proposition,
            results[max(names)],
            r"\text{the constant}",
            find_ambiguity(model),
            "this is not the value",
        )


def _claim_conjugate(model: NoteModel, body: Expression) -> Iterator[Claim]:
    """A harmonic conjugate of `u` satisfies the Cauchy–Riemann equations."""
    slope_x, slope_y = trees.make_gradient(body, "xy")
    expected = nodes.Tuple((nodes.Negation(slope_y), slope_x))

    def decide_conjugate(result: Vector, budget: Budget) -> Decision:
        gradient = nodes.Tuple(tuple(trees.make_gradient(result[0], "xy")))
        return decide_identity(gradient, expected, budget, wording="its gradient is {}, not {}")

    goal = Goal("v", [], r"v(?:\(x,y\))?", names="xyCcK", decide=decide_conjugate)
    results = [it for it in list_answer_results(model) if not it.heads or goal.is_label_of(it)]
    yield from claim_goals(model, [goal], find_ambiguity(model), results)


def _claim_equation(model: NoteModel, problem: Problem) -> Iterator[Claim]:
    """Check whether a function satisfies a partial differential equation, as in `u_t = u_{xx}`."""
    formulas = [
        it
        for it in read_formulas(model.question)
        if it.follows_words(r"(?:satisfy|solve|solution (?:of|to))(?: the \w+ equation)?")
    ]
    functions = [it for it in problem.functions if it.names and it.formula not in formulas]
    if len(formulas) != 1 or len(functions) != 1 or not formulas[0].is_equation or problem.values:
        return
    function, residual = functions[0], formulas[0].residual
    matches = (
        re.fullmatch(rf"{re.escape(function.name)}_\W?([txyz]+)\W?", it)
        for it in collect_names(residual)
    )
    derivatives = {it[0]: trees.make_derivative(function.body, *it[1]) for it in matches if it}
    if derivatives and collect_names(residual) - derivatives.keys() <= {function.name, *"txyz"}:
        sides = substitute(residual, {**derivatives, function.name: function.body}), ZERO
        yield from make_verdict_claims(
            model, partial(is_identity, *sides), ambiguity=find_ambiguity(model)
        )


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    if problem.mentions(_HARMONIC) and len(problem.functions) == 1:
        body = problem.functions[0].body
        if {"x", "y"} <= collect_names(body) and not problem.mentions("conjugate"):
            laplacian = trees.make_sum(*(trees.make_derivative(body, it, it) for it in "xyz"))
            yield from _claim_zero(model, [laplacian], _HARMONIC)
        elif collect_names(body) == {"x", "y"} and problem.functions[0].name == "u":
            yield from _claim_conjugate(model, body)
    yield from _claim_equation(model, problem)
    fields = [
        it
        for it in read_formulas(model.question)
        if len(it.components) in (2, 3) and collect_names(it.value) & set("xyz")
    ]
    if len(fields) != 1:
        return
    field = fields[0].components
    names = "xyz"[: len(field)]
    ambiguity = find_ambiguity(model, "for (?:what|which)|constants?|electric")

    if problem.mentions(_INCOMPRESSIBLE):
        yield from _claim_zero(model, [trees.make_divergence(field, names)], _INCOMPRESSIBLE)
    elif problem.mentions(_CONSERVATIVE) and collect_names(*field) - set(names):
        yield from _claim_zero(model, trees.make_curl(field), _CONSERVATIVE)

    def classify_outcome(budget: Budget) -> Sequence[str]:
        curl = nodes.Tuple(tuple(trees.make_curl(field)))
        if not is_identity(curl, nodes.Tuple((ZERO,) * 3), budget):
            return ["not conservative"]
        # A field with a singularity may have no curl and no potential.
        divisors = [it.denominator for it in nodes.walk(*field) if isinstance(it, nodes.Quotient)]
        return [] if collect_names(*divisors) else ["conservative"]

    if problem.mentions(_CONSERVATIVE) and collect_names(*field) <= set(names):
        patterns = {"conservative": _CONSERVATIVE}
        yield from claim_outcome(
            model, patterns, classify_outcome, "the field", ambiguity, "conservative"
        )

    def decide_potential(result: trees.Vector, budget: Budget) -> Decision:
        """In physics, the field is the negative gradient of its potential."""
        gradient = nodes.Tuple(tuple(trees.make_gradient(result[0], names)))
        is_physical = problem.mentions("energy|force|potencial|potentiel") or any(
            it.has_head(r"[UV](?:\(.*\))?") or "-∇" in "".join(it.tokens[-1])
            for it in read_formulas(model.answer)
        )
        return decide_any(
            decide_identity(
                it, nodes.Tuple(tuple(field)), budget, wording="its gradient is {}, not {}"
            )
            for it in (gradient, nodes.Negation(gradient))[: 1 + is_physical]
        )

    if (
        problem.mentions(_POTENTIAL)
        or fields[0].has_head(r"∇[^·×]*|.*∇[^·×]")
        or any(
            it.follows_words(f"(?:{_POTENTIAL})(?: \\w+){{0,2}}")
            for it in read_formulas(model.answer)
        )
    ):
        head = rf"[fφϕΦψUVuF](?:\({NAME}(?:,{NAME})*\))?"
        results = [
            it
            for it in read_formulas(model.answer)
            if collect_names(it.value) & set(names) and it.is_equality
            if it.has_head(head) or not it.operators
        ]
        constants = collect_names(*field).union(names, "CcKk")
        goal = Goal(r"\text{a potential}", [], head, _POTENTIAL, constants, decide=decide_potential)
        is_denied = model.answer.search(r"\A\W*(?:no|not|none|nein|non)\b")
        yield from claim_goals(model, [goal], ambiguity, [] if is_denied else results)


TASK = Task(
    "potential",
    "Whether a field is conservative or incompressible, or a function harmonic; a potential.",
    {
        "en": r"potential|conservative|gradient field|irrotational|\\nabla|harmonic|laplace|satisfy"
        rf"|{_INCOMPRESSIBLE}",
        "de": r"poten[tz]ial\w*|konservativ\w*",
        "fr": r"potentiel|conservatif",
        "es": r"potencial|conservativo",
        "zh": r"势函数|保守",
    },
    generate_claims,
    [
        Example(r"Is $\vec F=(y,-x)$ conservative?", ["No: the curl is $-2$."], ["Yes."]),
        Example("Is $u=x^2+y^2$ harmonic?", ["No"], ["Yes"]),
        Example("For which $k$ is $F=(ky,3x)$ conservative?", ["$k=3$"], ["$k=-3$"]),
        Example(
            r"Find a potential function for $\mathbf F=\langle e^y,\,xe^y+2\rangle$.",
            ["$f=xe^y+2y+C$"],
            ["$f=2xe^y+2y$"],
        ),
    ],
)
