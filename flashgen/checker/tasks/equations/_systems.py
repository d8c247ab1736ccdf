"""Claims about the stated solutions of a system of equations."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeAlias

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.decide import decide
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, get_defined_name, substitute
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import Expression
from flashgen.algebra.precision import has_decimals
from flashgen.algebra.printing import format_value
from flashgen.algebra.sets import EMPTY_SET, make_set_evaluator
from flashgen.analysis.lexicon import Phrase
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.report import format_quote
from flashgen.checker.tasks.equations._one_unknown import RULE, is_rounding
from flashgen.checker.toolkit.equations.problem import Condition, Problem
from flashgen.checker.toolkit.equations.solution_lists import (
    REJECTION,
    find_set_in_words,
    get_combined_location,
    list_solution_lists,
)
from flashgen.checker.toolkit.systems import solve_system

# Each unknown's value, with the statement that gives it.
Solution: TypeAlias = dict[str, tuple[Expression, Statement]]
_SYMMETRY = Phrase(
    r"vice versa|symmetr\w+|permut\w+|swap\w*|order|other way|umgekehrt|e\.g|example"
)


def generate_system_claims(model: NoteModel, problem: Problem) -> Iterator[Claim]:
    solutions = _read_tuples(model, problem) or _read_assignments(model, problem)
    in_words = find_set_in_words(model)
    if in_words and in_words[0] == EMPTY_SET:
        solutions, location = [], in_words[1]
    elif solutions:
        statements = {statement for it in solutions for _, statement in it.values()}
        location = get_combined_location(sorted(statements, key=lambda it: it.start))
    else:
        return
    is_partial = REJECTION.is_in(model.answer.words) or _SYMMETRY.is_in(model.answer.words)
    ambiguity = "the answer may reject or imply a solution" * bool(solutions and is_partial)
    for solution in solutions:
        *others, last = sorted(solution, key=lambda name: solution[name][1].start)
        texts = {k: format_quote(f"{k} = {at.get_text(v)}") for k, (v, at) in solution.items()}
        suffix = f" with {', '.join(texts[it] for it in others)}" * bool(others)
        for condition in problem.conditions:
            yield Claim(
                partial(_decide_equation, problem, condition, solution),
                get_location(solution[last][1], solution[last][1].operands[-1]),
                last,
                ambiguity=ambiguity * bool(solutions[1:]),
                rule=RULE,
                message=f"{texts[last]} does not solve {format_quote(condition.text)}{suffix}",
            )
    yield Claim(
        partial(_decide_completeness, problem, solutions),
        location,
        "",
        "",
        ambiguity,
        answers_question=True,
        covers=model.question.statements,
        rule=RULE,
        message=f"a solution of {format_quote(problem.text)} is missing",
    )


def get_entries(node: Expression) -> Sequence[Expression]:
    """Return the entries of a tuple or of a row or column vector, or else ()."""
    node = node.operand if isinstance(node, nodes.Transpose) else node
    if isinstance(node, nodes.Matrix):
        return [entry for row in node.operands for entry in nodes.get_children(row)]
    return node.operands if isinstance(node, nodes.Tuple) else ()


def _read_tuples(model: NoteModel, problem: Problem) -> list[Solution]:
    names = problem.unknowns

    # A bare tuple has no known order unless the unknowns first appear in alphabetical order.
    text = problem.text
    if sorted(names, key=text.find) != names and not set(names) <= {*"xyz", "x_1", "x_2", "x_3"}:
        names = []
    solutions = []
    for statement in (*model.question.statements, *model.answer.statements):
        heads = list(map(get_defined_name, get_entries(statement.operands[0])))
        names = heads if sorted(heads) == problem.unknowns else names
        last = statement.operands[-1]
        for item in last.operands if isinstance(last, nodes.FiniteSet) else [last]:
            entries = get_entries(item)
            label = get_defined_name(statement.operands[0])
            is_answer = (
                statement.field_name == "answer"
                and sorted(map(get_defined_name, entries)) != problem.unknowns
                and label[:1] in ("", *"xXLSP")
                and label not in names
            )
            if is_answer and names and len(entries) == len(names):
                pairs = zip(names, entries, strict=True)
                solutions.append({name: (entry, statement) for name, entry in pairs})
    return solutions[-1:] if problem.is_linear else solutions


def _read_assignments(model: NoteModel, problem: Problem) -> list[Solution]:
    """Read one value for each unknown, or several solutions that are each stated in full."""
    assignments = [
        (entry.statement.start, name, entry)
        for name in problem.unknowns
        for found in list_solution_lists(model, name)
        if found.is_labeled and found.is_finite
        for entry in found.entries
    ]
    assignments.sort(key=lambda it: it[0])
    closed = [it for it in assignments if not collect_names(it[2].part) & set(problem.unknowns)]
    is_parametric = "infinite" in model.answer.words or len(problem.conditions) < len(
        problem.unknowns
    )
    solutions: list[Solution] = [{}]
    for _, name, entry in assignments if is_parametric else closed:
        if name in solutions[-1] and solutions[-1][name][0] != entry.part and not is_parametric:
            solutions.append({})
        solutions[-1][name] = entry.part, entry.statement
    is_complete = all(len(it) == len(problem.unknowns) for it in solutions)
    return solutions if is_complete or (is_parametric and solutions[0]) else []


def _get_values(solution: Solution) -> dict[str, Expression]:
    values = {name: value for name, (value, _) in solution.items()}
    for _ in solution:  # a parametric solution may refer to the other unknowns
        values = {name: substitute(value, values) for name, value in values.items()}
        if len(nodes.walk(*values.values())) > 500:
            break
    return values


def _decide_equation(
    problem: Problem, condition: Condition, solution: Solution, budget: Budget
) -> Decision:
    values = _get_values(solution)
    sides = [substitute(side, values) for side in condition.relation.operands]
    # As a sum, the equation's own number is not taken for a rounded result.
    relation = nodes.make_relation(sides[0], "=", nodes.Sum((sides[1], nodes.Constant(0))))
    decision = decide(relation, problem.context, budget)
    if not isinstance(decision, Refuted):
        return decision
    if any(nodes.contains_node(it, nodes.PlusMinus) for it in values.values()):
        return Unknown(Reason.AMBIGUOUS, "the signs `±` may be paired otherwise")
    is_rounded = any(map(has_decimals, values.values()))
    if is_rounded and any(
        _is_stated(problem, point, solution, budget) for point in list_solutions(problem, budget)
    ):
        return Verified("it is the rounded solution")
    return Refuted()


def _is_stated(
    problem: Problem, point: dict[str, Scalar], solution: Solution, budget: Budget
) -> bool:
    return all(
        any(
            is_rounding(nodes.choose_sign(value, sign), point[name], problem.context, budget)
            for sign in (1, -1)
        )
        for name, (value, _) in solution.items()
    )


def list_solutions(
    problem: Problem, budget: Budget, *, allows_free_unknowns: bool = True
) -> list[dict[str, Scalar]]:
    """Return sympy's real solutions that substitution confirms."""
    relations = [it.relation for it in problem.conditions]
    residuals = [nodes.make_difference(*it.operands) for it in relations]
    evaluator = make_set_evaluator(problem.context, budget)
    points = solve_system(
        residuals, problem.unknowns, evaluator, allows_free_unknowns=allows_free_unknowns
    )
    condition = nodes.Logic((*relations, *problem.restrictions), "∧")
    return [it for it in points if evaluator.bind(it).evaluate(condition) is True]


def _decide_completeness(problem: Problem, solutions: list[Solution], budget: Budget) -> Decision:
    decisions = (
        _decide_equation(problem, condition, solution, budget)
        for solution in solutions
        for condition in problem.conditions
    )
    if not all(isinstance(it, Verified) for it in decisions):
        return Unknown(Reason.UNCONFIRMED, "a stated solution was not verified")
    is_parametric = any(collect_names(*_get_values(it).values()) for it in solutions)
    is_checked = problem.is_understood and problem.asks_for_all and not problem.parameters
    if solutions and (is_parametric or not is_checked or problem.is_linear):
        return Verified("the solution was substituted")
    if not is_checked:
        return Unknown(Reason.AMBIGUOUS, "the question may restrict the solutions")
    for point in list_solutions(problem, budget):
        if not any(_is_stated(problem, point, it, budget) for it in solutions):
            values = (f"{name} = {format_value(value)}" for name, value in point.items())
            return Refuted(counterexample=", ".join(values))
    return Verified("the solutions were substituted, and no other was found")
