"""Whether a map is linear or a set is a subspace, tested at small integer points."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._question import NEUTRAL_WORDS
from flashgen.checker.tasks.linear_algebra._subspaces import list_set_conditions
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.multivariable.problem import Function, read_problem
from flashgen.checker.toolkit.verdicts import make_verdict_claims
from flashgen.checker.toolkit.wording import format_passage

_COORDINATES = r"[xyzabc]|x_\d"
_TESTED_VALUES = (0, 1, -1, 2)
_MAX_MEMBER_COUNT = 8
_VOCABULARY = (
    r"set|maps?|function|transformation|operator|defined|such|satisfying|plane|line|points"
)


def _is_subspace(conditions: Sequence[Expression], budget: Budget) -> bool:
    names, evaluator = sorted(collect_names(*conditions)), Evaluator(budget=budget)

    def is_member(point: Sequence[int]) -> bool:
        inner = evaluator.bind(dict(zip(names, point, strict=True)))
        return all(map(inner.evaluate, conditions))

    if not is_member([0] * len(names)):
        return False
    members = list(filter(is_member, product(_TESTED_VALUES, repeat=len(names))))
    pairs = product(members, members[:_MAX_MEMBER_COUNT])
    if not all(is_member([a - 2 * b for a, b in zip(*it, strict=True)]) for it in pairs):
        return False
    if any(set(getattr(it, "operators", "∨")) != {"="} for it in conditions) or any(
        trees.compute_degree(side, set(names)) > 1
        for it in conditions
        for side in nodes.get_children(it)
    ):
        raise EvaluationError(
            "no counterexample was found, but the conditions are not linear equations"
        )
    return True


def _is_linear(function: Function, budget: Budget) -> bool:
    evaluator, names = Evaluator(budget=budget), function.parameters

    def apply_map(point: Sequence[int]) -> list[Scalar]:
        inner = evaluator.bind(dict(zip(names, point, strict=False)))
        return linear.get_entries(inner.evaluate(function.body))

    images = map(apply_map, ((2, -3, 5, 7), (-1, 4, 3, -6), (5, -15, -4, 25)))
    return all(abs(a - 3 * b - c) < 1e-9 for a, b, c in zip(*images, strict=True))


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    words = model.question.words
    if NEUTRAL_WORDS.list_unknown_words(words, f"subspace|{_VOCABULARY}") or model.question.search(
        "{_} or"
    ):
        return
    if "subspace" in words:
        conditions = list_set_conditions(model)
        names = collect_names(*conditions)
        has_coordinates = all(re.fullmatch(_COORDINATES, it) for it in names)
        is_real = not re.search("[ℤℚℕℂ]", format_passage(model.question))
        if 0 < len(names) < 5 and has_coordinates and is_real:
            yield from make_verdict_claims(model, partial(_is_subspace, conditions), "subspace")
        return
    functions = read_problem(model).functions
    if len(functions) == 1 and 1 < len(functions[0].parameters) < 5:
        is_linear = partial(_is_linear, functions[0])
        yield from make_verdict_claims(model, is_linear, "linear", "non-?linear")


TASK = Task(
    "linearity",
    "Whether a map is linear, or a set that conditions define is a subspace.",
    {"en": r"(?:an? (?:vector |linear )?subspace)|linear(?= ?\?| map| transformation)"},
    generate_claims,
    [
        Example(r"Is $\{(x,y):y=2x+1\}$ a subspace of $\mathbb R^2$?", ["No"], ["Yes, a line."]),
        Example(r"Is $W=\{(x,y):xy=0\}$ a subspace?", ["No"], ["Yes"]),
        Example("Is the plane $x+y=3z$ a subspace?", ["Yes"], ["No"]),
        Example("Is $T(x,y)=(y,x-2)$ a linear map?", ["No"], ["Yes"]),
        Example("Is $T(x,y)=(y,x-2y)$ linear?", ["Yes"], ["No"]),
    ],
)
