"""The distribution of a function of variables or of a conjugate posterior, by its moments."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.printing import format_value
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim, Location
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.probability._problem import Problem
from flashgen.checker.tasks.probability._variables import build_named, take_distribution_in_words
from flashgen.checker.toolkit.probability.families import Declaration, take_declarations
from flashgen.checker.toolkit.probability.goals import (
    Agreement,
    make_decision,
)
from flashgen.checker.toolkit.probability.statistics import (
    make_statistic,
    parse_optional,
    take_subject,
)
from flashgen.checker.toolkit.probability.text import QuestionText

# The mean and the variance, which identify a member of each family that is derived here.
Moments = tuple[Scalar, Scalar]


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    answer = QuestionText(model.note.answer)
    stated = take_declarations(answer)
    if (
        not stated
        and (variants := take_distribution_in_words(answer))
        and not answer.find("#|[=√]")
    ):
        stated = [Declaration("", variants)]
    if len(stated) != 1:
        return
    question = QuestionText(model.note.question)
    if question.has("posterior"):
        priors = [it for it in take_declarations(question) if it.variants[0].family == "beta"]
        compute = _read_posterior(question, priors[0]) if priors else None
    else:
        problem = Problem(model)
        question, compute = problem.question, _read_combination(problem)
    stated[0] = _apply_definitions(stated[0], model)
    if compute and not collect_names(*stated[0].variants[0].arguments):
        field = model.note.answer
        yield Claim(
            partial(_decide_moments, compute, stated[0]),
            Location("answer", field, 0, len(field.text.value), "the one stated"),
            r"\text{the distribution}",
            ambiguity=question.find_ambiguity(),
            answers_question=True,
        )


def _list_moments(declaration: Declaration, budget: Budget) -> list[Moments]:
    distributions = (build_named(it, budget).distribution for it in declaration.variants)
    return [
        (it.evaluate_formula("mean"), it.evaluate_formula("variance")) for it in distributions if it
    ]


def _read_posterior(
    question: QuestionText, prior: Declaration
) -> Callable[[Budget], list[Moments]] | None:
    successes = question.take("# (?:heads|success)")
    failures = question.take("# (?:tails|failure)")
    totals = question.take("(?:in|out of) #") if successes and not failures else []
    if not (question.has("posterior") and successes and (failures or totals)):
        return None
    counts = successes + (failures or [totals[0] - successes[0]])
    variant = prior.variants[0]
    pairs = zip(variant.arguments, counts, strict=True)
    arguments = tuple(nodes.Sum((it, nodes.Constant(count))) for it, count in pairs)
    return partial(_list_moments, Declaration("", [variant._replace(arguments=arguments)]))


def _apply_definitions(declaration: Declaration, model: NoteModel) -> Declaration:
    values = {name: it.body for name, it in model.context.definitions.items() if not it.parameters}
    variants = [
        it._replace(arguments=tuple(substitute(x, values) for x in it.arguments))
        for it in declaration.variants
    ]
    return declaration._replace(variants=variants)


def _read_combination(problem: Problem) -> Callable[[Budget], list[Moments]] | None:
    question, names = problem.question, [*problem.builders, *problem.definitions]
    if not problem.builders or problem.givens:
        return None
    condition = question.take_match(r"given(?: that)? (x \+ y = \d+)")
    subject = take_subject(question, names[-1])
    is_derived = problem.is_aggregate or problem.definitions or "X̄" in names or condition
    if "X̄" in names:
        subject = nodes.Symbol("X̄")
    if question.find("given|conditional|approx") and not problem.is_aggregate:
        return None
    if not is_derived and isinstance(subject, nodes.Symbol):
        return None

    def compute(budget: Budget) -> list[Moments]:
        event = parse_optional(condition[1].upper()) if condition else None
        means, variances = (
            problem.compute(replace(make_statistic(it, subject), condition=event), budget)
            for it in ("E", "Var")
        )
        return list(zip(means, variances, strict=True))

    return compute


def _decide_moments(
    compute: Callable[[Budget], list[Moments]], stated: Declaration, budget: Budget
) -> Decision:
    expected = compute(budget)
    is_equal = any(
        all(
            math.isclose(a, b, rel_tol=0.01, abs_tol=1e-9) for a, b in zip(left, right, strict=True)
        )
        for left in expected
        for right in _list_moments(stated, budget)
    )
    mean, variance = (format_value(it, 4) for it in expected[0])
    description = f"the one with mean {mean} and variance {variance}"
    return make_decision(Agreement.EQUAL if is_equal else Agreement.DIFFERENT, description)


TASK = Task(
    "derived-distribution",
    "The named distribution of a function of variables, of their sum or of a beta posterior.",
    {
        "en": r"distribution|distributed|posterior|law|sum\W* of independent",
        "de": r"verteil\w+",
        "fr": "loi",
        "es": "distribución",
        "zh": "分布",
    },
    generate_claims,
    [
        Example(
            r"$X\sim N(5,2^2)$ and $Y\sim N(3,1^2)$ are independent. Distribution of $X-Y$?",
            ["$N(2,5)$"],
            ["$N(2,3)$", "$N(8,5)$"],
        ),
        Example(
            "Distribution of the minimum of independent exponentials with rates 1 and 4",
            ["Exponential with rate 5."],
            ["Exponential with rate 4."],
        ),
        Example(
            "Approximate distribution of the sum of 64 i.i.d. variables with mean 1 and SD 2",
            ["$N(64, 256)$"],
            ["Normal with mean 64 and standard deviation 128."],
        ),
        Example(
            r"Distribution of $\bar X$ for $n=4$ from $N(9,6^2)$", ["$N(9,3^2)$"], ["$N(9,6^2)$"]
        ),
        Example(
            "Beta(1, 1) prior, 3 heads in 10 flips. Posterior?", ["Beta(4, 8)"], ["Beta(4, 11)"]
        ),
    ],
)
