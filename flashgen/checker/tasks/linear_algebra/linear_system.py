"""A linear system: its solvability, its solutions, and the subspace that it defines."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names, get_defined_name, substitute
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array
from flashgen.algebra.printing import format_value
from flashgen.checker.answers import find_outcome, list_results
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.tasks.linear_algebra._numeric import (
    evaluate_array,
    get_tolerance,
    make_test_claim,
)
from flashgen.checker.tasks.linear_algebra._parameters import (
    check_predicate,
    has_full_rank,
    is_in_span,
)
from flashgen.checker.tasks.linear_algebra._question import (
    Check,
    Goal,
    Question,
    check_value,
    generate_goal_claims,
    list_typed_results,
)
from flashgen.checker.tasks.linear_algebra._subspaces import check_subspace, list_set_conditions
from flashgen.checker.toolkit import trees
from flashgen.checker.toolkit.discrete.problems import make_text_claim
from flashgen.checker.toolkit.identities import sample_symbols
from flashgen.checker.toolkit.wording import format_passage

_UNKNOWN = r"[xyz]|x_\d"
_SOLUTION_COUNTS = {
    "no solution": r"\Anone|no solutions?|inconsistent|\A(?:0|zero)(?=\W*\Z|[.,:])",
    "one solution": r"\A(?:1|one)(?=\W*\Z|[.,:])|exactly one|unique|one solution",
    "infinitely many": r"infinite\w*(?: many)?",
}


def _make_augmented_matrix(question: Question, names: Sequence[str]) -> Expression | None:
    """Return the right-hand sides as the first column, followed by the coefficients."""
    rows = []
    for equation in question.operands:
        if not (isinstance(equation, nodes.Relation) and equation.operators == ("=",)):
            return None
        residual = nodes.make_difference(*equation.operands)
        if trees.compute_degree(residual, set(names)) != 1:
            return None
        constant = substitute(residual, dict.fromkeys(names, nodes.ZERO))
        units = ({it: nodes.make_integer(int(it == name)) for it in names} for name in names)
        entries = (nodes.make_difference(substitute(residual, it), constant) for it in units)
        rows.append(nodes.Tuple((nodes.Negation(constant), *entries)))
    return nodes.Matrix(tuple(rows))


def _read_system(question: Question) -> tuple[Expression, list[str]] | None:
    """Return the matrix of `_make_augmented_matrix`, and the names of the unknowns."""
    if question.signature != "M":
        names = sorted(it for it in collect_names(*question.operands) if re.fullmatch(_UNKNOWN, it))
        matrix = _make_augmented_matrix(question, names)
        return (matrix, names) if matrix else None
    matrix = question.operands[0]
    is_augmented = question.mentions("augmented") or "|c" in question.model.question.text
    if not (is_augmented and isinstance(matrix, nodes.Matrix | nodes.Tuple)):
        return None
    rows = list(map(nodes.get_children, matrix.operands))
    stated = collect_names(*(it.head for it in list_results(question.model)))
    indexed = [f"x_{index}" for index in range(1, len(rows[0]))]
    names = indexed if stated & {*indexed} or indexed[3:] else [*"xyz"[: len(indexed)]]
    return nodes.Matrix(tuple(nodes.Tuple((it[-1], *it[:-1])) for it in rows)), names


def _get_coefficients(augmented: Array) -> Array:
    return linear.make_matrix([row[1:] for row in augmented.rows])


def _classify_system(evaluator: Evaluator, augmented: Array) -> str:
    if not is_in_span(evaluator, augmented):
        return "no solution"
    is_unique = has_full_rank(evaluator, _get_coefficients(augmented))
    return "one solution" if is_unique else "infinitely many"


def _check_solvability(outcomes: Sequence[str], question: Question) -> Iterator[Claim]:
    """The question asks whether, or for which parameter, the system has one of `outcomes`."""

    def has_outcome(evaluator: Evaluator, augmented: Array) -> bool:
        return _classify_system(evaluator, augmented) in outcomes

    if system := _read_system(question):
        yield from check_predicate(has_outcome, question, system[0])


def _check_solution_count(question: Question) -> Iterator[Claim]:
    system, outcome = _read_system(question), find_outcome(question.model, _SOLUTION_COUNTS)
    if not (system and outcome and outcome[1]) or collect_names(system[0]):
        return

    def find_expected(budget: Budget) -> str:
        evaluator = Evaluator(budget=budget)
        expected = _classify_system(evaluator, evaluate_array(evaluator, system[0]))
        return expected * (expected != outcome[0])

    if not question.model.answer.search(r"\b(?:not|if|would|than)\b"):
        yield replace(make_text_claim(question.model, find_expected), ambiguity=question.ambiguity)


def _check_solution(question: Question) -> Iterator[Claim]:
    """The answer assigns some unknowns, or states a vector, which may have parameters."""
    if not (system := _read_system(question)) or collect_names(system[0]):
        return
    (matrix, names), model = system, question.model
    assigned = {get_defined_name(it.head): it for it in list_typed_results(model, "N")}
    vectors = [
        it
        for it in list_typed_results(model, "V")[-1:]
        if it.statement is model.answer.statements[-1] and not assigned.keys() & names
        if not it.statement.operators or "x" in it.statement.get_text(it.head)
    ]
    results = vectors or [assigned[it] for it in names if it in assigned]

    def find_error(evaluator: Evaluator) -> str:
        augmented = evaluate_array(evaluator, matrix)
        coefficients = _get_coefficients(augmented)
        values = linear.make_vector([row[0] for row in augmented.rows])
        stated = nodes.Tuple(tuple(it.expression for it in results))
        tolerance = get_tolerance(stated) * float(sum(map(abs, augmented.entries)))
        if vectors:
            node = vectors[0].expression
            vector = evaluate_array(evaluator.bind(sample_symbols([node], 2)), node)
            pairs = linear.pair_entries(
                linear.make_vector(
                    linear.get_entries(linear.multiply(evaluator.backend, coefficients, vector))
                ),
                values,
            )
            return "it does not solve the system" * any(abs(a - b) > tolerance for a, b in pairs)
        inverse = linear.compute_inverse(evaluator.backend, coefficients)
        solution = linear.multiply(evaluator.backend, inverse, values)
        entries = linear.get_entries(solution)  # a scalar, if there is one unknown
        expected = [it for name, it in zip(names, entries, strict=True) if name in assigned]
        actual = evaluate_array(evaluator, stated).entries
        differs = any(abs(a - b) > tolerance for a, b in zip(expected, actual, strict=True))
        return f"the solution is {format_value(solution)}" * differs

    if results and (question.signature == "M" or question.mentions("cramer|克|general|parametric")):
        yield make_test_claim(replace(question, operands=[]), results, find_error)


def _check_solution_space(check: Check, question: Question) -> Iterator[Claim]:
    """Apply `check` to the coefficients of a system in all coordinates of the space."""
    size = re.search(r"[Rℝ]\^(\d)", format_passage(question.model.question))
    equations = list_set_conditions(question.model)
    names = collect_names(*equations)
    count = int(size[1]) if size else 3 * question.mentions("plane")
    unknowns = [f"x_{it + 1}" for it in range(count)] if "x" not in names else [*"xyz"[:count]]
    matrix = _make_augmented_matrix(replace(question, operands=equations), unknowns)
    if equations and matrix and len(unknowns) == count and names <= set(unknowns):
        rows = tuple(nodes.Tuple(nodes.get_children(it)[1:]) for it in nodes.get_children(matrix))
        yield from check(replace(question, operands=[nodes.Matrix(rows)], signature="M"))


_NONE, _ONE, _MANY = _SOLUTION_COUNTS
_WORDS = r"(?:system of )?equations?|system|solutions?|rule|which|augmented|regel|règle|regla|\w"
_SPACE_WORDS = rf"{_WORDS}|(?:sub)?space|plane|line|set|defined"
# fmt: off
_GOALS = (
    Goal("number of solutions", "how many solutions|number of solutions", "EE+|M",
         _check_solution_count, _WORDS),
    Goal("solution", r"cramer\w*|克莱姆|克拉默|solve|general solution|parametric", "E+|M",
         _check_solution, rf"{_WORDS}|solve|cramer\w*|parametric"),
    *(
        Goal("parameter", pattern, "EE+|M", partial(_check_solvability, outcomes), _WORDS)
        for pattern, outcomes in (
            (r"(?:no|fail to have a|not have a) unique solution", (_NONE, _MANY)),
            (r"no solutions?|inconsistent", (_NONE,)),
            (r"infinitely many|non-?trivial", (_MANY,)),
            (r"unique solution|exactly one solution", (_ONE,)),
            (r"consistent|solvable", (_ONE, _MANY)),
        )
    ),
    Goal("dimension", "dimension", "[EX]+", partial(_check_solution_space,
         check_value("nullity(a)")),
         _SPACE_WORDS),
    Goal("basis", "basis", "[EX]+", partial(_check_solution_space, partial(check_subspace, "null")),
         _SPACE_WORDS),
)
_EXAMPLES = (
    Example("Find $x$ by Cramer's rule: $x+y=5$, $x-y=1$.", ["$x=3$"], ["$D=-2$, so $x=-3$"]),
    Example("For which $a$ has $x+ay=1$, $3x+6y=4$ no solution?", ["$a=2$"], ["$a=6$", r"$a\ne2$"]),
    Example("How many solutions has $x-y=1$, $2x-2y=2$?", ["Infinitely many"], ["Exactly one"]),
    Example("Solve the system with augmented matrix [[1,1,3],[0,1,1]].", ["(2,1)"], ["x=4, y=1"]),
    Example("Basis of the plane $x-y+2z=0$", ["(1,1,0), (-2,0,1)"], ["(1,1,0), (2,0,1)"]),
)
# fmt: on
TASK = Task(
    "linear-system",
    "The solvability of a linear system, its solution from a matrix, or its solution space.",
    {"mul": "|".join(goal.pattern for goal in _GOALS)},
    partial(generate_goal_claims, _GOALS),
    _EXAMPLES,
)
