"""Matching the quantities that a question asks for with the results that its answer states."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_names, substitute
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import Expression
from flashgen.analysis import lexicon
from flashgen.analysis.classification import find_local_ambiguity
from flashgen.analysis.model import NoteModel
from flashgen.checker.answers import (
    Result,
    find_head_noun,
    list_results,
    make_missing_claim,
    make_value_claim,
)
from flashgen.checker.claim import Claim, Proposition, get_location
from flashgen.checker.toolkit.formulas import Formula, read_formulas
from flashgen.checker.toolkit.identities import (
    compute_real,
    compute_value,
    decide_any,
    decide_identity,
)
from flashgen.checker.toolkit.trees import (
    Vector,
    join_components,
    normalize_vector,
    pad_vector,
    subtract_trees,
)
from flashgen.checker.toolkit.wording import get_phrase

# The values that a goal has under each accepted convention.
Alternatives: TypeAlias = Sequence[Vector]
_LINK = r"(?: \w+){0,2}?(?: (?:of|at) \S+)? ?(?:is|of|equals|ist|beträgt|est|vaut|es|为|是|=)?"
_SIDE_CONDITION = r"at|when|where|for|if|along|since|because|not|rather than|instead of|by"
_NOT_A_CALCULATION = lexicon.Phrase(
    r"why|explain|prove|interpret\w*|mean(?:s|ing)?|student|claims?|how many|how (?:do|would|can)"
    r"|must|against|instead|except|integers?|odd|even|distinct|how (?:large|big) is the step"
    r"|first step|dimensions?|shape|units of|warum|pourquoi|por qué|为什么"
)


class Goal(Struct, frozen=True):
    """A quantity. `head` matches its symbol in the answer, and `label` its name in words.

    A result has `size` components (by default those of the first value), and no symbols but those
    of the values and `names`. A goal that is not `is_asked` is checked only where it is labeled.
    `substitutions` are applied to a result, and `decide` replaces the comparison with the values.
    The result of a goal that `is_direction` is normalized.
    """

    subject: str
    values: Alternatives | Callable[[Budget], Alternatives]
    head: str = "(?!)"
    label: str = "(?!)"
    names: Collection[str] = ()
    size: int = 0
    is_asked: bool = True
    needs_label: bool = False
    is_direction: bool = False
    substitutions: Mapping[str, Expression] = {}
    decide: Callable[[Vector, Budget], Decision] | None = None

    def is_label_of(self, formula: Formula) -> bool:
        return formula.has_head(self.head) or formula.follows_words(f"(?:{self.label}){_LINK}")

    def accepts_result(self, formula: Formula) -> bool:
        values = [] if callable(self.values) else self.values
        sizes = {self.size} if self.size else {len(it) for it in values} or {1}
        names = collect_names(*(it for value in values for it in value)).union(self.names)
        result_names = collect_names(substitute(formula.value, self.substitutions))
        size = len(formula.components)
        is_planar = size == 2 and 3 in sizes and isinstance(formula.value, nodes.Tuple)
        return (size in sizes or is_planar) and result_names <= names


def list_answer_results(model: NoteModel) -> list[Formula]:
    return [
        it
        for it in read_formulas(model.answer)
        if it.is_equality and not it.follows_words(_SIDE_CONDITION)
    ]


def find_ambiguity(
    model: NoteModel, other_goals: str = "(?!)", unused: Sequence[Formula] = ()
) -> str:
    """Return why the question may ask for something else: words, or `unused` formulas."""
    words = model.question.words
    phrases = (_NOT_A_CALCULATION, lexicon.ERROR_SEARCH, get_phrase(other_goals))
    if any(phrase.is_in(words) for phrase in phrases):
        return "the question may ask for another quantity"
    if unused:
        return f"`{unused[0].statement.text}` in the question was not taken into account"
    return find_head_noun(words)


def make_claim(
    proposition: Proposition, formula: Formula, subject: str, ambiguity: str, message: str = ""
) -> Claim:
    """Claim that `formula` answers the question. With a `message`, all of it is located."""
    statement = formula.statement
    if not (statement.is_start_complete and statement.is_end_complete):
        ambiguity = ambiguity or "it seems to continue outside the formula"
    return Claim(
        proposition, get_location(statement) if message else formula.location, subject,
        ":" if message else "=", ambiguity or find_local_ambiguity(statement),
        answers_question=True,
        covers=(statement,), message=message,
    )  # fmt: skip


def claim_goals(
    model: NoteModel,
    goals: Sequence[Goal],
    ambiguity: str,
    results: Sequence[Formula] | None = None,
) -> Iterator[Claim]:
    """Claim that each goal has the value of its result, which is by default the last that fits."""
    results = list_answer_results(model) if results is None else results
    unlabeled = [it for it in results if not any(goal.is_label_of(it) for goal in goals)]
    matches: list[tuple[Goal, list[Formula]]] = []
    for goal in goals:
        labeled = [it for it in results if goal.is_label_of(it) and goal.accepts_result(it)]
        candidates = [it for it in unlabeled if goal.accepts_result(it)]
        if not goal.is_asked or goal.needs_label:
            candidates = []
        conflicting_goals = [
            it for it in goals if it.is_asked and any(map(it.accepts_result, candidates[-1:]))
        ]
        if labeled:
            start = labeled[-1].statement.start
            candidates = [labeled[-1], *(it for it in candidates if it.statement.start > start)]
        elif conflicting_goals[1:]:
            is_in_order = len(conflicting_goals) == len(candidates) and goal in conflicting_goals
            candidates = (
                [candidates[conflicting_goals.index(goal)], *candidates] if is_in_order else []
            )
        elif results and not any(
            goal.accepts_result(it) for it in results if _is_final(it, results)
        ):
            candidates = []
        else:
            candidates.reverse()
        matches.append((goal, candidates))
    is_answered = any(goal.is_asked and candidates for goal, candidates in matches)
    claimed = [candidates[0] for goal, candidates in matches if candidates and goal.is_asked]
    for goal, candidates in matches:
        if candidates and (goal.is_asked or candidates[0] not in claimed):
            proposition = partial(_decide_goal, model, goal, candidates)
            claim = make_claim(proposition, candidates[0], goal.subject, ambiguity)
            yield replace(claim, answers_question=goal.is_asked, is_optional=not goal.is_asked)
        elif goal.is_asked and is_answered:
            statements = model.answer.statements
            yield make_missing_claim(model, goal.subject, () if statements[1:] else statements)


def _is_final(formula: Formula, results: Sequence[Formula]) -> bool:
    """Return False if a later result may be the answer in a form that no goal accepts."""
    later = [it for it in results if it.statement.start > formula.statement.start]
    is_opening = formula is results[0] and not formula.before.strip() and not formula.operators
    return is_opening or all(len(it.components) != len(formula.components) for it in later)


def _decide_goal(
    model: NoteModel, goal: Goal, candidates: Sequence[Formula], budget: Budget
) -> Decision:
    """The first candidate is the result. Any other can verify the goal, but not refute it."""
    values = goal.values(budget) if callable(goal.values) else goal.values
    decisions = []
    for formula in candidates[:6]:
        result = [substitute(it, goal.substitutions) for it in formula.components]
        result = list(normalize_vector(result)) if goal.is_direction else result
        if goal.decide:
            decision = goal.decide(result, budget)
        else:
            decision = decide_any(
                decide_result(model, value, formula, result, budget)
                for value in values
                if len(value) == len(result) or (len(value), len(result)) == (3, 2)
            )
        if isinstance(decision, Verified):
            return decision
        decisions.append(decision)
    return decisions[0]


def decide_result(
    model: NoteModel, expected: Vector, formula: Formula, result: Vector, budget: Budget
) -> Decision:
    """Compare `result`, read from `formula`, with `expected`, allowing for rounding."""
    left = join_components(expected)
    right = join_components(pad_vector(result) if len(expected) > len(result) else result)
    if collect_names(left, right):
        return suppress_rounding_mismatch(decide_identity(left, right, budget), right)
    if isinstance(left, nodes.Constant) and type(left.value) is float:  # from a numerical method
        if abs(compute_value(subtract_trees(left, right), budget)) < 1e-7 * max(
            abs(left.value), 1e-3
        ):
            return Verified("recomputed numerically")
        left = nodes.Constant(Fraction(f"{left.value:.8g}"))
    statement = formula.statement
    operator = next((it.operator for it in list_results(model) if it.statement is statement), "=")
    if operator == "=" and isinstance(digits := nodes.strip_negation(right), nodes.Number):
        is_integer = digits.digits.isdecimal() and not digits.digits.endswith("00")
        if is_integer and abs(compute_real(subtract_trees(left, right), budget)) > 0.5:
            right = nodes.Constant(compute_value(right, budget))  # it is no rounding
    stated = Result(statement, right, operator, is_certain=True)
    return make_value_claim(model, left, "", stated, model.conventions).proposition(budget)


def suppress_rounding_mismatch(decision: Decision, result: Expression) -> Decision:
    """Return Unknown for the refutation of a formula whose coefficients may be rounded."""
    digits = [it.digits for it in nodes.walk(result) if isinstance(it, nodes.Number)]
    is_rounded = any(re.search(r"\.\d*[1-9]\d*[1-46-9]$|[1-9]\.\d+[1-46-9]$", it) for it in digits)
    if isinstance(decision, Refuted) and is_rounded:
        return Unknown(Reason.AMBIGUOUS, "its coefficients may be rounded")
    return decision
