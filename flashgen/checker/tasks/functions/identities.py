"""The identities that an answer lists under a title such as "Laws of logarithms"."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import collect_names
from flashgen.analysis.classification import find_local_ambiguity
from flashgen.analysis.model import NoteModel
from flashgen.analysis.statement import Statement
from flashgen.checker.answers import Result, make_value_claim
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.equations.problem import is_neutral_text

_SUBJECTS = r"log(?:arithm(?:ic)?)?s?|ln|exponents?|indices|index|hyperbolic"
_LAWS = r"laws?|rules?|propert(?:y|ies)|identit(?:y|ies)"
# Words that neither restrict an identity nor deny it.
_WORDS = (
    rf"{_SUBJECTS}|{_LAWS}|state|list|two|three|four|five|main|basic|fundamental|key|natural"
    r"|products?|quotients?|powers?|roots?|zero|negative|reciprocal|sums?|differences?|sine|cosine"
    r"|functions?|definitions?|they|their|satisfy|positive|real|all|any|bases?|same|numbers?"
    r"|add|subtract|multiply|divide|multiplication|division|change|becomes?|we|have|integers?|nonzero"
)
# An exponent or an argument may lack its parentheses, as in `a^m+n` and `log a/b`.
_UNGROUPED_EXPONENT = r"\^-?\w(?:[-+/]|\w)"
_UNGROUPED_ARGUMENT = r"(?:log|ln)[\w ]+/(?! ?\\?(?:log|ln))"
_MAX_STATEMENT_COUNT = 12


def _is_identity(statement: Statement) -> bool:
    """Return False for a definition or a condition, such as `b^y = x` or `a^x = 1`."""
    if statement.operators != ("=",) or statement.clause.separator not in ("", ",", ";"):
        return False
    left, right = statement.operands
    if nodes.contains_node(left, nodes.Unparsed) or nodes.contains_node(right, nodes.Unparsed):
        return False
    names = collect_names(left)
    is_same = names == collect_names(right) or ("sinh" in statement.text and right == nodes.ONE)
    return bool(names and is_same and "d" not in names and nodes.get_children(left))


def _find_ambiguity(statement: Statement) -> str:
    is_ungrouped = statement.is_plain and re.search(_UNGROUPED_EXPONENT, statement.text)
    if is_ungrouped or re.search(_UNGROUPED_ARGUMENT, statement.text):
        return "it may lack parentheses"
    is_complete = statement.is_start_complete and statement.is_end_complete
    return find_local_ambiguity(statement) if is_complete else "it is incomplete"


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    question, answer = model.question, model.answer
    if question.statements or not re.search(rf"\b(?:{_LAWS})\b", question.words):
        return
    has_implication = re.search(
        r"[⇔⇒⟺⟹]|\\(?:iff|impl|\w*arrow)|\b(?:if|then|when)\b", model.text.lower()
    )
    if has_implication or not is_neutral_text(f"{question.words} {answer.words}", _WORDS):
        return
    if any(
        it.operators == ("=",) and type(it.operands[0]) is nodes.Symbol for it in answer.statements
    ):
        return  # it gives a symbol a value
    for statement in filter(_is_identity, answer.statements[:_MAX_STATEMENT_COUNT]):
        left, right = statement.operands
        claim = make_value_claim(
            model,
            left,
            statement.get_text(left),
            Result(statement, right, is_certain=True),
            ambiguity=_find_ambiguity(statement),
        )
        yield replace(claim, is_optional=True, answers_question=statement is answer.statements[-1])


TASK = Task(
    "identities",
    "The laws of logarithms or exponents, or the hyperbolic identities, as a list.",
    {"en": _SUBJECTS},
    generate_claims,
    [
        Example(
            "Laws of logarithms",
            [r"$\ln(ab)=\ln a+\ln b$ and $\ln(a^n)=n\ln a$"],
            [r"$\ln(ab)=\ln a\ln b$ and $\ln(a^n)=n\ln a$"],
        ),
        Example(
            "State three exponent rules.",
            ["$a^ma^n=a^{m+n}$, $(a^m)^n=a^{mn}$, $a^{-n}=1/a^n$"],
            ["$a^ma^n=a^{m+n}$, $(a^m)^n=a^{m+n}$, $a^{-n}=1/a^n$"],
        ),
        Example(
            "Basic hyperbolic identity", [r"$\cosh^2x-\sinh^2x=1$"], [r"$\cosh^2x+\sinh^2x=1$"]
        ),
        Example("Log laws", not_refuted=[r"$\ln ab=\ln a+\ln b$, $\ln a/b=\ln a-\ln b$"]),
    ],
)
