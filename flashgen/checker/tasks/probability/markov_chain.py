"""The stationary distribution of a Markov chain, and its distribution after several steps."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import EvaluationError, ShapeError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.given_statistics import LinearSystem
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import find_result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.probability.goals import Goal, make_goal_claims
from flashgen.checker.toolkit.probability.text import QuestionText, parse_number

Rows: TypeAlias = Sequence[Sequence[Fraction]]
_STATIONARY = (
    r"stationary|steady.state|long.run|invariant|equilibrium|limiting|stationär|stationnaire"
    r"|estacionari|平稳"
)
_STEPS = r"(?:after|in) # (?:steps?|days?|transitions?|weeks?|years?)|#.step"
_MAX_STEP_COUNT = 100


def _read_rows(matrix: Expression, budget: Budget) -> Rows:
    """Return the transition probabilities with one row for each current state."""
    array = linear.require_array(Evaluator(budget=budget).evaluate(matrix))
    for rows in (array.rows, array.transpose().rows):
        is_exact = all(type(it) in (int, Fraction) and it >= 0 for it in array.entries)
        if is_exact and all(sum(row) == 1 and len(row) == len(rows) for row in rows):
            return [list(map(Fraction, row)) for row in rows]
    raise ShapeError("it is not a transition matrix")


def _find_stationary(rows: Rows, budget: Budget) -> list[Fraction]:
    system, states = LinearSystem(budget), range(len(rows))
    system.require_zero({**dict.fromkeys(states, Fraction(1)), (): Fraction(-1)})
    for target in states:
        system.require_zero({it: rows[it][target] - (it == target) for it in states})
    return [system.solve({it: Fraction(1)}) for it in states]


def _advance_distribution(
    rows: Rows, start: Sequence[Fraction], step_count: Fraction
) -> list[Fraction]:
    if step_count > _MAX_STEP_COUNT or len(start) != len(rows):
        raise EvaluationError("the start or the number of steps is not supported")
    current = list(start)
    for _ in range(int(step_count)):
        columns = zip(*rows, strict=True)
        current = [
            sum((p * q for p, q in zip(current, it, strict=True)), Fraction()) for it in columns
        ]
    return current


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question = QuestionText(model.note.question)
    parts = nodes.walk(*(it.operands[-1] for it in model.question.statements))
    matrices = [it for it in parts if isinstance(it, nodes.Matrix)]
    if goal := _read_transition_goal(question, matrices):
        yield from make_goal_claims(model, [goal], question.find_ambiguity())
        return
    question = QuestionText(model.note.question)
    if not matrices:
        yield from _generate_two_state_claims(model, question)
        question = QuestionText(model.note.question)
    given_rows = None if matrices else _read_switching_rows(question)
    if not (given_rows or len(matrices) == 1) or not (result := find_result(model, heads=["π"])):
        return
    question.take_match("(?:two|2).state")
    question.take_match(r"\[[^\[\]]*;[^\[\]]*\]")
    question.take_match(r"\([^()]*;[^()]*\)")
    steps, start = question.take(_STEPS), question.take(r"[(\[]#*[)\]]")
    if not (question.has(_STATIONARY) or (steps and start)) or question.find_ambiguity():
        return

    def compute(budget: Budget) -> Expression:
        rows = given_rows or _read_rows(matrices[0], budget)
        values = (
            _advance_distribution(rows, start, steps[0])
            if steps and start
            else _find_stationary(rows, budget)
        )
        return nodes.Tuple(tuple(map(nodes.make_fraction, values)))

    if isinstance(result.expression, nodes.Tuple):
        yield make_value_claim(model, compute, r"\text{the distribution}", result)


def _take_numbered_rows(question: QuestionText) -> tuple[Rows, int] | None:
    """Read `p_11 = 0.6` and `p_21 = 0.2`. Return the rows, and the number of the first state."""
    entries = list(question.take_all(r"p\(?([012]),? ?([012])\)? ?= ?#"))
    if not question.has("two.state|2.state") or len({it[0] for it in entries}) != 2:
        return None
    first = int(min(it[0] for it in entries))
    rows = {source: [p, 1 - p][:: 1 if target == first else -1] for source, target, p in entries}
    return [rows[it] for it in sorted(rows)], first


def _read_switching_rows(question: QuestionText) -> Rows | None:
    """Read "from state 1 to 2 with probability 0.1 and from 2 to 1 with probability 0.4"."""
    moves = sorted(question.take_all("from (?:state )?# to (?:state )?#(?: with)?(?: prob\\w*)?@#"))
    if len(moves) != 2 or moves[0][:2] != moves[1][1::-1] or moves[0][0] == moves[0][1]:
        return None
    return [[1 - moves[0][2], moves[0][2]], [moves[1][2], 1 - moves[1][2]]]


def _read_transition_goal(question: QuestionText, matrices: Sequence[Expression]) -> Goal | None:
    """Read "from state 1 to state 2 in two steps"."""
    question.words = re.sub(r"p(\d)(\d)", r"p\1,\2", question.words)
    numbered = None if matrices else _take_numbered_rows(question)
    question.take_match(r"\[[^\[\]]*;[^\[\]]*\]|\([^()]*;[^()]*\)")
    question.take_match("(?:two|2).state")
    states, steps = question.take("from (?:state )?# to (?:state )?#"), question.take(_STEPS)
    if not (states and steps and (numbered or len(matrices) == 1)) or question.has("first|within"):
        return None

    def compute(budget: Budget) -> Iterator[Fraction]:
        rows, first = numbered or (_read_rows(matrices[0], budget), int(0 not in states))
        # Without a state 0 or a last state in the question, the numbering may start at either.
        for offset in {first, int(max(states) == len(rows))} if not numbered else {first}:
            source, target = (int(it) - offset for it in states)
            if not (0 <= source < len(rows) and 0 <= target < len(rows)):
                raise EvaluationError("the chain has no such state")
            start = [Fraction(it == source) for it in range(len(rows))]
            yield _advance_distribution(rows, start, steps[0])[target]

    return Goal("probability", compute)


def _generate_two_state_claims(model: NoteModel, question: QuestionText) -> Iterator[Claim]:
    """Read "sunny stays sunny with probability 0.8, and rainy turns sunny with 0.4"."""
    transitions = {}
    verb = r"(?:stays|remains|turns|becomes|is followed by|goes to|→)"
    while match := question.take_match(rf"(\w+) {verb} (\w+)(?: with)?(?: prob\w*\.?)?@#"):
        transitions[match[1]] = match[2], parse_number(match[3])
    states, steps = list(transitions), question.take(_STEPS)
    if len(states) != 2 or not all(target in states for target, _ in transitions.values()):
        return
    named = re.findall(rf"\b(?:{'|'.join(map(re.escape, states))})\b", question.words)
    rows = [[p if it == target else 1 - p for it in states] for target, p in transitions.values()]
    if steps and len(named) == 2 and question.find(f"{re.escape(named[0])} today|today is"):
        start = [Fraction(it == named[0]) for it in states]
        compute = partial(_advance_distribution, rows, start, steps[0])
        goal = Goal("probability", lambda _: [compute()[states.index(named[1])]])
    elif question.has(_STATIONARY) and len(named) == 1:
        goal = Goal("probability", lambda it: [_find_stationary(rows, it)[states.index(named[0])]])
    else:
        return
    yield from make_goal_claims(model, [goal], question.find_ambiguity())


TASK = Task(
    "markov-chain",
    "The stationary distribution of a Markov chain, or its distribution after several steps.",
    {
        "en": r"stationary|steady.state|long.run|markov|transition|today|from state",
        "de": r"stationäre\w*",
        "fr": "stationnaire",
        "es": "estacionaria",
        "zh": "平稳",
    },
    generate_claims,
    [
        Example(
            r"Stationary distribution of $\begin{pmatrix}0.5&0.5\\0.25&0.75\end{pmatrix}$",
            ["$(1/3, 2/3)$", "(0.33, 0.67)"],
            ["$(2/3, 1/3)$"],
        ),
        Example(
            "A two-state chain has $p_{12}=0.5$, $p_{22}=0.9$. P(from state 1 to 2 in two steps)?",
            ["0.7"],
            ["0.45"],
        ),
        Example(
            "A chain moves from 0 to 1 with probability 0.3 and from 1 to 0 with probability 0.1. "
            "Stationary distribution?",
            ["(0.25, 0.75)"],
            ["(0.75, 0.25)"],
        ),
        Example(
            "Dry stays dry with probability 0.9, wet turns dry with probability 0.5. "
            "It is wet today. What is the chance that it is dry in 2 days?",
            ["0.7"],
            ["0.86"],
        ),
    ],
)
