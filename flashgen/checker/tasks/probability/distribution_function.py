"""The cdf or the density of a variable with a given distribution, or of a function of it."""

import math
from collections.abc import Iterator
from functools import partial

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.probability._problem import Problem
from flashgen.checker.toolkit.probability.goals import Goal, evaluate_real, make_result_claim
from flashgen.checker.toolkit.probability.statistics import make_statistic

_CDF = r"cdf|cumulative|distribution function|verteilungsfunktion|répartition|分布函数"
_DENSITY = r"pdf|density|dichte|densité|densidad|密度"
_DIFFERENCE_STEP = 1e-4
_RELATIVE_TOLERANCE = 0.01


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = Problem(model)
    question = problem.question
    request = question.find(rf"(?:({_CDF})|{_DENSITY})(?: function)?(?: of (?:¦|\w))?\W*\Z")
    if not request or len(problem.builders) != 1 or problem.asked or problem.givens:
        return
    results = [it for it in list_results(model) if len(collect_names(it.expression)) == 1]
    if results and len(problem.definitions) < 2 and not question.has("and the|given|conditional"):
        is_cdf = bool(request[1])
        proposition = partial(_decide_function, problem, results[-1].expression, is_cdf)
        goal = Goal("cdf" if is_cdf else "density", lambda _: ())
        if len(results) == 1 or results[-1].statement.text.startswith("F" if is_cdf else "f"):
            is_piecewise = len({it.head for it in results}) < len(results)
            ambiguity = question.find_ambiguity() or "it may be one piece of several" * is_piecewise
            yield make_result_claim(proposition, goal, results[-1], ambiguity)


def _decide_function(
    problem: Problem, stated: Expression, is_cdf: bool, budget: Budget
) -> Decision:
    """Compare at two points of the support, under each convention for the parameters."""
    (source,), (argument,) = problem.builders, collect_names(stated)
    subject = next(iter(problem.definitions.values()), nodes.Symbol(source))
    variable = next(problem.iterate_variables(budget))[source]
    if variable.values or not argument.islower() or argument in "ck":
        raise EvaluationError("only a formula for a continuous variable is supported")
    evaluator = Evaluator(budget=budget)

    def compute_cdfs(x: float) -> list[float]:
        if variable.cdf and not problem.definitions:
            return [variable.compute_cdf(x)]
        event = nodes.make_relation(subject, "≤", nodes.Constant(x))
        values = problem.compute(make_statistic("P", event), budget)
        return values[:: max(len(values) // len(problem.builders[source]), 1)]

    failures = []
    for probability in (0.41, 0.73):
        at = evaluate_real(
            subject, evaluator.bind({source: variable.list_quantiles(probability)[0]})
        )
        expected = compute_cdfs(at)
        if not is_cdf:
            step = _DIFFERENCE_STEP * (abs(at) or 1)
            pairs = zip(expected, compute_cdfs(at + step), strict=True)
            expected = [(high - low) / step for low, high in pairs]
        value = evaluate_real(stated, evaluator.bind({argument: at}))
        if not any(math.isclose(value, it, rel_tol=_RELATIVE_TOLERANCE) for it in expected):
            failures.append(f"at {argument} = {at:.3g} it is {expected[0]:.3g}, not {value:.3g}")
    if len(failures) == 1:
        raise EvaluationError("it holds on a part of the support only")
    return Refuted(counterexample=failures[0]) if failures else Verified("recomputed at 2 points")


TASK = Task(
    "distribution-function",
    "The cdf or the density of a continuous variable, or of a function of it.",
    {
        "en": "cdf|pdf|cumulative|density",
        "de": "verteilungsfunktion|dichte",
        "fr": "répartition|densité",
        "es": "densidad",
        "zh": "分布函数|密度",
    },
    generate_claims,
    [
        Example("$f(x)=x/2$ on $[0,2]$. Find the CDF.", ["$F(x)=x^2/4$"], ["$F(x)=x^2/2$"]),
        Example(r"$X\sim U(0,1)$. Density of $Y=X^3$?", [r"$\frac13y^{-2/3}$"], ["$y^{-2/3}$"]),
    ],
)
