"""The values of a parameter at which a matrix has a property."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.base import Scalar, is_exact
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision
from flashgen.algebra.environment import collect_names, get_defined_name
from flashgen.algebra.errors import DomainError
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Array
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim, get_location
from flashgen.checker.tasks.linear_algebra import _numeric as numeric
from flashgen.checker.tasks.linear_algebra._question import NEUTRAL_WORDS, Question, get_kind
from flashgen.checker.toolkit.calculus import question as calculus
from flashgen.checker.toolkit.calculus.segments import find_final_run, remove_reasons
from flashgen.checker.toolkit.calculus.sets import StatedSet, compare_at_points, read_set
from flashgen.checker.toolkit.verdicts import make_verdict_claims

# Vector operands are the columns of the matrix.
Predicate = Callable[[Evaluator, Array], bool]
_PARAMETER_QUESTION = (
    rf"(?:what|which|welche\w?|quel\w*|qué|find|determine|condition on)(?: the| all| real)*"
    rf" (?:val|wert|[b-z]\b|{PLACEHOLDER})|\Awhen"
)
_EXCLUSION = r"\b(?:except|apart|aside|everywhere|always|all|any|every|unless|but|not?|other\w*)\b"
_CLAUSE_START = r"[.,;:⇒]|\b(?:so|hence|thus|therefore|giv(?:es|ing))\b"
_INTRODUCTION = r"only|iff|we|need|every|any|except|they|numbers?|precisely|linearly|i|e|system"
_TESTED_VALUES = (*range(-12, 13), Fraction(1, 2), Fraction(-1, 2))
_OFFSET = Fraction(1, 64)


def has_full_rank(evaluator: Evaluator, matrix: Array) -> bool:
    return linear.compute_nullity(evaluator.backend, matrix) == 0


def is_singular(evaluator: Evaluator, matrix: Array) -> bool:
    return not has_full_rank(evaluator, linear.require_square(matrix))


def is_in_span(evaluator: Evaluator, matrix: Array) -> bool:
    """Return whether the first column is a combination of the others."""
    others = linear.make_matrix([row[1:] for row in matrix.rows])
    return len({linear.compute_rank(evaluator.backend, it) for it in (matrix, others)}) == 1


def negate_predicate(predicate: Predicate) -> Predicate:
    return lambda evaluator, matrix: not predicate(evaluator, matrix)


def _read_values(question: Question, name: str) -> StatedSet | None:
    """Read the answer's last list of values or of conditions on `name`."""
    answer = question.model.answer
    words = remove_reasons(answer)

    def is_value(statement: Statement) -> bool:
        is_named = not statement.operators or get_defined_name(statement.operands[0]) == name
        is_number = get_kind(statement.operands[-1]) == "N"
        return is_named and is_number and set(statement.operators) <= {"="}

    values = find_final_run(answer, words, is_value)
    condition = read_set(calculus.Question(question.model), words, name)
    statements = condition.statements if condition else values
    if not statements or not set(values) <= set(statements):
        return None
    before = re.split(_CLAUSE_START, answer.split_at(statements[0])[0])[-1]
    is_last = statements[-1] is answer.decode(words)[-1]
    if (
        not is_last
        or answer.decode(before)
        or NEUTRAL_WORDS.list_unknown_words(re.sub(question.label, "", before), _INTRODUCTION)
    ):
        return None
    if condition or re.search(_EXCLUSION, words):
        return condition
    items = (nodes.choose_sign(it.operands[-1], sign) for it in values for sign in (1, -1))
    return StatedSet([nodes.FiniteSet(tuple(items))], values, get_location(values[-1]))


def _check_parameter(
    predicate: Predicate, question: Question, source: Expression
) -> Iterator[Claim]:
    """The property must hold at the stated values, and at no other of the tested ones."""
    names = collect_names(source)
    if len(names) != 1 or not question.mentions(_PARAMETER_QUESTION):
        return
    (name,) = names
    if not (stated := _read_values(question, name)) or any(
        re.search(r"\d,\d|\.\d\d", it.text) for it in stated.statements
    ):
        return
    is_restricted = any("≠" in it.operators for it in question.model.question.statements)
    is_complete = not is_restricted and not question.mentions(
        r"\ba value|(?:find|give) " + PLACEHOLDER
    )

    def decide_claim(budget: Budget) -> Decision:
        evaluator = Evaluator(budget=budget)
        ends = stated.list_boundary_points(evaluator)
        exact_ends = [Fraction(it) for it in ends if is_exact(it)]
        points = [*ends, *(it + step for it in exact_ends for step in (-_OFFSET, _OFFSET))]

        def has_property(value: Scalar) -> bool | None:
            if not is_complete and not evaluator.is_member(value, stated.interpretations[0]):
                return None
            try:
                matrix = numeric.evaluate_array(evaluator.bind({name: value}), source)
            except DomainError:
                return None
            return predicate(evaluator, matrix)

        return compare_at_points(stated, has_property, [*points, *_TESTED_VALUES], evaluator)

    yield Claim(
        decide_claim, stated.location, question.subject, ":", question.ambiguity,
        answers_question=True, covers=stated.statements, rule="wrong-value",
        message=f"these are not the values of {name}",
    )  # fmt: skip


def check_predicate(
    predicate: Predicate, question: Question, source: Expression, antonym: str = ""
) -> Iterator[Claim]:
    """Check a yes or no, or the values of the parameter of `source` at which `predicate` holds."""

    def is_true(budget: Budget) -> bool:
        evaluator = Evaluator(budget=budget)
        return predicate(evaluator, numeric.evaluate_array(evaluator, source))

    if question.needs_label:
        return
    if collect_names(source):
        yield from _check_parameter(predicate, question, source)
    elif not question.mentions(r"\b(?:or|not)\b(?! false)"):
        yield from make_verdict_claims(
            question.model, is_true, question.label, antonym, ambiguity=question.ambiguity
        )
