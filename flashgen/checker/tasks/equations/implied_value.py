"""The value of an expression, which the question's equations determine."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import implication
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import Expression
from flashgen.algebra.printing import format_value
from flashgen.algebra.roots import is_periodic
from flashgen.algebra.sets import make_set_evaluator
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.equations._one_unknown import (
    Solver,
    decide_under_conventions,
    is_rounding,
)
from flashgen.checker.tasks.equations._systems import list_solutions
from flashgen.checker.toolkit.equations.problem import Problem, read_problem
from flashgen.checker.toolkit.step_limits import limit_steps
from flashgen.checker.toolkit.systems import MAX_SOLVER_STEP_COUNT

_VERBS = r"what is|what's|find|compute|evaluate|calculate|berechne|calculer?|calcula|求"
_GOAL = rf"(?:{_VERBS})(?: the value of)? ?{{goal}}"
_UNDETERMINED = Unknown(Reason.AMBIGUOUS, "the equations do not determine one value")


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    match = model.question.search(_GOAL)
    if not match or match["goal"].operators or not nodes.get_children(match["goal"].operands[0]):
        return
    source, goal = match["goal"], match["goal"].operands[0]
    if re.fullmatch("d[a-z]", source.text):
        return  # a differential
    problem = read_problem(model, ignored=source)
    if not problem or not problem.is_understood or problem.parameters or problem.is_inequality:
        return
    result = find_result(model, heads=[goal])
    if not result or collect_names(result.expression) or isinstance(goal, nodes.Tuple):
        return
    others = [] if result.is_certain else [it.expression for it in list_results(model)[-6:]]
    signed = [
        nodes.choose_sign(it, sign) for it in (result.expression, *others) for sign in (1, -1)
    ]
    stated = [it for it in signed if not collect_names(it) and not isinstance(it, nodes.Unparsed)]

    def decide_problem(variant: Problem, budget: Budget) -> Decision:
        if variant.unknowns[1:]:
            if decision := _decide_numerically(variant, goal, stated, budget):
                return decision
            with limit_steps(budget, MAX_SOLVER_STEP_COUNT):
                points = list_solutions(variant, budget, allows_free_unknowns=False)
        else:
            solver = Solver(model, variant, budget)
            points = [{solver.variable: it} for it in solver.list_roots()]
        evaluator = replace(make_set_evaluator(variant.context, budget), is_real=False)
        values = [evaluator.bind(it).evaluate_scalar(goal) for it in points]
        if any(is_rounding(x, it, variant.context, budget) for x in stated for it in values):
            return Verified("the equations were solved")
        is_unique = values and all(evaluator.backend.are_equal(values[0], it) for it in values)
        conditions = [it.relation for it in variant.conditions]
        has_more_roots = any(
            is_periodic(it, name) for it in conditions for name in variant.unknowns
        )
        if not is_unique or (has_more_roots and not variant.restrictions):
            return _UNDETERMINED
        return Refuted(format_value(values[0]))

    def decide_claim(budget: Budget) -> Decision:
        return decide_under_conventions(model, problem, lambda it: decide_problem(it, budget))

    is_rough = result.operator == "≈" and "." not in result.location.text
    yield Claim(
        decide_claim, result.location, source.text,
        ambiguity="it is a rough approximation" * is_rough,
        answers_question=True, covers=model.question.statements,
    )  # fmt: skip


def _decide_numerically(
    problem: Problem, goal: Expression, stated: Sequence[Expression], budget: Budget
) -> Decision | None:
    """Try Newton's method, which is much faster than sympy. Return None if sympy may refute."""
    evaluator = make_set_evaluator(problem.context, budget)
    equations = [it.relation for it in problem.conditions]
    points = implication.find_common_solutions(equations, problem.unknowns, evaluator)
    is_underdetermined = len(equations) < len(problem.unknowns)
    for value in stated:
        relation = nodes.make_relation(goal, "=", value)
        matches = [
            it for it in points if implication.is_nearly_satisfied(relation, it, evaluator, 1e-8)
        ]
        if matches and (not is_underdetermined or len(matches) == len(points) > 2):
            return Verified("the equations were solved numerically")
    return _UNDETERMINED if is_underdetermined else None


TASK = Task(
    "implied-value",
    "The value of an expression in unknowns that the question's equations determine.",
    {
        "en": "what is|what's|find|compute|evaluate|calculate",
        "de": "berechne",
        "fr": "calculer?",
        "es": "calcula",
        "zh": "求",
    },
    generate_claims,
    [
        Example("If $3x-1=8$, what is $x^2+1$?", ["10"], ["9"]),
        Example(r"If $x+\frac1x=4$, find $x^2+\frac1{x^2}$.", ["$16-2=14$"], ["16"]),
        Example("Given $a+b=5$ and $ab=3$, find $a^2+b^2$.", ["19"], ["22"]),
        Example("If $x^2=4$, what is $x+1$?", not_refuted=["3 or -1"]),
    ],
)
