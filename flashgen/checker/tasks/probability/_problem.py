"""The random variables of a question, and their statistics under each open convention."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, product

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import Definition, collect_names
from flashgen.algebra.errors import DomainError, EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Statistic
from flashgen.algebra.finite_space import collect_symbols
from flashgen.algebra.random_variables import DistributionModel, RandomVariable
from flashgen.analysis.model import NoteModel
from flashgen.checker.tasks.probability._aggregates import (
    list_aggregate_builders,
    take_aggregate,
    take_unnamed_distribution,
)
from flashgen.checker.tasks.probability._approximations import iterate_approximations
from flashgen.checker.tasks.probability._variables import (
    Builder,
    build_named,
    take_distribution_in_words,
    take_formula,
    take_listed_distributions,
    take_table,
)
from flashgen.checker.toolkit.probability.families import (
    Parameterization,
    find_family,
    take_declarations,
)
from flashgen.checker.toolkit.probability.statistics import (
    take_definitions,
    take_statistics,
)
from flashgen.checker.toolkit.probability.text import QuestionText
from flashgen.checker.toolkit.probability.vocabulary import (
    INDEPENDENT,
)

_MAX_VARIANT_COUNT = 4


class Problem:
    """The variables of a question, each with one builder for each open convention."""

    def __init__(self, model: NoteModel) -> None:
        self.question = question = QuestionText(model.note.question)
        question.take_match(r"68.95.99\.7")
        letters = re.findall(r"(?<![A-Za-z_])(?:[XYZTW]|U(?= is| be))(?![A-Za-z_])", question.text)
        names = list(dict.fromkeys([*letters, "X", "Y", "Z"]))
        name = names[0]
        aggregate = take_aggregate(question)
        declared = {it.name or name: it.variants for it in take_declarations(question)}
        formula = None if declared else take_formula(model, question)
        table = None if declared or formula else take_table(question)
        givens, asked = take_statistics(question)
        if not (declared or formula or table):
            declared = _take_declarations_in_words(
                question, names, aggregate[0] if aggregate else ""
            )
        if any(collect_names(*it.arguments) for variants in declared.values() for it in variants):
            declared = {}
        is_normal = any(variants[0].family == "normal" for variants in declared.values())
        if is_normal and len(declared) == 1 and not aggregate:
            declared, asked = _take_sample_mean(question, declared, asked)
        builders: dict[str, Sequence[Builder]] = {
            key: [partial(build_named, it) for it in variants] for key, variants in declared.items()
        }
        if build := formula.build if formula else table:
            builders = {name: [build]}
        if aggregate:
            found = list_aggregate_builders(question, *aggregate, list(declared.values()))
            builders = {"S": found} if found and not asked else {}
        self.is_aggregate = bool(aggregate)
        self.builders, self.formula, self.is_normal = builders, formula, is_normal
        self.givens, self.asked = [] if table else givens, asked
        self.definitions = take_definitions(question, list(builders))

    def iterate_variables(self, budget: Budget) -> Iterator[dict[str, RandomVariable]]:
        is_built = False
        for row in islice(product(*self.builders.values()), _MAX_VARIANT_COUNT):
            try:
                variables = {name: it(budget) for name, it in zip(self.builders, row, strict=True)}
            except DomainError:
                continue
            is_built = True
            yield variables
        if not is_built:
            raise DomainError("the parameters of the distribution are out of range")

    def compute(self, node: Statistic, budget: Budget) -> list[Scalar]:
        symbols = collect_symbols(node)
        symbols |= collect_symbols(*(v for k, v in self.definitions.items() if k in symbols))
        if len(symbols & self.builders.keys()) > 1 and not self.question.has(INDEPENDENT):
            raise EvaluationError("the variables are not said to be independent")
        evaluator = Evaluator(
            {k: Definition(v) for k, v in self.definitions.items()}, budget=budget
        )
        values = []
        for variables in self.iterate_variables(budget):
            values.append(DistributionModel(variables).evaluate_statistic(node, evaluator))
            distributions = [it.distribution for it in variables.values()]
            if node.operator == "P" and len(variables) == 1 and distributions[0]:
                for variable in iterate_approximations(self.question, distributions[0], budget):
                    approximation = DistributionModel(dict.fromkeys(variables, variable))
                    with suppress(DomainError):
                        values.append(approximation.evaluate_statistic(node, evaluator))
        return values

    def list_quantiles(self, probabilities: Sequence[float], budget: Budget) -> list[float]:
        values = []
        for (variable,) in map(dict.values, self.iterate_variables(budget)):
            values += [x for it in probabilities for x in variable.list_quantiles(it)]
            if (distribution := variable.distribution) and distribution.name == "normal":
                mean, deviation = map(float, distribution.arguments)
                scores = [(x - mean) / deviation for x in values[-len(probabilities) :]]
                values += [mean + round(z, n) * deviation for z in scores for n in (2, 3)]
        return values


def _take_declarations_in_words(
    question: QuestionText, names: Sequence[str], aggregate_kind: str
) -> dict[str, Sequence[Parameterization]]:
    if listed := take_listed_distributions(question):
        return dict(zip(names, listed, strict=False)) if len(listed) <= len(names) else {}
    is_unnamed = aggregate_kind in ("sum", "mean") and not find_family(question)
    variants = (take_unnamed_distribution if is_unnamed else take_distribution_in_words)(question)
    pair = re.search(
        r"\b([A-Z])(?:, ?| and )([A-Z]) (?:are|be) (?:independent|i\.?i)", question.text
    )
    return dict.fromkeys(pair.groups() if pair else names[:1], variants) if variants else {}


def _take_sample_mean(
    question: QuestionText, declared: dict[str, Sequence[Parameterization]], asked: list[Statistic]
) -> tuple[dict[str, Sequence[Parameterization]], list[Statistic]]:
    """Replace a normal variable by the mean of a sample, if the question is about that."""
    is_about_mean = question.has("x̄|sample (?:mean|average)") and collect_symbols(*asked) <= {
        "X̄",
        "x̄",
    }
    size = question.take(r"n@#|samples? of(?: size)? #") if is_about_mean else []
    if not size:
        return declared, asked
    question.take_match("sample (?:mean|average)")
    root = nodes.Call("sqrt", (nodes.Constant(size[0]),))
    variants = [
        Parameterization("normal", (it.arguments[0], nodes.Quotient(it.arguments[1], root)))
        for it in next(iter(declared.values()))
    ]
    return {min(collect_symbols(*asked), default="X̄"): variants}, asked
