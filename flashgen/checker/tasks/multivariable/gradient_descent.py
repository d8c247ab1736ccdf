"""Steps of gradient descent on a given function."""

import re
from collections.abc import Iterator

from flashgen.algebra.environment import collect_names, substitute
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.formulas import read_formulas
from flashgen.checker.toolkit.multivariable.goals import (
    Goal,
    claim_goals,
    find_ambiguity,
    list_answer_results,
)
from flashgen.checker.toolkit.multivariable.problem import read_problem

_RATE = (
    r"(?:(?:learning )?rate|lr|step ?(?:size|length)|lernrate|schrittweite"
    r"|pas|tasa\D*|学习率为?)(?: of| is| =)?"
)
_OTHER_GOALS = (
    r"end up|eventually|limit|momentum"
    r"|adam|nesterov|newton\w*|decay|regulari\w+|clip\w*|converge\w*|diverge\w*|largest"
    r"|(?:new|the) loss|loss after"
    r"|(?:three|four|five|ten|[\ue000-\uf8ff]) (?:\w+ )?(?:steps|iterations)"
)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    problem = read_problem(model)
    if len(problem.functions) != 1 or len((function := problem.functions[0]).components) > 1:
        return
    values = {re.sub(r"_0$", "", name): it for name, it in problem.values.items()}
    rates = [it.value for it in read_formulas(model.question) if it.follows_words(_RATE)]
    rates += [values[it] for it in "ηαγ" if it in values]
    names = collect_names(function.body)
    variables = function.parameters or sorted(names)
    if len(problem.points) == 1 and len(problem.points[0][1]) == len(variables):
        values |= dict(zip(variables, problem.points[0][1], strict=True))
    elif not function.parameters and "w" in names:
        variables = [it for it in "wb" if it in names]
    if not (rates and variables):
        return
    if collect_names(rates[0]) or not names.union(variables) <= values.keys():
        return
    body = substitute(function.body, {k: v for k, v in values.items() if k not in variables})
    move = trees.make_sum if problem.mentions("ascent") else trees.subtract_trees
    point = {name: values[name] for name in variables}
    for _ in range(1 + problem.mentions(r"two|second|zwei|deux|dos")):
        slopes = {
            name: trees.bind_point(trees.make_derivative(body, name), point) for name in point
        }
        point = {
            name: move(it, trees.make_product(rates[0], slopes[name])) for name, it in point.items()
        }
    results = [
        it
        for it in list_answer_results(model)
        if not it.has_head(rf".*[∇∂].*|{function.name}.*|g|\\frac.*")
        and not it.follows_words(r"(?:gradient|loss)(?: is)?")
    ]
    head = rf"{re.escape(variables[0])}(?:_.*|'|\^.*)?"
    goal = Goal(r"\text{the new point}", [list(point.values())], head)
    yield from claim_goals(model, [goal], find_ambiguity(model, _OTHER_GOALS), results)


TASK = Task(
    "gradient-descent",
    "One or two steps of gradient descent on a given function.",
    {
        "en": r"gradient.(?:de|a)scent|s?gd|gradient step|learning rate",
        "de": r"gradienten(?:abstieg|verfahren)\w*",
        "fr": r"descente de gradient",
        "es": r"descenso del? gradiente",
        "zh": r"梯度下降",
    },
    generate_claims,
    [
        Example(
            r"One step of gradient descent on $f(x)=x^2+x$ from $x_0=2$, $\eta=0.2$",
            ["$x_1=1$"],
            ["$x_1=3$"],
        ),
        Example(
            "Gradient descent on $f(x,y)=x^2+3y^2$ at $(1,1)$ with step size 0.1: the next point?",
            [r"$\nabla f=(2,6)$, so $(0.8,0.4)$"],
            ["$(0.9,0.7)$"],
        ),
    ],
)
