"""Finding the result in a card's answer, and claiming that it is the value of a goal."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.context import Context
from flashgen.algebra.decide import decide
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import collect_free_names, collect_names, get_defined_name
from flashgen.algebra.errors import Reason
from flashgen.algebra.expression import Expression
from flashgen.analysis import lexicon
from flashgen.analysis.classification import find_local_ambiguity
from flashgen.analysis.lexicon import Phrase, compile_pattern
from flashgen.analysis.model import NoteModel
from flashgen.analysis.passage import PLACEHOLDER
from flashgen.analysis.statement import Statement
from flashgen.checker.claim import Claim, Location, get_location
from flashgen.checker.links.identities import INTEGRATION_CONSTANTS
from flashgen.checker.relaxations import list_relaxations

Outcome = TypeVar("Outcome")

_OPENING = r"\W*(?:(?:it is|it's|about|approximately|roughly|the answer is|answer:)\W*)*"
_CLOSING = r" ?(?:\Z|[.;(—–]|, ?[a-z(]|(?:for|if|when|where|since|because|by)\b)"
_RESTATING = r"(?:i\.e\.|which is|that is|which equals),?(?: about)?"
_APPROXIMATION = Phrase(
    r"about|approx\w*|roughly|around|nearly|etwa|ungefähr|ca\.|environ|aproximadamente|约",
    suffix=r"\W*\Z",
)
_NEGATION = (
    r"(?:n't|不|没有|\b(?:not?|never|neither|nor|nicht|kein\w*|pas|non))[ -]?(?:\w+ ){0,2}\Z"
)
_NEXT_STEP = Phrase(r"(?:then|and|now) (?:add|subtract|multiply|divide|halve|double|scale|convert)")
# In "the reciprocal of the determinant of A", the first noun changes the goal that the second sets.
_HEAD_NOUN = Phrase(
    r"(?:order|degree|sign|reciprocal|negative|logarithm|parity|frequency|period) of the"
    r" (?!function|graph|curve|motion|equation|wave)(?:[a-z]+ ){1,2}of"
)
_OPERAND = r"\b(?:multipl|divid)[a-z ]* by (?:the conjugate )?\Z"
_MISSING = Unknown(Reason.UNSUPPORTED, "no result for it was found in the answer")
_MAX_ALTERNATIVE_COUNT = 12


class Result(Struct, frozen=True):
    """The last operand of a statement of the answer. `is_certain` if it is clearly the answer."""

    statement: Statement
    expression: Expression
    operator: str = "="
    is_certain: bool = False

    @property
    def head(self) -> Expression:
        return self.statement.operands[0]

    @property
    def location(self) -> Location:
        return get_location(self.statement, self.statement.operands[-1])


def list_results(model: NoteModel) -> list[Result]:
    """Return each bare expression of the answer, and the end of each chain of equalities."""
    results = []
    for statement in model.answer.statements:
        operators, last = statement.operators, statement.operands[-1]
        if set(operators) <= {"=", "≈", "≡"} and not (
            isinstance(last, nodes.Unparsed) and last.is_blank
        ):
            is_rounded = "≈" in operators or _APPROXIMATION.is_in(
                model.answer.split_at(statement)[0][-20:]
            )
            results.append(Result(statement, last, "≈" if is_rounded else "="))
    return results


def find_result(
    model: NoteModel,
    label: str = "",
    heads: Collection[str | Expression] = (),
    *,
    needs_label: bool = False,
) -> Result | None:
    """Return the result that answers the question.

    That is the last one that the pattern `label` introduces ("the mean is …"), or whose chain
    starts with one of `heads`, which are names or expressions. Unless `needs_label` is set, it is
    otherwise the boxed one, a value that opens the answer, or else the last one.
    """
    results = list_results(model)
    labeled = [it for it in results if _has_label(model, it, label, heads)]
    if labeled or needs_label or not results:
        return replace(labeled[-1], is_certain=len(labeled) == 1) if labeled else None
    boxed = [it for it in results if _is_boxed(it)]
    if len(boxed) == 1:
        return replace(boxed[0], is_certain=True)
    before, after = model.answer.split_at(results[0].statement)
    is_opening = compile_pattern(_OPENING).fullmatch(before) and not results[0].statement.operators
    restatement = model.answer.search(
        rf"\A\W*{{_}},? {_RESTATING} {{value}}[^.\ue000-\uf8ff]*\.?\Z"
    )
    if is_opening and restatement and results[-1].statement is restatement["value"]:
        return replace(results[-1], is_certain=True)
    if is_opening and compile_pattern(_CLOSING).match(after):
        return replace(results[0], is_certain=True)
    # A remark such as "for x = 2" or "n = 0, 1" after the result is not the result.
    asserted = [it for it in results if not _is_side_condition(model, it)]
    return (asserted or results)[-1]


def match_results(
    model: NoteModel, goals: Sequence[tuple[str, Collection[str | Expression]]]
) -> list[Result | None]:
    """Return each goal's result: by its label and heads, or else by the order of a plain list."""
    results = [find_result(model, *goal, needs_label=len(goals) > 1) for goal in goals]
    statements = [it.statement for it in results if it]
    if statements and len(set(statements)) == len(statements):
        return results
    listed = list_results(model)
    if len(listed) == len(goals) and not any(it.statement.operators for it in listed):
        return [replace(it, is_certain=True) for it in listed]
    return [None] * len(goals)


