"""The second stage: what the words around each statement say about it. It sees no value."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from msgspec import Struct

from flashgen.algebra import expression as nodes
from flashgen.analysis import lexicon
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.statement import Statement
from flashgen.model.note import Note

_COMMENT_ON_PREVIOUS = r"\W*(?:this|that|which|but|a |no).{0,80}"
_NEXT_LIST_ITEM = (
    r"[\s$]*(?:,|and|\\text\{ ?and ?\})[\s$]*-?(?:\d[\d./]*|\\frac\S+)[\s$]*(?:[,.$]|$|and)"
)
_CONDITION_IN_WORDS = (
    r"[ $,]*(?-i:(?:only )?(?:when|iff?|provided|assuming)) (?!round)[a-z]{2,} [a-z]{2}"
)
# "Squares are never negative, so …" denies nothing of its conclusion.
_DENIAL_IN_REASON = r"\b(?:never|impossible|reject\w*|extraneous)\b(?=.*\b(?:so|hence|therefore)\b)"
_OBJECT_TYPES = (nodes.Tuple, nodes.FiniteSet, nodes.Number)
_PARENTHETICAL = r" \([a-z]+ [a-z ,-]+\)"
_NEAR_LENGTH = 40


class Role(Enum):
    GIVEN = auto()  # true throughout the card
    POSED = auto()  # part of the question, so neither asserted nor denied
    COUNTERFACTUAL = auto()  # denied, supposed or being tested
    ASSERTION = auto()


class Classification(Struct, frozen=True):
    """`ambiguity` says why the statement may be false on purpose. Only an assertion has none."""

    role: Role
    ambiguity: str = ""
    is_in_question: bool = False
    follows_condition: bool = False  # directly after "if", "solve" or the like
    is_in_conditional_sentence: bool = False
    is_case: bool = False  # its value holds for one case only
    is_alternative: bool = False  # as in `x = 2, 3` and `x = 2 or y = 1`
    is_piece: bool = False  # a condition follows, as after a piece of a function


def classify_statements(
    note: Note, statements: Sequence[Statement]
) -> dict[Statement, Classification]:
    """Classify each statement that has a relation. A bare expression asserts nothing."""
    relations = [statement for statement in statements if statement.operators]
    has_plain_question = not (note.is_cloze or note.reverse)
    posed = {it.clause.tokens for it in relations if it.field_name == "question"}
    card_ambiguity = _find_card_ambiguity(note) if relations else ""
    return {
        it: _classify_statement(it, has_plain_question, card_ambiguity, it.clause.tokens in posed)
        for it in relations
    }


def _classify_statement(
    statement: Statement, has_plain_question: bool, card_ambiguity: str, repeats_question: bool
) -> Classification:
    if statement.is_hidden:
        return Classification(Role.GIVEN if statement.field_name == "given" else Role.ASSERTION)
    before, after = statement.get_words_before(), statement.get_words_after()
    is_in_question = has_plain_question and statement.field_name == "question"
    is_final = statement.field_name == "answer" and r"\boxed" in statement.clause.tokens[-1]
    ambiguity = (
        "" if is_final else find_local_ambiguity(statement, is_in_question) or card_ambiguity
    )
    # "(1, 2) = (2, 1) if order is ignored". Arithmetic does not depend on what follows it.
    identifies_objects = all(isinstance(it, _OBJECT_TYPES) for it in statement.operands)
    if not ambiguity and identifies_objects and compile_pattern(_CONDITION_IN_WORDS).match(after):
        ambiguity = "a condition in words follows it"
    role = Role.COUNTERFACTUAL if ambiguity else Role.ASSERTION
    if not ambiguity and is_in_question and not lexicon.PREMISE.is_in(before):
        role, ambiguity = Role.POSED, "it is part of the question"
    elif not ambiguity and not is_in_question and has_plain_question and repeats_question:
        role, ambiguity = Role.POSED, "it repeats the question"
    near = after[:_NEAR_LENGTH]
    before = compile_pattern(_PARENTHETICAL).sub("", before)
    return Classification(
        role,
        ambiguity,
        is_in_question,
        follows_condition=lexicon.CONDITION.is_in(before[-70:]),
        is_in_conditional_sentence=lexicon.CONDITION.is_in(before),
        is_case=statement.field_name != "question" and lexicon.CASE.is_in(before[-_NEAR_LENGTH:]),
        is_alternative=bool(compile_pattern(_NEXT_LIST_ITEM).match(after))
        or lexicon.OR.is_in(near),
        is_piece=lexicon.PIECE.is_in(near)
        or bool(compile_pattern(lexicon.FOLLOWING_DOMAIN).match(near)),
    )


def find_local_ambiguity(statement: Statement, is_in_question: bool = False) -> str:
    """Return why the statement's own sentence, or the next one, withholds its assertion."""
    before, after = statement.get_words_before(), statement.get_words_after()
    comment = compile_pattern(_COMMENT_ON_PREVIOUS).match(statement.get_words_after(2), len(after))
    words = f"{before} {after}{comment[0] if comment else ''}"
    if lexicon.DENIAL.is_in(words) and lexicon.DENIAL.is_in(
        compile_pattern(_DENIAL_IN_REASON).sub("", before) + words[len(before) :]
    ):
        return "the words around it say that it is false, or only supposed"
    if lexicon.REMAINDER.is_in(after[:20]):
        return "a remainder follows it"
    is_queried = re.match(r"[\s$]*\?", after) and not is_in_question
    return "the card asks whether it is true" if is_queried or lexicon.TESTING.is_in(before) else ""


def _find_card_ambiguity(note: Note) -> str:
    question, answer = note.question.text.value, note.answer.text.value
    is_yes_or_no = compile_pattern(lexicon.YES_OR_NO).search(question)
    is_undecided = is_yes_or_no and not re.match(r"\W*(?:Yes|No)\b", answer)
    is_tested = is_undecided or lexicon.ERROR_SEARCH.is_in(question)
    return "the card asks whether it is true" if is_tested else ""
