"""Statistics and marginals of two variables with a joint density or a joint pmf."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.backends.numeric import FLOAT_BACKEND
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression, Relation, Statistic
from flashgen.algebra.finite_space import FiniteSpace, Outcome, collect_symbols
from flashgen.algebra.joint_distributions import (
    Axis,
    integrate_plane,
    list_boundaries,
)
from flashgen.algebra.random_variables import evaluate_on_outcomes
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import list_results, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import Goal, evaluate_real, make_goal_claims
from flashgen.checker.toolkit.probability.statistics import (
    Compute,
    list_moment_goals,
    make_symbol_goal,
    parse_optional,
    take_statistics,
)
from flashgen.checker.toolkit.probability.text import QuestionText

_VARIABLES = {"x": nodes.Symbol("X"), "y": nodes.Symbol("Y")}
_CONSTANTS: Sequence[Expression] = tuple(map(nodes.Symbol, "ckCK"))
_BOUND = r"(?:-?\d+(?:\.\d+)?|∞)"
_TERM = rf"(?:{_BOUND}(?: ?- ?[xy]|[xy])?|[xy](?:\^2| ?\+ ?y)?)"
_CHAIN = rf"(?<![\w(|.^+]){_TERM}(?: ?[<≤>≥] ?{_TERM})+(?![\w)^/])"


class _Density(Struct, frozen=True):
    """`body` is in X, Y and perhaps a factor `constant`. It applies where `region` is true."""

    body: Expression
    constant: str
    region: Sequence[Relation]

    def list_bounds(self, name: str) -> tuple[list[Expression], list[Expression]]:
        """Return the expressions that `region` states to be below and above variable `name`."""
        lower: list[Expression] = []
        upper: list[Expression] = []
        for relation in self.region:
            operands = relation.operands[:: 1 if relation.operators[0] in "<≤" else -1]
            if (symbol := nodes.Symbol(name)) in operands:
                lower += operands[: operands.index(symbol)]
                upper += operands[operands.index(symbol) + 1 :]
        return lower, upper

    def evaluate(self, node: Statistic | None, budget: Budget) -> float:
        """Return the statistic `node`, or else the value of `constant`."""
        evaluator = Evaluator(backend=FLOAT_BACKEND, budget=budget, bindings={self.constant: 1})
        axes = {}
        for name in "XY":
            lower, upper = (
                [evaluate_real(it, evaluator) for it in bounds if not collect_names(it)]
                for bounds in self.list_bounds(name)
            )
            axes[name] = Axis(max(lower, default=-math.inf), min(upper, default=math.inf))

        def compute_density(point: Mapping[str, float]) -> float:
            bound = evaluator.bind(point)
            return evaluate_real(self.body, bound) if all(map(bound.evaluate, self.region)) else 0

        def evaluate_outcomes(outcomes: list[Outcome]) -> float:
            mass = math.fsum(weight for weight, _ in outcomes)
            if mass <= 0 or not (self.constant or math.isclose(mass, 1, rel_tol=0.01)):
                raise EvaluationError("the total probability is not 1")
            return evaluate_on_outcomes(outcomes, node, evaluator) if node else 1 / mass

        boundaries = list_boundaries(*self.region, *filter(None, [node]))
        return integrate_plane(axes, compute_density, boundaries, evaluate_outcomes, evaluator)


def _take_region(question: QuestionText) -> list[Relation]:
    words = question.words.replace("unit square", "[0, 1]^2")
    words = re.sub(rf"\[({_BOUND}), ?({_BOUND})\]\^2", r"\1 < x, y < \2", words)
    pair = rf"(?<![<≤] )(?<![<≤])((?:{_BOUND} ?[<≤] ?)?)x, ?y( ?[<≤>≥] ?{_BOUND})(?! ?[<≤])"
    question.words = re.sub(pair, r"\1x\2, \1y\2", words)
    region = []
    while match := question.take_match(_CHAIN):
        relation = parse_optional(match[0].upper())
        region += [relation] if isinstance(relation, Relation) else []
    return region


def _take_density(model: NoteModel, question: QuestionText) -> tuple[Expression, str] | None:
    densities = [
        it
        for it in model.question.statements
        if it.operators == ("=",) and re.match(r"f\S*\(x, ?y\)", it.text)
    ]
    if len(densities) != 1 or nodes.contains_node(body := densities[0].operands[1], nodes.Unparsed):
        return None
    question.discard_statement(densities[0])
    question.take_match(r"(?:0|zero),? (?:otherwise|elsewhere)")
    constants = collect_names(body) - _VARIABLES.keys()
    is_factor = isinstance(body, nodes.Product) and body.operands[0] in _CONSTANTS
    if len(constants) > (is_factor or isinstance(body, nodes.Symbol)):
        return None
    return substitute(body, _VARIABLES), min(constants, default="")


def _generate_marginal_claims(
    model: NoteModel, density: _Density, ambiguity: str
) -> Iterator[Claim]:
    context = model.context.undefine("f", "x", "y")
    for result in list_results(model):
        names = collect_names(result.expression)
        if names not in ({"x"}, {"y"}) or nodes.contains_node(result.expression, nodes.Piecewise):
            continue
        kept, removed = ("X", "Y") if "x" in names else ("Y", "X")
        lower, upper = density.list_bounds(removed)
        # In `0 < y < x < 1` the nearest bounds decide. Separate conditions may be in any order.
        is_simple = all(collect_names(*it.operands) != {"X", "Y"} for it in density.region)
        if lower and (is_simple or len(density.region) == 1) and not density.constant:
            bounds = lower[-1], upper[0] if upper else nodes.INFINITY
            integral = nodes.Integral(density.body, removed, bounds)
            marginal = substitute(integral, {kept: nodes.Symbol(kept.lower())})
            subject = r"\text{the marginal density}"
            yield make_value_claim(model, marginal, subject, result, context, ambiguity=ambiguity)


def _take_pmf(question: QuestionText) -> list[Outcome]:
    entries = list(question.take_all(r"[pf]r?(?:x,? ?y)?\((?:x ?= ?)?#, ?(?:y ?= ?)?#\) ?= ?#"))
    is_complete = sum(it[2] for it in entries) == Fraction(1)
    return [(mass, {"X": x, "Y": y}) for x, y, mass in entries] if is_complete else []


def _list_goals(question: QuestionText, asked: list[Statistic], compute: Compute) -> list[Goal]:
    if not collect_symbols(*asked) <= {"X", "Y"}:
        return []
    goals = [make_symbol_goal(it, compute) for it in asked]
    if goals or not question.find("covariance|correlation"):
        return goals
    return list_moment_goals(question, list(_VARIABLES.values()), compute)


def _evaluate_pmf(outcomes: list[Outcome], node: Statistic, budget: Budget) -> list[Scalar]:
    return [FiniteSpace(outcomes).evaluate_statistic(node, Evaluator(budget=budget))]


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    if outcomes := _take_pmf(question):
        question.text = re.sub(r"[pP]r?\([^()]*,[^()]*\) ?= ?[\d./]+", "¦", question.text)
        goals = _list_goals(
            question, take_statistics(question)[1], partial(_evaluate_pmf, outcomes)
        )
        yield from make_goal_claims(model, goals, question.find_ambiguity())
    if outcomes or not (found := _take_density(model, question)):
        return
    asked = take_statistics(question)[1]
    density = _Density(*found, _take_region(question))
    if not density.region or question.find(r"[<≤>≥|]|conditional|given|cdf|cumulative"):
        return
    ambiguity = question.find_ambiguity()
    if not asked and question.has("marginal"):
        yield from _generate_marginal_claims(model, density, ambiguity)
        return
    goals = _list_goals(question, asked, lambda node, budget: [density.evaluate(node, budget)])
    if name := density.constant:
        is_asked = bool(question.find(rf"(?:find|determine|is|of|constant) {name.lower()}\b"))
        constant = Goal(
            "constant", lambda it: [density.evaluate(None, it)], "", name.lower(), is_asked=is_asked
        )  # fmt: skip
        goals.insert(0, constant)
    yield from make_goal_claims(model, goals, ambiguity)


TASK = Task(
    "joint-density",
    "A probability, a moment, a marginal or a constant, from a joint density or a joint pmf.",
    {
        "en": r"joint|marginal|f(?=\(x, ?y\) ?=)|p(?=\(\d, ?\d\))",
        "de": "gemeinsame",
        "fr": "conjointe",
        "es": "conjunta",
        "zh": "联合",
    },
    generate_claims,
    [
        Example(
            r"Joint density $f(x,y)=xy$ for $0<x<1$, $0<y<2$. Marginal of $Y$?",
            ["$f_Y(y)=y/2$"],
            ["$f_Y(y)=2y$"],
        ),
        Example("Joint pdf $f(x,y)=2$ for $0<y<x<1$. Marginal of $X$?", ["$2x$"], ["$2(1-x)$"]),
        Example("Joint density $f(x,y)=4xy$ on the unit square. Find $E[XY]$.", ["4/9"], ["1/4"]),
        Example("Joint pdf $f(x,y)=2e^{-x-2y}$ for $x,y>0$. Find $P(X<Y)$.", ["1/3"], ["2/3"]),
        Example("Joint pdf $f(x,y)=cxy$ for $0<x<y<2$. Find $c$.", ["1/2"], ["1/4"]),
        Example(
            "Joint pmf: $p(0,0)=0.5$, $p(0,1)=0.1$, $p(1,1)=0.4$. Find the covariance.",
            ["0.2"],
            ["0.4"],
        ),
    ],
)
