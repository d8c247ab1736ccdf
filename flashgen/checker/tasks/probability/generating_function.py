"""The mean and the variance from a moment or probability generating function."""

from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Statistic
from flashgen.algebra.given_statistics import MomentModel
from flashgen.algebra.parser.formula import fill_template
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import evaluate_real, make_goal_claims
from flashgen.checker.toolkit.probability.statistics import (
    list_moment_goals,
    make_statistic,
    make_symbol_goal,
    take_statistics,
)
from flashgen.checker.toolkit.probability.text import QuestionText

_VARIABLE = nodes.Symbol("X")


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    functions = [
        it
        for it in model.question.statements
        if it.operators in ((), ("=",)) and collect_names(it.operands[-1]) in ({"s"}, {"t"}, {"z"})
    ]
    if len(functions) != 1 or question.has(r"y\b|sum|cumulant|offspring|branching"):
        return
    body = functions[0].operands[-1]
    is_pgf = question.has(r"pgf|p\.g\.f|probability.generating")
    argument = fill_template("e^t" if is_pgf else "t")
    body = substitute(body, dict.fromkeys(collect_names(body), argument))
    question.discard_statement(functions[0])
    question.take_match(r"[stz]\|? ?< ?#")
    question.take_match("probability.generating")

    def compute_values(node: Statistic, budget: Budget) -> list[float]:
        evaluator = Evaluator(budget=budget)
        at_zero = evaluator.bind({"t": 0})
        if evaluate_real(body, at_zero) != 1:
            raise EvaluationError("a moment generating function is 1 at 0")
        first = nodes.Derivative(body, "t")
        square = nodes.Power(_VARIABLE, nodes.Number("2"))
        givens = [
            (make_statistic("E", operand), evaluate_real(derivative, at_zero))
            for operand, derivative in ((_VARIABLE, first), (square, nodes.Derivative(first, "t")))
        ]
        return [MomentModel(["X"], givens, evaluator).evaluate_statistic(node, evaluator)]

    goals = [make_symbol_goal(it, compute_values) for it in take_statistics(question)[1]]
    goals = goals or list_moment_goals(question, [_VARIABLE], compute_values)
    yield from make_goal_claims(model, goals, question.find_ambiguity())


TASK = Task(
    "generating-function",
    "A mean or a variance, from a moment or probability generating function.",
    {
        "en": r"[mp]gf|[mp]\.g\.f|(?:moment|probability).generating|m_\{?x\}?(?=\([st]\))",
        "de": "momenterzeugende",
        "fr": "génératrice des moments",
        "es": "generadora de momentos",
        "zh": "矩母函数",
    },
    generate_claims,
    [
        Example("$X$ has the MGF $M(t)=(1-2t)^{-3}$. Find its variance.", ["12"], ["48"]),
        Example("The pgf is $G(s)=(0.5+0.5s)^6$. Find $E[X]$.", ["3"], ["6"]),
    ],
)
