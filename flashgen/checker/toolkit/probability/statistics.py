"""The statistics that a question gives or asks for, in symbols such as `P(A | B)` or in words."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.backends.base import Scalar
from flashgen.algebra.budget import Budget
from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import Expression, Statistic
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.toolkit.probability.goals import Goal, format_head
from flashgen.checker.toolkit.probability.text import (
    NUMBER,
    QuestionText,
    has_only_words,
    parse_number,
)
from flashgen.checker.toolkit.probability.vocabulary import (
    CORRELATION,
    DEVIATION,
    EXPECTATION,
    FAMILY_WORDS,
    NEUTRAL,
    VARIANCE,
)

# Returns the values of a statistic under each accepted convention.
Compute: TypeAlias = Callable[[Statistic, Budget], Sequence[Scalar]]

_BRACKETED = r"[(\[](?:[^()\[\]]|[(\[](?:[^()\[\]]|\([^()]*\))*[)\]])+[)\]]"
_STATISTIC = rf"(?<![A-Za-z])(Pr?|E|[Vv]ar|V|D|SD|sd|σ|[Cc]ov|[Cc]orr?|ρ) ?({_BRACKETED})"
_OPERATORS = {"V": "Var", "D": "Var", "sd": "SD", "σ": "SD", "ρ": "Corr", "cor": "Corr"}
_CONNECTIVES = (
    (r"neither (\w) nor (\w)", r"\1' ∩ \2'"), (r"\bnot (\w)\b", r"\1'"), (r"\bbut\b|\band\b", "∩"),
    (r"\bor\b", "∪"), (r"\bgiven\b", "|"), (r"\bbar(\([^()]+\))", r"\1'"),
)  # fmt: skip
_COMPLEMENTS = {"-": "+", "negative": "positive", "ham": "spam"}
_ASSIGNMENT = r"(?<![\w(])([A-Za-z]) ?= ?((?:[-+*/^()\d ·]|\.\d|[A-Za-z](?![A-Za-z]))+)"
# The operator, its name in words, and the heads that stand for it in an answer.
_MOMENTS = (
    ("SD", "standard deviation", DEVIATION, r"σ\w?|sd.*"),
    ("Cov", "covariance", "covariance", "cov.*"),
    ("Corr", "correlation", CORRELATION, r"r|ρ.*|corr.*"),
    ("Var", "variance", VARIANCE, r"σ\w?\^2|var"),
    ("E", "mean", EXPECTATION, r"μ\w?|e"),
)
_COMPARISONS = (
    (r"between # and #|from # to #|zwischen # und #|entre # (?:et|y) #", "≤≤"),
    (r"(?:at least|no (?:fewer|less) than|mindestens|au moins|al menos|至少|≥) ?#"
     r"|#(?: \w+)? or (?:more|greater|higher|above|longer)", "≥"),
    (r"(?:at most|no more than|up to|höchstens|au plus|至多|≤) ?#"
     r"|#(?: \w+)? or (?:fewer|less|lower|below)", "≤"),
    (r"(?:(?:more|greater|higher|longer|taller|larger|heavier) than|exceed(?:s|ing)?|above|over"
     r"|beyond|mehr als|plus de|más de|大于|超过|>) ?#", ">"),
    (r"(?:(?:less|fewer|lower|shorter|smaller|lighter) than|below|under|weniger als|moins de"
     r"|menos de|小于|<) ?#", "<"),
    (r"(?:exactly|genau|exactement|exactamente|恰好?有?) ?#", "="),
)  # fmt: skip


def parse_optional(text: str) -> Expression | None:
    try:
        return parse_expression(text)
    except ParseError:
        return None


def make_statistic(operator: str, *operands: Expression) -> Statistic:
    names = [it.name if isinstance(it, nodes.Symbol) else "…" for it in operands]
    return Statistic(f"{operator}({','.join(names)})", operator, operands)


def take_statistics(
    question: QuestionText,
) -> tuple[list[tuple[Statistic, Fraction]], list[Statistic]]:
    """Return the statistics in symbols that have a value, and those that have none."""
    givens: list[tuple[Statistic, Fraction]] = []
    asked: list[Statistic] = []
    pending: list[Statistic] = []
    pattern = rf"{_STATISTIC}(?: ?(?:=|is) ?({NUMBER})(?![\w(^/]| ?[-+*·×] )|( ?= ?(?=[A-Z])))?"
    text = question.text
    letters: dict[str, str] = {}
    has_named_events = re.search(r"Pr?\([^()\d]*(?:[a-z]{3}|[-+])[^()\d]*\) ?= ?[\d.]", text)
    for match in re.finditer(pattern, text):
        argument = match[2]
        for source, replacement in _CONNECTIVES:
            argument = re.sub(source, replacement, argument)
        if has_named_events and match[1] in ("P", "Pr"):
            argument = _abbreviate_events(argument, letters)
        node = parse_optional(_OPERATORS.get(match[1], match[1]) + argument)
        is_left_operand = not match[4] and re.match(r" ?[-+*/·^] ?\w|[A-Z(]", text[match.end() :])
        is_right_operand = re.search(r"(?:[-+*/·] ?|[\d)\]])\Z", text[: match.start()])
        has_words = re.search(r"\b(?!max|min)[a-z]{3}", argument)
        if not isinstance(node, Statistic) or is_left_operand or is_right_operand or has_words:
            continue
        question.discard(match[0])
        node = replace(node, name=match[1] + match[2]) if has_named_events else node
        pending.append(node)
        if match[3]:
            givens += [(it, parse_number(match[3])) for it in pending]
        elif not match[4]:
            asked += pending
        pending = pending if match[4] else []
    return givens, asked


def _abbreviate_events(argument: str, letters: dict[str, str]) -> str:
    """Replace each event in words by a letter, which `letters` records: `no rain` by `α'`."""

    def abbreviate_event(match: re.Match[str]) -> str:
        name = _COMPLEMENTS.get(match[2].lower(), match[2].lower())
        letter = letters.setdefault(name, "αβγδηκξω"[min(len(letters), 7)])
        return letter + "'" * bool(match[1] or match[2].lower() in _COMPLEMENTS)

    return re.sub(
        r"(not? |¬ ?)?([A-Za-z][a-z]+(?: [a-z]+)*|(?<=[(| ])[-+](?= ?[|)]))",
        abbreviate_event,
        argument,
    )


def take_definitions(question: QuestionText, names: Sequence[str]) -> dict[str, Expression]:
    """Return the variables that are defined in terms of `names`, as in `Y = 2X + 1`."""
    definitions = {}
    text = question.text
    for match in re.finditer(_ASSIGNMENT, text):
        source = match[2].rstrip("( ")
        body = parse_optional(source)
        symbols = (
            {it.name for it in nodes.walk(body) if type(it) is nodes.Symbol} if body else set()
        )
        if body and match[1] not in names and not symbols.isdisjoint(names):
            definitions[match[1]] = body
            question.discard(text[match.start() : match.start(2)] + source)
    return definitions


def take_comparison(question: QuestionText, variable: Expression) -> Expression | None:
    """Return the event that words such as "at least 3" describe."""
    for template, operators in _COMPARISONS:
        if numbers := question.take(template):
            first, *others = map(nodes.Constant, numbers)
            operands = (first, variable, *others) if others else (variable, first)
            return nodes.Relation(operands, tuple(operators))
    return None


def make_symbol_goal(node: Statistic, compute: Compute, tolerance: float = 0.0) -> Goal:
    operator, _, argument = node.name.lower().replace("_", "").partition("(")
    head_text = re.sub(r"\\[()]", r"[][()]", re.escape(f"({argument}"))
    symbol = f"{'pr?' if operator == 'p' else operator}{head_text}"
    labels = (label for it, _, label, _ in _MOMENTS if it == node.operator)
    label = next(labels, "") if isinstance(node.operands[0], nodes.Symbol) else ""
    return Goal(node.name, partial(compute, node), label, symbol, tolerance)


def list_moment_goals(
    question: QuestionText, variables: Sequence[Expression], compute: Compute
) -> list[Goal]:
    """Return the moments that the question names in words. They are those of the last variable."""
    found = []
    for operator, name, label, symbol in _MOMENTS:
        operand_count = 2 if operator in ("Cov", "Corr") else 1
        match = question.find(rf"(?:{label})(?![a-z])")
        remainder = re.split(r"\?|\. |[(:]", question.words[match.end() :])[0] if match else ""
        if not has_only_words(
            remainder, rf"{NEUTRAL}|{FAMILY_WORDS}|covariance|{CORRELATION}|coefficient|between"
        ):
            return []
        if match and len(operands := variables[-operand_count:]) == operand_count:
            goal = make_symbol_goal(make_statistic(operator, *operands), compute)
            found.append(
                (match.start(), Goal(name, goal.compute, label, f"{symbol}|{goal.symbol}"))
            )
    return [goal for _, goal in sorted(found, key=lambda it: it[0])]


def take_subject(question: QuestionText, default: str) -> Expression:
    """Return the expression after "the variance of", or else the variable `default`."""
    pattern = (
        r"(?<=[A-Za-z.]) of ((?:[-+*/^()\d ·]|\.\d|ln|m(?:in|ax)\([A-Z], |[A-Z](?![A-Za-z]))*[A-Z]"
        r"[-+*/^()\d ]*)(?![\w=~])"
    )
    for match in list(re.finditer(pattern, question.text))[-1:]:
        if subject := parse_optional(match[1]):
            question.discard(f"of {match[1]}")
            return subject
    return nodes.Symbol(default)


def iterate_working_goals(
    model: NoteModel, asked: Sequence[Goal], compute: Compute, tolerance: float = 0.0
) -> Iterator[Goal]:
    """Yield a goal for each other statistic that heads a chain of the answer."""
    heads: Mapping[str, Expression] = {
        format_head(it): it.operands[0] for it in model.answer.statements if it.operators
    }
    for head_text, head in heads.items():
        is_asked = any(it.symbol and re.fullmatch(it.symbol, head_text) for it in asked)
        if isinstance(head, Statistic) and not is_asked:
            symbol = re.escape(head_text)
            yield Goal(head.name, partial(compute, head), "", symbol, tolerance, is_asked=False)
