"""Equilibria of autonomous equations and planar systems, and their stability."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.expression import ZERO
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.equations.goals import require_direct_request
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.identities import (
    combine_decisions,
    compute_real,
    decide_identity,
)
from flashgen.checker.toolkit.multivariable.differential_system import System, read_system
from flashgen.checker.toolkit.multivariable.goals import (
    find_ambiguity,
    make_claim,
    suppress_rounding_mismatch,
)
from flashgen.checker.toolkit.multivariable.outcomes import (
    claim_outcome,
    decide_outcomes,
    pair_outcomes,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem
from flashgen.checker.toolkit.systems import list_isolated_roots
from flashgen.checker.toolkit.trees import Vector

# A saddle has a stable direction without being stable.
_NOT_SUBSPACE = r"(?!\w* (?:direction|manifold|subspace|eigen|axis|line|mode|separatri))"
_STABILITIES = {
    "stable": r"(?<!not asymptotically )(?<!semi.)(?<!half.)"
    rf"(?:{_NOT_SUBSPACE}e?stab(?:le|il)\w*)|sink|attract\w+|(?<![不半])稳定",
    "unstable": r"[ui]n(?:e)?stab(?:le|il)\w*|source|repell\w+|不稳定",
    "semistable": r"(?:semi|half|halb)[- ]?e?stab\w+|半稳定",
}
_SHAPES = {
    "a saddle": r"saddle|sattel\w*|selle|col|silla|鞍点",
    "a node": r"node|nodal|knoten|n(?:œ|oe)ud|nodo|[结节]点",
    "a spiral": r"spiral\w*|focus|strudel\w*|foyer|foco|espiral|焦点",
    "a center": r"cent(?:er|re|ro)|zentrum|wirbel\w*|中心",
}
_EQUILIBRIA = (
    r"equilibri\w+|(?:fixed|critical|stationary) points?|steady.states?(?! (?!of|for|and|solution"
    r"|value)[a-z])|constant solutions?"
    r"|gleichgewicht\w*|ruhelagen?|fixpunkte?|équilibres?|平衡"
)
_NAMES = r"equilibri\w+|(?:fixed|critical) points?"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    return require_direct_request(model, _NAMES, _read_claims(model))


def _read_claims(model: NoteModel) -> Iterator[Claim]:
    problem, system = read_problem(model), read_system(model)
    if not system or system.order > 2 or problem.mentions(r"solve|euler\w*|damp\w+|order"):
        return
    if system.variable and system.variable in collect_names(*system.residuals):
        return
    ambiguity = find_ambiguity(model, r"bifurcat\w+|for (?:what|which)|lineari[sz]\w+|nullclines?")
    given = [vector for _, vector in problem.points if len(vector) == system.order]
    if system.order == 1:
        given = [[it.value] for it in system.unused if it.has_head(re.escape(system.name))]
    elif not given and (problem.mentions("origin") or system.is_linear):
        given = [[ZERO, ZERO]]
    stated = _read_points(model, system) if problem.mentions(_EQUILIBRIA) else []
    if len(given) == 1 and len(stated) < 2 and not system.parameters:
        point = stated[0].components if stated and system.is_linear else given[0]
        classify = partial(_classify_stability, system, point)
        reply = "stable" * bool(
            re.search(r"\bis (?:(?!asympt).)* stable\b(?!.*\bor\b)", problem.words)
        )
        yield from claim_outcome(model, _STABILITIES, classify, "the equilibrium", ambiguity, reply)
        classify = partial(_classify_shape, system, point)
        yield from claim_outcome(model, _SHAPES, classify, "the equilibrium", ambiguity)
        if not system.is_linear:
            return
    outcomes = pair_outcomes(model, stated, _STABILITIES | _SHAPES)
    requested = re.search(rf"(?<!or )\b((?:un)?stable) (?:{_EQUILIBRIA})", problem.words)
    requested = requested or re.search(
        r"\bwhich [\w ]*\b(?:is|are) ((?:un)?stable)\?", problem.words
    )
    if (
        requested
        and not outcomes
        and not re.search(r" and |[a-z]{4}", model.answer.words.replace("and", ""))
    ):
        outcomes = {
            it: {requested[1]} for it in stated if len(re.findall("stab", problem.words)) == 1
        }
    is_list = problem.mentions(r"equilibria|points|solutions|states|all") and not problem.mentions(
        r"(?<!or )(?:un)?stable (?:equil|fixed)\w+|which|positive|non-?\w+"
    )

    def decide_formula(formula: Formula, budget: Budget) -> Decision:
        decisions = [
            _decide_point(system, point, outcomes.get(formula, set()), budget)
            for point in _expand_signs([formula])
        ]
        if is_list and formula is stated[-1] and not system.parameters:
            decisions.append(_decide_completeness(system, _expand_signs(stated), budget))
        return suppress_rounding_mismatch(combine_decisions(decisions), formula.value)

    for formula in stated:
        proposition, subject = partial(decide_formula, formula), r"\text{the equilibrium}"
        is_remark = any(outcomes.values()) and not outcomes.get(formula)
        reason = "only the other points are classified" if is_remark else ambiguity
        yield make_claim(proposition, formula, subject, reason, "this is not the result")


def _read_points(model: NoteModel, system: System) -> list[Formula]:
    head = rf"{re.escape(system.name)}(?:\^?\*|_\w+|\(t\))?|\(.,.\)"
    points: list[Formula] = []
    previous = None
    has_heads = any(it.operators for it in read_formulas(model.answer))
    for formula in read_formulas(model.answer):
        is_continuation = previous in points and formula.follows_words(
            r"[\ue000-\uf8ff],? ?(?:and|or)?"
        )
        is_bare = not formula.operators and (system.order > 1 or is_continuation or not has_heads)
        is_point = len(formula.components) == system.order and formula.is_equality
        if is_point and (formula.has_head(head) or is_bare) and formula.is_parsed:
            points += [formula] * (collect_names(formula.value) <= system.parameters)
        previous = formula
    return points


def _expand_signs(formulas: Sequence[Formula]) -> list[Vector]:
    points = (
        tuple(nodes.choose_sign(x, sign) for x in it.components)
        for it in formulas
        for sign in (1, -1)
    )
    return list(dict.fromkeys(points))


def _bind_rates(system: System, rates: Vector, point: Vector) -> Vector:
    return [trees.bind_point(it, dict(zip(system.state, point, strict=True))) for it in rates]


def _decide_point(system: System, point: Vector, outcomes: set[str], budget: Budget) -> Decision:
    rates = trees.join_components(_bind_rates(system, system.solve_rates(), point))
    zero = trees.join_components([ZERO] * system.order)
    decisions = [decide_identity(rates, zero, budget, wording="the derivative there is {}, not {}")]
    for patterns, classify in ((_STABILITIES, _classify_stability), (_SHAPES, _classify_shape)):
        if (stated := outcomes & patterns.keys()) and isinstance(decisions[0], Verified):
            actual = [] if system.parameters else classify(system, point, budget)
            decisions.append(decide_outcomes(actual, stated))
    return combine_decisions(decisions)


def _decide_completeness(system: System, points: Sequence[Vector], budget: Budget) -> Decision:
    """A model of a population may leave out the equilibria that are not positive."""
    for root in list_isolated_roots(system.solve_rates(), system.state, budget):
        coordinates = [compute_real(it, budget) for it in root.values()]
        offsets = (trees.subtract_vectors(it, list(root.values())) for it in points)
        is_stated = any(compute_real(trees.make_norm(it), budget) < 0.06 for it in offsets)
        if not is_stated and (min(coordinates) >= 0 or system.name in ("x", "y")):
            return Refuted(counterexample=f"it omits {', '.join(map(format_value, coordinates))}")
    return Verified("solved")


def _compute_invariants(system: System, point: Vector, budget: Budget) -> tuple[float, float]:
    """Return the trace and the determinant of the Jacobian, which are 0 off an equilibrium."""
    rates = system.solve_rates()
    if any(compute_real(it, budget) for it in _bind_rates(system, rates, point)):
        return 0, 0
    determinant = trees.make_determinant([trees.make_gradient(it, system.state) for it in rates])
    invariants = _bind_rates(
        system, [trees.make_divergence(rates, system.state), determinant], point
    )
    return compute_real(invariants[0], budget), compute_real(invariants[1], budget)


def _classify_stability(system: System, point: Vector, budget: Budget) -> Sequence[str]:
    if system.order == 1:
        sides = (
            [trees.make_sum(point[0], trees.make_constant(Fraction(k, 1000)))] for k in (-1, 1)
        )
        below, above = (
            compute_real(_bind_rates(system, system.solve_rates(), it)[0], budget) for it in sides
        )
        if below * above > 0:
            return ["semistable", "unstable"]
        return ["stable" if below > 0 else "unstable"] if below * above else []
    trace, determinant = _compute_invariants(system, point, budget)
    if determinant < 0 or trace > 0:
        return ["unstable"]
    return ["stable"] if determinant > 0 and (trace < 0 or system.is_linear) else []


def _classify_shape(system: System, point: Vector, budget: Budget) -> Sequence[str]:
    trace, determinant = _compute_invariants(system, point, budget) if point[1:] else (0, 0)
    if determinant <= 0:
        return ["a saddle"] if determinant else []
    if not trace:
        return ["a center", *["a spiral"] * (not system.is_linear)]
    return ["a node" if trace**2 >= 4 * determinant - 1e-9 else "a spiral"]


TASK = Task(
    "equilibria",
    "The equilibria of an autonomous equation or a planar system, their stability and their type.",
    {
        "en": rf"{_EQUILIBRIA}|stab\w+|classify|origin|portrait",
        "de": r"klassifiziere\w*|ursprung",
        "fr": r"origine",
        "es": r"estab\w+|origen",
        "zh": r"稳定|奇点",
    },
    generate_claims,
    [
        Example(
            "Equilibria of $y'=y^2-1$ and their stability",
            ["$y=-1$ is stable, $y=1$ is unstable.", "Stable: $y=-1$. Unstable: $y=1$."],
            ["$y=-1$ is unstable, $y=1$ is stable.", "$y=1$", "$y=0$ and $y=1$"],
        ),
        Example(
            "Classify the origin for $x'=-x+2y$, $y'=-2x-y$.",
            ["A stable spiral."],
            ["An unstable spiral.", "A stable node."],
        ),
        Example(
            "Is the origin stable for $x'=y$, $y'=-x$?",
            ["Stable, but not asymptotically stable."],
            ["No."],
        ),
        Example(
            r"Find the fixed points of $\dot x=x-xy$, $\dot y=xy-2y$.",
            ["$(0,0)$ and $(2,1)$"],
            ["$(0,0)$ and $(1,2)$"],
        ),
        Example(
            "Classify the origin for trace $4$ and determinant $3$.",
            ["Unstable node"],
            ["A saddle"],
        ),
        Example("Stable equilibrium of $y'=y(y-3)$", ["$y=0$"], ["$y=3$"]),
        Example("Number of equilibria of $y'=y(1-y)$", not_refuted=["2"]),
    ],
)