def _is_boxed(result: Result) -> bool:
    statement = result.statement
    before = statement.source.tex[: statement.operands[0].span.start].rstrip()
    return r"\boxed" in statement.clause.tokens[-1] or before.endswith(r"\boxed{")


def _has_label(
    model: NoteModel, result: Result, label: str, heads: Collection[str | Expression]
) -> bool:
    head = result.head
    name = head.function if isinstance(head, nodes.Call) else get_defined_name(head)
    if result.statement.operators and (name in heads or head in heads):
        return True
    before = model.answer.split_at(result.statement)[0][-80:]
    link = r"(?: \w+){0,3}? ?(?:is|are|of|=|:|equals|ist|sind|beträgt|est|sont|vaut|es|son|为|是)?"
    subject = rf"(?<![a-z])(?:{label})(?: of (?:the \w+|{PLACEHOLDER}))?"
    pattern = rf"{subject}{link} ?(?:about |approximately )?\Z"
    return bool(label and compile_pattern(pattern).search(before))


def _is_side_condition(model: NoteModel, result: Result) -> bool:
    before = model.answer.split_at(result.statement)[0]
    pattern = r"(?:\b(?:for|where|with|when|if|at|provided|since|because|as)|\() ?\Z"
    return bool(re.search(pattern, before[-12:]))


def make_value_claim(
    model: NoteModel,
    expected: Expression | Callable[[Budget], Expression],
    subject: str,
    result: Result,
    context: Context | None = None,
    *,
    ambiguity: str = "",
    is_exact: bool = False,
) -> Claim:
    """Claim that `result` equals `expected`, which a callable computes when the claim is decided.

    `subject` is TeX that names the goal. An uncertain `result` is not refuted if another result
    of the answer has the expected value, or if it has symbols that the goal lacks. With
    `is_exact`, no relaxation of the card applies to a result that is a plain number.
    """
    context = replace(
        context or model.context,
        approximations=model.resolutions[result.statement].scope.approximations,
        allows_truncation=not _asks_to_round(model),
    )

    def decide_result(goal: Expression, candidate: Result, budget: Budget) -> Decision:
        statement = candidate.statement
        relation = nodes.Relation(
            (goal, candidate.expression), (candidate.operator,), statement.clause.modulus
        )
        is_strict = is_exact and isinstance(
            nodes.strip_negation(candidate.expression), nodes.Number
        )
        conventional = () if is_strict else list_relaxations(relation, statement, model)
        relaxations = [*context.relaxations, *conventional]
        return decide(relation, replace(context, relaxations=relaxations), budget)

    def decide_claim(budget: Budget) -> Decision:
        goal = expected(budget) if callable(expected) else expected
        decision = decide_result(goal, result, budget)
        if not isinstance(decision, Refuted):
            return decision
        known = collect_free_names([goal], context.definitions) | collect_names(goal)
        known |= {it.variable for it in nodes.walk(goal) if isinstance(it, nodes.Binder)}
        if (
            unknown := collect_free_names([result.expression], context.definitions)
            - known
            - INTEGRATION_CONSTANTS
        ):
            return Unknown(Reason.UNBOUND_SYMBOL, f"the question does not define `{min(unknown)}`")
        others = [] if result.is_certain else list_results(model)[-_MAX_ALTERNATIVE_COUNT:]
        for other in others:
            before = model.answer.split_at(other.statement)[0]
            if other.statement is result.statement or re.search(_OPERAND, before[-60:]):
                continue
            if isinstance(decide_result(goal, other, budget), Verified):
                if model.note.answer.text.value[other.statement.end :].strip(" $")[:1] == ".":
                    return Verified(f"recomputed as `{other.location.text}`, before a remark")
                detail = f"`{other.location.text}` is the value, but the answer ends with another"
                return Unknown(Reason.AMBIGUOUS, detail)
        return decision

    statement = result.statement
    ambiguity = (
        ambiguity
        or find_result_ambiguity(model, [statement])
        or find_next_step(
            model.answer.split_at(statement)[1] if statement in model.answer.statements[-1:] else ""
        )
    )
    return Claim(
        decide_claim, result.location, subject, result.operator, ambiguity, answers_question=True,
        covers=(statement,),
    )  # fmt: skip


def find_result_ambiguity(model: NoteModel, statements: Sequence[Statement]) -> str:
    """Return why `statements` of the answer can't be refuted, whatever the task, or ""."""
    if not all(it.is_start_complete and it.is_end_complete for it in statements):
        return "it seems to continue outside the formula"
    ambiguities = map(find_local_ambiguity, statements)
    return max(ambiguities, default="") or find_head_noun(model.question.words)


def find_head_noun(question_words: str) -> str:
    """Return an ambiguity if the question asks for a function of a task's goal."""
    return "the question may ask for another quantity" * _HEAD_NOUN.is_in(question_words)


def get_answer_location(model: NoteModel, length: int | None = None) -> Location:
    """Return the location of the answer's first `length` characters, or of all of it."""
    field = model.note.answer
    text = field.text.value[:length]
    return Location("answer", field, 0, len(text), text if length else "")


def make_missing_claim(model: NoteModel, subject: str, covers: Sequence[Statement] = ()) -> Claim:
    """Return the unknown claim for a part of the question that has no result."""
    location = get_answer_location(model)
    return Claim(lambda _: _MISSING, location, subject, "", answers_question=True, covers=covers)


def find_next_step(remainder: str) -> str:
    """Return why a value is not the result, if the `remainder` of the answer continues the work."""
    return "the answer goes on to describe another step" * _NEXT_STEP.is_in(remainder)


def decide_text(find_expected: Callable[[Budget], str], budget: Budget) -> Decision:
    """`find_expected` returns the correct answer as text if the stated one differs, or ""."""
    expected = find_expected(budget)
    return Refuted(expected) if expected else Verified("recomputed exactly")


def _asks_to_round(model: NoteModel) -> bool:
    question = model.note.question.text.value
    return lexicon.ROUNDING_TO_NEAREST.is_in(question) and not model.mentions(lexicon.TRUNCATION)


def find_outcome(
    model: NoteModel, outcomes: Mapping[Outcome, str]
) -> tuple[Outcome, bool, Location] | None:
    """Find a conclusion in words, such as "converges". `outcomes` maps each to its pattern.

    Return the last one that the answer states, whether it is affirmed or negated, and its location.
    """
    field = model.note.answer
    text = field.text.value.lower()
    matches = [
        (match.end(), -match.start(), index)
        for index, pattern in enumerate(outcomes.values())
        for match in compile_pattern(rf"(?<![a-zß-ÿ\\])(?:{pattern})(?![a-zß-ÿ])").finditer(text)
    ]
    if not matches or len(text) != len(field.text.value):
        return None
    end, negative_start, index = max(matches)
    start = -negative_start
    is_affirmed = not compile_pattern(_NEGATION).search(text, max(start - 40, 0), start)
    return [*outcomes][index], is_affirmed, Location("answer", field, start, end, text[start:end])
